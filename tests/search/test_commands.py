"""`skillc match` and `skillc search`."""

import sys
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import skillc
from skillc import parallel
from skillc.engine.workspace import Workspace
from skillc.search import bodies

SOURCES = {
    "sql-style": "description: House style for SQL.\ninstructions: Prefer window functions.",
    "migrate-db": "description: Write a schema migration when a table or column changes. "
    "Do not use for spreadsheets.\nrequires: [sql-style]\ntags: [alembic]",
    "changelog": "description: Write release notes. To change a table, use migrate-db.\n"
    "triggers: [what shipped, {pattern: 'v\\d+\\.\\d+'}, {command: /notes}, {file_types: [rst]}]",
    "deploy": "description: Deploy to production.\nactivation: manual",
    "tone": "description: Be brief.\nactivation: always\ninstructions: Avoid exclamation marks.",
    "react": "description: Component conventions.\nglobs: ['src/**/*.{tsx,jsx}']",
    "review-zh": "description: 审查代码，找出安全漏洞。\ninstructions: 先读测试用例。ÉTAT",
    "native": "description: Build C++ extensions.",
}


@pytest.fixture
def library(project):
    return project.write({f"skill-src/{name}.yaml": text for name, text in SOURCES.items()})


def names(project, *args, at="."):
    run = project.run(*args, "--json", at=at)
    assert run.status == 0, run.text
    return [hit["name"] for hit in run.json["hits"]]


def test_tables(library, snapshot):
    assert library.run("match", "add two columns", "--file", "src/App.tsx").out == snapshot
    assert library.run("search", "window", "functions").out == snapshot
    assert library.run("search", "zebra") == (0, "no skill matches\n", "")


@pytest.mark.parametrize(
    ("args", "found"),
    [
        (["change the tables"], ["migrate-db", "sql-style"]),
        (["spreadsheets"], []),
        (["window functions"], []),
        (["So what ships? A schema?"], ["changelog", "migrate-db", "sql-style"]),
        (["V1.2"], ["changelog"]),
        (["--command", "notes"], ["changelog"]),
        (["--file", "docs/a.rst"], ["changelog"]),
        (["deploy to production"], []),
        (["look in /deploy/logs"], []),
        (["/deploy now"], ["deploy"]),
        (["use the deploy skill"], ["deploy"]),
        (["--command", "/deploy staging"], ["deploy"]),
        (["tidy src/ui/Card.jsx."], ["react"]),
        (["component", "--file", "main.go"], []),
        (["检查这段代码有没有漏洞"], ["review-zh"]),
        (["ＳＱＬ"], ["sql-style"]),
        (["c++"], ["native"]),
        (["c"], []),
    ],
)
def test_match(library, args, found):
    hits = names(library, "match", *args)
    hits.remove("tone")
    assert hits == found


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("windows", "sql-style"),
        ("alembic", "migrate-db"),
        ("production", "deploy"),
        ("exclamation", "tone"),
        ("测试用例", "review-zh"),
        ("état", "review-zh"),
        ("sql-style", "sql-style"),
    ],
)
def test_search(library, text, first):
    assert names(library, "search", text)[0] == first


def test_priority_settles_a_close_call_and_weight_orders_triggers(project):
    for name, priority, weight in (("aa", 0, 3), ("bb", 5, 1), ("cc", -5, 2)):
        triggers = f"[{{pattern: ship, weight: {weight}}}]"
        project.skill(name, "Format code.", priority=priority, triggers=triggers)
    assert names(project, "match", "format") == ["bb", "aa", "cc"]
    assert names(project, "match", "ship it") == ["aa", "cc", "bb"]
    assert names(project, "match", "ship it", "--limit", 1) == ["aa"]


def test_a_rare_word_is_found_at_the_end_of_a_body_past_the_budget(project, monkeypatch):
    monkeypatch.setattr(bodies, "_WHOLE_BODIES", 1)
    monkeypatch.setattr(bodies, "_OPENING_BYTES", 1000)
    project.skill("long", "Notes.", "filler " * 2000 + "quokka").skill("zoo", "Feed wild animals.")
    assert set(names(project, "search", "feed wild animals quokka")) == {"zoo", "long"}


def test_two_processes_find_what_one_does(library, monkeypatch):
    alone = library.run("search", "brief window 测试", "--json")
    monkeypatch.setattr(bodies, "_WORTH_TWO_PROCESSES", 2)
    monkeypatch.setattr(parallel, "may_fork", sys.platform == "linux")
    assert library.run("search", "brief window 测试", "--json") == alone


def settled_build(project):
    time.sleep(0.03)  # a file as new as the build is in doubt, and is read again
    project.build()


def test_a_built_project_answers_the_same_without_compiling(library, monkeypatch):
    queries = [(command, "brief window table 测试", "--json") for command in ("match", "search")]
    unbuilt = [library.run(*query) for query in queries]
    assert not library.exists(".skillc")
    settled_build(library)
    monkeypatch.delattr(Workspace, "compile")
    assert [library.run(*query) for query in queries] == unbuilt


def test_answers_follow_the_sources_and_not_the_outputs(library):
    settled_build(library)
    for folder in (".agents", ".claude"):
        library.write({f"{folder}/skills/sql-style/SKILL.md": "zebra"})
    assert (names(library, "search", "zebra"), names(library, "search", "window")) == (
        [],
        ["sql-style"],
    )
    library.skill("zoo", "Feed a zebra.")
    assert names(library, "match", "zebra")[0] == "zoo"


def test_a_package_sees_the_root_and_itself(library):
    library.write(
        {"skillc.yaml": "packages: [src]", "src/skill-src/zoo.yaml": "description: Zebra."}
    )
    settled_build(library)
    assert names(library, "search", "zebra window") == ["sql-style"]
    assert names(library, "search", "zebra window", at="src") == ["zoo", "sql-style"]
    assert "react" in names(library, "match", "--file", "App.tsx", at="src")


def test_match_works_while_a_trigger_test_fails_but_not_on_broken_sources(library):
    library.skill("zoo", "Feed a zebra.", tests="[bake a cake]")
    assert names(library, "match", "zebra")[0] == "zoo"
    assert library.skill("bad", requires="[absent]").run("match", "zebra").status == 1
    assert library.run("match").status == 2


def test_any_text_gives_hits_in_order(library):
    loaded = skillc.load(library.root)
    pieces = st.sampled_from(["table", " ", "/deploy", "代码", "a.tsx", "-"]) | st.text(max_size=5)

    @settings(
        max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
    )
    @given(st.lists(pieces).map("".join))
    def check(text):
        for hits in (loaded.match(text, limit=3), loaded.search(text, 3)):
            scores = [hit.score for hit in hits]
            assert scores == sorted(scores, reverse=True)[:3]

    check()


@pytest.mark.parametrize(
    ("everyday", "telling", "prompt"),
    [("Think.", "Helm.", "I think helm is down"), ("今天", "证书", "今天证书过期了")],
)
def test_an_everyday_word_counts_for_less_than_one_as_rare(project, everyday, telling, prompt):
    project.skill("aa", everyday).skill("bb", telling)
    assert names(project, "match", prompt) == ["bb", "aa"]


@pytest.mark.parametrize(
    ("description", "is_found"),
    [
        ("Write ads. For banners, see popups.", False),
        ("Write ads. For banners see `acme/skills@page-design`.", False),
        ("写广告。banners 请改用 page-design。", False),
        ("Write ads. Use to see popups and banners.", True),
        ("Write ads. For banners, see below.", True),
    ],
)
def test_what_is_left_to_another_skill_does_not_match(project, description, is_found):
    project.skill("popups").skill("page-design").skill("ads", description)
    assert ("ads" in names(project, "match", "banners")) is is_found


def test_only_a_search_credits_words_that_begin_alike(project):
    project.skill("tidy", "Simplify code.")
    assert names(project, "search", "simplification") == ["tidy"]
    assert names(project, "match", "simplification") == []


def test_the_frontmatter_of_a_file_with_crlf_is_no_part_of_its_body(project):
    lines = ["---", "name: beer", "description: Lists beers.", "license: zebra", "---", "Pour."]
    path = ".claude/skills/beer/SKILL.md"
    settings = "targets: [claude]\nsources: [.claude/skills]"
    project.write({"skillc.yaml": settings, path: "\r\n".join(lines).encode()})
    assert "beer" in project.run("search", "pour").out
    assert "beer" not in project.run("search", "zebra").out
