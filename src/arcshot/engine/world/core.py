"""What the modules behind a World share: its state, its kinds, and the call into the kernels."""

import math
import threading
import weakref
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from msgspec.structs import astuple
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.events import HEADER, STREAMS, Events, public_dtype
from arcshot.engine.kinds import Kind
from arcshot.engine.layout import dtype_of, offset_of
from arcshot.engine.native import heap
from arcshot.engine.native.loading import load_engine
from arcshot.engine.packing import LayerNames, Tables, pack
from arcshot.engine.reactions import MATERIALS
from arcshot.engine.requests import UNREADY, Job, Refusal, Request
from arcshot.engine.state.constants import FAR, FARTHEST, TICK_SLACK
from arcshot.engine.state.world import State
from arcshot.engine.world import arguments
from arcshot.errors import InputError
from arcshot.schema import LARGEST
from arcshot.text import suggestion

KindsLike = str | int | Sequence[str] | ArrayLike
ALIVE, NEXT_ID = (offset_of(State, name) // 8 for name in ("alive", "next_id"))
# Looking up an enum's member takes longer than the smallest jobs do.
_DRAIN, _EMPTY_LOG = int(Job.DRAIN), HEADER.size
_IN_RANGE = f"up to {FARTHEST:g} in size; shift_origin brings far places into that range"


class StaleHandleError(InputError):
    """A shot that has ended, an actor that was removed, or a number that never was either."""


class Core:
    """Callers hold `lock` around everything that reads or writes `state`."""

    def __init__(self, hz: float, dimensions: int, threads: int) -> None:
        if not (isinstance(hz, int | float | np.number) and 1 <= hz <= 100_000):
            raise InputError(f"hz is {hz!r}; use a tick rate from 1 to 100000.")
        if dimensions not in (2, 3):
            raise InputError(f"dimensions is {dimensions!r}; use 2 or 3.")
        self.hz, self.dimensions, self.threads = hz, dimensions, threads
        self.lock = threading.RLock()

        storage = np.zeros(1, dtype_of(State))
        self.state: Any = storage[0]
        self.counters = storage.view(np.int64).data  # much quicker to read than a record's field
        self.address = storage.ctypes.data
        # At exit, a daemon thread may still be stepping.
        weakref.finalize(self, heap.release, self.state).atexit = False
        settings = self.state["settings"]
        settings["hz"], settings["dt"], settings["flat"] = hz, 1 / hz, dimensions == 2
        self.state["bounds"] = ((-FAR,) * 3, (FAR,) * 3)

        self.kinds: dict[str, Kind] = {}
        self.kind_numbers: dict[str, int] = {}
        self.layers = LayerNames()
        self.channels: tuple[str, ...] = ()
        self.solids: tuple[NDArray[Any], ...] = ()  # as they were added, until they are indexed
        self.indexed_solids: NDArray[Any] | None = None
        self.pieces: list[NDArray[Any]] = []  # of movable solids, likewise
        self.terrain_changed = False
        self.materials: tuple[str, ...] = MATERIALS
        self.part_names: tuple[str, ...] = ()
        self.stage: Core | None = None  # where previews fly
        self.is_stage = False

        self._empty_streams = tuple(
            np.empty(0, public_dtype(record, dimensions)) for record in STREAMS.values()
        )
        self._no_events = Events(bytearray(HEADER.size), self._empty_streams)
        self.perform = load_engine()

    def install_kinds(self, kinds: dict[str, Kind], layers: LayerNames) -> None:
        self.install_tables(kinds, layers, pack(kinds, layers, self.materials))

    def install_tables(self, kinds: dict[str, Kind], layers: LayerNames, tables: Tables) -> None:
        heap.assign(self.state["model"]["rules"], tables.rules)
        heap.assign(self.state["model"]["reactions"], tables.reactions)
        heap.assign(self.state["model"]["points"], tables.points)
        self.kinds, self.layers, self.channels = kinds, layers, tables.channels
        self.materials = tables.materials
        self.kind_numbers = {name: index for index, name in enumerate(kinds)}
        self._kind_indexes = np.arange(len(kinds), dtype=np.int64)
        self.call(Job.REPLAN)

    def call(self, job: int, request: Request | None = None, count: int = 0) -> int:
        """Run a job in the kernels. If they refuse the request, raise its error."""
        if request is None:
            return self.perform(self.address, job, count, (), 3)
        result = self.perform(self.address, job, count, astuple(request), 3)
        assert result != UNREADY, request
        if result < 0:
            self._refuse(Refusal(result), request)
        return result

    def _refuse(self, refusal: Refusal, request: Request) -> NoReturn:
        name, row = refusal.name.lower(), int(self.state["scratch"]["refused_row"])
        column = getattr(request, name)
        value = column[row]
        where = f"{name}[{row}]" if len(column) > 1 else name
        if name == "shots":
            raise StaleHandleError(f"{where} is {value}, and no shot in flight has that id.")
        if name in ("actors", "target", "shooter"):
            raise StaleHandleError(f"{where} is {value}, which is not the handle of an actor here.")
        if name == "solids":
            raise StaleHandleError(f"{where} is {value}, which is not the handle of a solid here.")
        if value.ndim:
            wanted = "that are not all zero" if name == "directions" else _IN_RANGE
            shown = tuple(value[: self.dimensions].tolist())
            raise InputError(f"{where} is {shown}; use finite numbers {wanted}.")
        raise InputError(f"{where} is {value}; use a number from 0 to {LARGEST:g}.")

    def drain(self, size: int) -> Events:
        """Empty the log, which a job has said to be of this size."""
        if size == _EMPTY_LOG:
            return self._no_events
        data = bytearray(size)
        self.perform(self.address, _DRAIN, 0, (data,), 3)  # as `Bytes`
        return Events(data, self._empty_streams)

    def take_events(self) -> Events:
        return self.drain(self.call(Job.LOG_SIZE))

    def vectors(self, name: str, values: ArrayLike) -> NDArray[Any]:
        return arguments.vectors(name, values, self.dimensions)

    def points(self, name: str, values: ArrayLike) -> NDArray[Any]:
        """Vectors that no kernel will check."""
        return arguments.bounded(name, self.vectors(name, values))

    def places(self, name: str, values: ArrayLike) -> NDArray[Any]:
        """Likewise, for things that move."""
        points = self.vectors(name, values)
        wrong = ~(np.abs(points) <= FARTHEST)
        if wrong.any():
            raise InputError(f"{name} holds {points[wrong][0]}; use finite numbers {_IN_RANGE}.")
        return points

    def ticks_in(self, name: str, seconds: float) -> int:
        return math.ceil(arguments.single(name, seconds) * self.hz - TICK_SLACK)

    def kind_indexes(self, kinds: KindsLike) -> NDArray[np.int64]:
        try:
            if isinstance(kinds, str):
                index = self.kind_numbers[kinds]
                return self._kind_indexes[index : index + 1]
            given = arguments.as_array("kind", kinds)
            if given.dtype.kind in "UTO" and given.ndim == 1:
                return np.array([self.kind_numbers[name] for name in given.tolist()], np.int64)
        except KeyError as error:
            advice = suggestion(error.args[0], self.kinds) if self.kinds else "there are none."
            raise InputError(f"there is no kind {error.args[0]!r}; {advice}") from None
        indexes = arguments.wholes("kind", given)
        if len(indexes) and not 0 <= indexes.min() <= indexes.max() < len(self.kinds):
            raise InputError(f"kind indexes run from 0 to {len(self.kinds) - 1}.")
        return indexes
