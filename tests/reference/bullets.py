"""A slow twin of `arcshot fire`: Bullet rows flown straight from the rules, in 64-bit floats.

It knows nothing of kinds or the engine. Its scene is one capsule target, flat ground and a wall.
"""

import math
from dataclasses import dataclass, field

from reference.naive import add

RIGHT, UP, FORWARD, ZERO = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0), (0.0, 0.0, 0.0)
SKIN = 0.001  # m, and m/s
TIE = 0.0001  # m
OPPOSITE = math.radians(179.9)
SEARCH_RANGE = 15  # m
MOST_BULLETS = 400
LANDINGS = {1: {"water"}, 2: {"water", "swamp"}, 3: {"oil"}, 4: {"shallows"}}
DUMMY_ATTACKS = {-1, 0, 1, 4}
LEFT_OUT = (
    "shootAngleYMaxRandom", "shootAngleXMaxRandom", "lifeRandomRange", "createLimitGroupId",
    "ballisticCalcType", "isHowitzer", "predictionShootObserveTime", "generationMaxDistWhenOwner",
    "disappearDistanceToTarget", "isIntervalCreateTargetLockOn",
)  # fmt: skip
CHANNELS = {  # the attack's field, and the bullet's field that wears it down
    "physical": ("atkPhys", "damageDamp"),
    "magic": ("atkMag", "spelDamageDamp"),
    "fire": ("atkFire", "fireDamageDamp"),
    "lightning": ("atkThun", "thunderDamageDamp"),
    "dark": ("atkDark", "darkDamageDamp"),
    "stamina": ("atkStam", "staminaDamp"),
    "knockback": ("knockbackDist", "knockbackDamp"),
}


class OutOfScope(Exception):
    """The launch is random, too large, or uses a field that this twin does not fly."""


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def scale(a, times):
    return add(ZERO, a, times)


def unit(a, otherwise=ZERO):
    length = math.hypot(*a)
    return scale(a, 1 / length) if length > 1e-6 else otherwise


def level(a):
    return (a[0], 0.0, a[2])


def spin(frame, axis, angle):
    cos, sin = math.cos(angle), math.sin(angle)
    return tuple(
        add(add(scale(it, cos), cross(axis, it), sin), axis, dot(axis, it) * (1 - cos))
        for it in frame
    )


def turn(frame, aim, limit=180):
    """A (right, up, forward) frame, turned the shortest way toward `aim` by up to `limit`."""
    _, up, forward = frame
    normal = cross(forward, unit(aim, forward))
    angle = math.atan2(math.hypot(*normal), dot(forward, unit(aim, forward)))
    if angle < 1e-6:
        return frame
    return spin(frame, up if angle > OPPOSITE else unit(normal), min(angle, math.radians(limit)))


def levelled(frame):
    right, _, forward = frame
    ahead = unit(level(forward)) if math.hypot(*level(forward)) > 1e-3 else unit(cross(right, UP))
    return cross(UP, ahead), UP, ahead


def enters_ball(start, move, radius):
    """The share of a move at which it first lies within `radius` of the origin."""
    a, b, c = dot(move, move), dot(start, move), dot(start, start) - radius**2
    if c <= 1e-9:  # a child may be born just where its parent touched
        return 0.0
    if b >= 0 or b * b <= a * c:
        return math.inf
    return (-b - math.sqrt(b * b - a * c)) / a


@dataclass(frozen=True)
class Range:
    hz: int = 30
    target: tuple | None = None  # its feet
    velocity: tuple = ZERO
    radius: float = 0.4
    height: float = 1.8
    muzzle: tuple = (0.0, 1.5, 0.0)
    ground: str = "dirt"
    wall: float | None = None
    hold: float = 0.0
    seconds: float = 10.0


@dataclass
class Bullet:
    kind: int
    row: dict
    parent: int | None
    born: int  # tick
    start: tuple
    frame: tuple  # at launch
    heading: tuple
    speed: float
    position: tuple
    path: float = 0.0
    past_range: int = 0  # ticks
    ended: int | None = None
    cause: str | None = None
    memory: dict = field(default_factory=dict)


class Launch:
    """Flies row `first`. The outcome is in `bullets`, and `hits` of (tick, bullet, channels)."""

    def __init__(self, source, first, scene, shooter="pc", short=0.0):
        """A bullet stops `short` of terrain: within the skin, any gap counts as contact."""
        self.table, self.attacks = source.bullets, source.attacks.get(shooter)
        self.scene, self.short = scene, short
        self.newer = source.game.key in ("er", "nr") or (
            source.game.key in ("ds3", "sekiro")
            and self.table.column("launchConditionType").max() < 254
        )
        self.bullets, self.hits, self.shared, self.rows, self.tick = [], [], {}, {}, 0
        self.due = [(0, first, scene.muzzle, (RIGHT, UP, FORWARD), None)]
        self.fire_due()
        while self.tick < self.ticks(scene.seconds) and (self.due or self.flying()):
            self.tick += 1
            for index in self.flying():
                self.step(index)
            self.fire_due()

    def flying(self):
        return [index for index, it in enumerate(self.bullets) if it.ended is None]

    def ticks(self, seconds):
        return math.ceil(seconds * self.scene.hz - 0.001)

    def row(self, kind):
        if kind not in self.rows:
            self.rows[kind] = row = Fields(self.table[kind].to_dict())
            if unknown(row, self.scene):
                raise OutOfScope(kind)
        return self.rows[kind]

    def middle(self, tick):
        feet = add(self.scene.target, self.scene.velocity, tick / self.scene.hz)
        return add(feet, UP, self.scene.height / 2)

    def aim_point(self, row):
        return add(self.middle(self.tick), UP, row["targetYOffsetRange"])

    def fire_due(self):
        for tick, kind, place, frame, parent in self.due:
            if tick == self.tick:
                self.volley(kind, place, frame, parent)
                period = self.row(kind)["shootInterval"]
                again = tick + max(self.ticks(period), 1)
                if parent is None and period > 0 and again < self.ticks(self.scene.hold):
                    self.due.append((again, kind, place, frame, None))
        self.due = [it for it in self.due if it[0] > self.tick]
        if len(self.bullets) > MOST_BULLETS:
            raise OutOfScope("too many")

    def volley(self, kind, place, frame, parent):
        row, cause = self.row(kind), parent is not None and self.bullets[parent].cause
        if row["FollowType"] == 2 and row["EmittePosType"] in (0, 5):
            place = ZERO
        if row["EmittePosType"] == 5:
            place = add(place, UP, row["shootYOffsetRange"])
        if row["EmittePosType"] == 2:
            place, frame = add(place, UP), levelled(frame)
        elif parent is not None and row["sfxPostureType"] == 1:
            frame = levelled(frame)
        elif row["sfxPostureType"] == 2 and cause in ("actor", "terrain"):
            raise OutOfScope("the pose of an impact")
        if row["isOwnerOverrideInitAngle"]:
            frame = (RIGHT, UP, FORWARD)
        if self.scene.target:
            if row["EmittePosType"] == 3:
                place = self.middle(self.tick)
            frame = turn(frame, add(self.aim_point(row), place, -1), row["lockShootLimitAng"])
        speed = row["initVellocity"]
        if cause and self.bullets[parent].row["isInheritSpeedToChild"]:
            speed = self.bullets[parent].speed
        for shot in range(row["numShoot"]):
            yaw = row["shootAngle"] + shot * row["shootAngleInterval"]
            pitch = row["shootAngleXZ"] + shot * row["shootAngleXInterval"]
            own = spin(frame, frame[1], math.radians(yaw))
            own = spin(own, own[0], -math.radians(pitch))
            bullet = Bullet(kind, row, parent, self.tick, place, own, own[2], speed, place)
            if row["isUseSharedHitList"]:
                bullet.memory = self.shared
            self.bullets.append(bullet)

    def step(self, index):
        bullet = self.bullets[index]
        row, age = bullet.row, self.tick - bullet.born
        waits = row["autoSearchNPCThinkID"] > 0
        if waits:
            bullet.speed = 0.0
        else:
            self.steer(bullet)
            self.accelerate(bullet, age)
        cause = self.sweep(bullet, self.radius(row, age))
        if cause != "actor" and waits and self.notices(bullet):
            cause = "found"
        if not cause and row["life"] != -1 and age >= self.ticks(row["life"]):
            cause = "expired"
        if cause:
            self.end(index, cause)
        elif self.pulses(row, age):
            frame = turn(bullet.frame, bullet.heading)
            self.volley(row["intervalCreateBulletId"], bullet.position, frame, index)

    def pulses(self, row, age):
        period, child = row["intervalCreateTimeMax"], row["intervalCreateBulletId"]
        if period <= 0 or child not in self.table:
            return False
        since = age - max(self.ticks(row["intervalCreateWaitTime"]), 1)
        return since >= 0 and since % max(self.ticks(period), 1) == 0

    def notices(self, bullet):
        target = self.scene.target
        return target and math.dist(bullet.position, self.middle(self.tick)) <= SEARCH_RANGE

    def steer(self, bullet):
        row = bullet.row
        if self.scene.target and row["homingAngle"] > 0 and bullet.speed > 0:
            aim = add(self.aim_point(row), bullet.position, -1)
            begun = bullet.path + TIE >= row["homingBeginDist"]
            if begun and math.hypot(*aim) >= row["hormingStopRange"]:
                frame = turn(bullet.frame, bullet.heading)
                bullet.heading = turn(frame, aim, row["homingAngle"] / self.scene.hz)[2]

    def accelerate(self, bullet, age):
        row, dt, speed = bullet.row, 1 / self.scene.hz, bullet.speed
        phase = "InRange" if bullet.path <= row["dist"] + TIE else "OutRange"
        bullet.past_range += phase == "OutRange"
        if age > self.ticks(row["accelTime"]):
            speed = max(0.0, speed + row["accel" + phase] * dt)
        force = scale(unit(level(bullet.frame[2])), row["externalForce"])
        force = add(force, UP, -row["gravity" + phase])
        velocity = add(scale(bullet.heading, speed), force, dt)
        if any(force):  # or rounding would decide whether a speed at its minimum is below it
            speed = math.hypot(*velocity)
        low, high = row["minVellocity"], row["maxVellocity"]
        bullet.speed = low if speed < low else min(speed, high)
        if bullet.speed > 0:
            bullet.heading = unit(velocity, bullet.heading)

    def radius(self, row, age):
        first, last = row["hitRadius"], row["hitRadiusMax"]
        if last < 0 or row["spreadTime"] <= 0:
            return first
        return first + (last - first) * min(1, age / self.scene.hz / row["spreadTime"])

    def sweep(self, bullet, radius, share=1.0):
        """Moves the bullet for the last `share` of this tick, and gives what stopped it."""
        row, start, dt = bullet.row, bullet.position, share / self.scene.hz
        move = scale(bullet.heading, bullet.speed * dt)
        if row["FollowType"] == 3 and self.scene.target:
            move = add(move, self.scene.velocity, dt)
        when, cause = min(self.landings(row, start, move, max(radius, 0)), default=(1, None))
        touch = self.touch(start, move, radius, share)
        if touch <= when and self.strike(bullet) and not pierces(row):
            when, cause = touch, "actor"
        bullet.position = add(start, move, when)
        bullet.path += bullet.speed * dt * when
        if cause == "wall" and row["FollowType"] == 4:
            raise OutOfScope("a rebound")
        if cause == self.scene.ground and row["FollowType"] == 4:
            velocity = level(scale(bullet.heading, bullet.speed))
            bullet.heading, bullet.speed = unit(velocity, bullet.heading), math.hypot(*velocity)
            return self.sweep(bullet, radius, share * (1 - when))
        return cause

    def landings(self, row, start, move, radius):
        """(Share of the move, material) for each surface that it meets."""
        if row["isPenetrateMap"]:
            return
        scene, surfaces = self.scene, []
        if scene.ground != "water" or not row["isIgnoreMoveStateIfHitWater"]:
            surfaces.append((start[1] - radius, -move[1], scene.ground))
        if scene.wall is not None:
            if start[2] > scene.wall:
                raise OutOfScope("behind the wall")
            surfaces.append((scene.wall - start[2] - radius, move[2], "wall"))
        for gap, closing, material in surfaces:
            meets = closing > 0 if row["FollowType"] == 4 else closing * scene.hz >= -SKIN
            if meets and min(gap, gap - closing) <= SKIN:
                when = min(1, (gap - self.short) / closing) if gap > SKIN else 0
                x, y, _ = add(start, move, when)
                if material == "wall" and not (abs(x) < 50 and 0 <= y < 20):
                    raise OutOfScope("not the face of the wall")
                yield when, material

    def touch(self, start, move, radius, share):
        """The share of the move at which the sphere first touches the moving target."""
        scene = self.scene
        if not scene.target or radius < 0:
            return math.inf
        start = add(start, self.middle(self.tick - share), -1)
        move = add(move, scene.velocity, -share / scene.hz)
        half, reach = scene.height / 2 - scene.radius, scene.radius + radius
        side = enters_ball(level(start), level(move), reach)
        if side <= 1 and abs(start[1] + move[1] * side) <= half:
            return side
        return min(enters_ball(add(start, UP, end), move, reach) for end in (half, -half))

    def strike(self, bullet):
        """Records a hit, unless the target is still remembered."""
        row = bullet.row
        if self.tick < bullet.memory.get("until", 0):
            return False
        span = row["dmgHitRecordLifeTime"]
        forgotten = 1 if row["isEndlessHit"] else math.inf
        bullet.memory["until"] = self.tick + (self.ticks(span) if span > 0 else forgotten)
        self.hits.append((self.tick, bullet, self.channels(bullet)))
        return True

    def channels(self, bullet):
        attack = bullet.row["atkId_Bullet"]
        if attack in DUMMY_ATTACKS or self.attacks is None or attack not in self.attacks:
            return {}
        values, channels = self.attacks[attack], {}
        for name, (flat, damp) in CHANNELS.items():
            left = max(0, 1 - bullet.row[damp] / 100 * bullet.past_range / self.scene.hz)
            channels[name] = values.get(flat, 0) * left
            channels[name + "_percent"] = values.get(flat + "Correction", 0) * left
        return channels

    def end(self, index, cause):
        bullet = self.bullets[index]
        row, bullet.ended = bullet.row, self.tick
        bullet.cause = cause if cause in ("expired", "actor", "found") else "terrain"
        child = row["HitBulletID"]
        if child != -1 and child in self.table and self.allows(row["launchConditionType"], cause):
            wait = self.ticks(row["expDelay"]) if bullet.cause in ("actor", "terrain") else 0
            frame = turn(bullet.frame, bullet.heading)
            if wait > 0:
                self.due.append((self.tick + wait, child, bullet.position, frame, index))
            else:
                self.volley(child, bullet.position, frame, index)

    def allows(self, condition, cause):
        if cause == "found":
            return True
        if self.newer:
            condition = {3: 0, 4: 254, 5: 255}.get(condition, condition)
        if condition in LANDINGS:
            return cause in LANDINGS[condition]
        return condition == 0 or condition == (254 if cause == "expired" else 255)


class Fields(dict):
    """A row, in which a field that its game lacks is 0."""

    def __missing__(self, name):
        return 0


def pierces(row):
    return row["isPenetrate"] or row["isPenetrateChr"]


def unknown(row, scene):
    """Whether a row is random in this scene, or needs a rule that is left out here."""
    aims = row["homingAngle"] > 0 or row["lockShootLimitAng"]
    return (
        row["EmittePosType"] not in (0, 2, 3, 5)
        or row["FollowType"] > 4
        or (scene.target and aims and row["hormingOffsetRange"])
        or (not scene.target and aims and row["nolockTargetDist"])
        or (row["homingAngle"] > 0 and row.get("homingAngleX", -1) >= 0)
        or 0 < row["intervalCreateTimeMax"] != row["intervalCreateTimeMin"]
        or any(row[name] for name in LEFT_OUT)
    )
