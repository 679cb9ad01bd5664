"""A script reads no credentials, and replaces nothing that it could not read."""

import os
import socket

import pytest

from tests.running.scripts import FILES, python, sandboxed, shell, stopped, succeeded, workflow
from tests.support import Project

pytestmark = sandboxed
confined = pytest.mark.parametrize("staging", ["overlay", "unshare", "copy"], indirect=True)
both_stagings = pytest.mark.parametrize("staging", ["overlay", "copy"], indirect=True)
KEY = "-----BEGIN " + "PRIVATE KEY-----\n" + "hunter2" * 9 + "\n"
SECRETS = {
    ".env": "A=hunter2",
    ".envrc": "export A=hunter2",
    "web/.npmrc": "_authToken=hunter2",
    "web/deep/er/prod.env": "A=hunter2",
    "ops/server.pem": KEY,
    "ops/deploy": KEY,
    "ops/shop-1a2b.json": '{"private_key": "' + KEY.replace("\n", "\\n") + '"}',
}
SEARCH = """
    out = []
    for top in given.get("tops", ["."]):
        for folder, _, names in os.walk(top):
            for path in (os.path.join(folder, name) for name in names):
                if os.path.isfile(path) and b"hunter2" in open(path, "rb").read():
                    out.append(os.path.normpath(path))
    out.sort()
"""


def readable(project, *args, permissions="read_file"):
    python(project, "search", SEARCH.replace("hunter2", 'hunt" + b"er2'), permissions=permissions)
    return succeeded(project, "search", *args)["outputs"]


@confined
@pytest.mark.parametrize("permissions", ["read_file", FILES], ids=["reading", "writing"])
def test_untracked_credentials_are_empty(project, staging, permissions):
    shown = {".env.example": "A=hunter2", "cert.pem": "hunter2", "node_modules/a/key.pem": KEY}
    project.write(SECRETS | shown)
    assert readable(project, permissions=permissions) == sorted(shown)
    assert project.read(".env") == "A=hunter2"


def test_what_git_tracks_is_shown(project):
    project.write({".gitignore": "*.env\ninner", "test.key": KEY, ".npmrc": "hunter2"}).commit()
    Project(project.root / "inner").write({".envrc": "hunter2"}).commit()
    project.write({"a.env": "hunter2", "new.key": KEY, "inner/.npmrc": "hunter2"})
    assert readable(project) == [".npmrc", "inner/.envrc", "test.key"]


def test_a_git_in_the_project_is_not_asked(project, monkeypatch):
    project.write({".npmrc": "hunter2", "bin/git": '#!/bin/sh\ntouch "$0.ran"'}).commit()
    (project.root / "bin/git").chmod(0o755)
    monkeypatch.setenv("PATH", str(project.root / "bin"), os.pathsep)
    assert (readable(project), project.exists("bin/git.ran")) == ([], False)


def test_a_project_below_the_top_of_its_repository(project):
    inner = Project(project.root / "inner").write({".npmrc": "hunter2"})
    project.commit()
    assert readable(inner.write({".env": "hunter2"})) == [".npmrc"]


@both_stagings
def test_links_environments_and_the_skills_own_files(project, staging):
    project.write({"real": "hunter2", "api/pyvenv.cfg": "", "api/.env": "hunter2"})
    project.write({"skill-src/search/id_rsa": KEY}).root.joinpath(".env").symlink_to("real")
    assert readable(project, permissions=FILES) == []


@both_stagings
def test_very_many_credentials(project, staging):
    assert readable(project.write({f"{n}.env": "hunter2" for n in range(3100)})) == []


@both_stagings
def test_validation_sees_none_even_after_writing_to_them(project, staging):
    checks = ["echo x > .env; rm -r web", "test -f web/.npmrc && ! grep -r 'hunt[e]r2' ."]
    shell(project.write(SECRETS), "check", "", permissions=FILES, validation=checks)
    assert succeeded(project, "check")["changes"] == []
    assert project.run("verify", "check").status == 0


def test_a_failure_names_what_was_hidden(project):
    shell(project.write({".env": "A=1"}), "load", "grep A .env", permissions="read_file")
    assert "hidden from it, and so empty: .env" in stopped(project, "load")


@both_stagings
@pytest.mark.parametrize(
    "code",
    [
        "echo B=1 >> .env",
        ": > .env",
        "rm .env",
        "touch new; mv new .env",
        "mv .env other",
        "rm -r web",
        "mv web site",
        "rm -r web; mkdir -p web/deep/er; touch web/.npmrc web/deep/er/prod.env",
        "rm -r ops; ln -s web ops",
        "rm .env.local; echo B=1 > .env.local",
    ],
)
def test_a_hidden_file_is_neither_replaced_nor_removed(project, home, staging, code):
    project.write(SECRETS).root.joinpath(".env.local").symlink_to(home.root / "shared")
    shell(project, "edit", f"touch fine; {code}", permissions=FILES)
    assert "which it could not read: the sandbox hides" in stopped(project, "edit")


@confined
def test_its_neighbours_can_change(project, staging):
    project.write(SECRETS).root.joinpath("web").chmod(0o750)
    shell(project, "edit", "echo 1 > web/new; echo B=1 > web/.env", permissions=FILES)
    assert [one["path"] for one in succeeded(project, "edit")["changes"]] == ["web/.env", "web/new"]
    assert project.read("web/.npmrc") == "_authToken=hunter2"


@both_stagings
@pytest.mark.parametrize("args", [["note"], ["note", "--dry-run"], ["flow"]], ids=" ".join)
def test_writing_without_reading_replaces_nothing(project, staging, args):
    shell(project, "note", "mkdir d; echo new >> d/notes; touch fine", permissions="write_file")
    shell(project, "first", "mkdir -p d; echo old > d/notes", permissions=FILES)
    workflow(project, "first", "note")
    if args != ["flow"]:
        project.write({"d/notes": "new\n"})
    said = stopped(project, *args)
    assert "d/notes, which it could not read: the skill does not have `read_file`" in said


@both_stagings
def test_writing_without_reading_may_take_a_freed_name_and_check_it(project, staging):
    project.write({"d/notes": "old", "d/other": ""}).root.joinpath("d").chmod(0o700)
    shell(project, "first", "rm d/notes", permissions=FILES)
    check = "grep new d/notes && test ! -e d/other && rm d/notes"
    shell(
        project, "note", "mkdir d; echo new > d/notes", permissions="write_file", validation=check
    )
    succeeded(workflow(project, "first", "note"), "flow")
    assert project.read("d/notes") == "new\n"
    assert (project.root / "d").stat().st_mode & 0o777 == 0o700


@both_stagings
def test_a_file_without_read_permission_stays(project, staging):
    project.write({"locked": "mine"}).root.joinpath("locked").chmod(0o200)
    shell(project, "edit", "rm -f locked; echo new > locked", permissions=FILES)
    assert "its mode forbids that" in project.run("run", "edit").err
    (project.root / "locked").chmod(0o600)
    assert project.read("locked") == "mine"


@both_stagings
@pytest.mark.parametrize("permissions", ["read_file", FILES], ids=["reading", "writing"])
def test_git_works_without_its_credentials(project, staging, permissions, tmp_path):
    project.write({"a": ""}).commit()
    settings = {
        "remote.origin.url": "https://bot:hunter2@example.invalid/shop.git",
        "remote.other.url": "https://example.invalid/shop.git?token=hunter2",
        "http.https://example.invalid/.extraheader": "AUTHORIZATION: basic hunter2",
        "url.https://hunter2@example.invalid/.insteadOf": "shop:",
        "credential.helper": "!echo password=hunter2",
        "some-tool.login": "hunter2",
        "user.name": 'A "B" \\ C',
    }
    for key, value in settings.items():
        project.git("config", key, value)
    for name in (".git/more", "local.inc"):
        project.write({name: "[a]\nb = hunter2\n"})
        project.git("config", "--add", "include.path", os.path.relpath(name, ".git"))
    project.git("update-ref", "-m", "pull https://hunter2@example.invalid/a", "HEAD", "HEAD")
    project.write({".git/modules/m/config": project.read(".git/config")})
    assert readable(project, permissions=permissions) == []

    code = """
        import subprocess
        asked = ["remote get-url origin", "config user.name", "log --format=%s", "status -s a"]
        out = [subprocess.check_output(["git", *one.split()], text=True).strip() for one in asked]
    """
    python(project, "ask", code, permissions=permissions)
    wanted = ["https://example.invalid/shop.git", 'A "B" \\ C', "change", ""]
    assert succeeded(project, "ask")["outputs"] == wanted

    project.git("worktree", "add", tmp_path / "linked")
    (tmp_path / "tops.json").write_text(f'{{"tops": ["{project.root}"]}}')
    linked = Project(tmp_path / "linked")
    assert readable(linked, "--input-file", tmp_path / "tops.json", permissions=permissions) == []


@both_stagings
@pytest.mark.parametrize("permissions", ["read_file", FILES], ids=["reading", "writing"])
def test_a_socket_or_a_pipe_leads_nowhere(project, staging, permissions, monkeypatch):
    monkeypatch.chdir(project.root)
    os.mkfifo("pipe")
    code = """
        import socket
        out = [os.path.isfile("pipe"), socket.socket(socket.AF_UNIX).connect_ex("s")]
    """
    python(project, "call", code, permissions=permissions)
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("s")
        server.listen()
        is_file, failure = succeeded(project, "call")["outputs"]
    assert is_file and failure
