"""`pack` replaces and removes only what it wrote."""

import json
import os

import pytest

from tests.support import Project, codes

TEXT = "skill-dist/claude/skills/b/SKILL.md"
RECORD = "skill-dist/.skillc-pack.json"


def pack(project, *args):
    return project.run("pack", "--json", "--name", "team", "-f", "claude", *args)


def refused(project, *args):
    before, run = project.tree(), pack(project, *args)
    assert run.status == 1
    assert project.tree() == before
    return codes(run.json, "error")


@pytest.fixture
def shelved(project):
    assert pack(project.skill("a").skill("b"), "-f", "skill").status == 0
    return project


def test_only_stale_files_of_the_chosen_formats_go(shelved):
    shelved.write({"skill-dist/claude/README.md": "Ours.", "skill-src/b/SKILL.md": None})
    before = shelved.tree()
    assert pack(shelved, "--dry-run").json["removed"] == [TEXT]
    assert shelved.tree() == before
    assert pack(shelved).json["removed"] == [TEXT]
    assert not shelved.exists("skill-dist/claude/skills/b")
    assert shelved.exists("skill-dist/claude/README.md")
    assert pack(shelved, "-f", "skill").json["removed"] == ["skill-dist/skill/b.skill"]


@pytest.mark.parametrize("skills", [[], ["a"]])
def test_an_edited_file_is_neither_replaced_nor_removed(shelved, skills):
    shelved.write({TEXT: "Mine."})
    assert refused(shelved, *skills) == ["edited-output"]
    (backup,) = pack(shelved, "--force", *skills).json["backups"]
    assert shelved.read(backup) == "Mine."


def test_a_persons_file_is_refused_and_identical_bytes_are_adopted(shelved):
    shelved.write({RECORD: None})
    assert pack(shelved).json["written"] == []
    shelved.skill("c").write({"skill-dist/claude/skills/c/SKILL.md": "Mine."})
    assert refused(shelved) == ["foreign-file"]


def test_a_crlf_checkout_is_nobodys_edit(shelved):
    shelved.write({path: shelved.read(path).replace("\n", "\r\n") for path in (TEXT, RECORD)})
    assert pack(shelved.skill("b", body="New.")).status == 0


def test_a_run_that_was_cut_short_can_be_followed_by_any_other(shelved, monkeypatch):
    replace = os.replace

    def full_disk(source, target):
        if str(target).endswith("plugin.json"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", full_disk)
        assert pack(shelved.skill("b", body="Second.")).status == 1
    assert pack(shelved.skill("b", body="Third.")).status == 0
    assert "Third." in shelved.read(TEXT)


@pytest.mark.parametrize(
    "record",
    ["{", '{"version": 2}', json.dumps({"version": 1, "files": {"claude/../../x": []}})],
)
def test_a_doctored_or_newer_record_is_refused(shelved, record):
    assert refused(shelved.write({RECORD: record})) == ["bad-package"]


@pytest.mark.links
@pytest.mark.parametrize(
    ("link", "code"), [("skill-dist", "unsafe-path"), ("skill-dist/claude", "foreign-file")]
)
def test_nothing_is_written_through_a_link(project, tmp_path, link, code):
    outside = Project(tmp_path / "outside")
    (project.skill("a").root / link).parent.mkdir(exist_ok=True)
    (project.root / link).symlink_to(outside.root)
    assert refused(project, "--force") == [code]
    assert outside.tree() == {}


def test_the_user_may_choose_a_folder_outside_the_project(project, tmp_path):
    assert pack(project.skill("a"), "-o", "../site").status == 0
    Project(tmp_path / "site").write({"claude/skills/a/SKILL.md": "Mine."})
    (backup,) = pack(project, "-o", "../site", "--force").json["backups"]
    assert backup.startswith(".skillc/backups/")
    assert project.read(backup) == "Mine."
