"""Kinds as TOML: reading, writing and the JSON Schema. A file is only ever data."""

import math
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np

from arcshot.engine.declaration import Field, Part, fields_of
from arcshot.engine.kinds import Kind
from arcshot.engine.packing import LayerNames, pack, suggestion
from arcshot.engine.reactions import Reaction, When
from arcshot.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
PARENT = "inherits"
_REACTIONS = {part.__struct_config__.tag: part for part in get_args(Reaction)}


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """A TOML file as editors save it, with or without a byte-order mark."""
    file = Path(path)
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file}: it is over the limit of {MAX_FILE_BYTES >> 20} MB.")
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{file}: it is not UTF-8 text; save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file}: it is not valid TOML: {error}.") from None


def load_kinds(path: str | os.PathLike[str]) -> dict[str, Kind]:
    """Read a TOML file that has a table for each kind."""
    tables = read_toml(path)
    try:
        return kinds_from(tables)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def kinds_from(tables: Mapping[str, Any]) -> dict[str, Kind]:
    """The same, from plain dictionaries.

    >>> kinds = kinds_from({
    ...     "arrow": {"motion": {"speed": 40, "gravity": 9.8}},
    ...     "bolt": {"inherits": "arrow", "motion": {"speed": 90}},
    ... })
    >>> kinds["bolt"].motion.speed, kinds["bolt"].motion.gravity
    (90.0, 9.8)
    """
    if not tables:
        raise InputError("there are no kinds; start one with a line such as [fireball].")
    tidy = {name: _tidy(table, Kind, f"kind {name!r}", "") for name, table in tables.items()}
    kinds = {}
    # Parents come first, so that a mistake is blamed on the kind that it was written in.
    for name, table in _with_inheritance(tidy).items():
        try:
            kinds[name] = msgspec.convert(table, Kind)
        except msgspec.ValidationError as error:
            raise InputError(_reworded(error, f"kind {name!r}")) from None
    pack(kinds, LayerNames())
    return {name: kinds[name] for name in tables}


def _reworded(error: msgspec.ValidationError, owner: str) -> str:
    problem, _, where = str(error).replace("`", "").partition(" - at $.")
    problem = re.sub(r"\bobject\b", "table", problem.lower()).replace(" | null", "")
    if reaction := re.match(r"reactions\[(\d+)\]\.?", where):
        owner, where = f"{owner}, reaction {int(reaction[1]) + 1}", where[reaction.end() :]
    return f"{owner}: {where.replace('[...]', '') or 'it'} is wrong: {problem}."


def _tidy(table: Any, part: type[Part], owner: str, prefix: str) -> dict[str, Any]:
    """Check the names and words in a table, and put lone words where lists belong."""
    if not isinstance(table, Mapping):
        raise InputError(f"{owner}: {prefix[:-1] or 'it'} is {table!r}; use a table of fields.")
    fields, result = fields_of(part), dict(table)
    special = {Kind: PARENT, **dict.fromkeys(_REACTIONS.values(), "do")}.get(part)
    for name, value in table.items():
        if name == special:
            continue
        if name not in fields:
            raise InputError(f"{owner}: there is no field {prefix + name!r}; {_near(name, part)}")
        field = fields[name]
        if name == "reactions":
            if not isinstance(value, list | tuple):
                raise InputError(f"{owner}: reactions is a list; head each [[NAME.reactions]].")
            result[name] = [
                _tidy_reaction(one, f"{owner}, reaction {at + 1}") for at, one in enumerate(value)
            ]
        elif field.part and (isinstance(value, Mapping) or field.type is field.part):
            result[name] = _tidy(value, field.part, owner, f"{prefix}{name}.")
        elif isinstance(value, str) and "tuple[" in str(field.type):
            result[name] = [value]
        elif field.type is int and isinstance(value, float) and value.is_integer():
            result[name] = int(value)
        for word in value if isinstance(value, list | tuple) else [value]:
            if field.choices and word not in field.choices:
                advice = suggestion(word, field.choices)
                raise InputError(f"{owner}: {prefix}{name} has no {word!r}; {advice}")
    return result


def _tidy_reaction(table: Any, owner: str) -> dict[str, Any]:
    action = table.get("do") if isinstance(table, Mapping) else None
    if not isinstance(action, str) or action not in _REACTIONS:
        problem = "is missing" if action is None else f"has no {action!r}"
        raise InputError(f"{owner}: do {problem}; {suggestion(action or '', _REACTIONS)}")
    return _tidy(table, _REACTIONS[action], owner, "")


def _near(name: str, part: type[Part]) -> str:
    """Also finds a field that was put in the wrong table."""
    fields = fields_of(part)
    homes = [
        f"{group}."
        for group, field in fields_of(Kind).items()
        if field.part and name in fields_of(field.part)
    ]
    homes += [""] * (name in fields_of(Kind))
    if homes and not issubclass(part, When):
        return f"did you mean {homes[0] + name!r}?"
    return suggestion(name, [*fields, PARENT] if part is Kind else fields)


def _merged(parent: Mapping[str, Any], child: Mapping[str, Any]) -> dict[str, Any]:
    both = {
        name: _merged(parent[name], value)
        for name, value in child.items()
        if isinstance(value, Mapping) and isinstance(parent.get(name), Mapping)
    }
    return {**parent, **child, **both}


def _with_inheritance(tables: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
    complete = {name: table for name, table in tables.items() if PARENT not in table}
    for name in tables:
        line: dict[str, Any] = {}
        while name not in complete:
            parent = line[name] = tables[name].pop(PARENT)
            if not isinstance(parent, str) or parent not in tables:
                advice = suggestion(parent, tables)
                raise InputError(f"kind {name!r}: {PARENT} {parent!r}, which is unknown; {advice}")
            if parent in line:
                raise InputError(f"kind {name!r}: {PARENT} {parent!r}, which leads back to it.")
            name = parent
        for child, parent in reversed(line.items()):
            complete[child] = _merged(complete[parent], tables[child])
    return complete


def _changed(value: Any) -> Any:
    """As plain data, without the fields that have their defaults."""
    if isinstance(value, tuple | list):
        return [_changed(item) for item in value]
    if isinstance(value, dict):
        return {name: _changed(item) for name, item in value.items()}
    if not isinstance(value, Part):
        return value.item() if isinstance(value, np.generic) else value
    tag = value.__struct_config__.tag
    return ({"do": tag} if tag else {}) | {
        name: _changed(getattr(value, name))
        for name, field in fields_of(type(value)).items()
        if getattr(value, name) != field.default
    }


def dump_kinds(kinds: Mapping[str, Kind]) -> str:
    """TOML that `load_kinds` reads back as the same kinds."""
    import tomli_w

    return tomli_w.dumps({name: _changed(kind) for name, kind in kinds.items()})


def kinds_schema() -> dict[str, Any]:
    """A JSON Schema of kind files, for editors."""
    schema = msgspec.json.schema(dict[str, Kind])
    parts = {part.__name__: part for part in (Kind, *_REACTIONS.values())}
    groups = [Kind]
    while groups:
        inner = [field.part for field in fields_of(groups.pop()).values() if field.part]
        parts |= {part.__name__: part for part in inner}
        groups += inner
    for name, part in parts.items():
        definition = schema["$defs"][name]
        definition["description"] = (part.__doc__ or "").split("\n\n")[0]
        for field in fields_of(part).values():
            _describe(definition["properties"][field.name], field)
    schema["$defs"]["Kind"]["properties"][PARENT] = {
        "type": "string",
        "description": "A kind to start from. Tables are merged; lists are replaced.",
    }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _describe(entry: dict[str, Any], field: Field) -> None:
    if field.part or (isinstance(field.default, float) and math.isinf(field.default)):
        entry.pop("default", None)
    if field.unit:
        entry["description"] += f" ({field.unit})"
    if field.type in (int, float) or float in get_args(field.type):
        limits = {"minimum": field.low, "maximum": field.high}
        numbers = entry["additionalProperties"] if field.type == dict[str, float] else entry
        numbers |= {name: limit for name, limit in limits.items() if math.isfinite(limit)}
    for listed in [entry, *entry.get("anyOf", [])]:
        items = listed.get("items", {})
        if "enum" in items or items.get("type") == "string":  # a lone word stands for a list
            listed |= {"anyOf": [{"type": listed.pop("type"), "items": listed.pop("items")}, items]}
