"""Kinds with random values in random fields, where mechanisms meet that nobody thought to mix."""

from typing import get_args, get_origin

import numpy as np
import pytest
from engine.scenes import STREAMS, hills

from arcshot import MATERIALS, Kind, Snapshot, Spawn, What, World
from arcshot.engine.kinds.motion import Curve
from arcshot.engine.packing import MATERIAL_FIELDS
from arcshot.engine.reactions import Become, Effect, Layers, Reaction
from arcshot.schema import fields_of

NAMES = [f"kind {index}" for index in range(8)]
TICKS = 60
SCALES = {"m": 5, "m/s": 40, "m/s²": 40, "s": 0.6, "°": 180, "°/s": 600}
TRACED = (What.WITHHELD, What.SUPPRESSED, What.BORN_IN_TERRAIN)


def random_value(random, field, share):
    if field.part:
        return random_part(random, field.part, share)
    if field.name in MATERIAL_FIELDS:
        return tuple(random.choice(MATERIALS, 3).tolist())
    if field.name == "costs":
        return {"water": random.uniform(0, 1), "wood": random.uniform(0, 20)}
    if field.type == Layers:
        return [True, False, ("default",), ("other",)][random.integers(4)]
    if field.type == Curve:
        values = random.choice([0, 1, 1], 3) * random.uniform(0, SCALES[field.unit], 3)
        return tuple(zip(np.sort(random.integers(9, size=3) / 11), values, strict=True))
    if field.choices:
        words = [word for word in field.choices if word != "launch"]
        return (
            tuple(random.choice(words, 3).tolist())
            if get_origin(field.type) is tuple
            else str(random.choice(words))
        )
    if field.type is bool:
        return not field.default
    if field.type is int:
        return int(random.integers(4))
    if field.type in (float, float | None):
        scale = SCALES.get(field.unit, 2)
        return random.uniform(max(field.low, -scale), min(field.high, scale))
    return field.default


def random_part(random, part, share, **given):
    chosen = {
        name: random_value(random, field, share)
        for name, field in fields_of(part).items()
        if field.part or random.random() < share
    }
    return part(**chosen | given)


def random_kind(random):
    """Some have few mechanisms, so that they stay on the fast path."""
    share, reactions = random.choice([0.05, 0.15, 0.4]), []
    for _ in range(random.integers(3)):
        part = random.choice([*get_args(Reaction), Spawn, Spawn])
        given = (
            {"kind": random.choice(NAMES), "speed": random.uniform(0, 30)}
            if part in (Spawn, Become)
            else {}
        )
        reactions.append(random_part(random, part, 0.3 if part is not Effect else 1, **given))
    return random_part(
        random, Kind, share, reactions=tuple(reactions), radius=random.uniform(0, 0.6), quiet=True
    )


def play(seed, *, moving_house=False, **options):
    random, size = np.random.default_rng(seed), 2 if seed % 3 == 0 else 3
    centre = np.array([(0, 0, 0), (3000, 0, -8000)][seed % 4 == 1])

    def points(count):
        return (centre + random.uniform((-15, 0, -15), (15, 8, 15), (count, 3)))[:, :size]

    def new_world(kinds):
        return World(kinds, [20, 60][seed % 2], seed, dimensions=size, max_shots=600, **options)

    world = new_world({name: random_kind(random) for name in NAMES})
    world.add_ground(-1)
    corners = points(4)
    world.add_boxes(corners, corners + 2, "water")
    vertices, faces = hills(6, 30)
    world.add_mesh((vertices + centre)[:, :size], faces[:, :size], "wood")
    if seed % 5 == 0:
        world.set_bounds(centre[:size] - 20, centre[:size] + 20)
    world.add_actors(points(8), team=random.integers(3, size=8), sensor=random.random(8) < 0.2)
    world.add_actors(
        points(seed % 7), size=[1] * size, layers="other", velocity=[3] * size, veer=90
    )
    world.arm_actors(world.actors[0], reach=8, damage=1, interval=0.1)
    for tick in range(TICKS):
        actors = [*world.actors, -1]
        world.fire(
            random.choice(NAMES, 6), points(6), random.normal(size=(6, size)),
            target=random.choice(actors, 6), shooter=random.choice(actors, 6),
            speed=random.uniform(0, 40, 6) if tick % 2 else None, hold=0.2,
        )  # fmt: skip
        if tick % 6 == 0:
            world.move_actors(random.choice(world.actors), points(1), teleport=tick % 12 == 0)
        if tick % 10 == 3 and len(world):
            world.change_shots(
                random.choice(world.ids, 4), kind=random.choice(NAMES), target=actors[0]
            )
        if tick % 20 == 7:
            world.remove_actors(random.choice(world.actors))
            world.add_actors(points(1))
        if tick % 8 == 5 and seed % 4 >= 2:
            world.wind = random.normal(size=size) * random.choice([0, 10])
        if tick == 30:
            world.set_kinds({NAMES[0]: random_kind(random), NAMES[1]: random_kind(random)})
        if moving_house:
            saved, world = bytes(world.snapshot()), new_world(world.kinds)
            world.restore(saved)
        else:
            world.take_events()
        yield world.step(), world.snapshot()


def assert_same(seed, **options):
    ticks = zip(play(seed), play(seed, **options), strict=True)
    for tick, ((expected, state), (got, other_state)) in enumerate(ticks):
        for stream in STREAMS:
            mine, theirs = getattr(expected, stream), getattr(got, stream)
            if stream == "notices":
                theirs = theirs[~np.isin(theirs["what"], TRACED)]
            assert np.array_equal(mine, theirs), (tick, stream)
        assert state.digest() == other_state.digest(), tick
    Snapshot.from_bytes(bytes(state))  # refuses anything that is not finite
    if state.summary.dimensions == 2:
        assert not state.tables["shots"]["position"][:, 2].any()


@pytest.mark.filterwarnings("ignore::arcshot.BudgetWarning")
@pytest.mark.parametrize("seed", [*range(30), 460, 540])
@pytest.mark.usefixtures("each_way_to_trace")
def test_clearances_change_nothing(seed):
    assert_same(seed, trace=True)


@pytest.mark.filterwarnings("ignore::arcshot.BudgetWarning")
@pytest.mark.parametrize("seed", [0, 26, *range(30, 35)])
def test_restoring_every_tick_changes_nothing(seed):
    assert_same(seed, moving_house=True)
