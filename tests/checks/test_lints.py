"""`skillc check`. Each lint has a case that it must report, and near ones that it must not."""

import shlex

import pytest
import yaml

from tests.support import REPOSITORY, Project, codes

GOOD = "Fill in PDF forms. Use when a document has fields to complete."
# In two parts, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "r8Kq2LmZ0vXw7TnB4sYc1HdJ6fGa9PeU3iOk"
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
        ("pdf", {"description": "填写表单中的字段。"}, []),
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


def test_near_copies_are_reported_once_each_and_siblings_never(project):
    project.skill("pdf-forms", GOOD).skill("fill-pdf", GOOD.replace("Fill in", "Fill"))
    about = (
        "Cosmos client for {}: documents, queries, containers, indexes, backups, keys and feeds."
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
    project.skill("utils", "Feed wild animals.")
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
