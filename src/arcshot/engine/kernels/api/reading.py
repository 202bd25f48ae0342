"""Copying shots and events out of a world."""

from arcshot.engine.compiler.dialect import address_of, contents, copy_bytes, kernel, resize
from arcshot.engine.events import HEADER
from arcshot.engine.kernels.math.vectors import length
from arcshot.engine.kernels.motion.clocks import radius_of
from arcshot.engine.kernels.motion.detours import worked_back
from arcshot.engine.kernels.storage.blocks import (
    START,
    find,
    next_location,
    ranked,
    shot_at,
)
from arcshot.engine.kernels.storage.ranks import list_living
from arcshot.engine.kernels.storage.reports import velocity_of
from arcshot.engine.layout import U8, Array, Buffer
from arcshot.engine.requests import Bytes, Lookup, Measures, Sphere
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.world import State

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
def measure(world: State, out: Measures) -> None:
    row = 0
    for index in range(len(world.blocks)):
        block = world.blocks[index]
        for rank in range(list_living(block)):
            shot = ranked(block, rank)
            if len(out.velocities):
                out.velocities[row] = velocity_of(world, shot)
            elif len(out.previous):
                out.previous[row] = worked_back(world, shot)
            else:
                out.radii[row] = radius_of(world, shot)
            row += 1


@kernel
def locate(world: State, lookup: Lookup) -> None:
    for index in range(len(lookup.shots)):
        lookup.found[index] = find(world, lookup.shots[index]).rank != NONE


@kernel
def touching(world: State, sphere: Sphere) -> int:
    centre, radius, count = sphere.centre[0], sphere.radius[0], 0
    location = next_location(world, START)
    while location.rank != NONE:
        shot = shot_at(world, location)
        gap = length(shot.position - centre) - radius
        if gap <= world.blocks[location.block].reach and gap <= radius_of(world, shot):
            sphere.shots[count] = shot.id
            count += 1
        location = next_location(world, location)
    return count
