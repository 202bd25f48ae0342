"""`arcshot survey`"""

from pathlib import Path
from typing import Annotated

import typer

from arcshot.cli.printing import print_json, progress_bar
from arcshot.cli.scene import Assuming, Staging, staged
from arcshot.cli.source import (
    ForceOption,
    GameOption,
    JsonOption,
    NamesOption,
    RowIds,
    ShooterOption,
    SourcePath,
    open_source,
    require_output,
    warn,
)
from arcshot.errors import InputError
from arcshot.text import counted, printable, some


@staged
def survey(
    staging: Staging,
    assuming: Assuming,
    path: SourcePath,
    ids: RowIds = None,
    out: Annotated[
        Path | None,
        typer.Option("-o", "--out", metavar="OUT.csv", help="Write here instead of printing."),
    ] = None,
    as_json: JsonOption = False,
    force: ForceOption = False,
    shooter: ShooterOption = None,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """Fire every row, and write a line of CSV for each: reach, time, bullets, hits and attack."""
    from arcshot import saving
    from arcshot.study import survey as study

    scene, assumptions = staging.scene(), assuming.assumptions()
    if out:
        if out.suffix.lower() != ".csv":
            raise InputError(f"{out} must end in .csv.")
        require_output(out, force, path)
    source = open_source(path, game, names)
    with progress_bar("Firing") as progress:
        lines = study.survey(
            source, scene, assumptions, shooter, rows=ids or None, progress=progress
        )
    if out:  # without the byte-order mark, Excel garbles Japanese names
        saving.write_file(out, study.survey_csv(lines).encode("utf-8-sig"), overwrite=force)
    if as_json:
        print_json({"rows": [line.to_data() for line in lines]})
    elif out:
        print(printable(f"Wrote {counted(len(lines), 'row')} to {out}."))
    else:
        print(study.survey_csv(lines), end="")
    remarks = {
        "ran away, and met the budget": [
            it for it in lines if it.measure and it.measure.stopped == "budget"
        ],
        f"lasted past {scene.seconds:g} s": [
            it for it in lines if it.measure and it.measure.stopped == "horizon"
        ],
        "could not be fired": [it for it in lines if it.problem],
    }
    for remark, marked in remarks.items():
        if marked:
            warn(f"{counted(len(marked), 'row')} {remark}: {some([it.id for it in marked])}.")
