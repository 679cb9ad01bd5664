import os
import random
import shutil
import signal
import subprocess

import psutil
import pytest
from msgspec import msgpack

from skillc.fs import transaction, undo
from skillc.running import commit
from tests.running.scripts import (
    FILES,
    audit,
    sandboxed,
    shell,
    started,
    stopped,
    succeeded,
    wait_for,
    workflow,
)
from tests.support import Project

pytestmark = pytest.mark.posix_shell

START = {"a.txt": "one\n", "gone.txt": "bye\n", "d/x": "x\n", "d/e/y": "y\n", "run.sh": "true\n"}
EDIT = """
    echo two >> a.txt; rm gone.txt; chmod 755 run.sh; ln -s a.txt link; mkdir empty
    rm -r d; mkdir d; echo z > d/z; printf '\\0' > data.bin
"""
DIFF = (
    "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1,2 @@\n one\n+two\n"
    "--- a/d/e/y\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\n"
    "--- a/d/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"
    "--- /dev/null\n+++ b/d/z\n@@ -0,0 +1 @@\n+z\n"
    "Binary files /dev/null and b/data.bin differ\n"
    "add empty: folder\n"
    "--- a/gone.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye\n"
    "add link: link a.txt\n"
    "mode of run.sh: 644 -> 755\n"
)


@pytest.fixture
def editor(project):
    project.write(START).root.joinpath("run.sh").chmod(0o644)
    return shell(project, "edit", EDIT, permissions=FILES)


def test_a_dry_run_shows_what_a_run_then_does(editor, staging):
    before = editor.tree()
    dry = editor.run("run", "edit", "--dry-run", *staging)
    assert (dry.status, editor.tree()) == (0, before)
    assert dry.out == DIFF
    succeeded(editor, "edit", *staging)
    assert editor.tree("d") == {"z": b"z\n"}
    assert (editor.read("link"), editor.exists("gone.txt"), editor.exists("empty")) == (
        "one\ntwo\n",
        False,
        True,
    )
    assert os.access(editor.root / "run.sh", os.X_OK)


def test_any_steps_give_what_they_would_in_place(project, staging, tmp_path):
    chance, names = random.Random(8), ["a.txt", "d", "d/e", "d/x", "d/e/y", "n", "n/m"]
    forms = [
        "rm -rf {0}",
        "mkdir -p {0}",
        "echo {1} >> {0}",
        "rm -rf {0}; echo {1} > {0}",
        "cp -r {0} copy{1}",
        "rm -rf {0}; mkdir {0}",
    ]
    twin = Project(tmp_path / "twin").write(START)
    for step in range(5):
        lines = (chance.choice(forms).format(chance.choice(names), n) for n in range(8))
        code = "set +e; exec 2>/dev/null\n" + "\n".join(lines) + "\ntrue"
        shell(project, f"s{step}", code, permissions=FILES, validation="rm -rf d n; touch junk")
        subprocess.run(["sh", "-c", code], cwd=twin.root, check=True)
    workflow(project.write(START), *(f"s{step}" for step in range(5)))
    succeeded(project, "flow", *staging)
    shutil.rmtree(project.root / "skill-src")
    assert project.write({"skillc.yaml": None}).tree() == twin.tree()


def test_a_failure_keeps_nothing(project, staging):
    shell(project.write(START), "edit", f"{EDIT}\nexit 3", permissions=FILES)
    assert "exited with status 3" in stopped(project, "edit", *staging)


@pytest.mark.parametrize(
    "code",
    [
        "echo x >> .git/config",
        "echo x >> sub/.git/config",
        "echo x >> data/config",
        "rm other/.git; mkdir other/.git",
        "mv sub moved",
        "mkdir -p new/.GIT; touch new/.GIT/config",
        "touch .skillc/audit.jsonl",
        "ln -s .git way; echo x >> way/config",
        "ln -s .git/hooks way",
        "ln -s . here; ln -s here/.. way",
        "ln -s /tmp way",
        "mkfifo pipe",
    ],
)
@pytest.mark.parametrize("staging", ["overlay", "copy"], indirect=True)
def test_what_is_never_writable(project, staging, code):
    project.write(
        {
            ".git/config": "",
            "sub/.git/config": "",
            "data/config": "",
            "other/.git": "gitdir: ../data",
        }
    )
    shell(project, "sneak", f"touch fine; {code}", permissions=FILES)
    assert stopped(project, "sneak").startswith(("script-failed", "permission-denied"))
    assert project.read(".git/config") == ""


@pytest.mark.links
def test_a_folder_in_place_of_a_link_is_not_written_through_it(project, staging):
    project.write({".git/config": "kept"}).root.joinpath("way").symlink_to(".git")
    shell(project, "swap", "rm way; mkdir way; echo new > way/config", permissions=FILES)
    succeeded(project, "swap", *staging)
    assert (project.read(".git/config"), project.read("way/config")) == ("kept", "new\n")


@pytest.mark.parametrize("staging", ["overlay", "copy"], indirect=True)
def test_writing_without_reading(project, staging):
    shell(
        project.write(START),
        "put",
        "test ! -e a.txt; mkdir d; echo 7 > d/new",
        permissions="write_file",
    )
    shell(project, "get", "test -e d/x; cat d/new", permissions="read_file")
    report = succeeded(workflow(project, "put", "get"), "flow")
    assert (report["outputs"]["get"], report["changes"]) == (
        7,
        [{"path": "d/new", "action": "add"}],
    )


def meanwhile(monkeypatch, action):
    """The user does this after the script has run, and before its changes are made."""
    changes_of = commit.changes_of

    def after_the_user(stage):
        action()
        return changes_of(stage)

    monkeypatch.setattr(commit, "changes_of", after_the_user)


@pytest.mark.parametrize(
    "edit",
    [
        {"a.txt": "mine"},
        {"a.txt": None},
        {"gone.txt": "mine"},
        {"data.bin": "mine"},
        {"d/e/new": "mine"},
    ],
    ids=str,
)
@pytest.mark.parametrize("staging", ["overlay", "no-sandbox"], indirect=True)
def test_a_conflict_with_the_user_is_refused(editor, staging, monkeypatch, edit):
    expected = {}
    meanwhile(monkeypatch, lambda: expected.update(editor.write(edit).tree()))
    run = editor.run("run", "edit", *staging)
    assert (run.status, editor.tree()) == (1, expected)
    assert "error[changed-meanwhile]" in run.err


def test_the_users_other_changes_stay(editor, staging, monkeypatch):
    meanwhile(monkeypatch, lambda: editor.write({"mine.txt": "mine"}))
    succeeded(editor, "edit", *staging)
    assert (editor.read("mine.txt"), editor.read("a.txt")) == ("mine", "one\ntwo\n")


@sandboxed
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_ends_the_script_and_leaves_the_project(project, tmp_path, monkeypatch, name):
    number = signal.Signals[name]
    shell(
        project.write(START), "slow", "rm a.txt; sleep 600 & touch started; wait", permissions=FILES
    )
    before = project.tree()
    with started(project, tmp_path / "scratch", "slow") as process:
        family = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        assert process.stderr.read() == b""
    wait_for(lambda: not any(map(is_alive, family)))
    assert project.tree() == before
    if number == signal.SIGKILL:
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
        succeeded(shell(project, "idle", ""), "idle")
    assert audit(project, "skill", "result")[0] == ("slow", "interrupted")
    assert not os.listdir(tmp_path / "scratch")


@sandboxed
def test_a_run_that_is_alive_is_left_alone(project, tmp_path, monkeypatch):
    shell(project, "slow", "touch started; sleep 600", permissions=FILES)
    workflow(shell(project, "idle", ""), "idle", "slow")
    with started(project, tmp_path / "scratch", "flow") as process:
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
        try:
            succeeded(project, "idle")
            assert audit(project, "skill") == [("idle",), ("idle",)]
        finally:
            process.kill()
    succeeded(project, "idle")
    assert audit(project, "skill", "result")[2:] == [
        ("slow", "interrupted"),
        ("flow", "interrupted"),
        ("idle", "ok"),
    ]


@pytest.mark.modes
def test_a_private_folder_stays_private(project, staging):
    shell(project, "keys", "mkdir -m 700 keys; echo 1 > keys/new", permissions=FILES)
    succeeded(project, "keys", *staging)
    assert (project.root / "keys").stat().st_mode & 0o777 == 0o700


@pytest.mark.modes
def test_a_folders_new_mode_is_shown_and_kept(project, staging):
    project.write(START).root.joinpath("d").chmod(0o755)
    code = "chmod 700 d; mkdir -m 775 d/new"
    shell(project, "close", code, permissions=FILES, validation="chmod 711 d/e")
    dry = project.run("run", "close", "--dry-run", *staging)
    assert dry.out == "mode of d: 755 -> 700\nadd d/new: folder\n"
    succeeded(project, "close", *staging)
    assert [(project.root / one).stat().st_mode & 0o777 for one in ("d", "d/new")] == [0o700, 0o775]
    shell(project, "lock", "chmod 500 d", permissions=FILES)
    assert "closed to its owner" in stopped(project, "lock", *staging)


@pytest.mark.modes
def test_a_folders_mode_is_put_back_and_the_users_own_stays(project, monkeypatch):
    folder = project.write(START).root / "d"
    folder.chmod(0o755)
    shell(project, "close", "chmod 700 d; touch z", permissions=FILES)
    with monkeypatch.context() as patch:
        patch.setattr(transaction, "move_into_place", lambda *paths: os.stat("/no/such/disk"))
        stopped(project, "close", "--no-sandbox")
    assert folder.stat().st_mode & 0o777 == 0o755
    meanwhile(monkeypatch, lambda: folder.chmod(0o750))
    assert stopped(project, "close", "--no-sandbox").startswith("changed-meanwhile")
    assert folder.stat().st_mode & 0o777 == 0o750


def test_a_dry_run_without_a_sandbox_leaves_git_alone(project):
    code = "touch new; git add new; git -c user.name=a -c user.email=b commit -qm b; git tag v1"
    shell(project, "tag", f"{code}; git rev-list --count v1", permissions=FILES).commit()
    before = project.tree(".git")
    assert succeeded(project, "tag", "--dry-run", "--no-sandbox")["outputs"] == 2
    assert project.tree(".git") == before


def test_an_interrupt_inside_a_finalizer_still_stops_the_run(editor, monkeypatch):
    class Interrupted:
        def __del__(self):
            raise KeyboardInterrupt

    before = editor.tree()
    meanwhile(monkeypatch, Interrupted)
    with pytest.raises(KeyboardInterrupt):
        editor.run("run", "edit", "--no-sandbox")
    assert editor.tree() == before


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("survives", [True, False], ids=["disk full", "killed"])
def test_changes_that_are_half_made_are_undone(editor, monkeypatch, survives):
    shell(editor, "idle", "")
    before, move, calls = editor.tree(), transaction.move_into_place, iter(range(99))

    def failing(*args):
        if next(calls) == 2:
            if not survives:
                patch.setattr(undo, "recover", lambda state, **_: None)
            raise OSError(28, "No space left on device")
        move(*args)

    with monkeypatch.context() as patch:
        patch.setattr(transaction, "move_into_place", failing)
        assert editor.run("run", "edit", "--no-sandbox").status == 1
    if not survives:
        assert editor.read("a.txt") == "one\ntwo\n"
        before["d/z"] = b"mine"
        succeeded(editor.write({"d/z": "mine"}), "idle", "--no-sandbox")
    assert editor.tree() == before
    assert not editor.exists(".skillc/undo")


def test_a_journal_from_a_clone_is_not_believed(project):
    journal = b"skillc-undo 2 \n" + msgpack.encode([("remove", ".git/hook", 0o100755, ".git")])
    project.write({".skillc/undo/journal": journal, ".skillc/undo/0": "x", ".git/HEAD": ""})
    succeeded(shell(project, "idle", ""), "idle", "--no-sandbox")
    assert not project.exists(".git/hook")
