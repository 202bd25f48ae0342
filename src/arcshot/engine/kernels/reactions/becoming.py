"""The `become` reaction: a shot changes its kind, and stays the same shot."""

from arcshot.engine.compiler.dialect import given, kernel
from arcshot.engine.kernels.births.launching import begin_life
from arcshot.engine.kernels.collision.actors import anchor_of, handle_of
from arcshot.engine.kernels.math.angles import angle
from arcshot.engine.kernels.math.frames import turned_onto
from arcshot.engine.kernels.math.vectors import unit
from arcshot.engine.kernels.motion.detours import keep_previous
from arcshot.engine.kernels.motion.following import tie_tether
from arcshot.engine.kernels.motion.phases import plan, set_speed
from arcshot.engine.kernels.motion.rounding import note_creeping
from arcshot.engine.kernels.patterns.curves import curve_speed
from arcshot.engine.kernels.patterns.planning import begin_pattern
from arcshot.engine.kernels.patterns.steps import yawed
from arcshot.engine.kernels.storage.blocks import tally
from arcshot.engine.kernels.storage.families import forgetting_tick, memory_owner
from arcshot.engine.kernels.storage.memory import remember, remembered_until
from arcshot.engine.kernels.voxel.neighbours import forget_neighbours
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.model import ReactionRule
from arcshot.engine.state.shots import Block, Shot
from arcshot.engine.state.world import State


@kernel
def hand_over_memory(world: State, old_owner: int, new_owner: int) -> None:
    for slot in range(len(world.actors)):
        actor = handle_of(world, slot)
        until = remembered_until(world.memory, old_owner, actor)
        if until > max(world.tick, remembered_until(world.memory, new_owner, actor)):
            remember(world.memory, new_owner, actor, until)


@kernel
def change_kind(world: State, block: Block, shot: Shot, kind: int, keeps_age: bool) -> None:
    """The caller then sets its velocity, and calls `settle_kind`."""
    owner, path = memory_owner(world, shot), shot.path
    if world.model.rules[shot.kind].ordered or world.model.rules[kind].ordered:
        forget_neighbours(world)
    tally(world, shot, -1)
    shot.kind, shot.look, block.looks_known = kind, kind, 0
    begin_life(world, shot, shot.born if keeps_age else world.tick)
    if keeps_age:
        shot.path = path
    if memory_owner(world, shot) != owner:
        hand_over_memory(world, owner, memory_owner(world, shot))


@kernel
def settle_kind(world: State, shot: Shot, backward: bool) -> None:
    rule = world.model.rules[shot.kind]
    if rule.patterned:
        begin_pattern(world, shot, rule, world.tick - shot.born, backward, 0.0)
    tie_tether(world, shot, rule)


@kernel
def speed_on_becoming(world: State, shot: Shot, reaction: ReactionRule) -> float:
    """In m/s, and negative to turn back."""
    rule, speed = world.model.rules[shot.kind], shot.speed * world.settings.hz
    if not reaction.become.inherit_speed:
        if rule.speeds.size:
            speed = curve_speed(world, rule, world.tick - shot.born)
        elif rule.motion.speed != 0.0:
            speed = rule.motion.speed
    return given(reaction.become.speed, speed)


@kernel
def become(world: State, block: Block, shot: Shot, reaction: ReactionRule) -> None:
    keep_previous(world, shot)
    flat = world.settings.flat
    change_kind(world, block, shot, reaction.child, not reaction.become.restart)
    rule, heading = world.model.rules[shot.kind], shot.heading
    if reaction.become.aimed and shot.target != NONE:
        anchor = anchor_of(world.actors[shot.target], rule.homing.anchor == "feet")
        heading = unit(anchor + shot.aim - shot.position, heading)
    speed = speed_on_becoming(world, shot, reaction)
    heading = unit(yawed(heading, angle(reaction.become.yaw), flat), heading)
    shot.heading, shot.frame = (
        -heading if speed < 0.0 else heading,
        turned_onto(shot.frame, heading),
    )
    set_speed(world, shot, speed)
    settle_kind(world, shot, speed < 0.0)
    note_creeping(shot)
    plan(world, block, shot)


@kernel
def remember_victim(world: State, shot: Shot, slot: int) -> None:
    """An actor that stops a shot is not remembered, but this one flies on."""
    until = forgetting_tick(world, shot, world.model.rules[shot.kind])
    remember(world.memory, memory_owner(world, shot), handle_of(world, slot), until)
