"""What holds on every view: it stays inert, loses no text, and works by keyboard."""

import json
import shutil
from urllib.parse import urlsplit

import pytest

from tests.support import Project
from tests.ui.test_frame import ALIKE
from tests.ui.test_skill import TEXT, type_at_end

# Whatever a fault would load is on the page's own origin.
MARKUP = '<img src="/loaded.png" onerror="window.ran=1"></script><script>window.ran=1</script>'
BODY = f"""{MARKUP}

<iframe src="/loaded.html"></iframe><style>@import "/loaded.css";</style>

![logo](/loaded.png) [run](javascript:window.ran=1) [data](data:text/html,x) The end.
"""
AGENT = "---\nname: auditor\ndescription: Audits a change.\n---\nAudit it.\n"
FOCUSED = "(document.activeElement.ariaLabel ?? document.activeElement.textContent)"


def opened(where, project, serve, chromium, fragment):
    if where == "live":
        return serve(project).open(fragment)
    project.run("report", "-o", "report.html")
    chromium.open("about:blank")
    chromium.events.clear()
    chromium.resize(1440, 900)
    chromium.open((project.root / "report.html").as_uri() + fragment)
    return chromium


def tab_to(page, label):
    for _ in range(80):
        if page.value(f"document.activeElement.tabIndex >= 0 && {FOCUSED}.startsWith({label!r})"):
            return
        page.press("Tab")
    pytest.fail(f"the keyboard does not reach {label}")


@pytest.mark.parametrize("where", ["live", "report"])
def test_a_skill_runs_nothing_and_loads_nothing(project, serve, chromium, where):
    project.skill("marked", json.dumps(MARKUP), BODY, tags=json.dumps([MARKUP]))
    page = opened(where, project, serve, chromium, "#skill?id=marked")
    page.until_text("The end.", ".prose")
    assert page.texts(".prose p")[0] == MARKUP
    assert page.texts(".prose a[href]") == []
    page.go("#skill?id=marked&mode=compare")
    page.click(".sides button")
    page.until_text("<script>", ".sides")
    shown = {"#library": ".switch-grid"}
    if where == "live":
        shown["#skill?id=marked&mode=edit"] = ".editing pre"
    for address, part in shown.items():
        page.go(address)
        page.until_text("<script>", part)
    assert page.value("document.querySelector('main :is(img, iframe, script, style)')") is None
    assert page.value("window.ran") is None
    asked = [urlsplit(one["request"]["url"]) for one in page.heard("Network.requestWillBeSent")]
    assert {one.hostname for one in asked} <= {None, "127.0.0.1"}
    assert not any("loaded" in one.path for one in asked)
    assert page.complaints == []


def test_relative_links_lead_to_files_and_skills(project, serve):
    links = "[notes](<more/my notes.md#top>) [other](../other/SKILL.md) [gone](gone.md)"
    project.skill("review", body=links).skill("other")
    project.write({"skill-src/review/more/my notes.md": "Noted.\n"})
    page = serve(project).open("#skill?id=review")
    page.until_text("gone", ".prose")
    assert page.texts(".prose a[href]") == ["notes", "other"]
    page.click(".prose a", "notes")
    page.until(f"{TEXT}?.value.startsWith('Noted.')")
    page.value("history.back()")
    page.click(".prose a", "other")
    page.until_text("other", "#skill-view h2")


def test_unsaved_text_outlives_its_skill(project, serve):
    page = serve(project.skill("review").skill("kept")).open("#skill?id=review&mode=edit")
    type_at_end(page, "Hard-won words.")
    page.until_text("Hard-won", ".editing pre")
    assert page.texts("#strays button") == []
    shutil.rmtree(project.root / "skill-src/review")
    page.reload()
    page.click("#strays button")
    assert "Hard-won words." in page.value("document.querySelector('dialog textarea').value")
    page.click("dialog button", "Discard")
    page.until("!document.querySelector('#strays button')")
    page.click("#toasts button", "Undo")
    page.until_text("skill-src/review/SKILL.md", "#strays")


def test_leaving_asks_first_only_while_text_is_unsaved(project, serve):
    asks = "!dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    page = serve(project.skill("review")).open("#skill?id=review&mode=edit")
    type_at_end(page, "Words.")
    assert page.value(asks)
    page.click(".toolbar button", "Save")
    page.until_text("Saved", ".toolbar")
    assert not page.value(asks)


@pytest.mark.parametrize("where", ["live", "report"])
def test_both_skills_show_their_warning_and_plain_tags(project, serve, chromium, where):
    project.skill("first", ALIKE, tags='"[a, b]"').skill("second", ALIKE)
    page = opened(where, project, serve, chromium, "#skill?id=first")
    page.until_text("overlapping-description", "#skill-view .finding")
    assert page.texts("#skill-view header .chip") == ["#a", "#b"]
    page.click("#skill-view .finding a", "second")
    page.until_text("second", "#skill-view h2")
    page.until_text("overlapping-description", "#skill-view .finding")


@pytest.mark.parametrize("where", ["live", "report"])
def test_a_subagent_has_a_page(project, serve, chromium, where):
    project.skill("review").write({"skill-src/auditor.agent.md": AGENT})
    page = opened(where, project, serve, chromium, "#tools")
    page.click("#tools-view a", "auditor")
    page.until_text(".claude/agents/auditor.md", "#equipment-view")
    assert "skill-src/auditor.agent.md" in page.texts("#equipment-view code")


def test_a_loose_file_that_is_dropped_gets_advice(project, serve):
    page = serve(project.skill("kept")).open()
    page.value("""(() => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(["Words."], "SKILL.md"));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    })()""")
    page.until_text("whole folder", "dialog")


def test_a_folder_is_chosen_and_added(project, serve, tmp_path):
    Project(tmp_path / "elsewhere").skill("charts").write({"skill-src/charts/more/a.md": "A.\n"})
    page = serve(project.skill("kept")).open()
    page.click("button", "New skill")
    picker = page.send("Runtime.evaluate", expression="document.querySelector('[webkitdirectory]')")
    folder = str(tmp_path / "elsewhere/skill-src/charts")
    page.send("DOM.setFileInputFiles", files=[folder], objectId=picker["result"]["objectId"])
    page.until_text("Add this skill?", "dialog")
    page.click("dialog button", "Add")
    page.until_text("charts", "#skill-view h2")
    assert project.read("skill-src/charts/more/a.md") == "A.\n"


def test_a_whole_session_by_keyboard(project, serve):
    page = serve(project.skill("kept")).open()
    tab_to(page, "New skill")
    page.press("Enter", *"draft", "Enter")
    page.until_text("draft", "#skill-view h2")
    tab_to(page, "Rename")
    page.press("Enter", *"final", "Enter")
    page.until_text("stale-name", "dialog")
    page.press("Escape")
    tab_to(page, "Edit")
    page.press("Enter")
    page.until(f"{TEXT}?.value")
    tab_to(page, "skill-src/final/SKILL.md")
    page.press(*["ArrowDown"] * 30, *"Typed.")
    page.send("Input.dispatchKeyEvent", type="keyDown", key="s", modifiers=2)  # with Ctrl
    page.until_text("Saved", ".toolbar")
    tab_to(page, "Delete")
    page.press("Enter")
    page.until_text("Deleted", "#toasts")
    tab_to(page, "Undo")
    page.press("Enter")
    page.until("location.hash.startsWith('#skill?id=final')")
    tab_to(page, "Sync")
    page.press("Enter")
    page.until_text("Claude Code", "#sync-view")
    tab_to(page, "Build")
    page.press("Enter")
    page.until_text("up to date")
    assert "Typed." in project.read(".claude/skills/final/SKILL.md")
    assert page.complaints == []
