"""Commands that answer questions about many launches or whole files."""

import typer

from arcshot.cli import check, diff, merge, survey
from arcshot.cli.range import range_

commands = typer.Typer()
commands.command("check")(check.check)
commands.command("survey")(survey.survey)
commands.command("range")(range_)
commands.command("diff")(diff.diff)
commands.command("merge")(merge.merge)
