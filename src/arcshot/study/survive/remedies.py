"""The least RF, speed or cut in power with which a failing loadout meets the goal.

Each answer meets the goal in the study's own trials, so a run with that value confirms it.
"""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence

from arcshot.guardian import Loadout
from arcshot.guardian.defence import CANCEL_DEATH_RF, SURVIVED
from arcshot.study.encounter import Encounter
from arcshot.study.survive.results import Remedy, Setting, Survival, deaths_allowed
from arcshot.study.survive.trials import Runner
from arcshot.study.trials.executing import Progress

MANY_SHOTS = 200  # in one attack
CLEARLY_FEW = 0.3  # of the rate of deaths that is allowed
# The values that are tried, each easier to survive than the one before.
RF_STEPS = tuple(float(digits * 10**power) for power in range(1, 13) for digits in range(100, 1000))
SPEED_STEPS = tuple(float(speed) for speed in range(1, 101))  # blocks/s
POWER_STEPS = (
    *(float(scale) for scale in range(100, 10, -1)),
    *(tenths / 10 for tenths in range(100, 10, -1)),
    *(hundredths / 100 for hundredths in range(100, 0, -1)),
)


def at_speed(encounter: Encounter, speed: float) -> Encounter:
    """A player who stood now flies, since nothing on foot is fast enough to matter."""
    movement = "fly" if encounter.movement == "stand" else encounter.movement
    return encounter.changed({"movement": movement, "speed": speed})


class Search:
    """Finds remedies for the loadouts that fail in a study. They share what is flown."""

    def __init__(self, study: Survival, runner: Runner, progress: Progress | None) -> None:
        self._study, self._runner, self._progress = study, runner, progress
        self._allowed = deaths_allowed(study.trials, study.goal)
        self.failing = [name for name, verdict in study.verdicts.items() if verdict == "fails"]
        self._deaths: dict[object, int] = {}

    def remedy(self, name: str, setting: Setting, rf_needs: Mapping[str, float]) -> Remedy:
        """`rf_needs` has, for each attack, what is enough in all but the deaths allowed."""
        if setting == "rf":
            return self._least_rf(name, rf_needs)
        encounter = self._study.encounter
        later = self.failing[self.failing.index(name) :]
        gear = [self._study.loadouts[failing] for failing in later]

        def meets(attack: str, value: float, may_guess: bool) -> bool:
            if setting == "speed":
                eased = at_speed(encounter, value)
            else:
                eased = encounter.changed({"power_scale": value})
            return self._meets(attack, eased, gear, may_guess)

        if setting == "speed":
            steps = [speed for speed in SPEED_STEPS if speed > encounter.pace]
        else:
            steps = [scale for scale in POWER_STEPS if scale < encounter.power_scale]
        return _first_to_meet(steps, self._attacks_against(name), meets)

    def _least_rf(self, name: str, needs: Mapping[str, float]) -> Remedy:
        loadout, attacks = self._study.loadouts[name], self._attacks_against(name)
        if loadout.shield == "none":
            return Remedy(None, attacks[0])
        hardest = max(attacks, key=lambda attack: needs[attack])
        if needs[hardest] > RF_STEPS[-1]:
            return Remedy(None, hardest)
        enough = bisect_left(RF_STEPS, needs[hardest])
        if needs[hardest] >= CANCEL_DEATH_RF:
            return Remedy(RF_STEPS[enough], hardest)

        # So little only recharges the shield, and a trial can do with less than it would spend.
        def meets(attack: str, rf: float, may_guess: bool) -> bool:
            gear = [loadout.changed({"rf": rf})]
            return self._meets(attack, self._study.encounter, gear, may_guess)

        steps = [rf for rf in RF_STEPS[: enough + 1] if rf > loadout.rf]
        return _first_to_meet(steps, attacks, meets)

    def _attacks_against(self, name: str) -> list[str]:
        """Those that fail and are quick to fly come first, so the rest may only need confirming."""
        outcomes, encounter = self._study.outcomes_of(name), self._study.encounter

        def rank(attack: str) -> tuple[bool, bool]:
            slow = encounter.attack(attack).usual_shots > MANY_SHOTS
            return outcomes[attack].verdict == "meets", slow

        return sorted(outcomes, key=rank)

    def _meets(
        self, attack: str, encounter: Encounter, gear: Sequence[Loadout], may_guess: bool
    ) -> bool:
        """For the first of `gear`. The others' deaths are kept, in case they come to be asked."""
        # Most values that fail have too many deaths within the first few trials.
        few, deaths = min(2 * (self._allowed + 1), self._study.trials), 0
        for stage in filter(len, (range(few), range(few, self._study.trials))):
            if (attack, encounter, stage, gear[0]) not in self._deaths:
                flown = self._runner.run(
                    attack, encounter, gear, len(stage), self._progress, first=stage.start
                )
                for loadout, killers in zip(gear, flown.killer, strict=True):
                    count = int((killers != SURVIVED).sum())
                    self._deaths[attack, encounter, stage, loadout] = count
            deaths += self._deaths[attack, encounter, stage, gear[0]]
            if deaths > self._allowed:
                return False
            if may_guess and deaths / stage.stop < CLEARLY_FEW * self._allowed / self._study.trials:
                return True
        return True


def _first_to_meet(
    steps: Sequence[float], attacks: Sequence[str], meets: Callable[[str, float, bool], bool]
) -> Remedy:
    """Bisect for one attack at a time, until a step meets the goal against them all.

    While bisecting, `meets` may guess that a step does. The step that it ends on is tried in full.

    >>> least = {"mild": 2, "harsh": 7}
    >>> _first_to_meet(range(10), list(least), lambda attack, step, _: step >= least[attack])
    Remedy(value=7, attack='harsh')
    """
    place, hardest = 0, attacks[0]
    while place < len(steps):
        unmet = next((attack for attack in attacks if not meets(attack, steps[place], False)), None)
        if unmet is None:
            return Remedy(steps[place], hardest)
        hardest = unmet
        # This ends on a step that meets the goal and follows one that does not, or past the last.
        place = bisect_left(steps, True, lo=place + 1, key=lambda step: meets(hardest, step, True))
    return Remedy(None, hardest)
