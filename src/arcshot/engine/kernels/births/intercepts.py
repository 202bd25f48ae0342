"""Aiming so as to meet a target: `lead` and `lob`.

A throw is judged by rehearsing it, with the very functions that will fly the shot. So whatever
changes its speed is allowed for, and so is the tick's own rounding. Turning and homing are not.
"""

from math import sqrt
from typing import NamedTuple

from arcshot.engine.compiler.dialect import kernel, shot_in
from arcshot.engine.kernels.math.angles import angle
from arcshot.engine.kernels.math.frames import facing, resolved
from arcshot.engine.kernels.math.vectors import (
    FORWARD,
    TINY,
    UP,
    ZERO,
    along,
    dot,
    length,
    level,
    unit,
)
from arcshot.engine.kernels.motion.forces import apply_forces
from arcshot.engine.kernels.motion.phases import MAX_SPEED, load_phase
from arcshot.engine.kernels.motion.propulsion import set_velocity
from arcshot.engine.kernels.patterns.steps import drag_by_air
from arcshot.engine.kinds.launch import Lob
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NEVER, NONE
from arcshot.engine.state.shots import Flag, Shot
from arcshot.engine.state.world import State

HORIZON = 60.0  # s: no longer flight is rehearsed,
LONGEST_REHEARSAL = 20_000.0  # nor more ticks
CLOSE_ENOUGH = 2e-5  # a miss, as a share of the distance
SLOWEST = 1e-6  # m per tick: a speed from which others can be reached by ratios
TICKS_PER_LAUNCH = 128  # rehearsed, which the budget counts as one more launch
CORRECTIONS = 12  # of a direction
BISECTIONS = 4  # of a bracket, before its ends are trusted to point at the root
MOST_GUESSES = 40


class Chase(NamedTuple):
    """What a shot must meet. Velocities are in metres per tick."""

    way: Vec  # to the aim point, now
    stride: Vec  # of that point
    carried: Vec  # the velocity that the shot inherits
    falls: bool  # whether gravity is allowed for
    lobbed: bool


class Passing(NamedTuple):
    """How things stand when the shot draws level with its aim point, or never will."""

    flown: Vec
    miss: Vec  # from the shot to the aim point


class Throw(NamedTuple):
    bearing: Vec
    rise: float  # the sine of its pitch
    speed: float


@kernel
def heading_of(throw: Throw) -> Vec:
    return along(UP * throw.rise, throw.bearing, sqrt(max(1.0 - throw.rise * throw.rise, 0.0)))


@kernel
def pass_in_vacuum(
    chase: Chase, start: Vec, velocity: Vec, axis: Vec, gravity: float, limit: float
) -> Passing:
    # After n ticks it has fallen g n (n + 1) / 2, so it draws level when a n² + b n = gap.
    a, gap = -0.5 * gravity * axis.y, dot(chase.way - start, axis)
    b = dot(velocity - chase.stride, axis) + a
    divisor = b + sqrt(b * b + 4.0 * a * gap)
    ticks = min(max(2.0 * gap / divisor, 0.0), limit) if divisor > 0.0 else limit
    flown = along(start + velocity * ticks, UP, -0.5 * gravity * ticks * (ticks + 1.0))
    return Passing(flown, along(chase.way, chase.stride, ticks) - flown)


@kernel
def stand_in_for(world: State, shot: Shot, heading: Vec, speed: float) -> Shot:
    double = shot_in(world.rehearsal, 0)
    double.kind, double.born, double.target, double.flags = shot.kind, 0, NONE, Flag.ASTRAY
    double.expires, double.next_pulse, double.due, double.path = NEVER, NEVER, 0, 0.0
    double.heading, double.speed, double.launch_speed = heading, speed, speed
    double.frame = facing(heading, world.settings.flat)
    return double


@kernel
def rehearse(
    world: State, shot: Shot, chase: Chase, heading: Vec, speed: float, axis: Vec
) -> Passing:
    rule, dt = world.model.rules[shot.kind], world.settings.dt
    limit = min(HORIZON * world.settings.hz, LONGEST_REHEARSAL)
    if not chase.lobbed:
        limit = min(limit, float(shot.expires - shot.born))
    start, velocity = heading * rule.launch.offset, along(chase.carried, heading, speed)
    if rule.in_vacuum:
        gravity = rule.motion.gravity * dt * dt if chase.falls else 0.0
        return pass_in_vacuum(chase, start, velocity, axis, gravity, limit)
    double, flown, miss = stand_in_for(world, shot, heading, speed), start, chase.way - start
    set_velocity(double, velocity)
    for tick in range(1, int(limit) + 1):
        if tick % TICKS_PER_LAUNCH == 1:
            world.scratch.launches += 1
        if tick > double.due or rule.last_mark >= 0.0:
            load_phase(world, double, tick)
            double.gravity = double.gravity if chase.falls else 0.0
        drag_by_air(world, double, rule)
        apply_forces(world, double, rule, ZERO)
        double.path += double.speed
        move = double.heading * double.speed
        gap, closing = dot(miss, axis), dot(move - chase.stride, axis)
        share = max(gap / closing, 0.0) if closing > max(gap, TINY) else 1.0
        flown, miss = along(flown, move, share), along(miss, chase.stride - move, share)
        if share < 1.0 or (chase.lobbed and miss.y > 0.0 and move.y < min(chase.stride.y, 0.0)):
            break
    return Passing(flown, miss)


@kernel
def corrected(axis: Vec, passing: Passing) -> Vec:
    aside = resolved(axis, passing.miss).aside
    return unit(along(aside, axis, max(dot(passing.flown, axis), length(aside))), axis)


@kernel
def lead_direction(world: State, shot: Shot, chase: Chase) -> Vec:
    """The nearest miss, if it cannot be met."""
    axis = best = unit(chase.way, shot.heading)
    nearest = FAR
    for _ in range(CORRECTIONS):
        passing = rehearse(world, shot, chase, axis, shot.speed, axis)
        if length(passing.miss) < nearest:
            best, nearest = axis, length(passing.miss)
        if nearest <= CLOSE_ENOUGH * length(chase.way):
            break
        axis = corrected(axis, passing)
    return best


@kernel
def overshoot(world: State, shot: Shot, chase: Chase, throw: Throw) -> float:
    """From -1 to 1: positive if it passes over the aim point, and negative if it falls short."""
    miss = rehearse(world, shot, chase, heading_of(throw), throw.speed, throw.bearing).miss
    over = -miss.y - max(dot(miss, throw.bearing), 0.0)
    return over / (abs(over) + length(chase.way))


@kernel
def throw_between(world: State, shot: Shot, chase: Chase, short: Throw, long: Throw) -> Throw:
    """The root between two throws, by halving and then by the Illinois method."""
    under, over = overshoot(world, shot, chase, short), overshoot(world, shot, chase, long)
    throw, last = long, 0.0
    for guess in range(MOST_GUESSES):
        share = 0.5 if guess < BISECTIONS else under / min(under - over, -TINY)
        speed = short.speed + share * (long.speed - short.speed)
        if long.speed > 2.0 * short.speed:
            speed = sqrt(short.speed * long.speed)
        throw = Throw(short.bearing, short.rise + share * (long.rise - short.rise), speed)
        error = overshoot(world, shot, chase, throw)
        if abs(error) < CLOSE_ENOUGH:
            break
        stuck = 0.5 if error * last > 0.0 and guess >= BISECTIONS else 1.0
        if error < 0.0:
            short, under, over = throw, error, over * stuck
        else:
            long, over, under = throw, error, under * stuck
        last = error
    return throw


@kernel
def farthest_throw(world: State, shot: Shot, chase: Chase, flat: Throw, steep: Throw) -> Throw:
    """Of the pitches between two, the first found that overshoots; else the one least short."""
    low, high, best = flat.rise, steep.rise, flat
    for _ in range(MOST_GUESSES // 2):
        lower = Throw(flat.bearing, low + 0.4 * (high - low), flat.speed)
        higher = Throw(flat.bearing, low + 0.6 * (high - low), flat.speed)
        below, above = overshoot(world, shot, chase, lower), overshoot(world, shot, chase, higher)
        if below < above:
            low, best = lower.rise, higher
        else:
            high, best = higher.rise, lower
        if max(below, above) > 0.0:
            break
    return best


@kernel
def solve_pitch(world: State, shot: Shot, chase: Chase, wanted: Throw, limits: Lob) -> Throw:
    """The arc on the same side of 45° as the pitch wanted, or the other if only that is allowed."""
    flat = Throw(wanted.bearing, angle(limits.min_pitch).sin, wanted.speed)
    steep = Throw(wanted.bearing, angle(limits.max_pitch).sin, wanted.speed)
    when_flat = overshoot(world, shot, chase, flat)
    when_steep = overshoot(world, shot, chase, steep)
    if min(when_flat, when_steep) > 0.0:
        return flat if when_flat < when_steep else steep
    if when_flat > 0.0:
        return throw_between(world, shot, chase, steep, flat)
    if when_steep > 0.0:
        return throw_between(world, shot, chase, flat, steep)
    farthest = farthest_throw(world, shot, chase, flat, steep)
    if overshoot(world, shot, chase, farthest) <= 0.0:
        return farthest
    return throw_between(world, shot, chase, steep if wanted.rise > sqrt(0.5) else flat, farthest)


@kernel
def solve_throw(world: State, shot: Shot, chase: Chase, bearing: Vec, limits: Lob) -> Throw:
    """Keep the pitch if a speed within the limits reaches; else take the limit and find a pitch."""
    rise = min(max(shot.heading.y, angle(limits.min_pitch).sin), angle(limits.max_pitch).sin)
    fastest = min(limits.max_speed, MAX_SPEED) * world.settings.dt
    fast = Throw(bearing, rise, fastest)
    slow = Throw(bearing, rise, min(max(limits.min_speed * world.settings.dt, SLOWEST), fastest))
    if overshoot(world, shot, chase, fast) < 0.0:
        return solve_pitch(world, shot, chase, fast, limits)
    if overshoot(world, shot, chase, slow) > 0.0:
        return solve_pitch(world, shot, chase, slow, limits)
    return throw_between(world, shot, chase, slow, fast)


@kernel
def solve_lob(world: State, shot: Shot, chase: Chase, limits: Lob) -> Throw:
    throw = solve_throw(world, shot, chase, unit(level(chase.way), FORWARD), limits)
    for _ in range(CORRECTIONS):
        passing = rehearse(world, shot, chase, heading_of(throw), throw.speed, throw.bearing)
        aside = level(resolved(throw.bearing, passing.miss).aside)
        # One that falls short anyway need not be exactly in line.
        if length(aside) <= 10.0 * CLOSE_ENOUGH * length(chase.way) + 0.1 * length(passing.miss):
            break
        bearing = corrected(throw.bearing, Passing(passing.flown, aside))
        throw = solve_throw(world, shot, chase, bearing, limits)
    return throw
