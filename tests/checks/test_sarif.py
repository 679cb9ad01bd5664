import pytest

from skillc.cli.sarif import sarif
from skillc.diagnostics import Span, as_json, error, warning
from skillc.explanations import explanations

GOOD = "Fill in PDF forms. Use when asked to complete a form."
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"


def results(project):
    return project.run("check", "--format", "sarif").json["runs"][0]["results"]


def place(result):
    [location] = result["locations"]
    found = location["physicalLocation"]
    return found["artifactLocation"]["uri"], list(found["region"].values())


def fingerprints(project):
    return [one["partialFingerprints"]["primaryLocationLineHash"] for one in results(project)]


def test_every_code_has_a_rule_within_the_limits(tmp_path):
    [run] = sarif([as_json(warning(code, "Oh.")) for code in explanations()], str(tmp_path))["runs"]
    rules = run["tool"]["driver"]["rules"]
    assert [rules[one["ruleIndex"]]["id"] for one in run["results"]] == list(explanations())
    for rule in rules:
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024
        assert rule["help"]["text"] == explanations()[rule["id"]]


def test_of_too_many_results_the_errors_stay(tmp_path):
    many = [as_json(warning("broken-link", "Oh.", Span("a.md", 1)))] * 25_000
    [run] = sarif([*many, as_json(error("cycle", "Oh."))], str(tmp_path))["runs"]
    assert (len(run["results"]), run["results"][0]["ruleId"]) == (25_000, "cycle")


def test_fingerprints_differ_and_stay_as_lines_move_and_figures_change(project):
    body = "Start.\n\n{}[a](gone.md)\n\n[a](lost.md)\n\n" + "Some words. " * 9000
    before = fingerprints(project.skill("pdf-forms", GOOD, body.format("")))
    assert len(set(before)) == len(before) >= 3
    assert fingerprints(project.skill("pdf-forms", GOOD, body.format("More.\n\n" * 9))) == before


def test_a_finding_with_no_line_or_no_file_has_a_whole_region(project):
    project.write({"AGENTS.md": "Be kind.\n", ".claude/skills/notes.md": "Some notes.\n"})
    project.write({".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nBe brief.\n"})
    places = {one["ruleId"]: place(one) for one in results(project)}
    assert places["tool-lacks"] == ("AGENTS.md", [1, 1, 1, 9])
    assert places["never-loads"] == (".claude/skills/notes.md", [1, 1, 1, 12])


@pytest.mark.links
def test_links_are_followed_and_names_are_encoded(project):
    project.write({"共有/notes.md": "Notes.\n", ".claude/commands/a.md": "Go.\n"})
    (project.root / ".claude/skills").symlink_to("../共有")
    assert [place(one)[0] for one in results(project)] == ["%E5%85%B1%E6%9C%89/notes.md"]


def test_a_file_outside_the_repository_is_not_named(project):
    outside = as_json(warning("unreadable", "Oh.", Span("../beside.md", 3)))
    [run] = sarif([outside], str(project.write({"README.md": "Hello."}).root))["runs"]
    assert place(run["results"][0]) == ("README.md", [1, 1, 1, 7])


@pytest.mark.parametrize("format", ["sarif", "github"])
def test_a_message_that_quotes_a_secret_is_left_out(project, format):
    run = project.skill("pdf-forms", GOOD, f"[a]({TOKEN}.md)").run("check", "--format", format)
    assert "broken-link" in run.out
    assert TOKEN[4:12] not in run.text
