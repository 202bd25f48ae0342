"""The request to fire."""

from typing import Annotated, NamedTuple

from arcshot.engine.compiler.dialect import (
    block_loop,
    kernel,
    lane_kernel,
    outlined,
    pick,
    scratch,
    ticks_in,
)
from arcshot.engine.events import NOBODY
from arcshot.engine.kernels.api.checks import check_launches
from arcshot.engine.kernels.births.emitters import report_refusals, run_emitter
from arcshot.engine.kernels.births.moulds import cast_shot, has_mould, take_mould
from arcshot.engine.kernels.collision.actors import slot_of
from arcshot.engine.kernels.math.frames import facing, facing_in_space
from arcshot.engine.kernels.math.vectors import FORWARD, ZERO, length, unit
from arcshot.engine.kernels.storage.blocks import (
    newest_shot,
    ranked,
    room_in_last_block,
    take_lanes,
)
from arcshot.engine.kernels.storage.grouping import list_by_group
from arcshot.engine.layout import U8, Array, Vec
from arcshot.engine.requests import Launches
from arcshot.engine.state.constants import NEVER, NONE
from arcshot.engine.state.emitters import OWN_SPEED, Emitter
from arcshot.engine.state.shapes import Frame
from arcshot.engine.state.shots import LANES, Family
from arcshot.engine.state.world import State


class Aim(NamedTuple):
    heading: Vec
    frame: Frame


class Aims:
    """The headings and frames of some rows of a request."""

    headings: Annotated[Array[Vec], LANES]
    axes: Annotated[Array[Vec], LANES]
    ws: Annotated[Array[float], LANES]


@block_loop
def aim_in_space(aims: Aims, count: int) -> None:
    """Each row is one long chain of roots and divisions, so rows are best done side by side."""
    for index in range(count):
        direction = aims.headings[index]
        size = length(direction)  # which `check_launches` has found not to be zero
        heading = Vec(direction.x / size, direction.y / size, direction.z / size)
        aims.headings[index] = heading
        aims.axes[index], aims.ws[index] = facing_in_space(heading)


@kernel
def aim_rows(world: State, launches: Launches, first: int, count: int, aims: Aims) -> None:
    for index in range(count):
        aims.headings[index] = pick(launches.directions, first + index)
    if not world.settings.flat:
        aim_in_space(aims, count)
        return
    for index in range(count):
        aims.headings[index] = unit(aims.headings[index], FORWARD)
        aims.axes[index], aims.ws[index] = facing(aims.headings[index], True)


@lane_kernel
def read_row(world: State, launches: Launches, row: int, aim: Aim, emitter: Emitter) -> None:
    """Who fires what, from where and which way."""
    emitter.kind, emitter.look = pick(launches.kind, row), NONE
    emitter.tag, emitter.power = pick(launches.tag, row), pick(launches.power, row)
    emitter.family, emitter.parent = world.next_family & Family.NUMBER, NOBODY
    if not launches.together[0]:
        world.next_family += 1
    emitter.target = slot_of(pick(launches.target, row))
    emitter.shooter, emitter.team = slot_of(pick(launches.shooter, row)), 0
    emitter.position, emitter.normal = pick(launches.origins, row), ZERO
    emitter.heading, emitter.frame = aim
    if emitter.shooter != NONE:
        emitter.team = world.actors[emitter.shooter].team
        world.actors[emitter.shooter].facing = aim.heading
    if len(launches.team):
        emitter.team = pick(launches.team, row)
    emitter.speed = pick(launches.speed, row) if len(launches.speed) else OWN_SPEED


@outlined
def launch(world: State, launches: Launches, row: int, aim: Aim) -> None:
    emitter, hz = world.scratch.emitter, world.settings.hz
    read_row(world, launches, row, aim, emitter)
    delay, hold = pick(launches.delay, row), pick(launches.hold, row)
    emitter.due, emitter.held_until = world.tick, world.tick
    if delay + hold > 0.0:
        emitter.due = min(world.tick + ticks_in(delay, hz), NEVER)
        emitter.held_until = min(emitter.due + ticks_in(hold, hz), NEVER)
    emitter.fired, emitter.volley, emitter.exact = 0, 0, launches.exact[0]
    emitter.velocity, emitter.overdue = ZERO, 0.0
    emitter.carried, emitter.same_tick, emitter.announced = False, False, False
    refused = run_emitter(world)
    if refused:
        report_refusals(world, refused)


@lane_kernel
def aim_at(aims: Aims, index: int) -> Aim:
    return Aim(aims.headings[index], Frame(aims.axes[index], aims.ws[index]))


@lane_kernel
def count_moulded(
    world: State, launches: Launches, first: int, most: int, groups: Array[U8]
) -> int:
    """How many rows in a run from `first` have moulds. Notes the group of each."""
    for index in range(most):
        kind = pick(launches.kind, first + index)
        if not has_mould(world, kind, pick(launches.target, first + index) != NOBODY):
            return index
        groups[index] = world.model.rules[kind].lane_group
    return most


@outlined
def cast_rows(
    world: State, launches: Launches, first: int, count: int, aims: Aims, index: int
) -> int:
    """Make the shots of rows from `first` for as long as they have moulds, and return how many."""
    groups: Array[U8] = scratch()
    count = min(count, min(world.allowance, room_in_last_block(world)))
    count = count_moulded(world, launches, first, count, groups)
    if count <= 0:
        return 0
    block = take_lanes(world, count)
    list_by_group(block, count, groups)
    world.allowance -= count
    emitter: Emitter = scratch()
    for row in range(count):
        read_row(world, launches, first + row, aim_at(aims, index + row), emitter)
        cast_shot(world, emitter, ranked(block, block.listed - count + row))
    return count


@kernel
def launch_batch(world: State, launches: Launches, first: int, count: int, aims: Aims) -> None:
    is_prompt = len(launches.delay) == 1 and launches.delay[0] == 0.0
    may_cast = is_prompt and not world.settings.traced  # a trace tells of each birth
    index = 0
    while index < count:
        row, next_id = first + index, world.next_id
        cast = cast_rows(world, launches, row, count - index, aims, index) if may_cast else 0
        if cast == 0:
            launch(world, launches, row, aim_at(aims, index))
            is_alike = world.model.rules[pick(launches.kind, row)].born_alike
            if may_cast and is_alike and world.next_id > next_id:
                take_mould(world, newest_shot(world))
        index += max(cast, 1)


@kernel
def launch_rows(world: State, launches: Launches, start: int, end: int) -> None:
    aims: Aims = scratch()
    while start < end:
        count = min(end - start, room_in_last_block(world))  # so that a batch can fill a block
        aim_rows(world, launches, start, count, aims)
        launch_batch(world, launches, start, count, aims)
        start += count


@kernel
def fire(world: State, launches: Launches, count: int) -> int:
    """Returns the number of shots born."""
    refusal, first = check_launches(world, launches), world.next_id
    if refusal:
        return refusal
    launch_rows(world, launches, 0, count)
    world.next_family += 1
    return world.next_id - first
