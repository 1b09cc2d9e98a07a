"""The manual and the help agree with the product. Nothing here plays a game."""

import importlib
import re
import shlex
from pathlib import Path

import click
import pytest

from playout.bench.cli import playout
from playout.kernels.spec import parse_spec

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = playout.list_commands(click.Context(playout))
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def parse(line):
    """Checks a shell line's options and specs, and gives its command's name."""
    _, name, *arguments = shlex.split(re.split(r" [<>|] ", line)[0], comments=True)
    command = playout.get_command(click.Context(playout), name)
    given = command.make_context(name, arguments).params
    for key in "game", "strategy", "strategies", "against", "one", "other":
        specs = given.get(key) or ()
        for spec in [specs] if isinstance(specs, str) else specs:
            if not spec.endswith(".toml"):
                parse_spec(spec.removeprefix("\0"))  # `solve` marks its arguments so
    return name


@pytest.mark.parametrize("name", COMMANDS)
def test_each_help_has_examples_that_parse(name):
    command = playout.get_command(click.Context(playout), name)
    shown = command.get_help(click.Context(command, info_name=name))
    examples = re.findall(r"^ +(playout .*)", shown.partition("Example")[2], re.MULTILINE)
    assert {parse(example) for example in examples} == {name}
    assert "'" not in "".join(examples)  # cmd.exe knows only double quotes


@each_page
def test_links_and_anchors_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_readme_links_to_every_page():
    readme = prose(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []


@each_page
def test_commands_and_python_parse(page):
    for language, code in FENCE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            compile(code, page.name, "exec")
        elif language in ("sh", ""):
            for line in re.findall(r"^playout \w.*", code.replace("\\\n", ""), re.MULTILINE):
                assert parse(line) in COMMANDS


def test_the_commands_page_lists_each_command_and_just_the_public_names():
    page = prose(ROOT / "docs/commands.md")
    assert set(re.findall(r"`playout (\w+)", page)) == set(COMMANDS)
    packages = [f"playout.{name}" for name in ("bench", "kernels", "reports", "strategies")]
    public = {
        f"{each}.{name}" for each in packages for name in importlib.import_module(each).__all__
    }
    assert set(re.findall(r"`(playout\.[\w.]+)", page)) == public
