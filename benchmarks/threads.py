"""Times a frame on one thread and on two, in a loop that sleeps between frames as a game's does.

    python benchmarks/threads.py

The other benchmarks never pause, so their helper thread never has to be woken.
"""

import statistics
import time

from scenes import Storm

PAUSE = 0.008  # s


def microseconds(shots: int, threads: int) -> float:
    storm, times = Storm(shots, threads=threads).fire(), []
    for feet in storm.scene.walk[1:]:
        time.sleep(PAUSE)
        start = time.perf_counter()
        storm.world.move_actors(storm.actors, feet)
        storm.world.step()
        len(storm.world.positions)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e6


if __name__ == "__main__":
    for shots in (20_000, 100_000, 500_000):
        one, two = microseconds(shots, 1), microseconds(shots, 2)
        print(
            f"{shots:7,} shots: {one:5.0f} µs on one thread, {one / two:.2f} times as fast on two"
        )
