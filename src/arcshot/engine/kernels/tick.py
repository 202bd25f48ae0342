"""One tick, from start to finish.

Actors move; the block loops move every shot that nothing can happen to; then the rest are resolved
one at a time in id order, which is the only place where shared state changes. That serial pass
has a short way of its own for Minecraft's cubes, in `voxel.batched_moves`.
"""

from arcshot.engine.compiler.dialect import kernel, lane_kernel, resize, shot_in
from arcshot.engine.events import Cause
from arcshot.engine.kernels.births.emitters import fire_waiting
from arcshot.engine.kernels.collision.beams import length_of
from arcshot.engine.kernels.collision.fuses import check_fuse, is_leaving
from arcshot.engine.kernels.collision.point_defence import fire_point_defences
from arcshot.engine.kernels.collision.spheres import stand_still, travel_as_sphere
from arcshot.engine.kernels.collision.terrain import survey_terrain
from arcshot.engine.kernels.collision.wards import list_wards
from arcshot.engine.kernels.loops.flying import fly_blocks
from arcshot.engine.kernels.math.vectors import along
from arcshot.engine.kernels.motion.actor_moves import advance_actors
from arcshot.engine.kernels.motion.clocks import is_starting
from arcshot.engine.kernels.motion.detours import note_move
from arcshot.engine.kernels.motion.phases import is_serial, plan
from arcshot.engine.kernels.motion.rounding import dither_of
from arcshot.engine.kernels.motion.steering import acquire, drive
from arcshot.engine.kernels.motion.teleports import complete_teleports
from arcshot.engine.kernels.reactions.becoming import become
from arcshot.engine.kernels.reactions.departures import forget_departed
from arcshot.engine.kernels.reactions.incidents import Incident, incident_of
from arcshot.engine.kernels.reactions.pulses import next_pulse
from arcshot.engine.kernels.reactions.reacting import end, react
from arcshot.engine.kernels.resting import give_room, is_wide
from arcshot.engine.kernels.solids.moving import advance_movers
from arcshot.engine.kernels.storage.axes import drop_ended_beams
from arcshot.engine.kernels.storage.blocks import fetch, fetch_row, is_dead
from arcshot.engine.kernels.storage.compaction import compact
from arcshot.engine.kernels.storage.reports import report_sample
from arcshot.engine.kernels.voxel.batched_moves import adopt_move, predict_moves
from arcshot.engine.kernels.voxel.cubes import travel_as_cube
from arcshot.engine.kernels.voxel.neighbours import forget_neighbours, relist
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.model import Moment, Rule
from arcshot.engine.state.shots import (
    COLD,
    LINE,
    MOVED,
    RARE,
    UNMEASURED,
    Block,
    Flag,
    Shot,
)
from arcshot.engine.state.world import State


@kernel
def move(world: State, shot: Shot, rule: Rule) -> Incident:
    """Move the shot, unless screening has, and return what stops it, if anything does."""
    start, indexed_range = shot.position, world.voxel.range
    moved = shot.clearance == MOVED
    shot.clearance = UNMEASURED
    if moved:
        incident = incident_of(shot, NONE, NONE)
    elif rule.motion.first_tick == "still" and is_starting(world, shot, rule):
        incident = stand_still(world, shot, rule)
    elif rule.body.contact == "sphere":
        incident = travel_as_sphere(world, shot, rule)
    else:
        incident = travel_as_cube(world, shot, rule)
    # An index that was built during the move has the shot's new place already.
    if indexed_range > 0.0 and indexed_range == world.voxel.range:
        relist(world, shot, start, indexed_range == FAR)
    return incident


@kernel
def travel(world: State, shot: Shot, rule: Rule) -> Incident:
    """Move the shot, and return what ends it, if anything does."""
    start, began_in_void = shot.position, shot.position.y < rule.body.void
    incident = move(world, shot, rule)
    if rule.serial and (incident.trigger == NONE or incident.trigger == Cause.TERRAIN):
        cause = check_fuse(world, shot, rule)
        if cause != NONE:
            return incident_of(shot, cause, shot.target if cause == Cause.FOUND else NONE)
    if incident.trigger != NONE:
        return incident
    if world.tick >= shot.expires:
        replaced = shot.flags & Flag.REPLACED != 0
        return incident_of(shot, Cause.REMOVED if replaced else Cause.EXPIRED, NONE)
    outside = is_leaving(world, shot, start)
    return incident_of(shot, Cause.BOUNDS if outside or began_in_void else NONE, NONE)


@kernel
def pulse(world: State, shot: Shot, rule: Rule) -> None:
    shot.next_pulse = next_pulse(world, shot, rule)
    react(world, shot, incident_of(shot, Moment.PULSE, NONE))


@kernel
def fly_on(world: State, block: Block, shot: Shot, rule: Rule) -> None:
    if world.tick >= shot.next_pulse:
        pulse(world, shot, rule)
    if world.scratch.becoming and not shot.flags & Flag.REPLACED:
        become(world, block, shot, world.model.reactions[world.scratch.becoming - 1])
    else:
        plan(world, block, shot)
        if is_wide(world, shot, rule):
            give_room(world, shot, rule)


@kernel
def resolve(world: State, block: Block, shot: Shot) -> None:
    """Take one woken shot through the rest of its tick."""
    assert not is_dead(shot)
    rule = world.model.rules[shot.kind]
    serial = is_serial(shot)  # the block loops have steered and propelled any other
    start = along(shot.position, shot.heading, -shot.speed if shot.clearance == MOVED else 0.0)
    if serial and shot.target == NONE and rule.homing.acquire > 0.0:
        acquire(world, shot, rule)
    if shot.target == NONE and rule.homing.needs_target:
        incident = incident_of(shot, Cause.NO_TARGET, NONE)
    else:
        if rule.pulse.before_move and world.tick >= shot.next_pulse:
            pulse(world, shot, rule)
        if serial:
            drive(world, shot, rule)
        incident = travel(world, shot, rule)
    if world.scratch.sampling:
        report_sample(world, shot, length_of(world, shot) if rule.body.length > 0.0 else 0.0)
    if incident.trigger != NONE:
        end(world, block, shot, incident)
    else:
        fly_on(world, block, shot, rule)
    world.scratch.becoming = 0
    if not is_dead(shot):
        note_move(world, shot, rule, start)


@kernel
def fetch_woken(block: Block) -> None:
    """A shot on its own is spread over a cache line for each column, and its row."""
    if block.woken_count < 4 * LINE < block.count:
        for index in range(block.woken_count):
            fetch(block, block.woken[index], COLD, RARE)
            fetch_row(block, block.woken[index])


@lane_kernel
def has_only_expired(world: State, shot: Shot) -> bool:
    """Most endings are of this sort, and need nothing else that `resolve` does."""
    if shot.clearance != MOVED or world.tick < shot.expires or shot.flags & Flag.REPLACED:
        return False
    return world.model.rules[shot.kind].reaction_count == 0


@kernel
def resolve_block(world: State, block: Block) -> None:
    predicted_lanes = predict_moves(world, block)
    done = 0
    while done < block.woken_count:  # which grows if a child moves in the tick of its birth
        lane = block.woken[done]
        shot = shot_in(block, lane)
        done += 1
        if is_dead(shot):
            continue
        if lane < predicted_lanes and adopt_move(world, shot, shot_in(world.voxel.predicted, lane)):
            continue
        if shot.clearance == MOVED and world.tick < shot.due:  # woken only to be sampled
            shot.clearance = UNMEASURED
            report_sample(world, shot, 0.0)
        elif has_only_expired(world, shot) and not world.scratch.sampling:
            end(world, block, shot, incident_of(shot, Cause.EXPIRED, NONE))
        else:
            resolve(world, block, shot)


@kernel
def next_waking(world: State, index: int) -> int:
    """The first block from `index` on that may have woken shots. Children can join the last."""
    while index < len(world.scratch.waking) - 1 and not world.scratch.waking[index]:
        index += 1
    return index


@kernel
def resolve_woken(world: State) -> None:
    """The serial pass."""
    world.scratch.resolving = True
    index = next_waking(world, 0)
    while index < len(world.blocks):  # which grows too
        following = next_waking(world, index + 1)
        if following < len(world.blocks):
            fetch_woken(world.blocks[following])
        resolve_block(world, world.blocks[index])
        index = following
    world.scratch.resolving = False


@kernel
def begin_tick(world: State) -> None:
    assert len(world.scratch.nearby) == 0
    if world.terrain.changed:
        for kind in range(len(world.model.rules)):
            survey_terrain(world.terrain, world.model.rules[kind])
        world.terrain.changed = False
    if world.departures:
        forget_departed(world)
    world.tick += 1
    world.scratch.launches = 0
    resize(world.detours, 0)
    advance_actors(world)
    if len(world.terrain.movers.bodies):
        advance_movers(world)
    world.scratch.dither = dither_of(world.tick)
    every = world.settings.sample_every
    world.scratch.sampling = every > 0 and world.tick % every == 0
    if world.disturbed or world.scratch.sampling:
        world.scratch.drift = 4.0 * FAR  # more than any clearance, so every shot wakes
        world.bounded = world.bounds.low.x > -0.5 * FAR
        world.disturbed = False
    resize(world.scratch.waking, len(world.blocks))
    forget_neighbours(world)
    list_wards(world)


@kernel
def tidy(world: State) -> None:
    forget_neighbours(world)
    if world.arrivals:
        complete_teleports(world)
    if len(world.beams):
        drop_ended_beams(world)
    if world.untidy:
        compact(world)


@kernel
def finish_tick(world: State) -> None:
    resolve_woken(world)
    if world.any_armed:
        fire_point_defences(world)
    fire_waiting(world)
    tidy(world)


@kernel
def run_tick(world: State) -> None:
    begin_tick(world)
    fly_blocks(world, 0, len(world.blocks), 0, len(world.blocks))
    finish_tick(world)
