"""Tools' own subagents and servers as sources."""

import json

import pytest

from tests.equipment.native_files import (
    DOCS,
    TRACKER,
    agent_md,
    claude_settings,
    seen_by,
    servers_json,
)
from tests.support import Project, codes

CONFIG = "targets: [claude, cursor, gemini]\nindex: false\n"
CONFIG += "sources: [skill-src, .claude/agents, .mcp.json, .cursor/mcp.json]\n"
ORIGINALS = {".claude/agents/reviewer.md": agent_md(), ".mcp.json": servers_json(tracker=TRACKER)}


@pytest.fixture
def adopted(project):
    return project.write({"skillc.yaml": CONFIG, **ORIGINALS}).commit()


def servers_in(project, path):
    return json.loads(project.read(path))["mcpServers"]


def test_only_the_tools_that_lack_one_get_a_copy(adopted):
    before = adopted.tree()
    adopted.build()
    assert {path: adopted.read(path) for path in ORIGINALS} == ORIGINALS
    assert adopted.exists(".gemini/agents/reviewer.md")
    assert not adopted.exists(".cursor/agents")  # Cursor reads Claude Code's
    assert servers_in(adopted, ".cursor/mcp.json")["tracker"]["env"] == {
        "TOKEN": "${env:TRACKER_TOKEN}"
    }
    adopted.run("clean")
    assert adopted.tree() == before


def test_init_shares_subagents_but_no_servers(project, snapshot):
    project.write({**ORIGINALS, ".claude/settings.json": claude_settings(), ".geminiignore": "a\n"})
    said = project.commit().run("init", "-t", "claude,gemini").text
    assert said + project.read("skillc.yaml") == snapshot
    project.build()
    assert seen_by(project, "gemini") == [("agent", "reviewer", ".gemini/agents/reviewer.md")]


def test_an_output_is_no_source_in_any_clone(adopted, tmp_path):
    adopted.write({".cursor/mcp.json": servers_json(docs={"url": DOCS["url"]})}).build()
    assert set(servers_in(adopted, ".mcp.json")) == {"tracker", "docs"}
    adopted.commit().git("clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert clone.run("build", "--check").status == 0
    servers = servers_in(clone, ".mcp.json")
    clone.write({".mcp.json": servers_json(docs=servers["docs"])}).build()
    for path in (".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"):
        assert set(servers_in(clone, path)) == {"docs"}


def test_an_edit_of_an_original_reaches_its_copies(adopted):
    adopted.build()
    files = {
        ".claude/agents/reviewer.md": agent_md(prompt="Be brief."),
        ".claude/agents/second.md": agent_md("second"),
        ".mcp.json": servers_json(tracker=TRACKER | {"command": "bunx"}),
    }
    adopted.write(files).build()
    assert "Be brief." in adopted.read(".gemini/agents/reviewer.md")
    assert adopted.exists(".gemini/agents/second.md")
    assert servers_in(adopted, ".cursor/mcp.json")["tracker"]["command"] == "bunx"


@pytest.mark.parametrize("name", ["docs", "documentation"])
def test_hand_made_copies_are_one_item(adopted, name):
    copy = servers_json(**{name: {"url": DOCS["url"]}})
    adopted.write({".mcp.json": servers_json(docs=DOCS), ".cursor/mcp.json": copy}).build()
    assert adopted.read(".cursor/mcp.json") == copy
    assert set(servers_in(adopted, ".mcp.json")) == {"docs"}
    assert set(servers_in(adopted, ".gemini/settings.json")) == {"docs"}


def test_what_git_ignores_is_not_shared(project):
    files = {"skillc.yaml": CONFIG, ".gitignore": ".mcp.json\nreviewer.md\n", **ORIGINALS}
    project.write(files).commit().build()
    assert not project.exists(".gemini")


def test_an_obstacle_keeps_it_with_its_tool_and_is_said_once(adopted):
    events = {"type": "sse", "url": "https://example.com/sse"}
    adopted.skill("one", requires="[mcp:events]").write({".mcp.json": servers_json(events=events)})
    found = [one for one in adopted.build()["diagnostics"] if one["code"] == "not-carried"]
    assert [one["message"] for one in found] == [
        "the server `events` is not given to Cursor, Gemini CLI: "
        "its transport is neither stdio nor streamable HTTP"
    ]
    assert not adopted.exists(".cursor/mcp.json")
    assert adopted.run("show", "mcp:events").status == 0


@pytest.mark.parametrize("path", ORIGINALS)
def test_a_broken_original_is_an_error_once_it_has_copies(adopted, path):
    broken = {path: "---\n{ oops: [\n---\n"}
    assert "never-loads" in codes(adopted.write(broken).build(), "warning")
    adopted.write(ORIGINALS).build()
    assert "never-loads" in adopted.write(broken).refused()


def test_packages_get_no_copies_of_the_roots(adopted):
    adopted.write({"skillc.yaml": CONFIG + "packages: [web]\n", "web/skillc.yaml": "{}\n"}).build()
    assert list(adopted.tree("web")) == ["skillc.yaml"]


def test_a_subfolders_copies_go_there(project):
    config = "targets: [claude, gemini]\nsources: [skill-src, web/.claude/agents]\n"
    project.write({"skillc.yaml": config, "web/.claude/agents/reviewer.md": agent_md()}).build()
    assert project.exists("web/.gemini/agents/reviewer.md")
    assert not project.exists(".gemini/agents")


def test_eject_keeps_the_originals(adopted):
    adopted.build()
    run = adopted.commit().run("eject")
    assert run.status == 0, run.text
    assert {path: adopted.read(path) for path in ORIGINALS} == ORIGINALS
