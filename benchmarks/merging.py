"""Whole-process time of `diff` and `merge` beside another version's, and how `diff` scales.

    python benchmarks/merging.py GAME_FILES OTHER_SRC

GAME_FILES holds eldenring/ and mods/. OTHER_SRC is the `src` folder of the version to compare with.
"""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from commands import seconds_or_exit

from arcshot import souls
from arcshot.souls.cloning import clone

WITHIN = 1.5  # times the other version's time; and time per row of the long chain over the short
CHAINS = (300, 3000)


def archives_keep_pace(folder, scratch, rounds, environments):
    old, new = folder / "eldenring/regulation-1.10.bin", folder / "eldenring/regulation.bin"
    large, small = folder / "mods/ascension-on-1.10.bin", folder / "mods/enhanced-on-1.16.bin"
    mine = souls.open(new)
    clone(mine, 10400000, chain=True, repoint=["all"], private_attack=True)
    mine.save(scratch / "mine.bin")
    saving = ["-o", scratch / "merged.bin", "--force"]
    cases = {
        "diff, a small mod": ["diff", new, small],
        "diff, a large mod": ["diff", old, large],
        "diff, 1.10 and 1.16": ["diff", old, new],
        "diff, 1.10 and 1.16 as JSON": ["diff", old, new, "--json"],
        "merge, two small mods": ["merge", new, small, scratch / "mine.bin", *saving],
        "merge, a large mod onto 1.16": ["merge", old, large, new, "--prefer", "a", *saving],
        "merge, listing its conflicts": ["merge", old, large, new, "--dry-run"],
    }
    for name, words in cases.items():
        runs = [[seconds_or_exit(words, one) for one in environments] for _ in range(rounds)]
        ours, other = map(statistics.median, zip(*runs, strict=True))
        print(f"{name}: {ours:.2f} s against {other:.2f} s, {ours / other:.2f} times")
        yield ours <= WITHIN * other


def diff_is_linear(scratch, rounds, environment):
    times = []
    for length in CHAINS:
        dart = {"numShoot": 1, "life": 0.05, "initVellocity": 20, "maxVellocity": 20}
        rows = {row: dart | {"HitBulletID": row + 1} for row in range(length)} | {length: dart}
        source, paths = souls.build("bb", rows), [scratch / f"{side}{length}" for side in "ab"]
        source.save(paths[0])
        source.bullets[length]["life"] = 1
        source.save(paths[1])
        times.append(min(seconds_or_exit(["diff", *paths], environment) for _ in range(rounds)))
        print(f"diff, a chain of {length:,} rows: {times[-1]:.2f} s")
    yield times[1] / CHAINS[1] <= WITHIN * times[0] / CHAINS[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game_files", type=Path)
    parser.add_argument("other_src")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        ours = os.environ | {"ARCSHOT_HOME": scratch}
        both = ours, ours | {"PYTHONPATH": options.other_src}
        met = [
            *archives_keep_pace(options.game_files, Path(scratch), options.rounds, both),
            *diff_is_linear(Path(scratch), options.rounds, ours),
        ]
    raise SystemExit(int(not all(met)))


if __name__ == "__main__":
    main()
