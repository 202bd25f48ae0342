"""Each call of a World."""

import copy
import warnings

import numpy as np
import pytest
from engine.trying import AHEAD, MUZZLE, ball, endings, fired, kinds_of, near, notices, world_of

from arcshot import MATERIALS, BudgetWarning, Cause, InputError, StaleHandleError, What, World

BOLT = "motion.speed = 10; damage = 3"


def test_arrays_describe_the_shots_in_order_of_id():
    world = world_of(BOLT, big="radius = 2; motion.speed = 5; lifetime = 0.2")
    ids = world.fire(
        ["shot", "big", "shot"], [(0, 0, 0), (1, 0, 0), (2, 0, 0)], (0, 0, 7), tag=[7, 8, 2**62]
    )
    world.step()
    assert (len(world), world.tick, world.hz, world.dimensions) == (3, 1, 10, 3)
    assert world.ids.tolist() == ids.tolist() == [0, 1, 2]
    assert [world.kind_names[index] for index in world.kind_indexes] == ["shot", "big", "shot"]
    assert world.positions == near([(0, 0, 1), (1, 0, 0.5), (2, 0, 1)])
    assert world.velocities[:, 2] == near([10, 5, 10])
    assert world.radii == near([0.1, 2, 0.1])
    world.step()
    assert world.tags.tolist() == [7, 2**62]
    assert world.in_flight([0, 1, 2, 3, -1]).tolist() == [True, False, True, False, False]


def test_empty_batches_and_an_empty_world():
    world, none = world_of(BOLT), np.empty((0, 3))
    assert world.fire("shot", none, AHEAD).shape == world.fire([], MUZZLE, AHEAD).shape == (0,)
    assert world.add_actors(none).shape == world.shots_within(MUZZLE, 9).shape == (0,)
    world.move_actors([], [])
    world.change_actors([], team=1)
    world.remove_actors([])
    world.change_shots([], team=1)
    world.remove_shots([])
    world.add_boxes(none, none)
    world.add_slope((0, 0, 0), none)
    world.add_mesh(none, np.empty((0, 3), int))
    assert world.positions.shape == world.velocities.shape == (0, 3)
    assert len(world.step().hits) == 0
    assert world


def test_any_array_like_is_taken():
    world = world_of(BOLT)
    origins = np.arange(24.0).reshape(3, 8).T[::2]
    world.fire(np.int8(0), origins, np.array(AHEAD, ">i2"), tag=range(4), power=np.float16(2))
    assert world.positions == near(origins)


def test_hit_says_who_hit_whom_with_what():
    world = world_of(BOLT)
    shooter, victim = ball(world, MUZZLE), ball(world, (0, 1, 3), guarding=True)
    world.fire("shot", (9, 9, 9), AHEAD)
    (shot,) = world.fire("shot", MUZZLE, AHEAD, shooter=shooter, tag=-5)
    events = world.run(5)
    (hit,), (ending,) = events.hits, events.endings
    assert (hit.shot, hit.tick, hit.tag, hit.damage, hit.reaction) == (shot, 3, -5, 3, -1)
    assert (hit.actor, hit.shooter, hit.guarded) == (victim, shooter, True)
    assert world.actor_indexes(victim).tolist() == [hit.actor_index] == [1]
    assert [*hit.position, *hit.velocity] == near([0, 1, 2.5, 0, 0, 10])
    assert (ending.shot, ending.actor, ending.tag, ending.age) == (shot, victim, -5, 3)
    assert [ending.path, ending.radius] == near([2.5, 0.1])
    assert repr(events).startswith("Events(1 hits, 0 grazes, 1 endings")


def test_events_belong_to_the_caller():
    world = world_of("lifetime = 0")
    kept = []
    for _ in range(3):
        world.fire("shot", MUZZLE, AHEAD)
        kept.append(world.step().endings)
    del world
    assert [one["shot"].tolist() for one in kept] == [[0], [1], [2]]


def test_team_replaces_the_shooters():
    world = world_of(BOLT)
    shooter, _ = ball(world, MUZZLE, team=1), ball(world, (0, 1, 3), team=2)
    shots = world.fire("shot", MUZZLE, AHEAD, shooter=shooter, team=[2, 1, 0])
    assert world.run(5).hits["shot"].tolist() == shots[1:].tolist()


def test_exact_ignores_the_launch_and_speed_replaces_the_kinds():
    world = world_of(BOLT + "; launch = {count = 5, yaw = 90, place = 'raised'}")
    world.fire("shot", MUZZLE, AHEAD, exact=True, speed=4)
    assert np.concatenate([world.positions, world.velocities]) == near([MUZZLE, (0, 0, 4)])


def test_launches_together_share_their_memory():
    for together, hits in ((False, 2), (True, 1)):
        world = world_of(BOLT + "; body.shared_memory = true")
        ball(world, (0, 1, 3))
        world.fire("shot", [MUZZLE, MUZZLE], AHEAD, together=together)
        assert len(world.run(5).hits) == hits


def test_held_and_delayed_fire_moves_with_the_shooter():
    world = world_of("launch.interval = 0.2")
    shooter = ball(world, MUZZLE, velocity=(10, 0, 0))
    assert len(world.fire("shot", MUZZLE, AHEAD, shooter=shooter, delay=0.3, hold=0.5)) == 0
    spawns = world.run(20).spawns
    assert spawns["tick"].tolist() == [3, 5, 7]
    assert spawns["position"][:, 0] == near([3, 5, 7])


@pytest.mark.parametrize("stop", [World.cease_fire, World.remove_actors])
def test_held_fire_can_be_stopped_without_stopping_children(stop):
    spawn = "reactions = [{do = 'spawn', kind = 'child', delay = 1}]"
    world = world_of(f"lifetime = 0; launch.interval = 0.2; {spawn}", child="body.strikes = false")
    shooters = world.add_actors([(9, 0, 0), (-9, 0, 0)])
    world.fire("shot", MUZZLE, AHEAD, shooter=shooters, hold=0.7, tag=[0, 1])
    world.run(3)
    stop(world, shooters[0])
    spawns = world.run(30).spawns
    assert sorted(spawns[["tag", "kind"]].tolist()) == [(0, 1)] * 2 + [(1, 0)] * 2 + [(1, 1)] * 4


def test_shot_that_grazed_an_actor_spares_it_even_once_it_is_solid():
    world = fired("")
    actor = ball(world, MUZZLE, sensor=True)
    assert len(world.step().grazes) == 1
    world.change_actors(actor, sensor=False)
    later = world.fire("shot", MUZZLE, AHEAD)
    assert world.step().hits["shot"].tolist() == later.tolist()


def test_actor_shapes():
    world = world_of(BOLT + "; radius = 0")
    world.add_actors((0, 0, 5), radius=1, height=4)
    world.add_actors((10, 0, 5), size=(2, 4, 6))
    world.fire("shot", [(0, 2, 0), (0, 3.8, 0), (0, 4.1, 0), (10.9, 3.9, 0), (11.1, 2, 0)], AHEAD)
    hits = np.sort(world.run(9).hits, order="shot")
    assert hits["shot"].tolist() == [0, 1, 3]
    assert hits["position"][:, 2] == near([4, 4.4, 2])


@pytest.mark.parametrize(("teleport", "hits"), [(False, 1), (True, 0)])
def test_moving_actor_is_hit_by_what_it_crosses_unless_it_teleports(teleport, hits):
    world = fired("")
    actor = world.add_actors((-50, 0, 0))
    world.run(3)
    world.move_actors(actor, (50, 0, 0), teleport=teleport)
    assert len(world.step().hits) == hits
    assert world.actor_positions(actor) == near([(50, 0, 0)])


def test_walker_veers_to_the_right():
    world = world_of("")
    actor = world.add_actors((0, 0, 0), velocity=(0, 0, 10), veer=900)
    world.run(2)
    assert world.actor_positions(actor) == near([(1, 0, 1)])
    world.change_actors(actor, velocity=(0, 0, 0))
    world.run(2)
    assert world.actor_positions(actor) == near([(1, 0, 1)])


@pytest.mark.parametrize(
    ("off", "on"), [({"layers": ()}, {"layers": "new"}), ({"team": 1}, {"team": 2})]
)
def test_actor_changes_apply_from_the_next_tick(off, on):
    world = world_of("")
    actor = ball(world, MUZZLE)
    world.change_actors(actor, **off)
    world.fire("shot", MUZZLE, AHEAD, team=1)
    assert len(world.run(3).hits) == 0
    world.change_actors(actor, guarding=True, **on)
    assert world.step().hits["guarded"].tolist() == [True]


def test_sensor_reports_each_shot_once_and_stops_none():
    world = world_of(BOLT + "; launch.count = 2; body = {shared_memory = true, memory = 0}")
    sensor = ball(world, (0, 1, 6), radius=3, sensor=True)
    world.fire("shot", MUZZLE, AHEAD)
    events = world.run(15)
    assert events.grazes[["shot", "tick", "actor"]].tolist() == [(0, 3, sensor), (1, 3, sensor)]
    assert (len(events.hits), len(world)) == (0, 2)


def test_armed_actor_shoots_down_the_nearest_hostile_shot():
    world = world_of("body.health = 3", hard="")
    guard = ball(world, MUZZLE, team=1)
    world.arm_actors(guard, reach=5, damage=2, interval=0.3)
    places = [(0, 1, z) for z in (4, 3, 2, 1, 6)]
    world.fire(["shot", "shot", "shot", "hard", "shot"], places, AHEAD, team=[2, 2, 1, 2, 2])
    events = world.run(30)
    assert events.endings[["shot", "tick"]].tolist() == [(1, 4), (0, 10)]
    assert set(notices(events, What.DAMAGED)["actor"]) == {guard}


def test_armed_actor_misses_as_often_as_told():
    world = fired("lifetime = inf; body.health = 1e6")
    world.arm_actors(ball(world, (0, 1, 2)), reach=5, damage=1, interval=0, accuracy=0.25)
    assert 220 < len(world.run(1000).notices) < 280


def test_removed_actors_index_is_used_again_but_not_its_handle():
    world = world_of(BOLT + "; homing.turn_rate = 900")
    old, other = world.add_actors([(0, 0, 50), (30, 0, 0)])
    world.fire("shot", (0, 0.9, 0), AHEAD, target=old)
    world.remove_actors(old)
    world.step()
    (new,) = world.add_actors((-9, 0, 0))
    assert world.actors.tolist() == [new, other] and new != old
    assert world.actor_indexes(new).tolist() == [0]
    world.step()
    assert world.velocities == near([(0, 0, 10)])
    with pytest.raises(StaleHandleError, match=str(old)):
        world.move_actors(old, MUZZLE)


def test_each_shape_of_terrain_and_clearing_it():
    world = world_of("motion.speed = 100; radius = 0")
    world.add_ground(-2, "swamp")
    world.add_slope((0, 5, 0), (0, -3, 0), "stone")
    world.add_boxes((4, 2, 1), (3, 0, -1), "wood")
    world.add_mesh([(-1, 0, 6), (1, 0, 6), (0, 3, 6)], [(0, 1, 2)], "metal")
    directions = [(0, -1, 0), (0, 1, 0), (1, 0, 0), AHEAD]
    world.fire("shot", MUZZLE, directions)
    ended = world.step().endings
    assert [MATERIALS[one] for one in ended["material"]] == ["swamp", "stone", "wood", "metal"]
    assert ended["position"] == near([(0, -2, 0), (0, 5, 0), (3, 1, 0), (0, 1, 6)])
    world.clear_terrain()
    world.fire("shot", MUZZLE, directions)
    assert endings(world.step()) == []


def test_terrain_and_bounds_apply_to_shots_already_in_flight():
    world = world_of(BOLT)
    world.fire("shot", MUZZLE, [AHEAD, (1, 0, 0)])
    world.run(3)
    world.add_boxes((-1, 0, 4.5), (1, 2, 5))
    assert endings(world.run(2)) == [("terrain", 5)]
    world.set_bounds((-9, -9, -9), (6.5, 9, 9))
    assert endings(world.run(9)) == [("bounds", 7)]


def test_shots_within_counts_their_radii():
    world = world_of("radius = 0.1", big="radius = 2")
    world.fire(["shot", "shot", "big", "big"], [(0, 0, z) for z in (3, 3.2, 4.9, 5.1)], AHEAD)
    assert world.shots_within((0, 0, 0), 3).tolist() == [0, 2]


def test_removed_shot_ends_without_reactions():
    world = fired("launch.count = 2; reactions = [{do = 'spawn', kind = 'shot'}]")
    world.remove_shots([0, 0])
    assert world.ids.tolist() == [1]
    assert endings(world.step()) == [("removed", 0)]


def test_shot_without_health_cannot_be_damaged():
    world = fired("")
    world.damage_shots(0, 1e9)
    assert len(world) == 1


def test_parry_changes_direction_owner_and_kind():
    world = world_of(BOLT + "; lifetime = 0.4", returned="damage = 50; lifetime = 0.3")
    boss, player = ball(world, MUZZLE, team=1), ball(world, (0, 1, 4), team=2)
    shots = world.fire("shot", MUZZLE, AHEAD, shooter=boss)
    world.run(3)
    world.change_shots(shots, directions=(0, 0, -1), shooter=player, kind="returned", tag=9)
    assert world.velocities == near([(0, 0, -10)])
    hits = world.run(9).hits[["tick", "actor", "shooter", "damage", "tag"]]
    assert hits.tolist() == [(6, boss, player, 50, 9)]


@pytest.mark.parametrize(
    ("change", "victim"),
    [({}, 0), ({"team": 1}, 1), ({"strikes": "far"}, 1), ({"target": 2}, 2), ({"speed": 0}, None)],
)
def test_each_change_to_a_shot(change, victim):
    world = fired(BOLT + "; homing.turn_rate = 900")
    actors = [
        ball(world, (0, 1, 5), team=1),
        ball(world, (0, 1, 9), layers="far"),
        ball(world, (9, 1, 0)),
    ]
    world.step()
    world.change_shots(
        0, **{name: actors[value] if name == "target" else value for name, value in change.items()}
    )
    assert world.run(20).hits["actor_index"].tolist() == ([] if victim is None else [victim])


def test_kinds_can_be_swapped_in_a_running_world():
    world = fired(BOLT)
    world.run(2)
    world.set_kinds(kinds_of("motion.gravity = 10; radius = 1", added="motion.speed = 1"))
    world.fire("added", MUZZLE, AHEAD)
    world.step()
    assert world.kind_names == ("shot", "added")
    assert world.velocities == near([(0, -1, 10), (0, 0, 1)])
    assert world.radii == near([1, 0.1])


def test_budget_is_reported_and_frees_up():
    world = World(kinds_of("launch.count = 4; lifetime = 0"), max_shots=10)
    assert len(world.fire("shot", [MUZZLE] * 3, AHEAD)) == 8
    with pytest.warns(BudgetWarning, match="max_shots=10") as caught:
        events = world.step()
    assert notices(events, What.BUDGET)["value"].tolist() == [4]
    assert caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        assert len(world.fire("shot", [MUZZLE] * 2, AHEAD)) == 8
        world.step()


@pytest.mark.parametrize("same_tick", ["true", "false"])
def test_endless_chain_stops_at_the_budget(same_tick):
    spawn = f"{{do = 'spawn', kind = 'shot', times = 2, same_tick = {same_tick}}}"
    world = World(kinds_of(f"lifetime = 0; reactions = [{spawn}]"), max_shots=1000)
    world.fire("shot", MUZZLE, AHEAD)
    with pytest.warns(BudgetWarning):
        events = world.run(20)
    assert len(notices(events, What.BUDGET)) and len(world) <= 1000


def test_trace_samples_and_explains():
    world = World(kinds_of(BOLT + "; body.pierces = true"), 10, trace=True, sample_every=2)
    world.add_ground()
    ball(world, (0, 1, 3), radius=1.5)
    world.fire("shot", [MUZZLE, (9, 0.04, 0)], AHEAD)
    events = world.run(6)
    assert events.samples["position"][:, 2] == near([2, 4, 6])
    assert notices(events, What.SUPPRESSED)["tick"].tolist() == [3]
    assert notices(events, What.BORN_IN_TERRAIN)["value"] == near([0.06])


def test_trials_match_fresh_worlds_and_leave_the_world_alone():
    kinds = kinds_of(BOLT + "; lifetime = 1; launch = {count = 9, yaw_jitter = 40}")
    seeds, feet = [5, 6, 7], np.array([[(0, 0, 3)], [(0, 0, 5)], [(0, 0, 90)]])
    world, done = World(kinds), []
    world.add_actors((0, 0, 0))
    world.remove_shots(world.fire("shot", MUZZLE, AHEAD)[0])
    before = world.state_hash()
    results = world.trials("shot", MUZZLE, AHEAD, seeds=seeds, feet=feet, progress=done.append)
    assert (world.state_hash(), done[-1]) == (before, 3)
    assert endings(world.take_events()) == [("removed", 0)]
    for trial, seed in enumerate(seeds):
        fresh = World(kinds, seed=seed)
        fresh.add_actors(feet[trial])
        fresh.fire("shot", MUZZLE, AHEAD)
        hits = results.events.hits[results.trial_of("hits") == trial]
        assert hits[["shot", "tick"]].tolist() == fresh.run(60).hits[["shot", "tick"]].tolist()
    assert (results.outcomes["hits"] > 0).tolist() == [True, True, False]
    assert results.outcomes[["launched", "stopped"]].tolist() == [(9, -1)] * 3


@pytest.mark.parametrize("in_order", [0, 7, 20])
def test_a_trials_delayed_launches_fire_in_the_order_of_a_fresh_worlds(in_order):
    repeats = "launch = {volleys = 2, interval = 0.2, yaw_jitter = 40}"
    spawns = "reactions = [{do = 'spawn', kind = 'spark', delay = 0.2}]"
    world = world_of(f"{BOLT}; lifetime = 0.3; {repeats}; {spawns}", spark="lifetime = 0.1")
    delays = np.random.default_rng(in_order).integers(0, 12, 20) / 10
    delays[:in_order].sort()
    origins, twice = np.tile(MUZZLE, (20, 1)), np.tile(np.arange(20), 2)
    results = world.trials(
        "shot",
        MUZZLE,
        AHEAD,
        seeds=[0, 0],
        trial=[0] * 20 + [1] * 20,
        delay=delays[twice],
        tag=twice,
    )
    world.fire("shot", origins, AHEAD, delay=delays, tag=np.arange(20))
    columns = ["shot", "tick", "kind", "tag"]
    expected = world.run(ticks=40).endings[columns].tolist()
    assert len(expected) == 80
    assert results.events.endings[columns].tolist() == 2 * expected
    assert results.outcomes["stopped"].tolist() == [-1, -1]


def test_trials_stop_at_their_horizon_or_budget():
    world = world_of(
        "lifetime = inf", chain="lifetime = 0; reactions = [{do = 'spawn', kind = 'chain'}]"
    )
    results = world.trials(
        ["shot", "shot", "chain"], MUZZLE, AHEAD, seeds=[0, 0], trial=[0, 0, 1], seconds=2, budget=5
    )
    expected = [(20, 2, Cause.HORIZON), (5, 5, Cause.BUDGET)]
    assert results.outcomes[["ticks", "launched", "stopped"]].tolist() == expected


def test_world_cannot_be_copied():
    with pytest.raises(TypeError, match="snapshot"):
        copy.deepcopy(world_of(""))


def test_unknown_kind_suggests_the_nearest():
    with pytest.raises(InputError, match="no kind 'fireball'; did you mean 'FIREBALL'"):
        world_of("", FIREBALL="").fire("fireball", MUZZLE, AHEAD)
