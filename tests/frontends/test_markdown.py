"""A SKILL.md as people really save and type it."""

import pytest

from tests.support import codes, compiled, skill_md

CLEAN = "---\nname: tidy\ndescription: Tidy the code.\n---\n\n# Tidy\n\nOne.\nTwo.\n"
SAVED = {
    "bom": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "blank lines above": "\n \n" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "blank lines below": CLEAN + "\n\n",
    "spaces after the dashes": CLEAN.replace("---\n", "--- \n"),
    "no name": CLEAN.replace("name: tidy\n", ""),
    "folded": CLEAN.replace("Tidy the code.", ">-\n  Tidy the\n  code."),
    "comment": CLEAN.replace("code.", "code.  # keep it short"),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_gives_the_same_as_a_clean_file(project, text):
    project.write({"skill-src/tidy/SKILL.md": CLEAN}).build()
    project.write({"skill-src/tidy/SKILL.md": text})
    report = project.build("--check")
    assert (report["written"], report["diagnostics"]) == ([], [])
    assert project.build()["written"] == [] or ">-" in text  # which is kept as typed


def test_lower_case_file_name_and_a_comment_above(project):
    project.write({"skill-src/.curated/tidy/skill.md": "<!-- (c) us -->\n" + CLEAN}).build()
    assert compiled(project, "tidy")[1] == "<!-- (c) us -->\n\n# Tidy\n\nOne.\nTwo."


@pytest.mark.parametrize(
    "typed",
    [
        "Fix ticket #12 today",
        "Use when: a build fails",
        "Triggers: a, b. Note: c #3",
        "Before --- after ---- end",
        "[Beta] Ship it",
        '"Quoted" start and more',
        "`code` first",
        "*Bold* first",
        "@team asks",
        "!important thing",
        "{{ NAME }} and ${HOME} and {% raw %}",
        "no",
        "1.10",
        "2026-01-02",
        "Ends with a colon:",
        "中文：说明 😀",
        "back\\slash",
    ],
)
def test_description_is_the_text_that_was_typed(project, typed):
    project.skill("one", typed).build()
    assert compiled(project, "one")[0]["description"] == typed
    assert project.read(".claude/skills/one/SKILL.md").count("---") == 2


def test_a_sentence_over_several_lines(project):
    project.skill(
        "one", "Use when: asked\n  about ticket #4\n  or Else: too", license="MIT"
    ).build()
    keys = compiled(project, "one")[0]
    assert keys["description"] == "Use when: asked about ticket #4 or Else: too"
    assert keys["license"] == "MIT"


def test_a_hash_that_may_be_a_comment_is_kept_and_named(project):
    report = project.skill("one", "Count the # of rows").build()
    assert compiled(project, "one")[0]["description"] == "Count the # of rows"
    assert codes(report) == ["ambiguous-comment"]


def test_keys_keep_their_meaning(project, snapshot):
    header = """\
name: Team-Ops.TypeError_fix
version: 1.10
author: 007
tags: [a, b]
last_updated: 2026-01-02
allowed-tools: Read, Bash(git add:*), Grep
metadata: {count: 3, on: true, list: [x, y], deep: {a: 1}}
argument-hint: [file] [options]
date_added: 2026-02-27
user-invocable: false
risk: "no"
hooks:
  - {matcher: Bash, run: [a, 1.50]}
outputs:
  - type: cgd
"""
    project.write({"skill-src/x/SKILL.md": f"---\ndescription: Fix it.\n{header}---\nBody"})
    assert codes(project.build()) == ["dropped-key", "foreign-key"]
    assert project.read(".claude/skills/team-ops-typeerror-fix/SKILL.md") == snapshot


def test_a_hint_in_brackets_is_text(project):
    project.skill("one", **{"argument-hint": "[file]"}).build()
    assert compiled(project, "one")[0]["argument-hint"] == "[file]"


def test_a_long_description_is_shortened_at_a_sentence_and_kept_whole(project):
    whole = " ".join(f"Sentence number {n} says more." for n in range(60))
    assert codes(project.skill("one", whole).build()) == ["long-description"]
    keys, body = compiled(project, "one")
    assert whole.startswith(keys["description"]) and keys["description"].endswith("more.")
    assert 990 < len(keys["description"]) <= 1024
    assert body == f"{whole}\n\nDo the work."


@pytest.mark.parametrize(
    ("typed", "written"),
    [("代码审查", "folder"), ("Git 工作流", "folder"), ("Café Menu", "cafe-menu")],
)
def test_names_get_an_ascii_form(project, typed, written):
    project.write({"skill-src/folder/SKILL.md": skill_md(name=typed)})
    project.skill("user", requires=f"[{typed.replace(' ', '-')}]" if "-" in written else "folder")
    project.build()
    assert compiled(project, written)[0]["name"] == written


def test_yaml_beside_a_file_with_no_frontmatter(project):
    companion = "id: real-name\nname: A Title\ndescription: From YAML.\ncategory: misc\n"
    project.write({"skill-src/x/SKILL.md": "Just text.\n", "skill-src/x/skill.yaml": companion})
    project.build()
    keys, body = compiled(project, "real-name")
    assert keys == {"name": "real-name", "description": "From YAML.", "category": "misc"}
    assert body == "# A Title\n\nJust text."
    assert not project.exists(".claude/skills/real-name/skill.yaml")


@pytest.mark.parametrize("keys", [{"disable-model-invocation": "true"}, {"triggers": "[user]"}])
def test_another_tools_way_to_say_manual(project, keys):
    project.skill("deploy", **keys).build()
    assert compiled(project, "deploy")[0]["disable-model-invocation"] is True
    assert "deploy" not in project.read(".agents/skills-index.md")


def test_foreign_keys_never_clash_with_those_that_skillc_writes(project):
    keys = {"metadata": "text", "version": 1, "title": "T", "disable-model-invocation": "false"}
    assert codes(project.skill("a", risk_level=3, **keys).build()) == [
        "foreign-key",
        "metadata-wins",
    ]
    written = compiled(project, "a")[0]
    assert [written[key] for key in ("metadata", "title", "disable-model-invocation")] == [
        "text",
        "T",
        True,
    ]
