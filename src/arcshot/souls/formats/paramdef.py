"""Paramdex's XML definitions, which Smithbox ships too: a table's fields, patch by patch."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from xml.etree import ElementTree

from arcshot.errors import InputError
from arcshot.souls.formats.layout import Field, Layout

_DEF = re.compile(r"\s*(\w+)\s+([^=]*?)\s*(?::\s*(\d{1,2}))?\s*(?:=\s*(.*?)\s*)?")
_ARRAY = re.compile(r"(.*?)\s*\[\s*(\d{1,5})\s*\]")
_NUMBERS = {name: name for name in ("s8", "u8", "s16", "u16", "s32", "u32", "f32")}
_NUMBERS |= {"b32": "s32", "angle32": "f32"}
# Kept as bytes, by the size of one element. No game that is read has an f64.
_BYTES = {"dummy8": 1, "fixstr": 1, "fixstrW": 2, "f64": 8}
_LONGEST_DEF = 300
NEWEST = 2**63


class _Declared(NamedTuple):
    field: Field  # not yet placed
    first_version: int
    removed_version: int


class Definition:
    def __init__(self, name: str, xml: bytes, order: str) -> None:
        self.name = name
        try:
            root = ElementTree.fromstring(xml)
            self._declared = [
                _Declared(
                    _parse_field(element.attrib["Def"], order),
                    int(element.get("FirstVersion", 0)),
                    int(element.get("RemovedVersion", NEWEST + 1)),
                )
                for element in root.iterfind("Fields/Field")
            ]
        except ElementTree.ParseError as error:
            raise InputError(f"line {error.position[0]} is not valid XML.") from None
        except InputError:
            raise
        except (LookupError, ValueError):
            raise InputError("it is XML, but not a Paramdex definition.") from None

    def layouts(self, regulation: str) -> list[Layout]:
        """The layout in that regulation. Where it is not known, every patch's, newest first."""
        if regulation.isdecimal():
            return [self._layout(int(regulation))]
        changes = {version for declared in self._declared for version in declared[1:]}
        versions = {NEWEST} | {version for version in changes if version < NEWEST}
        return [self._layout(version) for version in sorted(versions, reverse=True)]

    def _layout(self, version: int) -> Layout:
        fields = (field for field, first, removed in self._declared if first <= version < removed)
        return _packed(self.name, fields)


_definition = lru_cache(maxsize=16)(Definition)  # which files of two patches share


@lru_cache(maxsize=16)
def read_layouts(name: str, xml: bytes, order: str, regulation: str) -> tuple[Layout, ...]:
    """Two tables, or two files of one game, often share a definition."""
    return tuple(_definition(name, xml, order).layouts(regulation))


def packed_layout(name: str, definitions: Iterable[str], order: str) -> Layout:
    """From each field as Paramdex writes it, such as `u8 isPenetrate:1`."""
    return _packed(name, (_parse_field(text, order) for text in definitions))


def _packed(layout_name: str, unplaced: Iterable[Field]) -> Layout:
    fields: list[Field] = []
    names: dict[str, int] = {}
    for field in unplaced:
        names[field.name] = uses = names.get(field.name, 0) + 1
        offset, shift = _place_after(fields[-1], field) if fields else (0, 0)
        name = field.name if uses == 1 else f"{field.name}_{uses}"
        fields.append(replace(field, name=name, offset=offset, shift=shift))
    return Layout(layout_name, fields, fields[-1].end if fields else 0)


def _place_after(last: Field, field: Field) -> tuple[int, int]:
    """An offset and a shift. Bit fields of one type share a unit while they fit in it."""
    used = last.shift + last.bits
    shares = last.bits and field.bits and last.type == field.type
    if shares and used + field.bits <= int(field.type[1:]):
        return last.offset, used
    return last.end, 0


def _parse_field(text: str, order: str) -> Field:
    found = _DEF.fullmatch(text) if len(text) <= _LONGEST_DEF else None
    if not found or found[1] not in _NUMBERS | _BYTES:
        raise InputError(f"the field {text[:60]!r} is not a known type and a name.")
    kind, name, bits = found[1], found[2], int(found[3] or 0)
    if kind in _NUMBERS:
        field = Field(name, _NUMBERS[kind], 0, order, bits)
        # Some defaults do not fit their own field.
        with suppress(ValueError):
            field.checked(default := float(found[4] or 0))
            if default:
                field = replace(field, default=default)
    else:
        array = _ARRAY.fullmatch(name)
        name, count = (array[1], int(array[2])) if array else (name, 1)
        wide = "utf-16-be" if order == ">" else "utf-16-le"
        encoding = {"fixstr": "cp932", "fixstrW": wide}.get(kind, "")
        size = count * _BYTES[kind]
        field = Field(name, "u8", 0, order, bits, count=size, padding=True, encoding=encoding)
    if bits > int(field.type[1:]) or (bits and (field.is_float or field.count > 1)):
        raise InputError(f"the field {text[:60]!r} has bits that its type cannot hold.")
    return field
