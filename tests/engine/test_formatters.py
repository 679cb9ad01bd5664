"""A formatter may run over sources and outputs at any time. `nox -s prettier` tries a real one."""

import re

import pytest

from skillc import limits
from tests.engine.test_checkouts import clone, is_settled
from tests.support import codes

OUT = ".claude/skills/a/SKILL.md"
BODY = (
    'Do *this*:\n\n* one\n* two\n\n```js\nlog("a");\n```\n\n```python\nif x:\n    a()\n    b()\n```'
)


def formatted(project, within=""):
    """What Prettier does to these files, with `singleQuote` and no semicolons."""
    for path, data in project.tree().items():
        if path.endswith((".md", ".js")) and path.startswith(within):
            text = data.decode().replace('"', "'").replace(");", ")").replace("*this*", "_this_")
            text = re.sub(r"(?m)^\* ", "- ", text).replace("-->\nDo", "-->\n\nDo")
            project.write({path: text + "\n" * path.endswith("index.md")})
    return project


def library(project, text=""):
    project.skill("a", '"Invoices: send them."', BODY + text)
    project.skill("rule", body=BODY + text, activation="always")
    project.skill("files", body=BODY + text, globs='"*.go"')
    lines = (BODY + text).replace("\n", "\n  ")
    return project.write(
        {
            "skill-src/a/run.js": f'log("a{text.strip()}");\n',
            "skill-src/y.yaml": f"description: Use it.\ninstructions: |\n  {lines}\n",
        }
    )


@pytest.mark.parametrize("within", ["", ".", "skill-src/"], ids=["all", "outputs", "sources"])
def test_formatting_reaches_a_fixed_point(project, within):
    library(project).build()
    for _ in range(2):
        assert formatted(project, within).run("build", "--check").status == 0
        report = project.build()
    assert report["changes"] == [] and codes(report, "warning") == []
    assert project.run("import", "--json").json["edits"] == []


@pytest.mark.parametrize("where", ["here", "a clone", "a clone, later"])
def test_a_formatted_output_is_replaced_when_its_source_changes(project, where):
    library(project).build()
    formatted(project)
    if where != "here":
        project = clone(project)
    library(project, "\n\nMore.")
    if where == "a clone, later":
        project.commit()
    assert codes(project.build(), "warning") == []
    assert "More." in project.read(OUT) and "More." in project.read("AGENTS.md")


def test_a_formatted_commit_needs_no_second_one(project):
    project.skill("a", '"Invoices: send them."', BODY).skill("r", body=BODY, activation="always")
    project.build()
    assert is_settled(formatted(project).commit()) and is_settled(clone(project))


def test_formatted_outputs_are_removed_and_packed_again(project):
    library(project).build()
    assert project.run("pack").status == 0
    library(formatted(project), "\n\nMore.")
    assert project.run("pack").status == project.run("clean").status == 0
    assert not project.exists(OUT) and not project.exists("AGENTS.md")


@pytest.mark.parametrize("path", [OUT, "AGENTS.md"])
@pytest.mark.parametrize("then", ["nothing", "a source changes", "a commit and a clone"])
def test_an_edit_of_indentation_is_a_hand_edit(project, path, then):
    library(project).build()
    formatted(project).write({path: project.read(path).replace("    b()", "b()")})
    if then == "a commit and a clone":
        project = clone(project)
    if then != "nothing":
        library(project, "\n\nMore.")
    assert project.refused() == ["edited-output"]


def test_a_block_of_format_1_opens(project):
    block = (
        "<!-- skillc:begin v1 (generated: edit the sources, then run `skillc build`) -->\n\n"
        "<!-- skillc:section a 0d52dbd5 -->\n```\nif x:\n    b()\n```\n\n<!-- skillc:end -->\n"
    )
    project.write({"skillc.yaml": "targets: [codex]"})
    project.skill("a", body="```\nif x:\n    b()\n```", activation="always")
    assert project.write({"AGENTS.md": block.replace("    b", "b")}).refused() == ["edited-output"]
    assert "AGENTS.md" not in project.write({"AGENTS.md": block}).build()["written"]
    project.skill("a", body="New.", activation="always").build()
    assert "begin v2" in project.read("AGENTS.md") and "b()" not in project.read("AGENTS.md")


def test_frontmatter_is_kept_as_typed_where_tools_read_it_so(project, snapshot):
    header = (
        "name: 'a'\ndescription:\n  Send invoices.\n  Use when asked.\n# not for the tools\n"
        "tools: [Read,   Grep]\nmetadata: {owner: 'me'}\nmodel: opus  # for now\nnote: &n x\n"
    )
    project.write({"skill-src/a/SKILL.md": f"---\n{header}---\nText.\n"}).build()
    assert project.read(OUT) == snapshot


@pytest.mark.parametrize("edited", ["skill-src/a/data.json", ".claude/skills/a/data.json"])
def test_files_too_large_to_compare_are_not_taken_for_the_same(project, edited):
    padding = " " * limits.SOURCE_BYTES
    project.skill("a").write({"skill-src/a/data.json": f"[1]{padding}"}).build()
    project.write({edited: f"[22]{padding}"})
    assert project.run("build", "--check").status == 1
    if not edited.startswith("skill-src"):
        assert project.refused() == ["edited-output"]
