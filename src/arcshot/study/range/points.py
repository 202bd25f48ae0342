"""Firing a subject at a target that stands at chosen distances, with many seeds at each."""

from collections import Counter
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from arcshot.engine.kinds import Kind
from arcshot.engine.reactions import Spawn, Teleport
from arcshot.study.launch.columns import DECIMALS, channel_order
from arcshot.study.scene import Point, Scene
from arcshot.study.subjects import Setup
from arcshot.study.trials.executing import Progress
from arcshot.study.trials.measuring import Measure, Trial, measure

HIT, TOUCH = "hit", "harmless touch"


class Spread(Struct, frozen=True):
    """Over the seeds."""

    mean: float
    low: float
    high: float


NOTHING = Spread(0.0, 0.0, 0.0)


class RangePoint(Struct):
    distance: float
    hit_chance: float  # the share of seeds with any hit
    hits: Spread  # that carry an attack or an effect
    damage: Spread  # the sum of flat attack
    channels: dict[str, Spread]  # the same names at every distance
    effects: dict[int, float]  # the share of seeds in which a hit carried each
    flags: dict[str, float]
    first_hit: float | None  # s: the mean over the seeds that hit
    cut_off: bool  # some launch ran out of time or budget
    harmless_touches: Spread = NOTHING
    touch_chance: float = 0.0  # the share of seeds with any harmless touch


def chances(point: RangePoint) -> dict[str, float]:
    """What was seen at a distance, named as in `Span.what`, and in what share of the seeds."""
    if point.hit_chance:
        effects = {f"effect {effect}": share for effect, share in point.effects.items()}
        return {HIT: point.hit_chance} | point.flags | effects
    return {TOUCH: point.touch_chance} if point.touch_chance else {}


def is_random(kinds: Iterable[Kind], scene: Scene) -> bool:
    """Whether the seed can change anything."""
    swats = [member.figure.swat for member in scene.cast]
    return any(swat and swat.accuracy < 1 for swat in swats) or any(map(_draws, kinds))


def _draws(kind: Kind) -> bool:
    launch = kind.launch
    draws = [kind.lifetime_jitter, kind.pulse.jitter, kind.pulse.wait_jitter, kind.homing.scatter]
    draws += launch.yaw_jitter, launch.pitch_jitter, launch.place.startswith("around")
    draws += launch.spread, launch.speed_jitter
    for reaction in kind.reactions:
        if isinstance(reaction, Teleport):
            return True
        if isinstance(reaction, Spawn):
            draws += (
                reaction.extra_times,
                reaction.speed_jitter,
                reaction.scatter,
                reaction.retarget,
            )
    return any(draws)


def feet_at(scene: Scene, distance: float) -> Point:
    """Where the target stands: along z from the shooter, with its own x and y."""
    assert scene.target
    x, y, _ = scene.target.position
    return x, y, scene.shooter.position[2] + distance


def scene_at(setup: Setup, distance: float) -> Scene:
    scene = setup.scene
    assert scene.target
    moved = replace(scene, target=replace(scene.target, position=feet_at(scene, distance)))
    return setup.aim(moved) if setup.aim else moved


class Sampler:
    """Fires at each distance once, however often it is asked for."""

    def __init__(self, setup: Setup, seeds: int, executor: Executor | None, chunk: int = 1) -> None:
        """It takes more than `chunk` launches to be worth sharing out."""
        self._setup, self._executor, self._chunk = setup, executor, chunk
        self._seeds = [(setup.scene.seed + index) % 2**63 for index in range(seeds)]
        self._points: dict[float, RangePoint] = {}

    @property
    def points(self) -> list[RangePoint]:
        """All so far, nearest first."""
        return [self._points[distance] for distance in sorted(self._points)]

    def fire_at(self, distances: Iterable[float], progress: Progress | None = None) -> None:
        if new := sorted(set(distances) - self._points.keys()):
            self._fire(new, progress)

    def table(self, distances: Sequence[float]) -> list[RangePoint]:
        """The points at these distances, each with the same channels in the same order."""
        self.fire_at(distances)
        points = [self._points[distance] for distance in distances]
        seen = {name for point in points for name in point.channels}
        names = [name for name in channel_order(self._setup.kinds.values()) if name in seen]
        return [
            replace(point, channels={name: point.channels.get(name, NOTHING) for name in names})
            for point in points
        ]

    def _trials_at(self, distance: float) -> list[Trial]:
        setup, aim = self._setup, None
        if setup.aim:
            turned = scene_at(setup, distance)
            aim = turned.yaw, turned.pitch
        feet = feet_at(setup.scene, distance)
        return [Trial(setup.root, seed, feet, aim) for seed in self._seeds]

    def _fire(self, distances: list[float], progress: Progress | None) -> None:
        setup, count = self._setup, len(self._seeds)
        trials = [trial for distance in distances for trial in self._trials_at(distance)]
        measures = measure(
            setup.kinds,
            setup.scene,
            trials,
            harmless=setup.harmless,
            power=setup.power,
            chunk=self._chunk,
            executor=self._executor if len(trials) > self._chunk else None,
            progress=progress,
        )
        if not setup.tells_touches:
            measures = [replace(launch, harmless_touches=0) for launch in measures]
        for index, distance in enumerate(distances):
            self._points[distance] = _point(distance, measures[index * count : (index + 1) * count])


def _spread(values: list[float]) -> Spread:
    return Spread(round(fmean(values), DECIMALS), min(values), max(values))


def _point(distance: float, launches: list[Measure]) -> RangePoint:
    count = len(launches)
    times = [launch.first_hit for launch in launches if launch.first_hit is not None]
    effects = Counter(effect for launch in launches for effect in launch.effects)
    flags = Counter(flag for launch in launches for flag in launch.flags)
    channels = {
        name: _spread([launch.channels.get(name, 0.0) for launch in launches])
        for name in {name for launch in launches for name in launch.channels}
    }
    return RangePoint(
        distance=distance,
        hit_chance=len(times) / count,
        hits=_spread([launch.hits for launch in launches]),
        damage=_spread([launch.damage for launch in launches]),
        channels=channels,
        effects={effect: effects[effect] / count for effect in sorted(effects)},
        flags={flag: flags[flag] / count for flag in sorted(flags)},
        first_hit=round(fmean(times), DECIMALS) if times else None,
        cut_off=any(launch.stopped for launch in launches),
        harmless_touches=_spread([launch.harmless_touches for launch in launches]),
        touch_chance=sum(launch.harmless_touches > 0 for launch in launches) / count,
    )
