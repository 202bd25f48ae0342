"""Bullet rows as the engine's kinds.

>>> from arcshot.souls import build
>>> source = build("bb", {7: {"numShoot": 3, "initVellocity": 20, "maxVellocity": 20}})
>>> kind = Bullets(source).kinds()["7"]
>>> kind.launch.count, kind.motion.speed
(3, 20.0)
"""

from arcshot.souls.flight.assumptions import ASSUMPTIONS, RULE_SETS, Reading, choose
from arcshot.souls.flight.bullets import Bullets, kinds_toml
from arcshot.souls.flight.demo import demo

__all__ = ["ASSUMPTIONS", "RULE_SETS", "Bullets", "Reading", "choose", "demo", "kinds_toml"]
