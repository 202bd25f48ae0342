"""Turns annotated classes into memory layouts that NumPy and the kernels share."""

import zlib
from dataclasses import dataclass
from functools import cache
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Literal,
    NamedTuple,
    Protocol,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from arcshot.engine.reactions import Layers

Item = TypeVar("Item")

# Kernels compute with 32-bit floats and 64-bit integers; these are only stored narrower.
I32 = Annotated[int, np.dtype("i4")]
U32 = Annotated[int, np.dtype("u4")]
U16 = Annotated[int, np.dtype("u2")]
U8 = Annotated[int, np.dtype("u1")]
POINTER = "pointer"  # Annotated[Record, POINTER] stores the record's address
DERIVED = "derived"
Derived = Annotated[Item, DERIVED]  # follows from the other fields, so snapshots leave it out

SPAN = np.dtype([("address", "i8"), ("used", "i8"), ("capacity", "i8")])  # sizes in bytes
_PLAIN: dict[Any, Any] = {
    float: "f4",
    float | None: "f4",  # None is NaN
    int: "i8",
    bool: "?",
    Layers: "u4",
}


if TYPE_CHECKING:

    @dataclass(frozen=True)
    class Vec:
        x: float
        y: float
        z: float

        def __add__(self, other: "Vec") -> "Vec": ...
        def __sub__(self, other: "Vec") -> "Vec": ...
        def __mul__(self, factor: float) -> "Vec": ...
        def __neg__(self) -> "Vec": ...
        def __lt__(self, other: "Vec") -> bool: ...  # only for min and max, which go by axis

else:

    class Vec(NamedTuple):
        """Three floats. Kernels add, subtract, negate and scale them with operators."""

        x: float
        y: float
        z: float


class Array(Protocol[Item]):
    """Items stored in place, declared as Annotated[Array[Item], length]."""

    def __getitem__(self, index: int, /) -> Item: ...
    def __setitem__(self, index: int, item: Item, /) -> None: ...


class Buffer(Array[Item], Protocol[Item]):
    """Items on the heap, or in a request's NumPy array.

    Growing it moves them, so hold indexes across a `grow`, not items.
    """

    def __len__(self) -> int: ...


def code(word: str) -> int:
    """The number that stands for a word in kernels."""
    return zlib.crc32(word.encode()) >> 1


def split(annotation: Any) -> tuple[Any, Any]:
    """The bare type, and what was annotated onto it."""
    bare, detail, *_ = (
        get_args(annotation) if get_origin(annotation) is Annotated else (annotation, None)
    )
    return bare, detail


@cache
def members(record: type) -> dict[str, Any]:
    """The annotations of the fields that kernels see. Text and containers stay in Python."""
    hints = get_type_hints(record, include_extras=True)
    return {name: hint for name, hint in hints.items() if _storable(split(hint)[0])}


def saved_members(record: type) -> tuple[str, ...]:
    return tuple(name for name, hint in members(record).items() if DERIVED not in get_args(hint))


def _storable(bare: Any) -> bool:
    if bare in _PLAIN or get_origin(bare) in (Literal, Array, Buffer):
        return True
    return isinstance(bare, type) and bare is not str


def dtype_of(annotation: Any) -> np.dtype[Any]:
    bare, detail = split(annotation)
    if isinstance(detail, np.dtype):
        return detail
    if detail is POINTER:
        return np.dtype("i8")
    if get_origin(bare) is Array:
        return np.dtype((dtype_of(get_args(bare)[0]), (detail,)))
    return _bare_dtype(bare)


@cache
def _bare_dtype(bare: Any) -> np.dtype[Any]:
    if bare in _PLAIN:
        return np.dtype(str(_PLAIN[bare]))
    if bare is Vec:
        return np.dtype(("f4", (3,)))
    if get_origin(bare) is Buffer:
        return SPAN
    if get_origin(bare) is Literal:
        return np.dtype("i4")
    fields = [(name, dtype_of(hint)) for name, hint in members(bare).items()]
    return np.dtype(fields, align=True)


@cache
def offset_of(record: type, name: str) -> int:
    if record is Vec:
        return 4 * "xyz".index(name)
    fields = dtype_of(record).fields
    assert fields is not None
    return int(fields[name][1])
