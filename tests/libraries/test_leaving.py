"""A library's servers and hooks, with their scripts, after `clean` and `eject`."""

import pytest

from tests.authoring.test_eject import eject
from tests.authoring.test_eject import temporary_folder as temporary_folder
from tests.equipment.test_entries import clean, clone
from tests.libraries.helpers import done
from tests.libraries.test_plugins import hook_line, output_of, server_line
from tests.libraries.test_plugins import plugin as plugin

ADD = ("add", "../team", "mcp:db", "hook:kit", "--path", "plugins/kit")


def test_a_clone_removes_them(project, plugin):
    done(project, *ADD)
    project.build()
    clean(other := clone(project.commit()))
    assert sorted(other.tree()) == ["skillc.lock", "skillc.yaml"]


@pytest.mark.posix_shell
def test_they_run_after_an_eject(project, plugin):
    done(project, *ADD)
    assert eject(project)["mentions"] == []
    assert output_of(server_line(project, ".mcp.json"), project.root) == "db\n"
    line = hook_line(project, ".claude/settings.json", "SessionStart")
    assert output_of(line, "/", CLAUDE_PROJECT_DIR=str(project.root)) == "Be exact.\n"
