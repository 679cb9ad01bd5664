"""Slips that would otherwise change a skill, or drop it, in silence."""

import pytest

from tests.support import codes, compiled, skill_md

CONFLICT = "<<<<<<< HEAD\nShip on Friday.\n=======\nNever ship on Friday.\n>>>>>>> other\n"


@pytest.mark.parametrize(
    "path", ["skill-src/a/SKILL.md", "skill-src/a/run.py", "skill-src/part.md", "skillc.yaml"]
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_unresolved_merge_is_an_error(project, path, newline):
    project.skill("a", include="../part.md").write({"skill-src/part.md": "Part.\n"})
    before = project.read(path) if project.exists(path) else ""
    project.write({path: (before + CONFLICT).replace("\n", newline)})
    assert project.refused() == project.refused() == ["merge-conflict"]


def test_markers_in_a_code_block_are_a_sample_unless_git_says_otherwise(project):
    project.skill("a", body=f"```\n{CONFLICT}```").skill("b", body="```\nbase\n```").build()
    project.commit().git("branch", "side")
    for then in ("side", "main"):
        project.skill("b", body=f"```\n{then}\n```").commit().git("checkout", then)
    project.git("merge", "side", check=False)
    assert project.refused() == ["merge-conflict"]


@pytest.mark.parametrize("key", ["disable_model_invocation", "disableModelInvocation"])
def test_another_spelling_of_the_manual_key_is_read_as_meant(project, key):
    assert "activation-key" in codes(project.skill("a", **{key: "true"}).build())
    assert compiled(project, "a")[0]["disable-model-invocation"] is True


@pytest.mark.parametrize(
    "key",
    [
        "disable-model-invokation",
        "disable-invocation",
        "activaton",
        "glob",
        "alwaysApply",
        "applyTo",
    ],
)
def test_a_near_miss_is_named(project, key):
    [found] = project.skill("a", **{key: "true"}).build()["diagnostics"]
    assert found["code"] == "activation-key" and f"`{key}`" in found["message"]


def test_a_misspelt_value_of_the_manual_key_is_an_error(project):
    assert project.skill("a", **{"disable-model-invocation": "ture"}).refused() == ["wrong-value"]


@pytest.mark.parametrize(
    "name", ["SKILL.md.txt", "SKILL.txt", "SKILL .md", "skill.yaml.txt", "SKILL"]
)
def test_a_misnamed_main_file_is_named(project, name):
    [found] = project.skill("a").write({f"skill-src/b/{name}": skill_md()}).build()["diagnostics"]
    assert (found["code"], found["path"]) == ("not-a-skill", f"skill-src/b/{name}")


@pytest.mark.links
@pytest.mark.parametrize("link", ["skill-src/b", "skill-src/b/SKILL.md", "skillc.yaml"])
def test_a_link_whose_target_is_gone_is_named(project, link):
    (project.skill("a").root / link).parent.mkdir(exist_ok=True)
    (project.root / link).symlink_to("gone")
    [found] = project.run("build", "--json").json["diagnostics"]
    assert found["path"] == link and "gone, which does not exist" in found["message"]


@pytest.mark.parametrize(
    "obstacle", ["a file", pytest.param("a link", marks=pytest.mark.links), "a copy"]
)
def test_one_cause_gives_one_message(project, obstacle):
    project.skill("a").write({f"skill-src/a/{number}.txt": "" for number in range(20)})
    if obstacle == "a copy":
        project.write({f".claude/skills/a/{number}.txt": "other" for number in range(20)})
    elif obstacle == "a file":
        project.write({".claude/skills": "in the way\n"})
    else:
        (project.root / ".claude").symlink_to("gone")
    assert len(project.refused()) == 1
