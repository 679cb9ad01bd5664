"""`skillc test --against`, `--without`, and rubrics."""

import json
import re

import pytest

from tests.live.model import completion, statuses
from tests.support import Project, codes, skill_md

SOURCE = "skill-src/notes/SKILL.md"


def edit(project, old, new, path=SOURCE):
    project.write({path: project.read(path).replace(old, new, 1)})


def verdicts(run, tier):
    return [one["verdict"] for one in run.json["comparisons"] if one["tier"] == tier]


def against(project, *options):
    return project.run("test", "--against", "HEAD", *options)


def test_todays_tests_are_put_to_both_versions(project, snapshot):
    project.skill("notes", "Use for release notes.", "Group the changes.")
    project.commit()
    tests = "[{prompt: update the changelog}, {prompt: release day}, {contains: [Group, Sort]}]"
    project.skill("notes", "Use for a changelog.", "Sort. Group the changes.", tests=tests)
    project.skill("fresh", "Use for cooking pasta.", tests="[{prompt: cook pasta}]")
    run = against(project, "--junit", "out.xml")
    assert run.status == 1
    assert run.out[run.out.index("HEAD -> now") :] == snapshot
    assert '<testsuite name="offline-against" tests="5" failures="1"' in project.read("out.xml")


def test_a_renamed_skill_is_followed(live, project):
    project.commit()
    project.git("mv", "skill-src/notes", "skill-src/news")
    run = against(project, "--json")
    assert verdicts(run, "offline") == ["same", "same"]
    assert "it was `notes`" in run.out


def test_a_library_is_read_as_the_commit_pinned_it(project, tmp_path):
    team = Project(tmp_path / "team")
    team.skill("food", "Use for dinner.", tests="[{prompt: cook pasta}]").commit()
    project.skill("own")
    assert project.run("add", "../team").status == 0
    project.commit()
    assert against(project).err == ""
    team.skill("food", "Use for pasta.", tests="[{prompt: cook pasta}]").commit()
    project.run("update")
    before = project.tree(), project.tree(".skillc/libraries")
    run = against(project, "--json")
    assert (verdicts(run, "offline"), "fetching" in run.err) == (["better"], True)
    assert (project.tree(), project.tree(".skillc/libraries")) == before


@pytest.mark.parametrize("folder", [".claude/skills", "skills"])
def test_a_commit_from_before_skillc(project, folder):
    path, evals = f"{folder}/food/SKILL.md", '{"evals": [{"prompt": "cook pasta"}]}'
    project.write({path: skill_md("Use for dinner.", name="food")})
    project.commit().run("init")
    if folder == "skills":
        project.write({"skillc.yaml": "sources: [skills]\n"})
    project.write({f"{folder}/food/evals/evals.json": evals})
    edit(project, "dinner", "pasta", path)
    assert verdicts(against(project, "--json"), "offline") == ["better"]


def test_a_packages_skill(project):
    text = skill_md("Use for dinner.", "Boil.", tests="[{contains: Boil}]")
    path = "apps/web/skill-src/food/SKILL.md"
    project.skill("own").write({"skillc.yaml": "packages: [apps/*]\n", path: text})
    project.commit()
    edit(project, "Boil.", "Fry.", path)
    [found] = against(project, "--json").json["comparisons"]
    assert (found["skill"], found["verdict"]) == ("apps/web/food", "worse")
    edit(project.commit(), "Fry.", "Boil.", path)
    assert verdicts(against(project, "--json"), "offline") == ["better"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [(SOURCE, ["ref-not-compiled", "nothing-ran"]), ("skillc.yaml", ["ref-not-compiled"])],
)
def test_a_commit_with_errors(live, project, path, expected):
    project.write({"skillc.yaml": "targets: [claude]\n"})
    sound = project.read(path)
    project.write({path: "---\ndescription: [\n---\n"})
    project.commit()
    project.write({path: sound})
    run = against(project, "--json")
    assert (run.status, sorted(codes(run.json))) == (1, sorted(expected))


def test_an_unknown_commit_is_refused_before_any_request(live, model, project):
    project.commit()
    assert (codes(live("--against", "nowhere").json), model.seen) == (["no-commit"], [])


def test_an_edit_that_hurts(live, model, project):
    project.commit()
    edit(project, "Group the changes.", "Be brief.")
    few = live("--against", "HEAD")
    assert verdicts(few, "live") == ["same", "no evidence", "same", "no evidence"]
    assert few.json["live"]["requests"] == len(model.seen) == 12
    many = live("--against", "HEAD", "--runs", "8")
    assert (many.status, verdicts(many, "live")) == (1, ["same", "worse", "same", "no evidence"])


def test_with_and_without(project, model, snapshot):
    tests = json.dumps([{"prompt": f"release {n}", "answer_contains": "Added"} for n in range(5)])
    project.skill("notes", "Use for release notes.", "Group the changes.", tests=tests)
    usual = model.usual
    model.usual = lambda body: completion(
        usual(body), usage=(140, 30) if "Group" in str(body) else (20, 50)
    )
    run = project.run("test", "--live", "--endpoint", model.url, "--model", "m", "--without")
    assert run.status == 0
    assert run.out[run.out.index("without the skill") :] == snapshot


def test_among_many_skills_each_needs_more_prompts(project, model):
    for name in ("notes", "news", "log"):
        tests = [{"prompt": f"{name} {n}", "answer_contains": "Added"} for n in range(5)]
        project.skill(name, f"Use for {name}.", "Group the changes.", tests=json.dumps(tests))
    where = ["--endpoint", model.url, "--model", "m", "--runs", "1"]
    run = project.run("test", "--live", *where, "--without", "--json")
    assert set(verdicts(run, "live")) == {"no evidence"}
    assert run.json["comparisons"][-1]["detail"] == "5 prompts, too few"


def test_a_failure_of_the_other_side_is_no_verdict(live, model):
    model.script = ["notes", "Added", (400, {}, "no")]
    run = live("--without", "--runs", "1")
    assert (run.status, verdicts(run, "live")) == (1, ["failed"])


@pytest.fixture
def graded(live, model, project):
    """The grader finds the first statement in an answer with a heading, and never the second."""
    tests = "[{prompt: write release notes, rubric: [It has a heading, It is short]}]"
    project.skill("notes", "Use for release notes.", "Group the changes.", tests=tests)
    usual = model.usual

    def reply(body):
        user = body["messages"][1]["content"]
        if label := re.search(r"grades-\w+", user):
            return f"```json\n{json.dumps({label[0]: ['##' in user, False]})}\n```"
        return usual(body)

    model.usual = reply
    return live


def test_the_grader_is_blind(graded, model):
    run = graded("--without", "--grader", "judge", "--runs", "6")
    assert statuses(run) == ["pass", "pass", "fail"]
    assert verdicts(run, "live") == ["better", "no evidence", "no evidence"]
    assert run.json["live"]["requests"] == len(model.seen)
    grading = [json.dumps(body) for *_, body in model.seen if body["model"] == "judge"]
    assert (len(grading), len(set(grading))) == (12, 2)
    assert not re.search("skill|without|Group the", "".join(grading))


@pytest.mark.parametrize("grade", ["Looks fine.", '{"grades-00000000": [true, true]}'])
def test_an_unreadable_or_echoed_grade_is_not_scored(graded, model, grade):
    model.script = ["notes", f"x\nStatements:\n{grade}", grade]
    run = graded("--runs", "1")
    assert (run.status, statuses(run)) == (0, ["pass", "not run", "not run"])
    assert model.seen[-1][2]["messages"][1]["content"].count("\nStatements:") == 1


@pytest.mark.parametrize(
    "rubric",
    [{"expectations": ["Heading", "Short"]}, {"assertions": [{"text": "Heading"}, "Short"]}],
)
def test_skill_creators_assertions_are_a_rubric(graded, project, rubric):
    project.skill("notes", "Use for release notes.", "Group the changes.")
    evals = {"skill_name": "notes", "evals": [{"id": 1, "prompt": "release notes", **rubric}]}
    project.write({"skill-src/notes/evals/evals.json": json.dumps(evals)})
    run = graded("--runs", "1")
    assert (run.status, statuses(run)) == (0, ["pass", "pass", "warn"])
    assert 'meets "Heading" for "release notes"' in run.json["live"]["rates"]["notes"]


def test_an_evals_input_files_come_only_from_its_skill(graded, model, project):
    files = ["evals/files/log.txt", "../../private.txt", "evals/files/x.pdf"]
    evals = {"evals": [{"prompt": "sum up", "files": files, "expectations": ["A", "B"]}]}
    folder = "skill-src/notes/evals"
    project.write({f"{folder}/evals.json": json.dumps(evals), "private.txt": "hidden text"})
    project.write({f"{folder}/files/log.txt": "fixed a crash", f"{folder}/files/x.pdf": b"\xff\0"})
    graded("--runs", "1")
    asked = model.seen[-2][2]["messages"][1]["content"]
    assert "fixed a crash" in asked
    assert asked.count("cannot be shown") == 2
