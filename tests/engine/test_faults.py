"""Every write and rename fails in turn."""

import errno
import os
import shutil
import subprocess
import sys
from itertools import count

import pytest

from tests.support import REPOSITORY, Project, codes

CHANGING_CALLS = ("write", "replace", "mkdir", "unlink", "rmdir", "chmod")


def version(project, number):
    shutil.rmtree(project.root / "skill-src", ignore_errors=True)
    project.skill("kept", body=f"Version {number}.").skill(f"only-{number}")
    project.write({f"skill-src/kept/v{number}/file": str(number)})
    if number != 3:
        project.skill("rule", body=f"Rule {number}.", activation="always")
    return project


def prepared(folder, number):
    theirs = {"AGENTS.md": "Mine.\n", ".gemini/settings.json": '{"theme": "dark"}\n'}
    return version(Project(folder).write(theirs), number)


def with_fault(project, at, fault):
    """Build in a child whose nth change to the disk fails. False if it made fewer."""
    if not (child := os.fork()):
        calls = count(1)

        def faulty(name, real):
            def call(*args, **options):
                if (number := next(calls)) == at and name == "write":
                    real(args[0], args[1][: len(args[1]) // 2])
                if number == at and fault == "killed":
                    os._exit(9)
                if number >= at and (
                    fault == errno.EROFS or name in ("write", "mkdir") or number == at
                ):
                    raise OSError(fault, os.strerror(fault))
                return real(*args, **options)

            return call

        status = 3
        try:
            for name in CHANGING_CALLS:
                setattr(os, name, faulty(name, getattr(os, name)))
            run = project.run("build")
            status = (
                0 if next(calls) <= at else 9 if run.status == 0 or "io-error" in run.err else 3
            )
        finally:
            os._exit(status)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


def everything(project):
    """With folders, so that an empty one left behind shows."""
    found = (path.relative_to(project.root).as_posix() for path in project.root.rglob("*"))
    apart = (".skillc/cache", ".skillc/backups")
    return project.tree(), {path for path in found if not path.startswith(apart)}


@pytest.mark.signals
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize(
    ("start", "fault", "then"),
    [
        ("cold", "killed", 3),
        ("built", "killed", 2),
        ("built", "killed", 3),
        ("cold", errno.ENOSPC, 2),
        ("built", errno.EROFS, 3),
    ],
)
def test_no_torn_file_and_the_next_build_recovers(tmp_path, start, fault, then):
    clean = {number: prepared(tmp_path / f"clean{number}", number) for number in (1, 2, 3)}
    for project in clean.values():
        project.build()
    whole = {
        item
        for project in (*clean.values(), prepared(tmp_path / "raw", 2))
        for item in project.tree().items()
    }
    for at in count(1):
        project = prepared(tmp_path / str(at), 1)
        if start == "built":
            project.build()
        if not with_fault(version(project, 2), at, fault):
            break
        assert set(project.tree().items()) <= whole, at
        assert set(codes(version(project, then).build())) <= {"seen-twice"}, at
        assert everything(project) == everything(clean[then]), at
    assert at > 25


@pytest.mark.parametrize("call", ["open", "replace"])
def test_a_failed_write_names_the_output(project, monkeypatch, call):
    output, real = ".claude/skills/decision-tree/SKILL.md", getattr(os, call)
    project.write({"skillc.yaml": "targets: [claude]"}).skill("decision-tree").build()

    def failing(path, *args, **options):
        if "staging" in str(path) and str(path).endswith(output):
            raise OSError(errno.ENOSPC, "No space left on device", path)
        return real(path, *args, **options)

    project.skill("decision-tree", body="New.")
    monkeypatch.setattr(os, call, failing)
    [problem] = project.run("build", "--json").json["diagnostics"]
    assert (problem["code"], problem["path"]) == ("io-error", output)


def test_builds_at_the_same_time_wait_for_each_other(tmp_path):
    alone, shared = (prepared(tmp_path / name, 1) for name in ("alone", "shared"))
    for project in (alone, shared):
        for number in range(60):
            project.skill(f"s{number}")
    alone.build()
    command, env = (
        [sys.executable, "-m", "skillc", "build"],
        {**os.environ, "PYTHONPATH": str(REPOSITORY)},
    )
    builds = [
        subprocess.Popen(command, cwd=shared.root, env=env, stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    reports = [build.communicate()[0] for build in builds]
    assert sorted("up to date" in report for report in reports) == [False, True, True]
    assert everything(shared) == everything(alone)


def test_an_output_folder_on_another_file_system(project, tmp_path, monkeypatch):
    replace = os.replace

    def across(source, target):
        if "-tree" in source:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        replace(source, target)

    expected = prepared(tmp_path / "clean", 2)
    expected.build()
    monkeypatch.setattr(os, "replace", across)
    prepared(project.root, 1).build()
    version(project, 2).build()
    assert everything(project) == everything(expected)
