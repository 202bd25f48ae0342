"""Applying what other tools write: CSV, a folder of it, mass-edit scripts and WitchyBND's XML."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np

from arcshot.errors import InputError, located
from arcshot.souls import games
from arcshot.souls.edits import Change, Report
from arcshot.souls.exchange import recognising
from arcshot.souls.exchange.exporting import sheets_in
from arcshot.souls.exchange.recognising import OVERRIDE, Fit
from arcshot.souls.exchange.scripts import run_script
from arcshot.souls.exchange.sheets import apply_sheet
from arcshot.souls.exchange.spellings import spellings
from arcshot.souls.formats import limits
from arcshot.souls.formats.csv.cells import Columns
from arcshot.souls.formats.csv.sheet import ID, NAME, Sheet, column_name
from arcshot.souls.formats.param import Param
from arcshot.souls.formats.tools.manifest import MANIFEST, Manifest, Removal, read_manifest
from arcshot.souls.formats.tools.massedit import is_script
from arcshot.souls.formats.tools.witchy import WitchySheet, is_xml
from arcshot.souls.tables.csv_source import xml_game
from arcshot.souls.tables.source import GAME_SUFFIXES, Source
from arcshot.text import counted, some

SCRIPT_SUFFIX = ".massedit"


def import_changes(
    source: Source,
    *paths: str | PathLike[str],
    table: str | None = None,
    field: str | None = None,
    keep_names: bool = False,
    other_game: bool = False,
    replace_rows: bool = False,
) -> Report:
    """Apply files and folders in turn: all of them, or nothing.

    `table` is needed only where a CSV cannot tell. `field` names the one value column of a CSV
    without a header. `other_game` lets in a file that seems to be another game's.
    `replace_rows` lets a folder's new rows overwrite different ones that have their ids.
    """
    job = _Import(source, table, field and column_name(field), keep_names, other_game, replace_rows)
    with source.all_or_nothing():
        for path in map(Path, paths):
            if path.is_dir():
                job.folder(path)
            else:
                job.file(path)
    return job.report


def import_csv(
    source: Source,
    path: str | PathLike[str],
    *,
    table: str | None = None,
    field: str | None = None,
    keep_names: bool = False,
) -> Report:
    """`import_changes` for one file."""
    return import_changes(source, path, table=table, field=field, keep_names=keep_names)


@dataclass
class _Import:
    source: Source
    table: str | None
    only_field: str | None
    keep_names: bool
    other_game: bool
    replace_rows: bool
    report: Report = field(default_factory=Report)

    def folder(self, folder: Path) -> None:
        manifest, paths = folder / MANIFEST, sheets_in(folder)
        if self.table or self.only_field:
            raise InputError(f"{folder} is a folder; --table and --field are for one CSV.")
        if not (paths or manifest.is_file()):
            raise InputError(f"{folder} holds no CSV; name the file to import.")
        if not manifest.is_file():
            for path in paths:
                self.file(path)
            return
        with located(str(manifest)):
            stated = self._read_manifest(manifest)
        earlier = len(self.report.changes)
        job = replace(self, other_game=True)  # the game is known, so nothing need be guessed
        for path in paths:
            job.file(path)
        if not self.replace_rows:
            with located(str(folder)):
                _require_free_ids(stated, self.report.changes[earlier:])
        with located(str(manifest)):
            self._remove(stated.removals)

    def _read_manifest(self, path: Path) -> Manifest:
        text = limits.decode_text(limits.read_limited(path, limits.TEXT_BYTES))
        manifest = read_manifest(text)
        self._require_game(games.game_named(manifest.game))
        regulation = manifest.regulation
        if regulation and self.source.version.isdecimal() and regulation != self.source.version:
            self.report.notes.append(
                f"These rows are from regulation {regulation}, and replace {self.source.version}'s "
                "whole; `arcshot merge` moves only the fields that a mod changed."
            )
        return manifest

    def _require_game(self, game: games.Game | None) -> None:
        if game and game != self.source.game and not self.other_game:
            raise InputError(f"it is from {game.title}, not {self.source.game.title}; {OVERRIDE}")

    def _remove(self, removals: Sequence[Removal]) -> None:
        for name in dict.fromkeys(removal.table for removal in removals):
            table = self.source.require_table(name)
            doomed = {(removal.id, removal.repeat) for removal in removals if removal.table == name}
            seen: dict[int, int] = {}
            kept = np.ones(len(table), bool)
            for place, row_id in enumerate(table.ids.tolist()):
                seen[row_id] = repeat = seen.get(row_id, -1) + 1
                if (row_id, repeat) in doomed:
                    kept[place] = False
                    self.report.removals.append((table.name, row_id))
            table.keep_rows(np.flatnonzero(kept))

    def file(self, path: Path) -> None:
        with located(str(path)):
            if path.suffix.lower() in GAME_SUFFIXES:
                raise InputError("it is a game's file; `arcshot merge` joins two of those.")
            data = limits.read_limited(path, limits.TEXT_BYTES)
            text = limits.decode_text(data)
            if is_xml(data):
                self._xml(WitchySheet(data))
            elif path.suffix.lower() == SCRIPT_SUFFIX or is_script(text):
                if self.table or self.only_field:
                    raise InputError("a script names its own tables; drop --table and --field.")
                run_script(self.source, text, self.report, keep_names=self.keep_names)
            else:
                self._csv(data, path.stem)

    def _xml(self, sheet: WitchySheet) -> None:
        self._require_game(xml_game(sheet))
        table = self.source.require_table(self.table or sheet.table)
        layout, stated_type = sheet.layout(self.source.game.order), sheet.settings.get("type")
        own_type = table.store.header.type if isinstance(table.store, Param) else games.BULLET_TYPE
        if stated_type and own_type and stated_type != own_type:
            raise InputError(f"it holds {stated_type[:60]} rows, and {table.name} {own_type}.")
        if layout.size != table.layout.size:
            raise InputError(
                f"its fields make rows of {layout.size} bytes, and {table.name}'s have "
                f"{table.layout.size}; it is from another game or patch."
            )
        columns = Columns(sheet, layout)
        if not self.other_game and not xml_game(sheet):
            recognising.require_own_game(self.source, Fit(table, columns), self.report)
        if absent := np.setdiff1d(table.ids, columns.ids()).size:
            self.report.notes.append(f"Kept {counted(absent, 'row')} that the XML does not have.")
        apply_sheet(table, columns, self.report, keep_names=self.keep_names)

    def _csv(self, data: bytes, file_name: str) -> None:
        source, only_field = self.source, self.only_field
        chosen = source.require_table(self.table) if self.table else None
        likely = recognising.table_in_name(source, file_name) if chosen is None else chosen
        layout = spellings(source, source.bullets if likely is None else likely)[0]
        headerless = [only_field] if only_field else [NAME, *(cell.name for cell in layout.fields)]
        sheet = Sheet(data, [ID, *headerless])
        if chosen is None:
            fit = recognising.recognise(source, sheet, file_name)
        else:
            fit = recognising.fit_of(source, sheet, chosen)
        if not self.other_game:
            recognising.require_own_game(source, fit, self.report)
        _require_known_columns(fit, only_field)
        apply_sheet(fit.table, fit.columns, self.report, keep_names=self.keep_names)


def _require_free_ids(manifest: Manifest, changes: list[Change]) -> None:
    """A row that was meant to be added, and changed one instead, has met another mod's."""
    added = {(table, row_id) for table, ids in manifest.additions.items() for row_id in ids}
    rows = dict.fromkeys((change.table, change.id) for change in changes if change.field != NAME)
    if taken := [f"{table} {row_id}" for table, row_id in rows if (table, row_id) in added]:
        raise InputError(
            f"it adds {some(taken)}, which this file already has with other values. To keep both, "
            "import it into the original and use `arcshot merge --renumber`; --replace-rows "
            "overwrites them."
        )


def _require_known_columns(fit: Fit, only_field: str | None) -> None:
    table, columns = fit
    sheet = columns.sheet
    for index in columns.unknown:
        name = sheet.header[index]
        place = f"line {sheet.header_line or 1}, column {index + 1}"
        if table.why_undefined:
            raise InputError(f"{place}: there is no field {name!r}, as {table.why_undefined}")
        raise InputError(
            f"{place}: {table.game.title}'s {table.name} has no field {name!r}, "
            f"so rename or remove the column; {columns.layout.suggestion(name)}"
        )
    if not only_field:
        return
    expected = [] if only_field == NAME else [columns.layout.find(only_field)]
    if list(columns.fields.values()) != expected:
        raise InputError(
            f"line {sheet.header_line}: the header is not ID,{only_field}; drop --field."
        )
