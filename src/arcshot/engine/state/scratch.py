"""Working memory: each tick or job writes what it needs here afresh, and no snapshot holds it."""

from typing import Annotated, NamedTuple

from arcshot.engine.layout import I32, POINTER, Array, Buffer, Vec
from arcshot.engine.state.emitters import Emitter
from arcshot.engine.state.shapes import Box, Hull, Padded, Pith
from arcshot.engine.state.shots import Block

MAX_SHARES = 8
COUNTER_SPACING = 16  # so that no two share a cache line


class Probe:
    """A look at the actors round a point."""

    point: Vec  # first, so that a Probe can be passed as points
    first: I32  # of the entries of its cell
    end: I32
    unlisted: float  # no actor that the cell does not list is nearer than this
    nearest: float  # nor is any actor at all, at any time in this tick


class Touch(NamedTuple):
    time: float
    actor: int


class WardSphere(NamedTuple):
    """A ward, where it stood when the tick began."""

    shot: int  # its id
    centre: Vec
    radius: float


class Scratch:
    sampling: bool  # in this tick, so every shot must take the serial pass
    resolving: bool  # the serial pass is running, so a newborn can still move in this tick
    dither: float  # this tick's, from -0.5 to 0.5
    emitter: Emitter  # the one being written
    vacated: int  # places among the waiting emitters that have just fallen empty
    launches: int  # that data has asked for in this tick or call; costly ones count for more
    becoming: int  # the reaction that changes the kind of the shot being resolved, plus 1
    middles: Buffer[Padded]  # of actor n at n + 1, after a zero for no actor
    hulls: Buffer[Hull]  # around all of each actor's move in this tick
    piths: Buffer[Pith]  # those, less `rounding`
    outliers: Buffer[Hull]  # of the few actors that moved far more than the rest
    drift: float  # clearance that the rest use up in this tick
    rounding: float  # every actor's edges are rounded at least this much
    margin: float  # m kept clear of actors, for rounding
    waking: Buffer[bool]  # for each block, whether it has work for the serial pass
    nearby: Buffer[Touch]  # a stack of the results of searches for actors
    wards: Buffer[WardSphere]
    last_strike: int  # the row in the log of the latest direct hit
    refused_row: int  # of the column that a request was refused for


class Neighbour:
    block: Annotated[Block, POINTER]
    lane: int
    cell: int
    next: int


class VoxelScratch:
    """For Minecraft's model, in `kernels.voxel`."""

    neighbours: Buffer[Neighbour]
    heads: Buffer[int]  # of each bucket's list; empty until something in this tick needs it
    bounds: Buffer[Box]  # around every place that a bucket's shots have been
    range: float  # the index leaves out shots with more clearance; 0 if there is no index
    probe: Probe
    predicted: Block  # the next moves of the block being resolved


class TrialProgress:
    """Where a call that ran trials stopped, for the next to carry on."""

    current: int
    started: bool
    next_launch: int
    earlier_events: int  # that earlier trials logged
    queued: int  # so many of the first emitters are the trial's own launches, in order of time
    dequeued: int  # of those: they have fired, and keep their places so that no other need move


class Copying:
    """Neighbouring words of every shot, on their way into rows."""

    first_word: int
    width: int  # 0 while nothing is being copied
    rows: int  # their address


class Sharing:
    """How threads share a pass over the blocks. See `kernels.api.sharing`."""

    copying: Copying  # the pass is the block loops, unless it is this
    shares: int  # runs of blocks, one for each thread
    counters: Annotated[Array[int], COUNTER_SPACING * (MAX_SHARES + 2)]
