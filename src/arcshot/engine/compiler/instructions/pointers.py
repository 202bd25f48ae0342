"""Teaches Numba to read and write the layouts of `layout.py` through plain pointers.

Numba's own arrays and records carry shapes and reference counts into every call. These are one
machine word, which is what lets the kernels be small functions and still compile in seconds.
"""

import linecache
import operator
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
)
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.core.typing.templates import infer_global as declare_global
from numba.extending import models, register_model

from arcshot.engine.layout import (
    POINTER,
    Array,
    Buffer,
    dtype_of,
    members,
    offset_of,
    split,
)
from arcshot.engine.native.interface import ENTRIES, ERRORS
from arcshot.engine.state.shots import COLUMNS, LANES, ROW, Shot

BYTES = cgutils.voidptr_t
I32, I64 = ir.IntType(32), ir.IntType(64)
INTERFACE = "arcshot_table"
DEFINED: set[Any] = set()  # all that kernels can call


def call_named(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Call one of LLVM's intrinsics, or a kernel."""
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), values)


def interface(builder: Any) -> Any:
    """The table that `native.interface` describes."""
    if INTERFACE not in builder.module.globals:
        ir.GlobalVariable(builder.module, ir.ArrayType(I64, len(ENTRIES)), INTERFACE)
    return builder.module.get_global(INTERFACE)


def _entry(builder: Any, name: str) -> Any:
    return builder.gep(interface(builder), [I32(0), I32(ENTRIES.index(name))])


def call_python(builder: Any, name: str, result: Any, *values: Any) -> Any:
    shape = ir.FunctionType(result, [value.type for value in values])
    return builder.call(
        builder.inttoptr(builder.load(_entry(builder, name)), shape.as_pointer()), values
    )


def fail_if(builder: Any, condition: Any, error: type[Exception], what: str) -> None:
    """Leave every kernel, and raise an error. In a checked build, it names the line."""
    lowering, message = builder.lowering, what
    if lowering.library.checked:
        file, line = lowering.loc.filename, lowering.loc.line
        shown = Path(file).as_posix().rpartition("/src/")[2]  # checkouts share their builds
        message = f"{shown}:{line}: {what}: {linecache.getline(file, line).strip()}"
    name = builder.module.get_unique_name("message")
    text = cgutils.global_constant(builder, name, cgutils.make_bytearray(f"{message}\0".encode()))
    with cgutils.if_unlikely(builder, condition):
        builder.store(builder.ptrtoint(text, I64), _entry(builder, "message"))
        builder.ret(I32(ERRORS.index(error) + 1))


class Pointer(types.Type):
    """To a record, an Array, a Buffer or, if `target` is None, to whatever it is passed as."""

    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Pointer({target})")

    @property
    def item(self) -> Any:
        return get_args(self.target)[0]

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return "Pointer", ()


register_model(Pointer)(models.OpaqueModel)
ADDRESS = Pointer(None)


class Lane(Pointer):
    """A Shot, whose words lie apart: it is held as its block and its lane."""

    HELD = ir.LiteralStructType([BYTES, I64])


@register_model(Lane)
class _LaneModel(models.PrimitiveModel):
    def __init__(self, manager: Any, held: Any) -> None:
        super().__init__(manager, held, Lane.HELD)


def _is_value(bare: Any) -> bool:
    return isinstance(bare, type) and issubclass(bare, tuple)


@cache
def numba_type(annotation: Any) -> Any:
    bare, _ = split(annotation)
    if bare is type(None):
        return types.none
    if bare is Any:
        return ADDRESS
    if bare is Shot:
        return Lane(bare)
    if _is_value(bare):
        return types.BaseTuple.from_types([*map(numba_type, members(bare).values())], bare)
    if get_origin(bare) in (Array, Buffer) or dtype_of(bare).names:
        return Pointer(bare)
    return {"f": types.float32, "b": types.boolean}.get(dtype_of(bare).kind, types.int64)


def tagged(access: Any, tag: str | None) -> Any:
    """Tell LLVM that a load or store touches nothing that one with another tag does.

    Without that, every store to a shot would make it load the kind's fields again. An access with
    no tag may touch anything, so raw words and copies of whole records have none.
    """
    if tag is not None:
        module = access.module
        kind = module.add_metadata([tag, module.add_metadata(["arcshot"]), I64(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, I64(0)]))
    return access


class Place:
    """An address, in a record whose words may lie in the columns of a block."""

    def __init__(
        self, context: Any, builder: Any, address: Any, spread: int = 0, tag: str | None = None
    ) -> None:
        self.context, self.builder, self.address = context, builder, address
        self.spread, self.tag = spread, tag  # words from one of a shot's to the next, or 0

    def after(self, offset: int) -> "Place":
        moved = self.builder.gep(self.address, [I64(offset * (self.spread or 1))], inbounds=True)
        return Place(self.context, self.builder, moved, self.spread, self.tag)

    def typed(self, llvm_type: Any) -> Any:
        return self.builder.bitcast(self.address, llvm_type.as_pointer())

    def _read(self, address: Any) -> Any:
        return tagged(self.builder.load(address), self.tag)

    def _write(self, value: Any, address: Any) -> None:
        tagged(self.builder.store(value, address), self.tag)

    def load(self, annotation: Any) -> Any:
        builder, (bare, detail), held = self.builder, split(annotation), numba_type(annotation)
        if isinstance(held, Pointer):
            return self._read(self.typed(BYTES)) if detail is POINTER else self.address
        if _is_value(bare):
            parts = [self.after(offset_of(bare, n)).load(h) for n, h in members(bare).items()]
            return self.context.make_tuple(builder, held, parts)
        dtype = dtype_of(annotation)
        if dtype.kind == "f":
            return self._read(self.typed(ir.FloatType()))
        if dtype.itemsize == 8 and self.spread:
            low, high = (self._read(self.after(at).typed(I32)) for at in (0, 4))
            return builder.or_(
                builder.zext(low, I64), builder.shl(builder.zext(high, I64), I64(32))
            )
        raw = self._read(self.typed(ir.IntType(8 * dtype.itemsize)))
        if dtype.kind == "b":
            return builder.icmp_unsigned("!=", raw, raw.type(0))
        return builder.sext(raw, I64) if dtype.kind == "i" else builder.zext(raw, I64)

    def store(self, annotation: Any, value: Any) -> None:
        builder, (bare, detail), dtype = self.builder, split(annotation), dtype_of(annotation)
        if detail is POINTER or dtype.kind == "f":
            self._write(value, self.typed(value.type))
        elif _is_value(bare):
            for index, (name, hint) in enumerate(members(bare).items()):
                self.after(offset_of(bare, name)).store(hint, builder.extract_value(value, index))
        elif dtype.names:
            cgutils.raw_memmove(builder, self.address, value, I64(dtype.itemsize), 1)
        elif dtype.itemsize == 8 and self.spread:
            for at, half in ((0, value), (4, builder.lshr(value, I64(32)))):
                self._write(builder.trunc(half, I32), self.after(at).typed(I32))
        else:
            narrow = ir.IntType(8 * dtype.itemsize)
            fit = builder.zext if dtype.kind == "b" else builder.trunc
            self._write(fit(value, narrow), self.typed(narrow))


class Span:
    """The header of a Buffer."""

    def __init__(self, builder: Any, pointer: Any, header: Any) -> None:
        self.builder = builder
        self.itemsize = I64(dtype_of(pointer.item).itemsize)
        words = builder.bitcast(header, I64.as_pointer())
        self.address = builder.bitcast(header, BYTES.as_pointer())
        self.used, self.capacity = (builder.gep(words, [I64(index)]) for index in (1, 2))

    def count(self) -> Any:
        return self.builder.udiv(tagged(self.builder.load(self.used), "[span]"), self.itemsize)


def item_place(context: Any, builder: Any, pointer: Pointer, items: Any, index: Any) -> Place:
    if get_origin(pointer.target) is Buffer:
        span = Span(builder, pointer, items)
        if builder.lowering.library.checked:
            outside = builder.icmp_unsigned(">=", index, span.count())
            fail_if(builder, outside, IndexError, "index out of range")
        items = tagged(builder.load(span.address), "[span]")
    offset = builder.mul(index, I64(dtype_of(pointer.item).itemsize), flags=["nsw"])
    tag = "[byte]" if dtype_of(pointer.item).itemsize == 1 else None
    return Place(context, builder, builder.gep(items, [offset], inbounds=True), tag=tag)


def define(key: Any, typer: Callable[..., Any], emit: Callable[..., Any], *accepted: Any) -> None:
    """Make `key` callable in kernels: `typer` gives its signature and `emit` its code."""

    class Template(AbstractTemplate):
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return typer(*arguments)

    Template.key = key
    DEFINED.add(key)
    declare_global(key, types.Function(Template))
    lower_builtin(key, *(accepted or [types.VarArg(types.Any)]))(emit)


@infer_getattr
class _Members(AttributeTemplate):
    key = Pointer

    def generic_resolve(self, pointer: Pointer, name: str) -> Any:
        return numba_type(members(pointer.target)[name])


def _shot_member(context: Any, builder: Any, shot: Any, name: str) -> Place:
    block, lane = (builder.extract_value(shot, index) for index in (0, 1))
    offset, in_row = offset_of(Shot, name), offset_of(Shot, name) >= 4 * COLUMNS
    start = builder.mul(lane, I64(4 * ROW if in_row else 4), flags=["nsw"])
    address = builder.gep(block, [start], inbounds=True)
    if not in_row:
        return Place(context, builder, address, LANES, f"shot.{name}").after(offset)
    return Place(context, builder, address, 1, f"shot.{name}").after(
        offset + 4 * COLUMNS * (LANES - 1)
    )


def _member(context: Any, builder: Any, pointer: Pointer, address: Any, name: str) -> Place:
    if pointer.target is Shot:
        return _shot_member(context, builder, address, name)
    # By name and not by class, since a record may be passed as the class that it extends.
    return Place(context, builder, address, tag=name).after(offset_of(pointer.target, name))


@lower_getattr_generic(Pointer)
def _get_member(context: Any, builder: Any, pointer: Pointer, address: Any, name: str) -> Any:
    return _member(context, builder, pointer, address, name).load(members(pointer.target)[name])


@lower_setattr_generic(Pointer)
def _set_member(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    pointer, hint = signature.args[0], members(signature.args[0].target)[name]
    _member(context, builder, pointer, values[0], name).store(hint, values[1])


@cache
def cast_to(annotation: Any) -> Callable[[Any], Any]:
    """The instruction that gives an address another type."""

    def cast(address: Any) -> Any: ...

    cast.__qualname__ = f"cast_to({annotation})"
    define(cast, lambda given: numba_type(annotation)(given), lambda _c, _b, _s, values: values[0])
    return cast


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return item_place(context, builder, signature.args[0], *values).load(signature.args[0].item)


def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> None:
    place = item_place(context, builder, signature.args[0], *values[:2])
    place.store(signature.args[0].item, values[2])


def _for_pointers(typer: Callable[[Pointer], Any]) -> Callable[..., Any]:
    return lambda first, *_: typer(first) if isinstance(first, Pointer) else None


define(
    operator.getitem,
    _for_pointers(lambda items: numba_type(items.item)(items, types.int64)),
    _get_item,
    *(Pointer, types.int64),
)
define(
    operator.setitem,
    _for_pointers(lambda items: types.none(items, types.int64, numba_type(items.item))),
    _set_item,
    *(Pointer, types.int64, types.Any),
)
define(
    len,
    _for_pointers(lambda items: types.int64(items)),
    lambda _context, builder, signature, values: Span(builder, *signature.args, *values).count(),
    Pointer,
)
