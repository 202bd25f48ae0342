"""Which numbers of its kind apply to a shot now, and when they next change."""

from arcshot.engine.compiler.dialect import bits, given, kernel, lane_kernel
from arcshot.engine.kernels.math.vectors import TINY
from arcshot.engine.kernels.patterns.planning import plan_pattern
from arcshot.engine.kernels.storage.axes import beam_of
from arcshot.engine.kernels.storage.blocks import is_dead, note_needs
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shots import EVERY_TICK, NEVER_STEERS, UNMEASURED, Block, Flag, Shot
from arcshot.engine.state.world import State

TIE = 0.0001  # m: keeps 32-bit sums of path on the right side of exact ties
MAX_SPEED = 1e6  # m/s: keeps positions finite


@lane_kernel
def set_speed(world: State, shot: Shot, metres_per_second: float) -> None:
    shot.speed = min(abs(metres_per_second), MAX_SPEED) * world.settings.dt


@kernel
def next_mark(rule: Rule, path: float) -> float:
    """The next path after which a shot's phase may change."""
    mark = FAR
    if path > rule.last_mark:
        return mark
    if path <= rule.motion.range + TIE:
        mark = min(mark, rule.motion.range + TIE)
    if path <= rule.homing.start - TIE:
        mark = min(mark, rule.homing.start - TIE)
    if rule.homing.blind_range > 0.0 and path <= rule.homing.blind_range:
        mark = min(mark, rule.homing.blind_range)
    return mark


@kernel
def plan_motion(world: State, shot: Shot, rule: Rule, tick: int) -> None:
    motion, age = rule.motion, tick - shot.born
    acceleration, gravity = motion.acceleration, motion.gravity
    if shot.path > motion.range + TIE:
        acceleration = given(motion.far_acceleration, acceleration)
        gravity = given(motion.far_gravity, gravity)
        shot.left_range = min(shot.left_range, tick - 1)
    if age <= rule.accelerates_from:
        acceleration, shot.due = 0.0, min(shot.due, shot.born + rule.accelerates_from)
    elif age <= rule.accelerates_until:
        shot.due = min(shot.due, shot.born + rule.accelerates_until)
    else:
        acceleration = 0.0
    shot.acceleration = acceleration * world.settings.dt * world.settings.dt
    shot.gravity = gravity * world.settings.dt * world.settings.dt
    shot.damping = rule.damping
    shot.min_speed = min(motion.min_speed, MAX_SPEED) * world.settings.dt
    shot.max_speed = min(motion.max_speed, MAX_SPEED) * world.settings.dt


@kernel
def steers(shot: Shot, rule: Rule) -> bool:
    homing = rule.homing
    if homing.turn_rate == 0.0 and homing.pull == 0.0:
        return False
    if rule.tethered or rule.motion.orbit != 0.0 or shot.flags & Flag.ASTRAY:
        return False
    if homing.start_by == "path" and shot.path <= homing.start - TIE:
        return False
    blind = shot.flags & Flag.BLIND != 0 and shot.path <= homing.blind_range
    return blind or shot.target != NONE or homing.toward == "shooter"


@kernel
def plan_homing(shot: Shot, rule: Rule) -> None:
    shot.turn_cosec_squared, shot.turn_cos = rule.turn_cosec_squared, rule.turn_cos
    if steers(shot, rule):
        shot.stop_squared = max(rule.homing.stop * rule.homing.stop, TINY)
    else:
        shot.stop_squared = NEVER_STEERS


@kernel
def load_phase(world: State, shot: Shot, tick: int) -> None:
    """Set a shot's columns for the given tick."""
    rule = world.model.rules[shot.kind]
    shot.due = min(shot.expires, shot.next_pulse)
    plan_motion(world, shot, rule, tick)
    plan_homing(shot, rule)
    if rule.patterned:
        plan_pattern(world, shot, rule, tick)


@kernel
def is_serial(shot: Shot) -> bool:
    return shot.due == EVERY_TICK


@kernel
def make_serial(block: Block, shot: Shot) -> None:
    """Make the block loops leave a shot just as it is, for the serial pass to drive."""
    shot.damping, shot.acceleration, shot.gravity = 1.0, 0.0, 0.0
    shot.min_speed, shot.max_speed, shot.stop_squared = 0.0, FAR, NEVER_STEERS
    shot.due = block.due = EVERY_TICK


@lane_kernel
def enrol(block: Block, shot: Shot, rule: Rule) -> None:
    block.reach = max(block.reach, rule.reach)
    block.last_expiry = max(block.last_expiry, shot.expires)
    block.groups |= 1 << rule.lane_group


@lane_kernel
def note_phase(block: Block, shot: Shot, rule: Rule) -> None:
    """For a shot that the block loops are to move."""
    note_needs(block, shot)
    block.harmless |= shot.strikes == 0
    block.warded |= bits(rule.body.warded_by) != 0
    block.vectorised, block.due = True, min(block.due, shot.due)


@kernel
def plan(world: State, block: Block, shot: Shot) -> None:
    """Get a shot ready for the next tick. Doing so twice changes nothing."""
    assert not is_dead(shot)
    rule = world.model.rules[shot.kind]
    shot.clearance, shot.floor = UNMEASURED, -FAR
    enrol(block, shot, rule)
    seeks = shot.target == NONE and (rule.homing.acquire > 0.0 or rule.homing.needs_target)
    starts_apart = rule.motion.first_tick != "full" and world.tick <= shot.born
    if rule.serial or seeks or starts_apart:
        make_serial(block, shot)
        if rule.body.length > 0.0:
            beam_of(world, shot)  # so that even its first turn is swept
        return
    load_phase(world, shot, world.tick + 1)
    note_phase(block, shot, rule)
