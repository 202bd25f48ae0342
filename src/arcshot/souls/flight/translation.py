"""One Bullet row as one Kind. docs/rules.md says how each rule is known."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from operator import attrgetter, itemgetter
from typing import Any, TypeVar

from arcshot.engine.kinds import Damage, Kind
from arcshot.engine.reactions import Effect, Reaction
from arcshot.schema import Part
from arcshot.souls.flight.children import periodic_spawn, pulse_of, spawns_on_ending
from arcshot.souls.flight.contact import BODY_FIELDS, body_of, victims_of, ward_of
from arcshot.souls.flight.launch import LAUNCH_FIELDS, launch_of
from arcshot.souls.flight.motion import (
    FUSE_FIELDS,
    HOMING_FIELDS,
    MOTION_FIELDS,
    fuse_of,
    homing_of,
    lifetime_of,
    motion_of,
)
from arcshot.souls.flight.rows import ATTRIBUTES, VISUALS, AttackRow, BulletRow
from arcshot.souls.flight.rulebook import Rulebook

_NOTED = VISUALS + ATTRIBUTES

Built = TypeVar("Built", bound=Part)


@cache
def _row_maker(fields: tuple[str, ...]) -> Callable[[tuple[Any, ...]], BulletRow]:
    """Makes a row from the values of these fields. Keywords would take five times as long."""
    names, defaults = BulletRow.__struct_fields__, BulletRow.__struct_defaults__
    in_order = itemgetter(*map((fields + names).index, names))
    return lambda values: BulletRow(*in_order(values + defaults))


class PartBuilder(dict[tuple[Any, ...], Built]):
    """Builds one part of a kind, once for all rows that agree in the fields that it reads.

    `build` is shown only those fields, so one left off the list fails its test at once.
    """

    def __init__(self, build: Callable[..., Built], fields: Sequence[str], book: Rulebook) -> None:
        self._build, self._book = build, book
        self._values_of, self._row_with = attrgetter(*fields), _row_maker(tuple(fields))

    def parts(self, rows: Iterable[BulletRow], *contexts: Iterable[Hashable]) -> list[Built]:
        """One for each row. Each of `contexts` has a further argument of `build` for each."""
        keys = zip(map(self._values_of, rows), *contexts, strict=True)
        return list(map(self.__getitem__, keys))

    def __missing__(self, key: tuple[Any, ...]) -> Built:
        values, *context = key
        part = self[key] = self._build(self._row_with(values), self._book, *context)
        return part


class Translation:
    """Turns rows into kinds by one rulebook. A child that `rows` lacks is left out."""

    def __init__(self, rows: Mapping[int, BulletRow], book: Rulebook) -> None:
        self._rows, self._book = rows, book
        self._launches = PartBuilder(launch_of, LAUNCH_FIELDS, book)
        self._motions = PartBuilder(motion_of, MOTION_FIELDS, book)
        self._homings = PartBuilder(homing_of, HOMING_FIELDS, book)
        self._bodies = PartBuilder(body_of, BODY_FIELDS, book)
        self._fuses = PartBuilder(fuse_of, FUSE_FIELDS, book)

    def kinds(
        self, ids: list[int], attacks: list[AttackRow], damages: list[Damage], by_player: list[bool]
    ) -> list[Kind]:
        """Each list has an entry for each row. `attacks` say whom the bullets touch."""
        rows, book = [self._rows[row_id] for row_id in ids], self._book
        parts = zip(
            rows,
            self._launches.parts(rows, by_player),
            self._motions.parts(rows, [row_id in book.facts.released for row_id in ids]),
            self._homings.parts(rows),
            self._bodies.parts(rows, map(victims_of, rows, attacks)),
            self._fuses.parts(rows),
            damages,
            strict=True,
        )
        return [
            Kind(
                lifetime=lifetime_of(row, book),
                lifetime_jitter=max(row.lifeRandomRange, 0.0),
                radius=max(row.hitRadius, 0.0),
                quiet=True,  # `check` speaks of a row in its own terms
                launch=launch,
                motion=motion,
                homing=homing,
                body=body,
                fuse=fuse,
                ward=ward_of(row, book),
                pulse=pulse_of(row, book),
                damage=damage,
                reactions=tuple(self._reactions(row)),
                notes={name: value for name in _NOTED if (value := getattr(row, name)) >= 0},
            )
            for row, launch, motion, homing, body, fuse, damage in parts
        ]

    def _reactions(self, row: BulletRow) -> Iterator[Reaction]:
        if row.spEffectIDForShooter > 0:
            yield Effect(when=("launch",), id=row.spEffectIDForShooter, on="shooter")
        if row.pulses and row.intervalCreateBulletId in self._rows:
            yield periodic_spawn(row)
        if row.HitBulletID >= 0 and row.HitBulletID in self._rows:
            yield from spawns_on_ending(row, self._rows[row.HitBulletID], self._book)
