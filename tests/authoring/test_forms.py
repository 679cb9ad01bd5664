import json
import random

import jsonschema_rs
import pytest
import yaml

from skillc.authoring.forms import MAIN_FILES, differing_keys, printed
from skillc.authoring.schema import schema
from skillc.frontends.sources import parse_source
from skillc.ir import Origin
from tests.authoring.generated import skill_json

RICH = """\
name: migrate-db
version: 1.2.0
description: Write a reversible schema migration. Use when a table, a column or an index
  changes, or when data must move.
tags: [sql, database]
extra: {argument-hint: "[table]", date_added: 2026-02-27, hooks: {stop: [lint]}}
globs: migrations/**
triggers: [add a column, {pattern: '\\balter\\b', weight: 2}]
requires: [sql-style >=1.0]
conflicts: quick-patch
variables:
  seed_data: {type: bool, default: false, description: Also write fixture rows}
  tool: alembic
instructions: |
  Use {{ tool }}.

      indented code
steps:
  - {name: plan, action: List each table that changes.}
  - {name: seed, when: seed_data, action: Add rows.}
  - "Note: back up first"
forbidden: Edit a migration that has shipped.
examples: [{input: add a column, output: "def upgrade():\\n    pass"}]
validation: [alembic upgrade head --sql, {command: pytest, timeout: 2m}]
fallback: {action: retry, max_attempts: 2}
inputs: {table: {type: string, required: true, pattern: '^\\w+$'}, rows: integer}
execution_strategy: {engine: python, entry_point: run.py}
i18n: {zh-CN: {description: 编写迁移。}}
tests: [add a nullable column, {prompt: fix a typo, should_trigger: false}, {contains: alembic}]
"""


def parsed(text, file):
    [skill], found, _ = parse_source(Origin(f"s/x/{file}", "s/x"), lambda _: text)
    assert not [one for one in found if one.severity == "error"], text
    return skill


@pytest.mark.parametrize("form", MAIN_FILES)
def test_each_form_reads_well(form, snapshot):
    assert printed(parsed(RICH, "skill.yaml"), form) == snapshot


@pytest.mark.parametrize("form", MAIN_FILES)
def test_generated_skills_read_back_the_same(form):
    for seed in range(150):
        skill = parsed(skill_json(random.Random(seed)), "skill.json")
        text = printed(skill, form)
        assert differing_keys(skill, parsed(text, MAIN_FILES[form])) == [], (seed, text)


def test_the_three_forms_of_generated_skills_compile_alike(project):
    project.skill("base", version="1.2.0").skill("rival")
    project.write({"skill-src/shared/part.md": "A shared part.\n"})
    for seed in range(1000, 1025):
        source = json.loads(skill_json(random.Random(seed)))
        source.pop("tests")
        source["variables"] = source["variables"][-1:]
        project.write({f"skill-src/s{seed}/skill.json": json.dumps(source)})
    assert project.build()["skills"] == 27
    before = project.tree(".claude")
    for form in ("skl", "yaml", "md", "skl"):
        run = project.run("convert", "--all", "--to", form)
        assert run.status == 0, run.text
        assert list(project.tree("skill-src/s1000")) == [MAIN_FILES[form]]
        changes = project.build()["changes"]
        if form == "md":  # its frontmatter is passed on as typed, which may quote differently
            assert all(change["path"].endswith("/SKILL.md") for change in changes)
        else:
            assert project.tree(".claude") == before


def test_the_schema_takes_whatever_skillc_writes_or_is_given():
    validator = jsonschema_rs.validator_for(schema("skill"))
    validator.validate(yaml.load(RICH, yaml.BaseLoader))
    for seed in range(60):
        text = skill_json(random.Random(seed))
        validator.validate(json.loads(text))
        validator.validate(yaml.safe_load(printed(parsed(text, "skill.json"), "yaml")))
