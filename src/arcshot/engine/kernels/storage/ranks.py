"""A block's lists in order of id: `by_id`, and the `looks` beside it."""

from arcshot.engine.compiler.dialect import (
    address_of,
    choose,
    kernel,
    lane_kernel,
    remove_byte,
    shot_in,
    trailing_zeros,
)
from arcshot.engine.layout import U32, Array
from arcshot.engine.state.shots import DEAD_DAMPING, FEW_FALLEN, LINE, Block

EACH_BYTE = 0x01010101


@lane_kernel
def count_fallen(block: Block) -> int:
    """The dead that are still listed."""
    return block.listed - (block.count - block.dead)


@kernel
def rank_of(block: Block, lane: int) -> int:
    """Looks at four ranks at a time."""
    fours: Array[U32] = address_of(block.by_id)
    index = 0
    while True:
        differences = fours[index] ^ (lane * EACH_BYTE)
        # Taking one from each byte sets the top bit of the first that is zero, and of none before.
        zeros = (differences - EACH_BYTE) & ~differences & (EACH_BYTE << 7)
        if zeros:
            return 4 * index + trailing_zeros(zeros) // 8
        index += 1


@kernel
def drop_rank(block: Block, rank: int) -> None:
    assert rank < block.listed
    remove_byte(block.by_id, rank, block.listed)
    block.listed -= 1
    if rank < block.looks_known:
        remove_byte(block.looks, rank, block.looks_known)
        block.looks_known -= 1


@lane_kernel
def keep_if_living(block: Block, rank: int, living: int) -> int:
    """Always writing, and only sometimes counting, leaves no branch to mispredict."""
    lane = block.by_id[rank]
    block.by_id[living] = lane
    return living + choose(shot_in(block, lane).damping == DEAD_DAMPING, 0, 1)


@kernel
def sift_ranks(block: Block) -> None:
    listed, living = block.listed, 0
    for start in range(0, listed & -LINE, LINE):
        for offset in range(LINE):  # which LLVM unrolls
            living = keep_if_living(block, start + offset, living)
    for rank in range(listed & -LINE, listed):
        living = keep_if_living(block, rank, living)
    block.listed, block.looks_known = living, 0


@lane_kernel
def list_living(block: Block) -> int:
    """Drop the dead from `by_id`, and return how many are left. No Location survives this."""
    fallen = count_fallen(block)
    if fallen > FEW_FALLEN:
        sift_ranks(block)
    else:
        for index in range(fallen):
            drop_rank(block, rank_of(block, block.fallen[index]))
    assert count_fallen(block) == 0
    return block.listed


@kernel
def list_looks(block: Block) -> None:
    """For a world whose looks each fit in a byte."""
    for rank in range(block.looks_known, block.listed):
        block.looks[rank] = shot_in(block, block.by_id[rank]).look
    block.looks_known = block.listed
