"""Hooks in a build: their keys, each tool's files, and reading those back."""

import json
import shutil

import pytest
import yaml

from skillc.backends.equipment.hook_styles import hook_styles
from skillc.backends.equipment.hooks import homes, read
from skillc.backends.registry import shipped_tool
from tests.equipment.hooked import FILES, GUARD, built
from tests.support import codes, outputs

FORMAT = {"event": "after_edit", "files": "*.py", "run": "ruff format {file}", "timeout": 5}


def configure(project, hook):
    config = {"targets": ["claude"], "hooks": {"one": hook}}
    return project.write({"skillc.yaml": yaml.safe_dump(config), "skill-src/.keep": ""})


def test_each_tools_file(project, snapshot):
    built(project, {"format": FORMAT}, FILES)
    assert {tool: project.read(path) for tool, path in FILES.items()} == snapshot


def test_the_build_names_trust_steps_and_what_a_tool_lacks(project, snapshot):
    hooks = {"guard": GUARD, "hint": {"event": "prompt", "run": "date"}}
    report = built(project, hooks, [*hook_styles(), "roo"])
    assert [(one["code"], one["message"]) for one in report["diagnostics"]] == snapshot
    hooks = {"guard": GUARD | {"silence": ["hook-trust", "hook-left-out"]}}
    assert codes(built(project, hooks, ["codex", "roo"])) == []


def test_clean_gives_back_a_persons_settings_even_in_a_clone(project):
    project.write({".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "x"}]}}\n'})
    before = outputs(project)
    built(project, {"guard": GUARD}, hook_styles())
    shutil.rmtree(project.root / ".skillc")
    assert project.run("clean").status == 0
    assert outputs(project) == before


@pytest.mark.parametrize(
    "hook",
    [
        {"event": "stop"},
        GUARD | {"run": "true"},
        GUARD | {"files": "*.py"},
        {"event": "stop", "deny": "No."},
        {"event": "stop", "match": "x", "run": "true"},
        {"event": "stop", "run": "cat {file}"},
        FORMAT | {"run": "cat {command}"},
        FORMAT | {"run": "cat {files}"},
        FORMAT | {"overrides": {"claude": {"deny": "No."}}},
    ],
)
def test_keys_that_do_not_fit(project, hook, snapshot):
    assert configure(project, hook).refused() == ["bad-hook"]
    assert project.run("build").err == snapshot


@pytest.mark.parametrize(
    "run",
    [
        "{file}",
        "true && A=1 {file}",
        "eval cat {file}",
        "sh -c {file}",
        "/bin/bash -l -ec '{file}'",
        "python3 -c {file}",
        "sh -c 'cat {file}'",
        'echo "a {file}"',
        "echo {file} | sh",
        "cat <<E\n{file}\nE",
        "echo $(( {file} ))",
    ],
)
def test_a_placeholder_is_refused_where_it_could_be_code(project, run):
    assert set(configure(project, FORMAT | {"run": run}).refused()) == {"bad-hook"}


@pytest.mark.parametrize(
    "run",
    [
        "ruff check --stdin-filename={file} <{file} && wc {file}",
        "sh -c 'cat \"$1\"' _ {file}",
        "awk '{print}' ./{file} ${file}",
        "sed -i s/a/b/ {file}",
        "python3 -m black -q {file}",
    ],
)
def test_a_placeholder_may_be_any_plain_argument(project, run):
    assert codes(configure(project, FORMAT | {"run": run}).build(), "error") == []


@pytest.mark.parametrize("name", hook_styles())
def test_each_tool_finds_skillcs_hook_once(project, name):
    built(project, {"guard": GUARD | {"deny": "It's; $NO."}}, hook_styles())
    tool, found = shipped_tool(name), []
    for home in homes(tool):
        for path, data in project.tree().items():
            if path == home.path or (path.startswith(home.path) and path.endswith(home.endings)):
                found += read(tool, path, data.decode())
    facts = {"by": "skillc", **GUARD, "deny": "It's; $NO."}
    assert [(item.name, item.facts) for item in found] == [("guard", facts)]


def test_a_persons_hook_is_listed_without_its_secret():
    handlers = [{"command": "notify --token a1b2c3d4e5f6g7"}, {"command": "set -- '"}, 3]
    text = json.dumps({"hooks": {"Stop": [{"matcher": "x", "hooks": handlers}], "Odd": None}})
    first, second = read(shipped_tool("claude"), ".claude/settings.json", text)
    assert first.facts == {"event": "Stop", "matcher": "x", "runs": "a command that holds a secret"}
    assert first.portable is None
    assert first.name != second.name


@pytest.mark.parametrize(
    ("ignored", "warns"), [(".agents/", True), (".agents/\n.claude/", False), ("other", False)]
)
def test_an_ignored_runner_is_reported_if_its_callers_travel(project, ignored, warns):
    project.write({".gitignore": ignored}).commit()
    assert ("hook-runner-ignored" in codes(built(project, {"guard": GUARD}))) == warns
