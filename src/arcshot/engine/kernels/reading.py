"""Copying shots and events out of a world, and shots back in."""

from arcshot.engine.events import HEADER
from arcshot.engine.jit.compiler import kernel
from arcshot.engine.jit.storage import address_of, contents, copy_bytes, resize, shot_in
from arcshot.engine.kernels.blocks import (
    START,
    compact,
    find,
    list_living,
    next_seat,
    shot_at,
    take_lane,
)
from arcshot.engine.kernels.phases import radius_of
from arcshot.engine.kernels.reports import velocity_of
from arcshot.engine.kernels.vectors import length
from arcshot.engine.layout import U8, Array, Buffer
from arcshot.engine.requests import Bytes, Columns, Lookup, Measures, Sphere
from arcshot.engine.state import LANES, NONE, State

HEADER_SIZE = HEADER.size
STREAM_COUNT = HEADER_SIZE // 8 - 1


@kernel
def streams_of(streams: Array[Buffer[U8]]) -> Array[Buffer[U8]]:
    """The log, seen as a row of byte buffers."""
    return streams


@kernel
def log_size(world: State) -> int:
    size = HEADER_SIZE
    for index in range(STREAM_COUNT):
        size += len(streams_of(address_of(world.log))[index])
    return size


@kernel
def drain(world: State, out: Bytes, starts: Array[int]) -> None:
    at = HEADER_SIZE
    for index in range(STREAM_COUNT):
        stream = streams_of(address_of(world.log))[index]
        starts[index] = at
        copy_bytes(contents(out.data), at, contents(stream), len(stream))
        at += len(stream)
        resize(stream, 0)
    starts[STREAM_COUNT] = at


@kernel
def gather(world: State, columns: Columns) -> None:
    """Copy some words of every shot into rows."""
    width, row = len(columns.words), 0
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        living = list_living(block)
        for word in range(width):
            column, at = columns.words[word] * LANES, row * width + word
            for shot in range(living):
                columns.rows[at + shot * width] = block.words[column + block.marks[shot]]
        row += living


@kernel
def clear_shots(world: State) -> None:
    for index in range(len(world.blocks)):
        world.blocks[index].dead = world.blocks[index].count
    world.alive = 0
    compact(world)


@kernel
def scatter(world: State, columns: Columns) -> None:
    """Replace every shot by rows of some of their words."""
    clear_shots(world)
    width = len(columns.words)
    for at in range(0, len(columns.rows), width):
        block = take_lane(world)
        for word in range(width):
            block.words[columns.words[word] * LANES + block.count - 1] = columns.rows[at + word]


@kernel
def measure(world: State, out: Measures) -> None:
    row = 0
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        for living in range(list_living(block)):
            shot = shot_in(block, block.marks[living])
            if len(out.velocities):
                out.velocities[row] = velocity_of(world, shot)
            else:
                out.radii[row] = radius_of(world, shot)
            row += 1


@kernel
def locate(world: State, lookup: Lookup) -> None:
    for index in range(len(lookup.shots)):
        lookup.found[index] = find(world, lookup.shots[index]).lane != NONE


@kernel
def touching(world: State, sphere: Sphere) -> int:
    centre, radius, count = sphere.centre[0], sphere.radius[0], 0
    seat = next_seat(world, START)
    while seat.lane != NONE:
        shot = shot_at(world, seat)
        gap = length(shot.position - centre) - radius
        if gap <= world.blocks[seat.block].reach and gap <= radius_of(world, shot):
            sphere.shots[count] = shot.id
            count += 1
        seat = next_seat(world, seat)
    return count
