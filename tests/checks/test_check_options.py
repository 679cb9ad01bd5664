import pytest

from tests.support import codes, skill_md

GOOD = "Fill in PDF forms. Use when asked to complete a form."


def test_var_sets_a_variable_as_in_a_build(project):
    project.skill("pdf-forms", GOOD, "Fill {{ form }}.", variables="{form: }")
    assert codes(project.run("check", "--json").json) == ["missing-variable"]
    assert codes(project.run("check", "--json", "--var", "form=W9").json) == []
    assert project.run("check", "--var", "form").status == 2


def test_targets_adds_a_tool_as_in_a_build(project):
    project.write({"skillc.yaml": "targets: [claude]"}).skill("pdf-forms", GOOD, model="opus")
    assert codes(project.run("check", "--json").json) == []
    checked = project.run("check", "--json", "-t", "codex").json
    assert checked["diagnostics"] == project.build("-t", "codex", "--dry-run")["diagnostics"] != []


def test_targets_adds_a_tool_without_a_project(project):
    text = "\n" + skill_md(GOOD, name="pdf-forms")
    project.write({".claude/skills/pdf-forms/SKILL.md": text})
    assert "never-loads" not in codes(project.run("check", "--json").json)
    assert "never-loads" in codes(project.run("check", "--json", "-t", "opencode").json)


@pytest.mark.parametrize("folder", ["skill-src", ".claude/skills"])
def test_an_unknown_tool_is_wrong_usage(project, folder):
    project.write({f"{folder}/pdf-forms/SKILL.md": skill_md(GOOD)})
    run = project.run("check", "--json", "-t", "claud")
    assert (run.status, codes(run.json)) == (2, ["unknown-target"])
