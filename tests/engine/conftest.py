import pytest

from arcshot.engine.world import stepping


@pytest.fixture(params=[True, False], ids=["unscreened", "screened"])
def each_way_to_trace(request, monkeypatch):
    """A thorough trace gives no shot any clearance, which makes it the check of every short cut."""
    monkeypatch.setattr(stepping, "THOROUGH", request.param)
