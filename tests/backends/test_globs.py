"""One meaning for globs. tests/acceptance/globs.py checks TABLE against the tools' own matchers."""

import json

import pytest
import yaml

from skillc.glob_meaning import from_folder, meaning

RULES = {
    "claude": (".claude/rules/a.md", "paths"),
    "qwen": (".qwen/rules/a.md", "paths"),
    "cline": (".clinerules/a.md", "paths"),
    "continue": (".continue/rules/a.md", "globs"),
}
# A source's globs; what most tools get; and those that get something else. `NOT` is a sentence.
TABLE = [
    ("*.py", "**/*.py", {}),
    ("/*.py", "*.py", {"claude": "/*.py"}),
    ("./setup.py", "setup.py", {"claude": "/setup.py"}),
    ("/src/*.py", "src/*.py", {}),
    ("*.{ts,tsx}", "**/*.{ts,tsx}", {}),
    ("{src/*,setup}.py", "src/*.py **/setup.py", {}),
    ("/{a.py,src/b.py}", "a.py src/b.py", {"claude": "/a.py src/b.py"}),
    ("v{1..2}.md", "**/v1.md **/v2.md", {}),
    ("gen/", "**/gen/**", {}),
    ("src/gen", "src/gen src/gen/**", {}),
    ("Makefile", "**/Makefile **/Makefile/**", {}),
    (r"app/\[id\]/*.tsx", "app/[[]id]/*.tsx", {}),
    (
        "app/(shop)/*.tsx",
        "app/(shop)/*.tsx",
        dict.fromkeys(["qwen", "cline"], "app/[(]shop[)]/*.tsx"),
    ),
    ("*.ts !*.test.ts", "**/*.ts !**/*.test.ts", dict.fromkeys(["qwen", "cline"], "**/*.ts NOT")),
    (
        "src/**/*.ts !src/gen/**",
        "src/**/*.ts NOT",
        {"claude": "src/**/*.ts !src/gen/**/*", "continue": "src/**/*.ts !src/gen/**"},
    ),
    (
        "src/** !src/gen/**",
        "src/** NOT",
        {"claude": "src/** !src/gen/**/* NOT", "continue": "src/** !src/gen/**"},
    ),
    ("*.ts !a.* src/a.ts", "**/*.ts src/a.ts NOT", {"claude": "**/*.ts !**/a.* src/a.ts"}),
]


def built(project, tool, globs):
    project.write({"skillc.yaml": f"targets: [{tool}]\n"})
    project.skill("a", globs=json.dumps(globs.split())).build()
    path, key = RULES[tool]
    _, header, body = project.read(path).split("---\n")
    return yaml.safe_load(header)[key] + ["NOT"] * ("does not apply" in body)


@pytest.mark.parametrize("tool", RULES)
def test_each_tool_gets_its_own_spelling(project, tool):
    for globs, usual, others in TABLE:
        assert built(project, tool, globs) == others.get(tool, usual).split()


def test_a_place_has_no_negation_if_one_of_its_readers_cannot_exclude(project):
    project.write({"skillc.yaml": "targets: [claude, copilot, cursor]\n"})
    project.skill("a", globs='["*.ts", "!gen/", "gen/api.ts"]').build()
    for path in (".claude/rules/a.md", ".cursor/rules/a.mdc"):
        assert "!" not in project.read(path)
        assert "files matching `gen/`, unless they match `gen/api.ts`." in project.read(path)
    project.write({"skillc.yaml": "targets: [codex]\n"}).build()
    assert "does not apply to files matching gen/" in project.read(".agents/skills/a/SKILL.md")


def test_copilot_has_a_rule_of_its_own_for_a_glob_at_the_root(project):
    project.write({"skillc.yaml": "targets: [claude, copilot]\n"})
    project.skill("a", globs='["/*.py", "src/*.py"]').build()
    assert '- "/*.py"' in project.read(".claude/rules/a.md")  # which matches nothing in Copilot
    rule = project.read(".github/instructions/a.instructions.md")
    assert 'applyTo: "*.py,src/*.py"' in rule
    assert "files matching `*/**/*.py`, unless they match `src/*.py`." in rule


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("**/*.py # python, mostly", "**/*.py"),
        ("\n  - **/*.py # one\n  - '*.pyi' # two", "**/*.py,**/*.pyi"),
        ("[“**/*.py”, “*.pyi”]", "**/*.py,**/*.pyi"),
        (r"src\**\*.py", "src/**/*.py"),
        (r".\src\\a.py", "src/a.py"),
        (r"my\ docs/*.md", "my docs/*.md"),
        ("c#/*.cs", "c#/*.cs"),
        (r"app/\[\[...all\]\]/*", "app/[[][[]...all]]/*"),
        (r"app/\[id]/*", "app/[[]id]/*"),
        (r"src/**/*\.py", "src/**/*.py"),
        (r"src/\#*", "src/[#]*"),
        ("Bob’s notes/*.md", "Bob’s notes/*.md"),
        ("「草稿」/*.md", "「草稿」/*.md"),
        ("「*.md」", "**/*.md"),
        ("'!(*.test).ts'", "**/!(*.test).ts"),
        ("./", "**"),
    ],
)
def test_what_is_no_part_of_a_glob_is_left_out(project, typed, written):
    project.write({"skillc.yaml": "targets: [cursor]\n"}).skill("a", globs=typed).build()
    assert f"\nglobs: {written}\n" in project.read(".cursor/rules/a.mdc")


@pytest.mark.parametrize(
    "typed", ["**/*.py #python", r"src/a\*.py", r".*\.py", "a“b.py", "'!a/**'"]
)
def test_a_doubtful_glob_is_an_error(project, typed):
    project.write({"skillc.yaml": "targets: [cursor]\n"}).skill("a", globs=typed)
    assert set(project.refused()) == {"wrong-value"}


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize(
    ("path", "header", "for_claude", "for_continue"),
    [
        (".cursor/rules/a.mdc", "globs: *.py", "/*.py", "*.py"),
        (".qwen/rules/a.md", "paths: ['*.py']", "/*.py", "*.py"),
        (".github/instructions/a.instructions.md", "applyTo: '*.py'", "**/*.py", "**/*.py"),
    ],
)
def test_a_rule_keeps_its_tools_meaning(project, in_place, path, header, for_claude, for_continue):
    folder = path.rpartition("/")[0]
    owner = {".cursor": "cursor", ".qwen": "qwen", ".github": "copilot"}[path.partition("/")[0]]
    config = f"targets: [{owner}, claude, continue]\n" + f"sources: [{folder}]\n" * in_place
    project.write({"skillc.yaml": config, path: f"---\ndescription: Use it.\n{header}\n---\nDo.\n"})
    if not in_place:
        assert project.run("import").status == 0
        assert project.exists("skill-src/a/SKILL.md")
    project.build()
    assert f'- "{for_continue}"' in project.read(".continue/rules/a.md")
    if not (in_place and owner == "copilot"):  # which would get Claude's rule as well
        assert f'- "{for_claude}"' in project.read(".claude/rules/a.md")


def test_globs_are_compared_by_meaning():
    assert meaning(("*.{ts,tsx}", "src/a/")) == meaning(("/src/a/**/*", "**/*.tsx", "**/*.ts"))
    assert meaning(("*.py",)) != meaning(("/*.py",))
    assert meaning(("*.py", "!a.py")) != meaning(("!a.py", "*.py"))


def test_the_roots_globs_stay_anchored_in_a_package():
    globs = ("web/*.ts", "!web/gen/**", "*.md")
    assert from_folder(globs, "web") == ("/*.ts", "!gen/**", "*.md")
