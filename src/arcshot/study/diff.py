"""How two files' bullets differ, and what each difference does in flight."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from arcshot.souls import Source, Table, games
from arcshot.souls.links import ATTACK_FIELD, SIDES, Links
from arcshot.study import comparing
from arcshot.study.bullets import by_shooter
from arcshot.study.comparing import Key, Version
from arcshot.study.executing import Progress
from arcshot.study.scene import Scene
from arcshot.study.survey import Line, survey

CLOSE = 2.0  # m
_Pair = tuple[Line | None, Line | None]  # before and after
Status = Literal["changed", "affected", "added", "removed"]


class Change(Struct, gc=False):
    name: str  # of a field, or of something measured
    before: Any
    after: Any


class RowDiff(Struct):
    table: str
    id: int
    label: str
    status: Status  # an "affected" row is itself untouched
    repeat: int = 0  # how many earlier rows have its id; only the first is ever fired
    fields: list[Change] = []
    through: str = ""  # the nearest change that reaches an affected row, as in "Bullet 502"
    outcomes: list[Change] = []  # for an added or removed bullet, one side of each is None
    # If it misses the target in both files, what differs with the target at CLOSE instead.
    close_outcomes: list[Change] = []


class Diff(Struct):
    rows: list[RowDiff]  # by table, then id
    renamed: dict[str, list[int]]  # by table
    other_tables: list[str]  # that differ, and are not looked into
    not_compared: list[str]  # attack tables that only one side has

    @property
    def differs(self) -> bool:
        return bool(self.rows or self.renamed or self.other_tables)


def diff(
    before: Source,
    after: Source,
    scene: Scene | None = None,
    assumptions: Mapping[str, str] | None = None,
    shooter: str | None = None,
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Diff:
    """Compare bullets and attacks, and fire every bullet that a change reaches in both files.

    >>> from arcshot.souls.flight import demo
    >>> mod = demo()
    >>> mod.bullets[101]["numShoot"] = 3
    >>> seed, seekers = diff(demo(), mod).rows
    >>> seed.status, seed.through, seekers.fields
    ('affected', 'Bullet 101', [Change(name='numShoot', before=7, after=3)])
    """
    comparing.require_same_game(before, after)
    result = Diff([], {}, comparing.other_tables_changed(before, after), [])
    for name in comparing.COMPARED:
        old, new = before.table(name), after.table(name)
        if old is not None and new is not None:
            _compare_tables(old, new, result)
        elif old is not new:
            result.not_compared.append(name)
    result.rows += _affected(before, after, result.rows, shooter)
    result.rows.sort(key=lambda it: (comparing.COMPARED.index(it.table), it.id, it.repeat))
    bullets = [it for it in result.rows if it.table == games.BULLET and not it.repeat]
    scene, attacks = scene or Scene(), not result.not_compared

    def fly(rows: list[RowDiff], scene: Scene, stage: int) -> Iterator[tuple[RowDiff, _Pair]]:
        lines = []
        for step, source in enumerate((before, after), 2 * stage):
            known = set(source.bullets.ids.tolist())
            ids, tell = (
                [it.id for it in rows if it.id in known],
                progress and _quarter(progress, step),
            )
            flown = survey(
                source, scene, assumptions, shooter, rows=ids, executor=executor, progress=tell
            )
            lines.append({line.id: line for line in flown})
        return ((row, (lines[0].get(row.id), lines[1].get(row.id))) for row in rows)

    missed = []
    for row, pair in fly(bullets, scene, stage=0):
        row.label = [it.label for it in pair if it][-1]
        row.outcomes = _changes(pair, _flight) + _changes(pair, partial(_strikes, attacks=attacks))
        if all(it and it.measure and not it.measure.hits for it in pair):
            missed.append(row)
    if scene.target:
        x, y, _ = scene.target.position
        close = scene.changed({"target": {"position": (x, y, scene.shooter.position[2] + CLOSE)}})
        for row, pair in fly(missed, close, stage=1):
            row.close_outcomes = _changes(pair, partial(_strikes, attacks=attacks))
    return result


def _quarter(progress: Progress, step: int) -> Progress:
    return lambda done, total: progress(step * total + done, 4 * total)


def _compare_tables(old_table: Table, new_table: Table, result: Diff) -> None:
    layout, name = comparing.widest([old_table, new_table]), new_table.name
    old, new = Version(old_table, layout), Version(new_table, layout)

    def entry(version: Version, key: Key, status: Status) -> RowDiff:
        return RowDiff(name, key[0], version.name(key).strip(), status, key[1])

    keys = old.changed(new)
    changed, was, now = [entry(new, key, "changed") for key in keys], old.rows(keys), new.rows(keys)
    for field in comparing.cells_of(layout):
        for at in np.flatnonzero(comparing.differs(field, was, now)).tolist():
            values = (comparing.shown(field, data[at : at + 1]) for data in (was, now))
            changed[at].fields.append(Change(field.name, *values))
    result.rows += changed
    result.rows += [entry(new, key, "added") for key in new.places if key not in old.places]
    result.rows += [entry(old, key, "removed") for key in old.places if key not in new.places]
    if renamed := old.renamed(new):
        result.renamed[name] = [row_id for row_id, _ in renamed]


def _affected(
    before: Source, after: Source, rows: list[RowDiff], shooter: str | None
) -> list[RowDiff]:
    touched = {
        name: [it.id for it in rows if it.table == name and not it.repeat]
        for name in comparing.COMPARED
    }
    reached: dict[int, str] = {}
    armed: list[dict[int, str]] = []
    limits = _changed_limits(before, after)
    for source in (after, before):
        table, links = source.bullets, Links(source)
        groups = by_shooter(source, table.ids.tolist(), shooter)
        armed.append({row_id: side for side, ids in groups.items() for row_id in ids})
        # A chain uses the attacks of the side that fires its root.
        for side in SIDES:
            causes = _users(table, "createLimitGroupId", games.CREATE_LIMITS, limits)
            causes |= _users(table, ATTACK_FIELD, games.ATTACKS[side], touched[games.ATTACKS[side]])
            causes |= {
                it: f"{games.BULLET} {it}" for it in touched[games.BULLET] if it in armed[-1]
            }
            for row_id, cause in links.nearest_of(causes).items():
                if armed[-1][row_id] == side:
                    reached.setdefault(row_id, causes[cause])
    if before.behaviours.keys() == after.behaviours.keys() and before.attacks and after.attacks:
        for row_id, side in armed[0].items():
            if armed[1].get(row_id, side) != side:
                reached.setdefault(row_id, f"its shooter, now {side}")
    return [
        RowDiff(games.BULLET, row_id, "", "affected", through=reached[row_id])
        for row_id in reached.keys() - touched[games.BULLET]
    ]


def _users(bullets: Table, field: str, table: str, ids: list[int]) -> dict[int, str]:
    values = bullets.column(field, -1)
    using = np.isin(values, ids)
    pairs = zip(bullets.ids[using].tolist(), values[using].tolist(), strict=True)
    return {row_id: f"{table} {value}" for row_id, value in pairs}


def _changed_limits(before: Source, after: Source) -> list[int]:
    tables = [it for it in (before.create_limits, after.create_limits) if it is not None]
    limits = [
        set(zip(it.ids.tolist(), it.column("limitNum_byGroup").tolist(), strict=True))
        for it in tables
    ]
    return [group for group, _ in limits[0] ^ limits[1] if group] if len(limits) == 2 else []


def _flight(line: Line) -> dict[str, object]:
    if (it := line.measure) is None:
        return {"problem": line.problem}
    sizes = {"reach": line.free_reach, "seconds": it.seconds, "bullets": it.bullets}
    return {**sizes, "ending": it.ending, "stopped": it.stopped}


def _strikes(line: Line, attacks: bool) -> dict[str, object]:
    if (it := line.measure) is None:
        return {}
    dealt: dict[str, object] = {**it.channels, "effects": it.effects, "flags": it.flags}
    return {"hits": it.hits, "first_hit": it.first_hit, **(dealt if attacks else {})}


def _changes(pair: _Pair, read: Callable[[Line], dict[str, object]]) -> list[Change]:
    old, new = (read(line) if line else {} for line in pair)
    # All that a row which flew can lack is a channel.
    absent = 0.0 if all(line and line.measure for line in pair) else None
    changes = (Change(name, old.get(name, absent), new.get(name, absent)) for name in old | new)
    return [it for it in changes if it.before != it.after]
