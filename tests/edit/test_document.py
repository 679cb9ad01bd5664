"""How new values look, what is read, and what is refused."""

# ruff: noqa: E501

import tomllib

import pytest
import yaml

from skillc.diagnostics import SkillcError
from skillc.edit import Bare, Document

SERVER = {"command": "npx", "args": ["-y", "tracker"], "env": {"TOKEN": "${TOKEN}"}}
HOOK = {"matcher": "Edit", "hooks": [{"type": "command", "command": "ruff format"}]}
LAYOUTS = {
    "empty.json": "",
    "comment.json": "// todo",
    "tabs.jsonc": '{\n\t"mcp": {}, // none yet\n\t"hooks": {\n\t\t"Stop": [\n\t\t\t{"a": 1},\n\t\t],\n\t},\n}\n',
    "one line.json": '{"theme": "dark"}\n',
    "empty.yaml": "",
    "markers.yaml": "%YAML 1.1\n---\n# none\n...\n",
    "wide.yaml": "mcp: {}  # none yet\nhooks:\n    Stop:\n    - a: 1\n\n# the end\n",
    "null.yaml": "mcp:  # none yet\nhooks: ~\n",
    "flow.yaml": "{mcp: {}, hooks: {Stop: []}}",
    "sentences.yaml": "mcp:\n  about: Use when: asked,\n    or when: told\nlast: `x` is: y\n",
    "open block.yaml": "text: |\n  no last newline",
    "bare.md": "# Title\n",
    "header.md": "---\n---\nBody\n",
    "empty.toml": "",
    "tables.toml": '[mcp.old]\nurl = "x"\n\n# about hooks\n[[hooks.Stop]]\na = 1\n\n[other]\n',
    "split array.toml": "[[hooks.Stop]]\na = 1\n[other]\n[[hooks.Stop]]\na = 2\n[last]\n",
    "inline.toml": '[mcp]\nold = { url = "x" }\n[hooks]\nStop = [\n  { a = 1 }, # ours\n]\n',
    "dotted.toml": 'mcp.old.url = "x"\nmodel = "m"\n',
}


@pytest.mark.parametrize("path", LAYOUTS)
def test_new_values_follow_the_style_around_them(path, snapshot):
    document = Document(LAYOUTS[path], path).set(("mcp", "my.server"), SERVER)
    document = document.append(("hooks", "Stop"), HOOK)
    assert document.get(("mcp", "my.server")) == SERVER
    assert document.get(("hooks", "Stop"))[-1] == HOOK
    assert document.text == snapshot


SETS = [
    ("a.json", '{"k": 1, "k": 2}', ("k",), 3, '{"k": 1, "k": 3}'),
    ("a.json", '{"k": {"a": 1}, "k": {}}', ("k", "a"), 2, '{"k": {"a": 1}, "k": {"a": 2}}'),
    ("a.json", '{"\\u006b\\/": 1}', ("k/",), True, '{"\\u006b\\/": true}'),
    ("a.json", '{"k": "\\ud83d\\ude00"}', ("k",), "😀", '{"k": "\\ud83d\\ude00"}'),
    ("a.json", '{"k": 1}', ("k",), "\ud83d", '{"k": "\\ud83d"}'),
    ("a.json", '{"%s": 1}' % ("k" * 2000), ("k" * 2000,), 2, '{"%s": 2}' % ("k" * 2000)),
    ("a.json", '{"a": 1,\r\n"b": 2,\n"c": 3}', ("b",), 4, '{"a": 1,\r\n"b": 4,\n"c": 3}'),
    ("a.yaml", "k: &unused 1  # why\n", ("k",), 2, "k: &unused 2  # why\n"),
    ("a.yaml", "a: &x [1]\nk: *x\n", ("k",), 2, "a: &x [1]\nk: 2\n"),
    ("a.yaml", "a: &x {k: 1}\nb:\n  <<: *x\n", ("b", "k"), 2, "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n"),
    ("a.yaml", "a: &x\n- 1\n", ("a", 1), 2, "a: &x\n- 1\n- 2\n"),
    ("a.yaml", "k: Use when: asked\n  or told\nb: 1\n", ("k",), 1, "k: 1\nb: 1\n"),
    ("a.yaml", "é: é\nk:\t1\t# why\n", ("k",), "no", 'é: é\nk:\t"no"\t# why\n'),
    ("a.yaml", "a: |+\n  x\n\n", ("k",), Bare("1.10"), "a: |+\n  x\n\nk: 1.10\n"),
    ("a.yaml", "k: |\n  # text\n# note\n", ("k",), "a\nb", "k: |-\n  a\n  b\n# note\n"),
    ("a.yaml", "k:\n- a  # A\n- b  # B\n", ("k",), ["b", "c"], "k:\n- b  # B\n- c\n"),
    ("a.yaml", "", ("k",), [Bare("x.{a,b}")], 'k: ["x.{a,b}"]\n'),
    ("a.yaml", "null\n", ("k",), 1, "k: 1\n"),
    ("a.toml", "#:schema x\n# about t\n[t]\n", ("k",), 1, "#:schema x\nk = 1\n# about t\n[t]\n"),
    ("a.toml", "d = 1979-05-27 07:32:00\nk = 'a'\n", ("k",), 2, "d = 1979-05-27 07:32:00\nk = 2\n"),
    ("a.toml", "k = {a.b = 1}", ("k", "a", "c"), 2, "k = {a.b = 1, a.c = 2}"),
]  # fmt: skip


@pytest.mark.parametrize(("path", "text", "keys", "value", "expected"), SETS, ids=range(len(SETS)))
def test_set(path, text, keys, value, expected):
    assert Document(text, path).set(keys, value).text == expected


@pytest.mark.parametrize(
    ("path", "text", "keys", "expected"),
    [
        ("a.json", '{"k": 1, "a": 2, "k": 3}', ("k",), '{"a": 2}'),
        ("a.json", '{\n  "k": 1,\n  "k": 3\n}', ("k",), "{}"),
        ("a.json", '[\n  1,\n  2 // why\n]', (1,), "[\n  1\n  // why\n]"),
        ("a.yaml", "a:\n  - 1\n", ("a", 0), "a: []\n"),
        ("a.yaml", "a: |\n  x\nk: 1", ("k",), "a: |\n  x\n"),
        ("a.yaml", "a: |\n  x\nk:\n  # note\n  b: 1\n", ("k",), "a: |\n  x\n# note\n"),
        ("a.yaml", "k: |\n  x\n    \n\nb: 1\n", ("k",), "\nb: 1\n"),
        ("a.yaml", "- k:\n    # note\n    a: 1\n  b: 2\n", (0, "k"), "-\n    # note\n  b: 2\n"),
        ("a.yaml", "- k: 1\n  b: 2\n", (0, "k"), "- b: 2\n"),
        ("a.yaml", "k:\n  # note\n  a: |\n    # text\nb: 1\n", ("k",), "  # note\nb: 1\n"),
        ("a.toml", "[k]\na = 1\n# about u\n[u]\n\n[k.b]\n", ("k",), "# about u\n[u]\n"),
    ],
)  # fmt: skip
def test_remove(path, text, keys, expected):
    assert Document(text, path).remove(keys).text == expected


@pytest.mark.parametrize("number", [1e20, 1e-7, -0.0, 10**18])
def test_a_number_is_one_to_other_readers(number):
    assert yaml.safe_load(Document("", "a.yaml").set(("k",), number).text) == {"k": number}
    assert tomllib.loads(Document("", "a.toml").set(("k",), number).text) == {"k": number}


REFUSED = {
    "scalar for a mapping": ("a.json", '{"a": "text"}', ("a", "b", "c"), 1),
    "mapping for a list": ("a.yaml", "a: {b: 1}", ("a", 0), 1),
    "list at the top": ("a.json", "[]", ("a",), 1),
    "past the end": ("a.json", '{"a": []}', ("a", 1), 1),
    "item of no list": ("a.json", "{}", ("a", 1), 1),
    "through an alias": ("a.yaml", "a: &x [1]\nb: *x\n", ("b", 1), 2),
    "inside an alias": ("a.yaml", "a: &x {k: 1}\nb: *x\n", ("b", "k"), 2),
    "anchor in use": ("a.yaml", "a: &x [1]\nb: *x\n", ("a", 1), 2),
    "null in TOML": ("a.toml", "", ("a",), [None]),
    "scalar among tables": ("a.toml", "[[a]]\n", ("a", 1), 1),
    "infinity": ("a.json", "{}", ("a",), float("inf")),
    "half a character": ("a.toml", "", ("a",), "\ud83d"),
    "YAML as JSON": ("a.json", "// todo\ncontext:\n  fileName: []\n", ("a",), 1),
    "single quotes": ("a.json", "{'a': 1}", ("a",), 1),
    "lone comma": ("a.json", '{"a": [,]}', ("a",), 1),
    "open comment": ("a.json", "{} /* a /* b", ("a",), 1),
    "NaN": ("a.json", '{"a": NaN}', ("a",), 1),
    "deep": ("a.json", "[" * 100_000, ("a",), 1),
    "broken TOML": ("a.toml", "a = 1\nb =\n", ("a",), 1),
    "repeated in YAML": ("a.yaml", "a: 1\na: 2\n", ("a",), 1),
    "two documents": ("a.yaml", "a: 1\n---\nb: 2\n", ("a",), 1),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_gives_its_reason(name, snapshot):
    path, text, keys, value = REFUSED[name]
    with pytest.raises(SkillcError) as refusal:
        Document(text, path).set(keys, value)
    (found,) = refusal.value.diagnostics
    assert f"{found.code} {found.span.line}:{found.span.column} {found.message}" == snapshot


@pytest.mark.parametrize("path", LAYOUTS)
def test_many_new_values_at_once_look_as_they_would_one_by_one(path):
    start = Document(LAYOUTS[path], path).set(("mcp", "a"), SERVER).append(("hooks", "Stop"), HOOK)
    servers = [(name, SERVER | {"command": name}) for name in "zbc"]
    hooks = [(None, HOOK | {"matcher": name}) for name in "zbc"]
    one_by_one = start
    for (name, server), (_, hook) in zip(servers, hooks, strict=True):
        one_by_one = one_by_one.set(("mcp", name), server).append(("hooks", "Stop"), hook)
    assert start.extend(("mcp",), servers).extend(("hooks", "Stop"), hooks).text == one_by_one.text
