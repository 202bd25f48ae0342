"""The one place where kernels use vector registers across axes rather than across shots."""

import math
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from arcshot.engine.compiler.instructions.arithmetic import instruction
from arcshot.engine.compiler.instructions.pointers import I32, I64, call_named
from arcshot.engine.layout import Array, Vec, dtype_of, offset_of
from arcshot.engine.state.shapes import Hull

FOUR = ir.VectorType(ir.FloatType(), 4)


def _squares(builder: Any, hulls: Any, index: Any, point: Any, inset: Any) -> Any:
    start = builder.gep(hulls, [builder.mul(index, I64(dtype_of(Hull).itemsize))])

    def load(name: str) -> Any:
        address = builder.gep(start, [I64(offset_of(Hull, name))])
        return builder.load(builder.bitcast(address, FOUR.as_pointer()), align=4)

    offset = call_named(builder, "llvm.fabs.v4f32", FOUR, builder.fsub(point, load("middle")))
    away = builder.fsub(offset, builder.fsub(load("size"), inset))
    away = call_named(builder, "llvm.maxnum.v4f32", FOUR, away, FOUR(None))
    return builder.fmul(away, away)


def _pair_sums(builder: Any, first: Any, second: Any) -> Any:
    masks = (ir.VectorType(I32, 4)([start + step for step in (0, 2, 4, 6)]) for start in (0, 1))
    return builder.fadd(*(builder.shuffle_vector(first, second, mask) for mask in masks))


def _nearest(builder: Any, hulls: Any, *values: Any) -> Any:
    *indexes, given, inset = values
    inset = builder.shuffle_vector(
        builder.insert_element(FOUR(None), inset, I32(0)), FOUR(None), ir.VectorType(I32, 4)(None)
    )
    # The fourth lane loads whatever follows each vector. A NaN there makes `maxnum` give 0 for it.
    point = FOUR([math.nan] * 4)
    for axis, coordinate in enumerate(cgutils.unpack_tuple(builder, given)):
        point = builder.insert_element(point, coordinate, I32(axis))
    a, b, c, d = (_squares(builder, hulls, index, point, inset) for index in indexes)
    sums = _pair_sums(builder, _pair_sums(builder, a, b), _pair_sums(builder, c, d))
    nearest = call_named(builder, "llvm.vector.reduce.fmin.v4f32", FOUR.element, sums)
    nearest.fastmath.add("nnan")
    return nearest


@instruction(_nearest)
def nearest_squared(
    hulls: Array[Hull], a: int, b: int, c: int, d: int, point: Vec, inset: float
) -> float:
    """The squared distance to the nearest of four hulls, each shrunk by `inset`.

    None of them may be the last.
    """
