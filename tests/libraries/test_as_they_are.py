"""Addresses, git settings and contents that `add` takes without help."""

import json

import pytest

from tests.libraries.helpers import built, done, failed, pins
from tests.support import codes, skill_md

HOST = "https://example.invalid/acme/tools"


@pytest.mark.parametrize(
    ("page", "path"),
    [
        ("tree/fix/one/my%20lib/", "my lib"),
        ("blob/fix/one/my%20lib/a/SKILL.md?plain=1#L2", "my lib/a"),
        ("-/tree/fix/one/my%20lib?ref_type=heads", "my lib"),
    ],
)
def test_a_browsers_address_through_the_projects_own_rule(project, team, page, path):
    team.write({"my lib/a/SKILL.md": skill_md(), "b/SKILL.md": skill_md()}).commit()
    team.git("branch", "fix/one")
    team.git("tag", "fix")
    project.write({"README.md": "Ours."}).commit()
    project.git("config", f"url.{team.root}.insteadOf", HOST)
    done(project, "add", f"{HOST}/{page}")
    [pin] = pins(project)
    assert (pin["git"], pin["ref"], pin["path"]) == (HOST, "fix/one", path)
    assert built(project) == ["a"]
    assert failed(project, "add", f"{HOST}/tree/nope/b") == ["missing-ref"]
    assert failed(project, "add", f"{HOST}/blob/fix/one/README.md") == ["bad-library"]


def test_a_browsers_address_in_the_configuration_is_told_what_to_write(project, team):
    team.write({"lib/a/SKILL.md": skill_md()}).commit()
    project.write({"skillc.yaml": f"libraries: [{{git: {HOST}/tree/main/lib}}]\n"}).commit()
    project.git("config", f"url.{team.root}.insteadOf", HOST)
    entry = f"{{git: {HOST}, ref: main, path: lib}}"
    assert entry in project.run("update").text
    done(project.write({"skillc.yaml": f"libraries: [{entry}]\n"}), "update")
    assert list(pins(project)[0]["skills"]) == ["a"]


@pytest.mark.parametrize(("own", "default"), [("sha1", "sha256"), ("sha256", "sha1")])
def test_the_default_hash_is_not_the_librarys(project, team, monkeypatch, own, default):
    team.skill("a").git("init", f"--object-format={own}")
    team.commit()
    monkeypatch.setenv("GIT_DEFAULT_HASH", default)
    done(project, "add", "../team")
    assert len(pins(project)[0]["commit"]) == {"sha1": 40, "sha256": 64}[own]


@pytest.fixture
def mixed(team):
    return team.write(
        {
            "skills/tests/unit/SKILL.md": "# Units\n\nWrite a unit test.\n",
            "skills/release/SKILL.md": skill_md(metadata="{internal: true}"),
            "test/fixtures/sample/SKILL.md": skill_md(),
        }
    ).commit()


def test_internal_skills_and_fixtures_come_only_by_name(project, mixed, snapshot):
    assert project.run("add", "../team").err == snapshot
    assert built(project) == ["unit"]
    assert "Units: Write a unit test." in project.read(".claude/skills/unit/SKILL.md")
    done(project, "add", "../team", "release")
    assert built(project) == ["release", "unit"]


def test_an_update_keeps_what_an_earlier_all_has_taken(project, mixed):
    done(project, "add", "../team", "unit", "release", "sample")
    lock = json.loads(project.read("skillc.lock"))
    del lock["libraries"][0]["asked"]
    project.write({"skillc.lock": json.dumps(lock), "skillc.yaml": "libraries: [../team]\n"})
    mixed.write({"tests/later/SKILL.md": skill_md()}).commit()
    done(project, "update")
    assert built(project) == ["release", "sample", "unit"]


def test_a_sibling_that_is_named_and_not_taken(project, team):
    body = (
        "Use kit:plan, then /ship, and the `lint` skill. Read `pdf` files in src/docs for review."
    )
    team.skill("start", body=body)
    for name in ("plan", "ship", "lint", "pdf", "docs", "review"):
        team.skill(name)
    team.commit()
    report = done(project.skill("ship"), "add", "../team", "start")
    assert codes(report) == ["missing-sibling"]
    assert report["diagnostics"][0]["notes"] == ["`start` names `lint`, `plan`"]
    assert codes(done(project, "add", "../team", "lint", "plan")) == []


def test_a_sibling_outside_the_path(project, team):
    team.skill("start", body="Then use the `plan` skill.").skill("plan").commit()
    [found] = done(project, "add", "../team", "--path", "skill-src/start")["diagnostics"]
    assert "`skillc add ../team --path skill-src/plan`" in found["help"]


def test_a_rules_token_is_never_shown(project, team):
    project.write({"README.md": "Ours."}).commit()
    project.git("config", "url.https://me:s3cret@example.invalid/.insteadOf", "https://x.invalid/")
    run = project.run("add", "https://x.invalid/a/b")  # git refuses all but `file` here
    assert "fetch-failed" in run.text
    assert "s3cret" not in run.text


def test_a_librarys_ignore_file_is_no_part_of_its_skills(project, team):
    team.skill("a").write({".gitignore": "*.log\n"}).commit()
    done(project, "add", "../team")
    assert "also" not in pins(project)[0]["skills"]["a"]
