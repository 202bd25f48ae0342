"""A World: shots, actors and terrain, stepped a tick at a time.

This class and its base are the whole public face. Each method takes the lock and hands over to a
module here.
"""

from __future__ import annotations  # or help() would spell out every ArrayLike

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NoReturn, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.events import Events
from arcshot.engine.idle_settings import warn_of_idle_settings
from arcshot.engine.kinds import Kind
from arcshot.engine.native.threads import available_threads
from arcshot.engine.packing import LayerNames, PackedKinds
from arcshot.engine.snapshots import Snapshot
from arcshot.engine.world import actors as actor_table
from arcshot.engine.world import firing, hit_memory, saving, stepping, terrain
from arcshot.engine.world import shots as shot_table
from arcshot.engine.world import trials as trial_runs
from arcshot.engine.world.actors import LayersLike, Traits
from arcshot.engine.world.arguments import whole
from arcshot.engine.world.core import ALIVE, Core, KindsLike
from arcshot.engine.world.firing import FireOptions
from arcshot.engine.world.shot_arrays import ShotArrays
from arcshot.engine.world.shots import ShotChanges
from arcshot.engine.world.space import movers, origin, questions
from arcshot.engine.world.space.movers import Pair
from arcshot.engine.world.space.parts import PartsLike
from arcshot.engine.world.space.questions import CastOptions, Preview
from arcshot.engine.world.trials import Plan, Progress, TrialResults
from arcshot.errors import InputError


class World(ShotArrays):
    """The same calls with the same seed give the same results, on any number of threads.

    `threads` is automatic unless given. With `max_shots` in flight, or as many launches waiting,
    more are refused with a `BUDGET` notice and a warning. A `trace` also reports what did not
    happen and why, and samples every shot each `sample_every` ticks (0 for never). It changes no
    result.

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
        count = available_threads() if threads is None else whole("threads", threads, 1, 256)
        self._core = core = Core(hz, dimensions, count)
        self._lock = core.lock
        if isinstance(kinds, PackedKinds):
            core.install_tables(kinds.kinds, LayerNames(kinds.layers.names), kinds.tables)
        else:
            self.set_kinds(kinds)
        core.state["seed"] = whole("seed", seed, 0)
        stepping.set_limits(core, whole("max_shots", max_shots, 0))
        settings = core.state["settings"]
        settings["sample_every"] = whole("sample_every", sample_every, 0) if trace else 0
        settings["traced"], settings["thorough"] = trace, stepping.THOROUGH
        hit_memory.sweep(core)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World cannot be copied or pickled; use snapshot() and restore().")

    def __len__(self) -> int:
        return self._core.counters[ALIVE]

    def __bool__(self) -> bool:
        return True

    # Time

    @property
    def hz(self) -> float:
        return self._core.hz

    @property
    def dimensions(self) -> int:
        return self._core.dimensions

    @property
    def tick(self) -> int:
        """Ticks stepped so far."""
        return int(self._core.state["tick"])

    def step(self) -> Events:
        """Advance one tick, and return what has happened since events were last returned."""
        with self._lock:
            return stepping.step(self._core)

    def run(self, ticks: int) -> Events:
        """Advance many ticks in compiled code, and return the events of them all."""
        with self._lock:
            return stepping.run(self._core, ticks)

    def take_events(self) -> Events:
        """The events of calls such as `damage_shots`, which `step` would otherwise return."""
        with self._lock:
            return self._core.take_events()

    @property
    def wind(self) -> tuple[float, ...]:
        """The air's velocity, which drag pulls shots toward. Set it as often as you like."""
        with self._lock:
            return tuple(self._core.state["wind"][: self.dimensions].tolist())

    @wind.setter
    def wind(self, velocity: ArrayLike) -> None:
        with self._lock:
            stepping.set_wind(self._core, velocity)

    # Kinds

    def set_kinds(self, kinds: Mapping[str, Kind]) -> None:
        """Add kinds, or replace those of the same names.

        Shots in flight follow the new rules from the next tick. They keep what was settled at
        birth: their speed, lifetime, health, aim offset and the layers that they strike.
        """
        if not isinstance(kinds, Mapping):
            raise InputError(f"kinds is {kinds!r}; give a dict of Kinds, as load_kinds returns.")
        with self._lock:
            core = self._core
            core.install_kinds({**core.kinds, **kinds}, LayerNames(core.layers.names))
            warn_of_idle_settings(core.kinds, kinds)

    @property
    def kinds(self) -> Mapping[str, Kind]:
        return MappingProxyType(self._core.kinds)

    @property
    def kind_names(self) -> tuple[str, ...]:
        """Events and `kind_indexes` give a kind as an index into this."""
        return tuple(self._core.kinds)

    @property
    def channels(self) -> tuple[str, ...]:
        """The names of the first columns of `hits["channels"]`."""
        return self._core.channels

    @property
    def materials(self) -> tuple[str, ...]:
        """The built-in ones, and then those of `body.costs`. Events give indexes into this."""
        return self._core.materials

    @property
    def part_names(self) -> tuple[str, ...]:
        """Hits and casts give an actor's `part` as an index into this."""
        return self._core.part_names

    # Firing and changing shots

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

        - `target`, `shooter`: actors' handles, or -1. A shot spares its shooter, unless
          its kind has `body.hits_shooter`.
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
            return firing.fire(self._core, kind, origins, directions, options)

    def change_shots(self, shots: ArrayLike, **changes: Unpack[ShotChanges]) -> None:
        """Set `directions`, `speed`, `target`, `shooter`, `team`, `kind`, `strikes` or `tag`.

        `positions` puts shots elsewhere, touching nothing on the way. `life` is the seconds that
        they have left.

        A `target` or `shooter` of -1 is nobody, and a new shooter brings its team. A new `kind`
        starts its life where the shot is, at its present velocity. `strikes` replaces the layers
        that it can hit.
        """
        with self._lock:
            shot_table.change(self._core, shots, changes)

    def damage_shots(self, shots: ArrayLike, damage: ArrayLike) -> NDArray[np.float32]:
        """Take health from shots whose kinds have any, and return what each has left."""
        with self._lock:
            return shot_table.damage(self._core, shots, damage)

    def remove_shots(self, shots: ArrayLike) -> None:
        """End shots with the cause `REMOVED`, and no reactions."""
        with self._lock:
            shot_table.remove(self._core, shots)

    def cease_fire(self, actors: ArrayLike) -> None:
        """Cancel the held, repeating and delayed launches of some shooters.

        Their shots in flight still spawn children.
        """
        with self._lock:
            actor_table.cease_fire(self._core, actors)

    def cancel_launches(
        self,
        *,
        shooter: ArrayLike | None = None,
        team: ArrayLike | None = None,
        tag: ArrayLike | None = None,
        kind: KindsLike | None = None,
    ) -> int:
        """Cancel waiting launches, delayed spawns too, and return how many there were.

        A launch must match each argument that is given, which may list several values.
        """
        with self._lock:
            return firing.cancel(self._core, shooter, team, tag, kind)

    @property
    def waiting(self) -> int:
        """How many launches are still to fire: held, repeating or delayed."""
        with self._lock:
            return len(firing.waiting(self._core))

    # Questions

    def cast(
        self, origins: ArrayLike, directions: ArrayLike, **options: Unpack[CastOptions]
    ) -> NDArray[Any]:
        """The first actor or solid on each ray, as `Sighting` records.

        - `distance`: how far to look. A ray that meets nothing has the `distance` inf.
        - `radius`: casts a sphere.
        - `shooter`, `team`: whom it passes through, as a shot would. It never meets a sensor.
        - `strikes`: the layers of the actors that it can meet.
        - `passes`: the materials that it goes through; True for all terrain.
        """
        with self._lock:
            return questions.cast(self._core, origins, directions, options)

    def preview(
        self,
        kind: KindsLike,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        seconds: float = 5.0,
        **options: Unpack[FireOptions],
    ) -> Preview:
        """The `path` and the `events` that `fire` would give now, leaving the world as it is."""
        with self._lock:
            return questions.preview(self._core, kind, origins, directions, seconds, options)

    # Actors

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
        parts: PartsLike | None = None,
        yaw: ArrayLike | None = None,
    ) -> NDArray[np.int64]:
        """Add upright capsules, or boxes of a full `size`, and return their handles.

        `height` is 1.8 unless given. In two dimensions an actor is a circle or a rectangle, and
        `feet` is its centre. Shots spare actors of their own `team`, and 0 is no team. A `sensor`
        stops nothing, and reports each shot once in `events.grazes`; that shot never hits it
        later. `guarding` is only copied to hits. An actor with a `velocity` walks by itself,
        turning right by `veer` degrees a second. `parts` replaces its one shape by named
        `Shape`s, which `yaw` turns to the right.
        """
        traits = Traits(team, layers, sensor, guarding, velocity, veer, parts, yaw)
        with self._lock:
            return actor_table.add(self._core, feet, radius, height, size, traits)

    def move_actors(self, actors: ArrayLike, feet: ArrayLike, *, teleport: bool = False) -> None:
        """Say where actors stand at the end of the next tick.

        They sweep the way there and are hit by what they cross, unless they `teleport`.
        """
        with self._lock:
            actor_table.move(self._core, actors, feet, teleport)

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
        parts: PartsLike | None = None,
        yaw: ArrayLike | None = None,
    ) -> None:
        """Change what `add_actors` set. `layers=()` makes an actor untouchable."""
        traits = Traits(team, layers, sensor, guarding, velocity, veer, parts, yaw)
        with self._lock:
            actor_table.change(self._core, actors, traits)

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
        with self._lock:
            actor_table.arm(self._core, actors, reach, damage, interval, accuracy)

    def remove_actors(self, actors: ArrayLike) -> None:
        """They cease fire, and shots that were after them lose their target in the next tick."""
        with self._lock:
            actor_table.remove(self._core, actors)

    @property
    def actors(self) -> NDArray[np.int64]:
        """The handles of all actors, in order of `actor_index`."""
        with self._lock:
            return actor_table.present(self._core)

    def actor_indexes(self, actors: ArrayLike) -> NDArray[np.int64]:
        """The `actor_index` that hits on each actor carry. A removed actor's is used again."""
        with self._lock:
            return actor_table.slots_of(self._core, actors)

    def actor_positions(self, actors: ArrayLike) -> NDArray[np.float32]:
        with self._lock:
            return actor_table.positions(self._core, actors)

    # Terrain

    def add_ground(self, height: float = 0.0, material: str = "dirt") -> None:
        """Everything below a height is solid."""
        with self._lock:
            terrain.add_ground(self._core, height, material)

    def add_slope(self, point: ArrayLike, normal: ArrayLike, material: str = "dirt") -> None:
        """Everything behind an endless plane is solid. `normal` points into the open."""
        with self._lock:
            terrain.add_slope(self._core, point, normal, material)

    def add_boxes(self, low: ArrayLike, high: ArrayLike, material: str = "dirt") -> None:
        """Solid boxes along the axes, by opposite corners.

        Where a box's top lies level with the ground, a landing is on the box: that makes a pool.
        """
        with self._lock:
            terrain.add(self._core, terrain.boxes_of(self._core, low, high, material))

    def add_mesh(self, vertices: ArrayLike, faces: ArrayLike, material: str = "dirt") -> None:
        """Triangles that stop shots from both sides. `faces` is (n, 3) indexes into `vertices`.

        In two dimensions the faces are (n, 2): line segments.
        """
        with self._lock:
            terrain.add(self._core, terrain.faces_of(self._core, vertices, faces, material))

    def add_solid(
        self,
        position: ArrayLike,
        *,
        boxes: Pair | None = None,
        mesh: Pair | None = None,
        material: str = "dirt",
    ) -> int:
        """Add a solid that can move, turn and go, and return its handle.

        It is made of `boxes=(low, high)`, `mesh=(vertices, faces)` or both. These are measured
        from its `position`, about which it turns.
        """
        with self._lock:
            return movers.add(self._core, position, boxes, mesh, material)

    def move_solids(
        self,
        solids: ArrayLike,
        positions: ArrayLike | None = None,
        *,
        yaw: ArrayLike | None = None,
        rotations: ArrayLike | None = None,
        teleport: bool = False,
    ) -> None:
        """Say where solids are at the end of the next tick, and how they are turned.

        `yaw` is degrees to the right of how each was added; `rotations` are quaternions
        (x, y, z, w). They sweep the shortest way there, unless they `teleport`.
        """
        with self._lock:
            movers.move(self._core, solids, positions, yaw, rotations, teleport)

    def remove_solids(self, solids: ArrayLike) -> None:
        with self._lock:
            movers.remove(self._core, solids)

    def clear_terrain(self) -> None:
        """Remove every solid, movable or not."""
        with self._lock:
            terrain.clear(self._core)
            movers.remove(self._core, movers.records(self._core)["handle"])

    def set_bounds(self, low: ArrayLike, high: ArrayLike) -> None:
        """A shot whose centre leaves this box ends, with the cause `BOUNDS`. One may fly in."""
        with self._lock:
            terrain.set_bounds(self._core, low, high)

    def shift_origin(self, point: ArrayLike) -> None:
        """Make a point the origin, by subtracting it from the place of everything."""
        with self._lock:
            origin.shift(self._core, point)

    # Snapshots and trials

    def snapshot(self) -> Snapshot:
        """Everything that changes as the world runs. `to_bytes()` makes it storable."""
        with self._lock:
            return saving.snapshot(self._core)

    def restore(self, snapshot: Snapshot | bytes, *, seed: int | None = None) -> None:
        """Return to a snapshot of a world with these kinds' names, tick rate and dimensions.

        Events that have not been returned yet are dropped. A new `seed` changes the luck to come.
        """
        with self._lock:
            saving.restore(self._core, snapshot, seed)

    def state_hash(self) -> str:
        """Equal for worlds in the same state. Compare it between peers, or pin it in a test."""
        return self.snapshot().digest()

    def trials(
        self,
        kind: KindsLike,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        seeds: ArrayLike,
        trial: ArrayLike | None = None,
        seconds: float = 60.0,
        budget: int = 20_000,
        feet: ArrayLike | None = None,
        velocities: ArrayLike | None = None,
        progress: Progress | None = None,
        **options: Unpack[FireOptions],
    ) -> TrialResults:
        """Run one independent trial for each seed, on this world's terrain and actors.

        Launches are given as to `fire`. Each trial has one, unless `trial` lists, in rising order,
        the trial that each belongs to. `feet` and `velocities`, shaped (trials, actors, 3), replace
        the actors' own. A trial stops when nothing is left, after `seconds`, or when it would
        launch more than `budget` shots. `progress` is told how many are done. The world itself is
        left as it was.
        """
        plan = Plan(seeds, trial, seconds, budget, feet, velocities)
        with self._lock:
            launches = firing.launch_columns(self._core, kind, origins, directions, options)
            return trial_runs.run(self._core, launches, plan, progress)
