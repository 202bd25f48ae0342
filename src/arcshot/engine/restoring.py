"""The part of a World that takes snapshots and returns to them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.engine import heap
from arcshot.engine.layout import dtype_of
from arcshot.engine.packing import LayerNames
from arcshot.engine.requests import Job
from arcshot.engine.shots import words_of
from arcshot.engine.snapshots import SHOT_FIELDS, TABLES, Snapshot, Summary
from arcshot.engine.stage import ACTOR
from arcshot.engine.state import Order
from arcshot.engine.stepping import Stepping
from arcshot.errors import InputError

_COUNTERS = ("tick", "seed", "next_id", "next_family")


class Restoring(Stepping):
    def snapshot(self) -> Snapshot:
        """Everything that changes as the world runs. `to_bytes()` makes it storable."""
        with self._lock:
            if self._terrain_changed or not self._solids:
                self._index_terrain()
            state, memory = self._state, self._live_memory()
            tables = {
                "shots": self._gather(words_of(*SHOT_FIELDS), TABLES["shots"])[:, 0],
                "actors": self._actors(),
                "orders": heap.items(state["orders"], dtype_of(Order)),
                "memory": memory[np.lexsort([memory["actor"], memory["owner"]])],
                "solids": self._solids[0],
            }
            summary = Summary(
                hz=float(self._hz),
                dimensions=self._dimensions,
                bounds=(*state["bounds"]["low"].tolist(), *state["bounds"]["high"].tolist()),
                kinds=self.kind_names,
                layers=tuple(self._layers.names),
                **{name: int(state[name]) for name in _COUNTERS},
            )
            borrowed = ("actors", "orders")
            for name, table in tables.items():
                tables[name] = table.astype(TABLES[name], copy=name in borrowed)
            return Snapshot(summary, tables)

    def state_hash(self) -> str:
        """Equal for worlds in the same state. Compare it between peers, or pin it in a test."""
        return self.snapshot().digest()

    def _adopt_names(self, summary: Summary, tables: dict[str, NDArray[Any]]) -> None:
        """Number kinds as this world does, and layers as the snapshot does."""
        if summary.kinds != self.kind_names:
            missing = [name for name in summary.kinds if name not in self._kinds]
            if missing:
                raise InputError(
                    f"the snapshot has the kind {missing[0]!r}, and this world has not."
                )
            indexes = np.array([*(self._indexes[name] for name in summary.kinds), -1])
            for name in ("shots", "orders"):
                table = tables[name] = tables[name].copy()
                table["kind"], table["look"] = indexes[table["kind"]], indexes[table["look"]]
        if list(summary.layers) != self._layers.names:
            self._install_kinds(self._kinds, LayerNames(summary.layers))

    def restore(self, snapshot: Snapshot | bytes) -> None:
        """Return to a snapshot of a world with these kinds' names, tick rate and dimensions.

        Events that have not been returned yet are dropped.
        """
        if not isinstance(snapshot, Snapshot | bytes | bytearray | memoryview):
            raise InputError(
                f"restore takes a Snapshot or its bytes, not {type(snapshot).__name__}."
            )
        saved = snapshot if isinstance(snapshot, Snapshot) else Snapshot.from_bytes(snapshot)
        summary, tables, state = saved.summary, dict(saved.tables), self._state
        if (summary.hz, summary.dimensions) != (self._hz, self._dimensions):
            raise InputError(
                f"the snapshot is of a {summary.dimensions}D world at {summary.hz:g} Hz, and this "
                f"is a {self._dimensions}D one at {self._hz:g} Hz."
            )
        with self._lock:
            self._adopt_names(summary, tables)
            for name in _COUNTERS:
                state[name] = getattr(summary, name)
            state["bounds"] = (summary.bounds[:3], summary.bounds[3:])
            if len(self._solids) != 1 or self._solids[0] is not tables["solids"]:
                self._solids, self._terrain_changed = (tables["solids"],), True
            actors = tables["actors"].astype(ACTOR)
            heap.assign(state["actors"], actors)
            heap.assign(state["orders"], tables["orders"].astype(dtype_of(Order)))
            state["departures"] = (~actors["present"] & ~actors["reusable"]).any()
            state["swatters"], state["refused"] = actors["swatter"]["reach"].any(), 0
            state["grid"]["current"] = False
            self._call(
                Job.RESTORE, words_of(*SHOT_FIELDS), np.require(tables["shots"], None, ("C", "A"))
            )
            self._call(Job.REPLAN)
            self._remember(tables["memory"])
            self.take_events()
