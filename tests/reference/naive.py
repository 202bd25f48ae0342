"""A slow twin of the engine: 64-bit floats, every shot against everything, every tick.

It shares no code or method with the kernels. Where a decision is so close that 32-bit rounding may
take it the other way, the shot is put in `doubtful`, and tests leave it out.
"""

import math
from dataclasses import dataclass, field
from itertools import count

from arcshot import Kind

SKIN = 0.001  # m
TIE = 0.0001  # m
CLOSE_CALL = 0.001  # m


def add(a, b, times=1.0):
    return (a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times)


def sub(a, b):
    return add(a, b, -1.0)


def scale(a, times):
    return (a[0] * times, a[1] * times, a[2] * times)


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a):
    return scale(a, 1 / math.hypot(*a))


def ticks_in(seconds, hz):
    return math.ceil(seconds * hz - 0.001) if math.isfinite(seconds) else math.inf


def segment_distance(point, a, b):
    edge = sub(b, a)
    share = min(max(dot(sub(point, a), edge) / (dot(edge, edge) or 1), 0), 1)
    return math.dist(point, add(a, edge, share))


def box_distance(point, low, high):
    """Negative inside."""
    beyond = [max(lo - p, p - hi) for p, lo, hi in zip(point, low, high, strict=True)]
    return math.hypot(*(max(one, 0) for one in beyond)) + min(max(beyond), 0)


def triangle_distance(point, a, b, c):
    normal, edges = unit(cross(sub(b, a), sub(c, a))), ((a, b), (b, c), (c, a))
    if all(dot(cross(sub(q, p), sub(point, p)), normal) > 0 for p, q in edges):
        return abs(dot(sub(point, a), normal))
    return min(segment_distance(point, p, q) for p, q in edges)


def nearest_time(gap):
    """The share of a move at which a convex function is least."""
    low, high = 0.0, 1.0
    for _ in range(45):
        early, late = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, late) if gap(early) <= gap(late) else (early, high)
    return low


def first_time(gap, touching):
    """The share at which it first falls to zero, given one at which it has."""
    apart = 0.0
    if gap(apart) <= 0:
        return apart
    for _ in range(35):
        middle = (apart + touching) / 2
        apart, touching = (apart, middle) if gap(middle) <= 0 else (middle, touching)
    return touching


@dataclass
class Actor:
    feet: tuple
    radius: float = 0.4
    height: float = 1.8
    size: tuple | None = None
    team: int = 0
    layer: str = "default"
    sensor: bool = False

    def __post_init__(self):
        self.before = self.feet

    @property
    def middle(self):
        return add(self.feet, (0, self.size[1] if self.size else self.height, 0), 0.5)

    def distance(self, point, share):
        """From its surface, a share of the way through the tick."""
        point = sub(point, add(self.before, sub(self.feet, self.before), share))
        if self.size:
            x, y, z = self.size
            return box_distance(point, (-x / 2, 0, -z / 2), (x / 2, y, z / 2))
        bottom, top = (0, self.radius, 0), (0, self.height - self.radius, 0)
        return segment_distance(point, bottom, top) - self.radius


@dataclass
class Shot:
    id: int
    kind: Kind
    position: tuple
    heading: tuple
    speed: float
    target: int
    shooter: int
    team: int
    age: int = 0
    path: float = 0.0
    ticks_past_range: int = 0
    remembered: dict = field(default_factory=dict)


def has_layer(layers, actor):
    return layers if isinstance(layers, bool) else actor.layer in layers


class NaiveWorld:
    def __init__(self, hz):
        self.hz, self.tick, self._ids = hz, 0, count()
        self.actors, self.shots = {}, {}
        self.solids = []  # (material, distance to a point)
        self.history = {}  # per shot: (what, tick, actor or material, damage, position)
        self.doubtful = set()

    def move_actor(self, handle, feet, teleport=False):
        self.actors[handle].feet = feet
        if teleport:
            self.actors[handle].before = feet

    def fire(self, kind, origin, direction, target=-1, shooter=-1):
        team = self.actors[shooter].team if shooter in self.actors else 0
        heading, speed = unit(direction), kind.motion.speed
        shot = Shot(next(self._ids), kind, origin, heading, speed, target, shooter, team)
        self.shots[shot.id], self.history[shot.id] = shot, []

    def step(self):
        self.tick += 1
        for shot in list(self.shots.values()):
            shot.age += 1
            self._steer(shot)
            self._propel(shot)
            ending = self._sweep(shot)
            if not ending and shot.age >= ticks_in(shot.kind.lifetime, self.hz):
                ending = ("expired", -1)
            if ending:
                self.history[shot.id].append((ending[0], self.tick, ending[1], 0, shot.position))
                del self.shots[shot.id]
        for actor in self.actors.values():
            actor.before = actor.feet

    def _beyond(self, shot, value, threshold):
        if value and abs(value - threshold) < CLOSE_CALL:
            self.doubtful.add(shot.id)
        return value > threshold

    def _steer(self, shot):
        homing = shot.kind.homing
        if not homing.turn_rate or shot.target not in self.actors:
            return
        wanted = sub(add(self.actors[shot.target].middle, (0, homing.height, 0)), shot.position)
        started = self._beyond(shot, shot.path, homing.start - TIE)
        if not (started and self._beyond(shot, math.hypot(*wanted), homing.stop)):
            return
        axis = cross(shot.heading, unit(wanted))
        off = math.atan2(math.hypot(*axis), dot(shot.heading, unit(wanted)))
        if off > math.radians(175):  # the way round hangs on a tiny offset
            self.doubtful.add(shot.id)
        turn = math.radians(homing.turn_rate / self.hz)
        if off <= turn:
            shot.heading = unit(wanted)
        else:
            aside = cross(unit(axis), shot.heading)
            shot.heading = add(scale(shot.heading, math.cos(turn)), aside, math.sin(turn))

    def _propel(self, shot):
        motion = shot.kind.motion
        acceleration, gravity = motion.acceleration, motion.gravity
        if self._beyond(shot, shot.path, motion.range + TIE):
            shot.ticks_past_range += 1
            if motion.far_acceleration is not None:
                acceleration = motion.far_acceleration
            if motion.far_gravity is not None:
                gravity = motion.far_gravity
        first, last = motion.acceleration_from, motion.acceleration_until
        if not ticks_in(first, self.hz) < shot.age <= ticks_in(last, self.hz):
            acceleration = 0
        speed = max(shot.speed / (1 + motion.drag / self.hz) + acceleration / self.hz, 0)
        velocity = add(scale(shot.heading, speed), (0, -gravity / self.hz, 0))
        speed = math.hypot(*velocity)
        if speed:
            shot.heading = unit(velocity)
        shot.speed = motion.min_speed if speed < motion.min_speed else min(speed, motion.max_speed)

    def _radius(self, shot):
        kind = shot.kind
        if kind.body.final_radius is None or not kind.body.growth_time:
            return kind.radius
        grown = min(shot.age / self.hz / kind.body.growth_time, 1)
        return kind.radius + (kind.body.final_radius - kind.radius) * grown

    def _touch(self, shot, gap, pace):
        """When a gap that closes by `pace` at most in this tick is gone, or None."""
        if gap(0) > pace + CLOSE_CALL:
            return None
        nearest = nearest_time(gap)
        if abs(gap(nearest)) < CLOSE_CALL:
            self.doubtful.add(shot.id)
        return first_time(gap, nearest) if gap(nearest) <= 0 else None

    def _contacts(self, shot, move):
        radius, body, pace = self._radius(shot), shot.kind.body, math.hypot(*move)
        for handle, actor in self.actors.items():
            spared = handle == shot.shooter or (
                actor.team == shot.team != 0 and not body.friendly_fire
            )
            if spared or not has_layer(body.strikes, actor):
                continue

            def gap(share, actor=actor):
                return actor.distance(add(shot.position, move, share), share) - radius

            yield self._touch(shot, gap, pace + math.dist(actor.feet, actor.before)), handle, None
        for material, distance in self.solids:
            if body.terrain == "pass" or material in body.passes:
                continue

            def gap(share, distance=distance):
                return distance(add(shot.position, move, share)) - radius - SKIN / 2

            time = self._touch(shot, gap, pace)
            leaving = time == 0 and (gap(1e-4) - gap(0)) * 1e4 * self.hz > 0.001
            yield None if leaving else time, None, material

    def _sweep(self, shot):
        start, move = shot.position, scale(shot.heading, shot.speed / self.hz)
        contacts = [one for one in self._contacts(shot, move) if one[0] is not None]
        # Ties, as when a move starts inside several things, go to actors in order of index.
        contacts.sort(key=lambda one: (one[0], math.inf if one[2] else one[1] % 2**32))
        ending, share = None, 1.0
        for at, (time, handle, material) in enumerate(contacts):
            if at + 1 < len(contacts) and 0 < contacts[at + 1][0] < time + 1e-3:
                self.doubtful.add(shot.id)
            if material or self._strike(shot, handle, add(start, move, time)):
                ending, share = ("terrain", material) if material else ("actor", handle), time
                break
        shot.position = add(start, move, share)
        shot.path += math.hypot(*move) * share
        return ending

    def _strike(self, shot, handle, position):
        """Returns whether the actor stops the shot."""
        actor, kind = self.actors[handle], shot.kind
        if self.tick < shot.remembered.get(handle, 0):
            return False
        if actor.sensor:
            shot.remembered[handle] = math.inf
            self.history[shot.id].append(("graze", self.tick, handle, 0, position))
            return False
        shot.remembered[handle] = self.tick + max(ticks_in(kind.body.memory, self.hz), 1)
        fading = shot.ticks_past_range / self.hz
        damage = sum(
            amount * max(1 - kind.damage.falloff.get(name, 0) * fading, 0)
            for name, amount in kind.damage.amounts.items()
        )
        self.history[shot.id].append(("hit", self.tick, handle, damage, position))
        return not has_layer(kind.body.pierces, actor)
