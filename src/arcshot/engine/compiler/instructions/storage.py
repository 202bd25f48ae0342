"""What kernels can do with memory besides reading and writing fields."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from arcshot.engine.compiler.instructions.arithmetic import instruction
from arcshot.engine.compiler.instructions.pointers import (
    BYTES,
    I32,
    I64,
    Lane,
    Span,
    call_named,
    call_python,
    define,
    fail_if,
    item_place,
    numba_type,
)
from arcshot.engine.layout import U8, U32, Array, Buffer, Item, Vec, dtype_of, offset_of
from arcshot.engine.state.scratch import COUNTER_SPACING
from arcshot.engine.state.shots import CACHE_LINE, LANES, Block, Shot

SCRATCH_SIZE = 40 * LANES  # bytes


def _reallocate(builder: Any, address: Any, size: Any) -> Any:
    # Python's allocator needs no GIL here, and lets Python free, resize and trace the memory.
    moved = call_python(builder, "PyMem_RawRealloc", BYTES, address, size)
    fail_if(builder, cgutils.is_null(builder, moved), MemoryError, "the engine is out of memory")
    return moved


def resize(buffer: Buffer[Item], count: int) -> None:
    """Make it hold `count` items. New ones hold rubbish."""


def _resize(_context: Any, builder: Any, signature: Any, values: Any) -> None:
    span = Span(builder, signature.args[0], values[0])
    size = builder.mul(values[1], span.itemsize)
    with cgutils.if_unlikely(builder, builder.icmp_signed(">", size, builder.load(span.capacity))):
        room = builder.add(size, builder.lshr(size, I64(1)))
        builder.store(_reallocate(builder, builder.load(span.address), room), span.address)
        builder.store(room, span.capacity)
    builder.store(size, span.used)


def grow(buffer: Buffer[Item]) -> Item:
    """Add a record of zeros, and return it."""


def _extend(context: Any, builder: Any, signature: Any, header: Any) -> Any:
    count = Span(builder, signature.args[0], header).count()
    _resize(context, builder, signature, [header, builder.add(count, I64(1))])
    return item_place(context, builder, signature.args[0], header, count)


def _grow(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _extend(context, builder, signature, values[0]).address
    cgutils.memset(builder, address, I64(dtype_of(signature.args[0].item).itemsize), 0)
    return address


def append(buffer: Buffer[Item], item: Item) -> None: ...


def _append(context: Any, builder: Any, signature: Any, values: Any) -> None:
    _extend(context, builder, signature, values[0]).store(signature.args[0].item, values[1])


def wipe(buffer: Buffer[Item]) -> None:
    """Fill it with zeros."""


def _wipe(_context: Any, builder: Any, signature: Any, values: Any) -> None:
    span = Span(builder, signature.args[0], values[0])
    cgutils.memset(builder, builder.load(span.address), builder.load(span.used), 0)


def pick(buffer: Buffer[Item], row: int) -> Item:
    """The item for a row of a request, where a single item stands for all."""


def _pick(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span = Span(builder, signature.args[0], values[0])
    single = builder.icmp_signed("==", builder.load(span.used), span.itemsize)
    row = builder.select(single, I64(0), values[1])
    return item_place(context, builder, signature.args[0], values[0], row).load(
        signature.args[0].item
    )


def is_given(buffer: Buffer[Item]) -> bool:
    """Whether a column of a request was anything but None. One that was may still be empty."""


def _is_given(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    span = Span(builder, signature.args[0], values[0])
    return cgutils.is_not_null(builder, builder.load(span.address))


def _on_buffer(stub: Any, emit: Any, typer: Callable[[Any, Any], Any]) -> None:
    define(stub, lambda buffer, *_: typer(buffer, numba_type(buffer.item)), emit)


_on_buffer(resize, _resize, lambda buffer, _: types.none(buffer, types.int64))
_on_buffer(grow, _grow, lambda buffer, item: item(buffer))
_on_buffer(append, _append, lambda buffer, item: types.none(buffer, item))
_on_buffer(wipe, _wipe, lambda buffer, _: types.none(buffer))
_on_buffer(is_given, _is_given, lambda buffer, _: types.boolean(buffer))
_on_buffer(pick, _pick, lambda buffer, item: item(buffer, types.int64))


def address_of(record: Any) -> Any:
    """Forget the type, so that it can be passed as another."""


define(address_of, lambda pointer: numba_type(Any)(pointer), lambda _c, _b, _s, values: values[0])


def _inset_of(builder: Any, block: Any) -> Any:
    inset = builder.gep(block, [I64(offset_of(Block, "inset"))])
    return builder.bitcast(inset, ir.IntType(8).as_pointer())


def _allocate_block(builder: Any) -> Any:
    size = I64(dtype_of(Block).itemsize + CACHE_LINE - 8)  # any allocation is aligned to 8
    allocation = _reallocate(builder, BYTES(None), size)
    cgutils.memset(builder, allocation, size, 0)
    inset = builder.and_(builder.neg(builder.ptrtoint(allocation, I64)), I64(CACHE_LINE - 1))
    block = builder.gep(allocation, [inset])
    builder.store(builder.trunc(inset, ir.IntType(8)), _inset_of(builder, block))
    return block


@instruction(_allocate_block)
def allocate_block() -> Block:
    """Of zeros, and placed so that each line of lanes is one cache line."""


def _free_block(builder: Any, block: Any) -> None:
    inset = builder.zext(builder.load(_inset_of(builder, block)), I64)
    call_python(builder, "PyMem_RawFree", ir.VoidType(), builder.gep(block, [builder.neg(inset)]))


@instruction(_free_block)
def free_block(block: Block) -> None: ...


def _shot_in(builder: Any, block: Any, lane: Any) -> Any:
    return builder.insert_value(builder.insert_value(Lane.HELD(None), block, 0), lane, 1)


@instruction(_shot_in)
def shot_in(block: Block, lane: int) -> Shot: ...


@instruction(lambda builder, shot: builder.extract_value(shot, 0))
def block_of(shot: Shot) -> Block: ...


@instruction(lambda builder, shot: builder.extract_value(shot, 1))
def lane_of(shot: Shot) -> int: ...


EACH_BYTE = 0x0101010101010101
# For each set of eight bits, a byte for the place of each that is set.
_PLACES = [
    int.from_bytes(bytes(bit for bit in range(8) if mask >> bit & 1), "little")
    for mask in range(256)
]


def _put_marked_lanes(builder: Any, lanes: Any, count: Any, marks: Any, first: Any) -> Any:
    # Multiplying adds shifted copies, so the top byte gathers the marks as bits, or sums them.
    mask = builder.lshr(builder.mul(marks, I64(0x0102040810204080)), I64(56))
    table = cgutils.global_constant(builder, "places", ir.ArrayType(I64, 256)(_PLACES))
    places = builder.load(builder.gep(table, [I64(0), mask]))
    target = builder.bitcast(builder.gep(lanes, [count]), I64.as_pointer())
    builder.store(builder.add(places, builder.mul(first, I64(EACH_BYTE))), target, align=1)
    return builder.lshr(builder.mul(marks, I64(EACH_BYTE)), I64(56))


@instruction(_put_marked_lanes)
def put_marked_lanes(lanes: Array[U8], count: int, marks: int, first: int) -> int:
    """Append the marked ones of eight lanes from `first`, and return how many. It writes eight."""


def _shift_down(builder: Any, items: Any, index: Any, end: Any) -> None:
    hole = builder.gep(items, [index])
    size = builder.sub(builder.sub(end, index), I64(1))
    cgutils.raw_memmove(builder, hole, builder.gep(hole, [I64(1)]), size, 1)


@instruction(_shift_down)
def remove_byte(items: Array[U8], index: int, end: int) -> None:
    """Move down those that follow it, up to `end`."""


def _copy(builder: Any, target: Any, at: Any, source: Any, size: Any) -> None:
    cgutils.raw_memcpy(builder, builder.gep(target, [at]), source, size, 1)


@instruction(_copy)
def copy_bytes(target: Array[U8], at: int, source: Array[U8], size: int) -> None: ...


def contents(buffer: Buffer[Item]) -> Any:
    """The address of its items, to be passed as an Array."""


def _contents(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(Span(builder, signature.args[0], values[0]).address)


_on_buffer(contents, _contents, lambda buffer, _: numba_type(Any)(buffer))


def _stack(builder: Any) -> Any:
    with builder.goto_entry_block():  # Numba's `alloca_once` would clear it at every call
        room = builder.alloca(ir.ArrayType(ir.IntType(8), SCRATCH_SIZE))
        room.align = CACHE_LINE
    return builder.bitcast(room, BYTES)


@instruction(_stack)
def scratch() -> Any:
    """`SCRATCH_SIZE` bytes on the stack, where nothing else can point."""


def _prefetch(builder: Any, words: Any, index: Any) -> None:
    address = builder.gep(words, [builder.mul(index, I64(4))])
    call_named(builder, "llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))


@instruction(_prefetch)
def prefetch(words: Array[U32], index: int) -> None:
    """Start fetching a word's cache line. It need not be in the array."""


def _copy_vector(builder: Any, target: Any, lane: Any, source: Any, index: Any) -> None:
    size = I64(dtype_of(Vec).itemsize)
    start = builder.gep(source, [builder.mul(index, size)])
    _copy(builder, target, builder.mul(lane, size), start, I64(16))


@instruction(_copy_vector)
def copy_vector(target: Array[Vec], lane: int, source: Array[Vec], index: int) -> None:
    """In one instruction, which also overwrites the next item with rubbish."""


def _counter(builder: Any, counters: Any, index: Any) -> Any:
    words = builder.bitcast(counters, I64.as_pointer())
    return builder.gep(words, [builder.mul(builder.add(index, I64(1)), I64(COUNTER_SPACING))])


def _atomic(operation: str) -> Callable[..., Any]:
    return lambda builder, counters, index, operand: builder.atomic_rmw(
        operation, _counter(builder, counters, index), operand, "acq_rel"
    )


@instruction(lambda builder, *place: builder.load_atomic(_counter(builder, *place), "acquire", 8))
def read_counter(counters: Array[int], index: int) -> int: ...


@instruction(_atomic("xchg"))
def set_counter(counters: Array[int], index: int, value: int) -> int: ...


@instruction(_atomic("sub"))
def count_down(counters: Array[int], index: int, amount: int) -> int:
    """Atomically, and returns what it was."""
