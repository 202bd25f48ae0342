"""Optimises a program for one target, and links it into a shared library.

The linker is the one in the `ziglang` package, which links for every system from any. With no C
library to build it takes a moment; all that the code needs is `memcpy` and its kin.
"""

import itertools
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from llvmlite import binding

from arcshot.engine.compiler.decorators import LOOP_WIDTH
from arcshot.engine.compiler.frame import SOFTWARE_FMA, frame_module
from arcshot.engine.compiler.lowering import DATA_LAYOUT, Program
from arcshot.engine.native.interface import SYMBOL
from arcshot.engine.native.targets import Target

TRIPLES = {
    "linux": "unknown-linux-gnu",
    "macos": "apple-macosx11.0",
    "windows": "pc-windows-msvc",
}
# Every Windows process has this library. The last function grows the stack a page at a time.
WINDOWS_IMPORTS = "LIBRARY ntdll.dll\nEXPORTS\nmemcpy\nmemmove\nmemset\n__chkstk\n"
_LINE = f"<{LOOP_WIDTH} x float>"
LINE_ACCESS = re.compile(
    rf"^(  (?:\S+ = load {_LINE}|store {_LINE} \S+), ptr )(%[^,]+),", re.MULTILINE
)


def _machine(target: Target) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    if target.processor == "x86_64":
        model = "x86-64-v2" if target.legacy else "x86-64-v3"
    else:
        model = "apple-m1" if target.system == "macos" else "generic"
    triple = f"{target.processor}-{TRIPLES[target.system]}"
    return binding.Target.from_triple(triple).create_target_machine(
        model, opt=3, reloc="pic", codemodel="small"
    )


def _whole_module(program: Program, target: Target, machine: Any) -> Any:
    def parse(text: str) -> Any:
        if target.legacy:
            text = text.replace('@"llvm.fma.f32"', f"@{SOFTWARE_FMA}")
        part = binding.parse_assembly(text)
        part.triple, part.data_layout = machine.triple, str(machine.target_data)
        return part

    module = parse(
        f'target datalayout = "{DATA_LAYOUT}"\n' + frame_module(program.enter, program.leave)
    )
    for text in program.modules:
        module.link_in(parse(text))
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in (SYMBOL, "_fltused"):
            value.linkage = binding.Linkage.internal
    module.verify()
    return module


def _optimise(module: Any, machine: Any, checked: bool) -> None:
    # As Numba does: inline the lane kernels and tidy the loops, before the full pipeline.
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(0))
    first = builder.getModulePassManager()
    first.add_loop_rotate_pass()
    first.add_instruction_combine_pass()
    first.add_jump_threading_pass()
    first.run(module, builder)

    options = binding.create_pipeline_tuning_options(speed_level=1 if checked else 3)
    options.loop_vectorization, options.slp_vectorization = not checked, False
    builder = binding.create_pass_builder(machine, options)
    builder.getModulePassManager().run(module, builder)


def _pair_accesses(module: Any) -> Any:
    """Arm loads or stores two registers at once, but only close to an address that it holds.

    LLVM would reach every column from the block's own address, so hide how each is found.
    """
    names = (f"%hidden{number}" for number in itertools.count())

    def hide(access: re.Match[str]) -> str:
        name, (start, address) = next(names), access.groups()
        hiding = f'call ptr asm "", "=r,0"(ptr {address}) nounwind willreturn memory(none)'
        return f"  {name} = {hiding}\n{start}{name},"

    return binding.parse_assembly(LINE_ACCESS.sub(hide, str(module)))


def _link(target: Target, folder: Path) -> None:
    """Turn `engine.o` into the library, in the same folder."""

    def zig(*arguments: str) -> None:
        subprocess.run([sys.executable, "-m", "ziglang", *arguments], cwd=folder, check=True)

    name = target.file_name
    if target.system == "linux":
        zig("ld.lld", "-shared", "-z", "noexecstack", "engine.o", "-o", name)
    elif target.system == "windows":
        (folder / "ntdll.def").write_text(WINDOWS_IMPORTS, encoding="ascii")
        machine = "i386:x86-64" if target.processor == "x86_64" else "arm64"
        zig("dlltool", "-m", machine, "-d", "ntdll.def", "-l", "ntdll.lib")
        options = ["-dll", "-noentry", "-nodefaultlib", "-Brepro", f"-export:{SYMBOL}"]
        zig("lld-link", *options, "engine.o", "ntdll.lib", f"-out:{name}")
    else:
        options = ["-dynamic", "-fno-compiler-rt", "-fno-ubsan-rt", "-lc"]
        caches = ["--cache-dir", "cache", "--global-cache-dir", "cache"]
        system = f"{target.processor}-macos.11.0"
        zig("build-lib", *options, *caches, "-target", system, "engine.o", f"-femit-bin={name}")


def write_library(program: Program, target: Target, path: Path, listings: bool = False) -> None:
    """`listings` also writes the optimised IR and the assembly beside it."""
    machine = _machine(target)
    module = _whole_module(program, target, machine)
    _optimise(module, machine, program.checked)
    if target.processor == "aarch64":
        module = _pair_accesses(module)
    if listings:
        path.with_suffix(".ll").write_text(str(module), encoding="utf-8")
        path.with_suffix(".s").write_text(machine.emit_assembly(module.clone()), encoding="utf-8")
    # Moved into place whole, since another process may be looking for it.
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        Path(scratch, "engine.o").write_bytes(machine.emit_object(module))
        _link(target, Path(scratch))
        Path(scratch, target.file_name).replace(path)
