"""However blocks are grouped, repacked and merged, callers see each shot once, in order of id."""

import numpy as np
import pytest

from arcshot import InputError, What, World, kinds_from
from arcshot.engine.world import stepping

GHOST = {"strikes": False}
KINDS = kinds_from(
    {
        "straight": {"lifetime": 0.9, "motion": {"speed": 5}, "body": GHOST},
        "falling": {"lifetime": 1.7, "motion": {"speed": 5, "gravity": 9}, "body": GHOST},
        "homing": {"motion": {"speed": 5}, "homing": {"turn_rate": 90}, "body": GHOST},
        "pulled": {"lifetime": 0.4, "motion": {"speed": 5}, "homing": {"pull": 3}, "body": GHOST},
    }
)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("dimensions", [2, 3])
def test_arrays_follow_their_shots_through_births_and_deaths(seed, dimensions):
    random, world = np.random.default_rng(seed), World(KINDS, dimensions=dimensions)
    target = world.add_actors([0] * dimensions)
    kind_of, place_of = {}, {}
    for _ in range(150):
        count = random.choice([0, 1, 17, 300])
        kinds, origins = random.integers(0, 4, count), random.normal(0, 50, (count, dimensions))
        tags = np.arange(count) + len(kind_of)
        ids = world.fire(kinds, origins, -origins, target=target, tag=tags).tolist()
        kind_of |= dict(zip(ids, kinds.tolist(), strict=True))
        place_of |= dict(zip(ids, origins, strict=True))
        doomed = world.ids[random.random(len(world)) < random.choice([0, 0.01, 0.3])]
        world.remove_shots(doomed)
        for ended in world.step().endings["shot"].tolist():
            del place_of[ended]

        assert world.ids.tolist() == world.tags.tolist() == sorted(place_of)
        assert world.looks.tolist() == [kind_of[shot] for shot in sorted(place_of)]
        before = np.reshape([place_of[shot] for shot in sorted(place_of)], (-1, dimensions))
        assert np.abs(world.positions - world.velocities / 60 - before).max(initial=0) < 1e-3
        place_of = dict(zip(world.ids.tolist(), world.positions, strict=True))


def test_columns_read_on_threads_are_the_same(monkeypatch):
    monkeypatch.setattr(stepping, "SHOTS_PER_THREAD", 1000)
    random = np.random.default_rng(0)
    kinds, origins = random.integers(0, 3, 30_000), random.normal(0, 50, (30_000, 3))
    alone, shared = World(KINDS, threads=1), World(KINDS, threads=3)
    for world in (alone, shared):
        world.fire(kinds, origins, -origins, target=world.add_actors([0, 0, 0]))
    for _ in range(60):
        alone.step()
        shared.step()
        for name in ("positions", "looks", "ids"):
            np.testing.assert_array_equal(getattr(shared, name), getattr(alone, name))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"speed": []}, "speed has 0 rows"),
        ({"team": [1, 2]}, "team has 2 rows"),
        ({"team": "enemy"}, "whole numbers, not text such as 'enemy'"),
        ({"team": 2**40}, "team holds"),
        ({"tag": np.zeros((3, 1), int)}, "tag has the shape"),
        ({"kind": np.array([0, 4, 1], np.int32)}, "kind indexes run"),
        ({"kind": -1}, "kind indexes run"),
        ({"directions": None}, "directions"),
    ],
)
def test_arguments_that_the_kernels_decline_get_their_errors(options, complaint):
    world = World(KINDS)
    given = {"kind": 0, "origins": np.zeros((3, 3), np.float32), "directions": (0, 0, 1)}
    with pytest.raises(InputError, match=complaint):
        world.fire(**given | options)
    assert len(world) == 0


@pytest.mark.parametrize("unused_kinds", [0, 300], ids=["looks fit a byte", "they do not"])
@pytest.mark.parametrize("mixed", [False, True])
def test_looks_keep_up_with_changes_of_kind_and_single_deaths(unused_kinds, mixed):
    unused = {f"unused {index}": KINDS["straight"] for index in range(unused_kinds)}
    turning = {"do": "become", "kind": "homing", "when": ["expired"]}
    seed = kinds_from({"seed": {"lifetime": 0.2, "reactions": [turning]}, "homing": {}})["seed"]
    random, world = np.random.default_rng(0), World(unused | KINDS | {"seed": seed})
    names = ["homing", "falling", "seed"] if mixed else ["seed"]
    for _ in range(60):
        origins = random.normal(0, 50, (100, 3))
        world.fire(random.choice(names, 100), origins, -origins)
        world.step()
        world.remove_shots(random.choice(world.ids, random.choice([1, 12, 40])))
        np.testing.assert_array_equal(world.looks, world.kind_indexes)
        world.change_shots(random.choice(world.ids, 2), kind="straight")
        np.testing.assert_array_equal(world.looks, world.kind_indexes)
        assert (np.diff(world.ids) > 0).all() and world.in_flight(world.ids).all()
    assert len(set(world.looks)) >= 3


def test_a_blast_pushes_shots_in_the_same_order_wherever_they_are_stored():
    blast = {"lifetime": 0, "reactions": [{"do": "blast", "push": 3}]}
    kinds = KINDS | kinds_from({"ordered": {"ordered": True}, "bomb": blast})
    grouped, restored = World(kinds), World(kinds)
    shots = grouped.fire(["falling", "straight"] * 4, (1, 0, 0), (0, 0, 1))
    grouped.change_shots(shots, kind="ordered")
    grouped.fire("bomb", (0, 0, 0), (0, 0, 1))
    restored.restore(grouped.snapshot())
    ours, theirs = grouped.step().notices, restored.step().notices
    assert sorted(ours["other"][ours["what"] == What.PUSHED]) == shots.tolist()
    assert ours["other"].tolist() == theirs["other"].tolist()
