"""Placeholders beside other text, and texts that were written for an older or another home."""

import pytest

from tests.backends.test_spelling import GEMINI, PLACES, WORDS, body, built
from tests.support import codes, skill_md


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        ("claude", r"修复$ARGUMENTS的$0和$env的，\$1美元"),
        ("gemini", "修复{{args}}的<argument 1>和<argument 1, env>的，$1美元"),
    ],
)
def test_chinese_needs_no_space_after_a_placeholder(project, tool, expected):
    assert built(project, tool, "修复$ARGUMENTS的$0和$env的，$1美元", arguments="[env]") == expected


@pytest.mark.parametrize(
    ("tool", "hint", "expected"),
    [
        ("claude", '"[from] <to>"', "Copy $ARGUMENTS[0] to $ARGUMENTS[1]"),
        ("opencode", '"[from] <to>"', "Copy $1 to $2"),
        ("codex", '"[from] <to>"', "Copy <argument 1> to <argument 2>"),
        ("claude", '"[mode] [from] [to]"', "Copy $1 to $2"),
        ("codex", '"now [from] [to]"', "Copy <argument 2> to <argument 3>"),
    ],
)
def test_a_hint_shows_that_a_text_counts_from_one(project, tool, hint, expected):
    assert built(project, tool, "Copy $1 to $2", **{"argument-hint": hint}) == expected


@pytest.mark.parametrize(
    ("text", "claude", "codex"),
    [
        ("Do {{args}}_x {{args}}[0]", f"Do {WORDS}_x {WORDS}[0]", f"Do {WORDS}_x {WORDS}[0]"),
        (r"Do \$1 \$ARGUMENTS \\$1", r"Do \$1 \$ARGUMENTS \\$1", r"Do \$1 \$ARGUMENTS \\$1"),
    ],
)
def test_a_gemini_command_keeps_its_meaning(project, text, claude, codex):
    project.write({"skillc.yaml": "targets: [gemini]"})
    project.write({GEMINI: f"description = 'A'\nprompt = '{text}'"})
    assert codes(project.run("import", "--json").json) == []
    project.build()
    assert body(project, GEMINI) == text
    for tool, expected in (("claude", claude), ("codex", codex)):
        project.write({"skillc.yaml": f"targets: [{tool}]"}).build()
        assert body(project, PLACES[tool]) == expected


def test_a_skill_copied_out_of_its_plugin_finds_its_own_files(project):
    named = ("bin/run.sh", "skills/a/bin", "skills/b/bin/run.sh", "gone.sh")
    paths = ["${CLAUDE_PLUGIN_ROOT}/" + one for one in named]
    project.write({"skill-src/a/bin/run.sh": ""})
    own = [".agents/skills/a/bin/run.sh", ".agents/skills/a/bin"]
    assert built(project, "codex", " ".join(paths)).split() == own + paths[2:]


@pytest.mark.parametrize("text", ["Copy $1", "Run ${CLAUDE_PLUGIN_ROOT}/run.sh"])
def test_such_a_skill_can_be_imported(project, text):
    keys = {"name": "a", "argument-hint": "[file]"}
    project.write({"skillc.yaml": "targets: [claude]", ".claude/skills/a/run.sh": ""})
    project.write({PLACES["claude"]: skill_md(body=text, **keys)})
    assert codes(project.run("import", "--json").json) == []
    project.build()
    assert body(project, "skill-src/a/SKILL.md") == text
