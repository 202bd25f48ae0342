"""The parts of a row that are compared and merged: fields, and words where none is known."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.souls.formats.layout import Field, Layout, shortest
from arcshot.souls.formats.numbers import format_value
from arcshot.souls.formats.reading import text_at
from arcshot.souls.formats.rows import RowBytes

WORD = 4  # bytes
WORD_PREFIX = "word_"
Shown = int | float | str  # a value that strict JSON can hold


@dataclass(frozen=True, eq=False)
class Cell:
    """Some bits of a row. They are compared and copied as bits, because NaN equals nothing."""

    field: Field
    mask: NDArray[np.uint8]  # for each byte of the field

    @property
    def name(self) -> str:
        return self.field.name

    @property
    def span(self) -> slice:
        return slice(self.field.offset, self.field.offset + len(self.mask))

    def bits(self, rows: RowBytes) -> RowBytes:
        return rows[:, self.span] & self.mask

    def codes(self, rows: RowBytes) -> NDArray[Any]:
        """One item for each row, equal where the cell is."""
        size = len(self.mask)
        return self.bits(rows).view(f"u{size}" if size in (1, 2, 4, 8) else f"V{size}")[:, 0]

    def differs(self, first: RowBytes, second: RowBytes) -> NDArray[np.bool_]:
        return np.asarray(self.codes(first) != self.codes(second))

    def copy(self, source: RowBytes, target: RowBytes, where: NDArray[np.bool_]) -> None:
        target[where, self.span] = target[where, self.span] & ~self.mask | self.bits(source)[where]

    def shown(self, rows: RowBytes, places: Any = slice(None)) -> list[Shown]:
        """The values of the rows that the NumPy index `places` picks."""
        own = rows[places, self.span] & self.mask
        if encoding := self.field.encoding:
            return [text_at(row.tobytes(), 0, encoding, len(row)) for row in own]
        values = replace(self.field, offset=0).read(own)
        if self.field.count > 1:
            return [format_value(tuple(value)) for value in values.tolist()]
        if not self.field.is_float:
            return list(values.tolist())
        # Few are distinct, and finding a float's shortest form is slow.
        distinct, which = np.unique(values.view(np.uint32), return_inverse=True)
        numbers = [_shown_float(number) for number in distinct.view(np.float32).tolist()]
        return list(np.array(numbers, object)[which].tolist())


def _shown_float(number: float) -> Shown:
    return shortest(number) if math.isfinite(number) else format_value(number)


def field_cell(field: Field) -> Cell:
    size = field.end - field.offset
    ones = (1 << (field.bits or 8 * size)) - 1 << field.shift
    stored = ones.to_bytes(size, "big" if field.order == ">" else "little")
    return Cell(field, np.frombuffer(stored, np.uint8))


@lru_cache(maxsize=512)
def cells_of(layout: Layout, order: str) -> list[Cell]:
    """Every bit of a row, once, in order.

    Runs of padding go by words too, since a later patch may keep several fields in them.
    """
    named = [field for field in layout.fields if not field.raw]
    cells = [field_cell(field) for field in named if field.count == 1 or field.encoding]
    spare = np.full(layout.size, 0xFF, np.uint8)
    for cell in cells:
        spare[cell.span] &= ~cell.mask
    for offset in range(0, layout.size, WORD):
        mask = spare[offset : offset + WORD]
        if mask.any():
            form, count = ("s32", 1) if len(mask) == WORD else ("u8", len(mask))
            word = Field(f"{WORD_PREFIX}{offset:03X}", form, offset, order, count=count)
            cells.append(Cell(word, mask))
    return sorted(cells, key=lambda cell: cell.field.offset)


def cells_apart(cells: list[Cell], first: RowBytes, second: RowBytes) -> list[Cell]:
    """Those that differ in any row."""
    apart = np.bitwise_or.reduce(first ^ second, axis=0).tobytes()
    touched = (cell for cell in cells if any(apart[cell.span]))
    return [cell for cell in touched if cell.bits(np.frombuffer(apart, np.uint8)[None]).any()]


def commonest(cells: list[Cell], rows: RowBytes) -> RowBytes:
    """One row, in which each cell has the value that it has most often."""
    usual = rows[:1].copy()
    for cell in cells_apart(cells, rows, usual):
        _, places, counts = np.unique(cell.codes(rows), return_index=True, return_counts=True)
        cell.copy(rows[places[counts.argmax()]][None], usual, np.ones(1, bool))
    return usual


def shown_text(value: Shown | None, field: str | None = None) -> str:
    """A word that reads as a plain decimal is very likely one.

    >>> shown_text(1069547520, "word_010"), shown_text(1000000000, "word_010")
    ('1.5f', '1000000000')
    """
    if isinstance(value, int) and field and field.startswith(WORD_PREFIX):
        return _word_text(value)
    return format_value(value) if isinstance(value, float) else str(value)


@lru_cache(maxsize=4096)  # a patch shows a million words, of few values
def _word_text(word: int) -> str:
    number = shortest(np.array(word, np.int32).view(np.float32).item())
    if 1e-4 <= abs(number) <= 1e7 and number == float(f"{number:.5g}"):
        return f"{format_value(number)}f"
    return str(word)
