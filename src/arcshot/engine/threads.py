"""Helper threads, shared by all worlds. They only deal out blocks."""

import os
import queue
import threading
from collections.abc import Callable

_requests: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
_helpers: list[threading.Thread] = []


def available_threads() -> int:
    """Past eight, memory is the limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def _serve() -> None:
    while True:
        _requests.get()()


def ask_for_help(work: Callable[[], object], helpers: int) -> None:
    """Nobody waits for `work`: the caller does whatever the helpers do not get to."""
    while len(_helpers) < helpers:
        _helpers.append(threading.Thread(target=_serve, name="arcshot", daemon=True))
        _helpers[-1].start()
    for _ in range(helpers - _requests.qsize()):
        _requests.put(work)


def _forget_helpers() -> None:
    global _requests
    _requests = queue.SimpleQueue()
    _helpers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_helpers)
