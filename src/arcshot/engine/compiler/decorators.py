"""The decorators that make a function a kernel."""

from enum import Enum, auto
from typing import Any

from numba.core import cgutils

from arcshot.engine.compiler.instructions.arithmetic import Function, signature_of
from arcshot.engine.compiler.instructions.pointers import define

LOOP_WIDTH = 16  # lanes


class Style(Enum):
    PLAIN = auto()
    OUTLINED = auto()
    INLINED = auto()
    UNROLLED = auto()  # and inlined
    BLOCK_LOOP = auto()  # and inlined


KERNELS: dict[Any, Style] = {}


def symbol_of(function: Any) -> str:
    """Its name in the library, which profilers show."""
    return f"{function.__module__.removeprefix('arcshot.engine.kernels.')}.{function.__name__}"


def _declare(function: Function, style: Style) -> Function:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        convention, shape = context.call_conv, (signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(
            builder.module, convention.get_function_type(*shape), symbol_of(function)
        )
        status, result = convention.call_function(builder, callee, *shape, values)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    KERNELS[function] = style
    define(function, lambda *_: signature_of(function), emit)
    return function


def kernel(function: Function) -> Function:
    """Make a function callable from other kernels, with the one signature that it declares."""
    return _declare(function, Style.PLAIN)


def lane_kernel(function: Function) -> Function:
    """A kernel that LLVM must inline, because a call would stop a block loop from vectorising."""
    return _declare(function, Style.INLINED)


def outlined(function: Function) -> Function:
    """A kernel that LLVM must not inline, so that its loops have the registers to themselves."""
    return _declare(function, Style.OUTLINED)


def unrolled(function: Function) -> Function:
    """A kernel that is one loop of a constant length, which LLVM must inline and write out."""
    return _declare(function, Style.UNROLLED)


def block_loop(function: Function) -> Function:
    """A kernel that is one loop over lanes, none of which touches another's memory.

    It runs `LOOP_WIDTH` lanes at a time. LLVM would choose fewer, and wait on every square root.
    """
    return _declare(function, Style.BLOCK_LOOP)
