"""Globs that mean something else in the tool whose rule has them."""

import pytest

from tests.support import codes, frontmatter

QWEN = "---\npaths: ['**/*.go', '!vendor/**']\n---\nUse gofmt.\n"


@pytest.fixture
def project(project):
    return project.write({"skill-src/.gitkeep": ""})


def cursor_rule(globs):
    return {".cursor/rules/a.mdc": f"---\nglobs: {globs}\n---\nUse hooks.\n"}


@pytest.mark.parametrize(
    ("globs", "expected"),
    [("*.tsx", ["root-only-glob"]), ("**/*.tsx", []), ("*.tsx,**/*.tsx", []), ("go.mod", [])],
)
def test_a_glob_for_the_top_folder_alone_is_named(project, globs, expected):
    project.write(
        {"skillc.yaml": "sources: [skill-src, .cursor/rules]\ntargets: [claude, cursor]\n"}
    )
    assert codes(project.write(cursor_rule(globs)).build()) == expected
    assert codes(project.run("import", "--json").json) == expected


@pytest.mark.parametrize(("tool", "folder"), [("qwen", ".qwen/rules"), ("cline", ".clinerules")])
def test_import_mends_a_negation_that_matches_nearly_every_file(project, tool, folder):
    project.write({"skillc.yaml": f"sources: [skill-src, {folder}]\ntargets: [{tool}]\n"})
    assert codes(project.write({f"{folder}/go.md": QWEN}).build()) == ["misread-negation"]
    assert project.run("import", f"{folder}/go.md").status == 0
    assert codes(project.build()) == []
    built = project.read(f"{folder}/go.md")
    assert frontmatter(built)[0]["paths"] == ["**/*.go"]
    assert "This does not apply to files matching `vendor/**`." in built


def test_a_lone_negation_works_in_qwen_and_stays(project):
    project.write({"skillc.yaml": "sources: [skill-src, .qwen/rules]\ntargets: [qwen]\n"})
    project.write({".qwen/rules/go.md": QWEN.replace("'**/*.go', ", "")})
    assert codes(project.build()) == []
    assert codes(project.run("import", "--json").json) == ["would-change"]


def test_import_says_why_a_cursor_rule_with_a_negation_stays(project):
    project.write({"skillc.yaml": "targets: [cursor]\n"} | cursor_rule("src/**,!src/gen/**"))
    said = project.run("import").text
    assert "Cursor would get `!src/gen/**` only as words in the text" in said
    assert "take out the `!` globs" in said
