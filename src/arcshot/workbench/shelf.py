"""A shelf is one list of things to fire. These are the questions that the page asks of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct, field

from arcshot.study.account import Account
from arcshot.study.findings import Finding
from arcshot.study.range import RangeStudy
from arcshot.study.scene import Scene
from arcshot.workbench.editor import Editor


class View(Struct, forbid_unknown_fields=True):
    """What one browser tab looks at. The page keeps it in its address."""

    shelf: str = ""
    fire: str = ""  # the row that is launched
    row: str = ""  # the row in the form, which may be further down the chain
    scene: dict[str, Any] = field(default_factory=dict)  # for `Scene.changed`
    assume: dict[str, str] = field(default_factory=dict)
    power: float | None = None  # of a guardian's projectile


class Entry(Struct, omit_defaults=True):
    """A field in a form. Values are text, as one would type them."""

    name: str
    label: str
    group: str
    kind: str  # "number", "switch", "choice" or "text"
    value: str
    was: str | None = None  # in the file, if that differs
    usual: bool = False  # it has its default value
    unit: str = ""
    help: str = ""
    options: dict[str, str] | None = None  # value to label; a switch has its off and then its on
    link: str = ""  # a row of this shelf that the value names
    note: str = ""  # what else the value names


class Form(Struct):
    title: str
    table: str
    row: str
    entries: list[Entry]
    note: str = ""
    shared: bool = False  # other rows use it too


class Switch(Struct):
    """An open question, and what each answer to it means."""

    name: str
    value: str
    answers: dict[str, str]
    matters: bool | None  # whether another answer changes this launch, if that is known


class Relative(NamedTuple):
    text: str
    link: str = ""


class Shelf(ABC):
    title: str
    editor: Editor[Any]
    has_rows = False  # a game's: they have attacks, name lists and CSV, and can be cloned

    def __init__(self, staging: Callable[[Scene], Scene] = lambda scene: scene) -> None:
        self._staging = staging  # the command line's changes to a scene

    @property
    def editors(self) -> list[Editor[Any]]:
        return [self.editor]

    def editor_for(self, view: View) -> Editor[Any]:
        """The bench makes it `editor` before it asks anything else."""
        return self.editor

    def scene(self, view: View) -> Scene:
        return self._staging(self.usual_scene(view)).changed(view.scene)

    def usual_scene(self, view: View) -> Scene:
        return Scene()

    @property
    def listing(self) -> int:
        """Changes whenever `rows` may have."""
        return self.editor.loads

    @property
    def warnings(self) -> list[str]:
        return []

    @abstractmethod
    def rows(self) -> list[tuple[str, str, str]]:
        """Each row's id, its label, and a hint to show if it has no label."""

    @abstractmethod
    def first_row(self) -> str: ...

    @abstractmethod
    def label(self, row: str) -> str | None:
        """None if there is no such row."""

    @abstractmethod
    def search(self, query: str) -> list[int]:
        """Places in `rows`."""

    @abstractmethod
    def fire(self, view: View) -> Account: ...

    @abstractmethod
    def fire_original(self, view: View) -> Account | None:
        """The launch as the file has it, unless no edit bears on it."""

    @abstractmethod
    def forms(self, view: View) -> list[Form]: ...

    @abstractmethod
    def edit(self, table: str, row: str, field: str, text: str) -> list[str]:
        """Returns what the user should know of it."""

    @abstractmethod
    def range(self, view: View) -> Callable[[], RangeStudy]:
        """Slow work comes back undone, on a copy, so that editing can go on meanwhile."""

    def check(self, view: View) -> Callable[[], list[Finding]]:
        return list

    def switches(self, view: View, account: Account) -> list[Switch]:
        return []

    def power(self, view: View) -> float | None:
        """None where a launch has no power to choose."""
        return None

    def firers(self, view: View) -> list[Relative]:
        return []

    def changed_rows(self) -> list[str]:
        return list(dict.fromkeys(it.row for it in self.editor.differences()))
