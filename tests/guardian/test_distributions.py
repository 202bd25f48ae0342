"""Random outcomes, against summaries of the mod's own class."""

import json
from pathlib import Path

import numpy as np
import pytest

from arcshot import What
from arcshot.guardian import HZ, MOD, Arena, Loadout, kind_name, sources
from arcshot.guardian.defence import Blows, endure

RECORDED = json.loads(
    (Path(__file__).parents[1] / "reference/guardian_distributions.json").read_text("utf-8")
)
RUNS = 20_000
SIGMAS = 4.5


def assert_same_shares(ours, theirs):
    ours, theirs = np.array(ours), np.array(theirs)
    pooled = (ours + theirs) / (ours.sum() + theirs.sum())
    error = np.sqrt(pooled * (1 - pooled) * (1 / ours.sum() + 1 / theirs.sum()))
    assert (np.abs(ours / ours.sum() - theirs / theirs.sum()) <= SIGMAS * error).all()


def assert_alike(values, summary):
    slack = max(0.002 * (summary["max"] - summary["min"]), 0.006)  # the mod's sines are coarse
    assert (values.min(), values.max()) == pytest.approx(
        (summary["min"], summary["max"]), abs=slack
    )
    error = SIGMAS * values.std() * np.sqrt(2 / min(len(values), RUNS))
    assert values.mean() == pytest.approx(summary["mean"], abs=error + 0.006)
    if "counts" in summary:
        assert_same_shares(np.histogram(values, summary["bin_edges"])[0], summary["counts"])


def bearings(vectors):
    return np.degrees(np.arctan2(vectors[:, 2], vectors[:, 0]))


def test_split():
    recorded, arena = RECORDED["split"], Arena()
    players = arena.add("player", [[0, 64, 0], [20, 64, 0], [-55, 64, 55], [70, 64, 0]])
    results = arena.trials(
        "chaos_chaser",
        [0.5, 64, 0],
        [0, 0, 1],
        speed=0,
        power=9,
        target=players[0],
        seeds=range(RUNS),
        seconds=1 / HZ,
    )
    children, endings = results.events.spawns, results.events.endings
    counts = np.bincount(results.outcomes["spawns"])
    assert np.flatnonzero(counts).tolist() == list(map(int, recorded["count"]))
    assert_same_shares(counts[3:], list(recorded["count"].values()))
    assert set(children["power"]) == set(recorded["child_power"])
    assert set(endings["age"][endings["shot"] > 0]) == set(
        recorded["child_age_at_end_of_split_tick"]
    )
    motion = children["velocity"].astype(float) / HZ
    assert_alike(np.linalg.norm(motion, axis=1), recorded["speed"])
    assert_alike(motion[:, 1], recorded["vertical_motion"])
    assert_alike(bearings(motion), recorded["bearing_degrees"])
    chosen = [(children["target"] == player).sum() for player in players]
    assert_same_shares(chosen, list(recorded["target"].values()))


def test_teleport():
    recorded, arena = RECORDED["teleport"], Arena()
    player, boss = arena.add("player", [0, 64, 0]), arena.add("guardian", [30, 100, -40])
    notices = arena.trials(
        "teleport", [0, 64, 0], [0, 0, 1], speed=0, target=player, shooter=boss, seeds=range(RUNS)
    ).events.notices
    offsets = notices["vector"][notices["what"] == What.TELEPORTED].astype(float) - [30, 0, -40]
    assert_alike(np.hypot(offsets[:, 0], offsets[:, 2]), recorded["radius"])
    assert_alike(offsets[:, 1], recorded["height"])
    assert_alike(bearings(offsets), recorded["bearing_degrees"])
    assert np.unique(offsets[:, 1]).tolist() == list(range(recorded["distinct_heights"]))


@pytest.mark.parametrize("number", RECORDED["launch"]["by_type"])
def test_launch(number):
    recorded, arena = RECORDED["launch"]["by_type"][number], Arena()
    yaw, pitch = np.radians([30, 20])
    facing = [-np.sin(yaw) * np.cos(pitch), -np.sin(pitch), np.cos(yaw) * np.cos(pitch)]
    arena.fire(kind_name(number), np.zeros((RUNS, 3)), facing)
    x, y, z = arena.velocities.astype(float).T / HZ
    assert_alike(np.sqrt(x * x + y * y + z * z), recorded["speed"])
    assert_alike(np.degrees(np.arctan2(-x, z)), recorded["yaw_degrees"])
    assert_alike(np.degrees(np.arctan2(-y, np.hypot(x, z))), recorded["pitch_degrees"])


def test_rf_that_chaos_asks_of_a_piece():
    each, chaos = np.arange(RUNS), sources.SOURCES.index(sources.CHAOS)
    blows = Blows(each, np.ones(RUNS, int), np.ones(RUNS), np.full(RUNS, chaos))
    gear = [Loadout(rf=10**6, rf_pieces=1), Loadout(rf=10**6), Loadout(rf=10**6, shield="wyvern")]
    drained, *refusing = endure(blows, gear, each, MOD).rf_used
    assert_alike(drained, RECORDED["chaos_rf_requested_per_armor_piece"])
    assert not np.any(refusing)
