"""Every row of a file fired once, with a line for each."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain
from types import SimpleNamespace
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from arcshot.engine.kinds import Kind
from arcshot.engine.native.loading import load_engine
from arcshot.engine.packing import PackedKinds
from arcshot.souls import Source
from arcshot.souls.flight import Bullets, Reading
from arcshot.souls.flight.likeness import stand_ins, with_stand_ins
from arcshot.souls.links import Links
from arcshot.study.bullets import bullets_for, by_shooter, settle
from arcshot.study.bullets.attacks import cast_rows, flat_channels, harmless_rows
from arcshot.study.scene import Scene
from arcshot.study.trials.executing import Progress
from arcshot.study.trials.measuring import (
    CHUNK,
    Measure,
    Series,
    Trial,
    measure_all,
    measures_of,
    reaches_of,
)
from arcshot.text import spreadsheet_text

REPEATED = "not fired: an earlier row has this id"


class Line(Struct, frozen=True, gc=False):
    id: int
    label: str
    shooter: str  # "pc" or "npc"
    measure: Measure | None  # None if it could not be fired
    free_reach: float | None  # m: its reach with no target in the scene
    problem: str  # why it could not be fired

    def to_data(self) -> dict[str, Any]:
        """One flat record."""
        measured = (
            asdict(self.measure) if self.measure else dict.fromkeys(Measure.__struct_fields__)
        )
        own = {"id": self.id, "label": self.label, "shooter": self.shooter}
        return own | {"free_reach": self.free_reach} | measured | {"problem": self.problem}


_Finding = tuple[str, Measure | None, float | None, str]  # a Line, from `shooter` on


class _Side:
    """The rows that one side fires. Of those that are alike, only one is flown."""

    def __init__(self, links: Links, roots: list[int], side: str, scene: Scene) -> None:
        self._links, self._roots, self._side, self._scene = links, roots, side, scene
        self.count = 2 * len(roots)  # of flights: at most, until its series are made

    def series(self, reading: Reading) -> Iterator[Series]:
        """Those in the scene, and then those without its target.

        Each has a chunk of the rows, so that workers fly some while the next are translated.
        """
        links, roots, side, scene = self._links, self._roots, self._side, self._scene
        self._like = stand_ins(links, roots, side)
        source = with_stand_ins(links.source, self._like)
        chosen = list(dict.fromkeys(self._like[root] for root in roots))
        bullets = bullets_for(source, chosen, scene, side)
        spoilt = [root for root in roots if self._like[root] in bullets.unflyable]
        self._problems = Bullets(links.source, spoilt, side).unflyable if spoilt else {}
        self._flown = [root for root in chosen if root not in bullets.unflyable]
        packs = []
        for chunk, kinds in self._chunks(bullets.chain_kinds(reading)):
            packed, harmless = PackedKinds(kinds), harmless_rows(bullets, kinds)
            packs.append((chunk, packed))
            yield Series(
                packed, scene, self._trials(chunk), partial(measures_of, harmless=harmless)
            )

        # With no target, all that is wanted is the reach.
        again = self._flown if scene.target else []
        self._flies_like = stand_ins(Links(source), again, side, in_flight_only=True)
        firsts = {self._flies_like[root]: root for root in reversed(again)}
        wanted = set(firsts.values())
        self._flown_free = [root for root in again if root in wanted]
        self.count = len(self._flown) + len(self._flown_free)
        for chunk, packed in packs:
            if free := [root for root in chunk if root in wanted]:
                yield Series(packed, replace(scene, target=None), self._trials(free), reaches_of)

    def _chunks(
        self, kinds_of: Callable[[list[int]], dict[str, Kind]]
    ) -> Iterator[tuple[list[int], dict[str, Kind]]]:
        others = [int(shot.kind) for shot in self._scene.shots]
        done, size = 0, CHUNK
        while chunk := self._flown[done : done + size]:
            kinds = kinds_of(chunk + others)
            yield chunk, kinds
            # Rows of one long chain would otherwise have it translated again for every chunk.
            done, size = done + len(chunk), CHUNK if len(kinds) < 2 * CHUNK else len(kinds)

    def _trials(self, roots: list[int]) -> list[Trial]:
        return [Trial(str(root), self._scene.seed) for root in roots]

    def findings(self, measured: Iterator[Any], cast: set[int]) -> dict[int, _Finding]:
        """Takes the results of its own series from `measured`."""
        measures = {root: next(measured) for root in self._flown}
        reaches = {self._flies_like[root]: next(measured) for root in self._flown_free}
        unarmed = {
            like: replace(measures[like], channels=flat_channels(measures[like].channels))
            for like in {self._like[root] for root in cast.intersection(self._roots)}
            if like in measures and measures[like].channels
        }
        found: dict[int, _Finding] = {}
        for root in self._roots:
            if root in self._problems:
                found[root] = self._side, None, None, self._problems[root]
                continue
            like = self._like[root]
            measure = measures[like]
            reach = reaches[self._flies_like[like]] if self._scene.target else measure.reach
            if root in cast:
                measure = unarmed.get(like, measure)
            found[root] = self._side, measure, reach, ""
        return found


def survey(
    source: Source,
    scene: Scene | None = None,
    assumptions: Mapping[str, str] | None = None,
    shooter: str | None = None,
    *,
    rows: Iterable[int] | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> list[Line]:
    """A line for each of `rows`, or for every row in file order, as `fire` would fly it.

    >>> from arcshot.souls.flight import demo
    >>> lines = survey(demo(), rows=[300, 400])
    >>> [(line.id, line.measure.bullets, line.measure.hits) for line in lines]
    [(300, 9, 3), (400, 1, 1)]
    """
    scene, reading = settle(source, scene or Scene(), assumptions)
    table = source.bullets
    ids: list[int] = table.ids.tolist() if rows is None else list(dict.fromkeys(rows))
    places = range(len(table)) if rows is None else table.require(ids)
    load_engine()  # a worker would be slow at it, while this thread keeps Python busy
    links = Links(source)
    groups = by_shooter(links, dict.fromkeys(ids), shooter)
    sides = [_Side(links, roots, side, scene) for side, roots in groups.items()]
    all_series = (series for side in sides for series in side.series(reading))

    def report(done: int, _most: int) -> None:
        if progress:
            progress(done, sum(side.count for side in sides))

    measured = chain.from_iterable(measure_all(all_series, 2 * len(ids), executor, report))
    cast = cast_rows(links, ids)
    found: dict[int, _Finding] = {}
    for side in sides:
        found |= side.findings(measured, cast)
    lines = []
    for row_id, label in zip(ids, source.labels_of(table, places), strict=True):
        lines.append(Line(row_id, label, *found[row_id]))
        found[row_id] = lines[-1].shooter, None, None, REPEATED
    return lines


def survey_csv(lines: Iterable[Line]) -> str:
    """For a spreadsheet. Each channel that any row deals is a column."""
    lines = list(lines)
    channels = sorted({name for line in lines if line.measure for name in line.measure.channels})
    names = list(Line(0, "", "", None, None, "").to_data())
    column = names.index("channels")
    names[column : column + 1] = channels
    unmeasured = "," * (len(Measure.__struct_fields__) - 2 + len(channels))
    # By identity, since rows that are alike share a measure.
    measures = {id(line.measure): line.measure for line in lines if line.measure}
    cells = dict(zip(measures, _cells(list(measures.values()), channels), strict=True))
    columns = (
        [str(line.id) for line in lines],
        _texts([line.label for line in lines], spell=spreadsheet_text),
        [line.shooter for line in lines],
        _numbers([line.free_reach for line in lines]),
        [cells.get(id(line.measure), unmeasured) for line in lines],
        _texts([line.problem for line in lines]),
    )
    rows = map(",".join, [_texts(names), *zip(*columns, strict=True)])
    return "\n".join(rows) + "\n"


def _cells(measures: list[Measure], channels: list[str]) -> Iterator[str]:
    """Each measure as text. It is made a column at a time, since most values repeat in one."""
    columns = []
    for values in zip(*map(astuple, measures), strict=True):
        if isinstance(values[0], dict):
            columns.append(_amounts(values, channels))
        elif isinstance(values[0], tuple):
            columns.append(_texts(values, spell=lambda words: " ".join(map(str, words))))
        else:
            columns.append(_numbers(values))
    return map(",".join, zip(*filter(None, columns), strict=True))


def _amounts(dealt: Sequence[dict[str, float]], channels: list[str]) -> list[str]:
    """A cell for each channel, in each measure. Most have dealt nothing."""
    nothing = dict.fromkeys(channels, 0)
    zeros = ",".join(map(str, nothing.values()))
    texts = (",".join(map(str, (nothing | own).values())) if own else zeros for own in dealt)
    return list(texts) if channels else []


def _numbers(values: Sequence[object]) -> list[str]:
    texts = {value: str(value) for value in set(values)} | {None: ""}
    return list(map(texts.__getitem__, values))


def _texts(values: Sequence[Any], spell: Callable[[Any], str] = str) -> list[str]:
    """Cells that may need quotes."""
    # `writerow` returns what `write` does. The second cell keeps an empty text from being quoted.
    line_of = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow
    texts = {value: line_of((spell(value), "")).removesuffix(",\n") for value in set(values)}
    return list(map(texts.__getitem__, values))
