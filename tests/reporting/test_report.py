import json
import os
import re
import string
import sys

import pytest

from skillc import parallel
from skillc.reporting import page_data
from tests.reporting.browser import CHROMIUM, browser
from tests.support import codes, skill_md

MARKUP = "</script><!-- <img src=x onerror=\"document.title='ran'\"> {{ 7 * 7 }} &amp;"


def embedded(project, name, page="skillc-report.html"):
    return json.loads(re.search(f'id="{name}">(.*?)</script>', project.read(page))[1])


def test_the_texts_are_those_that_a_build_writes(library):
    library.skill("markup", body=MARKUP).build()
    assert library.run("report").status == 0
    for number, skill in enumerate(embedded(library, "overview")["skills"]):
        texts = embedded(library, f"texts-{number}")
        for place, pieces in zip(skill["written"], texts["files"], strict=True):
            text, built = "".join(texts["pieces"][n] for n in pieces), library.read(place["path"])
            assert text in built if place["form"] == "block" else text == built


def test_it_is_the_same_with_and_without_a_cache_and_names_no_folder(library):
    library.run("report", "-o", "site/cold.html")
    library.build()
    library.run("report", "-o", "site/warm.html")
    assert library.read("site/cold.html") == library.read("site/warm.html")
    assert str(library.root.parent) not in library.read("site/cold.html")
    assert sorted(os.listdir(library.root / "site")) == ["cold.html", "warm.html"]


def test_two_processes_write_the_same_page_as_one(library, monkeypatch):
    for number in range(30):  # enough for each process to take a batch
        library.skill(f"more-{number}", body=f"# Part {number}\n\n{MARKUP}")
    library.run("report", "-o", "site/one.html")
    monkeypatch.setattr(page_data, "_MOST_ANALYSED_AT_ONCE", 2)
    monkeypatch.setattr(parallel, "may_fork", sys.platform == "linux")
    assert library.run("report", "-o", "site/two.html").status == 0
    assert library.read("site/one.html") == library.read("site/two.html")


def test_it_replaces_its_own_even_after_a_crlf_checkout(library):
    library.run("report")
    library.write({"skillc-report.html": library.read("skillc-report.html").replace("\n", "\r\n")})
    assert library.skill("latecomer").run("report").status == 0
    assert "latecomer" in library.read("skillc-report.html")


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("<!doctype html><p>Mine, about a <!-- skillc report v1 -->", "foreign-file"),
        ("", "foreign-file"),
        ("<!doctype html>\n<!-- skillc report v2. -->", "newer-format"),
    ],
)
def test_it_replaces_nothing_else(library, content, code):
    run = library.write({"page.html": content}).run("report", "-o", "page.html", "--json")
    assert (run.status, codes(run.json), library.read("page.html")) == (1, [code], content)


@pytest.mark.links
def test_a_folder_or_a_link_is_refused(library, home):
    (library.root / "site").symlink_to(home.root)
    (library.root / "link.html").symlink_to("elsewhere.html")
    before = library.tree()
    for path in ("skill-src", "link.html", "site/page.html", "skillc.yaml/page.html"):
        assert library.run("report", "-o", path).status == 1
    assert (library.tree(), home.tree()) == (before, {})


def test_errors_and_failed_tests_are_in_the_page_and_fail_the_command(project):
    project.skill("needy", requires="[absent]").skill("tested", tests="[{contains: nowhere}]")
    assert project.run("report").status == 1
    overview = embedded(project, "overview")
    assert [(test["skill"], test["status"]) for test in overview["tests"]] == [("tested", "fail")]
    errors = [one["skills"] for one in overview["diagnostics"] if one["severity"] == "error"]
    assert errors == [["needy"], ["tested"]]


def test_a_credential_stays_out_of_the_page(project):
    token = "ghp_" + string.ascii_letters[:36]
    project.write({"skillc.yaml": f"variables: {{key: {token}}}\nsilence: [secret]\n"})
    project.skill("pasted", f"Use with {token}.", body=f"Log in:\n{token}")
    project.skill("configured", body="Send {{ key }}.", variables="{key: none}")
    assert project.skill("plain", body="Nothing to hide.").run("report").status == 0
    page = project.read("skillc-report.html")
    assert (token in page, "withheld" in page, "Nothing to hide." in page) == (False, True, True)


def test_a_monorepo(monorepo):
    monorepo.run("report")
    overview = embedded(monorepo, "overview")
    assert {tool["package"] for tool in overview["tools"]} == {"", "packages/api", "packages/web"}
    monorepo.run("report", at="packages/web")
    overview = embedded(monorepo, "overview", "packages/web/skillc-report.html")
    assert [skill["id"] for skill in overview["skills"]] == ["extra", "review", "setup", "style"]


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_in_a_browser(library, tmp_path):
    library.write({"AGENTS.md": "Be kind.\n"})
    library.skill("constructor", json.dumps(MARKUP), body=MARKUP, conflicts="['<b>gone</b>']")
    assert library.run("report").status == 0
    with browser(tmp_path / "profile") as page:
        page.open(library.root / "skillc-report.html")
        page.until_text("10 in all")
        page.press("/", *"sql")
        page.until("!document.querySelector('[aria-busy=true]')")
        assert page.texts("#library-view tbody a")[:2] == ["sql-style", "migrate"]
        page.press("Enter")
        page.until_text("Do the work.", "#skill-view")
        assert page.texts("#skill-view h2") == ["sql-style"]
        assert page.value("document.activeElement.id") == "skill-view"
        assert "migrate" in page.texts("#skill-view .node text")

        page.go("#skills/constructor")
        assert page.texts("#skill-view .lead") == [MARKUP]
        page.go("#skills/gone")
        assert page.texts("main h2") == ["No such skill: gone"]
        page.go("#graph")
        assert "Sync" not in page.texts("#tabs a")
        assert "<b>gone</b>" in page.texts("#graph-view .node text")
        page.go("#tools")
        assert "Claude Code" in page.texts("#tools-view h4")
        assert any("of 8,000 characters" in text for text in page.texts(".budget"))
        assert any("Instructions: AGENTS.md (2 tokens)" in t for t in page.texts(".tools li"))
        page.go("#diagnostics")
        assert "absent-skill" in page.texts("summary b")
        page.go("#tests")
        assert page.texts("#tests-view td")[:2] == ["pass", "migrate"]

        backgrounds = set()
        for scheme in ("light", "dark"):
            page.prefer(scheme)
            backgrounds.add(page.value("getComputedStyle(document.body).backgroundColor"))
        assert len(backgrounds) == 2
        assert page.value("document.images.length") == 0
        assert page.complaints == []
        asked = {one["request"]["url"] for one in page.heard("Network.requestWillBeSent")}
        assert asked - {"data:,"} == {(library.root / "skillc-report.html").as_uri()}


IN_PLACE = {
    "AGENTS.md": "Run the tests.\n",
    ".claude/skills/notes/SKILL.md": skill_md(name="notes"),
    ".claude/commands/web/go.md": "Start the site.\n",
    ".claude/skills/private-one/SKILL.md": skill_md(name="private-one"),
    ".claude/rules/shared.md": "Be brief.\n\n@../../private-two.md\n",
    "private-two.md": "Mine.\n",
    "CLAUDE.local.md": "Mine.\n",
    ".gitignore": "private-*\n*.local.md\n",
}
SOURCES = "targets: [claude, codex]\nsources: [.claude/skills, .claude/commands, AGENTS.md]\n"


@pytest.mark.parametrize("config", [{}, {"skillc.yaml": SOURCES}])
def test_sources_in_place_and_nothing_that_git_ignores(project, config):
    run = project.write(IN_PLACE | config).commit().run("report")
    assert run.status == 0, run.text
    overview = embedded(project, "overview")
    number = [skill["name"] for skill in overview["skills"]].index("notes")
    written = [(one["path"], one["tools"]) for one in overview["skills"][number]["written"]]
    copies = [(".agents/skills/notes/SKILL.md", ["codex"])] if config else []
    assert written == [(".claude/skills/notes/SKILL.md", ["claude"]), *copies]
    texts = embedded(project, f"texts-{number}")
    assert "".join(texts["pieces"][n] for n in texts["files"][0]) == skill_md(name="notes")
    claude, codex = overview["tools"]
    assert claude["caveats"] == []
    assert "AGENTS.md" in [item["path"] for item in codex["items"]]
    assert ("notes" in [item["name"] for item in codex["lacks"]]) == (not config)
    page = project.read("skillc-report.html")
    assert not re.search(r"private-one|Mine\.|CLAUDE\.local", page)


@pytest.mark.parametrize(
    "before", ["-----BEGIN PRIVATE KEY-----\\n", "C:\\npm_", "\fghp_", "\\nghp_"]
)
def test_no_escape_hides_a_credential_from_the_report(project, before):
    key = string.ascii_letters[:44]
    assert project.skill("pasted", body=f"Use {before}{key} here.").run("report").status == 0
    assert key not in project.read("skillc-report.html")
