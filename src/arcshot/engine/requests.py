"""What Python can ask of the kernels: the jobs, their arguments and their refusals.

Python builds a request by its fields' names, and a kernel reads the same names. They are the names
of the public methods' parameters. A column with one item applies to every row, and an optional one
may be empty. The calls of every frame skip a step, and give a request's fields as a tuple.
`kernels/python/unpacking.py` says which objects a field can be given as.
"""

from enum import IntEnum, auto
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from arcshot.engine.events import NOBODY, Sighting
from arcshot.engine.layout import I32, U8, U32, Buffer, Vec
from arcshot.engine.state.actors import Actor
from arcshot.engine.state.shapes import Frame
from arcshot.engine.state.world import MemoryEntry

WORK_PER_CALL = 200_000  # shot-ticks or so, after which a long job returns for Ctrl-C

UNSET: NDArray[Any] = np.empty(0, np.int64)
NO: NDArray[Any] = np.zeros(1, bool)
YES: NDArray[Any] = np.ones(1, bool)
_NO_ACTOR: NDArray[Any] = np.array([NOBODY], np.int64)
_NO_TAG: NDArray[Any] = np.zeros(1, np.int64)
_NO_TIME: NDArray[Any] = np.zeros(1, np.float32)
_FULL_POWER: NDArray[Any] = np.ones(1, np.float32)


class Job(IntEnum):
    # These two return twice the size of the log, plus 1 if the world needs upkeep from Python.
    STEP = auto()
    FINISH = auto()  # after BEGIN, and any amount of SHARE and HELP
    BEGIN = auto()
    SHARE = auto()
    HELP = auto()
    RUN = auto()
    TRIALS = auto()
    MOVE = auto()
    FIRE = auto()
    CHANGE = auto()
    REPLAN = auto()
    RESTORE = auto()
    REMEMBER = auto()
    LOG_SIZE = auto()
    DRAIN = auto()
    GATHER = auto()
    MEASURE = auto()
    LOCATE = auto()
    WITHIN = auto()
    CAST = auto()
    MOVE_SOLIDS = auto()
    INDEX_MOVERS = auto()
    MEASURE_BEAMS = auto()


class Refusal(IntEnum):
    """Returned instead of a result, before anything has changed: the request's field at fault."""

    FEET = -1
    ORIGINS = -2
    DIRECTIONS = -3
    ACTORS = -4
    TARGET = -5
    SHOOTER = -6
    SHOTS = -7
    POWER = -8
    SPEED = -9
    HOLD = -10
    DELAY = -11
    DAMAGE = -12
    LIFE = -13
    DISTANCE = -20
    RADIUS = -21
    SOLIDS = -22
    POSITIONS = -23


# As a job's count: take the arguments just as the caller gave them, and count their rows. After a
# negative result nothing has changed; Python then converts them, and calls again or says why not.
COUNT_ROWS = -1
UNREADY = -100  # returned, before anything has changed, for arguments that Python must convert


class Request(msgspec.Struct, kw_only=True, gc=False):
    """The arguments of a job."""


class Bytes(Request, kw_only=True):
    data: Buffer[U8]


class Moves(Request, kw_only=True):
    actors: Buffer[int]
    feet: Buffer[Vec]
    teleport: Buffer[bool]


class Launches(Request, kw_only=True):
    kind: Buffer[int]
    origins: Buffer[Vec]
    directions: Buffer[Vec]
    target: Buffer[int] = _NO_ACTOR
    shooter: Buffer[int] = _NO_ACTOR
    team: Buffer[int] = UNSET
    tag: Buffer[int] = _NO_TAG
    power: Buffer[float] = _FULL_POWER
    speed: Buffer[float] = UNSET
    hold: Buffer[float] = _NO_TIME
    delay: Buffer[float] = _NO_TIME
    exact: Buffer[bool] = NO
    together: Buffer[bool] = NO


class Outcome:
    """How a trial went."""

    ticks: int
    launched: int  # shots, children included
    peak: int  # most alive at once
    shot_ticks: int
    stopped: int  # Cause.HORIZON, Cause.BUDGET, or -1 if everything ended by itself
    # Events of each stream:
    hits: int
    grazes: int
    endings: int
    spawns: int
    notices: int
    samples: int


class Trials(Launches, kw_only=True):
    trial: Buffer[int]  # of each launch, in rising order
    seeds: Buffer[int]
    actors: Buffer[Actor]  # as every trial starts
    feet: Buffer[Vec] = UNSET  # per trial and actor
    velocities: Buffer[Vec] = UNSET  # likewise
    ticks: Buffer[int]
    budget: Buffer[int]
    outcomes: Buffer[Outcome]  # filled in


class Columns(Request, kw_only=True):
    words: Buffer[I32]
    rows: Buffer[U32]


class Measures(Request, kw_only=True):
    """One of these is filled in."""

    previous: Buffer[Vec] = UNSET  # but for the shots that have detours
    velocities: Buffer[Vec] = UNSET
    radii: Buffer[float] = UNSET


class Lookup(Request, kw_only=True):
    shots: Buffer[int]
    found: Buffer[bool]  # filled in


class Sphere(Request, kw_only=True):
    centre: Buffer[Vec]
    radius: Buffer[float]
    shots: Buffer[int]  # filled in


class Changes(Request, kw_only=True):
    shots: Buffer[int]
    kind: Buffer[int] = UNSET
    positions: Buffer[Vec] = UNSET
    life: Buffer[float] = UNSET
    directions: Buffer[Vec] = UNSET
    speed: Buffer[float] = UNSET
    target: Buffer[int] = UNSET
    shooter: Buffer[int] = UNSET
    team: Buffer[int] = UNSET
    strikes: Buffer[int] = UNSET
    tag: Buffer[int] = UNSET
    damage: Buffer[float] = UNSET
    healths: Buffer[float] = UNSET  # filled in, with `damage`
    remove: Buffer[bool] = UNSET


class MemoryEntries(Request, kw_only=True):
    entries: Buffer[MemoryEntry]


class Casts(Request, kw_only=True):
    origins: Buffer[Vec]
    directions: Buffer[Vec]
    distance: Buffer[float]
    radius: Buffer[float]
    shooter: Buffer[int]
    team: Buffer[int]
    strikes: Buffer[int]
    passes: Buffer[int]
    found: Buffer[Sighting]  # filled in


class SolidMoves(Request, kw_only=True):
    solids: Buffer[int]
    positions: Buffer[Vec]
    yaw: Buffer[float]
    rotations: Buffer[Frame]
    teleport: Buffer[bool]


class Lengths(Request, kw_only=True):
    lengths: Buffer[float]  # filled in, for each row of `State.beams`


REQUESTS: dict[Job, type[Request]] = {
    Job.TRIALS: Trials,
    Job.MOVE: Moves,
    Job.FIRE: Launches,
    Job.CHANGE: Changes,
    Job.RESTORE: Columns,
    Job.REMEMBER: MemoryEntries,
    Job.DRAIN: Bytes,
    Job.GATHER: Columns,
    Job.MEASURE: Measures,
    Job.LOCATE: Lookup,
    Job.WITHIN: Sphere,
    Job.CAST: Casts,
    Job.MOVE_SOLIDS: SolidMoves,
    Job.MEASURE_BEAMS: Lengths,
}
