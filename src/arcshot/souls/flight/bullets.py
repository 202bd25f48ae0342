"""Some rows of a source with their chains and attacks, read once and translated on demand."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from arcshot.engine.kind_files import dump_kinds
from arcshot.engine.kinds import Kind
from arcshot.errors import InputError
from arcshot.souls.flight.assumptions import Reading
from arcshot.souls.flight.children import conditions_of
from arcshot.souls.flight.contact import wards_of
from arcshot.souls.flight.damage import DAMAGE_FIELDS, NO_ATTACK, damage_of
from arcshot.souls.flight.launch import POSTURES, places_of
from arcshot.souls.flight.rows import RETURNS, AttackRow, BulletRow, fetch
from arcshot.souls.flight.rulebook import Rulebook, TableFacts
from arcshot.souls.flight.translation import PartBuilder, Translation
from arcshot.souls.links import DUMMY_ATTACKS, SIDES, Links
from arcshot.souls.tables.source import Source
from arcshot.souls.tables.table import Table

# They change flight in the game when they are not 0, and nothing here.
UNSIMULATED_FIELDS = (
    "isUseBulletWallFilter",
    "lockShootCorrectionAng",
    "followOffset_BaseHeight",
    "followOffset_Radius",
)
# They ask for what every row gets here: a lock cone around the parent's direction, a volley of
# `numShoot` whatever the caster's attributes, and no test for a wall between shooter and muzzle.
ALWAYS_MET_FIELDS = (
    "isCheckWall_byCenterRay",
    "isUseParentAngForlockShootLimitAng",
    "isNonDependenceMagicForFunnleNum",
)

_TOUCHES_NOBODY = AttackRow(opposeTarget=0)


class Setting(NamedTuple):
    row: int
    field: str
    value: float


class Bullets:
    """The rows `ids`, or all, and everything that descends from them.

    `shooter`, "pc" or "npc", picks one attack table for all. Without it each row has its own
    side's. Later edits of the source are not seen.
    """

    def __init__(
        self, source: Source, ids: Iterable[int] | None = None, shooter: str | None = None
    ) -> None:
        if shooter not in (None, *SIDES):
            raise InputError(f"the shooter is pc or npc, not {shooter!r}.")
        self.source, self._table, self._links = source, source.bullets.copy(), Links(source)
        self.ids: list[int] = (
            np.unique(self._table.ids).tolist() if ids is None else self._links.chain(*ids)
        )
        places = self._table.index_of(self.ids)
        rows, spoilt = fetch(self._table, places, BulletRow)
        self.rows: dict[int, BulletRow] = dict(zip(self.ids, rows, strict=True))
        # Rows that hold a NaN or an infinity, and the complaint about each.
        self.faults = {int(self._table.ids[at]): _complaint(self._table, at) for at in spoilt}
        if shooter:
            self.sides = dict.fromkeys(self.ids, shooter)
        else:
            sides = [SIDES[side] for side in self._links.attack_sides[places]]
            self.sides = dict(zip(self.ids, sides, strict=True))
        # A dummy attack carries nothing, but still says whom the bullet touches.
        self._attacks_and_dummies = dict(self._fetch_attacks())
        self.attacks = {
            row_id: attack
            for row_id, attack in self._attacks_and_dummies.items()
            if self._attacks_with(row_id)
        }
        self._facts = TableFacts.of(source)
        self._damages = PartBuilder(damage_of, DAMAGE_FIELDS, Rulebook(self._facts, Reading()))

    def _fetch_attacks(self) -> Iterator[tuple[int, AttackRow]]:
        """Each row's attack, dummies included, where the source has it."""
        for side in SIDES:
            table = self.source.attacks.get(side)
            users = [
                row_id
                for row_id, row in self.rows.items()
                if self.sides[row_id] == side and row.atkId_Bullet >= 0
            ]
            if table is None or not users:
                continue
            places = table.index_of([self.rows[user].atkId_Bullet for user in users])
            distinct = np.flatnonzero(np.bincount(places[places >= 0]))
            attacks, spoilt = fetch(table, distinct, AttackRow)
            found = dict(zip(distinct.tolist(), attacks, strict=True))
            for user, place in zip(users, places.tolist(), strict=True):
                if place in spoilt:
                    self.faults.setdefault(user, _complaint(table, place))
                elif place >= 0:
                    yield user, found[place]

    def _attacks_with(self, row_id: int) -> bool:
        attack = self.rows[row_id].atkId_Bullet
        return attack >= 0 and attack not in DUMMY_ATTACKS

    def touching_attack(self, row_id: int) -> AttackRow:
        """The attack, or the dummy, that says whom the row's bullet touches."""
        if row_id in self._attacks_and_dummies:
            return self._attacks_and_dummies[row_id]
        if self.rows[row_id].atkId_Bullet in self.source.game.flight.attacks_that_touch_nobody:
            return _TOUCHES_NOBODY
        return NO_ATTACK

    def lacks_attack(self, row_id: int) -> bool:
        """Whether the row names a real attack that the source does not have."""
        return self._attacks_with(row_id) and row_id not in self.attacks

    @cached_property
    def unflyable(self) -> dict[int, str]:
        """The rows whose chain holds a fault, each with a complaint. They get no kind."""
        nearest = self._links.nearest_of(self.faults) if self.faults else {}
        return {
            row_id: self.faults[faulty] for row_id, faulty in nearest.items() if row_id in self.rows
        }

    def require_flyable(self) -> None:
        for complaint in self.faults.values():
            raise InputError(complaint)

    def kinds(self, reading: Reading | None = None) -> dict[str, Kind]:
        """A kind for each row, named by its id."""
        translation = Translation(self.rows, Rulebook(self._facts, reading or Reading()))
        return self._translate(translation, self.ids)

    def chain_kinds(self, reading: Reading) -> Callable[[list[int]], dict[str, Kind]]:
        """A function from some rows to just their chains' kinds. Its calls share their parts."""
        translation = Translation(self.rows, Rulebook(self._facts, reading))
        return lambda roots: self._translate(translation, self._links.chain(*roots))

    def _translate(self, translation: Translation, ids: list[int]) -> dict[str, Kind]:
        ids = [row_id for row_id in ids if row_id not in self.unflyable]
        rows = [self.rows[row_id] for row_id in ids]
        damages = self._damages.parts(rows, [self.attacks.get(row_id, NO_ATTACK) for row_id in ids])
        by_player = [self.sides[row_id] == "pc" for row_id in ids]
        kinds = translation.kinds(ids, list(map(self.touching_attack, ids)), damages, by_player)
        return dict(zip(map(str, ids), kinds, strict=True))

    def missing_children(self, row_id: int) -> list[int]:
        row = self.rows[row_id]
        named = [row.HitBulletID, row.intervalCreateBulletId if row.pulses else -1]
        return [child for child in named if child >= 0 and child not in self.rows]

    def unsimulated(self, ids: Iterable[int], reading: Reading | None = None) -> list[Setting]:
        """What these rows set that changes flight in the game, and is not simulated."""
        ids, table = list(ids), self._table
        data = table.data[table.index_of(ids)]
        found = [
            Setting(row_id, name, table[row_id][name])
            for name in filter(table.has, UNSIMULATED_FIELDS)
            for row_id, value in zip(ids, table.field(name).read(data).tolist(), strict=True)
            if value and np.isfinite(value)
        ]
        book = Rulebook(self._facts, reading or Reading())
        for row_id in ids:
            row = self.rows[row_id]
            found += [
                Setting(row_id, name, getattr(row, name)) for name in _unknown_values(row, book)
            ]
        return found


def _unknown_values(row: BulletRow, book: Rulebook) -> list[str]:
    """The row's enum fields whose values have no rule."""
    known = {
        "FollowType": row.FollowType <= RETURNS,
        "EmittePosType": row.EmittePosType in places_of(book.rules),
        "attachEffectType": row.attachEffectType in wards_of(book.rules),
        "launchConditionType": row.launchConditionType in conditions_of(book)
        or row.HitBulletID < 0,
        "sfxPostureType": row.sfxPostureType in POSTURES,
        "createLimitGroupId": row.createLimitGroupId in (0, *book.facts.group_limits),
    }
    return [name for name, is_known in known.items() if not is_known]


def _complaint(table: Table, place: int) -> str:
    try:
        table.row_at(place).require_finite()
    except InputError as error:
        return str(error)
    raise AssertionError("the row is finite")


def kinds_toml(source: Source, ids: Iterable[int]) -> str:
    """Rows and their chains as a file for `load_kinds`, under the default assumptions."""
    bullets = Bullets(source, ids)
    bullets.require_flyable()
    heading = f"# {source.game.title} bullets. The game steps them at {source.game.hz} Hz.\n\n"
    return heading + dump_kinds(bullets.kinds())
