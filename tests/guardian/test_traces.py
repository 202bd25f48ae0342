"""Flights recorded from the mod's own projectile class."""

import json
from pathlib import Path

import numpy as np
import pytest
from reference.guardian_replay import replay

TRACES = sorted(Path(__file__).parents[1].glob("reference/guardian_traces/*.json"))
BLOCKS = 0.05
DAMAGE = 0.001
MOTION = 0.001  # blocks per tick


def tolerant(event):
    def loosened(name, value):
        if name in ("position", "centre_xz"):
            return pytest.approx(value, abs=BLOCKS)
        if name == "delta":
            return pytest.approx(value, abs=MOTION)
        return pytest.approx(value, rel=DAMAGE) if isinstance(value, float) else value

    return {name: loosened(name, value) for name, value in event.items()}


def test_every_trace_is_here():
    assert len(TRACES) == 36


@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_trace_replays(path):
    trace = json.loads(path.read_text(encoding="utf-8"))
    result = json.loads(json.dumps(replay(trace["input"]), allow_nan=False))
    assert result["events"] == [tolerant(event) for event in trace["expected"]["events"]]
    assert result["states"].keys() == trace["expected"]["states"].keys()
    for name, rows in trace["expected"]["states"].items():
        expected, ours = np.array(rows), np.array(result["states"][name])
        assert ours[:, 0].tolist() == list(range(rows[-1][0] + 1))
        error = ours[expected[:, 0].astype(int)] - expected
        assert np.linalg.norm(error[:, 1:4], axis=1).max() <= BLOCKS
        assert np.abs(error[:, 4:]).max() <= MOTION
