"""A skill's own tests, as a build runs them."""

import json

import pytest

from skillc.checks import triggers
from skillc.engine.compile.skill_tests import offline_results
from skillc.engine.workspace import Workspace
from tests.support import codes

MIGRATE = "Write a reversible schema migration. Use when a table, column or index changes."
PROMPT = "migrate: add a nullable column to orders"


def source(project, name, description, **keys):
    keys = {"description": description, "instructions": "Do the work.", **keys}
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
    project.write({f"skill-src/{name}/skill.yaml": "\n".join(lines) + "\n"})


@pytest.fixture
def library(project):
    source(project, "migrate-db", MIGRATE, tests=[{"prompt": PROMPT}])
    project.skill("changelog", "Write release notes from the commit history.")
    return project.skill("review", "Review a pull request for bugs.")


def add_rivals(project, folder="skill-src"):
    for name in ("one", "two", "three"):
        source(project, name, "Add a nullable column to the orders table.")
        if folder != "skill-src":
            (project.root / folder).mkdir(parents=True, exist_ok=True)
            (project.root / "skill-src" / name).rename(project.root / folder / name)


@pytest.mark.parametrize("ruined", ["Helps with things.", "Bake sourdough bread at home."])
def test_a_ruined_description_fails_although_the_name_matches(library, ruined):
    library.build()
    source(library, "migrate-db", ruined, instructions=MIGRATE, tests=[{"prompt": PROMPT}])
    assert library.refused() == ["trigger-test"]


def test_new_skills_break_an_untouched_skills_test(library, snapshot):
    library.build()
    add_rivals(library)
    run = library.run("build")
    assert (run.status, run.err) == (1, snapshot)
    library.write({"skillc.yaml": "disable: [two]"}).build()


def test_a_packages_skills_do_not_fail_the_roots_tests(library):
    add_rivals(library, "apps/web/skill-src")
    library.write({"skillc.yaml": "packages: [apps/*]"}).build()
    library.write({"apps/web/skill-src/own.yaml": "description: Bake.\ntests: [changelog please]"})
    assert library.refused() == ["trigger-test"]


def test_only_what_the_router_sees_runs_it_again(library, monkeypatch):
    calls, judge = [], triggers.judge
    monkeypatch.setattr(triggers, "judge", lambda *given: calls.append(1) or judge(*given))
    library.build()
    source(library, "migrate-db", MIGRATE, instructions="New.", version="2", tests=[PROMPT])
    library.build()
    assert len(calls) == 1
    library.skill("review", "Review a diff.").build()
    assert len(calls) == 2


def test_a_build_without_tests_does_not_import_the_router(project):
    run = project.skill("plain").spawn("build", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "skillc.engine.compile.checking" in run.err
    assert not any(name in run.err for name in ("Stemmer", "smoke.router", "skillc.search"))


@pytest.mark.parametrize(
    ("keys", "test", "passes"),
    [
        ({}, {"prompt": "write a schema migration", "should_trigger": False}, False),
        ({}, {"prompt": "write release notes from the table", "should_trigger": False}, True),
        ({}, {"prompt": "book a quiet table for dinner tonight", "should_trigger": False}, True),
        ({"triggers": ["alembic"]}, {"prompt": "run alembic"}, True),
        ({"triggers": [{"pattern": r"DB-\d+"}]}, {"prompt": "see db-12"}, True),
        ({"activation": "manual"}, {"prompt": "add a column"}, False),
        ({"activation": "manual"}, {"prompt": "/migrate-db now"}, True),
        ({"activation": "manual"}, {"prompt": "add a column", "should_trigger": False}, True),
        ({"activation": "always"}, {"prompt": "hello"}, True),
        ({"activation": "always"}, {"prompt": "hello", "should_trigger": False}, False),
        ({"globs": ["db/**"]}, {"prompt": "hello", "files": ["db/1.sql"]}, True),
        ({"globs": ["db/**"]}, {"prompt": "add a column"}, True),
        ({"globs": ["db/**"]}, {"prompt": "add a column", "files": ["app.js"]}, False),
        ({"globs": ["db/**"]}, {"prompt": "hi", "files": ["db/a"], "should_trigger": False}, False),
    ],
)
def test_verdicts(library, keys, test, passes):
    source(library, "migrate-db", MIGRATE, tests=[test], **keys)
    report = library.run("build", "--dry-run", "--json").json
    assert codes(report, "error") == ([] if passes else ["trigger-test"])


def test_chinese_needs_a_shared_word_and_not_only_a_character(project):
    source(project, "db", "编写可回滚的数据库迁移。", tests=["帮我迁移数据库"])
    project.build()
    source(project, "db", "统计字数。", tests=["帮我迁移数据库"])
    assert project.refused() == ["trigger-test"]


@pytest.mark.parametrize(
    "pattern", ["^(a|aa)+$", "((a{1000}){1000}){1000}", "(" * 25 + "a" + "+)" * 25]
)
def test_a_pattern_cannot_hang_a_build(library, pattern):
    tests = [{"prompt": "a" * 60 + "!", "should_trigger": False}]
    source(library, "slow", "Count letters.", triggers=[{"pattern": pattern}], tests=tests)
    assert codes(library.build()) == ["slow-pattern"]


def test_contains_sees_the_compiled_text(project, snapshot):
    keys = {"instructions": "Use\n{{ tool }}.", "variables": {"tool": "ruff"}}
    source(project, "lint", "Lint code.", tests=[{"contains": "Use ruff"}], **keys)
    project.build()
    run = project.run("build", "--var", "tool=flake8")
    assert (run.status, run.err) == (1, snapshot)


@pytest.mark.parametrize(
    ("path", "content", "found"),
    [
        ("evals/evals.json", {"evals": [{"id": 1, "prompt": "review this diff"}]}, []),
        ("evals/evals.json", {"evals": [{"id": 1, "prompt": "bake a cake"}]}, ["trigger-eval"]),
        ("eval_queries.json", [{"query": "review it", "should_trigger": False}], ["trigger-eval"]),
        ("evals/mine.json", [{"query": "bake a cake", "should_trigger": True}], ["trigger-eval"]),
        ("evals/evals.json", {"evals": [{"id": 1}]}, ["bad-evals"]),
        ("eval_queries.json", [{"query": "a", "should_trigger": "no"}], ["bad-evals"]),
        ("evals/evals.json", b"{ not json", ["bad-evals"]),
        ("evals/evals.json", b"\xff\xfe{\0}\0", ["bad-evals"]),
        pytest.param("evals/evals.json", b"[" * 100_000, ["bad-evals"], id="deep"),
        ("evals/evals.json", b'\xef\xbb\xbf[\r\n{"query": "\\ud800 cake"}]', ["trigger-eval"]),
        ("evals/results.json", {"query": "bake a cake"}, []),
    ],
)
def test_eval_files_only_warn(library, path, content, found):
    data = content if isinstance(content, bytes) else json.dumps(content, indent=1)
    assert codes(library.write({f"skill-src/review/{path}": data}).build()) == found


def test_an_eval_is_pointed_at_and_read_again_when_edited(library):
    path = "skill-src/review/evals/evals.json"
    library.write({path: '{"evals": [\n{"prompt": "review it"},\n{"prompt": "bake"}]}'})
    [found] = library.build()["diagnostics"]
    assert (found["path"], found["line"], found["column"]) == (path, 3, 12)
    assert codes(library.write({path: '{"evals": [{"prompt": "review it"}]}'}).build()) == []


def test_results_have_a_row_for_every_test(library):
    source(library, "lint", "Lint code.", tests=[{"contains": ["the work", "absent"]}, "lint it"])
    source(library, "bake", "Bake bread.", tests=["paint a fence"])
    library.write({"skill-src/review/eval_queries.json": '[{"query": "cake"}]'})
    results = offline_results(Workspace(str(library.root)).compile().scopes[0])
    assert [(one.skill, one.test, one.status) for one in results] == [
        ("bake", 'selected by "paint a fence"', "fail"),
        ("lint", 'selected by "lint it"', "not run"),
        ("lint", 'contains "the work"', "pass"),
        ("lint", 'contains "absent"', "fail"),
        ("migrate-db", f'selected by "{PROMPT}"', "pass"),
        ("review", 'selected by "cake"', "warn"),
    ]
