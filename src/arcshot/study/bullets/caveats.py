"""What a row's result hangs on that no param holds: the caster, the muzzle and the animation."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from arcshot.engine.kinds import Damage, Kind
from arcshot.souls.flight import Bullets
from arcshot.souls.links import Links
from arcshot.study.launch.account import Account, Caveat
from arcshot.study.rig import Root
from arcshot.study.trials.measuring import Trial, measure
from arcshot.study.wording import kinds_phrase
from arcshot.text import counted

OTHER_MUZZLES = (0.5, 4.0)  # m: a hand at the ground, and a large enemy's
MOST_REFIRED = 2_000  # projectiles; a larger launch is not fired again from other muzzles
FIXED_COUNT = "isNonDependenceMagicForFunnleNum"


def row_caveats(
    links: Links, bullets: Bullets, kinds: Mapping[str, Kind], roots: Sequence[int], is_cast: bool
) -> Iterator[Caveat]:
    """Those that hold in any scene."""
    chain = links.chain(*roots)
    if is_cast:
        if any(_has_flat_attack(kinds[str(row_id)]) for row_id in chain):
            text = "The attack is before any scaling by the caster's attributes and catalyst."
            yield Caveat("attributes", text)
        for row_id in chain:
            if _count_follows_attributes(bullets, row_id):
                count = bullets.rows[row_id].numShoot
                text = f"The caster's attributes may allow fewer than these {count} of {row_id}."
                yield Caveat("attributes", text)
    starts = {root: kinds[str(root)].launch for root in roots}
    if everywhere := [root for root, start in starts.items() if start.every_muzzle]:
        text = "leaves every muzzle of the model; a scene file's more_muzzles adds them."
        yield Caveat("muzzle", f"{kinds_phrase(everywhere)} {text}")
    elif any(
        bullets.sides[root] == "npc" and start.place in ("muzzle", "raised")
        for root, start in starts.items()
    ):
        yield Caveat("muzzle", "An enemy's model and animation place and point its muzzle.")


def other_muzzle(
    account: Account, root: Root, kinds: Mapping[str, Kind], harmless: frozenset[str]
) -> Iterator[Caveat]:
    """For a launch that missed the target: a height of the muzzle from which it would not."""
    scene = account.scene
    if not scene.target or harmless.issuperset(kinds) or len(account.projectiles) > MOST_REFIRED:
        return
    target = scene.cast[1].name
    if account.stopped or any(total.hits for total in account.totals if total.actor == target):
        return
    x, _, z = scene.muzzle
    for height in OTHER_MUZZLES:
        moved, trial = replace(scene, muzzle=(x, height, z)), Trial(root, scene.seed)
        (measured,) = measure(kinds, moved, [trial], harmless=harmless)
        if measured.hits:
            hits = counted(measured.hits, "hit")
            yield Caveat(
                "muzzle", f"It misses from this muzzle, and lands {hits} from {height:g} m up."
            )
            return


def _has_flat_attack(kind: Kind) -> bool:
    return isinstance(kind.damage, Damage) and bool(kind.damage.amounts)


def _count_follows_attributes(bullets: Bullets, row_id: int) -> bool:
    """Dark Souls' wikis give 2 to 5 orbs by intelligence; later games have a switch against it."""
    row, table = bullets.rows[row_id], bullets.source.bullets
    is_fixed = table.has(FIXED_COUNT) and table[row_id][FIXED_COUNT]
    return row.autoSearchNPCThinkID > 0 and row.numShoot > 1 and not is_fixed


def rest_of_spell(links: Links, root: int) -> Iterator[Caveat]:
    slots = [column for column in links.trigger_columns if column.kind == "spell"]
    spells = [spell for slot in slots for spell in slot.table.ids[slot.named == root].tolist()]
    if not spells or root < 0:
        return
    spell = spells[0]
    named = {row for slot in slots for row in slot.named[slot.table.ids == spell].tolist()}
    if others := sorted(row for row in named if row >= 0 and row != root):
        yield Caveat(
            "animation",
            f"Spell {spell} also names {kinds_phrase(others)}. "
            f"Its animation picks which are fired, and how often; spell:{spell} fires a cast.",
        )
