import pytest

from skillc.diagnostics import SkillcError
from skillc.frontends.native import read_rule
from skillc.frontends.native_dialects import dialect, imports
from skillc.frontends.native_summary import summary


def read(name, header):
    return read_rule(f"---\n{header}\n---\nText.\n" if header else "Text.", "r.md", dialect(name))


@pytest.mark.parametrize(
    ("name", "header", "activation"),
    [
        ("cursor", "alwaysApply: true\nglobs: *.ts", "always"),
        ("cursor", "alwaysApply: false\nglobs: **/*", "files"),
        ("cursor", "description: SQL\nglobs:\nalwaysApply: false", "auto"),
        ("cursor", "description:\nglobs: []\nalwaysApply: 'false'", "manual"),
        ("cursor", "", "manual"),
        ("trae", "", "always"),
        ("trae", "alwaysApply: false", "manual"),
        ("copilot", "applyTo: '**'", "always"),
        ("copilot", "applyTo: '**/*.py'", "files"),
        ("copilot", "description: SQL", "auto"),
        ("copilot", "", "manual"),
        ("paths", "description: SQL", "always"),
        ("paths", "paths:\n  - src/**", "files"),
        ("continue", "name: Style", "always"),
        ("continue", "alwaysApply: false\ndescription: SQL", "auto"),
        ("continue", "invokable: true", "manual"),
        ("windsurf", "trigger: model_decision\nglobs: *.ts", "auto"),
        ("windsurf", "trigger: glob\nglobs: *.ts", "files"),
        ("kiro", "inclusion: fileMatch\nfileMatchPattern: '*.ts'", "files"),
        ("kiro", "inclusion: manual", "manual"),
        ("rulesync-rule", "root: true\nglobs: ['*.ts']", "always"),
        ("rulesync-rule", "globs: ['*.ts']\ncursor:\n  alwaysApply: true", "always"),
        ("rulesync-rule", "root: false\nglobs: ['*.ts']", "files"),
        ("copilot-prompt", "mode: agent", "manual"),
    ],
)
def test_each_activation_keeps_its_meaning(name, header, activation):
    assert read(name, header).activation == activation


@pytest.mark.parametrize(
    ("typed", "globs"),
    [
        ("**/*.go", ["**/*.go"]),
        ("*.ts, **/*.{js,jsx},Makefile", ["*.ts", "**/*.{js,jsx}", "Makefile"]),
        ('"*.ts,*.js"', ["*.ts", "*.js"]),
        ("'*.ts', '*.js'", ["*.ts", "*.js"]),
        ('["app/[id]/*", "*.{a,b}"]', ["app/[id]/*", "*.{a,b}"]),
        ("[*.ts, *.js]  # why", ["*.ts", "*.js"]),
        ('[\n  "*.ts",\n  "*.js",\n]', ["*.ts", "*.js"]),
        ("\n  - *.ts\n  - '!vendor/**'", ["*.ts", "!vendor/**"]),
        ("\n- '[id]'", ["[id]"]),
        ("[id].tsx", ["[id].tsx"]),
        ("[id]/[slug]", ["[id]/[slug]"]),
        ("{src,lib}/**", ["{src,lib}/**"]),
        (">-\n  *.ts,\n  *.js", ["*.ts", "*.js"]),
    ],
)
def test_globs_are_read_as_typed(typed, globs):
    assert list(read("trae", f"globs: {typed}").globs) == globs


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Use when: it breaks", "Use when: it breaks"),
        ("Fix ticket #12", "Fix ticket #12"),
        ('"Say "hi" first"', 'Say "hi" first'),
        ("[WIP] Rules", "[WIP] Rules"),
        ("*Always* test", "*Always* test"),
        (">\n  Two\n  lines", "Two lines"),
        ("Two\nlines", "Two lines"),
    ],
)
def test_a_description_is_read_as_meant(typed, meant):
    assert read("cursor", f"description: {typed}\nglobs: *.ts").description == meant


@pytest.mark.parametrize(
    ("name", "header", "code"),
    [
        ("continue", "regex: ^import", "not-carried"),
        ("trae", "scene: git_message", "not-carried"),
        ("copilot-prompt", "tools: [search]", "not-carried"),
        ("copilot-prompt", "agent: ask", "not-carried"),
        ("rulesync-rule", "localRoot: true", "not-carried"),
        ("cursor", "alwaysApply: maybe", "not-carried"),
        ("cursor", "globs: a\nglobs: b", "repeated-key"),
        ("cursor", "globs: " + "{a,b}" * 20, "limit-exceeded"),
        ("windsurf", "trigger: glob", "missing-key"),
        ("cline", "paths: []", "ignored-by-tool"),
        ("antigravity", "description: SQL", "ignored-by-tool"),
    ],
)
def test_what_no_source_can_hold_is_refused(name, header, code):
    with pytest.raises(SkillcError) as refusal:
        read(name, header)
    assert refusal.value.diagnostics[0].code == code


def test_other_keys_are_kept():
    skill = read(
        "copilot", "name: C# style\nversion: 1.10\nexcludeAgent: [code-review]\npriority: 1"
    )
    assert (skill.version, skill.metadata) == ("1.10", {"display-name": "C# style"})
    assert skill.extra == {"excludeAgent": "\n  - code-review", "priority": " 1"}


@pytest.mark.parametrize(
    ("body", "description"),
    [
        (
            "# Go style\n\n## Names\n\n- Keep **names** short.\n- More.",
            "Go style: Keep names short.",
        ),
        ("<!-- x -->\nUse [pnpm](https://pnpm.io),\nnot npm.\n\nMore.", "Use pnpm, not npm."),
        ("```sh\nmake\n```", "My rule"),
        ("# 代码风格\n使用四个空格。", "代码风格: 使用四个空格。"),
    ],
)
def test_a_summary_comes_from_the_opening(body, description):
    assert summary(body, "my-rule") == description


def test_every_place_names_a_known_dialect():
    data = imports()
    named = {place.dialect for place in data.places.values() if not place.skills}
    assert named | set(data.loose.values()) <= set(data.dialects)
