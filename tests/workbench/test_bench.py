"""What the page is told, without a page."""

import json
import struct

import numpy as np
import pytest

from arcshot import Kind, Launch, Motion, souls
from arcshot.souls.flight import demo
from arcshot.study import bullets, guardian_shot
from arcshot.study.check import check
from arcshot.study.launch import launch
from arcshot.study.scene import Scene
from arcshot.workbench import recording
from arcshot.workbench.bench import Clone, Edit, Names, Request, Undo
from arcshot.workbench.opening import open_bench
from arcshot.workbench.shelf import View


def show(bench, action=None, **view):
    return bench.show(Request(View(**view), action))


def entries(answer, form=0):
    return {it.name: it for it in answer["forms"][form].entries}


def test_the_trails_are_those_of_fire_after_a_trip_through_bytes():
    scene, assume = {"wall": 6, "ground": "oil"}, {"terrain_radius": "centre"}
    data = recording.packed(show(open_bench(), fire="200", scene=scene, assume=assume))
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
    bench = open_bench()
    original = show(bench, fire="100")["launch"]
    edited = show(bench, Edit("Bullet", "101", "numShoot", "3"), fire="100")["launch"]
    assert original["ghost"] is None and len(edited["shots"]) == 7
    assert np.array_equal(edited["ghost"]["points"], original["points"])
    assert show(bench, fire="400")["launch"]["ghost"] is None
    answer = show(bench, Edit("AtkParam_Pc", "400", "atkPhys", "/=2"), fire="400")
    assert "physical 45" in answer["launch"]["totals"][0]
    assert "physical 90" in answer["launch"]["ghost"]["totals"][0]
    assert answer["file"]["changedRows"] == ["101", "400", "800"]


def test_the_form_has_every_field_with_its_declaration():
    fields = entries(show(open_bench(), fire="100"))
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
    bench = open_bench(game_file)
    broken = show(bench, fire="400")
    assert "NaN in life" in broken["problem"] and entries(broken)["life"].value == "NaN"
    mended = show(bench, Edit("Bullet", "400", "life", "3"), fire="400")
    assert "1 hit on target" in mended["launch"]["outcome"]


@pytest.mark.parametrize(
    ("view", "complaint"),
    [
        ({"fire": "401"}, "no row 401"),
        ({"fire": "x"}, "whole number"),
        ({"scene": {"hz": 0}}, "hz has 0"),
        ({"scene": {"wal": 3}}, "'wall'"),
        ({"assume": {"accel_time": "never"}}, "delay or duration"),
        ({"shelf": "guardian", "fire": "laser"}, "laser"),
        ({"shelf": "guardian", "power": -1}, "power is -1"),
    ],
)
def test_a_wrong_address_gets_one_message(view, complaint):
    assert complaint in show(open_bench(), **view)["problem"]


def test_the_view_follows_a_clone_and_returns_when_it_is_undone():
    bench = open_bench()
    assert show(bench, Clone(), fire="400")["view"].fire == "401"
    assert show(bench, Undo(), fire="401")["view"].fire == "400"


@pytest.mark.parametrize(
    ("query", "ids"),
    [("STAR flash", ["102"]), ("90", ["900", "901", "902"]), ("oil life > 4", ["200"])],
)
def test_search(query, ids):
    bench = open_bench()
    rows = show(bench)["rows"]
    assert [rows[at][0] for at in bench.search(Request(View(), query=query))["places"]] == ids


def test_findings_after_edits_are_those_of_checking_everything(own_bloodborne):
    bench = open_bench(own_bloodborne)
    before = set(bench.check(Request(View()))["findings"])
    show(bench, Edit("Bullet", "101", "HitBulletID", "99999"))
    show(bench, Edit("Bullet", "80", "HitBulletID", "75"))
    after = set(bench.check(Request(View()))["findings"])
    assert after == set(check(bench.shelves["file"].editor.current)) != before


def test_a_name_list_is_used_and_a_wrong_one_is_named(game_file):
    bench = open_bench(game_file)
    assert show(bench, Names("a.txt", b"400 Whaler"), fire="400")["label"] == "Whaler"
    assert show(bench, Names("b.txt", b"nonsense"))["refused"].startswith("b.txt: line 1")


@pytest.mark.parametrize("rules", ["mod", "article"])
def test_the_guardian_flies_as_its_command_does(rules):
    view = {"shelf": "guardian", "fire": "chaos_chaser", "assume": {"rules": rules}, "power": 7}
    bench, expected = open_bench(), guardian_shot.fire("chaos_chaser", rules, power=7)
    assert np.array_equal(
        show(bench, **view)["launch"]["points"][:, 1:4], expected.trails.positions
    )
    edited = show(bench, Edit("kind", "chaos_chaser", "motion.speed", "10"), **view)["launch"]
    assert edited["shots"][0, 5] == pytest.approx(10)
