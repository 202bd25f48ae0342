"""The options that set up a scene, declared once for every command that fires something.

A command takes one `SceneOptions` parameter, and `@with_option_groups` turns it into the options.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arcshot.errors import InputError

if TYPE_CHECKING:
    from arcshot.study.scene import Scene

Command = Callable[..., Any]


def _scene_option(name: str, metavar: str | None, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel="Scene")


@dataclass(frozen=True)
class SceneOptions:
    """What was typed. None and False leave the scene as it is."""

    muzzle: Annotated[
        str | None, _scene_option("--muzzle", "Y|X,Y,Z", "Its height, or its place.")
    ] = None
    aim: Annotated[
        str | None, _scene_option("--aim", "YAW,PITCH", "Degrees to the right, and up.")
    ] = None
    target: Annotated[
        str | None, _scene_option("--target", "Z|X,Y,Z", "Its distance ahead, or its feet.")
    ] = None
    target_size: Annotated[
        str | None, _scene_option("--target-size", "RADIUS,HEIGHT", "Or X,Y,Z for a box.")
    ] = None
    target_velocity: Annotated[
        str | None, _scene_option("--target-velocity", "X|X,Y,Z", "In m/s. X is to the right.")
    ] = None
    no_target: Annotated[bool, _scene_option("--no-target", None, "Fire at nobody.")] = False
    no_lock_on: Annotated[
        bool, _scene_option("--no-lock-on", None, "The target is there, but is not locked on.")
    ] = False
    ground: Annotated[
        str | None,
        _scene_option(
            "--ground", "MATERIAL", "dirt, water, swamp, oil, shallows, stone, wood, metal or none."
        ),
    ] = None
    wall: Annotated[float | None, _scene_option("--wall", "Z", "A wall this far ahead.")] = None
    hold: Annotated[
        float | None, _scene_option("--hold", "S", "Seconds for which the attack is held.")
    ] = None
    hz: Annotated[float | None, _scene_option("--hz", "N", "Tick rate, if not the game's.")] = None
    seed: Annotated[int | None, _scene_option("--seed", "N", "Picks the random outcomes.")] = None
    seconds: Annotated[
        float | None, _scene_option("--seconds", "S", "Cut a launch off after this long.")
    ] = None
    budget: Annotated[
        int | None, _scene_option("--budget", "N", "Or before it passes this many projectiles.")
    ] = None
    scene_file: Annotated[
        Path | None,
        _scene_option("--scene", "FILE", "TOML with more actors and terrain. Options override it."),
    ] = None

    def scene(self, base: "Scene | None" = None) -> "Scene":
        """`base` or the default scene, changed by the file and then by the options."""
        from arcshot.study.scene import Scene, load_scene

        scene = load_scene(self.scene_file, base) if self.scene_file else base or Scene()
        plain = ("wall", "hold", "hz", "seed", "seconds", "budget")
        changes = {name: getattr(self, name) for name in plain if getattr(self, name) is not None}
        if self.ground is not None:
            changes["ground"] = self.ground.lower()
        if self.muzzle is not None:
            changes["muzzle"] = _point("--muzzle", self.muzzle, scene.muzzle, axis=1)
        if self.aim is not None:
            changes["yaw"], changes["pitch"] = numbers("--aim", self.aim, "YAW,PITCH")
        if self.no_lock_on:
            changes["lock_on"] = False
        target = self._target_changes()
        if target and self.no_target:
            raise InputError("--no-target leaves no target to place; drop one of the two options.")
        if target or self.no_target:
            changes["target"] = target or None
        return scene.changed(changes)

    def _target_changes(self) -> dict[str, Any]:
        changes: dict[str, Any] = {}
        if self.target is not None:
            changes["position"] = _point("--target", self.target, (0, 0, 0), axis=2)
        if self.target_velocity is not None:
            changes["velocity"] = _point("--target-velocity", self.target_velocity, (0, 0, 0), 0)
        if self.target_size is not None:
            size = numbers("--target-size", self.target_size, "RADIUS,HEIGHT", "X,Y,Z")
            capsule = {"radius": size[0], "height": size[1], "size": None}
            changes |= capsule if len(size) == 2 else {"size": size}
        return changes


@dataclass(frozen=True)
class AssumptionOptions:
    """How to read a game's rows. A command takes it as it takes a `SceneOptions`."""

    rules: Annotated[
        str,
        typer.Option(
            "--rules",
            metavar="default|wiki",
            help="wiki takes the readings of the modding wiki's Bloodborne table.",
            rich_help_panel="Assumptions",
            show_default=False,
        ),
    ] = "default"
    assume: Annotated[
        list[str] | None,
        typer.Option(
            "--assume",
            metavar="NAME=VALUE",
            help="Switch one, as in accel_time=duration. Results name those that mattered.",
            rich_help_panel="Assumptions",
        ),
    ] = None

    def assumptions(self) -> dict[str, str]:
        from arcshot.souls.flight import choose

        return choose(self.rules, self.assume or ())


def with_option_groups(command: Command) -> Command:
    """Spread a command's `SceneOptions` and `AssumptionOptions` parameters into their options."""
    signature = inspect.signature(command)
    groups = {
        name: parameter.annotation
        for name, parameter in signature.parameters.items()
        if parameter.annotation in (SceneOptions, AssumptionOptions)
    }
    parameters = [own for name, own in signature.parameters.items() if name not in groups]
    for group in groups.values():
        for option in fields(group):
            parameters.append(keyword_parameter(option.name, option.type, option.default))

    @wraps(command)
    def gather(**given: Any) -> Any:
        for name, group in groups.items():
            given[name] = group(**{option.name: given.pop(option.name) for option in fields(group)})
        return command(**given)

    return with_parameters(gather, parameters)


def keyword_parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=default, annotation=annotation)


def with_parameters(command: Command, parameters: list[inspect.Parameter]) -> Command:
    """Typer reads a command's options from its signature, so give it one."""
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    vars(command)["__signature__"] = inspect.Signature(parameters)
    return command


def numbers(option: str, text: str, *forms: str) -> list[float]:
    """Numbers between commas, as many as one of the forms has.

    >>> numbers("--aim", "10, -5", "YAW,PITCH")
    [10.0, -5.0]
    """
    try:
        values = [float(word) for word in text.split(",")]
    except ValueError:
        values = []
    if len(values) not in [form.count(",") + 1 for form in forms]:
        raise InputError(f"{option} takes {' or '.join(forms)} as numbers, not {text!r}.")
    return values


def _point(option: str, text: str, base: tuple[float, ...], axis: int) -> list[float]:
    """One number moves `base` along an axis."""
    values = numbers(option, text, "XYZ"[axis], "X,Y,Z")
    return values if len(values) == 3 else [*base[:axis], *values, *base[axis + 1 :]]
