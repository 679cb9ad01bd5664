import os
import shlex
import socket
import subprocess
import sys

import pytest

from tests.running.scripts import FILES, audit, python, sandboxed, shell, stopped, succeeded

pytestmark = sandboxed


def test_the_network_needs_its_permission(project):
    code = "import socket; socket.create_connection(('127.0.0.1', given['port'])).send(b'hi')"
    python(project, "closed", code)
    python(project, "open", code, permissions="network_call")
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = f"port={server.getsockname()[1]}"
        assert "ConnectionRefusedError" in stopped(project, "closed", "--input", port)
        succeeded(project, "open", "--input", port)
        assert server.accept()[0].recv(2) == b"hi"


def test_the_project_is_unreadable_and_then_read_only(project, monkeypatch):
    monkeypatch.delattr("skillc.running.tree.walk")  # a run that only reads takes no file's status
    project.write({"notes.json": '"private"'})
    shell(project, "blind", "cat notes.json")
    shell(project, "blind-writer", "touch new")
    shell(
        project,
        "reader",
        "cat notes.json",
        permissions="read:file",
        validation="test -f notes.json",
    )
    shell(project, "writer", "echo 1 > notes.json", permissions="read_file")
    assert "No such file" in stopped(project, "blind")
    assert "Read-only" in stopped(project, "blind-writer")
    assert succeeded(project, "reader")["outputs"] == "private"
    assert "but not change it (`write_file`)" in stopped(project, "writer")


def test_home_neighbours_and_the_environment_are_out_of_sight(project, home, monkeypatch, tmp_path):
    home.write({"secret": "x"})
    (tmp_path / "neighbour").write_text("x")
    monkeypatch.setenv("API_TOKEN", "hunter2")
    project.root.joinpath("link").symlink_to(home.root / "secret")
    places = [
        str(home.root / "secret"),
        "../neighbour",
        "link",
        ".skillc/audit.jsonl",
        "/etc/shadow",
    ]
    code = f"""
        out["seen"] = [place for place in {places} if os.path.exists(place)]
        out["token"] = "API_TOKEN" in os.environ or "hunter2" in open("/proc/1/environ").read()
        out["folder"] = os.getcwd()
    """
    python(project, "nosy", code, permissions="read_file")
    assert succeeded(project, "nosy")["outputs"] == {
        "seen": [],
        "token": False,
        "folder": str(project.root),
    }


@pytest.mark.parametrize("place", ["home", "shim", "project"])
def test_a_virtual_environment_works_and_shows_nothing_else(project, home, monkeypatch, place):
    venv = (project if place == "project" else home).root / "envs/one"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    next(venv.glob("lib/*/site-packages")).joinpath("mine.py").write_text("N = 5")
    (venv.parent / "secret").write_text("x")
    home.write({"shims/python3": f'#!/bin/sh\nexec {shlex.quote(str(venv))}/bin/python3 "$@"'})
    (home.root / "shims/python3").chmod(0o755)
    monkeypatch.setenv(
        "PATH", str(home.root / "shims" if place == "shim" else venv / "bin"), os.pathsep
    )
    code = f"import mine; out = [mine.N, os.listdir({str(venv.parent)!r})]"
    python(project, "venv", code, permissions="write_file")
    report = succeeded(project, "venv")
    assert (report["outputs"], report["changes"]) == ([5, ["one"]], [])


def test_a_shim_gets_the_projects_version_but_no_path(project, home, monkeypatch):
    shim = '#!/bin/sh\necho "<$PYENV_VERSION>" >> ~/asked\n[ "$PYENV_VERSION" != 2.0 ] || exit 1\n'
    home.write({"shims/python3": f'{shim}exec {shlex.quote(sys.executable)} "$@"'})
    (home.root / "shims/python3").chmod(0o755)
    monkeypatch.setenv("PATH", str(home.root / "shims"), os.pathsep)
    monkeypatch.delenv("PYENV_VERSION", raising=False)
    python(project, "idle", "")
    for pin in ("3.12.1\n", "../../tools\n"):
        succeeded(project.write({".python-version": pin}), "idle")
    assert home.read("asked") == "<3.12.1>\n<>\n"
    assert "pins `python3` to 2.0" in stopped(project.write({".python-version": "2.0"}), "idle")


@pytest.mark.parametrize(
    ("code", "run", "limit"),
    [
        ("import time; time.sleep(60)", {"timeout": "200ms"}, "0.2 seconds"),
        (
            "import time; x = b'x' * (90 << 20); time.sleep(60)",
            {"memory": "64MB"},
            "64 MB of memory",
        ),
        ("while True: print('x' * 99999)", {}, "8 MB of output"),
    ],
    ids=["time", "memory", "output"],
)
def test_limits(project, code, run, limit):
    python(project, "greedy", f"open('made', 'w')\n{code}", run=run, permissions=FILES)
    assert f"stopped at its limit of {limit}" in stopped(project, "greedy")


def test_without_bubblewrap_only_the_user_can_go_on(project, monkeypatch):
    python(project, "plain", "out = [1]", permissions=["read_file", "deploy"])
    project.write({"bin/bwrap": "#!/bin/sh\nexit 0"}).root.joinpath("bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(project.root / "bin"))
    assert "`bwrap` is not on PATH" in stopped(project, "plain")
    report = succeeded(project, "plain", "--no-sandbox")
    assert (report["outputs"], report["unenforced"]) == ([1], ["deploy", "read_file"])
    assert audit(project, "result", "sandbox") == [("refused", True), ("ok", False)]


def test_a_bubblewrap_that_cannot_start_gives_its_reason(project, home, monkeypatch):
    home.write({"bin/bwrap": "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1"})
    (home.root / "bin/bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(home.root / "bin"), os.pathsep)
    assert "(bwrap: no namespaces)" in stopped(shell(project, "plain", ""), "plain")


def test_a_risky_skill_needs_confirmation(project):
    shell(project, "deploy", "", risk_level=3)
    assert "not-confirmed" in stopped(project, "deploy", "--dry-run")
    succeeded(project, "deploy", "--yes")
    succeeded(project.write({"skillc.yaml": "max_risk_level: 3"}), "deploy")


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"\n", 1)])
def test_confirmation_at_a_terminal(project, answer, status):
    shell(project, "deploy", "", risk_level=4)
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    command = [sys.executable, "-m", "skillc", "-C", project.root, "run", "deploy"]
    assert subprocess.run(command, stdin=terminal, stderr=terminal).returncode == status
    os.write(terminal, b"THE END")  # a terminal hands its output over in pieces
    shown = b""
    while b"THE END" not in shown:
        shown += os.read(keyboard, 4096)
    assert b"risk level 4" in shown
    os.close(keyboard), os.close(terminal)


def test_git_works_in_a_worktree_but_a_forged_pointer_shows_nothing(project, tmp_path):
    shell(project, "log", "git log --format='\"%s\"'", permissions="read_file").commit()
    project.git("worktree", "add", tmp_path / "linked")
    assert succeeded(type(project)(tmp_path / "linked"), "log")["outputs"] == "change"
    forged = shell(type(project)(tmp_path / "forged"), "log", "git log", permissions="read_file")
    forged.write({".git": (tmp_path / "linked/.git").read_text()})
    assert "not a git repository" in stopped(forged, "log")
