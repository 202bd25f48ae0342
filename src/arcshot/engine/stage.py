"""The part of a World that shots fly through: terrain and actors."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine import heap, solids
from arcshot.engine.arguments import (
    NO,
    YES,
    as_array,
    bounded,
    numbers,
    rows_of,
    single,
    vectors,
    wholes,
)
from arcshot.engine.core import Core, StaleHandleError
from arcshot.engine.declaration import LARGEST
from arcshot.engine.events import NOBODY
from arcshot.engine.layout import dtype_of
from arcshot.engine.packing import suggestion
from arcshot.engine.reactions import MATERIALS, Material
from arcshot.engine.requests import Job
from arcshot.engine.state import FAR, Actor, Order
from arcshot.errors import InputError

ACTOR = dtype_of(Actor)
SLOT_MASK = 2**32 - 1
LayersLike = bool | str | Iterable[str]
_MOVE = int(Job.MOVE)


def _material(name: Material) -> int:
    if name not in MATERIALS:
        raise InputError(f"there is no material {name!r}; {suggestion(name, MATERIALS)}")
    return MATERIALS.index(name)


def _switches(name: str, values: ArrayLike) -> NDArray[Any]:
    switches = numbers(name, values)
    if ((switches != 0) & (switches != 1)).any():
        raise InputError(f"{name} is {values!r}; use True or False.")
    return switches


class Stage(Core):
    _solids: tuple[NDArray[Any], ...] = ()
    _terrain_changed = False

    def _points(self, name: str, values: ArrayLike) -> NDArray[np.float32]:
        return bounded(name, self._vectors(name, values))

    def _add_solids(self, shape: str, material: Material, *points: Any) -> None:
        added = solids.make_solids(shape, _material(material), *points)
        with self._lock:
            self._solids, self._terrain_changed = (*self._solids, added), True

    def _index_terrain(self) -> None:
        """Put off until it is needed, so that adding solids one by one stays cheap."""
        if len(self._solids) != 1:
            self._solids = (np.concatenate([np.zeros(0, solids.SOLID), *self._solids]),)
        solids.install(self._state["terrain"], self._solids[0], self._dimensions == 2)
        self._state["disturbed"], self._terrain_changed = True, False

    def add_ground(self, height: float = 0.0, material: Material = "dirt") -> None:
        """Everything below a height is solid."""
        top = single("height", height, -LARGEST)
        self._add_solids("box", material, [[-FAR, -FAR, -FAR]], [[FAR, top, FAR]])

    def add_slope(self, point: ArrayLike, normal: ArrayLike, material: Material = "dirt") -> None:
        """Everything behind an endless plane is solid. `normal` points into the open."""
        points, normals = self._points("point", point), self._points("normal", normal)
        lengths = np.linalg.norm(normals.astype(np.float64), axis=1, keepdims=True)
        rows_of({"point": points, "normal": normals})
        if not lengths.all():
            raise InputError("normal is zero; give the direction that the slope faces.")
        self._add_solids("slope", material, points, normals / lengths)

    def add_boxes(self, low: ArrayLike, high: ArrayLike, material: Material = "dirt") -> None:
        """Solid boxes along the axes, by opposite corners.

        Where a box's top lies level with the ground, a landing is on the box: that makes a pool.
        """
        first, second = self._points("low", low), self._points("high", high)
        rows_of({"low": first, "high": second})
        lows, highs = np.minimum(first, second), np.maximum(first, second)
        if self._dimensions == 2:
            # Deep enough that the nearest way out of it is never along z.
            highs[:, 2] = (highs - lows)[:, :2].min(axis=1) + 1
            lows[:, 2] = -highs[:, 2]
        self._add_solids("box", material, lows, highs)

    def add_mesh(self, vertices: ArrayLike, faces: ArrayLike, material: Material = "dirt") -> None:
        """Triangles that stop shots from both sides. `faces` is (n, 3) indexes into `vertices`.

        In two dimensions the faces are (n, 2): line segments.
        """
        points, corners = self._points("vertices", vertices), as_array("faces", faces)
        if corners.ndim != 2 or corners.shape[1] != self._dimensions:
            raise InputError(f"faces has the shape {corners.shape}; use (n, {self._dimensions}).")
        indexes = wholes("faces", corners.ravel()).reshape(corners.shape)
        if indexes.size and not 0 <= indexes.min() <= indexes.max() < len(points):
            raise InputError(f"faces must index the vertices, from 0 to {len(points) - 1}.")
        self._add_solids("triangle", material, *(points[indexes[:, at]] for at in (0, 1, -1)))

    def clear_terrain(self) -> None:
        with self._lock:
            self._solids, self._terrain_changed = (), True

    def set_bounds(self, low: ArrayLike, high: ArrayLike) -> None:
        """A shot whose centre leaves this box ends, with the cause `BOUNDS`."""
        first, second = self._points("low", low), self._points("high", high)
        if len(first) != 1 or len(second) != 1 or not (first < second)[0, : self._dimensions].all():
            raise InputError(f"bounds are {low!r} to {high!r}; give a low corner, then a high one.")
        depth = np.array([0, 0, LARGEST * (self._dimensions == 2)])
        with self._lock:
            self._state["bounds"] = (first[0] - depth, second[0] + depth)
            self._state["disturbed"] = True

    def _actors(self) -> NDArray[Any]:
        return heap.items(self._state["actors"], ACTOR)

    def _handles(self, slots: NDArray[np.intp]) -> NDArray[np.int64]:
        return self._actors()["generation"][slots].astype(np.int64) << 32 | slots

    def _shapes(self, count: int, radius: Any, height: Any, size: Any) -> NDArray[Any]:
        new = np.zeros(count, ACTOR)
        if size is not None:
            new["size"] = size / 2
        else:
            new["size"], new["rounding"] = radius[:, None], radius
            new["size"][:, 1] = np.maximum(height / 2, radius)
        new["lift"] = new["size"][:, 1] * (self._dimensions == 3)
        return new

    def add_actors(
        self,
        feet: ArrayLike,
        radius: ArrayLike = 0.4,
        height: ArrayLike | None = None,
        *,
        size: ArrayLike | None = None,
        team: ArrayLike = 0,
        layers: LayersLike = "default",
        sensor: ArrayLike = False,
        guarding: ArrayLike = False,
        velocity: ArrayLike | None = None,
        veer: ArrayLike = 0.0,
    ) -> NDArray[np.int64]:
        """Add upright capsules, or boxes of a full `size`, and return their handles.

        `height` is 1.8 unless given. In two dimensions an actor is a circle or a rectangle, and
        `feet` is its centre. Shots spare actors of their own `team`, and 0 is no team. A `sensor`
        stops nothing, and reports each shot once in `events.grazes`; that shot never hits it
        later. `guarding` is only copied to hits. An actor with a `velocity` walks by itself,
        turning right by `veer` degrees a second.
        """
        tall = 1.8 * (self._dimensions == 3) if height is None else height
        given = {
            "feet": self._points("feet", feet),
            "radius": bounded("radius", numbers("radius", radius), 0),
            "height": bounded("height", numbers("height", tall), 0),
        }
        if size is not None:
            given["size"] = bounded("size", self._vectors("size", size), 0)
        traits = self._traits(team, sensor, guarding, velocity, veer)
        new = self._shapes(
            rows_of(given | traits), given["radius"], given["height"], given.get("size")
        )
        new["feet"] = new["previous"] = given["feet"]
        new["present"] = new["jumped"] = True
        with self._lock:
            _apply(new, traits | {"layers": self._layers.mask(layers)})
            existing = len(self._actors())
            free = np.flatnonzero(self._actors()["reusable"])[: len(new)]
            slots = np.concatenate([free, existing + np.arange(len(new) - len(free))])
            heap.resize(self._state["actors"], (existing + len(new) - len(free)) * ACTOR.itemsize)
            actors = self._actors()
            actors["generation"][existing:] = 0
            new["generation"] = actors["generation"][slots] + 1
            actors[slots] = new
            self._state["grid"]["current"] = False
            return self._handles(slots)

    def _traits(self, team: Any, sensor: Any, guarding: Any, velocity: Any, veer: Any) -> Any:
        traits = {
            "team": None if team is None else bounded("team", wholes("team", team)),
            "sensor": None if sensor is None else _switches("sensor", sensor),
            "guarding": None if guarding is None else _switches("guarding", guarding),
            "velocity": None if velocity is None else self._points("velocity", velocity),
            "veer": None if veer is None else bounded("veer", numbers("veer", veer)) / self._hz,
        }
        return {name: value for name, value in traits.items() if value is not None}

    def actor_indexes(self, actors: ArrayLike) -> NDArray[np.int64]:
        """The `actor_index` that hits on each actor carry. A removed actor's is used again."""
        handles = wholes("actors", actors)
        slots = handles & SLOT_MASK
        with self._lock:
            known = slots < len(self._actors())
            inside = slots[known]
            known[known] = self._actors()["present"][inside] & (
                self._handles(inside) == handles[known]
            )
        if not known.all():
            raise StaleHandleError(f"{handles[~known][0]} is not the handle of an actor here.")
        return slots

    def move_actors(self, actors: ArrayLike, feet: ArrayLike, *, teleport: bool = False) -> None:
        """Say where actors stand at the end of the next tick.

        They sweep the way there and are hit by what they cross, unless they `teleport`.
        """
        handles, places = wholes("actors", actors), vectors("feet", feet, self._dimensions)
        if len(handles) != len(places):
            rows_of({"feet": places}, len(handles))
        with self._lock:
            refusal = self._perform(
                self._address, _MOVE, 0, (handles, places, YES if teleport else NO)
            )
            if refusal:
                self._refuse(refusal, {"actors": handles, "feet": places})

    def change_actors(
        self,
        actors: ArrayLike,
        *,
        team: ArrayLike | None = None,
        layers: LayersLike | None = None,
        sensor: ArrayLike | None = None,
        guarding: ArrayLike | None = None,
        velocity: ArrayLike | None = None,
        veer: ArrayLike | None = None,
    ) -> None:
        """Change what `add_actors` set. `layers=()` makes an actor untouchable."""
        traits = self._traits(team, sensor, guarding, velocity, veer)
        with self._lock:
            slots = self.actor_indexes(actors)
            rows_of(traits, len(slots))
            changed = self._actors()[slots]
            _apply(
                changed,
                traits if layers is None else traits | {"layers": self._layers.mask(layers)},
            )
            self._actors()[slots] = changed

    def arm_actors(
        self,
        actors: ArrayLike,
        *,
        reach: float,
        damage: float,
        interval: float,
        accuracy: float = 1.0,
    ) -> None:
        """Have actors attack the nearest hostile shot in reach that has health.

        Each attack takes `interval` seconds, and lands with the chance `accuracy`.
        """
        attack = single("reach", reach), single("damage", damage), single("accuracy", accuracy)
        if accuracy > 1:
            raise InputError(f"accuracy is {accuracy}; use a chance from 0 to 1.")
        ticks = min(max(self._ticks_in("interval", interval), 1), LARGEST)
        with self._lock:
            self._actors()["swatter"][self.actor_indexes(actors)] = (*attack, ticks, 0)
            self._state["swatters"] = True

    def cease_fire(self, actors: ArrayLike) -> None:
        """Cancel the held, repeating and delayed launches of some shooters.

        Their shots in flight still spawn children.
        """
        with self._lock:
            orders = heap.items(self._state["orders"], dtype_of(Order))
            slots = self.actor_indexes(actors)
            if len(orders):
                theirs = np.isin(orders["shooter"], slots) & (orders["parent"] == NOBODY)
                heap.assign(self._state["orders"], orders[~theirs])

    def remove_actors(self, actors: ArrayLike) -> None:
        """They cease fire, and shots that were after them lose their target in the next tick."""
        with self._lock:
            self.cease_fire(actors)
            self._actors()["present"][self.actor_indexes(actors)] = False
            self._state["departures"], self._state["grid"]["current"] = True, False

    @property
    def actors(self) -> NDArray[np.int64]:
        """The handles of all actors, in order of `actor_index`."""
        with self._lock:
            return self._handles(np.flatnonzero(self._actors()["present"]))

    def actor_positions(self, actors: ArrayLike) -> NDArray[np.float32]:
        with self._lock:
            feet: NDArray[np.float32] = self._actors()["feet"][self.actor_indexes(actors)]
        return feet[:, : self._dimensions]


def _apply(actors: NDArray[Any], traits: dict[str, Any]) -> None:
    for name, values in traits.items():
        actors[name] = values
    actors["walks"] = actors["velocity"].any(axis=1)
