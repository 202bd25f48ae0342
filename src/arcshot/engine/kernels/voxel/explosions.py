"""Minecraft's explosion, which a `blast` without a `damage` is: its cover, damage and push."""

from arcshot.engine.compiler.dialect import kernel, round_down
from arcshot.engine.events import Hit, What
from arcshot.engine.kernels.collision.actors import box_of
from arcshot.engine.kernels.collision.terrain import has_solids, in_sight
from arcshot.engine.kernels.math.vectors import UP, ZERO, along, box_around, length, unit
from arcshot.engine.kernels.motion.detours import keep_previous
from arcshot.engine.kernels.motion.propulsion import set_velocity
from arcshot.engine.kernels.solids.rays import cast_at_movers
from arcshot.engine.kernels.solids.trees import ray_from
from arcshot.engine.kernels.storage.reports import report
from arcshot.engine.kernels.voxel.neighbours import (
    EMPTY,
    FIRST,
    index_shots,
    next_neighbour,
    shot_of,
)
from arcshot.engine.kernels.voxel.shape import cube_of
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NONE, SKIN
from arcshot.engine.state.model import ReactionRule
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.shots import PUSHED, Shot
from arcshot.engine.state.terrain import Terrain
from arcshot.engine.state.world import State

MINECRAFT_EYE_HEIGHT = 0.85  # of a shot's box: where a blast pushes it
MAX_SAMPLES = 8.0  # along each side of a victim


@kernel
def strength_of(reaction: ReactionRule) -> float:
    """Half of a blast's reach."""
    radius = reaction.blast.radius
    return reaction.blast.strength if radius is None else 0.5 * radius


@kernel
def sees(terrain: Terrain, point: Vec, centre: Vec, time: float) -> bool:
    if len(terrain.movers.bodies):
        ray, distance = ray_from(centre, unit(point - centre, UP), 0.0), length(point - centre)
        if cast_at_movers(terrain.movers, ray, max(distance - SKIN, 0.0), 0, time).material != NONE:
            return False
    return in_sight(terrain, point, centre)


@kernel
def exposure_of(world: State, box: Box, centre: Vec, time: float) -> float:
    """The share of a lattice of points in the box that can see the centre."""
    if not has_solids(world.terrain):
        return 1.0
    size = box.high - box.low
    steps = min(size * 2.0 + Vec(1.0, 1.0, 1.0), Vec(MAX_SAMPLES, MAX_SAMPLES, MAX_SAMPLES))
    shift = Vec(1.0 - round_down(steps.x) / steps.x, 0.0, 1.0 - round_down(steps.z) / steps.z)
    corner = along(box.low, shift, 0.5)
    seen, points = 0, 0
    for x in range(int(steps.x) + 1):
        for y in range(int(steps.y) + 1):
            for z in range(int(steps.z) + 1):
                share = Vec(float(x) / steps.x, float(y) / steps.y, float(z) / steps.z)
                point = corner + Vec(size.x * share.x, size.y * share.y, size.z * share.z)
                seen += 1 if sees(world.terrain, point, centre, time) else 0
                points += 1
    return float(seen) / float(points)


@kernel
def push_shots(world: State, shot: Shot, reaction: ReactionRule, centre: Vec, time: float) -> None:
    reach = 2.0 * strength_of(reaction)
    around = box_around(centre, centre, reach)
    index_shots(world, FAR)
    cursor = next_neighbour(world, around, EMPTY, FIRST)
    while cursor.entry != NONE:
        other = shot_of(world.voxel.neighbours[cursor.entry])
        nearness = 1.0 - length(other.position - centre) / reach
        if nearness >= 0.0 and other.id != shot.id:
            box = cube_of(world, other)
            eye = Vec(other.position.x, box.low.y, other.position.z)
            away = unit(
                along(eye, UP, MINECRAFT_EYE_HEIGHT * (box.high.y - box.low.y)) - centre, ZERO
            )
            push = away * (reaction.blast.push * nearness * exposure_of(world, box, centre, time))
            keep_previous(world, other)
            set_velocity(other, along(other.heading * other.speed, push, world.settings.dt))
            other.clearance = PUSHED
            notice = report(world, shot, What.PUSHED, NONE)
            notice.other, notice.vector, notice.reaction = other.id, push, reaction.index
        cursor = next_neighbour(world, around, EMPTY, cursor)


@kernel
def hurt_as_minecraft(world: State, hit: Hit, strength: float, time: float) -> None:
    actor = world.actors[hit.actor_index]
    nearness = 1.0 - length(actor.feet - hit.position) / (2.0 * strength)
    hit.exposure = exposure_of(world, box_of(actor), hit.position, time)
    hit.damage = minecraft_explosion_damage(strength, nearness * hit.exposure)


@kernel
def minecraft_explosion_damage(strength: float, impact: float) -> float:
    """`impact` falls from 1 at the centre to 0 at twice the strength, times the exposure."""
    return round_down(7.0 * strength * (impact * impact + impact) + 1.0)
