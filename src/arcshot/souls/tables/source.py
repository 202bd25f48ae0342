"""A game's tables as one thing to read, edit and save."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from os import PathLike
from pathlib import Path

from arcshot import saving
from arcshot.errors import InputError, located
from arcshot.souls import games
from arcshot.souls.formats.archive import Archive
from arcshot.souls.formats.layout import Layout
from arcshot.souls.formats.param import Header, Param
from arcshot.souls.tables.definitions import LazyLayout
from arcshot.souls.tables.english import english_name
from arcshot.souls.tables.folder import Folder
from arcshot.souls.tables.table import Table

TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
GAME_SUFFIXES = (".dcx", ".bin", ".bdt", ".parambnd", ".param")
_JAPANESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")


def loose_path(bullets: Path, table: str) -> Path:
    """Where a table lies beside a loose Bullet table."""
    return bullets.with_name(f"{table}.param")


class Source:
    """Made by `arcshot.souls.open` or `build`. Only the Bullet table is sure to be there."""

    def __init__(self, bullets: Table, original: bytes, archive: Archive | None) -> None:
        self.game = bullets.game
        self.bullets = bullets
        self.path: Path | None = None
        self.warnings: list[str] = []  # what was assumed or ignored in reading
        self.name_list: Mapping[int, str] = {}  # for display and search; never saved
        self.folder: Folder | None = None
        self.loose_tables: dict[str, bytes] = {}  # found beside a loose Bullet table
        self.version = archive.binder.version if archive and archive.binder else ""
        self._original = original
        self._saved: dict[Path, bytes] = {}  # what each file has held since a save in place
        self._archive = archive
        self._rebuilt = False  # whether the archive has adopted another's files
        self._tables: dict[str, Table | None] = {games.BULLET: bullets}

    def __repr__(self) -> str:
        return f"<{self.game.title}: {len(self.bullets):,} bullets>"

    @property
    def table_names(self) -> list[str]:
        """Every table that is there, in the file's order."""
        binder = self._archive and self._archive.binder
        if not binder:
            return [games.BULLET, *self.loose_tables]
        return list(binder.table_names)

    def table(self, name: str, row_size: int | None = None) -> Table | None:
        """A table by its name in the game, decoded when first asked for.

        Rows can be measured only where there are two; `row_size` is for a table with fewer.
        """
        if not (name in self._tables or name in self.game.tables or name in self.table_names):
            spelt = {known.lower(): known for known in (*self.table_names, *self.game.tables)}
            name = spelt.get(name.lower(), name)
        if name not in self._tables:
            with located(self._where_is(name)):
                self._tables[name] = self._decode(name, row_size)
        return self._tables[name]

    def require_table(self, name: str) -> Table:
        """A table by a name as people type it: in any case, or short, as `Goods` or `SpEffect`."""
        wanted = name.strip().lower().removesuffix(".param")
        short = {known.lower().replace("equipparam", ""): known for known in self.table_names}
        short |= {key.replace("param", ""): known for key, known in short.items()}
        for known in (wanted, short.get(wanted, wanted)):
            if (table := self.table(known)) is not None:
                return table
        if not (self._archive and self._archive.binder):
            raise InputError(f"this source has no table {name!r}; open the game's whole archive.")
        from difflib import get_close_matches

        near = [short[key] for key in get_close_matches(wanted[:100], short, n=1)]
        hint = f"did you mean {near[0]!r}?" if near else "`arcshot list SOURCE --tables` has them."
        raise InputError(f"there is no table {name!r}; {hint}")

    def use_folder(self, folder: Folder | None) -> None:
        """Take field names and row names from this game's part of a Smithbox or Paramdex folder."""
        self.folder = folder
        for table in self._decoded().values():
            self._define(table)

    def _define(self, table: Table) -> None:
        if table.name not in games.WHOLLY_BUILT_IN and isinstance(table.store, Param):
            header = table.store.header
            table.lazy_layout = LazyLayout(table.built_in, header, self.folder, self.version)

    def _where_is(self, table: str) -> str:
        if self.path and table in self.loose_tables:
            return str(loose_path(self.path, table))
        return f"{self.path or self.game.title}, {table}"

    def _decode(self, name: str, row_size: int | None) -> Table | None:
        stored = self.loose_tables.get(name) or (self._archive and self._archive.read(name))
        if not stored:
            return None
        header = Header(stored)
        size = header.row_size or row_size or self._lone_row_size(name, header)
        param, layout = Param(stored, size), Layout("words", (), size)
        if name in self.game.tables:
            layout = self.game.layout(name, size)
            # A layout leaves out fields past the end of a row, so rows that are short lack this.
            last_attack_field = "atkDark" if size > 256 else "atkObj"
            too_short = name in games.ATTACKS.values() and not layout.find(last_attack_field)
            if header.marks[:2] != self.game.marks[:2] or too_short:
                raise InputError(f"the table is damaged or not from {self.game.title}.")
        table = Table(name, self.game, layout, param)
        self._define(table)
        return table

    def _lone_row_size(self, name: str, header: Header) -> int:
        if self.folder and name not in games.WHOLLY_BUILT_IN:
            with suppress(InputError):  # `why_undefined` tells of it
                return self.folder.layout(header, self.version).size
        if name in self.game.tables:
            return self.game.tables[name][1]
        return header.room if header.count else 4

    def _by_side(self, names: Mapping[str, str]) -> dict[str, Table]:
        tables = {side: self.table(name) for side, name in names.items()}
        return {side: table for side, table in tables.items() if table is not None}

    @property
    def attacks(self) -> dict[str, Table]:
        """Those of the attack tables "pc" and "npc" that are present."""
        return self._by_side(games.ATTACKS)

    def require_attacks(self) -> None:
        if not self.attacks:
            raise InputError("this source has no attack tables; open the game's whole archive.")

    @property
    def behaviours(self) -> dict[str, Table]:
        return self._by_side(games.BEHAVIOURS)

    @property
    def goods(self) -> Table | None:
        return self.table(games.GOODS)

    @property
    def magic(self) -> Table | None:
        return self.table(games.MAGIC)

    @property
    def effects(self) -> Table | None:
        return self.table(games.EFFECTS)

    @property
    def create_limits(self) -> Table | None:
        """Rows by `createLimitGroupId`, with `limitNum_byGroup` and `isLimitEachOwner`."""
        return self.table(games.CREATE_LIMITS)

    @property
    def npc_thinks(self) -> Table | None:
        """Rows by `autoSearchNPCThinkID`, with the sight by which a waiting bullet searches."""
        return self.table(games.NPC_THINKS)

    @property
    def encrypted(self) -> bool:
        return self._archive is not None and self._archive.encrypted

    def stored_files(self) -> dict[str, memoryview]:
        """Every file in the archive as it was read, by name: for comparing unread tables."""
        binder = self._archive and self._archive.binder
        if not binder:
            return {}
        data = memoryview(binder.data)
        return {
            entry.name.removesuffix(".param"): data[entry.offset : entry.offset + entry.size]
            for entry in binder.entries
        }

    def listed_names(self, table: str = games.BULLET) -> Mapping[int, str]:
        """The names that the folder and the name list have for a table's ids."""
        listed = self.folder.names(table) if self.folder else {}
        return {**listed, **self.name_list} if self.name_list and table == games.BULLET else listed

    def label(self, row_id: int, table: str = games.BULLET) -> str:
        """A row's name for people, or nothing if it has none."""
        rows = self.table(table)
        own = rows[row_id].name if rows is not None and row_id in rows else ""
        return self._label(table, row_id, own)

    @property
    def labels(self) -> list[str]:
        """A new list of every bullet's label."""
        return self.labels_of(self.bullets)

    def labels_of(self, table: Table, places: Sequence[int] | None = None) -> list[str]:
        """Of every row, or of those at some places."""
        ids, names = table.ids.tolist(), table.stored_names
        chosen = range(len(table)) if places is None else places
        return [self._label(table.name, ids[at], names[at] or "") for at in chosen]

    def _label(self, table: str, row_id: int, own: str) -> str:
        if table == games.BULLET and row_id in self.name_list:
            return self.name_list[row_id]
        # The games' own names are Japanese. Any other is a modder's, who knows the row best.
        if self.folder and (not own.strip() or _JAPANESE.search(own)):
            listed = self.folder.names(table).get(row_id)
            if listed:
                return listed
        return self.glossed(own) if table == games.BULLET else own.strip()

    def glossed(self, name: str) -> str:
        """A row's own name, after its English one if that is known."""
        english = english_name(name) if self.game.has_english_names else ""
        return f"{english}: {name.strip()}" if english else name.strip()

    def glossed_by_bullet(self, name: str, bullet: int) -> str:
        """An item's or a weapon's name; if it is Japanese, after its bullet's English one."""
        is_foreign = self.game.has_english_names and _JAPANESE.search(name)
        english = english_name(self.bullets[bullet].name) if is_foreign else ""
        return f"{english}: {name}" if english else name

    def _decoded(self) -> dict[str, Table]:
        return {name: table for name, table in self._tables.items() if table is not None}

    @property
    def changed(self) -> bool:
        """Whether any table differs from the file as it was opened."""
        return self._rebuilt or bool(self.edited_tables)

    @property
    def edited_tables(self) -> list[str]:
        """Those that no longer hold what `stored_files` gives."""
        return [name for name, table in self._decoded().items() if table.changed]

    def adopt(self, names: Iterable[str], other: "Source") -> None:
        """Make these files of an archive what they are in another, be that new or absent."""
        assert self._archive and self._archive.binder and other._archive and other._archive.binder
        entries = [*self._archive.binder.entries, *other._archive.binder.entries]
        full_names = {entry.name.removesuffix(".param"): entry.name for entry in entries}
        stored, files = other.stored_files(), {}
        for name in names:
            files[full_names[name]] = bytes(stored[name]) if name in stored else None
            self._tables.pop(name, None)
            if (table := other._tables.get(name)) is not None:
                self._tables[name] = table.copy()
        self.bullets = self._decoded()[games.BULLET]
        self._archive, self._rebuilt = self._archive.rebuilt(files), True

    def copy(self) -> "Source":
        """An independent source. It costs little until one of the two is edited."""
        twin = copy(self)
        twin._tables = {name: table.copy() for name, table in self._decoded().items()}
        twin.bullets = twin._decoded()[games.BULLET]
        twin.warnings = list(self.warnings)
        return twin

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Undo the block's changes to every table if it raises."""
        decoded = self._decoded()
        with ExitStack() as stack:
            for table in decoded.values():
                stack.enter_context(table.all_or_nothing())
            try:
                yield
            except BaseException:
                self._tables = {**decoded}
                raise

    def to_bytes(self) -> bytes:
        """The file in the format it came in. Without changes, it is the same bytes."""
        return self._file_with(self._changed_tables())

    def _changed_tables(self) -> dict[str, bytes]:
        return {name: table.encode() for name, table in self._decoded().items() if table.changed}

    def _file_with(self, tables: Mapping[str, bytes]) -> bytes:
        if self._archive is None:
            return tables.get(games.BULLET, self._original)
        return self._archive.replaced(tables)

    def save(
        self,
        path: str | PathLike[str] | None = None,
        *,
        overwrite: bool = False,
        in_place: bool = False,
    ) -> Path | None:
        """Write to a new `path`, or over the source's own file with `in_place`.

        The source's own file is always backed up first, and the backup's path is returned.
        """
        if in_place == (path is not None):
            raise InputError("say where to save: give either -o PATH or --in-place.")
        if path is None:
            return next(iter(self.save_in_place().values()), None)
        target = Path(path)
        if saving.same_file(target, self.path):
            if not overwrite:
                raise InputError(f"{target} is the source itself; use --in-place to change it.")
            return self.save(in_place=True)
        if any(saving.same_file(target, path) for path in self._loose_paths()):
            raise InputError(f"{target} is one of the source's tables; write to another name.")
        self._check_suffix(target)
        saving.require_writable(target, overwrite=overwrite)  # before seconds of compressing
        saving.write_file(target, self.to_bytes(), overwrite=overwrite)
        return None

    def save_in_place(self) -> dict[Path, Path]:
        """Replace the files that differ, and return their backups.

        They are the source's own, which comes first, and those of loose tables beside it.
        """
        if self.path is None:
            raise InputError("these bullets came from no file; give a path to save them to.")
        tables = self._changed_tables()
        loose = {
            loose_path(self.path, name): (stored, tables.pop(name, stored))
            for name, stored in self.loose_tables.items()
        }
        own = {self.path: (self._original, self._file_with(tables))}
        files = {
            path: saving.Revision(old, new)
            for path, (read, new) in (own | loose).items()
            if new != (old := self._saved.get(path, read))
        }
        backups = saving.write_with_backups(files)
        # Not in place, since copies share it.
        self._saved = self._saved | {path: revision.new for path, revision in files.items()}
        return backups

    def _loose_paths(self) -> list[Path]:
        return [loose_path(self.path, name) for name in self.loose_tables] if self.path else []

    def _check_suffix(self, target: Path) -> None:
        suffix = target.suffix.lower()
        if suffix == ".toml":
            raise InputError(f"{target} would not be TOML; `arcshot export` writes kinds.")
        if self._archive is not None and suffix in TEXT_SUFFIXES:
            raise InputError(f"{target} would be a game file; `arcshot export` writes CSV.")
        if self._archive is None and suffix in GAME_SUFFIXES:
            raise InputError(f"{target} would be CSV; `arcshot import` puts CSV into a game file.")
