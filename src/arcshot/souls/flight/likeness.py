"""Finds rows that need only one of them fired. Half of a game's differ in looks or damage alone."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from arcshot.souls.flight.damage import DAMAGE_FIELDS
from arcshot.souls.flight.rows import ATTRIBUTES, VISUALS, AttackRow, BulletRow
from arcshot.souls.flight.rulebook import TableFacts
from arcshot.souls.formats.rows import Integers, RowBytes
from arcshot.souls.links import ATTACK_FIELD, CHILD_FIELDS, DUMMY_ATTACKS, Links
from arcshot.souls.tables.source import Source
from arcshot.souls.tables.table import Table

# A field that is named nowhere here tells rows apart, so a new one is safe.
_NEVER_COMPARED = {
    *VISUALS, *ATTRIBUTES, *CHILD_FIELDS, ATTACK_FIELD, "spEffectIDForShooter",
    "isIgnoreSfxIfHitWater", "isDisableHitSfx_byChrAndObj", "isInheritEffectToChild",
    "isInheritSfxToChild",
}  # fmt: skip
_CARRIED = {
    *DAMAGE_FIELDS, "atkPhys", "atkMag", "atkFire", "atkThun", "atkDark", "atkStam",
    "atkPhysCorrection", "atkMagCorrection", "atkFireCorrection", "atkThunCorrection",
    "atkDarkCorrection", "atkStamCorrection", "knockbackDist",
}  # fmt: skip


def stand_ins(
    links: Links, ids: Sequence[int], side: str, *, in_flight_only: bool = False
) -> dict[int, int]:
    """For each row in the chains of `ids`, the one of them that is fired for all that are like it.

    Rows are alike if their whole chains fly alike and, unless `in_flight_only`, carry the same.

    >>> from arcshot.souls import build
    >>> rows = {1: {"life": 2}, 2: {"life": 2, "sfxId_Bullet": 9}, 3: {"life": 2, "spEffectId0": 7}}
    >>> links = Links(build("bb", rows))
    >>> stand_ins(links, [1, 2, 3], "pc"), stand_ins(links, [2, 3], "pc", in_flight_only=True)
    ({1: 1, 2: 1, 3: 3}, {2: 2, 3: 2})
    """
    table = links.source.bullets
    places = np.array(links.children_first(ids), np.int64)
    children = (column[places].tolist() for column in links.child_places.values())
    traits = _own_traits(links, places, side, in_flight_only)
    # A place stands for itself until it is reached, as one in a loop may not be. -1 is no child.
    likes = [*range(len(table)), -1]
    seen: dict[tuple[object, ...], int] = {}
    # These look up each row's children only as the loop comes to it.
    keys = zip(traits, *(map(likes.__getitem__, column) for column in children), strict=True)
    for place, key in zip(places.tolist(), keys, strict=True):
        likes[place] = seen.setdefault(key, place)
    chosen = table.ids[np.take(likes, places)]
    return dict(zip(table.ids[places].tolist(), chosen.tolist(), strict=True))


def with_stand_ins(source: Source, chosen: Mapping[int, int]) -> Source:
    """A copy in which rows fire the stand-ins of their children, so that no other is needed."""
    copy, released = source.copy(), TableFacts.of(source).released
    table = copy.bullets
    places = table.index_of(list(set(chosen.values())))
    data = table.data[places]
    for field in map(table.field, filter(table.has, CHILD_FIELDS)):
        # A row flies differently once no funnel names it.
        children = field.read(data).tolist()
        replaced = [child if child in released else chosen.get(child, child) for child in children]
        field.write(data, slice(None), replaced)
    table.write_rows(places, data)
    return copy


def _own_traits(links: Links, places: Integers, side: str, in_flight_only: bool) -> list[bytes]:
    """All that goes into each row's kind, but for its children."""
    source, table = links.source, links.source.bullets
    ignored = _NEVER_COMPARED | _CARRIED if in_flight_only else _NEVER_COMPARED
    attack_ids = table.column(ATTACK_FIELD)[places]
    facts = [
        np.isin(table.ids[places], list(TableFacts.of(source).released)),
        np.isin(attack_ids, list(source.game.flight.attacks_that_touch_nobody)),
        table.column("intervalCreateBulletId", -1)[places] >= 0,  # it pulses for a missing row too
        table.column("spEffectIDForShooter", -1)[places] > 0,
    ]
    if not in_flight_only:
        facts.append((attack_ids < 0) | np.isin(attack_ids, DUMMY_ATTACKS))
    columns = [_bits_of(table, places, {*BulletRow.__struct_fields__} - ignored)]
    if attacks := source.attacks.get(side):
        attack_places = attacks.index_of(attack_ids)
        found = (attack_ids >= 0) & (attack_places >= 0)
        values = _bits_of(attacks, attack_places, {*AttackRow.__struct_fields__} - ignored)
        columns.append(np.where(found[:, None], values, 0))
        facts.append(found)
    traits = np.ascontiguousarray(np.column_stack([*columns, *facts]), np.uint8)
    rows: list[bytes] = traits.view(f"V{traits.shape[1]}")[:, 0].tolist()
    return rows


def _bits_of(table: Table, places: Integers, names: Iterable[str]) -> RowBytes:
    """These fields of some rows, without the others."""
    mask = np.zeros((1, table.data.shape[1]), np.uint8)
    for field in map(table.field, filter(table.has, names)):
        if field.bits:
            field.write(mask, 0, -1)
        else:
            mask[0, field.offset : field.end] = 0xFF
    used = np.flatnonzero(mask)
    bits: RowBytes = table.data[places].take(used, axis=1) & mask[0, used]
    return bits
