"""Nothing is overwritten unless asked, and nothing is left half written."""

import errno
import os
import subprocess
import sys

import pytest

from arcshot import saving, souls
from arcshot.errors import InputError


def test_an_existing_output_needs_force(cli, refused, small_file, tmp_path):
    out = tmp_path / "out.csv"
    out.write_bytes(b"precious")
    assert "--force" in refused("export", small_file, out)
    assert out.read_bytes() == b"precious"
    assert cli("export", small_file, out, "--force").status == 0
    assert out.read_bytes().startswith(b"ID,Name,")


def test_the_source_is_never_replaced_without_a_backup(cli, refused, small_file):
    before = small_file.read_bytes()
    assert "-o OUT or --in-place" in refused("set", small_file, 10, "life=1")
    assert "--in-place" in refused("set", small_file, 10, "life=1", "-o", small_file)
    cli("set", small_file, 10, "life=1", "-o", small_file, "--force")
    assert small_file.with_name("small.parambnd.bak").read_bytes() == before


def test_each_save_in_place_keeps_every_older_backup(cli, small_file):
    for life in (1, 2, 3):
        assert cli("set", small_file, 10, f"life={life}", "--in-place").status == 0
    paths = [
        small_file.with_name(f"small.parambnd{end}") for end in (".bak", ".2.bak", ".3.bak", "")
    ]
    assert [souls.open(path).bullets[10]["life"] for path in paths] == [2.5, 1, 2, 3]


def test_another_tools_save_is_not_written_over(small_file):
    ours, theirs = souls.open(small_file), souls.open(small_file)
    for life in (1, 2):
        theirs.bullets[10]["life"] = life
        theirs.save(in_place=True)
    ours.bullets[20]["life"] = 5
    with pytest.raises(InputError, match="changed after it was opened"):
        ours.save(in_place=True)
    assert souls.open(small_file).bullets[10]["life"] == 2


def test_a_name_that_promises_another_format_is_refused(refused, small_file, tmp_path):
    assert "export" in refused("set", small_file, 10, "life=1", "-o", tmp_path / "out.csv")


def test_a_full_disk_leaves_the_original_and_no_litter(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        saving.write_file(tmp_path / "file", b"new", overwrite=True)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("file", b"old")]


def test_a_kill_in_the_middle_leaves_the_original(tmp_path):
    (tmp_path / "file").write_bytes(b"old")
    script = (
        "import os, pathlib; from arcshot import saving; os.fsync = lambda _: os._exit(9); "
        "saving.write_file(pathlib.Path('file'), b'new', overwrite=True)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    assert (tmp_path / "file").read_bytes() == b"old"


def test_a_file_that_appears_during_the_write_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: (tmp_path / "file").write_bytes(b"theirs"))
    with pytest.raises(InputError, match="already exists"):
        saving.write_file(tmp_path / "file", b"ours")
    assert (tmp_path / "file").read_bytes() == b"theirs"
