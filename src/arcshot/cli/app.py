"""The `arcshot` command. Subcommands import what is heavy only when they run."""

import atexit
import codecs
import gc
import io
import sys

import typer

from arcshot.cli import tables
from arcshot.errors import InputError
from arcshot.text import printable, spell_out

BAD_INPUT = 2


def _application(first_word: str) -> typer.Typer:
    app = typer.Typer(
        help="See and safely change what a projectile does.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    # The commands on tables are over so soon that declaring the others would show.
    if any(command.name == first_word for command in tables.commands.registered_commands):
        app.add_typer(tables.commands)
        return app
    from arcshot.cli import fire, guardian, studies, view

    app.command("view")(view.view)
    app.command("fire")(fire.fire)
    app.add_typer(tables.commands)
    app.add_typer(studies.commands)
    app.add_typer(guardian.commands, name="guardian")
    return app


def main() -> None:
    # Searching Numba's objects for cycles, while it loads and again at exit, is a fifth of `fire`.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A legacy console cannot encode Japanese row names.
    codecs.register_error("spelt", spell_out)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="spelt")
    try:
        _application("".join(sys.argv[1:2]))()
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
