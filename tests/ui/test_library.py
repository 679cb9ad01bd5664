"""The library view. The `home` fixture keeps every test away from the real logs."""

import base64
import gzip
import json
import re

import pytest

from skillc.search import bodies
from tests.usage import logs

CONFIG = """\
targets: [claude, codex, cursor]
profiles:
  data: {enable: ["tag:data"]}
"""
TOKENS = "parseInt(document.querySelector('[data-tool=claude] b').textContent)"
QUERIES = [
    "database migrations",
    "migrating databases",
    "reviewing the pull requests",
    "simplification",
    "rollback",
    "aa ab rollback",
    "代码审查",
    "数据库",
    "c++ café",
    "review",
    "write write the constructor review",
    "nothing-like-it",
]


@pytest.fixture
def project(project):
    project.write({"skillc.yaml": CONFIG})
    about = "Use when a database schema needs a migration."
    project.skill("schema", about, "Write the rollback first.", tags="[data]")
    about = "Use when tuning a slow query. Knows each database."
    project.skill("sql", about, "Migrations lock tables. 数据库索引。", tags="[data]")
    about = "Use to review a pull request, and simplify C++ code."
    project.skill("review", about, "Meet at the café. See the database.", name="代码审查")
    project.skill("ship", "Use when a release is requested.", requires="[review]")
    agent = "---\ndescription: Use to audit dependencies.\n---\n\nAudit them.\n"
    return project.write({"skill-src/auditor.agent.md": agent})


def until_rows(page, *ids):
    listed = "[...document.querySelectorAll('.switch-grid tbody tr')].map(row => row.dataset.id)"
    page.until(f"{listed}.join() === {json.dumps(','.join(ids))}")


def choose(page, name, value):
    select = f"document.querySelector('#library-view select[name={name}]')"
    page.until(f"[...{select}.options].some(option => option.value === '{value}')")
    page.value(f"({select}.value = '{value}', {select}.dispatchEvent(new Event('change')))")


def until_switch(page, key, on):
    state = ":checked" if on else ":not(:checked)"
    page.until(f"document.querySelector('[data-key=\"{key}\"][aria-busy=false]{state}')")


@pytest.mark.parametrize("is_large", [False, True])
def test_the_report_and_the_server_rank_as_the_command_does(
    project, serve, chromium, monkeypatch, is_large
):
    project.skill("long", body="Words. " * 200 + "Alpha, beta, gamma, rollback, 索引.")
    if is_large:  # only a query's two rarest words are then counted in whole bodies
        monkeypatch.setattr(bodies, "_WHOLE_BODIES", 0)
        monkeypatch.setattr(bodies, "_OPENING_BYTES", 5000)
    ui = serve(project)
    assert project.run("report").status == 0
    chromium.open("about:blank")
    chromium.open(project.root / "skillc-report.html")
    found = {}
    for query in QUERIES:
        hits = project.run("search", query, "--json").json["hits"]
        found[query] = names = [hit["name"] for hit in hits]
        assert ui.call("search", query=query) == names
        chromium.value(f"location.hash = 'library?' + new URLSearchParams({{q: '{query}'}})")
        until_rows(chromium, *names)
    assert found["database migrations"] == ["schema", "sql", "review"]
    assert found["代码审查"] == ["review"]
    assert ("long" in found["aa ab rollback"]) is not is_large


@pytest.mark.parametrize(
    "keys",
    [{"body": "Use ghp_SECRET here."}, {"triggers": '["log in with\\tghp_SECRET"]'}],
    ids=["body", "after a tab"],
)
def test_the_reports_index_holds_no_secret(project, keys):
    secret = "Zq8Lm3Xv7Rt2Kp9Wn4Hs6Jd1Fb5Gc0Ye8Ua3"
    keys = {key: text.replace("SECRET", secret) for key, text in keys.items()}
    assert project.skill("leaky", **keys).run("report").status == 0
    packed = re.search(r'"search":"([^"]+)"', project.read("skillc-report.html"))[1]
    index = gzip.decompress(base64.b64decode(packed)).decode()
    assert "rollback" in index
    assert secret.lower() not in index.lower()


def test_search_and_filters_live_in_the_address(project, serve):
    project.write({"skillc.yaml": CONFIG + "disable: [schema]\n"})
    project.skill("linked", body="See [this](gone.md).")
    page = serve(project).open("#library")
    until_rows(page, "linked", "review", "schema", "ship", "sql", "agent:auditor")
    page.press("/")
    page.type("migrations")
    until_rows(page, "schema", "sql")
    choose(page, "tool", "claude")
    until_rows(page, "sql")
    page.click(".switch-grid a", "sql")
    page.until("location.hash === '#skill?id=sql'")
    page.value("history.back()")
    page.until("location.hash === '#library?q=migrations&tool=claude'")
    page.go("#library?tag=data&tool=-codex")
    until_rows(page, "schema")
    page.go("#library?warning=any&q=linked")
    until_rows(page, "linked")
    assert not page.complaints, json.dumps(page.complaints)


def test_a_switch_moves_the_budget_and_shows_the_truth(project, serve):
    page = serve(project).open("#library")
    until_switch(page, "claude sql", on=True)
    before = page.value(TOKENS)
    page.click('[data-key="claude sql"]')
    page.until(f"{TOKENS} < {before}")
    until_switch(page, "claude sql", on=False)
    assert "sql" in project.read("skillc.yaml")

    page.click('[data-key="claude review"]')
    page.until_text("Nothing was changed", ".library-notices")
    page.until_text("ship", ".library-notices")
    until_switch(page, "claude review", on=True)

    page.click('[data-key="cursor schema"]')
    page.until_text("cursor still sees", ".library-notices")
    page.until_text("still seen", "[data-id=schema]")


def test_bulk_actions_only_for_me_and_profiles(project, serve):
    page = serve(project).open("#library?tag=data&local=1")
    until_rows(page, "schema", "sql")
    before = page.value(TOKENS)
    page.click('[data-key="all"]')
    page.click(".library-bulk button", "Turn off")
    until_switch(page, "codex schema", on=False)
    until_switch(page, "claude sql", on=False)
    page.until(f"{TOKENS} < {before}")
    assert project.read("skillc.yaml") == CONFIG
    assert "schema" in project.read("skillc.local.yaml")
    page.click(".library-bulk button", "Turn on")
    until_switch(page, "claude sql", on=True)

    page.go("#library")
    choose(page, "profile", "data")
    until_switch(page, "claude ship", on=False)
    assert "profile: data" in project.read("skillc.yaml")
    page.resize(390, 800)
    view = "document.getElementById('library-view')"
    assert page.value(f"{view}.scrollWidth <= {view}.clientWidth && {view}.clientWidth <= 390")


def test_logs_are_read_only_for_the_filter_by_use(project, home, serve):
    logs.claude(home, project.root)
    page = serve(project).open("#library")
    until_switch(page, "claude sql", on=True)
    asked = [one["request"]["url"] for one in page.heard("Network.requestWillBeSent")]
    assert not [url for url in asked if url.endswith("/usage")]
    choose(page, "use", "used")
    until_rows(page, "review", "ship")
    choose(page, "use", "unused")
    until_rows(page, "schema", "sql")


def test_a_subagent_has_switches_and_the_keyboard_works_them(project, serve):
    page = serve(project).open("#library")
    until_switch(page, "claude sql", on=True)
    page.value("document.querySelector('[data-key=\"claude sql\"]').focus()")
    page.press("ArrowDown", " ")
    until_switch(page, "claude agent:auditor", on=False)
    assert "agent:auditor" in project.read("skillc.yaml")
    assert page.value("document.activeElement.dataset.key") == "claude agent:auditor"


def test_the_keyboard_reaches_bulk_actions_and_a_subagent_s_page(project, serve):
    page = serve(project).open("#library")
    until_switch(page, "claude sql", on=True)
    page.value("document.querySelector('[data-key=all]').focus()")
    page.press(" ")
    page.send(
        "Input.dispatchKeyEvent", type="keyDown", key="Tab", windowsVirtualKeyCode=9, modifiers=8
    )
    assert page.value("document.activeElement.textContent") == "Deselect"
    page.click(".switch-grid a", "auditor")
    page.until_text("agent:auditor", "#equipment-view h2")


def test_the_filter_by_use_knows_a_packages_skill(project, home, serve):
    project.write({"skillc.yaml": CONFIG + "packages: [api]\n", "api/skill-src/.keep": ""})
    (project.root / "skill-src/ship").rename(project.root / "api/skill-src/ship")
    logs.claude(home, project.root)
    until_rows(serve(project).open("#library?use=used"), "review", "api/ship")


def test_a_packages_skill_is_switched_from_the_root(project, serve):
    project.write({"skillc.yaml": CONFIG + "packages: [api]\n", "api/skill-src/.keep": ""})
    (project.root / "skill-src/ship").rename(project.root / "api/skill-src/ship")
    outcome = serve(project).call("switch", ids=["api/ship"], on=False)
    assert outcome["grid"]["switches"]["api/ship"]["on"] == []
