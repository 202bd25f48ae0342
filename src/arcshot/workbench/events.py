"""What happened in a launch, folded by part: lines for the timeline, and notes for the picture."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from arcshot.study.launch import wording
from arcshot.study.launch.account import Account, Hit, Incident, Projectile, Suppressed
from arcshot.study.scene import Point
from arcshot.study.tree import Branch
from arcshot.study.wording import kinds_phrase, region, span
from arcshot.text import counted

IMPACTS = ("terrain", "actor")
RELAYS = -1  # in place of a part

Happening = TypeVar("Happening", Hit, Suppressed, Incident)


class Event(Struct):
    """Happenings that are alike, of projectiles that play one part."""

    what: str  # "hit", "touch", "struck", "ending", "withheld", "suppressed" or "incident"
    part: int  # its branch's place in the chain
    rows: str
    time: float  # of the first
    when: str
    count: int
    text: str
    note: str  # the gist, which is written at `place`
    place: Point  # of the middle one


class Events:
    def __init__(self, account: Account, branches: list[Branch]) -> None:
        self._account = account
        self._projectiles = {shot.id: shot for shot in account.projectiles}
        self._places = {branch.part.id: at for at, branch in enumerate(branches) if branch.part}
        self._later_kinds: dict[int, dict[str, None]] = {}
        for incident in account.incidents:
            if incident.what == "became":
                part = self.part_of(self._projectiles[incident.projectile])
                self._later_kinds.setdefault(part, {})[incident.name] = None

    def part_of(self, projectile: Projectile) -> int:
        return RELAYS if projectile.part is None else self._places[projectile.part]

    def later_kinds(self, part: int) -> list[str]:
        """Those that its projectiles became."""
        return list(self._later_kinds.get(part, ()))

    def in_order(self, most: int) -> list[Event]:
        """At most so many of each sort."""
        account = self._account
        touches = [hit for hit in account.hits if hit.harmless]
        sorts = (
            self._hits(),
            self._folded("touch", touches, _touch_phrase),
            self._endings(),
            self._withheld(),
            self._folded("suppressed", account.suppressed, wording.suppressed_phrase),
            self._folded("incident", account.incidents, wording.incident_phrase),
        )
        events = [event for sort in sorts for _, event in zip(range(most), sort, strict=False)]
        return sorted(events, key=lambda event: event.time)

    def _event(
        self, what: str, shots: list[Projectile], times: list[float], text: str, place: Point
    ) -> Event:
        rows = kinds_phrase(sorted({shot.kind for shot in shots}, key=_natural))
        part, when = self.part_of(shots[0]), span(times, 2)
        note = text.partition(" at (")[0]  # written at its place, it need not name that
        if len(times) > 1:
            note += f" ×{len(times):,}"
        return Event(what, part, rows, min(times), when, len(times), text, note, place)

    def _hits(self) -> Iterator[Event]:
        """The first line of each part gets the note, which sums up all the part's hits."""
        by_part: dict[int, list[Hit]] = {}
        hits = [hit for hit in self._account.hits if not hit.harmless]
        for hit in hits:
            by_part.setdefault(self.part_of(self._projectiles[hit.projectile]), []).append(hit)
        for event in self._folded("hit", hits, wording.hit_phrase):
            event.note = _hits_note(by_part.pop(event.part)) if event.part in by_part else ""
            yield event

    def _endings(self) -> Iterator[Event]:
        hitters = {hit.projectile for hit in self._account.hits}
        groups: dict[tuple[int | None, str], list[Projectile]] = {}
        for shot in self._account.projectiles:
            groups.setdefault((shot.part, wording.ending_phrase(shot)), []).append(shot)
        for (_, phrase), shots in groups.items():
            what = "struck" if shots[0].cause in IMPACTS else "ending"
            text = wording.endings_phrase(phrase, len(shots))
            place = shots[len(shots) // 2].end
            event = self._event(what, shots, [shot.ended for shot in shots], text, place)
            is_a_hit = shots[0].cause == "actor" and shots[0].id in hitters
            if is_a_hit or shots[0].cause == self._account.stopped:  # a note or a warning tells it
                event.note = ""
            event.text += f" at {region(shot.end for shot in shots)}"
            yield event

    def _withheld(self) -> Iterator[Event]:
        groups: dict[tuple[int | None, str], list[tuple[Projectile, float]]] = {}
        for child in self._account.withheld:
            if child.projectile is not None:
                parent = self._projectiles[child.projectile]
                text = f"withheld {child.child}: {need_in(child.reason)}"
                groups.setdefault((parent.part, text), []).append((parent, child.time))
        for (_, text), group in groups.items():
            shots, times = [shot for shot, _ in group], [time for _, time in group]
            event = self._event("withheld", shots, times, text, shots[0].end)
            if times[0] != shots[0].ended:  # in flight, at a place that the account does not have
                event.note = ""
            yield event

    def _folded(
        self,
        what: str,
        happenings: Sequence[Happening],
        phrase: Callable[[Happening], str],
    ) -> Iterator[Event]:
        groups: dict[tuple[int | None, str], list[Happening]] = {}
        for happening in happenings:
            if text := phrase(happening):
                part = self._projectiles[happening.projectile].part
                groups.setdefault((part, text), []).append(happening)
        for (_, text), group in groups.items():
            shots = [self._projectiles[happening.projectile] for happening in group]
            middle, times = group[len(group) // 2], [happening.time for happening in group]
            event = self._event(what, shots, times, text, middle.position)
            if isinstance(middle, Incident) and middle.what == "blast":  # it has a sign of its own
                event.note = ""
            yield event


def need_in(reason: str) -> str:
    """What a withheld child needs, without how each of its parents ended instead.

    >>> need_in("it needs a landing on oil, and its parent expired")
    'it needs a landing on oil'
    """
    return reason.partition(", and its parent")[0]


def _natural(kind: int | str) -> tuple[int, str]:
    return len(str(kind)), str(kind)


def _touch_phrase(touch: Hit) -> str:
    return f"touched {touch.actor} harmlessly"


def _hits_note(hits: list[Hit]) -> str:
    channels: defaultdict[str, float] = defaultdict(float)
    for hit in hits:
        for name, value in (hit.channels or {"damage": hit.damage}).items():
            channels[name] += value
    means = " and ".join(dict.fromkeys(hit.by for hit in hits))
    by = "" if means == "touch" else f" by {means}"
    attack = wording.attack_phrase(0, {name: value for name, value in channels.items() if value})
    return f"{counted(len(hits), 'hit')}{by}: {attack}"
