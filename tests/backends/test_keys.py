"""Keys that change how a skill runs reach each tool in its own spelling, or are reported."""

import pytest

from skillc.frontends.tool_names import McpTool, vocabulary
from tests.support import codes, compiled, frontmatter, skill_md

TOOLS = "targets: [claude, codex, gemini, opencode, kilo, qwen]\n"
MANUAL = {"activation": "manual"}


def notes(report):
    [found] = [one for one in report["diagnostics"] if one["code"] == "dropped-key"]
    return found["notes"]


def command_keys(project, folder=".opencode"):
    keys = frontmatter(project.read(f"{folder}/commands/a.md"))[0]
    return {key: keys[key] for key in keys.keys() - {"name", "description"}}


def in_place(project, path, text):
    config = f"{TOOLS}sources: [{'/'.join(path.split('/')[:2])}]\n"
    return project.write({"skillc.yaml": config, path: text}).build()


def claude_keys(project):
    path = ".claude/skills/a/SKILL.md"
    keys = frontmatter(project.read(path if project.exists(path) else ".claude/commands/a.md"))[0]
    return {
        key: keys[key] for key in keys.keys() - {"name", "description", "disable-model-invocation"}
    }


@pytest.mark.parametrize(
    ("source", "written"),
    [
        ({"context": "fork"}, {"subtask": True}),
        ({"context": "fork", "agent": "Explore"}, {"subtask": True, "agent": "explore"}),
        ({"context": "fork", "agent": "my-reviewer"}, {"subtask": True}),
        ({"agent": "Explore"}, {}),
        ({"model": "opus"}, {}),
        ({"model": "inherit"}, {}),
        ({"model": "openai/gpt-5"}, {"model": "openai/gpt-5"}),
        ({"agent": "mine", "subtask": "false"}, {"agent": "mine", "subtask": False}),
        ({"allowed-tools": "Bash(git status:*)"}, {}),
    ],
)
def test_an_opencode_command_gets_only_what_it_can_resolve(project, source, written):
    project.write({"skillc.yaml": TOOLS}).skill("a", **MANUAL, **source).build()
    assert command_keys(project) == command_keys(project, ".kilo") == written


@pytest.mark.parametrize(
    ("typed", "rules", "is_whole"),
    [
        ("Bash(git status:*), Read", ["run_shell_command(git status *)", "read_file"], True),
        ("Bash(npm run test:unit *)", ["run_shell_command(npm run test:unit *)"], True),
        (
            "Bash mcp__db__query mcp__gh__*",
            ["run_shell_command", "mcp__db__query", "mcp__gh"],
            True,
        ),
        ("Bash(git push) Grep", ["grep_search"], False),
        ("Bash() Bash(:*) Bash( *) Bash(git * main) Bash($X:*)", None, False),
        ("WebFetch(domain:example.com) Edit(docs/**) Task bash Bash(git", None, False),
    ],
)
def test_qwen_is_never_granted_more(project, typed, rules, is_whole):
    project.write({"skillc.yaml": "targets: [claude, qwen]\n"})
    report = project.skill("a", **{"allowed-tools": typed}).build()
    assert compiled(project, "a", ".agents/skills")[0].get("allowedTools") == rules
    assert "allowedTools" not in compiled(project, "a")[0]
    assert ("dropped-key" not in codes(report)) == is_whole


def test_a_model_stays_out_of_a_folder_only_while_a_tool_there_would_fail_on_it(project):
    project.write({"skillc.yaml": "targets: [claude, codex]\n"}).skill("a", model="opus").build()
    assert compiled(project, "a", ".agents/skills")[0]["model"] == "opus"
    project.write({"skillc.yaml": "targets: [claude, codex, qwen]\n"}).build()
    assert "model" not in compiled(project, "a", ".agents/skills")[0]
    assert compiled(project, "a")[0]["model"] == "opus"


@pytest.mark.parametrize(
    ("source", "claude", "kilo"),
    [
        (
            {"agent": "explore"},
            {"context": "fork", "agent": "Explore", "disallowed-tools": "Edit Write"},
            {"agent": "explore"},
        ),
        ({"agent": "plan"}, {"disallowed-tools": "Edit Write"}, {"agent": "plan"}),
        ({"subtask": "true"}, {"context": "fork"}, {"subtask": True}),
        ({"model": "anthropic/claude-haiku-4-5"}, {"model": "haiku"}, {}),
        ({"model": "openai/gpt-5", "agent": "build"}, {}, {}),
        ({"allowed-tools": "Bash", "hooks": "{Stop: []}"}, {}, {}),  # OpenCode ignores both
    ],
)
def test_an_opencode_command_in_place(project, source, claude, kilo):
    report = in_place(project, ".opencode/commands/a.md", skill_md(**source))
    assert claude_keys(project) == claude
    assert command_keys(project, ".kilo") == kilo
    assert ("not-carried" in codes(report)) == ("disallowed-tools" in claude)


@pytest.mark.parametrize(
    ("tools", "denied"),
    [
        ("['search/codebase', 'web']", "Edit Write Bash"),
        ("[editFiles, runCommands, 'github/*']", "WebFetch WebSearch"),
        ("[runTests, runTasks, new, web]", "Edit Write Bash"),
        ("[]", "Edit Write Bash WebFetch WebSearch"),
    ],
)
def test_the_only_tools_of_a_copilot_prompt_deny_the_rest_and_approve_nothing(
    project, tools, denied
):
    report = in_place(project, ".github/prompts/a.prompt.md", skill_md(tools=tools, model="GPT-5"))
    assert claude_keys(project) == {"disallowed-tools": denied}
    assert [note.split()[0] for note in notes(report)] == ["`tools`", "`model`"]


@pytest.mark.parametrize("key", ["agent", "mode"])
def test_a_copilot_prompt_that_only_asks_cannot_edit_or_run_in_claude(project, key):
    report = in_place(project, ".github/prompts/a.prompt.md", skill_md(**{key: "ask"}))
    assert claude_keys(project) == {"disallowed-tools": "Edit Write Bash"}
    assert notes(report)[0].startswith(f"`{key}` of `a`")


@pytest.mark.parametrize("path", [".opencode/commands/a.md", ".github/prompts/a.prompt.md"])
def test_a_command_for_a_custom_agent_stays_with_its_tool(project, path):
    assert codes(in_place(project, path, skill_md(agent="mine"))) == ["not-carried"]
    assert not project.exists(".claude")


@pytest.mark.parametrize(
    ("path", "keys", "copies"),
    [
        (".opencode/commands/a.md", {"agent": "plan"}, [".claude", ".kilo"]),
        (".kilo/commands/a.md", {"agent": "ask"}, [".claude"]),
        (".github/prompts/a.prompt.md", {"agent": "ask"}, [".claude"]),
        (".github/prompts/a.prompt.md", {"tools": "[search]"}, [".claude"]),
    ],
)
def test_a_command_that_limits_its_model_goes_only_where_that_holds(project, path, keys, copies):
    report = in_place(project, path, skill_md(**keys))
    for found in (report, project.build()):
        [note] = [one for one in found["diagnostics"] if one["code"] == "not-carried"]
        assert "Gemini CLI" in note["message"]
        assert "Claude" not in note["message"]
    written = [name for name in project.tree() if name.endswith(("a.md", "a.toml", "SKILL.md"))]
    assert sorted(set(written) - {path}) == [f"{folder}/commands/a.md" for folder in copies]
    assert "given no copy" in project.run("targets", "gemini").out


def test_a_limited_command_is_not_copied_to_where_another_tool_would_run_it_freely(project):
    config = "targets: [claude, copilot]\nsources: [.opencode/commands]\n"
    project.write({"skillc.yaml": config, ".opencode/commands/a.md": skill_md(agent="plan")})
    assert codes(project.build()) == ["not-carried"]
    assert not project.exists(".claude")


def test_a_limited_command_keeps_its_limit_in_the_home_folder(project, home):
    config = "targets: [claude, gemini]\nsources: [.opencode/commands]\n"
    project.write({"skillc.yaml": config, ".opencode/commands/a.md": skill_md(agent="plan")})
    assert project.run("build", "--user").status == 0
    [copy] = home.tree(".claude").values()
    assert frontmatter(copy.decode())[0]["disallowed-tools"] == "Edit Write"
    assert not home.exists(".gemini")


def test_a_command_for_a_custom_agent_stays_with_its_tool_in_the_home_folder(project, home):
    config = "targets: [opencode, gemini]\nsources: [.opencode/commands]\n"
    project.write({"skillc.yaml": config, ".opencode/commands/a.md": skill_md(agent="auditor")})
    assert project.run("build", "--user").status == 0
    assert any(path.endswith("commands/a.md") for path in home.tree())
    assert not home.exists(".gemini")


@pytest.mark.parametrize("agent", ["plan", "auditor"])
def test_a_limited_command_is_not_packed_for_another_tool(project, agent):
    config = "targets: [gemini]\nsources: [.opencode/commands]\n"
    project.write({"skillc.yaml": config, ".opencode/commands/a.md": skill_md(agent=agent)})
    project.write({".opencode/commands/free.md": skill_md(body="Other work.")})
    assert "not-packed" in project.run("pack", "--format", "gemini").text
    packed = [path for path in project.tree() if path.endswith(".toml") and "dist" in path]
    assert [path.rpartition("/")[2] for path in packed] == ["free.toml"]


def test_a_limit_adds_to_the_tools_that_are_denied_already(project):
    keys = {"agent": "plan", "disallowed-tools": "WebFetch"}
    in_place(project, ".opencode/commands/a.md", skill_md(**keys))
    assert claude_keys(project) == {"disallowed-tools": "Edit Write WebFetch"}


def test_a_qwen_skill_in_place(project):
    keys = {"name": "a", "model": "qwen3-coder", "allowedTools": "['Shell(git log *)', glob]"}
    in_place(project, ".qwen/skills/a/SKILL.md", skill_md(**keys))
    assert claude_keys(project)["allowed-tools"] == "Bash(git log *) Glob"
    assert "model" not in claude_keys(project)


def test_the_build_says_it_once_and_strict_checks_pass(project):
    project.write({"skillc.yaml": "targets: [claude, gemini, opencode]\n"})
    project.skill("a", "Use to review a change.", "Review.", **MANUAL, model="opus", context="fork")
    project.skill("b", "Use to cut a release.", "Release.", **MANUAL, model="haiku", team="ops")
    said = ["`model` of 2 skills, in Gemini CLI, OpenCode", "`context` of `a`, in Gemini CLI"]
    assert notes(project.build()) == said
    project.skill("c", "Use to plan a sprint.", model="inherit")
    assert notes(project.build()) == said
    project.write({"skillc.yaml": "targets: [claude, gemini, opencode]\nsilence: [vague-name]\n"})
    assert project.run("check", "--strict").status == 0
    project.skill("a", **MANUAL, model="opus", silence="dropped-key")
    assert notes(project.build()) == ["`model` of `b`, in Gemini CLI, OpenCode"]


def test_a_key_for_one_tool_is_no_loss_to_the_others(project):
    project.write({"skillc.yaml": "targets: [claude, gemini]\n"})
    overrides = "{claude: {model: opus}, gemini: {model: flash}}"
    report = project.skill("a", **MANUAL, overrides=overrides).build()
    assert notes(report) == ["`model` of `a`, in Gemini CLI"]


@pytest.mark.parametrize("qwen", ["qwen", "qwen-code"])
def test_an_override_names_its_own_tools_model_and_agent(project, qwen):
    project.write({"skillc.yaml": "targets: [opencode, qwen]\n"})
    overrides = "{opencode: {agent: mine}, " + qwen + ": {model: deepseek}}"
    assert "dropped-key" not in codes(project.skill("a", **MANUAL, overrides=overrides).build())
    assert command_keys(project) == {"agent": "mine"}
    assert any(b"model: deepseek" in data for data in project.tree(".qwen").values())


def test_targets_diff_and_report_show_the_loss(project):
    project.write({"skillc.yaml": "targets: [claude, gemini]\n"})
    project.skill("a", **MANUAL, effort="low").commit()
    project.skill("a", **MANUAL, effort="low", model="opus")
    assert "a: the key `model`" in project.run("targets", "gemini").out
    assert "the key" not in project.run("targets", "claude").out
    for form in ("text", "markdown"):
        out = project.run("diff", "--format", form).out
        assert "cannot carry `model` of `a`" in out
        assert "effort" not in out
    lost = {tool["name"]: tool["lost_keys"] for tool in project.run("diff", "--json").json["tools"]}
    assert lost == {"claude": {}, "gemini": {"model": ["a"]}}
    project.run("report")
    assert "the key `model`" in project.read("skillc-report.html")


def test_a_name_is_written_only_if_all_that_it_gives_was_given():
    portable, kiro = vocabulary("portable"), vocabulary("kiro")
    assert kiro.names_within(portable.abilities("read")) == []
    assert kiro.names_within(portable.abilities("read") + portable.abilities("search")) == ["read"]
    assert portable.abilities("mcp:tracker") == (McpTool("tracker"),)
    assert vocabulary("copilot").names_within([McpTool("tracker")]) == ["tracker/*"]
    assert vocabulary("devin").names_within([McpTool("tracker")]) == []


@pytest.mark.parametrize(("length", "found"), [(50, []), (51, ["long-name"])])
def test_a_name_that_gemini_cuts_is_told(project, length, found):
    project.write({"skillc.yaml": "targets: [gemini]\n"}).skill("n" * length, activation="manual")
    assert codes(project.build()) == found
