"""A skill whose text differs by tool, in packages, links and imports."""

import pytest

from tests.engine.test_per_tool_text import BRANCHES, FOR_CLAUDE, FOR_OTHERS, for_tools, messages
from tests.support import codes, compiled, frontmatter


@pytest.mark.parametrize("tools", ["[claude]", "[codex]", "[claude, codex, gemini]"])
def test_each_package_format_gets_its_tools_text(project, tools):
    overrides = "{claude: {model: opus}, gemini: {activation: manual}}"
    for_tools(project, tools).skill("a", body=BRANCHES, overrides=overrides)
    assert project.run("pack", "--name", "a").status == 0
    keys, body = compiled(project, "a", "skill-dist/claude/skills")
    assert (keys["model"], body) == ("opus", FOR_CLAUDE)
    for folder in ("codex/plugins/a/skills", "well-known/.well-known/skills"):
        keys, body = compiled(project, "a", f"skill-dist/{folder}")
        assert "model" not in keys and body == FOR_OTHERS
    assert FOR_OTHERS in project.read("skill-dist/gemini/a/commands/a.toml")


def test_a_rule_links_to_the_text_for_its_own_tool(project):
    for_tools(project, "[claude, codex]").skill("review", body=BRANCHES)
    project.skill("style", globs="src/**", requires="[review]").build()
    assert "(../skills/review/SKILL.md)" in project.read(".claude/rules/style.md")


def test_links_follow_an_override_to_its_place(project):
    for_tools(project, "[codex, kiro]").write({"skill-src/a/notes.txt": "n"})
    project.skill("b", body="[a](../a/SKILL.md) [n](../a/notes.txt)").skill("a").build()
    project.skill("a", overrides="{kiro: {globs: 'src/**'}}").build()
    assert compiled(project, "b", ".agents/skills")[1] == "[a](../a/SKILL.md) [n](../a/notes.txt)"
    assert compiled(project, "b", ".kiro/skills")[1] == (
        "[a](../../steering/a.md) [n](../../../.agents/skill-files/for.kiro/a/notes.txt)"
    )


@pytest.mark.parametrize("new", ["First.\nReview it yourself.", "Review it yourself.\nLast."])
def test_a_line_added_to_a_branchs_paragraph_stays_in_the_branch(project, new):
    for_tools(project, "[claude, codex]").skill("review", body=BRANCHES).build()
    path = ".agents/skills/review/SKILL.md"
    project.write({path: project.read(path).replace("Review it yourself.", new)})
    assert project.run("import").status == 0
    source = frontmatter(project.read("skill-src/review/SKILL.md"))[1]
    assert source.strip() == BRANCHES.replace("Review it yourself.", new)


def test_a_rule_that_loses_a_conflict_stays_manual_where_it_was(project):
    for_tools(project, "[claude, codex]").skill("a", activation="always", priority=1)
    project.skill(
        "b", activation="always", conflicts="[a]", overrides="{claude: {activation: manual}}"
    )
    project.build()
    assert compiled(project, "b")[0]["disable-model-invocation"] is True


def test_a_marker_in_indented_code_is_a_sample_but_not_in_a_list(project):
    sample = "Write:\n\n    <!-- skillc:if codex -->\n\n1. One."
    item = "\n\n    <!-- skillc:if codex -->\n    Two.\n    <!-- skillc:endif -->"
    for_tools(project, "[claude]").skill("a", body=sample + item).build()
    assert compiled(project, "a")[1] == sample


def test_the_build_says_which_tool_is_left_without_text(project):
    body = "<!-- skillc:if claude -->\nUse Task.\n<!-- skillc:endif -->"
    report = for_tools(project, "[claude, codex]").skill("a", body=body).build()
    assert messages(report, "no-text") == [
        "the conditions of `a` leave only its description for `codex`"
    ]
    assert codes(project.skill("a", body=body, targets="[claude]").build(), "warning") == []


def test_an_override_keeps_a_listed_command_manual_for_one_tool(project):
    keys = {"activation": "manual", "disable-model-invocation": "false"}
    project.skill("go", overrides="{cursor: {activation: manual}}", **keys)
    for_tools(project, "[claude, cursor]").build()
    for tool, wanted in [("claude", {"auto"}), ("cursor", {"manual"})]:
        items = project.run("targets", tool, "--json").json["project"]["items"]
        assert {item["activation"] for item in items} == wanted


def test_a_placeholder_is_judged_by_the_keys_of_the_tool_that_gets_it(project):
    body = BRANCHES.replace("the Task tool", "$ARGUMENTS")
    for_tools(project, "[claude, codex]")
    for overrides, wanted in [("claude", 0), ("codex", 1)]:
        project.skill("a", body=body, overrides=f"{{{overrides}: {{activation: manual}}}}")
        assert len(messages(project.run("check", "--json").json, "expands-at-load")) == wanted


def test_the_build_says_that_markers_in_agents_md_do_nothing(project):
    for_tools(project, "[claude, codex]\nsources: [AGENTS.md]").write({"AGENTS.md": BRANCHES})
    assert codes(project.build(), "warning") == ["needs-compiling"]
    assert project.read("AGENTS.md") == BRANCHES
    assert codes(project.write({"AGENTS.md": f"```\n{BRANCHES}\n```"}).build(), "warning") == []
