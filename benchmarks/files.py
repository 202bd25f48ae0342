"""Whole-process time of `show` and `fire`, beside soulstruct reading only the Bullet table.

    python benchmarks/files.py GAME_FILES --peer PYTHON_WITH_SOULSTRUCT

GAME_FILES holds bloodborne/gameparam.parambnd.dcx and eldenring/regulation.bin. soulstruct decrypts
with a Windows program, so it is handed Elden Ring's file already decrypted, which favours it.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from arcshot.souls.formats.envelope import find_envelope

# The game's package in soulstruct, its file, a row, and how many times faster `show` must be.
CASES = [
    ("bloodborne", "gameparam.parambnd.dcx", 500, 3),
    ("eldenring", "regulation.bin", 10400000, 6),
]
PEER = r"""
import sys
from soulstruct.base.params.param import TypedParam
from soulstruct.containers import Binder
from soulstruct.{game}.params.paramdef import BULLET_PARAM_ST

entries = Binder.from_path(sys.argv[1]).entries
entry = next(entry for entry in entries if entry.path.endswith(r"\Bullet.param"))
print(TypedParam(BULLET_PARAM_ST).from_bytes(bytes(entry))[{row}])
"""


def median_seconds(commands, rounds, environment):
    """Commands take turns, so that a busy spell slows them alike. The first round fills caches."""
    times = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, check=True, capture_output=True, env=environment)
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(seconds[1:]) for name, seconds in times.items()}


def decrypted(path, scratch):
    data = path.read_bytes()
    envelope = find_envelope(data)
    plain = scratch / "plain.parambnd.dcx"
    plain.write_bytes(envelope.decrypt(data) if envelope else data)
    return plain


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game_files", type=Path)
    parser.add_argument("--peer", required=True, help="a Python that has soulstruct 2.6.0")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--commands", nargs="+", choices=["show", "fire"], default=["show", "fire"])
    options = parser.parse_args()
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"ARCSHOT_HOME": scratch}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        for game, name, row, show_goal in CASES:
            path = options.game_files / game / name
            script = PEER.format(game=game, row=row)
            commands = {"peer": [options.peer, "-c", script, decrypted(path, Path(scratch))]}
            for command in options.commands:
                commands[command] = [sys.executable, "-m", "arcshot", command, path, str(row)]
            seconds = median_seconds(commands, options.rounds, environment)
            for command in options.commands:
                ratio = seconds["peer"] / seconds[command]
                goal = show_goal if command == "show" else 1
                missed |= ratio < goal
                print(
                    f"{game} {command}: {seconds[command]:.2f} s, soulstruct "
                    f"{seconds['peer']:.2f} s: {ratio:.1f} times as fast (goal {goal})"
                )
    raise SystemExit(int(missed))


if __name__ == "__main__":
    main()
