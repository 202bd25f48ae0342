"""The events of one traced trial, read into an Account."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arcshot.engine.events import NOBODY, What
from arcshot.engine.kinds import Damage, Launch
from arcshot.engine.reactions import MATERIALS, Effect, Spawn
from arcshot.engine.world.trials import TrialResults
from arcshot.study.launch.account import (
    Account,
    Hit,
    Incident,
    Projectile,
    Suppressed,
    Total,
    Withheld,
    kind_name,
)
from arcshot.study.launch.columns import (
    CAUSES,
    DECIMALS,
    TIME_DECIMALS,
    UNNAMED,
    channel_order,
    harmless_touches,
    rounded,
)
from arcshot.study.launch.parts import Traits, assign_parts, harmless_kinds
from arcshot.study.launch.trails import TrailPoints
from arcshot.study.launch.wording import OVER_BUDGET, TOO_FAR, ending_phrase, wanted_phrase
from arcshot.study.rig import DEFLECTOR, MAIN, Rig, Root, kinds_in
from arcshot.study.scene import ORIGIN, Point

LISTED = 100_000  # of hits, and of each other list that the budget of shots does not bound

_REFUSALS = (What.BUDGET, What.GROUP_FULL, What.TOO_FAR)
_LISTED_APART = (*_REFUSALS, What.WITHHELD, What.SUPPRESSED)
_IN_FLIGHT = {"hit", "bounce", "pulse"}  # triggers that are not endings


def _points(values: NDArray[Any]) -> list[Point]:
    return list(map(tuple, rounded(values)))


def _speeds(events: NDArray[Any]) -> list[float]:
    return rounded(np.linalg.norm(events["velocity"].astype(np.float64), axis=1))


def _refusal(what: int, limits: Launch) -> str:
    if what == What.GROUP_FULL:
        return f"its group {limits.group} already has {limits.group_limit} in flight"
    return OVER_BUDGET if what == What.BUDGET else f"{TOO_FAR}: {limits.max_distance:g} m or more"


class EventReader:
    def __init__(self, rig: Rig, results: TrialResults, traits: Mapping[str, Traits]) -> None:
        self._scene, self._world = rig.scene, rig.world
        self._events, self._outcome = results.events, results.outcomes[0]
        self._kinds = list(rig.world.kinds.values())
        self._names = [kind_name(name) for name in rig.world.kind_names]
        self._cast = [member.name for member in rig.cast]
        self._actors: dict[int, str | None] = dict(zip(rig.handles, self._cast, strict=True))
        self._actors[NOBODY] = None
        births, endings = self._events.spawns, self._events.endings
        self._births = births[births["tag"] != DEFLECTOR]
        endings = endings[endings["tag"] != DEFLECTOR]
        self._endings = endings[np.argsort(endings["shot"])]
        self._projectiles = {shot.id: shot for shot in self._read_projectiles()}
        self._warnings: list[str] = []
        self._traits = {kind_name(name): traits[name] for name in traits}
        self._harmless = harmless_touches(
            self._events.hits, rig.world.kind_names, harmless_kinds(traits)
        )

    def account(self, fired: Root, labels: Mapping[str, str], stride: int) -> Account:
        stopped = int(self._outcome["stopped"])
        projectiles = list(self._projectiles.values())
        root = kinds_in(fired)[0]
        for name in dict.fromkeys(kinds_in(fired)):
            self._warn_of_launch(name)
        points = TrailPoints(self._births, self._events.samples, self._endings)
        incidents = [*self._incidents(), *self._changes_of_kind(points)]
        return Account(
            title=f"{root}  {labels.get(root, '')}".strip(),
            kind=kind_name(root),
            scene=self._scene,
            labels={
                kind_name(name): labels[name] for name in self._world.kinds if labels.get(name)
            },
            duration=max((projectile.ended for projectile in projectiles), default=0.0),
            stopped=CAUSES[stopped] if stopped >= 0 else None,
            projectiles=projectiles,
            parts=assign_parts(projectiles, self._traits),
            hits=list(self._hits()),
            totals=list(self._totals()),
            withheld=sorted([*self._withheld(), *self._refused()], key=lambda child: child.time),
            suppressed=list(self._suppressed()),
            incidents=sorted(incidents, key=lambda incident: incident.time),
            warnings=self._warnings,
            trails=points.trails(stride, self._kinds, self._world.hz),
        )

    def _times(self, events: NDArray[Any]) -> list[float]:
        return rounded(events["tick"] / self._world.hz, TIME_DECIMALS)

    def _listed(self, events: NDArray[Any], what: str) -> NDArray[Any]:
        if len(events) > LISTED:
            self._warnings.append(
                f"Only the first {LISTED:,} of {len(events):,} {what} are listed."
            )
        return events[:LISTED]

    def _notices(self, *whats: What) -> NDArray[Any]:
        notices = self._events.notices
        chosen: NDArray[Any] = notices[np.isin(notices["what"], whats)]
        return chosen

    def _read_projectiles(self) -> Iterator[Projectile]:
        births, endings, names = self._births, self._endings, self._names
        return map(
            Projectile,
            births["shot"].tolist(),
            [names[kind] for kind in births["kind"].tolist()],
            [None if parent == NOBODY else parent for parent in births["parent"].tolist()],
            self._times(births),
            self._times(endings),
            [CAUSES[cause] for cause in endings["cause"].tolist()],
            _points(births["position"]),
            _points(endings["position"]),
            [self._actors[actor] for actor in endings["actor"].tolist()],
            [MATERIALS[index] if index >= 0 else None for index in endings["material"].tolist()],
            rounded(endings["path"]),
            _speeds(births),
            _speeds(endings),
            rounded(births["radius"]),
            rounded(endings["radius"]),
            rounded(births["power"]),
            [names[kind] for kind in births["look"].tolist()],
            births["color"].tolist(),
            (births["tag"] == MAIN).tolist(),
        )

    def _hits(self) -> Iterator[Hit]:
        hits, channels = self._listed(self._events.hits, "hits"), self._world.channels
        columns = (hits[name].tolist() for name in ("shot", "kind", "actor_index", "reaction"))
        for shot, index, actor, slot, time, position, damage, values, guarded, exposure in zip(
            *columns,
            self._times(hits),
            _points(hits["position"]),
            rounded(hits["damage"]),
            rounded(hits["channels"][:, : len(channels)]),
            hits["guarded"].tolist(),
            rounded(hits["exposure"]),
            strict=True,
        ):
            kind = self._kinds[index]
            reaction: Any = kind.reactions[slot] if slot >= 0 else None  # None for a touch
            carried = kind.damage if isinstance(kind.damage, Damage) and not reaction else Damage()
            yield Hit(
                time=time,
                projectile=shot,
                kind=self._names[index],
                actor=self._cast[actor],
                position=position,
                by=reaction.__struct_config__.tag if reaction else "touch",
                damage=damage,
                channels={
                    name: values[channels.index(name)] for name in carried.amounts | carried.extras
                },
                source=reaction.source if reaction else "",
                flags=reaction.flags if reaction else carried.flags,
                effects=carried.effects,
                guarded=guarded,
                exposure=exposure,
                harmless=not reaction and self._traits[self._names[index]].harmless,
            )

    def _totals(self) -> Iterator[Total]:
        hits = self._events.hits
        order = channel_order(self._kinds)
        for actor in sorted(set(hits["actor_index"].tolist())):
            own = hits["actor_index"] == actor
            sums = hits["channels"][own].sum(axis=0, dtype=np.float64)
            channels = dict.fromkeys(order, 0.0)
            channels.update(zip(self._world.channels, sums.tolist(), strict=False))
            damage = hits["damage"][own].astype(np.float64)
            channels[UNNAMED] += float(damage[hits["reaction"][own] >= 0].sum())
            touches = int(self._harmless[own].sum())
            yield Total(
                actor=self._cast[actor],
                hits=len(damage) - touches,
                harmless_touches=touches,
                damage=round(float(damage.sum()), DECIMALS),
                channels={
                    name: round(value, DECIMALS) for name, value in channels.items() if value
                },
            )

    def _withheld(self) -> Iterator[Withheld]:
        """A child that several reactions launch is withheld only if all of them passed."""
        notices = self._notices(What.WITHHELD)
        passed: Counter[tuple[int, int, str]] = Counter()
        for shot, kind, reaction in notices[["shot", "kind", "reaction"]].tolist():
            spawn: Any = self._kinds[kind].reactions[reaction]
            passed[shot, kind, spawn.kind] += 1
        for (shot, kind, child), count in passed.items():
            spawns = [
                reaction
                for reaction in self._kinds[kind].reactions
                if isinstance(reaction, Spawn)
                and reaction.kind == child
                and _IN_FLIGHT.isdisjoint(reaction.when)
            ]
            if count == len(spawns):
                parent = self._projectiles[shot]
                reason = f"{wanted_phrase(spawns)}, and its parent {ending_phrase(parent)}"
                yield Withheld(parent.ended, shot, kind_name(child), reason)

    def _refused(self) -> Iterator[Withheld]:
        notices = self._listed(self._notices(*_REFUSALS), "refused launches")
        for time, (shot, kind, what) in zip(
            self._times(notices), notices[["shot", "kind", "what"]].tolist(), strict=True
        ):
            reason = _refusal(what, self._kinds[kind].launch)
            yield Withheld(time, None if shot == NOBODY else shot, self._names[kind], reason)

    def _suppressed(self) -> Iterator[Suppressed]:
        notices = self._listed(self._notices(What.SUPPRESSED), "suppressed hits")
        for time, position, (shot, kind, actor, shared) in zip(
            self._times(notices),
            _points(notices["position"]),
            notices[["shot", "kind", "actor", "value"]].tolist(),
            strict=True,
        ):
            victim = self._actors[actor] or ""
            yield Suppressed(time, shot, self._names[kind], victim, position, bool(shared))

    def _incidents(self) -> Iterator[Incident]:
        notices = self._notices(*(what for what in What if what not in _LISTED_APART))
        notices = self._listed(notices, "incidents")
        for time, position, value, vector, (shot, kind, what, actor, other, slot) in zip(
            self._times(notices),
            _points(notices["position"]),
            rounded(notices["value"]),
            _points(notices["vector"]),
            notices[["shot", "kind", "what", "actor", "other", "reaction"]].tolist(),
            strict=True,
        ):
            reaction = self._kinds[kind].reactions[slot] if slot >= 0 else None
            yield Incident(
                time=time,
                projectile=shot,
                kind=self._names[kind],
                what=What(what).name.lower(),
                actor=self._actors[actor],
                other=other if other in self._projectiles else None,
                position=position,
                value=reaction.id if isinstance(reaction, Effect) else value,
                vector=vector,
                name=reaction.name
                if isinstance(reaction, Effect)
                else getattr(reaction, "source", ""),
                flags=getattr(reaction, "flags", ()),
            )

    def _changes_of_kind(self, points: TrailPoints) -> Iterator[Incident]:
        """The engine reports none, so each is put at the last point that has the old kind."""
        last = self._listed(points.before_changes_of_kind(), "changes of kind")
        for shot, time, old, new, position in zip(
            points.shots[last].tolist(),
            rounded(points.ticks[last] / self._world.hz, TIME_DECIMALS),
            points.kinds[last].tolist(),
            points.kinds[last + 1].tolist(),
            _points(points.column("position")[last]),
            strict=True,
        ):
            yield Incident(
                time=time,
                projectile=shot,
                kind=self._names[old],
                what="became",
                actor=None,
                other=None,
                position=position,
                value=0.0,
                vector=ORIGIN,
                name=str(self._names[new]),
                flags=(),
            )

    def _warn_of_launch(self, root: str) -> None:
        start = self._world.kinds[root].launch
        if not start.count:
            self._warnings.append(f"{root} has a volley of 0, so nothing is fired.")
        buried = self._notices(What.BORN_IN_TERRAIN)[["shot", "value"]].tolist()
        fired = {
            shot.id
            for shot in self._projectiles.values()
            if shot.parent is None and shot.main and shot.kind == kind_name(root)
        }
        depths = [depth for shot, depth in buried if shot in fired]
        if depths:
            advice = ""
            if start.place in ("muzzle", "raised"):
                height = ceil((self._scene.muzzle[1] + max(depths)) * 2 + 0.01) / 2
                advice = f" A large shooter fires from higher up: try a muzzle at {height:g} m."
            self._warnings.append(f"{root} starts {max(depths):.2f} m deep in terrain.{advice}")
