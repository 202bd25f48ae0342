"""The block loops: the part of a tick that threads share, and where most shots stay.

Nothing here writes outside its own block. Each loop is free of branches, so that it vectorises.
"""

from arcshot.engine.jit.arithmetic import choose, fma, least, most, trailing_zeros
from arcshot.engine.jit.compiler import block_loop, kernel, lane_kernel
from arcshot.engine.jit.storage import (
    contents,
    copy_vector,
    eight_marks,
    scratch,
    shot_in,
)
from arcshot.engine.kernels.clearance import TRUSTED, fetch, screen
from arcshot.engine.kernels.frames import opposes, resolved, squared, turned, turned_any_way
from arcshot.engine.kernels.grid import beyond
from arcshot.engine.kernels.vectors import ROUNDING, TINY, Angle, all_axes, along, length, magnitude
from arcshot.engine.layout import Array, Vec
from arcshot.engine.state import (
    CHECKING,
    COLD,
    LINE,
    NEVER,
    NONE,
    TURNING,
    Block,
    Hull,
    Shot,
    State,
)


@lane_kernel
def may_turn(shot: Shot, wanted: Vec) -> bool:
    return squared(resolved(shot.heading, wanted)) >= shot.stop_squared


@kernel
def turn(shot: Shot, wanted: Vec) -> None:
    limit = Angle(shot.turn_sin, shot.turn_cos)
    shot.heading = turned_any_way(shot.frame, shot.heading, wanted, limit)


@lane_kernel
def propel(shot: Shot, force: Vec, bends: bool) -> None:
    """Drag and acceleration, then `force`, then the speed limits."""
    speed = fma(shot.speed, shot.keep, shot.acceleration)
    if bends:
        speed = most(speed, 0.0)
        velocity = along(force, shot.heading, speed)
        size = length(velocity)
        # Without a force the speed is kept to the bit, as exact ranges need.
        forced = (force.x != 0.0) | (force.y != 0.0) | (force.z != 0.0)
        shot.heading = choose(forced & (size > TINY), velocity * (1.0 / size), shot.heading)
        speed = choose(forced, size, speed)
    shot.speed = choose(speed < shot.min_speed, shot.min_speed, least(speed, shot.max_speed))


@block_loop
def turn_lanes(block: Block, first: int, end: int, targets: Array[Vec]) -> None:
    """Only marks the shots whose targets are straight behind them."""
    for lane in range(first, end):
        shot = shot_in(block, lane)
        wanted, heading = targets[lane] + shot.aim - shot.position, shot.heading
        turns, behind = may_turn(shot, wanted) & (shot.speed > 0.0), opposes(heading, wanted)
        shot.heading = turned(heading, wanted, Angle(shot.turn_sin, shot.turn_cos), turns > behind)
        block.marks[lane] = turns & behind


@block_loop
def coast_lanes(block: Block, first: int, end: int, drift: float, falls: bool) -> None:
    """Propel every shot, move those that nothing can happen to, and mark the others."""
    for lane in range(first, end):
        shot = shot_in(block, lane)
        # Adding -0.0 changes no float, so the compiler drops those sums.
        propel(shot, Vec(-0.0, -shot.gravity, -0.0), falls)
        height = along(shot.position, shot.heading, shot.speed).y
        clearance = shot.clearance - shot.speed - drift
        wakes = (clearance < 0.0) | (height < shot.floor)
        step = choose(wakes, 0.0, shot.speed)
        shot.position = along(shot.position, shot.heading, step)
        shot.path, shot.clearance = shot.path + step, clearance
        block.marks[lane] = wakes


@block_loop
def call_due_lanes(block: Block, tick: int) -> int:
    """Take away the clearance of shots whose time has come, and return when the next one's does."""
    soonest = NEVER
    for lane in range(block.count):
        shot = shot_in(block, lane)
        shot.clearance = choose(tick >= shot.due, -1.0, shot.clearance)
        soonest = min(soonest, choose(tick >= shot.due, NEVER, shot.due))
    return soonest


@block_loop
def warn_lanes(block: Block, stray: Hull, reach: float) -> None:
    """Cut clearances to the distance from a ward, or an actor that outran the drift."""
    for lane in range(block.count):
        shot = shot_in(block, lane)
        away = beyond(stray, shot.position)
        shot.clearance = least(shot.clearance, TRUSTED * most(away.x, most(away.y, away.z)) - reach)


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
def whole_lines(block: Block) -> int:
    """Lanes past the count hold zeros or old shots. Running them beats a scalar tail."""
    return 0 if block.count < LINE // 4 else (block.count + LINE - 1) & -LINE


@kernel
def steer_block(world: State, block: Block, following: Block, targets: Array[Vec]) -> None:
    middles, count, homes = contents(world.middles), whole_lines(block), block.homes
    for lane in range(block.count, count):
        shot_in(block, lane).target = NONE
    for first in range(0, count, LINE):
        if (homes >> (first // LINE)) & 1:
            for lane in range(first, first + LINE):
                copy_vector(targets, lane, middles, shot_in(block, lane).target + 1)
    for first in range(0, count, LINE):
        if (homes >> (first // LINE)) & 1:
            fetch(following, first, TURNING, COLD)
            turn_lanes(block, first, first + LINE, targets)
        else:
            for lane in range(first, first + LINE):
                block.marks[lane] = 0
    for lane in range(count, block.count):
        copy_vector(targets, lane, middles, shot_in(block, lane).target + 1)
        turn_lanes(block, lane, lane + 1, targets)
    for index in range(list_marks(block)):
        shot = shot_in(block, block.woken[index])
        turn(shot, world.middles[shot.target + 1] + shot.aim - shot.position)


@kernel
def coast_block(block: Block, following: Block, drift: float) -> None:
    count, falls = whole_lines(block), block.falls
    for first in range(0, count, LINE):
        fetch(following, first, 0, CHECKING)
        if (falls >> (first // LINE)) & 1:
            coast_lanes(block, first, first + LINE, drift, True)
        else:
            coast_lanes(block, first, first + LINE, drift, False)
    for lane in range(count, block.count):
        coast_lanes(block, lane, lane + 1, drift, True)


@kernel
def fly_block(world: State, block: Block, following: Block) -> None:
    """Leaves the lanes that need the serial pass in `woken`."""
    if not block.flies:
        for lane in range(block.count):
            block.woken[lane] = lane
        block.woken_count = block.count
        return
    if world.tick >= block.due:
        block.due = call_due_lanes(block, world.tick)
    for stray in range(len(world.strays)):
        warn_lanes(block, world.strays[stray], block.reach + world.margin)
    for ward in range(len(world.shields) if block.warded else 0):
        shield = world.shields[ward]
        slop = world.margin + 4.0 * ROUNDING * magnitude(shield.centre)
        warn_lanes(block, Hull(shield.centre, all_axes(shield.radius)), block.reach + slop)
    if block.homes:
        steer_block(world, block, following, scratch())
    coast_block(block, following, world.drift)
    screen(world, block, list_marks(block), scratch())


@kernel
def fly_blocks(world: State, first: int, count: int, start: int, stop: int) -> None:
    """Take the turns from `start` to `stop` through a run of `count` blocks.

    Every other tick goes backward, so that it starts with what is still in the cache.
    """
    origin, way = (first + count - 1, -1) if world.tick & 1 else (first, 1)
    for turn in range(start, stop):
        following = world.blocks[origin + way * min(turn + 1, count - 1)]
        fly_block(world, world.blocks[origin + way * turn], following)
