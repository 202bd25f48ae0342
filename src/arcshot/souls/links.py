"""How rows refer to one another: children, parents, what fires a bullet, and its attack."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arcshot.errors import InputError
from arcshot.souls import games, references
from arcshot.souls.formats.rows import Integers
from arcshot.souls.tables.source import Source
from arcshot.souls.tables.table import Row, Table

CHILD_FIELDS = ("HitBulletID", "intervalCreateBulletId")
ATTACK_FIELD = "atkId_Bullet"
SIDES = ("pc", "npc")
PC, NPC, _UNDECIDED = 0, 1, -1
DUMMY_ATTACKS = (0, 1, 4)
MANY_ROWS, USUAL_GENERATIONS = 500, 8
DAMAGE_FIELDS = tuple(
    f"atk{element}{suffix}"
    for suffix in ("", "Correction")
    for element in ("Phys", "Mag", "Fire", "Thun", "Dark")
)
CHARACTER_CODE = re.compile(r"[cCｃ](\d{4})")
_TRIGGER_KINDS = {
    **dict.fromkeys(games.BEHAVIOURS.values(), "behaviour"),
    games.GOODS: "item",
    games.MAGIC: "spell",
}
_STRIKER_KINDS = {**_TRIGGER_KINDS, games.SKILLS: "skill", games.PLAYER_SETTINGS: "player setting"}


class Link(NamedTuple):
    parent: int
    field: str
    child: int  # may be an id that the table lacks


class Trigger(NamedTuple):
    """A behaviour, item or spell that fires a bullet, or strikes with an attack."""

    kind: str
    table: str
    id: int
    field: str
    place: int  # in its table


class TriggerColumn(NamedTuple):
    """One field of all the behaviours, items or spells of a table."""

    kind: str
    table: Table
    field: str
    named: Integers  # the id that each row names there, or -1


class Links:
    """The links of a source as they are now; make another after an edit.

    Methods take and give row ids. Arrays have an entry for each row of the Bullet table.
    """

    def __init__(self, source: Source) -> None:
        self.source = source
        self._bullets = bullets = source.bullets.copy()  # most of the work waits until asked for
        self._ids: list[int] = bullets.ids.tolist()
        self.child_ids = {name: bullets.column(name) for name in CHILD_FIELDS if bullets.has(name)}
        # -1 where there is no child, or its row is missing.
        self.child_places = {
            name: _places_named(bullets, ids) for name, ids in self.child_ids.items()
        }

    @cached_property
    def _children(self) -> Integers:
        """`child_places`, with a line for each row."""
        return np.column_stack(list(self.child_places.values()))

    @cached_property
    def _down(self) -> dict[int, list[int]]:
        down: dict[int, list[int]] = {}
        for places in self.child_places.values():
            parents = np.flatnonzero(places >= 0)
            for parent, child in zip(parents.tolist(), places[parents].tolist(), strict=True):
                down.setdefault(parent, []).append(child)
        return down

    @cached_property
    def _up(self) -> dict[int, list[int]]:
        up: dict[int, list[int]] = {}
        for parent, children in self._down.items():
            for child in children:
                up.setdefault(child, []).append(parent)
        return up

    def _below(self, place: int) -> list[int]:
        """One entry of `_down`, so that following a chain costs the same in any table."""
        return [child for child in self._children[place].tolist() if child >= 0]

    def _edges_for(self, starts: list[int]) -> Callable[[int], list[int] | None]:
        """Listing every row's children first pays only for many."""
        return self._down.get if len(starts) > MANY_ROWS else self._below

    def _places(self, ids: Iterable[int]) -> list[int]:
        return self._bullets.require(list(ids))

    def _links_from(self, place: int) -> list[Link]:
        children = ((field, int(ids[place])) for field, ids in self.child_ids.items())
        return [Link(self._ids[place], field, child) for field, child in children if child >= 0]

    def children(self, row_id: int) -> list[Link]:
        return self._links_from(self._bullets[row_id].index)

    def parents(self, row_id: int) -> list[Link]:
        places = sorted(set(self._up.get(self._bullets[row_id].index, [])))
        return [link for at in places for link in self._links_from(at) if link.child == row_id]

    def chain(self, *ids: int) -> list[int]:
        """These rows and all that descend from them, each once, parents first."""
        starts = self._places(ids)
        return [self._ids[place] for place in _walk(starts, self._edges_for(starts), set())]

    def reached_from(self, ids: Iterable[Integers]) -> NDArray[np.bool_]:
        """Whether each row is in the chain of any id in these columns. Missing ids are skipped."""
        reached = np.zeros(len(self._ids) + 1, bool)  # the last stands for no row
        for column in ids:
            reached[self._bullets.index_of(column[column >= 0])] = True
        # Most chains are short, so their rows are found a generation at a time.
        latest = reached[:-1]
        for _ in range(USUAL_GENERATIONS):
            earlier = reached.copy()
            reached[self._children[latest]] = True
            latest = (reached & ~earlier)[:-1]
        reached[list(_walk(np.flatnonzero(latest).tolist(), self._below, set()))] = True
        return reached[:-1]

    def children_first(self, ids: Iterable[int]) -> list[int]:
        """The places of the same rows, each after its children unless they loop back to it."""
        stack = self._places(ids)[::-1]
        order, seen, below = [], set(), self._edges_for(stack)
        while stack:
            place = stack.pop()
            if place < 0:  # its children are done
                order.append(~place)
            elif place not in seen:
                seen.add(place)
                stack.append(~place)
                stack.extend(below(place) or ())
        return order

    def ancestors(self, *ids: int) -> list[int]:
        """These rows and all whose chain passes through one of them."""
        return [self._ids[place] for place in _walk(self._places(ids), self._up.get, set())]

    def nearest_of(self, ids: Iterable[int]) -> dict[int, int]:
        """For each row whose chain holds one of `ids`, the nearest of them."""
        queue = self._places(ids)
        nearest = {place: self._ids[place] for place in queue}
        for place in queue:
            for parent in self._up.get(place, ()):
                # A later row of a repeated id is never fired.
                if parent not in nearest and parent not in self._shadowed:
                    nearest[parent] = nearest[place]
                    queue.append(parent)
        return {self._ids[place]: row_id for place, row_id in nearest.items()}

    @cached_property
    def _shadowed(self) -> set[int]:
        firsts = self._bullets.index_of(self._bullets.ids)
        return set(np.flatnonzero(firsts != np.arange(len(firsts))).tolist())

    def families(self) -> list[list[int]]:
        """Places of rows, grouped under a root that reaches them, which comes first.

        It is the lowest one that something fires, or else the lowest, since leftover test rows
        borrow real children. A loop that nothing leads into starts at its first row.
        """
        seen: set[int] = set()
        order = np.argsort(self._bullets.ids, kind="stable").tolist()
        roots = [place for place in order if place not in self._up]
        fired = [place for place in roots if self._ids[place] in self.triggers]
        starts = fired + roots + [place for place in order if place in self._down] + order
        found = [
            list(_walk([start], self._down.get, seen)) for start in starts if start not in seen
        ]
        return sorted(found, key=lambda family: (family[0] in self._up, self._ids[family[0]]))

    @cached_property
    def trigger_columns(self) -> list[TriggerColumn]:
        """What fires bullets, for questions about many rows."""
        return self._naming(_TRIGGER_KINDS, references.BULLET)

    @cached_property
    def triggers(self) -> dict[int, list[Trigger]]:
        """For each bullet id that something fires, what does. The row may be missing."""
        return _by_named_id(self.trigger_columns)

    def _naming(self, kinds: dict[str, str], category: int) -> list[TriggerColumn]:
        return [
            TriggerColumn(kind, table, field, named)
            for name, kind in kinds.items()
            if name in self.source.game.tables and (table := self.source.table(name)) is not None
            for field, named in references.columns(table, category)
        ]

    def fired_by(self, row_id: int) -> list[Trigger]:
        return self.triggers.get(row_id, [])

    @cached_property
    def _attack_places_by_side(self) -> list[Integers]:
        ids, tables = self._bullets.column(ATTACK_FIELD), self.source.attacks
        ids[np.isin(ids, DUMMY_ATTACKS)] = -1
        return [
            _places_named(tables[side], ids) if side in tables else np.full(len(ids), -1)
            for side in SIDES
        ]

    @cached_property
    def _fired(self) -> list[NDArray[np.bool_]]:
        """For each side, the rows that it fires, or that descend from those."""
        return [self._fired_from(PC), self._fired_from(NPC)]

    def _fired_from(self, side: int) -> NDArray[np.bool_]:
        if self.source.game.has_one_behaviour_table:
            return np.zeros(len(self._ids), bool)
        return self.reached_from(
            column.named
            for column in self.trigger_columns
            if (column.table.name == games.BEHAVIOURS["npc"]) == (side == NPC)
        )

    def _spread(self, sides: NDArray[np.int8]) -> None:
        """Give undecided rows the side of the rows that they are linked to."""
        undecided: dict[int, list[int]] = {}  # those that are linked to each row
        for places in self.child_places.values():
            parents = np.flatnonzero(places >= 0)
            for ends, others in ((parents, places[parents]), (places[parents], parents)):
                wanted = sides[others] == _UNDECIDED
                for end, other in zip(ends[wanted].tolist(), others[wanted].tolist(), strict=True):
                    undecided.setdefault(end, []).append(other)
        queue = [place for place in sorted(undecided) if sides.item(place) != _UNDECIDED]
        for place in queue:
            for other in undecided.get(place, ()):
                if sides.item(other) == _UNDECIDED:
                    sides[other] = sides[place]
                    queue.append(other)

    @cached_property
    def attack_sides(self) -> NDArray[np.int8]:
        """PC or NPC: whose attack table each row uses.

        What fires the chain decides. Failing that: the only table that has the row's attack, the
        side of all others with that attack, that of a linked row, a character code at the start of
        its name, and lastly the player.
        """
        by_pc, by_npc = self._fired
        in_pc, in_npc = (places >= 0 for places in self._attack_places_by_side)
        sides = np.select(
            [by_pc != by_npc, in_pc != in_npc, by_pc], [by_npc, in_npc, PC], _UNDECIDED
        ).astype(np.int8)
        # A fresh clone has no link to its original, but it has the same attack.
        attacks = self._attack_places_by_side[PC]  # -1, for none, picks the spare last column
        waiting = np.flatnonzero((sides == _UNDECIDED) & in_pc)
        used = np.zeros((len(SIDES), len(self.source.attacks.get("pc", ())) + 1), bool)
        used[sides[sides != _UNDECIDED], attacks[sides != _UNDECIDED]] = True
        pc, npc = used[:, attacks[waiting]]
        sides[waiting] = np.select([pc == npc, npc], [_UNDECIDED, NPC], PC)
        self._spread(sides)
        for place in np.flatnonzero(sides == _UNDECIDED).tolist():
            code = CHARACTER_CODE.match(self._bullets.name_at(place))
            sides[place] = NPC if code and int(code[1]) else PC  # c0000 is the player
        return sides

    @cached_property
    def attack_places(self) -> Integers:
        """Each row's attack in the table of its side; -1 for none, a dummy or a missing row."""
        return np.choose(self.attack_sides, self._attack_places_by_side)

    def side(self, row_id: int) -> str:
        return SIDES[self.attack_sides[self._bullets[row_id].index]]

    def sides_firing(self, row_id: int) -> list[str]:
        """Its own side, and the other if that fires it too."""
        place = self._bullets[row_id].index
        own = self.attack_sides[place]
        return [side for at, side in enumerate(SIDES) if at == own or self._fired[at][place]]

    def attack(self, row_id: int, side: str | None = None) -> Row | None:
        """The bullet's attack, unless it has none, a dummy or a missing one."""
        side = checked_side(side or self.side(row_id))
        place = self._attack_places_by_side[SIDES.index(side)][self._bullets[row_id].index]
        return self.source.attacks[side].row_at(int(place)) if place >= 0 else None

    @cached_property
    def _attack_users(self) -> dict[tuple[str, int], list[int]]:
        users: dict[tuple[str, int], list[int]] = {}
        attacks = self._bullets.column(ATTACK_FIELD).tolist()
        for number, side in enumerate(SIDES):
            # A row that both sides fire uses an attack of each.
            using = (self.attack_sides == number) | self._fired[number]
            for place in np.flatnonzero(using).tolist():
                users.setdefault((side, attacks[place]), []).append(self._ids[place])
        return users

    def users_of_attack(self, side: str, attack_id: int) -> list[int]:
        """The bullets that carry it."""
        return self._attack_users.get((side, attack_id), [])

    @cached_property
    def _strikers(self) -> dict[int, list[Trigger]]:
        return _by_named_id(self._naming(_STRIKER_KINDS, references.ATTACK))

    def strikers(self, side: str, attack_id: int) -> list[Trigger]:
        """What uses an attack with no bullet between, such as the behaviour of a melee move."""
        strikers = self._strikers.get(attack_id, [])
        if self.source.game.has_one_behaviour_table:
            return strikers  # nothing says which side a behaviour is on
        npc_table = games.BEHAVIOURS["npc"]
        return [user for user in strikers if (user.table == npc_table) == (side == "npc")]

    def named_attacks(self) -> set[int]:
        """Every attack id that something names, on either side. The row may be missing."""
        return {*self._bullets.column(ATTACK_FIELD).tolist(), *self._strikers}

    @cached_property
    def deals_damage(self) -> NDArray[np.bool_]:
        """Whether each row's attack has any flat attack or share of the weapon's."""
        deals = np.zeros(len(self._ids), bool)
        for side, table in self.source.attacks.items():
            harmful = np.any([table.column(field, 0) > 0 for field in DAMAGE_FIELDS], axis=0)
            using = (self.attack_sides == SIDES.index(side)) & (self.attack_places >= 0)
            deals[using] = harmful[self.attack_places[using]]
        return deals


def checked_side(side: str) -> str:
    if side not in SIDES:
        raise InputError(f"the shooter is pc or npc, not {side!r}.")
    return side


def repeats(table: Table, ids: Iterable[int]) -> dict[int, int]:
    """Those of `ids` that several rows have, and how many. Only the first row is ever used."""
    repeated, counts = np.unique(table.ids[np.isin(table.ids, list(ids))], return_counts=True)
    return dict(zip(repeated[counts > 1].tolist(), counts[counts > 1].tolist(), strict=True))


def _places_named(table: Table, ids: Integers) -> Integers:
    """As `index_of`, but a negative id, as most are, names no row."""
    places, naming = np.full(len(ids), -1), ids >= 0
    places[naming] = table.index_of(ids[naming])
    return places


def _by_named_id(columns: list[TriggerColumn]) -> dict[int, list[Trigger]]:
    found: dict[int, list[Trigger]] = {}
    for kind, table, field, named in columns:
        places = np.flatnonzero(named >= 0)
        rows = zip(places.tolist(), table.ids[places].tolist(), named[places].tolist(), strict=True)
        for place, row_id, target in rows:
            found.setdefault(target, []).append(Trigger(kind, table.name, row_id, field, place))
    return found


def _walk(
    starts: list[int], edges: Callable[[int], list[int] | None], seen: set[int]
) -> Iterator[int]:
    """Depth first, without recursion: a chain may be as long as the table."""
    stack = starts[::-1]
    while stack:
        place = stack.pop()
        if place not in seen:
            seen.add(place)
            yield place
            stack.extend(reversed(edges(place) or ()))
