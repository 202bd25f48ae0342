"""Commands that read and change a game's tables."""

import typer

from arcshot.cli import clone, export, importing, listing, setting, show

commands = typer.Typer()
commands.command("list")(listing.list_rows)
commands.command("show")(show.show)
commands.command("set")(setting.set_fields)
commands.command("clone")(clone.clone)
commands.command("export")(export.export)
commands.command("import")(importing.import_changes)
