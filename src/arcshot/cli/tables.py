"""Commands that read and change a game's tables."""

import typer

commands = typer.Typer()
