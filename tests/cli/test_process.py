"""The command as a process: usage, pipes, consoles and interrupts."""

import os
import signal
import subprocess
import sys

import pytest

from skillc.cli.commands import COMMANDS
from tests.support import REPOSITORY, skill_md

WITHOUT_JSON = {"serve", "ui", "schema", "completion"}


def started(project, *args, **options):
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY), "TERM": "xterm", **options.pop("env", {})}
    command = [sys.executable, "-m", "skillc", *args]
    return subprocess.Popen(command, cwd=project.root, env=env, **options)


def test_help_groups_the_commands(project, snapshot):
    run = project.run("--help")
    assert (run.status, run.out.partition("\noptions:")[0]) == (0, snapshot)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_examples_and_the_common_flags(project, command):
    text = project.run(command, "--help").out
    assert "-C DIR" in text and f"skillc {command}" in text.partition("examples:")[2]
    assert "--json" in text or command in WITHOUT_JSON


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["biuld"],
        ["build", "--nope"],
        ["build", "-t", "cluade"],
        ["build", "--var", "x"],
        ["show", "\udcff"],
    ],
)
def test_wrong_usage_exits_2(project, args):
    run = project.skill("a").run(*args)
    assert run.status == 2 and run.err
    if args:
        report = project.run(*args, "--json").json
        assert (report["ok"], len(report["diagnostics"])) == (False, 1)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("build --dryrun", "did you mean `--dry-run`?"),
        ("build claude", "see `skillc build --help`"),
        ("--force build", "`--force` goes after `build`"),
        ("version", "did you mean `--version`?"),
    ],
)
def test_wrong_usage_says_what_to_type(project, line, said):
    run = project.skill("a").run(*line.split())
    assert run.err.startswith("error[usage]") and said in run.err


def test_help_is_also_a_word(project):
    assert project.run("help") == project.run("--help")
    assert project.run("help", "build") == project.run("build", "--help")


@pytest.mark.parametrize(
    "line",
    ["new b", "convert --to yaml a", "search a", "match a", "explain", "schema --write", "init"],
)
def test_every_json_report_has_the_same_frame(project, line):
    report = project.skill("a").run(*line.split(), "--json").json
    assert (report["version"], report["ok"], report["diagnostics"]) == (1, True, [])


def test_a_package_skill_named_at_the_root(project):
    source = {"skillc.yaml": "packages: [api]\n", "api/skill-src/b/SKILL.md": skill_md()}
    project.skill("a").write(source)
    for name in ("b", "api/b"):
        assert "pass `-C api`" in project.run("pack", name).err
    assert project.run("convert", "--to", "yaml", "api/b").status == 0
    assert project.exists("api/skill-src/b/skill.yaml")


@pytest.mark.signals
@pytest.mark.parametrize("closed", [1, 2])
def test_a_closed_stream(project, closed):
    run = project.skill("a").spawn("list", preexec_fn=lambda: os.close(closed))
    assert (run.status, run.err) == (0, "")


@pytest.mark.parametrize(
    "command", ["build", "check", "clean", "list", "graph", "index", "test", "pack", "update"]
)
def test_outside_a_project_every_command_says_so_alike(project, command):
    run = project.write({".git": ""}).run(command, "--json")
    assert run.status == 1
    assert (run.json["version"], run.json["ok"]) == (1, False)
    assert [one["code"] for one in run.json["diagnostics"]] == ["no-project"]


def test_a_console_that_is_not_utf8(project):
    run = project.skill("a", "中文 😀").spawn("list", env={"PYTHONIOENCODING": "ascii"})
    assert run.status == 0 and "中文" in run.out


@pytest.mark.signals
def test_a_closed_pipe(project):
    reading, writing = os.pipe()
    os.close(reading)
    with started(project, "targets", stdout=writing, stderr=subprocess.PIPE) as child:
        os.close(writing)
        assert child.stderr.read() == b""


@pytest.mark.signals
def test_ctrl_c(project):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started(project.skill("a"), "build", "--watch", **pipes) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert (child.wait(30), child.stderr.read()) == (130, b"")


@pytest.mark.signals
@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_follows_the_terminal(project, env, coloured):
    ours, theirs = os.openpty()
    started(project.skill("a"), "build", stdout=theirs, env=env).wait()
    assert (b"\x1b[" in os.read(ours, 1000)) == coloured
    assert "\x1b[" not in project.spawn("build").out
    os.close(ours)
    os.close(theirs)


def test_notes_are_told_only_with_a_change(project):
    project.skill("a", globs="'*.py'")
    assert ["note[" in project.run("build").err for _ in range(2)] == [True, False]
