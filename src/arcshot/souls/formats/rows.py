"""Rows as they pass between a table in memory and the file that stores it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
RowBytes = NDArray[np.uint8]  # one row of bytes for each row of the table
NEW = -1  # the origin of a row that the file does not have yet


class Rows(NamedTuple):
    ids: Integers
    data: RowBytes
    names: Sequence[str | None]  # None is a row without a name, which differs from an empty one
    origins: Integers  # each row's place in the stored table, or NEW


class Store(Protocol):
    """A table as it was read. It never changes."""

    @property
    def ids(self) -> Integers: ...

    @property
    def data(self) -> RowBytes: ...

    @property
    def names(self) -> Sequence[str | None]: ...

    def name_at(self, index: int) -> str | None:
        """One name, without the cost of decoding them all."""
        ...

    def encode(self, rows: Rows) -> bytes:
        """The stored form of `rows`, with every byte kept that they do not change."""
        ...
