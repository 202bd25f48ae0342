"""From the words SOURCE and ID to the subject that a command fires."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from arcshot.cli.options.scene import SceneOptions
from arcshot.cli.options.source import DEMO, GUARDIAN, is_built_in, open_sources
from arcshot.errors import InputError

if TYPE_CHECKING:
    from arcshot.souls import Source
    from arcshot.study.scene import Scene
    from arcshot.study.subjects import GameSubject, Subject

SOURCE_OR_KINDS = "A game's param archive, Bullet.param, a CSV, a TOML of kinds, demo or guardian."
LOOKS_FLAT = "These look like a 2D game's kinds; --flat flies them in two dimensions."
SUBJECT_HELP = "A Bullet row; spell:ID, item:ID or behaviour:ID; or a kind's name."

EditsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="ID.FIELD=VALUE",
        help='Try an edit without saving it: 500.life=2, "502.atk.atkMag*=2".',
    ),
]
FlatOption = Annotated[
    bool,
    typer.Option(
        "--flat", help="Fly a 2D game's kinds in two dimensions.", rich_help_panel="Scene"
    ),
]


class RowOptions(NamedTuple):
    """The options that only a game's rows take."""

    edits: list[str]
    assumptions: dict[str, str]
    shooter: str | None
    names: Path | None
    game: str | None


class Opened(NamedTuple):
    subject: "Subject"
    scene: "Scene"
    warnings: list[str]


def open_subject(
    path: Path | None,
    name: str | None,
    scene_options: SceneOptions,
    options: RowOptions,
    flat: bool,
) -> Opened:
    """With no path, the first demo. The scene is the subject's own, changed by the options."""
    if flat:
        require_kinds_for_flat(path)
    if path and _is_toml(path):
        _refuse_row_options(options, "a TOML file says all there is to its kinds")
        return _open_kind(path, name, scene_options, flat)
    if path and is_built_in(path, GUARDIAN):
        from arcshot import guardian
        from arcshot.study.subjects import subject_of

        _refuse_row_options(options, "`arcshot guardian fire` has the guardian's own")
        subject = subject_of(guardian.MOD, name)
        return Opened(subject, scene_options.scene(subject.default_scene()), [])
    return _open_row(path, name, scene_options.scene(), options)


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def require_kinds_for_flat(path: Path | None) -> None:
    if not (path and _is_toml(path)):
        raise InputError("--flat is for a TOML file of kinds.")


def _open_kind(path: Path, name: str | None, scene_options: SceneOptions, flat: bool) -> Opened:
    from arcshot.engine.kind_files import load_kinds
    from arcshot.study.flat import flat_scene, looks_flat
    from arcshot.study.subjects import subject_of

    kinds = load_kinds(path)
    subject = subject_of(kinds, name)
    scene = scene_options.scene(flat_scene(kinds) if flat else None)
    return Opened(subject, scene, [LOOKS_FLAT] if looks_flat(kinds) and not scene.flat else [])


def _refuse_row_options(options: RowOptions, reason: str) -> None:
    if any(options):
        raise InputError(
            "--set, --assume, --rules, --shooter, --names and --game are for a game's rows; "
            f"{reason}."
        )


def _open_row(path: Path | None, name: str | None, scene: "Scene", options: RowOptions) -> Opened:
    files = [] if path is None or is_built_in(path, DEMO) else [path]
    opening = open_sources(files, options.game, options.names)  # while the engine is imported
    from arcshot.souls.flight.demo import DEFAULT_DEMO, demo
    from arcshot.study.subjects import GameSubject, subject_of

    if path is None:
        source, name = demo(), str(DEFAULT_DEMO)
    elif is_built_in(path, DEMO):
        source = demo()
        if name is None:
            print("\n".join(_demo_lines(source)))
            raise typer.Exit
    else:
        (source,) = opening
    if options.edits:
        from arcshot.souls.edits import with_edits

        source = with_edits(source, options.edits, options.shooter)
    subject = subject_of(source, name, assumptions=options.assumptions, shooter=options.shooter)
    assert isinstance(subject, GameSubject)
    return Opened(subject, scene, list(_idle_edits(subject, str(name), scene, options.edits)))


def _demo_lines(source: "Source") -> list[str]:
    from arcshot.souls.links import Links

    roots = [source.bullets.row_at(family[0]) for family in Links(source).families()]
    return [f"arcshot fire demo {row.id:<6}{row.name.partition(':')[0]}" for row in roots]


def _idle_edits(
    subject: "GameSubject", name: str, scene: "Scene", edits: list[str]
) -> Iterator[str]:
    if not edits:
        return
    from arcshot.souls.edits import parse_row_edit
    from arcshot.souls.links import Links

    others = [shot.kind for shot in scene.shots if isinstance(shot.kind, int)]
    chain = Links(subject.source).chain(*subject.roots, *others)
    for text in edits:
        edited, edit = parse_row_edit(text)
        if edited not in chain and not edit.on_attack:
            yield f"{edited} is not in the chain of {name}, so {text} changes nothing here."
