import json
import re
from pathlib import Path

import skillc.reporting
from skillc.reporting import page_data
from skillc.reporting.page import chinese

ALIKE = "Review a pull request for security faults, style and missing tests."


def crowded(project):
    project.write({"skillc.yaml": "targets: [claude]\n"})
    for number in range(30):
        project.skill(f"wordy-{number}", f"Use for task{number} " + f"w{number} " * 100)
    return project


def test_every_text_has_its_chinese():
    known, lacking = chinese(), []
    for script in (Path(skillc.reporting.__file__).parent / "web").glob("*.js"):
        for quoted in re.findall(r'\bt\(\s*"((?:[^"\\]|\\.)*)"', script.read_text("utf-8")):
            text = quoted.replace('\\"', '"').replace("\\n", "\n")
            marks = [set(re.findall(r"\{\d+\}", one)) for one in (text, known.get(text, ""))]
            if text not in known or marks[0] != marks[1]:
                lacking.append((script.name, text))
    assert lacking == []


def test_no_text_is_translated_twice():
    files = (Path(skillc.reporting.__file__).parent / "web/zh").iterdir()
    texts = [text for file in files for text in json.loads(file.read_bytes())]
    assert sorted(texts) == sorted(chinese())


def test_a_warning_about_two_skills_is_on_both(project, serve):
    project.skill("first", ALIKE).skill("second", ALIKE).skill("third")
    found = serve(project).call("overview")["diagnostics"]
    pairs = [set(one["skills"]) for one in found if one["code"] == "overlapping-description"]
    assert pairs == [{"first", "second"}]


def test_a_dead_link_says_so_and_back_keeps_the_skill_and_the_search(project, serve):
    page = serve(project.skill("alpha").skill("beta")).open("#skills/gone")
    assert page.texts("main h2") == ["No such skill: gone"]
    page.press("/", *"bet")
    page.until("location.hash === '#library?q=bet'")
    page.go("#skills/beta")
    page.until_text("beta", "#skill-view h2")
    page.click("[data-view=tests]")
    page.until_text("No skill has tests.")
    page.value("history.back()")
    page.until("document.title.startsWith('beta')")
    page.value("history.back()")
    page.until("document.querySelector('#library-view input').checkVisibility()")
    assert page.value("document.querySelector('#library-view input').value") == "bet"
    assert page.complaints == []


def test_tools_says_what_is_listed_and_how_to_make_room(project, serve, monkeypatch):
    monkeypatch.setattr(page_data, "_MOST_ANALYSED_AT_ONCE", 10)
    ui = serve(crowded(project))
    assert ui.call("overview")["is_partial"]
    page = ui.open("#tools")
    page.until_text("Of 30 skills, it lists about 19 with a description and 11 by name only.")
    remedies = page.texts(".remedies li")
    assert ["listing: true" in remedies[0], "wordy-" in remedies[2]] == [True, True]
    project.write({"skillc.yaml": "targets: [claude]\nenable: [wordy-1]\n"})
    page.until_text("It lists 1 of 1 skill to its model.")
    assert page.texts(".remedies") == []


def test_the_analysis_of_another_process_is_the_same(project, serve):
    project.write({"skillc/__init__.py": "raise SystemExit(1)\n"})  # never imported
    ui = serve(project.skill("first", ALIKE).skill("second", ALIKE))
    overview = ui.call("overview")
    assert ui.call("analysis") == {key: overview[key] for key in ("tools", "diagnostics")}


def test_a_phone_in_either_language(project, serve):
    project.skill("a-rather-long-name-for-a-skill-with-tests", tests="[{contains: nowhere}]")
    page = serve(project).open("#tests")
    page.resize(360, 700)
    parts = "[...document.querySelectorAll('#tabs a, td')]"
    assert max(page.value(f"{parts}.map(e => e.getBoundingClientRect().right)")) <= 360
    assert page.value("document.documentElement.scrollWidth") <= 360
    loads = len(page.heard("Page.loadEventFired"))
    page.send("Runtime.evaluate", expression="document.getElementById('language').click()")
    while len(page.heard("Page.loadEventFired")) == loads:
        page.send("Page.enable")  # any call takes in the events
    page.until_text("测试", "#tests-view h2")
    assert page.value("document.documentElement.lang") == "zh-Hans"
