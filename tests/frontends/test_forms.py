"""Every key, in all three forms."""

import json

import pytest
import yaml

from tests.support import Project, codes, compiled, outputs

KEYS = r"""
version: 1.2.0
heading: Migrate the database
description: Write a reversible migration for {{ engine }}.
author: Platform team
tags: [sql, db]
license: MIT
requires: [sql-style >=1.0,<2]
conflicts: [quick-patch]
priority: 5
triggers:
  - add a column
  - {pattern: "alter table|drop.*index", weight: 2}
  - {command: /migrate, file_types: [sql]}
variables:
  engine: Postgres
  seed: {type: bool, default: false, description: Also write fixtures}
include: [../shared/safety.md]
never_when: [The change is only to data.]
preconditions: [The tree is clean.]
steps:
  - {name: plan, action: List each table.}
  - {name: seed, action: Add rows., when: seed}
  - {action: Say that no rows were added., when: not seed}
forbidden: [Edit a migration that has shipped.]
pitfalls: [A default rewrites the table.]
examples:
  - {input: Add orders.note, output: "ALTER TABLE orders\n  ADD note text;"}
validation: {command: alembic check, expect_output: No new, timeout: 2m}
fallback: [{action: retry, max_attempts: 2}, {action: report, message: Show the log.}]
dependencies: [python>=3.9, git]
inputs:
  table: {type: string, required: true, description: The table, validation: ^\w+$}
  batch: {type: int, default: 100, min: 1, max: 5000}
outputs:
  files: {type: array, items: string}
execution_strategy: {engine: python, entry_point: run.py, timeout: 30, memory: 1GB}
permissions: ["read:file", write_file, send_mail]
risk_level: 2
i18n:
  zh: {name: 迁移数据库, description: "为 {{ engine }} 编写迁移。", forbidden: [修改已发布的迁移。]}
"""
BODY = "Keep `{{ other }}`, ${{ engine }} and {% this %}.\n\n    indented"
DSL = r'''
# Comments, and several declarations to a file.
skill migrate 1.2.0 {
  heading "Migrate the database"
  description "Write a reversible migration for {{ engine }}."
  author "Platform team"; tags sql, db; license MIT
  requires sql-style >=1.0, <2
  conflicts quick-patch  // the other kind of comment
  priority 5
  trigger "add a column"
  trigger { pattern "alter table|drop.*index"; weight 2 }
  trigger { command "/migrate"; file_types sql }
  var engine = "Postgres"
  var seed: bool = false "Also write fixtures"
  include "../shared/safety.md"
  instructions """
    Keep `{{ other }}`, ${{ engine }} and {% this %}.

        indented
  """
  never_when "The change is only to data."
  precondition "The tree is clean."
  step plan "List each table."
  step seed if seed "Add rows."
  step if not seed "Say that no rows were added."
  forbid "Edit a migration that has shipped."
  pitfall "A default rewrites the table."
  example "Add orders.note"
    -> "ALTER TABLE orders\n  ADD note text;"
  validate `alembic check` { expect_output "No new"; timeout 2m }
  fallback { action retry; max_attempts 2 }
  fallback { action report; message "Show the log." }
  dependencies "python>=3.9", git
  input table: string required "The table" { validation "^\w+$" }
  input batch: int = 100 { min 1; max 5000 }
  output files: array { items string }
  execution_strategy { engine python; entry_point run.py; timeout 30; memory 1GB }
  permissions "read:file", write_file, send_mail
  risk_level 2
  i18n {
    zh { name "迁移数据库"; description "为 {{ engine }} 编写迁移。"
         forbidden "修改已发布的迁移。" }
  }
}
'''
FORMS = {
    "SKILL.md": f"---{KEYS}---\n{BODY}\n",
    "skill.yaml": KEYS + yaml.safe_dump({"instructions": BODY}),
    "skill.json": json.dumps(yaml.safe_load(KEYS) | {"instructions": BODY}, indent="\t"),
    "skill.skl": DSL,
}
OTHERS = {
    "skill-src/sql-style.yaml": "version: 1.4\ndescription: Our SQL style.\n",
    "skill-src/quick-patch.yaml": "description: Patch in place.\n",
    "skill-src/shared/safety.md": "Back up {{ engine }} first.\n",
    "skill-src/migrate/run.py": "",
}


def built(root, form, config=""):
    project = Project(root).write({**OTHERS, f"skill-src/migrate/{form}": FORMS[form]})
    assert codes(project.write({"skillc.yaml": config}).build()) == []
    return project


@pytest.mark.parametrize("config", ["", "locale: zh-CN\nvariables: {migrate: {seed: yes}}"])
def test_all_forms_give_the_same_output(tmp_path, snapshot, config):
    first, *others = (built(tmp_path / form, form, config) for form in FORMS)
    assert first.read(".claude/skills/migrate/SKILL.md") == snapshot
    assert [outputs(other) for other in others] == [outputs(first)] * len(others)


def test_list_items_are_the_sentences_that_were_typed(project):
    steps = ["Note: back up first", "Fix ticket #12", "Run it: then check: twice", "`make` it"]
    text = "description: x\nsteps:\n" + "".join(f"  - {step}\n" for step in steps)
    project.write({"skill-src/a.yml": text}).build()
    assert compiled(project, "a")[1].splitlines()[2:] == [
        f"{n}. {s}" for n, s in enumerate(steps, 1)
    ]


@pytest.mark.parametrize(
    "typed",
    [
        "Note: [a](https://example.com/b.md) is it",
        "Note: `make` it",
        "Note: *never* skip it",
        "Note: mind: the gap",
        'Note: "fast" is a \\ word',
        "Note: {{ name }} --- stays",
        "Note: %d rows, see #12",
        "Note: `make` it,\n      and then\n      test it",
    ],
)
def test_so_are_those_whose_second_half_is_no_yaml(project, typed):
    text = f"description:\n  {typed}\nsteps:\n  - {typed}\npitfalls:\n  - {typed}\n"
    project.write({"skill-src/a.yml": text}).build()
    keys, body = compiled(project, "a")
    sentence = typed.replace("\n      ", " ")
    assert {f"1. {sentence}", f"- {sentence}"} <= set(body.splitlines())
    assert keys["description"].split() == sentence.split()


def test_long_text_holds_quotes_without_escapes(project):
    text = 'skill a {\n description "x"\n instructions """"\n  say """hi""" \\n # no\n """"\n}'
    project.write({"skill-src/a.skl": text}).build()
    assert compiled(project, "a")[1] == 'say """hi""" \\n # no'


def test_json_with_an_escaped_emoji(project):
    project.write({"skill-src/a/skill.json": json.dumps({"description": "Smile 😀"})}).build()
    assert compiled(project, "a")[0]["description"] == "Smile 😀"


def test_a_manifest_supplies_the_contract(project):
    manifest = {
        "name": "other",
        "input": {"path": {"type": "string"}},
        "permissions": ["read_file"],
    }
    files = {"skill.yaml": "description: x", "manifest.json": json.dumps(manifest)}
    project.write({f"skill-src/a/{name}": text for name, text in files.items()}).build()
    assert "- `path` (string)" in compiled(project, "a")[1]
    assert "`read_file`" in compiled(project, "a")[1]


def test_yaml_that_is_no_skill_is_passed_over(project):
    project.skill("a").write({"skill-src/ci.yml": "on: push", "skill-src/a/data.yaml": "a: ["})
    project.write({"skill-src/chart.yaml": "a: 1\n---\n{{ b }", "skill-src/tsconfig.json": "//"})
    assert codes(project.build()) == ["not-a-skill"] * 2
    assert project.read(".claude/skills/a/data.yaml") == "a: ["
