"""Where shots live: one run of blocks, always in id order."""

from typing import NamedTuple

from arcshot.engine.jit.arithmetic import choose
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import allocate_block, append, free_block, lane_of, resize, shot_in
from arcshot.engine.state import FAR, LANES, LINE, NEVER, NONE, WORDS, Block, Flag, Shot, State

SPARE_BLOCKS = 16


class Seat(NamedTuple):
    block: int
    lane: int


START = Seat(0, NONE)


@kernel
def is_dead(shot: Shot) -> bool:
    return shot.flags & Flag.DEAD != 0


@kernel
def shot_at(world: State, seat: Seat) -> Shot:
    return shot_in(world.blocks[seat.block], seat.lane)


@kernel
def next_seat(world: State, seat: Seat) -> Seat:
    """The next living shot. Begin with START, and stop when the lane is NONE again."""
    index, lane = seat.block, seat.lane + 1
    while index < len(world.blocks):
        block = world.blocks[index]
        if lane >= block.count:
            index, lane = index + 1, 0
        elif is_dead(shot_in(block, lane)):
            lane += 1
        else:
            return Seat(index, lane)
    return START


@kernel
def find(world: State, identity: int) -> Seat:
    """A living shot by its id; the lane is NONE if there is none."""
    low, high = 0, len(world.blocks)
    if high == 0:
        return START
    while high - low > 1:
        middle = (low + high) >> 1
        if shot_in(world.blocks[middle], 0).id <= identity:
            low = middle
        else:
            high = middle
    block, lane, end = world.blocks[low], 0, world.blocks[low].count
    while end - lane > 1:
        middle = (lane + end) >> 1
        if shot_in(block, middle).id <= identity:
            lane = middle
        else:
            end = middle
    shot = shot_in(block, lane)
    return Seat(low, lane) if shot.id == identity and not is_dead(shot) else START


@kernel
def take_lane(world: State) -> Block:
    """Add a lane at the very end, and return its block."""
    count, spares = len(world.blocks), len(world.spare_blocks)
    if count == 0 or world.blocks[count - 1].count == LANES:
        block = world.spare_blocks[spares - 1] if spares else allocate_block()
        resize(world.spare_blocks, max(spares - 1, 0))
        block.count, block.dead, block.woken_count, block.reach = 0, 0, 0, 0.0
        block.due, block.flies, block.homes, block.falls = NEVER, False, 0, 0
        block.warded = False
        append(world.blocks, block)
    block = world.blocks[len(world.blocks) - 1]
    block.count += 1
    world.alive += 1
    return block


@kernel
def enrol(world: State, shot: Shot, change: int) -> None:
    """Count a shot into (1) or out of (-1) the tallies that depend on its kind."""
    rule = world.rules[shot.kind]
    world.group_sizes[rule.launch.group] += change
    if rule.ward.does != "nothing":
        world.ward_count += change


@kernel
def bury(world: State, block: Block, shot: Shot) -> None:
    """Leave a lane that the block loops pass over without effect."""
    enrol(world, shot, -1)
    shot.flags |= Flag.DEAD
    shot.speed, shot.min_speed, shot.max_speed, shot.gravity = 0.0, 0.0, 0.0, 0.0
    shot.clearance, shot.floor, shot.due = FAR, -FAR, NEVER
    shot.target, shot.stop_squared, shot.keep = NONE, FAR * FAR, 0.0
    block.dead += 1
    world.buried += 1
    world.alive -= 1


@kernel
def note_needs(block: Block, shot: Shot) -> None:
    """Have the costly loops run on the shot's line, if its phase needs them."""
    line = 1 << (lane_of(block, shot) // LINE)
    block.homes |= choose(shot.stop_squared < FAR * FAR, line, 0)
    block.falls |= choose(shot.gravity != 0.0, line, 0)


@kernel
def list_living(block: Block) -> int:
    """Write the living lanes to `marks`."""
    living = 0
    for lane in range(block.count):
        block.marks[living] = lane
        living += 0 if is_dead(shot_in(block, lane)) else 1
    return living


@kernel
def pour(source: Block, target: Block, first: int) -> None:
    """Move the living of a block to another's lanes from `first` on, or to the front of its own."""
    living = list_living(source)
    for column in range(0, WORDS * LANES, LANES):
        for index in range(living):
            target.words[column + first + index] = source.words[column + source.marks[index]]
    source.dead = 0
    target.count = first + living
    target.reach, target.due = max(target.reach, source.reach), min(target.due, source.due)
    target.flies |= source.flies
    target.warded |= source.warded
    if first == 0:
        target.homes, target.falls = 0, 0
    for lane in range(first, target.count):
        note_needs(target, shot_in(target, lane))


@kernel
def compact(world: State) -> None:
    """Squeeze the dead out of blocks that have many, and merge neighbours that fit in one."""
    kept = 0
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        living = block.count - block.dead
        previous = world.blocks[max(kept - 1, 0)]
        if living and (kept == 0 or previous.count + living > LANES):
            if 5 * block.dead > block.count and block.dead > 8:
                pour(block, block, 0)
            world.blocks[kept] = block
            kept += 1
            continue
        if living:
            pour(block, previous, previous.count)
        if len(world.spare_blocks) < SPARE_BLOCKS + (kept >> 5):
            append(world.spare_blocks, block)
        else:
            free_block(block)
    resize(world.blocks, kept)
    world.buried = 0
