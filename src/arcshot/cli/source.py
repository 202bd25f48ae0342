"""The arguments that every command with a game file shares."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arcshot.errors import InputError
from arcshot.text import printable

if TYPE_CHECKING:
    from arcshot.souls import Source

SOURCE_HELP = "A game's param archive, a loose Bullet.param, or a CSV export."

SourcePath = Annotated[Path, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="des, ds1, dsr, bb, ds3, sekiro, er or nr. Only needed where the file cannot tell.",
    ),
]
NamesOption = Annotated[
    Path | None,
    typer.Option(
        "--names",
        metavar="FILE",
        help="Row names from Paramdex (.txt) or Smithbox (.json). Remembered for the game.",
    ),
]
RowId = Annotated[int, typer.Argument(metavar="ID", help="A row of the Bullet table.")]
RowIds = Annotated[list[int] | None, typer.Argument(metavar="[ID]...", help="Only these rows.")]
ShooterOption = Annotated[
    str | None,
    typer.Option(
        "--shooter",
        metavar="pc|npc",
        help="Whose attack table to use. By default, that of whoever fires the chain.",
    ),
]
TableOption = Annotated[str, typer.Option("--table", help="Bullet, AtkParam_Pc or AtkParam_Npc.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print data instead of text.")]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace the output if it exists.")]


def warn(message: str) -> None:
    print(f"arcshot: {printable(message)}", file=sys.stderr)


def require_output(out: Path, force: bool, *inputs: Path | None) -> None:
    """Refuse, before slow work, to write over an input, or over any file without `force`."""
    from arcshot import saving

    if any(saving.same_file(out, read) for read in inputs):
        raise InputError(f"{out} is being read; write to another name.")
    saving.require_writable(out, overwrite=force)


def open_source(path: Path, game: str | None = None, names: Path | None = None) -> "Source":
    """Open a source with its name list, and pass on its warnings."""
    from arcshot import souls
    from arcshot.souls.names import use_names

    source = souls.open(path, game)
    use_names(source, names)
    for warning in source.warnings:
        warn(f"{path}: {warning}")
    return source
