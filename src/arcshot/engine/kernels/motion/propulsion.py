"""One tick's change of a shot's velocity. The block loops and the serial pass both use these."""

from arcshot.engine.compiler.dialect import choose, fma, kernel, lane_kernel, least, most
from arcshot.engine.kernels.math.angles import Angle
from arcshot.engine.kernels.math.frames import resolved, squared, turned_any_way
from arcshot.engine.kernels.math.vectors import TINY, UP, along, length, unit
from arcshot.engine.layout import Vec
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shots import Shot


@kernel
def set_velocity(shot: Shot, velocity: Vec) -> None:
    shot.heading, shot.speed = unit(velocity, shot.heading), length(velocity)


@lane_kernel
def may_turn(shot: Shot, wanted: Vec) -> bool:
    return squared(resolved(shot.heading, wanted)) >= shot.stop_squared


@kernel
def turn(shot: Shot, rule: Rule, wanted: Vec) -> None:
    limit = Angle(rule.turn_sin, rule.turn_cos)
    shot.heading = turned_any_way(shot.frame, shot.heading, wanted, limit)


@lane_kernel
def accelerated(shot: Shot, drags: bool = True) -> float:
    return fma(shot.speed, shot.damping if drags else 1.0, shot.acceleration)


@lane_kernel
def bend(shot: Shot, speed: float, force: Vec) -> float:
    """Add a force to the velocity that this speed gives, and return the new speed."""
    speed = most(speed, 0.0)  # braking stops at rest
    velocity = along(force, shot.heading, speed)
    size = length(velocity)
    # Without a force the speed is kept to the bit, as exact ranges need.
    forced = abs(force.x) + abs(force.y) + abs(force.z) != 0.0
    shot.heading = choose(forced & (size > TINY), velocity * (1.0 / size), shot.heading)
    return choose(forced, size, speed)


@lane_kernel
def limited(shot: Shot, speed: float) -> float:
    # The least speed wins where the two limits cross.
    return choose(speed < shot.min_speed, shot.min_speed, least(speed, shot.max_speed))


@kernel
def propel(shot: Shot, force: Vec) -> None:
    """Drag and acceleration, then gravity and `force`, then the speed limits."""
    shot.speed = limited(shot, bend(shot, accelerated(shot), force - UP * shot.gravity))
