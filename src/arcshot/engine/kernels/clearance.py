"""A closer look at a shot that has used up its clearance. Threads do this too, so it only reads."""

from arcshot.engine.jit.arithmetic import bits, least, most
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.kernels.actors import may_strike, time_of_touch
from arcshot.engine.kernels.geometry import MISS
from arcshot.engine.kernels.grid import Surroundings, overlap, surroundings_of
from arcshot.engine.kernels.terrain import Leg, Room, room_in_terrain
from arcshot.engine.kernels.vectors import all_axes, along, largest
from arcshot.engine.layout import Vec
from arcshot.engine.state import FAR, SHORT_PATH, Hull, Rule, Shot, State

TRUSTED = 0.98  # of a measured gap; the rest covers rounding as it is spent


@kernel
def misses_actors(world: State, shot: Shot, reach: float, around: Surroundings) -> bool:
    """For a move that passes too near an actor for a distance to settle it."""
    if TRUSTED * around.unlisted - reach <= shot.speed:
        return False
    move = shot.heading * shot.speed
    half = Vec(abs(move.x), abs(move.y), abs(move.z))
    swept = Hull(along(shot.position, move, 0.5), along(all_axes(reach), half, 0.51))
    for entry in range(world.grid.starts[around.cell], world.grid.starts[around.cell + 1]):
        slot = world.grid.entries[entry]
        if overlap(world.hulls[slot], swept) and may_strike(
            world, shot, world.rules[shot.kind], slot
        ) and time_of_touch(world.actors[slot], Leg(shot.position, move, reach, 1.0)) != MISS:
            return False
    return True


@kernel
def room_apart_from_actors(world: State, shot: Shot, rule: Rule, end: Vec, lowest: float) -> Room:
    # Rounding can at worst double a step as it is added to a long path.
    gap = (shot.mark - shot.path) * (1.0 if shot.mark <= SHORT_PATH else 0.5)
    floor = rule.ground
    if world.bounded:
        gap = least(gap, -largest(most(world.bounds.low - end, end - world.bounds.high)))
    if rule.rough:
        room = room_in_terrain(world.terrain, rule, end, shot.speed, lowest)
        gap, floor = least(gap, room.gap), most(floor, room.floor)
    if world.ward_count and bits(rule.body.warded_by):
        gap = -1.0
    return Room(TRUSTED * gap - shot.speed, floor)


@kernel
def needs_resolving(world: State, shot: Shot) -> bool:
    """Measure a marked shot's room afresh, and move it if that is all it lacked."""
    if world.tick >= shot.due:
        return True
    if shot.keep == 0.0:  # dead, as can be told without fetching its flags
        shot.clearance = FAR
        return False
    rule, end = world.rules[shot.kind], along(shot.position, shot.heading, shot.speed)
    lowest, reach = least(shot.position.y, end.y), rule.reach + world.margin
    gap, floor = room_apart_from_actors(world, shot, rule, end, lowest)
    if (gap <= 0.0) | (lowest < floor) | world.cautious:
        return True
    if lowest > world.ceiling + reach:
        floor = most(floor, world.ceiling + reach)
    else:
        around = surroundings_of(world, end)
        to_actors = TRUSTED * around.nearest - reach
        if to_actors <= shot.speed:
            if not shot.strikes:
                to_actors = FAR
            elif not misses_actors(world, shot, reach, around):
                return True
        gap = least(gap, to_actors)
    shot.position, shot.path = end, shot.path + shot.speed
    shot.clearance, shot.floor = gap, floor
    return False
