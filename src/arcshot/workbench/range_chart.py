"""A range study as the lines of a chart."""

from arcshot.study.range import RangeStudy
from arcshot.study.range_wording import attack_curves, setting_sentence, span_sentences
from arcshot.workbench.recording import Data


def range_chart(study: RangeStudy) -> Data:
    return {
        "distances": [it.distance for it in study.points],
        "hits": [it.hits for it in study.points],
        "curves": [it._asdict() for it in attack_curves(study)],
        "sentences": [*span_sentences(study), *study.warnings],
        "setting": setting_sentence(study),
    }
