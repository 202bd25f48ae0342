"""An account as lines of text."""

from collections.abc import Iterator, Sequence

from arcshot.study.account import Account
from arcshot.study.tree import Branch, fold
from arcshot.study.wording import (
    EventLine,
    attack_phrase,
    fold_events,
    hit_phrase,
    incident_phrase,
    outcome_sentence,
    region,
    scene_sentence,
    several,
    span,
    stop_sentence,
    suppressed_phrase,
)
from arcshot.text import counted, some

CHAIN_LENGTH, LIST_LENGTH = 120, 30  # lines
DEEPEST_INDENT = 8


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
        "Hits": _table(fold_events(account.hits, hit_phrase)),
        "Hits that memory suppressed": _table(fold_events(account.suppressed, suppressed_phrase)),
        "Other events": _table(fold_events(account.incidents, incident_phrase)),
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


def _chain(account: Account) -> Iterator[str]:
    for branch in fold(account):
        indent = "  " * min(branch.depth, DEEPEST_INDENT)
        marks = [f"from {branch.parent}"] * (branch.depth > DEEPEST_INDENT)
        marks += ["fired by the scene"] * (not branch.main and not branch.depth)
        parts = (
            several(len(branch.projectiles), branch.kind),
            account.labels.get(branch.kind, ""),
            *(f"[{mark}]" for mark in marks),
        )
        yield indent + "  ".join(filter(None, parts))
        yield from (f"{indent}| {line}" for line in _branch(branch))


def _branch(branch: Branch) -> Iterator[str]:
    endings = branch.endings
    for phrase, group in endings.items():
        count = f"{len(group):,} " * (len(endings) > 1)
        times = f"born {span((it.born for it in group), 3)} s, {count}{phrase}"
        times = times.replace(" was ", " were ") if len(group) > 1 else times
        when, where = span((it.ended for it in group), 3), region(it.end for it in group)
        yield f"{times} at {when} s, at {where}"
    for it in branch.withheld:
        yield f"withheld {it.child}{f' ({it.times:,} times)' * (it.times > 1)}: {it.reason}"
    for kind in branch.loops_to:
        yield f"loops back to {kind}"


def _table(lines: Sequence[EventLine]) -> Iterator[str]:
    rows = [(f"{span(it.times, 3)} s", several(len(it.times), it.kind), it.text) for it in lines]
    widths = [max((len(row[column]) for row in rows), default=0) for column in (0, 1)]
    return (f"{when:<{widths[0]}}  {who:<{widths[1]}}  {text}" for when, who, text in rows)


def _assumptions(account: Account) -> Iterator[str]:
    for it in account.assumptions:
        rivals = " or ".join(f"--assume {it.name}={rival}" for rival in it.rivals)
        yield f"{it.name}: {it.meaning} ({f'rival: {rivals}' if rivals else 'a guess'})"
