"""skillc's servers and hooks in settings files that people edit too."""

import json
import shutil

import pytest

from skillc.engine.project import AuthoredFiles
from skillc.engine.workspace import Workspace
from tests.support import Project, codes

MCP, SETTINGS, GEMINI = ".mcp.json", ".claude/settings.json", ".gemini/settings.json"
RECORD = ".agents/.skillc/owned"
MINE = '{\n  "mcpServers": {\n    "mine": {"command": "mine"}\n  }\n}\n'
MY_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "sh scripts/mine.sh"}]}
MY_SETTINGS = json.dumps({"hooks": {"PreToolUse": [MY_HOOK]}}, indent=2) + "\n"


def declare(project, targets="claude", timeout=None, **servers):
    """With a `timeout`, there is a hook too."""
    config = {"targets": targets.split(), "mcp": {k: {"command": v} for k, v in servers.items()}}
    if timeout:
        config["hooks"] = {"guard": {"event": "before_shell", "run": "true", "timeout": timeout}}
    return project.write({"skillc.yaml": json.dumps(config), "skill-src/.gitkeep": ""})


def data(project, path):
    return json.loads(project.read(path))


def servers(project, path=MCP):
    return {name: one["command"] for name, one in data(project, path)["mcpServers"].items()}


def guards(project):
    return data(project, SETTINGS)["hooks"]["PreToolUse"]


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write({path: project.read(path).replace(old, new)})


def edit_guard(project):
    settings = data(project, SETTINGS)
    settings["hooks"]["PreToolUse"][-1]["matcher"] = "Write"
    project.write({SETTINGS: json.dumps(settings)})


def clean(project, *args):
    run = project.run("clean", *args)
    assert run.status == 0, run.text


def clone(project):
    project.git("clone", ".", folder := f"{project.root}-clone")
    return Project(folder)


def test_entries_come_change_and_go(project):
    declare(project, timeout=5, one="a", two="b").write({MCP: MINE, SETTINGS: MY_SETTINGS}).build()
    assert servers(project) == {"mine": "mine", "one": "a", "two": "b"}
    assert project.build()["changes"] == []
    declare(project, timeout=9, two="c").build()
    assert servers(project) == {"mine": "mine", "two": "c"}
    assert len(guards(project)) == 2 and guards(project)[0] == MY_HOOK
    declare(project).build()
    assert (project.read(MCP), project.read(SETTINGS)) == (MINE, MY_SETTINGS)


def test_only_a_record_with_entries_is_of_the_new_format(project):
    declare(project, one="a").skill("a").build()
    assert project.read(RECORD).startswith("skillc-owned 2\n")
    declare(project).build()
    assert project.read(RECORD).startswith("skillc-owned 1\n")


@pytest.mark.parametrize("path", [MCP, SETTINGS])
def test_an_edit_stops_build_and_clean_until_it_is_forced(project, path):
    declare(project, timeout=5, one="a").write({SETTINGS: MY_SETTINGS}).build()
    built = project.read(path)
    edit(project, MCP, '"a"', '"edited"') if path == MCP else edit_guard(project)
    edited = project.read(path)
    assert project.refused() == ["edited-output"]
    assert project.run("clean").status == 1
    for _ in range(2):
        assert codes(project.run("build", "--json", "--keep-going").json, "error") == [
            "edited-output"
        ]
    assert project.read(path) == edited
    (backup,) = project.build("--force")["backups"]
    assert project.read(backup) == edited
    assert data(project, path) == json.loads(built)


def test_an_edit_that_the_source_gets_too_is_none(project):
    declare(project, one="a").build()
    edit(project, MCP, '"a"', '"b"')
    declare(project, one="b").build()
    clean(project)
    assert not project.exists(MCP)


def test_a_deleted_entry_comes_back_beside_a_persons(project):
    declare(project, timeout=5).build()
    (ours,) = guards(project)
    project.write({SETTINGS: MY_SETTINGS}).build("--force")
    assert guards(project) == [MY_HOOK, ours]


def test_a_formatters_work_is_no_edit(project):
    declare(project, timeout=5, one="a").build()
    for path in (MCP, SETTINGS):
        project.write({path: json.dumps(data(project, path), indent="\t", sort_keys=True)})
    assert project.build("--check")["changes"] == []
    clean(project)
    assert not project.exists(MCP) and not project.exists(SETTINGS)


@pytest.mark.parametrize("flags", [(), ("--force",)])
def test_a_persons_entry_is_never_replaced(project, flags):
    assert declare(project, mine="other").write({MCP: MINE}).refused(*flags) == ["foreign-entry"]


def test_a_persons_equal_server_stays_theirs(project):
    declare(project, mine="mine").write({MCP: MINE.replace('{"c', '{"type": "stdio", "c')})
    text = project.read(MCP)
    assert MCP not in project.build()["written"]
    assert declare(project, mine="b").refused() == ["foreign-entry"]
    clean(project)
    assert project.read(MCP) == text


def lose_the_record(project):
    shutil.rmtree(project.root / ".skillc")
    project.write({RECORD: None})


def test_a_hook_on_no_record_is_taken_back(project):
    declare(project, timeout=5).write({SETTINGS: MY_SETTINGS}).build()
    lose_the_record(project)
    assert SETTINGS not in project.build()["written"]
    declare(project, timeout=6).build()
    assert len(guards(project)) == 2
    clean(project)
    assert project.read(SETTINGS) == MY_SETTINGS


def test_an_older_hook_on_no_record_does_not_fire_beside_the_new(project):
    declare(project, timeout=5).build()
    lose_the_record(project)
    assert declare(project, timeout=6).refused() == ["edited-output"]
    assert project.build("--force")["backups"]
    (guard,) = guards(project)
    assert "timeout=6" in guard["hooks"][0]["command"]


def test_a_rewritten_hook_is_known_by_its_name(project):
    declare(project, timeout=5).build()
    line = "python3 .agents/skillc-hooks/run.py claude before_shell hook=guard run=mine"
    project.write({SETTINGS: MY_SETTINGS.replace("sh scripts/mine.sh", line)})
    assert project.refused() == ["edited-output"]


@pytest.mark.parametrize("timeout", [5, 6])
def test_a_persons_hook_in_skillcs_group_stays(project, timeout):
    declare(project, timeout=5).build()
    settings = data(project, SETTINGS)
    settings["hooks"]["PreToolUse"][0]["hooks"] += MY_HOOK["hooks"]
    declare(project, timeout=timeout).write({SETTINGS: json.dumps(settings)}).build()
    assert project.read(SETTINGS).count("hook=guard") == 1
    assert f"timeout={timeout}" in project.read(SETTINGS)
    clean(project)
    assert [group["hooks"] for group in guards(project)] == [MY_HOOK["hooks"]]


def test_empty_keys_that_a_tool_fills_in_are_no_edit(project):
    declare(project, one="a").build()
    edit(project, MCP, '"a"', '"a", "args": [], "env": {}')
    assert project.build("--check")["changes"] == []


def test_what_a_person_adds_to_skillcs_file_stays(project):
    declare(project, one="a").build()
    edit(project, MCP, '"mcpServers": {\n', '"mcpServers": {\n    "mine": {"command": "mine"},\n')
    clean(project)
    assert project.read(MCP) == MINE


@pytest.mark.parametrize("before", [None, "", "// mine\n", "{}\n", '{\n  "theme": "dark"\n}\n'])
@pytest.mark.parametrize("steps", ["k ke e", "e ke k", "ke e", "ke k", "ke"])
def test_keys_and_entries_share_a_file(project, before, steps):
    if before is not None:
        project.write({GEMINI: before})
    for step in steps.split():
        declare(project, "gemini codex", **({"one": "a"} if "e" in step else {}))
        project.skill("rule", activation="always" if "k" in step else "auto")
        assert project.build()["written"].count(GEMINI) == 1
        assert ("fileName" in project.read(GEMINI)) == ("k" in step)
    clean(project)
    assert (project.read(GEMINI) if project.exists(GEMINI) else None) == before


def test_check_and_diff_write_nothing(project):
    declare(project, one="a").build()
    before = declare(project, one="b").tree()
    assert project.run("build", "--check").status == 1
    assert '+      "command": "b"' in project.run("build", "--diff").out
    assert project.tree() == before


@pytest.mark.parametrize("flags", [(), ("--user",)])
def test_a_diff_shows_none_of_a_persons_own_settings(project, home, flags):
    declare(project, "gemini", old="a").write({".gitignore": GEMINI}).commit()
    (home if flags else project).write({GEMINI: '{"apiKey": "hunter2"}'})
    project.build(*flags)
    shown = declare(project, "gemini", new="b").run("build", "--diff", *flags).text
    assert "hunter2" not in shown
    assert '+ mcpServers.new: {"command": "b"' in shown and "- mcpServers.old" in shown


def test_one_tool_is_built_alone(project):
    declare(project, "claude gemini", one="a").build()
    declare(project, "claude gemini", one="b").build("-t", "claude")
    assert (servers(project), servers(project, GEMINI)) == ({"one": "b"}, {"one": "a"})
    project.build()
    assert servers(project, GEMINI) == {"one": "b"}
    declare(project, "claude gemini").build("-t", "claude")
    assert not project.exists(MCP) and project.exists(GEMINI)


def test_a_broken_item_keeps_its_last_entry(project):
    files = {f"skill-src/{name}.skl": f'mcp {name} {{\n  command "a"\n}}\n' for name in "xy"}
    declare(project, one="a").write(files).build()
    declare(project, one="b").write({"skill-src/x.skl": "mcp x {", "skill-src/y.skl": None})
    assert project.run("build", "--keep-going").status == 1
    assert servers(project) == {"one": "b", "x": "a"}
    project.write({"skill-src/x.skl": None}).build()
    assert servers(project) == {"one": "b"}


@pytest.mark.parametrize("text", ["{", "[]", '{"mcpServers": []}', '{"mcpServers": "x"}'])
def test_settings_that_cannot_take_an_entry_stay(project, text):
    assert declare(project, one="a").write({MCP: text}).refused() == ["bad-settings"]


def test_a_broken_guard_keeps_all_that_it_needs(project):
    guard = 'hook guard {\n  event before_shell\n  deny "No."\n}\n'
    declare(project, "claude cursor copilot").write({"skill-src/guard.skl": guard}).build()
    project.write({"skill-src/guard.skl": "hook guard {"})
    assert project.run("build", "--json", "--keep-going").json["changes"] == []
    declare(project, "claude cursor copilot").write(
        {"skill-src/b.skl": guard.replace("guard", "b")}
    )
    project.run("build", "--keep-going")
    for path in (SETTINGS, ".cursor/hooks.json", ".github/hooks/skillc.json"):
        assert "hook=guard" in project.read(path)


def test_a_persons_hooks_keep_the_version_that_skillc_wrote(project):
    path, mine = ".cursor/hooks.json", {"stop": [{"command": "mine"}]}
    declare(project, "cursor", 5).build()
    settings = data(project, path)
    project.write({path: json.dumps(settings | {"hooks": settings["hooks"] | mine})})
    clean(project)
    assert data(project, path) == {"version": 1, "hooks": mine}


def test_a_fresh_clone_owns_them(project):
    declare(project, timeout=5, one="a").write({MCP: MINE}).build()
    other = clone(project.commit())
    assert other.build("--check")["changes"] == []
    declare(other, timeout=6, one="b").build()
    assert len(guards(other)) == 1
    clean(other)
    assert other.read(MCP) == MINE and not other.exists(SETTINGS)


def test_on_another_branch_the_same_entry_is_a_persons(project):
    declare(project, one="a").commit().build()
    text = project.read(MCP)
    project.commit().git("checkout", "-b", "plain", "HEAD~")
    declare(project).write({MCP: text}).commit().build()
    assert project.read(MCP) == text
    project.commit().git("checkout", "main")
    clean(project)
    assert not project.exists(MCP)


def test_a_merge_of_two_builds_is_built_again(project):
    def server(command, last):
        text = f'mcp one {{\n  command "{command}"\n  args p\n  env {{\n    A "a"\n'
        return project.write({"skill-src/one.skl": text + f'    B "{last}"\n  }}\n}}\n'})

    declare(project)
    server("a", "b").build()
    project.commit().git("checkout", "-b", "other")
    server("changed", "b").build()
    project.commit().git("checkout", "main")
    server("a", "changed").build()
    project.commit().git("merge", "other")
    assert project.build("--check")["changes"] == []
    report = server("third", "changed").build()
    assert codes(report).count("merged-output") == 1
    assert servers(project) == {"one": "third"}
    clean(project)
    assert not project.exists(MCP)


def test_an_ignored_file_is_not_in_the_committed_record(project):
    declare(project, timeout=5, one="a").write({".gitignore": SETTINGS, SETTINGS: MY_SETTINGS})
    project.commit().build()
    assert SETTINGS not in project.read(RECORD)
    other = clone(project.commit())
    other.build("--check")
    other.build()
    assert len(guards(other)) == 1 and other.git("status", "--short").stdout == b""
    clean(project)
    assert project.read(SETTINGS) == MY_SETTINGS


@pytest.mark.parametrize("path", ["package.json", ".claude/settings.local.json"])
def test_a_clones_record_reaches_no_other_file(project, path):
    declare(project, one="a").build()
    text = project.read(MCP)
    other = clone(project.commit()).write({path: text})
    (line,) = [line for line in other.read(RECORD).splitlines() if f"\t{MCP}\t" in line]
    other.write({RECORD: other.read(RECORD) + line.replace(MCP, path) + "\n"})
    assert "unknown-place" in codes(other.build())
    assert other.read(path) == text


@pytest.mark.parametrize("rest", ["{", '{"keys":[]}', '{"source":[1]}', '{"a":' * 5000])
def test_a_damaged_line_is_passed_over(project, rest):
    declare(project, one="a").build()
    project.write({RECORD: project.read(RECORD) + f"entry\t{MCP}\t{rest}\n"})
    assert project.build()["changes"] == []


def test_a_clone_removes_the_files_of_subagents_and_hooks(project):
    declare(project, "claude codex copilot cursor gemini opencode kilo qwen cline", 5, one="a")
    project.write({"skill-src/r.agent.md": "---\ndescription: Reviews.\n---\nReview.\n"})
    before = project.tree()
    project.build()
    clean(other := clone(project.commit()))
    assert other.tree() == before


def with_package(project):
    root, own = "targets: [claude]\npackages: ['*']\n", "mcp:\n  one: {command: a}\n"
    return declare(project).write({"skillc.yaml": root, "pkg/skillc.yaml": own}).commit()


def test_a_package_has_its_own(project):
    with_package(project).build()
    assert servers(project, f"pkg/{MCP}") == {"one": "a"}
    other = clone(project.commit()).write({"pkg/skillc.yaml": None}).commit()
    other.build()
    assert not other.exists(f"pkg/{MCP}")


def test_a_moved_package_takes_its_entries_along(project):
    with_package(project).build()
    project.commit().git("mv", "pkg", "new")
    project.write({"new/skillc.yaml": "mcp:\n  one: {command: b}\n"}).build()
    assert servers(project, f"new/{MCP}") == {"one": "b"}


@pytest.mark.links
def test_nothing_is_written_through_a_link(project, tmp_path):
    (outside := tmp_path / "outside.json").write_text(MINE)
    (declare(project, one="a").root / MCP).symlink_to(outside)
    assert project.refused("--force") == ["unsafe-path"]
    assert outside.read_text() == MINE


@pytest.mark.links
def test_a_link_to_settings_with_the_same_entries_needs_nothing(project):
    declare(project, "claude cursor", one="a").write({MCP: MINE, ".cursor/keep": ""})
    (project.root / ".cursor/mcp.json").symlink_to(f"../{MCP}")
    project.build()
    assert servers(project, ".cursor/mcp.json") == {"mine": "mine", "one": "a"}
    clean(project)
    assert project.read(MCP) == MINE


def test_the_last_of_the_users_projects_removes_an_entry(project, home, tmp_path):
    other = Project(tmp_path / "other")
    declare(project, "gemini", one="a", two="b").build("--user")
    assert declare(other, "gemini", one="z").run("build", "--user").status == 1
    declare(other, "gemini", one="a", three="c").build("--user")
    clean(project, "--user")
    assert servers(home, GEMINI) == {"one": "a", "three": "c"}
    clean(other, "--user")
    assert not home.exists(GEMINI)


def test_peoples_files_have_no_entries_and_the_planned_tree_has_all(project):
    declare(project, timeout=5, one="a").write({MCP: MINE}).build()
    edit(project, MCP, '"a"', '"edited"')
    compilation = Workspace(str(declare(project, timeout=5, two="b").root)).compile()
    authored = AuthoredFiles(compilation.project, compilation.records)
    assert authored.read_text(MCP) == MINE
    assert not authored.probe(SETTINGS).kind and "settings.json" not in authored.listing(".claude")
    planned = compilation.tree()
    assert list(json.loads(planned.read_text(MCP))["mcpServers"]) == ["mine", "two"]
    assert planned.read_text(SETTINGS) == project.read(SETTINGS)
