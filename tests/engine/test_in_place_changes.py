"""What people do to sources in place after the first build, and the odd files that they keep."""

import shutil

import pytest

from tests.engine.test_in_place import GLOB_RULE, adopted, link, skill, views
from tests.support import Project, codes

RULES = "Run the tests before you commit.\nKeep each commit small.\n"


@pytest.fixture
def moved(project):
    """`CLAUDE.md` was moved onto its copy."""
    assert adopted(project, {"CLAUDE.md": RULES}, "claude,codex") == {"AGENTS.md": RULES}
    project.commit().git("mv", "-f", "CLAUDE.md", "AGENTS.md")
    return project


@pytest.mark.parametrize(
    "left", ["@AGENTS.md\n", "See AGENTS.md.\n", pytest.param("", marks=pytest.mark.links)]
)
def test_a_copy_that_its_source_now_leads_to_is_a_persons(moved, left):
    if left:
        moved.write({"CLAUDE.md": left})
    else:
        link(moved, "CLAUDE.md", "AGENTS.md")
    for command in ("build", "build", "clean"):
        assert moved.run(command).status == 0
        assert moved.read("AGENTS.md") == RULES


def test_the_last_copy_of_instructions_is_kept_as_a_backup(moved):
    report = moved.build()
    assert codes(report) == ["removed-copy"]
    assert [moved.read(path) for path in report["backups"]] == [RULES]
    assert codes(moved.write({"AGENTS.md": RULES}).build()) == []
    assert moved.read("AGENTS.md") == RULES


def test_a_source_that_merely_names_its_copy_keeps_it_up_to_date(project):
    adopted(project, {"CLAUDE.md": RULES + "AGENTS.md is generated.\n"}, "claude,codex")
    project.write({"CLAUDE.md": RULES + "AGENTS.md is built.\n"}).build()
    assert project.read("AGENTS.md") == project.read("CLAUDE.md")


@pytest.mark.links
def test_a_skill_that_was_moved_onto_its_copy_and_linked_is_a_persons(project):
    files = {".claude/skills/a/SKILL.md": skill("a"), ".claude/skills/a/notes.md": "Notes.\n"}
    adopted(project, files, "claude,codex")
    shutil.rmtree(project.root / ".agents/skills/a")
    (project.root / ".claude/skills/a").rename(project.root / ".agents/skills/a")
    link(project, ".claude/skills/a", "../../.agents/skills/a")
    assert project.build()["removed"] == []
    assert {path: project.read(path) for path in files} == files


def test_convert_leaves_sources_in_place_alone(project):
    files = {".cursor/rules/go.mdc": GLOB_RULE, ".cursor/skills/a/SKILL.md": skill("a")}
    adopted(project, files, "cursor")
    project.skill("b")
    for name in ("go", "a"):
        run = project.run("convert", name, "--to", "yaml")
        assert run.status == 1 and "its tool reads it as it is" in run.text
    converted = project.run("convert", "--all", "--to", "yaml", "--json").json["converted"]
    assert [one["name"] for one in converted] == ["b"]
    assert {path: project.read(path) for path in files} == files


def test_convert_does_not_mend_a_link_in_a_source_in_place(project):
    files = {".claude/skills/a/SKILL.md": skill("a", "See [b](../../../skill-src/b/SKILL.md).")}
    project.skill("b").write(files)
    project.run("init", "-t", "claude")
    assert project.run("convert", "b", "--to", "yaml").status == 1
    assert {path: project.read(path) for path in files} == files


def test_no_copy_goes_into_a_submodule(project, tmp_path):
    shared = Project(tmp_path / "shared").write({"x/SKILL.md": skill("x")}).commit()
    project.write({".claude/skills/a/SKILL.md": skill("a")}).commit()
    project.git(
        "-c", "protocol.file.allow=always", "submodule", "add", shared.root, ".agents/skills"
    )
    added = adopted(project, {}, "claude,codex")
    assert sorted(added) == [".claude/skills/x/SKILL.md", ".codex/skills/a/SKILL.md"]


def test_instructions_in_utf_16_and_an_empty_skill_are_not_passed_on(project):
    files = {"CLAUDE.md": RULES.encode("utf-16"), ".claude/skills/e/SKILL.md": ""}
    project.write({"skillc.yaml": "sources: [.claude/skills, CLAUDE.md]\nindex: false\n"})
    assert project.write(files).commit().build()["written"] == []
    assert codes(project.build()) == ["not-utf8"]
    project.write({"CLAUDE.md": RULES}).build()
    assert project.write(files).refused() == ["not-utf8"]


def test_a_persons_ignored_skill_is_no_cause_for_a_warning(project):
    files = {f".claude/skills/{name}/SKILL.md": skill(name) for name in ("a", "mine")}
    added = adopted(project, files | {".gitignore": "mine/\n"}, "claude,codex")
    assert list(added) == [".agents/skills/a/SKILL.md"]
    assert codes(project.build()) == []


def test_a_copy_whose_record_was_not_committed_is_no_source(project, tmp_path):
    files = {".claude/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b")}
    adopted(project, files, "claude,codex")
    shutil.rmtree(project.root / ".agents/.skillc")
    project.commit().git("clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert codes(clone.build()) == ["unrecorded-copy"] * 2
    clone.build("-t", "kiro")
    record = clone.read(".agents/.skillc/owned")
    assert {line.split("\t")[2] for line in record.split("\n") if "\t" in line} == set(files)


def test_no_pointer_takes_the_place_of_a_tools_own_skill(project):
    added = adopted(project, {".gemini/skills/a/SKILL.md": skill("a")}, "gemini,antigravity")
    assert list(added) == [".agents/skills/a/SKILL.md"]
    [item] = views(project, "gemini")["gemini"].items
    assert item.text == "Do the work."


def test_a_copy_under_another_name_is_still_a_pointer(project):
    added = adopted(project, {".gemini/skills/a_b/SKILL.md": skill("a_b")}, "gemini,antigravity")
    assert "Read `.gemini/skills/a_b/SKILL.md`" in added[".agents/skills/a-b/SKILL.md"]
