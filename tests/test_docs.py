"""The manual's examples work, and its links, anchors and key tables are current.

A fenced block with `file=PATH` is written to a scratch project, and each `$ skillc` line of a
`console` block is run there, in the order of the page.
"""

import re
import shlex
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from skillc.backends.tools import Form, Tool
from skillc.config import Config
from skillc.declare import declared
from skillc.ir import Skill
from skillc.markdown import relative_links
from tests.running.scripts import NO_SANDBOX
from tests.support import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])
PAGES = [page for page in PAGES if page.name != "AGENTS.md"]
BLOCK = re.compile(r"^(`{3,})(\w+)(?: file=(\S+))?\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
WITH_COMMANDS = [page for page in PAGES if "```console" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=lambda page: page.name)
def test_examples(project, page, monkeypatch):
    monkeypatch.chdir(project.root)
    for _, language, path, text in BLOCK.findall(page.read_text("utf-8")):
        if path:
            project.write({path: text})
        for line in re.findall(r"^\$ skillc (.*)", text, re.MULTILINE) * (language == "console"):
            if NO_SANDBOX and re.match("run|verify|test .*--run", line):
                pytest.skip("the example needs bubblewrap")
            run = project.run(*shlex.split(line.partition("  #")[0]))
            assert run.status == 0, f"{line}\n{run.text}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    links = relative_links(page.read_text("utf-8"))
    assert [link.path for link in links if not (page.parent / link.path).exists()] == []


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    titles = [text.content for tag, text in pairwise(tokens(page)) if tag.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_anchors_resolve(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    links = [urlsplit(token.attrs["href"]) for token in inline if token.type == "link_open"]
    broken = [
        link.geturl()
        for link in links
        if link.fragment
        and not link.scheme
        and unquote(link.fragment) not in anchors(page.parent / (link.path or page.name))
    ]
    assert broken == []


@pytest.mark.parametrize(("record", "page"), [(Skill, "language"), (Config, "configuration")])
def test_every_key_is_documented(record, page):
    rows = re.findall(r"^\|(.*?)\|", (REPOSITORY / f"docs/{page}.md").read_text("utf-8"), re.M)
    assert [key.name for key in declared(record) if f"`{key.name}`" not in "".join(rows)] == []


def key_names(record):
    for key in declared(record):
        yield key.name
        if key.shape.kind == "record":
            yield from key_names(key.shape.record)


@pytest.mark.parametrize("record", [Tool, Form])
def test_every_descriptor_key_is_documented(record):
    page = (REPOSITORY / "docs/tools.md").read_text("utf-8")
    section = page.partition("### Descriptor keys")[2].partition("\n#")[0]
    assert [name for name in key_names(record) if f"`{name}`" not in section] == []
