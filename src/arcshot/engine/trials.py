"""The part of a World that runs many independent trials."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine import heap
from arcshot.engine.arguments import UNSET, bounded, rows_of, whole, wholes
from arcshot.engine.core import KindsLike
from arcshot.engine.events import STREAMS, Events
from arcshot.engine.layout import dtype_of
from arcshot.engine.requests import Job, Outcome
from arcshot.engine.restoring import Restoring
from arcshot.engine.shots import FireOptions, words_of
from arcshot.engine.state import LAST_TICK
from arcshot.errors import InputError


@dataclass(frozen=True)
class TrialResults:
    """Ticks and ids start from 0 in every trial."""

    events: Events  # of all trials, one trial after another
    outcomes: NDArray[Any]  # a `requests.Outcome` record for each trial

    def trial_of(self, stream: str) -> NDArray[np.intp]:
        """The trial that each event of a stream, such as "hits", belongs to."""
        return np.repeat(np.arange(len(self.outcomes)), self.outcomes[stream])


class Trying(Restoring):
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
            ticks = self._ticks_in("seconds", seconds)
            outcomes = np.zeros(len(keys), dtype_of(Outcome))
            request = (
                *self._launch_request(given),
                *(owners, keys, self._actors().copy()),
                self._per_trial("feet", feet, len(keys)),
                self._per_trial("velocities", velocities, len(keys)),
                np.array([min(ticks, LAST_TICK), whole("budget", budget, 0)], np.int64),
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
