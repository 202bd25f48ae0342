"""What a player wears, bundled or from TOML."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from arcshot.engine.declaration import about
from arcshot.engine.kind_files import PARENT, read_toml
from arcshot.engine.packing import suggestion
from arcshot.errors import InputError
from arcshot.guardian.settings import Settings

BUNDLED = Path(__file__).with_name("loadouts.toml")
MAX_LOADOUTS = 32


class Loadout(Settings, frozen=True):
    """Points and enchantment levels are summed over the four pieces."""

    health: Annotated[float, about("Two to a heart.", "", 0.01, 10**9)] = 20.0
    armor: Annotated[float, about("Armour points.", "", 0, 30)] = 0.0
    toughness: Annotated[float, about("Armour toughness.", "", 0, 20)] = 0.0
    protection: Annotated[int, about("Levels of Protection.", "", 0, 1000)] = 0
    blast_protection: Annotated[int, about("Levels of Blast Protection.", "", 0, 1000)] = 0
    feather_falling: Annotated[int, about("Levels of Feather Falling.", "", 0, 1000)] = 0
    resistance: Annotated[int, about("Level of the Resistance effect.", "", 0, 5)] = 0
    creative: Annotated[bool, about("The player is in creative mode.")] = False
    shield: Annotated[
        Literal["none", "wyvern", "draconic"], about("A full set of the mod's armour.")
    ] = "none"
    upgrade: Annotated[int, about("Level of its capacity and recovery upgrades.", "", 0, 10)] = 0
    rf: Annotated[float, about("Energy in the armour.", "RF", 0, 10**15)] = 0.0
    rf_pieces: Annotated[
        int, about("Pieces from other mods that hold the RF, which chaos drains.", "", 0, 4)
    ] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.upgrade and self.shield == "none":
            raise InputError('there is no shield to upgrade; add shield = "wyvern" or "draconic".')
        if self.rf_pieces and self.shield != "none":
            raise InputError("a shield takes all four pieces; drop rf_pieces or shield.")


def bundled_loadouts() -> dict[str, Loadout]:
    """
    >>> bundled_loadouts()["diamond"].armor
    20
    """
    return _loadouts_from(read_toml(BUNDLED), {})


def load_loadouts(path: str | PathLike[str]) -> dict[str, Loadout]:
    """Read a TOML file with a table for each. One may inherit an earlier or a bundled one."""
    tables = read_toml(path)
    try:
        return _loadouts_from(tables, bundled_loadouts())
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def choose_loadouts(names: Iterable[str], known: Mapping[str, Loadout]) -> dict[str, Loadout]:
    return {name: _named(name, known) for name in names}


def check_count(count: int) -> None:
    if not count:
        raise InputError("there are no loadouts; start one with a line such as [my_gear].")
    if count > MAX_LOADOUTS:
        raise InputError(f"there are {count:,} loadouts; compare at most {MAX_LOADOUTS}.")


def _named(name: Any, known: Mapping[str, Loadout]) -> Loadout:
    if not isinstance(name, str) or name not in known:
        raise InputError(f"there is no loadout {name!r}; {suggestion(name, known)}")
    return known[name]


def _loadouts_from(tables: Mapping[str, Any], parents: Mapping[str, Loadout]) -> dict[str, Loadout]:
    check_count(len(tables))
    loadouts: dict[str, Loadout] = {}
    for name, table in tables.items():
        if not isinstance(table, dict):
            raise InputError(f"{name} is not a loadout; put its fields under a line like [gear].")
        try:
            parent = table.pop(PARENT, None)
            base = Loadout() if parent is None else _named(parent, {**parents, **loadouts})
            loadouts[name] = base.changed(table)
        except InputError as error:
            raise InputError(f"loadout {name!r}: {error}") from None
    return loadouts
