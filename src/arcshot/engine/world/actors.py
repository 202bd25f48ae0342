"""Adding, moving, changing and removing a world's actors."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.events import NOBODY
from arcshot.engine.layout import dtype_of
from arcshot.engine.native import heap
from arcshot.engine.requests import COUNT_ROWS, NO, YES, Job, Moves
from arcshot.engine.state.actors import SLOT_BITS, Actor
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.world.arguments import (
    bounded,
    numbers,
    rows_of,
    single,
    switches,
    teams,
    wholes,
)
from arcshot.engine.world.core import Core, StaleHandleError
from arcshot.engine.world.space import parts as part_table
from arcshot.errors import InputError
from arcshot.schema import LARGEST

ACTOR = dtype_of(Actor)
SLOT_MASK = 2**SLOT_BITS - 1
HUMAN_HEIGHT = 1.8  # m
LayersLike = bool | str | Iterable[str]
_MOVE = int(Job.MOVE)


@dataclass(frozen=True)
class Traits:
    """What can be changed after an actor is added, as the caller gave it. None keeps a trait."""

    team: ArrayLike | None
    layers: LayersLike | None
    sensor: ArrayLike | None
    guarding: ArrayLike | None
    velocity: ArrayLike | None
    veer: ArrayLike | None
    parts: part_table.PartsLike | None
    yaw: ArrayLike | None


def records(core: Core) -> NDArray[Any]:
    """A view of every slot, in use or not."""
    return heap.items(core.state["actors"], ACTOR)


def _handles(core: Core, slots: NDArray[np.intp]) -> NDArray[np.int64]:
    generations = records(core)["generation"][slots].astype(np.int64)
    handles: NDArray[np.int64] = generations << SLOT_BITS | slots
    return handles


def present(core: Core) -> NDArray[np.int64]:
    return _handles(core, np.flatnonzero(records(core)["present"]))


def slots_of(core: Core, actors: ArrayLike) -> NDArray[np.int64]:
    handles = wholes("actors", actors)
    slots: NDArray[np.int64] = handles & SLOT_MASK
    known = slots < len(records(core))
    inside = slots[known]
    known[known] = records(core)["present"][inside] & (_handles(core, inside) == handles[known])
    if not known.all():
        raise StaleHandleError(f"{handles[~known][0]} is not the handle of an actor here.")
    return slots


def _trait_columns(core: Core, traits: Traits) -> dict[str, NDArray[Any]]:
    columns: dict[str, NDArray[Any]] = {}
    if traits.team is not None:
        columns["team"] = teams("team", traits.team)
    if traits.sensor is not None:
        columns["sensor"] = switches("sensor", traits.sensor)
    if traits.guarding is not None:
        columns["guarding"] = switches("guarding", traits.guarding)
    if traits.velocity is not None:
        columns["velocity"] = core.points("velocity", traits.velocity)
    if traits.veer is not None:
        columns["veer"] = bounded("veer", numbers("veer", traits.veer)) / core.hz
    if traits.yaw is not None:
        columns["yaw"] = bounded("yaw", numbers("yaw", traits.yaw))
    return columns


def _build_for(core: Core, actors: NDArray[Any], traits: Traits) -> part_table.Build | None:
    if traits.parts is not None:
        return part_table.build(core, traits.parts)
    if traits.yaw is not None and not actors["hitbox_count"].all():
        raise InputError("yaw turns an actor's parts, and this one has none; give it parts.")
    return None


def _apply(
    core: Core, actors: NDArray[Any], columns: dict[str, NDArray[Any]], layers: LayersLike | None
) -> None:
    """Call after every check: a refused call must not name a layer."""
    if layers is not None:
        actors["layers"] = core.layers.mask(layers)
    for name, values in columns.items():
        actors[name] = values
    actors["walks"] = actors["velocity"].any(axis=1)


def _take_slots(core: Core, new: NDArray[Any]) -> NDArray[np.intp]:
    existing = len(records(core))
    reused = np.flatnonzero(records(core)["reusable"])[: len(new)]
    added = len(new) - len(reused)
    slots = np.concatenate([reused, existing + np.arange(added)])
    heap.resize(core.state["actors"], (existing + added) * ACTOR.itemsize)
    actors = records(core)
    actors["generation"][existing:] = 0
    new["generation"] = actors["generation"][slots] + 1
    actors[slots] = new
    core.state["grid"]["current"] = False
    return slots


def add(
    core: Core,
    feet: ArrayLike,
    radius: ArrayLike,
    height: ArrayLike | None,
    size: ArrayLike | None,
    traits: Traits,
) -> NDArray[np.int64]:
    upright = core.dimensions == 3
    if height is None:
        height = HUMAN_HEIGHT if upright else 0.0
    given = {
        "feet": core.places("feet", feet),
        "radius": bounded("radius", numbers("radius", radius), 0),
        "height": bounded("height", numbers("height", height), 0),
    }
    if size is not None:
        given["size"] = bounded("size", core.vectors("size", size), 0)
    columns = _trait_columns(core, traits)

    new = np.zeros(rows_of(given | columns), ACTOR)
    if size is not None:
        new["size"] = given["size"] / 2
    else:
        new["size"], new["rounding"] = given["radius"][:, None], given["radius"]
        new["size"][:, 1] = np.maximum(given["height"] / 2, given["radius"])
    if upright:
        new["lift"] = new["size"][:, 1]
    new["feet"] = new["previous"] = given["feet"]
    new["present"] = new["jumped"] = True
    if traits.layers is None:
        raise InputError("layers are named by words, not None.")
    if size is not None and traits.parts is not None:
        raise InputError("size and parts both give an actor's shape; give one.")
    shaped = _build_for(core, new, traits)
    _apply(core, new, columns, traits.layers)
    slots = _take_slots(core, new)
    if shaped:
        part_table.store(core, slots, shaped)
    return _handles(core, slots)


def move(core: Core, actors: Any, feet: Any, teleport: bool) -> None:
    jumps = YES if teleport else NO
    fields = (actors, feet, jumps)  # as `Moves`
    if core.perform(core.address, _MOVE, COUNT_ROWS, fields, core.dimensions) < 0:
        handles, places = wholes("actors", actors), core.vectors("feet", feet)
        count = rows_of({"feet": places}, len(handles))
        core.call(_MOVE, Moves(actors=handles, feet=places, teleport=jumps), count)


def change(core: Core, actors: ArrayLike, traits: Traits) -> None:
    columns = _trait_columns(core, traits)
    slots = slots_of(core, actors)
    rows_of(columns, len(slots))
    changed = records(core)[slots]
    shaped = _build_for(core, changed, traits)
    _apply(core, changed, columns, traits.layers)
    records(core)[slots] = changed
    if traits.sensor is not None:
        core.state["disturbed"] = True  # wide shots' clearances rest on what they remember
    if shaped:
        part_table.store(core, slots, shaped)


def arm(
    core: Core, actors: ArrayLike, reach: float, damage: float, interval: float, accuracy: float
) -> None:
    reach, damage = single("reach", reach), single("damage", damage)
    accuracy = single("accuracy", accuracy)
    if accuracy > 1:
        raise InputError(f"accuracy is {accuracy}; use a chance from 0 to 1.")
    ticks = min(max(core.ticks_in("interval", interval), 1), LARGEST)
    slots = slots_of(core, actors)
    weapons = records(core)["point_defence"]
    weapons["reach"][slots], weapons["damage"][slots] = reach, damage
    weapons["accuracy"][slots], weapons["interval"][slots] = accuracy, ticks
    weapons["ready"][slots] = 0
    core.state["any_armed"] = True


def cease_fire(core: Core, actors: ArrayLike) -> None:
    emitters = heap.items(core.state["emitters"], dtype_of(Emitter))
    slots = slots_of(core, actors)
    if len(emitters):
        theirs = np.isin(emitters["shooter"], slots) & (emitters["parent"] == NOBODY)
        heap.assign(core.state["emitters"], emitters[~theirs])


def remove(core: Core, actors: ArrayLike) -> None:
    cease_fire(core, actors)
    records(core)["present"][slots_of(core, actors)] = False
    core.state["departures"] = True
    core.state["grid"]["current"] = False


def positions(core: Core, actors: ArrayLike) -> NDArray[np.float32]:
    feet: NDArray[np.float32] = records(core)["feet"][slots_of(core, actors)]
    return feet[:, : core.dimensions]
