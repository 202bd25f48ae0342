"""Reading spells, items, behaviours, weapons and enemies from their tables."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from arcshot.errors import InputError
from arcshot.souls import games, references
from arcshot.souls.casts import grouping
from arcshot.souls.casts.firer import Cast, Firer, Ref
from arcshot.souls.casts.grouping import CHARGED, FREE, USUAL, Slot
from arcshot.souls.casts.words import PLURALS
from arcshot.souls.links import Links
from arcshot.souls.tables.table import Row, Table

BEHAVIOUR_FIELD, VARIATION_FIELD = "behaviorId", "behaviorVariationId"
FAMILY = 100  # a weapon takes the moves that its variation lacks from the round one below it

_BY_VARIATION = ("weapon", "enemy")
_COSTS = {0: USUAL, 1: CHARGED, 2: FREE}  # by consumeType
_FLAT_ATTACKS = ("atkPhys", "atkMag", "atkFire", "atkThun", "atkDark")
_EFFECT_FIELDS = ("spEffectIDForShooter", *(f"spEffectId{number}" for number in range(5)))
_ITEM_FIELD = re.compile(r"(level\d)?_?(itemConfer)?.*?(_1)?")


class Reader:
    """It reads whole columns once, so that listing every firer is quick."""

    def __init__(self, links: Links) -> None:
        self._links, self._source = links, links.source
        self._columns: dict[tuple[str, int], dict[str, list[int]]] = {}
        self._labels: dict[str, list[str]] = {}  # of the tables that are read whole
        self._rows_by_variation: dict[str, dict[int, list[int]]] = {}

    def tables(self, kind: str) -> list[Table]:
        """Those that hold this kind of firer. The player's comes first."""
        names = {
            "spell": [games.MAGIC],
            "item": [games.GOODS],
            "weapon": [games.WEAPONS],
            "enemy": [games.ENEMIES],
            "behaviour": list(games.BEHAVIOURS.values()),
        }[kind]
        tables = [table for table in map(self._source.table, names) if table is not None]
        return [table for table in tables if table.built_in.fields]  # Bloodborne's Magic is unused

    def require_tables(self, kind: str) -> list[Table]:
        if tables := self.tables(kind):
            return tables
        if kind == "spell" and self._source.magic is not None:
            raise InputError(f"{self._source.game.title} has no spells; try item: or weapon:.")
        raise InputError(f"this source has no {PLURALS[kind]}; open the game's whole archive.")

    def all(self, kind: str) -> Iterator[Firer]:
        for table in self.tables(kind):
            self._labels[table.name] = self._source.labels_of(table)
            if kind in _BY_VARIATION:
                places = [self._namesake(table, rows) for rows in self._variations(table).values()]
            else:
                firsts = table.index_of(np.unique(table.ids)).tolist()
                places = [place for place in firsts if self._refs(table, place)]
            for place in places:
                firer = self.read(kind, table, place)
                if firer.refs:
                    yield firer

    def read(self, kind: str, table: Table, place: int) -> Firer:
        row_id = int(table.ids[place])
        word = f"{kind}:{row_id}"
        left_out: dict[int, str] = {}
        is_held = False
        if kind in _BY_VARIATION:
            refs = self._moves(kind, table.row_at(place)[VARIATION_FIELD])
            slots = {str(ref.row): [ref.slot] for ref in refs}
        else:
            refs = self._refs(table, place)
            if kind == "spell" and refs and refs[0].table == table.name:
                row = table.row_at(place)
                is_held = _built_in(row, "consumeLoopMP_forMenu") > 0
                slots, left_out = grouping.group(
                    self._slots(row, refs),
                    is_held=is_held,
                    can_charge=_built_in(row, "mp_charge") > 0,
                )
            else:
                slots = {_cast_name(kind, ref.field): [ref.slot] for ref in refs}
        by_slot = {ref.slot: ref for ref in refs}
        casts = [
            Cast(name, f"{word}:{name}", tuple(by_slot[number] for number in numbers))
            for name, numbers in slots.items()
            if by_slot[numbers[0]].bullet in self._bullet_ids
        ]
        return Firer(
            kind=kind,
            table=table.name,
            id=row_id,
            name=self._glossed(kind, self._name(table, place), casts)
            or self._borrowed_name(kind, casts),
            side=self._side(kind, table, refs),
            refs=tuple(refs),
            casts=tuple(casts),
            left_out=left_out,
            strikes=any(ids[place] >= 0 for ids in self._named(table, references.ATTACK).values()),
            is_held=is_held,
            aliases=self._aliases(table, place) if refs and kind in _BY_VARIATION else (),
        )

    def _name(self, table: Table, place: int) -> str:
        if table.name in self._labels:
            return self._labels[table.name][place]
        return self._source.label(int(table.ids[place]), table.name)

    def _glossed(self, kind: str, name: str, casts: list[Cast]) -> str:
        """Not an enemy's or a behaviour's, since an enemy who throws a Molotov is none."""
        if kind not in ("item", "weapon") or not casts:
            return name
        return self._source.glossed_by_bullet(name, casts[0].refs[0].bullet)

    def _borrowed_name(self, kind: str, casts: list[Cast]) -> str:
        """Many users have names for bullets only, and a spell's first bullet has the spell's."""
        if kind in _BY_VARIATION or not casts:
            return ""
        return self._source.label(casts[0].refs[0].bullet)

    def _side(self, kind: str, table: Table, refs: list[Ref]) -> str:
        if kind == "behaviour" and self._source.game.has_one_behaviour_table:
            present = [ref.bullet for ref in refs if ref.bullet in self._source.bullets]
            return self._links.side(present[0]) if present else "pc"
        return "npc" if table.name in (games.ENEMIES, games.BEHAVIOURS["npc"]) else "pc"

    def _named(self, table: Table, category: int) -> dict[str, list[int]]:
        key = table.name, category
        if key not in self._columns:
            columns = references.columns(table, category)
            self._columns[key] = {field: ids.tolist() for field, ids in columns}
        return self._columns[key]

    def _refs(self, table: Table, place: int) -> list[Ref]:
        named = self._named(table, references.BULLET)
        if table.built_in.find(BEHAVIOUR_FIELD):  # Demon's Souls' spells and items
            behaviours = self._source.behaviours.get("npc")
            behaviour = table.row_at(place)[BEHAVIOUR_FIELD]
            if behaviours is not None and behaviour in behaviours:
                return self._refs(behaviours, behaviours[behaviour].index)
        return [
            Ref(slot, table.name, int(table.ids[place]), field, ids[place])
            for slot, (field, ids) in enumerate(named.items(), 1)
            if ids[place] >= 0
        ]

    def _slots(self, spell: Row, refs: list[Ref]) -> list[Slot]:
        slots = [self._bullet_slot(ref, _cost(spell, ref.slot)) for ref in refs]
        for number, ids in enumerate(self._named(spell.table, references.ATTACK).values(), 1):
            if ids[spell.index] >= 0:
                slots.append(Slot(number, _cost(spell, number)))
        return sorted(slots, key=lambda slot: slot.number)

    def _bullet_slot(self, ref: Ref, cost: str) -> Slot:
        bullets = self._source.bullets
        if ref.bullet not in self._bullet_ids:
            return Slot(ref.slot, cost, ref.bullet)
        chain = self._links.chain(ref.bullet)
        attacks = [attack for row_id in chain if (attack := self._links.attack(row_id, "pc"))]
        strengths = [sum(attack.get(field, 0) for field in _FLAT_ATTACKS) for attack in attacks]
        return Slot(
            ref.slot,
            cost,
            ref.bullet,
            chain=frozenset(chain),
            attacks=frozenset(attack.id for attack in attacks),
            strength=max(strengths, default=0),
            acts=bool(attacks) or not self._with_effects.isdisjoint(chain),
            is_seen=any(bullets[row_id]["sfxId_Bullet"] > 0 for row_id in chain),
        )

    @cached_property
    def _bullet_ids(self) -> set[int]:
        return set(self._source.bullets.ids.tolist())

    @cached_property
    def _with_effects(self) -> set[int]:
        bullets = self._source.bullets
        has_effect = np.any([bullets.column(field, 0) > 0 for field in _EFFECT_FIELDS], axis=0)
        return set(bullets.ids[has_effect].tolist())

    def _moves(self, kind: str, variation: int) -> list[Ref]:
        """The bullets of a weapon's or an enemy's behaviours. Variation 0 is everybody's."""
        is_own = kind == "weapon" and not self._source.game.has_one_behaviour_table
        table = self._source.behaviours.get("pc" if is_own else "npc")
        if table is None or variation <= 0:
            return []
        moves = self._behaviours[table.name]
        inherited = variation - variation % FAMILY if kind == "weapon" else variation
        places = (moves.get(inherited, {}) | moves.get(variation, {})).values()
        refs = [ref for place in sorted(places) for ref in self._refs(table, place)]
        return [
            Ref(slot, ref.table, ref.row, ref.field, ref.bullet) for slot, ref in enumerate(refs, 1)
        ]

    @cached_property
    def _behaviours(self) -> dict[str, dict[int, dict[int, int]]]:
        """Places of behaviours: by table, variation and the number that an animation calls."""
        found: dict[str, dict[int, dict[int, int]]] = {}
        for table in self._source.behaviours.values():
            moves = found[table.name] = {}
            keys = (table.column(field).tolist() for field in ("variationId", "behaviorJudgeId"))
            for place, (variation, judge) in enumerate(zip(*keys, strict=True)):
                if variation > 0:
                    moves.setdefault(variation, {}).setdefault(judge, place)
        return found

    def _variations(self, table: Table) -> dict[int, list[int]]:
        if table.name not in self._rows_by_variation:
            rows = self._rows_by_variation[table.name] = {}
            for place, variation in enumerate(table.column(VARIATION_FIELD).tolist()):
                rows.setdefault(variation, []).append(place)
        return self._rows_by_variation[table.name]

    def _namesake(self, table: Table, places: list[int]) -> int:
        """The row that stands for all of one variation: the first that has a name."""
        return next((place for place in places if self._name(table, place)), places[0])

    def _aliases(self, table: Table, place: int) -> tuple[str, ...]:
        places = self._variations(table)[table.row_at(place)[VARIATION_FIELD]]
        names = _distinct(self._name(table, other) for other in places)
        return tuple(name for name in names if name != self._name(table, place))


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))


def _built_in(row: Row, field: str, default: int = 0) -> int:
    """A field that only some games have. A folder's definitions must not change a cast."""
    return int(row[field]) if row.table.built_in.find(field) else default


def _cost(spell: Row, slot: int) -> str:
    if spell.table.built_in.find(f"consumeType{slot}"):
        return _COSTS.get(spell[f"consumeType{slot}"], FREE)
    return USUAL if _built_in(spell, f"refIdFpCost{slot}", 1) > 0 else FREE


def _cast_name(kind: str, field: str) -> str:
    """
    >>> [_cast_name("item", field) for field in ("refId", "level2RefId_1", "itemConferBulletId")]
    ['use', 'level2-second', 'allies']
    """
    if kind != "item":
        return "tap" if kind == "spell" else "use"
    found = _ITEM_FIELD.fullmatch(field)
    assert found
    level, confers, second = found.groups()
    parts = [level, confers and "allies", second and "second"]
    return "-".join(filter(None, parts)) or "use"
