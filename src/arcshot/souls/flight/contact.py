"""What a row's bullet touches, and what it does to other bullets."""

from math import inf
from typing import Literal, NamedTuple

from arcshot.engine.kinds import Body, Ward
from arcshot.engine.reactions import Layers
from arcshot.souls.flight.rows import CHARACTERS, CRAWLS, OBJECTS, AttackRow, BulletRow
from arcshot.souls.flight.rulebook import Rulebook
from arcshot.souls.flight_rules import FlightRules

ABSORBS = 5  # a value of attachEffectType
ON_ABSORBING = 6  # and one of launchConditionType

# The fields of a row that `body_of` is shown.
BODY_FIELDS = (
    "hitRadius", "hitRadiusMax", "mapHitRadius", "spreadTime", "isPenetrate", "isPenetrateChr",
    "isPenetrateObj", "isPenetrateMap", "isIgnoreMoveStateIfHitWater",
    "dmgHitRecordLifeTime", "isUseSharedHitList", "isEndlessHit", "attachEffectType", "FollowType",
    "prevVelocityDirRate", "isHitForceMagic", "isHitDarkForceMagic", "isHitFlare",
    "isHitOtherBulletForceEraseA", "isHitOtherBulletForceEraseB", "mayRemoteDetonate",
)  # fmt: skip


class Victims(NamedTuple):
    """Whom a bullet touches."""

    enemies: bool
    allies: bool
    shooter: bool


_NO_WARD = Ward()
_EARLY_WARDS = {
    0: _NO_WARD,
    1: Ward(does="deflect", layers=("force",)),
    3: Ward(does="deflect", layers=("dark_force",)),
}
_LATE_WARDS = _EARLY_WARDS | {
    2: Ward(does="reflect", layers=("reflect",)),
    4: Ward(does="erase", layers=("erase",), own_shots=True),
    ABSORBS: Ward(does="erase", layers=("absorb",)),
    6: Ward(does="detonate", layers=("detonate",)),
}
_ABSORBS_ONCE = Ward(does="absorb", layers=("absorb",))


def wards_of(rules: FlightRules) -> dict[int, Ward]:
    """By attachEffectType."""
    return _LATE_WARDS if rules.late_deflectors else _EARLY_WARDS


def ward_of(row: BulletRow, book: Rulebook) -> Ward:
    absorbs = book.rules.late_deflectors and row.attachEffectType == ABSORBS
    if absorbs and row.launchConditionType == ON_ABSORBING:
        return _ABSORBS_ONCE
    return wards_of(book.rules).get(row.attachEffectType, _NO_WARD)


def victims_of(row: BulletRow, attack: AttackRow) -> Victims:
    enemies = bool(attack.opposeTarget)
    allies = bool(attack.friendlyTarget or (row.isHitBothTeam and enemies))
    shooter = bool(attack.selfTarget) and not (enemies and _is_missile(row))
    return Victims(enemies, allies, shooter)


def body_of(row: BulletRow, book: Rulebook, victims: Victims) -> Body:
    resizes = row.hitRadiusMax >= 0 and row.spreadTime > 0
    memory, linger = _memory_and_linger(row, book)
    terrain = _terrain_response(row)
    # A crawler leaves a wall along its rebound plus this share of its old direction.
    kept = min(row.prevVelocityDirRate, 100) / 100
    return Body(
        final_radius=row.hitRadiusMax if resizes else None,
        growth_time=row.spreadTime if resizes else 0.0,
        dormant=_time_to_reach_zero(row) if resizes else 0.0,
        strikes=any(victims) and (row.hitRadius >= 0 or resizes),
        pierces=_pierced_layers(row),
        hits_enemies=victims.enemies,
        friendly_fire=victims.allies,
        hits_shooter=victims.shooter,
        memory=memory,
        shared_memory=bool(row.isUseSharedHitList or row.attachEffectType),
        shared_by="volley",
        linger=linger,
        terrain=terrain,
        terrain_by_centre=terrain != "pass" and book.assumes("terrain_radius", "centre"),
        terrain_radius=row.mapHitRadius if row.mapHitRadius >= 0 else None,
        passes=("water",) if row.isIgnoreMoveStateIfHitWater else (),
        restitution=(1 - kept) / (1 + kept) if terrain == "crawl" else 1.0,
        warded_by=_warded_by(row),
    )


def _is_missile(row: BulletRow) -> bool:
    """Whether it flies and its shooter would stop it, as a trap's dart does.

    In the game it leaves a muzzle outside the body; a scene's default muzzle is inside.
    """
    pierces = row.isPenetrate or row.isPenetrateChr
    flies = row.initVellocity > 0 and not row.follows
    return flies and not pierces


def _memory_and_linger(row: BulletRow, book: Rulebook) -> tuple[float, float]:
    record = max(row.dmgHitRecordLifeTime, 0.0)
    unrecorded = 0.0 if row.isEndlessHit else inf
    if book.assumes("hit_record", "linger"):
        return unrecorded, record
    return record or unrecorded, inf


def _terrain_response(row: BulletRow) -> Literal["pass", "crawl", "end"]:
    if row.isPenetrateMap or row.follows:
        return "pass"
    return "crawl" if row.FollowType == CRAWLS else "end"


def _time_to_reach_zero(row: BulletRow) -> float:
    """Of a radius that grows from below 0."""
    if row.hitRadius >= 0:
        return 0.0
    return row.spreadTime * row.hitRadius / (row.hitRadius - row.hitRadiusMax)


def _pierced_layers(row: BulletRow) -> Layers:
    if row.isPenetrate or (row.isPenetrateChr and row.isPenetrateObj):
        return True
    if row.isPenetrateChr:
        return (CHARACTERS,)
    return (OBJECTS,) if row.isPenetrateObj else False


def _warded_by(row: BulletRow) -> Layers:
    switches = {
        "force": row.isHitForceMagic,
        "dark_force": row.isHitDarkForceMagic,
        "reflect": row.isHitFlare,
        "erase": row.isHitOtherBulletForceEraseA,
        "absorb": row.isHitOtherBulletForceEraseB,
        "detonate": row.mayRemoteDetonate,
    }
    return tuple(layer for layer, is_set in switches.items() if is_set) or False
