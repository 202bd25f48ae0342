"""What happens when a shot touches actors: teams, layers, memory, damage and piercing."""

from math import inf

from arcshot.engine.compiler.dialect import bits, kernel, lane_kernel, resize, ticks_in
from arcshot.engine.events import What
from arcshot.engine.kernels.collision.actors import handle_of, may_strike
from arcshot.engine.kernels.collision.terrain import Leg, time_in_tick
from arcshot.engine.kernels.math.vectors import ZERO, along
from arcshot.engine.kernels.motion.clocks import is_older
from arcshot.engine.kernels.reactions.incidents import Incident
from arcshot.engine.kernels.reactions.reacting import react
from arcshot.engine.kernels.storage.families import forgetting_tick, memory_owner, shares_memory
from arcshot.engine.kernels.storage.memory import remember, remembered_until
from arcshot.engine.kernels.storage.reports import place_hit, report, report_hit
from arcshot.engine.layout import Vec
from arcshot.engine.state.constants import FAR, NEVER, NONE
from arcshot.engine.state.model import Moment, Rule
from arcshot.engine.state.scratch import Touch
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State


@kernel
def is_armed(world: State, shot: Shot, rule: Rule) -> bool:
    return rule.fuse.arming == 0.0 or is_older(world, shot, rule.fuse.arming)


@kernel
def can_hit(world: State, shot: Shot, rule: Rule) -> bool:
    if rule.body.dormant > 0.0 and world.tick - shot.born < ticks_in(
        rule.body.dormant, world.settings.hz
    ):
        return False
    return shot.strikes != 0 and world.tick <= shot.harmless_after and is_armed(world, shot, rule)


@kernel
def deal_damage(world: State, shot: Shot, rule: Rule, touch: Touch, position: Vec) -> None:
    world.scratch.last_strike = len(world.log.hits)
    hit = report_hit(world, world.log.hits, shot, touch.actor, position)
    power = shot.power * place_hit(world, hit, touch.time)
    fading = float(max(world.tick - shot.left_range, 0)) * world.settings.dt
    for channel in range(rule.channel_count):
        left = max(1.0 - rule.falloffs[channel] * fading, 0.0)
        hit.channels[channel] = rule.amounts[channel] * power * left
        if (rule.summed >> channel) & 1:
            hit.damage += hit.channels[channel]


@kernel
def strike(world: State, shot: Shot, rule: Rule, touch: Touch, position: Vec) -> bool:
    """Returns whether the actor stops the shot. The touch's time is in the tick."""
    slot = touch.actor
    actor, handle, body = world.actors[slot], handle_of(world, slot), rule.body
    shares = shares_memory(shot, rule) and not actor.sensor
    owner = owner_of_memory(world, shot, rule, slot)
    until = remembered_until(world.memory, owner, handle)
    if world.tick < until:
        untold = (
            world.settings.traced and remembered_until(world.reported, shot.id, handle) != until
        )
        if untold and not actor.sensor:
            remember(world.reported, shot.id, handle, until)
            notice = report(world, shot, What.SUPPRESSED, slot)
            notice.position, notice.value = position, 1.0 if shares else 0.0
        return False
    if actor.sensor:
        remember(world.memory, owner, handle, NEVER)
        place_hit(world, report_hit(world, world.log.grazes, shot, slot, position), touch.time)
        return False
    pierces = actor.layers & bits(body.pierces) != 0
    if not pierces and shot.pierced < body.pierce_count:
        shot.pierced, pierces = shot.pierced + 1, True
    if pierces or shares:
        remember(world.memory, owner, handle, forgetting_tick(world, shot, rule))
    if body.linger < inf:
        last = min(world.tick + ticks_in(body.linger, world.settings.hz), NEVER)
        shot.harmless_after = min(shot.harmless_after, last)
    deal_damage(world, shot, rule, touch, position)
    if (rule.triggers >> Moment.HIT) & 1:
        react(world, shot, Incident(Moment.HIT, slot, NONE, position, ZERO, touch.time, NONE))
    return not pierces


@kernel
def strike_in_turn(world: State, shot: Shot, first: int, leg: Leg) -> Touch:
    """Strike the sorted actors in `nearby` until one stops the shot, then pop them all."""
    stop, rule = Touch(FAR, NONE), world.model.rules[shot.kind]
    for index in range(first, len(world.scratch.nearby)):
        touch = world.scratch.nearby[index]
        in_tick = Touch(time_in_tick(leg, touch.time), touch.actor)
        if strike(world, shot, rule, in_tick, along(leg.start, leg.move, touch.time)):
            stop = touch
            break
    resize(world.scratch.nearby, first)
    return stop


@lane_kernel
def owner_of_memory(world: State, shot: Shot, rule: Rule, slot: int) -> int:
    shares = shares_memory(shot, rule) and not world.actors[slot].sensor
    return memory_owner(world, shot) if shares else shot.id


@kernel
def ignored_until(world: State, shot: Shot, rule: Rule, slot: int) -> int:
    """Before this tick a touch comes to nothing, so that it need not be worked out."""
    if world.memory.count == 0 or world.settings.traced:  # a trace tells of such touches
        return 0
    owner = owner_of_memory(world, shot, rule, slot)
    return remembered_until(world.memory, owner, handle_of(world, slot))


@lane_kernel
def would_strike(world: State, shot: Shot, rule: Rule, slot: int) -> bool:
    return may_strike(world, shot, rule, slot) and world.tick >= ignored_until(
        world, shot, rule, slot
    )
