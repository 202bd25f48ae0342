"""Where shots live: one run of blocks, each of which holds later ids than the one before."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import (
    allocate_block,
    append,
    choose,
    fma,
    kernel,
    lane_kernel,
    lane_of,
    prefetch,
    resize,
    shot_in,
)
from arcshot.engine.kernels.math.vectors import ZERO
from arcshot.engine.kernels.storage.ranks import count_fallen
from arcshot.engine.state.constants import FAR, NEVER, NONE
from arcshot.engine.state.shots import (
    COLUMNS,
    DEAD_DAMPING,
    FEW_FALLEN,
    LANES,
    LINE,
    MANNERS,
    NEVER_STEERS,
    ROW,
    WORDS,
    Block,
    Flag,
    Shot,
)
from arcshot.engine.state.world import State


class Location(NamedTuple):
    block: int
    rank: int  # in its `by_id`


START = Location(0, NONE)


@kernel
def is_dead(shot: Shot) -> bool:
    return shot.flags & Flag.DEAD != 0


@kernel
def ranked(block: Block, rank: int) -> Shot:
    assert 0 <= rank < block.listed
    return shot_in(block, block.by_id[rank])


@kernel
def shot_at(world: State, location: Location) -> Shot:
    return ranked(world.blocks[location.block], location.rank)


@kernel
def next_location(world: State, location: Location) -> Location:
    """The next living shot. Begin with START, and stop when the rank is NONE again."""
    index, rank = location.block, location.rank + 1
    while index < len(world.blocks):
        block = world.blocks[index]
        if rank >= block.listed:
            index, rank = index + 1, 0
        elif is_dead(ranked(block, rank)):
            rank += 1
        else:
            return Location(index, rank)
    return START


@kernel
def find(world: State, identity: int) -> Location:
    """A living shot by its id; the rank is NONE if there is none."""
    low, high = 0, len(world.blocks)
    if high == 0:
        return START
    while high - low > 1:
        middle = (low + high) >> 1
        if ranked(world.blocks[middle], 0).id <= identity:
            low = middle
        else:
            high = middle
    block, rank, end = world.blocks[low], 0, world.blocks[low].listed
    while end - rank > 1:
        middle = (rank + end) >> 1
        if ranked(block, middle).id <= identity:
            rank = middle
        else:
            end = middle
    shot = ranked(block, rank)
    assert shot.id < world.next_id
    return Location(low, rank) if shot.id == identity and not is_dead(shot) else START


@kernel
def empty_block(world: State) -> Block:
    spares = len(world.spare_blocks)
    if spares:
        block = world.spare_blocks[spares - 1]
        resize(world.spare_blocks, spares - 1)
    else:
        block = allocate_block()
    block.count, block.dead, block.listed, block.woken_count = 0, 0, 0, 0
    block.due, block.last_expiry, block.reach = NEVER, 0, 0.0
    block.ungrouped, block.groups, block.packed_at = 0, 0, world.tick
    block.vectorised, block.warded, block.shuffled = False, False, False
    block.restless, block.harmless, block.drags = False, False, False
    block.homes, block.aims_off, block.falls, block.creeps = 0, 0, 0, 0
    block.has_manners, block.mixes_volleys, block.looks_known = 0, 0, 0
    for manner in range(MANNERS):
        block.lines_of[manner] = 0
    return block


@lane_kernel
def room_in_last_block(world: State) -> int:
    """Or in a new one, if that is full."""
    used = world.blocks[len(world.blocks) - 1].count if len(world.blocks) else 0
    return LANES - used % LANES


@lane_kernel
def take_lanes(world: State, count: int) -> Block:
    """Add lanes at the very end, and return their block. The caller fills in `by_id`."""
    if room_in_last_block(world) == LANES:
        append(world.blocks, empty_block(world))
        world.untidy = True  # the one before is full, and may be worth grouping
    block = world.blocks[len(world.blocks) - 1]
    block.count += count
    block.listed += count
    block.ungrouped += count % LANES
    world.alive += count
    assert block.count <= LANES
    return block


@lane_kernel
def take_lane(world: State) -> Block:
    block = take_lanes(world, 1)
    lane = block.by_id[block.listed - 1] = block.count - 1
    if lane % LINE == 0 and lane < LANES - LINE:
        fetch(block, lane + LINE, 0, COLUMNS)  # for the births to come
    fetch_row(block, lane + LINE // 2)
    return block


@kernel
def newest_shot(world: State) -> Shot:
    block = world.blocks[len(world.blocks) - 1]
    return ranked(block, block.listed - 1)


@kernel
def tally(world: State, shot: Shot, change: int) -> None:
    """Count a shot into (1) or out of (-1) the tallies that depend on its kind."""
    rule = world.model.rules[shot.kind]
    world.group_sizes[rule.launch.group] += change
    if rule.ward.does != "nothing":
        world.ward_count += change
    assert world.group_sizes[rule.launch.group] >= 0 and world.ward_count >= 0


@kernel
def kill(world: State, block: Block, shot: Shot) -> None:
    """Leave a lane that the block loops pass over without effect."""
    assert 0 <= lane_of(shot) < block.count
    tally(world, shot, -1)
    shot.flags |= Flag.DEAD
    shot.speed, shot.min_speed, shot.max_speed, shot.gravity = 0.0, 0.0, 0.0, 0.0
    shot.clearance, shot.floor, shot.due = FAR, -FAR, NEVER
    shot.target, shot.stop_squared, shot.damping = NONE, NEVER_STEERS, DEAD_DAMPING
    block.fallen[count_fallen(block) % FEW_FALLEN] = lane_of(shot)
    block.dead += 1
    world.deaths += 1
    # Waiting for a death a block keeps the cost of looking them all over in proportion.
    world.untidy |= (block.dead == block.count) | (world.deaths >= len(world.blocks))
    world.alive -= 1
    assert block.dead <= block.count and world.alive >= 0


@kernel
def manner_of(shot: Shot) -> int:
    return int(fma(shot.stop_squared, 1.0 / NEVER_STEERS, 0.5))


@kernel
def note_manner(block: Block, shot: Shot) -> None:
    lane = lane_of(shot)
    first, line = lane & -LINE, 1 << (lane // LINE)
    block.has_manners |= line
    block.drags = True  # a pattern may set its damping
    block.lines_of[manner_of(shot)] |= line
    # The first in a line may have changed since the rest were compared with it.
    for other in range(first, min(first + LINE, block.count) if lane == first else first + 1):
        neighbour = shot_in(block, other)
        if neighbour.kind != shot.kind or neighbour.born != shot.born:
            block.mixes_volleys |= line


@lane_kernel
def note_needs(block: Block, shot: Shot) -> None:
    """Have the costly loops run on the shot's line, if its phase needs them."""
    line = 1 << (lane_of(shot) // LINE)
    homes = shot.stop_squared < NEVER_STEERS
    block.homes |= choose(homes, line, 0)
    block.aims_off |= choose(homes & (shot.aim != ZERO), line, 0)
    block.drags |= shot.damping != 1.0
    block.falls |= choose(shot.gravity != 0.0, line, 0)
    block.creeps |= choose(shot.flags & Flag.CREEPS != 0, line, 0)
    if shot.stop_squared > NEVER_STEERS:
        note_manner(block, shot)


@lane_kernel
def word_index(lane: int, word: int) -> int:
    """Where a word of a shot lies among its block's."""
    return word * LANES + lane if word < COLUMNS else COLUMNS * (LANES - 1) + ROW * lane + word


@lane_kernel
def fetch(block: Block, lane: int, first_word: int, end_word: int) -> None:
    """Some columns of a shot, and of the others in its line."""
    for word in range(first_word, end_word):
        prefetch(block.words, word * LANES + lane)


@lane_kernel
def fetch_row(block: Block, lane: int) -> None:
    prefetch(block.words, word_index(lane, COLUMNS))
    prefetch(block.words, word_index(lane, WORDS - 1))


@lane_kernel
def fetch_header(block: Block, end: int) -> None:
    """What follows its words, up to an offset in bytes."""
    for word in range(WORDS * LANES, end // 4, LINE):
        prefetch(block.words, word)
