"""Reactions that reach actors and shots at a distance: areas, blasts and teleports."""

from math import inf

from arcshot.engine.events import What
from arcshot.engine.jit.arithmetic import bits, round_down, scramble
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import resize
from arcshot.engine.kernels.actors import box_of
from arcshot.engine.kernels.grid import gather_actors, sort_nearby
from arcshot.engine.kernels.neighbours import EMPTY, FIRST, index_shots, next_neighbour
from arcshot.engine.kernels.phases import radius_of
from arcshot.engine.kernels.reports import report, report_hit
from arcshot.engine.kernels.terrain import in_sight
from arcshot.engine.kernels.vectors import (
    ROUNDING,
    UP,
    ZERO,
    Draw,
    along,
    box_around,
    length,
    magnitude,
    one_of,
    random_bearing,
    separation,
    unit,
)
from arcshot.engine.layout import Vec
from arcshot.engine.state import FAR, NONE, PUSHED, Act, Box, Shot, State

EYE_HEIGHT = 0.85  # of a shot's box: where a blast pushes it
MAX_SAMPLES = 8.0  # along each side of a victim


@kernel
def cube_of(world: State, shot: Shot) -> Box:
    """A shot's box. A sphere's is centred on its position, and the others stand on theirs."""
    radius = radius_of(world, shot)
    standing = world.rules[shot.kind].body.contact != "sphere"
    middle = along(shot.position, UP, radius if standing else 0.0)
    return box_around(middle, middle, radius)


@kernel
def set_velocity(shot: Shot, velocity: Vec) -> None:
    shot.heading, shot.speed = unit(velocity, shot.heading), length(velocity)


@kernel
def victims_near(world: State, centre: Vec, reach: float, layers: int, spared: int) -> int:
    """Push the actors whose boxes overlap a cube onto `nearby`, in order of slot."""
    cube = box_around(centre, centre, reach)
    first = kept = gather_actors(world, cube)
    for index in range(first, len(world.nearby)):
        touch = world.nearby[index]
        actor = world.actors[touch.actor]
        wanted = actor.layers & layers != 0 and touch.actor != spared and not actor.sensor
        if wanted and separation(box_of(actor), cube) < 0.0:
            world.nearby[kept] = touch
            kept += 1
    resize(world.nearby, kept)
    sort_nearby(world, first)
    return first


@kernel
def damage_area(world: State, shot: Shot, act: Act, centre: Vec) -> None:
    area, reach = act.area, act.area.radius * shot.power
    spared = shot.shooter if area.spares_shooter else NONE
    first = victims_near(world, centre, reach, bits(area.layers), spared)
    for index in range(first, len(world.nearby)):
        slot = world.nearby[index].actor
        distance, damage = length(world.actors[slot].feet - centre), area.damage * shot.power
        if area.shape == "sphere" and distance > reach:
            continue
        if area.falloff == "inverse" and damage != 0.0:
            # A distance that 32-bit positions cannot tell from zero is zero.
            damage *= reach / distance if distance > ROUNDING * magnitude(centre) else inf
        hit = report_hit(world, world.log.hits, shot, slot, centre)
        hit.damage, hit.reaction = damage, act.index
    resize(world.nearby, first)


@kernel
def exposure_of(world: State, box: Box, centre: Vec) -> float:
    """The share of a lattice of points in the box that can see the centre."""
    if not len(world.terrain.solids):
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
                seen += 1 if in_sight(world.terrain, point, centre) else 0
                points += 1
    return float(seen) / float(points)


@kernel
def push_shots(world: State, shot: Shot, act: Act, centre: Vec) -> None:
    reach = 2.0 * act.blast.strength
    around = box_around(centre, centre, reach)
    index_shots(world, FAR)
    cursor = next_neighbour(world, around, EMPTY, FIRST)
    while cursor.entry != NONE:
        other = world.neighbours[cursor.entry].shot
        nearness = 1.0 - length(other.position - centre) / reach
        if nearness >= 0.0 and other.id != shot.id:
            box = cube_of(world, other)
            eye = Vec(other.position.x, box.low.y, other.position.z)
            away = unit(along(eye, UP, EYE_HEIGHT * (box.high.y - box.low.y)) - centre, ZERO)
            push = away * (act.blast.push * nearness * exposure_of(world, box, centre))
            set_velocity(other, along(other.heading * other.speed, push, world.dt))
            other.clearance = PUSHED
            notice = report(world, shot, What.PUSHED, NONE)
            notice.other, notice.vector, notice.reaction = other.id, push, act.index
        cursor = next_neighbour(world, around, EMPTY, cursor)


@kernel
def blast(world: State, shot: Shot, act: Act, centre: Vec) -> None:
    strength, owner = act.blast.strength, shot.shooter if act.blast.owner == "shooter" else NONE
    if act.blast.at == "target" and shot.target != NONE:
        centre = world.actors[shot.target].feet
    notice = report(world, shot, What.BLAST, owner)
    notice.position, notice.value, notice.reaction = centre, strength, act.index
    if strength == 0.0:
        return
    first = victims_near(world, centre, 2.0 * strength + 1.0, bits(act.blast.layers), owner)
    for index in range(first, len(world.nearby)):
        slot = world.nearby[index].actor
        nearness = 1.0 - length(world.actors[slot].feet - centre) / (2.0 * strength)
        if nearness >= 0.0:
            hit = report_hit(world, world.log.hits, shot, slot, centre)
            hit.reaction = act.index
            hit.exposure = exposure_of(world, box_of(world.actors[slot]), centre)
            force = nearness * hit.exposure
            hit.damage = round_down(7.0 * strength * (force * force + force) + 1.0)
    resize(world.nearby, first)
    if act.blast.push > 0.0:
        push_shots(world, shot, act, centre)


@kernel
def teleport(world: State, shot: Shot, act: Act, slot: int) -> None:
    if slot == NONE or not world.actors[slot].layers & bits(act.teleport.layers):
        return
    actor, move, key = world.actors[slot], act.teleport, scramble(shot.id, world.tick)
    centre = shot.position if shot.shooter == NONE else world.actors[shot.shooter].feet
    place = along(centre, random_bearing(world, key, Draw.BEARING), move.distance)
    if move.separate_bearings:
        other = along(centre, random_bearing(world, key, Draw.FACING), move.distance)
        place = Vec(other.x, place.y, place.z)
    height = move.lowest + one_of(world, key, Draw.HEIGHT, max(move.highest - move.lowest, 0) + 1)
    actor.destination = Vec(place.x, place.y if world.flat else float(height), place.z)
    actor.arriving, world.arrivals = True, True
    notice = report(world, shot, What.TELEPORTED, slot)
    notice.position, notice.vector, notice.reaction = centre, actor.destination, act.index
    hit = report_hit(world, world.log.hits, shot, slot, shot.position)
    hit.damage, hit.reaction = move.damage, act.index
