"""Replacing a world's shots, kinds or hit memory wholesale."""

from arcshot.engine.compiler.dialect import kernel
from arcshot.engine.kernels.births.moulds import forget_moulds
from arcshot.engine.kernels.motion.phases import plan
from arcshot.engine.kernels.motion.preparing import prepare
from arcshot.engine.kernels.storage.blocks import (
    START,
    next_location,
    shot_at,
    take_lane,
    tally,
    word_index,
)
from arcshot.engine.kernels.storage.compaction import compact
from arcshot.engine.kernels.storage.memory import forget_all, remember
from arcshot.engine.requests import Columns, MemoryEntries
from arcshot.engine.state.constants import FAR, GROUPS, NONE
from arcshot.engine.state.world import State


@kernel
def replan(world: State) -> None:
    """Derive everything again, after kinds or shots were replaced wholesale."""
    world.model.ordered_reach, world.ward_count, world.disturbed = 0.0, 0, True
    world.model.ordered_core, world.model.any_batched = FAR, False
    forget_moulds(world)
    for kind in range(len(world.model.rules)):
        prepare(world, world.model.rules[kind])
    for group in range(GROUPS):
        world.group_sizes[group] = 0
    location = next_location(world, START)
    while location.rank != NONE:
        tally(world, shot_at(world, location), 1)
        plan(world, world.blocks[location.block], shot_at(world, location))
        location = next_location(world, location)


@kernel
def replace_memory(world: State, request: MemoryEntries) -> None:
    forget_all(world.memory)
    forget_all(world.reported)
    for index in range(len(request.entries)):
        entry = request.entries[index]
        remember(world.memory, entry.owner, entry.actor, entry.until)


@kernel
def clear_shots(world: State) -> None:
    for index in range(len(world.blocks)):
        world.blocks[index].dead = world.blocks[index].count
    world.alive = 0
    compact(world)


@kernel
def scatter(world: State, columns: Columns) -> None:
    """Replace every shot by rows of some of their words."""
    clear_shots(world)
    width = len(columns.words)
    for at in range(0, len(columns.rows), width):
        block = take_lane(world)
        for word in range(width):
            block.words[word_index(block.count - 1, columns.words[word])] = columns.rows[at + word]
