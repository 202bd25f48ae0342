"""Runs what the manual shows, and follows its links."""

import re
import runpy

import pytest
from manual.pages import PAGES, ROOT, split_by_need


def pages_with_examples(*, with_games):
    for page in PAGES:
        standalone, dependent = split_by_need(page)
        if examples := dependent if with_games else standalone:
            yield pytest.param(examples, id=page.name)


@pytest.mark.parametrize("examples", list(pages_with_examples(with_games=False)))
def test_examples_run_as_shown(examples, run_examples):
    run_examples(examples)


@pytest.mark.parametrize("examples", list(pages_with_examples(with_games=True)))
def test_examples_on_game_files_run_as_shown(examples, game_files, run_examples):
    run_examples(examples)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_suit_every_shell(page):
    """In cmd, `'` and `#` are ordinary characters. PowerShell 5 has no `&&`."""
    commands = re.findall(r"^(?:\$ )?arcshot .*", page.read_text(encoding="utf-8"), re.MULTILINE)
    assert [command for command in commands if re.search(r" '| #|&&|\\$", command)] == []


def test_no_page_writes_another_pages_file():
    """A reader who follows them all in one folder would be told that it exists."""
    written = [
        name
        for page in PAGES
        for name in re.findall(r"arcshot .*(?: -o|--plot) (\S+)", page.read_text(encoding="utf-8"))
    ]
    assert [name for name in written if written.count(name) > 1] == []


def anchors_of(page):
    headings = re.findall("^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for target, anchor in links:
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            assert anchor in anchors_of(linked)


def test_field_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/write_field_reference.py"))
    assert script["PAGE"].read_text(encoding="utf-8") == script["page"](), "run that script"
