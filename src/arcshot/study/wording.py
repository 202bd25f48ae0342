"""Endings and launch conditions in plain words."""

from collections.abc import Sequence

from arcshot.engine.reactions import Spawn
from arcshot.study.account import Projectile

_ENDINGS = {
    "expired": "expired",
    "terrain": "struck {material}",
    "actor": "struck {actor}",
    "contact": "reached its target",
    "fuse": "went off as it passed its target",
    "found": "found {actor}",
    "shot_down": "was shot down",
    "absorbed": "absorbed a projectile",
    "detonated": "was detonated",
    "erased": "was erased",
    "no_target": "had no target",
    "bounds": "left the world",
    "removed": "was removed",
    "horizon": "was still flying when time ran out",
    "budget": "was still flying when the budget ran out",
}
_NEEDS = {
    "end": "an ordinary ending",
    "expired": "expiry",
    "terrain": "a landing",
    "actor": "a hit on an actor",
    "contact": "reaching the target",
    "fuse": "the fuse",
    "found": "finding an enemy",
    "shot_down": "being shot down",
    "absorbed": "absorbing a projectile",
    "detonated": "detonation",
    "erased": "erasure",
    "no_target": "having no target",
    "bounds": "leaving the world",
}


def ending_phrase(projectile: Projectile) -> str:
    """Completes a sentence that starts with the projectile."""
    return _ENDINGS[projectile.cause].format(material=projectile.material, actor=projectile.actor)


def wanted_phrase(spawns: Sequence[Spawn]) -> str:
    """
    >>> wanted_phrase([Spawn(kind="fire", when=("terrain",), materials=("oil",))])
    'it needs a landing on oil'
    """
    needs = dict.fromkeys(
        f"a landing on {' or '.join(spawn.materials)}"
        if trigger == "terrain" and spawn.materials
        else _NEEDS[trigger]
        for spawn in spawns
        for trigger in spawn.when
    )
    return f"it needs {' or '.join(needs)}" if needs else "no ending launches it"
