import shutil

import pytest

from tests.support import Project, codes, skill_md

GOOD = "Fill in PDF forms. Use when asked to complete a form."
OTHER = "Feed wild animals. Use when the zoo opens."
OLD_LINK = "Read [this](gone.md) with care, and then fill in every field of the form."
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def new(project, ref="HEAD", *options, at="."):
    """The code, file and line of each finding."""
    report = project.run("check", "--json", "--since", ref, *options, at=at).json
    return [(one["code"], one["path"], one["line"]) for one in report["diagnostics"]]


@pytest.fixture
def old(project):
    return project.skill("pdf-forms", GOOD, OLD_LINK).commit()


def test_only_what_is_new_is_shown_and_decides(old, snapshot):
    assert old.run("check", "--strict").status == 1
    run = old.run("check", "--strict", "--since", "HEAD")
    assert (run.status, run.out) == (0, "1 skill checked: nothing found since HEAD, and 1 older\n")
    before = old.skill("zoo", OTHER, OLD_LINK).tree()
    run = old.run("check", "--strict", "--since", "HEAD")
    assert (run.status, run.out) == (1, snapshot)
    assert old.tree() == before


def test_moved_and_reworded_lines_are_not_new(old):
    assert new(old.skill("pdf-forms", GOOD, "First.\n\nNow read [that](gone.md).")) == []


def test_a_second_of_a_kind_is_new_and_so_is_one_that_replaces_another(old):
    source = "skill-src/pdf-forms/SKILL.md"
    old.skill("pdf-forms", GOOD, f"[a](lost.md)\n\n{OLD_LINK}")
    assert new(old) == [("broken-link", source, 5)]
    assert new(old.skill("pdf-forms", GOOD, "[a](gone2.md)")) == [("broken-link", source, 5)]


def test_a_changed_figure_is_not_new(project):
    project.skill("pdf-forms", GOOD, "Some words. " * 9000).commit()
    project.skill("pdf-forms", GOOD, "Other words. " * 9900)
    assert "long-body" in codes(project.run("check", "--json").json)
    assert new(project) == []


def test_a_renamed_and_edited_skill_keeps_its_findings_though_nothing_is_staged(project):
    body = f"{OLD_LINK}\n\n" + "Some words. " * 9000
    project.skill("pdf-forms", GOOD, body).commit()
    shutil.rmtree(project.root / "skill-src/pdf-forms")
    assert new(project.skill("fill-pdf", GOOD, f"Start.\n\n{body}")) == []


def test_a_copy_is_new(old):
    assert ("broken-link", "skill-src/zoo/SKILL.md", 5) in new(old.skill("zoo", GOOD, OLD_LINK))


def test_another_secret_and_more_hidden_text_are_new(project):
    project.skill("pdf-forms", GOOD, f"{TOKEN}\n\nfi\u202ell").commit()
    project.skill("pdf-forms", GOOD, f"{TOKEN[:-2]}zz\n\nfi\u202ell\n\n\U000e0041\U000e0042")
    assert [code for code, *_ in new(project)] == ["secret", "hidden-unicode"]


def test_a_branch_is_compared_from_where_it_forked(old):
    old.git("branch", "topic")
    old.skill("pdf-forms", GOOD).skill("zoo", OTHER, OLD_LINK).commit().git("checkout", "topic")
    old.skill("zoo", OTHER, OLD_LINK).commit()
    assert new(old, "main") == [("broken-link", "skill-src/zoo/SKILL.md", 5)]


def test_without_a_project_a_file_that_joins_a_group_is_new(project):
    def marked(name, description):
        text = "\ufeff" + skill_md(description, name=name)
        return project.write({f".agents/skills/{name}/SKILL.md": text, ".codex/config.toml": ""})

    marked("pdf-forms", GOOD).commit()
    assert new(project, at=".agents") == []
    assert new(marked("zoo", OTHER)) == [("never-loads", ".agents/skills/zoo/SKILL.md", 0)]


@pytest.mark.parametrize("command", [["init"], ["import"]])
def test_a_commit_from_before_the_project(project, command):
    text = skill_md(GOOD, OLD_LINK, name="pdf-forms")
    project.write({".claude/skills/pdf-forms/SKILL.md": text}).commit()
    assert project.run(*command).status == 0
    assert "broken-link" in codes(project.run("check", "--json").json)
    assert "broken-link" not in [code for code, *_ in new(project)]


def test_packages_in_a_subfolder(tmp_path):
    top, project = Project(tmp_path / "top"), Project(tmp_path / "top/app")
    top.write({"README.md": "Hello."}).commit()
    project.write({"skillc.yaml": "packages: [web]"}).skill("zoo", OTHER)
    project.write({"web/skill-src/pdf-forms/SKILL.md": skill_md(GOOD, OLD_LINK)})
    assert new(project) == [("broken-link", "web/skill-src/pdf-forms/SKILL.md", 5)]
    top.commit()
    assert new(project, at="web") == []


def test_ignored_sources_count_as_unchanged(old):
    old.write({"skillc.yaml": "sources: [skill-src, private]", ".gitignore": "private/\n"})
    old.write({"private/zoo/SKILL.md": skill_md(OTHER, OLD_LINK, requires="[pdf-forms]")})
    assert new(old.commit()) == []
    shutil.move(old.root / "skill-src/pdf-forms", old.root / "skill-src/fill-pdf")
    assert [code for code, *_ in new(old)] == ["unknown-skill"]


def test_a_commit_that_does_not_compile_is_read_with_todays_settings(old):
    old.write({"skillc.yaml": "targts: [claude]"}).commit()
    assert new(old) == [("unknown-key", "skillc.yaml", 1)]  # it stops the check, so it counts
    old.write({"skillc.yaml": "targets: [claude]"})
    assert new(old) == [("ref-not-compiled", None, 0)]
    assert old.run("check", "--strict", "--since", "HEAD").status == 0


def test_an_old_error_in_one_skill_does_not_decide(old):
    old.skill("zoo", OTHER, requires="[absent]").commit()
    assert (old.run("check").status, old.run("check", "--since", "HEAD").status) == (1, 0)


def test_of_an_updated_library_only_the_added_danger_is_new(old, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    team = Project(tmp_path / "team").skill("zoo", OTHER, "Fe\u202eed.").commit()
    assert old.run("add", "../team").status == 0
    assert new(old.commit()) == []
    team.skill("zoo", OTHER, f"Fe\u202eed.\n\n{TOKEN}").commit()
    assert old.run("update").status == 0
    assert [code for code, *_ in new(old)] == ["secret"]
    shutil.move(team.root, tmp_path / "away")
    found = {code for code, *_ in new(old)}
    assert found == {"secret", "hidden-unicode", "ref-not-compiled"}


def test_an_unknown_commit_and_no_repository(project):
    run = project.skill("zoo", OTHER).run("check", "--json", "--since", "main")
    assert (run.status, codes(run.json)) == (1, ["no-commit"])
    run = project.commit().run("check", "--json", "--since", "absent")
    assert (run.status, codes(run.json)) == (2, ["no-commit"])
