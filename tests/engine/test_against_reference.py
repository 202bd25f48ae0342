"""Seeded random scenes, flown by the engine and by its naive twin."""

from collections import Counter, defaultdict
from functools import partial

import numpy as np
import pytest
from reference import naive

from arcshot import MATERIALS, Body, Cause, Damage, Homing, Kind, Motion, World

TICKS = 70
LAYERS = ("default", "shield")


def random_kind(random):
    def maybe(low, high, otherwise=0.0):
        return random.uniform(low, high) if random.random() < 0.5 else otherwise

    def one_of(*options):
        return options[random.integers(len(options))]

    return Kind(
        lifetime=random.uniform(0.3, 1.5),
        radius=maybe(0.05, 0.6),
        motion=Motion(
            speed=one_of(5, 15, 15, 40, 300) * random.uniform(0.5, 1.5),
            acceleration=maybe(-10, 30),
            acceleration_from=maybe(0, 0.4),
            acceleration_until=maybe(0.4, 1, np.inf),
            gravity=maybe(-3, 15),
            drag=maybe(0, 1.5),
            min_speed=maybe(1, 6),
            max_speed=maybe(10, 60, np.inf),
            range=maybe(1, 10, np.inf),
            far_acceleration=maybe(-10, 20, None),
            far_gravity=maybe(0, 20, None),
        ),
        homing=Homing(
            turn_rate=maybe(30, 400), start=maybe(0, 4), stop=maybe(0.3, 3), height=maybe(-0.5, 1)
        ),
        body=Body(
            final_radius=maybe(0, 2, None),
            growth_time=maybe(0.1, 1),
            strikes=one_of(True, True, True, ("default",)),
            pierces=one_of(False, True, ("default",)),
            friendly_fire=one_of(False, True),
            memory=maybe(0, 0.2, np.inf),
            terrain=one_of("end", "end", "end", "pass"),
            passes=one_of((), ("wood",)),
        ),
        damage=Damage(amounts={"cut": 10, "burn": 4}, falloff={"cut": maybe(0, 2)}),
    )


class Twins:
    """Does the same to both worlds."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.kinds = {f"kind {index}": random_kind(random) for index in range(10)}
        hz = (30, 60)[seed % 2]
        self.fast, self.slow = World(self.kinds, hz), naive.NaiveWorld(hz)
        self.history, self.strides = defaultdict(list), {}
        # With few actors there is no grid.
        for _ in range((5, 14, 24)[seed % 3]):
            self.add_actor()

    def point(self, lowest=0.0, highest=3.0):
        return tuple(self.random.uniform((-14, lowest, -14), (14, highest, 14)).tolist())

    def near(self, point, spread):
        return naive.add(point, self.random.uniform(-spread, spread, 3).tolist())

    def add_actor(self):
        random, feet = self.random, self.point()
        traits = {"team": int(random.integers(3)), "sensor": random.random() < 0.15}
        if random.random() < 0.3:
            traits["size"] = tuple(random.uniform(0.2, 3, 3).tolist())
        else:
            traits |= {"radius": random.uniform(0.2, 0.8), "height": random.uniform(1.6, 4)}
        layer = LAYERS[random.random() < 0.25]
        (handle,) = self.fast.add_actors(feet, layers=layer, **traits).tolist()
        self.slow.actors[handle] = naive.Actor(feet, layer=layer, **traits)
        self.strides[handle] = self.near((0, 0, 0), random.choice([0, 0.05, 0.2]))

    def add_terrain(self, shape):
        corner = self.point(-1, 4)
        if shape == "ground":
            self.fast.add_ground(-0.5)
            solid = "dirt", lambda point: point[1] + 0.5
        elif shape == "slope":
            normal = naive.unit((-1, 1, 0.2))
            self.fast.add_slope((15, 0, 0), normal, "stone")
            solid = "stone", lambda point: naive.dot(naive.sub(point, (15, 0, 0)), normal)
        elif shape == "box":
            high = naive.add(corner, self.random.uniform(0.05, 5, 3).tolist())
            self.fast.add_boxes(corner, high, "wood")
            solid = "wood", partial(naive.box_distance, low=corner, high=high)
        else:
            a, b, c = (self.near(corner, 5) for _ in range(3))
            self.fast.add_mesh([a, b, c], [[0, 1, 2]], "metal")
            solid = "metal", partial(naive.triangle_distance, a=a, b=b, c=c)
        self.slow.solids.append(solid)

    def fire(self):
        name = self.random.choice(list(self.kinds))
        target, shooter = self.random.choice([*self.slow.actors, -1], 2).tolist()
        origin = self.point(1, 7)
        aim = self.slow.actors[target].middle if target >= 0 else self.point()
        direction = naive.sub(self.near(aim, 1.5), origin)
        self.fast.fire(name, origin, direction, target=target, shooter=shooter)
        self.slow.fire(self.kinds[name], origin, direction, target, shooter)

    def stir_actors(self):
        for handle, actor in list(self.slow.actors.items()):
            luck = self.random.random()
            if luck < 0.004:
                self.fast.remove_actors(handle)
                del self.slow.actors[handle]
                continue
            teleports, dashes = luck < 0.015, luck < 0.025
            feet = self.point() if dashes else naive.add(actor.feet, self.strides[handle])
            self.fast.move_actors(handle, feet, teleport=teleports)
            self.slow.move_actor(handle, feet, teleports)
        if self.random.random() < 0.1:
            self.add_actor()

    def step(self):
        self.slow.step()
        events = self.fast.step()
        for what, stream in (("graze", events.grazes), ("hit", events.hits)):
            for hit in stream:
                self.history[hit.shot].append((what, hit.tick, hit.actor, hit.damage, hit.position))
        for end in events.endings:
            met = MATERIALS[end.material] if end.cause == Cause.TERRAIN else end.actor
            self.history[end.shot].append(
                (Cause(end.cause).name.lower(), end.tick, met, 0, end.position)
            )


def by_tick(history):
    """Grazes and hits are separate streams, so their order within a tick is not comparable."""
    return sorted(history, key=lambda event: (event[1], event[0] != "graze"))


@pytest.mark.parametrize("seed", range(12))
def test_engine_agrees_with_the_naive_reference(seed):
    twins = Twins(seed)
    for shape in ("ground", "slope", "box", "box", "triangle", "triangle")[seed % 4 :]:
        twins.add_terrain(shape)
    for tick in range(TICKS):
        twins.stir_actors()
        if tick in (20, 35):
            twins.add_terrain("box" if tick == 20 else "triangle")
        for _ in range(5):
            twins.fire()
        twins.step()

    sure = twins.slow.history.keys() - twins.slow.doubtful
    for shot in sure:
        got, expected = by_tick(twins.history[shot]), by_tick(twins.slow.history[shot])
        assert [event[:3] for event in got] == [event[:3] for event in expected], shot
        for fast, slow in zip(got, expected, strict=True):
            assert fast[3] == pytest.approx(slow[3], abs=1e-4), shot
            assert fast[4] == pytest.approx(slow[4], abs=0.01), shot
    for shot, position in zip(twins.fast.ids, twins.fast.positions, strict=True):
        if shot in sure:
            assert position == pytest.approx(twins.slow.shots[shot].position, abs=0.01), shot

    seen = Counter(event[0] for shot in sure for event in twins.history[shot])
    assert len(sure) > 0.85 * len(twins.slow.history)
    assert min(seen[what] for what in ("hit", "actor", "terrain", "expired")) >= 3, seen
