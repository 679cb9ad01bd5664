"""Subagents, servers and hooks in each source form, with `requires` and `enable`."""

import pytest

from skillc.engine.workspace import Workspace
from tests.support import codes

CONFIG = """
mcp:
  tracker: {command: npx, args: [-y, tracker-mcp], env: {TOKEN: "${TRACKER_TOKEN}"}}
hooks:
  format: {event: after_edit, files: "**/*.py", run: "ruff format {file}"}
"""
MARKDOWN = """---
description: Reviews a diff.
tools: [read, mcp:tracker]
skills: [style]
---
The prompt.
"""
YAML = """description: Reviews a diff.
tools: read, mcp:tracker
skills: style
instructions: The prompt.
"""
DSL = """agent reviewer {
  description "Reviews a diff."
  tools read, mcp:tracker
  skills style
  instructions "The prompt."
}
mcp tracker { command npx; args "-y", tracker-mcp; env { TOKEN "${TRACKER_TOKEN}" } }
hook format { event after_edit; files "**/*.py"; run "ruff format {file}" }
"""


def equipment(project):
    return Workspace(str(project.root)).compile().scopes[0].equipment


@pytest.mark.parametrize(
    "files",
    [
        {"skillc.yaml": CONFIG, "skill-src/reviewer.agent.md": MARKDOWN},
        {"skillc.yaml": CONFIG, "skill-src/team/reviewer.agent.yaml": YAML},
        {"skill-src/all.skl": DSL},
    ],
)
def test_each_form_declares_the_same(project, files):
    found = equipment(project.skill("style").write(files))
    assert list(found) == ["agent:reviewer", "hook:format", "mcp:tracker"]
    reviewer, hook, tracker = found.values()
    assert (reviewer.common.instructions, reviewer.agent.tools, reviewer.common.requires) == (
        "The prompt.",
        ("read", "mcp:tracker"),
        ("style", "mcp:tracker"),
    )
    assert (hook.hook.files, hook.hook.run) == (("**/*.py",), "ruff format {file}")
    assert tracker.server.args == ("-y", "tracker-mcp")
    assert tracker.server.env == {"TOKEN": "${TRACKER_TOKEN}"}


def test_an_enabled_skill_brings_what_it_requires_and_nothing_else(project):
    project.skill("style", requires="[agent:reviewer]").skill("other", requires="[hook:format]")
    project.write({"skillc.yaml": f"{CONFIG}enable: [style]\n"})
    project.write({"skill-src/reviewer.agent.md": MARKDOWN})
    assert list(equipment(project)) == ["agent:reviewer", "mcp:tracker"]
    assert codes(project.build(), "error") == []
    assert "reviewer" not in project.read(".claude/skills/style/SKILL.md")


def test_a_required_item_must_exist_and_be_enabled(project):
    project.write({"skillc.yaml": CONFIG}).skill("a", requires="[mcp:trackr]")
    assert project.refused() == ["unknown-skill"]
    project.write({"skillc.yaml": f"{CONFIG}disable: ['mcp:*']\n"})
    assert project.skill("a", requires="[mcp:tracker]").refused() == ["disabled-skill"]


def test_a_published_skill_may_name_a_server_that_the_project_does_not_manage(project):
    assert codes(project.skill("a", requires="[mcp:github]").build()) == ["foreign-key"]


def test_a_project_of_only_servers_and_hooks_needs_no_source_folder(project):
    assert project.write({"skillc.yaml": CONFIG}).build()["equipment"] == [
        "hook:format",
        "mcp:tracker",
    ]
