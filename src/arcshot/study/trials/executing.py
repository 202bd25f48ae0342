"""Running independent trials in chunks, here or on any `concurrent.futures.Executor`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from numpy.typing import NDArray

from arcshot.engine.native.threads import available_threads
from arcshot.errors import InputError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Result = TypeVar("Result")
Progress = Callable[[int, int], object]  # told how many trials are done, and of how many

MAX_SEED = 2**31 - 1
WAKE_EVERY = 0.1  # s: on Windows, Ctrl-C cannot interrupt a wait


@contextmanager
def all_cores() -> Iterator["Executor | None"]:
    """A thread for each core, if there are several."""
    from concurrent.futures import ThreadPoolExecutor

    if available_threads() == 1:
        yield None
    else:
        with ThreadPoolExecutor(available_threads()) as executor:
            yield executor


def trial_seeds(seed: int, trials: range) -> NDArray[np.int64]:
    """A seed for each trial, which depends on its index and not on its chunk.

    >>> trial_seeds(0, range(3, 6)).tolist()
    [3, 4, 5]
    """
    if not (isinstance(seed, int | np.integer) and 0 <= seed <= MAX_SEED):
        raise InputError(f"seed is {seed!r}; use a whole number from 0 to {MAX_SEED}.")
    return (int(seed) << 32) + np.arange(trials.start, trials.stop, dtype=np.int64)


def part_of(progress: Progress | None, before: int, total: int) -> Progress | None:
    """For work that starts `before` trials into a larger job."""
    if progress is None:
        return None
    return lambda done, _count: progress(before + done, total)


def chunks_of(count: int, size: int) -> list[range]:
    return [range(first, min(first + size, count)) for first in range(0, count, size)]


def map_chunks(
    work: Callable[[range], Result],
    count: int,
    *,
    chunk: int,
    executor: "Executor | None" = None,
    progress: Progress | None = None,
) -> list[Result]:
    """Call `work` on each run of `chunk` indexes below `count`, and return the results in order.

    The chunks are the same for any executor. For other processes, `work` must pickle: use a
    module's function or a `functools.partial` of one. An error or Ctrl-C cancels the chunks that
    have not started, so keep each one well under a second.

    >>> map_chunks(sum, 10, chunk=4)
    [6, 22, 17]
    """
    tasks = [(partial(work, indexes), len(indexes)) for indexes in chunks_of(count, chunk)]
    return run_tasks(tasks, count, executor, progress)


def run_tasks(
    tasks: Iterable[tuple[Callable[[], Result], int]],
    count: int,
    executor: "Executor | None",
    progress: Progress | None,
) -> list[Result]:
    """Each task comes with its share of `count`. Workers start while later ones are being made."""
    tell, done = progress or (lambda _done, _count: None), 0
    if executor is None:
        results = []
        for task, size in tasks:
            results.append(task())
            done += size
            tell(done, count)
        return results
    from concurrent.futures import FIRST_COMPLETED, Future, wait  # slow to import

    sizes: dict[Future[Result], int] = {}
    try:
        for task, size in tasks:
            sizes[executor.submit(task)] = size
        waiting = set(sizes)
        while waiting:
            finished, waiting = wait(waiting, WAKE_EVERY, FIRST_COMPLETED)
            for future in finished:
                future.result()  # raises a worker's error now, not after all the rest
                done += sizes[future]
                tell(done, count)
        return [future.result() for future in sizes]
    finally:
        for future in sizes:
            future.cancel()
