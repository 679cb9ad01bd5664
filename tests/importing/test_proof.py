"""No tool may lose an item to an import, get it more often, or see it changed."""

import sys

import pytest

from skillc import parallel
from skillc.importing import proof
from tests.importing.test_import import MDC, holders, imported
from tests.support import codes, skill_md

CLIMBS = 'cd "$(dirname "$0")/../../../.."\n'


def left(project, *args):
    """The messages of an import that must change nothing."""
    before = project.tree()
    report = project.run("import", "--json", *args).json
    assert (report["imported"], project.tree()) == ([], before)
    assert set(codes(report)) == {"would-change"}
    return "\n".join(one["message"] for one in report["diagnostics"])


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({".claude/commands/web/go.md": "Deploy."}, "/web:go is now /web-go"),
        ({".gemini/commands/web/go.toml": 'prompt = "Deploy."'}, "/web:go is now /web-go"),
        ({".claude/commands/проверка.md": "Check."}, "/проверка is now /proverka-dbdd"),
        ({".claude/skills/go/SKILL.md": skill_md(name="deploy")}, "/go is now /deploy"),
        ({".github/instructions/a.instructions.md": "Be brief."}, "was always, and is now manual"),
        (
            {".agents/skills/a/SKILL.md": skill_md(**{"disable-model-invocation": "true"})},
            "Codex would see a change: `a` was on demand, and is now manual",
        ),
        (
            {
                ".agents/skills/a/SKILL.md": skill_md(),
                ".claude/skills/a/SKILL.md": skill_md(model="opus"),
            },
            "Copilot would see a change: `a` differs in its keys",
        ),
        (
            {f".claude/skills/a/{path}": skill_md() for path in ("SKILL.md", "inner/SKILL.md")},
            "`a` differs in its files",
        ),
        (
            {".agents/skills/team/a/SKILL.md": skill_md(), ".agents/skills/team/a/go.sh": CLIMBS},
            "has its files at another depth",
        ),
        ({".github/copilot-instructions.md": "Be brief."}, "on github.com"),
        (
            {".cursor/rules/Go_Style.mdc": MDC, "AGENTS.md": "See .cursor/rules/Go_Style.mdc."},
            "AGENTS.md names .cursor/rules/Go_Style.mdc",
        ),
    ],
)
def test_what_would_change_stays_in_place(project, files, reason):
    assert reason in left(project.write(files))


def test_only_the_find_that_harms_is_blamed(project):
    project.write({".claude/commands/web/go.md": "Deploy.", ".claude/commands/ship.md": "Ship."})
    report = imported(project.write({".cursor/rules/go.mdc": MDC}))
    assert sorted(one["name"] for one in report["imported"]) == ["go", "ship"]
    assert project.read(".claude/commands/web/go.md") == "Deploy."


def test_a_tool_that_is_no_target_loses_nothing(project):
    project.write({"skillc.yaml": "targets: [claude]", "AGENTS.md": "Ours.\n"})
    project.write({".gemini/commands/go.toml": 'prompt = "Go."'})
    assert imported(project)["targets_added"] == ["gemini"]
    assert "Go." in project.read(".gemini/commands/go.toml")


def test_no_tool_gets_a_rule_more_often(project):
    # Copilot reads AGENTS.md itself, and again through the import.
    project.write({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": "Ours.\n"})
    project.write({".claude/rules/brief.md": "Be brief.\n"})
    assert "Copilot would get always-on `brief` twice" in left(project)


def test_a_fresh_clone_keeps_what_it_had(project):
    project.write({".gitignore": ".agents/\n.claude/\n", ".github/skills/a/SKILL.md": skill_md()})
    assert "in a fresh clone GitHub Copilot would lack it" in left(project.commit())


def test_a_tracked_file_is_not_lost_for_looking_like_a_secret(project):
    project.write({".github/skills/a/SKILL.md": skill_md(), ".github/skills/a/app.env": "V=1"})
    assert "`a` differs in its files" in left(project.commit())


@pytest.mark.parametrize(
    ("header", "key"), [("", "false"), ("---\ndisable-model-invocation: true\n---\n", "true")]
)
def test_claude_lists_a_command_as_before(project, header, key):
    report = imported(project.write({".claude/commands/ship.md": f"{header}# Ship\n\nPush it.\n"}))
    assert [one["activation"] for one in report["imported"]] == ["manual"]
    [output] = [path for path in holders(project, "Push it.") if path.startswith(".claude/")]
    assert project.read(output).count("disable-model-invocation") == 1
    assert f"disable-model-invocation: {key}\n" in project.read(output)


def test_a_script_is_named_at_its_old_depth(project):
    body = "Run `.github/skills/a/root.sh`."
    project.write({".github/skills/a/SKILL.md": skill_md(body=body)})
    imported(project.write({".github/skills/a/root.sh": CLIMBS}))
    assert "Run `.agents/skills/a/root.sh`." in project.read("skill-src/a/SKILL.md")


def test_a_script_that_a_workflow_runs_stays(project):
    project.write({".github/skills/a/SKILL.md": skill_md(), ".github/skills/a/run.py": ""})
    project.write({".github/workflows/ci.yml": "run: python .github/skills/a/run.py\n"}).commit()
    assert ".github/workflows/ci.yml names .github/skills/a/run.py" in left(project)


def test_a_later_import_minds_what_earlier_sources_name(project):
    project.skill("a", body="See .cursor/rules/Go_Style.mdc.")
    assert "skill-src/a/SKILL.md names" in left(project.write({".cursor/rules/Go_Style.mdc": MDC}))


def test_a_generators_source_wins_over_its_output(project):
    project.write(
        {
            ".rulesync/rules/tone.md": "---\ndescription: Tone\n---\nBe brief.\n",
            ".github/instructions/tone.instructions.md": "---\ndescription: Tone\n---\nBe brief.\n",
            ".rulesync/commands/ship.md": "Ship.\n",
            ".claude/commands/ship.md": "Ship.\n",
        }
    )
    report = imported(project)
    found = {one["name"]: (one["activation"], len(one["from"])) for one in report["imported"]}
    assert found == {"tone": ("always", 2), "ship": ("manual", 2)}
    assert "disable-model-invocation: false" in project.read("skill-src/ship/SKILL.md")


@pytest.mark.parametrize("named", ["../rules", "../rules/a.md"])
@pytest.mark.parametrize(
    ("key", "activation"),
    [
        ("alwaysApply: true", "always"),
        ("trigger: always_on", "always"),
        ("applyTo: '**/*.go'", "files"),
        ("inclusion: manual", "manual"),
        ("paths: ['**/*.go']", "files"),
    ],
)
def test_a_named_rule_keeps_its_activation(project, named, key, activation):
    project.write({"../rules/a.md": f"---\n{key}\n---\nBe brief.\n", "../rules/README.md": "Hi."})
    assert [one["activation"] for one in imported(project, named)["imported"]] == [activation]


def test_named_mdc_files_are_read_in_any_folder(project):
    project.write({".agents/rules/go.mdc": MDC})
    assert codes(project.run("import", "--json").json) == ["ignored-by-tool"]
    report = imported(project, ".agents/rules")
    assert ([one["activation"] for one in report["imported"]], report["owned"]) == (["files"], [])


def test_warnings_of_one_cause_are_one(project, snapshot):
    project.write({f".agents/rules/r{number}.mdc": MDC for number in range(9)})
    assert project.run("import").err == snapshot
    assert len(project.run("import", "--json").json["diagnostics"]) == 9


def test_a_second_process_objects_as_the_first_would(project, monkeypatch):
    project.write({".claude/commands/web/go.md": "Deploy.", ".claude/commands/ship.md": "Ship."})
    project.write({".cursor/rules/go.mdc": MDC, ".claude/skills/a/SKILL.md": skill_md()})
    alone = project.run("import", "--dry-run", "--json")
    assert alone.json["imported"] and "would-change" in codes(alone.json)
    monkeypatch.setattr(proof, "_MANY_FINDS", 1)
    monkeypatch.setattr(parallel, "may_fork", sys.platform == "linux")
    assert project.run("import", "--dry-run", "--json") == alone


@pytest.mark.parametrize("named", [(), (".claude/skills/a",)])
def test_a_link_that_a_checkout_made_a_file_of_stays(project, named):
    files = {"SKILL.md": skill_md(), "guide.md": "Read me.", "docs/guide.md": "../guide.md"}
    project.write({f".claude/skills/a/{name}": text for name, text in files.items()})
    report = project.commit().run("import", "--json", *named).json
    assert (report["imported"], codes(report)) == ([], ["would-change"])
