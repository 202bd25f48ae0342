"""What a launch does to the target at each distance."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from math import ceil
from statistics import fmean
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from arcshot.engine.kinds import Damage, Kind
from arcshot.engine.reactions import Spawn, Teleport
from arcshot.errors import InputError
from arcshot.souls import Source
from arcshot.souls.links import Links
from arcshot.study.account import KindName, kind_name
from arcshot.study.bullets import bullets_for, settle
from arcshot.study.executing import Progress
from arcshot.study.launch import DECIMALS, UNNAMED, chain_of
from arcshot.study.measuring import Measure, Trial, measure
from arcshot.study.rig import DEFAULT_HZ
from arcshot.study.scene import FARTHEST, Scene

SEEDS = 32
MOST_TRIALS = 200_000
MOST_POINTS = 40  # where the distances are chosen here
STEPS = (0.1, 0.25, 0.5, 1.0, 2.0, 2.5)  # m
PROBES = (0.5, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100)  # m
PROBE_SEEDS = 4
UNSEEN = 20.0  # m: how far to look when nothing is hit
REFINEMENT = 10  # parts into which the last step of a span is cut
HIT = "hit"


class Spread(Struct, frozen=True):
    """Over the seeds."""

    mean: float
    low: float
    high: float


class RangePoint(Struct):
    distance: float
    hit_chance: float  # the share of seeds with any hit
    hits: Spread
    damage: Spread  # the sum of flat attack
    channels: dict[str, Spread]  # the same names at every distance
    effects: dict[int, float]  # the share of seeds in which a hit carried each
    flags: dict[str, float]
    first_hit: float | None  # s: the mean over the seeds that hit
    cut_off: bool  # some launch ran out of time or budget


class Span(Struct):
    """The distances between which something was seen. There may be gaps."""

    what: str  # "hit", a flag such as "parry", or "effect 51"
    nearest: float
    farthest: float
    open_ended: bool  # it was still seen at the last distance


class RangeStudy(Struct):
    title: str
    kind: KindName
    scene: Scene  # with its `hz` filled in
    seeds: int  # 1 if nothing is random
    points: list[RangePoint]
    spans: list[Span]
    warnings: list[str]


def row_range(
    source: Source,
    row_id: int,
    scene: Scene | None = None,
    assumptions: Mapping[str, str] | None = None,
    shooter: str | None = None,
    *,
    distances: Iterable[float] | None = None,
    seeds: int = SEEDS,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> RangeStudy:
    """`kind_range` for a game's row. The first arguments are those of `fire`.

    >>> from arcshot.souls.flight import demo
    >>> [it.hits.mean for it in row_range(demo(), 300, distances=[2, 10, 30]).points]
    [9.0, 3.0, 0.0]
    """
    scene, reading = settle(source, scene or Scene(), assumptions)
    bullets = bullets_for(source, [row_id], scene, shooter or Links(source).side(row_id))
    bullets.require_flyable()
    study = kind_range(
        bullets.kinds(reading),
        str(row_id),
        scene,
        distances=distances,
        seeds=seeds,
        executor=executor,
        progress=progress,
    )
    game = f"{source.game.title} bullet" if source.path else "Bullet"
    study.title = f"{game} {row_id}  {source.label(row_id)}".strip()
    if fields := dict.fromkeys(it.field for it in bullets.unsimulated(bullets.ids, reading)):
        study.warnings.append(f"Set in this chain and not simulated: {', '.join(fields)}.")
    return study


def kind_range(
    kinds: Mapping[str, Kind],
    root: str,
    scene: Scene | None = None,
    *,
    distances: Iterable[float] | None = None,
    seeds: int = SEEDS,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> RangeStudy:
    """Fire at the scene's target, moved along z to each distance from the shooter.

    Without `distances`, they run to just past the last hit, and to 100 m at most. If anything is
    random, each is tried with `seeds` seeds, counted up from the scene's.
    """
    scene = scene or Scene()
    scene = replace(scene, hz=scene.hz or DEFAULT_HZ)
    if scene.target is None:
        raise InputError("a range study needs a target; drop --no-target.")
    if not (isinstance(seeds, int) and seeds >= 1):
        raise InputError(f"seeds is {seeds!r}; use a whole number, 1 or more.")
    chain = chain_of(kinds, [root, *(str(shot.kind) for shot in scene.shots)])
    seeds = seeds if is_random(chain.values(), scene) else 1
    x, y, _ = scene.target.position
    start, first_seed = scene.shooter.position[2], scene.seed

    def fly(
        places: Sequence[float], count: int = seeds, progress: Progress | None = None
    ) -> list[RangePoint]:
        if len(places) * count > MOST_TRIALS:
            raise InputError(
                f"{len(places):,} distances with {count:,} seeds are over the limit of "
                f"{MOST_TRIALS:,} launches; use fewer."
            )
        trials = [
            Trial(root, (first_seed + index) % 2**63, (x, y, start + distance))
            for distance in places
            for index in range(count)
        ]
        flown = measure(chain, scene, trials, executor=executor, progress=progress)
        names = sorted({name for it in flown for name in it.channels}, key=_order(chain).index)
        return [
            _point(distance, flown[at * count : (at + 1) * count], names)
            for at, distance in enumerate(places)
        ]

    if distances is None:
        distances = _covering(fly(PROBES, min(seeds, PROBE_SEEDS)))
    points = fly(_checked(distances), progress=progress)
    warnings = ["Some launches were cut off, so their hits may be too few."]
    warnings *= any(it.cut_off for it in points)
    return RangeStudy(root, kind_name(root), scene, seeds, points, _spans(points, fly), warnings)


def is_random(kinds: Iterable[Kind], scene: Scene) -> bool:
    """Whether the seed can change anything."""
    draws: list[Any] = [it.figure.swat and it.figure.swat.accuracy < 1 for it in scene.cast]
    for kind in kinds:
        launch = kind.launch
        draws += kind.lifetime_jitter, kind.pulse.jitter, kind.homing.scatter
        draws += launch.yaw_jitter, launch.pitch_jitter, launch.place.startswith("around")
        for it in kind.reactions:
            draws.append(isinstance(it, Teleport))
            if isinstance(it, Spawn):
                draws += it.extra_times, it.speed_jitter, it.scatter, it.retarget
    return any(draws)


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
    places = sorted({float(it) for it in distances})
    if not places or not all(0 <= it <= FARTHEST for it in places):
        raise InputError(f"give one or more distances, each from 0 to {FARTHEST:,.0f} m.")
    return places


def _covering(probes: list[RangePoint]) -> list[float]:
    last = max((at for at, it in enumerate(probes) if it.hit_chance), default=None)
    farthest = UNSEEN if last is None else PROBES[min(last + 1, len(PROBES) - 1)]
    step = next(it for it in STEPS if farthest / it <= MOST_POINTS)
    return stepped(step * ceil(PROBES[0] / step), farthest, step)


def _order(kinds: Mapping[str, Kind]) -> list[str]:
    damages = [it.damage for it in kinds.values() if isinstance(it.damage, Damage)]
    amounts = [name for it in damages for name in it.amounts]
    return [*dict.fromkeys([UNNAMED, *amounts, *(name for it in damages for name in it.extras)])]


def _spread(values: list[float]) -> Spread:
    return Spread(round(fmean(values), DECIMALS), min(values), max(values))


def _point(distance: float, flown: list[Measure], channels: list[str]) -> RangePoint:
    times = [it.first_hit for it in flown if it.first_hit is not None]
    effects = Counter(effect for it in flown for effect in it.effects)
    flags = Counter(flag for it in flown for flag in it.flags)
    return RangePoint(
        distance=distance,
        hit_chance=len(times) / len(flown),
        hits=_spread([it.hits for it in flown]),
        damage=_spread([it.damage for it in flown]),
        channels={it: _spread([one.channels.get(it, 0.0) for one in flown]) for it in channels},
        effects={it: effects[it] / len(flown) for it in sorted(effects)},
        flags={it: flags[it] / len(flown) for it in sorted(flags)},
        first_hit=round(fmean(times), DECIMALS) if times else None,
        cut_off=any(it.stopped for it in flown),
    )


def chances(point: RangePoint) -> dict[str, float]:
    """What was seen at a distance, named as in `Span.what`, and in what share of the seeds."""
    effects = {f"effect {effect}": share for effect, share in point.effects.items()}
    return ({HIT: point.hit_chance} if point.hit_chance else {}) | point.flags | effects


def _spans(points: list[RangePoint], fly: Callable[[list[float]], list[RangePoint]]) -> list[Span]:
    lasts = {what: at for at, point in enumerate(points) for what in chances(point)}
    finer = [
        round(float(distance), 6)
        for at in sorted({*lasts.values()} - {len(points) - 1})
        for distance in np.linspace(points[at].distance, points[at + 1].distance, REFINEMENT + 1)[
            1:-1
        ]
    ]
    seen: dict[str, list[float]] = {what: [] for what in lasts}
    for point in (*points, *fly(finer)):
        for what in chances(point).keys() & seen.keys():
            seen[what].append(point.distance)
    return [
        Span(what, min(places), max(places), lasts[what] == len(points) - 1)
        for what, places in seen.items()
    ]
