"""A World: shots, actors and terrain, stepped a tick at a time.

Its methods are grouped by subject in the classes that it inherits, from `Core` up to `Trying`.
"""

from collections.abc import Mapping

from arcshot.engine import threads
from arcshot.engine.arguments import whole
from arcshot.engine.kinds import Kind
from arcshot.engine.trials import Trying


class World(Trying):
    """The same calls with the same seed give the same results, on any number of threads.

    `threads` is automatic unless given. With `max_shots` in flight, launches are refused with a
    `BUDGET` notice and a warning. A `trace` also reports what did not happen and why, and samples
    every shot each `sample_every` ticks (0 for never). It changes no result.

    >>> from arcshot import Kind, Motion, World
    >>> world = World({"bolt": Kind(motion=Motion(speed=30), damage=7)})
    >>> dummy = world.add_actors([0, 0, 10])
    >>> shots = world.fire("bolt", [0, 1, 0], [0, 0, 1])
    >>> hit = world.run(ticks=60).hits[0]
    >>> print(hit.tick, hit.damage, hit.actor == dummy[0])
    19 7.0 True
    """

    def __init__(
        self,
        kinds: Mapping[str, Kind],
        hz: float = 60,
        seed: int = 0,
        threads: int | None = None,
        *,
        dimensions: int = 3,
        max_shots: int = 5_000_000,
        trace: bool = False,
        sample_every: int = 1,
    ) -> None:
        self._threads = _thread_count(threads)
        super().__init__(kinds, hz, dimensions)
        state = self._state
        state["seed"], state["max_shots"] = (
            whole("seed", seed, 0),
            whole("max_shots", max_shots, 0),
        )
        state["sample_every"] = whole("sample_every", sample_every, 0) if trace else 0
        state["traced"] = trace
        self._forget_stale()


def _thread_count(given: int | None) -> int:
    return threads.available_threads() if given is None else whole("threads", given, 1, 256)
