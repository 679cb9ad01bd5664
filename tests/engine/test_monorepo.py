import shutil

import pytest

from skillc.markdown import relative_links
from tests.support import codes, compiled, frontmatter, skill_md


@pytest.fixture
def repo(project):
    project.skill("style", body="Root style.").skill(
        "lang", body="Write {{ lang }}.", variables="{lang: Python}"
    )
    return project.skill("rule", body="Root rule.", activation="always").write(
        {
            "skillc.yaml": "packages: ['packages/*']",
            "packages/api/skill-src/endpoint/SKILL.md": skill_md(requires="style"),
            "packages/web/skill-src/style/SKILL.md": skill_md(body="Web style."),
            "packages/web/skill-src/page/SKILL.md": skill_md(requires="style"),
            "packages/go/skillc.yaml": "targets: [claude, trae]\nvariables: {lang: Go}",
            "packages/plain/src/main.py": "",
        }
    )


def test_one_run_from_any_folder_builds_every_package(repo, snapshot):
    assert repo.run("build", at="packages/web/skill-src/page").status == 0
    assert sorted(path for path in repo.tree() if "skill-src" not in path) == snapshot
    assert repo.build()["changes"] == []


def test_packages_require_override_and_configure(repo):
    repo.build()
    assert (
        "(../../../../../.claude/skills/style/SKILL.md)"
        in compiled(repo, "endpoint", "packages/api/.claude/skills")[1]
    )
    assert "(../style/SKILL.md)" in compiled(repo, "page", "packages/web/.claude/skills")[1]
    assert compiled(repo, "lang", "packages/go/.claude/skills")[1] == "Write Go."
    assert compiled(repo, "lang")[1] == "Write Python."
    assert ".gemini/skills/style" in repo.read("packages/api/.agents/skills-index.md")
    for path, data in repo.tree().items():
        for link in relative_links(data.decode()):
            assert (repo.root / path).parent.joinpath(link.path).exists(), (path, link)


def test_a_removed_package_loses_its_outputs_but_a_missing_source_folder_does_not(repo):
    repo.build()
    shutil.rmtree(repo.root / "skill-src")
    repo.write({"packages/api/skill-src/endpoint/SKILL.md": skill_md()})
    assert set(repo.refused()) == {"missing-sources"}
    repo.skill("style").write({"skillc.yaml": "packages: ['packages/*', '!packages/web']"}).build()
    assert sorted(repo.tree("packages/web")) == [
        "skill-src/page/SKILL.md",
        "skill-src/style/SKILL.md",
    ]


def test_a_nested_repository_is_never_written_into(repo):
    repo.write({"packages/api/.git": "gitdir: elsewhere"})
    before = repo.tree("packages/api")
    assert codes(repo.build()) == ["seen-twice", "nested-repository"]
    assert repo.tree("packages/api") == before


def test_a_project_that_the_root_does_not_list_stands_alone(repo):
    repo.write({"tools/x/skill-src/own/SKILL.md": skill_md()})
    assert repo.run("build", "--json", at="tools/x").json["skills"] == 1
    assert not repo.exists(".claude")


def test_a_packages_glob_rule_reaches_tools_that_look_from_the_root(repo):
    repo.write({"packages/api/skill-src/py/SKILL.md": skill_md(globs="[src/*.py, '**/*.pyi']")})
    repo.write({"packages/api/skillc.yaml": "targets: [claude, copilot, qwen]"}).build()
    globs = frontmatter(repo.read("packages/api/.claude/rules/py.md"))[0]["paths"]
    assert globs == ["src/*.py", "**/*.pyi", "packages/api/src/*.py"]
    assert repo.exists("packages/api/.qwen/skills/py") and not repo.exists(
        "packages/api/.qwen/rules"
    )
