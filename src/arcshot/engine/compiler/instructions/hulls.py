"""The one place where kernels use vector registers across axes rather than across shots."""

from typing import Any

from llvmlite import ir

from arcshot.engine.compiler.instructions.arithmetic import instruction
from arcshot.engine.compiler.instructions.pointers import I32, I64, call_named
from arcshot.engine.layout import Array, Vec, dtype_of, offset_of
from arcshot.engine.state.shapes import Padded, Pith
from arcshot.engine.state.shots import LANES

FOUR = ir.VectorType(ir.FloatType(), 4)


def _load(builder: Any, items: Any, index: Any, record: type, offset: int = 0) -> Any:
    """A vector, and whatever follows it."""
    start = builder.gep(items, [builder.mul(index, I64(dtype_of(record).itemsize))])
    address = builder.gep(start, [I64(offset)])
    return builder.load(builder.bitcast(address, FOUR.as_pointer()), align=4)


def _squares(builder: Any, piths: Any, index: Any, point: Any) -> Any:
    middle = _load(builder, piths, index, Pith, offset_of(Pith, "middle"))
    size = _load(builder, piths, index, Pith, offset_of(Pith, "size"))
    offset = call_named(builder, "llvm.fabs.v4f32", FOUR, builder.fsub(point, middle))
    away = call_named(builder, "llvm.maxnum.v4f32", FOUR, builder.fsub(offset, size), FOUR(None))
    return builder.fmul(away, away)


def _pair_sums(builder: Any, first: Any, second: Any) -> Any:
    masks = (ir.VectorType(I32, 4)([start + step for step in (0, 2, 4, 6)]) for start in (0, 1))
    return builder.fadd(*(builder.shuffle_vector(first, second, mask) for mask in masks))


def _nearest(builder: Any, piths: Any, *values: Any) -> Any:
    *indexes, points, index = values
    point = _load(builder, points, index, Vec)
    a, b, c, d = (_squares(builder, piths, pith, point) for pith in indexes)
    sums = _pair_sums(builder, _pair_sums(builder, a, b), _pair_sums(builder, c, d))
    nearest = call_named(builder, "llvm.vector.reduce.fmin.v4f32", FOUR.element, sums)
    nearest.fastmath.add("nnan")
    return nearest


@instruction(_nearest)
def nearest_squared(
    piths: Array[Pith], a: int, b: int, c: int, d: int, points: Array[Vec], index: int
) -> float:
    """The squared distance from a point to the nearest of four piths.

    It also reads the word after the point, which may hold anything.
    """


def _shuffled(builder: Any, first: Any, second: Any, *places: int) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(I32, 4)(places))


def _store(builder: Any, value: Any, words: Any, index: Any, offset: int) -> None:
    address = builder.gep(builder.gep(words, [builder.mul(index, I64(4))]), [I64(4 * offset)])
    builder.store(value, builder.bitcast(address, FOUR.as_pointer()), align=4)


def _to_columns(builder: Any, columns: Any, lane: Any, vectors: Any, *indexes: Any) -> None:
    a, b, c, d = (_load(builder, vectors, index, Padded) for index in indexes)
    xz = [_shuffled(builder, *pair, 0, 2, 4, 6) for pair in ((a, b), (c, d))]
    y = [_shuffled(builder, *pair, 1, 3, 5, 7) for pair in ((a, b), (c, d))]
    _store(builder, _shuffled(builder, *xz, 0, 2, 4, 6), columns, lane, 0)
    _store(builder, _shuffled(builder, *y, 0, 2, 4, 6), columns, lane, LANES)
    _store(builder, _shuffled(builder, *xz, 1, 3, 5, 7), columns, lane, 2 * LANES)


@instruction(_to_columns)
def to_columns(
    columns: Array[float], lane: int, vectors: Array[Padded], a: int, b: int, c: int, d: int
) -> None:
    """Put four of some vectors in as many lanes of three neighbouring columns."""
