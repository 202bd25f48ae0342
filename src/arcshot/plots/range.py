"""A range study as a figure: hits, attack and effects over one axis of distance."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from arcshot.plots.style import COLORS, FAINT, INK, legible, styled
from arcshot.study.range import HIT, RangeStudy, Spread, chances
from arcshot.study.range_wording import FLAT, WEAPON, attack_curves, setting_sentence
from arcshot.study.wording import number

WIDTH, PANEL, BAR, MARGIN = 9.0, 1.9, 0.27, 1.2  # inches
MOST_BARS, LETTERS_PER_LINE = 10, 135
_TITLES = {
    FLAT: "Flat attack, all hits together",
    WEAPON: "Percent of the weapon's attack, all hits together",
}


@styled()
def draw_range(study: RangeStudy) -> Figure:
    curves, distances = attack_curves(study), [it.distance for it in study.points]
    units = list(dict.fromkeys(curve.unit for curve in curves))
    bars = min(len(study.spans), MOST_BARS)
    heights = [PANEL] * (1 + len(units)) + [BAR * bars + 0.1] * bool(bars)
    figure = Figure(figsize=(WIDTH, MARGIN + sum(heights) + 0.3 * len(heights)))
    panels = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
    panels[0].set_title("Hits on the target")
    panels[0].yaxis.set_major_locator(MaxNLocator(5, integer=True))
    _draw_curve(panels[0], distances, [it.hits for it in study.points], INK, "")
    for axes, unit in zip(panels[1:], units, strict=False):
        axes.set_title(_TITLES[unit])
        for at, curve in enumerate(curves):
            if curve.unit == unit:
                color = COLORS[at % len(COLORS)]
                _draw_curve(axes, distances, curve.values, color, legible(curve.label, 40))
        if [it.label for it in curves if it.unit == unit] != ["weapon"]:
            axes.legend(
                loc="lower right", bbox_to_anchor=(1, 1), ncols=5, borderaxespad=0, borderpad=0.2
            )
    for axes in panels[: 1 + len(units)]:
        axes.set_ylim(0, max(axes.dataLim.y1, 1) * 1.1)
    if bars:
        _draw_spans(panels[-1], study)
    panels[-1].set_xlabel("Distance of the target (m)")
    panels[-1].set_xlim(0, max(distances[-1], 1) * 1.02)
    figure.suptitle(legible(study.title, 85), x=0.01, ha="left", fontsize=13, weight="bold")
    note = textwrap.fill(" ".join([setting_sentence(study), *study.warnings]), LETTERS_PER_LINE)
    figure.supxlabel(note, x=0.01, ha="left", fontsize=8.5, color=FAINT)
    return figure


def _draw_curve(
    axes: Axes, distances: list[float], values: Sequence[Spread], color: str, label: str
) -> None:
    mean, low, high = np.array([(it.mean, it.low, it.high) for it in values]).T
    axes.fill_between(distances, low, high, color=color, alpha=0.15, linewidth=0)
    axes.plot(distances, mean, ".-", color=color, label=label, markersize=5, clip_on=False)


def _draw_spans(axes: Axes, study: RangeStudy) -> None:
    """A bar for each effect, as dark as it is likely."""
    spans, seen = study.spans[:MOST_BARS], [chances(it) for it in study.points]
    distances = np.array([it.distance for it in study.points])
    middles = np.concatenate([[-np.inf], (distances[1:] + distances[:-1]) / 2, [np.inf]])
    for line, span in enumerate(spans):
        edges = middles.clip(span.nearest, span.farthest)
        shares = [it.get(span.what, 0.0) for it in seen]
        last = max(at for at, share in enumerate(shares) if share)
        edges[last + 1 :] = span.farthest
        color = INK if span.what == HIT else COLORS[2]
        shades = [to_rgba(color, share and 0.15 + 0.6 * share) for share in shares]
        axes.barh(line, np.diff(edges), 0.6, edges[:-1], color=shades, linewidth=0)
    names = [
        f"{legible(it.what, 20)}, to {number(it.farthest)}{'+' * it.open_ended} m" for it in spans
    ]
    axes.set_yticks(range(len(spans)), names)
    axes.set_ylim(len(spans) - 0.4, -0.6)
    axes.set_title("What lands" + ", darker where likelier" * (study.seeds > 1))
    axes.tick_params(axis="y", labelcolor=INK, labelsize=9, length=0)
    axes.grid(False, axis="y")
