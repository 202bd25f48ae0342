"""Requests that move actors or change shots."""

from arcshot.engine.compiler.dialect import kernel, pick
from arcshot.engine.events import Cause
from arcshot.engine.kernels.api.checks import bad_actors, bad_places, check_changes
from arcshot.engine.kernels.collision.actors import slot_of
from arcshot.engine.kernels.math.frames import facing
from arcshot.engine.kernels.math.vectors import FORWARD, unit
from arcshot.engine.kernels.motion.clocks import after
from arcshot.engine.kernels.motion.detours import keep_previous, set_previous
from arcshot.engine.kernels.motion.following import tie_tether
from arcshot.engine.kernels.motion.phases import plan, set_speed
from arcshot.engine.kernels.motion.rounding import note_creeping
from arcshot.engine.kernels.motion.steering import set_target
from arcshot.engine.kernels.motion.teleports import arrive, carry_followers
from arcshot.engine.kernels.reactions.becoming import change_kind, settle_kind
from arcshot.engine.kernels.reactions.incidents import incident_of
from arcshot.engine.kernels.reactions.reacting import damage_shot, end
from arcshot.engine.kernels.storage.blocks import find, is_dead, shot_at
from arcshot.engine.requests import UNREADY, Changes, Moves, Refusal
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.shots import Block, Flag, Shot
from arcshot.engine.state.world import State


@kernel
def move_actors(world: State, moves: Moves, count: int) -> int:
    if count != len(moves.actors):
        return UNREADY
    if bad_actors(world, moves.actors, False):
        return Refusal.ACTORS
    if bad_places(world, moves.feet):
        return Refusal.FEET
    teleport = moves.teleport[0]
    for index in range(len(moves.actors)):
        actor = world.actors[slot_of(moves.actors[index])]
        actor.feet, actor.arriving = pick(moves.feet, index), teleport
    if teleport:
        carry_followers(world)
        for index in range(len(moves.actors)):
            arrive(world.actors[slot_of(moves.actors[index])])
    world.grid.current = False
    return 0


@kernel
def change(world: State, block: Block, shot: Shot, changes: Changes, row: int) -> None:
    if len(changes.positions):
        shot.position = pick(changes.positions, row)
        set_previous(world, shot, shot.position)
    elif len(changes.kind) + len(changes.directions) + len(changes.speed):
        keep_previous(world, shot)
    if len(changes.kind):
        change_kind(world, block, shot, pick(changes.kind, row), False)
    if len(changes.life):
        shot.expires = after(world, world.tick, pick(changes.life, row))
        shot.flags &= ~Flag.REPLACED
    if len(changes.directions):
        shot.heading = unit(pick(changes.directions, row), FORWARD)
        shot.frame = facing(shot.heading, world.settings.flat)
    if len(changes.speed):
        set_speed(world, shot, pick(changes.speed, row))
    if len(changes.kind):
        settle_kind(world, shot, False)
    elif len(changes.positions):
        tie_tether(world, shot, world.model.rules[shot.kind])
    if len(changes.target):
        set_target(world, shot, slot_of(pick(changes.target, row)))
    if len(changes.shooter):
        shot.shooter = slot_of(pick(changes.shooter, row))
        shot.team = 0 if shot.shooter == NONE else world.actors[shot.shooter].team
    if len(changes.team):
        shot.team = pick(changes.team, row)
    if len(changes.strikes):
        shot.strikes = pick(changes.strikes, row)
    if len(changes.tag):
        shot.tag = pick(changes.tag, row)
    note_creeping(shot)
    plan(world, block, shot)
    if len(changes.damage):
        damage_shot(world, block, shot, pick(changes.damage, row), NONE)
        changes.healths[row] = shot.health
    if len(changes.remove) and not is_dead(shot):
        end(world, block, shot, incident_of(shot, Cause.REMOVED, NONE))


@kernel
def change_shots(world: State, changes: Changes) -> int:
    refusal = check_changes(world, changes)
    if refusal:
        return refusal
    for row in range(len(changes.shots)):
        location = find(world, changes.shots[row])
        if location.rank != NONE:  # one listed twice may have ended already
            change(world, world.blocks[location.block], shot_at(world, location), changes, row)
    return 0
