"""What a launch and a whole table cost inside one process.

    python benchmarks/fire.py GAME_FILES

GAME_FILES holds bloodborne/gameparam.parambnd.dcx and eldenring/regulation.bin. files.py times the
whole `fire` process beside soulstruct.
"""

import argparse
import statistics
import time
from pathlib import Path

from arcshot import souls
from arcshot.souls.flight import Bullets
from arcshot.souls.links import Links
from arcshot.study.bullets import fire, settle
from arcshot.study.rig import Rig
from arcshot.study.scene import Scene

FILES = ["bloodborne/gameparam.parambnd.dcx", "eldenring/regulation.bin"]
SAMPLED_ROWS = 40


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def measure(source):
    scene, reading = settle(source, Scene())
    translating, kinds = timed(lambda: Bullets(source).kinds(reading))
    packing, rig = timed(Rig, kinds, scene)
    flying, _ = timed(rig.run, list(kinds))
    links, ids = Links(source), source.bullets.ids.tolist()
    launches = [
        timed(fire, source, row, scene, {}, links.side(row))[0]
        for row in ids[:: len(ids) // SAMPLED_ROWS]
    ]
    one, table = statistics.median(launches), translating + packing + flying
    print(
        f"{source.game.title}, {len(kinds):,} rows: translate {translating:.2f} s, pack "
        f"{packing:.2f} s, fly {flying:.2f} s. One launch with its account and rivals: "
        f"{one * 1000:.0f} ms, {one * len(kinds) / table:.0f} times a row in bulk."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("game_files", type=Path)
    folder = parser.parse_args().game_files
    Rig({}, Scene())  # loads the engine
    for name in FILES:
        measure(souls.open(folder / name))


if __name__ == "__main__":
    main()
