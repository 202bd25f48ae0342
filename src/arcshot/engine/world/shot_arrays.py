"""The part of a World that reads the shots in flight."""

from __future__ import annotations  # or help() would spell out every ArrayLike

from threading import RLock

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.world import shots as shot_table
from arcshot.engine.world.core import Core
from arcshot.engine.world.space import questions


class ShotArrays:
    _core: Core
    _lock: RLock

    @property
    def ids(self) -> NDArray[np.int64]:
        """Of the shots in flight, rising. The other arrays are in the same order."""
        with self._lock:
            return shot_table.column(self._core, "id")

    @property
    def positions(self) -> NDArray[np.float32]:
        with self._lock:
            return shot_table.column(self._core, "position")

    @property
    def velocities(self) -> NDArray[np.float32]:
        with self._lock:
            return shot_table.velocities(self._core)

    @property
    def previous_positions(self) -> NDArray[np.float32]:
        """Before the last tick, to within rounding. One that is new or was placed has not moved."""
        with self._lock:
            return shot_table.previous_positions(self._core)

    @property
    def headings(self) -> NDArray[np.float32]:
        """Unit vectors, which a shot at rest has too."""
        with self._lock:
            return shot_table.column(self._core, "heading")

    @property
    def ages(self) -> NDArray[np.float32]:
        """In seconds."""
        with self._lock:
            return shot_table.ages(self._core)

    @property
    def shooters(self) -> NDArray[np.int64]:
        """Actors' handles, or -1."""
        with self._lock:
            return shot_table.shooters(self._core)

    @property
    def teams(self) -> NDArray[np.int32]:
        """Each shot's team, or 0."""
        with self._lock:
            return shot_table.column(self._core, "team")

    @property
    def radii(self) -> NDArray[np.float32]:
        with self._lock:
            return shot_table.radii(self._core)

    @property
    def lengths(self) -> NDArray[np.float32]:
        """Of beams, as terrain cuts them short; 0 for other shots."""
        with self._lock:
            return questions.lengths(self._core)

    @property
    def kind_indexes(self) -> NDArray[np.int32]:
        with self._lock:
            return shot_table.column(self._core, "kind")

    @property
    def looks(self) -> NDArray[np.int32]:
        """The kind to draw each as: its own, unless it inherited its parent's look."""
        with self._lock:
            return shot_table.column(self._core, "look")

    @property
    def tags(self) -> NDArray[np.int64]:
        with self._lock:
            return shot_table.column(self._core, "tag")

    def in_flight(self, shots: ArrayLike) -> NDArray[np.bool_]:
        """Which of some ids are still good."""
        with self._lock:
            return shot_table.in_flight(self._core, shots)

    def shots_within(self, centre: ArrayLike, radius: float) -> NDArray[np.int64]:
        """The ids of the shots that touch a sphere."""
        with self._lock:
            return shot_table.within(self._core, centre, radius)
