"""How commands report: results to standard output, progress to standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from arcshot.text import printable

if TYPE_CHECKING:
    from arcshot.study.executing import Progress

FOUND = 1  # the exit status for errors, differences or conflicts


def print_lines(lines: Iterable[str]) -> None:
    print("\n".join(printable(line.rstrip()) for line in lines))


def print_json(data: object) -> None:
    import json

    import msgspec

    text = json.dumps(msgspec.to_builtins(data, str_keys=True))
    if "Infinity" in text or "NaN" in text:  # as strings, as in `fire`, so that it stays strict
        text = json.dumps(json.loads(text, parse_constant=str))
    print(text)


@contextmanager
def progress_bar(what: str) -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(what, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
