"""`arcshot import`"""

from pathlib import Path
from typing import Annotated

import typer

from arcshot.cli.options.results import ForceOption
from arcshot.cli.options.saving import Destination, DryRunOption, InPlaceOption, OutOption
from arcshot.cli.options.source import GameOption, SourcePath, open_source


def import_changes(
    path: SourcePath,
    changes: Annotated[
        list[Path],
        typer.Argument(
            metavar="CHANGES",
            help="CSV, a folder of it, a mass-edit script, or WitchyBND's XML.",
        ),
    ],
    field: Annotated[
        str | None, typer.Option(help="The field in a file of id,value lines without a header.")
    ] = None,
    keep_names: Annotated[
        bool, typer.Option("--keep-names", help="Leave the names of existing rows alone.")
    ] = False,
    table: Annotated[
        str | None,
        typer.Option("--table", metavar="TABLE", help="Only needed where a CSV cannot tell."),
    ] = None,
    other_game: Annotated[
        bool, typer.Option("--other-game", help="Take rows that seem to be another game's.")
    ] = False,
    replace_rows: Annotated[
        bool,
        typer.Option("--replace-rows", help="Let a folder's new rows overwrite rows of their ids."),
    ] = False,
    out: OutOption = None,
    in_place: InPlaceOption = False,
    force: ForceOption = False,
    dry_run: DryRunOption = False,
    game: GameOption = None,
) -> None:
    """Apply other tools' changes to a game's file. One bad line means that nothing is written."""
    from arcshot.souls import exchange

    destination = Destination(out, in_place, force, dry_run)
    source = open_source(path, game)
    report = exchange.import_changes(
        source,
        *changes,
        table=table,
        field=field,
        keep_names=keep_names,
        other_game=other_game,
        replace_rows=replace_rows,
    )
    destination.save(source, report)
