"""What a row's attack amounts to: whether it can hurt, and whether a weapon is behind it."""

from collections.abc import Iterable, Mapping

import numpy as np
from msgspec.structs import replace

from arcshot.engine.kinds import Damage, Kind
from arcshot.souls import Source
from arcshot.souls.casts.reading import BEHAVIOUR_FIELD
from arcshot.souls.effects import describe_effects
from arcshot.souls.flight import Bullets
from arcshot.souls.flight.damage import SHARE
from arcshot.souls.games import BEHAVIOURS
from arcshot.souls.links import Links
from arcshot.study.launch.account import Account, HitEffect
from arcshot.study.launch.parts import Traits, carries_attack, only_launches


def harmless_rows(bullets: Bullets, kinds: Mapping[str, Kind]) -> frozenset[str]:
    """An attack that the source lacks, as any does in a CSV of bullets, is taken to hurt."""
    return frozenset(
        name
        for name, kind in kinds.items()
        if not (carries_attack(kind) or bullets.lacks_attack(int(name)))
    )


def row_traits(bullets: Bullets, kinds: Mapping[str, Kind]) -> dict[str, Traits]:
    traits, all_harmless = {}, harmless_rows(bullets, kinds)
    for name, kind in kinds.items():
        row, harmless = bullets.rows[int(name)], name in all_harmless
        traits[name] = Traits(
            harmless=harmless,
            inert=harmless and only_launches(kind),
            visual=row.sfxId_Bullet if row.sfxId_Bullet > 0 else None,
            attack=None if harmless or row.atkId_Bullet < 0 else row.atkId_Bullet,
        )
    return traits


def cast_rows(links: Links, ids: Iterable[int]) -> set[int]:
    """Those of `ids` that a spell or an item leads to, and none of the player's weapons does."""
    by_spell, by_weapon, of_spells = [], [], list(_behaviours_of_spells(links.source))
    for kind, table, _, named in links.trigger_columns:
        casts = np.isin(table.ids, of_spells) | (kind in ("spell", "item"))
        by_spell.append(named[casts])
        if table.name == BEHAVIOURS["pc"]:
            by_weapon.append(named[~casts])
    is_cast = links.reached_from(by_spell) & ~links.reached_from(by_weapon)
    return set(links.source.bullets.ids[is_cast].tolist()).intersection(ids)


def _behaviours_of_spells(source: Source) -> set[int]:
    """Demon's Souls' spells and items fire through these."""
    return {
        behaviour
        for table in (source.magic, source.goods)
        if table is not None and table.built_in.find(BEHAVIOUR_FIELD)
        for behaviour in table.column(BEHAVIOUR_FIELD).tolist()
    }


def note_effects(account: Account, source: Source) -> None:
    """Name the effects of each hit, and total their build-up."""
    described = {
        effects: tuple(
            HitEffect(effect.id, effect.name, effect.build_up, effect.text)
            for effect in describe_effects(source, effects)
        )
        for effects in {hit.effects for hit in account.hits}
    }
    totals = {total.actor: total.build_up for total in account.totals}
    for hit in account.hits:
        hit.effect_details, total = described[hit.effects], totals[hit.actor]
        for effect in hit.effect_details:
            for status, amount in effect.build_up.items():
                total[status] = total.get(status, 0) + amount


def flat_channels(channels: Mapping[str, float]) -> dict[str, float]:
    """Spells and items ignore their attack's `Correction` fields (read from Elden Ring)."""
    return {name: value for name, value in channels.items() if not name.endswith(SHARE)}


def without_weapon(kind: Kind) -> Kind:
    damage = kind.damage
    assert isinstance(damage, Damage)
    flat = replace(
        damage, extras=flat_channels(damage.extras), falloff=flat_channels(damage.falloff)
    )
    return replace(kind, damage=flat)
