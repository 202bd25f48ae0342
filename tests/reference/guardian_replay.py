"""Builds a guardian trace's scene through the public API, and reports in the trace's format."""

import math
from collections import defaultdict

import numpy as np
from msgspec.structs import replace

from arcshot import Cause, Kind, Spawn, What, guardian
from arcshot.guardian import HZ, sources

CAUSES = {
    Cause.ACTOR: "hit",
    Cause.CONTACT: "contact",
    Cause.FUSE: "fuse",
    Cause.TERRAIN: "block",
    Cause.EXPIRED: "timeout",
    Cause.BOUNDS: "void",
    Cause.NO_TARGET: "no_target",
    Cause.SHOT_DOWN: "shot_down",
    Cause.REMOVED: "still_flying",
}
BODIES = {"shooter": "guardian"}
MARKERS = 1000  # enough that each of 30 candidates is drawn, but for a chance of 1 in 10^13
# The order of one reaction's events. An acquisition has no reaction, and so comes first.
ORDER = ("acquire", "revive", "explosion", "teleport", "damage", "push", "split", "attacked", "end")
LAST = math.inf


def replay(scenario_input):
    """Returns {"states": ..., "events": ...}, with a state for every tick of every flight."""
    return Replay(scenario_input).run()


def feet_of(actor, tick):
    if "waypoints" in actor:
        return actor["waypoints"][min(tick, len(actor["waypoints"]) - 1)]
    return np.add(actor["position"], np.multiply(actor["velocity"], tick))


def with_markers(kinds):
    """A trace leaves a split's children out, and lists whom they could have been sent at.

    So the split launches inert markers in their place, which choose targets as the children do.
    """
    changed = {}
    for name, kind in kinds.items():
        reactions = list(kind.reactions)
        for index, spawn in enumerate(reactions):
            if isinstance(spawn, Spawn):
                child, marker = kinds[spawn.kind], f"{spawn.kind} marker"
                changed[marker] = Kind(homing=child.homing, notes=child.notes)
                reactions[index] = replace(spawn, kind=marker, times=MARKERS, same_tick=False)
        changed[name] = replace(kind, reactions=tuple(reactions))
    return changed


class Replay:
    def __init__(self, scenario):
        self.scenario = scenario
        option = scenario["guardian_can_kill_creative"]
        self.arena = guardian.Arena(guardian.rule_set(can_kill_creative=option), trace=True)
        self.arena.set_kinds(with_markers(self.arena.kinds))
        for box in scenario["terrain"]:
            self.arena.add_boxes(box[:3], box[3:])
        self.actors = {self.add(actor): actor for actor in scenario["actors"]}
        self.handles = {actor["id"]: handle for handle, actor in self.actors.items()}
        self.names = {self.fire(one): one["id"] for one in scenario["projectiles"]}
        self.shots = {name: shot for shot, name in self.names.items()}
        self.states, self.events = defaultdict(list), []
        self.record_states(self.arena.take_events().spawns)

    def add(self, actor):
        return int(self.arena.add(BODIES.get(actor["kind"], actor["kind"]), feet_of(actor, 0))[0])

    def fire(self, projectile):
        reloaded, motion = projectile["reloaded"], projectile["motion"]
        (shot,) = self.arena.fire(
            guardian.kind_name(projectile["type"], reloaded=reloaded),
            projectile["position"],
            motion if any(motion) else [0, 0, 1],
            speed=math.hypot(*motion) * HZ,
            exact=True,
            power=guardian.RELOADED_POWER if reloaded else projectile["power"],
            target=None if reloaded else self.handles.get(projectile["target"]),
            shooter=None if reloaded else self.handles.get(projectile["shooter"]),
        )
        return int(shot)

    def place_actors(self, tick):
        if self.actors:
            feet = [feet_of(actor, tick) for actor in self.actors.values()]
            self.arena.move_actors(list(self.actors), feet, teleport=True)

    def run(self):
        arena = self.arena
        while len(arena) and arena.tick < self.scenario["max_ticks"]:
            self.place_actors(arena.tick + 1)
            events = arena.step()
            self.record(events)
            arena.remove_shots(events.spawns["shot"])
            arena.take_events()
            self.place_actors(arena.tick)  # a trace's actors never really teleport
            for attack in self.scenario["attacks"]:
                if attack["tick"] == arena.tick:
                    self.attack(attack)
        arena.remove_shots(arena.ids)
        self.record(arena.take_events())
        return {"states": dict(self.states), "events": self.events}

    def attack(self, attack):
        shot = self.shots[attack["projectile"]]
        if self.arena.in_flight(shot)[0]:
            struck = self.arena.strike(shot, attack["damage"], arrow=attack["kind"] == "arrow")
            self.record(self.arena.take_events(), [(shot, LAST, "attacked", struck._asdict())])

    def record_states(self, samples):
        for one in samples:
            row = [int(one.tick), *one.position.tolist(), *(one.velocity / HZ).tolist()]
            self.states[self.names[one.shot]].append(row)

    def record(self, events, others=()):
        """Each entry is (shot, reaction, event, fields). Shots act in order of id."""
        self.record_states(events.samples)
        entries = [
            *others,
            *filter(None, map(self.notice, events.notices)),
            *(self.damage(hit) for hit in events.hits if hit.reaction >= 0),
            *(self.split(events.spawns, parent) for parent in set(events.spawns["parent"])),
            *map(self.end, events.endings),
        ]
        entries.sort(key=self.place_in_tick)
        for shot, _, event, fields in entries:
            stamp = {"tick": self.arena.tick, "projectile": self.names[shot], "event": event}
            self.events.append(stamp | fields)

    def place_in_tick(self, entry):
        shot, reaction, event, fields = entry
        pushed = self.shots[fields["victim"]] if event == "push" else 0
        return shot, reaction, ORDER.index(event), pushed

    def kind_of(self, event):
        return self.arena.kinds[self.arena.kind_names[event.kind]]

    def actor_id(self, handle):
        return self.actors[handle]["id"] if handle in self.actors else None

    def notice(self, notice):
        actor, position = self.actor_id(notice.actor), notice.position.tolist()
        match notice.what:
            case What.ACQUIRED:
                event, fields = "acquire", {"target": actor}
            case What.EFFECT:
                event, fields = "revive", {"crystal": actor}
            case What.TELEPORTED:
                event, fields = "teleport", {"victim": actor, "centre_xz": position[::2]}
            case What.PUSHED:
                delta = (notice.vector / HZ).tolist()
                event, fields = "push", {"victim": self.names[notice.other], "delta": delta}
            case What.BLAST:
                blast = self.kind_of(notice).reactions[notice.reaction]
                event = "explosion"
                fields = {
                    "position": position,
                    "strength": float(notice.value),
                    "fire": sources.LIGHTS_FIRES in blast.flags,
                    "breaks_blocks": sources.BREAKS_BLOCKS in blast.flags,
                    "owner": self.names[notice.shot] if blast.owner == "shot" else actor,
                }
            case _:
                return None
        return notice.shot, notice.reaction, event, fields

    def damage(self, hit):
        victim, reaction = self.actors[hit.actor], self.kind_of(hit).reactions[hit.reaction]
        source = sources.source_of(reaction, has_shooter=hit.shooter in self.actors)
        fields = {
            "victim": victim["id"],
            "source": source.name,
            "amount": "Infinity" if math.isinf(hit.damage) else float(hit.damage),
            "flags": list(source.flags),
            "accepted": source.hurts(victim["kind"], creative=victim["creative"]),
        }
        if "difficulty_scaled" in source.flags:
            fields["exposure"] = float(hit.exposure)
        return hit.shot, hit.reaction, "damage", fields

    def split(self, spawns, parent):
        children = spawns[spawns["parent"] == parent]
        fields = {
            "position": children[0].position.tolist(),
            "child_type": self.kind_of(children[0]).notes["type"],
            "child_power": float(children[0].power),
            "candidates": [
                actor["id"] for handle, actor in self.actors.items() if handle in children["target"]
            ],
        }
        return parent, LAST, "split", fields

    def end(self, ending):
        ignition = self.kind_of(ending).notes["type"] == guardian.TYPES["ignition"].number
        arrived = ignition and ending.cause == Cause.CONTACT
        fields = {
            "cause": "arrived" if arrived else CAUSES[ending.cause],
            "struck": self.actor_id(ending.actor),
            "position": ending.position.tolist(),
        }
        return ending.shot, LAST, "end", fields
