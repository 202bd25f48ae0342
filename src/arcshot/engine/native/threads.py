"""Helper threads, shared by all worlds. They only deal out blocks."""

import contextlib
import ctypes
import os
import queue
import sys
import threading
from collections.abc import Callable

_requests: queue.SimpleQueue[Callable[[int], object]] = queue.SimpleQueue()
_helpers: list[threading.Thread] = []
_avoided_core: int | None = None
_current_core = ctypes.PyDLL(None).sched_getcpu if sys.platform == "linux" else int


def available_threads() -> int:
    """Past eight, memory is the limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def _serve(number: int) -> None:
    while True:
        _requests.get()(number)


def _keep_helpers_off_this_core() -> None:
    """In a virtual machine, Linux wakes them beside a caller that has slept, as a game's does."""
    global _avoided_core
    if sys.platform != "linux":
        return
    core = _current_core()
    if core == _avoided_core:
        return
    _avoided_core, allowed = core, os.sched_getaffinity(0)
    with contextlib.suppress(OSError):  # a sandbox may forbid it, which only costs speed
        for helper in _helpers:
            os.sched_setaffinity(helper.native_id or 0, allowed - {core} or allowed)


def ask_for_help(work: Callable[[int], object], helpers: int) -> None:
    """`work` is told a helper's number, from 1. Nobody waits: the caller does what is left."""
    global _avoided_core
    while len(_helpers) < helpers:
        number = len(_helpers) + 1
        _helpers.append(threading.Thread(target=_serve, args=[number], name="arcshot", daemon=True))
        _helpers[-1].start()
        _avoided_core = None
    _keep_helpers_off_this_core()
    for _ in range(helpers - _requests.qsize()):
        _requests.put(work)


def _forget_helpers() -> None:
    global _requests
    _requests = queue.SimpleQueue()
    _helpers.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_helpers)
