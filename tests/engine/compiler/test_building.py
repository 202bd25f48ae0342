"""Libraries for every target, and the caches of a working copy."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from arcshot.engine.compiler.__main__ import _prune
from arcshot.engine.compiler.checking.program import rewrite
from arcshot.engine.compiler.decorators import LOOP_WIDTH
from arcshot.engine.compiler.linking import write_library
from arcshot.engine.native import working_copy
from arcshot.engine.native.targets import PLATFORMS, EngineError, targets_of, this_target

SIGNATURES = {"linux": b"\x7fELF", "macos": b"\xcf\xfa\xed\xfe", "windows": b"MZ"}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_target_links(program_of, tmp_path, platform):
    program = program_of(
        ["wipe(given.parts)", "given.x = fma(given.x, given.y, round_down(given.y))"]
    )
    for target in targets_of(platform):
        path = tmp_path / target.file_name
        write_library(program, target, path, listings=True)
        assert path.read_bytes().startswith(SIGNATURES[target.system])
        assembly = path.with_suffix(".s").read_text(encoding="utf-8")
        assert ("fmadd" in assembly) != target.legacy
        assert not re.search("floorf|fmaf", assembly), "the platform's maths"


@pytest.mark.skipif(working_copy.is_checked(), reason="checks keep loops scalar")
def test_block_loops_are_vectorised():
    command = [sys.executable, "-m", working_copy.BUILDER, "--listings"]
    built = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not built.stderr  # LLVM would warn here of a block loop that stayed scalar
    listing = Path(built.stdout.strip()).with_suffix(".ll").read_text(encoding="utf-8")
    functions = re.findall(r"\ndefine [^\n]*?@([\w.]+)(.*?)\n}", listing, re.DOTALL)
    flight = "".join(body for name, body in functions if name.startswith("loops."))

    def count(pattern):
        return len(re.findall(pattern.replace("N", str(LOOP_WIDTH)), flight))

    signs = f"@llvm.fma.v{LOOP_WIDTH}f32", f"store <{LOOP_WIDTH} x float>"
    loops = [block for block in flight.split("\n\n") if all(sign in block for sign in signs)]
    assert len(loops) >= 3, "turning, falling and coasting straight"
    assert count(r"call [^\n]*@llvm\.sqrt\.vNf32") >= 2, "turning and falling take roots"
    assert count(r"icmp [^\n]*<N x i(32|64)>") >= 1, "due ticks are compared"
    assert count(r"call [^\n]*@llvm\.fabs\.vNf32") >= 3, "outliers are measured on three axes"


CALLER = """
from typing import NamedTuple
SCALE = 2.0
class Pair(NamedTuple):
    a: float
    b: float
@kernel
def callee(pair: Pair) -> float:
    return pair.a
@kernel
def trial(pair: Pair) -> float:
    return callee(pair) * SCALE
"""


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("SCALE = 2.0", "SCALE = 3.0", False),
        ("a: float\n    b: float", "b: float\n    a: float", False),
        ("b: float", "b: int", False),
        ("@kernel\ndef trial", "@lane_kernel\ndef trial", False),
        ("return pair.a", "return pair.b", True),
        ("SCALE = 2.0", "# A new line.\nSCALE = 2.0", True),
    ],
)
def test_a_kernel_is_lowered_again_only_if_its_code_may_change(module_of, old, new, same):
    def fingerprint(source):
        return rewrite(module_of(source, name="same").trial, False).fingerprint(False)

    assert (fingerprint(CALLER) == fingerprint(CALLER.replace(old, new))) == same


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    ignored = shutil.ignore_patterns("__pycache__", "workbench", "souls", "study", "cli")
    shutil.copytree(working_copy.SOURCE_ROOT / "arcshot", tmp_path / "arcshot", ignore=ignored)
    monkeypatch.setattr(working_copy, "SOURCE_ROOT", tmp_path)
    monkeypatch.setenv("ARCSHOT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "arcshot"


def append_to(path, text):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.mark.parametrize(
    ("file", "rebuilds"),
    [
        ("engine/kernels/math/vectors.py", True),
        ("engine/compiler/frame.py", True),
        ("engine/state/shots.py", True),
        ("engine/kinds/motion.py", True),
        ("engine/requests.py", True),
        ("engine/world/core.py", False),
    ],
)
def test_what_makes_a_working_copy_rebuild(checkout, file, rebuilds):
    before = working_copy.cached_path(this_target(), checked=False)
    append_to(checkout / file, "# changed\n")
    assert (working_copy.cached_path(this_target(), checked=False) != before) == rebuilds


def test_a_working_copy_reports_a_refused_kernel(checkout):
    entry = checkout / "engine/kernels/entry.py"
    append_to(entry, "BRIEF = 'many'\n")
    with pytest.raises(EngineError, match=r'entry\.py:\d+: expected int, not "many"'):
        working_copy.built_library(this_target())


def test_only_old_builds_are_pruned(tmp_path):
    for name in ("a" * 24, "b" * 24 + "-checked", "mine", "c" * 24):
        (tmp_path / name).mkdir()
        if name != "c" * 24:
            os.utime(tmp_path / name, (0, 0))
    _prune(tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["c" * 24, "mine"]
