"""`arcshot set`"""

from typing import Annotated

import typer

from arcshot.cli.options.results import ForceOption
from arcshot.cli.options.saving import (
    Destination,
    DryRunOption,
    InPlaceOption,
    OutOption,
    PrivateAttackOption,
)
from arcshot.cli.options.source import (
    DamageOption,
    FiredOption,
    GameOption,
    NamesOption,
    ShooterOption,
    SourcePath,
    TableOption,
    open_source,
)
from arcshot.errors import InputError


def set_fields(
    path: SourcePath,
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="TERM... FIELD=VALUE",
            help="Ids, ranges, names or conditions as for `list`, with == for equality. Then "
            'edits: life=2, FollowType=ground, "atk.atkMag*=0.7", "dist=life*3", Name=Dart.',
        ),
    ],
    table_name: TableOption = "Bullet",
    damage: DamageOption = False,
    fired: FiredOption = False,
    chain: Annotated[bool, typer.Option("--chain", help="Edit their descendants too.")] = False,
    private_attack: PrivateAttackOption = False,
    shooter: ShooterOption = None,
    out: OutOption = None,
    in_place: InPlaceOption = False,
    force: ForceOption = False,
    dry_run: DryRunOption = False,
    names: NamesOption = None,
    game: GameOption = None,
) -> None:
    """Change fields of bullets, of their attacks, or of any table's rows."""
    from arcshot.souls.edits import apply_edits, edit_table
    from arcshot.souls.links import Links
    from arcshot.souls.picking import Filters, pick

    terms, edits = _split(words, has_filter=damage or fired)
    destination = Destination(out, in_place, force, dry_run)
    source = open_source(path, game, names)
    table, ids, notes = pick(
        source, source.require_table(table_name), terms, edits, Filters(damage, fired, shooter)
    )
    if table is source.bullets:
        if chain:
            ids = Links(source).chain(*ids)
        report = apply_edits(source, ids, edits, private_attack=private_attack, shooter=shooter)
    elif chain or private_attack:
        raise InputError(f"--chain and --private-attack are for bullets, not for {table.name}.")
    else:
        report = edit_table(table, ids, edits)
        if table.why_undefined and source.folder:
            notes.append(table.why_undefined)
    report.notes[:0] = notes
    destination.save(source, report)


def _split(words: list[str], has_filter: bool) -> tuple[list[str], list[str]]:
    """The terms that pick rows, and the edits."""
    from arcshot.souls.edits import is_edit
    from arcshot.souls.search import id_ranges, is_condition

    terms: list[str] = []
    edits: list[str] = []
    for word in words:
        if is_edit(word):
            edits.append(word)
        elif edits and not (id_ranges(word) or is_condition(word)):
            # More likely the rest of an edit that the shell split than part of a name.
            raise InputError(
                f"{word!r} is not an edit; write it like life=2, put quotes round an edit that "
                "has spaces, and put names before the edits."
            )
        else:
            terms.append(word)
    if not edits and not id_ranges(terms[-1]):
        raise InputError(f'{terms[-1]!r} is not an edit; end with one, like life=2 or "life*=2".')
    if not edits or not (terms or has_filter):
        raise InputError(
            "give at least one row id or name and one edit, as in: set SOURCE 500 life=2. "
            "An edit has no spaces round its =, and a condition takes ==."
        )
    return terms, edits
