"""`arcshot fire`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arcshot.cli.account import AllOption, PlotOption, present
from arcshot.cli.scene import Assuming, Staging, staged
from arcshot.cli.source import (
    ForceOption,
    GameOption,
    JsonOption,
    NamesOption,
    ShooterOption,
    open_source,
    warn,
)
from arcshot.errors import InputError
from arcshot.text import some

if TYPE_CHECKING:
    from arcshot.souls import Source
    from arcshot.study.account import Account
    from arcshot.study.scene import Scene

DEMO = "demo"
SOURCE_OR_KINDS = "A game's param archive, a Bullet.param, a CSV, a TOML of kinds, or: demo"

EditsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="ID.FIELD=VALUE",
        help="Try an edit without saving it: 500.life=2, '502.atk.atkMag*=2'.",
    ),
]


@staged
def fire(
    staging: Staging,
    assuming: Assuming,
    path: Annotated[
        Path | None,
        typer.Argument(metavar="SOURCE", help=SOURCE_OR_KINDS),
    ] = None,
    name: Annotated[
        str | None, typer.Argument(metavar="ID", help="A Bullet row, or a kind's name.")
    ] = None,
    edits: EditsOption = None,
    as_json: JsonOption = False,
    plot: PlotOption = None,
    force: ForceOption = False,
    everything: AllOption = False,
    shooter: ShooterOption = None,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """Fire a bullet, and tell what it did and why. With no arguments, fire a demo."""
    scene, assumptions = staging.scene(), assuming.assumptions()
    if path and holds_kinds(path, edits, assumptions, shooter, names, game):
        account = _fire_kind(path, name, scene)
    else:
        from arcshot.souls.edits import with_edits
        from arcshot.study import bullets

        source, row_id = chosen_row(path, name, game, names)
        edited = with_edits(source, edits or (), shooter)
        account = bullets.fire(edited, row_id, scene, assumptions, shooter)
        account.warnings += idle_edits(edited, row_id, scene, edits or [])
    present(account, as_json=as_json, plot=plot, force=force, everything=everything)
    if path is None:
        warn("that was a demo; `arcshot fire demo` lists the others.")


def holds_kinds(path: Path, *row_options: object) -> bool:
    is_toml = path.suffix.lower() == ".toml"
    if is_toml and any(row_options):
        raise InputError(
            "--set, --assume, --rules, --shooter, --names and --game are for a game's rows; "
            "a TOML file says all there is to its kinds."
        )
    return is_toml


def _fire_kind(path: Path, name: str | None, scene: "Scene") -> "Account":
    from arcshot.engine.kind_files import load_kinds
    from arcshot.study.launch import launch

    kinds = load_kinds(path)
    if name is None and len(kinds) > 1:
        raise InputError(f"name the kind to fire: {path} has {some(list(kinds), 12)}.")
    return launch(kinds, next(iter(kinds)) if name is None else name, scene)


def chosen_row(
    path: Path | None, name: str | None, game: str | None, names: Path | None
) -> tuple["Source", int]:
    from arcshot.souls.flight.demo import DEFAULT_DEMO, demo

    if path is None:
        return demo(), DEFAULT_DEMO
    is_demo = str(path) == DEMO and not path.is_file()
    source = demo() if is_demo else open_source(path, game, names)
    if name is None and is_demo:
        print("\n".join(_demo_lines(source)))
        raise typer.Exit
    try:
        return source, int(name or "")
    except ValueError:
        given = f", not {name!r}" if name else ""
        raise InputError(f"give the id of a row to fire{given}; `arcshot list` finds it.") from None


def _demo_lines(source: "Source") -> list[str]:
    from arcshot.souls.links import Links

    roots = [source.bullets.row_at(family[0]) for family in Links(source).families()]
    return [f"arcshot fire demo {row.id:<6}{row.name.partition(':')[0]}" for row in roots]


def idle_edits(source: "Source", row_id: int, scene: "Scene", edits: list[str]) -> list[str]:
    from arcshot.souls.edits import parse_row_edit
    from arcshot.souls.links import Links

    if not edits:
        return []
    chain = Links(source).chain(row_id, *(int(shot.kind) for shot in scene.shots))
    return [
        f"{edited} is not in the chain of {row_id}, so {text} changes nothing here."
        for text, (edited, edit) in zip(edits, map(parse_row_edit, edits), strict=True)
        if edited not in chain and not edit.on_attack
    ]
