"""A block's way through the loops."""

from typing import Annotated

from arcshot.engine.compiler.dialect import (
    block_loop,
    choose,
    kernel,
    least,
    most,
    scratch,
    shot_in,
)
from arcshot.engine.kernels.collision.grid import beyond
from arcshot.engine.kernels.loops.coasting import Pace, coast_block, coast_few
from arcshot.engine.kernels.loops.fetching import fetcher_for
from arcshot.engine.kernels.loops.homing import steer_few, steer_lines
from arcshot.engine.kernels.loops.marks import Marks, list_marks, sort_woken, wake_all
from arcshot.engine.kernels.loops.screening import TRUSTED, Starts, put_back, screen
from arcshot.engine.kernels.math.vectors import ROUNDING, all_axes, magnitude
from arcshot.engine.kernels.motion.rounding import (
    CREEP_CHECK_TICKS,
    starts_creeping,
)
from arcshot.engine.kernels.patterns.loops import follow_patterns
from arcshot.engine.kernels.storage.blocks import fetch, fetch_header, note_needs
from arcshot.engine.layout import Array, offset_of
from arcshot.engine.state.constants import NEVER, NONE
from arcshot.engine.state.shapes import Hull
from arcshot.engine.state.shots import (
    CHECKING,
    LINE,
    MOVING,
    UNMEASURED,
    Block,
    Flag,
)
from arcshot.engine.state.world import State

END_OF_COUNTS = offset_of(Block, "by_id")


class StartsOfTwo:
    blocks: Annotated[Array[Starts], 2]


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
def find_creeping_lanes(block: Block, marks: Marks) -> None:
    for lane in range(block.count):
        marks[lane] = starts_creeping(shot_in(block, lane))


@kernel
def check_creeping(block: Block) -> None:
    marks: Marks = scratch()
    find_creeping_lanes(block, marks)
    for index in range(list_marks(block, marks)):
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
def prepare_block(world: State, block: Block) -> None:
    if world.tick % CREEP_CHECK_TICKS == 0:
        check_creeping(block)
    if world.tick >= block.due:
        block.due = call_due_lanes(block, world.tick)
    cut_clearances(world, block)


@kernel
def move_block(world: State, block: Block, following: Block, starts: Starts) -> None:
    if block.has_manners:
        follow_patterns(world, block)
    pace = Pace(world.scratch.drift, world.scratch.dither, world.wind * world.settings.dt)
    if block.count < LINE // 4:
        if block.homes:
            steer_few(world, block, scratch())
        coast_few(block, starts, pace)
        return
    fetcher = fetcher_for(block, following)
    if block.homes:
        fetcher = steer_lines(world, block, following, fetcher, scratch())
    coast_block(block, fetcher, starts, pace)


@kernel
def fly_block(world: State, block: Block, following: Block, starts: Starts) -> bool:
    """Returns whether the lanes that it leaves in `woken` are still to be screened."""
    if not block.vectorised:
        wake_all(block)
        return False
    prepare_block(world, block)
    move_block(world, block, following, starts)
    if world.scratch.sampling and world.settings.thorough:
        for lane in range(block.count):
            put_back(block, starts, lane)
        wake_all(block)
        return False
    block.woken_count = list_marks(block, starts.wakes)
    block.restless = block.woken_count >= LINE // 2
    for index in range(block.woken_count):
        fetch(block, block.woken[index], CHECKING, MOVING)
    return block.woken_count > 0


@kernel
def screen_block(world: State, index: int, starts: Starts) -> None:
    block = world.blocks[index]
    screen(world, block, block.woken_count, starts, scratch())
    if block.woken_count > 1:
        sort_woken(block, starts.wakes)
    world.scratch.waking[index] = block.woken_count > 0


@kernel
def fly_blocks(world: State, first: int, count: int, start: int, stop: int) -> None:
    """Take the steps from `start` to `stop` through a run of `count` blocks.

    Every other tick goes backward, so that it starts with what is still in the cache. A block with
    few woken shots is screened after the next has flown, by when their kinds have been fetched.
    """
    origin, way = (first + count - 1, -1) if world.tick & 1 else (first, 1)
    pair: StartsOfTwo = scratch()
    starts = pair.blocks
    waiting = NONE
    for step in range(start, stop):
        index, following = origin + way * step, origin + way * min(step + 1, count - 1)
        block = world.blocks[index]
        fetch_header(world.blocks[origin + way * min(step + 2, count - 1)], END_OF_COUNTS)
        unscreened = fly_block(world, block, world.blocks[following], starts[index & 1])
        world.scratch.waking[index] = block.woken_count > 0
        if waiting != NONE:
            screen_block(world, waiting, starts[waiting & 1])
        waiting = index if unscreened and not block.restless else NONE
        if unscreened and block.restless:
            screen_block(world, index, starts[index & 1])
    if waiting != NONE:
        screen_block(world, waiting, starts[waiting & 1])
