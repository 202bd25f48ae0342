"""One tick's travel of a swept sphere. The earliest contact wins."""

from arcshot.engine.compiler.dialect import bits, kernel
from arcshot.engine.events import Cause, What
from arcshot.engine.kernels.collision.actors import middle_of, time_of_hit
from arcshot.engine.kernels.collision.beams import strike_as_beam
from arcshot.engine.kernels.collision.grid import gather_actors, sort_nearby
from arcshot.engine.kernels.collision.rebounds import (
    incident_at,
    meets_terrain,
    rebound,
    report_wall,
    terrain_ends,
)
from arcshot.engine.kernels.collision.striking import can_hit, strike_in_turn, would_strike
from arcshot.engine.kernels.collision.terrain import LEAVING, NO_WALL, Leg, Wall, time_in_tick
from arcshot.engine.kernels.collision.wards import first_ward, meet_ward
from arcshot.engine.kernels.math.geometry import MISS
from arcshot.engine.kernels.math.vectors import ZERO, along, box_around, dot, length, unit
from arcshot.engine.kernels.motion.clocks import radius_against_terrain, radius_of
from arcshot.engine.kernels.motion.following import carry_of
from arcshot.engine.kernels.motion.rounding import creeps, move_ahead
from arcshot.engine.kernels.reactions.incidents import Incident, incident_of
from arcshot.engine.kernels.solids.penetration import OPEN_AIR, Stretch, next_stretch, pay
from arcshot.engine.kernels.solids.poses import carry_by
from arcshot.engine.kernels.solids.sweeps import first_mover, first_solid, surface_of
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NONE, SKIN
from arcshot.engine.state.model import Rule
from arcshot.engine.state.scratch import Touch
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State

MAX_LEGS = 8  # in one tick; a shot wedged in a corner waits there
MAX_STRETCHES = 64  # the same, for a shot that passes through materials at a cost
GRAZING = 0.001  # of a move: one that presses on a wall no more than this is not crushed


@kernel
def is_dithered(world: State, shot: Shot) -> bool:
    """Minecraft's cubes have batched moves too, which must agree with these."""
    return creeps(shot) and world.model.rules[shot.kind].body.contact in ("sphere", "box")


@kernel
def advance(world: State, shot: Shot, carry: Vec, share: float) -> None:
    move_ahead(shot, shot.speed * share, world.scratch.dither, is_dithered(world, shot))
    if dot(carry, carry) > 0.0:
        shot.position = along(shot.position, carry, share)


@kernel
def strike_along(world: State, shot: Shot, rule: Rule, leg: Leg, limit: float) -> Touch:
    if rule.body.length > 0.0:
        return strike_as_beam(world, shot, rule, leg, limit)
    if not can_hit(world, shot, rule):
        return Touch(FAR, NONE)
    swept = box_around(leg.start, leg.start + leg.move, leg.radius + SKIN)
    first = kept = gather_actors(world, swept)
    for index in range(first, len(world.scratch.nearby)):
        slot, time = world.scratch.nearby[index].actor, MISS
        if would_strike(world, shot, rule, slot):
            time = time_of_hit(world, world.actors[slot], leg)
        if time <= limit:
            world.scratch.nearby[kept] = Touch(time, slot)
            kept += 1
    sort_nearby(world, first, kept)
    return strike_in_turn(world, shot, first, leg)


@kernel
def stopped_by(world: State, shot: Shot, slot: int, time: float) -> Incident:
    place = shot.position
    if world.model.rules[shot.kind].body.length > 0.0:
        place = world.log.hits[world.scratch.last_strike].position
    normal = unit(place - middle_of(world.actors[slot]), -shot.heading)
    return Incident(Cause.ACTOR, slot, NONE, place, normal, time, NONE)


@kernel
def stand_still(world: State, shot: Shot, rule: Rule) -> Incident:
    """Strike what the shot overlaps. Terrain and wards wait for its first move."""
    leg = Leg(shot.position, ZERO, radius_of(world, shot), 1.0)
    stop = strike_along(world, shot, rule, leg, 1.0)
    if stop.actor == NONE:
        return incident_of(shot, NONE, NONE)
    return stopped_by(world, shot, stop.actor, stop.time)


@kernel
def wait_in_corner(world: State, shot: Shot, rule: Rule, left: float) -> Incident:
    """A solid that reaches a wedged shot takes it along, and crushes it against any other."""
    radius = radius_against_terrain(rule, radius_of(world, shot))
    passes, movers = bits(rule.body.passes) | rule.costly, world.terrain.movers
    pusher = first_mover(movers, Leg(shot.position, ZERO, radius, left), passes, 0.0, NONE)
    if pusher.time == MISS:
        return incident_of(shot, NONE, NONE)
    left *= 1.0 - pusher.time
    push = carry_by(movers.bodies[pusher.mover], shot.position, 1.0 - left)
    leg = Leg(shot.position, push, radius, left)
    wall = first_solid(world, rule, leg, -GRAZING * length(push), pusher.mover)
    shot.position = along(shot.position, push, min(wall.time, 1.0))
    if wall.time == MISS:
        return incident_of(shot, NONE, NONE)
    return incident_at(shot, Cause.TERRAIN, wall, time_in_tick(leg, wall.time))


@kernel
def pay_for(world: State, shot: Shot, stretch: Stretch, limit: float, time: float) -> Incident:
    """Take the cost of a leg that was flown up to `limit`. Out of power, the shot lodges."""
    spent = stretch.rate > 0.0 and limit >= shot.power / stretch.rate
    if spent or not pay(shot, stretch.rate * limit):
        inside = Wall(limit, -shot.heading, stretch.inside.material, stretch.inside.mover)
        return incident_at(shot, Cause.TERRAIN, inside, time)
    if stretch.end.time == limit and stretch.end.normal != ZERO:
        report_wall(world, shot, What.PENETRATED, stretch.end)
        if not pay(shot, stretch.toll):
            return incident_at(shot, Cause.TERRAIN, stretch.end, time)
    return incident_of(shot, NONE, NONE)


@kernel
def travel_as_sphere(world: State, shot: Shot, rule: Rule) -> Incident:
    radius, carry, left = radius_of(world, shot), carry_of(world, shot, rule), 1.0
    core_radius = radius_against_terrain(rule, radius)
    for _ in range(MAX_STRETCHES if rule.costly else MAX_LEGS):
        leg = Leg(shot.position, along(carry, shot.heading, shot.speed) * left, radius, left)
        wall, stretch, ends, limit = NO_WALL, OPEN_AIR, terrain_ends(world, shot, rule), 1.0
        low = leg.start.y + min(leg.move.y, 0.0) <= rule.ground
        if (low or rule.rough) and meets_terrain(world, shot, rule):
            # Resting on a wall counts, for a shot that a wall would end.
            leaving = LEAVING * world.settings.dt if ends else 0.0
            core = Leg(leg.start, leg.move, core_radius, left)
            wall = first_solid(world, rule, core, leaving, NONE)
            if rule.costly:
                stretch = next_stretch(world.terrain, rule, leg)
                limit = min(stretch.end.time, shot.power / stretch.rate if stretch.rate else 1.0)
        sphere = first_ward(world, shot, rule, leg)
        limit = min(min(wall.time, sphere.time), min(limit, 1.0))
        stop = strike_along(world, shot, rule, leg, limit)
        advance(world, shot, carry, left * min(stop.time, limit))
        if stop.actor != NONE:
            return stopped_by(world, shot, stop.actor, time_in_tick(leg, stop.time))
        left *= 1.0 - limit
        if rule.costly:
            lodging = pay_for(world, shot, stretch, limit, 1.0 - left)
            if lodging.trigger != NONE:
                return lodging
        if sphere.time == limit:
            cause = meet_ward(world, shot, world.scratch.wards[sphere.actor])
            if cause != NONE:
                return incident_at(shot, cause, NO_WALL, 1.0 - left)
        elif wall.time != limit:
            if limit == 1.0:
                return incident_of(shot, NONE, NONE)
        elif ends:
            return incident_at(shot, Cause.TERRAIN, wall, 1.0 - left)
        else:
            carry = along(carry, wall.normal, max(-dot(carry, wall.normal), 0.0))
            rest = Leg(shot.position, shot.heading * (shot.speed * left), core_radius, left)
            rebound(world, shot, wall, surface_of(world.terrain.movers, wall, rest), 1.0 - left)
    if len(world.terrain.movers.bodies) and meets_terrain(world, shot, rule):
        return wait_in_corner(world, shot, rule, left)
    return incident_of(shot, NONE, NONE)
