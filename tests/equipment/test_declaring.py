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


def said(report, code):
    found = [one for one in report["diagnostics"] if one["code"] == code]
    return [(one["severity"], one["message"]) for one in found]


@pytest.mark.parametrize(("server", "severity"), [("mine", "note"), ("trackr", "warning")])
def test_a_subagent_may_use_a_server_of_the_users_own(project, server, severity):
    files = {"skillc.yaml": CONFIG, "skill-src/a.agent.md": MARKDOWN.replace("tracker", server)}
    report = project.skill("style").write(files).build()
    assert [one[0] for one in said(report, "undeclared-server")] == [severity]
    assert f"tools: Read, mcp__{server}\n" in project.read(".claude/agents/a.md")


def test_what_enable_leaves_out_for_good_is_said_once(project):
    project.skill("style").write({"skillc.yaml": f"{CONFIG}enable: [style]\n"})
    message = "`enable` leaves out `mcp:tracker`, `hook:format`, which nothing requires"
    assert said(project.build(), "never-enabled") == [("warning", message)]
    project.skill("other", requires="[mcp:tracker]")
    project.write({"skillc.yaml": f"{CONFIG}enable: [style]\ndisable: ['hook:*']\n"})
    assert said(project.build(), "never-enabled") == []


def test_a_misspelt_hook_under_enable_does_not_remove_it(project):
    project.write({"skillc.yaml": f"{CONFIG}enable: [mcp:tracker, hook:fromat]\n"})
    assert project.refused() == ["unknown-skill"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tracker", "mcp:tracker"),
        ("mcp:trackr", "mcp:tracker"),
        ("hook-format", ""),
        ("hook:fix", ""),
    ],
)
def test_a_suggestion_is_of_the_same_kind_or_the_same_name(project, typed, meant):
    scope = Workspace(str(project.write({"skillc.yaml": CONFIG}).root)).compile().scopes[0]
    assert scope.all_names.suggest(typed) == (meant and f"did you mean `{meant}`?")


def test_the_usual_declarations_have_no_warning_and_their_notes_can_be_silenced(project):
    project.skill("style").write({"skillc.yaml": CONFIG, "skill-src/a.agent.md": MARKDOWN})
    assert codes(project.build(), "warning") == []
    project.write({"skillc.yaml": f"{CONFIG}silence: [server-trust, agent-trust]\n"})
    assert not {"server-trust", "agent-trust"} & set(codes(project.build()))


def test_a_build_tells_the_trust_step_of_every_tool(project):
    said = project.write({"skillc.yaml": CONFIG}).run("build").err
    assert "`/hooks`" in said
    assert "COPILOT_ALLOW_ALL" in said
