"""`skillc:if`, `overrides` and a step's `when`: each tool gets its text, or the build says so."""

import random

import pytest

from tests.support import SIXTEEN, codes, compiled, frontmatter

BRANCHES = """Read the diff.

<!-- skillc:if claude -->
Start the reviewer with the Task tool.
<!-- skillc:else -->
Review it yourself.
<!-- skillc:endif -->

Report."""
FOR_CLAUDE = "Read the diff.\n\nStart the reviewer with the Task tool.\n\nReport."
FOR_OTHERS = "Read the diff.\n\nReview it yourself.\n\nReport."
YAML = """description: Reviews. Use before a merge.
variables: {ask_tool: the question tool}
instructions: |
  Ask with {{ ask_tool }}.
  <!-- skillc:if claude-code -->
  Use Task.
  <!-- skillc:endif -->
steps:
  - {action: Fork., when: claude}
  - {action: Stay., when: not claude}
overrides:
  claude: {model: opus}
  codex: {variables: {ask_tool: chat}}
"""
DSL = '''skill review {
  description "Reviews. Use before a merge."
  var ask_tool = "the question tool"
  instructions """
    Ask with {{ ask_tool }}.
    <!-- skillc:if claude-code -->
    Use Task.
    <!-- skillc:endif -->
  """
  step if claude "Fork."
  step if not claude "Stay."
  overrides {
    claude { model opus }
    codex { variables { ask_tool chat } }
  }
}
'''
MARKDOWN = """---
description: Reviews. Use before a merge.
variables: {ask_tool: the question tool}
steps:
  - {action: Fork., when: claude}
  - {action: Stay., when: not claude}
overrides:
  claude: {model: opus}
  codex: {variables: {ask_tool: chat}}
---
Ask with {{ ask_tool }}.
<!-- skillc:if claude-code -->
Use Task.
<!-- skillc:endif -->
"""


def for_tools(project, tools):
    return project.write({"skillc.yaml": f"targets: {tools}\n"})


def messages(report, code):
    return [one["message"] for one in report["diagnostics"] if one["code"] == code]


@pytest.mark.parametrize(
    ("file", "text"), [("skill.yaml", YAML), ("skill.skl", DSL), ("SKILL.md", MARKDOWN)]
)
def test_each_form_gives_each_tool_its_text(project, file, text):
    for_tools(project, "[claude, codex]").write({f"skill-src/review/{file}": text})
    assert codes(project.build(), "warning") == []
    keys, body = compiled(project, "review")
    assert keys["model"] == "opus" and "overrides" not in keys
    assert body.startswith("Ask with the question tool.\nUse Task.\n") and "Stay." not in body
    keys, body = compiled(project, "review", ".agents/skills")
    assert "model" not in keys
    assert body.startswith("Ask with chat.\n\n") and "Stay." in body and "Fork." not in body


@pytest.mark.parametrize(
    "body",
    [
        BRANCHES,
        BRANCHES.replace("-->\nS", "-->\n\nS").replace(".\n<!--", ".\n\n<!--"),
        BRANCHES.replace("<!-- skillc:", "<!--SKILLC: ").replace(" -->", "-->  "),
        BRANCHES.replace("\n", "\r\n"),
    ],
)
def test_markers_as_people_and_formatters_write_them(project, body):
    for_tools(project, "[claude, codex]").skill("review", body=body).build()
    assert compiled(project, "review")[1] == FOR_CLAUDE
    assert compiled(project, "review", ".agents/skills")[1] == FOR_OTHERS


def test_markers_nest_stand_in_a_line_and_take_variables(project):
    body = (
        "Use <!-- skillc:if claude, qwen -->Task<!-- skillc:else -->it<!-- skillc:endif --> now.\n"
        "<!-- skillc:if not claude -->\n<!-- skillc:if strict -->\nBe strict.\n"
        "<!-- skillc:endif -->\n<!-- skillc:endif -->"
    )
    for_tools(project, "[claude, codex]").skill("a", body=body, variables="{strict: true}").build()
    assert compiled(project, "a")[1] == "Use Task now."
    assert compiled(project, "a", ".agents/skills")[1] == "Use it now.\nBe strict."


def test_a_marker_in_code_is_a_sample(project):
    body = "Write `<!-- skillc:if claude -->`.\n\n```\n<!-- skillc:else -->\n```"
    project.skill("a", body=body).build()
    assert compiled(project, "a")[1] == body


def test_fragments_and_translations_take_markers(project):
    for_tools(project, "[claude, codex]\nlocale: zh").write({"skill-src/_part.md": BRANCHES})
    translated = "{zh: {instructions: '<!-- skillc:if codex -->好<!-- skillc:endif -->的'}}"
    project.skill("a", include="[../_part.md]", i18n=translated).build()
    assert compiled(project, "a")[1] == f"的\n\n{FOR_CLAUDE}"
    assert compiled(project, "a", ".agents/skills")[1] == f"好的\n\n{FOR_OTHERS}"


def test_an_override_changes_when_one_tool_loads_it(project):
    for_tools(project, "[codex, kiro]").write({"skill-src/a/notes.txt": "n"})
    project.skill("a", overrides="{kiro: {activation: always}}").build()
    assert frontmatter(project.read(".kiro/steering/a.md"))[0]["inclusion"] == "always"
    assert not project.exists(".kiro/skills") and not project.exists("AGENTS.md")
    assert project.exists(".agents/skills/a/notes.txt")
    assert ".agents/skill-files/for.kiro/a/" in project.read(".kiro/steering/a.md")
    assert project.exists(".agents/skill-files/for.kiro/a/notes.txt")
    project.skill("a").build()
    assert not project.exists(".agents/skill-files") and not project.exists(".kiro/steering")


def test_an_override_cannot_lift_the_risk_limit(project):
    for_tools(project, "[claude]\nmax_risk_level: 1")
    project.skill("a", risk_level=3, overrides="{claude: {activation: auto}}").build()
    assert compiled(project, "a")[0]["disable-model-invocation"] is True


def test_the_more_specific_value_of_a_variable_wins(project):
    project.skill(
        "a", body="{{ v }}", variables="{v: d}", overrides="{claude: {variables: {v: o}}}"
    )
    for config, options, wanted in [
        ("{v: project}", (), "o"),
        ("{a: {v: skill}}", (), "skill"),
        ("{v: project}", ("--var", "v=line"), "line"),
    ]:
        for_tools(project, f"[claude]\nvariables: {config}").build(*options)
        assert compiled(project, "a")[1] == wanted


def test_the_build_says_which_tool_sees_which_text(project, snapshot):
    for_tools(project, "[claude, codex, copilot, cursor, opencode]").skill("review", body=BRANCHES)
    rule = BRANCHES.replace("claude", "opencode")
    project.skill("style", body=rule, activation="always")
    assert messages(project.build(), "shared-folder") == snapshot


def test_a_key_that_a_tool_skips_is_no_reason_to_warn(project):
    project.skill("a", overrides="{claude: {model: opus}}")
    assert messages(for_tools(project, "[claude, cursor]").build(), "shared-folder") == []


@pytest.mark.parametrize("seed", range(20))
def test_each_tool_loads_its_own_text_or_is_named(project, seed):
    rng = random.Random(seed)
    readers = SIXTEEN.strip("[]").replace(" aider,", "").split(", ")  # Aider has only an index
    tools = rng.sample(readers, rng.randint(2, 6))
    chosen = rng.sample(tools, rng.randint(1, 2))
    body = BRANCHES.replace("claude", ", ".join(chosen))
    keys = rng.choice([{}, {"activation": "always"}, {"activation": "manual"}, {"globs": "src/**"}])
    for_tools(project, f"[{', '.join(tools)}]").skill("review", body=body, **keys)
    if rng.random() < 0.5:
        project.skill("other", activation="always")
    said = messages(project.build(), "shared-folder")
    for tool in tools:
        view = project.run("targets", tool, "--json").json["project"]
        files = [item["path"] for item in view["items"]]
        texts = "".join(map(project.read, files))
        own, other = ("Task", "yourself") if tool in chosen else ("yourself", "Task")
        is_named = any(message.startswith(view["title"]) for message in said)
        assert is_named or (own in texts and other not in texts), (tool, tools, chosen, keys)


def test_a_package_inherits_each_variant(project):
    for_tools(project, "[claude, gemini]\npackages: [web]").write({"web/skillc.yaml": "{}\n"})
    project.skill("review", body=BRANCHES).build()
    assert not project.exists("web/.claude")
    assert compiled(project, "review", "web/.agents/skills")[1] == FOR_OTHERS


def test_a_new_target_gets_its_text_in_an_incremental_build(project):
    for_tools(project, "[codex]").skill("review", body=BRANCHES).build()
    for_tools(project, "[codex, claude]").build()
    assert compiled(project, "review")[1] == FOR_CLAUDE
    assert project.run("build", "--check").status == 0


def test_a_test_passes_if_some_tool_gets_the_text(project):
    for_tools(project, "[claude, codex]")
    project.skill("review", body=BRANCHES, tests="[{contains: [Task tool, yourself]}]").build()
    for_tools(project, "[codex]")
    assert project.refused() == ["contains-test"]


def test_a_source_in_place_cannot_differ_by_tool(project):
    project.write({"skillc.yaml": "sources: [.claude/commands]\n"})
    project.write({".claude/commands/review.md": BRANCHES})
    assert project.refused() == ["needs-compiling"]


def test_a_hand_edit_of_one_variant_comes_back_to_its_branch(project):
    for_tools(project, "[claude, codex]").skill("review", body=BRANCHES).build()
    path = ".claude/skills/review/SKILL.md"
    project.write({path: project.read(path).replace("Report.", "Report twice.")})
    assert project.run("import").status == 0
    assert BRANCHES.replace("Report.", "Report twice.") in project.read("skill-src/review/SKILL.md")


def test_mistakes(project, snapshot):
    bodies = {
        "open": "<!-- skillc:if claude -->\nA",
        "stray": "A\n<!-- skillc:endif -->",
        "twice": "<!-- skillc:if claude -->\n<!-- skillc:else -->\n<!-- skillc:else -->",
        "elif": "<!-- skillc:if claude -->\n<!-- skillc:elif codex -->\n<!-- skillc:endif -->",
        "empty": "<!-- skillc:if -->\n<!-- skillc:endif -->",
        "typo": "<!-- skillc:if cluade -->\nA\n<!-- skillc:endif -->",
    }
    for name, body in bodies.items():
        project.skill(name, body=body)
    project.skill("tool", overrides="{cluade: {model: opus}}")
    project.skill("same", overrides="{claude: {model: a}, claude-code: {model: b}}")
    project.skill("variable", overrides="{claude: {variables: {v: 1}}}")
    project.skill("files", overrides="{cursor: {activation: files}}")
    assert project.run("build").text == snapshot
