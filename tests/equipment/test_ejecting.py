"""Subagents, servers and hooks after `skillc eject`."""

import json
import os
import subprocess

import pytest

from tests.authoring.test_eject import eject, kept, refused
from tests.authoring.test_eject import temporary_folder as temporary_folder

TOOLS = "targets: [claude, codex, copilot, cursor, gemini, opencode, kilo, qwen, cline, kiro]\n"
AGENT = "---\ndescription: Reviews a diff.\n---\nReview it.\n"
SERVER = 'mcp tracker {\n  command npx\n  env {\n    TOKEN "${TRACKER_TOKEN}"\n  }\n}\n'
GUARD = 'hook guard {\n  event before_shell\n  match "force"\n  run "echo No {command}; false"\n}\n'
SOURCES = {
    "skill-src/reviewer.agent.md": AGENT,
    "skill-src/tracker.skl": SERVER,
    "skill-src/guard.skl": GUARD,
}


@pytest.mark.posix_shell
@pytest.mark.parametrize("is_built", [False, True])
def test_they_stay_and_work_without_a_trace(project, is_built):
    project.write({"skillc.yaml": TOOLS, **SOURCES})
    if is_built:
        project.build()
    report = eject(project)
    assert (report["kept"], report["mentions"]) == ([], [])
    left = project.tree()
    assert [path for path in left if b"skillc" in (path.encode() + left[path]).lower()] == []
    assert not project.exists("skill-src") and ".claude/agents/reviewer.md" in left
    assert "tracker" in json.loads(left[".mcp.json"])["mcpServers"]
    assert os.access(project.root / ".clinerules/hooks/PreToolUse", os.X_OK)
    (group,) = json.loads(left[".claude/settings.json"])["hooks"]["PreToolUse"]
    payload = json.dumps({"tool_input": {"command": "force it"}, "permission_mode": "default"})
    line = ["sh", "-c", group["hooks"][0]["command"]]
    env = {"PATH": os.environ["PATH"]}
    done = subprocess.run(
        line, cwd=project.root, env=env, input=payload.encode(), capture_output=True
    )
    reply = json.loads(done.stdout)["hookSpecificOutput"]
    assert (
        reply["permissionDecision"] == "deny" and "No force it" in reply["permissionDecisionReason"]
    )


def test_sources_that_are_still_needed_stay(project):
    config = "targets: [claude]\ndisable: [agent:reviewer]\n"
    config += "mcp:\n  own: {command: node, args: [skill-src/own.js]}\n"
    project.write({"skillc.yaml": config, "skill-src/own.js": "", **SOURCES})
    project.write({".gitignore": ".claude/settings.json\n"}).commit()
    assert kept(eject(project)) == {
        "skill-src/guard.skl": "`hook:guard` would be left only in files that git ignores",
        "skill-src/own.js": ".mcp.json refers to it",
        "skill-src/reviewer.agent.md": "`agent:reviewer` is disabled, or is built for no tool",
    }


def test_what_goes_with_the_configuration_is_named(project):
    config = (
        "targets: [claude]\ndisable: [mcp:idle]\nmcp:\n  idle: {command: a}\n  b: {command: b}\n"
    )
    assert eject(project.write({"skillc.yaml": config, "skill-src/.gitkeep": ""}))["dropped"] == [
        {"item": "mcp:idle", "reason": "is disabled, or is built for no tool"}
    ]


def test_an_edited_entry_keeps_its_edit(project):
    project.write({"skillc.yaml": "targets: [claude]\n", "skill-src/tracker.skl": SERVER}).build()
    project.write({".mcp.json": project.read(".mcp.json").replace("npx", "bunx")})
    project.write({"skillc.yaml": "targets: [claude]\nmcp:\n  new: {command: new}\n"})
    assert eject(project)["edited"] == [".mcp.json"]
    servers = json.loads(project.read(".mcp.json"))["mcpServers"]
    assert [one["command"] for one in servers.values()] == ["bunx", "new"]


def test_a_hook_that_starts_a_skill_stops_it(project):
    config = "targets: [claude]\nhooks:\n  spec: {event: after_edit, skill: a}\n"
    project.skill("a", execution_strategy="{engine: shell, entry_point: go.sh}")
    project.write({"skillc.yaml": config, "skill-src/a/go.sh": "true\n"})
    assert refused(project) == ["eject-needs-skillc"]


@pytest.mark.links
def test_a_subagent_that_is_a_link_to_a_source_stops_it(project):
    config = "targets: [claude, gemini]\n"
    agent = AGENT.replace("description", "name: reviewer\ntargets: gemini\ndescription")
    project.write({"skillc.yaml": config, "skill-src/reviewer.agent.md": agent})
    (project.root / ".claude/agents").mkdir(parents=True)
    (project.root / ".claude/agents/mine.md").symlink_to("../../skill-src/reviewer.agent.md")
    assert refused(project) == ["eject-changes-view"]
