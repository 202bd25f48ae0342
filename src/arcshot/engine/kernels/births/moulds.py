"""The short way to be born, for kinds whose shots all start alike.

The first such shot is born the long way, and a mould is taken of it. Later ones are copies, but for
what their emitters say and for their clocks.
"""

from arcshot.engine.compiler.dialect import (
    block_of,
    grow,
    kernel,
    lane_kernel,
    lane_of,
    resize,
    unrolled,
    wipe,
)
from arcshot.engine.kernels.births.launching import identify, launch_speed
from arcshot.engine.kernels.motion.phases import enrol, note_phase, set_speed
from arcshot.engine.kernels.motion.rounding import note_creeping
from arcshot.engine.kernels.storage.blocks import tally, word_index
from arcshot.engine.layout import dtype_of, offset_of
from arcshot.engine.state.constants import NEVER, NONE
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.state.shots import WORDS, Mould, Shot
from arcshot.engine.state.world import State

_SET_AFRESH = (
    *("id", "family", "tag", "power", "kind", "look", "target", "shooter", "team"),
    *("position", "heading", "speed", "frame", "flags", "born", "expires", "due"),
)
# A bit for each of their words. Copying them too would only be slower.
FRESH_WORDS = sum(
    (2 ** (dtype_of(Shot)[name].itemsize // 4) - 1) << offset_of(Shot, name) // 4
    for name in _SET_AFRESH
)


@kernel
def forget_moulds(world: State) -> None:
    resize(world.moulds, 0)
    resize(world.mould_numbers, 2 * len(world.model.rules))
    wipe(world.mould_numbers)


@lane_kernel
def key_of(kind: int, has_target: bool) -> int:
    """A shot with nothing to home on starts in another phase."""
    return 2 * kind + int(has_target)


@lane_kernel
def has_mould(world: State, kind: int, has_target: bool) -> bool:
    number = world.mould_numbers[key_of(kind, has_target)]
    return number > 0 and world.moulds[number - 1].born <= world.tick  # trials turn the clock back


@kernel
def take_mould(world: State, shot: Shot) -> None:
    key = key_of(shot.kind, shot.target != NONE)
    if world.mould_numbers[key] == 0:
        grow(world.moulds)
        world.mould_numbers[key] = len(world.moulds)
    mould = world.moulds[world.mould_numbers[key] - 1]
    for word in range(WORDS):
        mould.words[word] = block_of(shot).words[word_index(lane_of(shot), word)]
    mould.born, mould.expires, mould.due = shot.born, shot.expires, shot.due


@unrolled
def pour(mould: Mould, shot: Shot) -> None:
    for word in range(WORDS):
        if not (FRESH_WORDS >> word) & 1:
            block_of(shot).words[word_index(lane_of(shot), word)] = mould.words[word]


@lane_kernel
def cast_shot(world: State, emitter: Emitter, shot: Shot) -> None:
    rule, block = world.model.rules[emitter.kind], block_of(shot)
    mould = world.moulds[world.mould_numbers[key_of(emitter.kind, emitter.target != NONE)] - 1]
    pour(mould, shot)
    identify(world, shot, emitter)
    shot.position, shot.heading, shot.frame = emitter.position, emitter.heading, emitter.frame
    set_speed(world, shot, launch_speed(emitter, rule))
    later = world.tick - mould.born
    shot.born, shot.flags = world.tick, 0
    shot.expires, shot.due = min(mould.expires + later, NEVER), min(mould.due + later, NEVER)
    note_creeping(shot)
    enrol(block, shot, rule)
    note_phase(block, shot, rule)
    tally(world, shot, 1)
