"""A survival study as lines of text."""

import textwrap
from collections.abc import Iterator, Sequence
from math import isinf

from arcshot.study.survival_wording import percent, setting_sentences
from arcshot.study.survive import AttackResult, Outcome, Survival
from arcshot.study.wording import number
from arcshot.text import printable

WIDTH = 100
SHOWN = (5, 50, 95)  # percentiles
_HEADINGS = ("loadout", "survives", "95% interval", "damage 5/50/95%", "RF 50%", "killed mostly by")
_VERDICTS = {
    "meets": "Meet the goal of surviving each attack {goal} of the time",
    "unsure": "Too near that goal to tell without more trials",
    "fails": "Fail it",
}


def survival_lines(result: Survival) -> Iterator[str]:
    yield from setting_sentences(result)
    rows = {
        name: [_cells(loadout, outcome) for loadout, outcome in attack.outcomes.items()]
        for name, attack in result.attacks.items()
    }
    columns = zip(_HEADINGS, *(row for own in rows.values() for row in own), strict=True)
    widths = [max(map(len, column)) for column in columns]
    for name, attack in result.attacks.items():
        yield from ("", _attack_line(name, attack))
        yield from (_aligned(row, widths) for row in (_HEADINGS, *rows[name]))
    yield ""
    for verdict, opening in _VERDICTS.items():
        names = [name for name, own in result.verdicts.items() if own == verdict]
        if names or verdict == "meets":
            yield f"{opening.format(goal=percent(result.goal))}: {', '.join(names) or 'none'}."
    yield ""
    yield from textwrap.wrap(f"Left out: {'; '.join(result.left_out)}.", WIDTH)


def _aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    sides = zip(cells, "<>>>><", widths, strict=True)
    return "".join(f"  {cell:{side}{width}}" for cell, side, width in sides)


def _spread(percentiles: dict[int, float]) -> str:
    values = (percentiles[share] for share in SHOWN)
    return " / ".join("infinite" if isinf(value) else f"{value:,.0f}" for value in values)


def _attack_line(name: str, attack: AttackResult) -> str:
    parts = (
        f"{number(attack.fired, 1)} fired",
        f"{number(attack.shot_down, 1)} shot down" * (attack.shot_down > 0),
        f"raw damage {_spread(attack.raw_damage)}",
        f"teleported away in {percent(attack.teleported)} of trials" * (attack.teleported > 0),
    )
    return f"{name}: {', '.join(filter(None, parts))}"


def _cells(loadout: str, outcome: Outcome) -> tuple[str, ...]:
    deaths = sum(killer.deaths for killer in outcome.killed_by)
    killers = (
        f"{it.projectile}, {it.source.removeprefix('de.Guardian')} ({percent(it.deaths / deaths)})"
        for it in outcome.killed_by
    )
    return (
        printable(loadout),
        percent(outcome.chance),
        " to ".join(map(percent, outcome.interval)),
        _spread(outcome.damage),
        f"{outcome.rf_used[50] / 1e6:,.2f} M" if outcome.rf_used[50] else "",
        next(killers, ""),
    )
