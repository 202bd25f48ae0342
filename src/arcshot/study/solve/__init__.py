"""The value of a field with which a launch meets a goal, such as to land at 12 m."""

import os
import re
import shlex
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from arcshot.errors import InputError
from arcshot.souls.formats.numbers import format_value
from arcshot.study.launch.account import Caveat, KindName
from arcshot.study.rig import kinds_in
from arcshot.study.scene import Scene
from arcshot.study.solve.dials import Dial, Setting, dial_of
from arcshot.study.solve.goals import GOALS, Goal, seeds_of
from arcshot.study.solve.searching import Search, values_to_try
from arcshot.study.subjects import GameSubject, Subject
from arcshot.study.trials.executing import Progress

SHARE_WITHIN = 0.02  # of the goal: a result moves a whole tick's flight at a time
OTHERS_PROBED = 40  # rows of the chain, for one where the field does matter
SPEED, TOP_SPEED = "initVellocity", "maxVellocity"


class Tried(Struct):
    value: float
    result: float | None


class Solution(Struct, kw_only=True):
    title: str
    scene: Scene  # in which the goal was measured
    seeds: int  # a result is their mean
    goal: str  # "reach", "land", "hit" or "arrive"
    wanted: float
    within: float
    row: KindName  # of the first field
    field: str
    unit: str
    before: float | None  # the result as things are; None if it has none, as when it never lands
    value: float | None  # of the first field; None if none meets the goal
    result: float | None  # with `settings`
    settings: list[Setting]  # that meet the goal, or else come closest to it
    command: str  # that saves them; empty if they miss the goal, or are not of a game's file
    tried: list[Tried]  # in rising order
    other_fields: list[str]  # worth trying, where this one cannot meet the goal
    warnings: list[str]
    caveats: list[Caveat]


def solve(
    subject: Subject,
    field: str,
    goal: str,
    wanted: float,
    scene: Scene | None = None,
    *,
    within: float | None = None,
    between: tuple[float, float] | None = None,
    progress: Progress | None = None,
) -> Solution:
    """Of the values of `field` that meet the goal, find the one nearest to its present value.

    `field` is one of the fired rows', or another row's as in "502.life". Several, with commas
    between, keep their ratio.

    >>> from arcshot import Kind, Motion
    >>> from arcshot.study.subjects import KindSubject
    >>> dart = KindSubject({"dart": Kind(lifetime=2, motion=Motion(speed=10))}, "dart")
    >>> solve(dart, "motion.speed", "reach", 30).value
    15.0
    """
    if goal not in GOALS:
        raise InputError(f"there is no goal {goal!r}; use one of {', '.join(GOALS)}.")
    if between and not between[0] < between[1]:
        raise InputError(f"values from {between[0]:g} to {between[1]:g} make no range.")
    asked, setup = GOALS[goal], subject.setup(scene or subject.default_scene())
    if goal in ("hit", "arrive") and setup.scene.target is None:
        raise InputError("that goal needs a target; drop --no-target.")
    dial, scene = dial_of(subject, setup, field), asked.scene(setup, wanted)
    first = dial.places[0]
    aim = 1.0 if asked.is_yes_or_no else wanted
    within = round(SHARE_WITHIN * wanted, 6) if within is None else within
    values = values_to_try(first, between)

    def error(value: float) -> float | None:
        if progress:
            progress(min(len(search.errors), len(values)), len(values))
        result = _result(dial, asked, scene, value)
        return None if result is None else result - aim

    search = Search(error, first, within)
    best = search.best(values)
    is_met = search.meets(best)
    results = {
        value: None if missed is None else round(missed + aim, 3)
        for value, missed in sorted(search.errors.items())
    }
    settings = [] if results[best] is None else dial.settings(best)
    before = asked.measure(setup, scene)
    return Solution(
        title=setup.title,
        scene=scene,
        seeds=len(seeds_of(setup)),
        goal=goal,
        wanted=wanted,
        within=within,
        row=first.row,
        field=first.field,
        unit=first.unit,
        before=None if before is None else round(before, 3),
        value=best if is_met else None,
        result=results[best],
        settings=settings,
        command=_command(subject, settings) if is_met else "",
        tried=[Tried(value, result) for value, result in results.items()],
        other_fields=[] if is_met else list(_other_fields(subject, dial, asked)),
        warnings=[*setup.warnings, *_unsaved_warnings(subject)],
        caveats=[caveat for caveat in setup.caveats if caveat.name in ("hold", "muzzle")],
    )


def _result(dial: Dial, goal: Goal, scene: Scene, value: float) -> float | None:
    try:
        setup = dial.setup_at(value)
    except InputError:  # a kind refuses some values, such as a least speed above its greatest
        return None
    return goal.measure(setup, scene)


def _other_fields(subject: Subject, dial: Dial, asked: Goal) -> Iterator[str]:
    """The speed with the top speed that holds it back; this field where it changes the result.

    For a goal that has no figure to change, the reach stands in.
    """
    first = dial.places[0]
    for goal in [GOALS["reach"]] if asked.is_yes_or_no else [asked, GOALS["reach"]]:
        scene = goal.scene(dial.setup, 0)
        before = goal.measure(dial.setup, scene)
        if before is not None:
            break
    effects = {}
    own = {str(place.row) for place in dial.places}
    if all(place.field == SPEED for place in dial.places):
        rows = [""] if own == set(kinds_in(dial.setup.root)) else [f"{row}." for row in sorted(own)]
        yield ",".join(row + name for row in rows for name in (SPEED, TOP_SPEED))
    for row in islice((row for row in dial.setup.kinds if row not in own), OTHERS_PROBED):
        try:
            other = dial_of(subject, dial.setup, f"{row}.{first.field}")
        except InputError:  # this kind has no amount there
            continue
        scale = abs(other.places[0].value) or 1.0
        results = [_result(other, goal, scene, scale * factor) for factor in (0.25, 4)]
        changes = [abs(result - (before or 0)) for result in results if result is not None]
        if any(changes):
            effects[f"{row}.{first.field}"] = max(changes)
    yield from sorted(effects, key=lambda name: -effects[name])


def _unsaved_warnings(subject: Subject) -> Iterator[str]:
    if isinstance(subject, GameSubject) and subject.source.changed:
        yield "This counts the edits that are not saved; the command makes only its own."


def _command(subject: Subject, settings: list[Setting]) -> str:
    """`set` gives its rows the same edits, so rows that differ take one command each."""
    if not isinstance(subject, GameSubject) or subject.source.path is None:
        return ""
    edits: dict[KindName, list[str]] = {}
    for setting in settings:
        if setting.new != setting.old:
            edits.setdefault(setting.row, []).append(f"{setting.field}={format_value(setting.new)}")
    rows: dict[str, list[str]] = {}
    for row, own in edits.items():
        rows.setdefault(" ".join(own), []).append(str(row))
    path = _quoted(str(subject.source.path))
    return "\n".join(f"arcshot set {path} {' '.join(rows[own])} {own} --in-place" for own in rows)


def _quoted(path: str) -> str:
    if os.name == "nt":  # cmd knows only double quotes, and no path holds one
        return path if re.fullmatch(r"[\w.:\\/-]+", path) else f'"{path}"'
    return shlex.quote(path)
