"""Exporting a table as Smithbox's CSV, and importing CSV into one."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np

from arcshot.errors import InputError
from arcshot.souls import games
from arcshot.souls.edits import Addition, Change, Report
from arcshot.souls.formats import limits
from arcshot.souls.formats.cells import Columns
from arcshot.souls.formats.csv_writing import smithbox_csv, smithbox_name
from arcshot.souls.formats.layout import Layout
from arcshot.souls.formats.rows import Integers, RowBytes
from arcshot.souls.formats.sheet import ID, NAME, Sheet
from arcshot.souls.source import Source, blaming
from arcshot.souls.table import Table
from arcshot.text import looks_like_formula, some

_EXCHANGED = (games.BULLET, *games.ATTACKS.values())


def table_named(source: Source, name: str) -> Table:
    known = {table.lower(): table for table in _EXCHANGED}
    if name.lower() not in known:
        raise InputError(f"the table is one of {', '.join(_EXCHANGED)}, not {name!r}.")
    table = source.table(known[name.lower()])
    if table is None:
        raise InputError(f"this source has no {name}; open the game's whole archive.")
    return table


def _spellings(source: Source, table: Table) -> list[Layout]:
    return source.csv_layouts if table.name == games.BULLET else [table.layout]


def _places(table: Table, ids: Iterable[int] | None) -> Integers:
    if ids is None:
        return np.arange(len(table))
    # Every row of a repeated id, or an import could not tell which one was meant.
    return np.flatnonzero(np.isin(table.ids, [table[row_id].id for row_id in ids]))


def export_csv(source: Source, ids: Iterable[int] | None = None, table: str = games.BULLET) -> str:
    """A table, or some of its rows, as Smithbox writes it. Save it as UTF-8 with LF."""
    rows = table_named(source, table)
    places, names = _places(rows, ids), rows.stored_names
    layout = _spellings(source, rows)[0]
    return smithbox_csv(layout, rows.ids[places], [names[at] for at in places], rows.data[places])


def export_warnings(table: Table, ids: Iterable[int] | None = None) -> list[str]:
    """What Smithbox or a spreadsheet would do to these rows that their owner may not expect."""
    places, names = _places(table, ids), table.names
    distinct, counts = np.unique(table.ids[places], return_counts=True)
    formulas = [table.ids[at] for at in places if looks_like_formula(smithbox_name(names[at]))]
    warnings = []
    if repeated := distinct[counts > 1].tolist():
        warnings.append(f"ids {some(repeated)} repeat; Smithbox imports each onto its first row.")
    if formulas:
        warnings.append(
            f"a spreadsheet would take the names of rows {some(formulas)} for formulas; "
            "import the Name column as text."
        )
    return warnings


def changed_ids(table: Table, original: Table) -> list[int]:
    """The ids of the rows that `original` lacks or that differ from it in any value."""
    if table.game.tables[table.name][0] != original.game.tables[original.name][0]:
        raise InputError(f"{table.game.title} cannot be compared with {original.game.title}.")
    places = table.places_in(original)
    changed, width = places < 0, min(table.layout.size, original.layout.size)
    common = np.flatnonzero(~changed)
    changed[common] = (table.data[common, :width] != original.data[places[common], :width]).any(1)
    return list(dict.fromkeys(table.ids[changed].tolist()))


def import_csv(
    source: Source,
    path: str | PathLike[str],
    *,
    table: str = games.BULLET,
    field: str | None = None,
    keep_names: bool = False,
) -> Report:
    """Apply whole, partial or single-field CSV to a table: all of it, or nothing.

    The nth line with an id goes to the nth row with it. `field` names the one value column of a
    file without a header.
    """
    rows, report = table_named(source, table), Report()
    layouts = _spellings(source, rows)
    headerless = [ID, field] if field else [ID, NAME, *(it.name for it in layouts[0].fields)]
    with blaming(path), rows.all_or_nothing():
        sheet = Sheet(limits.read_limited(Path(path), limits.TEXT_BYTES), headerless)
        columns = min((Columns(sheet, layout) for layout in layouts), key=lambda fit: fit.misfit)
        _require_known_columns(columns, rows, field)
        ids = columns.ids().tolist()
        places = rows.places_of(ids)
        known = places >= 0
        _check_new_rows(columns, rows, ids, known, report)
        before = rows.layout.defaults(len(ids))
        before[known] = rows.data[places[known]]
        after = before.copy()
        columns.write_to(after)
        _require_finite(columns, before, after)
        names = sheet.names()
        _check_names(sheet, rows, names, ~known if keep_names else np.ones(len(ids), bool))
        _write_rows(rows, places[known], after[known], report)
        if NAME in sheet.header and not keep_names:
            _write_names(rows, zip(places.tolist(), names, strict=True), report)
        if new := np.flatnonzero(~known).tolist():
            rows.add_rows([ids[at] for at in new], after[new], [names[at] for at in new])
            report.additions += [Addition(rows.name, ids[at]) for at in new]
    return report


def _require_known_columns(columns: Columns, table: Table, field: str | None) -> None:
    sheet = columns.sheet
    for index in columns.unknown:
        name = sheet.header[index]
        raise InputError(
            f"line {sheet.header_line or 1}, column {index + 1}: {table.game.title}'s {table.name} "
            f"has no field {name!r}, so rename or remove the column; "
            + columns.layout.suggestion(name)
        )
    if field and list(columns.fields.values()) != [columns.layout.find(field)] * (field != NAME):
        raise InputError(f"line {sheet.header_line}: the header is not ID,{field}; drop --field.")


def _check_new_rows(
    columns: Columns, table: Table, ids: list[int], known: np.ndarray, report: Report
) -> None:
    sheet, seen = columns.sheet, set(table.ids.tolist())
    id_column = sheet.header.index(ID)
    repeated = []
    for at in np.flatnonzero(~known).tolist():
        if ids[at] in seen and columns.missing:
            raise sheet.fault(at, id_column, f"row {ids[at]} is listed twice; keep one line.")
        if len(sheet.header) == 2:
            raise sheet.fault(at, id_column, f"there is no row {ids[at]}; one field cannot add it.")
        if ids[at] in seen:
            repeated.append(ids[at])
        seen.add(ids[at])
    if repeated:
        report.notes.append(f"Ids {some(repeated)} are listed again, and now have a second row.")
    if columns.missing and not known.all():
        report.notes.append("New rows have the game's defaults in the fields that the CSV lacks.")


def _require_finite(columns: Columns, before: RowBytes, after: RowBytes) -> None:
    for index, field in columns.fields.items():
        if field.is_float:
            spoiled = np.isfinite(field.read(before)) & ~np.isfinite(field.read(after))
            if spoiled.any():
                raise columns.sheet.fault(int(spoiled.argmax()), index, "it takes a finite number.")


def _check_names(sheet: Sheet, table: Table, names: list[str | None], used: np.ndarray) -> None:
    for at in np.flatnonzero(used).tolist():
        try:
            # A name that did not decode can still be left as it is.
            table.check_name((names[at] or "").replace("\ufffd", ""))
        except InputError as error:
            raise sheet.fault(at, sheet.header.index(NAME), error) from None


def _write_rows(table: Table, places: Integers, data: RowBytes, report: Report) -> None:
    differing = (table.data[places] != data).any(axis=1)
    places, data = places[differing], data[differing]
    old_table, old_data = table.copy(), table.data[places]
    table.write_rows(places, data)
    found = []
    for field in table.layout.fields:
        old, new = field.read(old_data), field.read(data)
        differs = old.view(np.uint32) != new.view(np.uint32) if field.is_float else old != new
        changed = differs.any(axis=1) if field.count > 1 else differs
        found += [(place, field.name) for place in places[changed].tolist()]
    for place, name in sorted(found, key=lambda change: change[0]):
        row = table.row_at(place)
        report.changes.append(
            Change(table.name, row.id, name, old_table.row_at(place)[name], row[name])
        )


def _write_names(table: Table, names: Iterable[tuple[int, str | None]], report: Report) -> None:
    old_names, kept = table.names, 0
    for place, name in names:
        if place < 0:
            continue
        old = old_names[place]
        if not name:
            kept += bool(old)
        elif _likeness(name) != _likeness(old):
            table.rename(place, name)
            report.changes.append(Change(table.name, int(table.ids[place]), NAME, old, name))
    if kept:
        report.notes.append(f"{kept:,} rows keep their names, which the CSV leaves empty.")


def _likeness(name: str) -> str:
    """What survives of a name through an export and a spreadsheet."""
    return smithbox_name(name).replace('"', "").strip()
