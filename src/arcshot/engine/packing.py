"""Packs kinds into the kernels' tables, and checks what no single field can show."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple, NoReturn, get_args

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from arcshot.engine.events import CHANNELS, Cause
from arcshot.engine.kinds import Damage, Kind
from arcshot.engine.layout import code, dtype_of, members
from arcshot.engine.materials import declared_by, mask_of, pack_costs, with_materials
from arcshot.engine.reactions import MATERIALS, Become, Effect, Layers, Reaction, Spawn, When
from arcshot.engine.state.constants import ALL_LAYERS, MAX_LAYERS
from arcshot.engine.state.model import CurvePoint, Moment, ReactionRule, Rule
from arcshot.engine.tick_paths import choose_paths
from arcshot.errors import InputError
from arcshot.schema import Field, Part, fields_of
from arcshot.text import suggestion

MAX_POINTS = 1000  # of a curve
TRIGGERS = {one.name.lower(): 1 << one for one in (*Cause, *Moment)}
TRIGGERS["end"] = (2 << Cause.DETONATED) - 1
MATERIAL_FIELDS = ("passes", "materials")  # written as layers are, but their names are materials


class LayerNames:
    """Gives each layer a bit as it is first named."""

    def __init__(self, names: Iterable[str] = ("default",)) -> None:
        self.names = list(names)

    def mask(self, layers: bool | str | Iterable[str]) -> int:
        if isinstance(layers, bool | np.bool_):
            return ALL_LAYERS if layers else 0
        many = isinstance(layers, Iterable) and not isinstance(layers, str)
        given: list[Any] = list(layers) if many else [layers]
        if not all(isinstance(name, str) for name in given):
            raise InputError(f"layers are named by words, not {layers!r}.")
        wanted = dict.fromkeys(given)
        names = self.names + [name for name in wanted if name not in self.names]
        if len(names) > MAX_LAYERS:
            raise InputError(f"{names[-1]!r} is a layer too many; a world has {MAX_LAYERS}.")
        self.names = names
        return sum(1 << names.index(name) for name in wanted)


class Tables(NamedTuple):
    rules: NDArray[Any]
    reactions: NDArray[Any]
    points: NDArray[Any]
    channels: tuple[str, ...]
    materials: tuple[str, ...]


class _Names(NamedTuple):
    """What words are numbered by."""

    layers: LayerNames
    materials: tuple[str, ...]


class _Rows(NamedTuple):
    """Parts of one type, and what to call each in a complaint."""

    parts: Sequence[Any]
    labels: Sequence[str]
    prefix: str = ""

    def refuse(self, row: int, field: str, complaint: str) -> NoReturn:
        raise InputError(f"{self.labels[row]}: {self.prefix}{field} {complaint}")


def _mask(words: Iterable[str], bits: Mapping[str, int]) -> int:
    mask = 0
    for word in words:
        mask |= bits[word]
    return mask


def _encode_words(field: Field, value: Any, names: _Names) -> int:
    if field.name in MATERIAL_FIELDS:
        return mask_of(value, names.materials)
    if field.type == Layers:
        return names.layers.mask(value)
    if isinstance(value, tuple):
        return _mask(value, TRIGGERS)
    return code(value)


def _words(rows: _Rows, field: Field, values: Sequence[Any], names: _Names) -> list[int]:
    encoded = {}
    for value in dict.fromkeys(values):
        try:
            encoded[value] = _encode_words(field, value, names)
        except InputError as error:
            rows.refuse(values.index(value), field.name, f"is wrong: {error}")
    return list(map(encoded.__getitem__, values))


def _numbers(values: list[Any]) -> NDArray[np.float64]:
    numbers = np.array(values, np.float64)  # None becomes NaN
    # Larger than this means endless wherever a field allows it.
    return np.where(np.abs(numbers) > 1e30, np.copysign(np.inf, numbers), numbers)


def _distinct(rows: _Rows, values: Sequence[Any], prefix: str) -> tuple[_Rows, NDArray[np.intp]]:
    """Each object once, in order, and which each row has. Most kinds share most of their parts."""
    firsts: dict[int, int] = {}
    first_rows = np.array(list(map(firsts.setdefault, map(id, values), count())), np.intp)
    chosen = list(firsts.values())
    distinct = _Rows([values[row] for row in chosen], [rows.labels[row] for row in chosen], prefix)
    return distinct, np.searchsorted(chosen, first_rows)


def _columns(part: type[Part], parts: Sequence[Any]) -> dict[str, tuple[Any, ...]]:
    """The values of each field. A subclass's own fields come last, and are left out."""
    names = part.__struct_fields__
    columns = zip(*map(astuple, parts), strict=False) if parts else [()] * len(names)
    return dict(zip(names, columns, strict=False))


def _as_bytes(records: NDArray[Any]) -> NDArray[np.void]:
    """NumPy copies records a field at a time, and these at one go."""
    return records.view(f"V{records.itemsize}")


def _pack(table: NDArray[Any], part: type[Part], rows: _Rows, names: _Names) -> None:
    numbers: dict[str, Sequence[Any]] = {}  # converted together, which is quicker for a few kinds
    for name, values in _columns(part, rows.parts).items():
        if name not in members(part):
            continue
        field = fields_of(part)[name]
        if field.part:
            distinct, places = _distinct(rows, values, f"{rows.prefix}{name}.")
            packed = np.zeros(len(distinct.parts), dtype_of(field.part))
            _pack(packed, field.part, distinct, names)
            _as_bytes(table[name])[:] = _as_bytes(packed)[places]
        elif field.choices or field.type == Layers:
            table[name] = _words(rows, field, values, names)
        else:
            numbers[name] = values
    for name, column in zip(numbers, _numbers(list(numbers.values())), strict=True):
        table[name] = column


def _pack_damage(rules: NDArray[Any], kinds: _Rows) -> tuple[str, ...]:
    rows, places = _distinct(kinds, [kind.damage for kind in kinds.parts], "")
    damages = [_as_channels(damage) for damage in rows.parts]
    # Damages that name the same channels are checked once, and packed together.
    alike = defaultdict(list)
    for row, damage in enumerate(damages):
        alike[tuple(damage.extras), tuple(damage.amounts), tuple(damage.falloff)].append(row)
    channels: dict[str, int] = {}
    packed = {name: np.zeros((len(damages), CHANNELS)) for name in ("amounts", "falloff")}
    packed["extras"] = packed["amounts"]
    summed = np.zeros(len(damages), np.int64)
    for group in alike.values():
        first = damages[group[0]]
        _add_channels(channels, first, rows, group[0])
        summed[group] = sum(1 << channels[name] for name in first.amounts)
        for field, table in packed.items():
            if columns := [channels[name] for name in getattr(first, field)]:
                values = [list(getattr(damages[row], field).values()) for row in group]
                table[np.ix_(group, columns)] = values
    rules["amounts"], rules["falloffs"] = packed["amounts"][places], packed["falloff"][places]
    rules["summed"], rules["channel_count"] = summed[places], len(channels)
    return tuple(channels)


def _as_channels(damage: float | Damage) -> Damage:
    if isinstance(damage, Damage):
        return damage
    return Damage(amounts={"damage": damage} if damage else {})


def _add_channels(channels: dict[str, int], damage: Damage, rows: _Rows, row: int) -> None:
    for name in sorted(damage.amounts.keys() & damage.extras.keys()):
        rows.refuse(row, f"damage channel {name!r}", "is in both amounts and extras; keep one.")
    carried = damage.extras | damage.amounts
    for name in (*carried, *damage.falloff):
        if name not in carried:
            advice = suggestion(name, carried) if carried else "give it an amount."
            rows.refuse(row, "damage.falloff", f"names no channel {name!r}; {advice}")
        if channels.setdefault(name, len(channels)) >= CHANNELS:
            rows.refuse(row, f"damage channel {name!r}", f"is over the limit of {CHANNELS}.")


def _check_curve(rows: _Rows, row: int, field: str) -> None:
    motion = rows.parts[row].motion
    points, earlier, name = getattr(motion, field), 0.0, f"motion.{field}"
    if len(points) > MAX_POINTS:
        rows.refuse(row, name, f"has {len(points)} points; use {MAX_POINTS} at most.")
    for age, value in points:
        if age < earlier:
            advice = "give [age, value] points, with ages that rise from 0"
            rows.refuse(row, name, f"has the age {age:g} after {earlier:g}; {advice}.")
        if value < 0 and field == "speed_curve" and not motion.orbit:
            rows.refuse(row, name, f"has the speed {value:g}; only an orbit's can be negative.")
        earlier = age


def _pack_curves(rules: NDArray[Any], rows: _Rows) -> NDArray[Any]:
    points: list[tuple[float, float]] = []
    for span, field in (("speeds", "speed"), ("turns", "turn")):
        for row, curve in enumerate(map(attrgetter(f"motion.{field}_curve"), rows.parts)):
            if curve:
                _check_curve(rows, row, f"{field}_curve")
                rules[span][row] = (len(points), len(curve))
                points += curve
                # A point at age 0 replaces the plain field.
                rules["motion"][field][row] = dict(curve).get(0, rules["motion"][field][row])
    return np.array(points, dtype_of(CurvePoint))


def _check_spawn(rows: _Rows, row: int, kinds: Mapping[str, Kind]) -> None:
    spawn = rows.parts[row]
    if spawn.kind not in kinds:
        rows.refuse(row, "kind", f"{spawn.kind!r} is unknown; {suggestion(spawn.kind, kinds)}")
    if isinstance(spawn, Become):
        return
    if spawn.speed_jitter and spawn.speed is None and not spawn.inherit_speed:
        rows.refuse(row, "speed_jitter", "has nothing to add to; set speed or inherit_speed.")


def _pack_reactions(rules: NDArray[Any], kinds: Mapping[str, Kind], names: _Names) -> Any:
    owners = [(name, at) for name, kind in kinds.items() for at in range(len(kind.reactions))]
    rows = _Rows(
        [kinds[name].reactions[at] for name, at in owners],
        [f"kind {name!r}, reaction {at + 1}" for name, at in owners],
    )
    table = np.zeros(len(owners), dtype_of(ReactionRule))
    index_of = {name: index for index, name in enumerate(kinds)}
    for row, reaction in enumerate(rows.parts):
        if isinstance(reaction, Spawn | Become):
            _check_spawn(rows, row, kinds)
    for name, field in fields_of(When).items():
        values = [getattr(reaction, name) for reaction in rows.parts]
        table["triggers" if name == "when" else name] = _words(rows, field, values, names)
    for row in np.flatnonzero(table["triggers"] & TRIGGERS["launch"]).tolist():
        if not isinstance(rows.parts[row], Effect):
            rows.refuse(row, "when", "can be 'launch' only for an effect.")
    table["index"] = [at for _, at in owners]
    table["child"] = [index_of[one.kind] if hasattr(one, "kind") else -1 for one in rows.parts]
    for part in filter({*map(type, rows.parts)}.__contains__, get_args(Reaction)):
        chosen = [row for row, reaction in enumerate(rows.parts) if type(reaction) is part]
        packed = np.zeros(len(chosen), dtype_of(part))
        these = _Rows([rows.parts[row] for row in chosen], [rows.labels[row] for row in chosen])
        _pack(packed, part, these, names)
        _as_bytes(table[part.__struct_config__.tag])[chosen] = _as_bytes(packed)
        table["do"][chosen] = code(part.__struct_config__.tag)
    rules["reaction_count"] = [len(kind.reactions) for kind in kinds.values()]
    rules["first_reaction"] = np.cumsum(rules["reaction_count"]) - rules["reaction_count"]
    owner_rows = np.repeat(np.arange(len(rules)), rules["reaction_count"])
    np.bitwise_or.at(rules["triggers"], owner_rows, table["triggers"])
    rules["becomes"][owner_rows[table["do"] == code("become")]] = True
    return table


def pack(
    kinds: Mapping[str, Kind], layers: LayerNames, materials: tuple[str, ...] = MATERIALS
) -> Tables:
    """Raises InputError for fields that disagree, and for too many layers or channels."""
    for name, kind in kinds.items():
        if not isinstance(kind, Kind):
            raise InputError(f"kind {name!r} is {kind!r}, not a Kind; `kinds_from` reads tables.")
        if not isinstance(name, str):
            raise InputError(f"kinds are named by strings, not by {name!r}.")
    rows = _Rows(list(kinds.values()), [f"kind {name!r}" for name in kinds])
    rules = np.zeros(len(kinds), dtype_of(Rule))
    names = _Names(layers, with_materials(materials, declared_by(kinds)))
    _pack(rules, Kind, rows, names)
    pack_costs(rules, kinds, names.materials)
    channels = _pack_damage(rules, rows)
    points = _pack_curves(rules, rows)
    reactions = _pack_reactions(rules, kinds, names)
    choose_paths(rules)
    return Tables(rules, reactions, points, channels, names.materials)


class PackedKinds(Mapping[str, Kind]):
    """Kinds that are packed once, however many worlds are made of them."""

    def __init__(self, kinds: Mapping[str, Kind]) -> None:
        self.kinds, self.layers = dict(kinds), LayerNames()
        self.tables = pack(self.kinds, self.layers)

    def __getitem__(self, name: str) -> Kind:
        return self.kinds[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.kinds)

    def __len__(self) -> int:
        return len(self.kinds)
