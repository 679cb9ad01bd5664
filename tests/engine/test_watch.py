"""`build --watch`."""

import shutil
import threading
import time

import pytest

from skillc.engine.request import Request
from skillc.engine.watch import Watcher, watch
from tests.support import Project, codes, compiled, outputs, skill_md

SOURCE, OUTPUT = "skill-src/a/SKILL.md", ".claude/skills/a/SKILL.md"
LINKS = "[b](../b/SKILL.md) [notes](notes.md)"
STAYS = pytest.mark.not_under_wine("Wine keeps a removed folder for as long as it is watched")


@pytest.mark.parametrize(
    "how", ["made again", "swapped", pytest.param("away for a while", marks=STAYS)]
)
def test_watch_outlives_its_folder(project, how):
    stop = threading.Event()
    deadline = threading.Timer(30, stop.set)
    deadline.start()
    results = watch(str(project.skill("a").root.resolve()), Request(), stop)
    sources = project.root / "skill-src"

    def until(text):
        assert any(project.exists(OUTPUT) and text in project.read(OUTPUT) for _ in results)

    until("Do the work.")
    threading.Timer(0.3, project.skill, ["a"], {"body": "Watched."}).start()
    until("Watched.")
    sources.rename(project.root / "old") if how == "swapped" else shutil.rmtree(sources)
    if how == "away for a while":
        assert any(not result.ok for result in results)
    project.skill("a", body="Back.")
    until("Back.")
    threading.Timer(1, project.skill, ["a"], {"body": "Saved."}).start()
    until("Saved.")
    deadline.cancel()


def test_watch_follows_saves_errors_and_configuration(project):
    stop = threading.Event()
    deadline = threading.Timer(60, stop.set)
    deadline.start()
    results = watch(str(project.skill("a").root.resolve()), Request(), stop)

    def until(condition):
        assert any(condition(result) for result in results)

    try:
        assert next(results).ok
        project.write({"skill-src/a/SKILL.md": "---\n: ["})
        until(lambda result: not result.ok)
        project.skill("a", body="Mended.").skill("new")
        until(lambda result: result.ok and result.skills == 2)
        assert compiled(project, "a")[1] == "Mended."
        project.skill("new", body="Saved.")
        until(lambda result: result.ok and compiled(project, "new")[1] == "Saved.")
        project.write({"skillc.yaml": "targets: [kiro]"})
        until(lambda result: result.data["targets"] == ["kiro"])
    finally:
        deadline.cancel()
        results.close()
    assert sorted(outputs(project)) == [
        ".agents/skills-index.md",
        ".kiro/skills/a/SKILL.md",
        ".kiro/skills/new/SKILL.md",
    ]


@pytest.fixture
def save(project, monkeypatch):
    """Saves files under a watcher, and gives the result."""
    project.skill("a", body=LINKS, requires="b").skill("b", "Bake bread.")
    project.skill("rule", activation="always")
    project.write(
        {"skill-src/a/notes.md": "Old.", "skill-src/y.yaml": "description: Y.\nsteps: [x]"}
    )
    watcher = Watcher(str(project.root.resolve()), Request())
    watcher.build()

    def save(files):
        project.write(files)
        return watcher.build({str(project.root.resolve() / name) for name in files})

    save.watcher = watcher
    return save


def built_afresh(project):
    fresh = Project(project.root.with_name("fresh"))
    shutil.copytree(project.root / "skill-src", fresh.root / "skill-src")
    fresh.build()
    return fresh.tree()


@pytest.mark.parametrize(
    "files",
    [
        {SOURCE: skill_md(body=f"New.\n\n{LINKS}", requires="b")},
        {SOURCE: skill_md("Newly said.", LINKS, requires="b")},
        {"skill-src/a/notes.md": "New."},
        {"skill-src/y.yaml": "description: Y.\nsteps: [x, z]"},
        {SOURCE: skill_md(body=LINKS)},
        {SOURCE: skill_md(body=LINKS, requires="b", name="c")},
        {SOURCE: skill_md(body="No links.", requires="b")},
        {"skill-src/a/notes.md": None},
        {"skill-src/a/more.md": "More."},
        {"skill-src/rule/SKILL.md": skill_md(body="New.", activation="always")},
        {"skill-src/a/notes.md": "New.", "skill-src/c/SKILL.md": skill_md()},
    ],
)
def test_a_save_ends_as_a_clean_build_does(project, save, files):
    assert save(files).ok
    assert project.tree() == built_afresh(project)
    assert project.build()["changes"] == []


def test_an_edit_that_fails_a_test_writes_nothing(project, save):
    save({"skill-src/b/SKILL.md": skill_md("Bake bread.", tests="[bake bread, {contains: work}]")})
    for text, code in [
        (("Fly.", "The work."), "trigger-test"),
        (("Bake bread.", "x"), "contains-test"),
    ]:
        before, tests = outputs(project), "[bake bread, {contains: work}]"
        result = save({"skill-src/b/SKILL.md": skill_md(*text, tests=tests)})
        assert (codes(result.data, "error"), outputs(project)) == ([code], before)
        assert save({"skill-src/b/SKILL.md": skill_md("Bake bread.", tests=tests)}).ok


def test_nothing_is_written_while_another_skill_is_broken(project, save):
    save({"skill-src/b/SKILL.md": "---\n: ["})
    assert save({"skill-src/a/notes.md": "New."}) is None
    assert project.read(".claude/skills/a/notes.md") == "Old."


def test_a_save_does_not_replace_an_edited_output(project, save):
    project.write({OUTPUT: "Mine."})
    result = save({SOURCE: skill_md(body=f"New. {LINKS}", requires="b")})
    assert codes(result.data, "error") == ["edited-output"]
    assert project.read(OUTPUT) == "Mine."


@pytest.mark.links
def test_a_source_that_becomes_a_link_out_is_not_written(project, save, tmp_path):
    (tmp_path / "private.yaml").write_text("description: Y.\nsteps: [secret]")
    source, before = project.root.resolve() / "skill-src/y.yaml", outputs(project)
    source.unlink()
    source.symlink_to(tmp_path / "private.yaml")
    assert codes(save.watcher.build({str(source)}).data, "error") == ["unsafe-path"]
    assert outputs(project) == before


def test_a_save_that_the_system_did_not_report_is_found_soon_after(project, save):
    time.sleep(0.02)  # so that nothing is in doubt
    save.watcher.build()
    project.skill("b", "Bake bread.", "Unreported.")
    save({"skill-src/a/notes.md": "New."})
    assert any(save.watcher.has_other_changes() for _ in range(2))
    assert ".claude/skills/b/SKILL.md" in save.watcher.build().written


def test_its_own_writes_are_no_changes_to_a_watcher(save):
    save({"skill-src/rule/SKILL.md": skill_md(body="New.", activation="always")})
    time.sleep(0.02)  # a file younger than a step of the clock is always in doubt
    save.watcher.build()
    save.watcher.compare_again()
    assert not any(save.watcher.has_other_changes() for _ in range(3))
