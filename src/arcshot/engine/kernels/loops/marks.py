"""Turning marks, a byte for each lane, into a block's list of woken lanes."""

from arcshot.engine.compiler.dialect import (
    address_of,
    kernel,
    lane_kernel,
    put_marked_lanes,
    shot_in,
)
from arcshot.engine.layout import U8, Array
from arcshot.engine.state.shots import LANES, Block

FEW_WOKEN = 6  # up to which an insertion sort is quicker
Marks = Array[U8]  # each is 0 or 1


@lane_kernel
def has_marks(eights: Array[int], first: int) -> bool:
    """Among 64 lanes."""
    marks = 0
    for offset in range(8):
        marks |= eights[first + offset]
    return marks != 0


@kernel
def list_marks(block: Block, marks: Marks) -> int:
    """Write the marked lanes to `woken`, and return how many."""
    end, marked = (block.count + 63) & -64, 0
    for lane in range(block.count, end):
        marks[lane] = 0
    eights: Array[int] = address_of(marks)
    for first in range(0, end >> 3, 8):
        if has_marks(eights, first):
            for offset in range(8):
                eighth = first + offset
                marked += put_marked_lanes(block.woken, marked, eights[eighth], 8 * eighth)
    return marked


@kernel
def wake_all(block: Block) -> None:
    for rank in range(block.listed):
        block.woken[rank] = block.by_id[rank]
    block.woken_count = block.listed


@kernel
def sort_woken(block: Block, marks: Marks) -> None:
    """Into id order, which the serial pass keeps to."""
    if block.woken_count <= FEW_WOKEN:
        for index in range(1, block.woken_count):
            lane, hole = block.woken[index], index
            while hole > 0 and shot_in(block, block.woken[hole - 1]).id > shot_in(block, lane).id:
                block.woken[hole] = block.woken[hole - 1]
                hole -= 1
            block.woken[hole] = lane
        return
    for lane in range(LANES):
        marks[lane] = 0
    for index in range(block.woken_count):
        marks[block.woken[index]] = 1
    count = 0
    for rank in range(block.listed):
        lane = block.by_id[rank]
        block.woken[count] = lane
        count += marks[lane]
    assert count == block.woken_count
