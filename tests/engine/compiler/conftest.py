import importlib.util
import itertools
import textwrap

import pytest

from arcshot.engine.compiler.linking import write_library
from arcshot.engine.compiler.lowering import lower_program
from arcshot.engine.kernels.python.calling import leave
from arcshot.engine.native.loading import load_library
from arcshot.engine.native.targets import this_target

HEADER = """\
import math
from typing import Any
from arcshot.engine.compiler.dialect import *
from arcshot.engine.compiler.instructions.python import Call, PyLong_AsLongLong, at
from arcshot.engine.layout import *
from arcshot.engine.state.shots import Block, Shot
from engine.compiler import samples
from engine.compiler.samples import *
"""
ENTER = """
@kernel
def enter(call: Call, arguments: Array[int], count: int) -> int:
    call.job, call.thread, call.count = 0, 0, 0
    trial(at(PyLong_AsLongLong(arguments[0])), PyLong_AsLongLong(arguments[1]))
    return 0
"""
_numbers = itertools.count()


@pytest.fixture(scope="session")
def module_of(tmp_path_factory):
    """Kernels have to come from a file, since the compiler reads their source."""
    folder = tmp_path_factory.mktemp("kernels")

    def load(source, name=None):
        path = folder / f"trial_{next(_numbers)}.py"
        path.write_text(HEADER + textwrap.dedent(source), encoding="utf-8")
        spec = importlib.util.spec_from_file_location(name or path.stem, path)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    return load


@pytest.fixture(scope="session")
def program_of(module_of):
    """A program that runs one of some lines, by its index, on `given: Inputs`."""

    def lower(lines, checked=False):
        jobs = "".join(f"    if job == {job}:\n        {line}\n" for job, line in enumerate(lines))
        module = module_of(f"@kernel\ndef trial(given: Inputs, job: int) -> None:\n{jobs}{ENTER}")
        return lower_program(module.enter, leave, checked)

    return lower


@pytest.fixture(scope="session")
def build(program_of, tmp_path_factory):
    def compile_and_load(lines, checked=False, legacy=False):
        target = this_target()._replace(legacy=True) if legacy else this_target()
        path = tmp_path_factory.mktemp("library") / target.file_name
        write_library(program_of(lines, checked), target, path)
        entry = load_library(path)
        return lambda job, record: entry(record.ctypes.data, job)

    return compile_and_load
