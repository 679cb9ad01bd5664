"""A second process changes how long a build takes, and nothing else."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.bench import library
from tests.support import REPOSITORY, Project, codes

COUNTER = """
import sys, time
from skillc.cli import terminal
from skillc import parallel
sys.stderr.isatty = parallel.is_available = lambda: True
terminal._PROGRESS_DELAY = terminal._PROGRESS_STEP = -1
progress = terminal.Progress()
work = lambda part: [time.sleep(0.001) or progress("working") for _ in part]
parallel.parallel_map(work, list(range(200)), 1)
progress("working")
"""
SHARER = """
import os, signal, sys, time
from skillc import parallel
parallel.is_available, first = lambda: True, os.getpid()
def refuse(*_):
    raise BlockingIOError
def work(part):
    if os.getpid() == first:
        time.sleep(0.002)
    elif part[0] > 100 and sys.argv[1] == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    elif part[0] > 100 and sys.argv[1] == "fails":
        raise ValueError
    return [2 * number for number in part]
if sys.argv[1] in ("fork", "memfd_create"):
    setattr(os, sys.argv[1], refuse)
if sys.argv[1] == "reaped":
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
print(parallel.parallel_map(work, list(range(777)), 1))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only there is work shared")
@pytest.mark.parametrize("fate", ["lives", "killed", "fails", "reaped", "fork", "memfd_create"])
def test_results_are_whole_and_in_order_whatever_befalls_the_helper(fate):
    command = [sys.executable, "-c", SHARER, fate]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, check=True)
    assert (json.loads(done.stdout), done.stderr) == (list(range(0, 2 * 777, 2)), b"")


@pytest.mark.skipif(sys.platform != "linux", reason="only there is work shared")
def test_one_counter_shows_the_progress_of_both():
    done = subprocess.run([sys.executable, "-c", COUNTER], cwd=REPOSITORY, capture_output=True)
    shown = [int(number) for number in re.findall(rb"working (\d+)", done.stderr)]
    assert shown == sorted(set(shown)) and shown[-1] == 201


def test_a_build_in_two_processes_gives_the_same_as_in_one(project, tmp_path):
    alone = Project(tmp_path / "alone")
    for one in (project, alone):
        library.plain(one.root / "skill-src", 320)
        one.skill("odd", body="[gone](x.md) [next](../skill-0-2/SKILL.md)", requires="skill-0-1")
    assert project.spawn("build", "--json").json == alone.build()
    assert project.tree() == alone.tree()
    project.write({f"skill-src/skill-0-{n}/SKILL.md": "---\n: [" for n in range(100)})
    assert codes(project.spawn("build", "--json").json, "error") == ["yaml-syntax"] * 100


def test_a_fresh_clone_is_checked_and_imported_alike_in_two_processes(project, tmp_path):
    alone, secret = (
        Project(tmp_path / "alone"),
        "[ghp_aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5](gone.md)",
    )
    for one in (project, alone):
        library.plain(one.root / ".claude/skills", 320)
    assert project.spawn("import").status == alone.run("import").status == 0
    assert project.tree() == alone.tree()
    [backups] = (project.root / ".skillc/backups").iterdir()
    assert project.tree(backups / ".claude") == project.tree(".claude")
    for one in (project, alone):
        for number in range(0, 320, 20):
            one.skill(f"skill-0-{number}", body=secret)
        one.build()
        shutil.rmtree(one.root / ".skillc")
        one.write({".claude/skills/skill-0-300/references/1.md": "Mine."})
        one.write({".agents/skills/skill-0-30/references/1.md": None})
        (one.root / ".agents/skills/skill-0-7/SKILL.md").chmod(0o755)
    for command in (["check"], ["build", "--keep-going", "--check"]):
        report = project.spawn(*command, "--json").json
        assert report == alone.run(*command, "--json").json
        assert codes(report, "error") == ["edited-output"]
    assert ".agents/skills/skill-0-30/references/1.md" in report["written"]


def test_shelves_packages_and_tests_give_the_same_in_two_processes(project, tmp_path):
    alone, evals = (
        Project(tmp_path / "alone"),
        '[{"query": "nothing alike", "should_trigger": true}]',
    )
    for one in (project, alone):
        library.structured(one.root / "apps/tested/skill-src", 420, "yaml")
        for shelf in range(4):
            library.plain(one.root / f"skill-src/shelf-{shelf}", 30, shelf)
        one.write(
            {
                "skillc.yaml": "packages: [apps/*]",
                "skill-src/shelf-1/.gitignore": "5.md",
                "skill-src/shelf-2/stray.md": "---\ndescription: Lost.\n---\n",
                "skill-src/shelf-3/skill-3-1/eval_queries.json": evals,
            }
        )
    report = project.spawn("build", "--json").json
    assert report == alone.build()
    assert {"left-out", "not-a-skill", "trigger-eval"} <= {*codes(report)}
    assert project.tree() == alone.tree()
    for one in (project, alone):
        one.write({"skill-src/shelf-1/.gitignore": "4.md"})
    assert project.spawn("build", "--json").json == alone.build()
    assert project.tree() == alone.tree()


def test_an_import_in_two_processes_gives_the_same_as_in_one(project, tmp_path):
    alone = Project(tmp_path / "alone")
    for one in (project, alone):
        library.plain(one.root / ".claude/skills", 220)
        one.write({f".claude/skills/broken-{n}/SKILL.md": "---\n: [" for n in range(30)})
        one.write({f".claude/skills/terse-{n}/SKILL.md": f"Step {n}.\n" for n in range(30)})
        one.write(
            {f".claude/rules/r{n}.md": f"---\npaths: [a/{n}]\n---\nR{n}.\n" for n in range(30)}
        )
        for path in one.root.glob(".claude/skills/*/references/0.md"):
            path.chmod(0o600)
    reports = [project.spawn("import", "--json").json, alone.run("import", "--json").json]
    assert len(reports[0]["imported"]) >= 250
    for key in ("imported", "written", "owned", "diagnostics"):
        assert reports[0][key] == reports[1][key]
    assert project.tree() == alone.tree()
    for path in reports[0]["written"]:
        assert (project.root / path).stat().st_mode == (alone.root / path).stat().st_mode
