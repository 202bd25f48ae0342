"""Turning the arguments of `fire` into launches, and cancelling those that wait."""

from typing import Any, TypedDict

import numpy as np
from msgspec.structs import astuple
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.events import NOBODY
from arcshot.engine.layout import dtype_of
from arcshot.engine.native import heap
from arcshot.engine.requests import COUNT_ROWS, UNREADY, Job, Launches
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.world import actors, terrain
from arcshot.engine.world.arguments import (
    Converters,
    keywords,
    numbers,
    rows_of,
    switch,
    teams,
    wholes,
)
from arcshot.engine.world.core import NEXT_ID, Core, KindsLike

_FIRE = int(Job.FIRE)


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


_CONVERTERS: Converters = {
    "target": wholes,
    "shooter": wholes,
    "team": teams,
    "tag": wholes,
    "power": numbers,
    "speed": numbers,
    "hold": numbers,
    "delay": numbers,
    "exact": switch,
    "together": switch,
}


def launch_columns(
    core: Core, kind: KindsLike, origins: ArrayLike, directions: ArrayLike, options: FireOptions
) -> dict[str, NDArray[Any]]:
    """The fields of `Launches` that the caller gave."""
    columns: dict[str, NDArray[Any]] = {
        "kind": core.kind_indexes(kind),
        "origins": core.vectors("origins", origins),
        "directions": core.vectors("directions", directions),
    }
    return columns | keywords(options, _CONVERTERS)


def fire(core: Core, kind: Any, origins: Any, directions: Any, options: Any) -> NDArray[np.int64]:
    if core.terrain_changed:
        terrain.build_index(core)
    first = core.counters[NEXT_ID]
    number: Any = core.kind_numbers.get(kind) if type(kind) is str else kind
    try:
        fields = astuple(Launches(kind=number, origins=origins, directions=directions, **options))
        born = core.perform(core.address, _FIRE, COUNT_ROWS, fields, core.dimensions)
    except TypeError:  # an unknown option, which `launch_columns` names
        born = UNREADY
    if born < 0:
        columns = launch_columns(core, kind, origins, directions, options)
        born = core.call(_FIRE, Launches(**columns), rows_of(columns))
    return np.arange(first, first + born)


def waiting(core: Core) -> NDArray[Any]:
    return heap.items(core.state["emitters"], dtype_of(Emitter))


def cancel(
    core: Core,
    shooter: ArrayLike | None,
    team: ArrayLike | None,
    tag: ArrayLike | None,
    kind: KindsLike | None,
) -> int:
    emitters = waiting(core)
    chosen = np.ones(len(emitters), bool)
    if shooter is not None:
        handles = wholes("shooter", shooter)
        theirs = np.isin(emitters["shooter"], actors.slots_of(core, handles[handles != NOBODY]))
        chosen &= theirs | ((emitters["shooter"] == NONE) & (NOBODY in handles))
    if team is not None:
        chosen &= np.isin(emitters["team"], teams("team", team))
    if tag is not None:
        chosen &= np.isin(emitters["tag"], wholes("tag", tag))
    if kind is not None:
        chosen &= np.isin(emitters["kind"], core.kind_indexes(kind))
    heap.assign(core.state["emitters"], emitters[~chosen])
    return int(chosen.sum())
