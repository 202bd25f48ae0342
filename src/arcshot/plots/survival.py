"""A survival study as a figure: a row for each attack, with chances beside damage."""

import textwrap
from math import isinf

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from arcshot.plots.style import COLORS, FAINT, INK, legible, styled
from arcshot.study.survival_wording import percent, setting_sentences
from arcshot.study.survive import AttackResult, Survival

WIDTH, LINE_HEIGHT, ROW_MARGIN, MARGIN = 11.0, 0.2, 0.45, 1.7  # inches
LETTERS_PER_LINE = 165
_VERDICT_COLORS = {"meets": COLORS[2], "unsure": COLORS[1], "fails": COLORS[8]}


@styled()
def draw_survival(result: Survival) -> Figure:
    row_height = LINE_HEIGHT * len(result.loadouts) + ROW_MARGIN
    figure = Figure(figsize=(WIDTH, MARGIN + row_height * len(result.attacks)))
    rows = figure.subplots(len(result.attacks), 2, sharex="col", sharey="row", squeeze=False)
    top = _largest_damage(result)
    for (chances, damages), (name, attack) in zip(rows, result.attacks.items(), strict=True):
        teleported = f"  (teleported away in {percent(attack.teleported)} of trials)"
        chances.set_title(name + teleported * (attack.teleported > 0))
        _draw_chances(chances, attack, result.goal)
        _draw_damage(damages, attack, top)
    rows[-1, 0].set_xlabel(f"Chance of survival, 95% interval and {percent(result.goal)} goal")
    rows[-1, 1].set_xlabel("Damage that reached health: median, and 5th to 95th percentile")
    figure.suptitle("\n".join(setting_sentences(result)), x=0.01, ha="left", fontsize=10.5)
    note = textwrap.fill(f"Left out: {'; '.join(result.left_out)}.", LETTERS_PER_LINE)
    figure.supxlabel(note, x=0.01, ha="left", fontsize=8.5, color=FAINT)
    return figure


def _largest_damage(result: Survival) -> float:
    outcomes = (it for attack in result.attacks.values() for it in attack.outcomes.values())
    values = [value for it in outcomes for value in it.damage.values() if not isinf(value)]
    return 1.5 * max([100.0, *values])


def _draw_chances(axes: Axes, attack: AttackResult, goal: float) -> None:
    for line, outcome in enumerate(attack.outcomes.values()):
        axes.barh(line, outcome.chance, 0.7, color=_VERDICT_COLORS[outcome.verdict])
        axes.plot(outcome.interval, [line, line], color=INK, linewidth=1.2)
        label = f"{percent(outcome.chance)} {outcome.verdict}"
        axes.text(1.02, line, label, va="center", fontsize=8.5)
    axes.axvline(goal, color=INK, linestyle=":", linewidth=1)
    axes.set_yticks(range(len(attack.outcomes)), [legible(name, 28) for name in attack.outcomes])
    axes.set(
        xlim=(0, 1.26), ylim=(len(attack.outcomes) - 0.4, -0.6), xticks=[0, 0.25, 0.5, 0.75, 1]
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.tick_params(axis="y", labelcolor=INK, labelsize=9, length=0)
    axes.grid(False, axis="y")


def _draw_damage(axes: Axes, attack: AttackResult, top: float) -> None:
    for line, outcome in enumerate(attack.outcomes.values()):
        low, median, high = (min(outcome.damage[share], top) for share in (5, 50, 95))
        axes.plot([low, high], [line, line], color=COLORS[4], linewidth=4, solid_capstyle="butt")
        axes.plot(median, line, "o", color=COLORS[0], markersize=5, clip_on=False)
        if high == top:
            axes.text(top, line, "  ∞", va="center")
    axes.set_xscale("symlog", linthresh=10, linscale=0.5)
    axes.set_xlim(0, top)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.tick_params(axis="y", length=0)
