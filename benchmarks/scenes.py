"""Times what a storm hides, each scene at one size and at ten times that.

    python benchmarks/scenes.py [NAME ...]

Prints nanoseconds per unit of work on one thread, the same as a multiple of the storm's cost per
shot-step in this run, and how the cost per unit grows with size (1.0 is linear).
"""

import sys
import time

import numpy as np
from storm import make_scene

from arcshot import Body, Homing, Kind, Launch, Motion, Spawn, World

TICKS = 120
SCENES = {}


def scene(size, unit="shot-step"):
    """A scene is a function of a size that returns a job; the job returns the work it did."""

    def register(build):
        SCENES[build.__name__] = build, size, unit
        return build

    return register


class Storm:
    def __init__(
        self, shots, actors=256, half_width=200, ceiling=30, trace=False, threads=1, **changes
    ):
        self.scene = storm = make_scene(shots, actors, half_width, ceiling, seed=7)
        kinds = {
            f"kind{index}": Kind(
                **{"lifetime": life, "radius": radius} | changes,
                motion=Motion(speed=v, acceleration=a, gravity=g, min_speed=low, max_speed=high),
                homing=Homing(turn_rate=turn),
            )
            for index, (v, a, g, low, high, turn, radius, life) in enumerate(storm.kinds.tolist())
        }
        self.world = World(kinds, threads=threads, trace=trace)
        self.world.add_ground()
        self.actors = self.world.add_actors(storm.walk[0])

    def fire(self, rows=slice(None)):
        storm = self.scene
        launch = storm.kind[rows], storm.origin[rows], storm.direction[rows]
        self.world.fire(*launch, target=self.actors[storm.target[rows]])
        return self

    def run(self, each_tick=lambda tick: None):
        work = 0
        for tick, feet in enumerate(self.scene.walk[1:]):
            self.world.move_actors(self.actors, feet)
            each_tick(tick)
            work += len(self.world)
            self.world.step()
        return work


@scene(100_000)
def storm(size):
    return Storm(size).fire().run


@scene(100_000)
def kinds_interleaved(size):
    return Storm(size).fire(np.random.default_rng(0).permutation(size)).run


@scene(100_000)
def refired_every_step(size):
    storm = Storm(size, lifetime=1)
    batches = np.arange(size // 60 * 60).reshape(-1, 60).T.copy()

    def refire(tick):
        storm.fire(batches[tick % 60])

    storm.run(refire)
    return lambda: storm.run(refire)


@scene(100_000)
def over_100000_triangles(size):
    storm, side = Storm(size), 225
    x, z = np.meshgrid(*[np.linspace(-260, 260, side)] * 2, indexing="ij")
    y = 0.5 * np.sin(x / 9) * np.cos(z / 7) + 0.3 * np.sin(x / 2 + z / 3)
    corner = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.concatenate(
        [corner + np.array([0, 1, side]), corner + np.array([1, side + 1, side])]
    )
    storm.world.clear_terrain()
    storm.world.add_mesh(np.stack([x, y, z], axis=-1).reshape(-1, 3), faces)
    return storm.fire().run


@scene(20_000)
def chain_that_multiplies(size):
    cell = Kind(
        lifetime=0.2,
        motion=Motion(speed=10),
        launch=Launch(count=2, yaw=-20, yaw_step=40),
        reactions=(Spawn(kind="cell", when=("expired",)),),
    )
    world = World({"cell": cell}, threads=1)
    world.add_ground()
    world.add_actors(make_scene(1, 256, 200, 30, seed=7).walk[0])
    world.fire("cell", np.random.default_rng(0).uniform(1, 30, (size // 1000, 3)), [0, 0, 1])
    return lambda: sum(len(world) + 0 * len(world.step().hits) for _ in range(TICKS))


@scene(60_000)
def piercing_in_a_crowd(size):
    return Storm(size, 1000, 120, 3, body=Body(pierces=True, memory=0.5)).fire().run


@scene(100_000)
def among_5000_actors(size):
    return Storm(size, 5000).fire().run


@scene(50_000)
def all_in_one_cell(size):
    storm = Storm(size)
    storm.scene.origin[:] = [3, 1.5, 3] + storm.scene.origin / 1000
    return storm.fire().run


def _with_a_stray(size, teleport):
    storm = Storm(size).fire()
    stray = storm.world.add_actors([0, 0, 0])
    angles = np.arange(TICKS) * (2.4 if teleport else 0.1)
    places = 150 * np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
    return lambda: storm.run(
        lambda at: storm.world.move_actors(stray, places[at], teleport=teleport)
    )


@scene(100_000)
def one_actor_at_900_m_per_s(size):
    return _with_a_stray(size, teleport=False)


@scene(100_000)
def one_actor_teleporting(size):
    return _with_a_stray(size, teleport=True)


@scene(2_000)
def radii_of_50_m(size):
    return Storm(size, radius=50, body=Body(pierces=True, terrain="pass")).fire().run


@scene(100_000)
def reading_positions(size):
    storm = Storm(size).fire()
    return lambda: storm.run(lambda tick: storm.world.positions)


@scene(2_000)
def traced(size):
    return Storm(size, trace=True).fire().run


@scene(100_000, "shot")
def fire_all_at_once(size):
    storm = Storm(size)
    return lambda: len(storm.fire().world)


@scene(2_000, "call")
def fire_one_at_a_time(size):
    world = Storm(1).world
    return lambda: len([world.fire("kind0", (0, 5, 0), (0, 0, 1)) for _ in range(size)])


@scene(20_000, "shot")
def snapshot_and_restore(size):
    world = Storm(size).fire().world
    return lambda: len([world.restore(world.snapshot()) for _ in range(5)]) * size


def cost(name, factor=1):
    build, size, _ = SCENES[name]
    timings = []
    for _ in range(3 if factor == 1 else 1):
        job = build(size * factor)
        start = time.process_time()
        work = job()
        timings.append((time.process_time() - start) / work * 1e9)
    return min(timings)


if __name__ == "__main__":
    base = cost("storm")
    print(f"{'scene':26}{'size':>8}{'ns':>9}  {'per':10}{'× storm':>8}{'growth':>8}")
    for name in sys.argv[1:] or SCENES:
        small, large, (_, size, unit) = cost(name), cost(name, 10), SCENES[name]
        print(f"{name:26}{size:8}{small:9.1f}  {unit:10}{small / base:8.1f}{large / small:8.2f}")
