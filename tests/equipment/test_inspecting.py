"""Subagents, servers and hooks in the commands that show and rewrite sources."""

import jsonschema_rs
import pytest
import yaml

from tests.equipment.test_declaring import CONFIG, DSL, MARKDOWN, YAML, equipment


@pytest.fixture
def equipped(project):
    project.skill("style", requires="[agent:reviewer, hook:format]")
    config = f"targets: [claude]\n{CONFIG}"
    return project.write({"skillc.yaml": config, "skill-src/reviewer.agent.md": MARKDOWN})


@pytest.mark.parametrize(
    "command", ["list", "graph", "graph mcp:tracker", "show agent:reviewer", "show hook:format"]
)
def test_what_is_shown(equipped, command, snapshot):
    assert equipped.run(*command.split()).text == snapshot


def test_a_build_counts_them(equipped):
    assert "1 skill, 1 subagent, 1 server, 1 hook for claude" in equipped.run("build").out


@pytest.mark.parametrize(
    "command", ["rename agent:reviewer other", "convert --to skl mcp:tracker", "run hook:format"]
)
def test_a_command_for_skills_refuses_them(equipped, command):
    run = equipped.run(*command.split())
    assert run.status != 0 and "unknown-skill" in run.text


@pytest.mark.parametrize("form", ["md", "yaml"])
@pytest.mark.parametrize("path", ["skill-src/all.skl", "skill-src/style/skill.skl"])
def test_converting_a_skill_keeps_the_rest_of_its_file(project, form, path):
    project.write({path: DSL + 'skill style { description "Styles."; requires mcp:tracker }\n'})
    before = list(equipment(project))
    run = project.run("convert", "--to", form, "style")
    assert run.status == 0, run.text
    assert list(equipment(project)) == before
    assert project.run("convert", "--to", "skl", "style").status == 0
    assert b"requires mcp:tracker" in b"".join(project.tree("skill-src").values())


def test_renaming_a_skill_mends_the_subagents_that_start_with_it(equipped):
    assert equipped.run("rename", "style", "manners").status == 0
    assert "skills: [manners]" in equipped.read("skill-src/reviewer.agent.md")


def test_new_writes_a_subagent_that_builds(project):
    assert project.run("new", "agent:Code Scout", "-d", "Finds: things # all").status == 0
    [item] = equipment(project).values()
    assert (item.key, item.common.description) == ("agent:code-scout", "Finds: things # all")
    assert "duplicate-name" in project.run("new", "agent:code-scout").text


@pytest.mark.parametrize(("subject", "text"), [("agent", YAML), ("config", CONFIG)])
def test_the_schemas_know_their_keys(project, subject, text):
    validator, data = (
        jsonschema_rs.validator_for(project.run("schema", subject).json),
        yaml.safe_load(text),
    )
    assert validator.is_valid(data) and not validator.is_valid(data | {"hoks": {}})
