"""Finding the ordered shots near a place, as they stand partway through a tick.

The index is built when a tick first needs it. A shot that then changes cell is listed again, and
its old entry is recognised as stale.
"""

from typing import NamedTuple

from arcshot.engine.jit.arithmetic import round_down, scramble
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import grow, resize
from arcshot.engine.kernels.blocks import START, is_dead, next_seat, shot_at
from arcshot.engine.layout import Vec
from arcshot.engine.state import NONE, Box, Shot, State

CELL = 2.0  # m


class Cursor(NamedTuple):
    step: int  # among the cells of the box
    cell: int
    entry: int


FIRST = Cursor(NONE, 0, NONE)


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
    return scramble(cell, 0) & (len(world.neighbour_heads) - 1)


@kernel
def list_shot(world: State, shot: Shot) -> None:
    """Call for a shot that was born or has changed cell."""
    if len(world.neighbour_heads) and world.rules[shot.kind].ordered:
        entry = grow(world.neighbours)
        entry.shot, entry.cell = shot, cell_of(shot.position)
        bucket = bucket_of(world, entry.cell)
        entry.next = world.neighbour_heads[bucket]
        world.neighbour_heads[bucket] = len(world.neighbours) - 1


@kernel
def index_shots(world: State) -> None:
    buckets = 16
    while buckets < world.alive:
        buckets *= 2
    resize(world.neighbour_heads, buckets)
    for bucket in range(buckets):
        world.neighbour_heads[bucket] = NONE
    resize(world.neighbours, 0)
    seat = next_seat(world, START)
    while seat.lane != NONE:
        list_shot(world, shot_at(world, seat))
        seat = next_seat(world, seat)


@kernel
def next_neighbour(world: State, box: Box, cursor: Cursor) -> Cursor:
    """The next ordered shot whose position may be in a box. Its entry is NONE after the last."""
    if not len(world.neighbour_heads):
        index_shots(world)
    low = in_cells(box.low)
    span = in_cells(box.high) - low + Vec(1.0, 1.0, 1.0)
    scan_all = span.x * span.y * span.z >= float(world.alive)
    step, cell, index = cursor
    while True:
        if scan_all:
            index += 1
            if index == len(world.neighbours):
                return FIRST
            cell = world.neighbours[index].cell
        elif index != NONE:
            index = world.neighbours[index].next
        while index == NONE:
            step += 1
            row, z = step // int(span.z), step % int(span.z)
            x, y = row // int(span.y), row % int(span.y)
            if x >= int(span.x):
                return FIRST
            cell = cell_key(int(low.x) + x, int(low.y) + y, int(low.z) + z)
            index = world.neighbour_heads[bucket_of(world, cell)]
        entry = world.neighbours[index]
        if entry.cell == cell and not is_dead(entry.shot) and cell_of(entry.shot.position) == cell:
            return Cursor(step, cell, index)
