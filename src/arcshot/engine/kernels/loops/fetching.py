"""Asking for a block's memory before it is needed. The processor cannot follow so many columns."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import at, count_bits, lane_kernel, location_of, prefetch
from arcshot.engine.kernels.loops.lines import lines_in_use
from arcshot.engine.state.shots import (
    AIMING,
    CACHE_LINE,
    CHECKING,
    COLD,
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
    pairs: int  # of cache lines, at each step


@lane_kernel
def end_of_words_read(block: Block) -> int:
    if block.aims_off:
        return COLD
    if block.homes:
        return AIMING
    return TURNING if block.falls else FALLING


@lane_kernel
def fetcher_for(block: Block, following: Block) -> Fetcher:
    """Spreads what the loops will read of the following block over their steps in this one."""
    first_word = CHECKING if following.restless else MOVING
    pairs = (end_of_words_read(following) - first_word) * LANES // LINE // 2
    steps = count_bits(lines_in_use(block)) + 2 * count_bits(block.homes) + count_bits(block.falls)
    is_last = location_of(block) == location_of(following)
    if is_last or 2 * min(block.count, following.count) < LANES:  # not worth a whole block
        pairs = 0
    address = location_of(following.words) + 4 * LANES * first_word
    return Fetcher(address, (pairs + steps // 2) // steps)


@lane_kernel
def fetch_more(fetcher: Fetcher) -> Fetcher:
    address = fetcher.address
    for _ in range(fetcher.pairs):
        prefetch(at(address), 0)
        prefetch(at(address), LINE)
        address += 2 * CACHE_LINE
    return Fetcher(address, fetcher.pairs)
