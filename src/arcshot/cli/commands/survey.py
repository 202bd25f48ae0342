"""`arcshot survey`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arcshot.cli.options.results import ForceOption, JsonOption, require_output
from arcshot.cli.options.scene import AssumptionOptions, SceneOptions, with_option_groups
from arcshot.cli.options.source import (
    GameOption,
    NamesOption,
    RowIds,
    ShooterOption,
    SourcePath,
    bullet_ids,
    open_sources,
)
from arcshot.cli.output.printing import print_json, progress_bar, warn
from arcshot.errors import InputError
from arcshot.text import counted, printable, some

if TYPE_CHECKING:
    from arcshot.study.survey import Line


@with_option_groups
def survey(
    scene_options: SceneOptions,
    assumption_options: AssumptionOptions,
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

    scene, assumptions = scene_options.scene(), assumption_options.assumptions()
    if out:
        if out.suffix.lower() != ".csv":
            raise InputError(f"{out} must end in .csv.")
        require_output(out, force, path)
    opening = open_sources([path], game, names)
    from arcshot.study import survey as study  # while the file is being unpacked
    from arcshot.study.trials.executing import all_cores

    (source,) = opening
    with progress_bar("Firing") as progress, all_cores() as executor:
        lines = study.survey(
            source,
            scene,
            assumptions,
            shooter,
            rows=bullet_ids(source, ids, shooter),
            executor=executor,
            progress=progress,
        )
    if out:  # without the byte-order mark, Excel garbles Japanese names
        saving.write_file(out, study.survey_csv(lines).encode("utf-8-sig"), overwrite=force)
    if as_json:
        print_json({"rows": [line.to_data() for line in lines]})
    elif out:
        print(printable(f"Wrote {counted(len(lines), 'row')} to {out}."))
    else:
        print(study.survey_csv(lines), end="")
    _warn_of_incomplete_rows(lines, scene.seconds)


def _warn_of_incomplete_rows(lines: list["Line"], seconds: float) -> None:
    def stopped_by(limit: str) -> list[int]:
        return [line.id for line in lines if line.measure and line.measure.stopped == limit]

    remarks = {
        "ran away, and met the budget": stopped_by("budget"),
        f"lasted past {seconds:g} s": stopped_by("horizon"),
        "could not be fired": [line.id for line in lines if line.problem],
    }
    for remark, ids in remarks.items():
        if ids:
            warn(f"{counted(len(ids), 'row')} {remark}: {some(ids)}.")
