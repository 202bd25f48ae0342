"""Spells, items and other firers as lines of text, for `list` and `show`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from arcshot.cli.output.printing import align_columns, print_json, print_lines, warn
from arcshot.text import counted, some

if TYPE_CHECKING:
    from arcshot.souls import Source

Data = dict[str, Any]

CASTS_LISTED, SLOTS_SHOWN = 4, 30


def list_firers(source: "Source", terms: list[str], *, damage: bool, as_json: bool) -> None:
    from arcshot.souls.casts.summary import search_firers

    found = search_firers(source, terms, damage=damage)
    if as_json:
        print_json({"game": source.game.key, "firers": found})
    else:
        total = f"{len(found):,} found." if found else "Nothing that fires a bullet matches."
        print_lines([*map(_listed, found), total])
    has_words = any(":" not in term for term in terms)
    if (found or has_words) and not source.folder and not any(firer["label"] for firer in found):
        warn("for names, give --names a Smithbox or Paramdex folder, once.")


def _listed(firer: Data) -> str:
    casts = [f"{cast['name']} {'+'.join(map(str, cast['bullets']))}" for cast in firer["casts"]]
    fires = some(casts, CASTS_LISTED) or ("missing bullets" if firer["bullets"] else "no bullet")
    return "  ".join(filter(None, [f"{firer['kind']}:{firer['id']}", firer["label"], f"[{fires}]"]))


def show_firer(
    source: "Source", word: str, side: str | None, *, everything: bool, as_json: bool
) -> None:
    from arcshot.souls.casts.summary import summarise_firer

    summary = summarise_firer(source, word, side)
    if as_json:
        print_json(summary)
    else:
        print_lines(_shown(source, summary, None if everything else SLOTS_SHOWN))


def _shown(source: "Source", firer: Data, most: int | None) -> Iterator[str]:
    yield f"{source.game.title} {firer['kind']} {firer['id']}  {firer['label']}".strip()
    if firer["rows_with_this_id"] > 1:
        yield f"{firer['rows_with_this_id']} rows have this id; this is the first."
    slots, casts = firer["slots"], firer["casts"]
    if not slots:
        yield from ("", "It names no bullet.")
    sections = {
        "Casts, the usual one first": align_columns(
            [(cast["word"], " + ".join(map(str, cast["bullets"]))) for cast in casts]
        ),
        "Bullets, by slot": align_columns([_slot_cells(firer, slot) for slot in slots]),
        "Attacks that it strikes with": [
            f"{named['id']} ({named['field']})" for named in firer["attacks"]
        ],
        "Effects": [
            f"{named['id']} ({named['field']})  {source.label(named['id'], 'SpEffectParam')}"
            for named in firer["effects"]
        ],
    }
    for title, lines in sections.items():
        if lines:
            yield from ("", title, *(f"  {line}" for line in lines[:most]))
        if most and len(lines) > most:
            yield f"  and {len(lines) - most:,} more; --all lists them"
    if firer["kind"] == "spell" and len(slots) > 1:
        yield from (
            "",
            "Only the animation knows which slots fire together; these casts are a guess.",
        )
    yield from ("", f"Its own fields: arcshot show SOURCE {firer['id']} --table {firer['table']}")


def _slot_cells(firer: Data, slot: Data) -> tuple[str, str, str, str]:
    marks = []
    if len(slot["chain"]) > 1:
        marks.append(f"a chain of {counted(len(slot['chain']), 'row')}")
    if slot["damaging"]:
        marks.append(
            "damage" if len(slot["chain"]) == 1 else f"damage in {some(slot['damaging'], 3)}"
        )
    if slot["left_out"] or not slot["chain"]:
        marks.append(f"in no cast: {slot['left_out']}" if slot["left_out"] else "no such row")
    if slot["also_fired_by"]:
        marks.append(f"also fired by {some(slot['also_fired_by'], 2)}")
    where = slot["field"] if slot["table"] == firer["table"] else f"behaviour {slot['row']}"
    told = "  ".join(filter(None, [slot["label"], f"[{'; '.join(marks)}]" if marks else ""]))
    return str(slot["slot"]), where, str(slot["bullet"]), told
