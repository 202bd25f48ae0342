"""Steering and forces for serial shots: those that need more than the block loops do."""

from math import sqrt

from arcshot.engine.compiler.dialect import choose, given, kernel, lane_kernel
from arcshot.engine.events import What
from arcshot.engine.kernels.births.aiming import aim_offset
from arcshot.engine.kernels.collision.actors import anchor_of, middle_of
from arcshot.engine.kernels.collision.targeting import ALL_ROUND, hunter_of, nearest_prey
from arcshot.engine.kernels.math.angles import Angle, angle
from arcshot.engine.kernels.math.frames import turned_any_way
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
from arcshot.engine.kernels.motion.clocks import is_starting
from arcshot.engine.kernels.motion.following import tie_tether
from arcshot.engine.kernels.motion.forces import apply_forces
from arcshot.engine.kernels.motion.phases import TIE, load_phase
from arcshot.engine.kernels.motion.propulsion import limited, may_turn, turn
from arcshot.engine.kernels.motion.rounding import CREEP_CHECK_TICKS, note_creeping
from arcshot.engine.kernels.patterns.steps import follow_pattern
from arcshot.engine.kernels.storage.reports import report
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shots import NEVER_STEERS, Flag, Shot
from arcshot.engine.state.world import State

NEAREST_PULL = 0.1  # m: stands in for a distance of zero


@kernel
def set_target(world: State, shot: Shot, slot: int) -> None:
    rule = world.model.rules[shot.kind]
    shot.target, shot.last_distance = slot, min(rule.fuse.first_distance, FAR)
    shot.flags &= ~Flag.BLIND
    if rule.motion.orbit != 0.0:
        return  # its aim is its way outward
    if not rule.tethered:
        shot.aim = aim_offset(world, shot, rule)
    elif rule.motion.follow == "target":
        tie_tether(world, shot, rule)


@kernel
def acquire(world: State, shot: Shot, rule: Rule) -> None:
    hunter = hunter_of(rule, shot.shooter, shot.team)
    slot = nearest_prey(world, shot.position, rule.homing.acquire, hunter, ALL_ROUND)
    if slot != NONE:
        set_target(world, shot, slot)
        report(world, shot, What.ACQUIRED, slot)


@kernel
def turn_by_axis(world: State, shot: Shot, wanted: Vec, pitch_rate: float) -> None:
    """Yaw and pitch each turn at their own rate."""
    rule = world.model.rules[shot.kind]
    bearing = unit(level(shot.heading), unit(level(wanted), FORWARD))
    flat_wanted = along(UP * wanted.y, bearing, length(level(wanted)))
    limit = angle(min(pitch_rate * world.settings.dt, 180.0))
    rise = turned_any_way(shot.frame, shot.heading, flat_wanted, limit).y
    if dot(level(wanted), level(wanted)) > TINY:
        limit = Angle(rule.turn_sin, rule.turn_cos)
        bearing = unit(level(turned_any_way(shot.frame, bearing, level(wanted), limit)), bearing)
    shot.heading = along(UP * rise, bearing, sqrt(max(1.0 - rise * rise, 0.0)))


@lane_kernel
def pull_toward(wanted: Vec, to_anchor: Vec, pull: float) -> Vec:
    """The way to the aim point is divided by the distance to the anchor, not by its own length."""
    distance = length(to_anchor)
    return wanted * (pull / choose(distance > TINY, distance, NEAREST_PULL))


@kernel
def steer(world: State, shot: Shot, rule: Rule) -> Vec:
    """Turn the shot, and return the pull on it."""
    homing = rule.homing
    slot = shot.shooter if homing.toward == "shooter" else shot.target
    blind = shot.flags & Flag.BLIND != 0 and homing.toward == "target"
    if shot.stop_squared >= NEVER_STEERS or (slot == NONE and not blind):
        return ZERO
    if homing.start_by == "shooter":
        flown = shot.path
        if shot.shooter != NONE:
            flown = length(shot.position - middle_of(world.actors[shot.shooter]))
        if flown <= homing.start - TIE:
            return ZERO
    anchor = shot.aim if blind else anchor_of(world.actors[slot], homing.anchor == "feet")
    offset = ZERO if shot.flags & Flag.BLIND else shot.aim
    wanted, turns = anchor + offset - shot.position, homing.turn_rate > 0.0 and shot.speed > 0.0
    if not may_turn(shot, wanted):
        if homing.stop_latches:
            shot.flags |= Flag.ASTRAY
    elif turns and given(homing.pitch_rate, -1.0) >= 0.0 and not world.settings.flat:
        turn_by_axis(world, shot, wanted, given(homing.pitch_rate, 0.0))
    elif turns:
        turn(shot, rule, wanted)
    return ZERO if homing.pull == 0.0 else pull_toward(wanted, anchor - shot.position, homing.pull)


@kernel
def drive(world: State, shot: Shot, rule: Rule) -> None:
    load_phase(world, shot, world.tick)
    if world.tick % CREEP_CHECK_TICKS == 0:
        note_creeping(shot)
    if is_starting(world, shot, rule):
        if rule.motion.first_tick == "straight":
            shot.speed = limited(shot, shot.speed)
        return
    pull = steer(world, shot, rule)
    if rule.patterned:
        follow_pattern(world, shot, rule)
    apply_forces(world, shot, rule, pull)
