"""A game's Bullet rows, for the page."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from arcshot.errors import InputError
from arcshot.souls import Source, casts, games
from arcshot.souls.flight import ASSUMPTIONS, Reading
from arcshot.souls.flight.demo import DEFAULT_DEMO
from arcshot.souls.links import SIDES, Links
from arcshot.souls.search import matching
from arcshot.study.bullets import arm, arm_cast, fire_armed
from arcshot.study.check import check
from arcshot.study.check.findings import SEVERITIES, Finding
from arcshot.study.launch.account import Account, kind_name
from arcshot.study.subjects import CastSubject, GameSubject, RowSubject, Subject
from arcshot.workbench.catalogs.catalog import Catalog, Firer, View
from arcshot.workbench.catalogs.firers import FirerList, cast_choices, firer_lists
from arcshot.workbench.catalogs.forms import Form
from arcshot.workbench.catalogs.row_forms import attack_form, bullet_form
from arcshot.workbench.editing.rows import RowEditor

SHOOTER = "shooter"  # switched beside the assumptions
SHOOTERS = {
    "usual": "attacks come from the table of whoever fires this chain in the game",
    **{side: f"attacks come from {games.ATTACKS[side]}" for side in SIDES},
}
_WORDS = {games.MAGIC: "spell", games.GOODS: "item"}
# A condition, which may have spaces around its sign as in "life > 4", or else a word.
_SEARCH_TERM = re.compile(r"[\w.]+\s*[<>!=]=?\s*\S+|\S+")


def row_id(text: str) -> int:
    name = kind_name(text)
    if not isinstance(name, int):
        raise InputError(f"a row id is a whole number, not {text!r}; a search finds it by name.")
    return name


def _shooter(view: View) -> str | None:
    chosen = view.assume.get(SHOOTER)
    return chosen if chosen in SIDES else None


class RowCatalog(Catalog):
    editor: RowEditor
    has_rows = True

    def __init__(self, editor: RowEditor) -> None:
        self.editor = editor
        self.title = editor.current.game.title if editor.path else "Demo bullets"
        # Each is the last result, after the key of all that it depends on.
        self._checked: tuple[object, list[Finding]] = (None, [])
        self._original: tuple[object, Account | None] = (None, None)
        self._firer_lists: tuple[object, list[FirerList]] = (None, [])
        self._cast: tuple[object, tuple[casts.Firer, casts.Cast]] | None = None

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
        parents: dict[int, int] = {}
        for children in links.child_ids.values():
            parents.update(zip(children.tolist(), ids, strict=True))
        for bullet in ids:
            if triggers := links.fired_by(bullet):
                yield f"{triggers[0].kind} {triggers[0].id}"
            elif bullet in parents:
                yield f"child of {parents[bullet]}"
            else:
                yield ""

    def first_row(self) -> str:
        table = self._source.bullets
        if not self.editor.path or not len(table):
            return str(DEFAULT_DEMO)
        # The first rows of a game's table are mostly blanks and tests. Among rows that move,
        # prefer one that a spell fires, or else an item, and then one that deals damage.
        links, weights = self.editor.links, {"spell": 4, "item": 2}
        casters = {
            bullet: max(triggers, key=lambda trigger: (weights.get(trigger.kind, 0), -trigger.id))
            for bullet, triggers in links.triggers.items()
            if any(trigger.kind in weights for trigger in triggers)
        }
        ids = table.ids.tolist()
        score = np.array([weights[casters[row].kind] if row in casters else 0 for row in ids])
        score += 1 + links.deals_damage
        score[(table.column("initVellocity") <= 0) | (table.column("numShoot") <= 0)] = 0
        best = ids[np.argmax(score)]
        return f"{casters[best].kind}:{casters[best].id}" if best in casters else str(best)

    def label(self, row: str) -> str | None:
        if casts.is_word(row):
            try:
                return casts.firer_named(self.editor.links, row).name
            except InputError:
                return None
        return self._source.label(int(row)) if kind_name(row) in self._source.bullets else None

    def _chosen(self, view: View) -> tuple[casts.Firer, casts.Cast]:
        key = self.listing, self.editor.differences(), view.fire, _shooter(view)
        if self._cast is None or self._cast[0] != key:
            self._cast = key, casts.chosen(self.editor.links, view.fire, _shooter(view))
        return self._cast[1]

    def _roots(self, view: View) -> list[int]:
        if casts.is_word(view.fire):
            return self._chosen(view)[1].bullets
        return [row_id(view.fire)]

    def root(self, view: View) -> str:
        try:
            return str(self._roots(view)[0])
        except InputError:  # the launch tells of it
            return view.fire

    def cast(self, view: View) -> dict[str, Any] | None:
        return cast_choices(self._source, *self._chosen(view)) if casts.is_word(view.fire) else None

    def firer_lists(self) -> Callable[[], list[FirerList]]:
        """The work comes back undone, as from `check`. No edit to a bullet bears on it."""
        source = self._source.copy()
        own_tables = (games.BULLET, *games.ATTACKS.values())
        changes = [change for change in self.editor.differences() if change.table not in own_tables]
        cache_key = self.editor.loads, source.folder, changes

        def work() -> list[FirerList]:
            if self._firer_lists[0] != cache_key:
                self._firer_lists = cache_key, firer_lists(Links(source))
            return self._firer_lists[1]

        return work

    def search(self, query: str) -> list[int]:
        chosen = matching(self.editor.links, _SEARCH_TERM.findall(query))
        if query.strip().isdigit():  # an id that is still being typed
            chosen |= np.strings.startswith(self._source.bullets.ids.astype(str), query.strip())
        places: list[int] = np.flatnonzero(chosen).tolist()
        return places

    @property
    def questions(self) -> Mapping[str, Mapping[str, str]]:
        return {**ASSUMPTIONS, SHOOTER: SHOOTERS}

    @property
    def usual_answers(self) -> Mapping[str, str]:
        return {**Reading().answers_for(self._source.game), SHOOTER: "usual"}

    def _assumptions(self, view: View) -> dict[str, str]:
        answers = dict(view.assume)
        answers.pop(SHOOTER, None)
        return answers

    def side(self, view: View) -> str:
        if casts.is_word(view.fire):
            return _shooter(view) or self._chosen(view)[0].side
        return _shooter(view) or self.editor.links.side(row_id(view.fire))

    def _subject(self, source: Source, view: View) -> GameSubject:
        assumptions, side = self._assumptions(view), self.side(view)
        if casts.is_word(view.fire):
            return CastSubject(source, view.fire, assumptions, side)
        return RowSubject(source, row_id(view.fire), assumptions, side)

    def subject(self, view: View) -> Subject:
        return self._subject(self._source.copy(), view)

    def _fire(self, source: Source, view: View) -> Account:
        # The editor's links are kept between edits, and take longer to work out than a flight.
        links = self.editor.links if source is self._source else None
        choices = self.scene(view), self._assumptions(view), self.side(view), links
        if casts.is_word(view.fire):
            armed = arm_cast(source, view.fire, *choices)
        else:
            armed = arm(source, row_id(view.fire), *choices)
        return fire_armed(armed, tries_rivals=False)

    def fire(self, view: View) -> Account:
        return self._fire(self._source, view)

    def fire_original(self, view: View) -> Account | None:
        roots, base = self._roots(view), self.editor.base
        chain = map(str, self.editor.links.chain(*roots))
        is_new = not casts.is_word(view.fire) and roots[0] not in base.bullets
        if is_new or set(self.changed_rows()).isdisjoint(chain):
            return None
        launch = self.editor.loads, view.fire, self.scene(view), dict(view.assume), self.side(view)
        if self._original[0] != launch:
            self._original = launch, self._fire(base, view)
        return self._original[1]

    def check(self, view: View) -> Callable[[], list[Finding]]:
        """The file is checked once. After that, only the chains that edits bear on are."""
        assumptions, links = self._assumptions(view), self.editor.links
        base, edited = self.editor.base.copy(), self._source.copy()
        cache_key = self.editor.loads, assumptions
        changed = [row for row in self.changed_rows() if not casts.is_word(row)]
        roots = links.ancestors(*map(int, changed))
        affected = set(links.chain(*roots))

        def work() -> list[Finding]:
            if self._checked[0] != cache_key:
                self._checked = cache_key, check(base, assumptions=assumptions)
            findings = [finding for finding in self._checked[1] if finding.row not in affected]
            if affected:  # with their other parents, which a child's findings depend on
                fresh = check(edited, rows=links.ancestors(*affected), assumptions=assumptions)
                findings += [finding for finding in fresh if finding.row in affected]
            return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))

        return work

    def firers(self, view: View) -> list[Firer]:
        if casts.is_word(view.fire):
            return []
        links, root = self.editor.links, row_id(view.fire)
        parents = dict.fromkeys(link.parent for link in links.parents(root))
        triggers = dict.fromkeys((trigger.kind, trigger.id) for trigger in links.fired_by(root))
        bullets = [Firer(f"bullet {parent}", str(parent)) for parent in parents]
        return bullets + [Firer(f"{kind} {row}", f"{kind}:{row}") for kind, row in triggers]

    def changed_rows(self) -> list[str]:
        """A bullet also counts as changed if its attack is. Spells and items come as words."""
        sides = {table: side for side, table in games.ATTACKS.items()}
        rows: list[str] = []
        changed = dict.fromkeys(
            (change.table, change.row)
            for change in self.editor.differences()
            if not change.removes_row
        )
        for table, row in changed:
            if table in sides:
                rows += map(str, self.editor.links.users_of_attack(sides[table], int(row)))
            elif table == games.BULLET:
                rows.append(row)
            elif table in _WORDS:
                rows.append(f"{_WORDS[table]}:{row}")
        return list(dict.fromkeys(rows))

    def edit(self, table: str, row: str, field: str, text: str) -> list[str]:
        return self.editor.edit(table, row_id(row), field, text)

    def forms(self, view: View) -> list[Form]:
        side = self.side(view)  # first, as it tells what is wrong with a word
        row = self._source.bullets[row_id(view.row)]
        return [bullet_form(self.editor, row, side), attack_form(self.editor, row, side)]


def require_rows(catalog: Catalog) -> RowCatalog:
    if not isinstance(catalog, RowCatalog):
        raise InputError("only a game's rows can do that.")
    return catalog
