"""Finding the ordered shots near a place, as they stand partway through a tick.

The index is built when a tick first needs it. A shot that then changes cell is listed again, and
its old entry is recognised as stale. While only places near actors are asked about, the index
leaves out the shots that are far from all of them, and may list a shot twice.
"""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import (
    block_of,
    grow,
    kernel,
    lane_kernel,
    lane_of,
    least,
    most,
    resize,
    round_down,
    scramble,
    shot_in,
)
from arcshot.engine.kernels.math.vectors import separation
from arcshot.engine.kernels.storage.blocks import is_dead, ranked
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.scratch import Neighbour
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State

CELL = 2.0  # m
SPARE_RANGE = 1.25  # so that a slightly faster shot needs no new index


class Cursor(NamedTuple):
    step: int  # among the cells of the box
    cell: int
    entry: int


FIRST = Cursor(NONE, 0, NONE)
EMPTY = Box(Vec(FAR, FAR, FAR), Vec(-FAR, -FAR, -FAR))


@kernel
def in_cells(point: Vec) -> Vec:
    return Vec(round_down(point.x / CELL), round_down(point.y / CELL), round_down(point.z / CELL))


@kernel
def cell_key(x: int, y: int, z: int) -> int:
    return (x & 0xFFFFF) << 40 | (y & 0xFFFFF) << 20 | (z & 0xFFFFF)


@kernel
def cell_of(point: Vec) -> int:
    cell = in_cells(point)
    return cell_key(int(cell.x), int(cell.y), int(cell.z))


@kernel
def bucket_of(world: State, cell: int) -> int:
    return scramble(cell, 0) & (len(world.voxel.heads) - 1)


@lane_kernel
def widen(world: State, bucket: int, place: Vec) -> None:
    bounds = world.voxel.bounds[bucket]
    world.voxel.bounds[bucket] = Box(least(bounds.low, place), most(bounds.high, place))


@lane_kernel
def link(world: State, index: int) -> None:
    entry = world.voxel.neighbours[index]
    entry.cell = cell_of(shot_of(entry).position)
    bucket = bucket_of(world, entry.cell)
    entry.next, world.voxel.heads[bucket] = world.voxel.heads[bucket], index
    widen(world, bucket, shot_of(entry).position)


@kernel
def add_entry(world: State, shot: Shot) -> None:
    entry = grow(world.voxel.neighbours)
    entry.block, entry.lane = block_of(shot), lane_of(shot)


@kernel
def list_shot(world: State, shot: Shot) -> None:
    """Call for a shot that was born or has changed cell."""
    if len(world.voxel.heads) and world.model.rules[shot.kind].ordered:
        add_entry(world, shot)
        link(world, len(world.voxel.neighbours) - 1)


@lane_kernel
def is_listed(world: State, shot: Shot) -> bool:
    """Whether there is an index, and a batched shot belongs in it."""
    if world.voxel.range == 0.0:
        return False
    return (
        shot.clearance - world.scratch.drift <= world.voxel.range or len(world.scratch.outliers) > 0
    )


@kernel
def relist(world: State, shot: Shot, start: Vec, listed: bool) -> None:
    if not listed or cell_of(shot.position) != cell_of(start):
        list_shot(world, shot)
    else:
        widen(world, bucket_of(world, cell_of(start)), shot.position)


@lane_kernel
def shot_of(entry: Neighbour) -> Shot:
    return shot_in(entry.block, entry.lane)


@kernel
def forget_neighbours(world: State) -> None:
    resize(world.voxel.heads, 0)
    world.voxel.range = 0.0


@kernel
def index_shots(world: State, reach: float) -> None:
    """Have the index hold every ordered shot within `reach` of an actor, or all if it is FAR."""
    if reach <= world.voxel.range:
        return
    world.voxel.range = min(SPARE_RANGE * reach, FAR)
    resize(world.voxel.neighbours, 0)
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        for rank in range(block.listed):  # by id, since a blast reports its pushes in turn
            shot = ranked(block, rank)
            if (
                is_listed(world, shot)
                and not is_dead(shot)
                and world.model.rules[shot.kind].ordered
            ):
                add_entry(world, shot)
    buckets = 16
    while buckets < 2 * len(world.voxel.neighbours):
        buckets *= 2
    resize(world.voxel.heads, buckets)
    resize(world.voxel.bounds, buckets)
    for bucket in range(buckets):
        world.voxel.heads[bucket], world.voxel.bounds[bucket] = NONE, EMPTY
    for entry in range(len(world.voxel.neighbours)):
        link(world, entry)


@lane_kernel
def holds(box: Box, point: Vec) -> bool:
    out = most(box.low - point, point - box.high)
    return most(out.x, most(out.y, out.z)) <= 0.0


@lane_kernel
def first_in(world: State, bucket: int, box: Box, hollow: Box) -> int:
    """Skips a tight crowd whole, where each of its shots would otherwise look at all the rest."""
    bounds = world.voxel.bounds[bucket]
    within = holds(hollow, bounds.low) & holds(hollow, bounds.high)
    return NONE if within | (separation(bounds, box) > 0.0) else world.voxel.heads[bucket]


@kernel
def next_neighbour(world: State, box: Box, hollow: Box, cursor: Cursor) -> Cursor:
    """The next ordered shot whose position is in `box` and not in `hollow`.

    Its entry is NONE after the last.
    """
    low = in_cells(box.low)
    span = in_cells(box.high) - low + Vec(1.0, 1.0, 1.0)
    scan_all = span.x * span.y * span.z >= float(len(world.voxel.neighbours))
    step, cell, index = cursor
    while True:
        if scan_all:
            index += 1
            if index == len(world.voxel.neighbours):
                return FIRST
            cell = world.voxel.neighbours[index].cell
        elif index != NONE:
            index = world.voxel.neighbours[index].next
        while index == NONE:
            step += 1
            row, z = step // int(span.z), step % int(span.z)
            x, y = row // int(span.y), row % int(span.y)
            if x >= int(span.x):
                return FIRST
            cell = cell_key(int(low.x) + x, int(low.y) + y, int(low.z) + z)
            index = first_in(world, bucket_of(world, cell), box, hollow)
        entry = world.voxel.neighbours[index]
        place = shot_of(entry).position
        wanted = (entry.cell == cell) & holds(box, place) & (not holds(hollow, place))
        if wanted and not is_dead(shot_of(entry)) and cell_of(place) == cell:
            return Cursor(step, cell, index)
