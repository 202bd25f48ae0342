"""`arcshot diff`"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from arcshot.cli.options.results import AllOption, JsonOption
from arcshot.cli.options.scene import AssumptionOptions, SceneOptions, with_option_groups
from arcshot.cli.options.source import GameOption, NamesOption, ShooterOption, open_sources
from arcshot.cli.output.printing import FOUND, print_lines, progress_bar
from arcshot.text import counted, some

if TYPE_CHECKING:
    from arcshot.souls import Source
    from arcshot.study.diff import Diff, RowDiff

SHOWN_PER_GROUP, FIELDS_SHOWN = 40, 8
ROWS_IN_FULL, TABLES_LISTED = 10, 8


@with_option_groups
def diff(
    scene_options: SceneOptions,
    assumption_options: AssumptionOptions,
    first: Annotated[Path, typer.Argument(metavar="A", help="The file before.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="The file after.")],
    tables: Annotated[
        list[str] | None, typer.Option("--table", metavar="NAME", help="Only this table.")
    ] = None,
    everything: AllOption = False,
    as_json: JsonOption = False,
    shooter: ShooterOption = None,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """List the rows that differ, and what that does in flight. The status is 1 if any do."""
    from arcshot.study import diff as study
    from arcshot.study.trials.executing import all_cores

    scene, assumptions = scene_options.scene(), assumption_options.assumptions()
    before, after = open_sources([first, second], game, names)
    wanted = {_table_named(name, before, after) for name in tables or ()}
    most = None if everything or as_json or wanted else TABLES_LISTED
    with progress_bar("Firing") as progress, all_cores() as executor:
        result = study.diff(
            before,
            after,
            scene,
            assumptions,
            shooter,
            most_tables=most,
            executor=executor,
            progress=progress,
        )
    if wanted:
        _keep_only(result, wanted)
    if as_json:
        print(_json(result))
    else:
        print_lines(_lines(result, everything, most))
    if result.differs:
        raise typer.Exit(FOUND)


def _json(result: "Diff") -> str:
    """What `print_json` prints, sooner: a whole patch comes to 60 MB."""
    import msgspec

    for row in result.rows:
        for change in (*row.outcomes, *row.close_outcomes):
            change.before, change.after = _strict(change.before), _strict(change.after)
    text = msgspec.json.encode(result).decode()
    if text.isascii() and "\x7f" not in text:
        return text
    return re.sub("[^ -~]+", lambda found: json.dumps(found[0])[1:-1], text)


def _strict(value: object) -> object:
    return json.dumps(value) if isinstance(value, float) and not math.isfinite(value) else value


def _keep_only(result: "Diff", tables: set[str]) -> None:
    result.rows = [row for row in result.rows if row.table in tables]
    result.renamed = {name: ids for name, ids in result.renamed.items() if name in tables}
    result.files = {name: verb for name, verb in result.files.items() if name in tables}
    result.other_tables = [name for name in result.other_tables if name in tables]


def _table_named(name: str, before: "Source", after: "Source") -> str:
    table = before.table(name)
    return (after.require_table(name) if table is None else table).name


def _lines(result: "Diff", everything: bool, most_tables: int | None) -> Iterator[str]:
    from arcshot.study.comparing import FLOWN
    from arcshot.study.diff import Status

    tables: dict[str, dict[str, list[RowDiff]]] = {}
    for row in result.rows:
        if row.table not in tables:
            tables[row.table] = {status: [] for status in get_args(Status)}
        tables[row.table][row.status].append(row)
    folded = most_tables is not None and len(tables.keys() - FLOWN) > most_tables
    for table, groups in tables.items():
        groups = {status: rows for status, rows in groups.items() if rows}
        counts = {status: f"{len(rows):,} {status}" for status, rows in groups.items()}
        if folded and table not in FLOWN:
            yield f"{table}: {', '.join(counts.values())}"
            continue
        for status, rows in groups.items():
            yield f"{table}: {counts[status]}"
            yield from _group_lines(rows, everything)
            yield ""
    if folded:
        yield "--table NAME lists a table's rows, and --all every table's."
        yield ""
    yield from _summary_lines(result, everything)


def _summary_lines(result: "Diff", everything: bool) -> Iterator[str]:
    for name, verb in result.files.items():
        yield f"{name}: {verb}."
    if everything or len(result.renamed) <= TABLES_LISTED:
        for table, ids in result.renamed.items():
            yield f"{table}: {counted(len(ids), 'row')} renamed: {some(ids)}."
    else:
        renamed = counted(sum(map(len, result.renamed.values())), "row")
        yield f"{renamed} renamed, in {some(list(result.renamed))}."
    if result.not_compared:
        yield f"Only one file has {some(result.not_compared)}, so attacks were not compared."
    counts = Counter(row.status for row in result.rows)
    total = ", ".join(f"{count:,} {status}" for status, count in counts.most_common())
    tables = counted(len({row.table for row in result.rows}), "table")
    yield f"Rows: {total}, in {tables}." if total else "No row differs in any value."


def _group_lines(rows: list["RowDiff"], everything: bool) -> Iterator[str]:
    shown = rows
    if len(rows) > SHOWN_PER_GROUP and not everything:
        with_outcomes_first = sorted(rows, key=lambda row: not (row.outcomes or row.close_outcomes))
        shown = with_outcomes_first[:SHOWN_PER_GROUP]
    for row in shown:
        yield from _row_lines(row, everything or len(rows) <= ROWS_IN_FULL)
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown):,} more, which --all lists"


def _row_lines(row: "RowDiff", everything: bool) -> Iterator[str]:
    from arcshot.study.diff.wording import outcome_phrase, value_phrases

    key = f"{row.id}#{row.repeat + 1}" if row.repeat else str(row.id)
    through = f"[through {row.through}]" if row.through else ""
    yield "  " + "  ".join(filter(None, [key, row.label, through]))
    if fields := value_phrases(row):
        yield f"      {some(fields, len(fields) if everything else FIELDS_SHOWN)}"
    if phrase := outcome_phrase(row):
        yield f"      so: {phrase}" if fields else f"      {phrase}"
