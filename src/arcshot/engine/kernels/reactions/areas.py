"""The `area` and `teleport` reactions."""

from math import inf

from arcshot.engine.compiler.dialect import bits, kernel, resize, scramble
from arcshot.engine.events import What
from arcshot.engine.kernels.collision.actors import box_of
from arcshot.engine.kernels.collision.grid import gather_actors, sort_nearby
from arcshot.engine.kernels.math.chance import Draw, one_of, random_bearing
from arcshot.engine.kernels.math.vectors import (
    ROUNDING,
    along,
    box_around,
    length,
    magnitude,
    separation,
)
from arcshot.engine.kernels.storage.reports import report, report_hit
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.model import ReactionRule
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State


@kernel
def victims_near(world: State, centre: Vec, reach: float, layers: int, spared: int) -> int:
    """Push the actors whose boxes overlap a cube onto `nearby`, in order of slot."""
    cube = box_around(centre, centre, reach)
    first = kept = gather_actors(world, cube)
    for index in range(first, len(world.scratch.nearby)):
        touch = world.scratch.nearby[index]
        actor = world.actors[touch.actor]
        wanted = actor.layers & layers != 0 and touch.actor != spared and not actor.sensor
        if wanted and separation(box_of(actor), cube) < 0.0:
            world.scratch.nearby[kept] = touch
            kept += 1
    sort_nearby(world, first, kept)
    return first


@kernel
def damage_area(world: State, shot: Shot, reaction: ReactionRule, centre: Vec) -> None:
    area, reach = reaction.area, reaction.area.radius * shot.power
    spared = shot.shooter if area.spares_shooter else NONE
    first = victims_near(world, centre, reach, bits(area.layers), spared)
    for index in range(first, len(world.scratch.nearby)):
        slot = world.scratch.nearby[index].actor
        distance, damage = length(world.actors[slot].feet - centre), area.damage * shot.power
        if area.shape == "sphere" and distance > reach:
            continue
        if area.falloff == "inverse" and damage != 0.0:
            # A distance that 32-bit positions cannot tell from zero is zero.
            damage *= reach / distance if distance > ROUNDING * magnitude(centre) else inf
        hit = report_hit(world, world.log.hits, shot, slot, centre)
        hit.damage, hit.reaction = damage, reaction.index
    resize(world.scratch.nearby, first)


@kernel
def teleport(world: State, shot: Shot, reaction: ReactionRule, slot: int) -> None:
    if slot == NONE or not world.actors[slot].layers & bits(reaction.teleport.layers):
        return
    actor, move, key = world.actors[slot], reaction.teleport, scramble(shot.id, world.tick)
    centre = shot.position if shot.shooter == NONE else world.actors[shot.shooter].feet
    place = along(centre, random_bearing(world, key, Draw.BEARING), move.distance)
    if move.separate_bearings:
        other = along(centre, random_bearing(world, key, Draw.FACING), move.distance)
        place = Vec(other.x, place.y, place.z)
    height = move.lowest + one_of(world, key, Draw.HEIGHT, max(move.highest - move.lowest, 0) + 1)
    actor.destination = Vec(place.x, place.y if world.settings.flat else float(height), place.z)
    actor.arriving, world.arrivals = True, True
    notice = report(world, shot, What.TELEPORTED, slot)
    notice.position, notice.vector, notice.reaction = centre, actor.destination, reaction.index
    hit = report_hit(world, world.log.hits, shot, slot, shot.position)
    hit.damage, hit.reaction = move.damage, reaction.index
