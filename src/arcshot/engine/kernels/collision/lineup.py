"""Finding the first actor on a ray.

The tick's grid lists actors generously and is stale between ticks, so each batch of rays sorts
them afresh: once each, by their middles, into rows of cells. The cells that a ray crosses in a row
are one run of marks, and one product tells whether the ray passes a mark, as seen from above.
"""

from math import sqrt
from typing import NamedTuple

from arcshot.engine.compiler.dialect import (
    block_loop,
    choose,
    contents,
    fma,
    kernel,
    lane_kernel,
    least,
    most,
    resize,
    trailing_zeros,
    wipe,
)
from arcshot.engine.kernels.collision.actors import (
    box_of,
    core_of,
    first_hitbox,
    is_hostile,
    middle_of,
)
from arcshot.engine.kernels.math.geometry import MISS
from arcshot.engine.kernels.math.vectors import ROUNDING, all_axes, along, dot, length, magnitude
from arcshot.engine.kernels.solids.trees import NO_BOX, ray_from, through_box
from arcshot.engine.layout import Array, Vec
from arcshot.engine.state.actors import Lineup, Mark, Rays
from arcshot.engine.state.constants import FAR, NONE, SKIN
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.world import State

PER_ROW = 1.5  # rows hold this many times the root of the count
CELLS_EACH = 2  # cells for each actor
WIDE = 4.0  # times the mean radius: such an actor is tried by every ray, and not put in a cell
MARKS_AT_ONCE = 4
NO_MARK = Mark(0.0, 0.0, 0.0, NONE)  # pads the end
SPARE = 0.01  # of a cell, for rounding
STEEP = 1e-6  # the square of a level pace too slow to divide by


class Run(NamedTuple):
    """Marks to be tried against a ray's line, as `passing` takes it."""

    start: int
    end: int
    line: Vec


class Looker(NamedTuple):
    """Whom a ray passes through."""

    shooter: int
    team: int


@lane_kernel
def from_above(flat: bool, vector: Vec) -> Vec:
    return Vec(vector.x, choose(flat, vector.y, vector.z), 0.0)


@lane_kernel
def clamped(value: float, highest: float) -> float:
    return least(most(value, 0.0), highest)


@lane_kernel
def row_at(lineup: Lineup, v: float) -> int:
    return min(max(int((v - lineup.corner.y) * lineup.per_metre.y), 0), lineup.rows - 1)


@lane_kernel
def column_at(lineup: Lineup, u: float) -> int:
    return min(max(int((u - lineup.corner.x) * lineup.per_metre.x), 0), lineup.columns - 1)


@kernel
def list_marks_in(world: State, layers: int) -> float:
    """Fill `unsorted` and `bounds`, and return the marks' mean radius."""
    lineup, count, total, bounds = world.lineup, 0, 0.0, NO_BOX
    resize(lineup.unsorted, len(world.actors))
    for slot in range(len(world.actors)):
        actor = world.actors[slot]
        if actor.present and actor.layers & layers and not actor.sensor:
            place = from_above(world.settings.flat, middle_of(actor))
            core = from_above(world.settings.flat, core_of(actor))
            radius = length(core) + actor.rounding
            lineup.unsorted[count] = Mark(place.x, place.y, radius, slot)
            box = box_of(actor)
            bounds = Box(least(bounds.low, box.low), most(bounds.high, box.high))
            count, total = count + 1, total + radius
    resize(lineup.unsorted, count)
    lineup.bounds = bounds
    return total / float(max(count, 1))


@lane_kernel
def cell_of_mark(lineup: Lineup, mark: Mark, widest: float) -> int:
    cell = row_at(lineup, mark.v) * lineup.columns + column_at(lineup, mark.u)
    return choose(mark.radius > widest, lineup.rows * lineup.columns, cell)


@kernel
def line_up(world: State, layers: int, rays: int) -> None:
    lineup = world.lineup
    widest = WIDE * list_marks_in(world, layers)
    count = len(lineup.unsorted)
    worth = min(count, 16 * rays)  # few rays do not repay many cells
    lineup.rows = int(sqrt(float(worth)) / PER_ROW) + 1
    lineup.columns = CELLS_EACH * worth // lineup.rows + 1
    lineup.corner, lineup.margin = from_above(world.settings.flat, lineup.bounds.low), 0.0
    size = max(from_above(world.settings.flat, lineup.bounds.high) - lineup.corner, all_axes(SKIN))
    lineup.per_metre = Vec(float(lineup.columns) / size.x, float(lineup.rows) / size.y, 0.0)
    starts = lineup.starts
    resize(starts, lineup.rows * lineup.columns + 2)
    wipe(starts)
    for index in range(count):
        mark = lineup.unsorted[index]
        starts[cell_of_mark(lineup, mark, widest)] += 1
        lineup.margin = most(lineup.margin, choose(mark.radius > widest, 0.0, mark.radius))
    total = 0
    for cell in range(len(starts)):
        total += starts[cell]
        starts[cell] = total
    resize(lineup.marks, count + MARKS_AT_ONCE)
    for index in range(count, count + MARKS_AT_ONCE):
        lineup.marks[index] = NO_MARK
    for index in range(count):
        cell = cell_of_mark(lineup, lineup.unsorted[index], widest)
        starts[cell] -= 1
        lineup.marks[starts[cell]] = lineup.unsorted[index]


@block_loop
def find_cells(lineup: Lineup, rays: Rays, flat: bool) -> None:
    """Cut each ray down to the box round the actors, and say which cells it crosses there."""
    corner, scale, bounds = lineup.corner, lineup.per_metre, lineup.bounds
    rows, columns = float(lineup.rows - 1), float(lineup.columns - 1)
    slop = lineup.margin + 8.0 * ROUNDING * most(magnitude(bounds.low), magnitude(bounds.high))
    for lane in range(rays.count):
        ray = ray_from(rays.start[lane], rays.way[lane], rays.radius[lane])
        passage, margin = through_box(bounds, ray), ray.margin + slop
        enter, leave = most(passage.enter, 0.0), least(passage.leave, rays.limit[lane])
        near = from_above(flat, along(ray.start, ray.way, enter)) - corner
        far = from_above(flat, along(ray.start, ray.way, leave)) - corner
        u, v, last_u, last_v = near.x * scale.x, near.y * scale.y, far.x * scale.x, far.y * scale.y
        aside, ahead = margin * scale.x + SPARE, margin * scale.y + SPARE
        onward = choose(last_v >= v, ahead, -ahead)
        rays.first_row[lane] = choose(enter <= leave, clamped(v - onward, rows), -1.0)
        rays.last_row[lane] = clamped(last_v + onward, rows)
        rays.least_column[lane] = clamped(least(u, last_u) - aside, columns)
        rays.most_column[lane] = clamped(most(u, last_u) + aside, columns)
        crosses_rows = abs(last_v - v) > SPARE
        slope = choose(crosses_rows, (last_u - u) / (last_v - v), 0.0)
        rays.slope[lane], rays.base[lane], rays.margin[lane] = slope, u + slope * (0.5 - v), margin
        rays.width[lane] = choose(crosses_rows, abs(slope) * (0.5 + ahead) + aside, FAR)


@kernel
def distance_to_capsule(start: Vec, way: Vec, half: float, reach: float) -> float:
    """For a ray that starts on the cylinder round an upright capsule, on its way in."""
    offset = Vec(start.x, start.y - least(most(start.y, -half), half), start.z)
    if offset.y == 0.0:
        return 0.0
    # Past the end of the straight part, it can reach the side only through that end's ball.
    abreast = -dot(offset, way)
    aside = along(offset, way, abreast)
    depth = reach * reach - dot(aside, aside)
    return most(abreast - sqrt(depth), 0.0) if depth >= 0.0 and abreast > 0.0 else FAR


@kernel
def cast_at_actor(world: State, mark: Mark, lane: int, looker: Looker, first: int) -> int:
    """Returns this actor or `first`, whichever is nearer, and cuts the ray short at it."""
    rays, actor, flat = world.lineup.rays, world.actors[mark.slot], world.settings.flat
    way, radius, offset = rays.way[lane], rays.radius[lane], rays.start[lane] - middle_of(actor)
    bound, abreast = actor.size.x + actor.size.y + actor.size.z + radius, -dot(offset, way)
    if (abreast < -bound) | (abreast - bound > rays.limit[lane]):
        return first
    if not is_hostile(world, mark.slot, looker.shooter, looker.team):
        return first
    # From nearby, so that a long ray loses no precision.
    distance = most(abreast - bound, 0.0)
    start = along(offset, way, distance)
    place, bearing, reach = from_above(flat, start), from_above(flat, way), mark.radius + radius
    pace, aside = dot(bearing, bearing), place.x * bearing.y - place.y * bearing.x
    depth = reach * reach * pace - aside * aside
    if depth < 0.0:
        return first
    side = (-dot(place, bearing) - sqrt(depth)) / pace
    is_capsule = actor.rounding == mark.radius and not (actor.hitbox_count or flat)
    if is_capsule and pace > STEEP and side > 0.0:
        half = actor.size.y - actor.rounding
        distance += side + distance_to_capsule(along(start, way, side), way, half, reach)
    else:
        share = first_hitbox(world, actor, start, way * (2.0 * bound), radius)
        distance += FAR if share == MISS else 2.0 * bound * share
    if (distance, mark.slot) >= (rays.limit[lane], first):
        return first
    rays.limit[lane] = distance
    return mark.slot


@lane_kernel
def passing(mark: Mark, line: Vec) -> float:
    """How far from a mark's middle a ray passes, as seen from above, times its pace there."""
    return abs(fma(mark.u, line.x, fma(mark.v, line.y, line.z)))


@lane_kernel
def cast_at_run(world: State, lane: int, looker: Looker, run: Run, first: int) -> int:
    marks: Array[Mark] = contents(world.lineup.marks)
    index, end, line = run
    margin = world.lineup.rays.margin[lane]
    # Reading on into the next cells does no harm, and spares most mispredicted branches.
    while True:
        a, b = passing(marks[index], line), passing(marks[index + 1], line)
        c, d = passing(marks[index + 2], line), passing(marks[index + 3], line)
        if least(least(a, b), least(c, d)) <= margin:
            near = int(a <= margin) | int(b <= margin) << 1
            near |= int(c <= margin) << 2 | int(d <= margin) << 3
            while near:
                mark, near = marks[index + trailing_zeros(near)], near & (near - 1)
                if mark.slot != NONE:
                    first = cast_at_actor(world, mark, lane, looker, first)
        index += MARKS_AT_ONCE
        if index >= end:
            return first


@lane_kernel
def first_actor(world: State, lane: int, looker: Looker) -> int:
    lineup, rays, first = world.lineup, world.lineup.rays, NONE
    marks: Array[Mark] = contents(lineup.marks)
    origin = from_above(world.settings.flat, rays.start[lane])
    way, margin = from_above(world.settings.flat, rays.way[lane]), rays.margin[lane]
    line = Vec(way.y, -way.x, origin.y * way.x - origin.x * way.y)
    for index in range(lineup.starts[lineup.rows * lineup.columns], len(lineup.unsorted)):
        if passing(marks[index], line) <= margin + marks[index].radius:
            first = cast_at_actor(world, marks[index], lane, looker, first)
    row, last = int(rays.first_row[lane]), int(rays.last_row[lane])
    step = choose(last >= row, 1, -1)
    while True:
        middle, width = fma(rays.slope[lane], float(row), rays.base[lane]), rays.width[lane]
        low, high = rays.least_column[lane], rays.most_column[lane]
        index = lineup.starts[row * lineup.columns + int(least(most(middle - width, low), high))]
        end = lineup.starts[row * lineup.columns + int(least(most(middle + width, low), high)) + 1]
        first = cast_at_run(world, lane, looker, Run(index, end, line), first)
        if first != NONE:
            reached = origin.y + way.y * rays.limit[lane] + float(step) * margin
            last = row_at(lineup, reached)
        if (last - row) * step <= 0:
            return first
        row += step
