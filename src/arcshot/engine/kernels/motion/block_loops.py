"""The block loops: the part of a tick that threads share, and where most shots stay.

Nothing here writes outside its own block. Each loop is free of branches, so that it vectorises:
`&`, `|` and `choose` stand for `and`, `or` and `if`, and always work out both sides.
"""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import (
    block_loop,
    choose,
    count_bits,
    kernel,
    lane_kernel,
    least,
    most,
    outlined,
    scratch,
    shot_in,
)
from arcshot.engine.kernels.collision.grid import beyond
from arcshot.engine.kernels.math.vectors import ROUNDING, ZERO, all_axes, magnitude
from arcshot.engine.kernels.motion.forces import wind_on
from arcshot.engine.kernels.motion.homing_loops import steer_few, steer_lines
from arcshot.engine.kernels.motion.propulsion import accelerated, bend, limited
from arcshot.engine.kernels.motion.rounding import (
    CREEP_CHECK_TICKS,
    creeps,
    move_ahead,
    starts_creeping,
)
from arcshot.engine.kernels.motion.screening import TRUSTED, Starts, put_back, screen
from arcshot.engine.kernels.patterns.loops import follow_patterns
from arcshot.engine.kernels.storage.blocks import fetch_header, note_needs
from arcshot.engine.kernels.storage.fetching import Fetcher, fetch_more, fetcher_for
from arcshot.engine.kernels.storage.lines import first_lane, later_lines, lines_in_use
from arcshot.engine.kernels.storage.marks import list_marks, sort_woken, wake_all
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import NEVER
from arcshot.engine.state.shapes import Hull
from arcshot.engine.state.shots import (
    AIMING,
    CHECKING,
    FALLING,
    LINE,
    MOVING,
    TURNING,
    UNMEASURED,
    Block,
    Flag,
)
from arcshot.engine.state.world import State


class Pace(NamedTuple):
    """What a tick's moves share."""

    drift: float
    dither: float
    wind: Vec  # metres per tick


@block_loop
def fall_lanes(block: Block, first: int, count: int, wind: Vec, blown: bool) -> None:
    """The first part of `propel`. With the rest in one loop, the registers would not do."""
    for index in range(count):
        lane = first + index
        shot = shot_in(block, lane)
        # Adding -0.0 changes no float, so the compiler drops those sums.
        weight = Vec(-0.0, -shot.gravity, -0.0)
        force = weight + wind_on(shot, wind) if blown else weight
        shot.speed = bend(shot, accelerated(shot), force)


@block_loop
def coast_lanes(
    block: Block, first: int, count: int, starts: Starts, pace: Pace, fell: bool, slow: bool
) -> None:
    """Finish propelling, move, and mark the shots that something may have happened to."""
    for index in range(count):
        lane = first + index
        shot = shot_in(block, lane)
        start, path = shot.position, shot.path
        shot.speed = limited(shot, shot.speed if fell else accelerated(shot))
        move_ahead(shot, shot.speed, pace.dither, slow & creeps(shot))
        shot.clearance = shot.clearance - pace.drift - shot.speed
        wakes = least(shot.clearance, shot.position.y - shot.floor) < 0.0
        starts.x[lane], starts.y[lane], starts.z[lane] = start
        starts.path[lane], block.marks[lane] = path, wakes


@block_loop
def call_due_lanes(block: Block, tick: int) -> int:
    """Take away the clearance of shots whose time has come, and return when the next one's does."""
    soonest = NEVER
    for lane in range(block.count):
        shot = shot_in(block, lane)
        shot.clearance = choose(tick >= shot.due, UNMEASURED, shot.clearance)
        soonest = min(soonest, choose(tick >= shot.due, NEVER, shot.due))
    return soonest


@block_loop
def warn_lanes(block: Block, outlier: Hull, reach: float) -> None:
    """Cut clearances to the distance from a ward, or an actor that outran the drift."""
    for lane in range(block.count):
        shot = shot_in(block, lane)
        away = beyond(outlier, shot.position)
        shot.clearance = least(shot.clearance, TRUSTED * most(away.x, most(away.y, away.z)) - reach)


@block_loop
def find_creeping_lanes(block: Block) -> None:
    for lane in range(block.count):
        block.marks[lane] = starts_creeping(shot_in(block, lane))


@kernel
def coast_few(block: Block, starts: Starts, pace: Pace) -> None:
    for lane in range(block.count):
        fall_lanes(block, lane, 1, pace.wind, True)
        coast_lanes(block, lane, 1, starts, pace, True, True)


@lane_kernel
def fall_lines(block: Block, lines: int, fetcher: Fetcher, wind: Vec, blown: bool) -> Fetcher:
    while lines:
        fetcher = fetch_more(fetcher)
        fall_lanes(block, first_lane(lines), LINE, wind, blown)
        lines = later_lines(lines)
    return fetcher


@lane_kernel
def coast_lines(
    block: Block, lines: int, fetcher: Fetcher, starts: Starts, pace: Pace, fell: bool, slow: bool
) -> Fetcher:
    while lines:
        fetcher = fetch_more(fetcher)
        coast_lanes(block, first_lane(lines), LINE, starts, pace, fell, slow)
        lines = later_lines(lines)
    return fetcher


@outlined
def coast_block(block: Block, fetcher: Fetcher, starts: Starts, pace: Pace) -> None:
    lines, creeping = lines_in_use(block), block.creeps
    if pace.wind == ZERO:
        falling = block.falls | creeping  # which spares a variant of the loop
        fetcher = fall_lines(block, falling, fetcher, ZERO, False)
    else:
        falling = lines
        fetcher = fall_lines(block, falling, fetcher, pace.wind, True)
    fetcher = coast_lines(block, lines & ~falling, fetcher, starts, pace, False, False)
    fetcher = coast_lines(block, falling & ~creeping, fetcher, starts, pace, True, False)
    coast_lines(block, creeping, fetcher, starts, pace, True, True)


@kernel
def check_creeping(block: Block) -> None:
    find_creeping_lanes(block)
    for index in range(list_marks(block)):
        shot = shot_in(block, block.woken[index])
        shot.flags |= Flag.CREEPS
        note_needs(block, shot)


@kernel
def cut_clearances(world: State, block: Block) -> None:
    """For what has come nearer than the drift allows for."""
    reach = block.reach + world.scratch.margin
    for outlier in range(len(world.scratch.outliers)):
        warn_lanes(block, world.scratch.outliers[outlier], reach)
    if block.warded:
        for ward in range(len(world.scratch.wards)):
            sphere = world.scratch.wards[ward]
            slop = 4.0 * ROUNDING * magnitude(sphere.centre)
            warn_lanes(block, Hull(sphere.centre, all_axes(sphere.radius)), reach + slop)


@kernel
def fly_block(world: State, block: Block, following: Block) -> None:
    """Leaves the lanes that need the serial pass in `woken`."""
    if not block.vectorised:
        wake_all(block)
        return
    if world.tick % CREEP_CHECK_TICKS == 0:
        check_creeping(block)
    if world.tick >= block.due:
        block.due = call_due_lanes(block, world.tick)
    cut_clearances(world, block)
    steps = (block.count + LINE - 1) // LINE + 2 * count_bits(block.homes) + count_bits(block.falls)
    end = (
        CHECKING
        if following.aims_off
        else AIMING
        if following.homes
        else TURNING
        if following.falls
        else FALLING
    )
    fetcher = fetcher_for(following, MOVING, end, steps)
    if block.has_manners:
        follow_patterns(world, block)
    starts: Starts = scratch()
    pace = Pace(world.scratch.drift, world.scratch.dither, world.wind * world.settings.dt)
    if block.count < LINE // 4:
        if block.homes:
            steer_few(world, block, scratch(), scratch())
        coast_few(block, starts, pace)
    else:
        if block.homes:
            fetcher = steer_lines(world, block, fetcher, scratch(), scratch())
        coast_block(block, fetcher, starts, pace)
    if world.scratch.sampling:
        for lane in range(block.count):
            put_back(block, starts, lane)
        wake_all(block)
        return
    block.woken_count = list_marks(block)
    if block.woken_count:
        screen(world, block, block.woken_count, starts, scratch())
    if block.woken_count > 1:
        sort_woken(block)


@kernel
def fly_blocks(world: State, first: int, count: int, start: int, stop: int) -> None:
    """Take the steps from `start` to `stop` through a run of `count` blocks.

    Every other tick goes backward, so that it starts with what is still in the cache.
    """
    origin, way = (first + count - 1, -1) if world.tick & 1 else (first, 1)
    for step in range(start, stop):
        following = world.blocks[origin + way * min(step + 1, count - 1)]
        block = world.blocks[origin + way * step]
        fetch_header(world.blocks[origin + way * min(step + 2, count - 1)])
        fly_block(world, block, following)
        world.scratch.waking[origin + way * step] = block.woken_count > 0
