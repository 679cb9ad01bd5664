"""A plain `skills/` folder, or a plugin's, holds skills for other people."""

import pytest

from tests.support import codes, skill_md

GOOD = "Fill in PDF forms. Use when asked to complete a form."
FOLDERS = ["skills", "skills/office", "plugins/forms/skills"]


def skill(body="Fill it in.", description=GOOD):
    return skill_md(description, body, name="pdf-forms")


def findings(project, *options):
    report = project.run("check", "--json", *options).json
    return [(one["code"], one["path"]) for one in report["diagnostics"]]


@pytest.mark.parametrize("folder", FOLDERS)
def test_they_are_checked_with_no_setup_and_as_plain_text(project, folder):
    path = f"{folder}/pdf-forms/SKILL.md"
    before = project.write({path: skill("Put {{ name }} in [it](gone.md).")}).commit().tree()
    assert findings(project) == [("broken-link", path)]
    assert project.tree() == before


@pytest.mark.parametrize("folder", FOLDERS)
def test_what_a_tool_would_not_load_is_told_and_fixed(project, folder):
    path = f"{folder}/pdf-forms/SKILL.md"
    project.write({path: skill(description="Fill in forms. Use when: a PDF is due.")})
    assert findings(project) == [("never-loads", path)]
    assert findings(project, "--fix") == []


def test_two_plugins_may_use_one_name_beside_the_repositorys_own(project):
    folders = (".agents/skills", "plugins/a/skills", "plugins/b/skills")
    files = {f"{one}/pdf-forms/SKILL.md": skill(f"See [{one}](gone.md).") for one in folders}
    found = findings(project.write(files).commit())
    assert [path for code, path in found if code == "broken-link"] == list(files)


def test_only_new_findings_since_a_commit(project):
    project.write({"skills/pdf-forms/SKILL.md": skill("See [it](gone.md).")}).commit()
    assert findings(project, "--since", "HEAD") == []


def test_a_programs_folder_of_that_name_is_none(project):
    project.write({"skills/archery.py": "", "skills/notes.md": "About archery.\n"})
    assert codes(project.run("check", "--json").json) == ["no-project"]


def test_init_says_how_to_add_them_and_a_build_copies_none(project):
    project.write({"skills/pdf-forms/SKILL.md": skill()}).commit()
    assert "skills: these skills may be what you ship" in project.run("init", "-t", "claude").text
    project.build()
    assert not project.exists(".claude")
    assert "the skills in skills/ are not checked" in project.run("check").text
    project.write({"skillc.yaml": project.read("skillc.yaml") + "sources: [skills]\n"}).build()
    assert project.exists(".claude/skills/pdf-forms/SKILL.md")
    assert "what you ship" not in project.run("init").text
    assert findings(project) == []


@pytest.mark.links
def test_a_folder_that_a_tool_links_to_is_the_repositorys_own(project):
    project.write({"skills/pdf-forms/SKILL.md": skill(), ".claude/settings.json": "{}"})
    (project.root / ".claude/skills").symlink_to("../skills")
    report = project.commit().run("init", "--json").json
    assert (report["sources"], report["unmanaged"]) == (["skills"], [])


@pytest.mark.parametrize("is_tracked", [True, False])
@pytest.mark.parametrize("folder", ["", "pdf-forms/"])
def test_skills_at_the_root_are_checked_too(project, folder, is_tracked):
    path = f"{folder}SKILL.md"
    files = {path: skill("See [a](docs/a.md) and [it](gone.md)."), f"{folder}docs/a.md": "A.\n"}
    project.write(files | {".gitignore": "*.log\n", "README.md": "Forms.\n"})
    before = (project.commit() if is_tracked else project).tree()
    assert findings(project) == [("broken-link", path)]
    assert project.tree() == before
    project.write({path: skill("See docs/a.md.", "Fill in forms. Use when: a PDF is due.")})
    assert findings(project) == [("never-loads", path)]
    assert findings(project, "--fix") == []
    assert project.run("init", "-t", "claude").status == 0
    project.build()
    assert not project.exists(".claude")


def test_a_skill_at_the_root_hides_no_other(project):
    names = ("SKILL.md", "a/SKILL.md", "skills/b/SKILL.md", ".agents/skills/c/SKILL.md")
    for number, path in enumerate((*names, "template/SKILL.md")):
        text = skill_md(f"Use when task{number} is due.", "[It](gone.md)", name=f"form{number}")
        project.write({path: text})
    found = findings(project.commit())
    assert [path for code, path in found if code == "broken-link"] == sorted(names)


def listing_severities(project):
    found = project.run("check", "--json").json["diagnostics"]
    return {one["severity"] for one in found if one["code"] == "listing-budget"}


def collection(folder):
    text = "Use when " + "word " * 40
    return {f"{folder}/s{n}/SKILL.md": skill_md(text, f"Do {n}.", name=f"s{n}") for n in range(100)}


def test_a_long_listing_is_a_warning_only_once_the_repositorys_own_tools_have_it(project):
    assert listing_severities(project.write(collection("skills"))) == set()
    project.write({"skillc.yaml": "targets: [claude]\nsources: [skills]\n"})
    assert listing_severities(project) == {"note"}
    project.build()
    assert listing_severities(project) == {"warning"}


@pytest.mark.parametrize("folder", [".claude/skills", "skill-src"])
def test_a_long_listing_of_its_own_skills_is_a_warning(project, folder):
    assert "warning" in listing_severities(project.write(collection(folder)))
