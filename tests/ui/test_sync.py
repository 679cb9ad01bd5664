"""Building, hand edits and libraries in the view `sync`."""

import json
import shutil

import pytest

from tests.support import Project
from tests.ui.test_manage import HOOKS, type_in

OUTPUT = ".claude/skills/review/SKILL.md"


@pytest.fixture
def library(tmp_path):
    library = Project(tmp_path / "upstream").skill("charts", body="Draw bars.")
    library.commit()
    return library


def test_pending_changes_are_told_by_tool(project, serve):
    project.skill("review").skill("gone").write({"skillc.yaml": "targets: [claude, codex]\n"})
    project.build()
    ui = serve(project.skill("review", body="Read twice."))
    ui.call("delete", id="gone")
    ui.call("pending")
    claude = next(tool for tool in ui.call("pending-tools") if tool["tool"] == "claude")
    assert sorted(claude["files"]) == [".claude/skills/gone/SKILL.md", OUTPUT]
    assert "gone" in " ".join(claude["words"])
    assert "+Read twice." in ui.call("pending-diff", path=OUTPUT)["diff"]
    assert "Read twice." not in project.read(OUTPUT)


def test_a_diff_shows_nothing_of_ignored_settings(project, serve):
    config = "targets: [claude]\nmcp:\n  docs: {command: docs-server}\n"
    project.skill("review").write({"skillc.yaml": config, ".gitignore": ".mcp.json\n"}).commit()
    project.write({".mcp.json": json.dumps({"mcpServers": {"mine": {"command": "my-secret"}}})})
    ui = serve(project)
    ui.call("pending")
    diff = ui.call("pending-diff", path=".mcp.json")["diff"]
    assert "docs" in diff and "my-secret" not in diff


def test_a_build_for_the_user_leaves_the_project_alone(project, serve, tmp_path, monkeypatch):
    home = Project(tmp_path / "own-home")
    monkeypatch.setenv("HOME", str(home.root))
    monkeypatch.setenv("USERPROFILE", str(home.root))
    ui = serve(project.skill("review").write({"skillc.yaml": "targets: [claude]\n"}), True)
    assert ui.call("pending")["changes"]
    ui.call("build")
    assert home.exists(OUTPUT) and not project.exists(OUTPUT)


def test_the_page_builds_and_brings_an_edit_back(project, serve):
    page = serve(project.skill("review")).open("#sync")
    page.until_text("Claude Code", "#sync-view")
    page.click("button", "Build")
    page.until_text("up to date")
    project.write({OUTPUT: project.read(OUTPUT).replace("Do the work.", "Do it well.")})
    page.reload()
    page.until_text("+Do it well.")
    page.click("button", "Bring back")
    page.until_text("The edit is now in")
    assert "Do it well." in project.read("skill-src/review/SKILL.md")


def test_the_page_replaces_an_edit_only_when_asked(project, serve):
    project.skill("review").build()
    page = serve(project.write({OUTPUT: "Mine.\n"})).open("#sync")
    page.click("button", "Replace and build")
    page.until_text(OUTPUT, "dialog")
    assert project.read(OUTPUT) == "Mine.\n"
    page.click("dialog button", "Replace and build")
    page.until_text(".skillc/backups", "dialog")
    assert "Do the work." in project.read(OUTPUT)


def test_a_library_s_skill_outlives_a_deletion(project, serve, library):
    ui = serve(project.skill("charts").skill("user", requires="[charts]"))
    ui.call("add-library", url=str(library.root))
    backup = ui.call("delete", id="charts")["backup"]
    assert "from a library" in ui.refused("delete", id="charts")[0]["message"]
    ui.call("undelete", backup=backup)
    assert project.exists("skill-src/charts/SKILL.md")


def test_a_fresh_clone_fetches_its_library_from_the_page(project, serve, library):
    assert project.skill("review").run("add", library.root).status == 0
    shutil.rmtree(project.root / ".skillc")
    page = serve(project).open("#sync")
    page.until_text("has not been fetched", "#failure")
    page.click("button", "Fetch")
    page.until("!document.querySelector('#failure').innerText")
    page.until_text("Claude Code", "#sync-view")
    page.click("button", "Build")
    page.until_text("up to date")
    assert "Draw bars." in project.read(".claude/skills/charts/SKILL.md")


def test_an_update_is_shown_first_and_needs_consent(project, serve, library):
    page = serve(project.skill("review")).open("#sync")
    page.click("button", "Add a library")
    type_in(page, "url", str(library.root))
    type_in(page, "skills", "charts")
    page.click("dialog button", "Add")
    page.until_text("charts", "dialog .skill-review")
    page.click("dialog button", "Close")
    lock = project.read("skillc.lock")
    library.skill("charts", body="See https://charts.example.com.", hooks=HOOKS).commit()
    page.click("button", "Update")
    page.until_text("charts.example.com", "dialog")
    page.click("dialog .sync-file summary")
    page.until_text("-Draw bars.", "dialog")
    page.click("button", "Take this update")
    assert project.read("skillc.lock") == lock
    page.click(".consent input")
    page.click("button", "Take this update")
    page.until_text("Updated.")
    assert "notify.sh" in project.read("skillc.lock")


def test_only_the_reviewed_commit_is_taken_and_only_with_consent(project, serve, library):
    ui = serve(project.skill("review"))
    ui.call("add-library", url=str(library.root), skills=["charts"])
    [git], lock = [one["git"] for one in ui.call("libraries")], project.read("skillc.lock")
    library.skill("charts", hooks=HOOKS).commit()
    commits = [ui.call("review-update", git=git)["libraries"][0]["commit"]]
    assert ui.refused("update-library", git=git, commits=commits)[0]["code"] == "needs-consent"
    library.skill("charts", body="Later.", hooks=HOOKS).commit()
    [found] = ui.refused("update-library", git=git, commits=commits, consents=["charts"])
    assert found["code"] == "changed-meanwhile"
    assert project.read("skillc.lock") == lock
