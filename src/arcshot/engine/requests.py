"""What Python can ask of the kernels: the jobs, their arguments and their refusals.

An argument with one item applies to every row, and an optional one may be empty.
"""

from enum import IntEnum, auto

from arcshot.engine.layout import I32, U8, U32, Buffer, Vec
from arcshot.engine.state import Actor, Recollection


class Job(IntEnum):
    # These two return twice the size of the log, plus 1 if Python has chores to do.
    STEP = auto()
    FINISH = auto()  # after BEGIN, and any amount of SHARE and HELP
    BEGIN = auto()
    SHARE = auto()
    HELP = auto()
    RUN = auto()
    TRIALS = auto()
    MOVE = auto()
    FIRE = auto()
    ALTER = auto()
    REPLAN = auto()
    RESTORE = auto()
    REMEMBER = auto()
    LOG_SIZE = auto()
    DRAIN = auto()
    GATHER = auto()
    MEASURE = auto()
    LOCATE = auto()
    WITHIN = auto()


class Refusal(IntEnum):
    """Returned instead of a result, before anything has changed: the argument at fault."""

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


WORK_PER_CALL = 200_000  # shot-ticks or so, after which a long job returns for Ctrl-C


class Bytes:
    data: Buffer[U8]


class Moves:
    actors: Buffer[int]
    feet: Buffer[Vec]
    teleport: Buffer[bool]


class Launches:
    kinds: Buffer[int]
    origins: Buffer[Vec]
    directions: Buffer[Vec]
    targets: Buffer[int]
    shooters: Buffer[int]
    teams: Buffer[int]  # optional
    tags: Buffer[int]
    powers: Buffer[float]
    speeds: Buffer[float]  # optional
    holds: Buffer[float]
    delays: Buffer[float]
    exact: Buffer[bool]
    together: Buffer[bool]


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


class Trials(Launches):
    owners: Buffer[int]  # the trial of each launch, in rising order
    seeds: Buffer[int]
    cast: Buffer[Actor]  # as every trial starts
    feet: Buffer[Vec]  # optional: per trial and actor
    velocities: Buffer[Vec]  # likewise
    limits: Buffer[int]  # ticks, then shots
    outcomes: Buffer[Outcome]


class Columns:
    words: Buffer[I32]
    rows: Buffer[U32]


class Measures:
    velocities: Buffer[Vec]  # optional
    radii: Buffer[float]  # optional


class Lookup:
    shots: Buffer[int]
    found: Buffer[bool]


class Sphere:
    centre: Buffer[Vec]
    radius: Buffer[float]
    shots: Buffer[int]


class Changes:
    shots: Buffer[int]
    # All optional:
    kinds: Buffer[int]
    directions: Buffer[Vec]
    speeds: Buffer[float]
    targets: Buffer[int]
    shooters: Buffer[int]
    teams: Buffer[int]
    strikes: Buffer[int]
    tags: Buffer[int]
    damages: Buffer[float]
    healths: Buffer[float]  # filled in, with `damages`
    remove: Buffer[bool]


class Recollections:
    entries: Buffer[Recollection]
