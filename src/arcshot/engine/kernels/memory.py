"""Hit memory: until when an owner, which is a shot or a launch, remembers an actor."""

from arcshot.engine.jit.arithmetic import scramble
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import resize, wipe
from arcshot.engine.state import Memory, Recollection

SMALLEST = 16


@kernel
def entry_for(memory: Memory, owner: int, actor: int) -> Recollection:
    """The pair's entry, or the empty one where it would go."""
    index = scramble(owner, actor)
    while True:
        index &= len(memory.entries) - 1
        entry = memory.entries[index]
        if entry.actor == 0 or (entry.owner == owner and entry.actor == actor):
            return entry
        index += 1


@kernel
def recalled_until(memory: Memory, owner: int, actor: int) -> int:
    return entry_for(memory, owner, actor).until if memory.count else 0


@kernel
def enlarge(memory: Memory) -> None:
    size = len(memory.entries)
    resize(memory.spare, size)
    for index in range(size):
        memory.spare[index] = memory.entries[index]
    resize(memory.entries, max(2 * size, SMALLEST))
    wipe(memory.entries)
    for index in range(size):
        old = memory.spare[index]
        if old.actor != 0:
            entry = entry_for(memory, old.owner, old.actor)
            entry.owner, entry.actor, entry.until = old.owner, old.actor, old.until


@kernel
def remember(memory: Memory, owner: int, actor: int, until: int) -> None:
    if 2 * memory.count >= len(memory.entries):
        enlarge(memory)
    entry = entry_for(memory, owner, actor)
    memory.count += 1 if entry.actor == 0 else 0
    entry.owner, entry.actor, entry.until = owner, actor, until


@kernel
def forget_all(memory: Memory) -> None:
    resize(memory.entries, 0)
    memory.count = 0
