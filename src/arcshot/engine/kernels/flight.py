"""The block loops: the part of a tick that threads share, and where most shots stay.

Nothing here writes outside its own block. Each loop is free of branches, so that it vectorises.
"""

from arcshot.engine.jit.arithmetic import bits, choose, fma, trailing_zeros
from arcshot.engine.jit.compiler import kernel, lane_kernel
from arcshot.engine.jit.storage import eight_marks, scratch, shot_in
from arcshot.engine.kernels.blocks import is_dead
from arcshot.engine.kernels.frames import opposes, turned, turned_any_way
from arcshot.engine.kernels.grid import distance_to_actors
from arcshot.engine.kernels.terrain import Room, room_in_terrain
from arcshot.engine.kernels.vectors import (
    ROUNDING,
    TINY,
    Angle,
    along,
    dot,
    largest,
    length,
    magnitude,
)
from arcshot.engine.layout import Vec
from arcshot.engine.state import FAR, LANES, NONE, SKIN, Block, Box, Shot, State

TRUSTED = 0.98  # of a measured gap; the rest covers rounding as it is spent


@lane_kernel
def may_turn(shot: Shot, wanted: Vec) -> bool:
    return dot(wanted, wanted) >= shot.stop_squared


@kernel
def turn(shot: Shot, wanted: Vec) -> None:
    limit = Angle(shot.turn_sin, shot.turn_cos)
    shot.heading = turned_any_way(shot.frame, shot.heading, wanted, limit)


@kernel
def steer_block(world: State, block: Block) -> None:
    targets, count, middles = scratch(), block.count, world.middles
    for lane in range(count):
        middle = middles[shot_in(block, lane).target + 1]
        targets[lane], targets[LANES + lane] = middle.x, middle.y
        targets[2 * LANES + lane] = middle.z
    undecided = False
    for lane in range(count):
        shot = shot_in(block, lane)
        middle = Vec(targets[lane], targets[LANES + lane], targets[2 * LANES + lane])
        wanted, heading = middle + shot.aim - shot.position, shot.heading
        turns, behind = may_turn(shot, wanted) & (shot.due != NONE), opposes(heading, wanted)
        new = turned(heading, wanted, Angle(shot.turn_sin, shot.turn_cos))
        shot.heading = choose(turns > behind, new, heading)
        block.marks[lane] = turns & behind
        undecided |= turns & behind
    for lane in range(count if undecided else 0):
        if block.marks[lane]:
            shot = shot_in(block, lane)
            turn(shot, middles[shot.target + 1] + shot.aim - shot.position)


@lane_kernel
def propel(shot: Shot, force: Vec, bends: bool, enabled: bool) -> None:
    """Drag and acceleration, then `force`, then the speed limits."""
    speed = max(fma(shot.speed, shot.keep, shot.acceleration), 0.0)
    if bends:
        velocity = along(force, shot.heading, speed)
        size = length(velocity)
        # Without a force the speed is kept to the bit, as exact ranges need.
        forced = enabled & ((force.x != 0.0) | (force.y != 0.0) | (force.z != 0.0))
        shot.heading = choose(forced & (size > TINY), velocity * (1.0 / size), shot.heading)
        speed = choose(forced, size, speed)
    limited = choose(speed < shot.min_speed, shot.min_speed, min(speed, shot.max_speed))
    shot.speed = choose(enabled, limited, shot.speed)


@lane_kernel
def coast_block(block: Block, tick: int, drift: float, falls: bool) -> None:
    """Propel every shot, move those that nothing can happen to, and mark the others."""
    for lane in range(block.count):
        shot = shot_in(block, lane)
        # Adding -0.0 changes no float, so the compiler drops those sums.
        propel(shot, Vec(-0.0, -shot.gravity, -0.0), falls, shot.due != NONE)
        end, path = along(shot.position, shot.heading, shot.speed), shot.path + shot.speed
        clearance = shot.clearance - shot.speed - drift
        wakes = (clearance < 0.0) | (end.y < shot.floor) | (path > shot.mark) | (tick >= shot.due)
        shot.position = choose(wakes, shot.position, end)
        shot.path, shot.clearance = choose(wakes, shot.path, path), clearance
        block.marks[lane] = wakes


@kernel
def warn_block(block: Block, stray: Box) -> None:
    """Cut clearances to the distance from an actor that moved by more than the drift."""
    reach = block.reach + SKIN + 4.0 * ROUNDING * magnitude(stray.low)
    for lane in range(block.count):
        shot = shot_in(block, lane)
        distance = largest(max(stray.low - shot.position, shot.position - stray.high))
        shot.clearance = min(shot.clearance, TRUSTED * distance - reach)


@kernel
def room_at(world: State, shot: Shot, end: Vec, lowest: float) -> Room:
    rule = world.rules[shot.kind]
    gap, floor = -largest(max(world.bounds.low - end, end - world.bounds.high)), -FAR
    if shot.strikes:
        margin = rule.reach + SKIN + 4.0 * ROUNDING * (magnitude(end) + shot.speed)
        if lowest > world.ceiling + margin:
            floor = world.ceiling + margin
        else:
            gap = min(gap, distance_to_actors(world, end) - margin)
    if rule.body.terrain != "pass":
        room = room_in_terrain(world.terrain, rule, end, shot.speed, lowest)
        gap, floor = min(gap, room.gap), max(floor, room.floor)
    if world.ward_count and bits(rule.body.warded_by):
        gap = -1.0
    return Room(TRUSTED * gap, floor)


@kernel
def needs_resolving(world: State, shot: Shot) -> bool:
    """Measure a marked shot's room afresh, and move it if that is all it lacked."""
    if world.tick >= shot.due or shot.path + shot.speed > shot.mark:
        return True
    if is_dead(shot):
        shot.clearance = FAR
        return False
    end = along(shot.position, shot.heading, shot.speed)
    lowest = min(shot.position.y, end.y)
    room = room_at(world, shot, end, lowest)
    if room.gap <= shot.speed or lowest < room.floor or world.cautious:
        return True
    shot.position, shot.path = end, shot.path + shot.speed
    shot.clearance, shot.floor = room.gap, room.floor
    return False


@kernel
def list_marks(block: Block) -> int:
    """Write the marked lanes to `woken`, skipping eight unmarked ones at a time."""
    count, marked = block.count, 0
    for eighth in range((count + 7) >> 3):
        marks = eight_marks(block, eighth)
        while marks:
            lane = 8 * eighth + (trailing_zeros(marks) >> 3)
            marks &= marks - 1
            if lane < count:
                block.woken[marked] = lane
                marked += 1
    return marked


@kernel
def fly_block(world: State, block: Block) -> None:
    """Leaves the lanes that need the serial pass in `woken`."""
    count, woken = block.count, 0
    if not block.flies:
        for lane in range(count):
            block.woken[lane] = lane
        block.woken_count = count
        return
    for index in range(len(world.strays)):
        warn_block(block, world.strays[index])
    if block.homes:
        steer_block(world, block)
    if block.falls:
        coast_block(block, world.tick, world.drift, True)
    else:
        coast_block(block, world.tick, world.drift, False)
    marked = list_marks(block)
    for index in range(marked):
        lane = block.woken[index]
        if needs_resolving(world, shot_in(block, lane)):
            block.woken[woken] = lane
            woken += 1
    block.woken_count = woken
