"""What keeps a large library quick. No test here measures a time."""

import threading

import pytest

from skillc.reporting import page_data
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
