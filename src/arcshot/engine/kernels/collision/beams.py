"""Beams and long shots: a capsule that lies from a shot's position along its heading.

It is swept from the way it last lay, whatever turned it. The sweep advances by the time in which
the gap to an actor could close at the fastest, so it cannot step over a touch.
"""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import bits, kernel, resize
from arcshot.engine.kernels.collision.actors import (
    first_hitbox,
    hitbox_count,
    hitbox_of,
    may_strike,
    nearest_hitbox,
    offset_from,
    turned,
)
from arcshot.engine.kernels.collision.grid import gather_actors, sort_nearby
from arcshot.engine.kernels.collision.rebounds import meets_terrain
from arcshot.engine.kernels.collision.striking import can_hit, strike
from arcshot.engine.kernels.collision.terrain import Leg, time_in_tick
from arcshot.engine.kernels.math.frames import opposes
from arcshot.engine.kernels.math.geometry import MISS, gap_to
from arcshot.engine.kernels.math.vectors import (
    FORWARD,
    RIGHT,
    ROUNDING,
    UP,
    ZERO,
    along,
    box_around,
    cross,
    dot,
    length,
    magnitude,
    unit,
)
from arcshot.engine.kernels.solids.rays import cast_at_terrain, is_clear
from arcshot.engine.kernels.solids.trees import ray_from, union
from arcshot.engine.kernels.storage.axes import beam_of
from arcshot.engine.layout import Vec
from arcshot.engine.state.actors import Actor, Hitbox
from arcshot.engine.state.constants import FAR, LONGEST_CAST, NONE, SKIN
from arcshot.engine.state.model import Rule
from arcshot.engine.state.scratch import Touch
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State

HALVINGS = 18  # in the search for a beam's nearest point
LEEWAY = 1 / 32  # of every speed, since that search leaves the normal a little off
MAX_ADVANCES = 4096
PEEK = 0.02  # m: how far a beam goes between looks at an actor that terrain hides
MAX_PEEKS = 512.0  # in a leg


class Swing(NamedTuple):
    """A beam's move. Its times are shares of this."""

    leg: Leg
    limit: float  # the share of the leg that it takes
    first: Vec  # its axis at the start,
    halfway: Vec  # through which it turns
    last: Vec
    pivot: Vec  # the unit axis of the turn
    rate: float  # radians over the whole swing, if it all were as fast as its fastest
    length: float


class Crossing(NamedTuple):
    time: float  # or MISS
    point: Vec  # of the beam's axis


class Approach(NamedTuple):
    """The point of a beam that is nearest to a hitbox."""

    distance: float  # along the beam
    gap: float
    normal: Vec


@kernel
def swing_of(world: State, shot: Shot, leg: Leg, limit: float) -> Swing:
    first, last = beam_of(world, shot).axis, shot.heading
    halfway = unit(first + last, first)
    if opposes(first, last):
        halfway = unit(cross(-FORWARD if world.settings.flat else UP, first), RIGHT)
    # A blend of unit vectors an angle a apart turns by 2 tan(a / 2) at the fastest.
    rate = 4.0 * max(length(halfway - first), length(last - halfway)) / length(halfway + first)
    pivot, reach = unit(cross(first, halfway), ZERO), world.model.rules[shot.kind].body.length
    return Swing(leg, limit, first, halfway, last, pivot, rate, min(reach, LONGEST_CAST))


@kernel
def axis_at(swing: Swing, time: float) -> Vec:
    end = swing.first if time < 0.5 else swing.last
    return unit(along(swing.halfway, end - swing.halfway, abs(2.0 * time - 1.0)), end)


@kernel
def tail_at(swing: Swing, time: float) -> Vec:
    return along(swing.leg.start, swing.leg.move, time * swing.limit)


@kernel
def tick_time(swing: Swing, time: float) -> float:
    return time_in_tick(swing.leg, time * swing.limit)


@kernel
def approach_to(hitbox: Hitbox, tail: Vec, axis: Vec, reach: float, bound: float) -> Approach:
    """The distance is convex along the beam. The hitbox is within `bound` of the origin."""
    abreast = -dot(tail, axis)
    low, high = min(max(abreast - bound, 0.0), reach), min(max(abreast + bound, 0.0), reach)
    base, near, far = along(tail, axis, low), 0.0, high - low
    for _ in range(HALVINGS if far > 0.0 else 0):
        middle = 0.5 * (near + far)
        if dot(gap_to(hitbox.core, along(base, axis, middle)).normal, axis) < 0.0:
            near = middle
        else:
            far = middle
    gap = gap_to(hitbox.core, along(base, axis, near))
    return Approach(low + near, gap.distance - hitbox.radius, gap.normal)


@kernel
def first_contact(world: State, actor: Actor, swing: Swing, time: float, nearest: float) -> Vec:
    """The first point of the beam that touches the actor, given one that does."""
    tail, axis = tail_at(swing, time), axis_at(swing, time)
    offset, radius = offset_from(actor, tail, tick_time(swing, time)), swing.leg.radius
    near = max(nearest - 2.0 * (length(actor.size) + radius), 0.0)
    share = first_hitbox(world, actor, along(offset, axis, near), axis * (nearest - near), radius)
    return along(tail, axis, near + (nearest - near) * min(share, 1.0))


@kernel
def is_lit(world: State, shot: Shot, slot: int, swing: Swing, time: float, point: Vec) -> bool:
    """Whether the beam gets as far as a point, and from there to the actor beside it."""
    rule, actor, when = world.model.rules[shot.kind], world.actors[slot], tick_time(swing, time)
    if not meets_terrain(world, shot, rule):
        return True
    passes, nearest = (
        bits(rule.body.passes),
        nearest_hitbox(world, actor, offset_from(actor, point, when)),
    )
    surface = along(point, nearest.normal, -max(nearest.gap, 0.0))
    reaches = is_clear(world.terrain, tail_at(swing, time), point, passes, when)
    return reaches and is_clear(world.terrain, point, surface, passes, when)


@kernel
def sweep_beam(world: State, shot: Shot, slot: int, swing: Swing) -> Crossing:
    """When the beam first touches an actor."""
    actor, radius = world.actors[slot], swing.leg.radius
    move = along(swing.leg.move, actor.stride, -swing.leg.share) * swing.limit
    bound, offset = length(actor.size), offset_from(actor, swing.leg.start, tick_time(swing, 0.0))
    turning = swing.rate * min(length(offset) + length(move) + bound, swing.length)
    fastest, time = length(move) + turning, 0.0
    abreast = min(max(-dot(offset, swing.first), 0.0), swing.length)
    skin = SKIN + 4.0 * ROUNDING * (magnitude(offset) + magnitude(move))
    if length(along(offset, swing.first, abreast)) > bound + radius + fastest + skin:
        return Crossing(MISS, ZERO)
    for _ in range(MAX_ADVANCES):
        tail = turned(world, along(offset, move, time), -actor.yaw)
        axis, wait, touching = turned(world, axis_at(swing, time), -actor.yaw), FAR, FAR
        for index in range(hitbox_count(actor)):
            approach = approach_to(hitbox_of(world, actor, index), tail, axis, swing.length, bound)
            normal, room = turned(world, approach.normal, actor.yaw), approach.gap - radius
            closing = max(-dot(normal, move), 0.0) + turning * length(cross(swing.pivot, normal))
            if room <= skin:
                touching = min(touching, approach.distance)
            else:
                wait = min(wait, (room - 0.5 * skin) / (closing + LEEWAY * fastest))
        if touching < FAR:
            point = first_contact(world, actor, swing, time, touching)
            if is_lit(world, shot, slot, swing, time, point):
                return Crossing(time, point)
            wait = max(PEEK / (fastest + length(swing.leg.move)), 1.0 / MAX_PEEKS)
        if time == 1.0 or (touching == FAR and time + wait > 1.0):
            break
        time = min(time + wait, 1.0)
    return Crossing(MISS, ZERO)


@kernel
def box_of_swing(swing: Swing) -> Box:
    ways = union(box_around(ZERO, swing.halfway, 0.0), box_around(swing.first, swing.last, 0.0))
    tails = box_around(swing.leg.start, tail_at(swing, 1.0), swing.leg.radius + 2.0 * SKIN)
    bulge = swing.length * (swing.rate * swing.rate / 32.0 + 8.0 * ROUNDING)
    low, high = along(tails.low, ways.low, swing.length), along(tails.high, ways.high, swing.length)
    return box_around(low, high, bulge)


@kernel
def strike_as_beam(world: State, shot: Shot, rule: Rule, leg: Leg, limit: float) -> Touch:
    """Strike in order of time and then of distance, until an actor stops the shot."""
    swing, stop = swing_of(world, shot, leg, limit), Touch(FAR, NONE)
    beam_of(world, shot).axis = shot.heading
    if not can_hit(world, shot, rule):
        return stop
    first = kept = gather_actors(world, box_of_swing(swing))
    for index in range(first, len(world.scratch.nearby)):
        slot = world.scratch.nearby[index].actor
        if may_strike(world, shot, rule, slot):
            time, point = sweep_beam(world, shot, slot, swing)
            if time == 0.0:  # of those that it lies across from the start, the nearest is first
                time = -1.0 / (1.0 + length(point - leg.start))
            if time != MISS:
                world.scratch.nearby[kept] = Touch(time, slot)
                kept += 1
    sort_nearby(world, first, kept)
    for index in range(first, kept):
        slot = world.scratch.nearby[index].actor
        time, point = sweep_beam(world, shot, slot, swing)
        if strike(world, shot, rule, Touch(tick_time(swing, time), slot), point):
            stop = Touch(time * limit, slot)
            break
    resize(world.scratch.nearby, first)
    return stop


@kernel
def length_of(world: State, shot: Shot) -> float:
    """As terrain leaves it."""
    rule = world.model.rules[shot.kind]
    reach = min(rule.body.length, LONGEST_CAST)
    if not meets_terrain(world, shot, rule):
        return reach
    ray = ray_from(shot.position, shot.heading, 0.0)
    return cast_at_terrain(world.terrain, ray, reach, bits(rule.body.passes), 1.0).time
