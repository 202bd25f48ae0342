"""The part of a World that fires, reads and changes shots."""

from functools import cache
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from arcshot.engine.arguments import NO, UNSET, YES, bounded, handles, numbers, rows_of, wholes
from arcshot.engine.core import NEXT_ID, KindsLike
from arcshot.engine.events import NOBODY
from arcshot.engine.layout import dtype_of, offset_of
from arcshot.engine.packing import LayerNames
from arcshot.engine.requests import Job
from arcshot.engine.stage import LayersLike, Stage
from arcshot.engine.state import Shot
from arcshot.errors import InputError


class FireOptions(TypedDict, total=False):
    """The keywords of `World.fire`."""

    target: ArrayLike | None
    shooter: ArrayLike | None
    team: ArrayLike | None
    tag: ArrayLike
    power: ArrayLike
    speed: ArrayLike | None
    hold: ArrayLike
    delay: ArrayLike
    exact: bool
    together: bool


_NOBODY, _ZERO = np.array([NOBODY], np.int64), np.zeros(1, np.float32)
# In the order of `requests.Launches`.
_DEFAULTS: dict[str, NDArray[Any]] = {
    "kind": UNSET,
    "origins": UNSET,
    "directions": UNSET,
    "target": _NOBODY,
    "shooter": _NOBODY,
    "team": UNSET,
    "tag": np.zeros(1, np.int64),
    "power": np.ones(1, np.float32),
    "speed": UNSET,
    "hold": _ZERO,
    "delay": _ZERO,
    "exact": NO,
    "together": NO,
}


def _teams(name: str, values: ArrayLike | None) -> NDArray[np.int64]:
    return UNSET if values is None else bounded(name, wholes(name, values))


def _switch(_name: str, value: bool) -> NDArray[np.bool_]:
    return YES if value else NO


_CONVERTERS: dict[str, Any] = {
    **dict.fromkeys(("target", "shooter", "tag"), wholes),
    **dict.fromkeys(("power", "speed", "hold", "delay"), numbers),
    **dict.fromkeys(("exact", "together"), _switch),
    "team": _teams,
}


@cache
def words_of(*names: str) -> NDArray[np.int32]:
    """The columns that hold some fields of a shot."""
    spans = [(offset_of(Shot, name), dtype_of(Shot)[name].itemsize) for name in names]
    return np.concatenate([np.arange(at, at + size, 4) for at, size in spans], dtype=np.int32) // 4


class Shots(Stage):
    def _launches(
        self, kind: KindsLike, origins: ArrayLike, directions: ArrayLike, options: FireOptions
    ) -> dict[str, NDArray[Any]]:
        given: dict[str, NDArray[Any]] = {
            "kind": self._kind_indexes(kind),
            "origins": self._vectors("origins", origins),
            "directions": self._vectors("directions", directions),
        }
        for name, value in options.items():
            if name not in _CONVERTERS:
                raise TypeError(f"{name!r} is not one of the options {', '.join(_CONVERTERS)}")
            if value is not None:
                given[name] = _CONVERTERS[name](name, value)
        return given

    def _launch_request(self, given: dict[str, NDArray[Any]]) -> tuple[NDArray[Any], ...]:
        if self._terrain_changed:
            self._index_terrain()
        return tuple((_DEFAULTS | given).values())

    def fire(
        self,
        kind: KindsLike,
        origins: ArrayLike,
        directions: ArrayLike,
        **options: Unpack[FireOptions],
    ) -> NDArray[np.int64]:
        """Launch a volley from each origin, and return the ids of the shots born at once.

        `kind` is a name or an index, or many. Every argument but the last two below may be one
        value or one for each launch:

        - `target`, `shooter`: actors' handles, or -1. A shot never hits its shooter.
        - `team`: replaces the shooter's. With neither, a shot is hostile to every actor.
        - `tag`: an integer of yours, given back in the events of the shot and its children.
        - `power`: multiplies damage, areas and fuses.
        - `speed`: replaces the kind's.
        - `hold`: seconds for which a kind with `launch.interval` keeps firing.
        - `delay`: seconds before the launch. Later volleys move with their shooter.
        - `exact`: one shot each, just as given, ignoring the kind's `launch`.
        - `together`: the launches count as one for `body.shared_memory`.
        """
        with self._lock:
            given = self._launches(kind, origins, directions, options)
            first = self._counters[NEXT_ID]
            born = self._perform(self._address, _FIRE, rows_of(given), self._launch_request(given))
            if born < 0:
                self._refuse(born, given)
        return np.arange(first, first + born)

    def _gather(self, words: NDArray[np.int32], dtype: DTypeLike) -> NDArray[Any]:
        with self._lock:
            rows = np.empty((len(self), len(words)), np.uint32)
            self._call(Job.GATHER, words, rows)
        return rows.view(dtype)

    @property
    def ids(self) -> NDArray[np.int64]:
        """Of the shots in flight, rising. The other arrays are in the same order."""
        return self._gather(words_of("id"), np.int64)[:, 0]

    @property
    def positions(self) -> NDArray[np.float32]:
        return self._gather(words_of("position")[: self._dimensions], np.float32)

    @property
    def kind_indexes(self) -> NDArray[np.int32]:
        return self._gather(words_of("kind"), np.int32)[:, 0]

    @property
    def looks(self) -> NDArray[np.int32]:
        """The kind to draw each as: its own, unless it inherited its parent's look."""
        return self._gather(words_of("look"), np.int32)[:, 0]

    @property
    def tags(self) -> NDArray[np.int64]:
        return self._gather(words_of("tag"), np.int64)[:, 0]

    @property
    def velocities(self) -> NDArray[np.float32]:
        with self._lock:
            velocities = np.empty((len(self), 3), np.float32)
            self._call(Job.MEASURE, velocities, UNSET)
        return np.ascontiguousarray(velocities[:, : self._dimensions])

    @property
    def radii(self) -> NDArray[np.float32]:
        with self._lock:
            radii = np.empty(len(self), np.float32)
            self._call(Job.MEASURE, UNSET, radii)
        return radii

    def in_flight(self, shots: ArrayLike) -> NDArray[np.bool_]:
        """Which of some ids are still good."""
        ids = handles("shots", shots)
        found = np.empty(len(ids), bool)
        with self._lock:
            self._call(Job.LOCATE, ids, found)
        return found

    def shots_within(self, centre: ArrayLike, radius: float) -> NDArray[np.int64]:
        """The ids of the shots that touch a sphere."""
        point, reach = (
            self._points("centre", centre),
            bounded("radius", numbers("radius", radius), 0),
        )
        if len(point) != 1 or len(reach) != 1:
            raise InputError("shots_within takes one centre and one radius.")
        with self._lock:
            ids = np.empty(len(self), np.int64)
            return ids[: self._call(Job.WITHIN, point, reach, ids)].copy()

    def _alter(self, shots: ArrayLike, **changes: NDArray[Any]) -> NDArray[np.float32]:
        ids = handles("shots", shots)
        rows_of(changes, len(ids))
        healths = np.zeros(len(ids), np.float32)
        given = dict(changes, shots=ids, healths=healths)
        with self._lock:
            if self._terrain_changed:
                self._index_terrain()
            refusal = self._call(Job.ALTER, *(given.get(name, UNSET) for name in _CHANGES))
            if refusal:
                self._refuse(refusal, given)
        return healths

    def remove_shots(self, shots: ArrayLike) -> None:
        """End shots with the cause `REMOVED`, and no reactions."""
        self._alter(shots, remove=YES)

    def damage_shots(self, shots: ArrayLike, damage: ArrayLike) -> NDArray[np.float32]:
        """Take health from shots whose kinds have any, and return what each has left."""
        return self._alter(shots, damage=numbers("damage", np.asarray(damage)))

    def change_shots(
        self,
        shots: ArrayLike,
        *,
        directions: ArrayLike | None = None,
        speed: ArrayLike | None = None,
        target: ArrayLike | None = None,
        shooter: ArrayLike | None = None,
        team: ArrayLike | None = None,
        kind: KindsLike | None = None,
        strikes: LayersLike | None = None,
        tag: ArrayLike | None = None,
    ) -> None:
        """Redirect, retarget or take over shots. What is not given stays.

        A `target` or `shooter` of -1 is nobody, and a new shooter brings its team. A new `kind`
        starts its life where the shot is, at its present velocity. `strikes` replaces the layers
        that it can hit.
        """
        with self._lock:
            layers = LayerNames(self._layers.names)  # a refused call must not name a layer
            self._alter(
                shots,
                kind=UNSET if kind is None else self._kind_indexes(kind),
                directions=UNSET if directions is None else self._vectors("directions", directions),
                speed=numbers("speed", speed),
                target=wholes("target", target),
                shooter=wholes("shooter", shooter),
                team=_teams("team", team),
                strikes=wholes("strikes", None if strikes is None else layers.mask(strikes)),
                tag=wholes("tag", tag),
            )
            self._layers = layers


_FIRE = int(Job.FIRE)
# In the order of `requests.Changes`.
_CHANGES = [
    "shots",
    "kind",
    "directions",
    "speed",
    "target",
    "shooter",
    "team",
    "strikes",
    "tag",
    "damage",
    "healths",
    "remove",
]
