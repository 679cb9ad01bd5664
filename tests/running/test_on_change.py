import json
import os
import sys

import pytest

from tests.running.scripts import FILES, audit, python, sandboxed, shell
from tests.support import REPOSITORY, Project, codes

pytestmark = sandboxed
TAKES_FILES = {"files": {"type": "array", "required": True}}


def hooks(project, config=None, at="", **declared):
    declared = {name: {"event": "after_edit", **keys} for name, keys in declared.items()}
    text = json.dumps({"targets": ["claude"], "hooks": declared, **(config or {})})
    return project.write({f"{at}skillc.yaml": text})


def echo(project, inputs=TAKES_FILES, **keys):
    python(project, "echo", "out = given", inputs=inputs, **keys)
    return hooks(project, py={"files": "*.py", "skill": "echo"})


def given(project, *args, at="."):
    run = project.run("run", "--json", *args, at=at)
    assert run.status == 0, run.text
    return [one["outputs"] for one in run.json["runs"]]


def test_a_hook_gives_its_files_as_data_and_is_logged(project):
    echo(project).write({"a.py": "", "src/$(b) c.py": ""})
    named = [project.root / "a.py", "src/$(b) c.py", "./a.py", "gone.py", "../outside.py"]
    options = [word for path in named for word in ("--file", path)]
    assert given(project, "--hook", "py", *options, "echo") == [
        {"files": ["a.py", "src/$(b) c.py"]}
    ]
    assert audit(project, "hooks", "sandbox", "result") == [(["py"], True, "ok")]
    assert given(project, "--hook", "py", "--file", "../outside.py", "echo") == []
    echo(project, {"file": "string"})
    assert given(project, *options, "echo") == [{"file": "a.py"}, {"file": "src/$(b) c.py"}]
    assert given(echo(project, {}), *options, "echo") == [{}]


def test_a_hook_tells_a_failure_but_not_a_change(project):
    shell(project, "fix", "echo x > out.txt", permissions=FILES)
    shell(project, "lint", "echo 'a.py:1: too long' >&2; exit 3")
    assert project.run("run", "--hook", "h", "fix").status == 0
    run = project.run("run", "--hook", "h", "lint")
    assert run.status == 1
    assert "Running `lint`, for the hook `h`" in run.err
    assert "a.py:1: too long" in run.err


def test_a_hook_confirms_nothing(project):
    echo(project, {}, risk_level=4).write({"a.py": ""}).git("init")
    assert "not-confirmed" in codes(project.build(), "warning")
    run = project.run("run", "--hook", "py", "echo")
    assert (run.status, "--yes" in run.text, "tell the user" in run.err) == (1, False, True)
    assert codes(project.run("run", "--changed", "--json").json) == ["not-confirmed"]
    assert given(project, "--changed", "--yes") == [{}]


@pytest.mark.parametrize(
    ("keys", "event", "reason"),
    [
        ({"execution_strategy": {}}, "after_edit", "has nothing to execute"),
        ({"run": {"engine": "cobol"}}, "after_edit", "cannot start the engine"),
        ({"inputs": {"n": {"required": True}}}, "after_edit", "requires the input `n`"),
        ({"inputs": {"files": "string"}}, "after_edit", "has the type string"),
        ({"inputs": TAKES_FILES}, "stop", "requires the input `files`"),
    ],
)
def test_the_build_refuses_a_skill_that_its_hook_cannot_run(project, keys, event, reason):
    hooks(python(project, "s", "", **keys), h={"event": event, "skill": "s"})
    assert project.refused() == ["not-runnable"]
    assert reason in project.run("build").text


def test_what_counts_as_changed(project):
    names = ["same.py", "staged.py", "edited.py", "old.py", "gone.py"]
    echo(project).write({name: name for name in names} | {".gitignore": "ignored.py\n"}).commit()
    assert given(project, "--changed") == []
    assert given(project.write({"gone.py": None}), "--changed") == [{"files": []}]
    odd = ["-x.py", 'a "b"\n/中文.py']
    project.write(dict.fromkeys(["staged.py", "edited.py", "ignored.py", "a.txt", *odd], "x"))
    project.git("add", "staged.py")
    project.git("mv", "old.py", "new.py")
    os.utime(project.root / "same.py", (1, 1))
    expected = ["./-x.py", odd[1], "edited.py", "new.py", "staged.py"]
    assert given(project, "--changed") == [{"files": expected}]


def test_a_hook_without_files_takes_any(project):
    hooks(echo(project), any={"skill": "echo"}).commit().write({"a.txt": ""})
    assert given(project, "--changed") == [{"files": ["a.txt"]}]


def test_a_ref_counts_from_the_merge_base(project):
    echo(project).write({"theirs.py": ""}).commit().git("branch", "topic")
    project.write({"theirs.py": "x"}).commit().git("checkout", "topic")
    project.write({"mine.py": ""}).commit()
    assert given(project, "--changed", "main") == [{"files": ["mine.py"]}]
    for ref in ("nowhere", "", "--output=x"):
        assert codes(project.run("run", f"--changed={ref}", "--json").json) == ["git-failed"]


def test_a_subfolder_of_a_repository_without_a_commit(project):
    inner = echo(Project(project.root / "app")).write({"a.py": "", "b.py": ""})
    assert codes(inner.run("run", "--changed", "--json").json) == ["git-failed"]
    project.write({"above.py": ""}).git("init")
    project.git("add", "above.py", "app/a.py")
    assert given(inner, "--changed") == [{"files": ["a.py", "b.py", "skill-src/echo/main.py"]}]
    project.commit().write({"above.py": "x", "app/b.py": "x"})
    assert given(inner, "--changed") == [{"files": ["b.py"]}]


def test_a_skill_runs_once_for_the_root_and_once_for_a_package(project):
    py, ts = ({"files": glob, "skill": "echo"} for glob in ("*.py", "*.ts"))
    hooks(echo(project), {"packages": ["web", "off"]}, py=py, ts=ts)
    hooks(project, at="web/", ts={"files": "/src/*.ts", "skill": "echo"})
    project.write({"off/skillc.yaml": "disable: ['hook:py']\n"}).commit()
    project.write(dict.fromkeys(["a.ts", "web/b.py", "web/src/c.ts", "web/d.ts", "off/e.py"], ""))
    assert given(project, "--changed") == [{"files": ["a.ts", "web/b.py"]}, {"files": ["src/c.ts"]}]
    assert audit(project, "hooks") == [(["py", "ts"],), (["ts"],)]
    assert given(project, "--changed", at="web")[0] == {"files": ["web/b.py"]}


def test_a_commit_is_stopped_until_the_skills_change_is_made(project):
    shell(project, "copy", "cat a.py > spec.txt", permissions=FILES, writes=["spec.txt"])
    hooks(project, py={"files": "*.py", "skill": "copy"}).write({"a.py": "1", "spec.txt": "1"})
    hook = f"#!/bin/sh\nPYTHONPATH='{REPOSITORY}' exec '{sys.executable}' -m skillc run --changed\n"
    project.commit().write({".git/hooks/pre-commit": hook, "a.py": "2"})
    (project.root / ".git/hooks/pre-commit").chmod(0o755)
    dry = project.run("run", "--changed", "--dry-run")
    assert (dry.status, "+2" in dry.out, project.read("spec.txt")) == (1, True, "1")
    assert b"change spec.txt" in project.git("commit", "-am", "2", check=False).stderr
    project.git("commit", "-am", "2")
    assert project.git("show", "HEAD:spec.txt").stdout == b"2"


@pytest.mark.parametrize("args", [[], ["echo", "--changed"], ["--changed", "--file", "a"]])
def test_wrong_usage(project, args):
    assert echo(project).run("run", *args).status == 2
