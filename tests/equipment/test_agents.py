"""Subagents, as each tool gets them and as its own files read back."""

import json
import tomllib

import pytest
import yaml

from skillc.backends.equipment.agent_formats import agent_formats
from skillc.backends.equipment.agents import homes, read
from skillc.backends.registry import shipped_tool
from skillc.diagnostics import SkillcError
from tests.support import Project, codes, skill_md

ALL = ", ".join(agent_formats())
SERVERS = "mcp:\n  docs: {url: 'https://example.com/a'}\n"


def declare(project, targets, body="Review it.", config="", **keys):
    source = skill_md("Reviews a diff.", body, **keys)
    config = f"targets: [{targets}]\n{config}"
    return project.write({"skillc.yaml": config, "skill-src/reviewer.agent.md": source})


def path_for(tool):
    form = agent_formats()[tool]
    return form.file(form.folder, "reviewer")


def native(project, tool):
    [item] = read(shipped_tool(tool), path_for(tool), project.read(path_for(tool)))
    return item


def keys_for(project, tool):
    return yaml.safe_load(project.read(path_for(tool)).split("---\n")[1])


def notes(report, code):
    [found] = [one for one in report["diagnostics"] if one["code"] == code]
    return found["notes"]


def test_every_tool_gets_its_own_format(project, snapshot):
    keys = {"tools": "[read, search, mcp:docs/find]", "model": "sonnet", "color": "blue"}
    report = declare(project.skill("style"), ALL, config=SERVERS, skills="[style]", **keys).build()
    assert (
        "\n".join(f"{path_for(t)}\n{project.read(path_for(t))}" for t in agent_formats())
        == snapshot
    )
    said = [one for one in report["diagnostics"] if one["code"].startswith("agent-")]
    assert [(one["message"], one["notes"]) for one in said] == snapshot


def test_the_prompt_stays_text(project):
    body = 'A """quote""" \\n {{ x }} $1 @a\n\n---\n\nkey: value\n\n```\nopen"'
    declare(project, ALL, body).build()
    for tool in agent_formats():
        item = native(project, tool)
        assert (item.flaw, item.facts["prompt"]) == ("", body)
        assert item.portable.agent.tools is None


@pytest.mark.parametrize(
    "keys",
    [
        {"tools": "[read, search]"},
        {"disallowedTools": "Edit, Write, Bash(rm *), WebFetch, WebSearch"},
        {"tools": "[Read, Grep, Glob, Edit, Write, Bash]", "permissionMode": "plan"},
        {"tools": "[read, search, edit]", "readonly": "true"},
        {"tools": "[read, search, shell]", "permission": "{bash: deny}"},
    ],
)
def test_a_translation_never_gives_more(project, keys):
    declare(project, ALL, **keys).build()
    for tool in ("copilot", "gemini", "opencode", "kilo", "qwen", "kiro", "devin", "trae", "roo"):
        assert native(project, tool).portable.agent.tools == ("read", "search"), tool
    assert tomllib.loads(project.read(path_for("codex")))["sandbox_mode"] == "read-only"
    assert keys_for(project, "cursor")["readonly"] is True
    claude = keys_for(project, "claude")
    assert claude.keys() & keys.keys() - {"tools"} or claude["tools"] == "Read, Grep, Glob"


def test_an_empty_list_gives_no_tools(project):
    declare(project, ALL, tools="[]").build()
    assert keys_for(project, "claude")["tools"] == []
    assert keys_for(project, "qwen")["tools"] == ["no_tools"]
    assert "allow" not in keys_for(project, "kilo")["permission"].values()
    assert "Use no tools." in project.read(path_for("codex"))


def test_names_that_would_give_more_are_left_out(project):
    report = declare(project, "claude, copilot", tools="Read, Edit, Bash(git *), Task").build()
    assert keys_for(project, "claude")["tools"] == "Read, Edit, Bash(git *), Task"
    assert keys_for(project, "copilot")["tools"] == ["read"]
    assert len(notes(report, "agent-changed")) == 3


def test_a_wildcard_never_covers_another_server(project):
    config = SERVERS + "  docs_admin: {url: 'https://example.com/b'}\n"
    report = declare(project, "opencode, qwen", config=config, tools="[mcp:docs]").build()
    assert "docs_*" not in keys_for(project, "opencode")["permission"]
    assert "`mcp:docs/TOOL`" in notes(report, "agent-lacks")[0]


@pytest.mark.parametrize("name", ["raed", "Shell", "bash", "read_file"])
def test_an_unknown_tool_is_an_error(project, name):
    assert "unknown-tool" in declare(project, "claude", tools=f"['{name}']").refused()


def test_overrides_are_as_typed_unless_the_tool_rejects_them(project):
    gemini = "{model: mine, tools: [read, list_directory], extra: {max_turns: 3, odd: 1}}"
    opencode = "{extra: {permission: {bash: ask}}}"
    overrides = f"{{gemini: {gemini}, opencode: {opencode}}}"
    declare(project, "gemini, opencode", tools="[shell]", overrides=overrides).build()
    keys = keys_for(project, "gemini")
    assert (keys["model"], keys["max_turns"], "odd" in keys) == ("mine", 3, False)
    assert keys["tools"] == ["read_file", "list_directory"]
    rules = keys_for(project, "opencode")["permission"]
    assert (rules["*"], rules["bash"]) == ("deny", "ask")


def test_text_that_stops_a_tool_is_escaped_only_there(project):
    declare(project, "claude, gemini, qwen, kilo", "${HOME} {env:A}").build()
    assert native(project, "claude").facts["prompt"] == "${HOME} {env:A}"
    assert native(project, "gemini").facts["prompt"] == "$\\{HOME} {env:A}"
    assert native(project, "qwen").facts["prompt"] == "$\\{HOME} {env:A}"
    assert native(project, "kilo").facts["prompt"] == "${HOME} {\\env:A}"


def test_fragments_are_included_and_links_move(project):
    files = {"docs/a.md": "a", "skill-src/_parts/end.md": "See [a](../../docs/a.md)."}
    project.write(files).skill("style")
    body = "Read [s](style/SKILL.md) and [b](gone.md)."
    report = declare(project, "claude, codex", body, include="[_parts/end.md]").build()
    assert "[s](.claude/skills/style/SKILL.md)" in project.read(path_for("claude"))
    assert "[s](.agents/skills/style/SKILL.md)" in project.read(path_for("codex"))
    assert "See [a](docs/a.md)." in project.read(path_for("codex"))
    assert codes(report).count("broken-link") == 1


def test_each_tool_has_its_own_variant_of_a_skill(project):
    body = "<!-- skillc:if codex -->\nFor Codex.\n"
    body += "<!-- skillc:else -->\nFor others.\n<!-- skillc:endif -->"
    project.skill("style", body=body, requires="[base]").skill("base", body="The base.")
    project.skill("hand", body="By hand.", activation="manual")
    declare(project, "claude, codex, qwen", skills="[style, hand]").build()
    assert keys_for(project, "claude")["skills"] == ["base", "style"]
    assert "By hand." in project.read(path_for("claude"))
    codex, qwen = project.read(path_for("codex")), project.read(path_for("qwen"))
    assert "For Codex." in codex and "For others." not in codex and "The base." in codex
    assert "For others." in qwen and "For Codex." not in qwen


@pytest.mark.parametrize(("tools", "is_linked"), [("[read]", True), ("[web]", False)])
def test_a_long_skill_is_linked_if_it_can_be_read(project, tools, is_linked):
    project.skill("style", body="Long. " * 1000)
    declare(project, "opencode, gemini", skills="[style]", tools=tools).build()
    text = project.read(path_for("opencode"))
    assert ("[style](.agents/skills/style/SKILL.md)" in text) == is_linked
    assert ("Long." in text) != is_linked
    assert "Long." in project.read(path_for("gemini"))


def test_a_skill_for_other_tools_is_reported(project):
    project.skill("style", targets="[claude]")
    report = declare(project, "claude, codex", skills="[style]").build()
    assert notes(report, "agent-lacks") == ["Codex: the skill `style` is not built for it"]


def test_tools_that_read_claudes_folder_are_named(project):
    declare(project, "claude, copilot")
    project.write({"skill-src/reviewer.agent.md": skill_md(targets="[claude]")})
    assert notes(project.build(), "agent-seen-by-others") == [
        "GitHub Copilot: it reads .claude/agents"
    ]


def test_a_package_gets_a_copy_only_where_the_roots_is_not_found(project):
    project.skill("style", body="The style.").write({"web/skillc.yaml": ""})
    config = "packages: [web]\n"
    report = declare(
        project, "codex, gemini", config=config, tools="[read]", skills="style"
    ).build()
    assert "The style." in project.read("web/" + path_for("gemini"))
    assert not project.exists("web/.codex/agents")
    assert codes(report).count("agent-trust") == codes(report).count("agent-not-held") == 1


def test_a_clone_removes_the_outputs_of_a_subagent_that_is_gone(project, tmp_path):
    declare(project.skill("style"), ALL).build()
    project.commit().git("clone", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone").write({"skill-src/reviewer.agent.md": None})
    clone.build()
    assert [tool for tool in agent_formats() if clone.exists(path_for(tool))] == []


def test_one_tool_can_be_built_alone(project):
    declare(project, "claude, gemini").build("-t", "gemini")
    assert project.exists(path_for("gemini")) and not project.exists(path_for("claude"))


def test_for_the_user_skills_are_in_the_prompt(project, tmp_path, monkeypatch):
    home = Project(tmp_path / "me")
    monkeypatch.setenv("HOME", str(home.root))
    monkeypatch.setenv("USERPROFILE", str(home.root))
    project.skill("style", body="See [r](r.md). " * 400).write({"skill-src/style/r.md": "r"})
    report = declare(project, "gemini", skills="[style]").build("--user")
    assert f"{home.root.as_posix()}/.agents/skills/style/r.md" in home.read(path_for("gemini"))
    assert "agent-trust" not in codes(report)


def test_a_persons_modes_stay(project):
    mine = {"slug": "mine", "name": "Mine", "roleDefinition": "x"}
    modes = json.dumps({"customModes": [mine]}, indent=2)
    declare(project.write({".roomodes": modes}), "roo", "One.\n\nTwo.").build()
    assert json.loads(project.read(".roomodes"))["customModes"][0] == mine
    items = read(shipped_tool("roo"), ".roomodes", project.read(".roomodes"))
    assert [item.name for item in items] == ["mine", "reviewer"]
    assert project.run("clean").status == 0
    assert project.read(".roomodes") == modes


@pytest.mark.parametrize(
    ("tool", "keys", "tools"),
    [
        (
            "opencode",
            "permission: {edit: deny, bash: {'*': allow, 'rm *': deny}}",
            "read search web",
        ),
        (
            "opencode",
            "tools: {write: false, bash: false, webfetch: false}",
            "read search WebSearch",
        ),
        ("copilot", "tools: [read, read/problems, github/get_me]", "read mcp__github__get_me"),
        ("cursor", "readonly: true", "read search web"),
        ("qwen", "disallowedTools: [write_file, run_shell_command]", "read search web Edit"),
    ],
)
def test_a_tools_own_limits_become_portable(tool, keys, tools):
    text = f"---\nname: reviewer\ndescription: Reviews.\n{keys}\n---\nReview.\n"
    [item] = read(shipped_tool(tool), path_for(tool), text)
    assert item.portable.agent.tools == tuple(tools.split())


def test_files_that_a_tool_drops():
    text = "---\nname: reviewer\ndescription: Reviews.\nskills: [a]\n---\nReview.\n"
    assert (
        read(shipped_tool("gemini"), path_for("gemini"), text)[0].flaw
        == "the tool rejects `skills`"
    )
    with pytest.raises(SkillcError):
        read(shipped_tool("codex"), path_for("codex"), "name = ")
    assert homes(shipped_tool("aider")) == []


def test_claudes_folder_can_be_a_source_in_place(project):
    keys = {"name": "reviewer", "disallowedTools": "Bash", "skills": "[theirs]"}
    text = skill_md("Reviews.", "See [a](../../a.md).", **keys)
    config = "targets: [claude, copilot, cursor, gemini]\nsources: [.claude/agents]\n"
    project.write({"skillc.yaml": config, path_for("claude"): text, "a.md": "a"})
    report = project.build()
    assert project.read(path_for("claude")) == text
    assert "run_shell_command" not in keys_for(project, "gemini")["tools"]
    assert "[a](a.md)" in project.read(path_for("gemini"))
    assert [one.partition(":")[0] for one in notes(report, "agent-not-held")] == [
        "GitHub Copilot",
        "Cursor",
    ]


@pytest.mark.parametrize(("tool", "names"), [("qwen", ["edit"]), ("kiro", ["read"])])
def test_under_overrides_a_tools_own_meaning_of_a_name_wins(project, tool, names):
    declare(project, tool, overrides=f"{{{tool}: {{tools: {names}}}}}").build()
    assert keys_for(project, tool)["tools"] == names


@pytest.mark.parametrize("tool", ["opencode", "kilo"])
def test_a_listed_tool_keeps_the_projects_stricter_rules(project, tool):
    declare(project, tool, config=SERVERS, tools="[read, shell, edit, mcp:docs]").build()
    rules = {"edit": "ask", "bash": {"git push *": "deny"}, "docs_drop": "deny", "glob": "allow"}
    settings = json.loads(project.read("opencode.json")) if tool == "opencode" else {}
    project.write({"opencode.json": json.dumps(settings | {"permission": rules})}).build()
    given = keys_for(project, tool)["permission"]
    assert (given["*"], given["edit"], "glob" in given) == ("deny", "ask", False)
    assert list(given["bash"].items())[1:] == [("git push *", "deny")]
    assert list(given.items())[-2:] == [("docs_*", "allow"), ("docs_drop", "deny")]


def test_an_edited_mode_is_not_written_a_second_time(project):
    declare(project, "roo", "Read the diff.").build()
    built = project.read(".roomodes")
    project.write({".roomodes": built.replace("the diff", "all")})
    assert "edited-output" in project.run("build").text
    assert project.read(".roomodes") == built.replace("the diff", "all")
    assert project.run("build", "--force").status == 0
    assert project.read(".roomodes") == built


@pytest.mark.parametrize("tool", ["opencode", "kilo"])
@pytest.mark.parametrize(
    ("keys", "name", "rule"),
    [
        ({"permission": "{edit: ask, bash: deny}"}, "edit", "ask"),
        ({"permission": "{edit: ask}"}, "edit", "ask"),
        ({"permission": "ask"}, "*", "ask"),
        ({"permission": "{'*': ask, bash: deny}"}, "webfetch", "ask"),
        ({"permission": "{edit: ask}", "tools": "[read, edit]"}, "edit", "ask"),
        ({"permission": "{edit: ask}", "tools": "[read]"}, "edit", None),
        ({"permission": "{docs_drop: ask}", "tools": "[mcp:docs]"}, "docs_drop", "ask"),
        ({"permission": "{'*_drop': ask}", "tools": "[mcp:docs]"}, "docs_*", "ask"),
        ({"permission": "{external_directory: deny}"}, "external_directory", "deny"),
        ({"permission": "{'*': deny, bash: {'git *': allow}}"}, "bash", None),
        (
            {"permission": "{bash: deny, edit: {'*': ask, '*.md': allow}}"},
            "edit",
            {"*": "ask", "*.md": "allow"},
        ),
    ],
)
def test_a_permission_is_never_loosened(project, tool, keys, name, rule):
    declare(project, tool, config=SERVERS, **keys).build()
    assert keys_for(project, tool)["permission"].get(name) == rule


@pytest.mark.parametrize("permission", ["ask", "{bash: ask}", "{bash: ask, edit: deny}"])
def test_asking_lifts_no_denial_in_the_settings(project, permission):
    project.write({"opencode.json": '{"permission": {"bash": {"rm *": "deny"}}}'})
    declare(project, "opencode", permission=permission).build()
    rules = keys_for(project, "opencode")["permission"]
    assert list(rules["bash"].items()) == [("*", "ask"), ("rm *", "deny")]


def test_a_tool_that_cannot_be_told_to_ask_is_named(project):
    report = declare(project, "claude, opencode", permission="{edit: ask, bash: deny}").build()
    [said] = [line for line in notes(report, "agent-changed") if "`ask`" in line]
    assert said.startswith("Claude Code: ")


def test_what_a_subagent_in_place_asks_for_is_carried(project):
    source = skill_md("Reviews.", "Review it.", permission="{edit: ask, bash: deny}")
    config = "targets: [opencode, kilo]\nsources: [.opencode/agents]\n"
    project.write({"skillc.yaml": config, path_for("opencode"): source}).build()
    rules = keys_for(project, "kilo")["permission"]
    assert (rules["*"], rules["edit"], "bash" in rules) == ("deny", "ask", False)
