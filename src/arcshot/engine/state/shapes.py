"""Small values that kernels pass around."""

from typing import NamedTuple

from arcshot.engine.layout import Vec


class Frame(NamedTuple):
    """An orientation, as a unit quaternion."""

    axis: Vec
    w: float


class Box(NamedTuple):
    low: Vec
    high: Vec


class Hull(NamedTuple):
    """A bounding box, in the form that is quickest to measure to."""

    middle: Vec
    size: Vec  # half of it


class Padded(NamedTuple):
    """A vector that fills a register."""

    vector: Vec
    padding: float


class Pith(NamedTuple):
    """A hull, less the rounding that all actors have."""

    middle: Padded
    size: Padded  # with infinity, so that a point's fourth word adds nothing to its distance
