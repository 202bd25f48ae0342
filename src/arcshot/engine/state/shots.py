"""Shots in flight, and the blocks that hold them."""

from enum import IntEnum
from typing import Annotated

from arcshot.engine.layout import (
    I32,
    U8,
    U16,
    U32,
    Array,
    Derived,
    Vec,
    dtype_of,
    members,
    offset_of,
)
from arcshot.engine.state.constants import FAR, NONE
from arcshot.engine.state.shapes import Frame

LANES = 256  # shots in a block
CACHE_LINE = 64  # bytes
LINE = CACHE_LINE // 4  # lanes
FEW_FALLEN = 8  # up to which the dead are quicker to drop from a block's lists one by one

# The block loops read only numbers, so a few values of a shot's columns stand for states.
UNMEASURED = -1.0  # clearance: wake it in the next tick, and measure
PUSHED = -3.0 * FAR  # clearance: a blast has spoiled the move that was predicted for it
MOVED = 2.0**62  # clearance: it has made this tick's move, and only its timers are left
EVERY_TICK = NONE  # due: the serial pass drives it, and the block loops leave it as it is
DEAD_DAMPING = 0.0  # damping: it is dead. No drag is so strong, so the flags need not be read
NEVER_STEERS = FAR * FAR  # stop_squared: a stop range that holds everything


class Flag(IntEnum):
    DEAD = 1
    ASTRAY = 2  # steers no more
    BLIND = 4  # `aim` is a place, not an offset from a target
    DEFLECTED = 8
    REPLACED = 16  # by a newer shot of its group, so it is removed in the next tick
    CREEPS = 32  # its moves are so small beside its coordinates that they are dithered
    BOUNCE = 256  # the bits from here up count bounces


class Manner(IntEnum):
    """Which loop of `kernels.patterns` a shot needs. Its stop_squared is NEVER_STEERS × this."""

    TURNS = 2  # steadily
    SWEEPS = 3  # at a rate that changes steadily
    WAVES = 4
    ORBITS = 5
    DRAGS = 6  # by the square of its speed
    ONE_BY_ONE = 7  # anything else, or several of those


MANNERS = int(max(Manner)) + 1


class Family(IntEnum):
    """The bits of a shot's `family`: what it was handed of its ancestors' hit memory."""

    NUMBER = 2**40 - 1  # of its launch, or with VOLLEY the id of a volley's first shot
    VOLLEY = 2**40
    MEMORY = 2**41 - 1  # those two, which name a shared memory
    SHARES = 2**41  # it uses that memory, whatever its kind says
    TICK = 2**42  # the bits from here up are a memory time in ticks, or 0 if it was handed none


class Shot:
    """One lane of a block. Its first 32-bit words each have a column, and the rest share a row.

    A snapshot holds every field that is not `Derived`; `phases.plan` must set those that are.
    """

    # Read in blocks where any shot has drag:
    damping: Derived[float]  # share of speed that drag leaves
    # Read when its clearance runs out:
    kind: I32
    due: Derived[I32]  # tick in which its phase changes
    # Read for every moving shot:
    position: Vec
    heading: Vec  # unit; kept at rest
    speed: float
    path: float
    clearance: Derived[float]  # how far it can go before anything could touch it,
    floor: Derived[float]  # provided that it stays above this height
    # Its current phase, copied here so that one loop moves every kind:
    min_speed: Derived[float]
    max_speed: Derived[float]
    acceleration: Derived[float]
    gravity: Derived[float]
    # Read for homing shots, and put to other uses for those with a `Manner`:
    turn_cosec_squared: Derived[float]  # of the largest turn in a tick
    turn_cos: Derived[float]
    stop_squared: Derived[float]
    target: I32
    # Read for those that aim off their target's middle, or that orbit:
    aim: Vec
    # Read when it hits or ends, and by rarer loops or by games in every frame:
    id: int
    flags: I32
    born: I32
    team: I32
    # Read only by those:
    look: I32
    launch_speed: float  # if its kind is `patterned`; negative if it left backward
    last_distance: float  # to its target
    # Read one shot at a time, and so stored side by side:
    family: int  # see `Family`
    tag: int
    expires: I32
    left_range: I32  # tick
    next_pulse: I32
    harmless_after: I32
    shooter: I32
    strikes: U32
    power: float
    pierced: I32  # hits that `body.pierce_count` has let it survive
    health: float
    frame: Frame  # at launch


# Up to the end of its last field, since a record's own size would count padding after that.
WORDS = max(offset_of(Shot, name) + dtype_of(Shot)[name].itemsize for name in members(Shot)) // 4
# The word at which each of those groups starts:
DRAGGING = offset_of(Shot, "damping") // 4
CHECKING = offset_of(Shot, "kind") // 4
MOVING = offset_of(Shot, "position") // 4
FALLING = offset_of(Shot, "gravity") // 4
TURNING = offset_of(Shot, "turn_cosec_squared") // 4
AIMING = offset_of(Shot, "aim") // 4
COLD = offset_of(Shot, "id") // 4
RARE = offset_of(Shot, "look") // 4
COLUMNS = offset_of(Shot, "family") // 4
ROW = WORDS - COLUMNS  # words


class Mould:
    """A shot as it was born, to make others like it. See `kernels.births.moulds`."""

    born: I32
    expires: I32
    due: I32
    words: Annotated[Array[U32], WORDS]


class Block:
    """Shots of neighbouring ids. A dead one keeps its lane until the block is repacked.

    Repacking also puts shots that need the same loops into the same lines.
    """

    words: Annotated[Array[U32], WORDS * LANES]  # the columns, and then the rows
    count: I32  # lanes in use, by the living and the dead
    dead: I32
    listed: I32  # entries of `by_id`, which may have dropped some of the dead
    woken_count: I32
    packed_at: I32  # tick
    due: I32  # of its soonest shot, or sooner
    last_expiry: I32  # of its longest-lived shot, or later
    reach: float  # of its largest shot
    first_row: int  # of its shots, while a column is being read
    looks_known: U16  # entries of `looks`, which reading brings up to date
    ungrouped: U16  # shots added a few at a time since it was last repacked
    # A bit for each line of lanes in which any shot does so:
    homes: U16
    aims_off: U16
    falls: U16
    creeps: U16
    has_manners: U16
    mixes_volleys: U16  # has a manner, and another kind or age than the first in its line
    groups: U8  # a bit for each `lane_group` among its shots
    warded: bool  # whether wards can act on any of its shots
    restless: bool  # whether many of its shots woke in the last tick
    drags: bool  # whether any of its shots has a `damping` but 1
    harmless: bool  # whether any of its shots strikes nothing
    vectorised: bool  # whether any lane is moved by the block loops
    shuffled: bool  # whether its lanes are out of id order
    inset: U8  # bytes from the start of its allocation
    lines_of: Annotated[Array[U16], MANNERS]  # lines again, for each `Manner`
    fallen: Annotated[Array[U8], FEW_FALLEN]  # the dead in `by_id`, unless there are more
    by_id: Annotated[Array[U8], LANES]  # its lanes, in order of id
    looks: Annotated[Array[U8], LANES]  # in that order too, since games read them every frame
    woken: Annotated[Array[U8], LANES + 8]  # with room for a last write that does not count
