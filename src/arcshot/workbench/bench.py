"""Everything that the page can ask for or do, as plain calls that give plain data."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from arcshot.engine.declaration import fields_of
from arcshot.errors import InputError
from arcshot.study.scene import Scene
from arcshot.text import counted, some
from arcshot.workbench.editor import Editor, Step
from arcshot.workbench.range_chart import range_chart
from arcshot.workbench.recording import MOST_LINES, Data, recording, summary_of, trails_of
from arcshot.workbench.row_shelf import RowShelf, row_id
from arcshot.workbench.shelf import Shelf, View


class Action(Struct, tag_field="do", tag=str.lower, forbid_unknown_fields=True):
    def perform(self, shelf: Shelf, view: View) -> str | None:
        """May move the view, and returns what to tell the user."""
        raise NotImplementedError


def _of_rows(shelf: Shelf) -> RowShelf:
    if not isinstance(shelf, RowShelf):
        raise InputError("only a game's rows can do that.")
    return shelf


class Edit(Action):
    table: str
    row: str
    field: str
    text: str

    def perform(self, shelf: Shelf, view: View) -> str:
        return " ".join(shelf.edit(self.table, self.row, self.field, self.text))


class Undo(Action):
    def perform(self, shelf: Shelf, view: View) -> str | None:
        told = _unless_in_view("Undid", shelf.editor.done, view)
        shelf.editor.undo()
        # The step may have been the clone that is being looked at.
        if shelf.label(view.fire) is None:
            view.fire = _nearest(shelf, view.fire)
        return told


def _unless_in_view(verb: str, steps: list[Step], view: View) -> str | None:
    """A step on another row would otherwise go unseen."""
    unseen = steps and steps[-1].label.split()[-1] != view.row
    return f"{verb} {steps[-1].label}." if unseen else None


def _nearest(shelf: Shelf, gone: str) -> str:
    earlier = [it for it, *_ in shelf.rows() if shelf.has_rows and int(it) < row_id(gone)]
    return max(earlier, key=int, default=shelf.first_row())


class Redo(Action):
    def perform(self, shelf: Shelf, view: View) -> str | None:
        told = _unless_in_view("Redid", shelf.editor.undone, view)
        shelf.editor.redo()
        return told


class Clone(Action):
    new_id: str = ""
    chain: bool = False
    repoint: bool = False
    private_attack: bool = False

    def perform(self, shelf: Shelf, view: View) -> str:
        original, editor = view.row, _of_rows(shelf).editor
        made = editor.clone(
            row_id(original),
            row_id(self.new_id.strip()) if self.new_id.strip() else None,
            chain=self.chain,
            repoint=self.repoint,
            private_attack=self.private_attack,
        )
        view.fire = view.row = str(made)
        # Rows may have named the new id while it was missing, so this is no foregone matter.
        firers = [it.text for it in shelf.firers(view)]
        fired = f"It is fired by {some(firers, 3)}." if firers else "Nothing fires it yet."
        return f"Cloned {original} as {made}. {fired}"


class OwnAttack(Action):
    def perform(self, shelf: Shelf, view: View) -> None:
        rows = _of_rows(shelf)
        rows.editor.own_attack(row_id(view.row), rows.side(view))


class Save(Action):
    path: str | None = None  # None saves in place

    def perform(self, shelf: Shelf, view: View) -> str:
        editor = shelf.editor
        if self.path is None:
            backups = " and ".join(it.name for it in editor.save_in_place())
            return f"Saved, after a backup to {backups}." if backups else "Nothing had changed."
        if not self.path.strip() or "\0" in self.path:
            raise InputError("give the copy a name.")
        folder = _folder(editor)
        # Windows quotes a path that is copied from its file manager.
        typed = Path(self.path.strip().strip('"'))
        target = (folder / (typed.expanduser() if typed.parts[:1] == ("~",) else typed)).absolute()
        beside = [f", with {it.name}" for it in editor.save_copy(target)[1:]]
        return f"Saved a copy as {target}{''.join(beside)}."


class Resolve(Action):
    keep_edits: bool

    def perform(self, shelf: Shelf, view: View) -> str:
        clashes = shelf.editor.resolve(self.keep_edits)
        edits = "with your edits on top" if self.keep_edits else "without your edits"
        return " ".join([f"Loaded the new file {edits}.", *clashes[:MOST_LINES]])


class Names(Action):
    file: str
    data: bytes

    def perform(self, shelf: Shelf, view: View) -> str:
        editor = _of_rows(shelf).editor
        with TemporaryDirectory() as folder:
            path = Path(folder, "names")
            path.write_bytes(self.data)
            try:
                editor.use_names(path)
            except InputError as error:
                raise InputError(str(error).replace(str(path), self.file)) from None
        return f"Named {counted(len(editor.current.name_list), 'row')}."


class Request(Struct, forbid_unknown_fields=True):
    view: View
    action: Edit | Undo | Redo | Clone | OwnAttack | Save | Resolve | Names | None = None
    listed: str = ""  # the `listing` whose rows the page has
    query: str = ""


class Bench:
    """Its methods may be called from any thread."""

    def __init__(self, shelves: dict[str, Shelf], start: View | None = None) -> None:
        self.shelves, self._start = shelves, start or View()
        self.revision = 0  # rises whenever an open page may be out of date
        self.on_change: Callable[[], object] = lambda: None
        self._lock = threading.Lock()

    @contextmanager
    def _holding(self, view: View) -> Iterator[Shelf]:
        """The view's shelf. What the view leaves open is filled in."""
        with self._lock:
            if view.shelf not in self.shelves:
                view.shelf = next(iter(self.shelves))
                view.fire = view.fire or self._start.fire
            shelf = self.shelves[view.shelf]
            shelf.editor = shelf.editor_for(view)
            view.fire = view.fire or shelf.first_row()
            view.row = view.row or view.fire
            yield shelf

    def _changed(self) -> None:
        self.revision += 1
        self.on_change()

    def notice_change(self, shelf: Shelf) -> None:
        with self._lock:
            shelf.editor.notice_change()
            self._changed()

    def show(self, request: Request) -> Data:
        """Act if asked to, and then describe the whole page."""
        view, answer = request.view, Data()
        with self._holding(view) as shelf:
            if request.action:
                try:
                    answer["told"] = request.action.perform(shelf, view)
                except (InputError, OSError) as error:
                    answer["refused"] = str(error)
                self._changed()
            if shelf.label(view.row) is None:
                view.row = view.fire
            listing = f"{view.shelf} {shelf.listing} {id(self)}"
            if listing != request.listed:
                answer["rows"] = shelf.rows()
            answer |= {"view": view, "listing": listing, "file": _file(shelf), "forms": []}
            answer["shelves"] = {key: it.title for key, it in self.shelves.items()}
            answer["revision"] = self.revision
            try:
                # In this order, so that a row that cannot fly can still be mended.
                answer["forms"] = shelf.forms(view)
                answer["label"] = shelf.label(view.row)
                answer["launch"] = _launch(shelf, view)
            except InputError as error:
                answer["problem"] = str(error)
        return answer

    def search(self, request: Request) -> Data:
        with self._holding(request.view) as shelf:
            return {"places": shelf.search(request.query)}

    def check(self, request: Request) -> Data:
        with self._holding(request.view) as shelf:
            work = shelf.check(request.view)
        return {"findings": work()}

    def range(self, request: Request) -> Data:
        with self._holding(request.view) as shelf:
            if not shelf.scene(request.view).target:
                raise InputError("the range needs a target; turn one on in the Scene tab.")
            work = shelf.range(request.view)
        return range_chart(work())

    def csv(self, request: Request) -> Data:
        with self._holding(request.view) as shelf:
            name, data = _of_rows(shelf).editor.changes_as_csv()
        return {"name": name, "data": data}


def _folder(editor: Editor[Any]) -> Path:
    return (editor.path.parent if editor.path else Path()).absolute()


def copy_name(shelf: Shelf, number: int = 1) -> str:
    """A name for a copy that keeps every suffix, as in gameparam-edited.parambnd.dcx."""
    usual = "bullets.parambnd" if shelf.has_rows else "kinds.toml"
    stem, dot, suffixes = (shelf.editor.path.name if shelf.editor.path else usual).partition(".")
    return f"{stem}-edited{f'-{number}' * (number > 1)}{dot}{suffixes}"


def _offered_copy(shelf: Shelf) -> str:
    """The last copy again, or else a name that is free."""
    folder, last = _folder(shelf.editor), shelf.editor.last_copy
    if last:
        return last.name if last.parent == folder else str(last)
    names = (copy_name(shelf, number) for number in count(1))
    return next(it for it in names if not os.path.lexists(folder / it))


def _file(shelf: Shelf) -> Data:
    editor = shelf.editor
    differences = editor.differences()
    return {
        "name": editor.path.name if editor.path else "",
        "copyName": _offered_copy(shelf),
        "hasRows": shelf.has_rows,
        "loads": editor.loads,
        "unsaved": editor.unsaved,
        "undo": editor.done[-1].label if editor.done else "",
        "redo": editor.undone[-1].label if editor.undone else "",
        "conflict": editor.incoming is not None,
        "trouble": editor.trouble,
        "warnings": shelf.warnings,
        "changedRows": shelf.changed_rows(),
        "changeCount": len(differences),
        "changes": [it._asdict() for it in differences[:MOST_LINES]],
    }


def _launch(shelf: Shelf, view: View) -> Data:
    account = shelf.fire(view)
    launch: dict[str, Any] = recording(account)
    try:
        original = shelf.fire_original(view)
    except InputError:  # the edits have mended a row that could not fly
        original = None
    withheld = {it["id"] for branch in launch["chain"] for it in branch["withheld"]}
    labels = {it: shelf.label(it) for it in {*withheld, *(it["id"] for it in launch["kinds"])}}
    return launch | {
        "ghost": original and trails_of(original.trails) | summary_of(original),
        "labels": labels,
        "scene": account.scene,
        "grounds": fields_of(Scene)["ground"].choices,
        "power": shelf.power(view),
        "switches": shelf.switches(view, account),
        "firers": [it._asdict() for it in shelf.firers(view)[:MOST_LINES]],
    }
