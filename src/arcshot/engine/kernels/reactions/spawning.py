"""The `spawn` reaction: an emitter for each child volley."""

from arcshot.engine.compiler.dialect import given, kernel, resize, scramble
from arcshot.engine.kernels.births.emitters import may_launch_more, report_refusals, run_emitter
from arcshot.engine.kernels.collision.actors import aim_lift, box_of, middle_of
from arcshot.engine.kernels.collision.grid import gather_actors, sort_nearby
from arcshot.engine.kernels.collision.targeting import hunter_of, is_prey
from arcshot.engine.kernels.math.chance import Draw, chance, one_of, random_bearing
from arcshot.engine.kernels.math.frames import facing, pointed
from arcshot.engine.kernels.math.vectors import box_around, separation, unit
from arcshot.engine.kernels.motion.clocks import after
from arcshot.engine.kernels.reactions.incidents import Incident
from arcshot.engine.kernels.reactions.pulses import earlier_pulses
from arcshot.engine.kernels.storage.families import family_of_child
from arcshot.engine.kernels.voxel.shape import cube_of
from arcshot.engine.state.constants import NONE
from arcshot.engine.state.emitters import OWN_SPEED, Emitter
from arcshot.engine.state.model import Moment, ReactionRule
from arcshot.engine.state.shots import Shot
from arcshot.engine.state.world import State
from arcshot.schema import LARGEST


@kernel
def random_prey(world: State, shot: Shot, reaction: ReactionRule, key: int) -> int:
    cube, hunter = (
        cube_of(world, shot),
        hunter_of(world.model.rules[reaction.child], shot.shooter, shot.team),
    )
    around = box_around(cube.low, cube.high, reaction.spawn.retarget)
    first = kept = gather_actors(world, around)
    for index in range(first, len(world.scratch.nearby)):
        slot = world.scratch.nearby[index].actor
        if is_prey(world, slot, hunter) and separation(box_of(world.actors[slot]), around) < 0.0:
            world.scratch.nearby[kept] = world.scratch.nearby[index]
            kept += 1
    sort_nearby(world, first, kept)
    slot = NONE
    if kept > first:
        slot = world.scratch.nearby[first + one_of(world, key, Draw.TARGET, kept - first)].actor
    resize(world.scratch.nearby, first)
    return slot


@kernel
def prepare_child(
    world: State, emitter: Emitter, shot: Shot, reaction: ReactionRule, key: int
) -> None:
    spawn = reaction.spawn
    emitter.kind, emitter.look = reaction.child, shot.look if spawn.inherit_look else NONE
    emitter.family, emitter.parent, emitter.tag = (
        family_of_child(world, shot, reaction),
        shot.id,
        shot.tag,
    )
    emitter.shooter, emitter.team = shot.shooter, shot.team
    emitter.power = min(shot.power * spawn.power, LARGEST)
    emitter.target = (
        random_prey(world, shot, reaction, key) if spawn.retarget > 0.0 else shot.target
    )
    emitter.due = after(world, world.tick, spawn.delay) if spawn.delay > 0.0 else world.tick
    emitter.held_until, emitter.fired, emitter.carried, emitter.exact = 0, 0, False, False
    share = world.model.rules[reaction.child].launch.inherit_velocity
    emitter.velocity, emitter.overdue = shot.heading * (shot.speed * share), 0.0
    emitter.same_tick, emitter.announced = spawn.same_tick and world.scratch.resolving, True
    emitter.speed = (
        shot.speed * world.settings.hz if spawn.inherit_speed else given(spawn.speed, OWN_SPEED)
    )
    if emitter.speed != OWN_SPEED:
        emitter.speed += spawn.speed_jitter * chance(world, key, Draw.SPEED)
    if spawn.scatter:
        emitter.heading = random_bearing(world, key, Draw.FACING)
        emitter.frame = facing(emitter.heading, world.settings.flat)
    else:
        rolls = world.model.rules[shot.kind].launch.rolls or world.settings.flat
        emitter.heading = shot.heading
        emitter.frame = pointed(shot.frame, shot.heading, rolls or shot.path == 0.0)


@kernel
def face_target(world: State, emitter: Emitter) -> None:
    target, rule = world.actors[emitter.target], world.model.rules[emitter.kind]
    emitter.heading = unit(
        middle_of(target) + aim_lift(target, rule) - emitter.position, emitter.heading
    )
    rolls = rule.launch.rolls or world.settings.flat
    emitter.frame = pointed(emitter.frame, emitter.heading, rolls)


@kernel
def spawn_children(world: State, shot: Shot, reaction: ReactionRule, incident: Incident) -> None:
    key = scramble(scramble(shot.id, world.tick), reaction.index)
    pulses = 0
    if incident.trigger == Moment.PULSE:
        pulses = earlier_pulses(world, shot, world.model.rules[shot.kind])
    times = reaction.spawn.times
    if reaction.spawn.extra_times:
        times += one_of(world, key, Draw.TIMES, reaction.spawn.extra_times + 1)
    if world.model.rules[reaction.child].launch.count == 0:
        times = min(times, 1)  # nothing comes of any of them
    emitter = world.scratch.emitter
    for index in range(times):
        prepare_child(world, emitter, shot, reaction, scramble(key, index))
        emitter.position, emitter.normal = incident.position, incident.normal
        emitter.volley = pulses
        if reaction.spawn.aimed and emitter.target != NONE:
            face_target(world, emitter)
        refused = run_emitter(world) if may_launch_more(world) else 1
        if refused:
            report_refusals(world, refused + times - index - 1)
            return
