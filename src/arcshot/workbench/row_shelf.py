"""A game's Bullet rows, for the page."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial

import numpy as np

from arcshot.errors import InputError
from arcshot.souls import Source, Table, games
from arcshot.souls.edits import NAME
from arcshot.souls.fields import FieldInfo, grouped
from arcshot.souls.flight import ASSUMPTIONS, Reading
from arcshot.souls.flight.demo import DEFAULT_DEMO
from arcshot.souls.formats.layout import Layout
from arcshot.souls.formats.numbers import format_value
from arcshot.souls.links import ATTACK_FIELD, SIDES
from arcshot.souls.search import matching
from arcshot.souls.table import Row
from arcshot.study import bullets
from arcshot.study.account import Account, kind_name
from arcshot.study.check import check
from arcshot.study.findings import SEVERITIES, Finding
from arcshot.study.range import RangeStudy, row_range
from arcshot.study.scene import Scene
from arcshot.text import counted, some
from arcshot.workbench.editor import REMOVED
from arcshot.workbench.row_editor import RowEditor
from arcshot.workbench.shelf import Entry, Form, Relative, Shelf, Switch, View

SHOOTER = "shooter"  # switched beside the assumptions
SHOOTERS = {
    "usual": "attacks come from the table of whoever fires this chain in the game",
    **{side: f"attacks come from {games.ATTACKS[side]}" for side in SIDES},
}
_TERM = re.compile(r"[\w.]+\s*[<>!=]=?\s*\S+|\S+")
_KINDS = {"float": "number", "integer": "number", "switch": "switch", "enum": "choice"}


def row_id(text: str) -> int:
    name = kind_name(text)
    if not isinstance(name, int):
        raise InputError(f"a row id is a whole number, not {text!r}.")
    return name


@lru_cache(maxsize=8)
def _declared(table: Table) -> list[FieldInfo]:
    return [info for group in grouped(table).values() for info in group]


@lru_cache(maxsize=8)
def _texts(layout: Layout, row: bytes) -> dict[str, str]:
    """An edit leaves either the bullet or its attack as it was, so both are remembered."""
    data = np.frombuffer(row, np.uint8)[None]
    return {it.name: format_value(it.read(data).item()) for it in layout.fields if not it.padding}


class RowShelf(Shelf):
    editor: RowEditor
    has_rows = True

    def __init__(
        self,
        editor: RowEditor,
        staging: Callable[[Scene], Scene] = lambda scene: scene,
        assumptions: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(staging)
        self.editor, self._assumed = editor, assumptions or {}
        self.title = editor.current.game.title if editor.path else "Demo bullets"
        self._checked: tuple[object, list[Finding]] = (None, [])
        self._original: tuple[object, Account | None] = (None, None)

    @property
    def _source(self) -> Source:
        return self.editor.current

    @property
    def listing(self) -> int:
        return self.editor.listings

    @property
    def warnings(self) -> list[str]:
        return self._source.warnings

    def rows(self) -> list[tuple[str, str, str]]:
        ids = map(str, self._source.bullets.ids.tolist())
        return list(zip(ids, self._source.labels, self._hints(), strict=True))

    def _hints(self) -> Iterator[str]:
        links, ids = self.editor.links, self._source.bullets.ids.tolist()
        parents = {
            child: parent
            for children in links.child_ids.values()
            for parent, child in zip(ids, children.tolist(), strict=True)
        }
        for it in ids:
            fired = (f"{trigger.kind} {trigger.id}" for trigger in links.fired_by(it))
            yield next(fired, f"child of {parents[it]}" if it in parents else "")

    def first_row(self) -> str:
        table = self._source.bullets
        if not self.editor.path or not len(table):
            return str(DEFAULT_DEMO)
        # The first rows of a game's table are mostly blanks and tests.
        moves = (table.column("initVellocity") > 0) & (table.column("numShoot") > 0)
        links = self.editor.links
        thrown = [it for it, by in links.triggers.items() if by[-1].kind in ("item", "spell")]
        merit = moves * (1 + links.deals_damage + 2 * np.isin(table.ids, thrown))
        return str(table.ids[np.argmax(merit)])

    def label(self, row: str) -> str | None:
        return self._source.label(int(row)) if kind_name(row) in self._source.bullets else None

    def search(self, query: str) -> list[int]:
        chosen = matching(self.editor.links, _TERM.findall(query))
        if query.strip().isdigit():  # an id that is still being typed
            chosen |= np.strings.startswith(self._source.bullets.ids.astype(str), query.strip())
        places: list[int] = np.flatnonzero(chosen).tolist()
        return places

    def _assumptions(self, view: View) -> dict[str, str]:
        return {
            name: it for name, it in {**self._assumed, **view.assume}.items() if name != SHOOTER
        }

    def side(self, view: View) -> str:
        chosen = view.assume.get(SHOOTER)
        return chosen if chosen in SIDES else self.editor.links.side(row_id(view.fire))

    def _fire(self, source: Source, view: View) -> Account:
        root, scene = row_id(view.fire), self.scene(view)
        return bullets.fire(source, root, scene, self._assumptions(view), self.side(view))

    def fire(self, view: View) -> Account:
        return self._fire(self._source, view)

    def fire_original(self, view: View) -> Account | None:
        root, base = row_id(view.fire), self.editor.base
        chain = map(str, self.editor.links.chain(root))
        if root not in base.bullets or set(self.changed_rows()).isdisjoint(chain):
            return None
        launch = self.editor.loads, root, self.scene(view), self._assumptions(view), self.side(view)
        if self._original[0] != launch:
            self._original = launch, self._fire(base, view)
        return self._original[1]

    def range(self, view: View) -> Callable[[], RangeStudy]:
        launch = row_id(view.fire), self.scene(view), self._assumptions(view), self.side(view)
        return partial(row_range, self._source.copy(), *launch)

    def check(self, view: View) -> Callable[[], list[Finding]]:
        """The file is checked once. After that, only the chains that edits bear on are."""
        assumptions, links = self._assumptions(view), self.editor.links
        base, edited = self.editor.base.copy(), self._source.copy()
        moment, changed = (self.editor.loads, assumptions), [*map(int, self.changed_rows())]
        roots = links.ancestors(*changed)
        again = set(links.chain(*roots))

        def work() -> list[Finding]:
            if self._checked[0] != moment:
                self._checked = moment, check(base, assumptions=assumptions)
            found = [it for it in self._checked[1] if it.row not in again]
            if again:  # with their other parents, which a child's findings depend on
                rows = links.ancestors(*again)
                fresh = check(edited, rows=rows, assumptions=assumptions)
                found += [it for it in fresh if it.row in again]
            return sorted(found, key=lambda it: SEVERITIES.index(it.severity))

        return work

    def switches(self, view: View, account: Account) -> list[Switch]:
        mattered = {it.name for it in account.assumptions}
        switches = [
            Switch(name, answer, ASSUMPTIONS[name], name in mattered)
            for name, answer in Reading(self._assumptions(view)).answers.items()
        ]
        return [*switches, Switch(SHOOTER, view.assume.get(SHOOTER, "usual"), SHOOTERS, None)]

    def firers(self, view: View) -> list[Relative]:
        links, root = self.editor.links, row_id(view.fire)
        parents = dict.fromkeys(link.parent for link in links.parents(root))
        triggers = dict.fromkeys(f"{it.kind} {it.id}" for it in links.fired_by(root))
        return [*(Relative(f"bullet {it}", str(it)) for it in parents), *map(Relative, triggers)]

    def changed_rows(self) -> list[str]:
        """A bullet also counts as changed if its attack is."""
        sides = {table: side for side, table in games.ATTACKS.items()}
        rows: list[str] = []
        present = (it for it in self.editor.differences() if it.field or it.new != REMOVED)
        for table, row in dict.fromkeys(it[:2] for it in present):
            if table in sides:
                rows += map(str, self.editor.links.users_of_attack(sides[table], int(row)))
            elif table == games.BULLET:
                rows.append(row)
        return list(dict.fromkeys(rows))

    def edit(self, table: str, row: str, field: str, text: str) -> list[str]:
        return self.editor.edit(table, row_id(row), field, text)

    def forms(self, view: View) -> list[Form]:
        row, side = self._source.bullets[row_id(view.row)], self.side(view)
        links, table = self.editor.links, games.ATTACKS[side]
        bullet = Form("Bullet", games.BULLET, view.row, [*self._entries(row, side)])
        attack = links.attack(row.id, side)
        if attack is None:
            why = "is none, a dummy or missing" if side in self._source.attacks else "is not loaded"
            note = f"{table} {row[ATTACK_FIELD]} {why}, so this row deals no damage here."
            return [bullet, Form("Attack", table, "", [], note)]
        others = [it for it in links.users_of_attack(side, attack.id) if it != row.id]
        note = f"Shared with {counted(len(others), 'other bullet')}: {some(others, 4)}."
        entries = [*self._entries(attack, side)]
        return [
            bullet,
            Form("Attack", table, str(attack.id), entries, note * bool(others), bool(others)),
        ]

    def _entries(self, row: Row, side: str) -> Iterator[Entry]:
        before = self.editor.base.table(row.table.name)
        was = {
            it.field: it.old
            for it in self.editor.differences()
            if (it.table, it.row) == (row.table.name, str(row.id))
        }
        about = "The row's own name, as the file keeps it."
        yield Entry(NAME, "Name", "", "text", row.name, was.get(NAME), help=about)
        texts = _texts(row.table.layout, row.table.data[row.index].tobytes())
        for info in _declared(before or row.table):
            value = texts[info.name]
            options = {str(it): f"{it} · {label}" for it, label in info.options.items()}
            entry = Entry(
                *(info.name, info.label, info.group, _KINDS[info.kind], value),
                was=was.get(info.name),
                usual=float(value) == info.default,
                unit=info.unit,
                help=info.help,
                options={"0": "no", "1": "yes"} if info.kind == "switch" else options or None,
            )
            if info.refers_to and int(value) > (-1 if info.refers_to == games.BULLET else 0):
                self._follow(
                    entry, games.ATTACKS[side] if info.name == ATTACK_FIELD else info.refers_to
                )
            yield entry

    def _follow(self, entry: Entry, name: str) -> None:
        """Say what a reference leads to."""
        table, target = self._source.table(name) if name in games.TABLES else None, int(entry.value)
        if table is None:
            return
        if target not in table:
            entry.note = f"{name} has no such row"
        elif name == games.BULLET:
            entry.link, entry.note = entry.value, self._source.label(target) or f"Bullet {target}"
        else:
            entry.link = name if name in games.ATTACKS.values() else ""
            entry.note = table[target].name.strip() or entry.link
