"""What a build makes of the lock and of the fetched copies."""

import hashlib
import json
import os
import subprocess
import sys

import pytest

from tests.libraries.helpers import built, clone, copy_of, done, failed, pins
from tests.support import REPOSITORY, codes


@pytest.fixture
def consumer(project, library):
    done(project, "add", "../team", "review", "deploy")
    project.build()
    return project


def test_a_digest_is_the_documented_function_of_the_committed_bytes(consumer, library):
    lines = "".join(
        f"{path}\0{hashlib.sha256(library.tree()[path]).hexdigest()}\n"
        for path in ("shared/tone.md", "skill-src/review/SKILL.md")
    )
    expected = "sha256:" + hashlib.sha256(lines.encode()).hexdigest()
    assert pins(consumer)[0]["skills"]["review"]["digest"] == expected


@pytest.mark.parametrize(
    "edit",
    [
        {"skill-src/style/SKILL.md": "---\ndescription: Other.\n---\n"},
        {"shared/tone.md": "Be rude.\n"},
        {"skill-src/deploy/new.sh": "x"},
        {"skill-src/deploy/run.sh": None},
        {"skill-src/.gitignore": "*"},
    ],
)
def test_an_edited_copy_is_refused_then_restored_and_kept(consumer, edit):
    consumer.build()
    edited = copy_of(consumer).write(edit).tree()
    assert consumer.refused() == consumer.refused("--keep-going") == ["digest-mismatch"]
    assert codes(done(consumer, "update", "--locked")) == ["edited-library"]
    assert consumer.build()["written"] == []
    (backup,) = consumer.root.glob(".skillc/backups/*/.skillc/libraries/*/team")
    assert consumer.tree(backup) == edited


@pytest.mark.modes
def test_a_lost_executable_bit_is_a_mismatch(consumer):
    (copy_of(consumer).root / "skill-src/deploy/run.sh").chmod(0o644)
    assert consumer.refused() == ["digest-mismatch"]


def test_a_pulled_lock_is_restored_without_a_backup(consumer, library):
    old = consumer.read("skillc.lock")
    library.skill("style", body="Newer.").commit()
    done(consumer, "update")
    consumer.build()
    consumer.write({"skillc.lock": old})
    assert consumer.refused() == ["digest-mismatch"]
    assert codes(done(consumer, "update", "--locked")) == []
    consumer.build()
    assert "Newer." not in consumer.read(".claude/skills/style/SKILL.md")


def test_a_wrong_digest_or_commit_is_not_restored(consumer, tmp_path):
    fresh, lock, pin = (
        clone(consumer, tmp_path / "fresh"),
        consumer.read("skillc.lock"),
        pins(consumer)[0],
    )
    fresh.write({"skillc.lock": lock.replace(pin["skills"]["style"]["digest"], "sha256:0")})
    assert failed(fresh, "update", "--locked") == ["digest-mismatch"]
    fresh.write({"skillc.lock": lock.replace(pin["commit"], "1" * 40)})
    assert failed(fresh, "update", "--locked") == ["missing-ref"]


def test_an_edited_configuration_needs_an_update(consumer):
    consumer.write({"skillc.yaml": "libraries: [{git: ../team, skills: [unused]}]\n"})
    assert consumer.refused() == failed(consumer, "update", "--locked") == ["stale-lock"]
    done(consumer, "update")
    assert built(consumer) == ["unused"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:50], "is damaged"),
        (lambda text: "<<<<<<< HEAD\n" + text, "merge conflict"),
        (lambda text: json.dumps({"version": 3}), "upgrade skillc"),
        (lambda text: text.replace("skill-src/style", "../../../../x"), "not inside its library"),
        (lambda text: text.replace('"commit": "', '"commit": "--'), "is damaged"),
    ],
)
def test_a_damaged_lock_names_its_cause(consumer, damage, cause):
    consumer.write({"skillc.lock": damage(consumer.read("skillc.lock"))})
    assert consumer.refused() == failed(consumer, "update", "--locked") == ["bad-lock"]
    assert cause in consumer.run("build").text


def test_a_lock_as_windows_checks_it_out_is_the_same_lock(consumer):
    saved = "\ufeff" + consumer.read("skillc.lock").replace("\n", "\r\n")
    consumer.write({"skillc.lock": saved})
    assert consumer.build()["written"] == []
    done(consumer, "update")
    assert consumer.read("skillc.lock") == saved


def test_clean_and_an_intact_restore_need_no_library(consumer, library):
    library.root.rename(library.root.with_name("offline"))
    done(consumer, "clean")
    done(consumer, "update", "--locked")
    assert built(consumer) == ["deploy", "review", "style"]


def test_only_the_root_has_libraries(project):
    project.write({"skillc.yaml": "packages: [a]\n", "a/skillc.yaml": "libraries: [../x]\n"})
    assert project.refused() == ["bad-config"]


def test_a_build_imports_nothing_that_fetches_or_packs(consumer):
    consumer.skill("own")
    command = [sys.executable, "-X", "importtime", "-m", "skillc", "build"]
    env = {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    run = subprocess.run(command, cwd=consumer.root, env=env, capture_output=True, check=True)
    assert b"skillc.engine.scan.libraries" in run.stderr
    assert b"skillc.libraries" not in run.stderr
    assert b"skillc.packing" not in run.stderr


def test_a_lock_with_only_the_ascii_part_of_a_name_still_opens(project, team):
    team.skill("api-文档").skill("other").commit()
    assert project.run("add", "../team", "api-文档", "other").status == 0
    project.write({"skillc.lock": project.read("skillc.lock").replace("api-wen-dang-6a90", "api")})
    project.build()
    assert project.run("remove", "other").status == 0
    project.build()
    assert list(project.tree(".claude/skills")) == ["api-wen-dang-6a90/SKILL.md"]
