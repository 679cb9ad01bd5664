"""Which of a project's files a package takes for its servers and hooks."""

import json

import pytest

from tests.libraries.helpers import done

KEY = "-----BEGIN OPENSSH PRIVATE KEY-----\n" + ("b3Bl" * 17 + "\n") * 3
FILES = {
    ".gitignore": "build/\n",
    "build/index.js": "",
    "tools/check.py": "",
    "tools/words.py": "",
    "tools/deploy_key": KEY + "-----END OPENSSH PRIVATE KEY-----\n",
    "config/app.json": "{}",
    "config/production.json": "{}",
    "src/main.py": "",
}
TOOLS = ["tools/check.py", "tools/words.py"]


def packed(project, declared):
    project.skill("review").write(FILES | {"skillc.yaml": f"targets: [claude]\n{declared}\n"})
    report = done(project.commit(), "pack", "--format", "claude")
    return sorted(project.tree("skill-dist/claude/files")), report


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("tools/check.py", TOOLS),
        ("python3 -u 'tools/check.py' ./src", TOOLS),
        ("uv run --with rich tools/check.py src/main.py", TOOLS),
        ("true && LEVEL=2 ./tools/check.py", TOOLS),
        ("cd ./tools && make", TOOLS),
        ("pytest ./src", []),
        ("python3 -m pytest src/main.py", []),
        ("uv run ruff check src/main.py", []),
        ("lint --config config/app.json", ["config/app.json"]),
    ],
)
def test_a_hook_brings_what_it_starts_and_not_what_it_checks(project, line, held):
    assert packed(project, f"hooks: {{check: {{event: stop, run: {json.dumps(line)}}}}}")[0] == held


def test_a_server_brings_no_private_key(project):
    assert packed(project, "mcp: {db: {command: python3, args: [tools/check.py]}}")[0] == TOOLS


def test_a_server_whose_script_is_ignored_is_left_out(project):
    _, report = packed(project, "mcp: {db: {command: node, args: [build/index.js]}}")
    assert report["packages"][0]["others"] == []
    assert "build/index.js is ignored" in json.dumps(report["diagnostics"])


def test_an_agent_plugin_is_written_only_on_request(project):
    done(project.skill("review"), "pack")
    assert project.exists("skill-dist/claude")
    assert not project.exists("skill-dist/agent-plugin")
    done(project, "pack", "--format", "agent-plugin")
    manifest = json.loads(project.read("skill-dist/agent-plugin/plugin.json"))
    assert manifest["name"] == "review"
    assert "agent-plugins.org/schemas/1.0.0/" in manifest["$schema"]
    assert project.exists("skill-dist/agent-plugin/skills/review/SKILL.md")
