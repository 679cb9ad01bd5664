"""The runnable skills of the example library."""

import shutil

import pytest

from skillc.engine.workspace import Workspace
from skillc.running.contract_tests import contract_results
from tests.running.scripts import sandboxed, stopped, succeeded
from tests.support import REPOSITORY

pytestmark = sandboxed
MANIFESTS = {
    "pyproject.toml": '\ufeff[project]\r\nname = "My_App"\r\nversion = "@"\r\n'
    '[tool.x]\r\nversion = "9"\r\n',
    "uv.lock": '[[package]]\nname = "lib"\nversion = "1.2.3"\n\n'
    '[[package]]\nname = "my-app"\nversion = "@"\n',
    "package.json": '{"config": {"version": "1.2.3"}, "version": "@"}',
    "package-lock.json": '{"version": "@", "packages": {"": {"version": "@"}, '
    '"b": {"version": "1.2.3"}}}',
    "Cargo.toml": '[package]\nrust-version = "1.70"\nversion = "@"\n',
    "VERSION": "v@\n",
}
CHANGELOG = (
    "# Log\n\n## [Unreleased]\n\n### Fixed\n\n- By hand\n\n## [1.2.3] - 2020-01-01\n\n- Old\n"
)


def manifests(version):
    return {name: text.replace("@", version) for name, text in MANIFESTS.items()}


@pytest.fixture
def released(project):
    for name in ("bump-version", "changelog"):
        shutil.copytree(REPOSITORY / "skill-src" / name, project.root / "skill-src" / name)
    shutil.copy(REPOSITORY / "skill-src/release.skl", project.root / "skill-src")
    project.write({**manifests("1.2.3"), "CHANGELOG.md": CHANGELOG}).commit().git("tag", "v1.2.3")
    return project


def commit(project, *messages):
    for number, message in enumerate(messages):
        project.write({"work": str(number)}).git("add", "work")
        project.git("commit", "-m", message)


def test_a_release(released, snapshot):
    commit(released, "feat(cli): colour", "chore: tidy", "refactor!: drop v1", "Fix a crash")
    outputs = succeeded(released, "release", "--input", "level=minor")["outputs"]
    assert {name: released.read(name) for name in MANIFESTS} == manifests("1.3.0")
    today = outputs["changelog"]["section"].split()[3]
    assert released.read("CHANGELOG.md").replace(today, "TODAY") == snapshot
    assert "is not committed yet" in stopped(released, "release")


def test_with_nothing_to_tell_the_bump_is_dropped_too(released):
    released.write({"CHANGELOG.md": None})
    assert "Nothing that users would notice" in stopped(released, "release")


def test_the_guards_of_a_bump(released):
    released.git("tag", "v1.2.4")
    assert "The tag v1.2.4 exists" in stopped(released, "bump-version")
    assert "not higher" in stopped(released, "bump-version", "--input", "to=1.0.0")
    assert "disagree" in stopped(released.write({"VERSION": "2.0.0"}), "bump-version")


def test_their_own_contract_tests_pass(released):
    scope = Workspace(str(released.root)).compile().scopes[0]
    results = contract_results(scope, scope.entries)
    assert [(one.skill, one.status, one.detail) for one in results] == [
        ("bump-version", "pass", ""),
        ("changelog", "pass", ""),
    ]
