import os

import pytest
import yaml

from tests.support import codes, skill_md


def config(project):
    return yaml.safe_load(project.read("skillc.yaml"))


def test_init_leaves_a_project_that_builds_and_is_safe_to_repeat(project, snapshot):
    assert project.run("init").text == snapshot
    assert project.build()["diagnostics"] == []
    project.write({"skillc.yaml": "targets: [claude]\n", ".skillc-schemas/skill.json": "{}"})
    before = project.tree()
    assert project.run("init", "-t", "cursor", "--json").json["written"] == []
    assert project.tree() == before


def test_editors_are_pointed_at_schemas_that_exist(project):
    project.run("init")
    assert not project.exists(".skillc-schemas")
    project.run("new", "a", "--form", "yaml")
    hint, _, way = project.read("skill-src/a/skill.yaml").partition("\n")[0].partition("=")
    assert hint == "# yaml-language-server: $schema"
    schema = project.read(f"skill-src/a/{way}")
    assert yaml.safe_load(schema)["title"] == "skill.yaml"
    assert schema.count("\n") == 1


def test_init_writes_the_schemas_where_yaml_sources_exist(project):
    project.write({"skill-src/a.yaml": "description: Use it.\n"}).run("init")
    assert project.exists(".skillc-schemas/skill.json")


def test_init_detects_tools(project, snapshot):
    project.write({".cursorrules": "Be brief.\n", "CLAUDE.md": "Ours.\n", ".trae/mcp.json": "{}"})
    assert project.run("init").text == snapshot
    assert config(project)["targets"] == ["claude", "cursor", "trae"]
    assert not project.exists("skill-src/cursorrules")
    assert project.run("init", "--import").status == 0
    assert ".cursorrules" in project.build()["removed"]


def test_a_project_that_was_built_by_the_defaults_keeps_them(project):
    project.skill("a").write({".kiro/settings/mcp.json": "{}"}).build()
    project.run("init")
    assert project.build()["removed"] == []
    assert "kiro" in config(project)["targets"]
    assert list(project.tree("skill-src")) == ["a/SKILL.md"]


@pytest.mark.parametrize(
    ("file", "text", "packages"),
    [
        ("package.json", '\ufeff{"workspaces": ["./apps/*/", "."]}', ["apps/*"]),
        ("package.json", '{"workspaces": {"packages": ["{apps,libs}/*"]}}', ["apps/*"]),
        ("pnpm-workspace.yaml", "packages:\n- '!**/test/**'\n- apps/**", ["apps/**", "!**/test"]),
        ("pyproject.toml", '[tool.uv.workspace]\nmembers = ["apps/*", "../out"]', ["apps/*"]),
        (
            "Cargo.toml",
            '[workspace]\nmembers = ["apps/*"]\nexclude = ["apps/x"]',
            ["apps/*", "!apps/x"],
        ),
    ],
)
def test_init_recognises_workspaces(project, file, text, packages):
    project.write({file: text, "apps/web/src/a.txt": "", "apps/web/package.json": "{}"})
    assert project.run("init", "--json").json["packages"] == []
    skills = {f"apps/{app}/skill-src/a/SKILL.md": skill_md() for app in ("web", "x", "y/test")}
    project.write({"skillc.yaml": None, **skills}).run("init")
    assert config(project)["packages"] == packages
    assert (
        project.run("new", "local", "--json", at="apps/web/src")
        .json["path"]
        .startswith("apps/web/")
    )
    assert "apps/web/.claude/skills/local/SKILL.md" in project.build()["written"]


def test_a_broken_workspace_file_is_a_warning(project):
    assert codes(project.write({"package.json": "{"}).run("init", "--json").json) == ["unreadable"]


@pytest.mark.links
def test_nothing_is_written_through_a_link(project, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (project.root / ".skillc-schemas").symlink_to(tmp_path / "elsewhere")
    project.write({"skill-src/a.yaml": "description: Use it.\n"})
    assert codes(project.run("init", "--json").json) == ["unsafe-path"]
    assert os.listdir(tmp_path / "elsewhere") == []


def test_a_lost_source_folder_is_not_replaced(project):
    project.skill("a").build()
    (project.root / "skill-src").rename(project.root / "moved")
    for command in (["init"], ["new", "b"]):
        assert codes(project.run(*command, "--json").json) == ["missing-sources"]


@pytest.mark.parametrize("form", ["md", "yaml", "skl"])
def test_new_gives_a_skill_that_builds(project, form, snapshot):
    path = project.run("new", "Code Review", "--form", form, "--json").json["path"]
    assert project.read(path) == snapshot
    assert project.build()["diagnostics"] == []
    assert project.exists(".claude/skills/code-review/SKILL.md")


def test_new_keeps_a_description_as_text(project):
    project.run("new", "a", "-d", 'Fix: "it" #12')
    project.build()
    assert 'description: "Fix: \\"it\\" #12"' in project.read(".claude/skills/a/SKILL.md")


def test_new_refuses_a_name_that_is_taken_or_unusable(project):
    project.write({"skill-src/group/all.skl": 'skill a { description "Use it." }'})
    assert codes(project.run("new", "A", "--json").json) == ["duplicate-name"]
    assert codes(project.run("new", "group", "--json").json) == ["duplicate-name"]
    assert [project.run("new", name).status for name in ("★", "..", "con")] == [2, 2, 2]


def test_new_in_a_package_beside_an_exclusion(project):
    project.skill("a").write({"skillc.yaml": "packages: [apps/*, '!**/test']\n", "apps/x/f": ""})
    assert project.run("new", "b", "--json", at="apps/x").json["path"].startswith("apps/x/")
