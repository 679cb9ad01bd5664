"""One block, or one entry, in a file that is a person's."""

import pytest

from tests.support import codes

THEIRS = [b"Mine.\n", b"no newline", b"", b"a\r\nb\r\n", b"\xef\xbb\xbfbom\n", b"caf\xe9\n\n\n"]


def with_rule(project, body="Be kind."):
    return project.skill("rule", body=body, activation="always")


@pytest.mark.parametrize("theirs", THEIRS)
def test_every_other_byte_stays(project, theirs):
    with_rule(project.write({"AGENTS.md": theirs})).build()
    with_rule(project, "Be brief.\n<!-- skillc:end -->").build()
    data = project.tree()["AGENTS.md"]
    assert data.startswith(theirs) and b"Be brief." in data and b"Be kind." not in data
    assert project.build()["changes"] == []
    assert project.run("clean").status == 0
    assert project.tree().get("AGENTS.md", b"") == theirs


def test_text_around_the_block_is_kept(project):
    with_rule(project).build()
    project.write({"AGENTS.md": f"Above.\n\n{project.read('AGENTS.md')}Below.\n"})
    with_rule(project, "New.").build()
    assert project.read("AGENTS.md").endswith("New.\n\n<!-- skillc:end -->\nBelow.\n")
    project.run("clean")
    assert project.read("AGENTS.md") == "Above.\nBelow.\n"


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("Be kind.", "Be kind. Always.", "edited-output"),
        ("<!-- skillc:section", "Mine.\n<!-- skillc:section", "edited-output"),
        ("<!-- skillc:end -->", "", "broken-block"),
        ("begin v2", "begin v3", "broken-block"),
    ],
)
def test_an_edit_inside_the_block_is_not_lost(project, old, new, code):
    with_rule(project).build()
    edited = project.read("AGENTS.md").replace(old, new)
    assert project.write({"AGENTS.md": edited}).refused() == [code]
    assert project.run("clean").status == 1
    if code == "edited-output":
        project.build("--force")
        assert list(project.tree(".skillc/backups").values()) == [edited.encode()]


def test_sections_come_after_what_they_need(project):
    project.skill("a", body="AAA", activation="always", after="b").skill(
        "b", body="BBB", activation="always"
    )
    project.skill("c", body="CCC", activation="always", priority=1).build()
    text = project.read("AGENTS.md")
    assert text.index("CCC") < text.index("BBB") < text.index("AAA")


GEMINI, AIDER = ".gemini/settings.json", ".aider.conf.yml"
SETTINGS = [
    (GEMINI, "{}"),
    (GEMINI, "// todo"),
    (GEMINI, '{\r\n\t// "context": no\r\n\t"url": "http://x/*y*/", /* c */\r\n}\r\n'),
    (GEMINI, '\ufeff{"context": {"other": 1}}'),
    (GEMINI, '{"context": {"fileName": "OURS.md"}}'),
    (GEMINI, '{\n  "context": {\n    "fileName": [\n      "A.md" // ours\n    ]\n  }\n}\n'),
    (AIDER, "# only a comment"),
    (AIDER, "model: x  # ours\r\n\r\n"),
    (AIDER, "read: CONVENTIONS.md # ours\nmodel: x\n"),
    (AIDER, "read:\n- a.md # ours\n# more\nmodel: x"),
    (AIDER, "read: [a.md, 'b.md']\n"),
]


@pytest.mark.parametrize(("path", "theirs"), SETTINGS)
def test_a_settings_file_gets_one_entry_and_gives_it_back(project, snapshot, path, theirs):
    with_rule(
        project.write({path: theirs, "skillc.yaml": "targets: [gemini, codex, aider]"})
    ).build()
    assert repr(project.read(path)) == snapshot
    assert project.build()["changes"] == []
    assert project.run("clean").status == 0
    assert project.read(path) == theirs


def test_what_a_person_adds_to_our_settings_stays(project):
    with_rule(project).build()
    project.write({GEMINI: '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"], "x": 1}, "y": 2}'})
    project.run("clean")
    assert "".join(project.read(GEMINI).split()) == '{"context":{"x":1},"y":2}'


def test_an_entry_that_a_person_made_is_theirs(project):
    theirs = {GEMINI: '{"context": {"fileName": ["AGENTS.md"]}}', AIDER: "read: AGENTS.md"}
    assert (
        codes(
            with_rule(project.write(theirs | {"skillc.yaml": "targets: [gemini, aider]"})).build()
        )
        == []
    )
    assert "Be kind." in project.read("AGENTS.md")
    project.run("clean")
    assert {path: project.read(path) for path in theirs} == theirs


def test_a_refusal_says_what_to_list(project):
    run = with_rule(project.write({GEMINI: '{"context": "none"}'})).run("build")
    assert "`context` is not a mapping" in run.text
    assert "list `AGENTS.md` under `context.fileName` yourself" in run.text
    assert (run.status, project.read(GEMINI)) == (1, '{"context": "none"}')


def test_broken_settings_are_left_alone(project):
    assert with_rule(project.write({GEMINI: '{"a": [1'})).refused() == ["bad-settings"]


@pytest.mark.parametrize("other_side", ["", "BLOCK", "Theirs.\n"])
def test_a_conflict_around_the_block_is_settled_unless_a_persons_text_is_in_it(project, other_side):
    with_rule(project.write({"AGENTS.md": "Mine.\n=======\n"})).build()
    clean = project.read("AGENTS.md")
    block = clean.removeprefix("Mine.\n=======\n")
    other = other_side.replace("BLOCK", block.replace("kind", "bold"))
    conflict = f"Mine.\n=======\n<<<<<<< HEAD\n{other}=======\n{block}>>>>>>> side\n"
    report = project.write({"AGENTS.md": conflict}).build()
    if other_side == "Theirs.\n":
        assert project.read("AGENTS.md") == conflict
    else:
        assert (project.read("AGENTS.md"), codes(report)) == (
            clean,
            ["merged-output", "seen-twice"],
        )
        assert list(project.tree(".skillc/backups").values()) == [conflict.encode()]
