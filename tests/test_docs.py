"""Runs what the manual shows. `...` in shown output stands for any text."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)
SHOWN_FILES = {
    "gameparam.parambnd.dcx": "files/bloodborne/gameparam.parambnd.dcx",
    "regulation.bin": "files/eldenring/regulation.bin",
    "regulation-1.10.bin": "files/eldenring/regulation-1.10.bin",
    "Bullet.txt": "names/ER/Bullet.txt",
}


def steps(page):
    """(language, text, shown output) for each command and each Python block."""
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield language, text, ""
        elif language == "console":
            for command, output in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", text, re.MULTILINE):
                yield language, command, output
        elif language == "sh":
            yield from (
                (language, line, "") for line in re.findall("^arcshot .*", text, re.MULTILINE)
            )


@pytest.fixture
def folder(shared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # `view` opens its file and then would serve for ever; the browser tests cover that part.
    monkeypatch.setattr("arcshot.workbench.server.serve", lambda *_: None)
    for name, source in SHOWN_FILES.items():
        shutil.copy(shared / "souls" / source, name)
    Path("kinds.toml").write_text("[fireball]\nmotion = { speed = 20 }\n", encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(steps(page))], ids=lambda page: page.name
)
def test_page_runs_as_shown(page, folder, cli):
    for language, text, output in steps(page):
        if language == "python":
            exec(text, {"__name__": "manual"})
            continue
        words = shlex.split(text, comments=True)[1:]
        outcome = cli(*words)
        assert outcome.status == 0 or (outcome.status == 1 and words[0] in ("check", "diff")), (
            text,
            outcome.err,
        )
        if output:
            assert doctest.OutputChecker().check_output(output, outcome.out, doctest.ELLIPSIS), (
                text,
                outcome.out,
            )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings
            ]


def test_field_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/write_field_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run that script"
