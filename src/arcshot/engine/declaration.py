"""How a field of a kind is declared, and how the declarations are read back."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec

LARGEST = 1e9  # squares of anything smaller stay finite in 32 bits


class Part(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, gc=False):
    """A group of declared fields."""


def about(text: str, unit: str = "", low: float = -LARGEST, high: float = LARGEST) -> msgspec.Meta:
    return msgspec.Meta(description=text, extra={"unit": unit, "low": low, "high": high})


def amount(text: str, unit: str = "") -> msgspec.Meta:
    """A field that cannot be negative."""
    return about(text, unit, low=0)


def extent(text: str, unit: str) -> msgspec.Meta:
    """A field that cannot be negative and may be `inf`."""
    return about(text, unit, low=0, high=math.inf)


@dataclass(frozen=True)
class Field:
    name: str
    type: Any
    default: Any
    help: str
    unit: str
    low: float
    high: float

    @cached_property
    def part(self) -> type[Part] | None:
        """The group of fields that this one holds, if it does."""
        options = (self.type, *get_args(self.type)) if get_origin(self.type) is not tuple else ()
        return next((o for o in options if isinstance(o, type) and issubclass(o, Part)), None)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The words that the field, or each item of its list, may be."""
        return tuple(_words(self.type))


def _words(annotation: Any) -> Iterator[str]:
    for inner in get_args(annotation):
        yield from (inner,) if get_origin(annotation) is Literal else _words(inner)


@cache
def fields_of(part: type[Part]) -> dict[str, Field]:
    found = {}
    for field in msgspec.structs.fields(part):
        declared = get_origin(field.type) is Annotated
        bare, meta = get_args(field.type) if declared else (field.type, about(""))
        made = field.default_factory
        default = field.default if made is msgspec.NODEFAULT else made()
        found[field.name] = Field(field.name, bare, default, meta.description, **meta.extra)
    return found
