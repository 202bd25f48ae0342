"""Finding rows by id, name and the values of their fields."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.errors import InputError
from arcshot.souls.expressions import ID, evaluate, is_plain_value, plain_value
from arcshot.souls.formats.rows import Integers
from arcshot.souls.links import SIDES, Links
from arcshot.souls.tables.source import Source
from arcshot.souls.tables.table import Table

Mask = NDArray[np.bool_]

_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_CONDITION = re.compile(
    rf"([\w(][-+*/%\w.,() ]*?)\s*({'|'.join(_COMPARISONS)})\s*(.+)", re.ASCII | re.DOTALL
)
_UNFINISHED = re.compile(r"(atk\.)?\w+\s*[<>=!]+", re.ASCII)
_ONE_FIELD = re.compile(r"(atk\.)?([A-Za-z_]\w*)", re.IGNORECASE)
_BY_NAME = re.compile(r"^name\s*==?\s*(?=[^=\s])", re.IGNORECASE)
_NUMBER = re.compile(r"\W*[0-9][-0-9,.]*\W*")
_RANGE = re.compile(r"(-?[0-9]{1,20})(?:-([0-9]{1,20}))?")


def id_ranges(term: str) -> list[tuple[int, int]]:
    """The first and last id of each part of a term, or nothing if it is not about ids.

    >>> id_ranges("500,100-199"), id_ranges("c2510")
    ([(500, 500), (100, 199)], [])
    """
    parts = [_RANGE.fullmatch(part) for part in _parts(term)]
    ranges = [(int(part[1]), int(part[2] or part[1])) for part in parts if part]
    if len(ranges) < len(parts):
        return []
    for first, last in ranges:
        if first > last:
            raise InputError(f"the range {first}-{last} runs backwards; write {last}-{first}.")
    return ranges


def _parts(term: str) -> list[str]:
    return [part.strip() for part in term.removesuffix(",").split(",")]


def ids_in(table: Table, ranges: Iterable[tuple[int, int]]) -> list[int]:
    """The rows of these ranges. A lone id must be there, and a range must hold a row."""
    ids = []
    for first, last in ranges:
        if first == last:
            ids.append(table[first].id)
        elif inside := table.ids[(table.ids >= first) & (table.ids <= last)].tolist():
            ids += inside
        else:
            raise InputError(f"{table.name} has no row from {first} to {last}.")
    return ids


def matching(links: Links, terms: Iterable[str], table: Table | None = None) -> Mask:
    """Which bullets, or rows of `table`, match every term. One of several ids or ranges will do.

    A term is an id, a range such as `100-199`, a condition such as `life>2`, `FollowType=ground`
    or `atk.atkFire>0`, or else text to find in any of the row's names.
    """
    table = links.source.bullets if table is None else table
    terms = [_BY_NAME.sub("", term.strip()) for term in terms]
    texts = [term for term in terms if term and not is_condition(term)]
    chosen = np.ones(len(table), bool)
    if texts:
        chosen = named(table.ids, partial(_searchable, links.source, table), texts)
    for term in terms:
        if _UNFINISHED.fullmatch(term):
            raise InputError(f'{term!r} has no value; write it like "life>2", in quotes.')
        if term not in texts and (condition := _CONDITION.fullmatch(term)):
            chosen &= _satisfying(links, table, *condition.groups())
    return chosen


def is_condition(term: str) -> bool:
    """A name can hold a comparison's signs, as "Orb -> Burst" and "Low HP > 30" do."""
    condition = _CONDITION.fullmatch(term)
    if not condition:
        return bool(_UNFINISHED.fullmatch(term))
    return not re.search(r"\w +\w|-$", condition[1])


def named(ids: Integers, names: Callable[[], list[str]], terms: list[str]) -> Mask:
    """Which rows words and ids pick. Beside a word, a number may be part of a name."""
    id_terms = [term for term in terms if is_ids(term)]
    words = [word for term in terms if term not in id_terms for word in _folded(term).split()]
    if not words:
        return _with_ids(ids, id_terms)
    texts = list(map(_folded, names()))
    every_word = _folded(" ".join(terms)).split()
    if not any(map(_NUMBER.fullmatch, every_word)):
        return _containing(texts, words)
    phrase = re.compile(r"\W*".join(map(_pattern, every_word)))
    chosen = np.array([bool(phrase.search(text)) for text in texts], bool)
    if id_terms:
        try:
            chosen |= _with_ids(ids, id_terms) & _containing(texts, words)
        except InputError:  # a range that runs backwards, unless it is a name like "Phase 2-1"
            if not chosen.any():
                raise
    return chosen if chosen.any() else _containing(texts, every_word)


def is_ids(term: str) -> bool:
    return all(map(_RANGE.fullmatch, _parts(term)))


def _with_ids(ids: Integers, terms: list[str]) -> Mask:
    chosen = np.zeros(len(ids), bool)
    for first, last in (part for term in terms for part in id_ranges(term)):
        chosen |= (ids >= first) & (ids <= last)
    return chosen


def _pattern(word: str) -> str:
    """A number is found whole, so that "Spread 1" is not "Spread 10"."""
    return rf"(?<![0-9]){re.escape(word)}(?![0-9])" if _NUMBER.fullmatch(word) else re.escape(word)


def _containing(names: list[str], words: list[str]) -> Mask:
    chosen = np.ones(len(names), bool)
    for word in words:
        places, search = np.flatnonzero(chosen).tolist(), re.compile(_pattern(word)).search
        chosen[places] = [bool(search(names[place])) for place in places]
    return chosen


def _folded(text: str) -> str:
    # Japanese names mix full-width and ordinary letters.
    return unicodedata.normalize("NFKC", text).casefold()


def _searchable(source: Source, table: Table) -> list[str]:
    listed = source.listed_names(table.name)
    own = map(source.glossed, table.names) if table is source.bullets else table.names
    rows = zip(table.ids.tolist(), own, strict=True)
    return [f"{listed.get(row_id, '')} {name}" for row_id, name in rows]


def _satisfying(links: Links, table: Table, left: str, comparison: str, right: str) -> Mask:
    of_bullets = links if table is links.source.bullets else None
    one = _ONE_FIELD.fullmatch(left)
    if one and left.lower() != ID:
        if not one[1] and is_plain_value(table, one[2], right):
            return _where(table, one[2], comparison, right)
        if one[1] and of_bullets:
            links.source.require_attacks()
            if is_plain_value(next(iter(links.source.attacks.values())), one[2], right):
                return _attacks_where(links, one[2], comparison, right)
    sides = [evaluate(text, table, of_bullets) for text in (left, right)]
    first, second = (side.values for side in sides)
    if any(operand.field.is_float for side in sides for operand in side.operands):
        with np.errstate(over="ignore"):  # as stored, so that 0.1*3 equals 0.3
            first, second = first.astype(np.float32), second.astype(np.float32)
    return np.asarray(
        _COMPARISONS[comparison](first, second) & ~np.isnan(first) & ~np.isnan(second)
    )


def _where(table: Table, name: str, comparison: str, text: str) -> Mask:
    field, value = table.field(name), plain_value(table, name, text)
    if field.count > 1 or isinstance(value, tuple):
        raise InputError(
            f"{field.name}{comparison}{text} does not compare one number with another."
        )
    # As stored, so that life=0.1 finds the float32 nearest to 0.1.
    wanted = field.checked(value) if field.is_float else float(value)
    return np.asarray(_COMPARISONS[comparison](table.column(name), wanted))


def _attacks_where(links: Links, name: str, comparison: str, text: str) -> Mask:
    links.source.require_attacks()
    chosen = np.zeros(len(links.source.bullets), bool)
    for side, table in links.source.attacks.items():
        using = (links.attack_sides == SIDES.index(side)) & (links.attack_places >= 0)
        chosen[using] = _where(table, name, comparison, text)[links.attack_places[using]]
    return chosen


def filtered(links: Links, table: Table, terms: Iterable[str], damage: bool, fired: bool) -> Mask:
    """Like `matching`, and only bullets that deal damage, or that something fires, if asked."""
    source, chosen = links.source, matching(links, terms, table)
    if (damage or fired) and table is not source.bullets:
        raise InputError(f"--damage and --fired are for bullets, not for {table.name}.")
    if damage:
        source.require_attacks()
        chosen &= links.deals_damage
    if fired:
        if not (source.behaviours or source.goods or source.magic):
            raise InputError(
                "this source has no behaviours, items or spells; open the game's whole archive."
            )
        chosen &= np.isin(source.bullets.ids, list(links.triggers))
    return chosen


def search_table(
    source: Source,
    table: Table,
    terms: Iterable[str] = (),
    *,
    damage: bool = False,
    fired: bool = False,
) -> list[dict[str, Any]]:
    """The matching rows of any table, in the file's order."""
    places = np.flatnonzero(filtered(Links(source), table, terms, damage, fired)).tolist()
    ids, names, labels = table.ids.tolist(), table.names, source.labels_of(table)
    return [{"id": ids[place], "name": names[place], "label": labels[place]} for place in places]


def search(
    source: Source, terms: Iterable[str] = (), *, damage: bool = False, fired: bool = False
) -> list[dict[str, Any]]:
    """The matching rows, as `{"root": row, "rows": [row, ...]}` for each chain that has any."""
    links = Links(source)
    ids, names = source.bullets.ids.tolist(), source.bullets.names
    chosen = filtered(links, source.bullets, terms, damage, fired)
    labels = source.labels

    def entry(place: int) -> dict[str, Any]:
        triggers = dict.fromkeys(
            (trigger.kind, trigger.id) for trigger in links.fired_by(ids[place])
        )
        return {
            "id": ids[place],
            "name": names[place],
            "label": labels[place],
            "deals_damage": bool(links.deals_damage[place]),
            "fired_by": [{"kind": kind, "id": trigger} for kind, trigger in triggers],
        }

    return [
        {"root": entry(family[0]), "rows": [entry(place) for place in found]}
        for family in links.families()
        if (found := [place for place in family if chosen[place]])
    ]
