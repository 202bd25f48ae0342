"""Finding the actors near a place. Results never depend on the grid's size or cell."""

from math import sqrt
from typing import NamedTuple

from arcshot.engine.compiler.dialect import (
    address_of,
    append,
    choose,
    contents,
    fma,
    kernel,
    lane_kernel,
    least,
    most,
    nearest_squared,
    resize,
    round_down,
    wipe,
)
from arcshot.engine.kernels.math.vectors import absolute, all_axes, largest
from arcshot.engine.layout import I32, Array, Vec
from arcshot.engine.state.actors import Grid
from arcshot.engine.state.constants import DIAGONAL, FAR
from arcshot.engine.state.scratch import Probe, Touch
from arcshot.engine.state.shapes import Box, Hull, Pith
from arcshot.engine.state.world import State

FEW = 8  # actors that share one endless cell
REACH = 0.5  # an actor is listed in every cell within this many cells of it
ROW_COST, CELL_COST = 8, 2  # of searching those, in actors looked at one after another
BATCH = 4  # entries measured at once
MAX_SLACK = 0.2  # cells
MAX_CELL = 1e7  # m
SPARSE, IDEAL, CROWDED = 2.3, 3.5, 5.0  # actors in the cell of a typical actor


class Cells(NamedTuple):
    u: int
    v: int
    across: int
    down: int


@kernel
def on_grid(world: State, point: Vec) -> Vec:
    """In cells, along the two axes that actors spread over."""
    return Vec(point.x, point.y if world.settings.flat else point.z, 0.0) * world.grid.per_metre


@kernel
def cells_of(world: State, box: Box, margin: float) -> Cells:
    """The margin is in cells. A negative one shrinks the box, to its middle at most."""
    low, high, side = on_grid(world, box.low), on_grid(world, box.high), float(world.grid.side)
    middle = (low + high) * 0.5
    low, high = min(middle, low - all_axes(margin)), max(middle, high + all_axes(margin))
    u, v = round_down(low.x), round_down(low.y)
    across, down = min(round_down(high.x) - u + 1.0, side), min(round_down(high.y) - v + 1.0, side)
    return Cells(int(max(u, -1e15)), int(max(v, -1e15)), int(across), int(down))


@kernel
def cell_at(grid: Grid, u: int, v: int) -> int:
    return (u & (grid.side - 1)) * grid.side + (v & (grid.side - 1))


@kernel
def visit_cells(world: State, filling: bool) -> None:
    grid = world.grid
    for slot in range(len(world.actors)):
        if not world.actors[slot].present:
            continue
        hull = world.scratch.hulls[slot]
        cells = cells_of(world, Box(hull.middle - hull.size, hull.middle + hull.size), REACH)
        for u in range(cells.u, cells.u + cells.across):
            for v in range(cells.v, cells.v + cells.down):
                cell = cell_at(grid, u, v)
                grid.starts[cell] += -1 if filling else 1
                if filling:
                    grid.entries[grid.starts[cell]] = slot


@kernel
def count_cells(world: State) -> float:
    """Leave each cell's end in `starts`, and return how crowded the cells are."""
    starts = world.grid.starts
    world.grid.per_metre = 1.0 / world.grid.cell
    wipe(starts)
    visit_cells(world, False)
    total, pairs = 0, 0
    for cell in range(len(starts)):
        pairs += starts[cell] * starts[cell]
        total += starts[cell]
        starts[cell] = total
    return float(pairs) / float(max(total, 1))


@kernel
def rebuild_grid(world: State) -> None:
    grid, count = world.grid, len(world.actors)
    grid.side = 1
    while count > FEW and grid.side * grid.side < 4 * count:
        grid.side *= 2
    grid.side_as_float, grid.per_side = float(grid.side), 1.0 / float(grid.side)
    resize(grid.starts, grid.side * grid.side + 1)
    smallest = 0.25
    for slot in range(count):
        smallest += 2.0 * largest(world.actors[slot].size) / float(count)
    if count <= FEW:
        grid.cell = 0.1 * FAR
    elif not 0.0 < grid.cell <= MAX_CELL:
        grid.cell = 8.0 * smallest
    crowding = count_cells(world)
    for _ in range(16 if count > FEW else 0):
        cell = min(max(grid.cell * sqrt(IDEAL / max(crowding, 0.5)), smallest), MAX_CELL)
        if SPARSE <= crowding <= CROWDED or abs(cell - grid.cell) < 0.1 * cell:
            break
        grid.cell = cell
        crowding = count_cells(world)
    resize(grid.entries, grid.starts[len(grid.starts) - 1] + BATCH)
    wipe(grid.entries)
    visit_cells(world, True)
    resize(grid.seen, count)
    wipe(grid.seen)
    grid.slack = 0.0


@lane_kernel
def beyond(hull: Hull, point: Vec) -> Vec:
    """How far outside the hull a point is along each axis; negative if inside."""
    offset = point - hull.middle
    return absolute(offset) - hull.size


@kernel
def overlap(a: Hull, b: Hull) -> bool:
    apart = beyond(a, b.middle) - b.size
    return most(apart.x, most(apart.y, apart.z)) <= 0.0


class Spot(NamedTuple):
    """Where a point lies on the grid."""

    cell: float  # its index, as a float so that loops over points vectorise
    unlisted: float  # no actor that the cell does not list is nearer than this


@lane_kernel
def spot_of(grid: Grid, x: float, y_or_z: float) -> Spot:
    across, down, side = x * grid.per_metre, y_or_z * grid.per_metre, grid.side_as_float
    u, v = round_down(across), round_down(down)
    off_centre = most(abs(across - u - 0.5), abs(down - v - 0.5))
    # As `cell_at`. The side is a power of two, so none of this rounds.
    u, v = (
        fma(round_down(u * grid.per_side), -side, u),
        fma(round_down(v * grid.per_side), -side, v),
    )
    return Spot(fma(u, side, v), (REACH + 0.5 - off_centre) * grid.cell - grid.slack)


@kernel
def find_cell(world: State, probe: Probe) -> None:
    point, grid = probe.point, world.grid
    spot = spot_of(grid, point.x, point.y if world.settings.flat else point.z)
    cell = int(spot.cell)
    probe.first, probe.end, probe.unlisted = grid.starts[cell], grid.starts[cell + 1], spot.unlisted


@lane_kernel
def nearest_in_batch(
    entries: Array[I32], piths: Array[Pith], first: int, points: Array[Vec], index: int
) -> float:
    """The squared distance from one of some points to the nearest of `BATCH` entries' piths.

    Reading on into the next cell's actors does no harm, and spares mispredicted branches.
    """
    a, b, c, d = entries[first], entries[first + 1], entries[first + 2], entries[first + 3]
    return nearest_squared(piths, a, b, c, d, points, index)


@kernel
def measure_nearest(world: State, probe: Probe) -> None:
    """To the actors' boxes, since that is all that a cube meets."""
    entries, piths = contents(world.grid.entries), contents(world.scratch.piths)
    listed = FAR * FAR
    for first in range(probe.first, probe.end, BATCH):
        listed = least(listed, nearest_in_batch(entries, piths, first, address_of(probe), 0))
    probe.nearest = least(sqrt(listed) - DIAGONAL * world.scratch.rounding, probe.unlisted)


@kernel
def gather_among_all(world: State, hull: Hull) -> None:
    """With no branch to mispredict, for a box too large to be worth looking up."""
    nearby, count = world.scratch.nearby, len(world.actors)
    end = len(nearby)
    resize(nearby, end + count)
    touches: Array[Touch] = contents(nearby)
    hulls: Array[Hull] = contents(world.scratch.hulls)
    for slot in range(count):
        touches[end] = Touch(0.0, slot)
        end += choose(overlap(hulls[slot], hull) & world.actors[slot].present, 1, 0)
    resize(nearby, end)


@kernel
def gather_in_cells(world: State, hull: Hull, first_cell: int, cells: int) -> None:
    """Neighbours in a row, whose entries follow one another."""
    grid, nearby = world.grid, world.scratch.nearby
    first, last, end = grid.starts[first_cell], grid.starts[first_cell + cells], len(nearby)
    resize(nearby, end + last - first)
    touches: Array[Touch] = contents(nearby)
    for entry in range(first, last):
        slot = grid.entries[entry]
        is_new = grid.seen[slot] != grid.query
        touches[end], grid.seen[slot] = Touch(0.0, slot), grid.query
        end += choose(is_new & overlap(world.scratch.hulls[slot], hull), 1, 0)
    resize(nearby, end)


@kernel
def gather_actors(world: State, box: Box) -> int:
    """Push the actors that may touch a box onto `nearby`, in no order; return where they start.

    The caller pops them, so that a reaction can gather in the middle of another's loop.
    """
    grid, first = world.grid, len(world.scratch.nearby)
    hull = Hull(
        (box.low + box.high) * 0.5, (box.high - box.low) * 0.501 + all_axes(world.scratch.margin)
    )
    if not grid.current:
        for slot in range(len(world.actors)):
            if world.actors[slot].present:
                append(world.scratch.nearby, Touch(0.0, slot))
        return first
    # Actors are listed beyond their own cells, so the box's rim need not be searched.
    cells = cells_of(world, box, min(grid.slack * grid.per_metre - 0.8 * REACH, 0.0))
    if cells.across * (ROW_COST + CELL_COST * cells.down) > len(world.actors):
        gather_among_all(world, hull)
        return first
    grid.query += 1
    before_wrapping = min(cells.down, grid.side - (cells.v & (grid.side - 1)))
    for u in range(cells.u, cells.u + cells.across):
        gather_in_cells(world, hull, cell_at(grid, u, cells.v), before_wrapping)
        if before_wrapping < cells.down:
            gather_in_cells(world, hull, cell_at(grid, u, 0), cells.down - before_wrapping)
    return first


@kernel
def sort_nearby(world: State, first: int, end: int) -> None:
    """Drop those from `end` on, and order the rest by time and then by slot. Shell's sort."""
    nearby = world.scratch.nearby
    resize(nearby, end)
    stride = len(nearby) - first
    while stride > 1:
        stride = (stride + 1) // 3
        for index in range(first + stride, len(nearby)):
            touch, hole = nearby[index], index
            while hole - stride >= first:
                other = nearby[hole - stride]
                if other.time < touch.time or (
                    other.time == touch.time and other.actor < touch.actor
                ):
                    break
                nearby[hole] = other
                hole -= stride
            nearby[hole] = touch
