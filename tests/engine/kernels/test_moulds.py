"""A shot that is cast from a mould is the one that would have been born the long way."""

import numpy as np
import pytest
from engine.kernels.test_any_mix import random_kind

from arcshot import World, kinds_from

KINDS = kinds_from(
    {
        "plain": {"lifetime": 0.3, "motion": {"speed": 9}},
        "endless": {"lifetime": float("inf"), "motion": {"speed": 0.001, "gravity": 1}},
        "late": {"motion": {"speed": 5, "acceleration": 9, "acceleration_from": 0.1}},
        "seeker": {"motion": {"speed": 9}, "homing": {"turn_rate": 90, "height": 0.5}},
        "fan": {"launch": {"count": 3, "yaw_step": 5}, "motion": {"speed": 9}},
    }
)


def moulds_in(world):
    return int(world._core.state["moulds"]["used"])


def volley(random, world, count):
    actors = [*world.actors, -1]
    options = {
        "target": random.choice(actors, count),
        "shooter": random.choice(actors, count),
        "team": random.integers(3, size=count),
        "tag": random.integers(2**62, size=count),
        "power": random.uniform(0, 2, count),
        "speed": random.uniform(0, 20, count),
        "hold": 0.1,
        "together": True,
        "exact": True,
    }
    given = {name: value for name, value in options.items() if random.random() < 0.5}
    kinds = random.integers(len(world.kinds), size=count)
    return (kinds, random.uniform(-30, 30, (count, 3)), random.normal(size=(count, 3))), given


@pytest.mark.filterwarnings("ignore::arcshot.BudgetWarning")
@pytest.mark.parametrize("seed", range(6))
def test_a_traced_world_takes_no_moulds_and_has_the_same_shots(seed):
    random = np.random.default_rng(seed)
    kinds = KINDS | {f"kind {index}": random_kind(random) for index in range(8 if seed % 2 else 0)}
    cast, born = (World(kinds, max_shots=3000, trace=on, sample_every=0) for on in (False, True))
    for world in (cast, born):
        world.add_actors([(0, 0, 5), (9, 0, 0)], team=[1, 2])
    for tick in range(25):
        rows, options = volley(random, cast, random.choice([1, 20, 700]))
        np.testing.assert_array_equal(cast.fire(*rows, **options), born.fire(*rows, **options))
        assert cast.state_hash() == born.state_hash(), tick
        np.testing.assert_array_equal(cast.step().endings, born.step().endings)
    assert moulds_in(cast) > 0 == moulds_in(born)


def test_a_changed_kind_gets_a_new_mould():
    world = World(KINDS)
    world.fire("plain", np.zeros((3, 3)), (0, 0, 1))
    world.set_kinds(kinds_from({"plain": {"lifetime": 0.1, "motion": {"speed": 9}}}))
    newest = world.fire("plain", np.zeros((3, 3)), (0, 0, 1))
    assert world.run(6).endings["shot"].tolist() == newest.tolist()
