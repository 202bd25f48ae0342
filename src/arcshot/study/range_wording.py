"""A range study as curves and sentences, for terminals, plots and pages alike."""

from typing import NamedTuple

from arcshot.souls.flight.damage import ELEMENTS, SHARE
from arcshot.study.range import RangeStudy, Spread
from arcshot.study.wording import number, scene_sentence, span

FLAT, WEAPON = "attack", "% of weapon"
_SIDE_EFFECTS = ("stamina", "knockback")


class Curve(NamedTuple):
    label: str
    unit: str  # FLAT or WEAPON
    values: list[Spread]  # one for each point


def attack_curves(study: RangeStudy) -> list[Curve]:
    """The channels that wound. Shares of the weapon that are equal throughout are one curve."""
    curves: list[Curve] = []
    shares: dict[tuple[Spread, ...], list[str]] = {}
    for name in study.points[0].channels:
        values, plain = [it.channels[name] for it in study.points], name.removesuffix(SHARE)
        if plain in ELEMENTS and plain != name:
            shares.setdefault(tuple(values), []).append(plain)
        elif plain not in _SIDE_EFFECTS:
            curves.append(Curve(name, FLAT, values))
    for shared, names in shares.items():
        label = "weapon" if len(shares) == 1 and len(names) > 2 else "/".join(names)
        curves.append(Curve(label, WEAPON, list(shared)))
    return curves


def spread_text(spread: Spread) -> str:
    """
    >>> spread_text(Spread(2, 2, 2)), spread_text(Spread(2.25, 0, 5))
    ('2', '2.2 (0 to 5)')
    """
    mean, low, high = (number(it, 1) for it in (spread.mean, spread.low, spread.high))
    return mean if low == high else f"{mean} ({low} to {high})"


def span_sentences(study: RangeStudy) -> list[str]:
    """Such as "parry, effect 51: from 0.5 to 11.4 m". Equal spans share one."""
    alike: dict[str, list[str]] = {}
    for it in study.spans:
        where = f"{span([it.nearest, it.farthest])} m" + ", the farthest tried" * it.open_ended
        alike.setdefault(where, []).append(it.what)
    lines = [f"{', '.join(whats)}: {where}." for where, whats in alike.items()]
    return [line[0].upper() + line[1:] for line in lines] or ["Nothing hits at these distances."]


def setting_sentence(study: RangeStudy) -> str:
    seeds = f" Mean, least and most of {study.seeds:,} seeds." * (study.seeds > 1)
    return scene_sentence(study.scene, target_place="each distance") + seeds
