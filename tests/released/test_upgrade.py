"""All that skillc 0.1.0 stored opens today, with no `--force`."""

import json
import shutil

import json5
import pytest
import yaml

import skillc
from tests.released.folders import TYPED, typed_folders
from tests.support import Project, codes

PROJECTS = ["language", "tools", "sharing"]
API = "api-wen-dang-6a90"  # 0.1.0 wrote `api-文档` as `api`


def succeeds(project, *args):
    run = project.run(*args, "--json")
    assert run.status == 0, run.text
    return run.json


def as_it_is(project):
    return project


def without_the_shared_record(project):
    shutil.rmtree(project.root / ".agents/.skillc")
    return project


def cloned(project, *settings):
    clone = project.root.with_name("clone")
    project.commit().git("clone", *settings, project.root, clone)
    if project.exists("skillc.lock"):
        succeeds(Project(clone), "update", "--locked")
    return Project(clone)


def cloned_with_crlf(project):
    return cloned(project, "--config", "core.autocrlf=true")


CHECKOUTS = [as_it_is, without_the_shared_record, cloned, cloned_with_crlf]


def texts(project):
    return {path: data.replace(b"\r\n", b"\n") for path, data in project.tree().items()}


def comparable(project):
    """A block keeps its format, and a setting its layout, until it changes."""
    found = {
        path: data.replace(b":begin v1", b":begin v2") for path, data in texts(project).items()
    }
    found.pop(".agents/.skillc/owned", None)  # it notes that layout
    for ending, parse in (("settings.json", json5.loads), (".aider.conf.yml", yaml.safe_load)):
        found |= {path: parse(found[path].decode()) for path in found if path.endswith(ending)}
    return found


def typed_texts(name):
    return {path: text.replace("\r\n", "\n").encode() for path, text in TYPED[name].items()}


@pytest.mark.parametrize("checkout", CHECKOUTS)
@pytest.mark.parametrize("name", PROJECTS)
def test_a_build_gives_what_a_first_build_would(released, tmp_path, name, checkout):
    project, fresh = checkout(released[name]), typed_folders(tmp_path / "fresh")[name]
    before = project.tree()
    drift = project.run("build", "--check", "--json")
    assert (drift.status, project.tree()) == (1, before)
    assert set(codes(drift.json, "error")) <= {"stale-output"}

    report = project.build()
    assert ".claude/skills/api/SKILL.md" in report["removed"]
    succeeds(project, "build", "--check")

    stored = ("skillc.yaml", "skillc.lock", "skillc-baseline.json", "skill-dist/")
    fresh.write({path: data for path, data in before.items() if path.startswith(stored)})
    if fresh.exists("skillc.lock"):
        succeeds(fresh, "update", "--locked")
    fresh.build()
    assert comparable(project) == comparable(fresh)


@pytest.mark.parametrize("first", [[], ["build"]], ids=["at once", "after a build"])
@pytest.mark.parametrize("checkout", CHECKOUTS)
def test_clean_leaves_what_people_typed(released, checkout, first):
    project = checkout(released["tools"])
    for command in [*first, "clean"]:
        succeeds(project, command)
    assert texts(project) == typed_texts("tools")


@pytest.mark.parametrize("checkout", [as_it_is, cloned])
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (".claude/rules/typing.md", "Annotate every parameter."),
        (".claude/skills/api/SKILL.md", "Give one example"),  # a build would remove this one
        ("AGENTS.md", "Answer briefly."),
    ],
)
def test_an_edit_from_before_the_upgrade_is_kept(released, checkout, path, text):
    project = released["tools"]
    edited = project.read(path).replace(text, "My own words.")
    project = checkout(project.write({path: edited}))
    assert project.refused() == ["edited-output"]
    assert codes(project.run("clean", "--json").json, "error") == ["edited-output"]
    assert project.read(path) == edited


def test_the_lock_stands_until_an_update(released):
    project = released["sharing"]
    lock = project.read("skillc.lock")
    succeeds(project, "update", "--locked")
    project.build()
    assert project.read("skillc.lock") == lock

    source = "skills/review/SKILL.md"
    released["library"].write({source: TYPED["library"][source] + "Be brief.\n"}).commit()
    succeeds(project, "update")
    project.build()
    assert "Be brief." in project.read(".claude/skills/review/SKILL.md")
    names = {skill.name for skill in skillc.load(project.root).skills}
    assert names == {API, "deploy", "review", "weekly"}
    assert not project.exists(".skillc/backups")


@pytest.mark.parametrize("first", [["build"], ["update"]])
@pytest.mark.parametrize(
    ("removed", "left"),
    [(["review"], {API, "weekly"}), (["review", "api-文档"], {"weekly"})],
)
def test_locked_skills_can_be_removed(released, first, removed, left):
    project = released["sharing"]
    succeeds(project, *first)
    succeeds(project, "remove", *removed)
    project.build()
    assert {path.split("/")[0] for path in project.tree(".claude/skills")} == {"deploy", *left}


def test_a_former_name_still_means_its_skill(released):
    project = released["language"]
    assert codes(project.build(), "warning") == ["foreign-key"]
    library = skillc.load(project.root)
    assert "Give two example" in library.get(API).text
    assert API in library.get("quick-patch").requires
    assert not [skill for skill in library.skills if skill.name.startswith("old")]
    assert "unused-variable" in codes(project.build("--var", "api.count=three"))


def test_a_skill_that_has_the_name_today_comes_first(released):
    project = released["language"].skill("api", variables="{count: none}")
    library = skillc.load(project.root)
    assert "Give one example" in library.get(API).text
    assert "api" in library.get("quick-patch").requires


def test_a_former_name_of_two_skills_means_neither(released):
    assert "unknown-skill" in released["language"].skill("api-测试").refused()


@pytest.mark.parametrize("checkout", [as_it_is, cloned])
def test_pack_replaces_its_own_files(released, checkout):
    project = checkout(released["sharing"])
    succeeds(project, "pack")
    succeeds(project, "pack", "-o", "fresh")
    assert project.tree("skill-dist") == project.tree("fresh")
    assert not project.exists("skill-dist/skill/api.skill")


def test_pack_keeps_an_edit(released):
    path = "skill-dist/claude/skills/deploy/SKILL.md"
    project = released["sharing"].write({path: "My own words.\n"})
    assert project.run("pack").status == 1
    assert project.read(path) == "My own words.\n"


@pytest.mark.posix_shell
def test_the_audit_log_counts_and_grows(released):
    project = released["language"]
    log = project.read(".skillc/audit.jsonl")
    assert "1 of 1" in project.run("show", "greet").out
    succeeds(project, "run", "greet", "--input", "name=Bo", "--no-sandbox")
    assert "2 of 2" in project.run("show", "greet").out
    assert project.read(".skillc/audit.jsonl").startswith(log)


def live(project, model, *options):
    model.usual = lambda body: "NONE"
    where = ["--endpoint", model.url, "--model", "small", "--runs", "1"]
    return project.run("test", "--live", *where, *options, "--json").json


def test_every_live_test_is_held_to_its_baseline(released, model):
    results = live(released["language"], model)["results"]
    details = [one["detail"] for one in results if one["tool"] == "live"]
    assert len(details) == 7 and all("baseline 100%" in detail for detail in details)


def test_a_saved_baseline_has_the_new_names_only(released, model):
    project = released["language"]
    live(project, model, "--save-baseline")
    rates = json.loads(project.read("skillc-baseline.json"))["models"]["small"]
    assert set(rates) == {API, "counted", "greet", "migrate-db", "weekly"}


def test_a_user_install_is_what_a_first_one_would_be(released, home):
    project = released["personal"]
    project.build("--user")
    succeeds(project, "build", "--user", "--check")
    upgraded = comparable(home)
    assert not home.exists(".claude/skills/api") and home.exists(f".claude/skills/{API}")
    succeeds(project, "clean", "--user")
    assert texts(home) == typed_texts("home")
    project.build("--user")
    assert comparable(home) == upgraded


def test_a_user_install_can_be_undone_at_once(released, home):
    succeeds(released["personal"], "clean", "--user")
    assert texts(home) == typed_texts("home")


@pytest.mark.parametrize("path", [".claude/rules/manners.md", ".codex/AGENTS.md"])
def test_an_edit_in_the_home_is_kept(released, home, path):
    before = home.write({path: home.read(path).replace("briefly", "at length")}).tree()
    assert released["personal"].refused("--user") == ["edited-output"]
    assert home.tree() == before
