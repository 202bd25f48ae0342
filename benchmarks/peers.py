"""Times the storm on plain C, vectorised NumPy, NVIDIA Warp's CPU backend and arcshot.

    python benchmarks/peers.py [--shots 100000] [--actors 256]

Warp is skipped unless the `bench` extra is installed. Each peer is written as its users would
write it, and does less than arcshot: all test actors only where they end a step, and none has
ids, events, teams, hit memory, reactions or terrain other than flat ground. NumPy and Warp also
test only the end of each shot's move, so fast shots tunnel.
"""

import argparse
import statistics
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from storm import HZ, Run, build_plain, make_scene, run_arcshot, run_plain

RADIUS, HEIGHT, REACH = 0.4, 1.8, 1.0
SPEED, ACCELERATION, GRAVITY, MIN_SPEED, MAX_SPEED, TURN_RATE, SHOT_RADIUS, LIFETIME = range(8)


def _lengths(vectors):
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))


def _steered(heading, wanted, angle):
    wanted /= _lengths(wanted)[:, None]
    along = np.einsum("ij,ij->i", heading, wanted)
    aside = (wanted - heading * along[:, None]) / np.sqrt(1 - along**2 + 1e-6)[:, None]
    turned = heading * np.cos(angle)[:, None] + aside * np.sin(angle)[:, None]
    return np.where((along > np.cos(angle))[:, None], wanted, turned)


def _struck(position, radius, feet):
    """Pairs low shots with the actors in their strip of x, by one sort of the actors."""
    low = np.flatnonzero(position[:, 1] < HEIGHT + REACH)
    feet = feet[np.argsort(feet[:, 0])]
    first, end = np.searchsorted(feet[:, 0], position[low, 0] + [[-REACH], [REACH]])
    shots = np.repeat(low, end - first)
    actors = np.arange(len(shots)) + np.repeat(end - np.cumsum(end - first), end - first)
    gap = position[shots] - feet[actors]
    gap[:, 1] -= np.clip(gap[:, 1], RADIUS, HEIGHT - RADIUS)
    struck = np.zeros(len(position), bool)
    struck[shots[_lengths(gap) < radius[shots] + RADIUS]] = True
    return struck


def run_numpy(scene):
    kind, target, position = scene.kinds[scene.kind].T.copy(), scene.target, scene.origin.copy()
    velocity, hits, work = scene.direction * kind[SPEED, :, None], 0, 0
    start = time.perf_counter()
    for step, feet in enumerate(scene.walk[1:], 1):
        work += len(position)
        speed = _lengths(velocity)
        heading, homing = velocity / speed[:, None], np.flatnonzero(kind[TURN_RATE])
        wanted = feet[target[homing]] - position[homing] + np.float32([0, HEIGHT / 2, 0])
        heading[homing] = _steered(
            heading[homing], wanted, np.radians(kind[TURN_RATE, homing]) / HZ
        )
        velocity = heading * (speed + kind[ACCELERATION] / HZ)[:, None]
        velocity[:, 1] -= kind[GRAVITY] / HZ
        speed = _lengths(velocity)
        velocity *= (np.clip(speed, kind[MIN_SPEED], kind[MAX_SPEED]) / speed)[:, None]
        position += velocity / HZ
        struck = _struck(position, kind[SHOT_RADIUS], feet)
        hits += int(struck.sum())
        keep = ~struck & (position[:, 1] >= kind[SHOT_RADIUS]) & (step <= kind[LIFETIME] * HZ)
        if not keep.all():
            kind, target = kind.compress(keep, axis=1), target[keep]
            position, velocity = position.compress(keep, axis=0), velocity.compress(keep, axis=0)
    return Run((time.perf_counter() - start) / work * 1e9, hits, len(position))


def compare(scene, rounds=3):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        plain = build_plain(folder)
        engines = {
            "arcshot": lambda: run_arcshot(scene, folder, threads=1),
            "plain C": lambda: run_plain(scene, plain),
            "NumPy": lambda: run_numpy(scene),
        }
        if find_spec("warp"):
            from warp_storm import run_warp

            engines["Warp"] = lambda: run_warp(scene)
        runs = [{name: run() for name, run in engines.items()} for _ in range(rounds + 1)][1:]
    print(f"{'':10}{'ns per shot-step':>18}{'× arcshot':>11}{'hits':>8}{'left':>9}")
    for name, run in runs[0].items():
        cost = statistics.median(one[name].nanoseconds for one in runs)
        ratio = statistics.median(
            one[name].nanoseconds / one["arcshot"].nanoseconds for one in runs
        )
        print(f"{name:10}{cost:18.1f}{ratio:11.2f}{run.hits:8}{run.left:9}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=100_000)
    parser.add_argument("--actors", type=int, default=256)
    given = parser.parse_args()
    compare(make_scene(given.shots, given.actors, half_width=200, ceiling=30, seed=1))
