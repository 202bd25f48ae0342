"""Orientations, and turning a heading by a limited angle."""

from math import radians, sqrt, tan

from arcshot.engine.jit.arithmetic import choose, fma
from arcshot.engine.jit.compiler import kernel, lane_kernel
from arcshot.engine.kernels.vectors import (
    FORWARD,
    RIGHT,
    UP,
    ZERO,
    Angle,
    along,
    angle,
    cross,
    dot,
    level,
    unit,
)
from arcshot.engine.layout import Vec
from arcshot.engine.state import Frame

UPRIGHT = Frame(ZERO, 1.0)
FLAT = Frame(Vec(-sqrt(0.5), 0.0, 0.0), sqrt(0.5))  # forward is +y, and yaw stays in the xy plane
OPPOSITE = tan(radians(0.1)) ** 2
VERTICAL = 1e-10  # the square of a level part too short to give a heading


@kernel
def rotate(frame: Frame, vector: Vec) -> Vec:
    twice = cross(frame.axis, vector) * 2.0
    return along(vector, twice, frame.w) + cross(frame.axis, twice)


@kernel
def compose(outer: Frame, inner: Frame) -> Frame:
    axis = along(along(cross(outer.axis, inner.axis), inner.axis, outer.w), outer.axis, inner.w)
    w = outer.w * inner.w - dot(outer.axis, inner.axis)
    shrink = 1.0 / sqrt(fma(w, w, dot(axis, axis)))
    return Frame(axis * shrink, w * shrink)


@kernel
def fanned(frame: Frame, yaw: float, pitch: float) -> Frame:
    """Turned about its up, and then about its new right."""
    across, upward = angle(0.5 * yaw), angle(-0.5 * pitch)
    frame = compose(frame, Frame(UP * across.sin, across.cos))
    return compose(frame, Frame(RIGHT * upward.sin, upward.cos))


@lane_kernel
def opposes(heading: Vec, wanted: Vec) -> bool:
    """Within 0.1° of opposite, where no way round is the shortest."""
    ahead = dot(heading, wanted)
    aside = along(wanted, heading, -ahead)
    return dot(aside, aside) < OPPOSITE * ahead * -abs(ahead)


@kernel
def turned_onto(frame: Frame, heading: Vec) -> Frame:
    """After the shortest rotation that takes its forward onto a unit heading."""
    forward = rotate(frame, FORWARD)
    if opposes(forward, heading):
        frame, forward = compose(frame, Frame(UP, 0.0)), -forward
    # Built from the halfway direction, which keeps its precision in turns near 180°.
    halfway = forward + heading
    return compose(Frame(cross(forward, halfway), 0.5 * dot(halfway, halfway)), frame)


@kernel
def facing(heading: Vec, flat: bool) -> Frame:
    """The frame with no roll."""
    if flat:
        return turned_onto(FLAT, heading)
    return turned_onto(turned_onto(UPRIGHT, unit(level(heading), FORWARD)), heading)


@kernel
def levelled(frame: Frame) -> Frame:
    forward = rotate(frame, FORWARD)
    heading = level(forward)
    if dot(heading, heading) < VERTICAL:
        heading = level(rotate(frame, UP)) * -forward.y
    return turned_onto(UPRIGHT, unit(heading, FORWARD))


@lane_kernel
def within(heading: Vec, wanted: Vec, limit: Angle) -> bool:
    ahead = dot(heading, wanted)
    aside = along(wanted, heading, -ahead)
    # Compares cotangents by their signed squares, which needs no root.
    return ahead * abs(ahead) * (limit.sin * limit.sin) >= dot(aside, aside) * (
        limit.cos * abs(limit.cos)
    )


@lane_kernel
def turned(heading: Vec, wanted: Vec, limit: Angle) -> Vec:
    """`heading` turned toward `wanted`, which must be neither zero nor opposed to it."""
    aside = along(wanted, heading, -dot(heading, wanted))
    reaches = within(heading, wanted, limit)
    shrink = 1.0 / sqrt(choose(reaches, dot(wanted, wanted), dot(aside, aside)))
    toward = choose(reaches, wanted, aside) * shrink
    result = choose(reaches, toward, along(heading * limit.cos, toward, limit.sin))
    # One Newton step back to unit length: errors would otherwise grow through a wide turn.
    return result * fma(dot(result, result), -0.5, 1.5)


@kernel
def turned_any_way(frame: Frame, heading: Vec, wanted: Vec, limit: Angle) -> Vec:
    """The same, going to the frame's right when `wanted` is straight behind."""
    if opposes(heading, wanted) and not within(heading, wanted, limit):
        right = rotate(turned_onto(frame, heading), RIGHT)
        return along(heading * limit.cos, right, limit.sin)
    return turned(heading, wanted, limit)
