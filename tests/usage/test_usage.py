"""`skillc usage`. The `home` fixture keeps every test away from the real logs."""

import json
import os
import re
from datetime import UTC, datetime

import pytest

from skillc.usage import storage, usage_in
from tests.support import Project, skill_md
from tests.usage import logs
from tests.usage.logs import claude_call, claude_row, lines


@pytest.fixture
def project(project):
    project.write({"skillc.yaml": "targets: [claude, codex, cursor]\n"})
    for name in ("review", "ship", "far", "idle"):
        project.skill(name)
    return project.skill("style", activation="always")


def report(project, *args):
    run = project.run("usage", "--json", *args)
    assert run.status == 0, run.text
    assert "PRIVATE" not in run.text
    tools = {one["tool"]: one for one in run.json["tools"]}
    return tools, {one["name"]: one for one in run.json["skills"]}


def loads(skills):
    return {name: one["loads"] for name, one in skills.items() if one["loads"]}


def claude_log(home, project, text):
    home.write(
        {f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', str(project.root))}/b.jsonl": text}
    )


@pytest.mark.parametrize(
    "tool", ["claude", "codex", "copilot", "gemini", "qwen", "opencode", "cline"]
)
def test_each_load_counts_once_and_nothing_is_written(project, home, tool):
    if database := getattr(logs, tool)(home, project.root):
        database.close()
    before = home.tree(), project.tree()
    tools, skills = report(project, "-t", tool)
    assert (home.tree(), project.tree()) == before
    assert [one["status"] for one in tools.values()] == ["understood"]
    typed = {} if tool == "cline" else {"ship": 1}
    assert loads(skills) == {"review": 1, "far": 1, **typed}
    assert {name: skills[name]["tools"][tool]["typed"] for name in typed} == typed
    assert skills["review"]["last"] == "2026-03-10T12:00:00Z"
    assert skills["style"]["status"] == "rule"


@pytest.mark.parametrize("folder", [".claude", ".claude/projects", ".claude/projects/closed"])
def test_a_folder_that_cannot_be_listed_is_reported(project, home, monkeypatch, folder):
    logs.claude(home, project.root)
    home.write({".claude/projects/closed/a.jsonl": ""})
    closed, scandir = home.root / folder, os.scandir

    def refusing(path):  # root may list any folder, whatever its mode
        if os.path.normpath(str(path)) == str(closed):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    tools, skills = report(project, "-t", "claude")
    reason = "this folder cannot be listed: Permission denied"
    assert tools["claude"]["unread"] == [{"path": str(closed), "reason": reason}]
    assert skills["idle"]["status"] == "unknown"


def test_the_report(project, home, snapshot):
    logs.claude(home, project.root)
    assert project.run("usage").text == snapshot
    home.write({".codex/sessions/rollout-a.jsonl.zst": b"\x28\xb5\x2f\xfd"})
    assert project.run("usage").text.replace(str(home.root), "~").replace("\\", "/") == snapshot


@pytest.mark.links
def test_only_this_projects_sessions_count(project, home, tmp_path):
    project.commit().git("worktree", "add", tmp_path / "twin")
    (tmp_path / "link").symlink_to(project.root)
    folders = {"review": "twin", "ship": "link", "far": "project/gone", "idle": "project-gone"}
    for name, folder in folders.items():
        row = claude_call(tmp_path / folder, name, skill=name)
        home.write({f".claude/projects/-same/{name}.jsonl": lines(row)})
    home.write({".claude/projects/-other/a.jsonl": lines({"strange": 1})})
    _, skills = report(project)
    assert loads(skills) == {"review": 1, "ship": 1, "far": 1}
    assert skills["idle"]["unused_in"] == ["claude"]
    assert skills["idle"]["tokens"]["claude"] > 5


@pytest.mark.parametrize("fault", ["format", "key", "tool", "time", "damaged", "long"])
def test_a_log_that_is_not_understood_makes_nothing_unused(project, home, monkeypatch, fault):
    monkeypatch.setattr(storage, "LONGEST_ROW", 1000)
    logs.claude(home, project.root)
    logs.codex(home, project.root)
    good = lines(claude_row(project.root, "user", "PRIVATE", "8"))
    renamed = claude_call(project.root, "9", "Load", skill="idle")
    faults = {
        "format": lines({"says": "PRIVATE"}),
        "key": good + lines(claude_call(project.root, "9", which="idle")),
        "tool": good + lines(renamed, {"toolUseResult": {"commandName": "idle"}}),
        "time": good + lines(claude_call(project.root, "9", time="PRIVATE", skill="idle")),
        "damaged": good + '{"name":"Skill","PRIVATE\n' + good,
        "long": good + lines(claude_call(project.root, "9", skill="idle", args="x" * 3000)),
    }
    claude_log(home, project, faults[fault])
    tools, skills = report(project)
    assert tools["claude"]["status"] == "not understood"
    assert [one["path"][-7:] for one in tools["claude"]["unread"]] == ["b.jsonl"]
    assert (skills["idle"]["status"], skills["review"]["loads"]) == ("unknown", 2)


def test_a_long_line_half_a_character_and_an_unfinished_line_are_no_fault(
    project, home, monkeypatch
):
    monkeypatch.setattr(storage, "LONGEST_ROW", 1000)
    long = claude_row(project.root, "user", "x" * 5000, "1")
    load = claude_call(project.root, "2", skill="review", args="\ud83d")
    claude_log(home, project, lines(long, load) + json.dumps(load)[:-40])
    tools, skills = report(project)
    assert (tools["claude"]["status"], loads(skills)) == ("understood", {"review": 1})


def test_a_database_in_use_is_read_with_its_news(project, home):
    database = logs.opencode(home, project.root)
    database.execute("BEGIN EXCLUSIVE")
    names = set(home.tree())
    run = project.spawn("usage", "--json")
    assert set(home.tree()) == names
    database.close()
    assert sum(one["loads"] for one in run.json["skills"]) == 3


def test_a_locked_database_is_reported(project, home):
    database = logs.opencode(home, project.root, "DELETE")
    database.executescript("BEGIN EXCLUSIVE; DELETE FROM part")
    tools, _ = report(project)
    database.close()
    assert tools["opencode"]["unread"][0]["reason"] == "SQLite says: database is locked"


def test_since_and_a_moved_home(project, home, monkeypatch):
    late = claude_call(project.root, "2", time="2026-04-10T12:00:00Z", skill="ship")
    rows = lines(claude_call(project.root, "1", skill="review"), late)
    home.write({"moved[1]/projects/-p/a.jsonl": rows})
    assert report(project)[1]["ship"]["status"] == "unknown"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.root / "moved[1]"))
    tools, skills = report(project, "--since", "2026-04-01T00:00Z")
    assert (loads(skills), skills["review"]["status"]) == ({"ship": 1}, "unused")
    assert tools["claude"]["first"] == "2026-04-01T00:00:00Z"
    usage = usage_in(project.root, ["claude"], datetime(2026, 5, 1, tzinfo=UTC))
    assert usage.tools[0].status == "no sessions"
    assert project.spawn("usage", "--since", "lately").status == 2


def test_commands_in_a_repository_that_is_no_project(home, tmp_path):
    repository = type(home)(tmp_path / "plain")
    files = {".claude/commands/git/push.md": "Push.\n", ".opencode/commands/tag.md": "Tag.\n"}
    repository.write({**files, ".claude/skills/idle/SKILL.md": skill_md(name="idle")}).commit()
    typed = claude_row(repository.root, "user", "<command-name>/git:push</command-name>", "1")
    claude_log(home, repository, lines(typed))
    logs.opencode(home, repository.root).close()
    _, skills = report(repository)
    assert list(loads(skills).values()) == [1]
    assert (skills["idle"]["status"], skills["tag"]["status"]) == ("unused", "unknown")
    assert not repository.exists(".skillc")


def test_an_output_whose_path_ends_like_its_source_is_a_load(home, tmp_path):
    project = type(home)(tmp_path / "alike")
    project.write({"skillc.yaml": "sources: [skills]\n", "skills/far/SKILL.md": skill_md()})
    paths = [f"{project.root}/{folder}/far/SKILL.md" for folder in ("skills", ".claude/skills")]
    rows = [claude_call(project.root, path, "Read", file_path=path) for path in paths]
    claude_log(home, project, lines(*rows))
    assert loads(report(project)[1]) == {"far": 1}


def test_skills_behind_an_index_are_judged_too(project, home):
    for number in range(12):
        project.skill(f"sql-{number}", "Query tables." + " It is slow and careful." * 30)
    project.write({"skillc.yaml": "targets: [claude]\nlisting: true\n"})
    path = f"{project.root}/.agents/skill-files/sql-1/SKILL.md"
    claude_log(home, project, lines(claude_call(project.root, "1", "Read", file_path=path)))
    _, skills = report(project)
    assert loads(skills) == {"sql-1": 1}
    assert (skills["sql-2"]["status"], skills["sql-2"]["tokens"]) == ("unused", {})
    assert "index" in {one["status"] for one in skills.values()}


@pytest.mark.parametrize("space", ["\u3000", "\xa0", "\u200c"])
def test_a_project_s_folder_may_have_any_name(home, tmp_path, space):
    project = Project(tmp_path / f"my{space}work").write({"skillc.yaml": "targets: [claude]\n"})
    logs.claude(home, project.skill("review").root)
    assert loads(report(project)[1]) == {"review": 1}
