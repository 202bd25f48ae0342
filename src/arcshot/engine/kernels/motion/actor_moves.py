"""Actors' moves in a tick, and what they cost the shots' clearances."""

from math import inf

from arcshot.engine.compiler.dialect import append, kernel, least, most, resize
from arcshot.engine.kernels.collision.actors import middle_of
from arcshot.engine.kernels.collision.grid import MAX_SLACK, rebuild_grid
from arcshot.engine.kernels.math.angles import angle
from arcshot.engine.kernels.math.frames import rotate
from arcshot.engine.kernels.math.vectors import (
    FORWARD,
    ROUNDING,
    UP,
    ZERO,
    absolute,
    all_axes,
    along,
    length,
    magnitude,
)
from arcshot.engine.kernels.motion.rounding import CREEP_RATIO, added, dither_of
from arcshot.engine.layout import Vec
from arcshot.engine.state.actors import Actor
from arcshot.engine.state.constants import FAR, SHORT_PATH, SKIN
from arcshot.engine.state.shapes import Frame, Hull, Padded, Pith
from arcshot.engine.state.world import State

NOWHERE = Hull(Vec(FAR, FAR, FAR), ZERO)
OUTLIER_STRIDE = 0.5  # m: a shorter move is never worth treating apart
MAX_OUTLIERS = 8  # with more, waking every shot is cheaper
LARGEST_ROUNDING = 10.0  # m: screening takes off what it adds, so more would cost precision
HEADROOM = 0.05  # m
RISES_AHEAD = 30.0  # ticks for which a climbing actor is given room


@kernel
def veered(world: State, velocity: Vec, degrees: float) -> Vec:
    half = angle(0.5 * degrees)
    return rotate(Frame((-FORWARD if world.settings.flat else UP) * half.sin, half.cos), velocity)


@kernel
def walk(world: State, actor: Actor) -> None:
    feet, way, dt, dither = actor.feet, actor.velocity, world.settings.dt, dither_of(world.tick)
    slow = magnitude(way) * dt < CREEP_RATIO * magnitude(feet)
    x, y = added(feet.x, way.x, dt, dither, slow), added(feet.y, way.y, dt, dither, slow)
    actor.feet = Vec(x, y, added(feet.z, way.z, dt, dither, slow))
    if actor.veer != 0.0:
        actor.velocity = veered(world, actor.velocity, actor.veer)


@kernel
def single_out_outliers(world: State, threshold: float) -> float:
    """List the few actors that appeared or outran the rest, and return the rest's longest move.

    Charging every shot for one teleport would wake them all.
    """
    longest = 0.0
    for slot in range(len(world.actors)):
        actor = world.actors[slot]
        stride = length(actor.stride)
        if actor.jumped or stride > threshold:
            append(world.scratch.outliers, world.scratch.hulls[slot])
        else:
            longest = max(longest, stride)
        actor.jumped = False
    if len(world.scratch.outliers) > MAX_OUTLIERS:
        resize(world.scratch.outliers, 0)
        world.disturbed = True
    return longest


@kernel
def raise_ceiling(world: State, top: float, longest_stride: float) -> None:
    """Shots above the ceiling ignore actors, so raising it wakes them all."""
    if top + SKIN > world.ceiling or world.disturbed:
        rise = 0.0 if world.disturbed else min(top - world.ceiling, longest_stride)
        world.ceiling = top + HEADROOM + RISES_AHEAD * rise + 4.0 * ROUNDING * abs(top)
        world.disturbed = True


@kernel
def pare_hulls(world: State, rounding: float) -> None:
    """An actor lies within `rounding` of its pith, which fits a capsule better than a box does."""
    resize(world.scratch.piths, len(world.actors) + 1)
    world.scratch.rounding = rounding
    for slot in range(len(world.actors) + 1):
        middle, size = world.scratch.hulls[slot]
        world.scratch.piths[slot] = Pith(
            Padded(middle, 0.0), Padded(size - all_axes(rounding), inf)
        )


@kernel
def advance_actors(world: State) -> None:
    """Make the moves since the last tick this tick's, and work out what they cost clearances."""
    count = len(world.actors)
    resize(world.scratch.hulls, count + 1)
    resize(world.scratch.middles, count + 1)
    resize(world.scratch.outliers, 0)
    world.scratch.middles[0], world.scratch.hulls[count] = Padded(ZERO, 0.0), NOWHERE
    longest, total, top, extent, jumps = 0.0, 0.0, -FAR, world.terrain.extent, False
    rounding = LARGEST_ROUNDING
    for slot in range(count):
        actor = world.actors[slot]
        if not actor.present:
            world.scratch.hulls[slot] = NOWHERE
            continue
        if actor.walks:
            walk(world, actor)
        stride, middle = actor.feet - actor.previous, middle_of(actor)
        half = absolute(stride)
        hull = Hull(along(middle, stride, -0.5), along(actor.size, half, 0.5))
        world.scratch.hulls[slot], world.scratch.middles[slot + 1] = hull, Padded(middle, 0.0)
        actor.stride, actor.previous = stride, actor.feet
        distance, top = length(stride), most(top, hull.middle.y + hull.size.y)
        longest, total, jumps = most(longest, distance), total + distance, jumps | actor.jumped
        rounding = least(rounding, actor.rounding)
        extent = most(extent, abs(middle.x) + abs(middle.y) + abs(middle.z))
    pare_hulls(world, rounding)
    world.scratch.margin = SKIN + 4.0 * ROUNDING * (extent + longest)
    threshold = max(4.0 * total / float(max(count, 1)), OUTLIER_STRIDE)
    world.grid.slack += longest
    if jumps or world.disturbed or world.grid.slack >= MAX_SLACK * world.grid.cell:
        rebuild_grid(world)
    world.grid.current = True
    if jumps or longest > threshold:
        longest = single_out_outliers(world, threshold)
    world.scratch.drift = longest + ROUNDING * max(extent, SHORT_PATH)
    raise_ceiling(world, top, longest)
