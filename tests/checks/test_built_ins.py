"""The lints on a tool's own values, tool names and slash commands."""

import shutil

import pytest

from tests.support import REPOSITORY, Project

CODES = ("unknown-value", "unknown-tool", "built-in-name")


def text(keys=""):
    head = "description: Fill in PDF forms. Use when a document has fields."
    return f"---\n{head}\n{keys}\n---\n\nFill in each of the fields.\n"


def found(project, files, targets="claude", config=""):
    """With `targets=None` there is no project."""
    project.write(files)
    if targets:
        project.write({"skillc.yaml": f"targets: [{targets}]\n{config}"})
    else:
        project.git("init", "-q")
    report = project.run("check", "--json").json["diagnostics"]
    assert [one for one in report if one["severity"] == "error"] == []
    return [one for one in report if one["code"] in CODES]


def said(diagnostics):
    return [f"{one['severity']}: {one['message']}; {one['help']}" for one in diagnostics]


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "empty").mkdir()
    return Project(tmp_path / "empty")


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        ("model: sonet", "did you mean `sonnet`?"),
        ("context: frok", "did you mean `fork`?"),
        ("effort: extreme", "it takes `low`, `medium`, `high`, `xhigh`, `max`"),
        ("user-invocable: yes please", "it takes `true`, `false`"),
        ("hooks: {PreToolUze: []}", "did you mean `PreToolUse`?"),
        ("hooks: {session_start: []}", "did you mean `SessionStart`?"),
        ("allowed-tools: Raed Bash(git add:*)", "did you mean `Read`?"),
        ("allowed-tools: [bash(ls), web_fetch]", "did you mean `Bash`, `WebFetch`?"),
        ("disallowed-tools: [Wrte]", "did you mean `Write`?"),
        ("overrides: {claude-code: {model: opsu}}", "did you mean `opus`?"),
    ],
)
def test_a_slip_is_reported_on_its_line(project, keys, advice):
    [one] = found(project, {"skill-src/pdf/SKILL.md": text(keys)})
    assert (one["severity"], one["help"], one["line"]) == ("warning", advice, 3)


@pytest.mark.parametrize(
    "keys",
    [
        "model: claude-opus-9-1",
        "model: Sonnet",
        "model: opus[1m]",
        "model: ballad",
        "model:",
        "effort: 8000",
        "user-invocable: No",
        "hooks: {PreDeploy: []}",
        "allowed-tools: Bash(git commit -m:*), mcp__db__query mcp__db__* TeamDelete LS",
        "allowed-tools: Bash bash",
        "model: sonet\nsilence: [unknown-value]",
        "allowed-tools: Raed\nsilence: [unknown-tool]",
        "model: sonet\ntargets: [codex]",
        "overrides: {codex: {model: sonet}}",
    ],
)
def test_what_may_be_right_is_not_reported(project, keys):
    assert found(project, {"skill-src/pdf/SKILL.md": text(keys)}, "claude, codex") == []


def test_another_readers_tool_is_accepted_and_a_strange_one_is_a_note(project):
    files = {"skill-src/pdf/SKILL.md": text("allowed-tools: shell write sql")}
    [one] = found(project, files, "claude, copilot")
    assert (one["severity"], one["message"]) == ("note", "Claude Code has no tool `sql`")


@pytest.mark.parametrize("in_project", [True, False])
@pytest.mark.parametrize(
    ("path", "keys", "wrong"),
    [
        (".claude/skills/pdf/SKILL.md", "context: frok", "frok"),
        (".claude/commands/pdf.md", "allowed-tools: codebase", "codebase"),
        (".claude/agents/pdf.md", "tools: Read, edit/editFiles", "edit/editFiles"),
        (".claude/agents/pdf.md", "permissionMode: acceptedits", "acceptedits"),
        (".claude/agents/pdf.md", "tools: Read, Agent(a, b), mcp__db", None),
        (".gemini/agents/pdf.md", "tools: [read_fiel]", "read_fiel"),
        (".gemini/agents/pdf.md", "tools: [Read]", "Read"),
        (".gemini/agents/pdf.md", "tools: [glob, read_file, mcp_db_*, new_tool]", None),
        (".github/agents/pdf.agent.md", "tools: [read, codebase]\nmodel: GPT-5", None),
        (".github/agents/pdf.agent.md", "target: vscod", "vscod"),
        (".github/instructions/pdf.instructions.md", "applyTo: a\nexcludeAgent: [x]", "x"),
        (".cursor/agents/pdf.md", "readonly: ture", "ture"),
        (".opencode/agents/pdf.md", "mode: subagnt", "subagnt"),
    ],
)
def test_a_tools_own_file(empty, path, keys, wrong, in_project):
    targets = "claude, gemini, copilot, cursor, opencode" if in_project else None
    sources = f"sources: [{'/'.join(path.split('/')[:2])}]"
    reported = found(empty, {path: text(f"name: pdf\n{keys}")}, targets, sources)
    assert [(one["severity"], one["path"]) for one in reported] == [("warning", path)] * bool(wrong)
    assert all(f"`{wrong}`" in one["message"] for one in reported)


def test_a_subagents_source(project):
    keys = "tools: [read, web, Raed]\nmodel: haiko\noverrides: {gemini: {tools: [globb]}}"
    files = {"skill-src/pdf.agent.md": text(keys)}
    assert said(found(project, files, "claude, gemini")) == [
        "warning: Claude Code has no tool `Raed`; did you mean `Read`?",
        "warning: Claude Code does not know `haiko` for `model`; did you mean `haiku`?",
        "warning: Gemini CLI has no tool `globb`; did you mean `glob`?",
    ]


@pytest.mark.parametrize(
    ("path", "keys", "meant"),
    [
        (".cursor/rules/pdf.mdc", "alwaysApply: ture", "true"),
        (".windsurf/rules/pdf.md", "trigger: allways_on", "always_on"),
        (".kiro/steering/pdf.md", "inclusion: manaul", "manual"),
    ],
)
def test_a_slip_in_the_key_that_loads_a_rule(empty, path, keys, meant):
    empty.write({path: text(keys), path.replace("pdf", "sound"): "Be brief.\n"})
    empty.git("init", "-q")
    assert f"did you mean `{meant}`?" in empty.run("check").text


MANUAL = "activation: manual"
HIDES, HIDDEN = "hides the built-in `/{0}` of", "is hidden by the built-in `/{0}` of"


@pytest.mark.parametrize(
    ("name", "keys", "targets", "expected"),
    [
        ("compact", "", "claude, codex", f"warning: {HIDES} Claude Code"),
        ("simplify", "", "claude", f"note: {HIDES} Claude Code"),
        ("plan", "", "claude", f"note: {HIDES} Claude Code"),
        ("init", "", "claude, gemini", f"warning: {HIDES} Claude Code, and {HIDDEN} Gemini CLI"),
        ("docs", "", "gemini", f"note: {HIDDEN} Gemini CLI"),
        ("docs", MANUAL, "gemini", f"warning: {HIDDEN} Gemini CLI"),
        ("undo", MANUAL, "opencode", f"warning: {HIDES} OpenCode"),
        ("undo", "", "opencode", ""),
        ("compact", "", "codex", ""),
        ("compact", "activation: always", "claude", ""),
        ("compact", "user-invocable: false", "claude", ""),
        ("compact", "targets: [codex]", "claude, codex", ""),
        ("compact", "silence: [built-in-name]", "claude", ""),
        ("compact", "overrides: {claude: {activation: always}}", "claude, codex", ""),
        ("compact", "activation: always\noverrides: {claude: {activation: auto}}", "claude, codex",
         f"warning: {HIDES} Claude Code"),
    ],
)  # fmt: skip
def test_the_name_of_a_built_in_command(project, name, keys, targets, expected):
    reported = found(project, {f"skill-src/{name}/SKILL.md": text(keys)}, targets)
    lines = [f"{one['severity']}: {one['message'].partition(' ')[2]}" for one in reported]
    assert lines == [expected.format(name)] * bool(expected)


def test_in_place_the_name_is_the_one_that_people_type(empty):
    files = {
        ".claude/skills/status/SKILL.md": text("name: shop-status"),
        ".claude/skills/shop-plan/SKILL.md": text("name: plan") + "Plan.\n",
        ".claude/commands/shop/help.md": "Explain the shop.\n",
    }
    assert [one["path"] for one in found(empty, files, None)] == [".claude/skills/status/SKILL.md"]


def test_a_project_gives_the_facts_of_its_own_tool(project):
    files = {
        "skillc-targets/tools/acme.yaml": "title: Acme\nproject: {skills: [.acme/skills]}",
        "skillc-targets/built-ins.yaml": (
            "acme: {commands: {names: [pdf]}, skill: {values: {pace: {known: [slow]}}}}"
        ),
        "skill-src/pdf/SKILL.md": text("pace: slwo"),
    }
    assert [one["code"] for one in found(project, files, "acme")] == [
        "built-in-name",
        "unknown-value",
    ]
    project.write({"skillc-targets/built-ins.yaml": "acme: {comands: {}}"})
    assert "did you mean `commands`?" in project.run("check").text


def test_the_examples_hide_no_command(empty):
    shutil.copytree(REPOSITORY / "skill-src", empty.root / "skill-src")
    assert found(empty, {}, "claude, gemini, opencode, qwen") == []
