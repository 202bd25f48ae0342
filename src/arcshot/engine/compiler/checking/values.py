"""The dialect's types, its constants, and the few conversions that it makes unasked.

A type is an annotation with its storage details removed: `I32` is `int`.
"""

import ast
import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import numpy as np

from arcshot.engine.compiler.instructions.arithmetic import bool_to_int
from arcshot.engine.compiler.instructions.pointers import cast_to
from arcshot.engine.compiler.instructions.storage import SCRATCH_SIZE, scratch
from arcshot.engine.layout import Array, Buffer, code, dtype_of, members, offset_of, split
from arcshot.engine.reactions import Layers
from arcshot.engine.state.shots import Shot

OPTIONAL = float | None  # None is stored as NaN
FLOAT_LIMITS = np.finfo(np.float32)


class DialectError(Exception):
    """A kernel that cannot be compiled to mean what its Python says."""

    place = ""  # file:line

    def __str__(self) -> str:
        return f"{self.place}: {self.args[0]}"


@dataclass(frozen=True)
class Value:
    """An expression as Numba is to see it, and its type."""

    node: ast.expr
    type: Any
    length: int | None = None  # of an Array, if it is declared

    @property
    def constant(self) -> Any:
        """The number, if it is known already."""
        return self.node.value if isinstance(self.node, ast.Constant) else None

    @property
    def is_none(self) -> bool:
        """A call that returns nothing has the same type, but must not be dropped."""
        return self.type is NoneType and isinstance(self.node, ast.Constant)


class Reference(ast.Name):
    """The name of a function or class, in a form that no variable can hide."""

    target: Any


def call(function: Callable[..., Any], result: Any, *arguments: Value) -> Value:
    name = Reference(f"{function.__module__}.{function.__qualname__}", ast.Load())
    name.target = function
    return Value(ast.Call(name, [argument.node for argument in arguments], []), result)


def type_of(annotation: Any) -> Any:
    bare, _ = split(annotation)
    if bare in (int, float, bool, NoneType, OPTIONAL, Layers, Any):
        return bare
    if is_word(bare) or has_items(bare) or has_fields(bare):
        return bare
    raise DialectError(f"kernels have no type {name_of(bare)}.")


def is_word(kind: Any) -> bool:
    return get_origin(kind) is Literal


def has_items(kind: Any) -> bool:
    return get_origin(kind) in (Array, Buffer)


def has_fields(kind: Any) -> bool:
    return isinstance(kind, type) and bool(members(kind))


def is_named_tuple(kind: Any) -> bool:
    return has_fields(kind) and issubclass(kind, tuple)


def is_record(kind: Any) -> bool:
    return has_fields(kind) and not issubclass(kind, tuple)


def name_of(kind: Any) -> str:
    if is_word(kind):
        return " | ".join(f'"{word}"' for word in get_args(kind))
    if has_items(kind) or get_origin(kind) is tuple:
        return f"{get_origin(kind).__name__}[{', '.join(map(name_of, get_args(kind)))}]"
    bare, detail = split(kind)
    if isinstance(detail, np.dtype):
        return detail.name
    return {Layers: "Layers", NoneType: "None"}.get(bare, getattr(bare, "__name__", str(bare)))


def suggest(wrong: str, names: Iterable[str]) -> str:
    close = difflib.get_close_matches(wrong, list(names), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def constant(known: Any) -> Value:
    if known is None or isinstance(known, bool):
        return Value(ast.Constant(known), type(known))
    if isinstance(known, int):
        if not -(2**63) <= known < 2**63:
            raise DialectError(f"{known} does not fit in 64 bits.")
        return Value(ast.Constant(int(known)), int)
    if isinstance(known, float):
        smallest, largest = float(FLOAT_LIMITS.smallest_subnormal), float(FLOAT_LIMITS.max)
        if 0 < abs(known) < smallest or largest < abs(known) < np.inf:
            raise DialectError(f"{known:g} does not fit in a 32-bit float.")
        return Value(ast.Constant(float(np.float32(known))), float)
    if isinstance(known, str):
        return Value(ast.Constant(code(known)), words([known]))
    kind: Any = type(known)
    if is_named_tuple(kind):
        hints = members(kind).values()
        parts = [
            convert(constant(part), type_of(hint)) for part, hint in zip(known, hints, strict=True)
        ]
        return call(kind, kind, *parts)
    if isinstance(known, tuple):
        return tuple_of([constant(item) for item in known])
    raise DialectError(f"kernels have no constants of type {type(known).__name__}.")


def words(choices: Iterable[str]) -> Any:
    literal: Any = Literal
    return literal[tuple(choices)]


def tuple_of(items: list[Value]) -> Value:
    generic: Any = tuple
    kinds = tuple(item.type for item in items)
    return Value(ast.Tuple([item.node for item in items], ast.Load()), generic[kinds])


def items_of(value: Value) -> list[Value] | None:
    """The items of a tuple that is written out."""
    if not isinstance(value.node, ast.Tuple):
        return None
    return [Value(*item) for item in zip(value.node.elts, get_args(value.type), strict=True)]


def _starts_with(record: Any, base: Any) -> bool:
    if not (is_record(record) and is_record(base) and issubclass(record, base)):
        return False
    return all(offset_of(record, name) == offset_of(base, name) for name in members(base))


def _is_address(kind: Any) -> bool:
    return kind is Any or has_items(kind) or (is_record(kind) and kind is not Shot)


def _check_fit(value: Value, wanted: Any) -> None:
    is_scratch = (
        isinstance(value.node, ast.Call) and getattr(value.node.func, "target", 0) is scratch
    )
    if is_scratch and is_record(wanted) and dtype_of(wanted).itemsize > SCRATCH_SIZE:
        raise DialectError(f"{name_of(wanted)} does not fit in scratch()'s {SCRATCH_SIZE} bytes.")


def convert(value: Value, wanted: Any) -> Value:
    """Only what loses nothing, and a whole-number constant where a float is wanted."""
    given = value.type
    if given == wanted:
        return value
    untyped = Any in (given, wanted) and _is_address(given) and _is_address(wanted)
    if untyped or _starts_with(given, wanted):
        _check_fit(value, wanted)
        return call(cast_to(wanted), wanted, value)
    if wanted == OPTIONAL:
        number = constant(np.nan) if value.is_none else convert(value, float)
        return Value(number.node, OPTIONAL)
    if (given, wanted) == (int, float) and value.constant is not None:
        return constant(float(value.constant))
    if (given, wanted) == (bool, int):
        return call(bool_to_int, int, value)
    if is_word(given) and is_word(wanted):
        for word in get_args(given):
            if word not in get_args(wanted):
                advice = suggest(f'"{word}"', name_of(wanted).split(" | "))
                raise DialectError(f'"{word}" is not one of {name_of(wanted)}.{advice}')
        return Value(value.node, wanted)
    raise DialectError(f"expected {name_of(wanted)}, not {name_of(given)}.{_advice(given, wanted)}")


def _advice(given: Any, wanted: Any) -> str:
    if given == OPTIONAL:
        return " Test it with `is None` first, or use given()."
    if given == Layers:
        return " Use bits()."
    if get_origin(given) is Buffer and get_origin(wanted) is Array:
        return " Use contents()."
    return {
        (int, float): " Use float().",
        (float, int): " Use int() if the fraction is to be dropped.",
        (int, bool): " Compare it with 0.",
    }.get((given, wanted), "")


def alike(values: list[Value]) -> list[Value]:
    """Give values one type, as the two sides of a sum or a choice need."""
    kinds = [value.type for value in values]
    wanted = kinds[0]
    if all(is_word(kind) for kind in kinds):
        wanted = words(word for kind in kinds for word in get_args(kind))
    elif OPTIONAL in kinds or NoneType in kinds:
        wanted = OPTIONAL
    elif float in kinds:
        wanted = float
    elif len(set(kinds)) > 1 and (Any in kinds or bool in kinds or is_record(wanted)):
        # `convert` would let these through, in one order only.
        raise DialectError(f"{' and '.join(map(name_of, kinds))} are different types.")
    return [convert(value, wanted) for value in values]
