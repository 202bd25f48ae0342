"""An account as the page plays it: a little JSON, and arrays that go as bytes."""

import struct
from math import ceil
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from arcshot.engine.kinds import Kind
from arcshot.schema import fields_of
from arcshot.study.launch import wording
from arcshot.study.launch.account import Account, KindName, Trails
from arcshot.study.tree import Branch, fold_parts
from arcshot.study.wording import kinds_phrase, scene_sentence
from arcshot.workbench.events import IMPACTS, Events, need_in

MOST_POINTS = 100_000  # of trails, besides each projectile's first and last
MOST_MARKS = 5_000  # of hits, and of blasts
MOST_LINES = 200  # of the chain, and of each list of events
WALK_POINTS = 120  # of an actor that moves
_NO_COLOR = fields_of(Kind)["color"].default

Data = dict[str, Any]


def packed(answer: Data) -> bytes:
    """The length of some JSON, the JSON, and then its arrays as 32-bit floats.

    In the JSON, an array is `{"$floats": [first, count]}`.
    """
    arrays: list[NDArray[np.float32]] = []

    def place(array: NDArray[Any]) -> Data:
        first = sum(earlier.size for earlier in arrays)
        arrays.append(np.ascontiguousarray(array, "<f4"))
        return {"$floats": [first, array.size]}

    text = msgspec.json.encode(answer, enc_hook=place)
    text += b" " * (-len(text) % 4)
    return b"".join([struct.pack("<I", len(text)), text, *(array.tobytes() for array in arrays)])


def trails_of(trails: Trails) -> Data:
    """`points` has a row of time, x, y, z and radius, and `starts` each projectile's first row.

    `beams` and `colors` have a row for each point, if there is a beam or a change of colour.
    """
    every = ceil(len(trails.times) / MOST_POINTS) or 1
    kept = (np.arange(len(trails.times)) - trails.starts[trails.owners]) % every == 0
    kept[trails.starts[1:] - 1] = True
    columns = trails.times[kept], trails.positions[kept], trails.radii[kept]
    is_recolored = (trails.colors != trails.colors[trails.starts[trails.owners]]).any()
    return {
        "beams": trails.beams[kept] if trails.beams.any() else None,
        "colors": trails.colors[kept] if is_recolored else None,  # 24 bits fit a 32-bit float
        "starts": np.append(0, np.cumsum(kept))[trails.starts],
        "points": np.column_stack(columns),
        "stride": trails.stride * every,
    }


def summary_of(account: Account) -> Data:
    return {
        "outcome": wording.outcome_sentence(account),
        "totals": [
            f"{total.actor}: {wording.attack_phrase(total.damage, total.channels)}"
            for total in account.totals[:MOST_LINES]
        ],
    }


def recording(account: Account) -> Data:
    projectiles, branches = account.projectiles, fold_parts(account)
    events = Events(account, branches)
    places = {shot.id: index for index, shot in enumerate(projectiles)}
    kinds = _numbered([account.kind, *(shot.kind for shot in projectiles)])
    phrases = [wording.ending_phrase(shot) for shot in projectiles]
    endings = _numbered(phrases)
    shots = [  # in the order in which page/state/flight.js reads them
        (
            kinds[shot.kind],
            endings[phrase],
            shot.cause in IMPACTS,
            -1 if shot.parent is None else places[shot.parent],
            shot.path,
            shot.launch_speed,
            shot.end_speed,
            events.part_of(shot),
        )
        for shot, phrase in zip(projectiles, phrases, strict=True)
    ]
    harmful = [hit for hit in account.hits if not hit.harmless]
    hits = harmful[:: ceil(len(harmful) / MOST_MARKS) or 1]
    blasts = [incident for incident in account.incidents if incident.what == "blast"][:MOST_MARKS]
    return {
        **trails_of(account.trails),
        **summary_of(account),
        "shots": np.array(shots, np.float32),
        "hits": np.array([(hit.time, *hit.position, places[hit.projectile]) for hit in hits]),
        "blasts": np.array(
            [(blast.time, *blast.position, places[blast.projectile]) for blast in blasts]
        ),
        "kinds": [{"id": str(kind), "label": account.labels.get(kind, "")} for kind in kinds],
        "endings": list(endings),
        "duration": account.duration,
        "hz": account.scene.hz,
        "warnings": _warnings(account),
        "chain": [
            _branch(branch, events.later_kinds(at))
            for at, branch in enumerate(branches[:MOST_LINES])
        ],
        "unlisted": max(len(branches) - MOST_LINES, 0),
        "events": events.in_order(MOST_LINES),
        "setting": scene_sentence(account.scene),
        "hasRelays": any(shot.part is None for shot in projectiles),
        "folding": wording.folding_sentence(account),
        "caveats": [
            caveat.text for caveat in account.caveats if caveat.text not in account.warnings
        ],
        "guesses": [
            assumption.meaning for assumption in account.assumptions if not assumption.rivals
        ],
        "unsimulated": list(map(wording.unsimulated_phrase, account.unsimulated)),
        "actors": _actors(account),
        "boxes": account.scene.solid_boxes,
    }


def _numbered(items: list[Any]) -> dict[Any, int]:
    return {item: index for index, item in enumerate(dict.fromkeys(items))}


def _warnings(account: Account) -> list[str]:
    lines = [wording.stop_sentence(account), *account.warnings, *wording.refused_launches(account)]
    return list(filter(None, lines))[:MOST_LINES]


def _branch(branch: Branch, later_kinds: list[str]) -> Data:
    part, groups, endings = branch.part, branch.endings, []
    assert part
    for phrase, group in groups.items():
        text = wording.endings_phrase(phrase, len(group))
        endings.append(f"{len(group):,} {text}" if len(groups) > 1 else text)
    return {
        "title": kinds_phrase(part.kinds),
        "rows": list(map(str, part.kinds)),
        "becomes": later_kinds,
        "relays": list(map(str, [*part.via, *part.dead_ends])),
        "color": color_of(branch.projectiles[0].color),
        "depth": branch.depth,
        "continues": part.continues,
        "count": len(branch.projectiles),
        "endings": endings,
        "withheld": [
            {"id": str(child), "reason": reason} for child, reason in _refusals(branch).items()
        ],
        "loops": list(map(str, branch.loops_to)),
    }


def _refusals(branch: Branch) -> dict[KindName, str]:
    """One line for each child, however many ways its parents ended."""
    reasons: dict[KindName, list[str]] = {}
    for refusal in branch.withheld:
        reasons.setdefault(refusal.child, []).append(refusal.reason)
    return {
        child: told[0] if len(told) == 1 else "; ".join(dict.fromkeys(map(need_in, told)))
        for child, told in reasons.items()
    }


def color_of(color: int) -> str | None:
    """None for a kind that has no colour of its own."""
    return None if color == _NO_COLOR else f"#{color:06x}"


def _actors(account: Account) -> list[Data]:
    times = np.linspace(0, account.duration, WALK_POINTS)
    return [
        {
            "name": name,
            "role": role,
            "box": figure.size is not None,
            "extent": figure.extent,
            "walk": figure.feet_at(times if any(figure.velocity) else 0),
        }
        for name, role, figure in account.scene.cast
    ]
