"""The name `skillc` on PyPI is not this project's, so nothing may send a user there."""

import re
import tomllib

import pytest

from tests.support import REPOSITORY

BY_NAME = re.compile(
    r"skillc\[[\w, ]+\]"
    r"|\b(?:(?:pip3?|pipx|uv|tool|poetry|pdm)\s+(?:install|add|run|upgrade)|uvx)"
    r"(?:\s+-\S+)*\s+['\"]?skillc(?![\w/.-])"
)
PLACES = ("*.md", "*.toml", "*.py", "docs/**/*", "skillc/**/*", "skill-src/**/*", "targets/**/*")


@pytest.mark.parametrize(
    ("text", "is_by_name"),
    [
        ("pip install 'skillc[mcp]'", True),
        ("pipx install --force skillc", True),
        ("uvx skillc build", True),
        ('pipx install --force ".[mcp]"', False),
        ("pip install skillc-0.1.0.tar.gz", False),
    ],
)
def test_what_counts_as_by_name(text, is_by_name):
    assert bool(BY_NAME.search(text)) == is_by_name


def test_no_page_or_message_installs_skillc_by_name():
    found = {}
    for place in PLACES:
        for path in REPOSITORY.glob(place):
            if path.is_file() and path.suffix != ".pyc":
                found[path] = BY_NAME.findall(path.read_text("utf-8", "replace"))
    assert REPOSITORY / "docs/mcp.md" in found
    assert {path: lines for path, lines in found.items() if lines} == {}


def test_developers_get_the_same_extras_as_users():
    manifest = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))
    extras = manifest["project"]["optional-dependencies"]
    assert {*extras["mcp"], *extras["live"]} <= set(extras["dev"])
