"""`arcshot clone`"""

from typing import Annotated

import typer

from arcshot.cli.options.results import ForceOption
from arcshot.cli.options.saving import (
    Destination,
    DryRunOption,
    InPlaceOption,
    OutOption,
    PrivateAttackOption,
)
from arcshot.cli.options.source import (
    GameOption,
    RowOrWord,
    ShooterOption,
    SourcePath,
    TableOption,
    open_source,
    row_number,
)


def clone(
    path: SourcePath,
    original: RowOrWord,
    new_id: Annotated[
        int | None,
        typer.Argument(metavar="NEW_ID", help="The copy's id. By default, the next free one."),
    ] = None,
    chain: Annotated[
        bool, typer.Option("--chain", help="Copy its descendants too, to the ids that follow.")
    ] = False,
    repoint: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="Make this fire the copy: all, parent, behaviour, item or spell, "
            "or one row as in item:1200.",
        ),
    ] = None,
    private_attack: PrivateAttackOption = False,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="A name for the new rows.")
    ] = None,
    shooter: ShooterOption = None,
    table: TableOption = "Bullet",
    out: OutOption = None,
    in_place: InPlaceOption = False,
    force: ForceOption = False,
    dry_run: DryRunOption = False,
    game: GameOption = None,
) -> None:
    """Copy a bullet or a chain under new ids, or make a new spell or item from an old one."""
    from arcshot.souls import casts, cloning

    destination = Destination(out, in_place, force, dry_run)
    source = open_source(path, game)
    report = cloning.clone(
        source,
        original if casts.is_word(original) else row_number(original),
        new_id,
        chain=chain,
        repoint=repoint or (),
        private_attack=private_attack,
        name=name,
        shooter=shooter,
        table=table,
    )
    destination.save(source, report)
