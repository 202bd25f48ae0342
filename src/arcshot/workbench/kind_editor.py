"""Editing the engine's own kinds, from a TOML file or from the guardian."""

import operator
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from arcshot import saving
from arcshot.engine.declaration import Field, Part, fields_of
from arcshot.engine.kind_files import dump_kinds, kinds_from, load_kinds
from arcshot.engine.kinds import Kind
from arcshot.errors import InputError
from arcshot.workbench.editor import Difference, Editor, Step

Kinds = dict[str, Kind]
TABLE = "kind"
_ARITHMETIC = {"+=": operator.add, "-=": operator.sub, "*=": operator.mul, "/=": operator.truediv}


class Leaf(NamedTuple):
    path: str  # such as "motion.speed" or "reactions.0.kind"
    group: str
    field: Field
    text: str
    usual: bool


def _toml(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = (tomli_w.dumps({name: it}).strip() for name, it in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_toml, value))}]"
    return tomli_w.dumps({"it": value}).strip().removeprefix("it = ").removesuffix(".0")


def leaves(part: Part, prefix: str = "", group: str = "General") -> Iterator[Leaf]:
    """Every value of a kind, as one would type it."""
    for name, field in fields_of(type(part)).items():
        value = getattr(part, name)
        if isinstance(value, Part):
            yield from leaves(value, f"{prefix}{name}.", name.capitalize())
        elif name == "reactions":
            for at, reaction in enumerate(value):
                title = f"Reaction {at + 1}: {reaction.__struct_config__.tag}"
                yield from leaves(reaction, f"{name}.{at}.", title)
        else:
            text = value if isinstance(value, str) else "" if value is None else _toml(value)
            if name == "color":
                text = f"0x{value:06X}"
            yield Leaf(prefix + name, group, field, text, value == field.default)


def texts_of(kind: Kind) -> dict[str, str]:
    return {leaf.path: leaf.text for leaf in leaves(kind)}


def _parsed(text: str, field: Field) -> Any:
    if field.type is str:
        return text
    try:
        return tomllib.loads(f"it = {text}")["it"]
    except tomllib.TOMLDecodeError:
        return text  # a bare word


def _worked_out(text: str, leaf: Leaf) -> str:
    """The result of arithmetic such as `*=2`. Any other text is left as it is."""
    if text[:2] not in _ARITHMETIC or leaf.field.type is str:
        return text
    try:
        result = _ARITHMETIC[text[:2]](float(leaf.text), float(text[2:]))
    except (ValueError, ZeroDivisionError):
        raise InputError(
            f"{leaf.path} is {leaf.text or 'unset'}, so {text} gives no number."
        ) from None
    return f"{result:.12g}"


def _with_value(kinds: Kinds, name: str, path: str, text: str) -> Kind:
    """An empty text restores the default."""
    known = {leaf.path: leaf for leaf in leaves(kinds[name])} if name in kinds else {}
    if path not in known:
        raise InputError(f"there is no {name}.{path}.")
    table = inner = tomllib.loads(dump_kinds({name: kinds[name]}))[name]
    *groups, last = path.split(".")
    for group in groups:
        inner = inner[int(group)] if isinstance(inner, list) else inner.setdefault(group, {})
    inner.pop(last, None)
    if text:
        inner[last] = _parsed(_worked_out(text, known[path]), known[path].field)
    # The kinds that it names need only exist for it to be checked.
    named = {str(it.get("kind")) for it in table.get("reactions", ())} & kinds.keys()
    return kinds_from({**{other: {} for other in named}, name: table})[name]


def _differences(base: Kinds, edited: Kinds) -> Iterator[Difference]:
    for name, kind in edited.items():
        if kind is not base[name]:
            old = texts_of(base[name])
            for path, text in texts_of(kind).items():
                if text != old.get(path):
                    yield Difference(TABLE, name, path, old.get(path, ""), text)


class KindEditor(Editor[Kinds]):
    """
    >>> editor = KindEditor(None, {"dart": Kind()})
    >>> editor.edit("dart", "motion.speed", "12")
    >>> editor.current["dart"].motion.speed
    12.0
    """

    def _read(self) -> Kinds:
        assert self.path
        return load_kinds(self.path)

    def _copy(self, state: Kinds) -> Kinds:
        return dict(state)

    def _replace(self, label: str, new: Kinds) -> None:
        old = {name: self.current[name] for name in new}
        if old != new:
            step = Step(label, lambda: self.current.update(old), lambda: self.current.update(new))
            step.redo()
            self._record(step)

    def edit(self, name: str, path: str, text: str) -> None:
        self._replace(f"{path} of {name}", {name: _with_value(self.current, name, path, text)})

    def differences(self) -> list[Difference]:
        return list(_differences(self.base, self.current))

    def _carry_over(self, base: Kinds, edited: Kinds) -> list[str]:
        kinds, clashes = dict(self.current), []
        for it in _differences(base, edited):
            kinds[it.row] = _with_value(kinds, it.row, it.field, it.new)
            if (theirs := texts_of(self.current[it.row]).get(it.field)) not in (it.old, it.new):
                clashes.append(f"{it.row}.{it.field}: your {it.new} replaces the file's {theirs}.")
        self._replace("the edits made before the file changed", kinds)
        return clashes

    def _write_copy(self, path: Path, overwrite: bool) -> None:
        if path.suffix.lower() != ".toml":
            raise InputError(f"{path} must end in .toml.")
        saving.write_file(path, dump_kinds(self.current).encode(), overwrite=overwrite)

    def _write_in_place(self) -> list[Path]:
        raise InputError("that would lose the file's comments and inheritance; save a copy.")
