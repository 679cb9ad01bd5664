"""A check keeps its answer, and gives it again only while a cold one would say the same."""

import os
import random
import time

import pytest

from skillc import git
from skillc.engine import lint
from skillc.fs.stat_keys import TICK_NS
from tests.support import codes, skill_md

TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
RUNS_A_SCRIPT = skill_md("Deploys the site. Use to release.", "Run `python scripts/go.py`.")
TWO_IN_ONE = 'skill one { description "Use for maps." }\nskill two { description "Use for tea." }\n'
# Each of these files is in turn given each of its contents. None is no file.
CONTENTS = {
    "skill-src/deploy/SKILL.md": [RUNS_A_SCRIPT, skill_md("Helps.", "```sh\nls\n\n## Next")],
    "skill-src/deploy/notes.md": [None, "Plain.", f"{TOKEN}\n", "cd /home/mirela/work/\n"],
    "skill-src/pair.skl": [None, TWO_IN_ONE, f"{TWO_IN_ONE}# {TOKEN}\n"],
    "skill-src/compact/SKILL.md": [skill_md(), skill_md(model="sonet"), "---\nname: [\n---\n"],
    "scripts/go.py": [None, "print(1)\n"],
    "skillc.yaml": ["targets: [claude, cursor]", "targets: [codex]", "silence: [secret]"],
    ".claude/skills/deploy/SKILL.md": [None, "Written by hand.\n"],
    "web/.cursor/rules/style.md": [None, "Be brief.\n"],
    ".gitignore": [None, "web/\n", "notes.md\n"],
}


def checked(project, *args):
    time.sleep(2 * TICK_NS / 1e9)  # a file that has only just changed is always read again
    return project.run("check", "--json", *args).json


def cold(project):
    """Leaves the caches as they were."""
    cache, aside = project.root / ".skillc/cache", project.root / ".skillc/aside"
    cache.rename(aside)
    report = project.run("check", "--json").json
    (cache / "check").unlink(missing_ok=True)
    if cache.exists():
        cache.rmdir()
    aside.rename(cache)
    return report


@pytest.fixture
def checked_once(project):
    project.write({"skillc.yaml": "targets: [claude, cursor]"})
    project.write({"skill-src/deploy/SKILL.md": RUNS_A_SCRIPT, "web/app.js": "1\n"}).commit()
    checked(project)
    return project


@pytest.mark.parametrize("is_built", [False, True])
def test_a_repeated_check_runs_no_lint(checked_once, monkeypatch, is_built):
    if is_built:
        checked_once.build()
    first = checked(checked_once)
    monkeypatch.delattr(lint, "with_lints")
    assert checked(checked_once) == first
    assert "missing-script" in codes(first)


def test_a_check_leaves_nothing_that_git_sees(checked_once):
    assert checked_once.git("status", "--porcelain").stdout == b""


def test_an_untracked_file_in_any_folder_is_noticed(checked_once):
    assert "never-loads" not in codes(checked(checked_once))
    checked_once.write({"web/.cursor/rules/style.md": "Be brief.\n"})
    assert "never-loads" in codes(checked(checked_once))


def test_other_options_get_their_own_answer(checked_once):
    assert "unused-variable" in codes(checked(checked_once, "--var", "nobody=1"))
    assert "unused-variable" not in codes(checked(checked_once))


@pytest.mark.parametrize("page", ["README.md", ".claude/skills/low/notes.md"])
def test_the_count_of_fixes_follows_the_files_that_forbid_one(checked_once, page):
    checked_once.write({".claude/skills/low/skill.md": skill_md(), page: "Plain.\n"}).commit()
    assert checked(checked_once)["fixable"] == 1
    checked_once.write({page: "See low/skill.md.\n"})
    assert checked(checked_once)["fixable"] == 0


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("folder", [".claude", ".claude/skills/deploy"])
@pytest.mark.parametrize("last_command", ["build", "check"])
def test_outputs_that_were_moved_behind_a_link_are_noticed(checked_once, folder, last_command):
    checked_once.build()
    if last_command == "build":
        checked_once.write({".skillc/cache/check": None})
    else:
        checked(checked_once)
    moved = (checked_once.root / folder).rename(checked_once.root / "elsewhere")
    (checked_once.root / folder).symlink_to(moved)
    report = checked(checked_once)
    assert not report["ok"]
    assert report == cold(checked_once)


def test_a_mode_in_gits_index_is_noticed_until_it_is_mended(checked_once):
    checked_once.git("config", "core.filemode", "false")
    checked_once.build()
    checked(checked_once.commit())
    checked_once.git("update-index", "--chmod=+x", ".claude/skills/deploy/SKILL.md")
    assert "mode-in-git" in codes(checked(checked_once))
    checked_once.skill("other")
    assert "mode-in-git" in codes(checked(checked_once))


def test_git_may_go_and_come_back(checked_once, monkeypatch):
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        assert "git-failed" in codes(checked(checked_once), "warning")
    assert "git-failed" not in codes(checked(checked_once))


@pytest.mark.parametrize("seed", range(4))
def test_after_any_changes_a_check_says_what_a_cold_one_does(checked_once, seed):
    project, chance = checked_once, random.Random(seed)
    for _ in range(25):
        path = chance.choice(list(CONTENTS))
        content = chance.choice(CONTENTS[path])
        if content is not None or project.exists(path):
            project.write({path: content})
        if chance.random() < 0.2:
            project.run("build")
        assert checked(project) == cold(project), (path, content)


def test_a_repeated_check_of_a_library_over_its_budget_asks_git_once(project, monkeypatch):
    described = skill_md("Use when " + "sorting the long list of parcels, " * 25)
    project.write({f"skill-src/s{number}/SKILL.md": described for number in range(40)})
    project.write({"skillc.yaml": "targets: [claude]"}).commit()
    first = checked(project)
    assert "listing-budget" in codes(first)
    asked, start = [], git.start

    def counted(folder, command, *options, **variables):
        asked.append(command)
        return start(folder, command, *options, **variables)

    monkeypatch.setattr(git, "start", counted)
    assert checked(project) == first
    assert asked == ["ls-files"]
