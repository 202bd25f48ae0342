"""What new users type gets what they meant, or a message that leads there."""

import pytest

from arcshot import kinds_from
from arcshot.errors import InputError

SURVIVE = ("guardian", "survive", "fire_volley", "--trials", 20)


@pytest.fixture
def pixels(tmp_path):
    path = tmp_path / "shots.toml"
    path.write_text("[orb]\nradius = 4\ndamage = 1\nmotion.speed = 200\n", encoding="utf-8")
    return path


@pytest.mark.parametrize("command", [(), ("list",), ("guardian", "survive")])
def test_short_help(cli, command):
    outcome = cli(*command, "-h")
    assert outcome.status == 0 and "Usage" in outcome.out and "[[" not in outcome.out


@pytest.mark.parametrize(
    "words",
    [
        ("list", "demo", "harpoon"),
        ("show", "demo", 400),
        ("survey", "demo", 400),
        ("set", "demo", 400, "life=9", "--dry-run"),
        ("clone", "demo", 400, "--dry-run"),
    ],
)
def test_the_demo_is_a_source_for_every_command(cli, words):
    outcome = cli(*words)
    assert outcome.status == 0 and "400" in outcome.out


def test_the_demo_is_saved_only_to_a_new_file(cli, tmp_path):
    mod = tmp_path / "mod.parambnd"
    assert "no file" in cli("set", "demo", 400, "life=9", "--in-place").err
    assert cli("set", "demo", 400, "life=9", "-o", mod).status == 0
    assert [row["id"] for row in cli("diff", "demo", mod, "--json").json["rows"]] == [400]
    assert cli("check", mod, "--against", "demo").status == 0


@pytest.mark.parametrize("command", ["list", "check", "survey"])
def test_what_has_no_rows_is_sent_to_its_commands(cli, pixels, command):
    for source in (pixels, "guardian"):
        outcome = cli(command, source)
        assert outcome.status == 2 and "fire, range, solve or view" in outcome.err


def test_importing_a_mod_points_to_merge(cli, tmp_path):
    assert "arcshot merge" in cli("import", "demo", tmp_path / "mod.bin", "--dry-run").err


def test_a_2d_games_kinds_fly_flat(cli, pixels):
    assert "--flat" in cli("fire", pixels).out
    account = cli("fire", pixels, "--flat", "--json").json
    assert account["warnings"] == [] and account["hits"][0]["position"][2] == 380
    ranged = cli("range", pixels, "orb", "--flat", "--at", 300, "--json").json
    assert ranged["points"][0]["hits"]["mean"] == 1
    assert "TOML" in cli("fire", "demo", 400, "--flat").err


@pytest.mark.parametrize("typed", ["64M", "64 million", "64,000,000", "64_000_000", "0,064B"])
def test_rf_is_read_as_players_write_it(cli, typed):
    assert cli(*SURVIVE, "--rf", typed, "--json").out == cli(*SURVIVE, "--rf", 64e6, "--json").out


@pytest.mark.parametrize(
    ("words", "status", "advice"),
    [
        (["--rf", "lots"], 2, "such as 64000000 or 64M"),
        (["--rf", "1,500M"], 2, "could be 1500 or 1.500"),
        (["draconic"], 2, "--loadout draconic"),
        (["--loadout", "gear.toml"], 2, "--loadouts gear.toml"),
        (["--move", "sprint", "--altitude", 30], 0, "--altitude does nothing"),
        (["--heading", 90], 0, "--heading does nothing"),
    ],
)
def test_survive_names_the_slip(cli, words, status, advice):
    outcome = cli(*SURVIVE, *words)
    assert outcome.status == status and advice in outcome.err


def test_a_search_for_speed_uses_the_altitude(cli):
    assert not cli(*SURVIVE, "--loadout", "draconic", "--find", "speed", "--altitude", 30).err


def test_bloodbornes_items_and_guns_are_found_in_english(cli, bloodborne):
    assert "item:1200  Molotov Cocktail: " in cli("list", bloodborne, "item:", "molotov").out
    assert "weapon:14000000  Hunter Pistol: " in cli("list", bloodborne, "weapon:", "pistol").out


def test_solve_suggests_no_row_that_cannot_move_the_landing(cli, bloodborne):
    words = ("solve", bloodborne, 100, "--land", 60, "--field", "shootAngleXZ", "--json")
    assert cli(*words).json["other_fields"] == []


def test_a_colour_in_quotes_is_spelt_out():
    with pytest.raises(InputError, match="use 0xff0000, without quotes"):
        kinds_from({"orb": {"color": "#f00"}})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("speed", "initVellocity"),
        ("lifetime", "life (lifetime)"),
        ("damage", "atk.atkPhys"),
        ("atkfire", "atk.atkFire"),
        ("initVelocty", "initVellocity"),
    ],
)
def test_a_wrong_field_leads_to_the_right_one(cli, typed, meant):
    assert meant in cli("set", "demo", 400, f"{typed}=2", "--dry-run").err


def test_a_child_is_listed_under_the_root_that_is_fired(cli, bloodborne):
    """Row 2, a leftover test, has the Molotov's burst as its child too."""
    first = cli("list", bloodborne, "molotov", "--json").json["chains"][0]
    assert [row["id"] for row in first["rows"]] == [100, 101]


def test_the_workbench_starts_flat_when_told(cli, tmp_path, monkeypatch):
    sessions = []
    monkeypatch.setattr("arcshot.workbench.server.serve", lambda *given: sessions.append(given[0]))
    path = tmp_path / "small.toml"
    path.write_text("[dart]\nmotion.speed = 5\n", encoding="utf-8")
    assert cli("view", path, "--flat").status == 0
    assert sessions[0].catalogs.start.assume == {"layout": "flat"}
    assert "TOML" in cli("view", "--flat").err
