"""What Windows does in its own way. The results are the same on every system."""

import os
import stat
import subprocess
import sys
import threading

import pytest

from skillc.fs.stat_keys import DOUBT, key_of, settled_key, status_at, status_behind, status_of
from tests.support import REPOSITORY, codes, compiled

OUTPUT = ".claude/skills/a/SKILL.md"


def test_a_file_has_one_key_however_it_is_reached(project):
    path = str(project.write({"file": "text"}).root / "file")
    os.utime(path, (1e9, 1e9))
    with open(path, "rb") as file:
        statuses = [status_at(path), status_behind(path), status_of(file.fileno())]
    assert len(set(map(key_of, statuses))) == 1
    assert statuses[0].st_ctime_ns > statuses[0].st_mtime_ns


def test_without_a_change_time_no_file_is_taken_for_unchanged(project):
    on_fat = os.stat_result(project.root.stat(), {"st_mtime_ns": 10**18, "st_ctime_ns": 0})
    assert settled_key(on_fat) == settled_key(on_fat, 0) == DOUBT


def test_read_only_outputs_are_replaced_and_removed(project):
    project.skill("a").skill("b").build()
    for name in (OUTPUT, ".claude/skills/b/SKILL.md"):
        os.chmod(project.root / name, stat.S_IREAD)
    project.skill("a", body="New.").write({"skill-src/b/SKILL.md": None}).build()
    assert compiled(project, "a")[1] == "New."
    assert not project.exists(".claude/skills/b") and not project.exists(".skillc/undo")


def test_an_output_that_is_open_for_a_moment_is_replaced(project):
    project.skill("a").build()
    with open(project.root / OUTPUT, "rb") as file:
        threading.Timer(0.5, file.close).start()
        project.skill("a", body="New.").build()
    assert compiled(project, "a")[1] == "New."


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_an_output_that_stays_open_fails_the_whole_build(project):
    project.skill("a").build()
    with open(project.root / OUTPUT, "rb"):
        assert project.skill("a", body="New.").refused() == ["io-error"]
    assert codes(project.build(), "error") == []
    assert compiled(project, "a")[1] == "New."


def test_a_small_file_that_is_not_utf8(project):
    project.skill("a", body="[x](x.bin)").write({"skill-src/a/x.bin": b"\xff\xfe"}).build()
    assert project.tree()[".claude/skills/a/x.bin"] == b"\xff\xfe"


@pytest.mark.parametrize("code_page", ["cp1252", "cp936"])
def test_a_pipe_gets_utf8_and_line_feeds(project, code_page):
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY), "PYTHONIOENCODING": code_page}
    command = [sys.executable, "-m", "skillc", "list"]
    printed = subprocess.check_output(command, cwd=project.skill("a", "中文 😀").root, env=env)
    assert "中文 😀\n".encode() in printed and b"\r" not in printed


def test_a_table_may_be_thrown_away(project):
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    command = [sys.executable, "-m", "skillc", "list"]
    root = project.skill("a").root
    assert subprocess.call(command, cwd=root, env=env, stdout=subprocess.DEVNULL) == 0
