"""Shots that turn, wave, orbit and follow curves, against the shapes that they should draw."""

import msgspec
import numpy as np
import pytest
from engine.trying import AHEAD, MUZZLE, ball, covers, fired, kinds_of, near, pitches, speeds, yaws

from arcshot import InputError, Snapshot, World


def trail(world, ticks):
    """Shaped (ticks, shots, axes)."""
    return np.array([(world.step(), world.positions)[1] for _ in range(ticks)], float)


def bearings(world, ticks):
    """Of the first shot's heading, after each tick."""
    headings = np.array([(world.step(), world.headings[0])[1] for _ in range(ticks)], float)
    return np.unwrap(yaws(headings), period=360)


def flying(text, hz=60, dimensions=3, **options):
    world = World(kinds_of(f"lifetime = inf; {text}"), hz, dimensions=dimensions)
    world.fire("shot", np.zeros(dimensions), np.eye(dimensions)[-1], **options)
    return world


@covers("motion.turn")
def test_steady_turn_draws_a_circle():
    world = fired("motion = {speed = 10, turn = 90}")
    assert bearings(world, 40) == near(9 * np.arange(1, 41))
    assert world.positions == near([MUZZLE])


def test_turn_is_to_the_right_in_two_dimensions_and_at_rest():
    world = flying("motion.turn = 90", dimensions=2)
    world.run(60)
    assert world.headings == near([[1, 0]], 1e-5) and not world.positions.any()


def test_rounding_does_not_build_up_in_an_hour_of_turning():
    for pattern in ("turn = 77", "wave = 50, wave_period = 0.77", "turn = 77, wave = 5"):
        world = flying(f"motion = {{speed = 1, {pattern}}}")
        world.run(216_000)
        assert np.linalg.norm(world.velocities) == near(1, 1e-5)


@covers("motion.turn_axis")
def test_turn_about_an_axis_of_the_launch():
    climbing = fired("motion = {speed = 10, turn = 30, turn_axis = 'right'}")
    climbing.run(10)
    assert pitches(climbing.headings) == near([30])
    for axis, heading in (("up", [1, 0, 0]), ("vertical", [0.8, 0.6, 0])):
        world = fired(f"motion = {{turn = 90, turn_axis = '{axis}'}}", direction=(0, 3, 4))
        world.run(10)
        assert world.headings == near([heading])


@covers("motion.turn_curve")
def test_turn_curve_is_integrated_exactly():
    time = np.arange(1, 181) / 60
    for scale in (1, 20):  # the second is too fast for the vector loop
        points = [[1, 100 * scale], [2, 100 * scale], [2, -50 * scale]]
        expected = 50 * np.minimum(time, 1) ** 2 + 100 * np.clip(time - 1, 0, 1)
        expected -= 50 * np.maximum(time - 2, 0)
        world = flying(f"motion = {{speed = 1, turn_curve = {points}}}")
        assert bearings(world, 180) == near(scale * expected, 0.01)


@covers("motion.wave", "motion.wave_period")
def test_wave_swings_about_the_line_of_fire():
    middles = (np.arange(240) + 0.5) / 60
    for width, period, turn in ((30, 0.8, 0), (-170, 0.5, 0), (30, 0.8, 20)):
        wave = f"wave = {width}, wave_period = {period}, turn = {turn}"
        expected = width * np.cos(2 * np.pi * middles / period) + turn * (middles + 0.5 / 60)
        assert bearings(flying(f"motion = {{speed = 5, {wave}}}"), 240) == near(expected, 0.01)


def test_wave_keeps_to_its_line_for_a_minute():
    across = trail(flying("motion = {speed = 5, wave = 40, wave_period = 0.7}"), 3600)[:, 0, 0]
    assert across[-420:].mean() == near(0, 0.02) and across.max() > 0.3


def test_wave_keeps_time_in_a_world_that_has_run_for_days():
    world = World(kinds_of("motion.wave = 30"))
    young = world.snapshot()
    world.restore(Snapshot(msgspec.structs.replace(young.summary, tick=2**24 - 30), young.tables))
    world.fire("shot", MUZZLE, AHEAD)
    assert bearings(world, 90) == near(bearings(flying("motion.wave = 30"), 90), 0.01)


@covers("motion.speed_curve")
def test_speed_curve_starts_from_the_speed_and_may_step():
    world = fired("motion = {speed = 9, speed_curve = [[0.3, 0], [0.5, 0], [0.5, 8], [0.7, 4]]}")
    assert speeds(world, 9) == near([6, 3, 0, 0, 0, 6, 4, 4, 4], 1e-5)


@pytest.mark.parametrize("seed", range(20))
def test_any_speed_curve_is_followed_at_any_tick_rate(seed):
    random = np.random.default_rng(seed)
    hz = random.choice([7, 30, 144])
    ages, values = np.sort(random.uniform(0, 2, 7)), random.uniform(0, 50, 7)
    ages[0], values[1:] = 0, values[1:] * (random.random(6) < 0.7)
    world = flying(f"motion.speed_curve = {np.c_[ages, values].tolist()}", hz)
    expected = np.interp(np.arange(1, 2 * hz) / hz, ages, values)
    assert speeds(world, 2 * hz - 1) == near(expected, 0.01)


def test_speed_curve_scales_with_the_launch_and_stops_dead():
    curve = "speed_curve = [[0.77, 0], [2, 0], [3, 20]]"
    world = flying(f"launch = {{count = 3, speed_step = 5}}; motion = {{speed = 10, {curve}}}")
    world.run(60)
    assert not world.velocities.any()
    world.run(120)
    assert world.velocities[:, 2] == near([20, 30, 40])


@covers("motion.orbit", "launch.offset")
def test_orbit_keeps_its_radius_and_its_rate():
    world = flying("launch = {count = 4, yaw_step = 90, offset = 2}; motion.orbit = 100")
    places = trail(world, 3600)
    angles = np.radians(np.arange(1, 3601)[:, None] * 100 / 60 + [0, 90, 180, 270])
    assert (
        np.abs(places - 2 * np.stack([np.sin(angles), 0 * angles, np.cos(angles)], 2)).max() < 0.01
    )


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize(
    ("motion", "outward"),
    [
        ("speed = 3", [3, 3, 3]),
        ("speed = -1", [-1, -1, -1]),
        ("speed = 6, speed_curve = [[1, 0], [2, -2]]", [6, 0, -2]),
    ],
)
def test_orbit_with_a_speed_is_a_spiral(dimensions, motion, outward):
    world = flying(f"launch.offset = 4; motion = {{orbit = -70, {motion}}}", dimensions=dimensions)
    time = np.arange(1, 181) / 60
    radius, angle = 4 + np.cumsum(np.interp(time, [0, 1, 2], outward)) / 60, np.radians(-70 * time)
    expected = np.c_[radius * np.sin(angle), radius * np.cos(angle)]
    assert trail(world, 180)[:, 0, [0, -1]] == near(expected, 2e-3)


def test_orbit_follows_its_shooter_and_outlives_its_target():
    world = World(kinds_of("launch.offset = 2; motion = {orbit = 360, follow = 'shooter'}"))
    shooter, target = ball(world, MUZZLE, velocity=(3, 0, 0)), ball(world, (0, 50, 0))
    world.fire("shot", MUZZLE, AHEAD, shooter=shooter, target=target, speed=1)
    world.remove_actors(target)
    world.run(75)
    assert world.positions == near([[3.75 + 3.25, 1, 0]])


def test_waving_shot_still_homes():
    world = World(kinds_of("motion = {speed = 10, wave = 40}; homing.turn_rate = 400"))
    world.fire("shot", MUZZLE, AHEAD, target=ball(world, (15, 1, 0)))
    assert len(world.run(200).hits) == 1


PATTERNS = [
    "turn = 200",
    "turn_curve = [[0.3, 300], [0.5, -100]]",
    "wave = 40, wave_period = 0.4",
    "orbit = 130",
    "orbit = 130, speed_curve = [[0.5, 0]]",
    "quadratic_drag = 0.1, gravity = 9",
    "drag = 1",
    "turn = 50, wave = 10, quadratic_drag = 0.1",
    "speed_curve = [[0.21, 0], [0.4, 0], [0.45, 30]]",
    "turn = 50, wave = 10",
    "gravity = 3",
]


def play_patterns(body="", count=600, moving_house=False, dimensions=3, **options):
    texts = [f"motion = {{speed = 12, {pattern}}}; {body}" for pattern in PATTERNS]
    seeker = "motion = {speed = 9, drag = 0.2}; homing.turn_rate = 100;" + body
    kinds = kinds_of(seeker, **{f"kind {index}": text for index, text in enumerate(texts)})
    world, random = World(kinds, dimensions=dimensions, **options), np.random.default_rng(1)
    actors = world.add_actors(random.uniform(-20, 20, (30, dimensions)), radius=2)
    hits = []
    for tick in range(40):
        if tick % 10 == 0:
            origins, directions = random.uniform(-20, 20, (2, count, dimensions))
            names, targets = random.integers(len(kinds), size=count), random.choice(actors, count)
            world.fire(names, origins, directions, target=targets)
            for name in kinds:  # in volleys too, whose lines share their work
                world.fire(name, origins[:40], directions[:40], speed=12 * (tick > 0))
            world.change_shots(world.ids[tick::97], kind=tick // 10 + 1)
            world.wind = random.normal(size=dimensions) * (tick % 20)
        if moving_house:
            saved, world = bytes(world.snapshot()), World(kinds, dimensions=dimensions)
            world.restore(saved)
        hits += world.step().hits[["shot", "actor", "tick"]].tolist()
    assert len(hits) > 20
    return hits, world.state_hash()


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.usefixtures("each_way_to_trace")
def test_patterns_are_the_same_on_every_path_and_across_snapshots(dimensions):
    expected = play_patterns(dimensions=dimensions)
    assert play_patterns("body.void = -1e6", dimensions=dimensions) == expected  # all are serial
    assert play_patterns(dimensions=dimensions, trace=True) == expected
    assert play_patterns(dimensions=dimensions, moving_house=True) == expected


def test_patterns_are_the_same_on_any_number_of_threads():
    assert play_patterns(count=30_000, threads=3) == play_patterns(count=30_000, threads=1)


@pytest.mark.parametrize(
    ("curve", "complaint"),
    [
        ("[[1, 5], [0.5, 9]]", "has the age 0.5 after 1; give"),
        ("[[-1, 5]]", "has the age -1 after 0"),
        ("[[1, -5]]", "has the speed -5; only an orbit"),
        ("[1, 5]", "a list of 2 numbers"),
        ("[[1, 5, 3]]", "a list of 2 numbers"),
        ("[[1, nan]]", "is nan; use a number"),
        (str([[1, 1]] * 1001), "1001 points; use 1000 at most"),
    ],
    ids=range(7),
)
def test_bad_curve_is_named(curve, complaint):
    with pytest.raises(InputError, match=f"kind 'shot'.*motion.speed_curve.*{complaint}"):
        kinds_of(f"motion.speed_curve = {curve}")
