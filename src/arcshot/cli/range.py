"""`arcshot range`"""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arcshot.cli.fire import SOURCE_OR_KINDS, EditsOption, chosen_row, holds_kinds, idle_edits
from arcshot.cli.printing import print_json, print_lines, progress_bar
from arcshot.cli.scene import Assuming, Staging, numbers, staged
from arcshot.cli.source import ForceOption, GameOption, JsonOption, NamesOption, ShooterOption, warn
from arcshot.errors import InputError

if TYPE_CHECKING:
    from arcshot.study.range import RangePoint, RangeStudy


@staged
def range_(
    staging: Staging,
    assuming: Assuming,
    path: Annotated[Path, typer.Argument(metavar="SOURCE", help=SOURCE_OR_KINDS)],
    name: Annotated[str, typer.Argument(metavar="ID", help="A Bullet row, or a kind's name.")],
    distances: Annotated[
        str | None,
        typer.Option(
            metavar="FROM,TO,STEP", help="In metres. By default, to just past the last hit."
        ),
    ] = None,
    at: Annotated[
        list[float] | None, typer.Option(metavar="M", help="One distance. It can be repeated.")
    ] = None,
    seeds: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Launches at each distance, if the bullet is random: 32 unless given."
        ),
    ] = None,
    edits: EditsOption = None,
    as_json: JsonOption = False,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw it to a .png, .svg or .pdf.")
    ] = None,
    force: ForceOption = False,
    shooter: ShooterOption = None,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """Tell hits, attack and effects against the target's distance."""
    from arcshot.engine.kind_files import load_kinds
    from arcshot.souls.edits import with_edits
    from arcshot.study import range as study

    scene, assumptions = staging.scene(), assuming.assumptions()
    if staging.target and "," not in staging.target:
        raise InputError("range moves the target itself; give a distance with --at.")
    steps = study.stepped(*numbers("--distances", distances, "FROM,TO,STEP")) if distances else []
    if plot:
        from arcshot.plots import style

        style.check_destination(plot, overwrite=force)
    options: dict[str, Any] = {"distances": [*steps, *(at or ())] or None}
    options |= {} if seeds is None else {"seeds": seeds}
    with progress_bar("Firing") as options["progress"]:
        if holds_kinds(path, edits, assumptions, shooter, names, game):
            result = study.kind_range(load_kinds(path), name, scene, **options)
        else:
            source, row_id = chosen_row(path, name, game, names)
            edited = with_edits(source, edits or (), shooter)
            result = study.row_range(edited, row_id, scene, assumptions, shooter, **options)
            result.warnings += idle_edits(edited, row_id, scene, edits or [])
    if plot:
        from arcshot.plots.range import draw_range

        style.save(draw_range(result), plot, overwrite=force)
        warn(f"wrote {plot}.")
    if as_json:
        print_json(result)
    else:
        print_lines(_lines(result))


def _lines(study: "RangeStudy") -> Iterator[str]:
    from arcshot.study.range_wording import setting_sentence, span_sentences

    yield from (study.title, setting_sentence(study), "")
    table = _table(study)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        yield "  " + "   ".join(map(str.ljust, cells, widths))
    yield from ("", *span_sentences(study), *study.warnings)


def _table(study: "RangeStudy") -> list[list[str]]:
    """Neighbouring distances with one result share a line."""
    from arcshot.study.range_wording import WEAPON, attack_curves, spread_text
    from arcshot.study.wording import span

    columns = {"hits": [spread_text(it.hits) for it in study.points]}
    if study.seeds > 1:
        columns["any hit"] = [f"{it.hit_chance:.0%}" for it in study.points]
    for label, unit, values in attack_curves(study):
        columns[label + " %" * (unit == WEAPON)] = list(map(spread_text, values))
    if any(it.effects or it.flags for it in study.points):
        columns["effects"] = list(map(_effects, study.points))
    rows = zip((it.distance for it in study.points), *columns.values(), strict=True)
    return [["metres", *columns]] + [
        [span(row[0] for row in alike), *cells] for cells, alike in groupby(rows, lambda it: it[1:])
    ]


def _effects(point: "RangePoint") -> str:
    shares = (*point.flags.items(), *point.effects.items())
    return ", ".join(f"{what}" + f" ({share:.0%})" * (share < 1) for what, share in shares)
