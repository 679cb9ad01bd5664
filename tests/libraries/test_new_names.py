"""`as`: skills of one name, and two versions side by side."""

import pytest

from tests.libraries.helpers import built, clone, done, failed, pins
from tests.support import Project, skill_md


def text(project, name):
    return project.read(f".claude/skills/{name}/SKILL.md")


def test_siblings_follow_a_renamed_skill_and_commands_know_it(project, team, tmp_path):
    links = "[a](../../data/charts/SKILL.md) [b](../charts/kinds.md)"
    team.write(
        {
            "data/charts/SKILL.md": skill_md(name="charts", version="1.0", body="Theirs."),
            "data/charts/kinds.md": "Bars.",
            "text/report/SKILL.md": skill_md(requires='["charts >=1"]', body=links),
            "text/other/SKILL.md": skill_md(),
        }
    ).commit()
    done(project.skill("charts", body="Ours."), "add", "../team", "--as", "charts=acme-charts")
    assert built(project) == ["acme-charts", "charts", "other", "report"]
    assert "name: acme-charts\n" in text(project, "acme-charts")
    report = text(project, "report")
    assert "[a](../acme-charts/SKILL.md) [b](../acme-charts/kinds.md)" in report
    assert "../charts" not in report
    team.write({"data/charts/kinds.md": "Pies."}).commit()
    [change] = done(project, "update", "acme-charts")["libraries"][0]["skills"]
    assert (change["name"], change["change"]) == ("acme-charts", "changed")
    fresh = clone(project, tmp_path / "fresh")
    done(fresh, "update", "--locked")
    done(fresh, "add", "../team", "--as", "charts=plots")
    assert built(fresh) == ["charts", "other", "plots", "report"]
    assert "../plots/kinds.md" in text(fresh, "report")
    done(project, "remove", "report")
    assert pins(project)[0]["asked"] == ["charts", "other"]
    done(project, "remove", "acme-charts")
    assert "as:" not in project.read("skillc.yaml")
    assert built(project) == ["charts", "other"]


def test_two_libraries_with_one_name(project, library, tmp_path):
    Project(tmp_path / "other").skill("style", body="Theirs.").commit()
    done(project, "add", "../team", "style")
    assert failed(project, "add", "../other", "style") == ["duplicate-name"]
    done(project, "add", "../other", "style", "--as", "their-style")
    assert built(project) == ["style", "their-style"]
    assert "Theirs." in text(project, "their-style")


def test_two_skills_of_one_name_in_one_library(project, team):
    for plugin in "ab":
        team.write({f"{plugin}/charts/SKILL.md": skill_md(body=f"Of {plugin}.")})
        team.write({f"{plugin}/use-{plugin}/SKILL.md": skill_md(requires="[charts]")})
    team.commit()
    assert "`b/charts`: another skill has the name" in project.run("add", "../team").text
    assert done(project, "add", "../team", "--as", "b/charts=b-charts")["diagnostics"] == []
    assert built(project) == ["b-charts", "charts", "use-a", "use-b"]
    assert "Of b." in text(project, "b-charts")
    assert "b-charts" in text(project, "use-b")
    assert "b-charts" not in text(project, "use-a")
    done(project, "remove", "use-b", "b-charts")
    assert built(project) == ["charts", "use-a"]


@pytest.mark.parametrize(("gone", "left"), [("charts", "charts-v1"), ("charts-v1", "charts")])
def test_two_versions_side_by_side(project, team, gone, left):
    team.skill("charts", body="Old.").commit().git("tag", "v1")
    team.skill("charts", body="New.").commit()
    done(project, "add", "../team", "charts")
    done(project, "add", "../team", "charts", "--ref", "v1", "--as", "charts-v1")
    done(project, "update", "--check")
    assert built(project) == ["charts", "charts-v1"]
    assert "New." in text(project, "charts")
    assert "Old." in text(project, "charts-v1")
    before = text(project, left)
    done(project, "remove", gone)
    assert built(project) == [left]
    assert text(project, left) == before
    assert len(list(project.root.glob(".skillc/libraries/*/team"))) == 1
    done(project, "update", "--check")


@pytest.mark.parametrize(
    ("pair", "code"),
    [
        ("stile=x", "unknown-skill"),
        ("no/where=x", "unknown-skill"),
        ("style=../x", "bad-name"),
        ("style=review", "duplicate-name"),
        ("style=x,review=x", "duplicate-name"),
    ],
)
def test_a_bad_new_name_changes_nothing(project, library, pair, code):
    assert failed(project, "add", "../team", "--as", pair) == [code]


def test_a_new_name_is_no_consent_to_hooks(project, team):
    hooks = "{Stop: [{hooks: [{type: command, command: 'true'}]}]}"
    team.skill("plain").skill("guarded", hooks=hooks).commit()
    done(project, "add", "../team", "--as", "guarded=ours")
    assert built(project) == ["plain"]
    done(project, "add", "../team", "guarded")
    assert built(project) == ["ours", "plain"]
