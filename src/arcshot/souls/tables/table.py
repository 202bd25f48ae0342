"""A table in memory: rows by id, fields by name."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.errors import InputError
from arcshot.souls.enums import LATE_LAUNCH_CONDITIONS, value_of_label
from arcshot.souls.formats import limits
from arcshot.souls.formats.layout import Field, Layout, Value, shortest
from arcshot.souls.formats.param import Param, encode_name
from arcshot.souls.formats.rows import NEW, Integers, RowBytes, Rows, Store
from arcshot.souls.games import ATTACKS, BULLET, WHOLLY_BUILT_IN, Game
from arcshot.souls.tables.definitions import LazyLayout

LOWEST_ID, HIGHEST_ID = -(2**31), 2**31 - 1


class Table:
    """Rows in file order. Ids may repeat; as in other tools, an id means its first row."""

    def __init__(self, name: str, game: Game, layout: Layout, store: Store) -> None:
        self.name = name
        self.game = game
        self.built_in = layout  # the fields that need no folder, which keep their names with one
        self.lazy_layout: LazyLayout | None = None  # unless `built_in` is the whole row
        self.store = store
        # Shared with the store and with copies until written to.
        self._data = store.data
        self._owns_data = False
        self._names: list[str | None] | None = None
        self._origins = np.arange(len(store.ids))
        self._set_ids(store.ids)

    @property
    def layout(self) -> Layout:
        """Every byte of a row. What nothing defines is `word_01C` or `byte_020`, by its offset."""
        return self.lazy_layout.found[0] if self.lazy_layout else self.built_in

    @property
    def why_undefined(self) -> str:
        """A sentence on why the fields have no names, or nothing if they have."""
        why = self.lazy_layout.found[1] if self.lazy_layout else ""
        return why and f"{self.name}'s field names are not known; {why}"

    def _set_ids(self, ids: Integers) -> None:
        self._ids = ids
        self._distinct, self._firsts = np.unique(ids, return_index=True)

    def __repr__(self) -> str:
        return f"<{self.game.title} {self.name}: {len(self):,} rows>"

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator["Row"]:
        return (self.row_at(index) for index in range(len(self)))

    def __contains__(self, row_id: object) -> bool:
        if not isinstance(row_id, int | np.integer) or not LOWEST_ID <= row_id <= HIGHEST_ID:
            return False
        place = self._distinct.searchsorted(row_id)
        return bool(place < len(self._distinct) and self._distinct[place] == row_id)

    def __getitem__(self, row_id: int) -> "Row":
        if row_id in self:
            return self.row_at(int(self.index_of(row_id)))
        if not isinstance(row_id, int | np.integer):
            raise InputError(f"a row id is a whole number, not {row_id!r}.")
        wanted = min(max(row_id, LOWEST_ID), HIGHEST_ID)
        near = self._distinct[np.argsort(np.abs(self._distinct - wanted), kind="stable")[:3]]
        hint = (
            f"the nearest are {', '.join(map(str, sorted(near)))}" if len(self) else "it is empty"
        )
        raise InputError(f"{self.name} has no row {row_id}; {hint}.")

    def row_at(self, index: int) -> "Row":
        """The row at a place in the file, which reaches the later rows of a repeated id too."""
        return Row(self, index)

    @property
    def ids(self) -> Integers:
        return _read_only(self._ids)

    @property
    def data(self) -> RowBytes:
        """Each row's bytes, for comparing or copying whole rows."""
        return _read_only(self._data)

    @property
    def stored_names(self) -> Sequence[str | None]:
        return self.store.names if self._names is None else self._names

    @property
    def names(self) -> list[str]:
        """A new list of the rows' own names."""
        return [name or "" for name in self.stored_names]

    def name_at(self, index: int) -> str:
        return (self.store.name_at(index) if self._names is None else self._names[index]) or ""

    @property
    def fields(self) -> list[str]:
        """The names of the fields, without padding."""
        return [field.name for field in self.layout.fields if not field.padding]

    def has(self, field: str) -> bool:
        return self._find(field) is not None

    def _find(self, name: str) -> Field | None:
        return self.built_in.find(name) or self.layout.find(name)

    def field(self, name: str) -> Field:
        found = self._find(name)
        if found is None and self.why_undefined:
            raise InputError(f"there is no field {name!r}, as {self.why_undefined}")
        if found is None:
            raise InputError(
                f"{self.game.title}'s {self.name} has no field {name!r}; "
                + (self._misread_as(name) or self._hint(name) or self.layout.suggestion(name))
            )
        return found

    def _hint(self, name: str) -> str | None:
        if self.name != BULLET:
            return None
        from arcshot.souls.fields.hints import bullet_hint

        return bullet_hint(name, self.layout, self.game.layout(ATTACKS["pc"]))

    def _misread_as(self, name: str) -> str | None:
        """What the bytes really are, if `name` is a CSV column that other tools get wrong."""
        if self.name not in WHOLLY_BUILT_IN:
            return None
        column = self.game.csv_layouts(self.layout.size, table=self.name)[0].find(name)
        if column is None or column.bits:
            return None
        real = next(field for field in self.layout.fields if column.offset < field.end)
        return f"what Smithbox shows under that name is stored in {real.name}."

    def column(self, field: str, default: float | None = None) -> NDArray[Any]:
        """A new float32 or int64 array; filled with `default`, if given, for a missing field."""
        if default is not None and not self.has(field):
            return np.full(len(self), default, np.float32 if type(default) is float else np.int64)
        return self.field(field).read(self._data)

    def index_of(self, ids: ArrayLike) -> Integers:
        """The place of each id's first row, or -1."""
        wanted = np.asarray(ids, np.int64)
        if not len(self):
            return np.full(wanted.shape, -1)
        places = np.minimum(np.searchsorted(self._distinct, wanted), len(self._distinct) - 1)
        return np.where(self._distinct[places] == wanted, self._firsts[places], -1)

    def require(self, ids: Sequence[int]) -> list[int]:
        """The place of each id's first row. An id that the table lacks is an InputError."""
        plain = set(map(type, ids)) == {int} and min(ids) >= LOWEST_ID and max(ids) <= HIGHEST_ID
        if plain and ((places := self.index_of(ids)) >= 0).all():
            return list(places.tolist())
        return [self[row_id].index for row_id in ids]

    def options(self, field: str) -> dict[int, str]:
        """Labels for the values of an enum field; empty for any other."""
        found = self.field(field)
        if found.name == "launchConditionType":
            if self.has_late_launch_conditions:
                return dict(LATE_LAUNCH_CONDITIONS)
            return dict(self.game.enums.early_launch_conditions)
        low, high = found.limits
        labels = self.game.enums.labels.get(found.name, {})
        return {value: label for value, label in labels.items() if low <= value <= high}

    @property
    def has_late_launch_conditions(self) -> bool:
        """Whether a Bullet table numbers `launchConditionType` as Elden Ring does."""
        numbering = self.game.enums.launch_conditions
        if numbering == "by_rows":  # only the early numbering has 254 and 255
            return not (self.column("launchConditionType") >= 254).any()
        return numbering == "late"

    def write(self, index: int, field: str, value: object) -> None:
        """Set one field of the row at `index` to a number or an enum label."""
        found = self.field(field)
        if isinstance(value, str):
            value = value_of_label(found.name, value, self.options(field))
        found.write(self._writable(), index, found.checked(value))

    def write_rows(self, indices: ArrayLike, data: RowBytes) -> None:
        """Replace the bytes of whole rows."""
        self._writable()[np.asarray(indices, np.int64)] = data

    def _writable(self) -> RowBytes:
        if not self._owns_data:
            self._data, self._owns_data = self._data.copy(), True
        return self._data

    def rename(self, index: int, name: str | None) -> None:
        self.check_name(name)
        if self._names is None:
            self._names = list(self.store.names)
        self._names[index] = name

    def rename_rows(self, indices: Sequence[int], names: Sequence[str]) -> None:
        self._check_names(names)
        self._names = list(self.stored_names)
        for index, name in zip(indices, names, strict=True):
            self._names[index] = name

    def check_name(self, name: str | None) -> None:
        self._check_names([name])

    def _check_names(self, names: Sequence[str | None]) -> None:
        given = list(filter(None, names))
        letters, store = "".join(given), self.store
        if max(map(len, given), default=0) > limits.NAME_CHARACTERS or "\0" in letters:
            raise InputError(
                f"a row name takes at most {limits.NAME_CHARACTERS:,} characters, and no NUL."
            )
        encode_name(letters, store.header.encoding if isinstance(store, Param) else "utf-8")

    def add_rows(
        self, ids: Sequence[int], data: RowBytes, names: Sequence[str | None] | None = None
    ) -> None:
        """Insert each row before the first greater id, as Smithbox does, or after its namesakes."""
        names = [None] * len(ids) if names is None else names
        if len(self) + len(ids) > limits.ROWS:
            raise InputError(f"{self.name} cannot hold more than {limits.ROWS:,} rows.")
        for row_id in ids:
            if not LOWEST_ID <= row_id <= HIGHEST_ID:
                raise InputError(f"row id {row_id} is too large; the highest is {HIGHEST_ID}.")
        self._check_names(names)
        new = np.asarray(ids, np.int64)
        places = np.searchsorted(np.maximum.accumulate(self._ids), new, side="right")
        if (self.index_of(new) >= 0).any():
            last_places = dict(zip(self._ids.tolist(), range(1, len(self) + 1), strict=True))
            places = np.maximum(places, [last_places.get(row_id, 0) for row_id in new.tolist()])
        every_id = np.concatenate([self._ids, new])
        order = np.lexsort((every_id, np.concatenate([np.arange(len(self)), places - 0.5])))
        every_name = [*self.stored_names, *names]
        self._data, self._owns_data = np.concatenate([self._data, data])[order], True
        self._names = [every_name[index] for index in order.tolist()]
        self._origins = np.concatenate([self._origins, np.full(len(new), NEW)])[order]
        self._set_ids(every_id[order])

    def keep_rows(self, indices: ArrayLike) -> None:
        """Keep only the rows at these places, in this order."""
        kept = np.asarray(indices, np.int64)
        names = self.stored_names
        self._data, self._owns_data = self._data[kept], True
        self._names = [names[index] for index in kept.tolist()]
        self._origins = self._origins[kept]
        self._set_ids(self._ids[kept])

    def places_in(self, other: "Table") -> Integers:
        """Each row's place in `other`, or -1. The nth row of an id pairs with the nth."""
        return other.places_of(self._ids.tolist())

    def places_of(self, ids: Sequence[int]) -> Integers:
        """Like `index_of`, but the nth mention of an id means its nth row."""
        waiting: dict[int, list[int]] = {}
        for index, row_id in reversed(list(enumerate(self._ids.tolist()))):
            waiting.setdefault(row_id, []).append(index)
        places = [waiting[row_id].pop() if waiting.get(row_id) else -1 for row_id in ids]
        return np.array(places, np.int64)

    def changed_rows(self) -> Integers:
        """The places of the rows that were added, edited or renamed since the file was read."""
        changed = self._origins == NEW
        kept, origins = np.flatnonzero(~changed), self._origins[~changed]
        changed[kept] = (self._data[kept] != self.store.data[origins]).any(axis=1)
        if self._names is not None:
            for index, origin in zip(kept.tolist(), origins.tolist(), strict=True):
                changed[index] |= self._names[index] != self.store.names[origin]
        return np.flatnonzero(changed)

    @property
    def changed(self) -> bool:
        in_order = np.array_equal(self._origins, np.arange(len(self.store.ids)))
        return not in_order or bool(len(self.changed_rows()))

    def encode(self) -> bytes:
        return self.store.encode(Rows(self._ids, self._data, self.stored_names, self._origins))

    def copy(self) -> "Table":
        """An independent table. It costs little until one of the two is written to."""
        self._owns_data = False
        twin = copy(self)
        twin._names = copy(self._names)
        return twin

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Undo the block's changes if it raises."""
        before = self.copy()
        try:
            yield
        except BaseException:
            vars(self).update(vars(before))
            raise


class Row:
    """A view of one row. Floats read as their shortest form, so a stored 0.1 equals 0.1."""

    def __init__(self, table: Table, index: int) -> None:
        self.table = table
        self.id = int(table.ids[index])
        self._index, self._among = index, table._ids

    def __repr__(self) -> str:
        return f"<{self.table.name} {self.id} {self.name!r}>"

    @property
    def index(self) -> int:
        """Its place in the table. Through added rows, the nth row of an id stays the nth."""
        ids = self.table._ids
        if ids is not self._among:
            earlier = np.count_nonzero(self._among[: self._index] == self.id)
            places = np.flatnonzero(ids == self.id)[earlier:]
            if not len(places):
                raise InputError(f"{self.table.name} no longer has this row {self.id}.")
            self._index, self._among = int(places[0]), ids
        return self._index

    @property
    def name(self) -> str:
        return self.table.name_at(self.index)

    @name.setter
    def name(self, name: str) -> None:
        self.table.rename(self.index, name)

    def __getitem__(self, field: str) -> Any:
        found, place = self.table.field(field), self.index
        value = found.read(self.table.data[place : place + 1]).tolist()[0]
        if found.is_float:
            return shortest(value)
        return tuple(value) if found.count > 1 else value

    def __setitem__(self, field: str, value: Value | str) -> None:
        self.table.write(self.index, field, value)

    def get(self, field: str, default: float | None = None) -> Any:
        return self[field] if self.table.has(field) else default

    def to_dict(self) -> dict[str, Any]:
        return {field: self[field] for field in self.table.fields}

    def require_finite(self) -> None:
        for field in self.table.layout.fields:
            if field.is_float and not np.isfinite(value := self[field.name]):
                raise InputError(
                    f"{self.table.name} {self.id} has {'NaN' if np.isnan(value) else value} in "
                    f"{field.name}; give it a number with `arcshot set`."
                )


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
