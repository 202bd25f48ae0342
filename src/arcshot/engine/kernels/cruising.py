"""The short way through a tick, for a pulled cube that has nothing near it.

Such shots act on one another, so each must move in its turn. But a block's moves can be drafted
together, in a loop that vectorises, and then adopted one by one. The full way gives the same bits.
"""

from arcshot.engine.jit.arithmetic import least, most
from arcshot.engine.jit.compiler import LOOP_WIDTH, block_loop, kernel, lane_kernel
from arcshot.engine.jit.storage import shot_in
from arcshot.engine.kernels.actors import anchor_of, may_strike
from arcshot.engine.kernels.blocks import is_dead
from arcshot.engine.kernels.clearance import TRUSTED, gap_to_bounds
from arcshot.engine.kernels.flight import propel
from arcshot.engine.kernels.grid import locate, overlap, sound
from arcshot.engine.kernels.guidance import fuse_at, has_fuse, pull_toward
from arcshot.engine.kernels.neighbours import is_listed, relist
from arcshot.engine.kernels.phases import MAX_SPEED
from arcshot.engine.kernels.striking import can_hit, is_armed
from arcshot.engine.kernels.terrain import room_in_terrain
from arcshot.engine.kernels.vectors import ROUNDING, UP, all_axes, along, length, magnitude
from arcshot.engine.state import DIAGONAL, FAR, LANES, NONE, PUSHED, Block, Flag, Hull, Shot, State


@block_loop
def draft_lanes(block: Block, drafts: Block, first: int, end: int, dt: float) -> None:
    """Each draft comes with its target's anchor as `aim`, and its pull as `gravity`.

    Its acceleration and least speed are never written, and so are 0.
    """
    for lane in range(first, end):
        shot, draft = shot_in(block, lane), shot_in(drafts, lane)
        anchor, start = draft.aim, shot.position
        force = pull_toward(anchor + shot.aim - start, anchor - start, draft.gravity)
        draft.heading, draft.speed, draft.max_speed = shot.heading, shot.speed, MAX_SPEED * dt
        propel(draft, force * (dt * dt), True)
        draft.position = along(start, draft.heading, draft.speed)
        draft.last_distance = length(anchor - draft.position)


@kernel
def draft_moves(world: State, block: Block) -> int:
    """Returns how many of the block's lanes have a draft."""
    if block.flies or world.sampling or world.ward_count or not world.cruisers:
        return 0
    # Not every lane is woken: a child born earlier in this tick may have to wait for the next.
    living = 0
    for index in range(block.woken_count):
        lane = block.woken[index]
        block.woken[living] = lane
        living += 0 if is_dead(shot_in(block, lane)) else 1
    block.woken_count = living
    for index in range(living):
        lane = block.woken[index]
        shot, draft = shot_in(block, lane), shot_in(world.drafts, lane)
        if shot.target != NONE:
            rule = world.rules[shot.kind]
            draft.aim = anchor_of(world.actors[shot.target], rule.homing.anchor == "feet")
            draft.gravity, draft.keep = rule.homing.pull, rule.keep
    if block.woken_count:
        # Spare lanes cost less than a loop for the remainder.
        span = (block.count - block.woken[0] + LOOP_WIDTH - 1) & -LOOP_WIDTH
        first = min(block.woken[0], LANES - span)
        draft_lanes(block, world.drafts, first, first + span, world.dt)
    return block.count


@kernel
def passes_actors(world: State, shot: Shot, draft: Shot, reach: float) -> bool:
    """For a move that ends too near an actor for a distance to settle it."""
    rule = world.rules[shot.kind]
    half = draft.heading * (0.5 * draft.speed * rule.body.look_ahead * world.hz)
    seen = Hull(draft.position + half, max(half, -half) + all_axes(reach))
    for entry in range(world.probe.first, world.probe.end):
        slot = world.grid.entries[entry]
        if overlap(world.hulls[slot], seen) and may_strike(world, shot, rule, slot):
            return False
    return True


@kernel
def finds_room(world: State, shot: Shot, draft: Shot, needed: float) -> bool:
    """Measure the shot's clearance afresh, and return whether its move can touch nothing."""
    rule, here = world.rules[shot.kind], shot.position
    gap, floor = FAR, rule.ground  # for its middle
    if world.bounded:
        gap = gap_to_bounds(world, here)
    if rule.rough:
        middle = along(here, UP, rule.radius)
        room = room_in_terrain(world.terrain, rule, middle, draft.speed, middle.y)
        gap, floor = least(gap, room.gap - DIAGONAL * rule.radius), most(floor, room.floor)
    slop = world.margin + 4.0 * ROUNDING * (magnitude(here) + needed)
    reach = slop + (rule.body.margin if rule.body.contact == "look_ahead" else 2.0 * rule.radius)
    probe = world.probe
    probe.point = here
    locate(world, probe)
    sound(world, probe)
    gap = TRUSTED * least(gap, probe.unlisted - DIAGONAL * reach) - slop
    shot.clearance = least(gap, TRUSTED * probe.nearest - DIAGONAL * reach)
    shot.floor = max(floor - rule.radius, rule.body.void)
    if gap <= needed or not keeps_height(shot, draft):
        return False
    if shot.clearance > needed or not can_hit(world, shot, rule):
        return True
    return passes_actors(world, shot, draft, reach)


@lane_kernel
def keeps_height(shot: Shot, draft: Shot) -> bool:
    return least(shot.position.y, draft.position.y) > shot.floor


@lane_kernel
def cruise(world: State, shot: Shot, draft: Shot) -> bool:
    """Adopt the drafted move, unless anything else could happen to the shot in this tick."""
    rule = world.rules[shot.kind]
    timed = world.tick >= min(shot.expires, shot.next_pulse)
    pulled = rule.cruises & (shot.target != NONE) & (shot.flags & Flag.ASTRAY == 0)
    fused = fuse_at(shot, rule, draft.last_distance) != NONE
    if timed | (not pulled) | (shot.clearance == PUSHED) or (fused and is_armed(world, shot, rule)):
        return False
    start, listed = shot.position, is_listed(world, shot)
    needed = draft.speed * (1.0 + rule.body.look_ahead * world.hz)
    shot.clearance -= world.drift
    clear = (shot.clearance > needed) & keeps_height(shot, draft) & (len(world.strays) == 0)
    if not (clear or finds_room(world, shot, draft, needed)):
        return False
    shot.position, shot.heading, shot.speed = draft.position, draft.heading, draft.speed
    shot.path, shot.clearance = shot.path + draft.speed, shot.clearance - draft.speed
    if has_fuse(rule):
        shot.last_distance = draft.last_distance
    if is_listed(world, shot):
        relist(world, shot, start, listed)
    return True
