"""`arcshot fire`"""

from pathlib import Path
from typing import Annotated

import typer

from arcshot.cli.options.results import (
    AllOption,
    ForceOption,
    JsonOption,
    PlotOption,
    require_output,
)
from arcshot.cli.options.scene import AssumptionOptions, SceneOptions, with_option_groups
from arcshot.cli.options.source import GameOption, NamesOption, ShooterOption
from arcshot.cli.options.subject import (
    SOURCE_OR_KINDS,
    SUBJECT_HELP,
    EditsOption,
    FlatOption,
    RowOptions,
    open_subject,
)
from arcshot.cli.output.account import present
from arcshot.cli.output.printing import warn


@with_option_groups
def fire(
    scene_options: SceneOptions,
    assumption_options: AssumptionOptions,
    path: Annotated[
        Path | None,
        typer.Argument(metavar="SOURCE", help=SOURCE_OR_KINDS),
    ] = None,
    name: Annotated[str | None, typer.Argument(metavar="ID", help=SUBJECT_HELP)] = None,
    edits: EditsOption = None,
    flat: FlatOption = False,
    as_json: JsonOption = False,
    plot: PlotOption = None,
    force: ForceOption = False,
    everything: AllOption = False,
    shooter: ShooterOption = None,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """Fire a bullet or a spell, and tell what it did and why. With no arguments, fire a demo."""
    if plot:
        require_output(plot, force, path, names, scene_options.scene_file)
    row_options = RowOptions(edits or [], assumption_options.assumptions(), shooter, names, game)
    subject, scene, warnings = open_subject(path, name, scene_options, row_options, flat)
    account = subject.fire(scene)
    account.warnings += warnings
    present(account, as_json=as_json, plot=plot, force=force, everything=everything)
    if path is None:
        warn("that was a demo; `arcshot fire demo` lists the others.")
