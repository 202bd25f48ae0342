"""Carrying rows into a table whose layout a patch has changed."""

import numpy as np

from arcshot.souls import Table
from arcshot.souls.formats.rows import Integers, RowBytes
from arcshot.study.comparing.cells import WORD, Cell, cells_apart, cells_of, commonest
from arcshot.study.comparing.rows import Version, ids_of, shape_of
from arcshot.study.merge.conflicts import Referee

LINED_UP = 0.8  # the share of words that must stay put, if rows only grew at the end
NEARLY_ALL = 0.9  # the share of older rows in which a patch must have set a new field
FEWEST_ROWS = 5  # to tell a new field from a change of balance


def _cells(table: Table) -> list[Cell]:
    return cells_of(table.layout, table.game.order)


def converted(tables: list[Table], ours: Version) -> list[Version]:
    """The base and others in our layout. A new field gets what the patch gave most older rows."""
    table = ours.table
    if all(shape_of(other) == shape_of(table) for other in tables):
        return [Version(other) for other in tables]  # and no definition has to be read
    older = ours.rows(ours.common(Version(tables[0])))
    filling = commonest(_cells(table), older) if len(older) else None
    return [Version(other, table.layout, filling) for other in tables]


def can_carry(base: Version, ours: Version, theirs: Version, referee: Referee) -> bool:
    """Whether their values go into our rows. Where that would be a guess, it is a conflict."""
    conversions = [side.conversion for side in (base, theirs) if side.conversion]
    if all(conversion.trivial for conversion in conversions):
        return True
    sizes = [side.table.layout.size for side in (base, ours, theirs)]
    if not all(conversion.certain for conversion in conversions):
        at_stake = _own_work(base, theirs)
        if sizes[1] == sizes[2]:
            at_stake = np.union1d(ours.changed(theirs), theirs.besides(ours))
        if not len(at_stake):
            return True
        was, mine, yours = (f"{size}-byte rows" for size in sizes)
        shifted = not all(_lines_up(base, side) for side in (ours, theirs))
        ids = ids_of(at_stake)
        if not referee.theirs_wins("layout", (was, mine, yours), ids=ids, ours_only=shifted):
            return False
    _report_dropped(base, theirs, referee)
    return True


def _own_work(base: Version, side: Version) -> Integers:
    """The rows that a side changed or added, as its own layout has them."""
    own, old = Version(side.table), Version(base.table, side.table.layout)
    return np.union1d(old.changed(own), own.besides(old))


def _lines_up(base: Version, side: Version) -> bool:
    """Whether the base's values are still where they were."""
    if base.table.layout.size == side.table.layout.size:
        return True
    keys, size = base.common(side), min(base.table.layout.size, side.table.layout.size)
    old, new = (
        np.ascontiguousarray(version.table.data[version.places(keys), : size - size % WORD]).view(
            "i4"
        )
        for version in (base, side)
    )
    telling = (old != 0) & (old != -1)
    return bool(telling.any() and (old == new)[telling].mean() >= LINED_UP)


def _report_dropped(base: Version, theirs: Version, referee: Referee) -> None:
    """A conflict for each field that they set and that our rows have no place for."""
    if not (theirs.conversion and theirs.conversion.dropped.any()):
        return
    own, old = Version(theirs.table), Version(base.table, theirs.table.layout)
    known = old.has(own.keys)
    before = theirs.table.layout.defaults(len(own.keys))
    before[known] = old.rows(own.keys[known])
    before, after = (rows & theirs.conversion.dropped for rows in (before, own.data))
    for cell in cells_apart(_cells(theirs.table), before, after):
        ids = ids_of(own.keys[cell.differs(before, after)])
        values = None, "no such field", "changed"
        referee.theirs_wins("layout", values, field=cell.name, ids=ids, ours_only=True)


def offer_new_fields(
    base: Version,
    patch: Version,
    keys: Integers,
    rows: RowBytes,
    referee: Referee,
    *,
    added_by_us: bool,
) -> None:
    """A conflict for each field that a patch made of padding, and that a mod's new `rows` lack.

    It shows as bytes that were 0 in every row, and that the patch set in nearly all of them.
    """
    if not len(keys):
        return
    common = base.common(patch)
    if len(common) < FEWEST_ROWS:
        return
    old, new = base.rows(common), patch.rows(common)
    unused = np.bitwise_or.reduce(old, axis=0) == 0
    filled = unused & (np.bitwise_or.reduce(new, axis=0) != 0)
    filled[filled] = np.count_nonzero(new[:, filled], axis=0) >= NEARLY_ALL * len(new)
    if not filled.any():
        return
    for whole in _cells(patch.table):
        if not filled[whole.span].any():
            continue
        cell = Cell(whole.field, whole.mask * unused[whole.span])
        usual, lacking = commonest([cell], new), ~cell.differs(rows, np.zeros_like(rows[:1]))
        if not (lacking.any() and cell.bits(usual).any()):
            continue
        (value,) = cell.shown(usual)
        values = (0, 0, value) if added_by_us else (0, value, 0)
        theirs_won = referee.theirs_wins(
            "new-field", values, None, cell.name, ids=ids_of(keys[lacking])
        )
        if theirs_won == added_by_us:
            cell.copy(np.broadcast_to(usual, rows.shape), rows, lacking)
