"""The bench for what the command line named, and the rescue of its edits at the end."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from pathlib import Path

from arcshot.errors import InputError
from arcshot.souls.flight import demo
from arcshot.souls.names import home
from arcshot.study.scene import Scene
from arcshot.workbench.bench import Bench, copy_name
from arcshot.workbench.kind_editor import KindEditor
from arcshot.workbench.kind_shelves import GuardianShelf, KindShelf
from arcshot.workbench.row_editor import RowEditor
from arcshot.workbench.row_shelf import RowShelf
from arcshot.workbench.shelf import Shelf, View


def open_bench(
    path: Path | None = None,
    row: str = "",
    *,
    game: str | None = None,
    names: Path | None = None,
    staging: Callable[[Scene], Scene] = lambda scene: scene,
    assumptions: Mapping[str, str] | None = None,
) -> Bench:
    """The file's shelf, or else the demo's and the guardian's."""
    shelves: dict[str, Shelf]
    if (game or names) and (path is None or path.suffix.lower() == ".toml"):
        raise InputError("--game and --names are for a game's file.")
    if path is None:
        demos = RowShelf(RowEditor(None, demo()), staging, assumptions)
        shelves = {"demo": demos, "guardian": GuardianShelf(staging)}
    elif path.suffix.lower() == ".toml":
        if assumptions:
            raise InputError("--assume and --rules are for a game's rows.")
        shelves = {"file": KindShelf(KindEditor(path), staging)}
    else:
        editor = RowEditor(path, game=game)
        if names:
            editor.use_names(names)
        shelves = {"file": RowShelf(editor, staging, assumptions)}
    first = next(iter(shelves.values()))
    view = View(fire=row or first.first_row(), row=row or first.first_row())
    first.scene(view)  # so that a wrong option or row is told in the terminal
    if row:
        first.forms(view)
    return Bench(shelves, view)


def rescue(bench: Bench) -> Iterator[Path]:
    """Save a copy of each shelf that has unsaved edits, in arcshot's own folder."""
    for shelf in bench.shelves.values():
        for editor in (it for it in shelf.editors if it.unsaved):
            folder = home() / "unsaved" / f"{datetime.now():%Y-%m-%d_%H.%M.%S.%f}"
            folder.mkdir(parents=True, exist_ok=True)
            editor.save_copy(folder / copy_name(shelf))
            yield folder / copy_name(shelf)
