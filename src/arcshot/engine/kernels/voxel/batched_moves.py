"""The short way through a tick, for a pulled cube that has nothing near it.

Such shots act on one another, so each must move in its turn. But a block's moves can be predicted
together, in a loop that vectorises, and then adopted one by one. The full way gives the same bits.
"""

from arcshot.engine.compiler.dialect import (
    LOOP_WIDTH,
    block_loop,
    kernel,
    lane_kernel,
    least,
    most,
    shot_in,
)
from arcshot.engine.kernels.collision.actors import anchor_of, may_strike
from arcshot.engine.kernels.collision.fuses import fuse_at, has_fuse
from arcshot.engine.kernels.collision.grid import find_cell, measure_nearest, overlap
from arcshot.engine.kernels.collision.striking import can_hit, is_armed
from arcshot.engine.kernels.collision.terrain import room_in_terrain
from arcshot.engine.kernels.loops.screening import TRUSTED, gap_to_bounds
from arcshot.engine.kernels.math.vectors import ROUNDING, UP, all_axes, along, length, magnitude
from arcshot.engine.kernels.motion.phases import MAX_SPEED
from arcshot.engine.kernels.motion.propulsion import accelerated, bend, limited
from arcshot.engine.kernels.motion.rounding import creeps, starts_creeping
from arcshot.engine.kernels.motion.steering import pull_toward
from arcshot.engine.kernels.storage.blocks import is_dead
from arcshot.engine.kernels.voxel.neighbours import is_listed, relist
from arcshot.engine.state.constants import DIAGONAL, FAR, NONE
from arcshot.engine.state.shapes import Hull
from arcshot.engine.state.shots import LANES, PUSHED, Block, Flag, Shot
from arcshot.engine.state.world import State


@block_loop
def predict_lanes(block: Block, predictions: Block, first: int, end: int, dt: float) -> None:
    """Each prediction comes with its target's anchor as `aim`, and its pull as `gravity`.

    Its acceleration and least speed are never written, and so are 0.
    """
    for lane in range(first, end):
        shot, prediction = shot_in(block, lane), shot_in(predictions, lane)
        anchor, start = prediction.aim, shot.position
        force = pull_toward(anchor + shot.aim - start, anchor - start, prediction.gravity)
        prediction.heading, prediction.speed, prediction.max_speed = (
            shot.heading,
            shot.speed,
            MAX_SPEED * dt,
        )
        speed = bend(prediction, accelerated(prediction), force * (dt * dt))
        prediction.speed = limited(prediction, speed)
        prediction.position = along(start, prediction.heading, prediction.speed)
        prediction.last_distance = length(anchor - prediction.position)


@kernel
def predict_moves(world: State, block: Block) -> int:
    """Returns how many of the block's lanes have a prediction."""
    if (
        block.vectorised
        or block.shuffled
        or world.scratch.sampling
        or world.ward_count
        or not world.model.any_batched
    ):
        return 0
    # Not every lane is woken: a child born earlier in this tick may have to wait for the next.
    living = 0
    for index in range(block.woken_count):
        lane = block.woken[index]
        block.woken[living] = lane
        living += 0 if is_dead(shot_in(block, lane)) else 1
    block.woken_count = living
    for index in range(living):
        lane = block.woken[index]
        shot, prediction = shot_in(block, lane), shot_in(world.voxel.predicted, lane)
        if shot.target != NONE:
            rule = world.model.rules[shot.kind]
            prediction.aim = anchor_of(world.actors[shot.target], rule.homing.anchor == "feet")
            prediction.gravity, prediction.damping = rule.homing.pull, rule.damping
    if block.woken_count:
        # Rounded up to whole vectors: spare lanes cost less than a loop for the remainder.
        span = (block.count - block.woken[0] + LOOP_WIDTH - 1) & -LOOP_WIDTH
        first = min(block.woken[0], LANES - span)
        predict_lanes(block, world.voxel.predicted, first, first + span, world.settings.dt)
    return block.count


@kernel
def passes_actors(world: State, shot: Shot, prediction: Shot, reach: float) -> bool:
    """For a move that ends too near an actor for a distance to settle it."""
    rule = world.model.rules[shot.kind]
    half = prediction.heading * (0.5 * prediction.speed * rule.body.look_ahead * world.settings.hz)
    seen = Hull(prediction.position + half, max(half, -half) + all_axes(reach))
    for entry in range(world.voxel.probe.first, world.voxel.probe.end):
        slot = world.grid.entries[entry]
        if overlap(world.scratch.hulls[slot], seen) and may_strike(world, shot, rule, slot):
            return False
    return True


@kernel
def finds_room(world: State, shot: Shot, prediction: Shot, needed: float) -> bool:
    """Measure the shot's clearance afresh, and return whether its move can touch nothing."""
    rule, here = world.model.rules[shot.kind], shot.position
    gap, floor = FAR, rule.ground  # for its middle
    if world.bounded:
        gap = gap_to_bounds(world, here)
    if rule.rough:
        middle = along(here, UP, rule.radius)
        room = room_in_terrain(world.terrain, rule, middle, prediction.speed, middle.y)
        gap, floor = least(gap, room.gap - DIAGONAL * rule.radius), most(floor, room.floor)
    slop = world.scratch.margin + 4.0 * ROUNDING * (magnitude(here) + needed)
    reach = slop + (rule.body.margin if rule.body.contact == "look_ahead" else 2.0 * rule.radius)
    probe = world.voxel.probe
    probe.point = here
    find_cell(world, probe)
    measure_nearest(world, probe)
    gap = TRUSTED * least(gap, probe.unlisted - DIAGONAL * reach) - slop
    shot.clearance = least(gap, TRUSTED * probe.nearest - DIAGONAL * reach)
    shot.floor = max(floor - rule.radius, rule.body.void)
    if gap <= needed or not keeps_height(shot, prediction):
        return False
    if shot.clearance > needed or not can_hit(world, shot, rule):
        return True
    return passes_actors(world, shot, prediction, reach)


@lane_kernel
def keeps_height(shot: Shot, prediction: Shot) -> bool:
    return least(shot.position.y, prediction.position.y) > shot.floor


@lane_kernel
def adopt_move(world: State, shot: Shot, prediction: Shot) -> bool:
    """Adopt the predicted move, unless anything else could happen to the shot in this tick."""
    rule = world.model.rules[shot.kind]
    timed = world.tick >= min(shot.expires, shot.next_pulse)
    pulled = rule.batched & (shot.target != NONE) & (shot.flags & Flag.ASTRAY == 0)
    fused = fuse_at(shot, rule, prediction.last_distance) != NONE
    if timed | (not pulled) | (shot.clearance == PUSHED) or (fused and is_armed(world, shot, rule)):
        return False
    if creeps(shot) | starts_creeping(shot):  # only the full way marks it
        return False
    start, listed = shot.position, is_listed(world, shot)
    needed = prediction.speed * (1.0 + rule.body.look_ahead * world.settings.hz)
    shot.clearance -= world.scratch.drift
    clear = (
        (shot.clearance > needed)
        & keeps_height(shot, prediction)
        & (len(world.scratch.outliers) == 0)
    )
    if not (clear or finds_room(world, shot, prediction, needed)):
        return False
    shot.position, shot.heading, shot.speed = (
        prediction.position,
        prediction.heading,
        prediction.speed,
    )
    shot.path, shot.clearance = shot.path + prediction.speed, shot.clearance - prediction.speed
    if has_fuse(rule):
        shot.last_distance = prediction.last_distance
    if is_listed(world, shot):
        relist(world, shot, start, listed)
    return True
