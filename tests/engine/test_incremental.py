"""The three speeds, counted in files and modules."""

import json
import os
import subprocess
import sys
import time

import pytest

from tests.support import REPOSITORY, compiled

CLOCK_STEP = 0.02  # seconds, within which a file is read again to be sure
HEAVY = {"yaml", "jinja2", "lark", "networkx", "msgspec", "argparse"}
OBSERVER = """
import json, os, sys
opened = []
sys.addaudithook(lambda event, args: event == "open" and opened.append((str(args[0]), args[2])))
from skillc.cli.main import main
status = main(sys.argv[1:])
opened = [(path.replace(os.sep, "/"), flags) for path, flags in opened]
writes = os.O_WRONLY | os.O_RDWR
print(json.dumps({
    "status": status,
    "read": sorted({p.split("skill-src/")[1] for p, _ in opened if "skill-src/" in p}),
    "written": sorted(p.split("-tree/")[1] for p, how in opened if how & writes and "-tree/" in p),
    "any_write": any(flags & writes and ".skillc" in p for p, flags in opened),
    "modules": sorted(sys.modules),
}))
"""


def observed(project, command="build"):
    time.sleep(CLOCK_STEP)
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    observer = [sys.executable, "-c", OBSERVER, command]
    done = subprocess.run(observer, cwd=project.root, env=env, capture_output=True, text=True)
    seen = json.loads(done.stdout.splitlines()[-1])
    assert seen["status"] == 0, done.stderr
    beside = {name.split(".")[1] for name in seen["modules"] if name.startswith("skillc.")}
    assert not beside & {"search", "libraries", "running", "serving", "clients", "importing", "api"}
    return seen | {"heavy": HEAVY & set(seen["modules"]), "err": done.stderr}


def test_each_change_costs_only_what_it_must(project):
    project.skill("a", body="[x](gone.md)").skill("b").write(
        {"skill-src/b/x.txt": "", "skill-src/b/y.txt": ""}
    )
    assert observed(project)["heavy"] == {"yaml", "jinja2", "msgspec"}
    idle = observed(project)
    assert (idle["read"], idle["any_write"], idle["heavy"]) == ([], False, set())
    assert "broken-link" in idle["err"]

    project.write({"skill-src/c.skl": 'skill c { description "C."; requires a }'})
    assert observed(project)["heavy"] == HEAVY - {"argparse"}

    edit = observed(project.skill("b", body="New."))
    assert edit["read"] == ["b/SKILL.md"]
    written = [path for path in edit["written"] if not path.endswith("/owned")]
    assert written == [".agents/skills/b/SKILL.md", ".claude/skills/b/SKILL.md"]
    assert edit["heavy"] == {"yaml", "msgspec"}
    assert observed(project)["heavy"] == set()

    related = observed(project.skill("b", body="New.", requires="a"))
    assert related["read"] == ["b/SKILL.md"] and "networkx" in related["heavy"]


def test_a_repeated_check_reads_no_source_and_loads_no_stage(project):
    observed(project.skill("a", "Plans releases. Use when a version is to ship.").commit(), "check")
    repeated = observed(project, "check")
    assert (repeated["read"], repeated["heavy"]) == ([], {"argparse"})


def test_a_build_that_made_shared_files_is_followed_by_an_idle_one(project):
    project.skill("rule", activation="always").skill("glob", globs="'*.py'").write(
        {"AGENTS.md": "Mine."}
    )
    observed(project)
    assert observed(project)["heavy"] == set()
    project.write({"CLAUDE.md": "Now this hides AGENTS.md."})
    assert ".claude/CLAUDE.md" in project.build()["written"]


def test_a_build_that_made_index_skills_is_followed_by_an_idle_one(project):
    for number in range(12):
        project.skill(f"sql-{number}", "Query database tables. " * 35)
    project.write({"skillc.yaml": "targets: [claude]\nlisting: true\n"})
    observed(project)
    assert project.exists(".agents/skill-files")
    assert observed(project)["heavy"] == set()


def test_fragments_and_variables_rebuild_only_their_users(project):
    project.skill("a", include="../part.md").skill("b", variables="{v: 1}", body="{{ v }}").skill(
        "c"
    )
    project.write({"skill-src/part.md": "One."})
    time.sleep(CLOCK_STEP)
    project.build()
    assert project.write({"skill-src/part.md": "Two."}).build()["rebuilt"] == {
        "a": "skill-src/part.md changed"
    }
    assert project.write({"skillc.yaml": "variables: {v: 2}"}).build()["rebuilt"] == {
        "b": "a variable changed"
    }
    assert project.build("--var", "v=3")["rebuilt"].keys() == {"b"}
    assert compiled(project, "b")[1] == "3"
    project.build()
    assert compiled(project, "b")[1] == "2"


def test_a_link_follows_its_target(project):
    project.skill("a", body="[b](../b/SKILL.md)").skill("b").build()
    project.skill("b", name="renamed").build()
    assert compiled(project, "a")[1] == "[b](../renamed/SKILL.md)"
    project.write({"skillc.yaml": "disable: [renamed]"}).build()
    assert compiled(project, "a")[1] == "[b](../../../skill-src/b/SKILL.md)"


@pytest.mark.parametrize("path", ["skill-src/a/SKILL.md", ".claude/skills/a/SKILL.md"])
@pytest.mark.parametrize("pause", [0, 0.03])
def test_an_edit_that_keeps_size_and_mtime(project, path, pause):
    project.skill("a", body="One.")
    time.sleep(pause)
    project.build()
    before = os.stat(project.root / path)
    project.write({path: project.read(path).replace("One.", "Two.")})
    os.utime(project.root / path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run("build", "--check").status == 1


@pytest.mark.parametrize(
    "ruin", [lambda data: b"", lambda data: data[:-9], lambda data: data[:-30] + b"x" * 30]
)
def test_a_ruined_cache_is_rebuilt(project, ruin):
    project.skill("a").build()
    cache = project.root / ".skillc/cache/build"
    cache.write_bytes(ruin(cache.read_bytes()))
    report = project.skill("b").build()
    assert report["rebuilt"] == dict.fromkeys("ab", "there is no cache")
    assert not [path for path in report["written"] if "/a/" in path]


def test_a_cache_from_another_checkout_is_not_believed(project):
    project.skill("a").build()
    seal = project.root / ".skillc/.gitignore"
    seal.unlink()
    seal.write_text("*\n")
    assert project.build()["rebuilt"] == {"a": "there is no cache"}


def test_output_does_not_depend_on_hash_seed_locale_or_listing_order(project, monkeypatch):
    for number in range(9):
        keys = {"activation": ["auto", "always", "manual"][number % 3], "priority": number}
        project.skill(
            f"s{number}",
            "Ünï 中",
            requires=f"[s{number // 2}]" if number else "[]",
            conflicts="[s8]" * (number == 1),
            **keys,
        )
    project.write({"skillc.yaml": "targets: [kiro, cline, aider, gemini, claude, codex]"}).build()
    expected = project.tree()
    scandir = os.scandir

    class Backwards(list):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            return None

    assert project.run("clean").status == 0
    with monkeypatch.context() as patch:
        patch.setattr(
            "skillc.fs.disk.os",
            type("os", (), {**vars(os), "scandir": lambda p: Backwards([*scandir(p)][::-1])}),
        )
        project.build()
    assert project.tree() == expected
    for seed in "12":
        assert project.run("clean").status == 0
        env = {"PYTHONHASHSEED": seed, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        assert project.spawn("build", env=env).status == 0
        assert project.tree() == expected
