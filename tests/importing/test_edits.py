import pytest

from tests.support import codes, skill_md

OUTPUT, SOURCE = ".claude/skills/a/SKILL.md", "skill-src/a/SKILL.md"
NOTES = "skill-src/a/notes.md"


def edit(project, path, old, new):
    assert old in project.read(path)
    project.write({path: project.read(path).replace(old, new)})


def brought_back(project, *paths):
    assert project.refused() == ["edited-output"]
    run = project.run("import", "--json", *paths)
    assert [one["carried"] for one in run.json["edits"]] == [True], run.text
    project.build()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_edited_lines_of_the_source_change(project, newline):
    text = skill_md(
        "Use it.\n# A comment",
        "Run {{ tool }}.\n\nOld line.\n\nSee [docs](../../docs/a.md).",
        variables="{tool: uv}",
        triggers="[ship it]",
        forbidden="[Guess.]",
    ).replace("\n", newline)
    project.write({SOURCE: text, "docs/a.md": ""}).build()
    edit(project, OUTPUT, "Old line.", "New line.")
    edit(project, OUTPUT, "Use it.", "Use it often.")
    brought_back(project, OUTPUT)
    assert project.read(SOURCE) == text.replace("Old", "New").replace("Use it.", "Use it often.")
    assert "New line." in project.read(".agents/skills/a/SKILL.md")


def test_an_added_line_a_key_and_an_asset(project):
    project.skill("a").write({"skill-src/a/notes.txt": "old"}).build()
    project.write({".agents/skills/a/notes.txt": "new"})
    brought_back(project)
    assert project.read("skill-src/a/notes.txt") == "new"
    edit(project, OUTPUT, "name: a\n", "name: a\nmodel: opus\n")
    edit(project, OUTPUT, "work.\n", "work.\n\nAnd more.\n")
    brought_back(project, ".claude/skills/a")
    assert project.read(SOURCE) == skill_md(body="Do the work.\n\nAnd more.", model="opus")


def test_the_globs_of_a_rule(project):
    project.skill("a", globs="['*.go', '!gen.go']").build()
    edit(project, ".cursor/rules/a.mdc", "globs: **/*.go", "globs: **/*.go, go.mod")
    brought_back(project)
    assert '"/go.mod"' in project.read(".claude/rules/a.md")
    assert "!gen.go" in project.read(SOURCE)


def test_a_section_of_a_shared_file(project):
    project.skill("a", activation="always").write({"AGENTS.md": "Ours.\n"}).build()
    edit(project, "AGENTS.md", "Do the work.", "Do it well.")
    brought_back(project, "AGENTS.md")
    edit(project, SOURCE, "Do it well.", "Do it better.")
    project.build()
    assert project.read("AGENTS.md").startswith("Ours.\n")


def test_another_form_shows_the_diff(project, snapshot):
    project.write({"skill-src/a.yaml": "description: Use it.\nsteps: [Begin.]\n"}).build()
    edit(project, OUTPUT, "Begin.", "Start.")
    run = project.run("import", OUTPUT)
    assert (run.status, run.text) == (1, snapshot)


@pytest.mark.parametrize(
    "changes",
    [
        [(OUTPUT, "Guess.", "Assume.")],
        [(OUTPUT, "name: a", "name: b")],
        [(OUTPUT, "the work", "this"), (SOURCE, "a test", "one")],
        [(OUTPUT, "the work", "this"), (".agents/skills/a/SKILL.md", "the work", "that")],
    ],
)
def test_what_cannot_be_brought_back_changes_nothing(project, changes):
    project.skill("a", forbidden="[Guess.]").build()
    for change in changes:
        edit(project, *change)
    before = project.tree()
    assert set(codes(project.run("import", "--json").json)) == {"edit-not-carried"}
    assert project.tree() == before
    assert "edited-output" in project.refused()


def test_a_source_keeps_its_mixed_line_endings(project):
    text = skill_md(body="First.\nPasted.\r\nLast.")
    project.write({SOURCE: text}).build()
    edit(project, OUTPUT, "First.\n", "First.\nSecond.\n")
    brought_back(project)
    assert project.read(SOURCE) == text.replace("First.\n", "First.\nSecond.\n")


@pytest.mark.parametrize(
    ("activation", "output", "source", "added", "expected"),
    [
        ("auto", OUTPUT, SOURCE, "../../../docs/a.md", "../../docs/a.md"),
        ("auto", OUTPUT, SOURCE, "../b/SKILL.md", "../b/SKILL.md"),
        ("auto", OUTPUT, SOURCE, "notes.md", "notes.md"),
        ("auto", ".claude/skills/a/notes.md", NOTES, "../../../docs/a.md", "../../docs/a.md"),
        ("auto", ".claude/skills/a/notes.md", NOTES, "SKILL.md", "SKILL.md"),
        ("always", "AGENTS.md", SOURCE, "docs/a.md", "../../docs/a.md"),
    ],
)
def test_an_added_link_still_leads_to_its_file(
    project, activation, output, source, added, expected
):
    project.skill("a", activation=activation).skill("b")
    project.write({NOTES: "Do the work.\n", "docs/a.md": "", "AGENTS.md": "Ours.\n"}).build()
    edit(project, output, "Do the work.", f"Do [the work]({added}).")
    brought_back(project)
    assert f"Do [the work]({expected})." in project.read(source)
    assert f"Do [the work]({added})." in project.read(output)
