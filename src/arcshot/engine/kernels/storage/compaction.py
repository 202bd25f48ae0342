"""Repacking blocks: dropping their dead, merging them, and grouping like shots into lines."""

from arcshot.engine.compiler.dialect import (
    address_of,
    append,
    copy_bytes,
    free_block,
    kernel,
    resize,
    scratch,
    shot_in,
)
from arcshot.engine.kernels.storage.blocks import empty_block, note_needs, ranked, word_index
from arcshot.engine.kernels.storage.columns import copy_column, words_from
from arcshot.engine.kernels.storage.grouping import list_by_group
from arcshot.engine.kernels.storage.ranks import list_living
from arcshot.engine.layout import U8, Array
from arcshot.engine.state.shots import COLUMNS, LANES, LINE, ROW, Block
from arcshot.engine.state.world import State

SPARE_BLOCKS = 16
REPACKING_COST = 5  # of one shot, in ticks of one lane


@kernel
def copy_lanes(source: Block, target: Block, first: int, order: Array[U8]) -> None:
    """Copy the lanes in `order` to those of `target` from `first` on."""
    for word in range(COLUMNS):
        column = words_from(source.words, word * LANES)
        end = words_from(target.words, word * LANES + first)
        copy_column(column, words_from(column, LANES), order, source.listed, end, 1)
    for index in range(source.listed):
        row = words_from(source.words, word_index(order[index], COLUMNS))
        place = 4 * word_index(first + index, COLUMNS)
        copy_bytes(address_of(target), place, address_of(row), 4 * ROW)


@kernel
def append_in_groups(world: State, source: Block, target: Block) -> None:
    first, first_rank = target.count, target.listed
    target.count, target.listed = first + source.listed, first_rank + source.listed
    groups: Array[U8] = scratch()
    for rank in range(source.listed):
        groups[rank] = world.model.rules[ranked(source, rank).kind].lane_group
    list_by_group(target, source.listed, groups)
    order: Array[U8] = scratch()
    for rank in range(source.listed):
        order[target.by_id[first_rank + rank] - first] = source.by_id[rank]
    copy_lanes(source, target, first, order)


@kernel
def is_mixed(block: Block) -> bool:
    return block.groups & (block.groups - 1) != 0  # clearing its lowest bit leaves another


@kernel
def move_living(world: State, source: Block, target: Block) -> None:
    """Add a block's living shots to those of another, which has earlier ids."""
    first = target.count
    list_living(source)
    assert first == 0 or ranked(target, target.listed - 1).id < ranked(source, 0).id
    append_in_groups(world, source, target)
    target.reach, target.due = max(target.reach, source.reach), min(target.due, source.due)
    target.last_expiry = max(target.last_expiry, source.last_expiry)
    target.groups |= source.groups
    target.vectorised |= source.vectorised
    target.warded |= source.warded
    target.harmless |= source.harmless
    for lane in range(first, target.count):
        note_needs(target, shot_in(target, lane))


@kernel
def is_worth_repacking(world: State, block: Block) -> bool:
    """Whether the work of lanes that it saves outweighs its cost."""
    ticks_left, age = block.last_expiry - world.tick, world.tick - block.packed_at
    cost = REPACKING_COST * (block.count - block.dead)
    # With deaths at a steady rate, it pays best once the dead lanes have wasted what it costs.
    wasted, to_be_saved = block.dead * age // 2, block.dead * ticks_left
    if block.dead >= LINE and min(wasted, to_be_saved) > cost:
        return True
    # Grouping saves about a third of each lane's work.
    is_jumbled = block.count == LANES and 2 * block.ungrouped > LANES and is_mixed(block)
    return is_jumbled and ticks_left > 3 * REPACKING_COST


@kernel
def retire_block(world: State, block: Block, in_use: int) -> None:
    if len(world.spare_blocks) < SPARE_BLOCKS + in_use // 32:
        append(world.spare_blocks, block)
    else:
        free_block(block)


@kernel
def compact(world: State) -> None:
    kept = 0
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        living = block.count - block.dead
        if living == 0:
            retire_block(world, block, kept)
        elif kept > 0 and world.blocks[kept - 1].count + living <= LANES:
            move_living(world, block, world.blocks[kept - 1])
            retire_block(world, block, kept)
        elif is_worth_repacking(world, block):
            world.blocks[kept] = empty_block(world)
            move_living(world, block, world.blocks[kept])
            retire_block(world, block, kept)
            kept += 1
        else:
            world.blocks[kept] = block
            kept += 1
    resize(world.blocks, kept)
    world.untidy, world.deaths = False, 0
