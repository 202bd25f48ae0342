"""Asking for a block's memory before it is needed. The processor cannot follow so many columns."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import at, count_bits, lane_kernel, location_of, prefetch
from arcshot.engine.kernels.loops.lines import first_lane, later_lines, lines_in_use
from arcshot.engine.kernels.storage.blocks import fetch
from arcshot.engine.state.shots import (
    AIMING,
    CACHE_LINE,
    CHECKING,
    COLD,
    DRAGGING,
    FALLING,
    LANES,
    LINE,
    MOVING,
    TURNING,
    Block,
)


class Fetcher(NamedTuple):
    """Goes through some columns a little at a time, since a burst would stall the work."""

    address: int
    end: int
    step: int  # bytes


@lane_kernel
def fetcher_for(block: Block, following: Block) -> Fetcher:
    """Spreads the columns that move the following block over the loops' steps in this one."""
    first_word = CHECKING if following.restless else MOVING
    if following.drags:
        first_word = DRAGGING
    start = location_of(following.words) + 4 * LANES * first_word
    size = 4 * LANES * ((TURNING if following.falls else FALLING) - first_word)
    is_last = location_of(block) == location_of(following)
    if is_last or 2 * min(block.count, following.count) < LANES:  # not worth a whole block
        size = 0
    steps = count_bits(lines_in_use(block)) + 2 * count_bits(block.homes) + count_bits(block.falls)
    return Fetcher(start, start + size, (size + steps - 1) // steps)


@lane_kernel
def fetch_more(fetcher: Fetcher) -> Fetcher:
    address, end = fetcher.address, min(fetcher.address + fetcher.step, fetcher.end)
    while address < end:
        prefetch(at(address), 0)
        prefetch(at(address), LINE)
        address += 2 * CACHE_LINE
    return Fetcher(address, fetcher.end, fetcher.step)


@lane_kernel
def fetch_homing_line(following: Block, lines: int) -> int:
    """Fetch the first of some lines and return the rest. Whole columns would crowd the cache."""
    if lines:
        fetch(following, first_lane(lines), TURNING, AIMING)
        if following.aims_off:
            fetch(following, first_lane(lines), AIMING, COLD)
    return later_lines(lines)
