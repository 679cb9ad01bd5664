"""`skillc import` of subagents and servers."""

import pytest

from tests.equipment.native_files import (
    DOCS,
    TOKEN,
    TRACKER,
    agent_md,
    claude_settings,
    seen_by,
    servers_json,
)
from tests.support import codes

AGENT, SOURCE = ".claude/agents/reviewer.md", "skill-src/reviewer.agent.md"
MODES = """\
customModes:
  - {slug: docs, name: Docs, roleDefinition: Write., whenToUse: For docs., groups: [read]}
"""


def test_subagents_and_servers_move(project, snapshot):
    prompt = "Follow [the guide](../../docs/guide.md)."
    files = {
        AGENT: agent_md(prompt=prompt, keys="tools: Read, Grep\nmodel: opus\ncolor: red\n"),
        "docs/guide.md": "Be kind.\n",
        ".mcp.json": servers_json(tracker=TRACKER, docs=DOCS),
        ".cursor/mcp.json": servers_json(docs={"url": DOCS["url"]}),
        "skillc.yaml": "targets: [claude]\n",
    }
    project.skill("one").write(files).commit()
    said = project.run("import", "--dry-run").text
    assert project.git("status", "--porcelain").stdout == b""
    project.run("import")
    assert said + project.read(SOURCE) + project.read("skillc.yaml") == snapshot
    project.build()
    [claude] = project.run("diff", "-t", "claude", "--json").json["tools"]
    assert [one["aspects"] for one in claude["equipment"]] == [["text"]]  # its link is mended
    assert "[the guide](docs/guide.md)" in project.read(AGENT)
    assert ("mcp", "docs", ".cursor/mcp.json") in seen_by(project, "cursor")
    assert project.run("import", "--json").json["equipment"] == []


def test_a_server_that_sources_shares_stays_shared(project):
    config = "targets: [claude, gemini]\nsources: [skill-src, .mcp.json]\n"
    project.write({"skillc.yaml": config, ".mcp.json": servers_json(docs=DOCS)}).build()
    assert project.run("import", ".mcp.json").status == 0
    project.build()
    assert seen_by(project, "gemini") == [("mcp", "docs", ".gemini/settings.json")]
    assert seen_by(project, "claude") == [("mcp", "docs", ".mcp.json")]


@pytest.mark.parametrize("path", [AGENT, ".claude/agents", ".claude"])
def test_only_what_is_named_moves(project, path):
    project.write({AGENT: agent_md(), ".mcp.json": servers_json(docs=DOCS)})
    report = project.run("import", path, "--json").json
    assert [one["source"] for one in report["equipment"]] == [SOURCE]
    assert (report["imported"], report["diagnostics"]) == ([], [])
    project.build()


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({".mcp.json": servers_json(a=TRACKER | {"env": {"KEY": TOKEN}})}, "literal credential"),
        ({".mcp.json": servers_json(a=TRACKER | {"timeout": 5})}, "can hold its `timeout`"),
        ({".mcp.json": servers_json(a=DOCS), ".gitignore": ".mcp.json\n"}, "git ignores"),
        (
            {
                ".mcp.json": servers_json(a=DOCS),
                ".cursor/mcp.json": servers_json(a={"url": "https://example.org/"}),
            },
            "its copy in .cursor/mcp.json differs, in its url",
        ),
        ({AGENT: agent_md(keys="skills: [absent]\n")}, "absent"),
        ({AGENT: agent_md(), ".gitignore": "*.agent.md\n"}, "git"),
        ({AGENT: agent_md(), ".gemini/agents/reviewer.md": agent_md(keys="")}, "Gemini CLI would"),
        ({".roomodes": MODES}, "left alone"),
        ({f"web/{AGENT}": agent_md()}, "web is no package"),
        ({".claude/settings.json": claude_settings()}, "one tool's payload"),
    ],
)
def test_it_refuses_rather_than_loses(project, files, reason):
    before = project.write(files).commit().tree()
    run = project.run("import", next(iter(files)))
    assert run.status == 1
    assert reason in run.text
    assert project.tree() == before


def test_one_that_cannot_move_does_not_hold_up_the_others(project):
    other = {".claude/agents/other.md": agent_md("other", keys="skills: [absent]\n")}
    report = project.write({AGENT: agent_md(), **other}).run("import", "--json").json
    assert [one["name"] for one in report["equipment"]] == ["reviewer"]
    project.build()


@pytest.mark.parametrize("output", [AGENT, ".codex/agents/reviewer.toml"])
def test_a_hand_edit_of_a_prompt_comes_back(project, output):
    project.write({"skillc.yaml": "targets: [claude, codex]\n", SOURCE: agent_md()}).build()
    project.write({output: project.read(output).replace("Review the diff.", "Review it twice.")})
    assert project.run("import", output).status == 0
    assert project.read(SOURCE) == agent_md(prompt="Review it twice.")
    project.build()


def test_a_hand_edit_of_other_keys_is_refused(project):
    project.write({"skillc.yaml": "targets: [claude]\n", SOURCE: agent_md()}).build()
    project.write({AGENT: project.read(AGENT).replace("Read", "Bash")})
    assert codes(project.run("import", AGENT, "--json").json, "error") == ["edit-not-carried"]
    assert project.read(SOURCE) == agent_md()


def test_a_hand_edit_of_an_entry_is_refused(project):
    config = "targets: [claude]\nmcp:\n  docs: {url: 'https://example.com/mcp'}\n"
    project.skill("one").write({"skillc.yaml": config}).build()
    project.write({".mcp.json": project.read(".mcp.json").replace(".com", ".org")})
    assert codes(project.run("import", ".mcp.json", "--json").json, "error") == ["edit-not-carried"]


def test_it_says_that_a_moved_server_needs_a_build(project):
    servers = '{"mcpServers": {"docs": {"command": "docs"}}}'
    project.write({"skillc.yaml": "targets: [claude]\n", ".mcp.json": servers})
    assert "until then, no tool has those servers" in project.run("import").text
