"""Firing a volley, and the birth of its shots."""

from math import inf

from arcshot.engine.compiler.dialect import bits, grow, kernel, lane_kernel, shot_in
from arcshot.engine.events import NOBODY, What
from arcshot.engine.kernels.births.aiming import (
    Origin,
    aim_offset,
    mean_stride,
    orient,
    place_origin,
    posed_frame,
    start_position,
)
from arcshot.engine.kernels.births.groups import excess_in_group, replace_oldest
from arcshot.engine.kernels.collision.targeting import View, hunter_of, nearest_prey
from arcshot.engine.kernels.collision.terrain import nearest_solid
from arcshot.engine.kernels.math.chance import Draw, chance
from arcshot.engine.kernels.math.frames import forward_of
from arcshot.engine.kernels.math.vectors import UP, ZERO, along, length
from arcshot.engine.kernels.motion.clocks import after, radius_against_terrain
from arcshot.engine.kernels.motion.following import tie_tether
from arcshot.engine.kernels.motion.phases import make_serial, plan, set_speed
from arcshot.engine.kernels.motion.propulsion import set_velocity
from arcshot.engine.kernels.motion.rounding import note_creeping
from arcshot.engine.kernels.patterns.planning import begin_pattern
from arcshot.engine.kernels.reactions.pulses import first_pulse
from arcshot.engine.kernels.storage.blocks import take_lane, tally
from arcshot.engine.kernels.storage.families import family_of_volley
from arcshot.engine.kernels.storage.reports import report, report_birth
from arcshot.engine.kernels.voxel.neighbours import list_shot
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NEVER, NONE
from arcshot.engine.state.emitters import OWN_SPEED, Emitter
from arcshot.engine.state.model import Moment, Rule
from arcshot.engine.state.shots import Flag, Shot
from arcshot.engine.state.world import State


@kernel
def begin_life(world: State, shot: Shot, born: int) -> None:
    """Start the clocks of a shot's kind."""
    rule = world.model.rules[shot.kind]
    shot.born, shot.expires = born, min(born + rule.lifetime_ticks, NEVER)
    if rule.lifetime_jitter > 0.0:
        extra = rule.lifetime_jitter * chance(world, shot.id, Draw.LIFETIME)
        shot.expires = after(world, born, rule.lifetime + extra)
    shot.next_pulse = first_pulse(world, shot, rule)
    shot.left_range, shot.harmless_after, shot.flags = NEVER, NEVER, 0
    shot.path, shot.health, shot.pierced = 0.0, rule.body.health, 0
    shot.launch_speed = 0.0
    shot.last_distance = min(rule.fuse.first_distance, FAR)
    shot.strikes, shot.aim = bits(rule.body.strikes), aim_offset(world, shot, rule)
    tally(world, shot, 1)


@kernel
def announce(world: State, shot: Shot, rule: Rule, parent: int) -> None:
    report_birth(world, shot, parent)
    if world.settings.traced and rule.body.terrain == "end" and rule.body.contact == "sphere":
        radius = radius_against_terrain(rule, rule.radius)
        depth = radius - nearest_solid(world.terrain, rule, shot.position, radius, NONE)
        if depth > 0.0:
            report(world, shot, What.BORN_IN_TERRAIN, NONE).value = depth


@kernel
def inherited_velocity(world: State, emitter: Emitter, rule: Rule) -> Vec:
    share = rule.launch.inherit_velocity
    if emitter.parent != NOBODY or emitter.shooter == NONE or share == 0.0:
        return emitter.velocity
    return mean_stride(world, world.actors[emitter.shooter], 0.0) * share


@kernel
def send_off(world: State, emitter: Emitter, shot: Shot, index: int, speed: float) -> None:
    """Give a shot its first velocity, if it is not simply that of its emitter."""
    rule, offset, carried = world.model.rules[shot.kind], 0.0, ZERO
    if not (emitter.exact or rule.plain_launch):
        launch = rule.launch
        speed += float(index) * launch.speed_step
        if launch.speed_jitter > 0.0:
            speed += launch.speed_jitter * (chance(world, shot.id, Draw.LAUNCH_SPEED) - 0.5)
        set_speed(world, shot, speed)
        offset, carried = launch.offset, inherited_velocity(world, emitter, rule)
        orient(world, shot, rule, index, carried)
        shot.position = along(shot.position, shot.heading, offset)
    if speed < 0.0:
        shot.heading = -shot.heading
    if rule.patterned:
        begin_pattern(world, shot, rule, 0, speed < 0.0, offset)
    if carried != ZERO:
        set_velocity(shot, along(carried, shot.heading, shot.speed))


@lane_kernel
def identify(world: State, shot: Shot, emitter: Emitter) -> None:
    shot.id, shot.family = world.next_id, emitter.family
    shot.tag, shot.power = emitter.tag, emitter.power
    shot.kind, shot.look = emitter.kind, emitter.kind if emitter.look == NONE else emitter.look
    shot.target, shot.shooter, shot.team = emitter.target, emitter.shooter, emitter.team
    world.next_id += 1


@lane_kernel
def launch_speed(emitter: Emitter, rule: Rule) -> float:
    """In m/s, and negative to leave backward."""
    return rule.motion.speed if emitter.speed == OWN_SPEED else emitter.speed


@kernel
def give_birth(world: State, emitter: Emitter, origin: Origin, index: int) -> Shot:
    rule, block = world.model.rules[emitter.kind], take_lane(world)
    shot, speed = shot_in(block, block.count - 1), launch_speed(emitter, rule)
    identify(world, shot, emitter)
    begin_life(world, shot, world.tick - 1 if emitter.same_tick else world.tick)
    shot.position, shot.frame = start_position(world, shot, origin), origin.frame
    shot.heading = emitter.heading
    set_speed(world, shot, speed)
    if emitter.target == NONE and rule.homing.blind_range > 0.0:
        forward = forward_of(origin.frame, world.settings.flat)
        shot.aim += along(shot.position, forward, rule.homing.blind_range)
        shot.flags |= Flag.BLIND
    if rule.patterned or speed < 0.0 or not rule.plain_launch:
        send_off(world, emitter, shot, index, speed)
    if rule.tethered:
        tie_tether(world, shot, rule)
    note_creeping(shot)
    plan(world, block, shot)
    list_shot(world, shot)
    if emitter.same_tick:
        make_serial(block, shot)
        block.woken[block.woken_count] = block.count - 1
        block.woken_count += 1
    if emitter.announced or world.settings.traced:
        announce(world, shot, rule, emitter.parent)
    return shot


@kernel
def refuse(world: State, emitter: Emitter, what: int, count: int) -> None:
    notice = grow(world.log.notices)
    notice.shot, notice.tick, notice.kind, notice.what = (
        emitter.parent,
        world.tick,
        emitter.kind,
        what,
    )
    notice.actor, notice.other, notice.reaction, notice.value = NOBODY, NOBODY, NONE, float(count)


@kernel
def report_launch_effects(world: State, shot: Shot, rule: Rule) -> None:
    for index in range(rule.first_reaction, rule.first_reaction + rule.reaction_count):
        reaction = world.model.reactions[index]
        if (reaction.triggers >> Moment.LAUNCH) & 1:
            slot = shot.shooter if reaction.effect.on == "shooter" else shot.target
            report(world, shot, What.EFFECT, slot).reaction = reaction.index


@kernel
def is_too_far(world: State, emitter: Emitter, rule: Rule, position: Vec) -> bool:
    if rule.launch.max_distance == inf or emitter.exact or emitter.shooter == NONE:
        return False
    return length(position - world.actors[emitter.shooter].feet) >= rule.launch.max_distance


@kernel
def seek_target(world: State, emitter: Emitter, rule: Rule, muzzle: Vec) -> None:
    view = View(emitter.heading, rule.launch.seek_cone, rule.launch.seek_cone)
    hunter = hunter_of(rule, emitter.shooter, emitter.team)
    emitter.target = nearest_prey(world, muzzle, rule.launch.seek_range, hunter, view)


@kernel
def make_room(world: State, emitter: Emitter, rule: Rule, count: int) -> int:
    """Returns how many of `count` shots their group's limit lets fly."""
    excess = excess_in_group(world, rule, emitter.shooter, count)
    if rule.launch.when_full == "refuse":
        return max(count - excess, 0)
    replace_oldest(world, rule, emitter.shooter, excess)
    return count


@kernel
def fire_volley(world: State, emitter: Emitter, rule: Rule) -> bool:
    """Returns whether the budget allowed it."""
    launch = rule.launch
    count = 1 if emitter.exact else launch.count
    if count > max(world.allowance, 0):
        return False
    origin = Origin(emitter.position, emitter.frame, 0.0)
    if emitter.carried:
        origin = Origin(emitter.position + world.actors[emitter.shooter].feet, emitter.frame, 0.0)
    if launch.seek_range > 0.0 and emitter.target == NONE and emitter.parent == NOBODY:
        seek_target(world, emitter, rule, origin.position)
    if not emitter.exact and launch.place != "muzzle":
        origin = place_origin(world, emitter, rule, origin.position)
    if not emitter.exact and launch.lift != 0.0:
        origin = Origin(along(origin.position, UP, launch.lift), origin.frame, origin.spread)
    if is_too_far(world, emitter, rule, origin.position):
        refuse(world, emitter, What.TOO_FAR, count)
        return True
    world.allowance -= count
    if not (emitter.exact or rule.plain_launch):
        origin = Origin(origin.position, posed_frame(world, emitter, rule), origin.spread)
    allowed = make_room(world, emitter, rule, count) if launch.group_limit and count else count
    family = emitter.family
    emitter.family = family_of_volley(world, emitter, rule)
    for index in range(allowed):
        shot = give_birth(world, emitter, origin, index)
        if index == 0 and (rule.triggers >> Moment.LAUNCH) & 1:
            report_launch_effects(world, shot, rule)
    emitter.family = family  # for its repeats
    if allowed < count:
        refuse(world, emitter, What.GROUP_FULL, count - allowed)
    return True
