"""What a study fires: a game's row or spell, a kind of one's own, or a shot of the guardian's.

Studies take a `Subject` and never ask which it is. A new sort of thing to fire is one more class
here, and a line in `subject_of`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from arcshot.engine.kinds import Kind
from arcshot.errors import InputError
from arcshot.souls import Source, casts
from arcshot.souls.links import Links
from arcshot.study import bullets
from arcshot.study.launch import chain_of, hold_caveats, launch
from arcshot.study.launch.account import Account, Caveat
from arcshot.study.launch.parts import harmless_kinds, traits_of, unseen_kinds
from arcshot.study.rig import DEFAULT_HZ, Root
from arcshot.study.scene import Scene
from arcshot.text import some

if TYPE_CHECKING:  # imported late, so that firing a game's row starts sooner
    from arcshot.guardian import Rules

GUARDIAN_TABLE = 120.0  # blocks; its chasers fly hundreds more


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A subject in a scene, ready to be fired many times."""

    title: str
    root: Root
    kinds: Mapping[str, Kind]  # all that the root and the scene's other shots can lead to
    harmless: frozenset[str]  # the kinds whose touch is no hit
    scene: Scene  # with its `hz` filled in
    unseen: frozenset[str] = frozenset()  # the kinds that only time or pass on the chain
    power: float = 1.0
    # For a shooter who turns to a target that is moved. It sets only the yaw and the pitch.
    aim: Callable[[Scene], Scene] | None = None
    tells_touches: bool = True  # False where a touch only sets off the real attack
    farthest_shown: float = inf  # m: where a table by distance ends at the latest
    warnings: list[str] = field(default_factory=list)
    caveats: list[Caveat] = field(default_factory=list)


class Subject(ABC):
    def default_scene(self) -> Scene:
        return Scene()

    @abstractmethod
    def fire(self, scene: Scene) -> Account:
        """One launch, told in full."""

    @abstractmethod
    def setup(self, scene: Scene) -> Setup:
        """What a study of many launches needs. Each flies just as in `fire`."""


class GameSubject(Subject):
    """Rows of a game's file."""

    source: Source
    assumptions: Mapping[str, str] | None
    shooter: str | None  # "pc" or "npc"; by default, whoever fires it in the game

    @property
    @abstractmethod
    def roots(self) -> list[int]:
        """The rows that are fired."""

    @property
    @abstractmethod
    def side(self) -> str:
        """Whose attacks they carry."""

    @abstractmethod
    def arm(self, scene: Scene) -> bullets.Armed: ...

    @abstractmethod
    def in_source(self, source: Source) -> "GameSubject":
        """The same subject, in an edited copy of its source."""

    def setup(self, scene: Scene) -> Setup:
        armed = self.arm(scene)
        warnings = armed.warnings
        settings = armed.bullets.unsimulated(armed.bullets.ids, armed.reading)
        if fields := dict.fromkeys(setting.field for setting in settings):
            warnings.append(f"Set in this chain and not simulated: {', '.join(fields)}.")
        return Setup(
            title=armed.title,
            root=armed.root,
            kinds=armed.kinds,
            harmless=harmless_kinds(armed.traits),
            unseen=unseen_kinds(armed.traits),
            scene=armed.scene,
            warnings=warnings,
            caveats=[*hold_caveats(armed.kinds, armed.root, scene), *armed.caveats],
        )


@dataclass(frozen=True)
class RowSubject(GameSubject):
    source: Source
    row_id: int
    assumptions: Mapping[str, str] | None = None
    shooter: str | None = None

    @property
    def roots(self) -> list[int]:
        return [self.row_id]

    @property
    def side(self) -> str:
        return self.shooter or Links(self.source).side(self.row_id)

    def fire(self, scene: Scene) -> Account:
        return bullets.fire(self.source, self.row_id, scene, self.assumptions, self.shooter)

    def arm(self, scene: Scene) -> bullets.Armed:
        return bullets.arm(self.source, self.row_id, scene, self.assumptions, self.shooter)

    def in_source(self, source: Source) -> "RowSubject":
        return RowSubject(source, self.row_id, self.assumptions, self.shooter)


@dataclass(frozen=True)
class CastSubject(GameSubject):
    """One use of a spell, item, weapon, enemy or behaviour: its bullets, fired together."""

    source: Source
    word: str  # such as "spell:4710", "spell:4021:charged" or "spell:4710:4+5"
    assumptions: Mapping[str, str] | None = None
    shooter: str | None = None

    @property
    def roots(self) -> list[int]:
        return casts.chosen(Links(self.source), self.word, self.shooter)[1].bullets

    @property
    def side(self) -> str:
        return self.shooter or casts.firer_named(Links(self.source), self.word).side

    def fire(self, scene: Scene) -> Account:
        return bullets.fire_cast(self.source, self.word, scene, self.assumptions, self.shooter)

    def arm(self, scene: Scene) -> bullets.Armed:
        return bullets.arm_cast(self.source, self.word, scene, self.assumptions, self.shooter)

    def in_source(self, source: Source) -> "CastSubject":
        return CastSubject(source, self.word, self.assumptions, self.shooter)


@dataclass(frozen=True)
class KindSubject(Subject):
    kinds: Mapping[str, Kind]
    name: str

    def fire(self, scene: Scene) -> Account:
        return launch(self.kinds, self.name, scene)

    def setup(self, scene: Scene) -> Setup:
        kinds = _chain_in(scene, self.kinds, self.name)
        return Setup(
            title=self.name,
            root=self.name,
            kinds=kinds,
            harmless=harmless_kinds(traits_of(kinds)),
            scene=replace(scene, hz=scene.hz or DEFAULT_HZ),
            caveats=hold_caveats(kinds, self.name, scene),
        )


@dataclass(frozen=True)
class GuardianSubject(Subject):
    """The fields are those of `guardian_shot.fire`."""

    projectile: str | int
    rules: "str | Rules" = "mod"
    power: float | None = None
    reloaded: bool = False
    spread: bool = False
    edited: Mapping[str, Kind] | None = None
    # Whether it aims at the target wherever that stands. By default, unless given another aim.
    aims: bool | None = None

    def default_scene(self) -> Scene:
        from arcshot.study import guardian_shot

        return guardian_shot.default_scene(self.projectile)

    def _aims_in(self, scene: Scene) -> bool:
        usual = self.default_scene()
        is_usual_aim = (scene.yaw, scene.pitch) == (usual.yaw, usual.pitch)
        return is_usual_aim if self.aims is None else self.aims

    def fire(self, scene: Scene) -> Account:
        from arcshot.study import guardian_shot

        return guardian_shot.fire(
            self.projectile,
            self.rules,
            guardian_shot.aimed(scene) if self._aims_in(scene) else scene,
            self.power,
            reloaded=self.reloaded,
            spread=self.spread,
            edited=self.edited,
        )

    def setup(self, scene: Scene) -> Setup:
        from arcshot import guardian
        from arcshot.study import guardian_shot

        account = self.fire(scene)  # it checks the options, and settles the scene and the power
        root, aims = str(account.kind), self._aims_in(scene)
        flown = self.edited or guardian.kinds(self.rules, spread=self.spread)
        kinds = _chain_in(scene, flown, root)
        warnings = ["Damage is raw, before armour and shield."]
        if aims:
            warnings.insert(0, "The guardian aims anew at each distance.")
        return Setup(
            title=account.title,
            root=root,
            kinds=kinds,
            harmless=frozenset(kinds),  # only their areas, blasts and teleports hurt
            scene=replace(account.scene, yaw=0.0, pitch=0.0) if aims else account.scene,
            power=account.projectiles[0].power if account.projectiles else 1.0,
            aim=guardian_shot.aimed if aims else None,
            tells_touches=False,
            farthest_shown=GUARDIAN_TABLE,
            warnings=warnings,
        )


def subject_of(
    catalog: "Source | Mapping[str, Kind] | Rules", name: str | None, **options: Any
) -> Subject:
    """The thing called `name` in a game's file, in a file of kinds, or under the guardian's rules.

    `options` are the further fields of the subject's class.

    >>> subject_of({"dart": Kind()}, None).name
    'dart'
    """
    if isinstance(catalog, Source):
        if name and casts.is_word(name):
            return CastSubject(catalog, name, **options)
        return RowSubject(catalog, row_id_of(name), **options)
    if not isinstance(catalog, Mapping):
        from arcshot import guardian

        if name is None:
            raise InputError(f"name the projectile to fire: {', '.join(guardian.TYPES)}.")
        return GuardianSubject(name, catalog, **options)
    if name is None and len(catalog) > 1:
        raise InputError(f"name the kind to fire: the file has {some(list(catalog), 12)}.")
    return KindSubject(catalog, next(iter(catalog)) if name is None else name, **options)


def row_id_of(name: str | None) -> int:
    try:
        return int(name or "")
    except ValueError:
        given = f", not {name!r}" if name else ""
        raise InputError(
            f"give the id of a row to fire, or a word such as spell:4000{given}; "
            "`arcshot list` finds it."
        ) from None


def _chain_in(scene: Scene, kinds: Mapping[str, Kind], root: str) -> dict[str, Kind]:
    return chain_of(kinds, [root, *(str(shot.kind) for shot in scene.shots)])
