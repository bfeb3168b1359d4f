"""Runs every `$ sapwood` line and Python block of each page, in order, in an empty folder."""

import re
import shlex
from pathlib import Path

import pytest

from sapwood.cli.grammar import COMMANDS, argument_groups
from tests.cli.running import succeed

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for language, block in BLOCK.findall(page.read_text("utf-8")):
        if language == "python":
            exec(compile(block, page.name, "exec"), namespace)
            continue
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            program, *words = shlex.split(command, comments=True)
            assert program == "sapwood"
            run = succeed(*words)
            printed = " ".join((run.err + run.out).split())
            for line in shown:
                assert line.strip() == "..." or " ".join(line.split()) in printed, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_option_is_in_the_reference():
    reference = (PROJECT / "docs" / "commands.md").read_text("utf-8")
    groups = [group for command in COMMANDS for group in argument_groups(command).values()]
    options = {name for group in groups for name in group if name.startswith("--")}
    assert {name for name in options if not re.search(rf"{name}(?![\w-])|--no-{name[2:]}", reference)} == set()
