"""`add`, `update` and `remove`, from the first library to a fresh clone."""

import os
import re

import pytest

from tests.libraries.helpers import built, clone, copy_of, done, everything, failed, head, pins
from tests.support import Project, codes


@pytest.mark.parametrize("place", ["beside", "far/away"])
def test_a_fresh_clone_reproduces_the_bytes(project, library, tmp_path, place):
    project.write({".gitignore": ".claude/\n.agents/\n"})
    done(project, "add", "../team", "review", "deploy")
    assert built(project) == ["deploy", "review", "style"]
    assert "Be kind." in project.read(".claude/skills/review/SKILL.md")
    library.skill("review", body="Newer.").commit()

    fresh = clone(project, tmp_path / place)
    assert not fresh.exists(".skillc")
    assert fresh.refused() == ["missing-library"]
    assert "skillc update --locked" in fresh.run("build").text
    done(fresh, "update", "--locked")
    fresh.build()
    assert fresh.tree() == project.tree()
    assert os.access(fresh.root / ".claude/skills/deploy/run.sh", os.X_OK)


def test_update_shows_versions_and_new_permissions(project, library, snapshot):
    added = project.run("add", "../team", "review", "deploy")
    library.skill("review", version="1.1", permissions="[run_shell]", **{"allowed-tools": "Read"})
    library.commit()
    before = everything(project)
    checked = project.run("update", "--check")
    assert checked.status == 1
    assert everything(project) == before
    updated = project.run("update")
    assert pins(project)[0]["commit"] == head(library)
    again = project.run("update", "--check")
    assert (updated.status, again.status) == (0, 0)
    text = "\n".join(run.text for run in (added, checked, updated, again))
    assert re.sub("[0-9a-f]{12}", "COMMIT", text) == snapshot
    assert built(project) == ["deploy", "review"]


@pytest.mark.parametrize(("level", "asked"), [(2, []), (4, ["risk level 4"])])
def test_only_a_higher_risk_level_is_a_new_request(project, team, level, asked):
    team.skill("a", risk_level=3).commit()
    done(project, "add", "../team")
    team.skill("a", risk_level=level).commit()
    assert done(project, "update")["libraries"][0]["skills"][0]["new_permissions"] == asked


def test_a_changed_fragment_changes_only_the_skill_that_includes_it(project, library):
    done(project, "add", "../team")
    library.write({"shared/tone.md": "Be brief.\n", "README.md": "x"}).commit()
    (change,) = done(project, "update")["libraries"]
    assert [(one["name"], one["change"]) for one in change["skills"]] == [("review", "changed")]


def test_more_skills_come_from_the_locked_commit(project, library):
    done(project, "add", "../team", "style")
    locked = head(library)
    library.skill("late").commit()
    done(project, "add", library.root, "deploy")
    assert [pin["commit"] for pin in pins(project)] == [locked]
    assert failed(project, "add", "../team", "late") == ["unknown-skill"]
    done(project, "update")
    done(project, "add", "../team/", "late")
    assert built(project) == ["deploy", "late", "style"]


def test_a_ref_is_a_tag_a_branch_or_a_commit(project, library):
    first = head(library)
    library.git("tag", "-a", "1.10", "-m", "release")
    library.git("branch", "old/line")
    library.commit()
    for ref in ("1.10", "old/line", first, first[:8]):
        done(project, "add", "../team", "--ref", ref, "style")
        assert [(pin["ref"], pin["commit"]) for pin in pins(project)] == [(ref, first)]


def test_update_moves_only_the_library_that_is_named(project, library, tmp_path):
    other = Project(tmp_path / "other").skill("extra").commit()
    done(project, "add", "../team", "style")
    done(project, "add", "../other")
    old = head(library)
    library.commit()
    other.commit()
    done(project, "update", "other")
    assert [pin["commit"] for pin in pins(project)] == [old, head(other)]


def test_a_folder_is_kept_relative_to_the_project(project, library):
    project.skill("own")
    done(project, "add", "../../../team", "style", at="skill-src/own")
    assert "git: ../team\n" in project.read("skillc.yaml")


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["../nowhere"], "fetch-failed"),
        (["../team", "--ref", "v9"], "missing-ref"),
        (["../team", "--ref", "abcdef12"], "missing-ref"),
        (["../team", "reviw"], "unknown-skill"),
        (["../team", "--path", "absent"], "bad-library"),
        (["../team", "--path", "shared"], "bad-library"),
        (["../team", "--path", "../project"], "bad-library"),
    ],
)
def test_a_failed_add_changes_nothing(project, library, args, code):
    assert failed(project, "add", *args) == [code]
    assert os.listdir(project.root) == []
    done(project, "add", "../team", "style")
    assert failed(project, "add", *args) == [code]


def test_one_failing_library_holds_back_all(project, library, tmp_path):
    other = Project(tmp_path / "other").skill("extra").commit()
    done(project, "add", "../team", "style")
    done(project, "add", "../other", "extra")
    library.skill("style", body="Newer.").commit()
    other.write({"skill-src/extra/SKILL.md": None}).skill("renamed").commit()
    assert failed(project, "update") == ["unknown-skill"]


def test_a_failed_write_is_undone(project, library, monkeypatch):
    done(project, "add", "../team", "style")
    replace = os.replace

    def full_disk(source, target):
        if str(target).endswith("skillc.yaml"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", full_disk)
    assert failed(project, "add", "../team", "deploy") == ["io-error"]
    assert built(project) == ["style"]


def test_remove_takes_what_only_that_skill_required(project, library):
    config = "# ours\ntargets: [claude]  # for now\n"
    project.skill("own").write({"skillc.yaml": config})
    done(project, "add", "../team", "review", "deploy")
    library.root.rename(library.root.with_name("offline"))
    assert failed(project, "remove", "style") == ["still-required"]
    assert failed(project, "remove", "own") == ["unknown-library"]
    done(project, "remove", "review")
    assert built(project) == ["deploy", "own"]
    assert sorted(copy_of(project).tree()) == [
        "skill-src/deploy/SKILL.md",
        "skill-src/deploy/run.sh",
    ]
    done(project, "remove", "../team")
    assert built(project) == ["own"]
    assert project.read("skillc.yaml") == config
    assert not project.exists("skillc.lock")
    assert project.tree(".skillc/libraries") == {}


def test_remove_leaves_the_lock_that_update_would_write(project, library):
    done(project, "add", "../team")
    assert codes(done(project, "remove", "team", "style", "unused")) == ["still-required"]
    assert built(project) == ["deploy", "review", "style"]
    assert project.run("update", "--check").status == 0


def test_the_last_library_of_a_project_without_sources_can_go(project, library):
    done(project, "add", "../team", "style")
    project.build()
    done(project, "remove", "style")
    assert built(project) == []


@pytest.mark.parametrize("config", ["enable: [own]", "profile: a\nprofiles: {a: {enable: [own]}}"])
def test_add_says_when_enable_keeps_a_skill_out(project, library, config):
    project.skill("own").write({"skillc.yaml": f"{config}\n"})
    assert codes(done(project, "add", "../team", "style")) == ["not-enabled"]


def test_a_skill_that_the_library_dropped_is_to_be_removed(project, library):
    done(project, "add", "../team", "style", "unused")
    library.write({"skill-src/unused/SKILL.md": None}).commit()
    assert "`skillc remove` it" in project.run("update").err
    done(project, "remove", "unused")
    done(project, "update")
    assert built(project) == ["style"]


def test_packages_stay_out_of_sources_that_do_not_exist_yet(project, library):
    done(project, "add", "../team", "style")
    assert failed(project, "pack", "-o", "skill-src") == ["output-overlaps-source"]
