"""Actors' handles and shapes, and whom a shot may strike."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import kernel, lane_kernel, least, most
from arcshot.engine.events import NOBODY
from arcshot.engine.kernels.collision.terrain import Leg
from arcshot.engine.kernels.math.angles import angle
from arcshot.engine.kernels.math.geometry import MISS, first_touch, gap_to
from arcshot.engine.kernels.math.vectors import (
    FORWARD,
    ROUNDING,
    TINY,
    UP,
    ZERO,
    all_axes,
    along,
    dot,
    magnitude,
)
from arcshot.engine.layout import Vec
from arcshot.engine.state.actors import SLOT_BITS, Actor, Hitbox
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.terrain import Solid
from arcshot.engine.state.world import State


class Nearest(NamedTuple):
    """The part of an actor that is nearest to a point."""

    gap: float  # negative inside
    normal: Vec
    damage: float  # its multiplier
    part: int


@kernel
def handle_of(world: State, slot: int) -> int:
    if slot == NONE:
        return NOBODY
    assert world.actors[slot].generation > 0  # so that no handle is 0, which hit memory relies on
    return world.actors[slot].generation << SLOT_BITS | slot


@kernel
def slot_of(handle: int) -> int:
    return NONE if handle == NOBODY else handle & ((1 << SLOT_BITS) - 1)


@kernel
def is_actor(world: State, handle: int) -> bool:
    slot = slot_of(handle)
    if slot == NONE or slot >= len(world.actors):
        return False
    return world.actors[slot].present and handle_of(world, slot) == handle


@kernel
def middle_of(actor: Actor) -> Vec:
    return Vec(actor.feet.x, actor.feet.y + actor.lift, actor.feet.z)


@kernel
def anchor_of(actor: Actor, from_feet: bool) -> Vec:
    return actor.feet if from_feet else middle_of(actor)


@kernel
def aim_lift(actor: Actor, rule: Rule) -> Vec:
    """What the actor's own height adds to a kind's aim point."""
    return UP * (2.0 * actor.size.y * rule.homing.height_share)


@kernel
def box_of(actor: Actor) -> Box:
    return Box(middle_of(actor) - actor.size, middle_of(actor) + actor.size)


@lane_kernel
def core_of(actor: Actor) -> Vec:
    """Half the size of the box that its rounding surrounds."""
    return actor.size - all_axes(actor.rounding)


@lane_kernel
def against_core(actor: Actor, leg: Leg) -> Leg:
    """In the actor's own frame, so that its move counts as much as the shot's."""
    stride = actor.stride * leg.share
    start = leg.start - middle_of(actor) + stride
    return Leg(start, leg.move - stride, leg.radius + actor.rounding, leg.share)


@kernel
def time_of_touch(actor: Actor, leg: Leg) -> float:
    core = core_of(actor)
    start, move, radius, _ = against_core(actor, leg)
    return first_touch(Solid("box", 0, -core, core, ZERO), start, move, radius).time


@lane_kernel
def may_touch(actor: Actor, leg: Leg) -> bool:
    """False only if `time_of_touch` would find none. It takes no root and no branch.

    The distance is convex in time, so its tangent near the closest approach lies below all of it.
    """
    core = core_of(actor)
    start, move, radius, _ = against_core(actor, leg)
    approach = -dot(start - least(most(start, -core), core), move)
    time = least(most(approach, 0.0) / most(dot(move, move), TINY), 1.0)
    closest = along(start, move, time)
    away = closest - least(most(closest, -core), core)
    # The tangent's lower end and the radius, each times the distance there.
    square, slope = dot(away, away), dot(away, move)
    lowest = square + least(slope * (1.0 - time), -slope * time)
    radius += 4.0 * ROUNDING * (magnitude(start) + magnitude(move))
    return lowest * abs(lowest) <= radius * radius * square


@kernel
def hitbox_count(actor: Actor) -> int:
    return max(actor.hitbox_count, 1)


@kernel
def hitbox_of(world: State, actor: Actor, index: int) -> Hitbox:
    """Placed from the actor's middle. An actor without parts has one: itself."""
    if actor.hitbox_count:
        return world.hitboxes[actor.first_hitbox + index]
    core = core_of(actor)
    return Hitbox(Solid("box", 0, -core, core, ZERO), actor.rounding, 1.0, NONE)


@kernel
def turned(world: State, vector: Vec, yaw: float) -> Vec:
    """To the right, as actors turn."""
    if yaw == 0.0:
        return vector
    turn = angle(yaw)
    x, ahead = vector.x, vector.y if world.settings.flat else vector.z
    x, ahead = x * turn.cos + ahead * turn.sin, ahead * turn.cos - x * turn.sin
    return Vec(x, ahead, vector.z) if world.settings.flat else Vec(x, vector.y, ahead)


@kernel
def offset_from(actor: Actor, point: Vec, time: float) -> Vec:
    """From where its middle is at a time in the tick."""
    return along(point - middle_of(actor), actor.stride, 1.0 - time)


@kernel
def first_hitbox(world: State, actor: Actor, offset: Vec, move: Vec, radius: float) -> float:
    """When a sphere that starts at `offset` from the actor's middle first touches any."""
    start, way, time = turned(world, offset, -actor.yaw), turned(world, move, -actor.yaw), MISS
    for index in range(hitbox_count(actor)):
        hitbox = hitbox_of(world, actor, index)
        time = min(time, first_touch(hitbox.core, start, way, radius + hitbox.radius).time)
    return time


@kernel
def time_of_hit(world: State, actor: Actor, leg: Leg) -> float:
    """As `time_of_touch`, which knows only the box round an actor's parts."""
    time = time_of_touch(actor, leg)
    if time == MISS or not actor.hitbox_count:
        return time
    offset, move = (
        offset_from(actor, leg.start, 1.0 - leg.share),
        along(leg.move, actor.stride, -leg.share),
    )
    return first_hitbox(world, actor, offset, move, leg.radius)


@kernel
def nearest_hitbox(world: State, actor: Actor, offset: Vec) -> Nearest:
    """To a point at `offset` from the actor's middle. Ties go to the first."""
    point, nearest = turned(world, offset, -actor.yaw), Nearest(FAR, UP, 1.0, NONE)
    for index in range(hitbox_count(actor)):
        hitbox = hitbox_of(world, actor, index)
        core = hitbox.core
        if world.settings.flat and core.shape == "box":  # so that the way out is never along z
            core = Solid("box", 0, along(core.a, FORWARD, -FAR), along(core.b, FORWARD, FAR), ZERO)
        gap = gap_to(core, point)
        if gap.distance - hitbox.radius < nearest.gap:
            nearest = Nearest(gap.distance - hitbox.radius, gap.normal, hitbox.damage, hitbox.part)
    normal = turned(world, nearest.normal, actor.yaw)
    return Nearest(nearest.gap, normal, nearest.damage, nearest.part)


@kernel
def is_hostile(world: State, slot: int, shooter: int, team: int) -> bool:
    return slot != shooter and (team == 0 or team != world.actors[slot].team)


@kernel
def may_strike(world: State, shot: Shot, rule: Rule, slot: int) -> bool:
    if world.actors[slot].layers & shot.strikes == 0:
        return False
    if is_hostile(world, slot, shot.shooter, shot.team):
        return rule.body.hits_enemies
    return rule.body.hits_shooter if slot == shot.shooter else rule.body.friendly_fire
