"""Many short, independent runs in one world, without returning to Python between them."""

from arcshot.engine.events import Cause
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import resize
from arcshot.engine.kernels.blocks import START, next_seat, shot_at
from arcshot.engine.kernels.commands import check_launches, launch
from arcshot.engine.kernels.memory import forget_all
from arcshot.engine.kernels.reacting import end, occasion
from arcshot.engine.kernels.tick import run_tick, tidy
from arcshot.engine.kernels.vectors import dot
from arcshot.engine.requests import WORK_PER_CALL, Outcome, Trials
from arcshot.engine.state import NONE, State

EVENTS_PER_SHOT = 50  # of the budget: endless shots that hit in every tick would fill the memory


@kernel
def events_of(world: State) -> int:
    return len(world.log.hits) + len(world.log.notices)


@kernel
def set_stage(world: State, trials: Trials) -> None:
    count = len(world.actors)
    for slot in range(count):
        world.actors[slot] = trials.cast[slot]
        actor = world.actors[slot]
        if len(trials.feet):
            actor.feet = trials.feet[world.trial * count + slot]
        if len(trials.velocities):
            actor.velocity = trials.velocities[world.trial * count + slot]
        actor.previous, actor.walks = actor.feet, dot(actor.velocity, actor.velocity) > 0.0
    world.tick, world.next_id, world.next_family, world.refused = 0, 0, 0, 0
    world.seed, world.allowance = trials.seeds[world.trial], trials.limits[1]
    world.disturbed, world.grid.current = True, False
    forget_all(world.memory)
    forget_all(world.reported)


@kernel
def start_trial(world: State, trials: Trials) -> None:
    set_stage(world, trials)
    owners = trials.owners
    while world.trial_launch < len(owners) and owners[world.trial_launch] == world.trial:
        launch(world, trials, world.trial_launch)
        world.trial_launch += 1
    world.trial_started, world.trial_events = True, events_of(world)


@kernel
def close_trial(world: State, outcome: Outcome) -> None:
    unfinished = world.alive > 0 or len(world.orders) > 0
    outcome.stopped = Cause.BUDGET if world.refused else Cause.HORIZON if unfinished else NONE
    seat = next_seat(world, START)
    while seat.lane != NONE:
        shot = shot_at(world, seat)
        end(world, world.blocks[seat.block], shot, occasion(shot, outcome.stopped, NONE))
        seat = next_seat(world, seat)
    tidy(world)
    resize(world.orders, 0)
    log = world.log
    outcome.ticks, outcome.launched = world.tick, world.next_id
    outcome.hits, outcome.grazes, outcome.endings = len(log.hits), len(log.grazes), len(log.endings)
    outcome.spawns, outcome.notices = len(log.spawns), len(log.notices)
    outcome.samples = len(log.samples)
    world.trial, world.trial_started, world.refused = world.trial + 1, False, 0


@kernel
def run_trials(world: State, trials: Trials) -> int:
    """Carry on for a while, and return how many trials are complete."""
    refusal = 0 if world.trial or world.trial_started else check_launches(world, trials)
    work = 0
    while not refusal and world.trial < len(trials.outcomes) and work < WORK_PER_CALL:
        if not world.trial_started:
            start_trial(world, trials)
        outcome = trials.outcomes[world.trial]
        outcome.peak = max(outcome.peak, world.alive)
        work += 1 + world.alive + len(world.actors)
        idle = world.alive == 0 and not len(world.orders)
        if events_of(world) - world.trial_events > EVENTS_PER_SHOT * max(trials.limits[1], 1000):
            world.refused += 1
        if idle or world.refused or world.tick >= trials.limits[0]:
            close_trial(world, outcome)
        else:
            outcome.shot_ticks += world.alive
            run_tick(world)
    return refusal if refusal else world.trial
