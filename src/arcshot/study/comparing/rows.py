"""Pairing the rows of one table across files, whose rows may have another layout."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.souls import Table
from arcshot.souls.formats.csv.writing import CsvStore, smithbox_name
from arcshot.souls.formats.layout import Field, Layout
from arcshot.souls.formats.param import Param
from arcshot.souls.formats.rows import Integers, RowBytes
from arcshot.study.comparing.cells import field_cell

_REPEATS = 1 << 16  # more than a table has rows


def is_csv(table: Table) -> bool:
    return isinstance(table.store, CsvStore)


def shape_of(table: Table) -> tuple[int, int]:
    """The row size and the data version. A patch that moves fields changes one of them."""
    return table.data.shape[1], table.store.header.version if isinstance(table.store, Param) else 0


def rows_differ(first: RowBytes, second: RowBytes) -> NDArray[np.bool_]:
    return np.asarray((first != second).any(axis=1))


def keys_of(table: Table) -> Integers:
    """A number for each row, made of its id and of how many earlier rows have that id too."""
    order = np.argsort(table.ids, kind="stable")
    ids, keys = table.ids[order], np.empty(len(table), np.int64)
    keys[order] = ids * _REPEATS + np.arange(len(ids)) - np.searchsorted(ids, ids)
    return keys


def id_and_repeat(key: int) -> tuple[int, int]:
    return divmod(int(key), _REPEATS)


def ids_of(keys: Integers) -> list[int]:
    return list((keys // _REPEATS).tolist())


class Conversion:
    """Where the bits of a row of one layout go in another.

    Fields of one name and type correspond. Up to the first that moved, so do all other bytes.
    """

    def __init__(self, old: Layout, new: Layout) -> None:
        named = (field for field in new.fields if not field.raw)
        now = {field.name: field for field in named if field.encoding or not field.padding}
        pairs = [(field, now[field.name]) for field in old.fields if field.name in now]
        alike = [(was, field) for was, field in pairs if _form(was) == _form(field)]
        moved = [min(was.offset, field.offset) for was, field in alike if _at(was) != _at(field)]
        self._prefix = min([old.size, new.size, *moved])
        self._pairs = [(was, field) for was, field in alike if field.end > self._prefix]
        self.trivial = self._prefix == old.size == new.size
        self.certain = self.trivial or (_all_named(old) and _all_named(new))
        self.dropped = np.full((1, old.size), 0xFF, np.uint8)  # the bits with nowhere to go
        self.dropped[:, : self._prefix] = 0
        for was, _ in self._pairs:
            self.dropped[:, was.offset : was.end] &= ~field_cell(was).mask

    def apply(self, rows: RowBytes, filling: RowBytes) -> RowBytes:
        """What the old layout has no place for comes from the one row `filling`."""
        if self.trivial:
            return rows
        converted = np.repeat(filling, len(rows), axis=0)
        converted[:, : self._prefix] = rows[:, : self._prefix]
        for was, field in self._pairs:
            if field.bits:
                field.write(converted, slice(None), was.read(rows))
            else:
                converted[:, field.offset : field.end] = rows[:, was.offset : was.end]
        return converted


def _form(field: Field) -> tuple[bool, int, int]:
    return field.is_float, field.bits, field.end - field.offset


def _at(field: Field) -> tuple[int, int]:
    return field.offset, field.shift


def _all_named(layout: Layout) -> bool:
    named = np.zeros(layout.size, bool)
    for field in layout.fields:
        named[field.offset : field.end] = not field.raw
    return bool(named.all())


class Version:
    """One file's rows of a table, by key. With `layout`, they are converted to it."""

    def __init__(
        self, table: Table, layout: Layout | None = None, filling: RowBytes | None = None
    ) -> None:
        self.table, self.keys, self.data = table, keys_of(table), table.data
        self._order = np.argsort(self.keys)
        self._sorted = self.keys[self._order]
        self.conversion = None
        if layout and layout is not table.layout:
            self.conversion = Conversion(table.layout, layout)
            filling = layout.defaults(1) if filling is None else filling
            self.data = self.conversion.apply(table.data, filling)

    def has(self, keys: Integers) -> NDArray[np.bool_]:
        if not len(self.keys):
            return np.zeros(np.shape(keys), bool)
        return np.asarray(self._sorted.take(self._sorted.searchsorted(keys), mode="clip") == keys)

    def places(self, keys: Integers) -> Integers:
        places: Integers = self._order[self._sorted.searchsorted(keys)]
        return places

    def _paired(self, other: "Version") -> tuple[Any, Any]:
        """A NumPy index into the rows of each, for those that both have."""
        if np.array_equal(self.keys, other.keys):
            return slice(None), slice(None)
        ours = np.flatnonzero(other.has(self.keys))
        return ours, other.places(self.keys[ours])

    def rows(self, keys: Integers) -> RowBytes:
        return self.data[self.places(keys)]

    @cached_property
    def _names(self) -> NDArray[np.object_]:
        return np.array(self.table.names, object)

    def names(self, keys: Integers) -> NDArray[np.object_]:
        return self._names[self.places(keys)]

    @property
    def nameless(self) -> bool:
        return not any(self._names)

    def common(self, other: "Version") -> Integers:
        return self.keys[other.has(self.keys)]

    def besides(self, other: "Version") -> Integers:
        """The rows that `other` lacks."""
        return self.keys[~other.has(self.keys)]

    def changed(self, other: "Version") -> Integers:
        """The rows that both have, with different values."""
        ours, theirs = self._paired(other)
        keys: Integers = self.keys[ours][rows_differ(self.data[ours], other.data[theirs])]
        return keys

    def apart_from(self, other: "Version") -> Integers:
        """The rows that were changed, added or removed."""
        return np.concatenate([self.changed(other), self.besides(other), other.besides(self)])

    def renamed(self, other: "Version") -> Integers:
        """Leaves out what a trip through CSV does to a name."""
        ours, theirs = self._paired(other)
        keys: Integers = self.keys[ours][self._names[ours] != other._names[theirs]]
        if is_csv(self.table) or is_csv(other.table):
            pairs = zip(self.names(keys), other.names(keys), strict=True)
            keys = keys[np.array([smithbox_name(a) != smithbox_name(b) for a, b in pairs], bool)]
        return keys
