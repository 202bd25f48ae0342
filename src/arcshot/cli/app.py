"""The `arcshot` command. It imports only the subcommand that is asked for."""

import atexit
import codecs
import gc
import io
import os
import sys
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

import typer

from arcshot import __version__
from arcshot.errors import InputError
from arcshot.study.registry import STUDIES
from arcshot.text import printable, spell_out

BAD_INPUT = 2
APP_PACKAGES = ("fastapi", "matplotlib", "nicegui", "starlette", "uvicorn", "watchfiles")
NO_APP = 'the workbench and plots are an extra. Install again with it: pip install ".[app]"'
# A function, or a Typer of further commands. The declared studies are commands too.
COMMANDS = {
    "view": "arcshot.cli.commands.view:view",
    "fire": "arcshot.cli.commands.fire:fire",
    "list": "arcshot.cli.commands.tables.listing:list_rows",
    "show": "arcshot.cli.commands.tables.show:show",
    "names": "arcshot.cli.commands.tables.naming:names",
    "set": "arcshot.cli.commands.tables.setting:set_fields",
    "clone": "arcshot.cli.commands.tables.clone:clone",
    "export": "arcshot.cli.commands.tables.export:export",
    "import": "arcshot.cli.commands.tables.importing:import_changes",
    "check": "arcshot.cli.commands.check:check",
    "survey": "arcshot.cli.commands.survey:survey",
    "diff": "arcshot.cli.commands.diff:diff",
    "merge": "arcshot.cli.commands.merge:merge",
    "guardian": "arcshot.cli.commands.guardian:commands",
}


def _application(words: list[str]) -> typer.Typer:
    app = typer.Typer(
        callback=_options,  # without one, a lone command would take the place of `arcshot`
        help="See and safely change what a projectile does.",
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    names = [*COMMANDS, *STUDIES]
    if words and words[0] in names:
        names = words[:1]
    for name in names:
        if name in COMMANDS:
            _add_command(app, name)
        elif name in words:
            _add_study(app, name)
        else:  # it is only being listed, which is no reason to load the engine
            app.command(name, help=STUDIES[name].help)(_do_nothing)
    return app


def _add_command(app: typer.Typer, name: str) -> None:
    command = resolve_name(COMMANDS[name])
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=name)
    else:
        app.command(name)(command)


def _add_study(app: typer.Typer, name: str) -> None:
    from arcshot.cli.commands.study import study_command

    app.command(name, help=STUDIES[name].help)(study_command(name, STUDIES[name].load()))


def _do_nothing() -> None:
    pass


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"arcshot {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def _prepare_output() -> None:
    codecs.register_error("spelt", spell_out)  # for a terminal that cannot show Japanese row names
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or a pipe in its legacy code page.
            keeps_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="spelt")


def _words() -> list[str]:
    """Windows's shells expand no `~`. Typer would, but would also take `mod[1].dcx` as a glob."""
    if sys.platform != "win32":
        return sys.argv[1:]
    return [
        str(Path(word).expanduser()) if word[:2] in ("~/", "~\\") else word for word in sys.argv[1:]
    ]


def _tune_python(is_server: bool) -> None:
    # A command makes many objects and few cycles, and need not search them again at exit.
    gc.set_threshold(100_000 if is_server else 2_000_000)
    atexit.register(gc.freeze)
    if not is_server:
        # A thread that returns from compiled code waits this long for one that is in Python.
        sys.setswitchinterval(0.0003)


def main() -> None:
    words = _words()
    _tune_python(is_server=words[:1] == ["view"])
    _prepare_output()
    try:
        _application(words)(words, windows_expand_args=False)
    except ModuleNotFoundError as error:
        if str(error.name).partition(".")[0] not in APP_PACKAGES:
            raise
        complaint = NO_APP
    except InputError as error:
        complaint = str(error)
    except OSError as error:
        complaint = f"{error.strerror or error}."
        if error.filename:
            complaint = f"{error.filename}: {complaint}"
    else:
        return
    print(f"arcshot: {printable(complaint)}", file=sys.stderr)
    raise SystemExit(BAD_INPUT)
