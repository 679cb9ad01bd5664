"""What keeps a large library quick. No test here measures a time."""

import string
import threading

import pytest

from skillc.engine.cache.memo import Memo
from skillc.fs.stat_keys import settled_key
from skillc.reporting import page as report_page
from skillc.reporting import page_data
from skillc.search.opened import OpenedScope
from skillc.ui.analyst import analysis_by_another_process
from skillc.ui.api import analysis

TILE = "document.querySelector('.library-budgets [data-tool=claude] b')?.textContent"


@pytest.fixture
def large(project, monkeypatch):
    monkeypatch.setattr(page_data, "_MOST_ANALYSED_AT_ONCE", 1)
    project.write({"skillc.yaml": "targets: [claude]\n", "CLAUDE.md": "By hand. " * 40})
    return project.skill("first", "Use to sort. " * 20).skill("second", "Use to file. " * 9)


def test_the_builds_share_is_all_that_a_tool_lists_where_nothing_is_by_hand(project, serve):
    project.write({"skillc.yaml": "targets: [claude, codex]\n"}).skill("first").skill("second")
    ui = serve(project)
    for tool, cost in zip(ui.call("overview")["tools"], ui.call("grid")["costs"], strict=True):
        assert cost["tokens"] == sum(tool["tokens"].values()) > 0
        assert cost["budgets"] == tool["budgets"]


def test_a_budget_moves_without_waiting_for_the_analysis(large, serve, monkeypatch):
    def tile(ui):
        return f"{sum(ui.call('analysis')['tools'][0]['tokens'].values())} tokens"

    def held_back(*arguments):
        released.wait()
        return analysis_by_another_process(*arguments)

    ui, released = serve(large), threading.Event()
    page, before = ui.open(), tile(ui)
    page.until(f"{TILE} === '{before}'")
    monkeypatch.setattr(analysis, "analysis_by_another_process", held_back)
    try:
        page.click("[data-key='claude second']")
        page.until(f"{TILE} !== '{before}'")
        moved = page.value(TILE)
    finally:
        released.set()
    assert moved == tile(ui)


def test_a_change_starts_the_analysis_again(large, serve, monkeypatch):
    def interrupted(*arguments):
        if not answers:
            ui.call("switch", ids=["second"], on=False)
        answers.append(analysis_by_another_process(*arguments))
        return answers[-1]

    ui, answers = serve(large), []
    monkeypatch.setattr(analysis, "analysis_by_another_process", interrupted)
    assert ui.call("analysis")["tools"][0]["listing"]["skills"] == 1
    assert answers[0] is None


def test_a_switch_reads_no_skill_again(large, serve, monkeypatch):
    def noting(memo, table, task, *rest):
        computed.append(f"{table.name} {task.name}")
        put(memo, table, task, *rest)

    ui, computed, put = serve(large), [], Memo.put
    monkeypatch.setattr(Memo, "put", noting)
    large.skill("third").write({"clock": ""})
    while not settled_key((large.root / "clock").stat()):  # a file this new is always read again
        pass
    ui.call("grid")
    assert any("third" in name for name in computed)
    computed.clear()
    assert ui.call("switch", ids=["second"], on=False)["disabled"] == {"second": ["claude"]}
    assert [name for name in computed if "third" in name] == []


def test_the_packed_texts_of_a_large_report_open_without_secrets(project, chromium, monkeypatch):
    monkeypatch.setattr(report_page, "_FEWEST_PACKED", 2)
    project.skill("pasted", body=f"Log in: ghp_{string.ascii_letters[:36]}")
    assert project.skill("plain", body="Nothing **to** hide.").run("report").status == 0
    assert "** hide." not in project.read("skillc-report.html")
    chromium.open(project.root / "skillc-report.html")
    chromium.until_text("pasted")
    chromium.go("#skill?id=plain")
    chromium.until_text("Nothing to hide.", ".prose")
    chromium.go("#skill?id=pasted")
    chromium.until_text("withheld", ".prose")


def test_a_search_reads_only_the_bodies_that_changed(large, serve, monkeypatch):
    def noting(opened, position):
        read.append(opened.catalog.cards[position].name)
        return body(opened, position)

    ui, read, body = serve(large), [], OpenedScope.body
    assert ui.call("search", query="walrus") == []
    monkeypatch.setattr(OpenedScope, "body", noting)
    large.skill("second", body="Feed the walrus.")
    assert (ui.call("search", query="walrus"), read) == (["second"], ["second"])
