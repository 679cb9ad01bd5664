"""Every chosen tool sees every text, once where a layout allows it, in the fewest files."""

import random
import tomllib

import pytest

from skillc.backends.registry import main_names, shipped_names, shipped_tool
from tests.support import SIXTEEN, Project, codes, compiled, outputs

INDEX = ".agents/skills-index.md"


def placed(project, targets, **keys):
    project.write({"skillc.yaml": f"targets: {targets}"}).skill(
        "x", body="THE BODY", **keys
    ).build()
    return sorted(path for path, data in outputs(project).items() if b"THE BODY" in data)


@pytest.mark.parametrize(
    ("targets", "folders"),
    [
        ("[claude, codex, copilot, cursor, gemini]", [".agents", ".claude"]),
        ("[claude-code, cursor, github-copilot, continue]", [".claude"]),
        ("[codex, cursor, gemini-cli]", [".agents"]),
        ("[continue]", [".continue"]),
        (SIXTEEN, [".agents", ".claude", ".kiro", ".trae"]),
    ],
)
def test_on_demand_skills_take_the_fewest_folders(project, targets, folders):
    assert placed(project, targets) == [f"{folder}/skills/x/SKILL.md" for folder in folders]


@pytest.mark.parametrize("tool", main_names())
def test_each_tool_alone_gets_all_four_activations_natively(project, snapshot, tool):
    project.write({"skillc.yaml": f"targets: [{tool}]"}).skill("on-demand")
    project.skill("by-glob", 'Say "a: b".', globs="['**/*.{ts,tsx}', 'docs/**']")
    project.skill("always", activation="always").skill("manual", activation="manual").build()
    files = {
        path: data.decode() for path, data in sorted(outputs(project).items()) if path != INDEX
    }
    assert "".join(f"==> {path}\n{text}" for path, text in files.items()) == snapshot


def test_random_choices_of_tools_all_get_every_text(tmp_path):
    rng = random.Random(4)
    for number, size in enumerate([2, 3, 3, 5, 8, 20, len(shipped_names())]):
        names = rng.sample(main_names() if size < 10 else shipped_names(), size)
        project = Project(tmp_path / str(number)).write(
            {"skillc.yaml": f"targets: [{', '.join(names)}]"}
        )
        kinds = {"auto": {}, "always": {}, "manual": {}, "files": {"globs": "'*.py'"}}
        for kind, keys in kinds.items():
            project.skill(kind, body=f"BODY-{kind}", activation=kind, **keys)
        assert "out-of-reach" not in codes(project.build())
        tree = project.tree()
        for tool in map(shipped_tool, names):
            mine = b"".join(
                data for path, data in tree.items() if path.startswith(tuple(tool.project.places()))
            )
            assert all(f"BODY-{kind}".encode() in mine for kind in kinds), (names, tool.name)
    assert len(shipped_names()) >= 80


def test_always_on_text_goes_once_beside_a_persons_file(project):
    project.write({"AGENTS.md": "Mine.\n"})
    assert placed(project, SIXTEEN, activation="always") == [
        ".agents/aider.md",
        ".github/copilot-instructions.md",
        ".trae/rules/x.md",
        "AGENTS.md",
    ]
    assert not project.exists("CLAUDE.md")


@pytest.mark.parametrize(
    ("claude_md", "paths"),
    [("Mine.", [".claude/CLAUDE.md", "AGENTS.md"]), ("See @AGENTS.md", ["AGENTS.md"])],
)
def test_a_persons_claude_md_hides_agents_md(project, claude_md, paths):
    project.write({"CLAUDE.md": claude_md})
    found = placed(project, "[claude, codex, copilot]", activation="always")
    assert found == sorted([*paths, ".github/copilot-instructions.md"])


def test_no_new_file_hides_a_persons(project):
    project.write({"CLAUDE.md": "Mine.", ".roorules": "Mine too."})
    assert placed(project, "[opencode]", activation="always") == ["CLAUDE.md"]
    assert placed(project, "[roo]", activation="always") == ["AGENTS.md"]
    assert placed(project, "[opencode, codex]", activation="always") == ["AGENTS.md"]
    assert "Also read `CLAUDE.md`" in project.read("AGENTS.md")
    assert codes(project.build()) == ["hidden-file"]


def test_an_uncommitted_file_changes_nothing_but_is_named(project):
    project.write({"CLAUDE.local.md": "Personal."})
    assert placed(project, "[claude, codex]", activation="always") == ["AGENTS.md"]
    assert codes(project.build()) == ["hidden-file"]


def test_a_rules_file_in_the_way_of_a_folder(project):
    project.write({".clinerules": "Old style."})
    assert placed(project, "[cline]", globs="'*.py'") == [".cline/rules/x.md"]


@pytest.mark.parametrize("keys", [{"activation": "manual"}, {"risk_level": 3}])
def test_a_manual_skill_stays_out_of_folders_that_would_list_it(project, keys):
    paths = placed(project, SIXTEEN, **keys)
    assert not [path for path in paths if path.startswith((".agents/skills/", ".claude/skills/"))]
    assert "allow_implicit_invocation: false" in project.read(".codex/skills/x/agents/openai.yaml")
    assert project.read(INDEX) == ""


def test_where_that_cannot_be_done_the_description_says_so(project):
    assert placed(project, "[amp]", activation="manual") == [".agents/skills/x/SKILL.md"]
    assert compiled(project, "x", ".agents/skills")[0]["description"].startswith(
        "Use only when the user asks"
    )


def test_an_authors_openai_yaml_gets_only_the_one_key(project):
    own = "# ours\ninterface:\n  display_name: X\npolicy:\n  other: 1\n"
    placed(project.write({"skill-src/x/agents/openai.yaml": own}), "[codex]", activation="manual")
    expected = own + "  allow_implicit_invocation: false\n"
    assert project.read(".agents/skills/x/agents/openai.yaml") == expected


def test_a_skill_for_one_tool_avoids_shared_folders(project):
    project.skill("x", targets="[cursor]").build()
    assert sorted(outputs(project)) == [INDEX, ".cursor/skills/x/SKILL.md"]


def test_assets_stay_reachable_from_a_rule(project):
    project.write({"skillc.yaml": "targets: [cursor]", "skill-src/x/scripts/go.sh": "go"})
    project.skill("x", body="Run [it](scripts/go.sh).", globs="'*.py'").build()
    assert project.read(".agents/skill-files/x/scripts/go.sh") == "go"
    assert "[it](../../.agents/skill-files/x/scripts/go.sh)" in project.read(".cursor/rules/x.mdc")


@pytest.mark.parametrize(
    "body", ['a """ b """"', "back\\slash \\n", 'ends with "', "bell \x07 del \x7f", "'''"]
)
def test_text_stays_text_in_toml(project, body):
    project.write({"skillc.yaml": "targets: [gemini]"}).skill(
        "x", 'Say "hi" \\', body, activation="manual"
    ).build()
    assert tomllib.loads(project.read(".gemini/commands/x.toml")) == {
        "description": 'Say "hi" \\',
        "prompt": body + "\n",
    }
