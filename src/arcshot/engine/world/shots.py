"""Reading and changing the shots in flight."""

from functools import cache
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from arcshot.engine.events import NOBODY
from arcshot.engine.layout import dtype_of, offset_of
from arcshot.engine.native import heap
from arcshot.engine.packing import LayerNames
from arcshot.engine.requests import YES, Changes, Columns, Job, Lookup, Measures, Sphere
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import Detour
from arcshot.engine.world import actors, terrain
from arcshot.engine.world.actors import LayersLike
from arcshot.engine.world.arguments import (
    Converters,
    bounded,
    handles,
    keywords,
    numbers,
    rows_of,
    teams,
    wholes,
)
from arcshot.engine.world.core import ALIVE, Core, KindsLike
from arcshot.errors import InputError
from arcshot.schema import LARGEST

_GATHER = int(Job.GATHER)


class ShotChanges(TypedDict, total=False):
    """The keywords of `World.change_shots`."""

    positions: ArrayLike | None
    life: ArrayLike | None
    directions: ArrayLike | None
    speed: ArrayLike | None
    target: ArrayLike | None
    shooter: ArrayLike | None
    team: ArrayLike | None
    kind: KindsLike | None
    strikes: LayersLike | None
    tag: ArrayLike | None


@cache
def words_of(*names: str) -> NDArray[np.int32]:
    """The columns that hold some fields of a shot."""
    words: list[int] = []
    for name in names:
        first = offset_of(Shot, name) // 4
        words += range(first, first + dtype_of(Shot)[name].itemsize // 4)
    return np.array(words, np.int32)


def gather(core: Core, words: NDArray[np.int32], dtype: DTypeLike) -> NDArray[Any]:
    """A row of some words for each shot."""
    rows = np.empty((core.counters[ALIVE], len(words)), np.uint32)
    core.call(_GATHER, Columns(words=words, rows=rows))
    return rows.view(dtype)


def _layout_of(name: str, dimensions: int) -> tuple[NDArray[np.int32], np.dtype[Any]]:
    """A field's words, and the type of one shot's value."""
    dtype = dtype_of(Shot)[name]
    if dtype.shape:
        return words_of(name)[:dimensions], np.dtype((dtype.base, dimensions))
    return words_of(name), dtype


_READ = ("id", "position", "heading", "born", "shooter", "team", "kind", "look", "tag")
_LAYOUTS = {size: {name: _layout_of(name, size) for name in _READ} for size in (2, 3)}


def column(core: Core, name: str) -> NDArray[Any]:
    """One field of every shot."""
    words, dtype = _LAYOUTS[core.dimensions][name]
    rows = np.empty(core.counters[ALIVE], dtype)
    core.perform(core.address, _GATHER, 0, (words, rows), 3)  # as `Columns`
    return rows


def velocities(core: Core) -> NDArray[np.float32]:
    vectors: NDArray[Any] = np.empty((core.counters[ALIVE], 3), np.float32)
    core.call(Job.MEASURE, Measures(velocities=vectors))
    return np.ascontiguousarray(vectors[:, : core.dimensions])


def previous_positions(core: Core) -> NDArray[np.float32]:
    places: NDArray[Any] = np.empty((core.counters[ALIVE], 3), np.float32)
    core.call(Job.MEASURE, Measures(previous=places))
    detours = heap.items(core.state["detours"], dtype_of(Detour))
    if len(detours) and len(places):
        # For each shot, its last record that overrides, or else its first.
        ranked = np.concatenate([detours[detours["overrides"]][::-1], detours])
        shots, first = np.unique(ranked["shot"], return_index=True)
        ids = column(core, "id")
        rows = np.minimum(np.searchsorted(ids, shots), len(ids) - 1)
        living = ids[rows] == shots
        places[rows[living]] = ranked["previous"][first[living]]
    return np.ascontiguousarray(places[:, : core.dimensions])


def ages(core: Core) -> NDArray[np.float32]:
    ticks: NDArray[Any] = core.state["tick"] - column(core, "born")
    return ticks.astype(np.float32) / np.float32(core.hz)


def shooters(core: Core) -> NDArray[np.int64]:
    present = actors.records(core)["present"]
    by_slot = np.full(len(present) + 1, NOBODY, np.int64)  # no shooter indexes the last
    by_slot[:-1][present] = actors.present(core)
    return by_slot.take(column(core, "shooter"))


def radii(core: Core) -> NDArray[np.float32]:
    lengths = np.empty(core.counters[ALIVE], np.float32)
    core.call(Job.MEASURE, Measures(radii=lengths))
    return lengths


def in_flight(core: Core, shots: ArrayLike) -> NDArray[np.bool_]:
    ids = handles("shots", shots)
    found = np.empty(len(ids), bool)
    core.call(Job.LOCATE, Lookup(shots=ids, found=found))
    return found


def within(core: Core, centre: ArrayLike, radius: float) -> NDArray[np.int64]:
    point = core.points("centre", centre)
    reach = bounded("radius", numbers("radius", radius), 0)
    if len(point) != 1 or len(reach) != 1:
        raise InputError("shots_within takes one centre and one radius.")
    ids = np.empty(core.counters[ALIVE], np.int64)
    count = core.call(Job.WITHIN, Sphere(centre=point, radius=reach, shots=ids))
    return ids[:count].copy()


def _request_changes(core: Core, shots: ArrayLike, **columns: NDArray[Any]) -> NDArray[np.float32]:
    """Returns the health that `damage` leaves each shot."""
    ids = handles("shots", shots)
    rows_of(columns, len(ids))
    healths = np.zeros(len(ids), np.float32)
    if core.terrain_changed:
        terrain.build_index(core)
    core.call(Job.CHANGE, Changes(shots=ids, healths=healths, **columns))
    return healths


def remove(core: Core, shots: ArrayLike) -> None:
    _request_changes(core, shots, remove=YES)


def damage(core: Core, shots: ArrayLike, amounts: ArrayLike) -> NDArray[np.float32]:
    return _request_changes(core, shots, damage=numbers("damage", np.asarray(amounts)))


def _life(name: str, seconds: ArrayLike) -> NDArray[np.float32]:
    given = numbers(name, seconds)
    return np.where(given == np.inf, np.float32(LARGEST), given)


def change(core: Core, shots: ArrayLike, changes: ShotChanges) -> None:
    layers = LayerNames(core.layers.names)  # a refused call must not name a layer
    converters: Converters = {
        "kind": lambda _name, kinds: core.kind_indexes(kinds),
        "directions": core.vectors,
        "positions": core.vectors,
        "life": _life,
        "speed": numbers,
        "target": wholes,
        "shooter": wholes,
        "team": teams,
        "strikes": lambda name, names: wholes(name, layers.mask(names)),
        "tag": wholes,
    }
    _request_changes(core, shots, **keywords(changes, converters))
    core.layers = layers
