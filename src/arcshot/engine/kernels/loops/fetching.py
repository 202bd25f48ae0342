"""Asking for a block's memory before it is needed. The processor cannot follow so many columns."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import at, lane_kernel, location_of, prefetch
from arcshot.engine.state.shots import CACHE_LINE, LANES, LINE, Block


class Fetcher(NamedTuple):
    """Goes through some columns a little at a time. In bursts, the requests would stall the work."""

    address: int
    pairs: int  # of cache lines, at each step


@lane_kernel
def fetcher_for(block: Block, first_word: int, end_word: int, steps: int) -> Fetcher:
    pairs = (end_word - first_word) * ((block.count + LINE - 1) // LINE) // 2
    return Fetcher(location_of(block.words) + 4 * LANES * first_word, (pairs + steps // 2) // steps)


@lane_kernel
def fetch_more(fetcher: Fetcher) -> Fetcher:
    address = fetcher.address
    for _ in range(fetcher.pairs):
        prefetch(at(address), 0)
        prefetch(at(address + CACHE_LINE), 0)
        address += 2 * CACHE_LINE
    return Fetcher(address, fetcher.pairs)
