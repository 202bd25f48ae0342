"""A TOML file's kinds, for the page."""

import re
from collections.abc import Iterator, Mapping
from typing import get_origin

from arcshot.souls.formats.numbers import parse_value
from arcshot.study.flat import flat_scene, looks_flat
from arcshot.study.launch import chain_of
from arcshot.study.launch.account import Account
from arcshot.study.scene import Scene
from arcshot.study.subjects import KindSubject, Subject
from arcshot.workbench.catalogs.catalog import Catalog, View
from arcshot.workbench.catalogs.forms import Entry, Form
from arcshot.workbench.editing.kinds import KindEditor
from arcshot.workbench.editing.kinds.values import TABLE, Kinds, leaf_at, leaves

LAYOUTS = {
    "3D": "a shooter and a target stand on the ground, and lengths are metres",
    "flat": "a world of two dimensions, at the scale of these kinds",
}


class KindCatalog(Catalog):
    editor: KindEditor

    def __init__(self, editor: KindEditor) -> None:
        self.editor, self.title = editor, "Kinds"

    @property
    def listing(self) -> int:
        return hash(tuple((name, kind.color) for name, kind in self.editor.current.items()))

    @property
    def questions(self) -> Mapping[str, Mapping[str, str]]:
        return {"layout": LAYOUTS}

    @property
    def usual_answers(self) -> Mapping[str, str]:
        return {"layout": "flat" if looks_flat(self.editor.base) else "3D"}

    def _is_flat(self, view: View) -> bool:
        return view.assume.get("layout", self.usual_answers["layout"]) == "flat"

    def default_scene(self, view: View) -> Scene:
        """It goes by the file, so that an edit does not move the target."""
        return flat_scene(self.editor.base) if self._is_flat(view) else Scene()

    def rows(self) -> list[tuple[str, str, str]]:
        return [(name, self.label(name) or "", "") for name in self.editor.current]

    def first_row(self) -> str:
        kinds = self.editor.current  # a file often starts with a base for the others to inherit
        return max(kinds, key=lambda name: kinds[name].motion.speed != 0)

    def label(self, row: str) -> str | None:
        return "" if row in self.editor.current else None

    def search(self, query: str) -> list[int]:
        words = query.casefold().split()
        texts = (" ".join(row).casefold() for row in self.rows())
        return [place for place, text in enumerate(texts) if all(word in text for word in words)]

    def _subject(self, kinds: Kinds, view: View) -> Subject:
        return KindSubject(kinds, view.fire)

    def subject(self, view: View) -> Subject:
        return self._subject(dict(self.editor.current), view)

    def _fire(self, kinds: Kinds, view: View) -> Account:
        return self._subject(kinds, view).fire(self.scene(view))

    def fire(self, view: View) -> Account:
        account = self._fire(self.editor.current, view)
        trails = account.trails
        if account.projectiles and not (trails.velocities.any() or trails.beams.any()):
            account.warnings.append("It stays at the muzzle, unless a game fires it with a speed.")
        return account

    def fire_original(self, view: View) -> Account | None:
        base, edited = self.editor.base, self.editor.current
        alike = chain_of(base, [view.fire]) == chain_of(edited, [view.fire])
        return None if alike else self._fire(base, view)

    def edit(self, table: str, row: str, field: str, text: str) -> list[str]:
        self.editor.edit(row, field, text.strip())
        return []

    def forms(self, view: View) -> list[Form]:
        chain_of(self.editor.current, [view.row])  # complains if there is no such kind
        changes = [change for change in self.editor.differences() if change.row == view.row]
        before = {change.field: change.old for change in changes}
        form = Form("Kind", TABLE, view.row, list(_entries(self.editor.current, view.row, before)))
        groups = {entry.name.rpartition(".")[0]: entry.group for entry in form.entries}
        groups[""] = ""
        form.added = {groups[change.field]: change.key for change in changes if change.adds}
        if self._is_flat(view):  # its lengths are the game's own, not metres
            for entry in form.entries:
                entry.unit = re.sub(r"^m\b", "", entry.unit)
        return [form]


def _entries(kinds: Kinds, name: str, before: Mapping[str, str]) -> Iterator[Entry]:
    """`before` has the old text of each value that is edited."""
    shown = list(leaves(kinds[name]))
    # A number that was turned into a table is shown whole too, so that it can be turned back.
    tables = before.keys() - {leaf.path for leaf in shown}
    shown = [*filter(None, (leaf_at(kinds[name], path) for path in tables)), *shown]
    groups: dict[str, list[Entry]] = {}
    for path, group, field, text, usual in shown:
        kind, options = "text", None
        if field.type is bool:
            kind, options = "switch", {"false": "no", "true": "yes"}
        elif field.name == "kind":
            kind, options = "choice", {other: other for other in kinds}
        elif field.choices and get_origin(field.type) is not tuple:
            kind, options = "choice", {word: word for word in field.choices}
        elif field.type is not str and isinstance(parse_value(text), int | float):
            kind = "number"
        entry = Entry(
            name=path,
            label=field.name.replace("_", " ").capitalize(),
            group=group,
            kind=kind,
            value=text,
            was=before.get(path),
            usual=usual,
            unit=field.unit,
            help=field.help,
            options=options,
        )
        if field.name == "kind":
            entry.link = entry.note = text
        groups.setdefault(group, []).append(entry)
    for group in sorted(groups, key=lambda title: title not in ("General", "Motion")):
        yield from groups[group]
