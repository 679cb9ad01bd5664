"""Sources in place: tools' own files, which a build leaves alone and gives to the other tools."""

import os
import random
import sys
import time

import pytest
import yaml

from skillc.backends.registry import Registry
from skillc.engine.cache.snapshot import BUILD_FILE
from skillc.fs.disk import Disk
from skillc.view.comparing import lines_of
from skillc.view.loading import views_of
from skillc.view.tree import NativeTree
from tests.support import Project, codes, frontmatter, outputs, skill_md

GLOB_RULE = "---\ndescription: Go style\nglobs: **/*.go\nalwaysApply: false\n---\nRun gofmt.\n"
ALWAYS_RULE = "---\nalwaysApply: true\n---\nBe brief.\n"


def skill(name, body="Do the work.", **keys):
    return skill_md(f"Use for {name}.", body, name=name, **keys)


def adopted(project, files, targets):
    """Returns what the build added, once it has shown that every original is as it was."""
    before = project.write(files).commit().tree()
    assert project.run("init", "-t", targets).status == 0
    time.sleep(0.02)  # a file that has only just changed is read again by the next build
    project.build()
    after = outputs(project)
    assert {path: after[path] for path in before} == before
    return {path: data.decode() for path, data in after.items() if path not in before}


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


def views(project, *tools):
    registry = Registry({})
    known = registry.tools((name, None) for name in tools)
    return views_of(NativeTree(Disk(str(project.root)), registry, known))


def test_tools_that_have_everything_get_nothing(project):
    files = {".agents/skills/a/SKILL.md": skill("a"), "AGENTS.md": "Ours.\n"}
    assert adopted(project, files, "codex,copilot,cursor") == {}
    assert project.git("status", "--short").stdout == b"?? skillc.yaml\n"
    assert project.read("skillc.yaml").count("\n") < 20


def test_a_skill_is_copied_whole_with_its_keys_as_typed(project):
    text = skill("a", "See [it](notes.md).", **{"allowed-tools": "Read, Grep", "globs": "x"})
    files = {".claude/skills/a/SKILL.md": text, ".claude/skills/a/notes.md": "Notes.\n"}
    added = adopted(project, files, "claude,codex,gemini")
    assert sorted(added) == [".agents/skills/a/SKILL.md", ".agents/skills/a/notes.md"]
    assert frontmatter(added[".agents/skills/a/SKILL.md"]) == frontmatter(text)


def test_a_skills_many_files_stay_with_the_original(project):
    files = {f".agents/skills/a/rules/{number}.md": "A rule.\n" for number in range(6)}
    files[".agents/skills/a/SKILL.md"] = skill("a", "See [it](rules/1.md).")
    files[".agents/skills/b/SKILL.md"] = skill("b", "See [it](../a/rules/1.md).")
    added = adopted(project, files, "claude,codex")
    assert sorted(added) == [".claude/skills/a/SKILL.md", ".claude/skills/b/SKILL.md"]
    assert "are in `.agents/skills/a/`" in added[".claude/skills/a/SKILL.md"]
    assert all("(../../../.agents/skills/a/rules/1.md)" in text for text in added.values())


@pytest.mark.links
@pytest.mark.parametrize("source", ["skills", ".agents/skills"])
def test_a_link_for_each_skill_counts_and_a_missing_one_is_made_up_for(project, source):
    if source == "skills":
        link(project, ".agents/skills", "../skills")
    link(project, ".claude/skills/a", f"../../{source}/a")
    files = {f"{source}/{name}/SKILL.md": skill(name) for name in "ab"}
    assert list(adopted(project, files, "claude,codex")) == [".claude/skills/b/SKILL.md"]
    assert yaml.safe_load(project.read("skillc.yaml"))["sources"] == ["skill-src", source]


def test_one_folder_holds_sources_and_outputs_in_any_clone(project, tmp_path):
    files = {".claude/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b")}
    assert len(adopted(project, files, "claude,codex")) == 2
    project.commit().git("clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone").write({".claude/skills/a/SKILL.md": None})
    assert clone.build()["removed"] == [".agents/skills/a/SKILL.md"]
    clone.write({".agents/skills/b/SKILL.md": skill("b", "Changed.")})
    assert clone.build()["written"] == [".claude/skills/b/SKILL.md"]


def test_the_build_after_a_build_has_nothing_to_look_at(project):
    files = {".claude/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b")}
    adopted(project, files | {"CLAUDE.md": "Ours.\n", "web/AGENTS.md": "Web.\n"}, "claude,codex")
    assert project.spawn("build", env={"PATH": ""}).text.endswith("up to date\n")
    project.write({".claude/skills/c/SKILL.md": skill("c")})
    assert project.build()["written"] == [".agents/skills/c/SKILL.md"]


def test_copies_made_by_hand_are_one_item_and_their_drift_is_shown(project, snapshot):
    body = "One.\nTwo.\nThree."
    files = {f".{tool}/skills/a/SKILL.md": skill("a", body) for tool in ("claude", "agents")}
    assert adopted(project, files, "claude,codex") == {}
    project.write(
        {"skillc.yaml": project.read("skillc.yaml") + "silence: vague-name, vague-description"}
    )
    assert codes(project.run("check", "--json").json) == []
    project.write({".claude/skills/a/SKILL.md": skill("a", body.replace("Two", "2"))})
    assert project.build()["written"] == []
    assert project.run("check").text == snapshot


def test_rules_and_commands_keep_their_activation(project):
    files = {
        ".cursor/rules/go.mdc": GLOB_RULE,
        ".cursor/rules/tone.mdc": ALWAYS_RULE,
        ".cursor/commands/ship.md": "Ship it.\n",
    }
    adopted(project, files, "claude,cursor")
    seen = {
        (one.name, one.activation, one.globs) for one in views(project, "claude")["claude"].items
    }
    assert seen == {("go", "files", ("**/*.go",)), ("tone", "always", ()), ("ship", "manual", ())}


def test_where_a_tool_would_get_a_second_copy_the_other_gets_a_pointer(project, snapshot):
    files = {
        ".github/instructions/go.instructions.md": '---\napplyTo: "**/*.go"\n---\nRun gofmt.\n',
        ".github/instructions/tone.instructions.md": '---\napplyTo: "**"\n---\nBe brief.\n',
    }
    assert adopted(project, files, "claude,codex,copilot") == snapshot


def test_a_long_command_is_pointed_to_unless_it_takes_arguments(project):
    long = "Do this.\n" * 500
    files = {".claude/commands/a.md": long, ".claude/commands/b.md": long + "$ARGUMENTS\n"}
    added = adopted(project, files, "claude,roo")
    assert added[".roo/commands/a.md"].endswith("\n\nRead `.claude/commands/a.md` and follow it.\n")
    assert long in added[".roo/commands/b.md"]


def test_an_always_on_rule_never_goes_into_a_persons_file(project):
    files = {".cursor/rules/tone.mdc": ALWAYS_RULE, "AGENTS.md": "Ours.\n"}
    assert list(adopted(project, files, "codex,cursor")) == [".agents/skills/tone/SKILL.md"]
    assert [one.name for one in views(project, "cursor")["cursor"].listed()] == []


def test_an_entry_says_who_gets_it(project):
    project.write({".cursor/rules/go.mdc": GLOB_RULE, ".cursor/rules/old/x.mdc": GLOB_RULE + "X"})
    entry = "{path: .cursor/rules, targets: [cursor, trae], except: [.cursor/rules/old]}"
    project.write(
        {"skillc.yaml": f"targets: [cursor, trae, kiro]\nindex: false\nsources: [{entry}]"}
    )
    assert project.build()["written"] == [".trae/rules/go.md"]


def test_an_ordinary_folder_takes_targets_too(project):
    config = (
        "index: false\nsources: [{path: skill-src, targets: [claude]}]\ntargets: [claude, codex]"
    )
    assert project.skill("a").write({"skillc.yaml": config}).build()["written"] == [
        ".claude/skills/a/SKILL.md"
    ]


def test_instructions_reach_each_tool_by_the_cheapest_means(project, snapshot):
    files = {
        "AGENTS.md": "Root.\n",
        "CLAUDE.md": "@AGENTS.md\n",
        "api/AGENTS.md": "API.\n",
        "web/CLAUDE.md": "Web.\n",
        "tests/fixtures/a/AGENTS.md": "A sample.\n",
    }
    assert adopted(project, files, "claude,codex,gemini") == snapshot


def test_a_tool_with_its_own_instructions_is_sent_no_others(project):
    files = {"AGENTS.md": "One.\nTwo.\n", "GEMINI.md": "One.\n2.\n", "api/AGENTS.md": "API.\n"}
    assert adopted(project, files, "codex,gemini") == {"api/GEMINI.md": "@AGENTS.md\n"}
    assert codes(project.run("check", "--json").json) == ["drifted-copy"]


def test_a_copy_of_instructions_follows_its_source_and_makes_room_for_a_block(project):
    assert adopted(project, {"CLAUDE.md": "Ours.\n"}, "claude,codex") == {"AGENTS.md": "Ours.\n"}
    assert project.write({"CLAUDE.md": "Newer.\n"}).build()["written"] == ["AGENTS.md"]
    project.write({"CLAUDE.md": "New.\n"}).skill("tone", body="Be brief.", activation="always")
    project.build()
    sent = [item.text for item in views(project, "codex")["codex"].always_on()]
    assert "Be brief." in "".join(sent) and ("New." in sent or "CLAUDE.md" in "".join(sent))
    project.write({"skill-src/tone/SKILL.md": None}).build()
    assert project.read("AGENTS.md") == project.read("CLAUDE.md") == "New.\n"


def test_a_copy_of_the_repository_without_git_builds_the_same(project):
    adopted(project, {"CLAUDE.md": "Ours.\n", "web/AGENTS.md": "Web.\n"}, "claude,codex")
    (project.root / ".git").rename(project.root.parent / "away")
    assert project.build("--check")["ok"]


def test_a_tool_with_only_rules_gets_instructions_as_one(project):
    added = adopted(project, {"AGENTS.md": "Ours.\n"}, "codex,trae")
    assert "alwaysApply: true\n---\n\nOurs.\n" in added[".trae/rules/agents-md.md"]


def test_a_tools_folder_below_the_root_serves_that_folder(project):
    files = {"web/.agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b")}
    added = adopted(project, files, "claude,gemini")
    assert sorted(added) == [".claude/skills/b/SKILL.md", "web/.claude/skills/a/SKILL.md"]
    assert [one["id"] for one in project.run("list", "--json", at="web").json["skills"]] == [
        "b",
        "web/a",
    ]


def test_what_git_ignores_is_no_source(project):
    files = {".claude/skills/mine/SKILL.md": skill("mine"), ".claude/skills/a/SKILL.md": skill("a")}
    files |= {".gitignore": "mine/\n*.local.md\n", ".claude/commands/x.local.md": "Secret.\n"}
    assert list(adopted(project, files, "claude,codex")) == [".agents/skills/a/SKILL.md"]


def test_ignored_copies_leave_no_trace_in_the_pull_request(project, tmp_path):
    files = {".agents/skills/a/SKILL.md": skill("a"), ".gitignore": ".claude/\n"}
    assert list(adopted(project, files, "claude,codex")) == [".claude/skills/a/SKILL.md"]
    assert project.git("status", "--short").stdout == b"?? skillc.yaml\n"
    project.commit().git("clone", ".", tmp_path / "clone")
    assert Project(tmp_path / "clone").run("build", "--check").status == 0
    project.write({".agents/skills/a/SKILL.md": None})
    assert project.build()["removed"] == [".claude/skills/a/SKILL.md"]


def test_a_source_that_needs_compiling_is_an_error_that_init_steps_around(project, snapshot):
    files = {".claude/skills/a/SKILL.md": skill("a", "For {{ team }}.", variables="{team: us}")}
    assert adopted(project, files, "claude,codex") == {}
    project.write({"skillc.yaml": "sources: [.claude/skills]"})
    assert project.refused() == ["needs-compiling"]
    assert project.run("build").text == snapshot


def test_a_broken_original_stops_a_build_only_once_it_has_copies(project):
    files = {".claude/skills/a/SKILL.md": "---\n: [", ".claude/skills/b/SKILL.md": skill("b")}
    assert list(adopted(project, files, "claude,codex")) == [".agents/skills/b/SKILL.md"]
    assert project.write({".claude/skills/b/SKILL.md": "---\n: ["}).refused() == ["yaml-syntax"]


def test_a_skill_that_a_tool_drops_is_reported_once_and_not_copied(project):
    files = {".agents/skills/a/SKILL.md": skill_md("It has no name.")}
    assert adopted(project, files, "codex,gemini") == {}
    assert codes(project.build()) == ["never-loads"]
    assert codes(project.run("check", "--json").json).count("never-loads") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", ["bad\udcff", "two\nlines"])
def test_a_name_that_no_record_could_hold_is_passed_over(project, name):
    files = {f".claude/commands/{name}.md": "Go.\n", f"{name}/CLAUDE.md": "Ours.\n"}
    assert project.write(files).commit().run("check").status == 0
    assert adopted(project, {}, "claude,codex") == {}
    assert codes(project.build()) == ["bad-file-name"] * 2  # the command, and the folder


def test_what_only_its_own_tool_can_do_stays_there(project):
    files = {".roo/commands/st.md": "---\nmode: architect\n---\nLook around.\n"}
    assert adopted(project, files, "claude,roo") == {}
    assert codes(project.build()) == ["not-carried"]


def test_init_keeps_costly_rules_and_a_generators_outputs_to_their_tool(project, snapshot):
    project.write({".cursor/rules/all.mdc": ALWAYS_RULE + "word " * 9000, ".mcp.json": "{}"})
    assert project.run("init", "-t", "claude,cursor").text == snapshot
    assert project.build()["written"] == []
    project.write({"skillc.yaml": None, ".cursor/rules/all.mdc": ALWAYS_RULE, ".ruler/a.md": "A"})
    assert project.run("init", "-t", "claude,cursor", "--json").json["outputs"] == []


def test_a_new_skill_joins_the_sources_in_place(project):
    adopted(project, {".claude/skills/a/SKILL.md": skill("a")}, "claude")
    assert project.run("new", "b", "--json").json["path"] == "skill-src/b/SKILL.md"
    assert project.build()["written"] == [".claude/skills/b/SKILL.md"]


_PLACES = {
    ".claude/skills/{}/SKILL.md": lambda name: skill(name, f"Skill {name}."),
    ".agents/skills/{}/SKILL.md": lambda name: skill(name, f"Skill {name}."),
    ".gemini/skills/{}/SKILL.md": lambda name: skill(name, f"Skill {name}."),
    ".claude/commands/{}.md": lambda name: f"Command {name}.\n",
    ".claude/rules/{}.md": lambda name: f"Rule {name}.\n",
    ".cursor/rules/{}.mdc": lambda name: f"---\nalwaysApply: true\n---\nCursor {name}.\n",
    ".github/instructions/{}.instructions.md": lambda name: f"Copilot {name}.\n",
}
_TEXTS = ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"]
_TOOLS = ["claude", "codex", "copilot", "cursor", "gemini", "opencode", "qwen", "cline", "roo"]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKILLC_TEST_EXAMPLES", "25"))))
def test_no_tool_loses_a_line_or_gets_one_more_often(project, seed):
    chance, files = random.Random(seed), {}
    for _ in range(chance.randint(1, 6)):
        folder, name = chance.choice(["", "", "web/"]), chance.choice("abc")
        pattern = chance.choice(list(_PLACES))
        files[folder + pattern.format(name)] = _PLACES[pattern](name + folder[:1])
    for _ in range(chance.randint(0, 4)):
        path = chance.choice(["", "web/", "web/ui/"]) + chance.choice(_TEXTS)
        files[path] = f"The text of {path}\n"
    targets = chance.sample(_TOOLS, chance.randint(1, 5))
    watched = {*targets, "claude", "codex", "copilot", "gemini"}
    before = views(project.write(files).commit(), *watched)
    adopted(project, {}, ",".join(targets))
    for name, after in views(project, *watched).items():
        old, new = lines_of(before[name].items), lines_of(after.items)
        assert {line: new[line] for line in old} == old, name
        listed = [one.identity for one in after.items if one.is_listed]
        for item in before[name].items:
            assert not item.is_listed or listed.count(item.identity) == [
                one.identity for one in before[name].items if one.is_listed
            ].count(item.identity), name
    assert project.commit().build("--check")["ok"]
    project.run("clean")
    assert outputs(project) == {path: text.encode() for path, text in files.items()}


LONG = "The same first line.\n\nAnd then a second paragraph."


def twin(name, body):
    return skill_md("Use for the same work.", body, name=name)


@pytest.mark.parametrize(
    ("change", "has_copy"),
    [
        ({}, False),
        ({".agents/skills/twin/SKILL.md": twin("twin", f"{LONG} More.")}, True),
        ({".agents/skills/twin/SKILL.md": None}, True),
        ({".agents/skills/other/notes/deep/SKILL.md": skill("inner")}, False),
    ],
)
def test_what_a_build_remembers_of_the_tools_own_skills_follows_them(project, change, has_copy):
    files = {
        ".claude/skills/first/SKILL.md": twin("first", LONG),
        ".agents/skills/twin/SKILL.md": twin("twin", LONG.replace("\n\n", "\n")),
        ".agents/skills/other/SKILL.md": skill("other"),
        ".agents/skills/other/notes/a.md": "A note.",
    }
    adopted(project, files, "claude,codex")
    project.write(change).build()
    assert project.exists(".agents/skills/first/SKILL.md") == has_copy
    remembered = project.run("targets", "codex", "--json").json
    project.write({f".skillc/{BUILD_FILE}": None})
    assert project.run("build", "--check").status == 0
    assert project.run("targets", "codex", "--json").json == remembered


def test_instructions_below_frontmatter_have_no_byte_order_mark_and_keep_links(project):
    config = "targets: [cline, roo]\nsources: [GEMINI.md]\n"
    text = "\ufeff# Rules\nSee [the docs](docs/).\n"
    project.write({"skillc.yaml": config, "GEMINI.md": text, "docs/a.md": "A.\n"}).build()
    body = frontmatter(project.read(".clinerules/gemini-md.md"))[1]
    assert body == "# Rules\nSee [the docs](../docs/)."


def test_instructions_come_as_a_rule_where_the_shared_file_would_hide_them_from_another(project):
    config = "targets: [continue, cursor, kiro]\nsources: [CLAUDE.md]\n"
    report = project.write({"skillc.yaml": config, "CLAUDE.md": "Be brief.\n"}).build()
    assert "out-of-reach" not in codes(report)
    assert frontmatter(project.read(".kiro/steering/claude-md.md"))[1] == "Be brief."
    assert not project.exists("AGENTS.md")
