"""What every part of a World stands on: its state, its kinds, and the call into the kernels."""

import math
import threading
import weakref
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine import arguments, heap
from arcshot.engine.declaration import LARGEST
from arcshot.engine.events import HEADER, STREAMS, Events, public_dtype
from arcshot.engine.jit.loading import load_engine
from arcshot.engine.kinds import Kind
from arcshot.engine.layout import dtype_of, offset_of
from arcshot.engine.packing import LayerNames, pack, suggestion
from arcshot.engine.requests import Job, Refusal
from arcshot.engine.state import FAR, TICK_SLACK, State
from arcshot.errors import InputError

KindsLike = str | int | Sequence[str] | ArrayLike
ALIVE, NEXT_ID = (offset_of(State, name) // 8 for name in ("alive", "next_id"))


class StaleHandleError(InputError):
    """A shot that has ended, an actor that was removed, or a number that never was either."""


class Core:
    def __init__(self, kinds: Mapping[str, Kind], hz: float, dimensions: int) -> None:
        if not (isinstance(hz, int | float | np.number) and 1 <= hz <= 100_000):
            raise InputError(f"hz is {hz!r}; use a tick rate from 1 to 100000.")
        if dimensions not in (2, 3):
            raise InputError(f"dimensions is {dimensions!r}; use 2 or 3.")
        self._hz, self._dimensions = hz, dimensions
        self._lock = threading.RLock()
        storage = np.zeros(1, dtype_of(State))
        self._state: Any = storage[0]
        self._counters = storage.view(np.int64).data  # much quicker to read
        self._address = storage.ctypes.data
        # At exit, a daemon thread may still be stepping.
        weakref.finalize(self, heap.release, self._state).atexit = False
        state = self._state
        state["hz"], state["dt"], state["flat"] = hz, 1 / hz, dimensions == 2
        state["bounds"] = ((-FAR,) * 3, (FAR,) * 3)
        self._dtypes = tuple(public_dtype(record, dimensions) for record in STREAMS.values())
        self._no_events = Events(bytearray(HEADER.size), self._dtypes)
        self._layers = LayerNames()
        self._kinds: dict[str, Kind] = {}
        self._perform = load_engine()
        self.set_kinds(kinds)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World cannot be copied or pickled; use snapshot() and restore().")

    def set_kinds(self, kinds: Mapping[str, Kind]) -> None:
        """Add kinds, or replace those of the same names.

        Shots in flight follow the new rules from the next tick. They keep what was settled at
        birth: their speed, lifetime, health, aim offset and the layers that they strike.
        """
        if not isinstance(kinds, Mapping):
            raise InputError(f"kinds is {kinds!r}; give a dict of Kinds, as load_kinds returns.")
        with self._lock:
            self._install_kinds({**self._kinds, **kinds}, LayerNames(self._layers.names))

    def _install_kinds(self, kinds: dict[str, Kind], layers: LayerNames) -> None:
        tables = pack(kinds, layers)
        heap.assign(self._state["rules"], tables.rules)
        heap.assign(self._state["acts"], tables.acts)
        self._kinds, self._layers, self._channels = kinds, layers, tables.channels
        self._indexes = {name: index for index, name in enumerate(kinds)}
        self._kind_numbers = np.arange(len(kinds), dtype=np.int64)
        self._call(Job.REPLAN)

    @property
    def kinds(self) -> Mapping[str, Kind]:
        return MappingProxyType(self._kinds)

    @property
    def kind_names(self) -> tuple[str, ...]:
        """Events and `kind_indexes` give a kind as an index into this."""
        return tuple(self._kinds)

    @property
    def channels(self) -> tuple[str, ...]:
        """The names of the first columns of `hits["channels"]`."""
        return self._channels

    @property
    def hz(self) -> float:
        return self._hz

    @property
    def dimensions(self) -> int:
        return self._dimensions

    @property
    def tick(self) -> int:
        """Ticks stepped so far."""
        return int(self._state["tick"])

    def __len__(self) -> int:
        return self._counters[ALIVE]

    def __bool__(self) -> bool:
        return True

    def _call(self, job: Job, *arrays: Any, count: int = 0) -> int:
        return self._perform(self._address, job, count, arrays)

    def _refuse(self, refusal: int, given: Mapping[str, NDArray[Any]]) -> NoReturn:
        name, row = Refusal(refusal).name.lower(), int(self._state["fault"])
        value = given[name][row]
        where = f"{name}[{row}]" if len(given[name]) > 1 else name
        if name == "shots":
            raise StaleHandleError(f"{where} is {value}, and no shot in flight has that id.")
        if name in ("actors", "target", "shooter"):
            raise StaleHandleError(f"{where} is {value}, which is not the handle of an actor here.")
        if value.ndim:
            wanted = "that are not all zero" if name == "directions" else f"up to {LARGEST:g}"
            shown = tuple(value[: self._dimensions].tolist())
            raise InputError(f"{where} is {shown}; use finite numbers {wanted}.")
        raise InputError(f"{where} is {value}; use a number from 0 to {LARGEST:g}.")

    def _vectors(self, name: str, values: ArrayLike) -> NDArray[np.float32]:
        return arguments.vectors(name, values, self._dimensions)

    def _ticks_in(self, name: str, seconds: float) -> int:
        return math.ceil(arguments.single(name, seconds) * self._hz - TICK_SLACK)

    def _kind_indexes(self, kinds: KindsLike) -> NDArray[np.int64]:
        try:
            if isinstance(kinds, str):
                index = self._indexes[kinds]
                return self._kind_numbers[index : index + 1]
            given = arguments.as_array("kind", kinds)
            if given.dtype.kind in "UTO" and given.ndim == 1:
                return np.array([self._indexes[name] for name in given.tolist()], np.int64)
        except KeyError as error:
            advice = suggestion(error.args[0], self._kinds) if self._kinds else "there are none."
            raise InputError(f"there is no kind {error.args[0]!r}; {advice}") from None
        indexes = arguments.wholes("kind", given)
        if len(indexes) and not 0 <= indexes.min() <= indexes.max() < len(self._kinds):
            raise InputError(f"kind indexes run from 0 to {len(self._kinds) - 1}.")
        return indexes

    def _drain(self, size: int) -> Events:
        if size == _EMPTY_LOG:
            return self._no_events
        data = bytearray(size)
        self._perform(self._address, _DRAIN, 0, (data,))
        return Events(data, self._dtypes)

    def take_events(self) -> Events:
        """The events of calls such as `damage_shots`, which `step` would otherwise return."""
        with self._lock:
            return self._drain(self._call(Job.LOG_SIZE))


_DRAIN, _EMPTY_LOG = int(Job.DRAIN), HEADER.size
