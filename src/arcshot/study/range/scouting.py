"""A few trial launches that tell where the bullets go, and so which distances are worth trying."""

from math import ceil
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcshot.engine.reactions import Area, Blast
from arcshot.study.range.points import scene_at
from arcshot.study.rig import MAIN, Rig
from arcshot.study.scene import Scene
from arcshot.study.subjects import Setup

NEAREST, FARTHEST_TRIED = 0.5, 1000.0  # m
SCOUTED = (5.0, 25.0, FARTHEST_TRIED)  # m: aim and homing make the paths depend on the target
MOST_SAMPLES = 50_000  # of the paths of one launch
MOST_PASSES = 20  # of one launch
PASS_GAP = 3.0  # m: points on the target's line that are farther apart are separate passes
# Work is counted in ticks of one bullet's flight. These take about as long as so many of them:
WORK_OF_EVENT, WORK_OF_TICK, WORK_OF_LAUNCH = 20, 10, 500
# The finest scan. A target is 0.8 m deep, and far paths change slowly with its distance.
FINEST_STEP, FINEST_SHARE = 0.2, 0.01  # m, and as a share of the distance
FAR_SHARE = 0.1  # the step beyond where any bullet was seen


class Scouting(NamedTuple):
    reach: float  # m: no bullet came near a target beyond this
    passes: list[float]  # m: where bullets crossed the line along which the target is moved
    work: float  # of the costliest launch


def scout(setup: Setup) -> Scouting:
    launches = [_scout_at(setup, distance) for distance in SCOUTED]
    crossed = launches[0].passes
    if crossed and max(crossed) > SCOUTED[0]:
        # What only a hit sets off is seen, and its cost known, only with a target in the way.
        launches.append(_scout_at(setup, min(max(crossed), FARTHEST_TRIED)))
    return Scouting(
        reach=max(launch.reach for launch in launches),
        passes=[distance for launch in launches for distance in launch.passes],
        work=max(launch.work for launch in launches),
    )


def _scout_at(setup: Setup, distance: float) -> Scouting:
    scene = scene_at(setup, distance)
    outcome = Rig(setup.kinds, scene).run([setup.root], power=setup.power).outcomes[0]
    places, radii = _paths(setup, scene, max(ceil(outcome["shot_ticks"] / MOST_SAMPLES), 1))
    radii = radii + _splash(setup)
    assert scene.target
    (x, feet, _), (width, height, depth) = scene.target.position, scene.target.extent
    aside, up, ahead = (
        places[:, 0] - x,
        places[:, 1] - feet,
        places[:, 2] - scene.shooter.position[2],
    )
    is_above_feet = up >= -radii
    is_in_line = is_above_feet & (up <= height + radii) & (abs(aside) <= width / 2 + radii)
    reach = (ahead + radii + depth / 2)[is_above_feet].max(initial=NEAREST)
    return Scouting(min(float(reach), FARTHEST_TRIED), _passes(ahead[is_in_line]), _work(outcome))


def scan(scouting: Scouting, coarseness: float, nearest: float, farthest: float) -> list[float]:
    """Distances with steps that are `coarseness` times the finest, and longer out of reach."""
    reach = 1.25 * scouting.reach + 1  # other seeds and other aims carry farther
    distances = [nearest]
    while distances[-1] < farthest:
        last = distances[-1]
        share = FINEST_SHARE if last < reach else FAR_SHARE
        distances.append(last + coarseness * max(FINEST_STEP, share * last))
    inner = {round(distance, 1) for distance in (*distances, *scouting.passes)}
    return sorted({nearest, farthest} | {each for each in inner if nearest < each < farthest})


def _work(outcome: Any) -> float:
    events = outcome["endings"] + outcome["hits"] + outcome["notices"]
    flight = outcome["shot_ticks"] + WORK_OF_TICK * outcome["ticks"]
    return float(WORK_OF_LAUNCH + flight + WORK_OF_EVENT * events)


def _splash(setup: Setup) -> float:
    """How far beyond a bullet its areas and blasts can reach."""
    reaches = [0.0]
    for kind in setup.kinds.values():
        for reaction in kind.reactions:
            if isinstance(reaction, Area):
                reaches.append(reaction.radius * setup.power)
            elif isinstance(reaction, Blast):
                reaches.append(reaction.radius or 2 * reaction.strength)
    return max(reaches)


def _paths(setup: Setup, scene: Scene, stride: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Places and radii of the launch's bullets, from birth to end."""
    rig = Rig(setup.kinds, scene, trace=True, sample_every=stride)
    events = rig.run([setup.root], power=setup.power).events
    own = events.spawns["shot"][events.spawns["tag"] == MAIN]
    streams = [
        stream[np.isin(stream["shot"], own)]
        for stream in (events.spawns, events.samples, events.endings)
    ]
    places = np.concatenate([stream["position"] for stream in streams], dtype=np.float64)
    return places, np.concatenate([stream["radius"] for stream in streams])


def _passes(distances: NDArray[Any]) -> list[float]:
    """The start, middle and end of each stretch of the target's line that bullets were in."""
    if not len(distances):
        return []
    ordered = np.sort(distances)
    stretches = np.split(ordered, np.flatnonzero(np.diff(ordered) > PASS_GAP) + 1)
    chosen = stretches[:: ceil(len(stretches) / MOST_PASSES)]
    return [float(stretch[index]) for stretch in chosen for index in (0, len(stretch) // 2, -1)]
