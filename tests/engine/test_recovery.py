"""After a transaction is killed: whatever people do next, no file is lost."""

import os

import pytest

from skillc.diagnostics import SkillcError
from skillc.engine.workspace import Workspace
from skillc.fs.disk import Disk
from skillc.fs.overlay import Overlay
from skillc.fs.state import State
from skillc.fs.transaction import Change, Prepared, Transaction, replacement

pytestmark = [
    pytest.mark.signals,
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


def killed_at(ending, work):
    """Just before a file with this ending would be renamed or removed."""
    if not (child := os.fork()):
        for name in ("replace", "rename", "unlink"):
            real = getattr(os, name)

            def dying(*paths, real=real, **options):
                if str(paths[-1]).endswith(ending) and "staging" not in str(paths[-1]):
                    os._exit(9)
                return real(*paths, **options)

            setattr(os, name, dying)
        try:
            work()
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


def commit(project, changes):
    with State(str(project.root)) as state:
        Transaction(state).commit(changes(state))


def backups(project):
    found = (project.root / ".skillc/backups").rglob("*")
    return [path.read_bytes() for path in found if path.is_file()]


def break_seal(project):
    os.chmod(project.root / ".skillc/.gitignore", 0o664)


def test_a_journal_that_cannot_be_believed_goes_to_the_backups(project, caplog):
    project.skill("a").write({"notes": "Mine."}).build()
    root = str(project.root)
    changes = [replacement(root, "notes", b"New."), Change("write", "z", b"z")]
    killed_at("/z", lambda: commit(project, lambda _: changes))
    break_seal(project)
    project.build()
    assert b"Mine." in backups(project)
    assert "cannot be taken back" in caplog.text


def test_an_old_file_whose_name_is_taken_goes_to_the_backups(project, caplog):
    project.skill("a").write({"notes": "Mine.", "last": "x"}).build()
    root = str(project.root)
    changes = [replacement(root, "notes", None), Change("write", "archive", b"Mine.")]
    killed_at(
        "-last", lambda: commit(project, lambda _: [*changes, replacement(root, "last", None)])
    )
    project.write({"notes": "Newer."}).build()
    assert project.read("notes") == "Newer."
    assert backups(project).count(b"Mine.") == 2
    assert "were taken back" in caplog.text


def test_a_folder_gives_way_to_the_file_that_it_replaced(project):
    project.skill("a").write({"notes": "Mine."}).build()

    def changes(state):
        os.mkdir(folder := state.scratch())
        made = Change("write", "notes", Prepared(folder))
        return [replacement(state.root, "notes", None), made, Change("write", "z", b"z")]

    killed_at("/z", lambda: commit(project, changes))
    project.build()
    assert project.read("notes") == "Mine."


def test_a_converted_source_is_never_absent(project):
    project.skill("a").build()
    killed_at("-SKILL.md", lambda: project.run("convert", "--to", "yaml", "a"))
    assert sorted(os.listdir(project.root / "skill-src/a")) == ["SKILL.md", "skill.yaml"]


DRY_RUNS = ["build", "import", "convert --to skl a", "rename a b", "disable a", "use none"]


@pytest.mark.parametrize(
    "command", ["list", "check", "pack", *(f"{one} --dry-run" for one in DRY_RUNS)]
)
def test_a_command_that_may_not_write_refuses_a_half_done_project(project, command):
    project.skill("a").build()
    killed_at("-SKILL.md", lambda: project.run("convert", "--to", "yaml", "a"))
    before = project.tree()
    run = project.run(*command.split())
    assert (run.status, "half-done" in run.err + run.out) == (1, True)
    assert project.tree() == before
    project.build()
    assert os.listdir(project.root / "skill-src/a") == ["SKILL.md"]


def test_outputs_that_cannot_be_taken_back_are_still_owned(project):
    project.skill("a").build()
    project.skill("a", body="Second.")
    killed_at(".agents/.skillc/owned", lambda: project.run("build"))
    break_seal(project)
    assert project.skill("a", body="Third.").build()["diagnostics"] == []


def test_a_file_that_appears_meanwhile_is_not_replaced(project):
    overlay = Overlay(Disk(str(project.root)))
    overlay.write("notes", b"Ours.")
    project.write({"notes": "Mine."})
    with pytest.raises(SkillcError, match="changed while"):
        Workspace(str(project.root)).commit(overlay)
    assert project.read("notes") == "Mine."
