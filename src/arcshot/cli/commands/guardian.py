"""`arcshot guardian`"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arcshot.cli.options.results import AllOption, ForceOption, JsonOption, PlotOption
from arcshot.cli.options.scene import SceneOptions, with_option_groups
from arcshot.cli.output.account import present
from arcshot.cli.output.printing import print_json, print_lines, progress_bar, warn
from arcshot.errors import InputError
from arcshot.typed import large_number

if TYPE_CHECKING:
    from arcshot.guardian import Loadout

commands = typer.Typer(
    help="The Chaos Guardian of Draconic Evolution: its projectiles, and what survives them.",
    no_args_is_help=True,
)

RulesOption = Annotated[
    str,
    typer.Option("--rules", metavar="mod|article", help="The mod as it runs, or as described."),
]
CreativeOption = Annotated[
    bool,
    typer.Option(
        "--kill-creative/--no-kill-creative", help="The mod's option guardianCanKillCreative."
    ),
]


def _option(name: str, metavar: str, text: str, panel: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel)


@commands.command()
@with_option_groups
def fire(
    scene_options: SceneOptions,
    projectile: Annotated[
        str,
        typer.Argument(
            metavar="TYPE",
            help="firebomb, teleport, fire_chaser, energy_chaser, chaos_chaser, mini_chaser or "
            "ignition, or its number from 1 to 7.",
        ),
    ],
    power: Annotated[
        float | None, typer.Option("--power", help="By default, the middle of the type's range.")
    ] = None,
    reloaded: Annotated[
        bool, typer.Option("--reloaded", help="As it flies after a saved world is loaded.")
    ] = False,
    spread: Annotated[
        bool,
        typer.Option("--spread", help="Stray from the aim as in an attack. --seed picks the way."),
    ] = False,
    rules: RulesOption = "mod",
    kill_creative: CreativeOption = True,
    as_json: JsonOption = False,
    plot: PlotOption = None,
    force: ForceOption = False,
    everything: AllOption = False,
) -> None:
    """Fire one projectile at a player, and tell what it did and why."""
    from arcshot.guardian import rule_set
    from arcshot.study.subjects import subject_of

    chosen = rule_set(rules, can_kill_creative=kill_creative)
    subject = subject_of(chosen, projectile, power=power, reloaded=reloaded, spread=spread)
    account = subject.fire(scene_options.scene(subject.default_scene()))
    present(account, as_json=as_json, plot=plot, force=force, everything=everything)


@commands.command()
def survive(
    attacks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ATTACK",
            help="charge, fire_volley, energy_volley, chaos_volley, teleport, crystal_volley, "
            "bombardment or crystal_charge. By default, all but the last.",
        ),
    ] = None,
    names: Annotated[
        list[str] | None,
        _option(
            "--loadout", "NAME", "Only this one, bundled or from the file. Repeatable.", "Gear"
        ),
    ] = None,
    file: Annotated[
        Path | None, _option("--loadouts", "FILE", "TOML with loadouts of your own.", "Gear")
    ] = None,
    health: Annotated[float | None, _option("--health", "N", "For every loadout.", "Gear")] = None,
    rf: Annotated[
        str | None, _option("--rf", "N", "Stored in every loadout, such as 64M.", "Gear")
    ] = None,
    shield_points: Annotated[
        float | None, _option("--shield-points", "N", "The size of every shield.", "Gear")
    ] = None,
    movement: Annotated[
        str | None, _option("--move", "HOW", "stand, walk, sprint, strafe or fly.", "Player")
    ] = None,
    speed: Annotated[
        float | None, _option("--speed", "N", "Blocks/s, if not the movement's own.", "Player")
    ] = None,
    heading: Annotated[
        float | None, _option("--heading", "DEGREES", "0 flees, 90 crosses, 180 closes.", "Player")
    ] = None,
    altitude: Annotated[
        float | None, _option("--altitude", "BLOCKS", "Of a player who flies.", "Player")
    ] = None,
    weapon: Annotated[
        str | None, _option("--shoot", "melee|bow", "Shoot projectiles down.", "Player")
    ] = None,
    accuracy: Annotated[
        float | None, _option("--accuracy", "0..1", "Chance that the weapon hits.", "Player")
    ] = None,
    distance: Annotated[
        float | None, _option("--distance", "BLOCKS", "From the player, at the start.", "Guardian")
    ] = None,
    height: Annotated[
        float | None, _option("--height", "BLOCKS", "At which it hovers.", "Guardian")
    ] = None,
    power_scale: Annotated[
        float | None, _option("--power-scale", "N", "Multiplies every power.", "Guardian")
    ] = None,
    bombard_seconds: Annotated[
        float | None,
        _option("--bombard-seconds", "S", "Length of a bombardment. By default, 50.", "Guardian"),
    ] = None,
    difficulty: Annotated[
        str | None, _option("--difficulty", "LEVEL", "peaceful, easy, normal or hard.", "Guardian")
    ] = None,
    rules: RulesOption = "mod",
    kill_creative: CreativeOption = True,
    trials: Annotated[int, typer.Option("--trials", help="Of each attack.")] = 1000,
    seed: Annotated[int, typer.Option("--seed", help="Picks the random outcomes.")] = 0,
    goal: Annotated[float, typer.Option("--goal", help="The chance of survival wanted.")] = 0.9,
    find: Annotated[
        list[str] | None,
        typer.Option(
            "--find",
            metavar="rf|speed|power-scale|all",
            help="For a loadout that fails, the least change that meets the goal. Repeatable. "
            "By default, rf.",
        ),
    ] = None,
    as_json: JsonOption = False,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw to a .png, .svg or .pdf.")
    ] = None,
    force: ForceOption = False,
) -> None:
    """Compare loadouts by their chance of surviving each attack."""
    from arcshot.cli.output.guardian_text import survival_lines
    from arcshot.guardian import rule_set
    from arcshot.guardian.attacks import ATTACKS
    from arcshot.study import survive as study
    from arcshot.study.encounter import Encounter
    from arcshot.study.trials.executing import all_cores

    stored = None if rf is None else large_number(rf, "--rf")
    gear = _loadouts(names, file, _given(health=health, rf=stored))
    for word in attacks or ():
        if word in gear and word not in ATTACKS:
            raise InputError(f"{word} is a loadout, not an attack; write --loadout {word}.")
    if shield_points is not None:
        gear = _with_shield_points(gear, shield_points)
    encounter = Encounter().changed(
        _given(movement=movement, speed=speed, heading=heading, altitude=altitude)
        | _given(weapon=weapon, accuracy=accuracy, distance=distance, height=height)
        | _given(power_scale=power_scale, bombard_seconds=bombard_seconds, difficulty=difficulty)
    )
    settings: Sequence[str] = [word.lower() for word in find or ["rf"]]
    if "all" in settings:
        settings = study.SETTINGS
    if accuracy is not None and encounter.weapon == "none":
        raise InputError("--accuracy needs a weapon; add --shoot melee or --shoot bow.")
    # The search for a speed makes a player who stood fly.
    moves = "fly" if encounter.movement == "stand" and "speed" in settings else encounter.movement
    if altitude is not None and moves != "fly":
        warn("--altitude does nothing without --move fly.")
    if heading is not None and moves in ("stand", "strafe"):
        warn("--heading does nothing without --move walk, sprint or fly.")
    if plot:
        from arcshot.plots import style

        style.check_destination(plot, overwrite=force)
    with progress_bar("Trials") as progress, all_cores() as executor:
        result = study.survive(
            gear,
            attacks or study.USUAL_ATTACKS,
            encounter,
            rule_set(rules, can_kill_creative=kill_creative),
            trials=trials,
            seed=seed,
            goal=goal,
            find=settings,
            executor=executor,
            progress=progress,
        )
    if as_json:
        print_json(result.to_data())
    else:
        print_lines(survival_lines(result))
    if plot:
        from arcshot.plots.survival import draw_survival

        style.save(draw_survival(result), plot, overwrite=force)
        warn(f"wrote {plot}.")


def _given(**options: Any) -> dict[str, Any]:
    return {
        name: value.lower() if isinstance(value, str) else value
        for name, value in options.items()
        if value is not None
    }


def _loadouts(
    names: list[str] | None, file: Path | None, changes: dict[str, Any]
) -> dict[str, "Loadout"]:
    from arcshot.guardian.loadouts import bundled_loadouts, choose_loadouts, load_loadouts

    gear = load_loadouts(file, warn) if file else bundled_loadouts()
    for name in names or ():
        if name not in gear and name.lower().endswith(".toml"):
            raise InputError(f"--loadout takes a name; for a file, write --loadouts {name}.")
    if names:
        gear = choose_loadouts(names, bundled_loadouts() | gear)
    return {name: loadout.changed(changes) for name, loadout in gear.items()}


def _with_shield_points(gear: dict[str, "Loadout"], points: float) -> dict[str, "Loadout"]:
    resized = {
        name: loadout.changed({"shield_points": points})
        for name, loadout in gear.items()
        if loadout.shield != "none"
    }
    if not resized:
        raise InputError("--shield-points needs a loadout with a shield, such as wyvern.")
    return gear | resized
