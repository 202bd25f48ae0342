"""`arcshot names`"""

from pathlib import Path
from typing import Annotated

import typer

from arcshot.cli.output.printing import align_columns, print_lines
from arcshot.errors import InputError
from arcshot.text import counted


def names(
    path: Annotated[
        Path | None,
        typer.Argument(metavar="FOLDER", help="Smithbox's folder, or a copy of Paramdex."),
    ] = None,
    forget: Annotated[
        bool, typer.Option("--forget", help="Drop every remembered folder and name list.")
    ] = False,
) -> None:
    """Take field and row names from a Smithbox or Paramdex folder from now on."""
    from arcshot.souls import GAMES
    from arcshot.souls.tables import names as remembered

    if forget and path:
        raise InputError("give either a folder or --forget.")
    if forget:
        for game in GAMES.values():
            remembered.forget_names(game)
    if path:
        remembered.remember_folder(path)
    rows = []
    for game in GAMES.values():
        if folder := remembered.remembered_folder(game):
            definitions, lists = folder.contents()
            holds = f"{counted(definitions, 'definition')}, {counted(lists, 'name list')}"
            rows.append((game.title, holds if folder.path.is_dir() else "gone", str(folder.path)))
        if (own_list := remembered.remembered_path(game)).is_file():
            rows.append((game.title, "bullets' names from --names", str(own_list)))
    nothing = "Nothing is remembered; give your Smithbox folder, or a copy of Paramdex."
    print_lines(["Remembered:", *align_columns(rows)] if rows else [nothing])
