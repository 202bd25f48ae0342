"""The Chaos Guardian of Draconic Evolution: its projectiles, its attacks and what they do."""

from arcshot.guardian.arena import Arena
from arcshot.guardian.attacks import ATTACKS
from arcshot.guardian.loadouts import Loadout, bundled_loadouts, load_loadouts
from arcshot.guardian.projectiles import RELOADED_POWER, TYPES, kind_name, kinds
from arcshot.guardian.rules import ARTICLE, HZ, MOD, Rules, rule_set

__all__ = [
    "ARTICLE", "ATTACKS", "HZ", "MOD", "RELOADED_POWER", "TYPES", "Arena", "Loadout", "Rules",
    "bundled_loadouts", "kind_name", "kinds", "load_loadouts", "rule_set",
]  # fmt: skip
