"""Putting shots that need the same loops into the same lines."""

from arcshot.engine.compiler.dialect import kernel, scratch
from arcshot.engine.layout import U8, Array
from arcshot.engine.state.shots import Block

LANE_GROUPS = 8


@kernel
def list_by_group(block: Block, count: int, groups: Array[U8]) -> None:
    """Fill in `by_id` for a block's last `count` shots, given their groups in order of id.

    It is a counting sort, so each group stays in that order.
    """
    starts: Array[int] = scratch()
    for group in range(LANE_GROUPS):
        starts[group] = 0
    for index in range(count):
        starts[groups[index]] += 1
    lane = block.count - count
    for group in range(LANE_GROUPS):
        block.shuffled |= 0 < starts[group] < count
        starts[group], lane = lane, lane + starts[group]
    first_rank = block.listed - count
    for index in range(count):
        block.by_id[first_rank + index] = starts[groups[index]]
        starts[groups[index]] += 1
