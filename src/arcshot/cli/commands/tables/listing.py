"""`arcshot list`"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arcshot.cli.options.results import JsonOption
from arcshot.cli.options.source import (
    DamageOption,
    FiredOption,
    GameOption,
    NamesOption,
    SourcePath,
    TableOption,
    open_source,
)
from arcshot.cli.output.cast_text import list_firers
from arcshot.cli.output.printing import align_columns, print_json, print_lines, warn
from arcshot.errors import InputError
from arcshot.text import counted, some

if TYPE_CHECKING:
    from arcshot.souls import Source, Table


def list_rows(
    path: SourcePath,
    terms: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TERM",
            help="Part of a name, an id, a range such as 100-199, or a condition such as "
            '"life>2", FollowType=ground or "atk.atkFire>0". With spell:, item:, weapon:, enemy: '
            "or behaviour:, it lists those.",
        ),
    ] = None,
    table_name: TableOption = "Bullet",
    tables: Annotated[bool, typer.Option("--tables", help="List the tables instead.")] = False,
    damage: DamageOption = False,
    fired: FiredOption = False,
    names: NamesOption = None,
    forget_names: Annotated[
        bool, typer.Option("--forget-names", help="Drop the game's remembered folder and list.")
    ] = False,
    as_json: JsonOption = False,
    game: GameOption = None,
) -> None:
    """Find bullets by name, id or field, grouped by chain, or the rows of any table."""
    from arcshot import souls
    from arcshot.souls.casts import KINDS, is_word
    from arcshot.souls.search import search, search_table
    from arcshot.souls.tables import names as name_lists

    if forget_names:
        name_lists.forget_names(souls.open(path, game).game)
    source = open_source(path, game, names)
    table = source.require_table(table_name)
    if terms and any(map(is_word, terms)):
        if table is not source.bullets:
            raise InputError("a word such as spell:4000 names its own table; drop it or --table.")
        list_firers(source, terms, damage=damage, as_json=as_json)
        return
    if tables:
        _list_tables(source, terms or [], as_json)
        return
    if table is not source.bullets:
        rows = search_table(source, table, terms or (), damage=damage, fired=fired)
        _print_rows(source, table, rows, as_json)
        return
    chains = search(source, terms or (), damage=damage, fired=fired)
    if as_json:
        print_json({"game": source.game.key, "chains": chains})
    else:
        found = counted(sum(len(chain["rows"]) for chain in chains), "row")
        total = f"{found} in {counted(len(chains), 'chain')}, of {len(source.bullets):,}."
        print_lines([*_lines(chains), total if chains else "No row matches."])
    if not chains and any(":" in term or is_word(f"{term}:") for term in terms or ()):
        warn(f"to list other things than bullets, begin a term with {':, '.join(KINDS)}:.")
    own_names = "".join(source.bullets.names)
    if not source.listed_names() and not (chains and own_names):
        if not own_names:
            warn(f"this {source.game.title} file has no row names; {name_lists.WHERE_TO_GET}.")
        elif not own_names.isascii():
            warn(f"to search all rows in English, {name_lists.WHERE_TO_GET}.")


def _list_tables(source: "Source", terms: list[str], as_json: bool) -> None:
    words = [term.lower() for term in terms]
    names = [name for name in source.table_names if all(word in name.lower() for word in words)]
    tables = [
        {
            "table": table.name,
            "rows": len(table),
            "row_size": table.layout.size,
            "defined": not table.why_undefined,
            "named_rows": sum(map(bool, source.labels_of(table))),
        }
        for table in map(source.require_table, names)
    ]
    if as_json:
        print_json({"game": source.game.key, "tables": tables})
        return
    cells = [
        (
            str(table["table"]),
            *(f"{table[key]:,}" for key in ("rows", "named_rows", "row_size")),
            "named" if table["defined"] else "by offset",
        )
        for table in tables
    ]
    lines = align_columns([("Table", "Rows", "Named", "Bytes", "Fields"), *cells], "<>>>")
    print_lines(lines if tables else ["No table matches."])


def _print_rows(
    source: "Source", table: "Table", rows: list[dict[str, Any]], as_json: bool
) -> None:
    from arcshot.souls.tables.names import WHERE_TO_GET

    if as_json:
        print_json({"game": source.game.key, "table": table.name, "rows": rows})
    else:
        total = f"{counted(len(rows), 'row')} of {table.name}'s {len(table):,}."
        lines = (f"{row['id']}  {row['label']}" for row in rows)
        print_lines([*lines, total if rows else "No row matches."])
    if not source.listed_names(table.name) and not any(table.names):
        cause = f"{source.folder.path} has no list for it" if source.folder else WHERE_TO_GET
        warn(f"this file's {table.name} has no row names; {cause}.")


def _lines(chains: list[dict[str, Any]]) -> Iterator[str]:
    for chain in chains:
        root, rows = chain["root"], chain["rows"]
        root_matched = rows[0] == root
        yield _line(root, "", [] if root_matched else ["starts the chain"])
        for row in rows[1:] if root_matched else rows:
            yield _line(row, "  ", [])


def _line(row: dict[str, Any], indent: str, marks: list[str]) -> str:
    if row["deals_damage"]:
        marks.append("damage")
    if triggers := [f"{trigger['kind']} {trigger['id']}" for trigger in row["fired_by"]]:
        marks.append(f"fired by {some(triggers, 2)}")
    parts = (f"{indent}{row['id']}", row["label"], f"[{'; '.join(marks)}]" if marks else "")
    return "  ".join(filter(None, parts))
