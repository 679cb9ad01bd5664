"""An entry in a settings file can be taken out again, whoever put it in or reformatted it since."""

# ruff: noqa: E501

import pytest

from skillc.backends.settings import listed, with_entry, without_entry

GEMINI = (".gemini/settings.json", "context.fileName", "AGENTS.md", ("GEMINI.md",))
AIDER = (".aider.conf.yml", "read", ".agents/aider.md", ())
NESTED = ("tool.yaml", "context.files", "AGENTS.md", ())
TOML = ("config.toml", "context.files", "AGENTS.md", ("TOOL.md",))
THEIRS = {
    GEMINI: [
        *("", "\n", "// todo", "/* a */\r\n", "\ufeff", "{}", "{ }", "{\n}\n", "{ // none\n}"),
        '{"context": null}',
        '{"context": {}}',
        '{"context": {"fileName": null}}',
        '{"context": {"fileName": []}}',
        '{"context": {"fileName": "a\\/b.md"}}',
        '{"context": {"fileName": ["GEMINI.md"]}}',
        '{"context": {"fileName": "old"}, "context": {}}',
    ],
    AIDER: [
        *("", "{}", "---\n", "read:\n", "read:  # none\n", "read: ~", "read: []\n"),
        "read: 'a.md'  # ours\n",
        "read: a,b.md\nmodel: x\n",
        "read:\n  a.md\n",
        "read: &files\n    - a.md\n",
        "about: Use when: asked\n",
    ],
    NESTED: ["", "context:\n", "context: {}\n", "context:\n    other: 1\n"],
    TOML: ["", "[context]\n", 'context.files = "a"', "[other]\r\na = 1\r\n"],
}


@pytest.mark.parametrize(
    ("setting", "theirs"), [(setting, text) for setting in THEIRS for text in THEIRS[setting]]
)
def test_removing_an_entry_gives_back_every_byte(setting, theirs):
    path, key, entry, default = setting
    before = listed(theirs, path, key)
    added, how = with_entry(theirs, *setting)
    assert listed(added, path, key) == (*(default if before is None else before), entry)
    assert with_entry(added, *setting)[0] == added
    assert without_entry(added, *setting, how) == theirs


# What 0.1.0 wrote and recorded, and the text that it began with.
RELEASED = [
    (GEMINI, '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}}\n', "2", "{}\n"),
    (GEMINI, '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}, "a": 1 }', "2", '{ "a": 1 }'),
    (GEMINI, '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"],"a": 1}}', "1", '{"context": {"a": 1}}'),
    (GEMINI, '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}, // c\n"a": 1}', "2", '{ // c\n"a": 1}'),
    (GEMINI, '{\n\t"context": {"fileName": ["GEMINI.md", "AGENTS.md"]},\n\t"a": 1\n}', "2", '{\n\t"a": 1\n}'),
    (GEMINI, '{"context": {"fileName": ["A.md", "AGENTS.md"]}}', "scalar", '{"context": {"fileName": "A.md"}}'),
    (AIDER, 'read:\n- a.md # ours\n- ".agents/aider.md"\n', "item", "read:\n- a.md # ours\n"),
    (AIDER, '# a comment\nread: [".agents/aider.md"]', "1", "# a comment"),
]  # fmt: skip
# As Prettier lays out what is too long for one line.
REFORMATTED = [
    (GEMINI, '{ "a": 1, "context": { "fileName": ["GEMINI.md", "AGENTS.md"] } }\n', "2", '{ "a": 1 }\n'),
    (GEMINI, '{\n  "context": {\n    "fileName": [\n      "A.md",\n      "AGENTS.md"\n    ]\n  }\n}\n', "scalar", '{\n  "context": {\n    "fileName": "A.md"\n  }\n}\n'),
    (AIDER, 'read:\n  [\n    a.md,\n    ".agents/aider.md",\n  ]\n', "item", "read:\n  [\n    a.md,\n  ]\n"),
]  # fmt: skip


@pytest.mark.parametrize(("setting", "text", "how", "expected"), RELEASED + REFORMATTED)
def test_a_recorded_entry_is_undone(setting, text, how, expected):
    assert without_entry(text, *setting, how) == expected


@pytest.mark.parametrize("theirs", ["", '{"context": {"fileName": "A.md"}}'])
def test_a_comment_that_a_person_added_since_stays_in_json(theirs):
    added, how = with_entry(theirs, *GEMINI)
    left = without_entry("// mine\n" + added, *GEMINI, how)
    assert left == "// mine\n" + (theirs or "{}\n")


def test_a_record_cannot_dictate_a_value():
    assert without_entry('read: [".agents/aider.md"]', *AIDER, "0=other.md") == "read: []"
