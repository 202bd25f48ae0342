"""What does not change as a world runs: its settings, and its kinds as tables."""

from enum import IntEnum
from typing import Annotated, Literal, NamedTuple

from arcshot.engine.events import CHANNELS
from arcshot.engine.kinds import Kind
from arcshot.engine.layout import I32, U32, Array, Buffer
from arcshot.engine.reactions import Area, Become, Blast, Effect, Spawn, Teleport
from arcshot.engine.state.constants import MAX_MATERIALS


class Settings:
    """What the world was made with."""

    hz: float
    dt: float
    flat: bool  # two dimensions: z is always 0
    traced: bool
    thorough: bool  # sampled shots are not screened, so that tests can check screening by them
    sample_every: int
    max_shots: int
    max_log: int  # bytes of events


class Moment(IntEnum):
    """Triggers that are not endings. With the causes, they number a reaction's bits."""

    HIT = 16
    BOUNCE = 17
    PULSE = 18
    LAUNCH = 19


class CurvePoint(NamedTuple):
    age: float  # s
    value: float


class CurveSpan(NamedTuple):
    """Where a curve lies among the model's points."""

    first: I32
    size: I32


class Prepared:
    """What `motion.preparing` works out from a kind, the tick rate and the terrain."""

    __slots__ = ()

    reach: float  # its largest radius
    damping: float  # share of speed that drag leaves
    ground: float  # height at which its centre may meet endless ground
    last_mark: float  # no longer path changes its phase
    rough: bool  # whether there is any other terrain for it to meet
    turn_sin: float
    turn_cos: float
    turn_cosec_squared: float
    lifetime_ticks: I32  # without jitter
    lane_group: I32  # kinds of one group need the same block loops
    accelerates_from: I32
    accelerates_until: I32
    in_vacuum: bool  # nothing but gravity changes its speed
    tethered: bool  # it makes for a place by the actor that it follows, which `aim` holds


class Rule(Prepared, Kind, frozen=True, kw_only=True):
    """A kind's row in the kernels' table. Only the layout is used."""

    amounts: Annotated[Array[float], CHANNELS]
    falloffs: Annotated[Array[float], CHANNELS]
    summed: U32  # a bit for each channel that counts as damage
    channel_count: I32
    costly: U32  # a bit for each material that it can pay to pass
    first_reaction: I32
    reaction_count: I32
    triggers: U32  # of all its reactions
    becomes: bool  # one of them changes its kind
    speeds: CurveSpan
    turns: CurveSpan
    # Its path through a tick, from `tick_paths`:
    serial: bool  # it needs more than the block loops do, in every tick
    batched: bool  # but `voxel.batched_moves` can often do that
    plain_launch: bool  # it leaves along the direction given
    born_alike: bool  # what is fired of it differs only as `births.moulds` allows
    costs: Annotated[Array[float], MAX_MATERIALS]
    patterned: bool  # it needs `kernels.patterns`
    repeats: bool  # its launches may have more than one volley


class ReactionRule:
    """A reaction's row. `do` says which of the parts applies."""

    do: Literal["spawn", "become", "area", "blast", "teleport", "effect"]
    triggers: U32
    materials: U32
    target_layers: U32
    index: I32  # among its kind's reactions
    child: I32
    spawn: Spawn
    become: Become
    area: Area
    blast: Blast
    teleport: Teleport
    effect: Effect


class Model:
    """Changes only when the kinds or the terrain do."""

    rules: Buffer[Rule]
    reactions: Buffer[ReactionRule]
    points: Buffer[CurvePoint]
    any_batched: bool
    ordered_reach: float  # of the largest ordered kind
    ordered_core: float  # the radius of the smallest
