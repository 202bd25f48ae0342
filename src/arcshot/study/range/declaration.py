"""The range study, as a command and a tab."""

from typing import Annotated

from arcshot.schema import Part, about
from arcshot.study.declaration import Study
from arcshot.study.range import RangeStudy, range_of, stepped
from arcshot.study.range.wording import report
from arcshot.study.scene import FARTHEST, Scene
from arcshot.study.subjects import Subject
from arcshot.study.trials.executing import Progress, all_cores


class Options(Part, frozen=True):
    distances: Annotated[
        tuple[float, float, float] | None, about("In metres. By default, wherever the bullets go.")
    ] = None
    at: Annotated[
        tuple[float, ...], about("One distance. It can be repeated.", "m", 0, FARTHEST)
    ] = ()
    seeds: Annotated[
        int | None, about("Launches at each distance, if the bullet is random. Usually 32.")
    ] = None


def run(subject: Subject, scene: Scene, options: Options, progress: Progress | None) -> RangeStudy:
    steps = stepped(*options.distances) if options.distances else []
    distances = [*steps, *options.at] or None
    with all_cores() as executor:
        return range_of(
            subject,
            scene,
            distances=distances,
            seeds=options.seeds,
            executor=executor,
            progress=progress,
        )


STUDY = Study(
    options=Options,
    run=run,
    report=report,
    value_names={"distances": "FROM,TO,STEP"},
    plot="arcshot.plots.range:draw_range",
    needs_target=True,
    distance_option="at",
)
