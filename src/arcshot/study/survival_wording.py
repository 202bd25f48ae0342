"""Parts of a survival study in plain words, for terminals and plots alike."""

from arcshot.study.survive import Survival
from arcshot.study.wording import number
from arcshot.text import counted

_WAYS = {0.0: "away", 90.0: "across", 180.0: "closer"}
_WEAPONS = {"melee": "a sword", "bow": "a bow"}


def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%.

    >>> percent(0.5), percent(0.9999), percent(1), percent(0.0001)
    ('50%', '99.9%', '100%', '0.1%')
    """
    return f"{number(100 * (min(max(share, 0.001), 0.999) if 0 < share < 1 else share), 1)}%"


def setting_sentences(result: Survival) -> list[str]:
    it = result.encounter
    pace = f"at {number(it.pace, 3)} blocks/s"
    way = _WAYS.get(abs(it.heading), f"on heading {it.heading:g}°")
    moves = {
        "stand": "stands",
        "walk": f"walks {way} {pace}",
        "sprint": f"sprints {way} {pace}",
        "strafe": f"circles the guardian {pace}",
        "fly": f"flies {way} {pace}, {it.altitude:g} blocks up",
    }[it.movement]
    shooting = [
        f"They attack projectiles with {words}, and hit {percent(it.accuracy)} of the time."
        for weapon, words in _WEAPONS.items()
        if weapon == it.weapon
    ]
    terms = (
        f"{result.rules} rules",
        "guardianCanKillCreative off" * (not result.can_kill_creative),
        f"power × {it.power_scale:g}" * (it.power_scale != 1),
        f"{it.difficulty} difficulty",
        f"{counted(result.trials, 'trial')} of each attack",
        f"seed {result.seed}",
    )
    return [
        f"The guardian hovers {it.height:g} blocks up. "
        f"The player starts {it.distance:g} away and {moves}.",
        *shooting,
        f"Under {', '.join(filter(None, terms))}.",
    ]
