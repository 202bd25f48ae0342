"""Copying some words of every shot out of the blocks, in order of id."""

from arcshot.engine.compiler.dialect import (
    address_of,
    at,
    block_loop,
    contents,
    copy_vector,
    kernel,
    lane_kernel,
    location_of,
    prefetch,
    scratch,
)
from arcshot.engine.kernels.storage.blocks import fetch, fetch_header, word_index
from arcshot.engine.kernels.storage.ranks import list_living, list_looks
from arcshot.engine.layout import U8, U32, Array, Vec, offset_of
from arcshot.engine.requests import Columns
from arcshot.engine.state.shots import COLUMNS, LANES, LINE, Block, Shot
from arcshot.engine.state.world import State

LOOK = offset_of(Shot, "look") // 4
LOOKS_IN_A_BYTE = 256
END_OF_RANKS, END_OF_LOOKS = offset_of(Block, "looks"), offset_of(Block, "woken")
BLOCKS_AHEAD = 3  # copying one is too quick to wait for the next
UNROLLED = LINE  # rows copied between two looks at the loop's end


@block_loop
def interleave(block: Block, first_word: int, vectors: Array[Vec]) -> None:
    for lane in range((block.count + LINE - 1) & -LINE):
        column: Array[float] = address_of(block)
        start = first_word * LANES + lane
        vectors[lane] = Vec(column[start], column[start + LANES], column[start + 2 * LANES])


@kernel
def copy_vectors(
    block: Block, following: Block, first_word: int, rows: Array[Vec], vectors: Array[Vec]
) -> None:
    """Interleaving all lanes first makes each row one load and one store."""
    interleave(block, first_word, vectors)
    count = block.listed
    # `copy_vector` spoils the row after, so the last must be copied plainly.
    quick = (count - 1) & -UNROLLED
    for start in range(0, quick, UNROLLED):
        fetch(following, start, first_word, first_word + 3)
        for offset in range(UNROLLED):
            copy_vector(rows, start + offset, vectors, block.by_id[start + offset])
    for rank in range(quick, count):
        rows[rank] = vectors[block.by_id[rank]]


@lane_kernel
def copy_column(
    source: Array[U32],
    ahead: Array[U32],
    lanes: Array[U8],
    count: int,
    target: Array[U32],
    width: int,
) -> None:
    """Copy some lanes' words to every `width`th word of `target`, and fetch a column ahead."""
    quick = count & -UNROLLED
    for start in range(0, quick, UNROLLED):
        prefetch(ahead, start)
        # Loading four before storing any lets the stores go out in pairs.
        for index in range(start, start + UNROLLED, 4):
            a, b = source[lanes[index]], source[lanes[index + 1]]
            c, d = source[lanes[index + 2]], source[lanes[index + 3]]
            target[index * width], target[(index + 1) * width] = a, b
            target[(index + 2) * width], target[(index + 3) * width] = c, d
    for index in range(quick, count):
        target[index * width] = source[lanes[index]]


@lane_kernel
def words_from(words: Array[U32], first: int) -> Array[U32]:
    rest: Array[U32] = at(location_of(address_of(words)) + 4 * first)
    return rest


@lane_kernel
def copy_from_rows(
    block: Block, following: Block, word: int, count: int, target: Array[U32], width: int
) -> None:
    """Some neighbouring words of each shot's row, which share a cache line."""
    for rank in range(block.listed):
        prefetch(following.words, word_index(rank, word))
        source = words_from(block.words, word_index(block.by_id[rank], word))
        for place in range(count):
            target[rank * width + place] = source[place]


@lane_kernel
def copy_word(block: Block, following: Block, word: int, target: Array[U32], width: int) -> None:
    """Copy one word of each living shot to every `width`th word of `target`."""
    if word >= COLUMNS:
        copy_from_rows(block, following, word, 1, target, width)
        return
    column = words_from(block.words, word * LANES)
    next_column = words_from(following.words, word * LANES)
    copy_column(column, next_column, block.by_id, block.listed, target, width)


@kernel
def copy_words(block: Block, following: Block, word: int, target: Array[U32], width: int) -> None:
    if width == 1:
        copy_word(block, following, word, target, 1)
    elif width == 2 and word >= COLUMNS:
        copy_from_rows(block, following, word, 2, target, 2)
    elif width == 3 and word + width <= COLUMNS:
        copy_vectors(block, following, word, address_of(target), scratch())
    else:
        for place in range(width):
            copy_word(block, following, word + place, words_from(target, place), width)


@block_loop
def copy_run(source: Array[U32], count: int, target: Array[U32], width: int) -> None:
    for index in range(count):
        target[width * index] = source[index]
        if width > 1:
            target[width * index + 1] = source[LANES + index]
        if width > 2:
            target[width * index + 2] = source[2 * LANES + index]


@kernel
def copy_in_order(block: Block, word: int, target: Array[U32], width: int) -> None:
    """For a block whose living shots lie side by side, in order of id."""
    source = words_from(block.words, word * LANES + block.by_id[0])
    if width == 1:
        copy_run(source, block.listed, target, 1)
    elif width == 2:
        copy_run(source, block.listed, target, 2)
    else:
        copy_run(source, block.listed, target, 3)


@block_loop
def widen(source: Array[U8], count: int, target: Array[U32]) -> None:
    for index in range(count):
        target[index] = source[index]


@kernel
def copy_block(world: State, block: Block, following: Block) -> None:
    copying, living = world.sharing.copying, list_living(block)
    word, width = copying.first_word, copying.width
    target = words_from(at(copying.rows), block.first_row * width)
    if living == 0:
        return
    if word == LOOK and width == 1 and len(world.model.rules) <= LOOKS_IN_A_BYTE:
        fetch_header(following, END_OF_LOOKS)
        list_looks(block)
        widen(block.looks, living, target)
        return
    fetch_header(following, END_OF_RANKS)
    is_run = not block.shuffled and block.by_id[living - 1] - block.by_id[0] == living - 1
    if is_run and word + width <= COLUMNS:
        copy_in_order(block, word, target, width)
    else:
        copy_words(block, following, word, target, width)


@kernel
def copy_blocks(world: State, first: int, end: int) -> None:
    # Starting where the last tick's block loops ended finds the most in the cache.
    start, way = (first, 1) if world.tick & 1 else (end - 1, -1)
    for step in range(end - first):
        index = start + way * step
        following = world.blocks[min(max(index + BLOCKS_AHEAD * way, 0), len(world.blocks) - 1)]
        copy_block(world, world.blocks[index], following)


@kernel
def number_rows(world: State) -> None:
    row = 0
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        block.first_row = row
        row += block.count - block.dead


@kernel
def copy_scattered_words(world: State, columns: Columns) -> None:
    width = len(columns.words)
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        list_living(block)
        for place in range(width):
            target = words_from(contents(columns.rows), block.first_row * width + place)
            copy_word(block, block, columns.words[place], target, width)
