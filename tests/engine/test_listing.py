"""`listing`: a library that is over a tool's budget, behind index skills."""

import os
import re

import pytest

from tests.support import skill_md

TOPICS = {
    "docker": "Run containers and images",
    "sql": "Query database tables",
    "react": "Render browser components",
}
FILLER = " It is slow and careful." * 30
SHELF = ".agents/skill-files"


def fill(project, folder="skill-src", suffix=""):
    """Twelve skills, which are too long for Claude Code and no trouble to Codex."""
    for topic, text in TOPICS.items():
        for part in ("alpha", "beta", "gamma", "delta"):
            path = f"{folder}/{topic}-{part}{suffix}/SKILL.md"
            project.write({path: skill_md(f"{text}.{FILLER}", f"The {topic} {part} text.")})
    return project


@pytest.fixture
def library(project):
    return fill(project).write({"skillc.yaml": "targets: [claude, codex]\nlisting: true\n"})


def codes(run):
    assert run.status == 0, run.text
    return {one["code"]: one for one in run.json["diagnostics"]}


def built(project, *args):
    return codes(project.run("build", "--json", *args))


def linked(file):
    links = re.findall(r"\]\(([^)]+)\)", file.read_text())
    return [(file.parent / link).resolve(strict=True) for link in links]


def reached(folder):
    """By index: the skills that are one more read away."""
    indexes = sorted(folder.glob("skills-*/SKILL.md"))
    return {one.parent.name: [to.parent.name for to in linked(one)] for one in indexes}


def test_the_warning_offers_it_and_names_the_largest(library):
    library.write({"skillc.yaml": "targets: [claude]\n"}).skill("long", "Word. " * 160)
    found = built(library)["listing-budget"]
    assert "`listing: true`" in found["help"]
    assert "`long` (959)" in found["notes"][0]


def test_a_library_that_fits_is_unchanged(library):
    library.write({"skillc.yaml": "targets: [codex, gemini]\n"})
    built(library)
    library.write({"skillc.yaml": "targets: [codex, gemini]\nlisting: true\n"})
    assert library.run("build", "--check").status == 0


def test_only_the_tool_without_room_gets_indexes(library):
    assert set(built(library)) == {"shelved"}
    groups = reached(library.root / ".claude/skills")
    assert list(groups) == sorted(os.listdir(library.root / ".claude/skills"))
    assert groups["skills-sql"] == ["sql-alpha", "sql-beta", "sql-delta", "sql-gamma"]
    assert sum(map(len, groups.values())) == 12
    assert "database" in library.read(".claude/skills/skills-sql/SKILL.md").split("---")[1]
    assert len(os.listdir(library.root / ".agents/skills")) == 12
    library.write({"skillc.yaml": "targets: [claude, codex]\nlisting: false\n"})
    assert "listing-budget" in built(library)
    assert not library.exists(SHELF) and not reached(library.root / ".claude/skills")


def test_tools_that_share_a_folder_get_equal_indexes(library):
    config = "targets: [claude, copilot, codex]\nsources: [skill-src, more]\nlisting: true\n"
    library.write({"skillc.yaml": config, "more/extra/SKILL.md": skill_md()})
    assert set(built(library)) == {"shelved"}
    assert library.tree(".claude/skills") == library.tree(".agents/skills")
    assert "skills-sql" in reached(library.root / ".agents/skills")


def test_links_and_files_work_both_ways(library):
    library.write({"skillc.yaml": "targets: [claude]\nlisting: {keep: ['tag:daily', typo]}\n"})
    library.skill("daily", tags="[daily]", requires="[sql-alpha]").skill("cmd", activation="manual")
    body = "See [it](../daily/SKILL.md) and [notes](notes.md), for $ARGUMENTS."
    library.skill("notes", "Costs $1.", body, context="fork")
    library.write({"skill-src/notes/notes.md": "Notes.\n"})
    found = built(library)
    assert "`typo`" in found["unused-pattern"]["message"]
    assert "`context`" in found["dropped-key"]["message"]
    root = library.root.resolve()
    kept, shelved = root / ".claude/skills/daily/SKILL.md", root / SHELF / "notes/SKILL.md"
    assert linked(kept) == [root / SHELF / "sql-alpha/SKILL.md"]
    assert linked(shelved) == [kept, shelved.with_name("notes.md")]
    assert "<the arguments given>" in shelved.read_text()
    assert library.exists(".claude/skills/cmd/SKILL.md")
    assert any(r"Costs \$1." in one.read_text() for one in root.glob(".claude/*/skills-*/*"))


def test_one_more_skill_changes_its_own_index(library):
    built(library)
    library.skill("sql-views", "Query database views.")
    assert set(library.run("build", "--json").json["written"]) == {
        ".agents/skills-index.md",
        ".agents/skills/sql-views/SKILL.md",
        f"{SHELF}/sql-views/SKILL.md",
        ".claude/skills/skills-sql/SKILL.md",
    }


def test_folders_and_tags_come_before_words_and_names_never_clash(library):
    for name in ("one", "two", "three"):
        library.write({f"skill-src/ops/{name}/SKILL.md": skill_md()})
        library.skill(f"bill{name}", tags="[money]")
    library.skill("skills-ops", activation="manual")
    built(library)
    groups = reached(library.root / ".claude/skills")
    assert {"one", "two", "three"} <= set(groups["skills-ops-2"])
    assert {"billone", "billtwo", "billthree"} <= set(groups["skills-money"])


def test_an_index_stays_under_the_size_limit_of_its_readers(library):
    library.write({"skillc.yaml": "targets: [claude, cline]\nlisting: true\n"})
    for number in range(60):
        library.skill(f"sql-{number}", f"Query database tables.{FILLER}")
    built(library)
    texts = [one.read_text() for one in library.root.glob(".claude/skills/*/SKILL.md")]
    assert max(map(len, texts)) <= 7500
    assert sum(text.count("\n- ") for text in texts) == 72


def test_kept_skills_that_do_not_fit_are_reported(library):
    library.write({"skillc.yaml": "targets: [claude]\nlisting: {keep: ['*']}\n"})
    assert "moves no skill that is kept" in built(library)["listing-budget"]["help"]


def test_a_package_has_indexes_of_its_own(library):
    library.write({"skillc.yaml": "targets: [claude]\npackages: [web]\nlisting: true\n"})
    fill(library, "web/skill-src", "-web")
    library.write({"web/skill-src/page/SKILL.md": skill_md(requires="[sql-beta]")})
    assert set(built(library)) == {"shelved"}
    root, web = (reached(library.root / at / ".claude/skills") for at in ("", "web"))
    assert root.keys().isdisjoint(web) and sum(map(len, web.values())) == 13
    [required] = linked(library.root / "web" / SHELF / "page/SKILL.md")
    assert required == library.root.resolve() / SHELF / "sql-beta/SKILL.md"


def test_for_the_user(library, tmp_path):
    home = tmp_path / "own-home"
    home.mkdir()
    run = library.spawn("build", "--user", env={"HOME": str(home), "USERPROFILE": str(home)})
    assert run.status == 0, run.text
    assert sum(map(len, reached(home / ".claude/skills").values())) == 12


def test_match_tests_and_targets_tell_of_the_index(library):
    library.skill("sql-locks", "Find deadlocks.", tests="[find deadlocks]")
    assert set(built(library)) == {"shelved"}
    assert "through the index skills-sql" in library.run("match", "deadlocks").out
    assert "behind an index" in library.run("targets", "claude").out
    assert "behind an index" not in library.run("targets", "codex").out
    library.skill("sql-locks", "Build tools first.", tests="[build tools first]")
    assert "`sql-locks`" in built(library)["index-missed"]["message"]


def test_diff_sees_through_the_indexes(library):
    library.write({"skillc.yaml": "targets: [claude]\nlisting: {keep: [sql-beta]}\n"})
    built(library)
    library.commit()
    library.write({"skillc.yaml": "targets: [claude]\nlisting: true\n"})
    library.skill("sql-alpha", f"{TOPICS['sql']}.{FILLER}", "Another text.")
    out = library.run("diff").out
    assert "`sql-alpha` differs in its text" in out
    assert "`sql-beta` is now behind `skills-sql`" in out
