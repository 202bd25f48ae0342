"""Merging one table: its rows, their fields, and their names."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from msgspec import Struct

from arcshot.souls import Table
from arcshot.souls.formats.param import Param
from arcshot.souls.formats.rows import Integers, RowBytes
from arcshot.study.comparing.cells import cells_apart, cells_of
from arcshot.study.comparing.rows import Version, id_and_repeat, ids_of, is_csv
from arcshot.study.merge import patches
from arcshot.study.merge.conflicts import Referee

Name = TypeVar("Name", str, str | None)


class Taken(Struct):
    """The ids in one table that were altered in the file merged onto."""

    changed: list[int] = []
    added: list[int] = []
    removed: list[int] = []


class TableMerge:
    """Brings into `ours` what `theirs` did to `base`. Rows are paired by their keys."""

    def __init__(self, base: Table, ours: Table, theirs: Table, referee: Referee) -> None:
        self._table, self._referee = ours, referee
        self._ours = Version(ours.copy())
        self._base, self._theirs = patches.converted([base, theirs], self._ours)
        self.left_out = False  # whether their values could not be carried
        self.renamed: list[int] = []
        self.names_spoilt: list[int] = []
        self.names_dropped: list[int] = []  # given to rows that the other side removed

    def apply(self, *, ours_is_patched: bool = False, theirs_is_patched: bool = False) -> Taken:
        """A side is patched if it is from a later patch than the base and the other side."""
        table, base, ours, theirs = self._table, self._base, self._ours, self._theirs
        data, added = ours.data.copy(), theirs.keys[:0]
        self.left_out = not patches.can_carry(base, ours, theirs, self._referee)
        if not self.left_out:
            self._merge_collisions(data)
            self._merge_fields(data)
            added = self._rows_to_add()
        removed, new_rows = self._rows_to_remove(), theirs.rows(added)
        if ours_is_patched:
            patches.offer_new_fields(base, ours, added, new_rows, self._referee, added_by_us=False)
        if theirs_is_patched:
            own = ours.besides(base)[~theirs.has(ours.besides(base))]
            rows = data[ours.places(own)]
            patches.offer_new_fields(base, theirs, own, rows, self._referee, added_by_us=True)
            data[ours.places(own)] = rows
        self._merge_names()
        changed = np.flatnonzero((data != table.data).any(axis=1))
        taken = Taken(table.ids[changed].tolist(), ids_of(added), ids_of(removed))
        if len(changed):
            table.write_rows(changed, data[changed])
        if len(removed):
            table.keep_rows(np.delete(np.arange(len(table)), ours.places(removed)))
        if len(added):
            names = theirs.table.stored_names
            names = [names[at] for at in theirs.places(added)]
            table.add_rows(taken.added, new_rows, self._storable(added, names))
        return taken

    def _storable(self, keys: Iterable[int], names: Sequence[Name]) -> list[Name]:
        """The older games' names are Shift-JIS, which lacks letters that a CSV may bring."""
        store = self._table.store
        if not isinstance(store, Param) or store.header.encoding != "cp932":
            return list(names)
        stored = [name and name.encode("cp932", "replace").decode("cp932") for name in names]
        for key, name, kept in zip(keys, names, stored, strict=True):
            if name != kept:
                self.names_spoilt.append(id_and_repeat(key)[0])
        return stored

    def _merge_collisions(self, data: RowBytes) -> None:
        """Rows that both sides added under one id, with different values."""
        ours, theirs = self._ours, self._theirs
        keys = ours.besides(self._base)
        keys = keys[theirs.has(keys)]
        for key in keys[(ours.rows(keys) != theirs.rows(keys)).any(axis=1)]:
            if self._referee.theirs_wins("collision", (None, "added", "added"), key):
                data[ours.places(key)] = theirs.rows(key)
                self._table.rename(
                    int(ours.places(key)), *self._storable([key], [str(theirs.names(key))])
                )

    def _merge_fields(self, data: RowBytes) -> None:
        keys = self._base.changed(self._theirs)
        keys = keys[self._ours.has(keys)]
        if not len(keys):
            return
        cells = cells_of(self._table.layout, self._table.game.order)
        base, ours, theirs = (side.rows(keys) for side in (self._base, self._ours, self._theirs))
        for cell in cells_apart(cells, base, theirs):
            # Take what they changed and we do not have. It conflicts if we changed it too.
            take = cell.differs(base, theirs) & cell.differs(ours, theirs)
            contested = np.flatnonzero(take & cell.differs(base, ours))
            if len(contested):
                shown = (cell.shown(rows, contested) for rows in (base, ours, theirs))
                for index, values in zip(contested, zip(*shown, strict=True), strict=True):
                    take[index] = self._referee.theirs_wins("field", values, keys[index], cell.name)
            cell.copy(theirs, ours, take)
        data[self._ours.places(keys)] = ours

    def _contested(self, side: Version, gone: Integers) -> Integers:
        """Those of the rows that the other side removed which `side` changed or renamed.

        Editors fill in a whole table's names as they save, so a first name is no claim on a row.
        """
        if not len(gone):
            return gone
        base = self._base
        renamed = np.intersect1d(gone, base.renamed(side), assume_unique=True)
        renamed = renamed[side.names(renamed) != ""]
        changed = np.intersect1d(gone, base.changed(side), assume_unique=True)
        contested = np.union1d(changed, renamed[base.names(renamed) != ""])
        self.names_dropped += ids_of(np.setdiff1d(renamed, contested))
        return contested

    def _rows_to_add(self) -> Integers:
        """A CSV removes no row by leaving it out."""
        keys = self._theirs.besides(self._ours)
        if is_csv(self._table):
            return keys
        gone = keys[self._base.has(keys)]
        restored = [
            key
            for key in self._contested(self._theirs, gone)
            if self._referee.theirs_wins("removal", (None, "removed", "changed"), key)
        ]
        return keys[~self._base.has(keys) | np.isin(keys, restored)]

    def _rows_to_remove(self) -> Integers:
        keys = self._base.common(self._ours)
        if is_csv(self._theirs.table):
            return keys[:0]
        gone = keys[~self._theirs.has(keys)]
        kept = [
            key
            for key in self._contested(self._ours, gone)
            if not self._referee.theirs_wins("removal", (None, "changed", "removed"), key)
        ]
        return gone[~np.isin(gone, kept)]

    def _merge_names(self) -> None:
        base, ours, theirs = self._base, self._ours, self._theirs
        keys = ours.renamed(theirs)
        if not len(keys):
            return
        known = base.has(keys)
        was = np.full(len(keys), "", object)
        was[known] = base.names(keys[known])
        mine, yours = ours.names(keys), theirs.names(keys)
        among_keys = partial(np.isin, keys, assume_unique=True)
        we_named = np.where(known, among_keys(base.renamed(ours)), mine != "")
        they_named = np.where(known, among_keys(base.renamed(theirs)), yours != "")
        if is_csv(theirs.table):
            they_named &= yours != ""  # as in `import`
        take = they_named.copy()
        new = keys[~known]  # a collision's name goes with its values
        take[~known] &= (ours.rows(new) == theirs.rows(new)).all(axis=1)
        contested = take & we_named
        # An editor that strips every name as it saves has no quarrel with a new one.
        if theirs.nameless:
            take &= ~contested
        elif not ours.nameless:
            for index in np.flatnonzero(contested):
                values = was[index], mine[index], yours[index]
                take[index] = self._referee.theirs_wins("name", values, keys[index], "Name")
        if take.any():
            names = self._storable(keys[take], yours[take].tolist())
            self._table.rename_rows(ours.places(keys[take]).tolist(), names)
        self.renamed = ids_of(keys[take])
