"""What someone may mean by a name that is no field of a bullet."""

from arcshot.souls.fields.bullet import BULLET_FIELDS
from arcshot.souls.formats.layout import Layout

MOST_OFFERED = 3
DAMAGE_WORDS = ("damage", "dmg", "atk")


def bullet_hint(name: str, bullets: Layout, attacks: Layout) -> str | None:
    """The end of a sentence, for an attack's field or for a word of a label, such as "speed"."""
    word = name.lower()
    if field := attacks.find(name):
        return f"its attack has, as atk.{field.name}."
    if word in DAMAGE_WORDS:
        return "damage is in its attack, as atk.atkPhys, atk.atkMag, atk.atkFire and so on."
    labelled = [
        (declared.label.lower(), field.name)
        for group in BULLET_FIELDS.values()
        for declared in group
        if word in declared.label.lower().split() and (field := bullets.find(declared.name))
    ]
    labelled.sort(key=lambda entry: len(entry[0]))  # the shortest label is the plainest field
    offered = [f"{field_name} ({label})" for label, field_name in labelled[:MOST_OFFERED]]
    return f"did you mean {' or '.join(offered)}?" if offered else None
