"""The storm on NVIDIA Warp's CPU backend, for `peers.py`."""

import time

import numpy as np
import warp as wp
from storm import HZ, Run

RADIUS, HEIGHT, REACH = 0.4, 1.8, 1.0
DT = 1 / HZ
KIND = wp.types.vector(8, wp.float32)  # columns as in plain.c


@wp.func
def steer(heading: wp.vec3, wanted: wp.vec3, angle: float):
    along, cosine = wp.dot(heading, wanted), 1.0 - angle * angle / 2.0
    if along > cosine:
        return wanted
    return heading * cosine + wp.normalize(wanted - heading * along) * angle


@wp.kernel(enable_backward=False)
def step(
    position: wp.array(dtype=wp.vec3),
    velocity: wp.array(dtype=wp.vec3),
    kind_of: wp.array(dtype=int),
    target: wp.array(dtype=int),
    kinds: wp.array(dtype=KIND),
    feet: wp.array(dtype=wp.vec3),
    grid: wp.uint64,
    age: float,
    tally: wp.array(dtype=int),
):
    shot = wp.tid()
    if kind_of[shot] < 0:
        return
    kind, speed = kinds[kind_of[shot]], wp.length(velocity[shot])
    heading = velocity[shot] / speed
    if kind[5] > 0.0:
        wanted = wp.normalize(feet[target[shot]] + wp.vec3(0.0, HEIGHT / 2.0, 0.0) - position[shot])
        heading = steer(heading, wanted, wp.radians(kind[5]) * DT)
    moving = heading * (speed + kind[1] * DT) - wp.vec3(0.0, kind[2] * DT, 0.0)
    speed = wp.length(moving)
    moving *= wp.clamp(speed, kind[3], kind[4]) / speed
    here = position[shot] + moving * DT
    position[shot] = here
    velocity[shot] = moving
    struck = int(0)  # noqa: UP018, RUF046  (Warp needs the call to make it a variable)
    if here[1] < HEIGHT + REACH:
        for actor in wp.hash_grid_query(grid, wp.vec3(here[0], 0.0, here[2]), REACH):
            gap = here - feet[actor]
            gap[1] = gap[1] - wp.clamp(gap[1], RADIUS, HEIGHT - RADIUS)
            if wp.length(gap) < kind[6] + RADIUS:
                struck = 1
    if struck == 1 or here[1] < kind[6] or age > kind[7]:
        kind_of[shot] = -1
        wp.atomic_add(tally, 0, struck)
        wp.atomic_add(tally, 1, 1)


def run_warp(scene):
    with wp.ScopedDevice("cpu"):
        shots = [
            wp.array(scene.origin, dtype=wp.vec3),
            wp.array(scene.direction * scene.kinds[scene.kind, :1], dtype=wp.vec3),
            wp.array(scene.kind.astype(np.int32)),
            wp.array(scene.target.astype(np.int32)),
            wp.array(scene.kinds, dtype=KIND),
        ]
        grid, tally, count, work = (
            wp.HashGrid(64, 1, 64),
            wp.zeros(2, dtype=int),
            len(scene.kind),
            0,
        )
        walk = [wp.array(feet, dtype=wp.vec3) for feet in scene.walk[1:]]
        start = time.perf_counter()
        for tick, feet in enumerate(walk, 1):
            work += count - int(tally.numpy()[1])
            grid.build(feet, scene.half_width / 25)
            wp.launch(step, count, [*shots, feet, grid.id, tick * DT, tally])
        hits, ended = tally.numpy().tolist()
    return Run((time.perf_counter() - start) / work * 1e9, hits, count - ended)
