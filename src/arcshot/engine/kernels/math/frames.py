"""Orientations, and turning a heading by a limited angle."""

from math import radians, sqrt, tan
from typing import NamedTuple

from arcshot.engine.compiler.dialect import choose, fma, kernel, lane_kernel, most
from arcshot.engine.kernels.math.angles import Angle, angle
from arcshot.engine.kernels.math.vectors import (
    FORWARD,
    RIGHT,
    TINY,
    UP,
    ZERO,
    along,
    cross,
    dot,
    length,
    level,
    unit,
)
from arcshot.engine.layout import Vec
from arcshot.engine.state.shapes import Frame

UPRIGHT = Frame(ZERO, 1.0)
FLAT = Frame(Vec(-sqrt(0.5), 0.0, 0.0), sqrt(0.5))  # forward is +y, and yaw stays in the xy plane
OPPOSITE = tan(radians(0.1)) ** 2
VERTICAL = 1e-10  # the square of a level part too short to give a heading


@kernel
def rotate(frame: Frame, vector: Vec) -> Vec:
    # q v q* expands to v + w t + axis × t, where t = 2 axis × v.
    twice = cross(frame.axis, vector) * 2.0
    return along(vector, twice, frame.w) + cross(frame.axis, twice)


@kernel
def forward_of(frame: Frame, flat: bool) -> Vec:
    """Rounding would take a flat world's shots off their plane, and each bounce further."""
    forward = rotate(frame, FORWARD)
    return Vec(forward.x, forward.y, 0.0 if flat else forward.z)


@lane_kernel
def compose(outer: Frame, inner: Frame) -> Frame:
    axis = along(along(cross(outer.axis, inner.axis), inner.axis, outer.w), outer.axis, inner.w)
    w = outer.w * inner.w - dot(outer.axis, inner.axis)
    shrink = 1.0 / sqrt(fma(w, w, dot(axis, axis)))
    return Frame(axis * shrink, w * shrink)


@kernel
def fanned(frame: Frame, yaw: float, pitch: float) -> Frame:
    """Turned about its up, and then about its new right. Most volleys lack one turn or both."""
    if yaw != 0.0:
        across = angle(0.5 * yaw)
        frame = compose(frame, Frame(UP * across.sin, across.cos))
    if pitch != 0.0:
        upward = angle(-0.5 * pitch)
        frame = compose(frame, Frame(RIGHT * upward.sin, upward.cos))
    return frame


class Resolved(NamedTuple):
    """A vector's parts along and across a heading."""

    ahead: float
    aside: Vec


@lane_kernel
def resolved(heading: Vec, wanted: Vec) -> Resolved:
    ahead = dot(heading, wanted)
    return Resolved(ahead, along(wanted, heading, -ahead))


@lane_kernel
def squared(way: Resolved) -> float:
    return fma(way.ahead, way.ahead, dot(way.aside, way.aside))


@lane_kernel
def opposes(heading: Vec, wanted: Vec) -> bool:
    """Within 0.1° of opposite, where no way round is the shortest."""
    way = resolved(heading, wanted)
    # aside² < ahead² tan²(0.1°), where keeping the sign of `ahead` also requires it to be negative.
    return dot(way.aside, way.aside) < way.ahead * abs(way.ahead) * -OPPOSITE


@kernel
def turned_onto(frame: Frame, heading: Vec) -> Frame:
    """After the shortest rotation that takes its forward onto a unit heading."""
    forward = rotate(frame, FORWARD)
    if opposes(forward, heading):
        frame, forward = compose(frame, Frame(UP, 0.0)), -forward
    # Built from the halfway direction, which keeps its precision in turns near 180°.
    halfway = forward + heading
    return compose(Frame(cross(forward, halfway), 0.5 * dot(halfway, halfway)), frame)


@lane_kernel
def facing_in_space(heading: Vec) -> Frame:
    # Half of each angle has the tangent sin / (1 + cos), or (1 - cos) / sin.
    across, backward = length(level(heading)), heading.z < 0.0
    sin = choose(backward, across - heading.z, heading.x)
    cos = choose(backward, heading.x, across + heading.z)
    yaw = Frame(UP * choose(across > TINY, sin, 0.0), choose(across > TINY, cos, 1.0))
    return compose(yaw, Frame(RIGHT * -heading.y, 1.0 + across))


@kernel
def facing(heading: Vec, flat: bool) -> Frame:
    """The frame with no roll."""
    return turned_onto(FLAT, heading) if flat else facing_in_space(heading)


@kernel
def levelled(frame: Frame) -> Frame:
    forward = rotate(frame, FORWARD)
    heading = level(forward)
    if dot(heading, heading) < VERTICAL:
        heading = level(rotate(frame, UP)) * -forward.y
    return turned_onto(UPRIGHT, unit(heading, FORWARD))


@kernel
def pointed(frame: Frame, heading: Vec, keeps_roll: bool) -> Frame:
    """Along a unit heading. Straight up or down it has no roll to lose, and keeps its bearing."""
    if keeps_roll or dot(level(heading), level(heading)) < VERTICAL:
        return turned_onto(frame, heading)
    return facing(heading, False)


@kernel
def standing_on(frame: Frame, normal: Vec) -> Frame:
    """Levelled, and then tipped the shortest way until its up is a unit normal."""
    halfway = unit(UP + normal, FORWARD)
    return compose(Frame(cross(UP, halfway), halfway.y), levelled(frame))


@lane_kernel
def within(heading: Vec, wanted: Vec, limit: Angle) -> bool:
    way = resolved(heading, wanted)
    # The cotangent falls from 0° to 180°, so the test is ahead / aside >= cos / sin. Multiplied
    # out and squared with the signs kept, it needs no division and no root.
    ahead, aside = way.ahead * abs(way.ahead), dot(way.aside, way.aside)
    return ahead * (limit.sin * limit.sin) >= aside * (limit.cos * abs(limit.cos))


@kernel
def cosec_squared(limit: Angle) -> float:
    """As `turn_radicand` takes it. From a right angle on, everything in front is within reach."""
    return 1.0 / max(limit.sin * limit.sin, TINY) if limit.cos > 0.0 else 1.0


@lane_kernel
def turn_radicand(way: Resolved, cosec_squared: float) -> float:
    """Half of turning by an angle at most, with one root and no branch; `turn_by` is the rest.

    The new heading is a × heading + b × aside. For a turn that reaches, (a, b) is
    (ahead, 1) / |wanted|, and for one that falls short it is (cos, sin / |aside|).
    It reaches when |aside| / sin <= |wanted| and `wanted` is in front, so both factors of the right
    case are the larger of the two candidates.

    The result is less than |wanted|² only if `wanted` is within the limit of straight behind. The
    formula may be wrong there.
    """
    in_front = choose(way.ahead > 0.0, squared(way), 0.0)
    return most(in_front, dot(way.aside, way.aside) * cosec_squared)


@lane_kernel
def turn_by(heading: Vec, way: Resolved, shrink: float, cos: float) -> Vec:
    """`shrink` is 1 / √ of the `turn_radicand`."""
    return renormalised(along(heading * most(way.ahead * shrink, cos), way.aside, shrink))


@kernel
def turned_any_way(frame: Frame, heading: Vec, wanted: Vec, limit: Angle) -> Vec:
    """`heading` turned toward `wanted`, and to the frame's right when that is straight behind."""
    way = resolved(heading, wanted)
    radicand = turn_radicand(way, cosec_squared(limit))
    if radicand >= squared(way):
        return turn_by(heading, way, 1.0 / sqrt(radicand), limit.cos)
    if within(heading, wanted, limit):
        return unit(wanted, heading)
    side = unit(way.aside, ZERO)
    if opposes(heading, wanted):
        side = rotate(turned_onto(frame, heading), RIGHT)
        if heading.z == 0.0 and wanted.z == 0.0 and abs(side.z) < 0.01:
            side = Vec(side.x, side.y, 0.0)  # as in `forward_of`
    return renormalised(along(heading * limit.cos, side, limit.sin))


@lane_kernel
def renormalised(heading: Vec) -> Vec:
    """A Newton step back to unit length. A turn toward what lies behind multiplies any error."""
    return heading * fma(dot(heading, heading), -0.5, 1.5)
