"""`@kernel`, and the compilation of all kernels as one module.

Numba would optimise and generate each function, and again inside each of its callers. Here every
kernel is only typed and lowered, once, and LLVM then sees the whole program.
"""

from collections.abc import Callable
from enum import EnumMeta, IntEnum
from typing import Any

import numpy as np
from llvmlite import binding
from llvmlite import ir as llvm
from numba import types
from numba.core import cgutils, compiler, ir, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.registry import cpu_target
from numba.extending import NativeValue, models, register_model, unbox

from arcshot.engine.jit.arithmetic import BUILTINS, Function, signature_of
from arcshot.engine.jit.views import ADDRESS, BYTES, I32, I64, Pointer, call_named, define
from arcshot.engine.layout import SPAN, code

MAX_ARGUMENTS = 24
LOOP_WIDTH = 16  # lanes
_INLINED: set[Any] = set()
_BLOCK_LOOPS: set[Any] = set()


def kernel(function: Function) -> Function:
    """Make a function callable from other kernels, with the one signature that it declares."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        descriptor = context.active_code_library.descriptor_of(function)
        return context.call_internal(builder, descriptor, signature, values)

    define(function, lambda *_: signature_of(function), emit)
    return function


def lane_kernel(function: Function) -> Function:
    """A kernel that LLVM must inline, because a call would stop a block loop from vectorising."""
    _INLINED.add(function)
    return kernel(function)


def block_loop(function: Function) -> Function:
    """A kernel that is one loop over lanes, none of which touches another's memory.

    It runs `LOOP_WIDTH` lanes at a time. LLVM would choose fewer, and wait on every square root.
    """
    _BLOCK_LOOPS.add(function)
    return lane_kernel(function)


class _DistinctNode(llvm.MDValue):
    def __init__(self, module: Any) -> None:
        super().__init__(module, [], name=str(len(module.metadata)))

    def descr(self, text: list[str]) -> None:
        text.append("distinct ")
        super().descr(text)


def _annotate_loop(function: Any) -> None:
    module = function.module
    accesses, loop = _DistinctNode(module), _DistinctNode(module)
    loop.operands = (
        loop,
        module.add_metadata(["llvm.loop.vectorize.width", I32(LOOP_WIDTH)]),
        module.add_metadata(["llvm.loop.interleave.count", I32(1)]),
        module.add_metadata(["llvm.loop.parallel_accesses", accesses]),
    )
    # Numba names each block after its offset in the bytecode, so a jump back closes the loop.
    offsets = {
        block: int(block.name[1:].partition(".")[0])
        for block in function.blocks
        if block.name.startswith("B")
    }
    for block in function.blocks:
        for step in block.instructions:
            if isinstance(step, llvm.LoadInstr | llvm.StoreInstr | llvm.CallInstr):
                step.set_metadata("llvm.access.group", accesses)
        targets = [offsets[target] for target in block.terminator.operands if target in offsets]
        if min(targets, default=offsets.get(block, 0)) < offsets.get(block, 0):
            block.terminator.set_metadata("llvm.loop", loop)


@register_pass(mutates_CFG=False, analysis_only=False)
class _Constants(FunctionPass):
    """Floats become 32 bits wide; words and enum members become numbers."""

    _name = "arcshot_constants"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        enums: dict[str, Any] = {}
        blocks = state.func_ir.blocks.values()
        for assign in (one for block in blocks for one in block.find_insts(ir.Assign)):
            value = assign.value
            if isinstance(value, ir.Global | ir.Const):
                known = value.value
            elif isinstance(value, ir.Expr) and value.op == "getattr" and value.value.name in enums:
                known = enums[value.value.name][value.attr]
            else:
                continue
            if isinstance(known, EnumMeta):
                enums[assign.target.name] = known
                known = 0
            if callable(known):
                assign.value = ir.Global(known.__name__, BUILTINS.get(known, known), value.loc)
            else:
                assign.value = ir.Const(_constant(known), value.loc, use_literal_type=False)
        return True


def _constant(value: Any) -> Any:
    if isinstance(value, tuple):
        items = [_constant(item) for item in value]
        return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
    if isinstance(value, str):
        return code(value)
    if isinstance(value, IntEnum):
        return int(value)
    return np.float32(value) if isinstance(value, float) else value


class _Pipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("kernel")
        for step in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            _Constants,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.IRLegalization,
            typed_passes.AnnotateTypes,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            manager.add_pass(step)
        manager.finalize()
        return [manager]


class _Program(JITCodeLibrary):
    def __init__(self) -> None:
        super().__init__(cpu_target.target_context.codegen(), "arcshot")
        self.enable_object_caching()
        self._descriptors: dict[Any, Any] = {}
        self._adding: list[Any] = []

    def add(self, function: Any, signature: Any, *, is_entry: bool) -> Any:
        flags = compiler.Flags()
        flags.nrt = flags.fastmath = False
        flags.error_model = "numpy"
        flags.no_cfunc_wrapper = flags.release_gil = True
        flags.no_compile = flags.no_cpython_wrapper = not is_entry
        flags.forceinline = function in _INLINED
        contexts = cpu_target.typing_context, cpu_target.target_context
        self._adding.append(function)
        compiled = compiler.compile_extra(
            *contexts, function, signature.args, signature.return_type, flags, {}, self, _Pipeline
        )
        self._adding.pop()
        return compiled

    def descriptor_of(self, function: Any) -> Any:
        if function not in self._descriptors:
            compiled = self.add(function, signature_of(function), is_entry=False)
            self._descriptors[function] = compiled.fndesc
        return self._descriptors[function]

    def add_ir_module(self, module: Any) -> None:
        for defined in module.functions:
            if defined.blocks and self._adding[-1] in _BLOCK_LOOPS:
                _annotate_loop(defined)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for descriptor in self._descriptors.values():
            self.get_function(descriptor.mangled_name).linkage = binding.Linkage.internal
        super()._optimize_final_module()


class _Arguments(Pointer):
    """A tuple of arrays, which the kernel sees as a record of Buffers."""

    def __init__(self) -> None:
        self.target = None
        types.Type.__init__(self, "Arguments")


register_model(_Arguments)(models.OpaqueModel)


@unbox(Pointer)
def _unbox_address(_type: Any, number: Any, call: Any) -> Any:
    return NativeValue(call.pyapi.long_as_voidptr(number))


@unbox(_Arguments)
def _unbox_arguments(_type: Any, arrays: Any, call: Any) -> Any:
    builder, python = call.builder, call.pyapi
    span = llvm.LiteralStructType([BYTES, I64, I64])
    assert SPAN.itemsize == call.context.get_abi_sizeof(span)
    spans = cgutils.alloca_once(builder, span, size=MAX_ARGUMENTS)
    view = python.alloca_buffer()
    with cgutils.for_range(builder, python.tuple_size(arrays)) as loop:
        array = call_named(builder, "PyTuple_GetItem", python.pyobj, arrays, loop.index)
        # Flags of 0 ask for plain bytes, which an array with gaps refuses to give.
        status = call_named(builder, "PyObject_GetBuffer", I32, array, view, I32(0))
        with builder.if_then(cgutils.is_null(builder, status)):
            # Py_buffer begins with the address, its owner and its size.
            words = builder.bitcast(view, span.as_pointer())
            for source, target in ((0, 0), (2, 1), (2, 2)):
                value = builder.load(cgutils.gep(builder, words, 0, source))
                builder.store(value, cgutils.gep(builder, spans, loop.index, target))
            python.release_buffer(view)  # the tuple keeps the array alive
    failed = cgutils.is_not_null(builder, python.err_occurred())
    return NativeValue(builder.bitcast(spans, BYTES), is_error=failed)


def compile_entry(function: Callable[[Any, int, int, Any], int]) -> Any:
    """Compile `function(state address, job, count, arrays)` and all that it calls."""
    signature = types.int64(ADDRESS, types.int64, types.int64, _Arguments())
    return _Program().add(function, signature, is_entry=True)
