"""Bounds-checked reading, shared by the binary layers."""

import struct
from typing import Any

from arcshot.errors import InputError

Bytes = bytes | memoryview


def damaged(cause: str) -> InputError:
    return InputError(f"the file is cut short or damaged ({cause}); restore it from a backup.")


def unpack(form: str, data: Bytes, offset: int, what: str) -> tuple[Any, ...]:
    if offset + struct.calcsize(form) > len(data):
        raise damaged(f"{what} is incomplete")
    return struct.unpack_from(form, data, offset)


def text_at(data: Bytes, offset: int, encoding: str, most: int) -> str:
    """The NUL-terminated text at `offset`, cut to `most` characters."""
    window = bytes(data[offset : offset + 2 * most])
    if encoding.startswith("utf-16"):
        # The end is a zero unit; a zero byte is half of most characters.
        return window[: len(window) & ~1].decode(encoding, "replace").partition("\0")[0]
    return window.partition(b"\0")[0].decode(encoding, "replace")[:most]
