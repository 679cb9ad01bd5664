"""Arguments, load-time commands, files and folders, as each tool gets them."""

import time
import tomllib

import pytest

from skillc.frontends.constructs import Setting, parse
from skillc.frontends.spellings import spelling
from tests.support import Project, codes, frontmatter, skill_md

WORDS = "<the arguments given>"
PLACES = {
    "claude": ".claude/skills/a/SKILL.md",
    "codex": ".agents/skills/a/SKILL.md",
    "gemini": ".gemini/commands/a.toml",
    "opencode": ".opencode/commands/a.md",
}
GEMINI = PLACES["gemini"]


def body(project, path):
    text = project.read(path)
    return tomllib.loads(text)["prompt"].strip() if path.endswith(".toml") else frontmatter(text)[1]


def built(project, tool, text, **keys):
    project.write({"skillc.yaml": f"targets: [{tool}]", "docs/style.md": "Be brief."})
    project.skill("a", body=text, **{"activation": "manual", **keys}).build()
    return body(project, PLACES[tool.partition(",")[0]])


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        ("claude", "$ARGUMENTS; $0 $ARGUMENTS[1] $env; !`ls` @docs/style.md @types/node"),
        (
            "gemini",
            "{{args}}; <argument 1> <argument 2> <argument 1, env>; !{ls} @{docs/style.md}"
            " @types/node",
        ),
        ("opencode", "$ARGUMENTS; $1 $2 $1; !`ls` @docs/style.md @types/node"),
        (
            "codex",
            f"{WORDS}; <argument 1> <argument 2> <argument 1, env>; (run `ls` now, and use its"
            " output here) `docs/style.md` (read this file) @types/node",
        ),
    ],
)
def test_each_tool_gets_its_own_spelling(project, tool, expected):
    text = "$ARGUMENTS; $0 $ARGUMENTS[1] $env; !`ls` @docs/style.md @types/node"
    assert built(project, tool, text, arguments="[env, version]") == expected


def test_a_shared_folder_gets_what_its_readers_spell_alike(project):
    built(project, "claude", "Fix $ARGUMENTS.", activation="auto")
    assert built(project, "claude, cursor", "Fix $ARGUMENTS.", activation="auto") == f"Fix {WORDS}."


@pytest.mark.parametrize(("activation", "other"), [("auto", ".agents"), ("manual", ".codex")])
def test_claude_keeps_its_spelling_with_the_default_targets(project, activation, other):
    project.skill("a", body="Fix $ARGUMENTS for $1.50: !`ls`", activation=activation)
    assert "command-in-words" not in codes(project.run("build", "--json").json)
    assert body(project, PLACES["claude"]) == r"Fix $ARGUMENTS for \$1.50: !`ls`"
    assert body(project, f"{other}/skills/a/SKILL.md").startswith(
        f"Fix {WORDS} for $1.50: (run `ls`"
    )


@pytest.mark.parametrize("others", ["cursor", "copilot", "codex, opencode"])
def test_a_build_says_once_that_claude_loses_commands(project, others):
    project.write({"skillc.yaml": f"targets: [claude, {others}]"})
    project.skill("a", body="See !`ls`").skill("b", body="See !`pwd`")
    for edit in ("One.", "Two."):  # the second build takes both from the cache
        project.skill("c", body=edit)
        assert codes(project.run("build", "--json").json).count("command-in-words") == 1
    assert body(project, PLACES["claude"]).startswith("See (run `ls`")
    project.skill("a", body="See !`ls`", targets="[claude]").build()
    assert body(project, PLACES["claude"]) == "See !`ls`"


def test_prices_and_fields_are_no_arguments(project):
    text = "Pay $ARGUMENTS $1.50 or $5, then `awk '{print $1}'`.\n\n```sh\nf() { echo $2; }\n```"
    assert built(project, "gemini", text) == text.replace("$ARGUMENTS", "{{args}}")
    assert r"\$1.50" in built(project, "claude", text)
    assert r"{print \$1}" in body(project, PLACES["claude"])
    whole = ".agents/skill-files/a/SKILL.md"
    assert built(project, "opencode", text) == f"Read `{whole}` and follow it."
    assert body(project, whole) == text.replace("$ARGUMENTS", WORDS)


def test_samples_stay_as_typed(project):
    text = 'Write:\n\n```md\nFix $ARGUMENTS\n!`ls`\n```\n\nOr `f"{skill_dir}/x"`, for $5.'
    assert built(project, "codex", text, activation="auto") == text


@pytest.mark.parametrize("tool", ["gemini", "opencode"])
def test_arguments_never_become_shell_code(project, tool):
    text = built(project, tool, 'See !`grep "$ARGUMENTS" x`, wow!$ARGUMENTS')
    assert "!{" not in text and "!`" not in text and "(run `grep" in text


@pytest.mark.parametrize(("tool", "text"), [("gemini", "!`ls` !{ls}"), ("opencode", "Hi!`ls`")])
def test_nothing_runs_that_the_source_did_not_mark(project, tool, text):
    assert built(project, tool, text).startswith("Read `")


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            ".gemini/commands/a.toml",
            'description = "A"\nprompt = "Do {{args}} !{ls} @{docs/a.md}, not !`rm` $ARGUMENTS"',
            r"Do $ARGUMENTS !`ls` @docs/a.md, not ! `rm` \$ARGUMENTS",
        ),
        (
            ".gemini/commands/a.toml",
            'description = "A"\nprompt = "!{grep {{args}} x}"',
            "(run `grep $ARGUMENTS x` now, and use its output here)",
        ),
        (".opencode/commands/a.md", "Run d.sh $1 $2", "Run d.sh $ARGUMENTS[0] $ARGUMENTS[1]"),
        (GEMINI, 'prompt = "Do !{echo $0 $ARGUMENTS}"', r"Do !`echo \$0 \$ARGUMENTS`"),
        (GEMINI, 'prompt = "Do !@{a b}"', "Do ! `a b` (read this file)"),
        (GEMINI, 'prompt = "Do @{a !`b` c}"', "Do `` a ! `b` c `` (read this file)"),
        (PLACES["opencode"], "Do !`echo $0`", r"Do !`echo \$0`"),
        (PLACES["opencode"], "Do\n\n```!\nls\n```", "Do\n\n``` !\nls\n```"),
        (".cursor/commands/a.md", "Do !`a\nb` ```!ls```", "Do ! `a\nb` ``` !ls```"),
        (".github/prompts/a.prompt.md", "Ship ${input:env:where}", "Ship $env"),
        (".github/prompts/a.prompt.md", "Ship ${input:env}_old", "Ship $ARGUMENTS[0]_old"),
    ],
)
def test_a_source_in_place_has_its_own_tools_spelling(project, path, text, expected):
    folder = path.rpartition("/")[0]
    project.write({"skillc.yaml": f"targets: [claude]\nsources: [{folder}]", "docs/a.md": ""})
    project.write({path: text}).build()
    [copy] = project.tree(".claude")
    keys, written = frontmatter(project.read(f".claude/{copy}"))
    assert written == expected
    assert "$" not in keys["description"] or "echo" in text
    assert project.read(path) == text


@pytest.mark.parametrize(
    ("tool", "text", "source"),
    [
        ("gemini", 'description = "A"\nprompt = "Do {{args}} !{ls}"', "Do $ARGUMENTS !`ls`"),
        ("opencode", "---\ndescription: A\n---\nDo $1 $2", "Do $ARGUMENTS[0] $ARGUMENTS[1]"),
    ],
)
def test_an_imported_command_comes_back_as_it_was(project, tool, text, source):
    project.write({"skillc.yaml": f"targets: [{tool}]", PLACES[tool]: text})
    before = body(project, PLACES[tool])
    assert codes(project.run("import", "--json").json) == []
    project.build()
    assert body(project, "skill-src/a/SKILL.md") == source
    assert body(project, PLACES[tool]) == before


def test_an_edit_beside_a_translated_line_is_carried_back(project):
    built(project, "codex", "Fix $ARGUMENTS.\n\nOld line.")
    project.write({PLACES["codex"]: project.read(PLACES["codex"]).replace("Old", "New")})
    assert project.run("import").status == 0
    assert body(project, "skill-src/a/SKILL.md") == "Fix $ARGUMENTS.\n\nNew line."


def test_a_mention_follows_its_file(project):
    assert built(project, "gemini", "See @docs/new.md") == "See @docs/new.md"
    project.write({"docs/new.md": ""}).build()
    assert body(project, PLACES["gemini"]) == "See @{docs/new.md}"


def test_a_plugins_files_travel_with_its_skill(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    text = "Run ${CLAUDE_PLUGIN_ROOT}/bin/post.sh and ${CLAUDE_SKILL_DIR}/own.sh."
    files = {"mail/bin/post.sh": "post", "mail/bin/other.sh": "", "mail/skills/a/own.sh": ""}
    Project(tmp_path / "team").write(
        files | {"mail/skills/a/SKILL.md": skill_md(body=text)}
    ).commit()
    project.write({"skillc.yaml": "targets: [claude, codex]"})
    assert project.run("add", "../team").status == 0
    project.build()
    for tool, folder in (("claude", "${CLAUDE_SKILL_DIR}"), ("codex", ".agents/skills/a")):
        expected = f"Run {folder}/plugin/bin/post.sh and {folder}/own.sh."
        assert body(project, PLACES[tool]) == expected
    assert project.tree(".agents/skills/a/plugin") == {"bin/post.sh": b"post"}


@pytest.mark.parametrize(
    ("approved", "expected"),
    [
        ("bin/post.sh:*", "plugin/bin/post.sh:*"),
        ("bin/*", "plugin/bin/*"),
        ("skills/a/*", "*"),
        ("docs/a.md", "plugin/docs/a.md"),
    ],
)
def test_a_plugins_approvals_follow_its_files(project, approved, expected):
    root = "${CLAUDE_PLUGIN_ROOT}"
    text = f"Run {root}/bin/post.sh and {root}/skills/a/own.sh on {root}/docs."
    source = f"---\ndescription: Posts.\nallowed-tools: Bash({root}/{approved})\n---\n{text}\n"
    project.write({"skillc.yaml": "sources: [skills]\ntargets: [claude]"})
    project.write({"bin/post.sh": "", "docs/a.md": "", "skills/a/own.sh": ""})
    project.write({"skills/a/SKILL.md": source}).build()
    assert f"Bash(${{CLAUDE_SKILL_DIR}}/{expected})" in project.read(PLACES["claude"])


def test_another_tools_placeholder_in_a_command_is_no_argument(project):
    assert (
        built(project, "claude", "Do {{args}} !`echo {{args}}`") == "Do $ARGUMENTS !`echo {{args}}`"
    )


@pytest.mark.parametrize(
    ("own", "text", "found"),
    [
        ("gemini", "!{" * 30_000, 0),
        ("gemini", "!{" * 3000 + "}" * 3000, 1),
        ("source", "@" + "." * 60_000, 0),
        ("source", "awk " * 30_000, 0),
        ("source", "awk '$1' " * 20_000, 20_000),
    ],
    ids=["open", "nested", "dots", "awk", "fields"],
)
def test_odd_texts_are_parsed_quickly(own, text, found):
    started = time.process_time()
    assert len(parse(text, spelling(own), Setting(is_command=True))) == found
    assert time.process_time() - started < 2


def test_a_plugin_brings_no_outputs_and_nothing_private(project):
    named = (".claude", ".agents", ".env", ".git/config", "private", "../outside", "docs")
    text = " ".join("${CLAUDE_PLUGIN_ROOT}/" + one for one in named)
    project.write({"skillc.yaml": "sources: [skills]", ".gitignore": "private/\n.env"})
    project.write({".env": "", "private/a": "", "docs/a.md": "A"})
    project.write({"skills/a/SKILL.md": skill_md(body=text)}).commit()
    for _ in range(2):
        project.build()
        assert project.tree(".claude/skills/a/plugin") == {"docs/a.md": b"A"}
