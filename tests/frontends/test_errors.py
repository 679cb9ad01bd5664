"""What an author is told about a source that cannot be read."""

import pytest

from tests.support import skill_md

MD, YAML, DSL = "skill-src/a/SKILL.md", "skill-src/a.yaml", "skill-src/a.skl"
CASES = {
    "no description": {MD: "---\nname: a\n---\nText"},
    "no frontmatter": {MD: "# Only text\n"},
    "unclosed frontmatter": {MD: "\n---\ndescription: x\n\nText"},
    "latin-1": {MD: skill_md("Caf\xe9").encode("latin-1")},
    "utf-16": {MD: skill_md().encode("utf-16")},
    "unclosed quote": {MD: skill_md('"Never ends')},
    "unclosed list": {YAML: "description: x\nsteps: [a, b\ntags: c\n"},
    "tab": {YAML: "description: x\nsteps:\n\t- a\n"},
    "no space after the colon": {MD: "---\nname: a\ndescription:text\n---\n"},
    "full-width colon": {YAML: "name: a\ndescription：文本\n"},
    "indented key": {MD: "---\ndescription: x\n  name: a\n---\n"},
    "control character": {YAML: "description: a\x07b\n"},
    "repeated key": {MD: "---\ndescription: one\ndescription: two\n---\n"},
    "key and its alias": {YAML: "description: x\ntrigger: a\ntriggers: [b]\n"},
    "unknown keys": {YAML: "description: x\nstesp: [a]\nsteps:\n  - {actoin: b}\ncolour: red\n"},
    "wrong values": {YAML: "description: x\npriority: high\nactivation: manul\nrisk_level: 9\n"},
    "not a requirement": {YAML: "description: x\nrequires: [Python and git]\n"},
    "files without globs": {YAML: "description: x\nactivation: files\n"},
    "one name twice": {MD: skill_md(name="A_b"), "skill-src/a-b/SKILL.md": skill_md()},
    "two main files": {MD: skill_md(), "skill-src/a/skill.skl": "skill a {}"},
    "no ascii name": {"skill-src/★/SKILL.md": skill_md()},
    "reserved name": {"skill-src/a/SKILL.md": skill_md(name="aux")},
    "dsl: every declaration": {
        DSL: 'skill a {\n  description: "x"\n}\nskill b {\n  step plan\n}\nskil c {}\n'
    },
    "dsl: unclosed text": {DSL: 'skill a {\n  description "x\n}\n'},
    "dsl: unclosed long text": {DSL: 'skill a {\n  instructions """\n  x\n}\n'},
    "dsl: curly quotes": {DSL: "skill a {\n  description “x”\n}\n"},
    "dsl: unclosed block": {DSL: 'skill a {\n  description "x"\n'},
    "dsl: unknown key": {DSL: 'skill a {\n  description "x"\n  pitfal "y"\n}\n'},
    "dsl: repeated key": {DSL: 'skill a {\n  description "x"\n  description "y"\n}\n'},
    "dsl: empty combination": {DSL: "combination a {}\n"},
    "config": {MD: skill_md(), "skillc.yaml": "target: [claude]\nindex: {budget: lots}\n"},
    "unknown target": {MD: skill_md(), "skillc.yaml": "targets: [cluade]\n"},
    "misnamed config": {MD: skill_md(), "skillc.yml": "targets: [claude]\n"},
}


@pytest.mark.parametrize("files", CASES.values(), ids=CASES)
def test_is_reported_at_its_place_and_nothing_is_written(project, snapshot, files):
    run = project.write(files).run("build")
    assert run.status == 1
    assert sorted(project.tree()) == sorted(files) and not project.exists(".skillc")
    assert run.text == snapshot


def bomb():
    lines = ["description: x", "extra:", "  a0: &a0 [x, x, x, x, x, x, x, x, x]"]
    lines += [f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(lines)


def deep_aliases():
    lines = ["description: x", "extra:", "  a0: &a0 [x]"]
    return "\n".join(lines + [f"  a{n}: &a{n} [*a{n - 1}]" for n in range(1, 200)])


PAST_A_LIMIT = {
    "size": lambda: {MD: skill_md(body="x" * 5_000_000)},
    "nesting": lambda: {YAML: "description: x\nextra: " + "[" * 100_000},
    "aliases": lambda: {YAML: bomb()},
    "nested aliases": lambda: {YAML: deep_aliases()},
    "dsl nesting": lambda: {DSL: "skill a { extra " + "[" * 100_000},
    "braces": lambda: {YAML: "description: x\nglobs: ['" + "{a,b}" * 30 + "']"},
    "a range in braces": lambda: {YAML: "description: x\nglobs: ['{1..99999999999}']"},
    "includes": lambda: {
        YAML: "description: x\ninclude: f0.md",
        **{f"skill-src/f{n}.md": f"---\ninclude: f{n + 1}.md\n---\nx" for n in range(300)},
    },
    "variables": lambda: {
        MD: skill_md(body="{{ v }}" * 100_000, variables="{v: " + "x" * 100_000 + "}")
    },
    "links": lambda: {MD: skill_md(body="[a](b)" * 30_000)},
    "outer links": lambda: {MD: skill_md(body="".join(f"[a]({n})" for n in range(2000)))},
    "items": lambda: {YAML: "description: x\ntags: " + "a," * 20_000},
    "folders": lambda: {MD: skill_md(), "skill-src/a/" + "d/" * 60 + "file": ""},
}


@pytest.mark.parametrize("files", PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(project, files):
    assert project.write(files()).refused() == ["limit-exceeded"]
