"""Rounding must not build up, in positions or in headings."""

import numpy as np
import pytest

from arcshot import World, kinds_from

SERIAL = {"fuse": {"contact": 0.001}}  # with no target, it only changes the path through a tick


def fly(kind, origins, directions, hz, ticks, **world_options):
    world = World(kinds_from({"shot": {"lifetime": 1e6, **kind}}), hz=hz, **world_options)
    world.fire("shot", origins, directions)
    world.run(ticks)
    return world


@pytest.mark.parametrize("speed", [0.01, 0.1, 0.17, 3, 40])
@pytest.mark.parametrize("distance", [100, 1000, 10_000])
def test_a_far_shot_covers_its_distance(speed, distance):
    random = np.random.default_rng(distance)
    origins = random.uniform(-distance, distance, (40, 3)).astype(np.float32)
    directions = random.normal(size=(40, 3))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    world = fly({"motion": {"speed": speed}}, origins, directions, hz=240, ticks=4800)
    error = world.positions - (origins + directions * speed * 20)
    assert np.abs(error).max() <= max(6 * np.spacing(np.float32(distance)), 0.0005 * speed * 20)


def test_a_creeping_shot_keeps_to_its_line():
    world = fly({"motion": {"speed": 0.1}}, [8192, 2, 0], [1, 0, 0], hz=240, ticks=2400)
    assert world.positions[0].tolist() == pytest.approx([8193, 2, 0], abs=0.003)
    assert world.positions[0, 1:].tolist() == [2, 0]


@pytest.mark.usefixtures("each_way_to_trace")
def test_every_path_creeps_alike():
    random = np.random.default_rng(1)
    launches = random.uniform(-5000, 5000, (300, 3)), random.normal(size=(300, 3))
    slowing = {"motion": {"speed": 60, "drag": 4, "gravity": 0.2}}
    quick = fly(slowing, *launches, hz=60, ticks=300)
    serial = fly(slowing | SERIAL, *launches, hz=60, ticks=300)
    traced = fly(slowing, *launches, hz=60, ticks=300, trace=True)
    assert quick.positions.tolist() == serial.positions.tolist() == traced.positions.tolist()


@pytest.mark.parametrize("turn_rate", [2, 45, 100, 700, 1500, 5000, 9000])
def test_a_long_chase_keeps_its_speed(turn_rate):
    random = np.random.default_rng(turn_rate)
    chaser = {"motion": {"speed": 9}, "homing": {"turn_rate": turn_rate}, "lifetime": 1e6}
    world = World(kinds_from({"shot": chaser | {"body": {"strikes": False}}}))
    walker = world.add_actors([0, 0, 0], velocity=[4, 0, 0], veer=50)
    origins = random.uniform(-20, 20, (500, 3))
    world.fire("shot", origins, origins + random.normal(0, 0.1, (500, 3)), target=walker)
    for _ in range(200):
        world.run(31)
        assert np.linalg.norm(world.velocities, axis=1) == pytest.approx(9, rel=2e-6)
