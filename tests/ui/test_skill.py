"""A skill's page: reading, editing, comparing, and trying a prompt."""

import os

import pytest

from skillc.reporting.texts import inert_html
from tests.support import Project, skill_md

SOURCE = "skill-src/review/SKILL.md"
DESCRIPTION = "Use when reviewing a pull request."
TEXT = "document.querySelector('.code-area textarea')"
PER_TOOL = """# Review

Shared line.

<!-- skillc:if claude -->
Only for Claude.
<!-- skillc:else -->
For the others.
<!-- skillc:endif -->
"""


@pytest.fixture
def review(project):
    project.write({"skillc.yaml": "targets: [claude, codex]\nsilence: [built-in-name]\n"})
    project.skill("review", DESCRIPTION, "# Review\n\nRead **the diff**.")
    project.skill("deploy", "Use when deploying a release to production.")
    return project


def type_at_end(page, text):
    page.until(f"{TEXT}?.value")
    page.value(f"{TEXT}.focus(), {TEXT}.setSelectionRange(1e6, 1e6)")
    page.type(text)


def save(ui, path, change):
    found = ui.call("skill_read", id="review", path=path)
    text = change(found["text"])
    return ui.call("skill_save", id="review", path=path, text=text, digest=found["digest"])


def test_markdown_is_inert():
    html = inert_html(
        "<script>one()</script>\n\n![logo](https://example.com/a.png) [run](javascript:two())"
        " [near](notes.md) [web](https://example.com)\n\n| a |\n|--:|\n| b |\n"
    )
    assert "&lt;script&gt;" in html and "[logo]" in html and '<a title="notes.md">' in html
    assert html.count("href=") == 1 and 'href="https://example.com"' in html
    assert "<img" not in html and "style=" not in html


def test_a_preview_has_diagnostics_and_outputs_and_writes_nothing(review, serve):
    ui, before = serve(review), review.tree()
    draft = skill_md(DESCRIPTION, "New words.\nA hidden \u202e mark.")
    answer = ui.call("skill_preview", id="review", drafts={SOURCE: draft})
    line = draft.split("\n").index("A hidden \u202e mark.") + 1
    assert ("hidden-unicode", line) in [(one["code"], one["line"]) for one in answer["diagnostics"]]
    assert [one["tools"] for one in answer["written"]] == [["codex"], ["claude"]]
    assert "New words." in answer["texts"]["html"]
    assert "the diff" in ui.call("texts", id="review")["html"]
    assert review.tree() == before


def test_a_preview_runs_the_skills_own_tests(review, serve):
    drafts = {SOURCE: skill_md(DESCRIPTION, tests="[bake a cake]")}
    [found] = serve(review).call("skill_preview", id="review", drafts=drafts)["diagnostics"]
    assert "bake a cake" in found["message"] and found["path"] == SOURCE


def test_a_librarys_skill_is_read_only(review, serve, tmp_path):
    library = Project(tmp_path / "upstream").skill("charts", body="Draw bars.")
    library.commit()
    ui = serve(review)
    ui.call("add-library", url=str(library.root), skills=["charts"])
    [path] = ui.call("skill_files", id="charts")["paths"]
    digest = ui.call("skill_read", id="charts", path=path)["digest"]
    [found] = ui.refused("skill_save", id="charts", path=path, text="", digest=digest)
    assert "read-only" in found["message"]
    page = ui.open("#skill?id=charts&mode=edit")
    page.until(f"{TEXT}?.readOnly && {TEXT}.value.includes('Draw bars.')")
    page.until_text("skillc import", ".read-only")


def test_the_page_follows_a_name_that_is_edited(review, serve):
    page = serve(review).open("#skill?id=review&mode=edit")
    page.until(f"{TEXT}?.value")
    page.value(f"{TEXT}.focus(), {TEXT}.select()")
    page.type(skill_md(DESCRIPTION, name="audit"))
    page.click(".toolbar button", "Save")
    page.until_text("audit", "#skill-view h2")
    page.until(f"location.hash.includes('id=audit') && {TEXT}.value.includes('name: audit')")


def test_a_personal_preview_shows_the_users_places(review, serve, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    ui = serve(review, for_user=True)
    saved = ui.call("skill_preview", id="review")["written"]
    drafts = {SOURCE: skill_md(DESCRIPTION, "New words.")}
    assert ui.call("skill_preview", id="review", drafts=drafts)["written"] == saved


def test_a_save_keeps_line_ends_bom_and_mode(review, serve):
    script = review.root / "skill-src/review/run.sh"
    script.write_bytes(b"\xef\xbb\xbfone\r\ntwo\r\n")
    script.chmod(0o750)
    save(serve(review), "skill-src/review/run.sh", lambda text: text + "three\n")
    assert script.read_bytes() == b"\xef\xbb\xbfone\r\ntwo\r\nthree\r\n"
    assert os.name == "nt" or script.stat().st_mode & 0o777 == 0o750


def test_a_save_over_a_newer_file_writes_nothing(review, serve):
    ui = serve(review)
    digest = ui.call("skill_read", id="review", path=SOURCE)["digest"]
    review.skill("review", DESCRIPTION, "Theirs.")
    answer = ui.call("skill_save", id="review", path=SOURCE, text="Mine.", digest=digest)
    assert answer["conflict"]["text"] == review.read(SOURCE) == skill_md(DESCRIPTION, "Theirs.")


def test_a_broken_source_can_be_saved_and_mended(review, serve):
    ui, sound = serve(review), review.read(SOURCE)
    save(ui, SOURCE, lambda _: "---\ndescription: [\n")
    assert ui.call("skill_preview", id="review")["diagnostics"][0]["severity"] == "error"
    save(ui, SOURCE, lambda _: sound)
    assert ui.call("skill_preview", id="review")["written"]


def test_only_the_skills_own_text_files_are_edited(review, serve):
    logo = "skill-src/review/logo.png"
    (review.root / logo).write_bytes(b"\x89PNG\0\1")
    ui = serve(review)
    found = ui.call("skill_read", id="review", path=logo)
    assert found["text"] is None
    for path, code in [(logo, "not-utf8"), ("skillc.yaml", "unsafe-path"), ("../x", "unsafe-path")]:
        [one] = ui.refused("skill_save", id="review", path=path, text="", digest=found["digest"])
        assert one["code"] == code


@pytest.mark.links
@pytest.mark.parametrize("target", [".skillc", ".git", ".claude", "skill-src/deploy"])
def test_no_link_takes_a_save_out_of_the_skills_folder(review, serve, target):
    review.commit().build()
    (review.root / "skill-src/review/link").symlink_to(f"../../{target}")
    ui = serve(review)
    for path in ("skill-src/review/link/new.json", "skill-src/review/.skillc/new.json"):
        [one] = ui.refused("skill_save", id="review", path=path, text="{}", digest="")
        assert one["code"] == "unsafe-path"
        assert not review.exists(path)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lint/SKILL.md", "---\n# why\ndescription: Use when linting code.\n---\nLint.\n"),
        ("lint.yaml", "# why\ndescription: Use when linting code.\ninstructions: Lint.\n"),
        ("lint.yaml", "description: Use when linting code.\ntests: [linting code] # why\n"),
        ("lint.skl", 'skill lint {\n  # why\n  description "Use when linting code."\n}\n'),
        (
            "two.skl",
            'skill other { description "Use when baking." } # why\n'
            'skill lint { description "Use when linting code."; instructions "Lint." }\n',
        ),
    ],
)
def test_a_kept_test_goes_into_any_form(review, serve, name, text):
    review.write({f"skill-src/{name}": text})
    ui, prompt = serve(review), 'lint: my "code"'
    ui.call("skill_keep_test", id="lint", prompt=prompt)
    ui.call("skill_keep_test", id="lint", prompt="deploy a release", should_trigger=False)
    kept = ui.session.scope().declared["lint"].tests[-2:]
    assert [(one.prompt, one.should_trigger) for one in kept] == [
        (prompt, True),
        ("deploy a release", False),
    ]
    assert "# why" in review.read(f"skill-src/{name}")
    assert "has one" in ui.refused("skill_keep_test", id="lint", prompt=prompt)[0]["message"]


def test_a_prompt_selects_what_match_does(review, serve):
    hits = serve(review).call("skill_match", id="review", prompt="review this release")
    told = review.run("match", "review this release", "--json").json["hits"]
    assert len(told) == 2
    assert [(hit["id"], hit["score"]) for hit in hits] == [(h["name"], h["score"]) for h in told]


def test_typing_updates_the_output_and_survives_a_reload(review, serve):
    page = serve(review).open("#skill?id=review")
    page.until_text("the diff", ".prose strong")
    page.click(".modes a", "Edit")
    type_at_end(page, "Fresh \u202e words.")
    page.until_text("Fresh", ".editing pre")
    page.until_text("hidden-unicode", ".problem")
    assert page.texts(".copy .marked") == ["Fresh \u202e words."]
    page.reload()
    page.until(f"{TEXT}?.value.includes('Fresh')")
    assert "Fresh" not in review.read(SOURCE)
    page.click(".toolbar button", "Save")
    page.until_text("Saved", ".toolbar")
    assert review.read(SOURCE).endswith("Fresh \u202e words.")
    assert not page.complaints


def test_a_change_on_disk_appears_but_never_replaces_typing(review, serve):
    page = serve(review).open("#skill?id=review&mode=edit")
    page.until(f"{TEXT}?.value")
    review.skill("review", DESCRIPTION, "Second.")
    page.until(f"{TEXT}.value.includes('Second.')")
    type_at_end(page, "Mine.")
    review.skill("review", DESCRIPTION, "Third, and theirs.")
    page.until_text("Third, and theirs.", ".conflicting del")
    assert page.value(f"{TEXT}.value.endsWith('Mine.') && document.activeElement === {TEXT}")
    page.click(".conflicting button", "Save mine")
    page.until_text("Saved", ".toolbar")
    assert review.read(SOURCE).endswith("Second.\nMine.")
    backups = (review.root / ".skillc/backups").rglob("SKILL.md*")
    assert ["theirs" in one.read_text() for one in backups] == [True]


def test_a_prompt_is_kept_from_the_page(review, serve):
    page = serve(review).open("#skill?id=review")
    page.value("document.querySelector('.trial input').focus()")
    page.type("review my pull request")
    page.until_text("Selects this skill", ".trial")
    page.click(".trial button", "It should select")
    page.until_text("review my pull request", "#skill-view td")
    assert "review my pull request" in review.read(SOURCE)


def test_a_report_reads_and_compares_but_does_not_edit(review, chromium):
    review.skill("review", DESCRIPTION, PER_TOOL)
    review.run("report", "-o", "report.html")
    chromium.open("about:blank")
    chromium.open((review.root / "report.html").as_uri() + "#skill?id=review")
    chromium.until_text("Shared line.", ".prose p")
    assert chromium.texts(".modes a, .trial") == ["Read", "Compare tools"]
    chromium.click(".modes a", "Compare")
    chromium.until_text("Only for Claude.", ".sides del")
    assert chromium.texts(".sides ins") == ["For the others."]
