"""What a diff found, in plain words."""

from arcshot.souls import games
from arcshot.souls.flight.damage import SHARE
from arcshot.study.comparing import shown_text
from arcshot.study.diff import CLOSE, Change, RowDiff
from arcshot.study.wording import number

NO_DIFFERENCE = "no difference measured in this scene"
_TERMS = {
    "reach": ("reach", " m"),
    "seconds": ("lasts", " s"),
    "first_hit": ("first hit", " s"),
    "ending": ("ends", ""),
    "stopped": ("cut off by", ""),
}
_OF_A_LONE_ROW = ("reach", "bullets", "hits", "stopped")


def outcome_phrase(row: RowDiff) -> str:
    """
    >>> changes = [Change("reach", 13.002, 17.41), Change("hits", 1, 3)]
    >>> outcome_phrase(RowDiff("Bullet", 100, "", "changed", outcomes=changes))
    'reach 13.0 → 17.4 m, hits 1 → 3'
    """
    if row.table != games.BULLET:
        return ""
    if row.repeat:
        return "a second row with this id, which is never fired"
    for it in row.outcomes:
        if it.name == "problem":
            return (
                f"cannot be fired: {it.after}" if it.after else f"could not be fired: {it.before}"
            )
    if row.status in ("added", "removed"):
        told = [it for it in row.outcomes if it.name in _OF_A_LONE_ROW]
        return ", ".join(
            _phrase([it], [it.after if it.before is None else it.before]) for it in told
        )
    close = row.close_outcomes and f"at {CLOSE:g} m, {_changes_phrase(row.close_outcomes)}"
    return "; ".join(it for it in (_changes_phrase(row.outcomes), close) if it) or NO_DIFFERENCE


def field_phrase(change: Change) -> str:
    return f"{change.name} {shown_text(change.before)} → {shown_text(change.after)}"


def _changes_phrase(changes: list[Change]) -> str:
    alike: dict[object, list[Change]] = {}
    for it in changes:
        key = (it.before, it.after) if it.name.endswith(SHARE) else it.name
        alike.setdefault(key, []).append(it)
    return ", ".join(_phrase(it, [it[0].before, it[0].after]) for it in alike.values())


def _phrase(group: list[Change], values: list[object]) -> str:
    term, unit = _TERMS.get(group[0].name, (group[0].name, ""))
    if term.endswith(SHARE):
        term, unit = "/".join(it.name.removesuffix(SHARE) for it in group), "% of weapon"
    # With just enough decimals to show a difference.
    tries = ([_text(it, unit, places) for it in values] for places in (1, 2, 3, 4))
    texts = next((it for it in tries if len({*it}) == len(it)), list(map(str, values)))
    if values[-1] is None:
        texts[0], unit = texts[0] + unit, ""
    return f"{term} {' → '.join(texts)}{unit}"


def _text(value: object, unit: str, places: int) -> str:
    if isinstance(value, float):
        return f"{value:.{places}f}" if unit == " m" else number(value, max(places, 2))
    if isinstance(value, tuple):
        value = " ".join(map(str, value))
    return "none" if value in (None, "") else str(value)
