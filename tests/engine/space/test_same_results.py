"""Beams, movable solids and parts, mixed: clearances, threads and snapshots change nothing."""

import numpy as np
import pytest
from engine.scenes import STREAMS
from engine.trying import kinds_of

from arcshot import InputError, Shape, Snapshot, What, World

KINDS = kinds_of(
    "motion.speed = 12; lifetime = 2",
    mine="radius = 0.3; lifetime = 2",
    rifle="motion.speed = 300; lifetime = 1; damage = 9; body.pierce_count = 1;"
    "body.costs = {wood = 0.4, glass = 2}",
    grenade="motion = {speed = 9, gravity = 10}; lifetime = 0.6;"
    "body = {terrain = 'bounce', restitution = 0.5, friction = 0.4};"
    "reactions = [{do = 'blast', radius = 5, damage = 50}]",
    laser="body = {length = 25, pierces = true, memory = 0.1}; motion.follow = 'shooter'",
    cube="body = {contact = 'box', terrain = 'slide'}; motion.speed = 20; homing.pull = 9",
)
TRACED = (What.WITHHELD, What.SUPPRESSED, What.BORN_IN_TERRAIN)


def play(seed, *, crowd=0, restoring=False, **options):
    random, size = np.random.default_rng(seed), 2 if seed % 3 == 0 else 3
    pace = [0.05, 0.4, 3][seed // 3 % 3]

    def points(count, spread=15):
        return random.uniform(-spread, spread, (count, size))

    def add_solid():
        shape = {
            "boxes": (points(2, 2), points(2, 2)),
            "mesh": (points(size, 3), [list(range(size))]),
        }
        place, material = points(1)[0], ["wood", "glass", "stone"][random.integers(3)]
        solids[world.add_solid(place, **shape, material=material)] = place

    world, solids = World(KINDS, dimensions=size, **options), {}
    world.add_ground(-15)
    arm = Shape(at=points(1, 1)[0], to=points(1, 1)[0], radius=0.4)
    actors = world.add_actors(points(12), parts={"arm": arm}, velocity=points(12, 3))
    world.fire("shot", points(crowd, 60), points(crowd))
    for tick in range(50):
        for _ in range(11 if tick == 5 else tick % 7 == 6):
            add_solid()
        if tick % 10 == 9:
            world.remove_solids(gone := random.choice(list(solids)))
            del solids[gone]
        for solid in list(solids)[tick % 2 :: 1 + seed % 2]:
            solids[solid] = solids[solid] + points(1, pace)[0]
            world.move_solids(solid, solids[solid], yaw=tick * pace * 20, teleport=tick % 13 == 0)
        owners = {"shooter": random.choice(actors, 12), "target": random.choice(actors, 12)}
        world.fire(list(KINDS) * 2, points(12), points(12), **owners)
        lasers = world.ids[world.kind_indexes == world.kind_names.index("laser")][::3]
        world.change_shots(lasers, directions=points(len(lasers)))
        world.change_actors(actors, yaw=points(12, 180)[:, 0])
        if restoring:
            saved, world = bytes(world.snapshot()), World(KINDS, dimensions=size)
            world.restore(saved)
        events = world.step()
        streams = [getattr(events, name) for name in STREAMS]
        streams[-1] = events.notices[~np.isin(events.notices["what"], TRACED)]
        yield streams, world.snapshot()


def assert_same(first, second):
    counts = np.zeros(len(STREAMS))
    for tick, ((expected, state), (got, other)) in enumerate(zip(first, second, strict=True)):
        assert all(map(np.array_equal, expected, got)), tick
        assert state.digest() == other.digest(), tick
        counts += [*map(len, got)]
    assert counts[[0, 2, 3]].min() > 10


@pytest.mark.parametrize("seed", range(9))
@pytest.mark.usefixtures("each_way_to_trace")
def test_clearances_change_nothing(seed):
    assert_same(play(seed, crowd=300), play(seed, crowd=300, trace=True))


@pytest.mark.parametrize("seed", [1, 3, 8])
def test_restoring_every_tick_changes_nothing(seed):
    assert_same(play(seed), play(seed, restoring=True))


def test_threads_change_nothing():
    assert_same(play(4, crowd=30_000, threads=1), play(4, crowd=30_000, threads=2))


@pytest.mark.parametrize(
    ("table", "field", "value"),
    [
        ("movers", "piece_count", 99),
        ("movers", "handle", 3),
        ("pieces", "material", 31),
        ("actors", "first_hitbox", 1),
        ("hitboxes", "part", 1),
        ("beams", "shot", 0),
    ],
)
def test_snapshot_whose_tables_disagree_is_refused(table, field, value):
    saved = next(state for _, state in play(1) if len(state.tables["movers"]))
    spoiled = saved.tables[table].copy()
    spoiled[field] = value
    with pytest.raises(InputError, match="damaged"):
        Snapshot.from_bytes(bytes(Snapshot(saved.summary, saved.tables | {table: spoiled})))
