"""The same calls give the same state and the same events, however the work is done."""

import json
from functools import cache

import numpy as np
import pytest
from engine.scenes import PINNED, SCENES, TICKS, Scene

from arcshot import What, World, kinds_from
from arcshot.engine.native import threads
from arcshot.engine.world import stepping

each_scene = pytest.mark.parametrize("name", SCENES)


@cache
def baseline(name, seed=0):
    scene = Scene(name, seed, threads=1)
    return scene.play(), scene.world.state_hash()


def assert_same_events(got, expected):
    for stream, records in expected.items():
        for field in records.dtype.names:
            np.testing.assert_array_equal(got[stream][field], records[field], f"{stream}.{field}")


@each_scene
def test_pinned_hash(name):
    """After a deliberate change of arithmetic, run `python tests/engine/scenes.py`."""
    events, state_hash = baseline(name)
    assert min(len(events[stream]) for stream in ("hits", "grazes", "endings")) > 10
    assert state_hash == json.loads(PINNED.read_text(encoding="utf-8"))[name]


@each_scene
def test_seed_matters(name):
    assert baseline(name, 1)[1] != baseline(name)[1]


@each_scene
def test_two_threads_change_nothing(name, monkeypatch):
    asked, ask = [], threads.ask_for_help
    monkeypatch.setattr(stepping, "SHOTS_PER_THREAD", 1)
    monkeypatch.setattr(threads, "ask_for_help", lambda *both: (asked.append(1), ask(*both)))
    scene = Scene(name, threads=2)
    assert_same_events(scene.play(), baseline(name)[0])
    assert scene.world.state_hash() == baseline(name)[1]
    assert len(asked) == TICKS


def test_threads_change_nothing_in_a_world_big_enough_to_share():
    results = []
    for count in (1, 2, 5):
        scene = Scene("storm", threads=count)
        random = np.random.default_rng(0)
        origins = random.uniform((-30, 2, -30), (30, 40, 30), (70_000, 3))
        kinds = random.choice(SCENES["storm"], len(origins))
        scene.world.fire(
            kinds, origins, random.normal(size=origins.shape), target=scene.world.actors[0]
        )
        results.append((scene.play(20), scene.world.state_hash()))
        assert len(scene.world) > 2 * stepping.SHOTS_PER_THREAD
    for events, state_hash in results[1:]:
        assert_same_events(events, results[0][0])
        assert state_hash == results[0][1]


@each_scene
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.usefixtures("each_way_to_trace")
def test_clearances_change_nothing(name, seed):
    scene = Scene(name, seed, trace=True)
    events = scene.play()
    events["notices"] = events["notices"][events["notices"]["what"] < What.WITHHELD]
    assert_same_events(events, baseline(name, seed)[0])
    assert scene.world.state_hash() == baseline(name, seed)[1]


@each_scene
def test_moving_to_a_new_world_every_few_ticks_changes_nothing(name):
    scene = Scene(name)
    for until in range(6, TICKS + 1, 6):
        scene.play(until)
        saved = scene.world.snapshot().to_bytes()
        scene.world = World(scene.world.kinds, dimensions=scene.dimensions)
        scene.world.restore(saved)
    assert scene.world.state_hash() == baseline(name)[1]


@each_scene
def test_rolling_back_repeats_the_events(name):
    scene = Scene(name)
    scene.play(32)
    saved = scene.world.snapshot()
    first = scene.play()
    for _ in range(2):
        scene.world.restore(saved)
        assert_same_events(scene.play(), first)
        assert scene.world.state_hash() == baseline(name)[1]


@each_scene
def test_reading_changes_nothing(name):
    scene, random = Scene(name), np.random.default_rng(0)
    arrays = ["ids", "positions", "velocities", "radii", "kind_indexes", "looks", "tags", "actors"]
    for _ in range(TICKS):
        scene.step()
        for array in random.permutation(arrays)[:4]:
            getattr(scene.world, array)[...] = 0
        scene.world.shots_within(np.zeros(scene.dimensions), 10)
        scene.world.state_hash()
    assert scene.world.state_hash() == baseline(name)[1]


@each_scene
def test_run_is_many_steps(name):
    stepped, run = Scene(name), Scene(name)
    stepped.play(25)
    run.play(25)
    endings = np.concatenate([stepped.world.step().endings["shot"] for _ in range(40)])
    assert run.world.run(40).endings["shot"].tolist() == endings.tolist()
    assert run.world.state_hash() == stepped.world.state_hash()


def test_a_flat_world_stays_flat():
    scene = Scene("flat")
    scene.play()
    tables = scene.world.snapshot().tables
    assert not tables["actors"]["feet"][:, 2].any()
    assert not tables["shots"]["position"][:, 2].any()


@pytest.mark.parametrize("does", ["deflect", "reflect", "erase"])
@pytest.mark.usefixtures("each_way_to_trace")
def test_moving_wards_meet_the_same_shots_without_clearances(does):
    ghost = {"strikes": False, "terrain": "pass"}
    kinds = kinds_from(
        {
            "dart": {"motion": {"speed": 20}, "body": {"warded_by": True}},
            "ward": {"radius": 2, "motion": {"speed": 40}, "ward": {"does": does}, "body": ghost},
        }
    )
    results = []
    for trace in (False, True):
        world, random = World(kinds, trace=trace), np.random.default_rng(5)
        world.fire("dart", random.uniform(-30, 30, (3000, 3)), random.normal(size=(3000, 3)))
        met = 0
        for _ in range(12):
            world.fire("ward", random.uniform(-30, 30, 3), random.normal(size=3))
            events = world.run(8)
            met += len(events.endings) + len(events.notices)
        results.append((met, world.state_hash()))
    assert results[0] == results[1] and results[0][0] > 20
