"""A scene built as a World. Every study fires through it, so that they all agree."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arcshot.engine.events import NOBODY
from arcshot.engine.kinds import Body, Kind, Ward
from arcshot.engine.world import World
from arcshot.engine.world.trials import TrialResults
from arcshot.errors import InputError
from arcshot.study.scene import Deflector, Member, Scene
from arcshot.text import suggestion

DEFAULT_HZ = 60
MAIN, OTHER, DEFLECTOR = 0, 1, 2  # the `tag` of events: whose launch a shot belongs to
SHOOTER, TARGET = 0, 1  # their `actor_index`, if the scene has a target
_UNUSED = -1
_TEAMS = {"shooter": 1, "ally": 1, "target": 2, "enemy": 2, "object": 0}

Root = str | tuple[str, ...]  # the kind to fire, or several that are fired at once


def kinds_in(root: Root) -> tuple[str, ...]:
    return (root,) if isinstance(root, str) else root


class _Side(NamedTuple):
    """On whose behalf a shot flies, and at whom. The first two are handles."""

    shooter: int
    target: int
    team: int


_LAUNCH = np.dtype(
    [
        ("kind", "i8"),
        ("origin", "f8", 3),
        ("direction", "f8", 3),
        ("shooter", "i8"),
        ("target", "i8"),
        ("team", "i8"),
        ("tag", "i8"),
        ("delay", "f8"),
    ]
)


def direction_of(yaw: float, pitch: float) -> tuple[float, float, float]:
    across, upward = np.radians(yaw), np.radians(pitch)
    # Straight up keeps a trace of its heading, which a levelled child takes.
    level = max(np.cos(upward), 1e-7)
    return np.sin(across) * level, np.sin(upward), np.cos(across) * level


class Rig:
    """Some kinds, and a scene to fire them in as often as is asked.

    >>> from arcshot import Kind, Motion
    >>> kinds = {name: Kind(lifetime=1, motion=Motion(speed=speed))
    ...          for name, speed in {"slow": 5, "fast": 50}.items()}
    >>> Rig(kinds, Scene()).run(["slow", "fast"]).outcomes["hits"]
    array([0, 1])
    """

    def __init__(
        self, kinds: Mapping[str, Kind], scene: Scene, *, trace: bool = False, sample_every: int = 0
    ) -> None:
        self.scene, self.cast = scene, scene.cast
        self._deflectors = {
            f"(deflector {number})": deflector
            for number, deflector in enumerate(scene.deflectors, 1)
        }
        wards = {
            name: _ward(deflector, scene.seconds) for name, deflector in self._deflectors.items()
        }
        self.world = World(
            {**kinds, **wards} if wards else kinds,  # which may be packed already
            scene.hz or DEFAULT_HZ,
            dimensions=2 if scene.flat else 3,
            threads=1,
            trace=trace,
            sample_every=sample_every,
        )
        self._indexes = {name: index for index, name in enumerate(self.world.kind_names)}
        self.world.wind = self._in_world(scene.wind)
        self._build_terrain()
        self.handles = [self._add(member) for member in self.cast]

    def _in_world(self, vectors: ArrayLike) -> NDArray[np.float64]:
        """A flat world has only the scene's x and z."""
        return np.asarray(vectors, float)[..., [0, 2] if self.scene.flat else slice(None)]

    def _build_terrain(self) -> None:
        if self.scene.ground != "none" and not self.scene.flat:
            self.world.add_ground(0.0, self.scene.ground)
        for box in self.scene.solid_boxes:
            self.world.add_boxes(self._in_world(box.low), self._in_world(box.high), box.material)
        for slope in self.scene.slopes:
            self.world.add_slope(
                self._in_world(slope.point), self._in_world(slope.normal), slope.material
            )

    def _add(self, member: Member) -> int:
        figure = member.figure
        role_layer = "object" if member.role == "object" else "default"
        handles = self.world.add_actors(
            self._in_world(figure.position),
            figure.radius,
            None if self.scene.flat else figure.height,
            size=figure.size and self._in_world(figure.size),
            team=_TEAMS[member.role],
            layers=role_layer if figure.layers is None else figure.layers,
            guarding=figure.guarding,
            velocity=self._in_world(figure.velocity),
            veer=figure.veer,
        )
        if swat := figure.swat:
            self.world.arm_actors(
                handles,
                reach=swat.reach,
                damage=swat.damage,
                interval=swat.interval,
                accuracy=swat.accuracy,
            )
        return int(handles[0])

    def _index(self, kind: str) -> int:
        if kind not in self._indexes:
            raise InputError(f"there is no kind {kind!r}; {suggestion(kind, self._indexes)}")
        return self._indexes[kind]

    def _launches(self, width: int) -> NDArray[Any]:
        """Those of one trial: `width` from each muzzle, with no kind yet, then the scene's."""
        scene, shooter = self.scene, self.handles[SHOOTER]
        target = self.handles[TARGET] if scene.target else NOBODY
        aim = direction_of(scene.yaw, scene.pitch)
        sides = {
            "shooter": _Side(shooter, target if scene.lock_on else NOBODY, _TEAMS["shooter"]),
            "target": _Side(target, shooter, _TEAMS["target"]),
        }
        launches: list[tuple[Any, ...]] = [
            (0, np.add(scene.shooter.position, muzzle), aim, *sides["shooter"], MAIN, 0)
            for _ in range(width)
            for muzzle in (scene.muzzle, *scene.more_muzzles)
        ]
        for shot in scene.shots:
            start = self._index(str(shot.kind)), shot.position, direction_of(shot.yaw, shot.pitch)
            launches.append((*start, *sides[shot.by], OTHER, shot.delay))
        for name, deflector in self._deflectors.items():
            side = sides["shooter" if deflector.type == "detonate" else "target"]
            launches.append((self._index(name), deflector.position, aim, *side, DEFLECTOR, 0))
        return np.array(launches, _LAUNCH)

    def _launches_of_trials(self, roots: Sequence[Root]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The trial that each launch belongs to, and the launches, in order of trial."""
        muzzles = 1 + len(self.scene.more_muzzles)
        numbers = {root: number for number, root in enumerate(dict.fromkeys(roots))}
        fired = list(map(kinds_in, numbers))
        width = max(map(len, fired), default=1)
        indexes = np.full((len(numbers), width), _UNUSED)
        is_used = np.arange(width) < np.array(list(map(len, fired)))[:, None]
        indexes[is_used] = [self._index(name) for names in fired for name in names]
        kinds = np.repeat(indexes[:, :, None], muzzles, axis=2)
        if muzzles > 1:  # only some kinds leave those after the first
            leaves = np.array([kind.launch.every_muzzle for kind in self.world.kinds.values()])
            kinds[~leaves[indexes], 1:] = _UNUSED
        launches = np.tile(self._launches(width), (len(roots), 1))  # a row for each trial
        own = kinds.reshape(len(numbers), width * muzzles)
        launches["kind"][:, : width * muzzles] = own[[numbers[root] for root in roots]]
        used = launches["kind"] != _UNUSED
        return np.nonzero(used)[0], launches[used]

    def run(
        self,
        roots: Sequence[Root],
        seeds: ArrayLike | None = None,
        *,
        power: ArrayLike = 1.0,
        speed: float | None = None,
        target_positions: ArrayLike | None = None,
        aims: Sequence[tuple[float, float]] | None = None,
        progress: Callable[[int], object] | None = None,
    ) -> TrialResults:
        """One independent trial for each of `roots`, the names of the kinds to fire.

        `seeds`, `power`, `target_positions` and `aims` (a yaw and a pitch) may be given for each
        trial, and replace the scene's. Events of the launch itself, and not of the scene's other
        shots, have `tag` MAIN.
        """
        scene, kinds, count = self.scene, self.world.kinds, len(roots)
        trial, launches = self._launches_of_trials(roots)
        main = launches["tag"] == MAIN
        if aims is not None:
            aimed, directions = (
                launches["tag"] != OTHER,
                np.array([direction_of(*aim) for aim in aims]),
            )
            launches["direction"][aimed] = directions[trial[aimed]]
        speeds = None
        if speed is not None:
            own = np.array([abs(kind.motion.speed) for kind in kinds.values()])
            speeds = np.where(main, speed, own[launches["kind"]])
        results = self.world.trials(
            launches["kind"],
            self._in_world(launches["origin"]),
            self._in_world(launches["direction"]),
            seeds=np.broadcast_to(scene.seed if seeds is None else seeds, count),
            trial=trial,
            seconds=scene.seconds,
            budget=scene.budget + len(scene.deflectors),
            feet=self._feet(target_positions, count),
            progress=progress,
            shooter=launches["shooter"],
            target=launches["target"],
            team=launches["team"],
            tag=launches["tag"],
            delay=launches["delay"],
            hold=np.where(main, scene.hold, 0.0),
            power=np.where(main, np.broadcast_to(power, count)[trial], 1.0),
            speed=speeds,
            together=bool(scene.more_muzzles),
        )
        return TrialResults(results.events.laid_down(), results.outcomes) if scene.flat else results

    def _feet(self, target_positions: ArrayLike | None, count: int) -> NDArray[Any] | None:
        if target_positions is None:
            return None
        if not self.scene.target:
            raise InputError("the scene has no target to place.")
        places = np.array([member.figure.position for member in self.cast], float)
        feet = np.tile(places, (count, 1, 1))
        feet[:, TARGET] = target_positions
        return self._in_world(feet)


def _ward(deflector: Deflector, seconds: float) -> Kind:
    does = deflector.type
    return Kind(
        lifetime=seconds,
        radius=deflector.radius,
        body=Body(strikes=False, terrain="pass"),
        ward=Ward(
            does="deflect" if does == "force" or does == "dark_force" else does, layers=(does,)
        ),
    )
