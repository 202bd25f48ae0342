"""The arguments that every command with a game file shares."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arcshot.cli.cores import begin
from arcshot.cli.output.printing import warn
from arcshot.errors import InputError

if TYPE_CHECKING:
    from arcshot.souls import Source

DEMO, GUARDIAN = "demo", "guardian"
SOURCE_HELP = "A game's param archive, a loose Bullet.param, a CSV or XML export, or demo."

SourcePath = Annotated[Path, typer.Argument(metavar="SOURCE", help=SOURCE_HELP)]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="GAME",
        help="des, ds1, dsr, bb, ds3, sekiro, er or nr. Only needed where the file cannot tell.",
    ),
]
NamesOption = Annotated[
    Path | None,
    typer.Option(
        "--names",
        metavar="FOLDER|FILE",
        help="A Smithbox or Paramdex folder, or one list of bullets' names. It is remembered.",
    ),
]
RowId = Annotated[int, typer.Argument(metavar="ID", help="A row of the Bullet table.")]
RowOrWord = Annotated[
    str,
    typer.Argument(metavar="ID", help="A row, or spell:ID, item:ID or behaviour:ID."),
]
RowIds = Annotated[
    list[str] | None,
    typer.Argument(metavar="ID", help="Only these rows, or the bullets of spell:ID or item:ID."),
]
ShooterOption = Annotated[
    str | None,
    typer.Option(
        "--shooter",
        metavar="pc|npc",
        help="Whose attack table to use. By default, that of whoever fires the chain.",
    ),
]
TableOption = Annotated[
    str,
    typer.Option("--table", metavar="TABLE", help="Any table, such as Magic, Goods or SpEffect."),
]
DamageOption = Annotated[bool, typer.Option("--damage", help="Only bullets that deal damage.")]
FiredOption = Annotated[
    bool, typer.Option("--fired", help="Only bullets that a behaviour, item or spell fires.")
]


def is_built_in(path: Path, word: str) -> bool:
    """Whether SOURCE is this word, and no file of that name."""
    return str(path) == word and not path.is_file()


def row_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(
            f"{text!r} is no row id, nor a word such as spell:4000; `arcshot list` finds them."
        ) from None


def bullet_ids(
    source: "Source", words: list[str] | None, shooter: str | None = None, *, chains: bool = False
) -> list[int] | None:
    """A word stands for the bullets that it fires, and with `chains` for their descendants too."""
    if not words:
        return None
    from arcshot.souls.casts import is_word
    from arcshot.souls.links import Links
    from arcshot.souls.picking import bullets_of

    ids = []
    for word in words:
        if is_word(word):
            links = Links(source)
            roots = bullets_of(links, word, shooter)
            ids += links.chain(*roots) if chains else roots
        else:
            ids.append(row_number(word))
    return list(dict.fromkeys(ids))


def open_source(path: Path, game: str | None = None, names: Path | None = None) -> "Source":
    """Open a source with its name list, and pass on its warnings."""
    return _named(_reader(path, game)(), path, names)


def open_sources(paths: list[Path], game: str | None, names: Path | None) -> Iterator["Source"]:
    """The same for several. Threads start to unpack them all now, and errors come in order."""
    waits = [begin(_reader(path, game)) for path in paths]
    return (_named(wait(), path, names) for wait, path in zip(waits, paths, strict=True))


def _reader(path: Path, game: str | None) -> Callable[[], "Source"]:
    from arcshot import souls

    if is_built_in(path, GUARDIAN):
        raise InputError("the guardian has no rows; give it to fire, range, solve or view.")
    if is_built_in(path, DEMO):
        from arcshot.souls.flight import demo

        return demo
    return partial(souls.open, path, game)


def _named(source: "Source", path: Path, names: Path | None) -> "Source":
    from arcshot.souls.tables.names import use_names

    use_names(source, names)
    if source.folder:
        source.folder.warn = warn
    for warning in source.warnings:
        warn(f"{path}: {warning}")
    return source
