import json
import os
import subprocess

import pytest

from skillc.packing.formats import format_names
from tests.libraries.helpers import done, failed, pins
from tests.support import Project, skill_md

ROOT = "${CLAUDE_PLUGIN_ROOT}"
START = {"hooks": [{"type": "command", "command": f'sh "{ROOT}/hooks/start.sh"'}]}
PLUGIN = {
    ".claude-plugin/plugin.json": '{"name": "kit"}',
    "skills/review/SKILL.md": skill_md(),
    "commands/ship.md": f"---\ndescription: Ship it.\n---\nRun `{ROOT}/bin/ship.sh` $ARGUMENTS\n",
    "agents/checker.md": "---\nname: checker\ndescription: Checks.\n"
    f"tools: Read, mcp__plugin_kit_db__query\n---\nRead {ROOT}/notes/rules.md.\n",
    ".mcp.json": json.dumps({"db": {"command": "sh", "args": [f"{ROOT}/bin/db.sh"]}}),
    "hooks/hooks.json": json.dumps({"hooks": {"SessionStart": [START]}}),
    "hooks/start.sh": 'cat "$CLAUDE_PLUGIN_ROOT/notes/rules.md"\n',
    "bin/ship.sh": "echo shipped\n",
    "bin/db.sh": "echo db\n",
    "notes/rules.md": "Be exact.\n",
}
TIDY = "description: Tidies up.\nexecution_strategy: {entry_point: run.sh}\n"
SOURCE = """\
targets: [claude]
pack: {name: kit}
mcp:
  db: {command: sh, args: [tools/db.sh]}
  docs: {url: "https://example.com/mcp", headers: {Authorization: "Bearer ${DOCS}"}}
hooks:
  guard: {event: before_shell, run: "sh 'tools/guard.sh' {command}"}
  again: {event: stop, skill: tidy}
"""


@pytest.fixture
def plugin(team, project):
    project.write({"skillc.yaml": "targets: [claude, codex]\n"})
    return team.write({f"plugins/kit/{path}": text for path, text in PLUGIN.items()}).commit()


@pytest.fixture
def packed(tmp_path):
    source = Project(tmp_path / "my source").skill("review")
    agent = "---\ndescription: Checks.\ntools: [read, mcp:db]\nskills: [review]\n---\nCheck.\n"
    files = {
        "skillc.yaml": SOURCE,
        "skill-src/checker.agent.md": agent,
        "skill-src/tidy/skill.yaml": TIDY,
        "skill-src/tidy/run.sh": "echo tidy\n",
        "tools/db.sh": "echo db\n",
        "tools/guard.sh": 'echo "not $1"; exit 1\n',
        "tools/.env": "SECRET=1\n",
    }
    report = done(source.write(files), "pack", "--format", ",".join(format_names()))
    return Project(source.root / "skill-dist"), report


def output_of(line, folder, text="", **variables):
    env = {"PATH": os.environ["PATH"], **variables}
    run = subprocess.run(line, cwd=folder, env=env, input=text, capture_output=True, text=True)
    return run.stdout + run.stderr


def hook_line(project, path, event):
    return ["sh", "-c", json.loads(project.read(path))["hooks"][event][0]["hooks"][0]["command"]]


def server_line(project, path):
    server = json.loads(project.read(path))["mcpServers"]["db"]
    return [server["command"], *server["args"]]


def test_a_plugin_gives_its_skills_commands_and_subagents(project, plugin):
    done(project, "add", "../team")
    assert sorted(pins(project)[0]["skills"]) == ["agent:checker", "review", "ship"]
    project.build()
    command = project.read(".claude/skills/ship/SKILL.md")
    assert "disable-model-invocation: true" in command
    assert "${CLAUDE_SKILL_DIR}/plugin/bin/ship.sh` $ARGUMENTS" in command
    assert project.read(".claude/skills/ship/plugin/bin/ship.sh") == "echo shipped\n"
    agent = project.read(".claude/agents/checker.md")
    assert "mcp__db__query" in agent
    assert project.read(agent.partition("\nRead ")[2].strip().removesuffix(".")) == "Be exact.\n"
    assert not project.exists(".mcp.json")


@pytest.mark.posix_shell
def test_its_named_server_and_hooks_run(project, plugin):
    done(project, "add", "../team", "mcp:db", "hook:kit", "--path", "plugins/kit")
    project.build()
    root = str(project.root)
    assert output_of(server_line(project, ".mcp.json"), project.root / ".claude") == "db\n"
    line = hook_line(project, ".claude/settings.json", "SessionStart")
    assert output_of(line, "/", CLAUDE_PROJECT_DIR=root) == "Be exact.\n"
    assert output_of(line, "/", CLAUDE_PROJECT_DIR=root, COPILOT_PROJECT_DIR=root) == ""
    assert not project.exists(".codex/hooks.json")
    assert project.run("list").status == project.run("show", "hook:kit").status == 0
    plugin.write({"plugins/kit/notes/rules.md": "Other.\n"}).commit()
    assert failed(project, "update") == ["needs-consent"] * 2


@pytest.mark.parametrize(
    ("path", "text", "key"),
    [
        ("hooks/hooks.json", "{", "hook:kit"),
        ("hooks/hooks.json", '{"hooks": {"Stop": [1]}}', "hook:kit"),
        (".mcp.json", '{"db": {"command": "${CLAUDE_PLUGIN_DATA}/db"}}', "mcp:db"),
        (".mcp.json", '{"db": {"type": "sse", "url": "https://example.com"}}', "mcp:db"),
    ],
)
def test_a_part_that_cannot_work_is_refused(project, plugin, path, text, key):
    plugin.write({f"plugins/kit/{path}": text}).commit()
    assert failed(project, "add", "../team", key) == ["bad-library"]
    done(project, "add", "../team")


def test_each_format_holds_what_it_can_and_names_the_rest(packed):
    dist, report = packed
    assert {one["format"]: one["others"] for one in report["packages"]} == {
        "agent-plugin": ["mcp:db"],
        "claude": ["agent:checker", "hook:guard", "mcp:db", "mcp:docs"],
        "codex": ["hook:guard", "mcp:db", "mcp:docs"],
        "gemini": ["agent:checker", "hook:guard", "mcp:db", "mcp:docs"],
        "skill": [],
        "well-known": [],
    }
    said = [one["message"] for one in report["diagnostics"]]
    assert any("`agent:checker` (the format has no subagents)" in one for one in said)
    assert any("`agent-plugin` package lacks `mcp:docs`" in one for one in said)
    assert "kit:review" in dist.read("claude/agents/checker.md")
    assert not any(path.endswith(".env") for path in dist.tree())
    assert "mcp__plugin_kit_db" in dist.read("claude/agents/checker.md")
    assert "Do the work." in dist.read("gemini/kit/agents/checker.md")
    assert (
        json.loads(dist.read("gemini/kit/gemini-extension.json"))["settings"][0]["envVar"] == "DOCS"
    )
    assert json.loads(dist.read("agent-plugin/mcp.json"))["mcpServers"] == {
        "db": {"type": "stdio", "command": "sh", "args": ["./files/tools/db.sh"]}
    }


@pytest.mark.parametrize(
    ("folder", "event", "variable"),
    [
        ("claude", "PreToolUse", "CLAUDE_PLUGIN_ROOT"),
        ("codex/plugins/kit", "PreToolUse", "PLUGIN_ROOT"),
        ("gemini/kit", "BeforeTool", "extensionPath"),
    ],
)
@pytest.mark.posix_shell
def test_a_packed_guard_blocks_in_any_project(packed, project, folder, event, variable):
    dist, _ = packed
    line = hook_line(dist, f"{folder}/hooks/hooks.json", event)
    payload = json.dumps({"tool_input": {"command": "ls"}})
    answer = output_of(line, project.root, payload, **{variable: str(dist.root / folder)})
    assert '"deny"' in answer
    assert "not ls" in answer


@pytest.mark.parametrize("folder", ["claude", "agent-plugin"])
@pytest.mark.posix_shell
def test_a_package_comes_back_whole(packed, project, folder):
    library = Project(packed[0].root / folder).commit()
    hooks = ["hook:kit"] if folder == "claude" else []
    project.write({"skillc.yaml": "targets: [claude]\n"})
    done(project, "add", str(library.root), "*", "mcp:db", *hooks)
    project.build()
    assert project.exists(".claude/skills/review/SKILL.md")
    assert output_of(server_line(project, ".mcp.json"), project.root / ".claude") == "db\n"
    if hooks:
        assert "mcp__db" in project.read(".claude/agents/checker.md")
        assert "skills: [review]" in project.read(".claude/agents/checker.md")
        line = hook_line(project, ".claude/settings.json", "PreToolUse")
        payload = json.dumps({"tool_input": {"command": "ls"}})
        assert "not ls" in output_of(line, "/", payload, CLAUDE_PROJECT_DIR=str(project.root))
