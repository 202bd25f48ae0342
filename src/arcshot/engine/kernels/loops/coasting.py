"""The block loops that propel and move shots."""

from typing import NamedTuple

from arcshot.engine.compiler.dialect import (
    block_loop,
    kernel,
    lane_kernel,
    least,
    outlined,
    shot_in,
)
from arcshot.engine.kernels.loops.fetching import Fetcher, fetch_more
from arcshot.engine.kernels.loops.lines import first_lane, later_lines, lines_in_use
from arcshot.engine.kernels.loops.screening import Starts
from arcshot.engine.kernels.math.vectors import ZERO
from arcshot.engine.kernels.motion.forces import wind_on
from arcshot.engine.kernels.motion.propulsion import accelerated, bend, limited
from arcshot.engine.kernels.motion.rounding import (
    creeps,
    move_ahead,
)
from arcshot.engine.layout import Vec
from arcshot.engine.state.shots import (
    LINE,
    Block,
)


class Pace(NamedTuple):
    """What a tick's moves share."""

    drift: float
    dither: float
    wind: Vec  # metres per tick


class Needs(NamedTuple):
    """What a loop allows for. Each constant set of them compiles to a loop of its own."""

    drag: bool
    wind: bool
    fall: bool
    creep: bool


PLAIN = Needs(drag=False, wind=False, fall=False, creep=False)
DRAGGED = Needs(drag=True, wind=False, fall=False, creep=False)
FALLEN = Needs(drag=False, wind=False, fall=True, creep=False)
EVERYTHING = Needs(drag=True, wind=True, fall=True, creep=True)


@block_loop
def fall_lanes(block: Block, first: int, count: int, wind: Vec, needs: Needs) -> None:
    """The first part of `propel`. With the rest in one loop, the registers would not do."""
    for index in range(count):
        shot = shot_in(block, first + index)
        # Adding -0.0 changes no float, so the compiler drops those sums.
        weight = Vec(-0.0, -shot.gravity, -0.0)
        force = weight + wind_on(shot, wind) if needs.wind else weight
        shot.speed = bend(shot, accelerated(shot, needs.drag), force)


@block_loop
def coast_lanes(
    block: Block, first: int, count: int, starts: Starts, pace: Pace, needs: Needs
) -> None:
    """Finish propelling, move, and mark the shots that something may have happened to."""
    for index in range(count):
        lane = first + index
        shot = shot_in(block, lane)
        start, path = shot.position, shot.path
        shot.speed = limited(shot, shot.speed if needs.fall else accelerated(shot, needs.drag))
        move_ahead(shot, shot.speed, pace.dither, needs.creep & creeps(shot))
        shot.clearance = shot.clearance - pace.drift - shot.speed
        wakes = least(shot.clearance, shot.position.y - shot.floor) < 0.0
        starts.x[lane], starts.y[lane], starts.z[lane] = start.x, start.y, start.z
        starts.path[lane], starts.wakes[lane] = path, wakes


@kernel
def coast_few(block: Block, starts: Starts, pace: Pace) -> None:
    for lane in range(block.count):
        fall_lanes(block, lane, 1, pace.wind, EVERYTHING)
        coast_lanes(block, lane, 1, starts, pace, EVERYTHING)


@lane_kernel
def fall_lines(block: Block, lines: int, fetcher: Fetcher, wind: Vec, needs: Needs) -> Fetcher:
    while lines:
        fetcher = fetch_more(fetcher)
        fall_lanes(block, first_lane(lines), LINE, wind, needs)
        lines = later_lines(lines)
    return fetcher


@lane_kernel
def coast_lines(
    block: Block, lines: int, fetcher: Fetcher, starts: Starts, pace: Pace, needs: Needs
) -> Fetcher:
    while lines:
        fetcher = fetch_more(fetcher)
        coast_lanes(block, first_lane(lines), LINE, starts, pace, needs)
        lines = later_lines(lines)
    return fetcher


@outlined
def coast_block(block: Block, fetcher: Fetcher, starts: Starts, pace: Pace) -> None:
    lines, creeping = lines_in_use(block), block.creeps
    falling = block.falls | creeping  # which spares a variant of the loop
    if pace.wind != ZERO:
        falling = lines
        fetcher = fall_lines(block, falling, fetcher, pace.wind, EVERYTHING)
    elif block.drags:
        fetcher = fall_lines(block, falling, fetcher, ZERO, DRAGGED)
        fetcher = coast_lines(block, lines & ~falling, fetcher, starts, pace, DRAGGED)
    else:
        fetcher = fall_lines(block, falling, fetcher, ZERO, PLAIN)
        fetcher = coast_lines(block, lines & ~falling, fetcher, starts, pace, PLAIN)
    fetcher = coast_lines(block, falling & ~creeping, fetcher, starts, pace, FALLEN)
    coast_lines(block, creeping, fetcher, starts, pace, EVERYTHING)
