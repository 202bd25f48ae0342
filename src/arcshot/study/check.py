"""What will not work in a file's bullets, and what to change. Nothing is flown."""

from collections.abc import Iterable, Mapping, Sequence

from arcshot.errors import InputError
from arcshot.souls import Source, games
from arcshot.study.comparing import require_same_game
from arcshot.study.findings import RULES, SEVERITIES, Fault, Finding, Subject
from arcshot.study.flight_faults import flight_faults
from arcshot.study.loops import loop_faults
from arcshot.study.scene import Scene
from arcshot.study.table_faults import missing_bullets, table_faults

__all__ = ["RULES", "SEVERITIES", "Finding", "check", "tables_lacking"]


def check(
    source: Source,
    *,
    against: Source | Sequence[Source] | None = None,
    rows: Iterable[int] | None = None,
    scene: Scene | None = None,
    assumptions: Mapping[str, str] | None = None,
) -> list[Finding]:
    """Findings, the gravest first. Those that `against` has too are left out.

    `rows` limits the work, and the findings, to those rows and their chains.

    >>> from arcshot.souls.flight import demo
    >>> source = demo()
    >>> source.bullets[400]["HitBulletID"] = 401
    >>> [(it.row, it.rule, it.field) for it in check(source)]
    [(400, 'missing-child', 'HitBulletID')]
    """
    scene, ids = scene or Scene(), None if rows is None else list(rows)
    originals = [against] if isinstance(against, Source) else against or []
    require_same_game(source, *originals)
    subject = Subject(source, ids, scene, assumptions)
    faults = _faults(subject)
    for original in originals:
        if lacking := tables_lacking(original, source):
            raise InputError(
                f"{original.path or 'the original'} has no {lacking[0]}, so old faults would seem "
                "new; compare with the game's whole archive."
            )
        shared = None if ids is None else [it for it in subject.rows if it in original.bullets]
        old = _faults(Subject(original, shared, scene, assumptions))
        known = {_identity(fault) for fault in old}
        faults = [it._replace(unused=False) for it in faults if _identity(it) not in known]
    faults = [it for it in faults if originals or not it.routine]
    findings = [
        Finding(row, rule, "note" if unused else RULES[rule], field, message, source.label(row))
        for row, rule, field, message, _, unused, _ in faults
    ]
    return sorted(findings, key=lambda it: (SEVERITIES.index(it.severity), it.row))


def tables_lacking(original: Source, source: Source) -> list[str]:
    """The tables that `source` has and `original` has not."""
    present = (name for name in games.TABLES if source.table(name) is not None)
    return [name for name in present if original.table(name) is None]


def _faults(subject: Subject) -> list[Fault]:
    faults = [*table_faults(subject), *flight_faults(subject), *loop_faults(subject)]
    if subject.asked is None:
        return [*faults, *missing_bullets(subject)]
    return [it for it in faults if it.row in subject.asked]


def _identity(fault: Fault) -> tuple[object, ...]:
    return fault.row, fault.rule, fault.field, fault.about
