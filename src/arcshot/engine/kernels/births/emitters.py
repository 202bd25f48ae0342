"""Running emitters: now, later and again. Here too are the limits that keep chains bounded."""

from arcshot.engine.compiler.dialect import append, kernel, lane_kernel, resize, round_down
from arcshot.engine.events import NOBODY, What
from arcshot.engine.kernels.births.launching import fire_volley, refuse
from arcshot.engine.kernels.math.vectors import ROUNDING
from arcshot.engine.kernels.motion.clocks import after
from arcshot.engine.state.constants import NEVER, NONE, TICK_SLACK
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.state.model import Rule
from arcshot.engine.state.world import State

SHORTEST_INTERVAL = 0.001  # ticks
SPARE_LAUNCHES = 100_000  # in a tick, beyond `max_shots`: not every launch bears a shot


@kernel
def may_launch_more(world: State) -> bool:
    """Count a launch that data asks for, so that no tick takes too long for Ctrl-C."""
    world.scratch.launches += 1
    return world.scratch.launches - SPARE_LAUNCHES <= world.settings.max_shots


@kernel
def postpone(world: State, emitter: Emitter, due: int) -> bool:
    """Returns whether there was room for it to wait."""
    if len(world.emitters) - world.scratch.vacated >= world.settings.max_shots:
        return False
    emitter.due, emitter.announced, emitter.same_tick = due, True, False
    if emitter.parent == NOBODY and emitter.shooter != NONE and not emitter.carried:
        emitter.position -= world.actors[emitter.shooter].feet
        emitter.carried = True
    append(world.emitters, emitter)
    return True


@kernel
def interval_of(world: State, rule: Rule) -> float:
    """In ticks."""
    if rule.launch.interval == 0.0:
        return 0.0
    ticks = rule.launch.interval * world.settings.hz
    whole = float(after(world, 0, rule.launch.interval))
    # What rounding adds to a whole number of ticks must not build up.
    if rule.launch.whole_ticks or abs(ticks - whole) <= ROUNDING * whole:
        return whole
    return max(min(ticks, whole + TICK_SLACK), SHORTEST_INTERVAL)


@kernel
def repeat(world: State, emitter: Emitter, rule: Rule) -> int:
    """Fire every volley that falls in this tick. Returns how many the budget refused."""
    interval, refused = interval_of(world, rule), 0
    while True:
        if refused or not fire_volley(world, emitter, rule):
            refused += 1
        emitter.volley, emitter.fired = (emitter.volley + 1) & NEVER, min(emitter.fired + 1, NEVER)
        wait = interval - emitter.overdue
        ticks = max(-round_down(TICK_SLACK - wait), 0.0)
        emitter.overdue, due = ticks - wait, min(world.tick + int(ticks), NEVER)
        held = interval > 0.0 and float(emitter.held_until - due) + emitter.overdue > TICK_SLACK
        left = max(rule.launch.volleys - emitter.fired, 1 if held else 0)
        if left == 0:
            return refused
        if ticks > 0.0:
            return refused if postpone(world, emitter, due) else refused + 1
        if not may_launch_more(world) or (refused > 0 and interval == 0.0):
            return refused + left


@lane_kernel
def run_emitter(world: State) -> int:
    """Fire `world.scratch.emitter` if it is due, and queue whatever is left of it.

    Returns how many volleys the budget refused, for `report_refusals`.
    """
    emitter, rule = world.scratch.emitter, world.model.rules[world.scratch.emitter.kind]
    if emitter.due > world.tick:
        return 0 if postpone(world, emitter, emitter.due) else 1
    if rule.repeats and not emitter.exact:
        return repeat(world, emitter, rule)
    return 0 if fire_volley(world, emitter, rule) else 1


@kernel
def report_refusals(world: State, volleys: int) -> None:
    """Of `world.scratch.emitter`."""
    emitter = world.scratch.emitter
    shots = volleys * (1 if emitter.exact else world.model.rules[emitter.kind].launch.count)
    if shots:
        world.refused += 1
        refuse(world, emitter, What.BUDGET, shots)


@kernel
def fire_waiting(world: State) -> None:
    """A trial may queue thousands of launches. Those are only looked at as their turns come."""
    queue = world.trials
    index, kept = queue.dequeued, queue.queued
    while index < len(world.emitters):
        if world.emitters[index].due <= world.tick:
            world.scratch.emitter = world.emitters[index]
            world.scratch.vacated += 1
            if index < queue.queued:
                queue.dequeued += 1
            report_refusals(world, run_emitter(world))
        elif index < queue.queued:
            index = queue.queued - 1
        else:
            if kept < index:
                world.emitters[kept] = world.emitters[index]
            kept += 1
        index += 1
    resize(world.emitters, kept)
    world.scratch.vacated = queue.dequeued
