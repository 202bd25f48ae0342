"""A World: shots, actors and terrain, stepped a tick at a time."""

import time
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine import heap, threads
from arcshot.engine.arguments import UNSET, bounded, rows_of, single, wholes
from arcshot.engine.core import KindsLike
from arcshot.engine.events import STREAMS, Events
from arcshot.engine.kinds import Kind
from arcshot.engine.layout import dtype_of
from arcshot.engine.packing import LayerNames
from arcshot.engine.requests import Job, Outcome
from arcshot.engine.shots import FireOptions, Shots, words_of
from arcshot.engine.snapshots import SHOT_FIELDS, TABLES, Snapshot, Summary
from arcshot.engine.stage import ACTOR
from arcshot.engine.state import NEVER, Order, Recollection
from arcshot.engine.trials import TrialResults
from arcshot.errors import InputError

SHOTS_PER_THREAD = 12_000  # fewer are done before another thread wakes
LAST_TICK = NEVER - 2
_STEP = int(Job.STEP)
_COUNTERS = ("tick", "seed", "next_id", "next_family")


class BudgetWarning(RuntimeWarning):
    """Shots were not launched, because the world held `max_shots`."""


def _whole(name: str, value: Any, low: int, high: int = 2**63 - 1) -> int:
    if not (isinstance(value, int | np.integer) and low <= value <= high):
        raise InputError(f"{name} is {value!r}; use a whole number from {low} to {high}.")
    return int(value)


class World(Shots):
    """The same calls with the same seed give the same results, on any number of threads.

    `threads` is automatic unless given. With `max_shots` in flight, launches are refused with a
    `BUDGET` notice and a warning. A `trace` also reports what did not happen and why, and samples
    every shot each `sample_every` ticks (0 for never). It changes no result.

    >>> from arcshot import Kind, Motion, World
    >>> world = World({"bolt": Kind(motion=Motion(speed=30), damage=7)})
    >>> dummy = world.add_actors([0, 0, 10])
    >>> shots = world.fire("bolt", [0, 1, 0], [0, 0, 1])
    >>> hit = world.run(ticks=60).hits[0]
    >>> print(hit.tick, hit.damage, hit.actor == dummy[0])
    19 7.0 True
    """

    def __init__(
        self,
        kinds: Mapping[str, Kind],
        hz: float = 60,
        seed: int = 0,
        threads: int | None = None,
        *,
        dimensions: int = 3,
        max_shots: int = 5_000_000,
        trace: bool = False,
        sample_every: int = 1,
    ) -> None:
        self._threads = _thread_count(threads)
        super().__init__(kinds, hz, dimensions)
        state = self._state
        state["seed"], state["max_shots"] = (
            _whole("seed", seed, 0),
            _whole("max_shots", max_shots, 0),
        )
        state["sample_every"] = _whole("sample_every", sample_every, 0) if trace else 0
        state["traced"] = trace
        self._forget_stale()

    def _help(self) -> None:
        self._call(Job.HELP)

    def _share_step(self, helpers: int) -> int:
        try:
            self._perform(self._address, Job.BEGIN, 0, ())
            threads.ask_for_help(self._help, helpers)
            while not self._call(Job.SHARE):
                time.sleep(0)  # a helper that still holds blocks may be waiting for this core
        finally:  # not even Ctrl-C may leave half a tick
            result = self._perform(self._address, Job.FINISH, 0, ())
        return result

    def _step(self) -> int:
        """Returns the size of the log."""
        if self._terrain_changed:
            self._index_terrain()
        helpers = self._threads > 1 and min(self._threads, len(self) // SHOTS_PER_THREAD) - 1
        result = (
            self._share_step(helpers) if helpers > 0 else self._perform(self._address, _STEP, 0, ())
        )
        if result & 1:
            self._do_chores()
        return result >> 1

    def _do_chores(self) -> None:
        state = self._state
        if state["memory"]["count"] > state["memory_limit"]:
            self._forget_stale()
        if self.tick >= LAST_TICK:
            state["tick"] = LAST_TICK
            raise OverflowError(f"a world lasts {LAST_TICK} ticks; start a new one.")
        if state["refused"]:
            state["refused"] = 0
            message = f"shots were not launched: the world is at max_shots={state['max_shots']}"
            warnings.warn(message, BudgetWarning, stacklevel=4)

    def step(self) -> Events:
        """Advance one tick, and return what has happened since events were last returned."""
        with self._lock:
            return self._drain(self._step())

    def run(self, ticks: int) -> Events:
        """Advance many ticks in compiled code, and return the events of them all."""
        left = _whole("ticks", ticks, 0)
        with self._lock:
            while left:
                self._step()
                left -= 1
                if self._threads == 1 or len(self) < 2 * SHOTS_PER_THREAD:
                    left = self._call(Job.RUN, count=left)
            self._do_chores()
            return self.take_events()

    def _live_memory(self) -> NDArray[Any]:
        entries = heap.items(self._state["memory"]["entries"], dtype_of(Recollection))
        entries = entries.compress((entries["actor"] != 0) & (entries["until"] > self.tick))
        if len(entries):
            shots = self._gather(words_of("id", "family"), np.int64)
            waiting = heap.items(self._state["orders"], dtype_of(Order))["family"]
            owners = np.concatenate([shots[:, 0], ~shots[:, 1], ~waiting])
            entries = entries[
                np.isin(entries["owner"], owners) & np.isin(entries["actor"], self.actors)
            ]
        return entries

    def _remember(self, entries: NDArray[Any]) -> None:
        self._call(Job.REMEMBER, np.ascontiguousarray(entries))
        self._state["memory_limit"] = 3 * len(entries) + len(self) + 4096

    def _forget_stale(self) -> None:
        self._remember(self._live_memory())

    def snapshot(self) -> Snapshot:
        """Everything that changes as the world runs. `to_bytes()` makes it storable."""
        with self._lock:
            if self._terrain_changed or not self._solids:
                self._index_terrain()
            state, memory = self._state, self._live_memory()
            tables = {
                "shots": self._gather(words_of(*SHOT_FIELDS), TABLES["shots"])[:, 0],
                "actors": self._actors(),
                "orders": heap.items(state["orders"], dtype_of(Order)),
                "memory": memory[np.lexsort([memory["actor"], memory["owner"]])],
                "solids": self._solids[0],
            }
            summary = Summary(
                hz=float(self._hz),
                dimensions=self._dimensions,
                bounds=(*state["bounds"]["low"].tolist(), *state["bounds"]["high"].tolist()),
                kinds=self.kind_names,
                layers=tuple(self._layers.names),
                **{name: int(state[name]) for name in _COUNTERS},
            )
            borrowed = ("actors", "orders")
            for name, table in tables.items():
                tables[name] = table.astype(TABLES[name], copy=name in borrowed)
            return Snapshot(summary, tables)

    def state_hash(self) -> str:
        """Equal for worlds in the same state. Compare it between peers, or pin it in a test."""
        return self.snapshot().digest()

    def _adopt_names(self, summary: Summary, tables: dict[str, NDArray[Any]]) -> None:
        """Number kinds as this world does, and layers as the snapshot does."""
        if summary.kinds != self.kind_names:
            missing = [name for name in summary.kinds if name not in self._kinds]
            if missing:
                raise InputError(
                    f"the snapshot has the kind {missing[0]!r}, and this world has not."
                )
            indexes = np.array([*(self._indexes[name] for name in summary.kinds), -1])
            for name in ("shots", "orders"):
                table = tables[name] = tables[name].copy()
                table["kind"], table["look"] = indexes[table["kind"]], indexes[table["look"]]
        if list(summary.layers) != self._layers.names:
            self._install_kinds(self._kinds, LayerNames(summary.layers))

    def restore(self, snapshot: Snapshot | bytes) -> None:
        """Return to a snapshot of a world with these kinds' names, tick rate and dimensions.

        Events that have not been returned yet are dropped.
        """
        if not isinstance(snapshot, Snapshot | bytes | bytearray | memoryview):
            raise InputError(
                f"restore takes a Snapshot or its bytes, not {type(snapshot).__name__}."
            )
        saved = snapshot if isinstance(snapshot, Snapshot) else Snapshot.from_bytes(snapshot)
        summary, tables, state = saved.summary, dict(saved.tables), self._state
        if (summary.hz, summary.dimensions) != (self._hz, self._dimensions):
            raise InputError(
                f"the snapshot is of a {summary.dimensions}D world at {summary.hz:g} Hz, and this "
                f"is a {self._dimensions}D one at {self._hz:g} Hz."
            )
        with self._lock:
            self._adopt_names(summary, tables)
            for name in _COUNTERS:
                state[name] = getattr(summary, name)
            state["bounds"] = (summary.bounds[:3], summary.bounds[3:])
            if len(self._solids) != 1 or self._solids[0] is not tables["solids"]:
                self._solids, self._terrain_changed = (tables["solids"],), True
            actors = tables["actors"].astype(ACTOR)
            heap.assign(state["actors"], actors)
            heap.assign(state["orders"], tables["orders"].astype(dtype_of(Order)))
            state["departures"] = (~actors["present"] & ~actors["reusable"]).any()
            state["swatters"], state["refused"] = actors["swatter"]["reach"].any(), 0
            state["grid"]["current"] = False
            self._call(
                Job.RESTORE, words_of(*SHOT_FIELDS), np.require(tables["shots"], None, ("C", "A"))
            )
            self._call(Job.REPLAN)
            self._remember(tables["memory"])
            self.take_events()

    def _per_trial(self, name: str, values: ArrayLike | None, trials: int) -> NDArray[Any]:
        if values is None:
            return UNSET
        shape = (trials, len(self._actors()), self._dimensions)
        try:
            each = np.broadcast_to(values, shape)
        except ValueError:
            raise InputError(f"{name} has the shape {np.shape(values)}; use {shape}.") from None
        return bounded(name, self._vectors(name, each.reshape(-1, self._dimensions)))

    def trials(
        self,
        kind: KindsLike,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        seeds: ArrayLike,
        trial: ArrayLike | None = None,
        seconds: float = 60.0,
        budget: int = 20_000,
        feet: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        progress: Callable[[int], object] | None = None,
        **options: Unpack[FireOptions],
    ) -> TrialResults:
        """Run one independent trial for each seed, on this world's terrain and actors.

        Launches are given as to `fire`. Each trial has one, unless `trial` lists, in rising order,
        the trial that each belongs to. `feet` and `velocities`, shaped (trials, actors, 3), replace
        the actors' own. A trial stops when nothing is left, after `seconds`, or when it would
        launch more than `budget` shots. `progress` is told how many are done. The world itself is
        left as it was.
        """
        with self._lock:
            given, keys = self._launches(kind, origins, directions, options), wholes("seeds", seeds)
            owners = np.arange(len(keys)) if trial is None else wholes("trial", trial)
            rows_of(given, len(owners))
            if (np.diff(owners, prepend=0, append=len(keys) - 1) < 0).any() and len(owners):
                raise InputError(f"trial must rise, from 0 to at most {len(keys) - 1}.")
            ticks = np.ceil(single("seconds", seconds) * self._hz - 0.001)
            outcomes = np.zeros(len(keys), dtype_of(Outcome))
            request = (
                *self._launch_request(given),
                *(owners, keys, self._actors().copy()),
                self._per_trial("feet", feet, len(keys)),
                self._per_trial("velocities", velocities, len(keys)),
                np.array([min(ticks, LAST_TICK), _whole("budget", budget, 0)], np.int64),
                outcomes,
            )
            events = self._run_trials(request, given, progress)
        for stream in STREAMS:
            outcomes[stream] = np.diff(outcomes[stream], prepend=0)
        return TrialResults(events, outcomes.view((np.record, outcomes.dtype)))

    def _run_trials(self, request: Any, given: Any, progress: Any) -> Events:
        state, saved, pending = self._state, self.snapshot(), self.take_events()
        state["trial"], state["trial_launch"], state["trial_started"] = 0, 0, False
        try:
            self._call(Job.RESTORE, words_of("id"), UNSET)
            self._call(Job.REPLAN)
            heap.resize(state["orders"], 0)
            done = 0
            while done < len(request[-1]):
                done = self._call(Job.TRIALS, *request)
                if done < 0:
                    self._refuse(done, given)
                if progress:
                    progress(done)
            return self.take_events()
        finally:
            self.restore(saved)
            for stream in STREAMS:
                heap.assign(state["log"][stream], getattr(pending, stream))


def _thread_count(given: int | None) -> int:
    return threads.available_threads() if given is None else _whole("threads", given, 1, 256)
