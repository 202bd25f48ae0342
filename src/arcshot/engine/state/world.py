"""A whole world, as kernels see it."""

from typing import Annotated, NamedTuple

from arcshot.engine.events import Birth, Ending, Hit, Notice, Sample
from arcshot.engine.layout import I32, POINTER, Array, Buffer, Vec
from arcshot.engine.state.actors import Actor, Grid, Hitbox, Lineup
from arcshot.engine.state.constants import GROUPS
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.state.model import Model, Settings
from arcshot.engine.state.scratch import Scratch, Sharing, TrialProgress, VoxelScratch
from arcshot.engine.state.shapes import Box
from arcshot.engine.state.shots import Block, Mould
from arcshot.engine.state.terrain import Terrain


class MemoryEntry:
    owner: int  # a shot's id, or the complement of a family's MEMORY bits
    actor: int  # a handle; 0 in an empty entry
    until: int


class Memory:
    """An open-addressed hash table."""

    entries: Buffer[MemoryEntry]
    spare: Buffer[MemoryEntry]
    count: int


class Beam:
    shot: int  # its id
    axis: Vec  # the way it lay when it was last swept


class Detour(NamedTuple):
    """Where a shot was before its last move. See `motion.detours`."""

    shot: int
    previous: Vec
    overrides: bool  # any earlier record of the shot; else the first stands


class Log:
    hits: Buffer[Hit]
    grazes: Buffer[Hit]
    endings: Buffer[Ending]
    spawns: Buffer[Birth]
    notices: Buffer[Notice]
    samples: Buffer[Sample]


class State:
    settings: Settings
    model: Model

    # What a snapshot holds:
    tick: I32
    seed: int
    next_id: int
    next_family: int
    bounds: Box
    wind: Vec  # m/s
    terrain: Terrain
    blocks: Buffer[Annotated[Block, POINTER]]
    actors: Buffer[Actor]
    emitters: Buffer[Emitter]
    memory: Memory
    hitboxes: Buffer[Hitbox]
    beams: Buffer[Beam]  # in order of id

    # What waits for Python:
    log: Log
    detours: Buffer[Detour]  # since the last tick began
    refused: int  # times that the budget has kept shots from launching

    # Tallies and indexes, which follow from the state and are kept from tick to tick:
    alive: int
    allowance: int  # births still permitted
    deaths: int  # since blocks were last compacted
    untidy: bool  # they should be again
    spare_blocks: Buffer[Annotated[Block, POINTER]]
    moulds: Buffer[Mould]
    mould_numbers: Buffer[I32]  # two for each kind: its place in `moulds` plus 1, or 0
    group_sizes: Annotated[Array[I32], GROUPS]
    ward_count: int
    memory_limit: int  # entries at which to ask for the stale ones to be dropped
    reported: Memory  # suppressed hits that a trace has told of
    grid: Grid
    ceiling: float  # above every actor
    bounded: bool
    disturbed: bool  # no clearance can be trusted
    departures: bool  # shots may refer to actors that have been removed
    arrivals: bool  # some actor is to be teleported
    any_armed: bool

    scratch: Scratch
    lineup: Lineup
    voxel: VoxelScratch
    trials: TrialProgress
    sharing: Sharing
    rehearsal: Block  # where a throw is tried out
