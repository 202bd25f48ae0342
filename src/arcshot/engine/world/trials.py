"""Many independent trials in one world."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.events import STREAMS, Events
from arcshot.engine.layout import dtype_of
from arcshot.engine.native import heap
from arcshot.engine.requests import UNSET, Job, Outcome, Trials
from arcshot.engine.snapshots.tables import TABLES
from arcshot.engine.state.constants import LAST_TICK
from arcshot.engine.world import actors, saving
from arcshot.engine.world.arguments import bounded, rows_of, whole, wholes
from arcshot.engine.world.core import Core
from arcshot.engine.world.space import movers
from arcshot.errors import InputError

Progress = Callable[[int], object]
ENOUGH = object()  # from `progress`: stop after the trial that is under way, or else the next


@dataclass(frozen=True)
class TrialResults:
    """Ticks and ids start from 0 in every trial."""

    events: Events  # of all trials, one trial after another
    outcomes: NDArray[Any]  # a `requests.Outcome` record for each trial

    def trial_of(self, stream: str) -> NDArray[np.intp]:
        """The trial that each event of a stream, such as "hits", belongs to."""
        return np.repeat(np.arange(len(self.outcomes)), self.outcomes[stream])


class Plan(NamedTuple):
    """The keywords of `World.trials`, as the caller gave them."""

    seeds: ArrayLike
    trial: ArrayLike | None
    seconds: float
    budget: int
    feet: ArrayLike | None
    velocities: ArrayLike | None


def _per_trial(core: Core, name: str, values: ArrayLike | None, trials: int) -> Any:
    if values is None:
        return UNSET
    shape = (trials, len(actors.records(core)), core.dimensions)
    try:
        each = np.broadcast_to(values, shape)
    except ValueError:
        raise InputError(f"{name} has the shape {np.shape(values)}; use {shape}.") from None
    return bounded(name, core.vectors(name, each.reshape(-1, core.dimensions)))


def _request(core: Core, launches: dict[str, NDArray[Any]], plan: Plan) -> Trials:
    seeds = wholes("seeds", plan.seeds)
    trial = np.arange(len(seeds)) if plan.trial is None else wholes("trial", plan.trial)
    rows_of(launches, len(trial))
    if len(trial) and (np.diff(trial, prepend=0, append=len(seeds) - 1) < 0).any():
        raise InputError(f"trial must rise, from 0 to at most {len(seeds) - 1}.")
    return Trials(
        **launches,
        trial=trial,
        seeds=seeds,
        actors=actors.records(core).copy(),
        ticks=np.array([min(core.ticks_in("seconds", plan.seconds), LAST_TICK)], np.int64),
        feet=_per_trial(core, "feet", plan.feet, len(seeds)),
        velocities=_per_trial(core, "velocities", plan.velocities, len(seeds)),
        budget=np.array([whole("budget", plan.budget, 0)], np.int64),
        outcomes=np.zeros(len(seeds), dtype_of(Outcome)),
    )


def _fly(core: Core, request: Trials, progress: Progress | None) -> Events:
    """Leaves the world as it was."""
    state, saved = core.state, saving.snapshot(core)
    try:
        movers.settle(core)
        saving.replace_shots(core, np.zeros(0, TABLES["shots"]))
        heap.resize(state["emitters"], 0)
        done = 0
        while done < len(request.outcomes):
            done = core.call(Job.TRIALS, request)
            if progress and progress(done) is ENOUGH:
                outcomes: Any = request.outcomes
                request.outcomes = outcomes[: done + 1]
        return core.take_events()
    finally:
        state["trials"] = np.zeros((), state["trials"].dtype)
        saving.restore(core, saved)


def run(
    core: Core, launches: dict[str, NDArray[Any]], plan: Plan, progress: Progress | None
) -> TrialResults:
    request = _request(core, launches, plan)
    with saving.keeping_events(core):
        events = _fly(core, request, progress)
    outcomes: Any = request.outcomes
    for stream in STREAMS:  # the kernels give running totals
        outcomes[stream] = np.diff(outcomes[stream], prepend=0)
    return TrialResults(events, outcomes.view((np.record, outcomes.dtype)))
