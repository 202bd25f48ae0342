"""A scene for the kinds of a 2D game, whose lengths are pixels rather than metres."""

from collections.abc import Mapping
from statistics import median

from arcshot.engine.kinds import Kind
from arcshot.study.scene import Figure, Scene, Shooter

Kinds = Mapping[str, Kind]

PIXEL_RADIUS, PIXEL_SPEED = 1.0, 50.0  # typical values from these up hint at pixels
RADII_AWAY, SECONDS_AWAY = 100, 2.0  # where the target stands
ACTOR_SHARE = 0.04  # an actor's radius, of that distance
SECONDS = 6.0  # a 2D game ends its shots at the edge of the screen, and this scene has none


def _typical(kinds: Kinds) -> tuple[float, float]:
    """The radius and the speed."""
    speeds = [abs(kind.motion.speed) for kind in kinds.values() if kind.motion.speed]
    return median(kind.radius for kind in kinds.values()), median(speeds or [0.0])


def _fans_out(kind: Kind) -> bool:
    return bool(kind.launch.yaw_step or kind.launch.spin)


def _is_pitched(kind: Kind) -> bool:
    return bool(kind.launch.pitch or kind.launch.pitch_step or kind.launch.pitch_jitter)


def looks_flat(kinds: Kinds) -> bool:
    """A guess: in 2D, pitch does nothing, and shots are large, or else fast and in fans.

    >>> looks_flat({"orb": Kind(radius=3)}), looks_flat({"arrow": Kind()})
    (True, False)
    """
    radius, speed = _typical(kinds)
    are_patterns = speed >= PIXEL_SPEED and 2 * sum(map(_fans_out, kinds.values())) >= len(kinds)
    return (radius >= PIXEL_RADIUS or are_patterns) and not any(map(_is_pitched, kinds.values()))


def flat_scene(kinds: Kinds) -> Scene:
    """Both actors are balls, whose centres are level with the muzzle at y = 0.

    >>> flat_scene({"orb": Kind(radius=3)}).target.position
    (0.0, -12.0, 300.0)
    """
    radius, speed = _typical(kinds)
    away = RADII_AWAY * radius if radius >= PIXEL_RADIUS else SECONDS_AWAY * speed
    distance = float(f"{max(away, 1):.1g}")
    size = round(ACTOR_SHARE * distance, 2)
    return Scene(
        flat=True,
        muzzle=(0.0, size, 0.0),
        shooter=Shooter(position=(0.0, -size, 0.0), radius=size, height=2 * size),
        target=Figure(position=(0.0, -size, distance), radius=size, height=2 * size),
        ground="none",
        seconds=SECONDS,
    )
