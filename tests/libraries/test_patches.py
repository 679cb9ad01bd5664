import os
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillc.engine.workspace import Workspace
from skillc.fs.stat_keys import TICK_NS
from skillc.libraries.of_commit import supply_libraries
from skillc.lockfile import read_lock
from skillc.patch_format import Patch, applied, decode_patch, encode_patch, hunks_between
from skillc.reporting.sides import tree_at
from tests.libraries.helpers import clone, copy_of, done, failed
from tests.support import codes

BODY = "\n\n".join(f"Step {number}." for number in range(1, 9))
OUTPUT, SOURCE = ".claude/skills/deploy/SKILL.md", "skill-src/deploy/SKILL.md"
SCRIPT, PATCH = ".claude/skills/deploy/run.sh", "skill-patches/deploy.patch"


def change(project, path, old, new):
    assert old in project.read(path)
    return project.write({path: project.read(path).replace(old, new)})


@pytest.fixture
def patched(project, library):
    library.skill("deploy", body=BODY).commit()
    project.write({"skillc.yaml": "targets: [claude]\n"})
    done(project, "add", "../team", "deploy", "style")
    project.build()
    done(change(project, OUTPUT, "Step 2.", "Step two.  "), "import")
    project.build()
    return project


def test_edits_add_up_and_reach_a_clone(patched, tmp_path, snapshot):
    report = done(patched.write({SCRIPT: "echo went\r\n"}), "import")
    assert report["edits"][0]["source"] == PATCH
    patched.build()
    assert patched.read(PATCH) == snapshot
    assert done(patched, "show", "deploy")["skill"]["patch"] == PATCH
    other = clone(patched.write({".gitignore": ".claude/\n"}), tmp_path / "clone")
    trimmed = [line.rstrip() for line in other.read(PATCH).rstrip().split("\n")]
    done(other.write({PATCH: "\r\n".join(trimmed)}), "update", "--locked")
    other.build()
    assert other.read(OUTPUT) == patched.read(OUTPUT)
    assert "Step two.  \n" in other.read(OUTPUT)
    assert other.read(SCRIPT) == "echo went\n"
    assert os.access(other.root / SCRIPT, os.X_OK)


def test_a_build_follows_the_patches_without_the_library(patched, library):
    library.root.rename(library.root.with_name("gone"))
    done(patched.write({SCRIPT: "echo went\n"}), "import")
    patched.build()
    patch = patched.read(PATCH)
    assert failed(patched.write({PATCH: None}), "build", "--diff") == ["stale-patch"]
    assert failed(patched, "build", "--check") == []
    assert done(patched, "build", "--dry-run")["written"] == [OUTPUT, SCRIPT]
    done(patched, "check")
    patched.build()
    assert "Step 2." in patched.read(OUTPUT)
    assert done(patched.write({PATCH: patch}), "build", "--dry-run")["written"] == [OUTPUT, SCRIPT]
    patched.build()
    assert patched.read(SCRIPT) == "echo went\n"
    assert "Step two." in patched.read(OUTPUT)
    assert done(patched.write({PATCH: None}), "update", "--locked")["libraries"][0]["restored"]


def test_a_check_keeps_nothing_of_a_patch_that_is_not_yet_applied(patched):
    def found():
        time.sleep(2 * TICK_NS / 1e9)  # a file that has only just changed is always read again
        return codes(patched.run("check", "--json").json)

    before, patch = found(), patched.read(PATCH)
    change(patched, PATCH, "Step two.", "Step\u200btwo.")
    assert "hidden-unicode" in found()
    patched.write({PATCH: patch})
    assert found() == before


def test_undoing_the_edit_removes_the_patch(patched):
    done(change(patched, OUTPUT, "Step two.  ", "Step 2."), "import")
    patched.build()
    assert not patched.exists(PATCH)


def test_the_copy_is_still_verified(patched):
    change(copy_of(patched), SOURCE, "Step 5.", "Other.")
    assert patched.refused() == ["digest-mismatch"]
    assert codes(done(patched, "update", "--locked")) == ["edited-library"]
    (backup,) = patched.root.glob(f".skillc/backups/**/{SOURCE}")
    assert "Other." in backup.read_text()
    copy_of(patched).write({"skill-src/deploy/run.sh": "other\n"})
    assert patched.refused() == ["digest-mismatch"]


@pytest.mark.parametrize("is_fresh", [False, True])
def test_update_merges(patched, library, tmp_path, is_fresh):
    change(library, SOURCE, "Step 4.", "Step four.").commit()
    project = clone(patched, tmp_path / "clone") if is_fresh else patched
    assert codes(done(project, "update")) == ["patch-changed"]
    project.build()
    assert "Step two.  \n\nStep 3.\n\nStep four." in project.read(OUTPUT)
    change(library, SOURCE, "Step 2.", "Step two.  ").commit()
    assert codes(done(project, "update")) == ["patch-changed"]
    assert not project.exists(PATCH)
    project.build()


def test_a_conflict_changes_nothing(patched, library):
    change(library, SOURCE, "Step 2.", "Second.\x1b[2J").commit()
    assert failed(patched, "update") == ["patch-conflict"]
    text = patched.run("update").text
    assert "<<<<<<< yours" in text and "Second." in text and "\x1b" not in text
    assert codes(patched.run("update", "--check", "--json").json) == ["patch-conflict"]
    done(change(patched, OUTPUT, "Step two.  ", "Step 2."), "import")
    done(patched, "update")
    patched.build()
    assert "Second." in patched.read(OUTPUT)


def test_an_edit_that_was_not_imported_outlasts_an_update(patched, library):
    change(patched, OUTPUT, "Step 7.", "Step seven.")
    change(library, SOURCE, "Step 4.", "Step four.").commit()
    done(patched, "update")
    assert patched.refused() == ["edited-output"]
    assert "make the edit again" in patched.run("import").text
    assert "Step seven." in patched.read(OUTPUT)


def test_an_addition_below_a_last_line_that_skillc_rewords(project, library):
    library.skill("deploy", body="Go.\n\nRun {skill_dir}/run.sh").commit()
    done(project.write({"skillc.yaml": "targets: [claude]\n"}), "add", "../team", "deploy")
    project.build()
    assert "{skill_dir}" not in project.read(OUTPUT)
    done(project.write({OUTPUT: project.read(OUTPUT) + "\nOur rule.\n"}), "import", OUTPUT)
    assert "+Our rule." in project.read(PATCH)


def test_a_renamed_skill_keeps_its_patch(patched, library):
    done(patched, "add", "../team")
    library.git("mv", "skill-src/deploy", "skill-src/ship")
    change(library, "skill-src/ship/SKILL.md", "Step 4.", "Step four.").commit()
    assert failed(patched, "update") == ["patch-conflict"]
    (patched.root / PATCH).rename(patched.root / "skill-patches/ship.patch")
    done(patched, "update")
    patched.build()
    assert "Step two.  \n\nStep 3.\n\nStep four." in patched.read(".claude/skills/ship/SKILL.md")


def test_a_patch_follows_as(patched, library):
    done(patched, "add", "../team", "deploy", "--as", "deploy=ship")
    assert list(patched.tree("skill-patches")) == ["ship.patch"]
    patched.build()
    output = ".claude/skills/ship/SKILL.md"
    done(change(patched, output, "Step 7.", "Step seven."), "import")
    change(library, SOURCE, "Step 4.", "Step four.").commit()
    done(patched, "update")
    patched.build()
    assert all(f"Step {word}." in patched.read(output) for word in ("two", "four", "seven"))


def test_each_of_two_versions_has_its_own_patch(patched, library):
    library.git("checkout", "-b", "next")
    change(library, SOURCE, "Step 4.", "Step four.").commit().git("checkout", "main")
    done(patched, "add", "../team", "deploy", "--ref", "next", "--as", "deploy=deploy-next")
    patched.build()
    output = ".claude/skills/deploy-next/SKILL.md"
    done(change(patched, output, "Step 7.", "Step seven."), "import")
    patched.build()
    assert "Step two." in patched.read(OUTPUT) and "Step 7." in patched.read(OUTPUT)
    done(patched, "remove", "deploy", "style")
    patched.build()
    assert list(patched.tree("skill-patches")) == ["deploy-next.patch"]
    assert all(f"Step {word}." in patched.read(output) for word in ("2", "four", "seven"))


def test_a_patch_cannot_change_a_script_of_a_hook(project, team):
    team.skill("guard", hooks="{Stop: [{command: ./go.sh}]}")
    team.write({"skill-src/guard/go.sh": "ls\n"}).commit()
    done(project.write({"skillc.yaml": "targets: [claude]\n"}), "add", "../team", "guard")
    project.build()
    project.write({".claude/skills/guard/go.sh": "ls -l\n"})
    done(change(project, ".claude/skills/guard/SKILL.md", "Do the work.", "Work."), "import")
    assert "+Work." in project.read("skill-patches/guard.patch")
    assert "ls -l" not in project.read("skill-patches/guard.patch")


def test_remove(patched):
    done(patched, "add", "../team", "unused")
    assert codes(done(patched, "remove", "style")) == []
    patched.build()
    assert "Step two." in patched.read(OUTPUT)
    assert codes(done(patched, "remove", "deploy")) == ["patch-changed"]
    assert not patched.exists(PATCH)
    assert list(patched.root.glob(f".skillc/backups/*/{PATCH}"))
    patched.build()


def test_a_commit_is_compared_with_its_own_patches(patched):
    done(change(patched.commit(), OUTPUT, "Step 7.", "Step seven."), "import")
    patched.build()
    run = patched.run("diff", "HEAD")
    assert "stale-patch" not in run.text
    assert "deploy" in run.out


def test_a_commit_with_a_patched_file_that_is_gone_now(patched, library):
    done(patched.write({SCRIPT: "echo went\n"}), "import")
    patched.build()
    patched.commit().write({PATCH: None})
    library.write({"skill-src/deploy/run.sh": None}).commit()
    done(patched, "update")
    patched.build()
    with tree_at("HEAD", str(patched.root)) as tree:
        supply_libraries(tree, str(patched.root.with_name("scratch")), print)
        files = Workspace(tree.root).compile_commit(tree).files
        (pin,) = read_lock(tree).values()
        script = files.hash(f"{pin.folder}/skill-src/deploy/run.sh")
    assert (script.data, script.executable) == (b"echo went\n", os.name != "nt")


def test_a_binary_asset(project, library):
    library.write({"skill-src/deploy/logo.png": b"\x89PNG\0old"}).commit()
    done(project.write({"skillc.yaml": "targets: [claude]\n"}), "add", "../team")
    project.build()
    done(project.write({".claude/skills/deploy/logo.png": b"\x89PNG\0new"}), "import")
    change(library, SOURCE, "Do the work.", "Work.").commit()
    done(project, "update")
    project.build()
    assert project.tree(".claude/skills")["deploy/logo.png"] == b"\x89PNG\0new"
    library.write({"skill-src/deploy/logo.png": b"\x89PNG\0other"}).commit()
    assert failed(project, "update") == ["patch-conflict"]


def test_eject(patched):
    done(patched.commit(), "eject")
    assert "Step two." in patched.read(OUTPUT)
    assert not patched.exists(PATCH)


@pytest.mark.parametrize(
    ("new", "reason"),
    [("name: deploy\nhooks: {Stop: [{command: x}]}", "runs"), ("name: other", "name")],
)
def test_edits_that_no_patch_may_hold(patched, new, reason):
    before = patched.read(PATCH)
    run = change(patched, OUTPUT, "name: deploy", new).run("import", OUTPUT, "--json")
    assert codes(run.json, "error") == ["edit-not-carried"]
    assert reason in run.json["diagnostics"][0]["message"]
    assert patched.read(PATCH) == before


@pytest.mark.parametrize(
    ("path", "code"),
    [("SKILL.md", "needs-consent"), ("../style/SKILL.md", "bad-patch"), ("none", "bad-patch")],
)
def test_patches_that_are_refused(patched, path, code):
    header = patched.read(PATCH).partition("---")[0]
    hunk = "@@ -1,1 +1,2 @@\n ---\n+hooks: {Stop: [{command: x}]}\n"
    patched.write({PATCH: f"{header}--- a/{path}\n+++ b/{path}\n{hunk}"})
    assert failed(patched, "update", "--locked") == [code]
    assert failed(patched, "build") == [code]


TEXTS = st.text("ab \r\n-+\\", max_size=40).map(str.encode)


@settings(max_examples=200, deadline=None)
@given(st.tuples(TEXTS, TEXTS) | st.tuples(st.binary().map(b"\0".__add__), st.binary()))
def test_any_edit_comes_back_from_its_patch(versions):
    stored = encode_patch(Patch("x", "../team", "x", {"file": hunks_between(*versions)}))
    patch = decode_patch("x", stored.replace(b"\n", b"\r\n"))
    assert applied(patch.files["file"], versions[0]) == versions[1]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a\nb\nc\nd\r\ne\n", "a\nb\nc\nd\r\nE\n"),
        ("a\r\nb\r\nc\r\nd\ne\r\n", "a\r\nb\r\nc\r\nd\nE\r\n"),
        ("a\nb\nc\nd\ne\n", "a\r\nb\r\nc\r\nd\r\nE\r\n"),
        ("a\r\nb\r\nc\r\nd\r\ne\r\n", "a\nb\nc\nd\nE\n"),
    ],
)
def test_a_merge_keeps_the_library_s_line_endings(project, library, old, new):
    script = library.root / "skill-src/deploy/run.sh"
    script.write_bytes(old.encode())
    library.commit()
    done(project.write({"skillc.yaml": "targets: [claude]\n"}), "add", "../team", "deploy")
    project.build()
    (project.root / SCRIPT).write_bytes(old.replace("a", "A").encode())
    done(project, "import")
    script.write_bytes(new.encode())
    library.commit()
    done(project, "update")
    project.build()
    assert (project.root / SCRIPT).read_bytes() == new.replace("a", "A").encode()


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("edited", "expected"),
    [("a new b c d", "a\nnew\nb\r\nc\nd\n"), ("new a b c", "new\na\nb\r\nc\n")],
)
def test_an_editor_does_not_change_the_mixed_line_endings_of_a_library(
    project, library, ending, edited, expected
):
    library.write({"skill-src/deploy/run.sh": "a\nb\r\nc\nd\n"}).commit()
    done(project.write({"skillc.yaml": "targets: [claude]\n"}), "add", "../team", "deploy")
    project.build()
    done(project.write({SCRIPT: edited.replace(" ", ending) + ending}), "import")
    project.build()
    assert project.read(SCRIPT) == expected
