"""What an import must mind besides the files themselves: who names them, and who may see them."""

import pytest

from tests.importing.test_import import holders, imported
from tests.support import codes, skill_md

ALWAYS = "---\nalwaysApply: true\n---\n{}\n"


def places(report, code):
    return [(one["path"], one["line"]) for one in report["diagnostics"] if one["code"] == code]


def test_a_skill_still_finds_its_script(project):
    body = "Run `python .cursor/skills/a/run.py`, not ~/.cursor/skills/a/run.py."
    project.write({".cursor/skills/a/SKILL.md": skill_md(body=body), ".cursor/skills/a/run.py": ""})
    assert imported(project)["diagnostics"] == []
    assert "`python .agents/skills/a/run.py`, not ~/.cursor/" in project.read(
        "skill-src/a/SKILL.md"
    )


def test_a_path_that_stays_is_kept(project):
    text = skill_md(body="Run .claude/skills/a/run.py.")
    imported(project.write({".claude/skills/a/SKILL.md": text, ".claude/skills/a/run.py": ""}))
    assert project.read("skill-src/a/SKILL.md") == text


def test_texts_that_name_a_removed_original(project):
    project.write(
        {
            "CLAUDE.md": "Ours.\nSee .cursor/rules/a.mdc.\n",
            ".cursor/rules/a.mdc": ALWAYS.format("A."),
            ".cursor/rules/b.mdc": ALWAYS.format("See [a](mdc:.cursor/rules/a.mdc)."),
            ".cursor/rules/c.mdc": ALWAYS.format("See @a.mdc, and not b.mdc."),
            ".github/prompts/d.prompt.md": "---\ntools: [x]\n---\n[A](../../.cursor/rules/a.mdc)\n",
        }
    )
    assert sorted(places(imported(project, ".cursor", ".github"), "stale-path")) == [
        (".github/prompts/d.prompt.md", 4),
        ("CLAUDE.md", 2),
        ("skill-src/c/SKILL.md", 7),
    ]
    assert "See [a](../a/SKILL.md)." in project.read("skill-src/b/SKILL.md")


def test_a_rule_that_pulls_in_a_file_from_its_own_folder_is_left_alone(project):
    project.write(
        {
            ".claude/rules/a.md": "Follow @../../docs/a.md.\n",
            ".claude/rules/b.md": "Type `@../../docs/a.md`, or @./absent.md.\n",
            "docs/a.md": "A.\n",
        }
    )
    report = imported(project)
    assert places(report, "not-carried") == [(".claude/rules/a.md", 1)]
    assert [one["name"] for one in report["imported"]] == ["b"]


def test_what_git_ignores_is_shared_only_when_named(project):
    project.write(
        {
            ".gitignore": ".cursor/rules/mine.mdc\n.cursor/rules/copy.mdc\n.windsurf/\n",
            ".cursor/rules/mine.mdc": ALWAYS.format("Private."),
            ".cursor/rules/copy.mdc": ALWAYS.format("Shared."),
            ".claude/rules/copy.md": "Shared.\n",
            ".claude/skills/diary/SKILL.md": skill_md(body="Private."),
            ".windsurf/rules/all.md": "The whole folder is ignored.\n",
        }
    ).git("init")
    project.write({".git/info/exclude": "diary/\n"})
    assert sorted(one["name"] for one in imported(project)["imported"]) == ["copy"]
    assert holders(project, "Private.") == [
        ".claude/skills/diary/SKILL.md",
        ".cursor/rules/mine.mdc",
    ]
    assert holders(project, "whole folder") == [".windsurf/rules/all.md"]
    assert codes(imported(project, ".cursor/rules/mine.mdc")) == ["now-shared"]
    assert "Private." in project.read("skill-src/mine/SKILL.md")


def test_a_file_added_to_a_generated_skill_is_reported(project):
    project.skill("a").build()
    project.write({".claude/skills/a/notes/new.md": "New.\n", ".claude/skills/a/.env": "A=1\n"})
    report = project.run("import", "--json").json
    assert codes(report) == ["not-carried"]
    assert report["diagnostics"][0]["help"] == "move it beside skill-src/a/SKILL.md"


def test_started_below_the_top_it_says_where_it_looked(project):
    project.write({".git": "", ".cursorrules": "A.\n", "src/a.py": ""})
    assert "top of the repository" in project.run("import", at="src").out
    assert "top of the repository" not in project.run("import").out


def test_a_rulesync_rule_that_says_it_is_not_always_on(project):
    header = "---\ndescription: For queries.\ncursor: {alwaysApply: false}\n---\n"
    report = imported(project.write({".rulesync/rules/db.md": f"{header}Index it.\n"}))
    assert [one["activation"] for one in report["imported"]] == ["auto"]


def test_what_nobody_meant_as_a_rule_is_passed_over_in_silence(project):
    names = ["plan.prompt.md", "triage.txt", "README.md", "misnamed.md"]
    project.write({f".github/prompts/{name}": "List the steps.\n" for name in names})
    report = project.run("import", "--json").json
    assert [one["path"] for one in report["diagnostics"]] == [".github/prompts/misnamed.md"]
    named = project.run("import", ".github/prompts/triage.txt")
    assert "reads only `.prompt.md` files" in named.text


@pytest.mark.links
@pytest.mark.parametrize("other", ["triage.txt", "README.md", "schema.json"])
def test_a_link_that_leads_to_other_files_too_is_kept(project, other):
    project.write({"prompts/plan.prompt.md": "List the steps.\n", f"prompts/{other}": "Ours.\n"})
    (project.root / ".github").mkdir()
    (project.root / ".github/prompts").symlink_to("../prompts")
    assert project.run("import", ".github/prompts").status == 0
    project.build()
    assert project.exists("skill-src/plan/SKILL.md")
    assert project.read(f".github/prompts/{other}") == "Ours.\n"


def test_a_rule_with_its_ending_in_capitals_is_switched_on_only_by_name(project):
    project.write({".cursor/rules/old.MDC": "---\nalwaysApply: true\n---\nBe kind.\n"})
    report = project.run("import", "--json").json
    assert (report["imported"], codes(report)) == ([], ["ignored-by-tool"])
    assert project.run("import", ".cursor/rules/old.MDC").status == 0
    assert project.exists("skill-src/old/SKILL.md")
