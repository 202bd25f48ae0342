"""The block loops that turn homing shots."""

from math import sqrt
from typing import Annotated

from arcshot.engine.compiler.dialect import (
    block_loop,
    choose,
    contents,
    kernel,
    lane_kernel,
    outlined,
    shot_in,
    to_columns,
)
from arcshot.engine.kernels.loops.fetching import Fetcher, fetch_homing_line, fetch_more
from arcshot.engine.kernels.loops.lines import first_lane, later_lines
from arcshot.engine.kernels.loops.marks import Marks, list_marks
from arcshot.engine.kernels.math.frames import Resolved, resolved, squared, turn_by, turn_radicand
from arcshot.engine.kernels.motion.propulsion import may_turn, turn
from arcshot.engine.layout import Array, Vec
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.shapes import Padded
from arcshot.engine.state.shots import LANES, LINE, Block
from arcshot.engine.state.world import State


class Bearings:
    """Where each lane's aim point lies: a `Resolved`, in columns, and what `turn_by` needs."""

    ahead: Annotated[Array[float], LANES]
    x: Annotated[Array[float], LANES]
    y: Annotated[Array[float], LANES]
    z: Annotated[Array[float], LANES]
    shrink: Annotated[Array[float], LANES]  # 0 or NaN if the block loops are not to turn it
    behind: Annotated[Marks, LANES]


@lane_kernel
def gather_targets(block: Block, first: int, middles: Array[Padded], out: Bearings) -> None:
    for offset in range(0, LINE, 4):
        lane = first + offset
        a, b = shot_in(block, lane).target, shot_in(block, lane + 1).target
        c, d = shot_in(block, lane + 2).target, shot_in(block, lane + 3).target
        to_columns(out.x, lane, middles, a + 1, b + 1, c + 1, d + 1)


@block_loop
def sight_lanes(block: Block, first: int, count: int, out: Bearings, aims_off: bool) -> None:
    """Marks the shots whose targets are nearly straight behind them, for `turn_marked`."""
    for index in range(count):
        lane = first + index
        shot = shot_in(block, lane)
        middle = Vec(out.x[lane], out.y[lane], out.z[lane])
        aim_point = middle + shot.aim if aims_off else middle
        way = resolved(shot.heading, aim_point - shot.position)
        radicand = turn_radicand(way, shot.turn_cosec_squared)
        turns = (squared(way) >= shot.stop_squared) & (shot.speed > 0.0)
        out.x[lane], out.y[lane], out.z[lane] = way.aside.x, way.aside.y, way.aside.z
        out.ahead[lane] = way.ahead
        out.shrink[lane] = choose(turns, 1.0, 0.0) / sqrt(radicand)
        out.behind[lane] = radicand < squared(way)


@kernel
def turn_marked(world: State, block: Block, bearings: Bearings) -> None:
    for index in range(list_marks(block, bearings.behind)):
        shot = shot_in(block, block.woken[index])
        wanted = world.scratch.middles[shot.target + 1].vector + shot.aim - shot.position
        if may_turn(shot, wanted) and shot.speed > 0.0:
            turn(shot, world.model.rules[shot.kind], wanted)
        bearings.shrink[block.woken[index]] = 0.0


@block_loop
def turn_lanes(block: Block, first: int, count: int, bearings: Bearings) -> None:
    """Apart from `sight_lanes`, since the processor cannot overlap chains as long as both."""
    for index in range(count):
        lane = first + index
        shot, shrink = shot_in(block, lane), bearings.shrink[lane]
        aside = Vec(bearings.x[lane], bearings.y[lane], bearings.z[lane])
        turned = turn_by(shot.heading, Resolved(bearings.ahead[lane], aside), shrink, shot.turn_cos)
        shot.heading = choose(shrink > 0.0, turned, shot.heading)


@kernel
def steer_few(world: State, block: Block, bearings: Bearings) -> None:
    for lane in range(block.count):
        middle = world.scratch.middles[shot_in(block, lane).target + 1].vector
        bearings.x[lane], bearings.y[lane], bearings.z[lane] = middle.x, middle.y, middle.z
        sight_lanes(block, lane, 1, bearings, True)
    turn_marked(world, block, bearings)
    for lane in range(block.count):
        turn_lanes(block, lane, 1, bearings)


@outlined
def steer_lines(
    world: State, block: Block, following: Block, fetcher: Fetcher, bearings: Bearings
) -> Fetcher:
    middles = contents(world.scratch.middles)
    for lane in range(block.count, (block.count + LINE - 1) & -LINE):
        shot_in(block, lane).target = NONE
    for lane in range(LANES):
        bearings.behind[lane] = 0
    lines, unfetched = block.homes, following.homes
    while lines:
        unfetched = fetch_homing_line(following, unfetched)
        gather_targets(block, first_lane(lines), middles, bearings)
        lines = later_lines(lines)
    while unfetched:
        unfetched = fetch_homing_line(following, unfetched)
    lines = block.homes & ~block.aims_off
    while lines:
        fetcher = fetch_more(fetcher)
        sight_lanes(block, first_lane(lines), LINE, bearings, False)
        lines = later_lines(lines)
    lines = block.aims_off
    while lines:
        fetcher = fetch_more(fetcher)
        sight_lanes(block, first_lane(lines), LINE, bearings, True)
        lines = later_lines(lines)
    turn_marked(world, block, bearings)
    lines = block.homes
    while lines:
        fetcher = fetch_more(fetcher)
        turn_lanes(block, first_lane(lines), LINE, bearings)
        lines = later_lines(lines)
    return fetcher
