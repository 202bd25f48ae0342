"""A closer look at the shots that a move took past their clearance. Threads do this too.

The block loops move every shot. Most that woke get a new clearance and stay where they are; the
rest are put back, for the serial pass to move. Each shot's work is one long chain of waits, so it
is split into loops whose turns overlap, and no branch in them depends on a distance.
"""

from math import sqrt
from typing import Annotated

from arcshot.engine.compiler.dialect import (
    bits,
    block_loop,
    choose,
    contents,
    kernel,
    lane_kernel,
    least,
    most,
    outlined,
    shot_in,
)
from arcshot.engine.kernels.collision.actors import may_touch
from arcshot.engine.kernels.collision.grid import BATCH, nearest_in_batch, overlap, spot_of
from arcshot.engine.kernels.collision.striking import would_strike
from arcshot.engine.kernels.collision.terrain import Leg, Room, room_in_terrain
from arcshot.engine.kernels.loops.marks import Marks
from arcshot.engine.kernels.math.vectors import (
    ROUNDING,
    absolute,
    all_axes,
    along,
    largest,
    length,
    magnitude,
)
from arcshot.engine.kernels.motion.phases import is_serial, next_mark
from arcshot.engine.kernels.storage.blocks import fetch_row
from arcshot.engine.layout import I32, U8, Array, Vec
from arcshot.engine.state.actors import Grid
from arcshot.engine.state.constants import FAR, NEVER, SHORT_PATH
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shapes import Hull
from arcshot.engine.state.shots import (
    DEAD_DAMPING,
    LANES,
    LINE,
    MOVED,
    UNMEASURED,
    Block,
    Shot,
)
from arcshot.engine.state.world import State

TRUSTED = 0.98  # of a measured gap; the rest covers rounding as it is spent


class Starts:
    """Where each lane was before the block loops moved it, and whether the move woke it."""

    x: Annotated[Array[float], LANES]
    y: Annotated[Array[float], LANES]
    z: Annotated[Array[float], LANES]
    path: Annotated[Array[float], LANES]
    wakes: Annotated[Marks, LANES]


class Probes:
    """The woken shots of a block that only actors could have touched, in columns."""

    end: Annotated[Array[Vec], LANES]  # of its move
    reach: Annotated[Array[float], LANES]
    cell: Annotated[Array[float], LANES]
    entry: Annotated[Array[I32], LANES]  # the first of its cell's
    entries_end: Annotated[Array[I32], LANES]
    unlisted: Annotated[Array[float], LANES]
    listed: Annotated[Array[float], LANES]  # the squared distance to the cell's nearest actor
    lane: Annotated[Array[U8], LANES]
    unsettled: Annotated[Array[U8], LANES]  # indexes of those that need another look


@kernel
def gap_to_bounds(world: State, point: Vec) -> float:
    return -largest(most(world.bounds.low - point, point - world.bounds.high))


@kernel
def room_apart_from_actors(
    world: State, shot: Shot, rule: Rule, start_path: float, lowest: float
) -> Room:
    # Rounding can at worst double a step as it is added to a long path.
    mark, end = next_mark(rule, start_path), shot.position
    gap = (mark - start_path) * (1.0 if mark <= SHORT_PATH else 0.5)
    floor = rule.ground
    if world.bounded:
        gap = least(gap, gap_to_bounds(world, end))
    if rule.rough:
        room = room_in_terrain(world.terrain, rule, end, shot.speed, lowest)
        gap, floor = least(gap, room.gap), most(floor, room.floor)
    if bits(rule.body.warded_by):
        slop = world.scratch.margin + 4.0 * ROUNDING * magnitude(end)
        for ward in range(len(world.scratch.wards)):
            sphere = world.scratch.wards[ward]
            gap = least(gap, length(end - sphere.centre) - sphere.radius - rule.reach - slop)
    return Room(TRUSTED * gap - shot.speed, floor)


@lane_kernel
def due_by(world: State) -> int:
    """A shot that is due by this tick needs the serial pass, as every one does to be sampled."""
    return NEVER if world.scratch.sampling else world.tick


@lane_kernel
def list_probes(world: State, block: Block, count: int, starts: Starts, probes: Probes) -> int:
    """Give the woken their room apart from actors, and return how many are down among those.

    Leaves in `woken` those that have none, whose clearance is UNMEASURED, and those that are due.
    """
    enclosed, margin, tick = world.bounded or block.warded, world.scratch.margin, due_by(world)
    low, woken = 0, 0
    for index in range(count):
        lane = block.woken[index]
        shot = shot_in(block, lane)
        if is_serial(shot) or (shot.max_speed == 0.0 and shot.damping == DEAD_DAMPING):
            shot.clearance, block.woken[woken] = choose(is_serial(shot), UNMEASURED, FAR), lane
            woken += choose(is_serial(shot), 1, 0)
            continue
        rule, end = world.model.rules[shot.kind], shot.position
        room, lowest = Room(TRUSTED * FAR, rule.ground), least(starts.y[lane], end.y)
        if enclosed | rule.rough | (starts.path[lane] <= rule.last_mark):
            room = room_apart_from_actors(world, shot, rule, starts.path[lane], lowest)
        reach = rule.reach + margin
        clear, is_high = (room.gap > 0.0) & (lowest >= room.floor), lowest > world.ceiling + reach
        shot.clearance = choose(clear, room.gap, UNMEASURED)
        shot.floor = choose(is_high, most(room.floor, world.ceiling + reach), room.floor)
        probes.end[low] = end
        probes.reach[low], probes.lane[low], block.woken[woken] = reach, lane, lane
        low += choose(clear & (not is_high), 1, 0)
        woken += choose(clear & (tick < shot.due), 0, 1)
    block.woken_count = woken
    return low


@block_loop
def locate_probes(grid: Grid, probes: Probes, count: int, flat: bool) -> None:
    for index in range(count):
        end = probes.end[index]
        spot = spot_of(grid, end.x, choose(flat, end.y, end.z))
        probes.cell[index], probes.unlisted[index] = spot.cell, spot.unlisted


@outlined
def measure_probes(world: State, probes: Probes, count: int) -> None:
    # Rounded up to whole vectors where that pays. The spare results are never read.
    padded = count if count < LINE // 4 else (count + LINE - 1) & -LINE
    locate_probes(world.grid, probes, padded, world.settings.flat)
    starts: Array[I32] = contents(world.grid.starts)
    entries, piths = contents(world.grid.entries), contents(world.scratch.piths)
    crowded = 0
    for index in range(count):
        cell = int(probes.cell[index])
        first, end = starts[cell], starts[cell + 1]
        probes.entry[index], probes.entries_end[index] = first, end
        probes.unsettled[crowded] = index
        crowded += choose(first + BATCH < end, 1, 0)
    for index in range(count):
        first = probes.entry[index]
        probes.listed[index] = nearest_in_batch(entries, piths, first, probes.end, index)
    done = BATCH
    while crowded:
        count, crowded = crowded, 0
        for place in range(count):
            index = probes.unsettled[place]
            first = probes.entry[index] + done
            nearest = nearest_in_batch(entries, piths, first, probes.end, index)
            probes.listed[index] = least(probes.listed[index], nearest)
            probes.unsettled[crowded] = index
            crowded += choose(first + BATCH < probes.entries_end[index], 1, 0)
        done += BATCH


@lane_kernel
def cut_to_actors(world: State, block: Block, count: int, probes: Probes) -> int:
    """Returns how many passed too near an actor for a distance to settle it."""
    rounding, unsettled = world.scratch.rounding, 0
    for index in range(count):
        shot = shot_in(block, probes.lane[index])
        nearest = least(sqrt(probes.listed[index]) - rounding, probes.unlisted[index])
        gap = TRUSTED * nearest - probes.reach[index]
        shot.clearance, probes.unsettled[unsettled] = least(shot.clearance, gap), index
        unsettled += choose(gap > shot.speed, 0, 1)
    return unsettled


@kernel
def misses_actors(world: State, shot: Shot, start: Vec, probes: Probes, index: int) -> bool:
    reach = probes.reach[index]
    if TRUSTED * probes.unlisted[index] - reach <= shot.speed:
        return False
    move = shot.heading * shot.speed
    swept = Hull(along(start, move, 0.5), along(all_axes(reach), absolute(move), 0.51))
    for entry in range(probes.entry[index], probes.entries_end[index]):
        slot = world.grid.entries[entry]
        if (
            overlap(world.scratch.hulls[slot], swept)
            and may_touch(world.actors[slot], Leg(start, move, reach, 1.0))
            and would_strike(world, shot, world.model.rules[shot.kind], slot)
        ):
            return False
    return True


@outlined
def settle(world: State, block: Block, starts: Starts, probes: Probes, index: int) -> None:
    lane = probes.lane[index]
    shot, start = shot_in(block, lane), Vec(starts.x[lane], starts.y[lane], starts.z[lane])
    if block.harmless and not shot.strikes:
        rule, lowest = world.model.rules[shot.kind], least(start.y, shot.position.y)
        shot.clearance = room_apart_from_actors(world, shot, rule, starts.path[lane], lowest).gap
    elif misses_actors(world, shot, start, probes, index):
        shot.clearance = most(shot.clearance, 0.0)  # so that it is not taken for UNMEASURED
    else:
        shot.clearance = UNMEASURED
        if due_by(world) < shot.due:  # or it is listed already
            block.woken[block.woken_count] = lane
            block.woken_count += 1


@lane_kernel
def put_back(block: Block, starts: Starts, lane: int) -> None:
    shot = shot_in(block, lane)
    shot.position = Vec(starts.x[lane], starts.y[lane], starts.z[lane])
    shot.path = starts.path[lane]


@outlined
def screen(world: State, block: Block, count: int, starts: Starts, probes: Probes) -> None:
    """Cut the first `count` lanes of `woken` down to those that need the serial pass."""
    low = list_probes(world, block, count, starts, probes)
    if low:
        measure_probes(world, probes, low)
        unsettled = cut_to_actors(world, block, low, probes)
        for place in range(unsettled):
            fetch_row(block, probes.lane[probes.unsettled[place]])
        for place in range(unsettled):
            settle(world, block, starts, probes, probes.unsettled[place])
    for index in range(block.woken_count):
        shot = shot_in(block, block.woken[index])
        if shot.clearance == UNMEASURED:
            put_back(block, starts, block.woken[index])
        else:
            shot.clearance = MOVED
