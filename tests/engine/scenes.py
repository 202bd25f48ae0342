"""Busy scenes that mix mechanisms. Their inputs use no trigonometry, which varies.

`python tests/engine/scenes.py` rewrites `pinned_hashes.json`.
"""

import json
import random
from pathlib import Path

import numpy as np

from arcshot import World, load_kinds

HERE = Path(__file__).parent
PINNED = HERE / "pinned_hashes.json"
KINDS = load_kinds(HERE / "scene_kinds.toml")
TICKS = 90
STREAMS = ("hits", "grazes", "endings", "notices")

# What each scene fires.
SCENES = {
    "storm": ("arrow", "seeker", "lance"),
    "chains": ("firework", "spinner", "mortar", "mine"),
    "hills": ("ball", "crawler", "arrow", "mortar"),
    "crowd": ("wave", "lance", "hunter", "shield", "cube", "seeker"),
    "flat": ("ball", "seeker", "spinner", "firework", "wave", "hunter"),
}


def hills(cells, width):
    """Vertices and faces of a bumpy square."""
    x, z = np.divmod(np.arange((cells + 1) ** 2), cells + 1)
    heights = (x * x * 7 + z * z * 3 + x * z) % 11 / 8
    vertices = np.stack([(x / cells - 0.5) * width, heights, (z / cells - 0.5) * width], axis=1)
    corners = np.flatnonzero((x < cells) & (z < cells))[:, None]
    faces = [corners + offsets for offsets in ([0, 1, cells + 1], [1, cells + 2, cells + 1])]
    return vertices, np.concatenate(faces)


class Scene:
    """What it does in a tick depends only on the tick and the world, so it can follow a restore."""

    def __init__(self, name, seed=0, **options):
        self.name, self.seed = name, seed
        self.dimensions = 2 if name == "flat" else 3
        self.world = world = World(KINDS, seed=seed, dimensions=self.dimensions, **options)
        self.random = random.Random(seed)
        world.add_ground()
        corners = self.points(12, 0, 6)
        world.add_boxes(corners, corners + 2, "stone")
        if name == "hills":
            world.add_mesh(*hills(24, 60), "wood")
            world.add_slope([25, 0, 0], [-3, 4, 0])
        if name == "flat":
            world.add_mesh(self.points(8, 0, 30), [[0, 1], [2, 3], [4, 5], [6, 7]], "metal")
            world.set_bounds([-32, -1], [32, 32])
        count = 150 if name == "crowd" else 12
        world.add_actors(self.points(count, 0, 3), team=np.arange(count) % 3)
        world.add_actors(self.points(2, 0, 3), radius=3, sensor=True)
        walkers = world.add_actors(self.points(2, 0, 1), velocity=self.points(2, 0, 0) / 8, veer=40)
        world.arm_actors(walkers, reach=6, damage=2, interval=0.1, accuracy=0.7)

    def points(self, count, lowest, highest):
        shares = np.array([self.random.random() for _ in range(3 * count)]).reshape(count, 3)
        points = shares * [60, highest - lowest, 60] + [-30, lowest, -30]
        return points[:, : self.dimensions]

    def some(self, items, count):
        return np.array([items[int(self.random.random() * len(items))] for _ in range(count)])

    def stir_actors(self):
        world = self.world
        actors = world.actors
        strides = self.points(len(actors), -20, 20) / 300
        world.move_actors(actors, world.actor_positions(actors) + strides)
        if world.tick % 7 == 3:
            world.move_actors(self.some(actors, 1), self.points(1, 0, 9), teleport=world.tick % 2)
        if world.tick % 20 == 11:
            world.remove_actors(self.some(actors, 1))
        if world.tick % 20 == 15:
            world.add_actors(self.points(1, 0, 6), size=[2, 1, 3][: self.dimensions], team=1)

    def step(self):
        world = self.world
        self.random.seed(1000 * self.seed + world.tick)
        self.stir_actors()
        count, actors = 60 if world.tick % 10 == 0 else 8, [*world.actors, -1]
        origins = self.points(count, 2, 9)
        shots = world.fire(
            self.some(SCENES[self.name], count),
            origins,
            self.points(count, 0, 12) - origins,
            target=self.some(actors, count),
            shooter=self.some(actors, count),
            tag=world.tick,
        )
        if world.tick % 9 == 4:
            world.change_shots(self.some(world.ids, 3), directions=self.points(3, 0, 30), team=2)
            world.remove_shots(shots[:1])
        return world.step()

    def play(self, until=TICKS):
        """Returns each stream's events."""
        ticks = [self.step() for _ in range(until - self.world.tick)]
        return {name: np.concatenate([getattr(one, name) for one in ticks]) for name in STREAMS}


def final_hash(name):
    scene = Scene(name)
    scene.play()
    return scene.world.state_hash()


if __name__ == "__main__":
    hashes = {name: final_hash(name) for name in SCENES}
    PINNED.write_text(json.dumps(hashes, indent=2) + "\n", encoding="utf-8", newline="\n")
