"""How a cube finds its victim: by a sweep, or as in Minecraft, by overlap or by looking ahead."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import kernel, resize
from arcshot.engine.kernels.collision.actors import box_of, may_strike, offset_from
from arcshot.engine.kernels.collision.grid import gather_actors, sort_nearby
from arcshot.engine.kernels.collision.striking import strike_in_turn
from arcshot.engine.kernels.collision.terrain import Leg
from arcshot.engine.kernels.math.geometry import MISS, first_touch
from arcshot.engine.kernels.math.vectors import (
    ROUNDING,
    UP,
    ZERO,
    all_axes,
    along,
    box_around,
    length,
    magnitude,
    separation,
)
from arcshot.engine.kernels.motion.clocks import radius_of
from arcshot.engine.kernels.voxel.neighbours import FIRST, index_shots, next_neighbour, shot_of
from arcshot.engine.kernels.voxel.shape import cube_of
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import DIAGONAL, FAR, NONE, SKIN
from arcshot.engine.state.model import Rule
from arcshot.engine.state.scratch import Touch
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.terrain import Solid
from arcshot.engine.state.world import State

STILL = 1e-7  # an axis whose squared move is less than this crosses no face


class Interval(NamedTuple):
    enter: float
    leave: float


@kernel
def narrow(so_far: Interval, low: float, high: float, move: float) -> Interval:
    """To the times at which a point that starts at 0 is between two faces."""
    if move * move < STILL:
        return so_far if low <= 0.0 <= high else Interval(FAR, -FAR)
    first, second = low / move, high / move
    return Interval(max(so_far.enter, min(first, second)), min(so_far.leave, max(first, second)))


@kernel
def crossing(box: Box, margin: float, start: Vec, move: Vec) -> float:
    """When a segment first crosses the enlarged box's surface, in either direction."""
    low, high = box.low - start - all_axes(margin), box.high - start + all_axes(margin)
    inside = narrow(Interval(-FAR, FAR), low.x, high.x, move.x)
    inside = narrow(narrow(inside, low.y, high.y, move.y), low.z, high.z, move.z)
    time = inside.enter if inside.enter >= 0.0 else inside.leave
    return time if inside.enter <= inside.leave and 0.0 <= time <= 1.0 else MISS


@kernel
def is_hidden(world: State, shot: Shot, search: Box, ahead: Vec, time: float) -> bool:
    """Whether an ordered shot is crossed sooner."""
    margin, reach = world.model.rules[shot.kind].body.margin, world.model.ordered_reach
    path = box_around(shot.position, along(shot.position, ahead, time), 0.0)
    slop = SKIN + 4.0 * ROUNDING * magnitude(shot.position)
    low, high = path.low - all_axes(margin), path.high + all_axes(margin)
    around = box_around(max(low, search.low), min(high, search.high), reach + slop)
    around = Box(along(around.low, UP, -reach), around.high)
    # A shot this near holds the whole path in its enlarged box, and so is not crossed.
    inner = all_axes(margin + world.model.ordered_core - slop)
    hollow = Box(path.high - inner, along(path.low + inner, UP, -world.model.ordered_core))
    index_shots(world, length(ahead) + DIAGONAL * 2.0 * (margin + reach) + slop)
    cursor = next_neighbour(world, around, hollow, FIRST)
    while cursor.entry != NONE:
        other = shot_of(world.voxel.neighbours[cursor.entry])
        cube = cube_of(world, other)
        near = other.id != shot.id and separation(cube, search) < 0.0
        if near and crossing(cube, margin, shot.position, ahead) < time:
            return True
        cursor = next_neighbour(world, around, hollow, cursor)
    return False


@kernel
def strike_as_cube(world: State, shot: Shot, rule: Rule) -> int:
    """Returns the actor that stops it."""
    search, looks = cube_of(world, shot), rule.body.contact == "look_ahead"
    ahead = shot.heading * (shot.speed * rule.body.look_ahead * world.settings.hz)
    if looks:
        search = minecraft_search_box(search, ahead, rule.body.margin)
    first = kept = gather_actors(world, search)
    for index in range(first, len(world.scratch.nearby)):
        slot = world.scratch.nearby[index].actor
        box = box_of(world.actors[slot])
        if may_strike(world, shot, rule, slot) and separation(box, search) < 0.0:
            time = crossing(box, rule.body.margin, shot.position, ahead) if looks else 0.0
            if time != MISS:
                world.scratch.nearby[kept] = Touch(time, slot)
                kept += 1
    sort_nearby(world, first, kept)
    if kept == first:
        return NONE
    if looks and is_hidden(world, shot, search, ahead, world.scratch.nearby[first].time):
        resize(world.scratch.nearby, first)
    return strike_in_turn(world, shot, first, Leg(shot.position, ZERO, 0.0, 0.0)).actor


@kernel
def strike_as_box(world: State, shot: Shot, rule: Rule, start: Vec) -> Touch:
    """Sweep the cube, which has just come from `start`, against actors' boxes as they move."""
    leg = Leg(start, shot.position - start, radius_of(world, shot), 1.0)
    centre = along(start, UP, leg.radius)
    first = kept = gather_actors(world, box_around(centre, centre + leg.move, leg.radius + SKIN))
    for index in range(first, len(world.scratch.nearby)):
        slot = world.scratch.nearby[index].actor
        actor = world.actors[slot]
        both, offset = actor.size + all_axes(leg.radius), offset_from(actor, centre, 0.0)
        time = first_touch(
            Solid("box", 0, -both, both, ZERO), offset, leg.move - actor.stride, 0.0
        ).time
        if time != MISS and may_strike(world, shot, rule, slot):
            world.scratch.nearby[kept] = Touch(time, slot)
            kept += 1
    sort_nearby(world, first, kept)
    return strike_in_turn(world, shot, first, leg)


@kernel
def minecraft_search_box(cube: Box, ahead: Vec, margin: float) -> Box:
    """Where Minecraft looks for victims.

    It grows the box by the signed move on both sides, which shrinks the search of a shot that flies
    toward -x, -y or -z.
    """
    middle, half = (cube.low + cube.high) * 0.5, (cube.high - cube.low) * 0.5 + ahead
    return box_around(middle - half, middle + half, margin)
