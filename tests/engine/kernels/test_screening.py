"""Scenes that strain screening, each beside a world in which no shot is screened."""

import numpy as np
import pytest
from engine.scenes import STREAMS

from arcshot import Body, Homing, Kind, Motion, World
from arcshot.engine.world import stepping

MEMORIES = [{}, {"memory": 0.2}, {"shared_memory": True}, {"shared_memory": True, "memory": 0.3}]


def play(seed, radii, speeds, trace):
    random, size = np.random.default_rng(seed), 2 if seed % 3 == 2 else 3
    kinds = {
        f"kind {index}": Kind(
            lifetime=random.uniform(0.5, 2),
            radius=random.uniform(*radii),
            motion=Motion(speed=random.uniform(*speeds), gravity=index % 2 * 5),
            homing=Homing(turn_rate=index // 4 * 90),
            body=Body(pierces=index != 3, terrain="pass", **MEMORIES[index % 4]),
            quiet=True,
        )
        for index in range(8)
    }
    world = World(kinds, dimensions=size, trace=trace)

    axes = [0, 2] if size == 2 else [0, 1, 2]

    def places(count):
        return random.uniform((-40, 0, -40), (40, 2, 40), (count, 3))[:, axes]

    feet = places(150)
    actors = world.add_actors(feet, radius=random.uniform(0.3, 0.6))
    if seed % 2:
        world.add_actors(places(5), size=[2] * size)
    strides = random.normal(0, 0.05, feet.shape)
    for tick in range(70):
        directions, targets = random.normal(size=(30, size)), random.choice(actors, 30)
        world.fire(
            random.integers(8, size=30), places(30), directions, target=targets, together=True
        )
        world.move_actors(actors, feet + strides * tick)
        if tick % 23 == 22:
            world.change_actors(actors, sensor=random.random(len(actors)) < 0.3)
        yield world.step(), world.state_hash() if tick == 69 else None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("radii", "speeds"),
    [((0.0, 0.5), (0, 30)), ((3, 15), (0, 20)), ((0.0, 1), (100, 900))],
    ids=["grazing", "wide", "fast"],
)
def test_screening_loses_no_touch(seed, radii, speeds, monkeypatch):
    monkeypatch.setattr(stepping, "THOROUGH", True)
    hits = 0
    for ours, theirs in zip(*(play(seed, radii, speeds, on) for on in (False, True)), strict=True):
        for stream in set(STREAMS) - {"notices"}:
            np.testing.assert_array_equal(getattr(ours[0], stream), getattr(theirs[0], stream))
        assert ours[1] == theirs[1]
        hits += len(ours[0].hits)
    assert hits > 30


@pytest.mark.parametrize("seed", range(3))
def test_a_screened_trace_tells_all_that_an_unscreened_one_does(seed, monkeypatch):
    screened = list(play(seed, (0, 3), (0, 30), trace=True))
    monkeypatch.setattr(stepping, "THOROUGH", True)
    for (ours, _), (theirs, _) in zip(screened, play(seed, (0, 3), (0, 30), True), strict=True):
        assert len(ours.samples)
        np.testing.assert_array_equal(ours.samples, theirs.samples)
        np.testing.assert_array_equal(ours.notices, theirs.notices)
