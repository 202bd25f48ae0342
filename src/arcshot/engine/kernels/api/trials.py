"""Many short, independent runs in one world, without returning to Python between them."""

from arcshot.engine.compiler.dialect import kernel, resize
from arcshot.engine.events import Cause
from arcshot.engine.kernels.api.checks import check_launches
from arcshot.engine.kernels.api.firing import launch_rows
from arcshot.engine.kernels.math.vectors import dot
from arcshot.engine.kernels.reactions.incidents import incident_of
from arcshot.engine.kernels.reactions.reacting import end
from arcshot.engine.kernels.storage.blocks import START, next_location, shot_at
from arcshot.engine.kernels.storage.memory import forget_all
from arcshot.engine.kernels.tick import run_tick, tidy
from arcshot.engine.requests import WORK_PER_CALL, Outcome, Trials
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.world import State

EVENTS_PER_SHOT = 50  # of the budget: endless shots that hit in every tick would fill the memory


@kernel
def events_of(world: State) -> int:
    return len(world.log.hits) + len(world.log.notices)


@kernel
def waiting_emitters(world: State) -> int:
    return len(world.emitters) - world.trials.dequeued


@kernel
def reset_world(world: State, trials: Trials) -> None:
    count = len(world.actors)
    for slot in range(count):
        world.actors[slot] = trials.actors[slot]
        actor = world.actors[slot]
        if len(trials.feet):
            actor.feet = trials.feet[world.trials.current * count + slot]
        if len(trials.velocities):
            actor.velocity = trials.velocities[world.trials.current * count + slot]
        actor.previous, actor.walks = actor.feet, dot(actor.velocity, actor.velocity) > 0.0
    world.tick, world.next_id, world.next_family, world.refused = 0, 0, 0, 0
    world.seed, world.allowance = trials.seeds[world.trials.current], trials.budget[0]
    resize(world.beams, 0)
    world.disturbed, world.grid.current, world.scratch.launches = True, False, 0
    forget_all(world.memory)
    forget_all(world.reported)


@kernel
def emitters_in_order(world: State) -> int:
    """How many of the first are in order of time."""
    count = min(len(world.emitters), 1)
    while count < len(world.emitters):
        if world.emitters[count].due < world.emitters[count - 1].due:
            break
        count += 1
    return count


@kernel
def start_trial(world: State, trials: Trials) -> None:
    reset_world(world, trials)
    progress = world.trials
    end = progress.next_launch
    while end < len(trials.trial) and trials.trial[end] == progress.current:
        end += 1
    launch_rows(world, trials, progress.next_launch, end)
    progress.next_launch, progress.queued = end, emitters_in_order(world)
    progress.started, progress.earlier_events = True, events_of(world)


@kernel
def why_stopped(world: State) -> int:
    if world.refused:
        return Cause.BUDGET
    if world.alive > 0 or waiting_emitters(world) > 0:
        return Cause.HORIZON
    return NONE


@kernel
def close_trial(world: State, outcome: Outcome) -> None:
    outcome.stopped = why_stopped(world)
    location = next_location(world, START)
    while location.rank != NONE:
        shot = shot_at(world, location)
        end(world, world.blocks[location.block], shot, incident_of(shot, outcome.stopped, NONE))
        location = next_location(world, location)
    tidy(world)
    resize(world.emitters, 0)
    world.trials.queued, world.trials.dequeued, world.scratch.vacated = 0, 0, 0
    log = world.log
    outcome.ticks, outcome.launched = world.tick, world.next_id
    outcome.hits, outcome.grazes, outcome.endings = len(log.hits), len(log.grazes), len(log.endings)
    outcome.spawns, outcome.notices = len(log.spawns), len(log.notices)
    outcome.samples = len(log.samples)
    world.trials.current += 1
    world.trials.started, world.refused = False, 0


@kernel
def run_trials(world: State, trials: Trials) -> int:
    """Carry on for a while, and return how many trials are complete."""
    progress = world.trials
    if progress.current == 0 and not progress.started:
        refusal = check_launches(world, trials)
        if refusal:
            return refusal
    work, most_events = 0, EVENTS_PER_SHOT * max(trials.budget[0], 1000)
    while progress.current < len(trials.outcomes) and work < WORK_PER_CALL:
        if not progress.started:
            start_trial(world, trials)
        outcome = trials.outcomes[progress.current]
        outcome.peak = max(outcome.peak, world.alive)
        work += 1 + world.alive + len(world.actors) + len(world.emitters) - progress.queued
        work += world.scratch.launches
        if events_of(world) - progress.earlier_events + waiting_emitters(world) > most_events:
            world.refused += 1
        if why_stopped(world) != Cause.HORIZON or world.tick >= trials.ticks[0]:
            close_trial(world, outcome)
        else:
            outcome.shot_ticks += world.alive
            run_tick(world)
    return progress.current
