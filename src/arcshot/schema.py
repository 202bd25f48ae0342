"""Declared fields and their checks, for Python, for every TOML file and for every form.

A `Part` checks itself when it is made, so one that exists is valid. Each refusal names the field,
the value and the fix.

>>> class Lamp(Part, frozen=True):
...     watts: Annotated[float, about("Power drawn.", "W", 0, 100)] = 40.0
...     glass: Annotated[Literal["clear", "frosted"], about("Its finish.")] = "clear"
>>> Lamp(watts=True)
Traceback (most recent call last):
arcshot.errors.InputError: watts is True; use a number from 0 to 100 W.
>>> from_table(Lamp, {"glass": "frsted"})
Traceback (most recent call last):
arcshot.errors.InputError: glass cannot be 'frsted'; did you mean 'frosted'?
"""

import math
import operator
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from os import PathLike
from pathlib import Path
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    NoReturn,
    Self,
    TypeVar,
    Union,
    get_args,
    get_origin,
)

import msgspec
from msgspec.structs import asdict, astuple, force_setattr

from arcshot.errors import InputError, located
from arcshot.text import suggestion
from arcshot.typed import plain_colour, plain_number

LARGEST = 1e9  # squares of anything smaller stay finite in 32 bits
MAX_FILE_BYTES = 64 * 2**20
PARENT = "inherits"  # in a file's table: the one that it starts from
LONGEST_SHOWN = 60  # letters of a value, in a message


# Declaring


def about(text: str, unit: str = "", low: float = -LARGEST, high: float = LARGEST) -> msgspec.Meta:
    """A field's help, unit and limits. The limits hold for each number in a list or table too."""
    return msgspec.Meta(description=text, extra={"unit": unit, "low": low, "high": high})


def amount(text: str, unit: str = "") -> msgspec.Meta:
    """A field that cannot be negative."""
    return about(text, unit, low=0)


def extent(text: str, unit: str) -> msgspec.Meta:
    """A field that cannot be negative and may be `inf`."""
    return about(text, unit, low=0, high=math.inf)


class Part(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, gc=False):
    """A group of declared fields."""

    def __post_init__(self) -> None:
        # A survey makes 100,000 parts, so msgspec passes the plainly valid ones, in C. Whatever it
        # refuses or would convert goes to `_Reader`, which alone decides and explains.
        values = astuple(self)
        screen = _SCREENS.get(type(self))
        if screen is None:
            if _are_defaults(values, self.__struct_defaults__):
                return  # a default within another declaration: importing needs no screen
            screen = _SCREENS[type(self)] = _screen_for(type(self))
        try:
            if astuple(msgspec.convert(values, screen)) == values:
                return
        except msgspec.ValidationError:
            pass
        reader = _Reader(type(self))
        for field, value in zip(fields_of(type(self)).values(), values, strict=True):
            force_setattr(self, field.name, reader.value(value, field.forms, field, field.name))

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with changes given as plain data. Tables merge; lists are replaced."""
        return from_table(type(self), changes, self)


AnyPart = TypeVar("AnyPart", bound=Part)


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
    def forms(self) -> "Forms":
        return _forms(self.type)

    @cached_property
    def part(self) -> type[Part] | None:
        """The group of fields that this one holds, if it does."""
        return next(iter(self.forms.parts), None)

    @cached_property
    def choices(self) -> tuple[str, ...]:
        """The words that the field, or each item of its list, may be."""
        return (self.forms.item or self.forms).words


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


@dataclass
class Forms:
    """What an annotation allows, with its unions taken apart."""

    plain: tuple[Any, ...] = ()  # of bool, int, float, str, NoneType and Any
    words: tuple[str, ...] = ()
    parts: tuple[type[Part], ...] = ()
    item: "Forms | None" = None  # of a list's items
    length: int | None = None  # of that list, if it is fixed
    entry: "Forms | None" = None  # of a table's values


def _options(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _forms(annotation: Any) -> Forms:
    forms = Forms()
    for option in _options(annotation):
        origin, inner = get_origin(option), get_args(option)
        if origin is Literal:
            forms.words += inner
        elif origin is tuple:
            forms.item, forms.length = _forms(inner[0]), None if inner[-1] is ... else len(inner)
        elif origin is dict:
            forms.entry = _forms(inner[1])
        elif issubclass(option, Part):
            forms.parts += (option,)
        else:
            forms.plain += (option,)
    return forms


# Reading


def read_toml(path: str | PathLike[str]) -> dict[str, Any]:
    """A TOML file as editors save it, with or without a byte-order mark."""
    import tomllib

    file = Path(path)
    if file.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{file}: it is over the limit of {MAX_FILE_BYTES >> 20} MB.")
    try:
        text = file.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise InputError(f"{file}: it is not UTF-8 text; save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        problem = f"{file}: it is not valid TOML: {error}"
        if place := re.search(r"at line (\d+), column", str(error)):
            # Quoted, a line shows what an editor hides, such as a no-break space.
            line = text.split("\n")[int(place[1]) - 1]
            problem += f", in {_shown(line)}"
        raise InputError(f"{problem}.") from None


def from_table(
    part: type[AnyPart],
    table: Mapping[str, Any],
    base: AnyPart | None = None,
    *,
    other_keys: Sequence[str] = (),
    heading: str = "",
) -> AnyPart:
    """Make a part from plain data. What `table` leaves out is as in `base`, or else the default.

    `other_keys` are those that the caller reads itself, such as `PARENT`. `heading` is the start of
    the table's headings in its file, such as "bolt.".
    """
    return _Reader(part, other_keys, heading).table(part, table, "", base)


def parse_text(field: Field, text: str, name: str | None = None) -> Any:
    """The checked value of what was typed into a form. No text gives the field's default.

    Values are written as in TOML, but words need no quotes and lists no brackets. A number may have
    its unit and a decimal comma. A refusal calls the field `name`, if that is given.

    >>> place = Field("muzzle", tuple[float, float, float], None, "", "m", -9, 9)
    >>> parse_text(place, "0, 1.5, .5")
    (0.0, 1.5, 0.5)
    """
    name, text = name or field.name, text.strip()
    if not text:
        if field.default is msgspec.NODEFAULT:
            raise InputError(f"{name} is missing; use {_wanted(field.forms, field, None)}.")
        return field.default
    value = text if field.type is str else _typed_value(text, field.forms, field, name)
    return _Reader(field.part or Part).value(value, field.forms, field, name)


def _typed_value(text: str, forms: Forms, field: Field, name: str) -> Any:
    import tomllib

    if forms.item and "," in text and not text.startswith("["):
        return [_typed_value(word.strip(), forms.item, field, name) for word in text.split(",")]
    if bool in forms.plain and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if {int, float} & {*(forms.item or forms).plain}:
        text = (
            plain_colour(text) if field.high == 0xFFFFFF else plain_number(text, field.unit, name)
        )
    try:
        (value,) = tomllib.loads(f"value = {text}").values()
    except (ValueError, RecursionError):
        try:
            value = float(text)  # TOML refuses .5, 5. and 05
        except ValueError:
            value = text
    if forms.item and not isinstance(value, list | bool):
        return [value]
    return value


class _Reader(NamedTuple):
    """Checks values against declarations, and gives them the declared types."""

    root: type[Part]  # where a field that was put in the wrong table is looked for
    other_keys: Sequence[str] = ()
    heading: str = ""

    def table(self, part: type[AnyPart], table: Any, path: str, base: Any = None) -> AnyPart:
        if not isinstance(table, Mapping):
            raise InputError(f"{path or 'it'} is {_shown(table)}; use a table of fields.")
        fields, prefix = fields_of(part), f"{path}." if path else ""
        values = asdict(base) if isinstance(base, part) else {}
        other_keys = () if path else self.other_keys
        for name, value in table.items():
            if name in fields:
                field = fields[name]
                values[name] = self.value(
                    value, field.forms, field, prefix + name, values.get(name)
                )
            elif name not in other_keys:
                advice = self._place_of(name) or suggestion(name, [*fields, *other_keys])
                raise InputError(f"there is no field {f'{prefix}{name}'!r}; {advice}")
        for field in _required(part):
            if field.name not in values:
                wanted = _wanted(field.forms, field, None)
                raise InputError(f"{prefix}{field.name} is missing; use {wanted}.")
        return part(**values)

    def value(self, value: Any, forms: Forms, field: Field, path: str, base: Any = None) -> Any:
        """`forms` are the field's, or those of an item in it. `base` is its old value."""
        if Any in forms.plain:
            return value
        if hasattr(value, "tolist"):  # NumPy's arrays and numbers
            value = value.tolist()
        if value is None or isinstance(value, bool):
            if type(value) in forms.plain:
                return value
        elif isinstance(value, (int, float)):
            if field.low <= value <= field.high:
                if float in forms.plain:
                    # Only a field that allows inf lets so large a whole number get here.
                    return float(value) if abs(value) < 1e308 else math.inf * _sign(value)
                if int in forms.plain and value % 1 == 0:
                    return int(value)
        elif isinstance(value, str):
            if str in forms.plain or value in forms.words:
                return value
            if forms.words:
                advice = suggestion(value, forms.words)
                raise InputError(f"{path} cannot be {_shown(value)}; {advice}")
            if forms.item and _takes_words(forms.item):  # a lone word stands for a list of one
                return self._list([value], forms.item, field, path)
        elif isinstance(value, Part):
            if isinstance(value, forms.parts):
                return value
            if len(forms.parts) == 1 and issubclass(forms.parts[0], type(value)):
                return forms.parts[0](**asdict(value))  # such as a Figure for a Shooter
        elif isinstance(value, Mapping):
            if forms.parts:
                return self.table(forms.parts[0], value, path, base)
            if forms.entry:
                return {**(base or {}), **self._entries(value, forms.entry, field, path)}
            if forms.item and forms.item.parts:
                raise InputError(
                    f"{path} is a list; head each entry with [[{self.heading}{path}]]."
                )
        elif isinstance(value, Sequence | set | frozenset):
            fits = forms.length in (None, len(value))
            if forms.item and fits:
                return self._list(list(value), forms.item, field, path)
        _refuse(value, forms, field, path)

    def _entries(self, table: Mapping[Any, Any], forms: Forms, field: Field, path: str) -> Any:
        entries = {}
        for name, value in table.items():
            if not isinstance(name, str):
                raise InputError(f"{path} has the key {_shown(name)}; use a word.")
            entries[name] = self.value(value, forms, field, f"{path}.{name}")
        return entries

    def _list(self, items: list[Any], forms: Forms, field: Field, path: str) -> tuple[Any, ...]:
        parts = forms.parts
        if parts:
            noun = _singular(path)
            return tuple(
                _listed_part(item, parts, f"{noun} {number}")
                for number, item in enumerate(items, 1)
            )
        return tuple(self.value(item, forms, field, f"an entry of {path}") for item in items)

    def _place_of(self, name: str) -> str | None:
        path = next(_paths_to(name, self.root), None)
        return path and f"did you mean {path!r}?"


def _listed_part(item: Any, parts: tuple[type[Part], ...], label: str) -> Part:
    """One entry of a list. Where it can be one of several parts, its tag says which."""
    if isinstance(item, parts):
        return item
    if not isinstance(item, Mapping):
        raise InputError(f"{label} is {_shown(item)}; use a table of fields.")
    with located(label):
        key = parts[0].__struct_config__.tag_field
        if key is None:
            return from_table(parts[0], item)
        by_tag = {str(part.__struct_config__.tag): part for part in parts}
        if key not in item:
            raise InputError(f"{key} is missing; use one of {', '.join(by_tag)}.")
        if str(item[key]) not in by_tag:
            advice = suggestion(item[key], by_tag)
            raise InputError(f"{key} cannot be {_shown(item[key])}; {advice}")
        return from_table(by_tag[item[key]], item, other_keys=[key])


@cache
def _required(part: type[Part]) -> list[Field]:
    return [field for field in fields_of(part).values() if field.default is msgspec.NODEFAULT]


def _takes_words(forms: Forms) -> bool:
    return str in forms.plain or bool(forms.words)


def _sign(number: float) -> int:
    return 1 if number > 0 else -1


def _paths_to(name: str, part: type[Part]) -> Iterator[str]:
    fields = fields_of(part)
    if name in fields:
        yield name
    for field in fields.values():
        if field.part:
            yield from (f"{field.name}.{path}" for path in _paths_to(name, field.part))


# Messages


def _refuse(value: Any, forms: Forms, field: Field, path: str) -> NoReturn:
    wanted = _wanted(forms, field, value)
    if isinstance(value, str) and re.fullmatch(r"-?[\d.]+|true|false", value):
        wanted += ", without quotes"
    elif isinstance(value, str) and int in forms.plain and plain_colour(value) != value:
        wanted = f"{plain_colour(value)}, without quotes"
    raise InputError(f"{path} is {_shown(value)}; use {wanted}.")


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return "a table"
    if isinstance(value, Part):
        return f"a {type(value).__name__}"
    if isinstance(value, int) and abs(value) > 10**LONGEST_SHOWN:
        return "too large"
    text = repr(value) if isinstance(value, str) else str(value)
    return text if len(text) <= LONGEST_SHOWN else f"{text[:LONGEST_SHOWN]}..."


def _wanted(forms: Forms, field: Field, given: Any) -> str:
    ways = []
    if bool in forms.plain:
        ways.append("true or false")
    if float in forms.plain:
        ways.append(f"a number{_limits(field, given)}")
    elif int in forms.plain:
        ways.append(f"a whole number{_limits(field, given)}")
    if str in forms.plain:
        ways.append("text")
    if forms.words:
        ways.append(f"one of {', '.join(forms.words)}")
    if forms.parts:
        ways.append("a table of fields")
    if forms.entry:
        ways.append("a table of names and values")
    if forms.length:
        ways.append(f"a list of {forms.length} numbers")
    elif forms.item:
        ways.append("a list of words" if _takes_words(forms.item) else "a list")
    return ", or ".join(ways)


def _limits(field: Field, given: Any) -> str:
    """Leaves out the limits that all fields have, unless the value given is past them."""
    huge = isinstance(given, int | float) and abs(given) > LARGEST
    has_low = math.isfinite(field.low) and (huge or field.low != -LARGEST)
    has_high = math.isfinite(field.high) and (huge or field.high != LARGEST)
    low, high = (f"{limit:,}".removesuffix(".0") for limit in (field.low, field.high))
    unit = f" {field.unit}" if field.unit else ""
    if has_low and has_high:
        return f" from {low} to {high}{unit}"
    if has_low:
        return f" from {low}{unit} up"
    return f" up to {high}{unit}" if has_high else ""


def _singular(plural: str) -> str:
    """
    >>> [_singular(name) for name in ("enemies", "boxes", "slopes")]
    ['enemy', 'box', 'slope']
    """
    if plural.endswith("ies"):
        return f"{plural[:-3]}y"
    return re.sub(r"(?<=x)es$|s$", "", plural)


# The quick screen

_SCREENS: dict[type[Part], type[msgspec.Struct]] = {}


def _are_defaults(values: tuple[Any, ...], defaults: tuple[Any, ...]) -> bool:
    return len(values) == len(defaults) and all(map(operator.is_, values, defaults))


def _screen_for(part: type[Part]) -> type[msgspec.Struct]:
    """A type that msgspec can check a part's values against, with the limits as its constraints."""
    fields = [(name, _constrained(field.type, field)) for name, field in fields_of(part).items()]
    return msgspec.defstruct(f"{part.__name__}Screen", fields, array_like=True, gc=False)


def _constrained(annotation: Any, field: Field) -> Any:
    if annotation in (int, float):
        limits = {"ge": field.low, "le": field.high}
        finite = {name: annotation(limit) for name, limit in limits.items() if math.isfinite(limit)}
        return Annotated[annotation, msgspec.Meta(**finite)]
    origin = get_origin(annotation)
    if origin not in (tuple, dict, Union, UnionType):
        return annotation
    inner = tuple(_constrained(argument, field) for argument in get_args(annotation))
    return origin[inner] if origin in (tuple, dict) else reduce(operator.or_, inner)
