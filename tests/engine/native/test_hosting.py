"""Worlds in a real program: forks, threads, read-only installs and memory."""

import gc
import os
import shutil
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from engine.scenes import HERE, KINDS, SCENES, Scene, final_hash
from engine.trying import AHEAD, MUZZLE, kinds_of

import arcshot
from arcshot import World
from arcshot.engine.native import threads
from arcshot.engine.native.loading import library_for
from arcshot.engine.native.targets import this_target
from arcshot.engine.world import stepping


def run_python(code, *paths, **variables):
    variables["PYTHONPATH"] = os.pathsep.join(map(str, [*paths, HERE.parent]))
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done


FORKING = """
import os, threading
from arcshot.engine.world import stepping
from engine.scenes import Scene

stepping.SHOTS_PER_THREAD = 1
scene = Scene("storm", threads=2)
scene.play(30)
child = os.fork()
if child:
    os.waitpid(child, 0)
scene.play()
print(scene.world.state_hash(), threading.active_count(), flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform cannot fork")
def test_forked_child_carries_on_with_its_own_helper_thread():
    expected = f"{final_hash('storm')} 2"
    assert (
        run_python(FORKING, Path(arcshot.__file__).parents[1]).stdout.splitlines() == [expected] * 2
    )


@pytest.mark.skipif(
    sys.platform != "linux" or threads.available_threads() < 2, reason="needs cores"
)
def test_helpers_keep_off_the_callers_core_and_leave_the_caller_free(monkeypatch):
    allowed = os.sched_getaffinity(0)
    for core in sorted(allowed)[:2]:
        monkeypatch.setattr(threads, "_current_core", lambda core=core: core)
        threads.ask_for_help(lambda _number: None, 1)
        assert os.sched_getaffinity(threads._helpers[0].native_id) == allowed - {core}
    assert os.sched_getaffinity(0) == allowed


def test_worlds_run_in_several_threads_at_once(monkeypatch):
    def play(name):
        scene = Scene(name, threads=2)
        scene.play()
        return scene.world.state_hash()

    expected = [final_hash(name) for name in SCENES]
    monkeypatch.setattr(stepping, "SHOTS_PER_THREAD", 1)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(play, SCENES)) == expected


def test_two_threads_can_share_one_world():
    world = World(kinds_of("lifetime = 0.2; launch.count = 20; motion.speed = 5"))

    def play(_):
        fired, ended = [], []
        for _ in range(1000):
            fired += world.fire("shot", MUZZLE, AHEAD).tolist()
            ended += world.step().endings["shot"].tolist()
            assert np.isfinite(world.positions).all()
        return fired, ended

    with ThreadPoolExecutor(2) as pool:
        (fired, ended), (more_fired, more_ended) = pool.map(play, range(2))
    assert sorted(fired + more_fired) == list(range(40_000))
    assert sorted(ended + more_ended + world.ids.tolist()) == list(range(40_000))


def test_read_only_install(tmp_path):
    package = tmp_path / "arcshot"
    shutil.copytree(
        Path(arcshot.__file__).parent,
        package,
        ignore=shutil.ignore_patterns("__pycache__", "compiler", "kernels"),
        copy_function=shutil.copy,  # Wine lacks what the default calls
    )
    shutil.copy(library_for(this_target()), package / "engine" / "native")
    # Permissions do not bind root, but nobody can make a folder where a file is.
    for folder in [package, *filter(Path.is_dir, list(package.rglob("*")))]:
        (folder / "__pycache__").touch()
    before, nowhere = sorted(tmp_path.rglob("*")), str(package / "__pycache__")
    code = "import arcshot, engine.scenes as s; print(arcshot.__file__, s.final_hash('flat'))"
    done = run_python(code, tmp_path, HOME=nowhere)
    assert done.stdout.strip() == f"{package / '__init__.py'} {final_hash('flat')}"
    assert not done.stderr
    assert sorted(tmp_path.rglob("*")) == before


@pytest.fixture
def allocated():
    World({})
    tracemalloc.start()

    def measure():
        gc.collect()
        sys._clear_type_cache()  # it keeps up to 4,096 attribute names alive
        return tracemalloc.get_traced_memory()[0]

    yield measure
    tracemalloc.stop()


def test_a_million_steps_of_steady_firing_do_not_grow_memory(allocated):
    """Every shot is remembered by two actors and has a child, and one in 1,000 never ends."""
    spawn = "reactions = [{do = 'spawn', kind = 'child', delay = 0.05}]"
    each_tick = "launch.interval = 0.01; launch.whole_ticks = true"
    text = f"lifetime = 0.1; {each_tick}; motion.speed = 60; body.pierces = true; {spawn}"
    world = World(kinds_of(text, child="lifetime = 0", survivor="lifetime = 100"))
    world.add_actors([(0, 0, 1), (0, 0, 2)], sensor=[True, False])
    world.fire("shot", MUZZLE, AHEAD, hold=1e6)
    sizes, hits = [], 0
    for _ in range(10):
        for _ in range(100):
            world.fire("survivor", (9, 9, 9), AHEAD)
            hits += len(world.run(1000).hits)
        sizes.append(allocated())
    assert (world.tick, hits) == (1_000_000, pytest.approx(1_000_000, abs=2))
    assert max(sizes[1:]) < sizes[0] + 20_000


def test_calls_of_every_frame_do_not_grow_memory(allocated):
    world, sizes = World(kinds_of("lifetime = 0.1; motion.speed = 60; body.pierces = true")), []
    for _ in range(4):
        for _ in range(600):
            actor = world.add_actors((0, 0, 1))
            world.fire("shot", [MUZZLE] * 9, AHEAD, target=actor)
            assert len(world.step().hits) >= 9
            world.remove_actors(actor)
        sizes.append(allocated())
    assert max(sizes[1:]) < sizes[0] + 20_000


def test_a_million_shots_take_at_most_200_bytes_each_and_give_them_back(allocated):
    random, count = np.random.default_rng(0), 1_000_000
    origins = random.uniform((-500, 5, -500), (500, 50, 500), (count, 3)).astype(np.float32)
    start = allocated()
    world = World(KINDS)
    world.add_ground()
    world.fire("seeker", origins, AHEAD, target=world.add_actors(origins[:100] * (1, 0, 1))[0])
    world.run(3)
    assert len(world) > 0.99 * count
    assert 50 * count < allocated() - start <= 200 * count
    del world
    for _ in range(500):  # a helper thread stays a moment after a step, and may let go of it last
        if allocated() - start < 100_000:
            break
        time.sleep(0.01)
    assert allocated() - start < 100_000
