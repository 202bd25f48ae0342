"""Whole-process time of `survey` beside `fire`, how `check` and `range` scale, and Ctrl-C.

    python benchmarks/studies.py GAME_FILES

GAME_FILES holds bloodborne/gameparam.parambnd.dcx and eldenring/regulation.bin and
regulation-1.10.bin.
"""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from commands import seconds_or_exit
from files import median_seconds

from arcshot import souls
from arcshot.study.check import check
from arcshot.study.range import row_range

ARCSHOT = [sys.executable, "-m", "arcshot"]
# A file, a row to fire, and how many times as long as that the survey may take.
CASES = [("bloodborne/gameparam.parambnd.dcx", 500, 2), ("eldenring/regulation.bin", 10400000, 5)]
CHAINS = (15_000, 60_000)
LINEAR_WITHIN = 1.5  # time per row of the long chain, over that of the short one
VOLLEYS = (1_900, 19_000)  # shots
INTERRUPT_WITHIN = 1.0  # s


def survey_meets_goals(folder, scratch, rounds, environment):
    for name, row, goal in CASES:
        path = folder / name
        survey = [*ARCSHOT, "survey", path, "-o", scratch / "survey.csv", "--force"]
        commands = {
            "fire": [*ARCSHOT, "fire", path, str(row)],
            "one": [*survey, str(row)],
            "all": survey,
        }
        seconds = median_seconds(commands, rounds, environment)
        rows, ratio = len(souls.open(path).bullets), seconds["all"] / seconds["fire"]
        print(
            f"{name}: survey {seconds['all']:.2f} s, fire {seconds['fire']:.2f} s: {ratio:.2f} "
            f"times (goal {goal}). Start-up {seconds['one']:.2f} s, then "
            f"{(seconds['all'] - seconds['one']) / rows * 1e6:.0f} us for each of {rows:,} rows"
        )
        yield ratio <= goal


def check_is_linear(rounds):
    for shape in ("chain", "loop"):
        per_row = []
        for length in CHAINS:
            rows = {
                row: {"numShoot": 1, "life": 1, "HitBulletID": row + 1} for row in range(length)
            }
            rows[length - 1]["HitBulletID"] = 0 if shape == "loop" else -1
            source, times = souls.build("bb", rows), []
            for _ in range(rounds):
                start = time.process_time()
                check(source)
                times.append(time.process_time() - start)
            per_row.append(min(times) / length)
        ratio = per_row[1] / per_row[0]
        print(
            f"check, one {shape}: {per_row[1] * 1e6:.0f} us a row at {CHAINS[1]:,} rows, "
            f"{ratio:.2f} times that at {CHAINS[0]:,} (goal {LINEAR_WITHIN})"
        )
        yield ratio <= LINEAR_WITHIN


def range_is_linear():
    pellet = {"life": 2, "initVellocity": 30, "maxVellocity": 30, "hitRadius": 0.2}
    pellet |= {"gravityOutRange": 5, "spEffectId0": 5}
    pellet |= {"shootAngleYMaxRandom": 40, "shootAngleXMaxRandom": 20}
    source = souls.build("er", {shots: pellet | {"numShoot": shots} for shots in VOLLEYS})
    per_shot = []
    for shots in VOLLEYS:
        start = time.process_time()
        row_range(source, shots)
        seconds = time.process_time() - start
        print(f"range, a random volley of {shots:,}: {seconds:.2f} s on one core")
        per_shot.append(seconds / shots)
    yield per_shot[1] <= LINEAR_WITHIN * per_shot[0]


def interrupts_are_prompt(folder, scratch, environment):
    """Each command is interrupted at several shares of its own running time."""
    old, new = folder / "eldenring/regulation-1.10.bin", folder / "eldenring/regulation.bin"
    out = scratch / "interrupted"
    out.mkdir()
    mod = souls.open(old)
    mod.bullets[10400000]["life"] *= 2
    mod.save(scratch / "mod.bin")
    bloodborne = folder / CASES[0][0]
    mod = souls.open(bloodborne)
    mod.bullets[500]["life"] *= 2
    mod.save(scratch / "mod.dcx")
    for words in (
        ["check", new, "--against", old],
        ["survey", new, "-o", out / "survey.csv"],
        ["range", new, "10400000", "--distances", "0,60,0.001", "--seeds", "3"],
        ["diff", old, new],
        ["merge", old, scratch / "mod.bin", new, "-o", out / "merged.bin"],
        ["merge", bloodborne, bloodborne, scratch / "mod.dcx", "-o", out / "merged.dcx"],
    ):
        whole = seconds_or_exit(words, environment)
        complete = {file.name: file.stat().st_size for file in out.iterdir()}
        delays, clean = [], True
        for share in (0.3, 0.5, 0.7, 0.9):
            for file in out.iterdir():
                file.unlink()
            delays.append(delay_of_interrupt([*ARCSHOT, *words], whole * share, environment))
            clean &= all(complete.get(file.name) == file.stat().st_size for file in out.iterdir())
        left = "no half-written file" if clean else "A HALF-WRITTEN FILE"
        print(f"{words[0]} ({whole:.1f} s): Ctrl-C took at most {max(delays):.2f} s, {left}")
        yield clean and max(delays) <= INTERRUPT_WITHIN


def delay_of_interrupt(command, seconds, environment):
    """How long it ran on, when interrupted after so many seconds."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=environment) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            process.send_signal(signal.SIGINT)
    return max(time.perf_counter() - start - seconds, 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game_files", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parts = ["survey", "check", "range"]
    if os.name == "posix":
        parts.append("interrupt")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"ARCSHOT_HOME": scratch}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        places = options.game_files, Path(scratch)
        runs = {
            "survey": survey_meets_goals(*places, options.rounds, environment),
            "check": check_is_linear(options.rounds),
            "range": range_is_linear(),
            "interrupt": interrupts_are_prompt(*places, environment),
        }
        met = [result for part in options.parts for result in runs[part]]
    raise SystemExit(int(not all(met)))


if __name__ == "__main__":
    main()
