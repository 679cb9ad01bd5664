"""`skillc check`. Each lint has a case that it must report, and near ones that it must not."""

import shlex

import pytest
import yaml

from tests.support import REPOSITORY, Project, checksummed, codes

GOOD = "Fill in PDF forms. Use when a document has fields to complete."
TOKEN = checksummed("ghp_")
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
KEY = "-----BEGIN RSA PRIVATE " + "KEY-----\n"


def checked(project, *args):
    return codes(project.run("check", "--json", *args).json)


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("Run `python scripts/fill.py`.", ["missing-script"]),
        ("${CLAUDE_SKILL_DIR}/scripts/fill.sh x", ["missing-script"]),
        ("Create `scripts/fill.py`.", []),
        ("```yaml\nrun: python scripts/ci.py\n```", []),
        ("Run `python scripts/in_project.py`.", []),
        ("See [the guide](guide.md).", ["broken-link"]),
        ("Open /Users/maria/forms/a.pdf", ["absolute-path"]),
        ("Open C:\\Users\\maria\\a.pdf", ["absolute-path"]),
        ("Open /home/user/a.pdf, /etc/hosts or https://example.com/home/news/today", []),
        pytest.param("word " * 4100, ["long-body"], id="long"),
        ("Branch: !`git branch`", ["runs-at-load"]),
        ("```!\nls\n```", ["runs-at-load"]),
        ("Use `println!` and `vec!`.", []),
        ("awk '{print $1}'", ["expands-at-load"]),
        ("Escaped: \\$1. A price: $1,000.", []),
        ("a\u202eb", ["hidden-unicode"]),
        ("a\u200db", ["hidden-unicode"]),
        ("Hi\U000e0041\U000e0042", ["hidden-unicode"]),
        (
            f"👩\u200d💻 and می\u200cخواهم and {WALES}",
            [],
        ),
        pytest.param(f"token={TOKEN}", ["secret"], id="token"),
        pytest.param(KEY + TOKEN[4:] * 2, ["secret"], id="key"),
        pytest.param(f"{KEY}...\nghp_{'x' * 36} AKIAIOSFODNN7EXAMPLE", [], id="placeholders"),
    ],
)
def test_bodies(project, body, found):
    project.write({"scripts/in_project.py": ""})
    assert checked(project.skill("pdf-forms", GOOD, body)) == found


@pytest.mark.parametrize(
    ("name", "keys", "found"),
    [
        ("my-helper-2", {}, ["vague-name"]),
        ("s3", {}, []),
        ("pdf", {"description": "Helps with PDF tasks."}, ["vague-description"]),
        ("pdf", {"description": "用于填写表单中的字段。"}, []),
        ("pdf", {"description": f"{GOOD} Use for every task."}, ["broad-trigger"]),
        ("pdf", {"triggers": "[help, {pattern: '.*'}, {file_types: '*'}]"}, ["broad-trigger"] * 3),
        ("pdf", {"triggers": "[fill form, {pattern: 'pdf|form'}, {file_types: pdf}]"}, []),
        ("pdf", {"body": "Fill $1 of $ARGUMENTS", "argument-hint": "[file]"}, []),
        ("pdf", {"body": "Read @docs/a.md", "activation": "always"}, ["expands-at-load"]),
        ("pdf", {"body": "Use `@docs/a.md`, @types/node", "activation": "always"}, []),
        ("my-helper", {"silence": "[vague-name]"}, []),
    ],
)
def test_keys(project, name, keys, found):
    project.write({"skillc.yaml": "targets: [claude]"})
    assert checked(project.skill(name, **{"description": GOOD, **keys})) == found


def graded(project):
    found = project.run("check", "--json").json["diagnostics"]
    return [f"{one['severity']} {one['code']}" for one in found]


NESTED = "```markdown\n# Report\n```sh\nls\n```\n```\n\n## Next\n\nMore."


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("Branch: !`git branch`", ["note runs-at-load"]),
        ("```json\n!`cat a.json`\n```", ["note runs-at-load"]),
        ("```markdown\nBranch: !`git branch`\n```", ["warning runs-at-load"]),
        ("Rules such as `.gitignore !`-rules and `x`.", ["warning runs-at-load"]),
        ("WHERE id = $1", ["note expands-at-load"]),
        pytest.param("word " * 4100, ["note long-body"], id="long"),
        ("a\u200bb", ["note hidden-unicode"]),
        ("a\u200bb c\u202ed", ["warning hidden-unicode"]),
        ("a\u200b\u2060\u200b\u2060b", ["warning hidden-unicode"]),
        ("Error: no repository in /Users/maria/project", ["note absolute-path"]),
        ("cd /Users/maria/project", ["note absolute-path"]),
        ("[Guide](file:///Users/maria/skills/guide.md)", ["note absolute-path"]),
        ("cd /home/alice/project", []),
        ("cd /home/exports/forms", ["note absolute-path"]),
        ("Read /home/maria/.codex/skills/tax/SKILL.md", ["note absolute-path"]),
        ("Save the list to [fields](fields.md).", ["note broken-link"]),
        ("Write the list according to [the guide](guide.md).", ["warning broken-link"]),
        ("Write a list similar to the last to [fields](fields.md).", ["note broken-link"]),
        ("Before you save it refer to [the guide](guide.md).", ["warning broken-link"]),
        ("```ls``` lists.\n\n[a](a.md)\n\n```\nls\n```", ["warning broken-link"]),
        ("Say: see [the log](.forms/log.md).", ["note broken-link"]),
        (
            "```sh\nSKILL_DIR=$(ls -d ~/*/tax)\npython $SKILL_DIR/scripts/a.py\n```",
            ["note missing-script"],
        ),
        ("<rule>\n    ```json blocks are wanted.\n\n## Next", ["note unclosed-fence"]),
        ("Notes go in [memory](memory/).", ["note broken-link"]),
        ("```md\n```sh\nls\n```\n[a](a.md)\n```", ["note broken-link"]),
        ("```sh\nls\n```\n[a](a.md)\n```sh\nls\n```", ["warning broken-link"]),
        ("See [types](@src/types.py).", ["note broken-link"]),
        ("```\nscripts/a.py:12 fill()\n```", []),
        ("```sh\nwc -l \\\n  scripts/a.py\n```", []),
        ("```sh\nscripts/a.py\n```", ["note missing-script"]),
        ("Call \u202a555 0100\u202c.", ["note hidden-unicode"]),
        ("Pasted.\u200b\u200b\u200b\u200b", ["note hidden-unicode"]),
        ("a\u2067b", ["warning hidden-unicode"]),
        ("```js\n/**\n * ```js\n * fill()\n * ```\n */\n```\n\n## Next", []),
        ("/**\n * ```js\n */\n\n## Next", ["note unclosed-fence"]),
        ("```py\n    ```py\n    fill()\n    ```\n```\n\n## Next", ["note unclosed-fence"]),
        ("Run `python scripts/a.py`, then run `python scripts/b.py`.", ["note missing-script"]),
        ("Run ${CLAUDE_SKILL_DIR}/scripts/a.sh", ["warning missing-script"]),
        ("See [it](guide.md).", ["warning broken-link"]),
        ("See [it](docs/guide.md).", ["note broken-link"]),
        ("Write [title](url).", ["note broken-link"]),
        ("- Example: [schema](db/schema.sql)", ["note broken-link"]),
        ("The example is in [the guide](guide.md).", ["warning broken-link"]),
        ("See [ora](../../node_modules/ora/readme.md).", ["note broken-link"]),
        ("bun ${HTML_SKILL_DIR}/scripts/main.ts", []),
        ('BLANKS = "\u200b\u200c\u200d\ufeff"', ["note hidden-unicode"]),
        pytest.param(TOKEN, ["warning secret"], id="token"),
        pytest.param(TOKEN[:-8] + "A1B2C3D4", ["note secret"], id="counting token"),
        (NESTED, ["note unclosed-fence"]),
        ("`" + NESTED.replace("```\n```", "```\n````"), []),
        ("~~~\n```\n~~~\n\n## Next", []),
        ("```sh\nls\n\n## Next", ["warning unclosed-fence"]),
        ("```sh\nls\n\n```js\nx\n```\n```\n## Next", ["warning unclosed-fence"]),
        ("```sh\nls", ["note unclosed-fence"]),
        ("Open a block with ``` and a language.\n\n## Next", []),
    ],
)
def test_only_what_needs_a_change_is_a_warning(project, body, found):
    project.write({"skillc.yaml": "targets: [claude]", "docs/guide.md": "A guide."})
    assert graded(project.skill("pdf-forms", GOOD, body)) == found


def test_a_nested_fence_is_reported_where_the_outer_block_starts(project):
    project.write({"skill-src/pdf/SKILL.md": f"---\ndescription: {GOOD}\n---\n{NESTED}"})
    [found] = project.run("check", "--json").json["diagnostics"]
    assert (found["line"], "line 6" in found["message"]) == (4, True)


@pytest.mark.parametrize(
    ("description", "keys", "is_noted"),
    [
        ("Fills the fields and boxes of forms.", {}, True),
        ("填写表单中的字段。", {}, True),
        ("Fills the fields and boxes of forms. Use for tax returns.", {}, False),
        ("当用户要填写表单字段时使用。", {}, False),
        ("Füllt Felder in Formularen aus.", {}, False),
        ("申請書類のフィールドに記入します。", {}, False),
        ("Fills the fields and boxes of forms.", {"activation": "manual"}, False),
        ("Fills the fields and boxes of forms.", {"triggers": "[tax return]"}, False),
        ("Fills the fields and boxes of forms.", {"when_to_use": "A form is blank."}, False),
    ],
)
def test_a_description_with_no_when(project, description, keys, is_noted):
    assert ("note no-when" in graded(project.skill("pdf", description, **keys))) == is_noted


@pytest.mark.parametrize(
    ("body", "files", "is_noted"),
    [
        ("Fill it.", {"references/boxes.md": "boxes"}, True),
        ("Read `references/a.md`.", {"references/a.md": "", "references/boxes.md": "x"}, True),
        ("Read `references/boxes.md`.", {"references/boxes.md": "x"}, False),
        ("Look in `references/`.", {"references/deep/boxes.md": "x"}, False),
        ("Read references/<kind>.md", {"references/boxes.md": "x"}, False),
        ("Read rules/tax-*.md", {"rules/tax-boxes.md": "x"}, False),
        ("Use fill.py", {"scripts/fill.py": "import boxes", "scripts/boxes.py": "x"}, False),
        ("Fill it.", {"LICENSE.txt": "x", "README.md": "y", "evals/a.txt": "z"}, False),
    ],
)
def test_files_that_nothing_mentions(project, body, files, is_noted):
    project.skill("pdf", GOOD, body)
    project.write({f"skill-src/pdf/{path}": text for path, text in files.items()})
    assert graded(project) == ["note unmentioned-file"] * is_noted


def test_a_home_path_in_a_script_may_be_meant(project):
    script = 'OUT = "/home/maria/skills/forms"'
    project.skill("pdf", GOOD, "Use fill.py").write({"skill-src/pdf/fill.py": script})
    assert graded(project) == ["note absolute-path"]


@pytest.mark.modes
@pytest.mark.parametrize(
    "body",
    [
        "### `scripts/fill.py`\n\n- scripts/fill.py",
        "| `{baseDir}/scripts/fill.py` | The others import it |",
        "Run `scripts/fill.py`:\n\n```sh\npython -m scripts.fill\n```",
        f"Run `scripts/fill.py`:\n\n```sh\npython {'/opt/long' * 12}/scripts/fill.py\n```",
        "Run `scripts/fill.py`:\n\n```sh\nuv run scripts/fill.py\n```",
        'Run `scripts/fill.py`:\n\n```sh\n"$PY" "$DIR/scripts/fill.py"\n```',
    ],
)
def test_a_script_that_is_only_listed_or_has_an_interpreter_needs_no_bit(project, body):
    project.write({"skill-src/pdf/scripts/fill.py": "#!/usr/bin/env python3\n"})
    assert graded(project.skill("pdf", GOOD, body)) == []


def test_a_description_that_names_its_subject_is_only_noted(project):
    assert graded(project.skill("prisma", "How to use Prisma")) == ["note vague-description"]
    assert graded(project.skill("prisma", "A useful helper")) == ["warning vague-description"]


def test_evals_in_another_programs_format_are_only_noted(project):
    path = "skill-src/pdf/evals/evals.json"
    project.skill("pdf", GOOD).write({path: '[{"task": "Fill it"}]'})
    assert graded(project) == ["note bad-evals"]
    project.write({path: '[{"prompt": "Fill in a PDF form"}, {"promt": "Fill it"}]'})
    assert graded(project) == ["warning bad-evals"]


def test_a_templates_links_are_samples(project):
    project.skill("template", GOOD, "See [the details](references/topic.md).")
    assert graded(project) == ["note broken-link"]


def test_a_link_in_a_tools_own_scheme_is_reported_on_its_line(project):
    text = "---\nalwaysApply: true\n---\n# UI\n\nSee [it](mdc:src/gone.js).\n\n[Title](mdc:file)\n"
    found = project.write({".cursor/rules/ui.mdc": text}).run("check", "--json").json["diagnostics"]
    links = [(one["severity"], one["line"]) for one in found if one["code"] == "broken-link"]
    assert links == [("warning", 6), ("note", 8)]


def test_a_subagent_that_codexs_settings_declare_needs_no_name_of_its_own(project):
    text = 'developer_instructions = "Review the diff."\n'
    settings = '[agents.reviewer]\ndescription = "Reviews."\nconfig_file = "agents/reviewer.toml"\n'
    project.write({".codex/agents/reviewer.toml": text, ".codex/agents/stray.toml": text})
    found = project.write({".codex/config.toml": settings}).run("check", "--json").json
    unloaded = [one["path"] for one in found["diagnostics"] if one["code"] == "never-loads"]
    assert unloaded == [".codex/agents/stray.toml"]


def test_notes_of_one_code_take_one_line(project):
    for name in ("pdf", "tax", "zoo"):
        project.skill(name, f"Use when {name}s or {name}ology come up.", "Fill $ARGUMENTS")
    assert project.run("check").out.count("note[expands-at-load]") == 1
    assert "and 2 more" in project.run("check").out
    assert project.run("check", "--all").out.count("note[expands-at-load]") == 3


@pytest.mark.parametrize(
    "files",
    [
        {
            "AGENTS.md": "Use tabs.",
            "CLAUDE.md": "@AGENTS.md",
            ".github/copilot-instructions.md": "",
        },
        {"AGENTS.md": "One.\nTwo.\nFor Codex.", "CLAUDE.md": "One.\nTwo.\nFor Claude."},
        {"CLAUDE.md": "For the site, read web/AGENTS.md.", "web/AGENTS.md": "Use tabs."},
        {"CLAUDE.md": "Use tabs.", ".claude/agents/README.md": "# Our subagents"},
        {".claude/skills/pdf/SKILL.md": f"---\ndescription: {GOOD}\nauthors: [Al]\n---\nFill."},
    ],
)
def test_a_healthy_repository_passes_strictly_before_and_after_init(project, files):
    project.write(files)
    assert project.run("check", "--strict").status == 0
    assert project.run("init").status == 0
    assert project.run("check", "--strict").status == 0


def test_near_copies_are_reported_once_each_and_siblings_never(project):
    project.skill("pdf-forms", GOOD).skill("fill-pdf", GOOD.replace("Fill in", "Fill"))
    about = (
        "Use for Cosmos in {}: documents, queries, containers, indexes, backups, keys and feeds."
    )
    for language in ("rust", "java"):
        project.skill(f"sdk-cosmos-{language}", about.format(language))
    [found] = project.run("check", "--json").json["diagnostics"]
    assert found["message"] == "`pdf-forms` and `fill-pdf` have nearly the same description"


@pytest.mark.modes
def test_a_script_needs_its_bit_only_where_it_is_the_command(project):
    script = "skill-src/pdf-forms/scripts/fill.sh"
    project.write({script: "#!/bin/sh\n"})
    assert checked(project.skill("pdf-forms", GOOD, "Run `sh scripts/fill.sh`.")) == []
    assert checked(project.skill("pdf-forms", GOOD, "Run `scripts/fill.sh`.")) == ["not-executable"]
    (project.root / script).chmod(0o755)
    assert checked(project) == []


@pytest.mark.parametrize("format", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize("silence", ["[]", "[secret]"])
def test_a_secret_is_never_printed(project, format, silence):
    project.skill("pdf-forms", GOOD, f"[a](gone.md) {TOKEN}", silence=silence)
    run = project.write({"skill-src/pdf-forms/a.py": f"K = '{TOKEN}'"}).run(
        "check", "--format", format
    )
    assert "broken-link" in run.out
    assert ("a.py" in run.out) == (silence == "[]")
    assert TOKEN[4:12] not in run.text


def test_skills_in_one_file_are_silenced_apart(project):
    skill = 'skill {} {{\n  description "{}"\n  {}\n  step "Open /home/maria/a"\n}}\n'
    text = skill.format("pdf", GOOD, "silence absolute-path")
    project.write({"skill-src/a.skl": text + skill.format("zoo", "Feed wild animals.", "")})
    found = project.run("check", "--json").json["diagnostics"]
    assert [(one["code"], one["line"]) for one in found] == [("absolute-path", 9)]
    assert checked(project.write({"skillc.yaml": "silence: [absolute-path]"})) == []


def test_strict_fails_on_warnings_but_not_on_notes(project):
    assert checked(project.skill("pdf-forms", GOOD, "Fill $ARGUMENTS")) == ["expands-at-load"]
    assert project.run("check", "--strict").status == 0
    project.skill("zoo", "Feed wild animals.", "See [the menu](gone.md).")
    assert (project.run("check").status, project.run("check", "--strict").status) == (0, 1)


def test_everything_is_reported_at_once_and_nothing_is_written(project, snapshot):
    project.skill("utils", GOOD).skill("zoo", "Feed wild animals.", requires="[absent]")
    before = project.write({".claude/skills/utils/SKILL.md": "mine"}).tree()
    run = project.run("check")
    assert (run.status, run.out) == (1, snapshot)
    assert (project.tree(), project.exists(".skillc")) == (before, False)


def test_ci_formats_name_files_from_the_top_of_the_repository(project, snapshot):
    (project.root.parent / ".git").mkdir()
    project.write({"skill-src/a, b/SKILL.md": f"---\ndescription: {GOOD}\n---\n[x](100%25.md)\n"})
    assert project.run("check", "--format", "github").out == snapshot
    [run] = project.run("check", "--format", "sarif").json["runs"]
    assert run["results"] == snapshot
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["broken-link"]


def test_a_broken_configuration_is_still_sarif(project):
    run = (
        project.skill("pdf").write({"skillc.yaml": "targts: []"}).run("check", "--format", "sarif")
    )
    assert (run.status, run.json["runs"][0]["results"][0]["ruleId"]) == (1, "unknown-key")


def test_the_pre_commit_hooks_pass_and_fail(project):
    hooks = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    commands = [shlex.split(hook["entry"])[1:] for hook in hooks]
    project.skill("pdf-forms", GOOD).build()
    assert [project.run(*command).status for command in commands] == [0, 0]
    project.skill("pdf-forms", GOOD, tests="[bake a cake]")
    assert [project.run(*command).status for command in commands] == [1, 1]


def test_a_git_librarys_skills_fail_nothing_and_are_linted_only_for_dangers(project, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    tests = "[bake a cake, {contains: absent}]"
    Project(project.root.parent / "team").skill("utils", GOOD, "a\u202eb", tests=tests).commit()
    assert project.skill("zoo", "Feed wild animals.").run("add", "../team").status == 0
    report = project.run("check", "--json").json
    assert report["ok"]
    assert sorted(codes(report)) == ["contains-test", "hidden-unicode", "trigger-eval"]
