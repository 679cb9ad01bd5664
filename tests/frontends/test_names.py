"""Names in any script: each gets one ASCII name, and is referred to as its author spells it."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillc.names import NAME_LIMIT, PORTABLE_NAME, slug, spelled
from tests.support import compiled

WEEKLY, DOCS = "zhou-bao-949d", "api-wen-dang-6a90"


def built(project):
    project.build()
    return sorted(path.name for path in (project.root / ".claude/skills").iterdir())


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("周报", WEEKLY),
        ("api-文档", DOCS),
        ("API 文档", DOCS),
        ("𝐀𝐏𝐈 文档", DOCS),
        ("周报❤️", WEEKLY),
        ("Проверка", "proverka-dbdd"),
        (unicodedata.normalize("NFD", "코드"), "ko-deu-f3cd"),
        ("코드", "ko-deu-f3cd"),
    ],
)
def test_a_name_is_transliterated(project, typed, written):
    assert built(project.skill(typed)) == [written]
    assert compiled(project, written)[0]["name"] == written


def test_homophones_stay_apart_and_rename_nothing(project):
    [first] = built(project.skill("公式"))
    names = built(project.skill("公示").skill("gong-shi"))
    assert len(names) == 3 and first in names
    assert all(name.startswith("gong-shi") for name in names)


@given(st.text(max_size=90))
def test_any_name_gives_a_portable_one(typed):
    name = slug(typed)
    assert len(name) <= NAME_LIMIT and (not name or PORTABLE_NAME.fullmatch(name))
    assert slug(name) == name
    assert slug(unicodedata.normalize("NFD", typed)) == name


@pytest.mark.parametrize("name", ["周报", "समीक्षा"])
def test_references_use_the_authors_spelling(project, name):
    project.skill(name).skill("one", requires=f"[{name}]").skill("api-文档").skill("api-测试")
    project.write({"skillc.yaml": "enable: [one, API 文档]\n"})
    assert built(project) == sorted([DOCS, "one", slug(name)])
    assert slug(name) in project.run("show", name).out


def test_new_and_rename(project):
    assert project.run("new", "API 文档").status == 0
    assert project.exists(f"skill-src/{spelled('API 文档')}/SKILL.md")
    assert built(project.skill("one", requires="[api-文档]")) == [DOCS, "one"]
    run = project.run("rename", "api-文档", "周报")
    assert run.status == 0, run.text
    assert "requires: [周报]" in project.read("skill-src/one/SKILL.md")
    assert project.exists("skill-src/周报/SKILL.md")
    assert built(project) == ["one", WEEKLY]
    assert "is taken" in project.run("rename", "one", "周报").err


def test_rename_mends_slash_mentions_in_either_spelling(project):
    project.skill("周报", activation="manual").skill("one", body=f"Run /周报 or /{WEEKLY} now.")
    assert project.run("rename", "周报", "月报").status == 0
    assert f"Run /月报 or /{slug('月报')} now." in project.read("skill-src/one/SKILL.md")


def test_a_command_in_place_keeps_its_name_in_its_own_tool(project):
    project.write({".claude/commands/проверка.md": "Check it.\n"})
    project.write({"skillc.yaml": "sources: [.claude/commands]\ntargets: [claude, gemini]\n"})
    project.build()
    assert list(project.tree(".claude")) == ["commands/проверка.md"]
    assert list(project.tree(".gemini/commands")) == ["proverka-dbdd.toml"]


@pytest.mark.parametrize("word", ["", "规范"])
def test_rules_in_place_with_one_written_name_both_arrive(project, word):
    project.write({"skillc.yaml": "sources: [.cursor/rules]\ntargets: [claude, cursor]\n"})
    for language in ("C++", "C#"):
        rule = f"---\nglobs: src/**\n---\nFormat {language}.\n"
        project.write({f".cursor/rules/{language}{word}.mdc": rule})
    project.build()
    lines = sorted(text.splitlines()[-1] for text in project.tree(".claude/rules").values())
    assert lines == [b"Format C#.", b"Format C++."]
    assert project.build()["changes"] == []


def gemini_commands(project):
    files = project.tree(".gemini/commands").items()
    return {name.removesuffix(".toml"): text.splitlines()[-2].decode() for name, text in files}


def with_namesakes(project):
    project.write({"skillc.yaml": "sources: [.claude/commands]\ntargets: [claude, gemini]\n"})
    for name in ("c++", "c#", "git/commit", "git-commit"):
        project.write({f".claude/commands/{name}.md": f"Do {name}.\n"})
    return project


def test_commands_in_place_with_one_written_name_all_arrive(project):
    report = with_namesakes(project).build()
    assert [one["code"] for one in report["diagnostics"]] == ["renamed-command"] * 3
    assert gemini_commands(project) == {
        "c-cedb": "Do c++.",
        "c-951a": "Do c#.",
        "git-commit": "Do git-commit.",
        "git-commit-8785": "Do git/commit.",
    }
    assert project.build()["changes"] == []
    assert "drifted-copy" not in project.run("check").text


def test_a_tool_that_has_one_of_two_namesakes_gets_the_other(project):
    own = 'prompt = """\nMy own.\n"""\n'
    with_namesakes(project).write({".gemini/commands/git-commit.toml": own}).build()
    assert {"My own.", "Do git/commit."} < set(gemini_commands(project).values())
    assert "Do git-commit." not in gemini_commands(project).values()
