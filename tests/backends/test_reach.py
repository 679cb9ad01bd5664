"""Nothing is out of the model's reach, and nothing is expanded behind the author's back."""

import re

import pytest

from tests.support import SIXTEEN, codes, compiled, outputs

CLINE = {"skillc.yaml": "targets: [cline, claude]"}


def test_a_plain_body_that_would_be_cut_says_where_it_is(project):
    body = "word " * 2000 + "end"
    assert codes(project.write(CLINE).skill("a", body=body).build()) == ["over-limit"]
    assert (
        compiled(project, "a")[1]
        == f"If this text was cut, read all of it in `.claude/skills/a/SKILL.md`.\n\n{body}"
    )


def test_a_structured_skill_moves_its_examples(project):
    examples = "[" + ", ".join(f"{{input: in{n}, output: {'x' * 900}}}" for n in range(9)) + "]"
    project.write(CLINE | {"skill-src/a/references/examples.md": "The author's."})
    assert codes(project.skill("a", examples=examples).build()) == []
    assert compiled(project, "a")[1].endswith("(references/examples-more.md).")
    assert "in8" in project.read(".claude/skills/a/references/examples-more.md")
    assert project.read(".claude/skills/a/references/examples.md") == "The author's."


def test_budgets_are_reported(project):
    for number in range(50):
        project.skill(f"s{number}", "word " * 40)
    project.skill("big", model_hint="{min_context: 150000}").skill(
        "rule", body="x " * 9000, activation="always"
    )
    project.write({"AGENTS.md": "y " * 9000})
    report = project.build()
    assert sorted(codes(report, "warning")) == ["over-limit", "small-context"]
    assert "listing-budget" in codes(report, "note")
    assert "read all of it in `AGENTS.md`" in project.read("AGENTS.md")
    assert codes(
        project.write({"skillc.yaml": "silence: [listing-budget, over-limit]"}).build(), "warning"
    ) == ["small-context"]


def test_tools_that_list_no_descriptions_get_the_index(project):
    project.write({"skillc.yaml": "targets: [cline, aider, codex]"}).skill(
        "a", "The description."
    ).build()
    told = [path for path, data in outputs(project).items() if b"): The description." in data]
    assert sorted(told) == [
        ".agents/aider.md",
        ".agents/skills-index.md",
        ".clinerules/skillc-index.md",
    ]
    assert project.read(".aider.conf.yml") == 'read: [".agents/aider.md"]\n'
    project.write({"skillc.yaml": "targets: [cline, codex]\nindex: {inline: true}"}).build()
    assert "): The description." in project.read("AGENTS.md")
    assert not project.exists(".clinerules") and not project.exists(".aider.conf.yml")


@pytest.mark.parametrize("activation", ["auto", "manual", "always"])
def test_generated_text_is_never_expanded(project, activation):
    hazards = "Pay $1 for $ARGUMENTS, run !`id` and !{id}, read @{x} @./secret.txt {{args}}"
    hazards += " ${CLAUDE_SKILL_DIR}"
    keys = {
        "steps": f"['{hazards}']",
        "validation": "\"awk '{print $1}' log\"",
        "activation": activation,
    }
    project.write({"skillc.yaml": f"targets: {SIXTEEN}"}).skill("a", **keys).build()
    files = {path: data.decode() for path, data in outputs(project).items()}
    live = re.compile(r"(?<!\\)\$(\d|ARGUMENTS|\{CLAUDE)|![`{]|@\{|\s@\./|\{\{args\}\}")
    assert {path.split("/")[-1] for path, text in files.items() if live.search(text)} == {
        "validation.md"
    }
    assert not any(
        "$1" in text for path, text in files.items() if path.startswith(".opencode/commands")
    )
    assert any("awk '{print $1}' log" in text for text in files.values())


def test_an_authors_body_is_not_run_by_a_tool_that_it_was_not_written_for(project):
    project.write({"skillc.yaml": "targets: [gemini]"}).skill(
        "a", body="if (!{x}) @{k=1}", activation="manual"
    ).build()
    assert "Read `.agents/skill-files/a/SKILL.md` and follow it." in project.read(
        ".gemini/commands/a.toml"
    )
    assert compiled(project, "a", ".agents/skill-files")[1] == "if (!{x}) @{k=1}"


def test_a_rule_says_what_it_cannot_carry_and_is_never_empty(project):
    project.skill("a", "Never log secrets.", "", activation="always", model="opus")
    assert codes(project.build()) == ["dropped-key"]
    assert "Never log secrets." in project.read("AGENTS.md")


def test_a_word_that_a_tool_would_take_for_an_import(project):
    project.skill(
        "a", body="See @notes.md, `@x` and a@b.", activation="always", steps="['Ask @ops']"
    )
    assert codes(project.build(), "warning") == [] and "Ask \\@ops" in project.read("AGENTS.md")
    assert codes(project.skill("a", body="Ask @ops.", activation="always").build(), "warning") == []
    assert "Ask \\@ops." in project.read("AGENTS.md")
    assert codes(
        project.skill("a", body="See @ops.txt.", activation="always").build(), "warning"
    ) == ["dropped-mention"]


def test_skills_that_a_tool_would_not_list_at_all(project):
    project.write({"skillc.yaml": "targets: [codex]"})
    project.write({f"skill-src/{'n' * 50}-{n:04}.yaml": "description: x" for n in range(211)})
    [found] = project.build()["diagnostics"]
    assert found["message"] == "Codex lists only about 210 of 211 skills to its model"


def test_a_listing_that_loses_most_descriptions_is_a_warning(project):
    for number in range(100):
        project.skill(f"s{number}", "word " * 40)
    assert "listing-budget" in codes(project.build(), "warning")
