"""Assets are read once to be hashed, and again to be written."""

import pytest

from skillc.fs.digests import CHUNK
from skillc.fs.transaction import Transaction
from tests.support import codes

ASSETS = {
    "small": b"a\r\n" * 200,
    "empty": b"",
    "large": b"x" * (CHUNK - 1) + b"\r\n" + b"y" * CHUNK,
}


@pytest.fixture
def crowded(project):
    return project.skill("a").write({f"skill-src/a/{name}": ASSETS[name] for name in ASSETS})


def test_they_arrive_byte_for_byte(crowded):
    crowded.build()
    for folder in (".agents/skills/a", ".claude/skills/a"):
        assert crowded.tree(folder).items() >= ASSETS.items()
    crowded.write({".skillc/cache/build": None})
    assert crowded.build("--check")["changes"] == []


@pytest.mark.parametrize("name", ["small", "large"])
def test_one_that_changes_during_a_build_stops_it(crowded, monkeypatch, name):
    apply, edit = Transaction.commit, {f"skill-src/a/{name}": ASSETS[name] + b"!"}
    monkeypatch.setattr(Transaction, "commit", lambda *given: crowded.write(edit) and apply(*given))
    assert codes(crowded.run("build", "--json").json, "error") == ["changed-meanwhile"]
    assert not crowded.exists(".claude")
