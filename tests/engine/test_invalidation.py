"""After each kind of edit, a build says and writes what one with no cache does."""

import os
import random
import shutil
import time

import pytest

from skillc import resources
from skillc.engine.cache.snapshot import Snapshot
from skillc.fs.stat_keys import probe
from tests.support import Project, skill_md

CLOCK_STEP = 0.012  # seconds, within which a file is read again whatever the cache says
FLOW = 'workflow flow { base -> user { text "{{ base.text }}" } }'


def yaml_skill(keys=""):
    return f"description: Use when a test needs it.\n{keys}"


BASE = "version: 1.0\noutputs: {text: string}\n"
# Each file's first state is the one to start from; None is no file.
STATES = {
    "skill-src/base.yaml": [
        yaml_skill(BASE),
        yaml_skill(BASE.replace("1.0", "2.0")),
        yaml_skill(BASE.replace("string", "integer")),
        yaml_skill(BASE + "activation: always"),
        yaml_skill(BASE + "risk_level: 4"),
        yaml_skill(BASE + "targets: [claude]"),
        yaml_skill(BASE + "priority: 9"),
        "description: [",
    ],
    "skill-src/user/SKILL.md": [
        skill_md(
            body="[a](../rival/a.txt) [b](../../notes.md) {{ v }}",
            requires="[base <2]",
            inputs="{text: string}",
            variables="{v: one}",
            include="../part.md",
        ),
        skill_md(inputs="{text: any}", globs="'**/*.py'"),
    ],
    "skill-src/rival/skill.yaml": [
        yaml_skill("conflicts: base\npriority: 5"),
        yaml_skill("conflicts: base\nafter: base\nactivation: always"),
        yaml_skill("name: renamed"),
        None,
    ],
    "skill-src/rival/a.txt": ["One.", "Two.", None],
    "skill-src/user/inner/skill.md": [None, "A page.", skill_md()],
    "skill-src/flow.skl": [FLOW, None],
    "skill-src/part.md": ["Part.", "[n](../notes.md)", skill_md(), None],
    "skill-src/.gitignore": [None, "*.txt", "rival/"],
    "notes.md": [None, "Notes."],
    "CLAUDE.md": [None, "Ours.\n"],
    "apps/web/skill-src/page.yaml": [yaml_skill("requires: user"), yaml_skill("name: base")],
    "apps/web/skillc.yaml": ["", "variables: {v: two}", "targets: [codex]", "disable: [rival]"],
    "skillc.yaml": [
        "packages: [apps/*]",
        "packages: [apps/*]\nmax_risk_level: 4\nsilence: [broken-link]",
        "packages: [apps/*]\nindex: {budget: 60, inline: true}",
        "locale: zh\nenable: [user]\ntargets: [cline, cursor]",
    ],
}
START = {path: states[0] for path, states in STATES.items()}


def verdict(project):
    report = project.run("build", "--json").json
    return report["diagnostics"], project.tree() if report["ok"] else None


def put(project, files):
    project.write({p: text for p, text in files.items() if text is not None or project.exists(p)})


def check(project, files, scratch):
    time.sleep(CLOCK_STEP)
    clean = Project(scratch)
    put(clean, files)
    found = verdict(project)
    assert found == verdict(clean)
    shutil.rmtree(scratch)
    return found


def test_each_edit_and_its_undoing(project, tmp_path):
    put(project, START)
    time.sleep(CLOCK_STEP)
    first = verdict(project)
    assert first[1]
    for path, states in STATES.items():
        for text in states[1:]:
            put(project, {path: text})
            assert check(project, START | {path: text}, tmp_path / "clean") != first
            put(project, {path: START[path]})
            time.sleep(CLOCK_STEP)
            assert verdict(project) == first


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKILLC_TEST_EXAMPLES", 1))))
def test_edits_on_top_of_each_other(project, tmp_path, seed):
    choose, files = random.Random(seed).choice, dict(START)
    put(project, files)
    for _ in range(20):
        path = choose(sorted(STATES))
        files[path] = choose([START[path], choose(STATES[path])])
        put(project, {path: files[path]})
        check(project, files, tmp_path / "clean")


def test_an_upgrade_starts_cold(project, tmp_path, monkeypatch):
    (tmp_path / "package").mkdir()
    installed = tmp_path / "package/template.j2"
    installed.write_text("old")
    monkeypatch.setattr(resources, "installed_files", lambda: list(os.scandir(installed.parent)))
    project.skill("a").build()
    assert project.build()["rebuilt"] == {}
    installed.write_text("newer")
    assert project.build()["rebuilt"] == {"a": "there is no cache"}


@pytest.mark.links
def test_a_link_that_moves_anywhere_on_a_path_is_noticed(project):
    rng, root = random.Random(0), str(project.root.resolve())
    project.write({f"{folder}/{name}/f": "" for folder in "ab" for name in "ab"})
    parts = ["a", "b", "link", "f", "..", "none"]
    asked = ["/".join(rng.choices(parts, k=rng.randint(1, 4))) for _ in range(400)]
    before, noticed = Snapshot(root, root), 0
    for _ in range(20):
        before.probes = {path: probe(root, path) for path in asked}
        link = project.root / rng.choice(["", "a", "b", "a/b"]) / "link"
        link.unlink(missing_ok=True)
        link.symlink_to(rng.choice(["a", "b/f", "../b", "none", f"{root}/b/a", ".."]))
        moved = {path for path in asked if probe(root, path) != before.probes[path]}
        assert before.changed_inputs() == moved
        noticed += len(moved)
    assert noticed > 100
