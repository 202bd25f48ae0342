import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest

from arcshot.guardian import ATTACKS, MOD, Loadout
from arcshot.study import survive as study
from arcshot.study.encounter import Encounter, fly_attack
from arcshot.study.executing import map_chunks
from arcshot.study.survive import survive

SEEDS = np.arange(3000)


@pytest.mark.parametrize(
    ("name", "counts", "powers"),
    [
        ("charge", range(46, 86), (5, 13)),
        ("teleport", range(46, 86), (5, 13)),
        ("fire_volley", range(2, 10), (5, 7)),
        ("energy_volley", range(2, 10), (5, 15)),
        ("chaos_volley", range(2, 10), (5, 15)),
        ("crystal_volley", [11], (5, 15)),
        ("crystal_charge", [501], (5, 13)),
        ("bombardment", [51], (5, 13)),
    ],
)
def test_attack_patterns(name, counts, powers):
    trial, tick, power = Encounter().attack(name).salvos(SEEDS)
    assert set(np.bincount(trial)) == set(counts)
    assert set(np.diff(tick)[np.diff(trial) == 0]) == {10 if "volley" in name else 2}
    assert (power.min(), power.max()) == pytest.approx(powers, abs=0.01)
    assert power.mean() == pytest.approx(np.mean(powers), rel=0.01)


@pytest.mark.parametrize(("name", "distance"), [("charge", 10), ("teleport", 15)])
def test_a_run_stops_near_its_target(name, distance):
    closing = Encounter(movement="walk", speed=20, heading=180, height=0, distance=distance + 19.5)
    assert set(fly_attack(name, closing, MOD, SEEDS[:50]).fired) == {10}


@pytest.mark.parametrize(("movement", "speed"), [("walk", 4.317), ("sprint", 5.612), ("stand", 0)])
def test_straight_movements(movement, speed):
    assert Encounter(movement=movement).player().feet_at(2)[0] == pytest.approx(
        [0, 0, 60 + 2 * speed]
    )


def test_strafing_keeps_its_distance():
    feet = Encounter(movement="strafe", distance=25).player().feet_at(np.arange(0, 30, 0.05))
    assert np.linalg.norm(feet, axis=1) == pytest.approx(25)
    assert np.linalg.norm(np.diff(feet, axis=0), axis=1) == pytest.approx(4.317 / 20, rel=1e-3)


def attack_of(name, loadout=None, **encounter):
    gear = {"it": loadout or Loadout()}
    return survive(gear, name, Encounter(**encounter), trials=200).attacks[name]


def test_flying_outruns_a_chaser_only_above_its_cruising_speed():
    slower, faster = (attack_of("energy_volley", movement="fly", speed=it) for it in (18, 25))
    assert (slower.outcomes["it"].chance, faster.outcomes["it"].chance) == (0, 1)
    assert attack_of("chaos_volley", movement="fly", speed=25).outcomes["it"].chance == 0


def test_a_bow_shoots_chasers_down():
    far = {"distance": 150, "weapon": "bow"}
    missing, hitting = (attack_of("energy_volley", accuracy=it, **far) for it in (0, 1))
    assert missing.shot_down == 0 < 1 < hitting.shot_down <= hitting.fired
    assert hitting.raw_damage[50] < 0.7 * missing.raw_damage[50]


def test_damage_goes_with_the_square_of_power():
    usual, doubled = (attack_of("energy_volley", power_scale=it).raw_damage[50] for it in (1, 2))
    assert doubled == pytest.approx(4 * usual, rel=0.01)
    assert attack_of("energy_volley", power_scale=0).outcomes["it"].chance == 1


def test_the_killing_blow_is_named():
    first = attack_of("chaos_volley", Loadout(health=1)).outcomes["it"]
    assert first.killed_by == [study.Killer("chaos_chaser", "de.GuardianChaosBall", 200)]
    frail = attack_of("teleport", Loadout(health=10))
    assert frail.outcomes["it"].killed_by == [
        study.Killer("teleport", "fall", round(200 * frail.teleported))
    ]
    assert 0 < frail.teleported < 1


@pytest.mark.parametrize(("trials", "verdict"), [(20, "unsure"), (100, "meets")])
def test_a_goal_is_met_only_with_confidence(trials, verdict):
    gear = {"tough": Loadout(health=10**6), "frail": Loadout()}
    result = survive(gear, ["fire_volley", "teleport"], trials=trials)
    assert result.verdicts == {"tough": verdict, "frail": "fails"}


def test_infinite_damage_stays_json_and_spares_the_other_percentiles(monkeypatch):
    def with_a_direct_hit(*given):
        barrage = fly_attack(*given)
        barrage.blows.damage[barrage.blows.trial < 4] = np.inf
        return barrage

    monkeypatch.setattr(study, "fly_attack", with_a_direct_hit)
    attack = survive(attacks="fire_volley", trials=200).to_data()["attacks"]["fire_volley"]
    for spread in (attack["raw_damage"], attack["outcomes"]["wyvern"]["damage"]):
        assert spread["99"] == "Infinity"
        assert 0 <= spread["50"] <= spread["95"] < 1000


def test_results_depend_on_the_seed_and_not_on_workers_or_chunks(monkeypatch):
    def run(**options):
        encounter = Encounter(movement="strafe", weapon="bow")
        return survive(None, ["chaos_volley", "charge"], encounter, trials=150, **options).attacks

    expected, told = run(), []
    monkeypatch.setattr(study, "SHOTS_PER_CHUNK", 2000)
    with ThreadPoolExecutor(3) as threads:
        assert run(executor=threads, progress=lambda *both: told.append(both)) == expected
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert run(executor=processes) == expected
    assert told == sorted(told)
    assert told[-1] == (300, 300)
    assert run(seed=1) != expected


def test_a_dask_cluster_gives_the_same_result():
    from distributed import Client, LocalCluster

    options = {"attacks": ["crystal_volley"], "trials": 1500}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        assert survive(executor=client.get_executor(), **options) == survive(**options)


def test_an_interrupt_cancels_the_chunks_that_wait():
    started, gate = [], threading.Event()

    def work(indexes):
        started.append(indexes.start)
        if indexes.start:
            gate.wait(10)

    def interrupt(_done, _count):
        raise KeyboardInterrupt

    with ThreadPoolExecutor(1) as thread:
        with pytest.raises(KeyboardInterrupt):
            map_chunks(work, 100, chunk=1, executor=thread, progress=interrupt)
        gate.set()
    assert started in ([0], [0, 1])


def test_every_attack_flies():
    result = survive(attacks=ATTACKS, trials=10)
    assert all(attack.raw_damage[95] > 0 for attack in result.attacks.values())
