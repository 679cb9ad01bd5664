"""A diagnostic's span is exactly the text that it is about.

In these sources `«` and `»` mark that text. They are taken out before a file is written.
"""

import json
import random
import re

import pytest

import skillc
from tests.support import compiled

ABOUT = "description: Fill in PDF forms and merge documents."
MD, YAML, DSL = "skill-src/pdf/SKILL.md", "skill-src/pdf/skill.yaml", "skill-src/pdf/skill.skl"
JSON, CONFIG, PART = "skill-src/pdf/skill.json", "skillc.yaml", "skill-src/part.md"


def marked(text):
    """The line and column of each `«`, and of its `»`."""
    found, line, column = [], 1, 1
    for character in text:
        if character in "«»":
            found += [line, column]
        elif character == "\n":
            line, column = line + 1, 1
        else:
            column += 1
    return [tuple(found[at : at + 4]) for at in range(0, len(found), 4)]


def saved(text, newline="\n", bom=""):
    text = bom + re.sub("[«»]", "", text).replace("\n", newline)
    return text.encode(errors="surrogateescape")


def expected(files):
    return sorted((path, *place) for path, text in files.items() for place in marked(text))


def reported(project, *codes, command="check"):
    found = project.run(command, "--json").json["diagnostics"]
    keys = ("path", "line", "column", "end_line", "end_column")
    return sorted({tuple(one[key] for key in keys) for one in found if one["code"] in codes})


def markdown(keys="", body="Work."):
    return f"---\n{ABOUT}\n{keys}\n---\n\n{body}\n"


def in_yaml(keys):
    return {YAML: f"{ABOUT}\n{keys}\n"}


def in_dsl(statements):
    return {DSL: f'skill pdf {{\n\tdescription "Fill in forms, merge files."\n{statements}\n}}\n'}


def configured(text, keys=""):
    return {CONFIG: text + "\n", MD: markdown(keys)}


TOKEN = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4"
FLOW = "workflows:\n  w:\n    steps:\n      - skill: pdf\n        with: "
CASES = [
    ("absent-skill", in_yaml("after: «one» ,«twö»,\n  «three»")),
    ("absent-skill", in_yaml('conflicts: "«caf\\u00e9»,\\t«n», «t»"')),
    ("absent-skill", in_yaml("after: &a «a», «b»\nconflicts: *a")),
    ("absent-skill", in_yaml("after: >\n  «a»,\n  «b»\n")),
    ("absent-skill", in_dsl('after «a», "«b», «c»"')),
    ("absolute-path", {MD: markdown(body="😀\tOpen «/home/maria/notes/a.txt».")}),
    ("absolute-path", in_yaml("steps:\n  - Open `«C:\\Users\\maria\\a.txt»`")),
    ("activation-key", {MD: markdown("«alwaysApply»: true")}),
    ("ambiguous-comment", in_yaml("steps:\n  - Count\n    the «# of rows»")),
    ("bad-evals", {MD: markdown(), "skill-src/pdf/eval_queries.json": '[\n{"é": «x»}]'}),
    (
        "bad-evals",
        {
            MD: markdown(),
            "skill-src/pdf/eval_queries.json": '[\n{"query": «"a"», "should_trigger": 1}]',
        },
    ),
    ("bad-include", in_yaml("include: [«gone.md»]")),
    ("bad-name", in_yaml("name: «aux»")),
    ("broad-trigger", in_yaml("triggers:\n  - «fix»\n  - file_types: «[py,\n      '*']»")),
    ("broken-link", {MD: "<!-- [a](«a.md») -->\n" + markdown("x: b.md", "[b](«b.md»#top)")}),
    ("broken-link", in_yaml("steps:\n  - Note: [a](«a.md») is it\n  - Fix #12 by [b](«b.md»)")),
    ("broken-link", in_yaml("steps:\n  - Note: it  # [a](«a.md»)\n  - '[b](<«it''s.md»>)'")),
    ("broken-link", in_yaml("extra:\n  x: &x {action: '[a](«a.md»)'}\nsteps:\n  - <<: *x")),
    ("conflict", in_yaml("conflicts: other, «pdf»")),
    ("contains-test", in_yaml("tests:\n  - contains:\n    - |\n      «one\n      two»\n\n# end")),
    ("cycle", in_yaml("requires: «z»") | {"skill-src/z.yaml": "description: x\nrequires: pdf"}),
    ("dropped-key", {MD: markdown("activation: always\n«model»: opus")}),
    ("dropped-mention", {MD: markdown("activation: always", "`@ops`\n\nAsk «@ops.txt» now.")}),
    ("dsl-syntax", in_dsl('\tstep "é" «oops»')),
    ("expands-at-load", in_yaml('instructions: "One\\n\\u00e9 costs «$5»"')),
    ("expands-at-load", in_dsl('when always\ninstructions """\n    a\n      «@./b.md»\n  """')),
    ("foreign-key", {MD: markdown("priority:\n  «- a\n  - b»  # c\n# d\nlicense: MIT")}),
    ("hidden-unicode", {MD: markdown(body="中\t«\u200b\u200b»x")}),
    ("include-cycle", in_yaml("include: ../part.md") | {PART: "---\ninclude: «part.md»\n---\n"}),
    ("index-budget", configured("index: {budget: «1»}")),
    ("long-body", {MD: markdown(body="«" + "word word\n" * 2500 + "end»\n\n")}),
    ("long-description", {YAML: f"description: «Use when: {'x' * 1100}\n  goes on»\nlicense: x"}),
    ("long-description", {YAML: f"description: «{'x' * 1100} #12 too»  # no"}),
    ("metadata-wins", in_yaml("version: «1.0»\nmetadata: {version: 2}")),
    ("missing-key", in_yaml("examples:\n  - «input: a»\n  - «{output: b}»")),
    ("missing-key", in_dsl("test «{\n should_trigger false\n}»")),
    ("missing-script", in_yaml("steps:\n  - Run `«scripts/go.py»`")),
    ("missing-variable", in_yaml("variables:\n  «who»:")),
    ("not-utf8", {MD: markdown(body="中文 «\udce9»")}),
    ("repeated-key", in_yaml("license: a\n«'license'»: b")),
    ("runs-at-load", in_yaml("instructions: >-\n  One\n  two «!`git log`»")),
    ("secret", {MD: markdown(body=f"é «sk_live_{TOKEN}» «glpat-{TOKEN}»\n«glpat-{TOKEN}»")}),
    ("secret", {MD: markdown(body=f"BEGIN «PRIVATE KEY-----\n{TOKEN}{TOKEN}»\n«glpat-{TOKEN}»")}),
    ("shared-folder", configured("targets: [claude, cursor]", "targets: «[claude]»")),
    ("nearest-form", configured("targets: [amp]", "activation: «manual»")),
    ("small-context", in_yaml("model_hint: {min_context: «9000000»}")),
    ("trigger-test", in_dsl('test «"bake a cake"» triggers')),
    ("type-mismatch", configured(FLOW + "{n: «many»}", "inputs: {n: integer}")),
    ("unknown-input", configured(FLOW + "{«m»: 1}", "inputs: {n: integer}")),
    ("unknown-key", {JSON: '{"description": "\\ud83d\\ude00\\ud83d\\ude00",\t«"oops"»: 1}'}),
    ("unknown-key", {YAML: 'description: "a\u2028b\x85c"\n«oops»: 1'}),
    ("unknown-output", configured(FLOW + "{n: «'{{ a.b }}'»}", "inputs: {n: integer}")),
    ("unknown-skill", {MD: markdown("requires: «one >=1, <2», «two»")}),
    ("unknown-skill", in_yaml("requires: [«one >=1, <2», «two»]")),
    ("unknown-skill", in_dsl("requires «one >=1», «two»")),
    ("unknown-skill", configured("enable: pdf, «pfd»")),
    ("unknown-skill", configured("combinations:\n  c:\n    skills: pdf, «pfd»")),
    ("unknown-target", configured("targets: claude, «cluade»")),
    ("unknown-variable", in_yaml("steps:\n  - {action: a, when: «fast»}")),
    ("unused-pattern", configured("disable: '«a*», «b*»'")),
    ("unused-variable", configured("variables:\n  «a»: 1\n  pdf: {«b»: 2}\n  «pfd»: {c: 3}")),
    (
        "vague-description",
        configured("locale: de", "i18n:\n  de:\n    description: «PDF»"),
    ),
    ("variable-type", configured("variables:\n  n: «many»", "variables: {n: {type: integer}}")),
    ("variable-type", configured("variables:\n  n:  «#1»", "variables: {n: {type: integer}}")),
    ("wrong-value", in_dsl("priority «[\n 1,\n 2\n]»\nrisk_level «1, 2»")),
    ("wrong-value", in_dsl('priority """\n\t«one\n\ttwo»\n"""')),
    ("wrong-value", in_yaml("requires: a, «two words!»")),
    ("wrong-value", {YAML: f"{ABOUT}\npriority: >\n  «one\n  two»"}),
    ("yaml-syntax", {JSON: '{\n\t"a": "\\ud83d\\ude00", "b": «"»open}'}),
    ("yaml-syntax", {YAML: 'description: "a\u2028b"\nsteps:\n  «\t»- a'}),
    ("yaml-syntax", {MD: "---\nname: é\n«description:text»\n---\n"}),
]


@pytest.mark.parametrize(("newline", "bom"), [("\n", ""), ("\r\n", "\ufeff")], ids=["LF", "CRLF"])
@pytest.mark.parametrize(("code", "files"), CASES, ids=[code for code, _ in CASES])
def test_a_diagnostic_covers_what_it_is_about(project, code, files, newline, bom):
    project.write({path: saved(text, newline, bom) for path, text in files.items()})
    assert reported(project, code) == expected(files)


@pytest.mark.parametrize(
    "files",
    [
        {".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nSee «@./b.txt».\n"},
        {".gemini/commands/a.toml": 'description = "é"\nprompt = «o»ops\n'},
        {".cursor/rules/a.mdc": "---\nalwaysApply: true\ndescription:   «[a, b]»\n---\nText\n"},
    ],
)
def test_so_does_one_of_an_import(project, files):
    project.write({path: saved(text) for path, text in files.items()})
    project.write({".cursor/rules/b.txt": "b"})
    found = reported(project, "not-carried", "wrong-value", command="import")
    assert [place for place in found if place[0] in files] == expected(files)


def test_every_report_has_the_end(project):
    project.write({YAML: saved(f"{ABOUT}\npriority:\n  - one\n  - three\n")})
    [found] = project.run("check", "--json").json["diagnostics"]
    keys = ("line", "column", "length", "end_line", "end_column")
    assert [found[key] for key in keys] == [3, 3, 5, 4, 10]
    [diagnostic] = skillc.build(project.root).diagnostics
    assert [getattr(diagnostic.span, key) for key in keys] == [3, 3, 5, 4, 10]
    [result] = project.run("check", "--format", "sarif").json["runs"][0]["results"]
    region = result["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 3, "startColumn": 3, "endLine": 4, "endColumn": 10}
    assert ",line=3,endLine=4,title=" in project.run("check", "--format", "github").out


@pytest.mark.parametrize("form", ["markdown", "block", "quoted"])
def test_links_are_found_all_through_a_long_text(project, form):
    lines = [f"{'é word ' * 150}[a](«{n}.md») `[a]({n}.md)`" for n in range(300)]
    files = {
        "markdown": {MD: markdown(body="\n".join(lines))},
        "block": in_yaml("instructions: |\n  " + "\n  ".join(lines)),
        "quoted": in_yaml('instructions: "' + "\\n\\xe9".join(lines) + '"'),
    }[form]
    project.write({path: saved(text) for path, text in files.items()})
    assert reported(project, "broken-link") == expected(files)


def test_a_line_separator_in_frontmatter_costs_no_key(project):
    project.skill("pdf", '"One\u2028two"', license='"MIT"', model='"opus"').build()
    keys, _ = compiled(project, "pdf")
    assert (keys["license"], keys["model"]) == ("MIT", "opus")


def test_a_span_follows_an_edit_above_it(project):
    for above in ("", "license: MIT\n"):
        files = in_yaml(above + "steps:\n  - See [a](«a.md»)")
        project.write({YAML: saved(files[YAML])}).build()
        assert reported(project, "broken-link", command="build") == expected(files)


# The property: a fault planted anywhere in any prose, however that is typed, is found there.

WORDS = [
    "read",
    "it's",
    'say "so"',
    "a\\b",
    "中文",
    "😀",
    "naïve",
    "x\ty",
    "50%",
    "a\u00a0b",
    "(or)",
]
VARIABLES = {"variables": {"città": "Rome"}}


def planted(rng):
    """Words with one fault among them, and maybe the same text where it is none."""
    words = rng.choices(WORDS, k=rng.randint(0, 12))
    target = rng.choice(["gone.md", "ré/sumé.md", "it's.md", "😀.md"])
    fault = rng.choice([f"[this](«{target}»)", "«{{ cittàa }}»", "«{{cittàa}}»"])
    for word in [*rng.choices([f"`[a]({target})`", target, "{{ città }}"], k=2), fault]:
        words.insert(rng.randint(0, len(words)), word)
    return " ".join(["Do", *words, "now"])


def wrapped(rng, text, gap, anywhere=False):
    """Only folding may break a line inside a variable."""
    spaces = " " if anywhere else r"(?<!\{\{) (?!\}\})"
    return re.sub(spaces, lambda _: gap if rng.random() < 0.3 else " ", text)


def yaml_escaped(rng, character):
    spellings = [{'"': '\\"', "\\": "\\\\", "\t": "\\t", "\u00a0": "\\_"}.get(character, character)]
    if character not in "«»" and rng.random() < 0.15:
        digits = {"x": 2, "u": 4, "U": 8}
        fitting = [sign for sign, size in digits.items() if ord(character) < 16**size]
        spellings = [f"\\{sign}{ord(character):0{digits[sign]}x}" for sign in fitting]
    return rng.choice(spellings)


def yaml_scalar(rng, text, indent):
    gap = "\n" + " " * indent
    style = rng.choice(["plain", "sentence", "'", '"', "|", ">", ">-", "|+"])
    if style == "sentence":  # which YAML cannot read without a repair
        return "Note: mind: " + wrapped(rng, text, gap)
    anchor = rng.choice(["", "", f"&a{rng.randrange(99)} ", "!!str "])
    if style == "plain":
        return anchor + wrapped(rng, text, gap, anywhere=True)
    if style == "'":
        quoted = wrapped(rng, text.replace("'", "''"), gap, anywhere=True)
        return f"{anchor}'\u2028{quoted}'"
    if style == '"':
        escaped = "".join(yaml_escaped(rng, one) for one in wrapped(rng, text, "\n"))
        folded = wrapped(rng, escaped, rng.choice([gap, " \\" + gap]), anywhere=True)
        return f'{anchor}"{folded}"'
    lines = wrapped(rng, text, rng.choice([gap, "\n" + gap]))
    return f"{anchor}{style}{rng.choice(['', ' # gone.md'])}{gap}{lines}\n"


def as_yaml(rng, value, indent=0):
    lead = "\n" + " " * indent
    if isinstance(value, dict):
        return "".join(f"{lead}{k}:{as_yaml(rng, v, indent + 2)}" for k, v in value.items())
    if isinstance(value, list):
        return "".join(f"{lead}-{as_yaml(rng, item, indent + 2)}" for item in value)
    if "«" not in value:
        return " " + value
    return " " + yaml_scalar(rng, value, indent + 2)


def as_dsl(rng, value):
    if isinstance(value, dict):
        entries = (f'\n\t"{key}" {as_dsl(rng, item)}' for key, item in value.items())
        return "{" + "".join(entries) + "\n}"
    if isinstance(value, list):
        return "[" + ", ".join(as_dsl(rng, item) for item in value) + "]"
    if rng.random() < 0.5:
        return json.dumps(wrapped(rng, value, "\n"), ensure_ascii=False)
    gap = "\n" + rng.choice(["", "\t", "    "])
    return f'"""{rng.choice(["", gap])}{wrapped(rng, value, gap)}{rng.choice(["", gap])}"""'


def somewhere(rng, text):
    """Keys with the text in one of their places for prose."""
    keys = rng.choice(
        [
            {"instructions": text},
            {"steps": ["First", {"name": "b", "action": text}]},
            {rng.choice(["steps", "pitfalls", "forbidden", "never_when"]): ["First", text, "Last"]},
            {"heading": text},
            {"fallback": [{"message": text}]},
            {"inputs": {"a": {"type": "object", "properties": {"b": {"description": text}}}}},
            {"i18n": {"de": rng.choice([{"instructions": text}, {"steps": ["Erst", text]}])}},
        ]
    )
    return {"description": "Fill in forms"} | VARIABLES | keys


def generated(rng, form):
    """The files of one skill, by their names in its folder."""
    text = planted(rng)
    keys, body = somewhere(rng, text), "\n" * rng.randint(0, 2) + wrapped(rng, text, "\n") + "\n"
    header = as_yaml(rng, {"description": "Fill in forms"} | VARIABLES)
    licence = rng.choice(["", "\n", "<!--\n  MIT\n-->\n"])
    if form == "json":
        typed = json.dumps(keys, indent=rng.choice([None, "\t"]))
        return {"skill.json": typed.replace("\\u00ab", "«").replace("\\u00bb", "»")}
    return {
        "yaml": {"skill.yaml": as_yaml(rng, keys)},
        "dsl": {"skill.skl": "skill NAME " + as_dsl(rng, keys)},
        "body": {"SKILL.md": f"{licence}---{header}\n---\n{body}"},
        "frontmatter": {"SKILL.md": f"---{as_yaml(rng, keys)}\n---\n"},
        "companion": {"SKILL.md": f"---{header}\n---\n", "skill.yaml": as_yaml(rng, keys)},
        "fragment": {
            "skill.yaml": f"{header}\ninclude: parts/a.md",
            "parts/a.md": rng.choice(["", "---\ntitle: x\n---\n"]) + body,
        },
    }[form]


FORMS = ["yaml", "json", "dsl", "body", "frontmatter", "companion", "fragment"]


@pytest.mark.parametrize("form", FORMS)
def test_a_planted_fault_is_found_where_it_was_planted(project, form):
    rng, files = random.Random(form), {}
    for number in range(150):
        for name, text in generated(rng, form).items():
            path = f"skill-src/s{number}/{name}"
            files[path] = text.replace("NAME", f"s{number}")
            newline, bom = rng.choice(["\n", "\r\n"]), rng.choice(["", "\ufeff"])
            project.write({path: saved(files[path], newline, bom)})
    assert len(expected(files)) == 150
    assert reported(project, "broken-link", "variable-near-miss") == expected(files)
