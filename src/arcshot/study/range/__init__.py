"""What a launch does to the target at each distance.

A few launches show where the bullets go. The distances there are scanned as finely as their cost
allows, each end of a span is found by halving, and then a readable table is laid over the spans.
"""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

from msgspec import Struct

from arcshot.engine.kinds import Kind
from arcshot.engine.packing import PackedKinds
from arcshot.errors import InputError
from arcshot.souls import Source
from arcshot.study.launch.account import Caveat, KindName, kind_name
from arcshot.study.range.points import RangePoint, Sampler, is_random
from arcshot.study.range.scouting import (
    FARTHEST_TRIED,
    NEAREST,
    Scouting,
    scan,
    scout,
)
from arcshot.study.range.spans import Span, edges, refine, search_near_edges, spans_of
from arcshot.study.rig import kinds_in
from arcshot.study.scene import FARTHEST, Scene
from arcshot.study.subjects import KindSubject, RowSubject, Setup, Subject
from arcshot.study.trials.executing import Progress

SEEDS, FEWEST_SEEDS = 32, 2
MOST_TRIALS = 200_000
SCAN_WORK = 20_000_000  # in ticks of one bullet's flight: about half a second
CHUNK_WORK = 1_000_000  # for a worker at a time
FEWEST_SCANNED = 16  # distances, whatever they cost
SCANNED_BEFORE_SEEDS = 40  # a launch too costly for this many distances gets fewer seeds
RANDOM_COARSENESS = 2.5  # many seeds widen every span
# The table, where its distances are chosen here:
MOST_POINTS = 40
STEPS = (0.1, 0.25, 0.5, 1.0, 2.0, 2.5, 5.0, 10.0, 25.0, 50.0)  # m
SHOWN_IF_UNSEEN, SHOWN_IF_ENDLESS = 20.0, 100.0  # m


class RangeStudy(Struct):
    title: str
    kind: KindName
    scene: Scene  # with its `hz` filled in
    seeds: int  # 1 if nothing is random
    points: list[RangePoint]
    spans: list[Span]
    warnings: list[str]
    searched: tuple[float, float]  # m: the nearest and the farthest distance that was tried
    offset: tuple[float, float]  # m: how far the target is to the right of the shooter, and above
    caveats: list[Caveat]


class _Plan(NamedTuple):
    seeds: int
    distances: list[float]  # to scan
    is_thin: bool  # launches are so costly that no more can be spent on a table
    chunk: int  # launches


def range_of(
    subject: Subject,
    scene: Scene | None = None,
    *,
    distances: Iterable[float] | None = None,
    seeds: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> RangeStudy:
    """Fire at the scene's target, moved along z to each distance from the shooter.

    Spans are sought from the first of `distances` to the last, or else from 0.5 to 1,000 m. If
    anything is random, each distance is tried with `seeds` seeds, counted up from the scene's:
    32 unless given, and fewer for a very large launch.
    """
    setup = subject.setup(scene or subject.default_scene())
    setup, scene = replace(setup, kinds=PackedKinds(setup.kinds)), setup.scene
    if scene.target is None:
        raise InputError("a range study needs a target; drop --no-target.")
    if not (seeds is None or (isinstance(seeds, int) and seeds >= 1)):
        raise InputError(f"seeds is {seeds!r}; use a whole number, 1 or more.")
    wanted = None if distances is None else _checked(distances)
    plan = _plan(setup, wanted, seeds)
    sampler = Sampler(setup, plan.seeds, executor, plan.chunk)
    sampler.fire_at(plan.distances, progress)
    refine(sampler)
    if plan.seeds == 1 and not plan.is_thin:
        search_near_edges(sampler)
    if wanted is None:
        steps = _even_steps(min(_shown_to(sampler.points), setup.farthest_shown), plan)
        sampler.fire_at(steps)
        refine(sampler)
        # With both sides of each end of a span, no span falls between two lines of the table.
        ends = {distance for edge in edges(sampler.points) for distance in edge}
        wanted = sorted({end for end in ends if end <= setup.farthest_shown}.union(steps))
    found = sampler.points
    x, y, _ = scene.target.position
    return RangeStudy(
        title=setup.title,
        kind=kind_name(kinds_in(setup.root)[0]),
        scene=scene,
        seeds=plan.seeds,
        points=sampler.table(wanted),
        spans=spans_of(found),
        warnings=[*_warnings(found, plan, seeds), *setup.warnings],
        searched=(found[0].distance, found[-1].distance),
        offset=(x - scene.shooter.position[0], y - scene.shooter.position[1]),
        caveats=setup.caveats,
    )


def row_range(
    source: Source,
    row_id: int,
    scene: Scene | None = None,
    assumptions: Mapping[str, str] | None = None,
    shooter: str | None = None,
    **options: Any,
) -> RangeStudy:
    """`range_of` a game's row. The first arguments are those of `fire`.

    >>> from arcshot.souls.flight import demo
    >>> [point.hits.mean for point in row_range(demo(), 300, distances=[2, 10, 30]).points]
    [9.0, 3.0, 0.0]
    """
    return range_of(RowSubject(source, row_id, assumptions, shooter), scene, **options)


def kind_range(
    kinds: Mapping[str, Kind], root: str, scene: Scene | None = None, **options: Any
) -> RangeStudy:
    """`range_of` a kind."""
    return range_of(KindSubject(kinds, root), scene, **options)


def stepped(nearest: float, farthest: float, step: float) -> list[float]:
    """
    >>> stepped(1, 2, 0.25)
    [1.0, 1.25, 1.5, 1.75, 2.0]
    """
    if not (0 <= nearest <= farthest <= FARTHEST and 0 < step <= FARTHEST):
        raise InputError(
            f"distances from {nearest:g} to {farthest:g} m by {step:g} m make no range; "
            f"they must rise, from 0 to at most {FARTHEST:,.0f} m."
        )
    if (farthest - nearest) / step >= MOST_TRIALS:
        raise InputError(f"a step of {step:g} m makes over {MOST_TRIALS:,} distances, the limit.")
    count = int((farthest - nearest) / step + 1e-9) + 1
    return [round(float(nearest + index * step), 6) for index in range(count)]


def _checked(distances: Iterable[float]) -> list[float]:
    ordered = sorted({float(distance) for distance in distances})
    if not ordered or not all(0 <= distance <= FARTHEST for distance in ordered):
        raise InputError(f"give one or more distances, each from 0 to {FARTHEST:,.0f} m.")
    return ordered


def _plan(setup: Setup, wanted: list[float] | None, seeds: int | None) -> _Plan:
    scouting = scout(setup)
    if not is_random(setup.kinds.values(), setup.scene):
        seeds = 1
    elif seeds is None:
        affordable = int(SCAN_WORK / scouting.work / SCANNED_BEFORE_SEEDS)
        seeds = min(max(affordable, FEWEST_SEEDS), SEEDS)
    shown = len(wanted) if wanted else MOST_POINTS
    if shown * seeds > MOST_TRIALS:
        raise InputError(
            f"{shown:,} distances with {seeds:,} seeds are over the limit of "
            f"{MOST_TRIALS:,} launches; use fewer."
        )
    most = SCAN_WORK / (scouting.work * seeds)
    coarseness = RANDOM_COARSENESS if seeds > 1 else 1.0
    is_thin, chunk = most < MOST_POINTS / 2, ceil(CHUNK_WORK / scouting.work)
    if wanted:
        between = _thinned_scan(scouting, coarseness, max(most, 2), wanted[0], wanted[-1])
        return _Plan(seeds, [*wanted, *between], is_thin, chunk)
    distances = _thinned_scan(
        scouting, coarseness, max(most, FEWEST_SCANNED), NEAREST, FARTHEST_TRIED
    )
    return _Plan(seeds, distances, is_thin, chunk)


def _thinned_scan(
    scouting: Scouting, coarseness: float, most: float, nearest: float, farthest: float
) -> list[float]:
    """Steps are widened until they number `most` at most. The bullets' passes are always tried."""
    steps_only = scouting._replace(passes=[])
    while len(scan(steps_only, coarseness, nearest, farthest)) > most:
        coarseness *= 1.25
    return scan(scouting, coarseness, nearest, farthest)


def _shown_to(points: list[RangePoint]) -> float:
    """Just past the last change."""
    ends = [far for _, far in edges(points)]
    if any(span.open_ended for span in spans_of(points)):
        ends.append(SHOWN_IF_ENDLESS)
    return max(ends, default=SHOWN_IF_UNSEEN)


def _even_steps(farthest: float, plan: _Plan) -> list[float]:
    if plan.is_thin:
        return [distance for distance in plan.distances if distance <= farthest]
    step = next(step for step in STEPS if farthest / step <= MOST_POINTS)
    first, last = step * ceil(NEAREST / step), step * ceil(farthest / step)
    return [NEAREST, *stepped(first, max(first, last), step)]


def _warnings(points: list[RangePoint], plan: _Plan, seeds_given: int | None) -> list[str]:
    warnings = []
    if any(point.cut_off for point in points):
        warnings.append("Some launches were cut off, so their hits may be too few.")
    if seeds_given is None and 1 < plan.seeds < SEEDS:
        warnings.append(f"The launch is large, so it got {plan.seeds} seeds; --seeds gives more.")
    if plan.is_thin and len(points) > 1:
        warnings.append("Few distances were tried, so a short span or gap may be missed.")
    return warnings
