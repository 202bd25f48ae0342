"""Where each shot of a volley starts, and which way it faces."""

from math import sqrt
from typing import NamedTuple

from arcshot.engine.compiler.dialect import kernel, round_down
from arcshot.engine.events import NOBODY
from arcshot.engine.kernels.births.intercepts import (
    Chase,
    Throw,
    heading_of,
    lead_direction,
    solve_lob,
)
from arcshot.engine.kernels.collision.actors import aim_lift, anchor_of, middle_of
from arcshot.engine.kernels.collision.targeting import ALL_ROUND, hunter_of, nearest_prey
from arcshot.engine.kernels.math.angles import RADIAN, Angle, angle
from arcshot.engine.kernels.math.chance import Draw, chance, random_bearing
from arcshot.engine.kernels.math.frames import (
    UPRIGHT,
    compose,
    facing,
    fanned,
    forward_of,
    levelled,
    pointed,
    rotate,
    standing_on,
    turned_any_way,
    turned_onto,
    within,
)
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
from arcshot.engine.kernels.motion.actor_moves import veered
from arcshot.engine.layout import Vec
from arcshot.engine.state.actors import Actor
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shapes import Frame
from arcshot.engine.state.shots import Flag, Shot
from arcshot.engine.state.world import State

RAISE = 1.0  # m
NEAREST_LOB = 0.01  # m
TURN_UNITS = 2**31  # in a whole turn


class Origin(NamedTuple):
    """What the shots of one volley share."""

    position: Vec
    frame: Frame
    spread: float  # radius of the disc, or half side of the square, that they start on


@kernel
def place_origin(world: State, emitter: Emitter, rule: Rule, muzzle: Vec) -> Origin:
    place, radius = rule.launch.place, rule.launch.place_radius
    if place == "raised":
        return Origin(along(muzzle, UP, RAISE), emitter.frame, 0.0)
    if place == "feet" or place == "around_shooter":
        feet = muzzle if emitter.shooter == NONE else world.actors[emitter.shooter].feet
        return Origin(feet, emitter.frame, 0.0 if place == "feet" else radius)
    slot = emitter.target
    if place != "muzzle" and slot == NONE:
        slot = nearest_prey(
            world, muzzle, FAR, hunter_of(rule, emitter.shooter, emitter.team), ALL_ROUND
        )
    if place == "muzzle" or slot == NONE:
        return Origin(muzzle, emitter.frame, 0.0)
    if place == "around_target":
        return Origin(world.actors[slot].feet, emitter.frame, radius)
    middle = middle_of(world.actors[slot]) + aim_lift(world.actors[slot], rule)
    beyond = UP + unit(level(middle - muzzle), ZERO if world.settings.flat else FORWARD)
    return Origin(along(middle, beyond, 0.0 if place == "target" else radius), emitter.frame, 0.0)


@kernel
def spin_after(rule: Rule, volleys: int) -> float:
    spin = rule.launch.spin * float(volleys)
    if rule.launch.spin_step == 0.0:
        return spin
    # The steps add up to n (n - 1) / 2, which soon outgrows a float. Whole numbers wrap exactly.
    turns = abs(rule.launch.spin_step) / 360.0
    step = int((turns - round_down(turns)) * float(TURN_UNITS))
    total = step * (volleys * (volleys - 1) // 2 % TURN_UNITS) % TURN_UNITS
    return spin + float(total) * (360.0 if rule.launch.spin_step > 0.0 else -360.0) / TURN_UNITS


@kernel
def posed_frame(world: State, emitter: Emitter, rule: Rule) -> Frame:
    frame, pose = emitter.frame, rule.launch.pose
    levels = pose == "level" or (pose == "upright" and emitter.parent != NOBODY)
    if levels and not world.settings.flat:
        frame = levelled(frame)
    elif pose == "impact" and dot(emitter.normal, emitter.normal) > 0.0:
        frame = turned_onto(frame, emitter.normal)
    elif pose == "surface" and not world.settings.flat:
        frame = standing_on(frame, unit(emitter.normal, UP))
    elif pose == "world" and not world.settings.flat:
        frame = UPRIGHT
    elif pose == "shooter" and emitter.shooter != NONE:
        frame = facing(
            unit(world.actors[emitter.shooter].facing, emitter.heading), world.settings.flat
        )
    return fanned(frame, spin_after(rule, emitter.volley), 0.0)


@kernel
def unscattered_offset(world: State, shot: Shot, rule: Rule) -> Vec:
    offset = UP * rule.homing.height
    slot = shot.shooter if rule.homing.toward == "shooter" else shot.target
    if rule.homing.height_share != 0.0 and slot != NONE:
        offset += aim_lift(world.actors[slot], rule)
    return offset


@kernel
def aim_offset(world: State, shot: Shot, rule: Rule) -> Vec:
    """From the target's anchor to the shot's own aim point."""
    offset = unscattered_offset(world, shot, rule)
    if rule.homing.scatter == 0.0:
        return offset
    x, y = chance(world, shot.id, Draw.SCATTER), chance(world, shot.id, Draw.SCATTER + 1)
    z = 0.5 if world.settings.flat else chance(world, shot.id, Draw.SCATTER + 2)
    return along(offset, Vec(x - 0.5, y - 0.5, z - 0.5), 2.0 * rule.homing.scatter)


@kernel
def mean_stride(world: State, actor: Actor, window: float) -> Vec:
    """Over the last `window` seconds, in which a walker is taken to have veered as it does now."""
    if not actor.walks:
        return actor.stride
    half = 0.5 * actor.veer * window * world.settings.hz
    if abs(half) < TINY:
        return actor.velocity * world.settings.dt
    # The chord of an arc points as the arc did halfway along.
    halfway = veered(world, actor.velocity, -half)
    return halfway * (world.settings.dt * angle(half).sin / (half * RADIAN))


@kernel
def way_to_aim(world: State, shot: Shot, rule: Rule) -> Vec:
    """Zero if there is nothing to aim at."""
    offset = shot.aim
    if not rule.launch.aim_scatters:
        offset += unscattered_offset(world, shot, rule) - aim_offset(world, shot, rule)
    if shot.target == NONE:
        return offset - shot.position if shot.flags & Flag.BLIND else ZERO
    actor = world.actors[shot.target]
    way = anchor_of(actor, rule.homing.anchor == "feet") + offset - shot.position
    if rule.launch.lead and rule.launch.rough_aim and shot.speed > TINY:
        stride = mean_stride(world, actor, rule.launch.lead_window)
        ahead = way
        for _ in range(3):
            ahead = along(way, stride, min(length(ahead) / shot.speed, 10.0 * world.settings.hz))
        return ahead
    return way


@kernel
def chase_of(world: State, shot: Shot, rule: Rule, way: Vec, carried: Vec) -> Chase:
    launch, stride = rule.launch, ZERO
    lobbed = launch.lob.max_speed > 0.0 and rule.motion.gravity > 0.0
    if launch.lead and shot.target != NONE:
        actor = world.actors[shot.target]
        stride = mean_stride(world, actor, launch.lead_window)
        if not actor.walks and actor.feet != actor.previous:  # it has been told its next move
            stride = actor.feet - actor.previous
            way -= stride
    return Chase(way, stride, carried, lobbed or launch.pitch == 0.0, lobbed)


@kernel
def aim_cone_of(rule: Rule) -> float:
    if rule.launch.aim_cone == 0.0 and rule.launch.lead and not rule.launch.rough_aim:
        return 180.0
    return min(rule.launch.aim_cone, 180.0)


@kernel
def aimed_heading(frame: Frame, way: Vec, rule: Rule) -> Vec:
    forward, cone = rotate(frame, FORWARD), angle(aim_cone_of(rule))
    if not rule.launch.aim_outside_cone and not within(forward, way, cone):
        return forward
    return turned_any_way(frame, forward, way, cone)


@kernel
def take_throw(world: State, shot: Shot, way: Vec, rise: float, speed: float) -> None:
    """The shot keeps its bearing."""
    bearing = unit(level(shot.heading), unit(level(way), FORWARD))
    shot.heading = heading_of(Throw(bearing, rise, speed))
    shot.frame, shot.speed = turned_onto(shot.frame, shot.heading), speed


@kernel
def lob_roughly(world: State, shot: Shot, rule: Rule, way: Vec) -> None:
    """Keep the pitch if a speed within the limits reaches; else take the limit and find a pitch."""
    limits, gravity, far = rule.launch.lob, rule.motion.gravity, length(level(way))
    if gravity <= 0.0 or far < NEAREST_LOB:
        return
    lowest, highest = angle(limits.min_pitch).sin, angle(limits.max_pitch).sin
    sin = min(max(shot.heading.y, lowest), highest)
    pitch = Angle(sin, sqrt(max(1.0 - sin * sin, 0.0)))
    # y = x tan θ - g x² / (2 v² cos² θ), solved for v: v² = g x² / (2 cos θ (x sin θ - y cos θ))
    fall = 2.0 * pitch.cos * (far * pitch.sin - way.y * pitch.cos)
    needed = far * sqrt(gravity / fall) if fall > TINY else FAR
    speed = min(max(needed, limits.min_speed), limits.max_speed)
    if speed != needed:
        # The same, solved for θ: tan θ = (v² ± √(v⁴ - g (g x² + 2 y v²))) / (g x)
        square = speed * speed
        root = sqrt(
            max(square * square - gravity * (gravity * far * far + 2.0 * way.y * square), 0.0)
        )
        rise = square + (root if pitch.sin > pitch.cos else -root)
        sin = min(max(unit(Vec(gravity * far, rise, 0.0), UP).y, lowest), highest)
    take_throw(world, shot, way, sin, speed * world.settings.dt)


@kernel
def start_position(world: State, shot: Shot, origin: Origin) -> Vec:
    if origin.spread == 0.0:
        return origin.position
    if world.model.rules[shot.kind].launch.place_square:
        across = 2.0 * chance(world, shot.id, Draw.DISTANCE) - 1.0
        ahead = 2.0 * chance(world, shot.id, Draw.BEARING) - 1.0
        offset = Vec(across, ahead, 0.0) if world.settings.flat else Vec(across, 0.0, ahead)
        return along(origin.position, offset, origin.spread)
    distance = origin.spread * sqrt(chance(world, shot.id, Draw.DISTANCE))
    return along(origin.position, random_bearing(world, shot.id, Draw.BEARING), distance)


@kernel
def fan_out(world: State, shot: Shot, rule: Rule, index: int, way: Vec) -> None:
    """From the emitter's frame, aim and then take the shot's place in the fan."""
    launch, frame, flat = rule.launch, shot.frame, world.settings.flat
    yaw = launch.yaw + float(index) * launch.yaw_step
    if launch.yaw_jitter != 0.0:
        yaw += launch.yaw_jitter * (chance(world, shot.id, Draw.YAW) - 0.5)
    pitch = launch.pitch + float(index) * launch.pitch_step
    if launch.pitch_jitter != 0.0:
        pitch += launch.pitch_jitter * (chance(world, shot.id, Draw.PITCH) - 0.5)
    if aim_cone_of(rule) > 0.0 and dot(way, way) >= TINY:
        frame = pointed(frame, aimed_heading(frame, way, rule), launch.rolls or flat)
    if launch.upright and not flat:
        frame, yaw = compose(fanned(UPRIGHT, yaw, 0.0), frame), 0.0
    shot.frame = fanned(frame, yaw, 0.0 if flat else pitch)
    if launch.level and not flat:
        shot.frame = levelled(shot.frame)
    shot.heading = unit(forward_of(shot.frame, flat), UP)


@kernel
def intercept(world: State, shot: Shot, rule: Rule, index: int, chase: Chase) -> None:
    far, emitter_frame = length(level(chase.way)), shot.frame
    if not chase.lobbed or far < NEAREST_LOB:
        way = lead_direction(world, shot, chase) if rule.launch.lead else chase.way
        fan_out(world, shot, rule, index, way)
        return
    fan_out(world, shot, rule, index, chase.way)  # for the pitch that it would rather have
    throw = solve_lob(world, shot, chase, rule.launch.lob)
    shot.frame = emitter_frame
    fan_out(world, shot, rule, index, along(UP * chase.way.y, throw.bearing, far))
    take_throw(world, shot, throw.bearing, throw.rise, throw.speed)


@kernel
def spread_out(world: State, shot: Shot, width: float) -> None:
    share, flat = chance(world, shot.id, Draw.SPREAD), world.settings.flat
    if flat:
        shot.frame = fanned(shot.frame, width * (share - 0.5), 0.0)
    else:
        # A cap's area grows as the square of the sine of half its angle, which a frame is made of.
        sin = sqrt(share) * angle(0.25 * width).sin
        roll = angle(360.0 * chance(world, shot.id, Draw.ROLL))
        tilt = Frame(Vec(roll.cos, roll.sin, 0.0) * sin, sqrt(max(1.0 - sin * sin, 0.0)))
        shot.frame = compose(shot.frame, tilt)
    shot.heading = unit(forward_of(shot.frame, flat), UP)


@kernel
def orient(world: State, shot: Shot, rule: Rule, index: int, carried: Vec) -> None:
    """`carried` is the velocity that it will inherit."""
    launch, way = rule.launch, way_to_aim(world, shot, rule)
    lobs = launch.lob.max_speed > 0.0
    if (launch.lead or lobs) and not launch.rough_aim and dot(way, way) >= TINY:
        intercept(world, shot, rule, index, chase_of(world, shot, rule, way, carried))
    else:
        fan_out(world, shot, rule, index, way)
        if lobs:
            lob_roughly(world, shot, rule, way)
    if launch.spread > 0.0:
        spread_out(world, shot, launch.spread)
