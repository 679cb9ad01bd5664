"""Lark's tables and the compiled templates lie with the bytecode. No build needs them."""

import shutil

import pytest

from tests.support import outputs


@pytest.fixture
def built_with(project):
    project.write({"skill-src/maps.skl": 'skill maps { description "Use for maps." }'})

    def build(prefix):
        shutil.rmtree(project.root / ".skillc", ignore_errors=True)
        env = {"PYTHONPYCACHEPREFIX": str(prefix), "PYTHONDONTWRITEBYTECODE": ""}
        run = project.spawn("build", env=env)
        assert (run.status, run.err) == (0, "")
        return outputs(project)

    return build


def test_files_that_were_cut_short_are_made_again(built_with, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("bytecode")
    expected = built_with(prefix)
    caches = list(prefix.rglob("*.cache"))
    assert {path.name.partition("-")[0] for path in caches} == {"jinja", "lark"}
    for path in caches:
        path.write_bytes(path.read_bytes()[:30])
    assert built_with(prefix) == expected
    assert all(path.stat().st_size > 30 for path in caches)


def test_a_build_needs_no_folder_for_them(built_with, tmp_path_factory):
    """As with `PYTHONPYCACHEPREFIX=/dev/null`."""
    no_folder = tmp_path_factory.mktemp("bytecode") / "file"
    no_folder.touch()
    assert ".claude/skills/maps/SKILL.md" in built_with(no_folder)
