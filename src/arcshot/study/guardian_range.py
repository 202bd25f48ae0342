"""Range for a guardian's projectile. `kind_range` keeps one aim; the guardian does not."""

from collections.abc import Callable, Mapping
from statistics import fmean

from msgspec.structs import replace

from arcshot.engine.kinds import Kind
from arcshot.study.account import Account
from arcshot.study.guardian_shot import aimed
from arcshot.study.launch import UNNAMED
from arcshot.study.range import HIT, RangePoint, RangeStudy, Span, Spread, is_random, stepped
from arcshot.study.scene import Scene

DISTANCES = stepped(5, 120, 5)  # blocks
SEEDS = 8  # fewer than a game's row gets, since each is a whole account


def guardian_range(
    fire: Callable[[Scene], Account], chain: Mapping[str, Kind], scene: Scene, aims: bool
) -> RangeStudy:
    """Fire at the target moved along z to each distance. With `aims`, aim at it each time."""
    target = scene.target
    assert target
    seeds = SEEDS if is_random(chain.values(), scene) else 1
    points, warnings = [], ["The guardian aims anew at each distance."] * aims
    for distance in DISTANCES:
        feet = (*target.position[:2], scene.shooter.position[2] + distance)
        moved = replace(scene, target=replace(target, position=feet))
        moved = aimed(moved) if aims else moved
        flown = [fire(replace(moved, seed=(scene.seed + it) % 2**63)) for it in range(seeds)]
        points.append(_point(distance, flown))
    warnings.append("Damage is raw, before armour and shield.")
    if any(it.cut_off for it in points):
        warnings.append("Some launches were cut off, so their hits may be too few.")
    reached = [it.distance for it in points if it.hit_chance]
    spans = [Span(HIT, reached[0], reached[-1], reached[-1] == DISTANCES[-1])] if reached else []
    told = replace(scene, yaw=0.0, pitch=0.0) if aims else scene
    name = next(iter(chain))
    return RangeStudy(name, name, told, seeds, points, spans, warnings)


def _spread(values: list[float]) -> Spread:
    return Spread(fmean(values), min(values), max(values))


def _point(distance: float, flown: list[Account]) -> RangePoint:
    target = flown[0].scene.cast[1].name
    hits = [[hit for hit in it.hits if hit.actor == target] for it in flown]
    damage = _spread([sum(hit.damage for hit in it) for it in hits])
    times = [it[0].time for it in hits if it]
    return RangePoint(
        distance=distance,
        hit_chance=len(times) / len(flown),
        hits=_spread([len(it) for it in hits]),
        damage=damage,
        channels={UNNAMED: damage},
        effects={},
        flags={},
        first_hit=fmean(times) if times else None,
        cut_off=any(it.stopped for it in flown),
    )
