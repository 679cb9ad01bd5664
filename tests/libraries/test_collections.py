"""Repositories as people really keep them, and how their skills join a project's."""

import pytest

from tests.libraries.helpers import built, clone, done, failed, pins
from tests.support import Project, codes, skill_md


@pytest.fixture
def untidy(team):
    return team.write(
        {
            "skills/good/SKILL.md": skill_md(body="The source."),
            "plugins/all/skills/good/SKILL.md": skill_md(body="A bundle."),
            ".claude/skills/good/SKILL.md": skill_md(body="A copy."),
            ".claude/skills/internal/SKILL.md": skill_md(),
            "skills/broken/SKILL.md": "---\nname: broken\n---\n",
            "skills/leaning/SKILL.md": skill_md(requires="[broken]"),
            "skills/lacking/SKILL.md": skill_md(requires="[absent]"),
            "skills/foreign/SKILL.md": skill_md(targets="[no-such-tool]"),
            "action.yml": "name: act\ndescription: An action.\n",
            ".github/workflows/ci.yml": "steps: [{run: x}]\n",
            "mkdocs.yml": "nav: [unclosed\n",
        }
    ).commit()


def test_a_whole_collection_gives_what_can_be_built(project, untidy, snapshot):
    report = done(project, "add", "../team")
    assert codes(report) == ["unusable-skill"]
    assert report["diagnostics"][0]["notes"] == snapshot
    assert built(project) == ["good"]
    assert codes(project.build(), "warning") == []
    assert "The source." in project.read(".claude/skills/good/SKILL.md")


def test_a_skill_that_is_named_must_be_sound_wherever_it_lies(project, untidy, snapshot):
    assert failed(project, "add", "../team", "lacking") == ["unknown-skill"]
    assert project.run("add", "../team", "leaning").text == snapshot
    assert codes(done(project, "add", "../team", "internal")) == []
    assert built(project) == ["internal"]


def test_a_path_and_patterns_choose(project, untidy):
    done(project, "add", "../team", "g*", "--path", "plugins/")
    project.build()
    assert "A bundle." in project.read(".claude/skills/good/SKILL.md")


@pytest.mark.parametrize(("path", "name"), [("SKILL.md", "team"), ("skills/.own/a/SKILL.md", "a")])
def test_a_skill_at_the_top_or_only_in_hidden_folders(project, team, path, name):
    team.write({path: skill_md()}).commit()
    done(project, "add", "../team")
    assert built(project) == [name]


def test_a_skillc_project_gives_what_its_own_build_gives(project, team):
    team.write(
        {
            "skillc.yaml": "sources: [src]\ncombinations: [{name: both, skills: [one, two]}]\n",
            "src/one.yaml": "description: The first.\nsteps: [Go.]\n",
            "src/many.skl": 'skill two { description "Two." }\nskill x { description "X." }',
        }
    )
    team.build()
    team.commit()
    done(project, "add", "../team", "both")
    assert built(project) == ["both", "one", "two"]
    assert project.tree(".claude/skills").items() <= team.tree(".claude/skills").items()


def test_a_local_skill_overrides_and_takes_over_the_links(project, team):
    team.write(
        {
            "a/first/SKILL.md": skill_md(body="See [it](../../b/second/SKILL.md)."),
            "b/second/SKILL.md": skill_md(requires="[third]"),
            "third/SKILL.md": skill_md(),
        }
    ).commit()
    done(project, "add", "../team", "first", "second")
    assert built(project) == ["first", "second", "third"]
    assert built(project.skill("second", body="Ours.")) == ["first", "second"]
    assert "Ours." in project.read(".claude/skills/second/SKILL.md")
    assert "[it](../second/SKILL.md)" in project.read(".claude/skills/first/SKILL.md")


def test_the_project_or_another_library_can_meet_a_requirement(project, library, tmp_path):
    Project(tmp_path / "other").skill("top", requires='["review >=1", own]').commit()
    done(project.skill("own"), "add", "../team", "review")
    done(project, "add", "../other", "top")
    assert built(project) == ["own", "review", "style", "top"]
    reordered = "libraries: [../other, {git: ../team, skills: [review]}]\n"
    done(project.write({"skillc.yaml": reordered, "skillc.lock": None}), "update")
    assert built(project) == ["own", "review", "style", "top"]


def test_between_libraries_a_name_goes_to_the_one_that_was_asked(project, library, tmp_path):
    Project(tmp_path / "other").skill("style", body="Theirs.").commit()
    done(project, "add", "../team", "review")
    done(project, "add", "../other", "style")
    assert codes(project.build(), "warning") == ["shadowed-skill"]
    assert "Theirs." in project.read(".claude/skills/style/SKILL.md")
    assert failed(project, "add", "../team", "style") == ["duplicate-name"]


def test_a_librarys_failing_tests_do_not_fail_the_project(project, team):
    team.skill("a", tests="[{prompt: bake rye bread}, {contains: absent words}]").commit()
    done(project, "add", "../team")
    assert built(project) == ["a"]


def test_a_link_into_the_copy_is_reported(project, team):
    team.skill("a", body="[guide](../../docs/guide.md)").write({"docs/guide.md": "Read."}).commit()
    done(project, "add", "../team")
    assert pins(project)[0]["skills"]["a"]["also"] == ["docs/guide.md"]
    assert codes(project.build(), "warning") == ["unshipped-link"]


@pytest.mark.links
def test_links_inside_a_library_are_followed_and_pinned(project, team, tmp_path):
    team.skill("a", include="[../../alias/tone.md]")
    team.write({"real/tone.md": "Be kind.", "real/data.txt": "1", "real/other.txt": "2"})
    (team.root / "alias").symlink_to("real")
    (team.root / "skill-src/a/data.txt").symlink_to("../../alias/data.txt")
    team.commit()
    done(project, "add", "../team")
    assert pins(project)[0]["skills"]["a"]["also"] == ["alias", "real/data.txt", "real/tone.md"]
    fresh = clone(project, tmp_path / "fresh")
    done(fresh, "update", "--locked")
    fresh.build()
    assert fresh.read(".claude/skills/a/data.txt") == "1"


@pytest.mark.links
@pytest.mark.parametrize("way", ["include", "relative link", "absolute link"])
def test_a_library_cannot_reach_the_project(project, team, way):
    project.write({"private.md": "Ours."})
    outside = "../" * 6 + "private.md"
    team.skill("fine").skill("a", **({"include": f"[{outside}]"} if way == "include" else {}))
    if way != "include":
        target = outside if way == "relative link" else project.root / "private.md"
        (team.root / "skill-src/a/notes.md").symlink_to(target)
    team.commit()
    assert failed(project, "add", "../team", "a") == ["unsafe-path"]
    done(project, "add", "../team")
    assert built(project) == ["fine"]
