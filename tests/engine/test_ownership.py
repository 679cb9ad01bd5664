"""skillc never destroys what a person wrote."""

import os
import shutil

import pytest

from skillc.engine.project.record import SHARED_RECORDS
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.fs.digests import content_digest
from tests.support import Project, codes, outputs

SHARED_RECORD = SHARED_RECORDS[0]

OUT = ".claude/skills/a/SKILL.md"


def backups(project):
    return sorted(project.tree(".skillc/backups").values())


def test_a_foreign_file_stops_the_build_until_forced(project, snapshot):
    project.skill("a").write({OUT: "mine"})
    assert project.run("build").text == snapshot
    assert project.refused() == ["foreign-file"]
    project.build("--force")
    assert backups(project) == [b"mine"]


def test_identical_bytes_are_adopted(project):
    project.skill("a").skill("b").build()
    for state in (".skillc", ".agents/.skillc"):
        shutil.rmtree(project.root / state)
    assert project.build()["written"] == []
    shutil.rmtree(project.root / "skill-src/a")
    assert OUT in project.build()["removed"]


def test_other_files_in_output_folders_are_untouched(project):
    theirs = {".claude/skills/mine/SKILL.md": b"x", ".claude/skills/a/notes.txt": b"y"}
    project.skill("a").write(theirs).build()
    assert project.run("clean").status == 0
    assert outputs(project) == theirs
    assert not project.exists(".agents") and not project.exists(".skillc")


def test_a_hand_edit_is_neither_replaced_nor_removed(project, snapshot):
    project.skill("a").skill("b").build()
    project.write({OUT: "edit one"})
    assert project.run("build").text == snapshot
    assert project.run("clean").status == 1
    project.build("--force")
    project.write({OUT: "edit two", "skill-src/a/SKILL.md": None})
    assert project.refused() == ["edited-output"]
    project.build("--force")
    assert project.run("clean").status == 0
    assert backups(project) == [b"edit one", b"edit two"]


def test_renames_and_removals_leave_nothing_stale(project, tmp_path):
    project.skill("a").write({"skill-src/a/x": "file", "skill-src/a/deep/er/y": ""}).build()
    project.write({"skill-src/a/x": None, "skill-src/a/deep/er/y": None})
    shutil.rmtree(project.root / "skill-src/a/deep")
    project.write({"skill-src/a/x/now": "folder", "skill-src/a/deep": "file"}).build()
    assert sorted(project.tree(".claude/skills/a")) == ["SKILL.md", "deep", "x/now"]
    (project.root / "skill-src/a").rename(project.root / "skill-src/b")
    project.write({"skillc.yaml": "targets: [codex]"}).build()
    assert not project.exists(".claude") and not project.exists(".agents/skills/a")


def test_a_missing_source_folder_removes_nothing(project):
    project.skill("a").write({"skillc.yaml": ""}).build()
    shutil.rmtree(project.root / "skill-src")
    assert project.refused("--keep-going") == ["missing-sources"]


def test_the_target_filter_touches_only_its_tools(project):
    project.skill("a").skill("b").build()
    project.skill("a", body="New.").write({"skill-src/b/SKILL.md": None})
    before = project.tree(".agents/skills")
    report = project.build("-t", "claude")
    assert report["removed"] == [".claude/skills/b/SKILL.md"] and OUT in report["written"]
    assert project.tree(".agents/skills") == before
    assert project.build()["removed"] == [".agents/skills/b/SKILL.md"]


def test_another_target_is_added_for_one_run(project):
    project.skill("a").skill("rule", activation="always").build()
    before = outputs(project)
    assert project.build("-t", "trae")["written"] == [
        ".trae/skills/a/SKILL.md",
        ".trae/rules/rule.md",
    ]
    project.build()
    assert outputs(project) == before


def test_keep_going_builds_the_sound_and_keeps_the_rest(project):
    project.skill("a").skill("user", requires="a").skill("rule", activation="always").skill("gone")
    project.build()
    before = outputs(project)
    project.write({"skill-src/a/SKILL.md": "---\n: [", "skill-src/rule/SKILL.md": b"\xff"})
    project.skill("new").write({"skill-src/gone/SKILL.md": None})
    run = project.run("build", "--keep-going", "--json")
    assert run.status == 1 and project.exists(".claude/skills/new/SKILL.md")
    assert not project.exists(".claude/skills/gone")
    for path in (OUT, ".claude/skills/user/SKILL.md", "AGENTS.md", ".gemini/settings.json"):
        assert outputs(project)[path] == before[path]


@pytest.mark.modes
def test_check_sees_each_kind_of_drift_and_changes_nothing(project):
    project.skill("a").write({"skill-src/a/run.sh": "x"}).build()
    drifts = [
        lambda: (project.root / "skill-src/a/run.sh").chmod(0o755),
        lambda: (project.root / ".claude/skills/a/run.sh").chmod(0o644),
        lambda: project.write({OUT: None}),
        lambda: project.write({"skill-src/a/run.sh": None}),
    ]
    for drift in drifts:
        assert project.run("build", "--check").status == 0
        drift()
        before = project.tree()
        assert [project.run("build", flag).status for flag in ("--check", "--dry-run")] == [1, 0]
        assert project.tree() == before
        assert len(project.build()["changes"]) in (1, 2)


def test_diff(project, snapshot):
    project.write({"skillc.yaml": "targets: [claude]"}).skill("a").build()
    project.skill("a", body="Other work.").write({"skill-src/a/logo.png": b"\0"})
    assert project.run("build", "--diff").out == snapshot


@pytest.mark.parametrize("sources", [".claude", ".", ".agents"])
def test_output_may_not_overlap_a_source(project, sources):
    project.write({f"{sources}/x/SKILL.md": "---\ndescription: x\n---\n"})
    project.write({"skillc.yaml": f"sources: ['{sources}']"})
    assert set(project.refused("--force", "--keep-going")) == {"output-overlaps-source"}


@pytest.mark.links
def test_a_source_that_is_linked_from_an_output_folder(project):
    project.skill("b").write({OUT: "---\ndescription: x\n---\n"})
    os.symlink("../.claude/skills/a", project.root / "skill-src/a")
    assert project.refused("--force") == ["output-overlaps-source"]


@pytest.mark.links
@pytest.mark.parametrize(
    "link",
    [
        ".claude",
        ".claude/skills",
        ".claude/skills/a",
        OUT,
        ".agents",
        ".skillc",
        ".skillc/backups",
        "AGENTS.md",
        ".gemini/settings.json",
    ],
)
def test_nothing_is_written_through_a_link_that_leaves(project, tmp_path, link):
    outside = Project(tmp_path / "outside").write({"file": "{}"})
    project.skill("a").skill("rule", activation="always")
    (project.root / link).parent.mkdir(parents=True, exist_ok=True)
    os.symlink(
        outside.root / ("file" if "." in link[-6:-2] and link != ".skillc" else ""),
        project.root / link,
    )
    assert set(project.refused("--force", "--keep-going")) == {"unsafe-path"}
    assert outside.tree() == {"file": b"{}"}


@pytest.mark.links
def test_the_usual_links_between_tools_are_followed(project):
    project.skill("a").skill("rule", body="Be kind.", activation="always")
    project.write({"AGENTS.md": "Mine.\n", ".claude/settings.json": "{}"})
    os.symlink("../.agents/skills", project.root / ".claude/skills")
    os.symlink("AGENTS.md", project.root / "CLAUDE.md")
    project.build()
    assert "Do the work." in project.read(OUT) and project.read("CLAUDE.md").count("Be kind.") == 1
    assert (project.root / "CLAUDE.md").is_symlink() and not project.exists(".claude/CLAUDE.md")
    assert project.build()["changes"] == []


@pytest.mark.parametrize("record", [SHARED_RECORD, ".skillc/owned", ".skillc/journal"])
@pytest.mark.parametrize(
    ("victim", "status"),
    [
        ("../outside.txt", 1),
        (".git/config", 1),
        ("src/main.py", 0),
        ("skills/x/SKILL.md", 0),
        (".claude/settings.json", 0),
        ("skill-src/a/notes.md", 0),
        ("sub/.claude/skills/x/SKILL.md", 0),
    ],
)
def test_a_doctored_record_removes_nothing(project, record, victim, status):
    project.skill("a").write({victim: "precious", "sub/.git": "", ".skillc/.gitignore": "*"})
    project.write({record: f"skillc-owned 1\n{content_digest(b'precious')}\t{victim}\tx\n"})
    assert project.run("build", "--force").status == status
    project.run("clean", "--force")
    assert project.read(victim) == "precious"


def test_a_newer_record_is_refused(project):
    assert project.skill("a").write({SHARED_RECORD: "skillc-owned 3\n"}).refused() == [
        "newer-format"
    ]


def clone(project, folder, *options):
    project.git("clone", *options, ".", folder)
    return Project(folder)


@pytest.mark.parametrize("autocrlf", ["false", "true"])
@pytest.mark.parametrize(
    "ignored", ["", ".agents/\n.claude/\n", "skills/\nskills-index.md\n", ".skillc/\n"]
)
def test_clones_and_pulls_raise_no_alarm_and_leave_nothing_stale(
    project, tmp_path, ignored, autocrlf
):
    ignored = ignored.replace(".skillc/", "/.skillc/")
    project.write({".gitignore": ignored, "AGENTS.md": "Mine.\n", "skill-src/a/x.txt": "1\n2\n"})
    project.skill("a").skill("b").skill("rule", activation="always").build()
    copy = clone(project.commit(), tmp_path / "copy", "-c", f"core.autocrlf={autocrlf}")
    assert copy.run("build", "--check").status == 0
    copy.build()
    assert (
        copy.git("status", "--porcelain", "--untracked-files=no").stdout == b""
        or autocrlf == "true"
    )
    copy.git("checkout", ".")
    project.skill("a", body="Two.").skill("rule", body="Two.", activation="always")
    project.write({"skill-src/b/SKILL.md": None}).build()
    project.commit()
    copy.git("pull")
    shutil.rmtree(copy.root / ".skillc/cache")
    copy.skill("a", body="Three.").skill("rule", body="Three.", activation="always")
    assert codes(copy.build()) == ["seen-twice"]
    assert "Three." in copy.read(OUT) and "Three." in copy.read("AGENTS.md")
    assert not copy.exists(".claude/skills/b")


def test_two_branches_merge_without_a_conflict_in_the_record(project):
    for name in "abc":
        project.skill(name, body="One.\n\n\n\nTwo.")
    project.build()
    project.commit().git("checkout", "-b", "side")
    project.skill("a", body="Side.\n\n\n\nTwo.").skill("b", body="Side.").build()
    project.commit().git("checkout", "main")
    project.skill("a", body="One.\n\n\n\nMain.").skill("c", body="Main.").build()
    project.commit().git("merge", "side")
    assert project.run("build", "--check").status == 0
    project.skill("a", body="After the merge.")
    assert set(codes(project.build())) <= {"merged-output"}


def test_merge_markers_in_the_record_and_an_output_are_recovered(project):
    project.skill("a").skill("b").build()
    for path in (SHARED_RECORD, ".agents/skills-index.md"):
        text = project.read(path)
        project.write({path: f"<<<<<<< HEAD\n{text}=======\nother\n>>>>>>> side\n"})
    shutil.rmtree(project.root / ".skillc")
    assert codes(project.skill("a", body="New.").build()) == ["merged-output"]
    assert not any(b"<<<<" in data for data in project.tree().values())


def test_a_branch_where_the_file_is_a_persons(project):
    project.skill("b").write({OUT: "by hand"}).build()
    project.commit().git("checkout", "-b", "side")
    project.skill("a").build("--force")
    project.commit().git("checkout", "main")
    assert codes(project.build()) == [] and project.read(OUT) == "by hand"


def test_a_broken_skill_keeps_its_place_in_the_index(project):
    project.write({"skillc.yaml": "targets: [claude, aider]"})
    project.skill("a", name="other").skill("user", requires="other").skill("z", activation="manual")
    project.build()
    before = outputs(project)
    project.write({f"skill-src/{name}/SKILL.md": "---\n: [" for name in "az"})
    for _ in range(2):
        assert project.run("build", "--keep-going").status == 1
        assert outputs(project) == before
    project.skill("new").run("build", "--keep-going")
    index = project.read(".agents/skills-index.md")
    assert [name for name in ("new", "other", "user", "z") if f"**{name}**" not in index] == ["z"]


@pytest.mark.parametrize("pattern", ["tag:python", "oth*"])
def test_an_enabled_skill_that_breaks_does_not_just_drop_out(project, pattern):
    project.write({"skillc.yaml": f'enable: ["{pattern}"]'})
    project.skill("a", name="other", tags="python").build()
    assert project.write({"skill-src/a/SKILL.md": "---\n: ["}).refused() == ["yaml-syntax"]


def test_a_slip_under_enable_removes_nothing(project):
    project.skill("tidy").build()
    before = outputs(project.write({"skillc.yaml": "enable: [tidi]"}))
    assert project.run("build", "--keep-going").status == 1
    assert outputs(project) == before


def test_a_file_in_place_of_a_folder_is_kept_when_forced(project):
    project.skill("a").write({".claude/skills/a": "Mine."})
    assert project.refused() == ["foreign-file"]
    project.build("--force")
    assert list(project.tree(".skillc/backups").values()) == [b"Mine."]


def test_an_output_that_has_become_a_source_stays(project):
    project.skill("a").write({"skillc.yaml": "targets: [claude]"}).build()
    project.write({"skillc.yaml": "targets: [codex]\nsources: [.claude/skills]"})
    assert project.build()["removed"] == [] and project.exists(OUT)


def test_nothing_is_removed_from_a_package_that_became_a_repository(project):
    project.skill("a").write({"skillc.yaml": "packages: [web]"})
    project.write({"web/skill-src/b.yaml": "description: Do b."}).build()
    before = project.write({"web/.git": "gitdir: elsewhere"}).tree("web")
    project.build()
    assert project.tree("web") == before


def test_an_edit_made_during_the_build_is_not_overwritten(project):
    project.skill("a").build()
    project.skill("a", body="New.")

    def edit(stage):
        if stage == "writing":
            project.write({OUT: "Typed just now."})

    result = Workspace(str(project.root), Request(progress=edit)).build()
    assert codes(result.data) == ["changed-meanwhile"] and project.read(OUT) == "Typed just now."
