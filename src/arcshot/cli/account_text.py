"""An account as lines of text."""

from collections.abc import Iterable, Iterator, Sequence

from arcshot.study.account import Account, Hit, Incident, KindName, Projectile
from arcshot.study.tree import Branch, fold
from arcshot.study.wording import (
    attack_phrase,
    number,
    outcome_sentence,
    point,
    scene_sentence,
    stop_sentence,
)
from arcshot.text import counted, some

CHAIN_LENGTH, LIST_LENGTH = 120, 30  # lines
DEEPEST_INDENT = 8

_INCIDENTS = {
    "bounced": "bounced at {position}",
    "deflected": "was deflected at {position}",
    "acquired": "took {actor} as its target",
    "damaged": "was struck by {actor}, and has {value} health left",
    "blast": "set off a blast of strength {value} at {position}",
    "pushed": "pushed another projectile by {vector} m/s",
    "teleported": "teleported {actor} to {vector}",
    "effect": "applied effect {effect} to {actor}",
}


def account_lines(account: Account, everything: bool = False) -> Iterator[str]:
    yield from (account.title, scene_sentence(account.scene), "", outcome_sentence(account))
    for total in account.totals:
        if total.channels and total.hits > 1:
            yield f"  {total.actor} in all: {attack_phrase(total.damage, total.channels)}"
    if account.stopped:
        option = "--seconds" if account.stopped == "horizon" else "--budget"
        yield f"{stop_sentence(account)} {option} raises it."
    yield from account.warnings
    refused = (it for it in account.withheld if it.projectile is None)
    yield from dict.fromkeys(f"A launch of {it.child} was refused: {it.reason}." for it in refused)
    sections = {
        "Chain": _chain(account),
        "Hits": _hits(account.hits),
        "Hits that memory suppressed": _suppressed(account),
        "Other events": _incidents(account.incidents),
        "Not simulated": (
            f"{it.field} = {it.value:g}, in {some(it.kinds)}" for it in account.unsimulated
        ),
        "Assumptions that this result depends on": _assumptions(account),
    }
    for title, section in sections.items():
        lines = list(section)
        shown = lines if everything else lines[: CHAIN_LENGTH if title == "Chain" else LIST_LENGTH]
        if lines:
            yield from ("", title, *(f"  {line}" for line in shown))
        if len(lines) > len(shown):
            yield f"  and {counted(len(lines) - len(shown), 'more line')}; --all prints them"


def _several(count: int, kind: KindName) -> str:
    return f"{count:,} × {kind}" if count > 1 else str(kind)


def _span(values: Iterable[float], decimals: int = 2) -> str:
    ordered = sorted(values)
    low, high = number(ordered[0], decimals), number(ordered[-1], decimals)
    return low if low == high else f"{low} to {high}"


def _chain(account: Account) -> Iterator[str]:
    for branch in fold(account):
        indent = "  " * min(branch.depth, DEEPEST_INDENT)
        marks = [f"from {branch.parent}"] * (branch.depth > DEEPEST_INDENT)
        marks += ["fired by the scene"] * (not branch.main and not branch.depth)
        parts = (
            _several(len(branch.projectiles), branch.kind),
            account.labels.get(branch.kind, ""),
            *(f"[{mark}]" for mark in marks),
        )
        yield indent + "  ".join(filter(None, parts))
        yield from (f"{indent}| {line}" for line in _branch(branch))


def _branch(branch: Branch) -> Iterator[str]:
    endings = branch.endings
    for phrase, group in endings.items():
        count = f"{len(group):,} " * (len(endings) > 1)
        times = f"born {_span((it.born for it in group), 3)} s, {count}{phrase}"
        times = times.replace(" was ", " were ") if len(group) > 1 else times
        yield f"{times} at {_span((it.ended for it in group), 3)} s, at {_where(group)}"
    for it in branch.withheld:
        yield f"withheld {it.child}{f' ({it.times:,} times)' * (it.times > 1)}: {it.reason}"
    for kind in branch.loops_to:
        yield f"loops back to {kind}"


def _where(group: Sequence[Projectile]) -> str:
    return f"({', '.join(_span(axis) for axis in zip(*(it.end for it in group), strict=True))})"


def _folded(events: Iterable[tuple[float, KindName, str]]) -> Iterator[str]:
    """Events that are alike but for their times share a line."""
    groups: dict[tuple[KindName, str], list[float]] = {}
    for time, kind, text in events:
        groups.setdefault((kind, text), []).append(time)
    rows = [
        (f"{_span(times, 3)} s", _several(len(times), kind), text)
        for (kind, text), times in groups.items()
    ]
    widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
    return (f"{when:<{widths[0]}}  {who:<{widths[1]}}  {text}" for when, who, text in rows)


def _hits(hits: Sequence[Hit]) -> Iterator[str]:
    def describe(hit: Hit) -> str:
        marks = [hit.source, "guarded" * hit.guarded, *hit.flags]
        marks += [f"effect {effect}" for effect in hit.effects]
        by = f" by {hit.by}" * (hit.by != "touch")
        noted = f"  [{', '.join(filter(None, marks))}]" * any(marks)
        return f"{hit.actor}{by}: {attack_phrase(hit.damage, hit.channels)}{noted}"

    return _folded((hit.time, hit.kind, describe(hit)) for hit in hits)


def _suppressed(account: Account) -> Iterator[str]:
    return _folded(
        (it.time, it.kind, f"had already hit {it.actor}")
        if not it.shared
        else (it.time, it.kind, f"touched {it.actor}, already on the launch's shared hit list")
        for it in account.suppressed
    )


def _incidents(incidents: Sequence[Incident]) -> Iterator[str]:
    def describe(it: Incident) -> str:
        return _INCIDENTS[it.what].format(
            actor=it.actor or "nobody",
            position=point(it.position),
            vector=point(it.vector),
            value=number(it.value),
            effect=it.name or number(it.value),
        ) + f"  [{', '.join(it.flags)}]" * bool(it.flags)

    return _folded((it.time, it.kind, describe(it)) for it in incidents if it.what in _INCIDENTS)


def _assumptions(account: Account) -> Iterator[str]:
    for it in account.assumptions:
        rivals = " or ".join(f"--assume {it.name}={rival}" for rival in it.rivals)
        yield f"{it.name}: {it.meaning} ({f'rival: {rivals}' if rivals else 'a guess'})"
