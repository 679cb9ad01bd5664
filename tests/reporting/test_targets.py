import re

import pytest

from tests.support import codes, skill_md

OWN_TOOL = "title: Acme\nproject: {skills: [.acme/skills]}\nlimits: {skill: 900}\n"


def seen_by(project, tool, **where):
    return project.run("targets", tool, "--json", **where).json["project"]


def caveats(project, tool, effect):
    found = seen_by(project, tool)["caveats"]
    return {one["message"]: one["skills"] for one in found if one["effect"] == effect}


def test_outside_a_project(project):
    run = project.run("targets", "--json")
    tools = {tool["name"]: tool for tool in run.json["targets"]}
    assert (run.status, len(tools) >= 80) == (0, True)
    assert tools["claude"]["project"]["auto"] == {
        "native": True,
        "places": {".claude/skills": "skill"},
    }
    assert tools["codex"]["project"]["files"]["native"] is False
    assert tools["codex"]["limits"]["block"] == 32768
    assert all(name in project.run("targets", "--all").out for name in tools)
    one = project.run("targets", "claude-code", "--json").json
    assert (one["target"]["name"], one["project"]) == ("claude", None)


def test_one_command_from_two_folders_is_seen_twice(project):
    project.write({".cursor/commands/plan.md": "List the steps.\n"}).commit()
    project.run("init", "-t", "codex,cursor")
    project.build()
    assert caveats(project, "cursor", "twice") == {
        "in .agents/skills and .cursor/commands": ["plan"]
    }
    assert caveats(project, "codex", "twice") == {}


def test_an_unknown_tool_is_wrong_usage(library):
    run = library.run("targets", "cusror")
    assert run.status == 2
    assert "did you mean `cursor`?" in run.err


def test_a_projects_own_tool(library, snapshot):
    library.write({"skillc-targets/tools/acme.yaml": OWN_TOOL, "skillc.yaml": "targets: [acme]\n"})
    tools = library.run("targets", "--json").json["targets"]
    assert [(tool["name"], tool["custom"]) for tool in tools if tool["configured"]] == [
        ("acme", True)
    ]
    library.skill("long", body="word " * 300).skill("elsewhere", targets="[kiro]")
    assert library.run("targets", "acme").out == snapshot


def test_a_broken_configuration_leaves_the_built_in_tools(project):
    project.skill("a").write({"skillc.yaml": "targets: [nonesuch]\n"})
    for args in ([], ["claude"]):
        run = project.run("targets", *args)
        assert (run.status, "Claude Code" in run.out, "nonesuch" in run.err) == (1, True, True)


def test_a_tool_that_is_not_configured_is_shown_as_it_would_be_built(library):
    seen = seen_by(library, "kiro")
    assert not seen["configured"]
    written = library.build("-t", "kiro")["written"]
    assert {name for one in seen["sees"] for name in one["skills"]} == {
        skill["name"] for skill in library.run("list", "--json").json["skills"]
    }
    for one in seen["sees"]:
        assert any(path.startswith(one["path"]) for path in written)


def test_only_the_tool_that_cuts_a_skill_loses_it(project):
    project.write({"skillc.yaml": "targets: [cline, codex]\n"}).skill("long", body="word " * 2000)
    assert ["long"] in caveats(project, "cline", "lost").values()
    assert ["long"] not in caveats(project, "codex", "lost").values()


def test_a_skill_in_two_folders_is_seen_twice(project):
    both = "project: {skills: [.claude/skills, .agents/skills]}\nmerges_copies: false\n"
    project.write({"skillc-targets/tools/both.yaml": both}).skill("a")
    assert caveats(project, "both", "twice") == {"in .agents/skills and .claude/skills": ["a"]}
    assert caveats(project, "cursor", "twice") == {}


def test_budgets_that_are_overrun(project):
    project.skill("rules", body="word " * 8000, activation="always")
    for number in range(12):
        project.skill(f"s{number}", "Use it. " * 120)
    assert any("32,768 bytes of AGENTS.md" in lost for lost in caveats(project, "codex", "lost"))
    assert any("about 4 skills" in lost for lost in caveats(project, "claude", "lost"))
    assert caveats(project, "gemini", "lost") == {}


def test_an_inline_index_gives_codex_the_descriptions(project):
    assert caveats(project.skill("a"), "codex", "lost")
    project.write({"skillc.yaml": "index: {inline: true}\n"})
    assert (seen_by(project, "codex")["index"], caveats(project, "codex", "lost")) == (
        ["AGENTS.md"],
        {},
    )


def test_a_skill_that_the_index_has_no_room_for(project):
    project.write({"skillc.yaml": "targets: [aider]\nindex: {budget: 80}\n"})
    for name in "abcdef":
        project.skill(name, priority=int(name == "f"))
    assert list(caveats(project, "aider", "lost").values()) == [list("bcde")]


@pytest.mark.parametrize("tool", ["codex", "copilot"])
def test_skills_that_a_tool_does_not_list_at_all(project, tool):
    project.write({"skillc.yaml": f"targets: [{tool}]\n"})
    for number in range(260):
        project.skill(f"{'long-' * 11}{number}")
    [warning] = [one for one in project.build()["diagnostics"] if one["code"] == "listing-budget"]
    named = int(re.search(r"only about (\d+)", warning["message"])[1])
    lost = f"about {260 - named} skills that it has no room to list, even by name"
    assert lost in caveats(project, tool, "lost")


def test_a_broken_skill_is_lost(project):
    run = project.skill("needy", requires="[absent]").run("targets", "claude", "--json")
    assert (run.status, codes(run.json)) == (1, ["unknown-skill"])
    assert caveats(project, "claude", "lost") == {"not built, because of errors": ["needy"]}


def test_in_a_package(monorepo):
    sees = seen_by(monorepo, "claude", at="packages/web")["sees"]
    assert {one["path"]: one["skills"] for one in sees} == {
        ".claude/skills": ["review", "style"],
        "packages/web/.claude/skills": ["setup"],
    }


def test_the_roots_version_of_an_overridden_skill(monorepo):
    def effects(tool):
        found = seen_by(monorepo, tool, at="packages/api")["caveats"]
        return [one["effect"] for one in found if one["skills"] == ["review"]]

    assert [effects(tool) for tool in ("codex", "claude", "gemini")] == [["twice"], [], []]


def test_a_package_counts_the_roots_always_on_text(monorepo):
    monorepo.skill("style", body="word " * 8000, activation="always")
    budgets = seen_by(monorepo, "codex", at="packages/web")["budgets"]
    assert [(one["what"], one["used"] > one["limit"]) for one in budgets] == [("AGENTS.md", True)]


BY_HAND = {
    "AGENTS.md": "Run the tests before each commit.\n",
    "CLAUDE.md": "@AGENTS.md\n",
    "web/AGENTS.md": "Use the design system.\n",
    ".claude/commands/web/go.md": "Start the site.\n",
    ".claude/skills/notes/SKILL.md": skill_md("Use when: it is time for notes.", name="notes"),
    ".cursor/rules/sql.mdc": "---\nglobs: *.sql\n---\nName each column.\n",
    ".github/copilot-instructions.md": "Be brief.\n",
    "tests/fixtures/AGENTS.md": "A sample.\n",
}


def test_a_repository_without_a_project(project, snapshot):
    before = project.write(BY_HAND).commit().tree()
    shown = [project.run("targets").out.partition("In this")[2]]
    shown += [
        project.run("targets", t).out.partition("\nIn this")[2] for t in ("claude", "copilot")
    ]
    assert "\n".join(shown) == snapshot
    assert (project.tree(), project.exists(".skillc")) == (before, False)


def test_from_a_subfolder_of_a_repository(project):
    seen = seen_by(project.write(BY_HAND).commit(), "codex", at="web")
    assert [one["path"] for one in seen["sees"]] == ["AGENTS.md", "web/AGENTS.md"]
    assert (seen["package"], seen["tokens"]["always"]) == ("web", 15)


def test_a_project_counts_what_people_wrote(project):
    project.write(BY_HAND).write({"skillc.yaml": "targets: [claude, codex]\n"}).skill("built")
    rows = {one["tool"]: one for one in project.run("targets", "--json").json["repository"]}
    names = {item["name"] for item in rows["claude"]["items"]}
    assert names == {"built", "notes", "web:go", "CLAUDE.md", "AGENTS.md"}
    assert {item["name"] for item in rows["codex"]["lacks"]} == {"notes", "web:go"}
    assert rows["codex"]["tokens"]["always"] == 9


def test_a_hand_made_skill_that_hides_a_built_one(project):
    project.write({"skillc.yaml": "targets: [copilot]\n"}).skill("a")
    project.write({".github/skills/a/SKILL.md": skill_md(body="Other work.", name="a")})
    hidden = "hidden, as .github/skills/a/SKILL.md has its name"
    assert caveats(project, "copilot", "lost")[hidden] == [".agents/skills/a/SKILL.md"]


def test_no_tool_lacks_the_import_that_a_build_gives_another(project):
    project.write({"skillc.yaml": "targets: [claude, codex]\nsources: [AGENTS.md]\n"})
    project.write({name: BY_HAND[name] for name in ("AGENTS.md", "CLAUDE.md", "web/AGENTS.md")})
    rows = project.commit().run("targets", "--json").json["repository"]
    assert [one["lacks"] for one in rows] == [[], []]
    assert all("web/AGENTS.md" in [item["path"] for item in one["items"]] for one in rows)


def test_the_long_list_comes_on_request_or_where_there_is_nothing_else(project):
    assert "EVIDENCE" in project.run("targets").out
    shown = project.write(BY_HAND).commit().run("targets").out
    assert shown.startswith("In this repository\n")
    assert "EVIDENCE" not in shown
    assert "EVIDENCE" in project.run("targets", "--all").out
