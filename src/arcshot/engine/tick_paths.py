"""Which path through a tick each kind takes. All paths give the same bits; they differ in speed.

A quick path lists the fields that it knows. A kind that sets any other takes the general path, so
a new field works without being mentioned here.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.engine.kinds import Kind
from arcshot.engine.kinds.motion import Curve
from arcshot.engine.layout import code
from arcshot.engine.state.model import Moment
from arcshot.schema import Field, fields_of

Names = tuple[str, ...]
Kinds = NDArray[np.bool_]  # a truth value for each row of the table

_BLOCK_LOOP_MOTION = (
    *("speed", "acceleration", "acceleration_from", "acceleration_until", "gravity", "drag"),
    *("min_speed", "max_speed", "range", "far_acceleration", "far_gravity"),
    "first_tick",  # `phases.plan` makes just that tick serial
    *("turn", "turn_axis", "wave", "wave_period", "orbit", "quadratic_drag"),
)
_AIM_AND_TARGET = ("height", "height_share", "scatter", "blind_range", "acquire", "prey")
_BLOCK_LOOP_HOMING = (*_AIM_AND_TARGET, "needs_target", "turn_rate", "start", "stop")
_BLOCK_LOOP_FUSE = ("arming",)

_BATCHED_MOTION = ("speed", "drag")
_BATCHED_HOMING = (*_AIM_AND_TARGET, "needs_target", "pull", "anchor")
_BATCHED_FUSE = ("arming", "contact", "proximity", "first_distance")

# These say where, when and how many, and not which way.
_PLAIN_LAUNCH = (
    *("count", "place", "place_radius", "place_square", "lift", "max_distance", "every_muzzle"),
    *("interval", "volleys", "group", "group_limit", "group_per_shooter", "when_full"),
    *("seek_range", "seek_cone", "rolls", "aim_scatters", "aim_outside_cone"),
    *("whole_ticks", "rough_aim"),
    *("upright", "lead_window"),  # which need a fan or a lead to act
)
_ALIKE_HOMING = ("turn_rate", "start", "stop", "height", "prey")


@cache
def _compared_fields(part: str, known: Names) -> list[tuple[Names, Any]]:
    """The path and the default of each field of a part that is not among those known."""
    found = []
    waiting: list[tuple[Names, Field]] = [((part,), fields_of(Kind)[part])]
    while waiting:
        path, field = waiting.pop()
        if len(path) > 1 and path[1] in known:
            continue
        if field.part:
            waiting += [((*path, name), inner) for name, inner in fields_of(field.part).items()]
        elif field.type != Curve:  # which `patterned` stands for
            found.append((path, field.default))
    return found


def _sets_only(rules: NDArray[Any], part: str, known: Names) -> Kinds:
    """Whether every other field of a part has its default."""
    plain = np.ones(len(rules), bool)
    for path, default in _compared_fields(part, known):
        column = rules
        for name in path:
            column = column[name]
        if default is None:
            plain &= np.isnan(column)
        else:
            plain &= column == (code(default) if isinstance(default, str) else default)
    return plain


def _has_manner(rules: NDArray[Any]) -> Kinds:
    """Whether it may need the columns that homing uses."""
    fields = [rules["motion"][name] for name in ("turn", "wave", "orbit", "quadratic_drag")]
    has_manner: Kinds = np.any([*fields, rules["turns"]["size"]], axis=0)
    return has_manner


def _suits_block_loops(rules: NDArray[Any]) -> Kinds:
    motion, homing, body = rules["motion"], rules["homing"], rules["body"]
    steers = (homing["turn_rate"] != 0) | (homing["pull"] != 0)
    # The block loops would turn such a shot downward while it stands still.
    falls = (motion["gravity"] != 0) | (np.nan_to_num(motion["far_gravity"]) != 0)
    held_in_the_air = falls & (motion["max_speed"] == 0)
    acts_on_shots = rules["ordered"] | (rules["ward"]["does"] != code("nothing"))
    suits: Kinds = (
        _sets_only(rules, "motion", _BLOCK_LOOP_MOTION)
        & (_sets_only(rules, "homing", _BLOCK_LOOP_HOMING) | ~steers)
        & ~(steers & _has_manner(rules))
        & _sets_only(rules, "fuse", _BLOCK_LOOP_FUSE)
        & (body["contact"] == code("sphere"))
        & (body["void"] == -np.inf)
        & (body["length"] == 0)
        & ~(held_in_the_air | acts_on_shots | rules["pulse"]["before_move"])
    )
    return suits


def _suits_batches(rules: NDArray[Any]) -> Kinds:
    """Minecraft's cube of one size, moved by nothing but drag and a pull toward its target."""
    suits: Kinds = (
        _sets_only(rules, "motion", _BATCHED_MOTION)
        & _sets_only(rules, "homing", _BATCHED_HOMING)
        & _sets_only(rules, "fuse", _BATCHED_FUSE)
        & ~rules["patterned"]
        & np.isin(rules["body"]["contact"], [code("overlap"), code("look_ahead")])
        & (rules["body"]["growth_time"] == 0)
        & (rules["body"]["length"] == 0)
        & (rules["costly"] == 0)
    )
    return suits


def _is_born_alike(rules: NDArray[Any]) -> Kinds:
    """Whether one shot leaves as it is aimed, with nothing drawn by chance or found by search."""
    alike: Kinds = (
        _sets_only(rules, "launch", ())
        & _sets_only(rules, "homing", _ALIKE_HOMING)
        & ~(rules["serial"] | rules["patterned"])
        & (rules["lifetime_jitter"] == 0)
        & (rules["motion"]["speed"] >= 0)
        & (rules["motion"]["first_tick"] == code("full"))
        & (rules["triggers"] & (1 << Moment.PULSE | 1 << Moment.LAUNCH) == 0)
    )
    return alike


def choose_paths(rules: NDArray[Any]) -> None:
    rules["patterned"] = _has_manner(rules) | (rules["speeds"]["size"] > 0)
    rules["repeats"] = (rules["launch"]["interval"] > 0) | (rules["launch"]["volleys"] > 1)
    rules["serial"] = ~_suits_block_loops(rules)
    rules["batched"] = _suits_batches(rules)
    rules["plain_launch"] = _sets_only(rules, "launch", _PLAIN_LAUNCH)
    rules["born_alike"] = _is_born_alike(rules)
