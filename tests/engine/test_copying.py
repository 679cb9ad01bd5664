"""Assets that are not held in memory between hashing and writing."""

import pytest

from skillc.engine.apply.writing import Writer
from skillc.fs import disk
from skillc.fs.digests import CHUNK
from tests.support import codes

ASSETS = {
    "small": b"a\r\n" * 200,
    "empty": b"",
    "large": b"x" * (CHUNK - 1) + b"\r\n" + b"y" * CHUNK,
}


@pytest.fixture
def crowded(project, monkeypatch):
    monkeypatch.setattr(disk, "_KEPT_BYTES", 0)
    return project.skill("a").write({f"skill-src/a/{name}": ASSETS[name] for name in ASSETS})


def test_they_arrive_byte_for_byte(crowded):
    crowded.build()
    for folder in (".agents/skills/a", ".claude/skills/a"):
        assert crowded.tree(folder).items() >= ASSETS.items()
    crowded.write({".skillc/cache/build": None})
    assert crowded.build("--check")["changes"] == []


@pytest.mark.parametrize("name", ["small", "large"])
def test_one_that_changes_during_a_build_stops_it(crowded, monkeypatch, name):
    apply, edit = Writer.apply, {f"skill-src/a/{name}": ASSETS[name] + b"!"}
    monkeypatch.setattr(Writer, "apply", lambda *given: crowded.write(edit) and apply(*given))
    assert codes(crowded.run("build", "--json").json, "error") == ["changed-meanwhile"]
    assert not crowded.exists(".claude")
