"""`import` as the later step, which moves sources in place."""

import pytest

from tests.importing.test_import import MDC, config, holders, imported, link
from tests.support import codes, skill_md

SKILL = ".agents/skills/a/SKILL.md"
COPY = ".claude/skills/a/SKILL.md"


def adopt(project, *sources, targets="claude, codex, cursor"):
    listed = ", ".join(["skill-src", *sources])
    project.write({"skillc.yaml": f"targets: [{targets}]\nsources: [{listed}]\n"}).commit()
    return project


@pytest.mark.parametrize("is_built", [False, True])
@pytest.mark.parametrize("named", [(), (".agents/skills", ".cursor/rules", ".claude/commands")])
def test_sources_in_place_move_and_the_rest_stays_in_place(project, is_built, named):
    project.write({SKILL: skill_md(), ".cursor/rules/go.mdc": MDC, "AGENTS.md": "Ours.\n"})
    project.write({".claude/commands/web/up.md": "Deploy.\n"})
    adopt(project, ".agents/skills", ".cursor/rules", ".claude/commands", "AGENTS.md")
    if is_built:
        project.build()
        project.commit()
    report = imported(project, *named)
    assert {one["name"]: one["from"] for one in report["imported"]} == {
        "a": [".agents/skills/a"],
        "go": [".cursor/rules/go.mdc"],
    }
    assert holders(project, "Do the work.") == [SKILL, COPY, "skill-src/a/SKILL.md"]
    assert project.read("AGENTS.md").startswith("Ours.\n")
    assert project.read(".claude/commands/web/up.md") == "Deploy.\n"
    assert project.exists(".agents/skills/web-up/SKILL.md")


def test_a_skill_with_many_files_moves_only_when_it_is_named(project):
    project.write({f".agents/skills/a/{number}.md": "Notes.\n" for number in range(6)})
    report = imported(adopt(project.write({SKILL: skill_md()}), ".agents/skills"))
    assert (report["imported"], codes(report)) == ([], ["would-change"])
    assert len(imported(project, ".agents/skills/a")["imported"]) == 1


def test_the_targets_of_an_entry_are_kept(project):
    project.write({".cursor/rules/go.mdc": MDC})
    report = imported(adopt(project, "{path: .cursor/rules, targets: [claude]}"))
    assert report["diagnostics"] == []
    assert "targets: [claude, cursor]" in project.read("skill-src/go/SKILL.md")
    assert not project.exists(".agents/skills/go")


def test_what_an_entry_passes_over_is_not_imported(project):
    adopt(project.write({SKILL: skill_md()}), "{path: .agents/skills, except: [.agents/skills/a]}")
    assert imported(project)["imported"] == []


def test_a_source_that_needs_compiling_is_compiled(project):
    project.write({SKILL: skill_md(body="Run {{ tool }}.", variables="{tool: uv}")})
    assert adopt(project, ".agents/skills").refused() == ["needs-compiling"]
    imported(project, ".agents/skills/a")
    assert "Run uv." in project.read(SKILL)


@pytest.mark.parametrize("named", [(), (COPY,)])
def test_an_edit_of_a_copy_reaches_the_original(project, named):
    adopt(project.write({SKILL: skill_md()}), ".agents/skills").build()
    project.write({COPY: project.read(COPY).replace("the work", "it well")})
    report = project.run("import", "--json", *named).json
    assert ([one["carried"] for one in report["edits"]], report["imported"]) == ([True], [])
    assert project.read(SKILL) == skill_md(body="Do it well.")
    project.build()
    imported(project)
    assert "Do it well." in project.read("skill-src/a/SKILL.md")


def test_an_edit_of_a_rules_copy_is_refused(project):
    adopt(project.write({".cursor/rules/go.mdc": MDC}), ".cursor/rules").build()
    copy = ".claude/rules/go.md"
    project.write({copy: project.read(copy).replace("'**/*.go'", "x").replace("*.go", "*.rs")})
    run = project.run("import", copy, "--json")
    assert (run.status, codes(run.json)) == (1, ["edit-not-carried"])
    assert project.read(".cursor/rules/go.mdc") == MDC


def test_a_folder_that_is_no_package_keeps_its_skills(project):
    adopt(project.write({f"web/{SKILL}": skill_md()}), "web/.agents/skills")
    assert imported(project)["imported"] == []
    run = project.run("import", "web/.agents/skills", "--json")
    assert (run.status, codes(run.json)) == (1, ["not-carried"])


@pytest.mark.links
@pytest.mark.parametrize("named", ["skills", ".claude/skills"])
def test_a_linked_folder_moves_only_when_named(project, named):
    project.write({"skills/a/SKILL.md": skill_md()})
    for tool in (".agents", ".claude"):
        link(project, f"{tool}/skills", "../skills")
    assert imported(adopt(project, "skills"))["imported"] == []
    assert imported(project, named)["removed"] != []
    assert holders(project, "Do the work.") == [SKILL, COPY, "skill-src/a/SKILL.md"]
    assert config(project)["sources"] == ["skill-src"]


@pytest.mark.links
def test_one_skill_of_a_linked_folder_takes_nothing_from_the_others(project):
    project.write({f"skills/{name}/SKILL.md": skill_md(body=name) for name in "ab"})
    for tool in (".agents", ".claude"):
        link(project, f"{tool}/skills", "../skills")
    assert imported(adopt(project, "skills"), "skills/a")["removed"] == []
    assert project.read(".claude/skills/b/SKILL.md") == skill_md(body="b")
    assert "Generated by skillc" in project.read(COPY)


def test_a_pointer_that_skillc_wrote_keeps_no_rule_in_place(project):
    project.write({".claude/rules/brief.md": "Be brief.\n"})
    adopt(project, ".claude/rules", targets="claude, codex, copilot").build()
    assert "`.claude/rules/brief.md`" in project.commit().read("AGENTS.md")
    assert [one["name"] for one in imported(project)["imported"]] == ["brief"]
    assert "Be brief." in project.read("AGENTS.md")
    assert ".claude/rules/brief.md" not in project.read("AGENTS.md")


def test_a_rule_stays_if_a_subfolders_text_would_come_twice(project):
    rule = ".github/instructions/types.instructions.md"
    project.write({rule: "---\napplyTo: '**'\n---\nType it.\n", "sub/AGENTS.md": "Type it.\n"})
    adopt(project, targets="codex, copilot")
    report = project.run("import", "--json").json
    assert (report["imported"], codes(report)) == ([], ["would-change"])
    assert "twice" in report["diagnostics"][0]["message"]
