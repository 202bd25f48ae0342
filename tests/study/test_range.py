import pytest
from study.modding import darts

from arcshot import Area, Kind, Motion
from arcshot.errors import InputError
from arcshot.plots import style
from arcshot.plots.range import draw_range
from arcshot.souls.flight import demo
from arcshot.study.bullets import fire
from arcshot.study.measuring import Trial, measure
from arcshot.study.range import Span, Spread, is_random, kind_range, row_range
from arcshot.study.range_wording import attack_curves
from arcshot.study.scene import Scene


def at(distance, seed=0):
    return Scene(seed=seed).changed({"target": {"position": [0, 0, distance]}})


def test_the_pistol_weakens_and_stops_parrying_where_fire_says(bb):
    study = row_range(bb, 500)
    (curve,) = attack_curves(study)
    assert list(dict.fromkeys(it.mean for it in curve.values)) == [100, 98, 85, 80, 0]
    spans = {it.what: it for it in study.spans}
    parry = spans["parry"].farthest
    assert parry < spans["hit"].farthest
    assert [fire(bb, 500, at(it)).hits[0].flags for it in (parry, parry + 0.05)] == [("parry",), ()]


def test_the_blunderbuss_lands_the_worked_numbers_of_pellets(bb):
    study = row_range(bb, 600, distances=[2, 3, 7, 10])
    assert ([it.hits.mean for it in study.points], study.seeds) == ([15, 9, 3, 0], 1)


def test_the_spread_is_that_of_fire_over_the_same_seeds():
    (point,) = row_range(demo(), 100, Scene(seed=40), distances=[12], seeds=8).points
    hits = [len(fire(demo(), 100, at(12, seed)).hits) for seed in range(40, 48)]
    assert point.hits == Spread(sum(hits) / 8, min(hits), max(hits))
    assert point.hits.low < point.hits.high


def test_no_row_that_is_called_certain_depends_on_the_seed(er):
    from arcshot.souls.flight import Bullets
    from arcshot.study.launch import chain_of

    roots, scene = er.bullets.ids[::25].tolist(), Scene(hz=60, seconds=5)
    kinds = Bullets(er, roots).kinds()
    certain = [str(it) for it in roots if not is_random(chain_of(kinds, [str(it)]).values(), scene)]
    assert len(roots) / 3 < len(certain) < len(roots)
    first, second = (measure(kinds, scene, [Trial(it, seed) for it in certain]) for seed in (1, 2))
    assert first == second


def test_the_distances_reach_just_past_the_last_hit():
    study = row_range(darts({1: {}}), 1)  # 20 m, and the two radii
    assert study.points[-1].hit_chance == 0
    assert study.spans == [Span("hit", 1, pytest.approx(20.45, abs=0.06), open_ended=False)]
    endless = row_range(darts({1: {"life": 9}}), 1)
    assert (endless.spans[0].farthest, endless.spans[0].open_ended) == (100, True)


def test_area_damage_and_its_flags_count():
    burst = Area(when=("expired",), radius=3, damage=5, flags=("burn",))
    kinds = {"shell": Kind(lifetime=1, motion=Motion(speed=10), reactions=(burst,))}
    near, far = kind_range(kinds, "shell", distances=[12, 20]).points
    assert (near.channels["damage"].mean, near.flags) == (5, {"burn": 1})
    assert (far.channels["damage"].mean, far.flags) == (0, {})


def test_a_cut_off_launch_is_warned_of():
    assert "cut off" in row_range(demo(), 400, Scene(seconds=0.1), distances=[9]).warnings[0]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--no-target"], "needs a target"),
        (["--target", 5], "--at"),
        (["--seeds", 0], "seeds is 0"),
        (["--seeds", 10**9], "over the limit"),
        (["--distances", "5,1,1"], "must rise"),
        (["--distances", "0,9,0"], "make no range"),
        (["--distances", "0,9,1e-9"], "the limit"),
        (["--distances", "1-9"], "FROM,TO,STEP"),
        (["--at", "nan"], "each from 0"),
        (["--plot", "range.bmp"], ".png"),
    ],
)
def test_bad_options_are_refused(cli, words, said):
    outcome = cli("range", "demo", 100, *words)
    assert (outcome.status, outcome.out) == (2, "")
    assert said in outcome.err


def test_no_distances_are_refused():
    with pytest.raises(InputError, match="one or more"):
        row_range(demo(), 400, distances=[])


def test_the_command_takes_edits_and_kind_files(cli, demo_file, tmp_path):
    def hits(*words):
        return [
            it["hits"]["mean"] for it in cli("range", *words, "--at", 2, "--json").json["points"]
        ]

    cli("export", demo_file, tmp_path / "kinds.toml", 300)
    assert hits("demo", 300) == hits(tmp_path / "kinds.toml", 300) == [9]
    assert hits("demo", 300, "--set", "300.numShoot=4") == [4]
    cli("range", "demo", 300, "--plot", tmp_path / "range.png")
    assert (tmp_path / "range.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("distances", [None, [3], [900]])
def test_the_plot_draws_the_study_and_keeps_a_name_as_text(distances):
    source = demo()
    source.bullets[200].name = r"$\nonsense{$"
    study = row_range(source, 200, distances=distances)
    figure = draw_range(study)
    assert list(figure.axes[0].lines[0].get_ydata()) == [it.hits.mean for it in study.points]
    assert rb"$\nonsense{$" in style.render(figure, "svg")
