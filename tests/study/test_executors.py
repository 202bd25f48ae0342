"""The same results on any executor, and stopping part of the way."""

import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import Client, LocalCluster
from study.modding import GHOST, darts, edited

from arcshot.souls.flight import demo
from arcshot.study.diff import diff
from arcshot.study.range import row_range
from arcshot.study.survey import survey
from arcshot.study.survive import survive
from arcshot.study.trials import measuring


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(measuring, "CHUNK", 8)
    monkeypatch.setattr("arcshot.study.range.CHUNK_WORK", 1)


def studies(executor=None):
    mod = edited(demo(), {101: {"numShoot": 3}, 902: {"life": 2}})
    return (
        survey(demo(), executor=executor),
        row_range(demo(), 100, distances=[9, 12, 30], seeds=7, executor=executor),
        diff(demo(), mod, executor=executor),
        survive(attacks=["energy_volley"], trials=1500, seed=3, executor=executor).to_data(),
    )


def test_a_dask_cluster_of_any_size_gives_the_same_results():
    expected = studies()
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        for workers in (1, 3):
            cluster.scale(workers)
            client.wait_for_workers(workers)
            assert studies(client.get_executor(pure=False)) == expected
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(done) == 3
    assert min(done.values()) > 0


def test_threads_and_fresh_processes_give_the_same_results():
    expected = studies()
    for executor in (ThreadPoolExecutor(3), ProcessPoolExecutor(2, get_context("spawn"))):
        with executor:
            assert studies(executor) == expected


@pytest.mark.parametrize("threads", [0, 2])
def test_progress_rises_to_its_total(threads):
    told = []
    with ThreadPoolExecutor(2) as pool:
        executor = pool if threads else None
        survey(demo(), executor=executor, progress=lambda *pair: told.append(pair))
    assert len(told) > 2
    assert told == sorted(told)
    assert told[-1] == (2 * len(demo().bullets),) * 2


def test_ctrl_c_stops_a_survey_and_leaves_no_file(saved, tmp_path):
    endless = GHOST | {"numShoot": 5000, "life": -1}
    path = saved(darts(dict.fromkeys(range(5000), endless)), "heavy.parambnd")
    # The process interrupts itself from within the flight, so the test needs no clock.
    script = (
        "import signal\nfrom arcshot.study.trials import measuring\n"
        "from arcshot.cli.app import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"  # a background job has none
        "measuring._distances = lambda *_: signal.raise_signal(signal.SIGINT)\nmain()"
    )
    command = [sys.executable, "-c", script, "survey", path, "-o", tmp_path / "out.csv"]
    result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == 128 + signal.SIGINT
    assert b"Traceback" not in result.stderr
    assert list(tmp_path.iterdir()) == [path]
