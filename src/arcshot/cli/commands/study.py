"""The command of a declared study, such as `arcshot range`."""

import inspect
from pathlib import Path
from pkgutil import resolve_name
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import typer

from arcshot.cli.options.results import ForceOption, JsonOption, require_output
from arcshot.cli.options.scene import (
    AssumptionOptions,
    Command,
    SceneOptions,
    keyword_parameter,
    numbers,
    with_option_groups,
    with_parameters,
)
from arcshot.cli.options.source import GameOption, NamesOption, ShooterOption
from arcshot.cli.options.subject import (
    SOURCE_OR_KINDS,
    SUBJECT_HELP,
    EditsOption,
    FlatOption,
    RowOptions,
    open_subject,
)
from arcshot.cli.output.printing import align_columns, print_json, print_lines, progress_bar, warn
from arcshot.errors import InputError
from arcshot.schema import Field
from arcshot.study.declaration import Report, Study

PlotOption = Annotated[
    Path | None, typer.Option("--plot", metavar="FILE", help="Draw it to a .png, .svg or .pdf.")
]


def study_command(command_name: str, study: Study[Any, Any]) -> Command:
    def command(
        scene_options: SceneOptions,
        assumption_options: AssumptionOptions,
        path: Annotated[Path, typer.Argument(metavar="SOURCE", help=SOURCE_OR_KINDS)],
        name: Annotated[str, typer.Argument(metavar="ID", help=SUBJECT_HELP)],
        *,
        edits: EditsOption = None,
        flat: FlatOption = False,
        as_json: JsonOption = False,
        plot: PlotOption = None,
        force: ForceOption = False,
        shooter: ShooterOption = None,
        names: NamesOption = None,
        game: GameOption = None,
        **typed: Any,
    ) -> None:
        if study.distance_option and scene_options.target and "," not in scene_options.target:
            raise InputError(
                f"{command_name} moves the target itself; "
                f"give a distance with {_flag(study.distance_option)}."
            )
        options = _read_options(study, typed)
        if plot:
            from arcshot.plots import style

            style.check_destination(plot, overwrite=force)
            require_output(plot, force, path, names, scene_options.scene_file)
        row_options = RowOptions(
            edits or [], assumption_options.assumptions(), shooter, names, game
        )
        subject, scene, warnings = open_subject(path, name, scene_options, row_options, flat)
        if study.needs_target and scene.target is None:
            raise InputError(f"a {command_name} study needs a target; drop --no-target.")
        with progress_bar("Firing") as progress:
            result = study.run(subject, scene, options, progress)
        result.warnings += warnings
        if plot:
            style.save(resolve_name(study.plot)(result), plot, overwrite=force)
            warn(f"wrote {plot}.")
        if as_json:
            print_json(result)
        else:
            print_lines(_lines(study.report(result)))

    return with_option_groups(with_parameters(command, _parameters(command, study)))


def _parameters(command: Command, study: Study[Any, Any]) -> list[inspect.Parameter]:
    """The study's own options take the place of `**typed`, and lead the help."""
    shared = inspect.signature(command).parameters.values()
    arguments = [entry for entry in shared if entry.kind == entry.POSITIONAL_OR_KEYWORD]
    options = [entry for entry in shared if entry.kind == entry.KEYWORD_ONLY]
    if not study.plot:
        options = [option for option in options if option.name not in ("plot", "force")]
    own = [_parameter(study, field) for field in study.option_fields.values()]
    return [*arguments, *own, *options]


def _parameter(study: Study[Any, Any], field: Field) -> inspect.Parameter:
    value_type, default = _without_none(field.type), field.default
    value_name = field.unit.upper() or "N"
    if get_origin(value_type) is Literal:
        value_type, value_name = str, "|".join(field.choices)
    elif _is_repeated(field):
        value_type, default = GenericAlias(list, get_args(value_type)[0]), None
    elif get_origin(value_type) is tuple:  # typed with commas between
        value_type, default = str, None
    option = typer.Option(
        _flag(field.name), metavar=study.value_names.get(field.name, value_name), help=field.help
    )
    return keyword_parameter(field.name, Annotated[value_type | None, option], default)


def _read_options(study: Study[Any, Any], typed: dict[str, Any]) -> Any:
    values = {}
    for name, field in study.option_fields.items():
        if typed[name] is None:
            continue
        if _is_repeated(field):
            values[name] = tuple(typed[name])
        elif get_origin(_without_none(field.type)) is tuple:
            values[name] = tuple(numbers(_flag(name), typed[name], study.value_names[name]))
        else:
            values[name] = typed[name]
    return study.options(**values)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        return next(choice for choice in get_args(annotation) if choice is not NoneType)
    return annotation


def _is_repeated(field: Field) -> bool:
    """Such as `tuple[float, ...]`, whose option is given once for each value."""
    return Ellipsis in get_args(_without_none(field.type))


def _lines(report: Report) -> list[str]:
    lines = [report.title]
    if report.setting:
        lines.append(report.setting)
    if report.table:
        lines += ["", *(f"  {line}" for line in align_columns(report.table, gap=3))]
    if report.sentences:
        lines += ["", *report.sentences]
    return lines
