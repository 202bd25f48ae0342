import functools

import pytest

from arcshot import souls
from arcshot.souls.flight import demo


@pytest.fixture(scope="session")
def shipped(shared):
    """A fresh copy of a real file's source, by its path under the game files."""
    opened = functools.cache(lambda name: souls.open(shared / "souls/files" / name))
    return lambda name: opened(name).copy()


@pytest.fixture
def bb(shipped):
    return shipped("bloodborne/gameparam.parambnd.dcx")


@pytest.fixture
def er(shipped):
    return shipped("eldenring/regulation.bin")


@pytest.fixture
def old_er(shipped):
    return shipped("eldenring/regulation-1.10.bin")


@pytest.fixture
def saved(tmp_path):
    """Saves a source under a name, and returns the path."""

    def save(source, name):
        source.save(tmp_path / name)
        return tmp_path / name

    return save


@pytest.fixture
def demo_file(saved):
    return saved(demo(), "demo.parambnd")
