"""Which gear survives the Chaos Guardian's attacks, over many seeded trials."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from math import sqrt
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arcshot.errors import InputError
from arcshot.guardian import ATTACKS, TYPES, Loadout, Rules, bundled_loadouts, rule_set
from arcshot.guardian.attacks import attack_name
from arcshot.guardian.defence import SURVIVED, endure
from arcshot.guardian.loadouts import check_count
from arcshot.guardian.sources import SOURCES
from arcshot.study.account import strict
from arcshot.study.encounter import Encounter, fly_attack
from arcshot.study.executing import Progress, map_chunks, part_of, trial_seeds

Verdict = Literal["meets", "unsure", "fails"]

MAX_TRIALS = 1_000_000
# A chunk cannot be interrupted, and these keep it under a second.
SHOTS_PER_CHUNK, TRIALS_PER_CHUNK = 75_000, 2500
CONFIDENCE, NORMAL_QUANTILE = 0.95, 1.959964
PERCENTILES = (5, 50, 95, 99)
# From a guardian that only hovers, the crystal charge is 501 firebombs: ask for it by name.
USUAL_ATTACKS = tuple(name for name in ATTACKS if name != "crystal_charge")
LEFT_OUT = (
    "the guardian's own flight (it hovers, so a charge fires for its whole timer)",
    "its own blows, and its body, which can hide a player from a projectile",
    "attacks that overlap (each meets a player at full health and shield)",
    "dodging, cover, healing, knockback, burning and broken ground",
    "whatever follows a teleport, such as the fall into the void",
)
# Threads that are all in small NumPy calls lose more to passing the GIL than to taking turns.
_ENDURING = threading.Lock()


class Killer(Struct):
    projectile: str
    source: str
    deaths: int


class Outcome(Struct):
    """How one loadout fared against one attack."""

    survived: int  # trials
    chance: float
    interval: tuple[float, float]  # Wilson's, at 95%
    damage: dict[int, float]  # percentiles of what reached health in the whole attack
    rf_used: dict[int, float]
    killed_by: list[Killer]  # the commonest first
    verdict: Verdict  # on the goal, by the interval


class AttackResult(Struct):
    weight: int  # in the guardian's draw; 0 if something else sets it off
    low_health_weight: int
    fired: float  # projectiles in a trial, on average and without children
    shot_down: float  # likewise, with children
    teleported: float  # share of trials
    raw_damage: dict[int, float]  # percentiles, before any defence
    outcomes: dict[str, Outcome]  # by loadout


class Survival(Struct):
    rules: str
    can_kill_creative: bool
    encounter: Encounter
    loadouts: dict[str, Loadout]
    trials: int
    seed: int
    goal: float
    confidence: float
    attacks: dict[str, AttackResult]
    verdicts: dict[str, Verdict]  # each loadout's worst
    left_out: tuple[str, ...]

    def to_data(self) -> dict[str, Any]:
        """Dicts and lists that strict JSON can hold. Infinite damage is "Infinity"."""
        data: dict[str, Any] = msgspec.to_builtins(self, str_keys=True)
        for attack in data["attacks"].values():
            for spread in (
                attack["raw_damage"],
                *(it["damage"] for it in attack["outcomes"].values()),
            ):
                spread.update({share: strict(value) for share, value in spread.items()})
        return data


class _Trials(NamedTuple):
    """The last axis of each is the trial. The last three have a row per loadout."""

    fired: NDArray[Any]
    shot_down: NDArray[Any]
    teleported: NDArray[Any]
    raw_damage: NDArray[Any]
    damage: NDArray[Any]
    rf_used: NDArray[Any]
    killer: NDArray[Any]  # projectile × len(SOURCES) + source, or SURVIVED


def survive(
    loadouts: Mapping[str, Loadout] | None = None,
    attacks: Iterable[str] = USUAL_ATTACKS,
    encounter: Encounter | None = None,
    rules: str | Rules = "mod",
    *,
    trials: int = 1000,
    seed: int = 0,
    goal: float = 0.9,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Survival:
    """Every loadout meets the same flights. The result is the same on any executor.

    >>> result = survive(attacks=["energy_volley"], trials=200)
    >>> result.verdicts["diamond"], result.verdicts["draconic_upgraded"]
    ('fails', 'meets')
    """
    gear = bundled_loadouts() if loadouts is None else dict(loadouts)
    names = list(
        dict.fromkeys(map(attack_name, [attacks] if isinstance(attacks, str) else attacks))
    )
    encounter, rules = encounter or Encounter(), rule_set(rules)
    _check(len(gear), names, trials, goal)
    trial_seeds(seed, range(0))  # refuses a bad seed here, not on a worker
    results = {}
    for place, name in enumerate(names):
        chunks = map_chunks(
            partial(_run_chunk, name, encounter, rules, list(gear.values()), seed),
            trials,
            chunk=min(SHOTS_PER_CHUNK // encounter.attack(name).usual_shots, TRIALS_PER_CHUNK),
            executor=executor,
            progress=part_of(progress, place * trials, len(names) * trials),
        )
        joined = _Trials(*(np.concatenate(parts, axis=-1) for parts in zip(*chunks, strict=True)))
        results[name] = _summary(name, joined, list(gear), goal)
    return Survival(
        rules=rules.name,
        can_kill_creative=rules.can_kill_creative,
        encounter=encounter,
        loadouts=gear,
        trials=trials,
        seed=seed,
        goal=goal,
        confidence=CONFIDENCE,
        attacks=results,
        verdicts={
            it: _worst([one.outcomes[it].verdict for one in results.values()]) for it in gear
        },
        left_out=LEFT_OUT,
    )


def _check(loadouts: int, attacks: list[str], trials: int, goal: float) -> None:
    check_count(loadouts)
    if not attacks:
        raise InputError(f"there are no attacks; choose from {', '.join(ATTACKS)}.")
    if not (isinstance(trials, int) and 1 <= trials <= MAX_TRIALS):
        raise InputError(f"trials is {trials!r}; use a whole number from 1 to {MAX_TRIALS:,}.")
    if not 0 < goal < 1:
        raise InputError(f"goal is {goal:g}; use a chance between 0 and 1, such as 0.9.")


def _run_chunk(
    name: str, encounter: Encounter, rules: Rules, gear: list[Loadout], seed: int, trials: range
) -> _Trials:
    seeds = trial_seeds(seed, trials)
    barrage = fly_attack(name, encounter, rules, seeds)
    blows = barrage.blows
    with _ENDURING:
        fates = endure(blows, gear, seeds, rules, encounter.difficulty)
    # SURVIVED, as an index, picks the last.
    killers = np.append(barrage.projectile * len(SOURCES) + blows.source, SURVIVED)
    return _Trials(
        barrage.fired,
        barrage.shot_down,
        barrage.teleported,
        np.bincount(blows.trial, blows.damage, len(seeds)),
        fates.damage.astype(np.float32),
        fates.rf_used.astype(np.float32),
        killers[fates.killing_blow].astype(np.int8),
    )


def _summary(name: str, trials: _Trials, loadouts: list[str], goal: float) -> AttackResult:
    outcomes = {}
    for row, loadout in enumerate(loadouts):
        killers = trials.killer[row]
        survived = int((killers == SURVIVED).sum())
        low, high = wilson_interval(survived, len(killers))
        outcomes[loadout] = Outcome(
            survived=survived,
            chance=survived / len(killers),
            interval=(low, high),
            damage=percentiles(trials.damage[row]),
            rf_used=percentiles(trials.rf_used[row]),
            killed_by=_killers(killers[killers != SURVIVED]),
            verdict="meets" if low >= goal else "fails" if high < goal else "unsure",
        )
    return AttackResult(
        weight=ATTACKS[name].weight,
        low_health_weight=ATTACKS[name].low_health_weight,
        fired=float(trials.fired.mean()),
        shot_down=float(trials.shot_down.mean()),
        teleported=float(trials.teleported.mean()),
        raw_damage=percentiles(trials.raw_damage),
        outcomes=outcomes,
    )


def _killers(codes: NDArray[Any]) -> list[Killer]:
    deaths, projectiles = np.bincount(codes), list(TYPES)
    return [
        Killer(projectiles[code // len(SOURCES)], SOURCES[code % len(SOURCES)].name, int(count))
        for code in np.argsort(-deaths, kind="stable")
        if (count := deaths[code])
    ]


def _worst(verdicts: Sequence[Verdict]) -> Verdict:
    return "fails" if "fails" in verdicts else "unsure" if "unsure" in verdicts else "meets"


def percentiles(values: NDArray[Any]) -> dict[int, float]:
    """Each is one of the values, so an infinite one affects only the percentiles that it reaches.

    >>> percentiles(np.array([1.0] * 97 + [np.inf] * 3))
    {5: 1.0, 50: 1.0, 95: 1.0, 99: inf}
    """
    ordered = np.sort(values)
    return {it: round(float(ordered[(it * len(values) - 1) // 100]), 2) for it in PERCENTILES}


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """
    >>> [round(limit, 4) for limit in wilson_interval(81, 263)]
    [0.2553, 0.3662]
    """
    square = NORMAL_QUANTILE**2
    middle = (successes + square / 2) / (trials + square)
    spread = sqrt(square * (successes * (trials - successes) / trials + square / 4))
    half = spread / (trials + square)
    return middle - half if successes else 0.0, middle + half if successes < trials else 1.0
