"""Which endings of a bullet fire its child, for each value of `launchConditionType`."""

from typing import NamedTuple

from arcshot.engine.reactions import Material, Trigger


class Condition(NamedTuple):
    endings: tuple[Trigger, ...]
    materials: tuple[Material, ...] = ()


IMPACTS: tuple[Trigger, ...] = ("terrain", "actor")
ALWAYS = Condition((*IMPACTS, "expired", "contact", "absorbed"))
NEVER = Condition(())
_EXPIRY, _IMPACT = Condition(("expired",)), Condition(IMPACTS)

_COMMON = {
    0: ALWAYS,
    1: Condition(("terrain",), ("water",)),
    2: Condition(("terrain",), ("water", "swamp")),
}
EARLY = _COMMON | {
    3: Condition(("terrain",), ("oil",)),
    4: Condition(("terrain",), ("shallows",)),
    254: _EXPIRY,
    255: _IMPACT,
}
LATE = _COMMON | {3: ALWAYS, 4: _EXPIRY, 5: _IMPACT, 6: Condition(("absorbed",))}
WIKI = EARLY | {3: Condition(("terrain", "expired")), 4: Condition(("actor",))}
