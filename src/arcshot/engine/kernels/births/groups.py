"""Limits on how many shots of a group are in flight."""

from arcshot.engine.compiler.dialect import kernel
from arcshot.engine.kernels.storage.blocks import START, next_location, shot_at
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.model import Rule
from arcshot.engine.state.shots import Block, Flag, Shot
from arcshot.engine.state.world import State


@kernel
def counts_against(world: State, shot: Shot, rule: Rule, shooter: int) -> bool:
    """Whether a shot uses up the limit for this kind and shooter."""
    if rule.launch.group_per_shooter and shot.shooter != shooter:
        return False
    same_group = world.model.rules[shot.kind].launch.group == rule.launch.group
    return same_group and shot.flags & Flag.REPLACED == 0


@kernel
def excess_in_group(world: State, rule: Rule, shooter: int, count: int) -> int:
    """How far over its limit `count` more shots would take the group."""
    launch = rule.launch
    excess = world.group_sizes[launch.group] + count - launch.group_limit
    if launch.group_limit == 0 or excess <= 0:
        return 0
    if launch.when_full == "refuse" and not launch.group_per_shooter:
        return excess
    world.scratch.launches += len(world.blocks)  # what looking at every shot costs
    # The tally includes other shooters' shots, and those already replaced.
    excess, location = count - launch.group_limit, next_location(world, START)
    while location.rank != NONE:
        if counts_against(world, shot_at(world, location), rule, shooter):
            excess += 1
        location = next_location(world, location)
    return max(excess, 0)


@kernel
def remove_next_tick(world: State, block: Block, shot: Shot) -> None:
    """Not at once: the shot may be the very parent that is launching its replacement."""
    shot.flags |= Flag.REPLACED
    shot.expires = min(shot.expires, world.tick + 1)
    shot.due = min(shot.due, shot.expires)
    block.due = min(block.due, shot.due)


@kernel
def replace_oldest(world: State, rule: Rule, shooter: int, count: int) -> None:
    left, location = count, next_location(world, START)
    while left > 0 and location.rank != NONE:
        shot = shot_at(world, location)
        if counts_against(world, shot, rule, shooter):
            remove_next_tick(world, world.blocks[location.block], shot)
            left -= 1
        location = next_location(world, location)
