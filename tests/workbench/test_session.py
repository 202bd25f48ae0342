"""What the page is told, without a page."""

import json
import struct

import numpy as np
import pytest

from arcshot import Kind, Launch, Motion, load_kinds, souls
from arcshot.souls.flight import demo
from arcshot.study import bullets, guardian_shot
from arcshot.study.check import check
from arcshot.study.launch import launch
from arcshot.study.scene import Scene
from arcshot.workbench import recording
from arcshot.workbench.actions import Assignment, Clone, CloneSpell, Edit, Edits, Resume, Save, Undo
from arcshot.workbench.catalogs.catalog import View
from arcshot.workbench.opening import open_session
from arcshot.workbench.session import Request


def show(session, action=None, **view):
    return session.show(Request(View(**view), action))


def entries(answer, form=0):
    return {entry.name: entry for entry in answer["forms"][form].entries}


def test_the_trails_are_those_of_fire_after_a_trip_through_bytes():
    scene, assume = {"wall": 6, "ground": "oil"}, {"terrain_radius": "centre"}
    data = recording.packed(show(open_session(), fire="200", scene=scene, assume=assume))
    (length,) = struct.unpack_from("<I", data)
    first, count = json.loads(data[4 : 4 + length])["launch"]["points"]["$floats"]
    points = np.frombuffer(data, "<f4", count, 4 + length + 4 * first).reshape(-1, 5)
    expected = bullets.fire(demo(), 200, Scene().changed(scene), assume).trails
    assert np.array_equal(points[:, 1:4], expected.positions)
    assert np.array_equal(points[:, 4], expected.radii)


def test_long_trails_are_thinned_and_keep_both_ends():
    kind = Kind(lifetime=5, motion=Motion(speed=3), launch=Launch(count=2000, pitch=60))
    trails = launch({"many": kind}, "many").trails
    sent = recording.trails_of(trails)
    assert len(trails.times) > 2 * recording.MOST_POINTS
    assert len(sent["points"]) <= recording.MOST_POINTS + 2 * 2000
    for ours, theirs in [
        (sent["starts"][:-1], trails.starts[:-1]),
        (sent["starts"][1:] - 1, trails.starts[1:] - 1),
    ]:
        assert np.array_equal(sent["points"][ours, 1:4], trails.positions[theirs])


def test_a_ghost_comes_only_with_an_edit_that_bears_on_the_launch():
    session = open_session()
    original = show(session, fire="100")["launch"]
    edited = show(session, Edit("Bullet", "101", "numShoot", "3"), fire="100")["launch"]
    assert original["ghost"] is None and len(edited["shots"]) == 7
    assert np.array_equal(edited["ghost"]["points"], original["points"])
    assert show(session, fire="400")["launch"]["ghost"] is None
    answer = show(session, Edit("AtkParam_Pc", "400", "atkPhys", "/=2"), fire="400")
    assert "physical 45" in answer["launch"]["totals"][0]
    assert "physical 90" in answer["launch"]["ghost"]["totals"][0]
    assert answer["file"]["changedRows"] == ["101", "400", "800", "801"]


def test_the_form_has_every_field_with_its_declaration():
    fields = entries(show(open_session(), fire="100"))
    assert fields.keys() == {"Name", *demo().bullets.fields}
    assert (fields["initVellocity"].unit, fields["initVellocity"].value) == ("m/s", "9")
    assert "4 · ground" in fields["FollowType"].options.values()
    assert (fields["HitBulletID"].link, fields["HitBulletID"].note) == ("101", "Starfall: seekers")


def test_a_row_that_cannot_fly_can_be_mended(game_file):
    source = souls.open(game_file)
    place, data = source.bullets[400].index, source.bullets.data.copy()
    source.bullets.field("life").write(data, place, np.nan)
    source.bullets.write_rows([place], data[[place]])
    game_file.write_bytes(source.to_bytes())
    session = open_session(game_file)
    broken = show(session, fire="400")
    assert "NaN in life" in broken["problem"] and entries(broken)["life"].value == "NaN"
    mended = show(session, Edit("Bullet", "400", "life", "3"), fire="400")
    assert "1 hit on target" in mended["launch"]["outcome"]


@pytest.mark.parametrize(
    ("view", "complaint"),
    [
        ({"fire": "401"}, "no row 401"),
        ({"fire": "x"}, "whole number"),
        ({"scene": {"hz": 0}}, "hz is 0"),
        ({"scene": {"wal": 3}}, "'wall'"),
        ({"catalog": "guardian", "fire": "laser"}, "laser"),
        ({"catalog": "guardian", "power": -1}, "power is -1"),
    ],
)
def test_a_wrong_address_gets_one_message(view, complaint):
    assert complaint in show(open_session(), **view)["problem"]


def test_the_view_follows_a_clone_and_returns_when_it_is_undone():
    session = open_session()
    assert show(session, Clone(), fire="400")["view"].fire == "401"
    assert show(session, Undo(), fire="401")["view"].fire == "400"


@pytest.mark.parametrize(
    ("query", "ids"),
    [("STAR flash", ["102"]), ("90", ["900", "901", "902"]), ("oil life > 4", ["200"])],
)
def test_search(query, ids):
    session = open_session()
    rows = show(session)["rows"]
    assert [rows[at][0] for at in session.search(Request(View(), query=query))["places"]] == ids


def test_findings_after_edits_are_those_of_checking_everything(own_bloodborne):
    session = open_session(own_bloodborne)
    before = set(session.check(Request(View()))["findings"])
    show(session, Edit("Bullet", "101", "HitBulletID", "99999"))
    show(session, Edit("Bullet", "80", "HitBulletID", "75"))
    after = set(session.check(Request(View()))["findings"])
    assert after == set(check(session.catalogs[str(own_bloodborne)].editor.current)) != before


@pytest.mark.parametrize("rules", ["mod", "article"])
def test_the_guardian_flies_as_its_command_does(rules):
    view = {"catalog": "guardian", "fire": "chaos_chaser", "assume": {"rules": rules}, "power": 7}
    session, expected = open_session(), guardian_shot.fire("chaos_chaser", rules, power=7)
    assert np.array_equal(
        show(session, **view)["launch"]["points"][:, 1:4], expected.trails.positions
    )
    edited = show(session, Edit("kind", "chaos_chaser", "motion.speed", "10"), **view)["launch"]
    assert edited["shots"][0, 5] == pytest.approx(10)


def test_each_of_the_guardians_rule_sets_keeps_its_own_edits(home):
    session, mod = open_session(), {"catalog": "guardian", "fire": "firebomb"}
    article = {**mod, "assume": {"rules": "article"}}
    theirs = entries(show(session, **mod))["fuse.proximity"].value
    edited = show(session, Edit("kind", "firebomb", "fuse.proximity", theirs), **article)
    fuse = entries(edited)["fuse.proximity"]
    assert (fuse.value, fuse.was) == (theirs, "0")
    assert not show(session, **mod)["file"]["unsaved"]
    copy = home / "article.toml"
    show(session, Save(str(copy)), **article)
    firebomb = load_kinds(copy)["firebomb"]
    assert (firebomb.fuse.proximity, firebomb.body.contact) == (float(theirs), "overlap")


def test_the_guardians_range_is_what_the_page_shows_at_each_distance():
    session, view = open_session(), {"catalog": "guardian", "fire": "energy_chaser", "power": 7}
    chart = session.study(Request(View(**view), study="range"))["report"].chart
    damage, hits = chart.series
    for distance in (10, 60):
        scene = guardian_shot.default_scene().changed({"target": {"position": [0, 0, distance]}})
        fired = guardian_shot.fire("energy_chaser", scene=guardian_shot.aimed(scene), power=7)
        at, (total,) = chart.x.index(distance), fired.totals
        assert hits.values[at] == total.hits
        assert damage.values[at] == pytest.approx(total.damage)


def test_a_clone_of_an_enemys_bullet_keeps_the_enemys_attack(own_bloodborne):
    # The player's table has an attack 101000 too, which has nothing to do with this spell.
    session = open_session(own_bloodborne)
    row, original = "101000", show(session, fire="101000")["launch"]["totals"]
    for private in (False, True):
        cloned = show(session, Clone(chain=True, private_attack=private), fire=row)
        row, attack = cloned["view"].fire, cloned["forms"][1]
        assert (attack.table, attack.shared) == ("AtkParam_Npc", not private)
        assert cloned["launch"]["totals"] == original and "Nothing fires it" in cloned["message"]


def test_several_edits_are_one_step_or_none():
    session = open_session()
    edits = [Assignment("400", "life", "7"), Assignment("500", "life", "8")]
    refused = show(session, Edits("Bullet", [*edits, Assignment("400", "life", "long")]))
    assert refused["refused"] and not refused["file"]["changeCount"] and not refused["file"]["undo"]
    assert show(session, Edits("Bullet", edits))["file"]["changeCount"] == 2
    assert show(session, Undo())["file"]["changeCount"] == 0


def test_the_view_stays_on_a_cloned_spell_through_a_restart(shared):
    path = shared / "souls/files/eldenring/regulation.bin"
    session = open_session(path)
    cloned = show(session, CloneSpell(), fire="spell:4000")
    spell, row = cloned["view"].fire, cloned["view"].row
    assert spell != "spell:4000" and spell in cloned["file"]["changedRows"]
    session.catalogs[str(path)].editor.journal.close()
    session = open_session(path)
    resumed = show(session, Resume(True), fire=spell)
    assert resumed["view"].row == row and "problem" not in resumed
    assert "problem" not in show(session, Undo(), fire=spell, row=row)


def test_a_clone_says_so_if_its_id_was_already_named():
    session = open_session()
    show(session, Edit("Bullet", "400", "HitBulletID", "77"))
    assert "fired by bullet 400" in show(session, Clone("77"), fire="500")["message"]


def test_arithmetic_that_changes_nothing_says_why():
    answer = show(open_session(), Edit("Bullet", "400", "HitBulletID", "*=2"), fire="400")
    assert "is a marker" in answer["message"]


def test_the_name_offered_for_a_copy_is_free_and_then_the_last_one(game_file):
    game_file.with_name("gameparam-edited.parambnd").touch()
    session = open_session(game_file)
    assert show(session)["file"]["copyName"] == "gameparam-edited-2.parambnd"
    assert show(session, Save("mod.parambnd"))["file"]["copyName"] == "mod.parambnd"


def test_a_file_of_kinds_opens_on_the_first_that_moves(tmp_path):
    path = tmp_path / "kinds.toml"
    path.write_text("[base]\n[dart]\nmotion.speed = 2\n[bolt]\nmotion.speed = 9", encoding="utf-8")
    assert show(open_session(path))["view"].fire == "dart"


def test_a_harmless_touch_is_not_shown_as_a_hit():
    flight = show(open_session(), fire="200")["launch"]
    told = [(event.what, event.text) for event in flight["events"]]
    assert ("touch", "touched target harmlessly") in told
    assert [what for what, _ in told].count("hit") == len(flight["hits"]) == 1
