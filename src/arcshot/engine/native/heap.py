"""Python's side of the buffers that kernels grow."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from arcshot.engine.layout import SPAN, offset_of
from arcshot.engine.state.shots import Block

# The same allocator as the kernels use, so that either side can resize what the other made.
_reallocate = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)(
    ("PyMem_RawRealloc", ctypes.pythonapi)
)
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyMem_RawFree", ctypes.pythonapi))
_Everything: Any = ctypes.c_char * 2**48  # ctypes would make a new class for each size


def items(span: Any, dtype: DTypeLike) -> NDArray[Any]:
    """A view of a buffer, good only until it next grows."""
    used = int(span["used"])
    memory = _Everything.from_address(int(span["address"])) if used else bytearray()
    return np.frombuffer(memory, np.uint8, used).view(dtype)


def resize(span: Any, size: int) -> None:
    if size > span["capacity"]:
        address = _reallocate(int(span["address"]), size + size // 4)
        if not address:
            raise MemoryError
        span["address"], span["capacity"] = address, size + size // 4
    span["used"] = size


def assign(span: Any, array: NDArray[Any]) -> None:
    source = np.ascontiguousarray(array)
    resize(span, source.nbytes)
    if source.nbytes:
        ctypes.memmove(int(span["address"]), source.ctypes.data, source.nbytes)


def release(state: Any) -> None:
    """Free every block and buffer of a world."""
    for blocks in (state["blocks"], state["spare_blocks"]):
        for address in items(blocks, np.int64).tolist():
            inset = ctypes.c_uint8.from_address(address + offset_of(Block, "inset"))
            _free(address - inset.value)
    records = [state]
    while records:
        record = records.pop()
        if record.dtype == SPAN:
            _free(int(record["address"]))
        else:
            records += [record[name] for name in record.dtype.names if record.dtype[name].names]
