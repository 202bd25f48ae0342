"""A launch as a player would describe it: which projectiles are seen, and which belong together.

Games build one attack from many rows. Stars of Ruin is 12 timers, each of which launches a star
that later hands over to a faster row: 36 projectiles, which read as two parts of twelve stars.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arcshot.engine.kinds import Damage, Kind
from arcshot.engine.reactions import Become, Effect, Spawn
from arcshot.study.launch.account import KindName, Part, Projectile


class Traits(NamedTuple):
    """What a kind is to a player."""

    harmless: bool = False  # its touch carries no attack and no effect
    inert: bool = False  # it does nothing at all but launch other kinds
    visual: int | None = None  # its visual effect, if it is known to have one
    attack: int | None = None  # tells apart kinds that have no visual effect


def traits_of(kinds: Mapping[str, Kind]) -> dict[str, Traits]:
    """For kinds of one's own. If none deals anything, the host game decides, so all touches hit."""
    if not any(carries_attack(kind) or _acts_around(kind) for kind in kinds.values()):
        return dict.fromkeys(kinds, Traits())
    traits = {}
    for name, kind in kinds.items():
        harmless = not carries_attack(kind)
        traits[name] = Traits(harmless, inert=harmless and only_launches(kind))
    return traits


def harmless_kinds(traits: Mapping[str, Traits]) -> frozenset[str]:
    return frozenset(name for name in traits if traits[name].harmless)


def unseen_kinds(traits: Mapping[str, Traits]) -> frozenset[str]:
    """Those that do nothing and show nothing, in a chain where others have a visual effect."""
    if all(own.visual is None for own in traits.values()):
        return frozenset()
    return frozenset(name for name, own in traits.items() if own.inert and own.visual is None)


def carries_attack(kind: Kind) -> bool:
    """Whether its touch has any amount or effect."""
    damage = kind.damage
    if isinstance(damage, Damage):
        carried = (
            any(damage.amounts.values()) or any(damage.extras.values()) or bool(damage.effects)
        )
    else:
        carried = damage != 0
    return carried or any(map(_affects_victim, kind.reactions))


def only_launches(kind: Kind) -> bool:
    """Whether all that it does besides touching is to launch children."""
    spawns_only = all(isinstance(reaction, Spawn | Become) for reaction in kind.reactions)
    return spawns_only and kind.ward.does == "nothing"


def _affects_victim(reaction: object) -> bool:
    return isinstance(reaction, Effect) and reaction.on == "victim"


def _acts_around(kind: Kind) -> bool:
    return any(not isinstance(reaction, Spawn | Become | Effect) for reaction in kind.reactions)


def assign_parts(
    projectiles: Sequence[Projectile], traits: Mapping[KindName, Traits]
) -> list[Part]:
    """Set each projectile's `part` and `continues`, and return the parts in order of birth."""
    relays = _relay_kinds(projectiles, traits)
    _mark_later_stages(projectiles, traits)
    grouping = _Grouping(traits)
    for projectile in projectiles:
        if projectile.kind in relays:
            grouping.pass_through(projectile)
        else:
            grouping.add(projectile)
    return grouping.finished()


def _relay_kinds(
    projectiles: Sequence[Projectile], traits: Mapping[KindName, Traits]
) -> set[KindName]:
    """The kinds that nobody sees or feels. None, if that would leave nothing to show."""
    flown = {projectile.kind for projectile in projectiles}
    # With no visual effects to go by, whatever moves is taken to be seen.
    has_visuals = any(traits[kind].visual is not None for kind in flown)
    shown = {kind for kind in flown if not traits[kind].inert}
    for projectile in projectiles:
        is_seen = traits[projectile.look].visual is not None if has_visuals else projectile.path > 0
        if is_seen or not projectile.main:
            shown.add(projectile.kind)
    if any(projectile.main and projectile.kind in shown for projectile in projectiles):
        return flown - shown
    return set()


def _mark_later_stages(
    projectiles: Sequence[Projectile],
    traits: Mapping[KindName, Traits],
) -> None:
    """A later stage is the only child that flies on in its parent's place, and is like it."""
    by_id = {projectile.id: projectile for projectile in projectiles}
    heirs = []
    for projectile in projectiles:
        if projectile.parent is not None:
            parent = by_id[projectile.parent]
            rebounds = parent.cause == "terrain" and projectile.launch_speed > 0
            hands_over = parent.cause in ("expired", "found") or rebounds
            takes_over = hands_over and projectile.born >= parent.ended
            likeness = _likeness(projectile, traits)
            if takes_over and likeness and likeness == _likeness(parent, traits):
                heirs.append(projectile)
    heir_counts = Counter(heir.parent for heir in heirs)
    for heir in heirs:
        heir.continues = heir_counts[heir.parent] == 1


def _likeness(projectile: Projectile, traits: Mapping[KindName, Traits]) -> tuple[str, int] | None:
    """Its visual effect, or else its attack. None if it has neither."""
    visual, attack = traits[projectile.look].visual, traits[projectile.kind].attack
    if visual is not None:
        return "visual", visual
    return None if attack is None else ("attack", attack)


class _Grouping:
    """Projectiles play one part if they come from one part, and look and act alike."""

    def __init__(self, traits: Mapping[KindName, Traits]) -> None:
        self._traits = traits
        self._parts: list[Part] = []
        self._by_role: dict[tuple[object, ...], Part] = {}
        self._routes: dict[tuple[object, ...], Part] = {}  # so that each is worked out once
        # For each projectile, the part that its children come from.
        self._origins: dict[int | None, Part | None] = {None: None}
        self._relays: dict[int | None, Projectile] = {}  # those that no part has claimed yet
        self._grouped: set[KindName] = set()

    def pass_through(self, relay: Projectile) -> None:
        self._origins[relay.id] = self._origins[relay.parent]
        self._relays[relay.id] = relay

    def add(self, projectile: Projectile) -> None:
        origin = self._origins[projectile.parent]
        route = (origin and origin.id, projectile.main, projectile.kind, projectile.continues)
        if route not in self._routes:
            self._routes[route] = self._part_for(projectile, origin)
        part = self._origins[projectile.id] = self._routes[route]
        projectile.part = part.id
        part.count += 1
        above = projectile.parent
        while relay := self._relays.pop(above, None):
            part.via.append(relay.kind)
            above = relay.parent

    def finished(self) -> list[Part]:
        on_the_way = {kind for part in self._parts for kind in part.via}
        for relay in self._relays.values():
            if relay.kind not in on_the_way:
                (self._origins[relay.id] or self._parts[0]).dead_ends.append(relay.kind)
        for part in self._parts:
            part.via = sorted(set(part.via), key=_natural)
            part.dead_ends = sorted(set(part.dead_ends), key=_natural)
            part.kinds.sort(key=_natural)
        return self._parts

    def _part_for(self, projectile: Projectile, origin: Part | None) -> Part:
        kind = projectile.kind
        if origin and kind in self._grouped and (earlier := self._ancestor_with(kind, origin)):
            if kind not in origin.loops_to:
                origin.loops_to.append(kind)
            return earlier
        self._grouped.add(kind)
        parent_id = None if origin is None else origin.id
        role = self._role(projectile, origin)
        if role not in self._by_role:
            self._by_role[role] = Part(
                len(self._parts), parent_id, projectile.main, projectile.continues
            )
            self._parts.append(self._by_role[role])
        part = self._by_role[role]
        if kind not in part.kinds:
            part.kinds.append(kind)
        return part

    def _role(self, projectile: Projectile, origin: Part | None) -> tuple[object, ...]:
        """Equal for the projectiles of one part. What all stages of a projectile shed is one."""
        while origin and origin.continues and not projectile.continues:
            origin = self._parent_of(origin)
        likeness = _likeness(projectile, self._traits) or projectile.kind
        harmless = self._traits[projectile.kind].harmless
        return origin and origin.id, projectile.main, projectile.continues, likeness, harmless

    def _parent_of(self, part: Part) -> Part | None:
        return None if part.parent is None else self._parts[part.parent]

    def _ancestor_with(self, kind: KindName, start: Part) -> Part | None:
        part: Part | None = start
        while part and kind not in part.kinds:
            part = self._parent_of(part)
        return part


def _natural(kind: KindName) -> tuple[bool, KindName]:
    """Sorts row ids before names."""
    return isinstance(kind, str), kind
