"""Has Numba turn each kernel into LLVM's IR, which suits every target.

Numba's usual pipeline would optimise and generate each function, and again inside each caller, for
this machine only. Here a kernel is only typed and lowered, and LLVM later sees the whole program.
"""

import hashlib
import os
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir as llvm
from numba.core import callconv, compiler, cpu, funcdesc, ir, lowering, targetconfig, typing
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typed_passes import type_inference_stage

from arcshot.engine.compiler.checking.program import Rewritten, check_program
from arcshot.engine.compiler.decorators import KERNELS, LOOP_WIDTH, Style, symbol_of
from arcshot.engine.compiler.instructions.arithmetic import signature_of
from arcshot.engine.compiler.instructions.pointers import I32

DATA_LAYOUT = "e-i64:64-n32:64"  # what all the targets have in common


class Program(NamedTuple):
    modules: list[str]  # of IR, one for each kernel
    enter: str  # the symbols of the two kernels that a call from Python runs
    leave: str
    checked: bool


class _Context(cpu.CPUContext):
    """Numba with only numbers, ranges and tuples, and with plain numbers for errors."""

    def load_additional_registries(self) -> None:
        for name in ("builtins", "iterators", "numbers", "rangeobj", "tupleobj"):
            import_module(f"numba.cpython.{name}")

    @property
    def call_conv(self) -> Any:
        return callconv.MinimalCallConv(self)

    def post_lowering(self, _module: Any, _library: Any) -> None:
        """Numba would link its run-time library."""


@cache
def _context() -> Any:
    context = _Context(typing.BaseContext())
    return context.subtarget(error_model=callconv.create_error_model("numpy", context))


class _Library:
    """Stands where Numba expects a library, and only keeps the module."""

    def __init__(self, checked: bool) -> None:
        self.checked = checked

    def create_ir_module(self, _name: str) -> Any:
        self.module = llvm.Module()
        self.module.data_layout = DATA_LAYOUT
        return self.module

    def add_ir_module(self, _module: Any) -> None: ...


class _Lower(lowering.Lower):
    def emit_environment_object(self) -> None:
        """Kernels hold no Python objects."""

    def pre_lower(self) -> None:
        super().pre_lower()
        self.builder.lowering = self  # so that an instruction can tell its line and its build


class _DistinctNode(llvm.MDValue):
    def __init__(self, module: Any) -> None:
        super().__init__(module, [], name=str(len(module.metadata)))

    def descr(self, text: list[str]) -> None:
        text.append("distinct ")
        super().descr(text)


def _hint_loop(function: Any, *hints: list[Any]) -> None:
    loop = _DistinctNode(function.module)
    loop.operands = (loop, *map(function.module.add_metadata, hints))
    # Numba names each block after its offset in the bytecode, so a jump back closes the loop.
    offsets = {
        block: int(block.name[1:].partition(".")[0])
        for block in function.blocks
        if block.name.startswith("B")
    }
    for block in function.blocks:
        targets = [offsets[target] for target in block.terminator.operands if target in offsets]
        if min(targets, default=offsets.get(block, 0)) < offsets.get(block, 0):
            block.terminator.set_metadata("llvm.loop", loop)


def _vectorise(function: Any) -> None:
    accesses = _DistinctNode(function.module)
    for block in function.blocks:
        for step in block.instructions:
            if isinstance(step, llvm.LoadInstr | llvm.StoreInstr | llvm.CallInstr):
                step.set_metadata("llvm.access.group", accesses)
    _hint_loop(
        function,
        ["llvm.loop.vectorize.width", I32(LOOP_WIDTH)],
        ["llvm.loop.interleave.count", I32(1)],
        ["llvm.loop.parallel_accesses", accesses],
    )


def _apply_style(function: Any, style: Style, checked: bool) -> None:
    if style is Style.OUTLINED:
        function.attributes.add("noinline")
    elif checked:
        return  # a check is a way out of a loop, which then has to stay as it is
    elif style is Style.UNROLLED:
        _hint_loop(function, ["llvm.loop.unroll.full"])
    elif style is Style.BLOCK_LOOP:
        _vectorise(function)


def _narrowed(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_narrowed(item) for item in value)
    return np.float32(value) if isinstance(value, float) else value


def _narrow_constants(function: Any) -> None:
    """Floats become 32 bits wide, and no constant gets a type of its own."""
    for block in function.blocks.values():
        for assign in block.find_insts(ir.Assign):
            if isinstance(assign.value, ir.Const):
                narrowed = _narrowed(assign.value.value)
                assign.value = ir.Const(narrowed, assign.loc, use_literal_type=False)


def _lower(kernel: Rewritten, checked: bool) -> str:
    context, signature = _context(), signature_of(kernel.original)
    context.refresh()
    function, style = compiler.run_frontend(kernel.function()), KERNELS[kernel.original]
    _narrow_constants(function)
    typed = type_inference_stage(
        context.typing_context, context, function, signature.args, signature.return_type
    )
    descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        function,
        typed.typemap,
        signature.return_type,
        typed.calltypes,
        mangler=lambda *_, **__: symbol_of(kernel.original),
        inline=style not in (Style.PLAIN, Style.OUTLINED),
        noalias=False,
        abi_tags=(),
    )
    library = _Library(checked)
    with context.push_code_library(library):
        _Lower(context, library, descriptor, function).lower()
    _apply_style(library.module.get_global(descriptor.mangled_name), style, checked)
    return str(library.module)


def _cached(kernel: Rewritten, checked: bool, folder: Path) -> str:
    key = hashlib.sha256(kernel.fingerprint(checked).encode()).hexdigest()[:24]
    path = folder / f"{kernel.tree.name}-{key}.ll"
    if not path.exists():
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(_lower(kernel, checked), encoding="utf-8")
        draft.replace(path)
    return path.read_text(encoding="utf-8")


def lower_program(enter: Any, leave: Any, checked: bool, cache: Path | None = None) -> Program:
    """`cache` is a folder for the kernels of one compiler and one set of declarations."""
    kernels = check_program([enter, leave], checked)
    with global_compiler_lock, targetconfig.ConfigStack().enter(compiler.Flags()):
        if cache is None:
            modules = [_lower(kernel, checked) for kernel in kernels]
        else:
            cache.mkdir(parents=True, exist_ok=True)
            modules = [_cached(kernel, checked, cache) for kernel in kernels]
    return Program(modules, symbol_of(enter), symbol_of(leave), checked)
