"""What will not work in a file's bullets, and what to change. Nothing is flown."""

from collections.abc import Iterable, Mapping

from arcshot.souls import Source
from arcshot.study.comparing import require_same_game
from arcshot.study.findings import RULES, SEVERITIES, Fault, Finding, Subject
from arcshot.study.flight_faults import flight_faults
from arcshot.study.loops import loop_faults
from arcshot.study.scene import Scene
from arcshot.study.table_faults import missing_bullets, table_faults

__all__ = ["RULES", "SEVERITIES", "Finding", "check"]


def check(
    source: Source,
    *,
    against: Source | None = None,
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
    subject = Subject(source, ids, scene, assumptions)
    faults = _faults(subject, whole=ids is None)
    if against is None:
        faults = [it for it in faults if not it.routine]
    else:
        require_same_game(source, against)
        ids = None if ids is None else [it for it in subject.rows if it in against.bullets]
        old = _faults(Subject(against, ids, scene, assumptions), whole=ids is None)
        known = {_identity(fault) for fault in old}
        faults = [it._replace(unused=False) for it in faults if _identity(it) not in known]
    findings = [
        Finding(row, rule, "note" if unused else RULES[rule], field, message, source.label(row))
        for row, rule, field, message, _, unused, _ in faults
    ]
    return sorted(findings, key=lambda it: (SEVERITIES.index(it.severity), it.row))


def _faults(subject: Subject, whole: bool) -> list[Fault]:
    absent = missing_bullets(subject) if whole else ()
    return [*table_faults(subject), *absent, *flight_faults(subject), *loop_faults(subject)]


def _identity(fault: Fault) -> tuple[object, ...]:
    return fault.row, fault.rule, fault.field, fault.about
