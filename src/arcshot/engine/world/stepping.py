"""Advancing time, and the upkeep between ticks."""

import time
from functools import partial

from numpy.typing import ArrayLike

from arcshot.engine.events import STREAMS, Events
from arcshot.engine.layout import dtype_of
from arcshot.engine.native import heap, threads
from arcshot.engine.requests import Job
from arcshot.engine.state.constants import LAST_TICK
from arcshot.engine.world import hit_memory, terrain
from arcshot.engine.world.arguments import whole
from arcshot.engine.world.core import ALIVE, Core
from arcshot.errors import InputError, warn

SHOTS_PER_THREAD = 8000  # fewer are done before another thread wakes
THOROUGH = False  # see `Settings.thorough`
LOG_PER_SHOT = 256  # bytes of events that one `run` may gather, for each of `max_shots`
SMALLEST_LOG = 2**25
_STEP = int(Job.STEP)


class BudgetWarning(RuntimeWarning):
    """Launches or events were dropped, because the world held all that `max_shots` allows."""


def _threads_worth_using(core: Core) -> int:
    return min(core.threads, core.counters[ALIVE] // SHOTS_PER_THREAD)


def _shared_tick(core: Core, count: int) -> int:
    try:
        core.call(Job.BEGIN, count=count)
        threads.ask_for_help(partial(core.call, Job.HELP, None), count - 1)
        while not core.call(Job.SHARE):
            time.sleep(0)  # a helper that still holds blocks may be waiting for this core
    finally:  # not even Ctrl-C may leave half a tick
        result = core.call(Job.FINISH)
    return result


def _tick(core: Core) -> int:
    """Returns the size of the log."""
    if core.terrain_changed:
        terrain.build_index(core)
    if core.threads > 1 and (count := _threads_worth_using(core)) > 1:
        result = _shared_tick(core, count)
    else:
        result = core.perform(core.address, _STEP, 0, (), 3)
    if result & 1:
        _do_upkeep(core)
    return result >> 1


def _do_upkeep(core: Core) -> None:
    state = core.state
    if state["memory"]["count"] > state["memory_limit"]:
        hit_memory.sweep(core)
    if state["tick"] >= LAST_TICK:
        state["tick"] = LAST_TICK
        raise OverflowError(f"a world lasts {LAST_TICK} ticks; start a new one.")
    if state["refused"]:
        state["refused"] = 0
        limit = state["settings"]["max_shots"]
        cause = f"the world is at max_shots={limit}"
        if core.is_stage:
            cause = f"a preview holds {limit:,} at once; trials can fly more"
        warn(f"shots were not launched: {cause}", BudgetWarning)


def step(core: Core) -> Events:
    return core.drain(_tick(core))


def drop_events(core: Core) -> int:
    """Returns how many there were."""
    log, count = core.state["log"], 0
    for stream, record in STREAMS.items():
        count += len(heap.items(log[stream], dtype_of(record)))
        heap.resize(log[stream], 0)
    return count


def _run_until_full(core: Core, ticks: int) -> int:
    """Returns the ticks that are left when the log is over its limit."""
    limit = int(core.state["settings"]["max_log"])
    while ticks:
        size = _tick(core)
        ticks -= 1
        if size > limit:
            break
        if _threads_worth_using(core) < 2:
            ticks = core.call(Job.RUN, count=ticks)
    _do_upkeep(core)
    return ticks


def run(core: Core, ticks: int) -> Events:
    left = _run_until_full(core, whole("ticks", ticks, 0))
    events, last_tick, dropped = core.take_events(), int(core.state["tick"]), 0
    while left:
        left = _run_until_full(core, left)
        dropped += drop_events(core)
    if dropped:
        advice = "run fewer ticks at a time, or raise max_shots"
        if core.is_stage:
            advice = "preview fewer seconds"
        message = f"{dropped:,} events after tick {last_tick} were dropped, to bound memory"
        warn(f"{message}: {advice}", BudgetWarning)
    return events


def set_limits(core: Core, max_shots: int) -> None:
    settings = core.state["settings"]
    settings["max_shots"] = max_shots
    settings["max_log"] = min(LOG_PER_SHOT * max_shots + SMALLEST_LOG, 2**62)


def set_wind(core: Core, velocity: ArrayLike) -> None:
    wind = core.points("wind", velocity)
    if len(wind) != 1:
        raise InputError(f"wind is {len(wind)} vectors; use one.")
    was_calm = not core.state["wind"].any()
    core.state["wind"] = wind[0] + 0.0  # never -0.0, which would hash differently
    if was_calm == wind.any():
        core.call(Job.REPLAN)  # some quick paths are for still air only
