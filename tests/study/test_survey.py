import csv
import math

import pytest
from study.modding import GHOST, darts, edited, spoilt, with_copy

from arcshot.errors import InputError
from arcshot.souls.flight import demo
from arcshot.study.bullets import fire
from arcshot.study.rig import Rig
from arcshot.study.scene import Scene
from arcshot.study.survey import survey
from arcshot.study.trials import measuring

BUSY = Scene().changed(
    {
        "shooter": {"position": [1, 0, -1]},
        "target": {"position": [2, 0, 7], "velocity": [0.5, 0, 0]},
        "enemies": [{"position": [0, 0, 4]}],
        "deflectors": [{"position": [5, 1, 5]}],
        "shots": [{"kind": 300, "by": "shooter", "position": [2, 1, 3], "yaw": 0}],
        "ground": "oil",
        "hold": 0.5,
        "seed": 9,
    }
)


def reach_of(account):
    x, _, z = (
        a + b for a, b in zip(account.scene.shooter.position, account.scene.muzzle, strict=True)
    )
    ends = (shot.end for shot in account.projectiles if shot.main)
    return max((math.hypot(end[0] - x, end[2] - z) for end in ends), default=0)


def assert_agrees_with_fire(source, line, scene):
    account, measured = fire(source, line.id, scene), line.measure
    own = [shot for shot in account.projectiles if shot.main]
    ids = {shot.id for shot in own}
    hits = [hit for hit in account.hits if hit.actor == "target" and hit.projectile in ids]
    assert measured.harmless_touches == sum(hit.harmless for hit in hits)
    hits = [hit for hit in hits if not hit.harmless]
    alive = (
        sum(one.born <= born < one.ended for one in own) for born in {shot.born for shot in own}
    )
    assert (measured.bullets, measured.hits, measured.stopped) == (
        len(own),
        len(hits),
        account.stopped,
    )
    assert measured.peak_alive == max(alive, default=0)
    assert measured.seconds == max((shot.ended for shot in own), default=0)
    assert measured.ending == (own[0].cause if own else None)
    assert measured.first_hit == (hits[0].time if hits else None)
    assert measured.effects == tuple(sorted({effect for hit in hits for effect in hit.effects}))
    assert measured.flags == tuple(sorted({flag for hit in hits for flag in hit.flags}))
    # An account rounds each place and hit to four decimals.
    rounding = 1e-4 * (len(hits) + 1)
    assert measured.damage == pytest.approx(sum(hit.damage for hit in hits), abs=rounding)
    for name in {*measured.channels, *(name for hit in hits for name in hit.channels)}:
        total = sum(hit.channels.get(name, 0) for hit in hits)
        assert measured.channels.get(name, 0) == pytest.approx(total, abs=rounding)
    assert measured.reach == pytest.approx(reach_of(account), abs=2e-4)
    alone = fire(source, line.id, scene.changed({"target": None}))
    assert line.free_reach == pytest.approx(reach_of(alone), abs=2e-4)


@pytest.mark.parametrize("scene", [Scene(), BUSY], ids=["plain", "busy"])
def test_every_demo_line_agrees_with_fire(scene):
    for line in survey(demo(), scene):
        assert_agrees_with_fire(demo(), line, scene)


@pytest.mark.parametrize(("game", "every"), [("bb", 71), ("er", 1999)])
def test_a_whole_game_is_surveyed_as_fire_flies_it(request, game, every):
    source = request.getfixturevalue(game)
    lines = survey(source)
    assert [line.id for line in lines] == source.bullets.ids.tolist()
    assert all(line.measure for line in lines)
    assert {line.shooter for line in lines[::every]} == {"pc", "npc"}
    for line in lines[::every]:
        assert_agrees_with_fire(source, line, Scene())


@pytest.mark.parametrize("game", ["bb", "er"])
def test_rows_that_are_alike_get_the_lines_of_their_own_flights(request, monkeypatch, game):
    source = request.getfixturevalue(game)
    rows = source.bullets.ids.tolist()[-4000:]
    shared = survey(source, rows=rows)
    assert len({id(line.measure) for line in shared}) < 0.9 * len(rows)

    def themselves(links, ids, *_, **__):
        return {row_id: row_id for row_id in links.chain(*ids)}

    monkeypatch.setattr("arcshot.study.survey.stand_ins", themselves)
    assert survey(source, rows=rows) == shared


def test_rows_that_are_spoilt_alike_are_each_named():
    lines = survey(spoilt(darts({1: {}, 2: {}}), [1, 2], "life"))
    assert all(f"{line.id} has NaN in life" in line.problem for line in lines)


def test_the_worked_cases(bb):
    lines = {
        line.id: line.measure
        for line in survey(bb, Scene(target=None), rows=[100, 120, 500, 600, 380])
    }
    assert [measured.bullets for measured in lines.values()] == [38, 1, 5, 35, 66]
    assert (lines[100].ending, lines[100].ending_distance) == (
        "terrain",
        pytest.approx(13.0, abs=0.05),
    )
    assert (lines[120].reach, lines[500].reach) == pytest.approx((20.23, 14.17), abs=0.05)


def test_a_runaway_is_marked_and_spoils_no_other_line():
    mod = edited(demo(), {400: {"HitBulletID": 400, "numShoot": 3, "life": 0.1}})
    before, after = survey(demo()), survey(mod)
    ((_, runaway),) = [pair for pair in zip(before, after, strict=True) if pair[0] != pair[1]]
    assert (runaway.id, runaway.measure.stopped) == (400, "budget")
    assert 5000 < runaway.measure.bullets <= Scene().budget


def test_heavy_rows_are_flown_in_smaller_batches_with_the_same_results(monkeypatch):
    heavy = GHOST | {"numShoot": 200, "life": 20, "shootAngleInterval": 1}
    source = darts({at: heavy | {"initVellocity": at} for at in range(12)})
    whole, told = survey(source, Scene(target=None)), []
    monkeypatch.setattr(measuring, "REPORTS_PER_BATCH", 1)
    assert survey(source, Scene(target=None), progress=lambda done, _: told.append(done)) == whole
    assert len(set(told)) > 3
    assert told == sorted(told)


def test_no_heavy_row_is_flown_twice(monkeypatch):
    heavy = GHOST | {"numShoot": 500, "life": 20, "shootAngleInterval": 1}
    flown, run = [], Rig.run

    def counted(*arguments, **options):
        flown.append(0)  # which stays if the batch is given up
        results = run(*arguments, **options)
        flown[-1] = len(results.outcomes)
        return results

    monkeypatch.setattr(Rig, "run", counted)
    survey(darts({at: heavy | {"initVellocity": at} for at in range(12)}), Scene(target=None))
    assert sum(flown) == 12
    assert 0 < min(flown) <= max(flown) < 12


def test_a_survey_in_chunks_has_the_same_lines(monkeypatch):
    scene = Scene(shots=({"kind": 400, "position": (0, 1, 20), "yaw": 180},))
    whole = survey(demo(), scene)
    monkeypatch.setattr("arcshot.study.survey.CHUNK", 2)
    assert survey(demo(), scene) == whole


def test_rows_that_cannot_be_fired_get_a_line_that_says_why():
    source = with_copy(spoilt(demo(), [102], "life"), 300, 400)
    lines = survey(source)
    assert [line.id for line in lines] == source.bullets.ids.tolist()
    problems = {line.id: line.problem for line in lines if line.measure is None}
    assert list(problems) == [100, 101, 102, 400]
    assert "102 has NaN in life" in problems[100]
    assert "earlier row" in problems[400]


def test_an_empty_table_and_an_absent_row():
    assert survey(darts({})) == []
    with pytest.raises(InputError, match="no row 7"):
        survey(demo(), rows=[400, 7])


def test_the_csv_and_the_json_hold_the_same_lines(cli, saved, tmp_path):
    source = demo()
    source.bullets[400].name = '=cmd|"炎", x'
    path, out = saved(source, "named.parambnd"), tmp_path / "out.csv"
    records = cli("survey", path, "--target", 5, "--json", "-o", out).json["rows"]
    with out.open(encoding="utf-8-sig", newline="") as file:
        rows = {int(row["id"]): row for row in csv.DictReader(file)}
    assert list(rows) == [record["id"] for record in records]
    for record in records:
        row = rows[record["id"]]
        assert (int(row["hits"]), float(row["reach"])) == (record["hits"], record["reach"])
        assert float(row["physical"]) == record["channels"].get("physical", 0)
    assert (rows[400]["label"], rows[400]["physical"]) == ('\'=cmd|"炎", x', "90.0")
    assert cli("survey", path, "--target", 5).out == out.read_text(encoding="utf-8-sig")


def test_no_file_is_written_over_unasked(cli, demo_file, tmp_path):
    sheet = tmp_path / "bullets.csv"
    cli("export", demo_file, sheet)
    before = sheet.read_bytes()
    assert "already exists" in cli("survey", demo_file, "-o", sheet).err
    assert "is being read" in cli("survey", sheet, "--game", "bb", "-o", sheet, "--force").err
    assert "must end in .csv" in cli("survey", demo_file, "-o", demo_file, "--force").err
    assert sheet.read_bytes() == before
