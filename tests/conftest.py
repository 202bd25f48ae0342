import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from arcshot.cli.app import main

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real game files, which cannot be committed."""
    if not SHARED.is_dir():
        absent = pytest.fail if os.environ.get("CI") else pytest.skip
        absent("needs the game files in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def bloodborne(shared):
    return shared / "souls/files/bloodborne/gameparam.parambnd.dcx"


@pytest.fixture(autouse=True)
def settings_folder(tmp_path, monkeypatch):
    """Keeps remembered name lists out of the real user's folder."""
    monkeypatch.setenv("ARCSHOT_HOME", str(tmp_path / "home"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the command line in this process."""

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["arcshot", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
