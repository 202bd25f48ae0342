"""Many launches in one scene, each reduced to a few numbers."""

import pickle
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain, islice, starmap
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arcshot.engine.kinds import Damage, Kind
from arcshot.engine.world.trials import ENOUGH, TrialResults
from arcshot.study.launch.columns import (
    CAUSES,
    DECIMALS,
    TIME_DECIMALS,
    UNNAMED,
    harmless_touches,
    rounded,
)
from arcshot.study.rig import MAIN, TARGET, Rig, Root
from arcshot.study.scene import Point, Scene
from arcshot.study.trials.executing import Progress, chunks_of, part_of, run_tasks

if TYPE_CHECKING:
    from concurrent.futures import Executor
CHUNK = 1024  # trials
# The engine reports about every 200,000 bullet-ticks, so this bounds the events held at once.
REPORTS_PER_BATCH = 8
TRIAL_SHIFT = 34  # bits: room for twice any tick


class Trial(NamedTuple):
    kind: Root
    seed: int
    # These replace the scene's. Give each in all trials or in none.
    target: Point | None = None
    aim: tuple[float, float] | None = None  # yaw and pitch


class Measure(Struct, frozen=True, gc=False):
    """What one launch did. The scene's other shots are not counted."""

    reach: float  # m: the farthest that a bullet ended from the muzzle, measured level
    seconds: float  # until the last bullet ended
    bullets: int
    peak_alive: int
    ending: str | None  # of the first bullet: an `arcshot.Cause` in lower case
    ending_distance: float  # m: how far from the muzzle that was, measured level
    stopped: str | None  # "horizon" or "budget", if the launch was cut off
    # On the target:
    hits: int  # that carry an attack or an effect
    first_hit: float | None  # s
    damage: float
    channels: dict[str, float]
    effects: tuple[int, ...]
    flags: tuple[str, ...]
    harmless_touches: int


class Series(NamedTuple):
    """Trials of some kinds in one scene, and how to get a result for each from their events."""

    kinds: Mapping[str, Kind]
    scene: Scene
    trials: list[Trial]
    reduce: Callable[[Rig, TrialResults], list[Any]]  # such as `reaches_of`; it must pickle
    power: float = 1.0
    chunk: int | None = None  # trials for a worker at a time, if they are too costly for CHUNK


def measure(
    kinds: Mapping[str, Kind],
    scene: Scene,
    trials: Sequence[Trial],
    *,
    harmless: frozenset[str] = frozenset(),
    power: float = 1.0,
    chunk: int | None = None,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> list[Measure]:
    """Fly each trial. `scene.hz` must be settled. Touches of `harmless` kinds are not hits.

    >>> from arcshot import Kind, Motion
    >>> kinds = {"dart": Kind(motion=Motion(speed=20), damage=7)}
    >>> (measured,) = measure(kinds, Scene(), [Trial("dart", seed=0)])
    >>> measured.ending, measured.damage
    ('actor', 7.0)
    """
    series = Series(
        kinds, scene, list(trials), partial(measures_of, harmless=harmless), power, chunk
    )
    return measure_all([series], len(trials), executor, progress)[0]


def measure_all(
    all_series: Iterable[Series],
    count: int,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> list[list[Any]]:
    """The results of each series. They have `count` trials in all, and may be made on demand."""
    jobs: list[_Job] = []

    def tasks() -> Iterator[tuple[Callable[[], list[Any]], int]]:
        earlier = 0
        for series in all_series:
            job, size = _Job(series), len(series.trials)
            jobs.append(job)
            if executor is None:  # it can tell progress within a chunk
                yield partial(job.run, range(size), part_of(progress, earlier, count)), size
            else:
                for indexes in chunks_of(size, min(series.chunk or CHUNK, CHUNK)):
                    yield partial(_Job.run, job, indexes), len(indexes)
            earlier += size

    try:
        measures = chain.from_iterable(run_tasks(tasks(), count, executor, progress))
    finally:
        for job in jobs:
            job.abandoned = True
    return [list(islice(measures, len(job.series.trials))) for job in jobs]


class _Abandoned(Exception):
    """Ends a thread's chunk early, after Ctrl-C or another chunk's error."""


class _Job:
    """It is pickled once, and each worker builds its world once, however many chunks it gets."""

    def __init__(self, series: Series) -> None:
        self.series, self.abandoned = series, False
        self._thread = threading.local()

    @cached_property
    def _pickled(self) -> bytes:
        return pickle.dumps(self.series._replace(kinds=dict(self.series.kinds)))

    def __reduce__(self) -> tuple[Callable[[bytes], "_Job"], tuple[bytes]]:
        return _revived, (self._pickled,)

    def run(self, indexes: range, progress: Progress | None = None) -> list[Any]:
        measures: list[Any] = []
        while batch := indexes[len(measures) :][:CHUNK]:
            measures += self._run_batch(self.series.trials[batch.start : batch.stop])
            if progress:
                progress(len(measures), len(indexes))
        return measures

    def _run_batch(self, trials: list[Trial]) -> list[Any]:
        """The results of the first of them, as many as have events that can be held at once."""
        if not hasattr(self._thread, "rig"):
            self._thread.rig = Rig(self.series.kinds, self.series.scene)
        rig: Rig = self._thread.rig
        reports = 0

        def watch(_done: int) -> object:
            nonlocal reports
            if self.abandoned:
                raise _Abandoned
            reports += 1
            return ENOUGH if reports >= REPORTS_PER_BATCH else None

        roots, seeds, targets, aims = zip(*trials, strict=True)
        results = rig.run(
            roots,
            seeds,
            power=self.series.power,
            target_positions=targets if targets[0] else None,
            aims=aims if aims[0] else None,
            progress=watch,
        )
        return self.series.reduce(rig, results)


@lru_cache(maxsize=1)
def _revived(pickled: bytes) -> _Job:
    return _Job(pickle.loads(pickled))


def _greatest(trials: NDArray[Any], values: NDArray[Any], count: int) -> NDArray[np.float64]:
    greatest = np.zeros(count)
    np.maximum.at(greatest, trials, values.astype(np.float64))
    return greatest


def _peaks(trials: NDArray[Any], ticks: NDArray[Any], ages: NDArray[Any], count: int) -> Any:
    """The most bullets alive between two ticks."""
    # Each birth and ending is one number, which sorts by trial, then tick, then endings first:
    # the trial is in the high bits, and the lowest bit is set for a birth.
    trial_bits = trials.astype(np.int64) << TRIAL_SHIFT
    endings, births = trial_bits + 2 * ticks, trial_bits + 2 * (ticks - ages) + 1
    moments = np.sort(np.concatenate([endings, births]), kind="stable")  # nearly in order
    alive = np.cumsum(np.where(moments & 1, 1, -1))  # back at 0 when a trial is over
    return _greatest(moments >> TRIAL_SHIFT, alive, count).astype(int)


def _distances(rig: Rig, results: TrialResults) -> NDArray[np.float64]:
    """How far from the muzzle each ending was, measured level."""
    places = results.events.endings["position"]
    x, _, z = np.add(rig.scene.shooter.position, rig.scene.muzzle)
    distances: NDArray[np.float64] = np.hypot(places[:, 0] - x, places[:, 2] - z)
    return distances


def reaches_of(rig: Rig, results: TrialResults) -> list[float]:
    """Only the `reach` of each trial's Measure."""
    main = results.events.endings["tag"] == MAIN
    return _reaches(results, results.trial_of("endings")[main], _distances(rig, results)[main])


def _reaches(results: TrialResults, trials: NDArray[Any], distances: NDArray[Any]) -> list[float]:
    return rounded(_greatest(trials, distances, len(results.outcomes)))


def measures_of(rig: Rig, results: TrialResults, harmless: frozenset[str]) -> list[Measure]:
    count, endings = len(results.outcomes), results.events.endings
    main = endings["tag"] == MAIN
    trials, ticks = results.trial_of("endings")[main], endings["tick"][main]
    distances, shots = _distances(rig, results)[main], endings["shot"][main]
    oldest = np.full(count, np.iinfo(np.int64).max)
    np.minimum.at(oldest, trials, shots)
    first = shots == oldest[trials]
    causes = np.full(count, -1)
    causes[trials[first]] = endings["cause"][main][first]
    flights: Iterable[tuple[Any, ...]] = zip(
        _reaches(results, trials, distances),
        rounded(_greatest(trials, ticks, count) / rig.world.hz, TIME_DECIMALS),
        np.bincount(trials, minlength=count).tolist(),
        _peaks(trials, ticks, endings["age"][main], count).tolist(),
        _cause_names(causes),
        rounded(_greatest(trials[first], distances[first], count)),
        _cause_names(results.outcomes["stopped"]),
        strict=True,
    )
    hits, hit_trials = results.events.hits, results.trial_of("hits")
    on_target = (hits["tag"] == MAIN) & (hits["actor_index"] == TARGET) & bool(rig.scene.target)
    is_touch = harmless_touches(hits, rig.world.kind_names, harmless)
    touches = np.bincount(hit_trials[on_target & is_touch], minlength=count).tolist()
    landed = on_target & ~is_touch
    struck = _strikes(rig, hits[landed], hit_trials[landed])
    lines: list[Any] = [
        (*flight, *struck.get(trial, (0, None, 0.0, {}, (), ())), touches[trial])
        for trial, flight in enumerate(flights)
    ]
    return list(starmap(Measure, lines))


def _cause_names(causes: NDArray[Any]) -> list[str | None]:
    return [CAUSES[cause] if cause >= 0 else None for cause in causes.tolist()]


_Strikes = tuple[int, float | None, float, dict[str, float], tuple[int, ...], tuple[str, ...]]


def _strikes(rig: Rig, hits: NDArray[Any], trials: NDArray[Any]) -> dict[int, _Strikes]:
    """The fields of a Measure from `hits` to `flags`, for each trial that has any of these hits."""
    names = rig.world.channels
    struck, starts, counts = np.unique(trials, return_index=True, return_counts=True)
    sums = partial(np.add.reduceat, indices=starts, dtype=np.float64)
    marks = _marks(rig, trials, hits)
    strikes = {}
    for trial, count, time, damage, indirect, values in zip(
        struck.tolist(),
        counts.tolist(),
        rounded(hits["tick"][starts] / rig.world.hz, TIME_DECIMALS),
        rounded(sums(hits["damage"])),
        rounded(sums(np.where(hits["reaction"] >= 0, hits["damage"], 0))),
        rounded(sums(hits["channels"][:, : len(names)])),
        strict=True,
    ):
        channels = {name: value for name, value in zip(names, values, strict=True) if value}
        if indirect:
            channels[UNNAMED] = round(channels.get(UNNAMED, 0.0) + indirect, DECIMALS)
        effects, flags = marks[trial]
        strikes[trial] = count, time, damage, channels, tuple(sorted(effects)), tuple(sorted(flags))
    return strikes


def _marks(
    rig: Rig, trials: NDArray[Any], hits: NDArray[Any]
) -> dict[int, tuple[set[int], set[str]]]:
    """The effects and flags that each trial's hits carried."""
    kinds, names = rig.world.kinds, rig.world.kind_names
    marks: dict[int, tuple[set[int], set[str]]] = {}
    columns = trials.tolist(), hits["kind"].tolist(), hits["reaction"].tolist()
    for trial, index, reaction in set(zip(*columns, strict=True)):
        effects, flags = marks.setdefault(trial, (set(), set()))
        kind = kinds[names[index]]
        if reaction >= 0:
            flags.update(getattr(kind.reactions[reaction], "flags", ()))
        elif isinstance(kind.damage, Damage):
            effects.update(kind.damage.effects)
            flags.update(kind.damage.flags)
    return marks
