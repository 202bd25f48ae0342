"""A TOML file's kinds and the guardian's projectiles, for the page."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, get_origin

from arcshot import guardian
from arcshot.study import guardian_shot
from arcshot.study.account import Account
from arcshot.study.guardian_range import guardian_range
from arcshot.study.launch import chain_of, launch
from arcshot.study.range import RangeStudy, kind_range
from arcshot.study.scene import Scene
from arcshot.workbench.editor import Editor
from arcshot.workbench.kind_editor import TABLE, KindEditor, Kinds, leaves, texts_of
from arcshot.workbench.shelf import Entry, Form, Shelf, Switch, View

RULES = {
    "mod": "projectiles follow the code of Draconic Evolution 2.3.28",
    "article": "projectiles follow the published article about them",
}


class KindShelf(Shelf):
    editor: KindEditor

    def __init__(
        self, editor: KindEditor, staging: Callable[[Scene], Scene] = lambda scene: scene
    ) -> None:
        super().__init__(staging)
        self.editor, self.title = editor, "Kinds"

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
        return [at for at, text in enumerate(texts) if all(word in text for word in words)]

    def _fire(self, kinds: Kinds, view: View) -> Account:
        return launch(kinds, view.fire, self.scene(view))

    def fire(self, view: View) -> Account:
        return self._fire(self.editor.current, view)

    def fire_original(self, view: View) -> Account | None:
        base, edited = self.editor.base, self.editor.current
        alike = chain_of(base, [view.fire]) == chain_of(edited, [view.fire])
        return None if alike else self._fire(base, view)

    def range(self, view: View) -> Callable[[], RangeStudy]:
        return partial(kind_range, dict(self.editor.current), view.fire, self.scene(view))

    def edit(self, table: str, row: str, field: str, text: str) -> list[str]:
        self.editor.edit(row, field, text.strip())
        return []

    def forms(self, view: View) -> list[Form]:
        base, edited = self.editor.base, self.editor.current
        chain_of(edited, [view.row])  # complains if there is no such kind
        return [
            Form("Kind", TABLE, view.row, [*_entries(edited, view.row, texts_of(base[view.row]))])
        ]


def _entries(kinds: Kinds, name: str, before: Mapping[str, str]) -> Iterator[Entry]:
    groups: dict[str, list[Entry]] = {}
    for path, group, field, text, usual in leaves(kinds[name]):
        kind, options = "text", None
        if field.type is bool:
            kind, options = "switch", {"false": "no", "true": "yes"}
        elif field.choices and get_origin(field.type) is not tuple:
            kind, options = "choice", {word: word for word in field.choices}
        elif text.lstrip("-").replace(".", "").isdigit():
            kind = "number"
        entry = Entry(path, field.name.replace("_", " ").capitalize(), group, kind, text)
        entry.unit, entry.help, entry.options, entry.usual = field.unit, field.help, options, usual
        entry.was = None if before.get(path, "") == text else before.get(path, "")
        if field.name == "kind":
            entry.link = entry.note = text
        groups.setdefault(group, []).append(entry)
    for group in sorted(groups, key=lambda it: it not in ("General", "Motion")):
        yield from groups[group]


class GuardianShelf(KindShelf):
    """Each rule set has kinds of its own, and so edits of its own."""

    def __init__(self, staging: Callable[[Scene], Scene] = lambda scene: scene) -> None:
        self._editors = {rules: KindEditor(None, guardian.kinds(rules)) for rules in RULES}
        super().__init__(self._editors[guardian.MOD.name], staging)
        self.title = "Chaos Guardian"

    @property
    def editors(self) -> list[Editor[Any]]:
        return [*self._editors.values()]

    def editor_for(self, view: View) -> KindEditor:
        return self._editors.get(_rules(view), self.editor)

    def rows(self) -> list[tuple[str, str, str]]:
        return [(name, self.label(name) or "", "") for name in guardian.TYPES]

    def label(self, row: str) -> str | None:
        return f"type {guardian.TYPES[row].number}" if row in guardian.TYPES else None

    def usual_scene(self, view: View) -> Scene:
        return guardian_shot.default_scene(view.fire)

    def scene(self, view: View) -> Scene:
        """The guardian keeps its aim on the target, unless it is given another."""
        scene = super().scene(view)
        return guardian_shot.embodied(guardian_shot.aimed(scene) if self._aims(view) else scene)

    def _aims(self, view: View) -> bool:
        scene, usual = super().scene(view), self.usual_scene(view)
        return (scene.yaw, scene.pitch) == (usual.yaw, usual.pitch)

    def _fire(self, kinds: Kinds, view: View) -> Account:
        scene, power = self.scene(view), _power(view)
        return guardian_shot.fire(view.fire, _rules(view), scene, power, edited=kinds)

    def range(self, view: View) -> Callable[[], RangeStudy]:
        kinds, rules, power = dict(self.editor.current), _rules(view), _power(view)
        fire = partial(guardian_shot.fire, view.fire, rules, power=power, edited=kinds)
        chain = chain_of(kinds, [guardian.kind_name(view.fire)])
        return partial(guardian_range, fire, chain, self.scene(view), self._aims(view))

    def switches(self, view: View, account: Account) -> list[Switch]:
        return [Switch("rules", _rules(view), RULES, None)]

    def power(self, view: View) -> float | None:
        return _power(view)


def _rules(view: View) -> str:
    return view.assume.get("rules", guardian.MOD.name)


def _power(view: View) -> float:
    return guardian.TYPES[guardian.kind_name(view.fire)].power if view.power is None else view.power
