"""Whole-process time of every command, on small and large inputs, beside another version's.

    python benchmarks/commands.py GAME_FILES [--beside OTHER_SRC] [--only WORDS...]

GAME_FILES holds bloodborne/, eldenring/ and mods/. OTHER_SRC is the `src` folder of a version to
compare with. Each time is the least of some runs, after one that fills caches.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILES = {
    "BB": "bloodborne/gameparam.parambnd.dcx",
    "ER": "eldenring/regulation.bin",
    "OLD_ER": "eldenring/regulation-1.10.bin",
    "SMALL_MOD": "mods/enhanced-on-1.16.bin",
    "LARGE_MOD": "mods/ascension-on-1.10.bin",
}
# These make the other files that commands read.
PREPARING = [
    "clone ER spell:4000 -o spell.bin",
    "export ER all.csv",
    "export LARGE_MOD large --against OLD_ER",
]
COMMANDS = [
    "show BB 500",
    "show ER 10400000",
    "show ER spell:4710",
    "list ER",
    "list ER spell:",
    "list ER life>1 numShoot>2",
    "fire BB 500",
    "fire ER 10400000",
    "fire ER spell:4710",
    "range BB 500",
    "range ER spell:4710",
    "range ER spell:4710 --seeds 200",
    "solve BB item:1200 --land 20 --field shootAngleXZ",
    "solve ER spell:4000 --hit 35 --field 10400000.life",
    "survey BB",
    "survey ER",
    "check BB",
    "check ER",
    "check LARGE_MOD --against OLD_ER",
    "set BB 500 life=2 -o out.dcx --force",
    "set ER 10400000 life=2 -o out.bin --force",
    "set ER life>0 maxVellocity=initVellocity*2 life*=2 --dry-run",
    "clone ER spell:4710 --dry-run",
    "export ER out.csv --force",
    "export ER out.csv --table SpEffect --force",
    "export LARGE_MOD out --against OLD_ER --force",
    "import ER all.csv --dry-run",
    "import OLD_ER large --dry-run",
    "diff ER SMALL_MOD",
    "diff OLD_ER LARGE_MOD",
    "merge ER SMALL_MOD spell.bin -o out.bin --force",
    "merge OLD_ER LARGE_MOD ER --dry-run",
    "merge OLD_ER LARGE_MOD ER --prefer a -o out.bin --force",
    "guardian fire chaos_chaser",
    "guardian survive chaos_volley --trials 10000",
    "guardian survive",
    "guardian survive --find all",
]


def seconds(words, environment, folder):
    """Infinite if the command is refused, as by a version that lacks it."""
    start, command = time.perf_counter(), [sys.executable, "-m", "arcshot", *words]
    done = subprocess.run(command, env=environment, cwd=folder, capture_output=True)
    worked = done.returncode in (0, 1) and b"Traceback" not in done.stderr
    return time.perf_counter() - start if worked else float("inf")


def seconds_or_exit(words, environment):
    """A crash also exits with 1, and must not pass for a quick run."""
    taken = seconds(words, environment, folder=None)
    if math.isinf(taken):
        raise SystemExit(f"Failed: arcshot {' '.join(map(str, words))}")
    return taken


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game_files", type=Path)
    parser.add_argument("--beside", type=Path, help="another version's src folder")
    parser.add_argument("--names", type=Path, help="a Smithbox folder to remember first")
    parser.add_argument("--only", nargs="+", default=[""], help="the starts of commands")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    paths = {word: options.game_files.resolve() / name for word, name in FILES.items()}

    def words_of(command):
        return [paths.get(word, word) for word in command.split()]

    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        versions = [os.environ | {"ARCSHOT_HOME": f"{scratch}/ours"}]
        versions[0].pop("PYTHONDONTWRITEBYTECODE", None)
        if options.beside:
            other = {"ARCSHOT_HOME": f"{scratch}/other", "PYTHONPATH": options.beside.resolve()}
            versions.append(versions[0] | other)
        if options.names:
            seconds(["names", options.names.resolve()], versions[0], scratch)
        for command in PREPARING:
            seconds(words_of(command), versions[0], scratch)
        for command in COMMANDS:
            if not command.startswith(tuple(options.only)):
                continue
            runs = [
                [seconds(words_of(command), version, scratch) for version in versions]
                for _ in range(1 + options.rounds)
            ]
            ours, *others = map(min, zip(*runs[-options.rounds :], strict=True))
            line = f"{ours:6.2f} s  {command}"
            if others and others[0] < float("inf"):
                line += f"  ({ours / others[0]:.2f} times {others[0]:.2f} s)"
            print(line, flush=True)
            failed |= ours == float("inf")
    raise SystemExit(int(failed))


if __name__ == "__main__":
    main()
