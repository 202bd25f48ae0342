"""`arcshot view`"""

import signal
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from arcshot.cli.options.scene import AssumptionOptions, SceneOptions, with_option_groups
from arcshot.cli.options.source import GameOption, NamesOption
from arcshot.cli.options.subject import SOURCE_OR_KINDS, FlatOption, require_kinds_for_flat
from arcshot.cli.output.printing import warn

PORT = 8421
# Closing the terminal sends SIGHUP, or SIGBREAK on Windows.
_STOPS = [stop for stop in signal.Signals if stop.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


def _key() -> bytes:
    from arcshot.workbench.private import lasting_key, new_key

    try:
        return lasting_key()
    except OSError as error:
        warn(f"{error.filename} cannot be used ({error.strerror}), so bookmarks will not last.")
        return new_key()


@with_option_groups
def view(
    scene_options: SceneOptions,
    assumption_options: AssumptionOptions,
    path: Annotated[
        Path | None,
        typer.Argument(metavar="SOURCE", help=SOURCE_OR_KINDS),
    ] = None,
    row: Annotated[
        str,
        typer.Argument(
            metavar="ID", help="The row, spell:ID or kind to start on.", show_default=False
        ),
    ] = "",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="If it is busy, another is picked.")
    ] = PORT,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    flat: FlatOption = False,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """Watch, edit and compare bullets in the browser. With no source, open the demos.

    For the guardian, --rules takes mod or article.
    """
    from arcshot.workbench.browser import opened_in_browser
    from arcshot.workbench.catalogs.guardian import RULES
    from arcshot.workbench.opening import open_session

    rules = assumption_options.rules
    if rules in RULES:
        assumptions = {**replace(assumption_options, rules="default").assumptions(), "rules": rules}
    else:
        assumptions = assumption_options.assumptions()
    if flat:
        require_kinds_for_flat(path)
        assumptions["layout"] = "flat"
    session = open_session(
        path,
        row,
        game=game,
        names=names,
        scene_options=scene_options.scene,
        assumptions=assumptions,
    )

    def announce(address: str) -> None:
        print(f"The workbench is at {address} (Ctrl-C stops it)", flush=True)
        if not no_browser:
            cleanup.enter_context(opened_in_browser(address))

    from arcshot.workbench.server import serve

    for stop in _STOPS:
        signal.signal(stop, signal.default_int_handler)
    with ExitStack() as cleanup:
        serve(session, port, _key(), announce)
    if any(editor.unsaved for catalog in session.catalogs.values() for editor in catalog.editors):
        warn("some edits are not saved; the next `arcshot view` of their file offers to resume.")
