"""Arithmetic that gives the same bits on every processor, and vectorises."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_type_hints

from llvmlite import ir
from numba import types
from numba.core import cgutils

from arcshot.engine.compiler.instructions.pointers import (
    I32,
    I64,
    call_named,
    define,
    fail_if,
    numba_type,
)
from arcshot.engine.layout import Vec
from arcshot.engine.reactions import Layers
from arcshot.engine.state.constants import TICK_SLACK

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")
Ordered = TypeVar("Ordered", int, float, Vec)
VEC = numba_type(Vec)


@cache
def signature_of(function: Callable[..., Any]) -> Any:
    *parameters, result = map(numba_type, get_type_hints(function, include_extras=True).values())
    return result(*parameters)


def instruction(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Give a declaration the body `emit(builder, *arguments)`."""

    def declare(stub: Function) -> Function:
        define(stub, lambda *_: signature_of(stub), lambda _c, b, _s, values: emit(b, *values))
        return stub

    return declare


def _llvm(name: str, result: Any = None) -> Callable[..., Any]:
    return lambda builder, *values: call_named(builder, name, result or values[0].type, *values)


@instruction(_llvm("llvm.fma.f32"))
def fma(a: float, b: float, c: float) -> float:
    """a × b + c, rounded once."""


@instruction(lambda builder, value: value)
def bits(mask: Layers) -> int:
    """A set of layers or materials, as the mask that it is stored as."""


@instruction(
    lambda builder, value, other: builder.select(
        builder.fcmp_ordered("==", value, value), value, other
    )
)
def given(value: float | None, otherwise: float) -> float: ...


@instruction(lambda builder, value: builder.fcmp_unordered("uno", value, value))
def is_none(value: float | None) -> bool: ...


@instruction(lambda builder, value: builder.cttz(value, cgutils.true_bit))
def trailing_zeros(value: int) -> int: ...


@instruction(lambda builder, value: builder.ctpop(value))
def count_bits(value: int) -> int: ...


def _scramble(builder: Any, key: Any, more: Any) -> Any:
    # SplitMix64's finaliser. Numba's own integer arithmetic may assume that nothing overflows.
    key = builder.add(key, builder.mul(builder.add(more, I64(1)), I64(0x9E3779B97F4A7C15)))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        key = builder.mul(builder.xor(key, builder.lshr(key, I64(shift))), I64(factor))
    return builder.lshr(builder.xor(key, builder.lshr(key, I64(31))), I64(1))


@instruction(_scramble)
def scramble(key: int, more: int) -> int:
    """63 bits that look random, from two numbers."""


def _ticks(builder: Any, seconds: Any, hz: Any) -> Any:
    wide = ir.DoubleType()
    exact = builder.fmul(builder.fpext(seconds, wide), builder.fpext(hz, wide))
    whole = _llvm("llvm.ceil.f64")(builder, builder.fsub(exact, wide(TICK_SLACK)))
    return builder.sext(_llvm("llvm.fptosi.sat.i32.f64", I32)(builder, whole), I64)


@instruction(_ticks)
def ticks_in(seconds: float, hz: float) -> int:
    """ceil(seconds × hz − 0.001), and NEVER at most."""


def choose(condition: bool, first: Value, second: Value) -> Value:
    """A conditional expression with no branch, as block loops need."""


def _choose(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    condition, first, second = values
    if signature.return_type != VEC:
        return builder.select(condition, first, second)
    return _per_axis(builder, lambda a, b: builder.select(condition, a, b), first, second)


define(choose, lambda condition, first, second: first(condition, first, second), _choose)


def _extreme(comparison: str, *flags: str) -> Callable[[Function], Function]:
    """The first of two if the comparison holds, or else the second; by axis for a Vec."""

    def emit(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
        whole = signature.return_type == types.int64

        def pick(a: Any, b: Any) -> Any:
            if whole:
                return builder.select(builder.icmp_signed(comparison, a, b), a, b)
            return builder.select(
                builder.fcmp_ordered(comparison, a, b, flags=flags), a, b, flags=flags
            )

        return _per_axis(builder, pick, *values) if signature.return_type == VEC else pick(*values)

    def declare(stub: Function) -> Function:
        define(stub, lambda a, b: a(a, b), emit)
        return stub

    return declare


@_extreme("<")
def smaller(a: Ordered, b: Ordered) -> Ordered: ...


@_extreme(">")
def larger(a: Ordered, b: Ordered) -> Ordered: ...


@_extreme("<", "nnan", "nsz")
def least(a: Ordered, b: Ordered) -> Ordered:
    """One instruction, but a zero may come out with either sign: never let that reach the state."""


@_extreme(">", "nnan", "nsz")
def most(a: Ordered, b: Ordered) -> Ordered:
    """The counterpart of `least`."""


def _per_axis(builder: Any, operation: Callable[..., Any], *operands: Any) -> Any:
    axes = [
        cgutils.unpack_tuple(builder, one) if isinstance(one.type, ir.ArrayType) else [one] * 3
        for one in operands
    ]
    return cgutils.pack_array(builder, [operation(*values) for values in zip(*axes, strict=True)])


def _vector_operator(keys: list[Any], name: str, *operands: Any) -> None:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return _per_axis(builder, getattr(builder, name), *values)

    for key in keys:
        define(key, lambda first, *_: VEC(*operands) if first == VEC else None, emit, *operands)


_vector_operator([operator.add, operator.iadd], "fadd", VEC, VEC)
_vector_operator([operator.sub, operator.isub], "fsub", VEC, VEC)
_vector_operator([operator.mul, operator.imul], "fmul", VEC, types.float32)
_vector_operator([operator.neg], "fneg", VEC)


@instruction(lambda builder, value: builder.sitofp(value, ir.FloatType()))
def int_to_float(value: int) -> float: ...


@instruction(_llvm("llvm.fptosi.sat.i64.f32", I64))
def float_to_int(value: float) -> int: ...


@instruction(_llvm("llvm.fabs.f32"))
def abs_of_float(value: float) -> float: ...


@instruction(_llvm("llvm.sqrt.f32"))
def square_root(value: float) -> float: ...


@instruction(_llvm("llvm.floor.f32"))
def round_down(value: float) -> float: ...


@instruction(lambda builder, value: builder.zext(value, I64))
def bool_to_int(value: bool) -> int: ...


@instruction(lambda builder, value: _llvm("llvm.abs.i64")(builder, value, cgutils.false_bit))
def abs_of_int(value: int) -> int: ...


# Only a checked build calls the rest.


def _check_index(builder: Any, index: Any, length: Any) -> Any:
    fail_if(builder, builder.icmp_unsigned(">=", index, length), IndexError, "index out of range")
    return index


@instruction(_check_index)
def checked_index(index: int, length: int) -> int: ...


def _check_shift(builder: Any, count: Any) -> Any:
    fail_if(builder, builder.icmp_unsigned(">=", count, I64(64)), ValueError, "shift out of range")
    return count


@instruction(_check_shift)
def checked_shift(count: int) -> int: ...


def _check_divisor(builder: Any, divisor: Any) -> Any:
    fail_if(builder, cgutils.is_null(builder, divisor), ZeroDivisionError, "division by zero")
    return divisor


@instruction(_check_divisor)
def checked_divisor(divisor: int) -> int: ...


@instruction(lambda builder: fail_if(builder, cgutils.true_bit, AssertionError, "failed"))
def fail_assertion() -> None: ...
