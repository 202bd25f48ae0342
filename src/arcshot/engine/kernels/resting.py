"""Clearances for wide shots, which always cover actors that they have struck already.

The grid cannot clear such a shot, so it would take the serial pass in every tick.
"""

from arcshot.engine.compiler.dialect import kernel, least, most, resize
from arcshot.engine.kernels.collision.grid import MAX_SLACK, REACH, beyond, gather_actors
from arcshot.engine.kernels.collision.striking import ignored_until
from arcshot.engine.kernels.loops.screening import TRUSTED, room_apart_from_actors
from arcshot.engine.kernels.math.vectors import ROUNDING, ZERO, box_around, length
from arcshot.engine.kernels.motion.phases import is_serial
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State

TICKS_AHEAD = 16.0  # for which actors are looked for


@kernel
def is_wide(world: State, shot: Shot, rule: Rule) -> bool:
    return rule.reach > (REACH - MAX_SLACK) * world.grid.cell and not is_serial(shot)


@kernel
def give_room(world: State, shot: Shot, rule: Rule) -> None:
    """For a shot whose next tick has been planned. It will wake when it is due, if not before."""
    here, reach = shot.position, rule.reach + world.scratch.margin
    nearest = reach + TICKS_AHEAD * (shot.speed + world.scratch.drift)
    first = gather_actors(world, box_around(here, here, nearest))
    for index in range(first, len(world.scratch.nearby)):
        slot = world.scratch.nearby[index].actor
        distance = length(most(beyond(world.scratch.hulls[slot], here), ZERO))
        if distance < nearest and ignored_until(world, shot, rule, slot) < shot.due:
            nearest = distance
    resize(world.scratch.nearby, first)
    room = room_apart_from_actors(world, shot, rule, shot.path, here.y)
    if here.y >= room.floor:
        shot.clearance = least(room.gap, TRUSTED * (nearest - reach) - 4.0 * ROUNDING * reach)
        shot.floor = room.floor
