"""Passes over the blocks that are dealt out to threads: a tick's block loops, and reading columns.

Each thread has a share of the blocks, which so stay in its cache, and then helps with the others'.
A counter for each share holds its unclaimed blocks, and a last one holds all the unfinished.
"""

from arcshot.engine.compiler.dialect import (
    contents,
    count_down,
    kernel,
    location_of,
    read_counter,
    set_counter,
)
from arcshot.engine.kernels.loops.flying import fly_blocks
from arcshot.engine.kernels.storage.columns import copy_blocks, copy_scattered_words, number_rows
from arcshot.engine.kernels.tick import begin_tick, finish_tick
from arcshot.engine.requests import Columns
from arcshot.engine.state.scratch import MAX_SHARES
from arcshot.engine.state.world import State

BLOCKS_PER_CLAIM = 4
BLOCKS_WORTH_SHARING = 64
PATIENCE = 750_000  # looks at a counter: about 0.3 ms, which spans the serial parts of a frame
UNFINISHED = MAX_SHARES


@kernel
def start_of(world: State, share: int) -> int:
    return len(world.blocks) * share // world.sharing.shares


@kernel
def deal_out(world: State) -> None:
    counters = world.sharing.counters
    set_counter(counters, UNFINISHED, len(world.blocks))
    for share in range(world.sharing.shares):
        set_counter(counters, share, start_of(world, share + 1) - start_of(world, share))


@kernel
def begin_shared_tick(world: State, threads: int) -> None:
    begin_tick(world)
    world.sharing.shares = min(threads, MAX_SHARES)
    deal_out(world)


@kernel
def do_claimed_blocks(world: State, thread: int) -> None:
    """Any number of threads may run this at once, or late: only a claim lets one read the world."""
    for offset in range(MAX_SHARES):
        share, done = (thread + offset) % MAX_SHARES, 0
        while True:
            left = count_down(world.sharing.counters, share, BLOCKS_PER_CLAIM)
            if left <= 0:
                break
            first, claimed = start_of(world, share), min(left, BLOCKS_PER_CLAIM)
            count = start_of(world, share + 1) - first
            start = count - left
            if world.sharing.copying.width:
                copy_blocks(world, first + start, first + start + claimed)
            else:
                fly_blocks(world, first, count, start, start + claimed)
            done += claimed
        if done:
            count_down(world.sharing.counters, UNFINISHED, done)


@kernel
def help_out(world: State, thread: int) -> None:
    """Stays a moment after each pass: waking again would cost more than the wait."""
    do_claimed_blocks(world, thread)
    patience = PATIENCE
    while patience:
        patience -= 1
        if read_counter(world.sharing.counters, thread % MAX_SHARES) > 0:
            do_claimed_blocks(world, thread)
            patience = PATIENCE


@kernel
def take_share(world: State) -> bool:
    """Returns whether every block is done."""
    do_claimed_blocks(world, 0)
    patience = PATIENCE
    while patience and read_counter(world.sharing.counters, UNFINISHED) > 0:
        patience -= 1
    return patience > 0


@kernel
def finish_shared_tick(world: State) -> None:
    while not take_share(world):
        pass
    finish_tick(world)


@kernel
def gather(world: State, columns: Columns) -> None:
    """Copy some words of every shot into rows. Helpers that are still awake take their shares."""
    number_rows(world)
    copying, width = world.sharing.copying, len(columns.words)
    if width > 3 or columns.words[width - 1] != columns.words[0] + width - 1:
        copy_scattered_words(world, columns)
        return
    copying.first_word, copying.width = columns.words[0], width
    copying.rows = location_of(contents(columns.rows))
    if world.sharing.shares > 1 and len(world.blocks) >= BLOCKS_WORTH_SHARING:
        deal_out(world)
        while not take_share(world):
            pass
    else:
        copy_blocks(world, 0, len(world.blocks))
    copying.width = 0


@kernel
def abandon_shared_tick(world: State) -> None:
    """After a thread has failed a check, the blocks that it claimed will never be finished."""
    set_counter(world.sharing.counters, UNFINISHED, 0)
