"""One game's part of a Smithbox or Paramdex folder. Nothing is read until it is needed."""

import json
import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from arcshot.errors import InputError, located
from arcshot.souls.formats import limits
from arcshot.souls.formats.layout import Layout
from arcshot.souls.formats.name_lists import read_names
from arcshot.souls.formats.param import Header
from arcshot.souls.games import GAMES

# Where the games' folders are in Paramdex, and in Smithbox's releases and source.
_PARENTS = ("", "Assets/PARAM", "Assets/Paramdex", "PARAM", "src/Smithbox.Data/Assets/PARAM")
_NAME_FOLDERS = ("Param Row Names/English", "Community Row Names", "Names")
_NAME_SUFFIXES = (".json", ".txt")
_TYPE = re.compile(rb"<ParamType>\s*([^<\s]*)")
_TYPE_WITHIN = 2048  # bytes from the start of a definition
_SPARE_BYTES = 32  # that tools leave after a lone row


class Folder:
    def __init__(self, path: Path, cache: Path | None = None) -> None:
        self.path = path
        self.cache = cache  # a folder for digests of its name lists
        self.warn: Callable[[str], None] = warnings.warn  # told of a list that cannot be read
        self._names: dict[str, dict[int, str]] = {}
        self._types: dict[Path, str] = {}

    def __reduce__(self) -> tuple[type["Folder"], tuple[Path, Path | None]]:
        return Folder, (self.path, self.cache)

    def contents(self) -> tuple[int, int]:
        """How many definitions and name lists it has."""
        files = (path for folder in _NAME_FOLDERS for path in (self.path / folder).glob("*"))
        tables = {path.stem for path in files if path.suffix in _NAME_SUFFIXES}
        return len(_definitions_in(self.path)), len(tables)

    def names(self, table: str) -> dict[int, str]:
        """A table's row names by id; empty if the folder has none."""
        if table not in self._names:
            path = self.name_list(table)
            try:
                self._names[table] = self._read_names(path, table) if path else {}
            except InputError as error:
                self._names[table] = {}
                self.warn(f"these names are left out; {error}")
        return self._names[table]

    def _read_names(self, path: Path, table: str) -> dict[int, str]:
        """A digest loads ten times as fast as the list, and holds while the list's bytes do."""
        if self.cache is None:
            return read_names(path, table, wrapped=True)
        with located(str(path)):
            checksum = zlib.crc32(limits.read_limited(path, limits.TEXT_BYTES))
        digest = self.cache / f"{table}.json"
        with suppress(OSError, ValueError, TypeError):
            made_from, ids, texts = json.loads(digest.read_bytes())
            if made_from == checksum:
                return dict(zip(ids, texts, strict=True))
        names = read_names(path, table, wrapped=True)
        with suppress(OSError):  # a digest that is cut short is no JSON, and is made again
            self.cache.mkdir(parents=True, exist_ok=True)
            digest.write_bytes(json.dumps([checksum, [*names], [*names.values()]]).encode())
        return names

    def name_list(self, table: str) -> Path | None:
        paths = (
            self.path / folder / f"{table}{suffix}"
            for folder in _NAME_FOLDERS
            for suffix in _NAME_SUFFIXES
        )
        return next((path for path in paths if path.is_file()), None)

    def layout(self, header: Header, regulation: str) -> Layout:
        """The definition that fits a table's rows. Where none does, an InputError says why."""
        from arcshot.souls.formats.paramdef import read_layouts

        problem = f"{self.path} has no definition of {header.type or 'its rows'}."
        for path in self._definitions_of(header.type):
            try:
                with located(str(path)):
                    xml = limits.read_limited(path, limits.DEFINITION_BYTES, any_suffix=True)
                    layouts = read_layouts(path.name, xml, header.order, regulation)
            except InputError as error:
                problem = str(error)
                continue
            for layout in layouts:
                if _fits(layout.size, header):
                    return layout
            problem = (
                f"{path} describes rows of {layouts[0].size} bytes, and these have "
                f"{header.row_size or header.room}; it may be for another patch."
            )
        raise InputError(problem)

    @cached_property
    def _definitions(self) -> list[Path]:
        return _definitions_in(self.path)

    def _definitions_of(self, row_type: str) -> Iterator[Path]:
        # A file may have any name, but most begin as their type does.
        start = row_type.replace("_", "").lower()[:5]
        paths = sorted(
            self._definitions,
            key=lambda path: (not path.name.replace("_", "").lower().startswith(start), path.name),
        )
        for path in paths:
            if path not in self._types:
                self._types[path] = _type_in(path)
            if row_type and self._types[path] == row_type:
                yield path


def _fits(size: int, header: Header) -> bool:
    if header.count == 1:
        return size > 0 and 0 <= header.room - size <= _SPARE_BYTES
    return size == header.row_size or (size > 0 and not header.count)


def _type_in(path: Path) -> str:
    try:
        with path.open("rb") as file:
            found = _TYPE.search(file.read(_TYPE_WITHIN))
    except OSError:
        return ""
    return found[1].decode("ascii", "replace") if found else ""


def _definitions_in(game_folder: Path) -> list[Path]:
    return list(game_folder.glob("Defs/*.xml")) or list(game_folder.glob("*.xml"))


def find_folders(path: Path) -> dict[str, Folder]:
    """By game, what a folder offers. It may be a tool's own, a game's in that, or just above."""
    with located(str(path)):
        if path.is_file() and path.suffix.lower() == ".exe":
            path = path.parent
        if path.is_file():
            raise InputError("it is a file; give a folder here, or one name list to --names.")
        if not path.is_dir():
            raise InputError("there is no such folder.")
        path = path.resolve()
        games = {game.tool_folder: key for key, game in GAMES.items()}
        for near in (path, *path.parents[:3]):
            if near.name in games and _definitions_in(near):
                return {games[near.name]: Folder(near)}
        # Unpacking a download often adds a level.
        for root in (path, *sorted(path.glob("*/"))):
            for parent in _PARENTS:
                found = {
                    key: Folder(root / parent / folder)
                    for folder, key in games.items()
                    if _definitions_in(root / parent / folder)
                }
                if found:
                    return found
        raise InputError(
            "it holds no field definitions; give Smithbox's folder, which has Assets in it, "
            "or Paramdex's, which has ER/Defs."
        )
