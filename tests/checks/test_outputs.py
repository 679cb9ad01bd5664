"""The smoke checks catch an output that would not load, here made by a faulty template."""

import pytest

GOOD = "---\nname: {{ name }}\ndescription: {{ description | quote }}\n---\n{{ body }}\n"
FAULTS = {
    "is not between two lines": "\n" + GOOD,
    "`name` is not its folder's": GOOD.replace("{{ name }}", "other"),
    "has no description": GOOD.replace("description:", "summary:"),
    "over 1,024 characters": GOOD.replace("{{ description | quote }}", "x" * 1025),
    "mapping values are not allowed": GOOD.replace(" | quote", ""),
    "repeats a key": GOOD.replace("name:", "name: x\nname:"),
    "body is not whole": GOOD.replace("body", "body[:5]"),
}


@pytest.mark.parametrize(("problem", "template"), FAULTS.items(), ids=FAULTS)
def test_a_skill_that_would_not_load(project, problem, template):
    project.skill("a", "Use when: asked").write(
        {"skillc-targets/templates/skill.md.j2": GOOD}
    ).build()
    project.write({"skillc-targets/templates/skill.md.j2": template})
    assert set(project.refused()) == {"bad-output"}
    assert problem in project.run("build").err


def test_a_rule_that_lost_its_globs(project):
    template = "---\nglobs: {{ skill.globs[0] }}\n---\n{{ body }}"
    project.skill("a", globs="[a, b]").write(
        {"skillc-targets/templates/bare-globs-rule.md.j2": template}
    )
    assert project.refused() == ["bad-output"]


def test_a_made_link_that_leads_nowhere(project, monkeypatch):
    monkeypatch.setattr("skillc.backends.body.Body._text_of", lambda *_: ".claude/skills/gone.md")
    assert project.skill("a", requires="b").skill("b").refused() == ["bad-output"]


def test_a_name_that_a_tool_reserves(project):
    assert project.skill("synced").refused() == ["bad-name"]
