"""The Chaos Guardian of Draconic Evolution: its projectiles, its attacks and what they do."""

from arcshot.guardian.arena import Arena
from arcshot.guardian.projectiles import RELOADED_POWER, TYPES, kind_name, kinds
from arcshot.guardian.rules import ARTICLE, HZ, MOD, Rules, rule_set

__all__ = [
    "ARTICLE", "HZ", "MOD", "RELOADED_POWER", "TYPES", "Arena", "Rules", "kind_name", "kinds",
    "rule_set",
]  # fmt: skip
