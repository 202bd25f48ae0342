"""A tick whose block loops are dealt out to threads."""

from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import (
    blocks_on_offer,
    blocks_unfinished,
    claim_blocks,
    finish_blocks,
    offer_blocks,
)
from arcshot.engine.kernels.flight import fly_block
from arcshot.engine.kernels.tick import begin_tick, finish_tick
from arcshot.engine.state import State

BLOCKS_PER_CLAIM = 4
PATIENCE = 250_000  # looks at a counter: about 0.1 ms


@kernel
def begin_shared_tick(world: State) -> None:
    begin_tick(world)
    world.unfinished = len(world.blocks)
    offer_blocks(world, len(world.blocks))


@kernel
def fly_claimed_blocks(world: State) -> None:
    """Any number of threads may run this at once, or late."""
    while True:
        left = claim_blocks(world, BLOCKS_PER_CLAIM)
        if left <= 0:
            return
        first, count = len(world.blocks) - left, min(left, BLOCKS_PER_CLAIM)
        for index in range(first, first + count):
            fly_block(world, index)
        finish_blocks(world, count)


@kernel
def help_out(world: State) -> None:
    """Stays a moment after each tick: waking again would cost more than the wait."""
    patience = PATIENCE
    while patience:
        patience -= 1
        if blocks_on_offer(world) > 0:
            fly_claimed_blocks(world)
            patience = PATIENCE


@kernel
def take_share(world: State) -> bool:
    """Returns whether every block is done."""
    fly_claimed_blocks(world)
    patience = PATIENCE
    while patience and blocks_unfinished(world):
        patience -= 1
    return patience > 0


@kernel
def finish_shared_tick(world: State) -> None:
    while not take_share(world):
        pass
    finish_tick(world)
