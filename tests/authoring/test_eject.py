import os
import random
import shutil
import stat
import tempfile
from pathlib import Path

import pytest

from skillc.backends.registry import Registry
from skillc.fs import transaction
from skillc.fs.disk import Disk
from skillc.markdown import relative_links
from skillc.view.comparing import compare
from skillc.view.tree import NativeTree
from tests.support import SIXTEEN, Project, codes, skill_md


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))


def eject(project, *args):
    run = project.run("eject", "--json", *args)
    assert run.status == 0, run.text
    return run.json


def refused(project):
    before = project.tree()
    run = project.run("eject", "--json")
    assert (run.status, project.tree()) == (1, before)
    return codes(run.json, "error")


def kept(report):
    return {one["path"]: one["reason"] for one in report["kept"]}


def traces(project):
    found = [path for path, data in project.tree().items() if "skillc" in f"{path} {data}".lower()]
    return found + [".skillc"] * project.exists(".skillc")


def broken_links(project):
    found = []
    for path, data in project.tree().items():
        for link in relative_links(data.decode()) if path.endswith((".md", ".mdc")) else ():
            if not (project.root / path).parent.joinpath(link.path).exists():
                found.append((path, link.path))
    return found


def for_claude(project, more=""):
    return project.write({"skillc.yaml": f"targets: [claude]\n{more}"})


def random_project(project, chance):
    names = SIXTEEN.strip("[]").split(", ")
    targets = names if chance.random() < 0.5 else chance.sample(names, chance.randint(1, 4))
    inline = chance.choice(["true", "false"])
    config = f"targets: {targets}\npackages: [apps/*]\nindex: {{inline: {inline}}}\n"
    project.write({"skillc.yaml": config})
    for path in chance.sample(["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".clinerules/a.md"], 2):
        project.write(
            {path: f"# {path}\n\nBy hand.\n".replace("\n", chance.choice(["\n", "\r\n"]))}
        )
    for number in range(chance.randint(3, 7)):
        folder = chance.choice(["", "", "apps/web/"]) * (number > 0) + f"skill-src/s{number}"
        keys = chance.choice(
            [{}, {"activation": "always"}, {"activation": "manual"}, {"globs": "a/**"}]
        )
        body = chance.choice(
            [f"Do {number}.", f"Run !{{x}} {number}.", f"# H\n\n```\n{number}\n```"]
        )
        if number and chance.random() < 0.4:
            keys = {**keys, "requires": "[s0]"}
        if chance.random() < 0.4:
            body += "\n\nSee [the notes](notes/more.md)."
            project.write({f"{folder}/notes/more.md": "More.\n"})
        project.write({f"{folder}/SKILL.md": skill_md(f"Use for case {number}.", body, **keys)})
    return project


@pytest.mark.parametrize("seed", range(16))
def test_every_tool_sees_the_same_and_no_trace_is_left(project, tmp_path, seed):
    chance = random.Random(seed)
    random_project(project, chance)
    if seed % 2:
        project.build()
        project.skill("late", activation=chance.choice(["auto", "always"]))
    shutil.copytree(project.root, tmp_path / "built")
    built = Project(tmp_path / "built")
    built.build()
    assert kept(eject(project)) == {}
    registry = Registry({})
    tools = [registry.find(name) for name in SIXTEEN.strip("[]").split(", ")]
    before, after = (
        NativeTree(Disk(str(one.root)), registry, tools, ["", "apps/web"])
        for one in (built, project)
    )
    comparisons = compare(before, after)
    assert [one.changes for one in comparisons] == [[]] * 16
    assert any(one.after.items for one in comparisons)
    assert (traces(project), broken_links(project)) == ([], [])
    assert list(project.root.rglob("skill-src")) == []


def test_what_it_prints_and_leaves(project, snapshot):
    project.write({"skillc.yaml": "targets: [claude, cline, codex]\ndisable: [old]\n"})
    project.skill("review").skill("old").skill("style", body="Be plain.", activation="always")
    project.write({"AGENTS.md": "# Ours\n", "Makefile": "all:\n\tskillc build\n"}).build()
    before = project.commit().tree()
    dry = project.run("eject", "--dry-run")
    assert project.tree() == before
    done = project.run("eject").text.partition("the old files are in")[0]
    assert (dry.text, done, project.tree()) == snapshot


def test_a_dry_run_reports_what_an_eject_does(project):
    dry = eject(project.skill("review"), "--dry-run")
    assert (dry["applied"], project.exists(".skillc")) == (False, False)
    assert eject(project) | {"applied": False, "copies": None} == dry


def test_the_copies_bring_the_project_back(project):
    project.skill("review").skill("style", activation="always").build()
    project.write({".skillc/backups/1/notes.md": "Old.\n"})
    before = project.commit().tree()
    copies = Path(eject(project)["copies"])
    assert copies.parent == project.root / ".git"
    assert (copies / ".skillc/backups/1/notes.md").read_text() == "Old.\n"
    shutil.copytree(copies, project.root, dirs_exist_ok=True)
    assert project.tree() == before
    assert project.build()["written"] == []


def test_without_git_the_copies_go_to_a_temporary_folder(project, tmp_path):
    copies = Path(eject(project.skill("review"))["copies"])
    assert copies.parent == tmp_path
    assert (copies / "skill-src/review/SKILL.md").read_text() == skill_md()


def test_a_new_project_leaves_nothing(project):
    assert project.run("init", "-t", SIXTEEN.strip("[]")).status == 0
    project.build()
    eject(project.commit())
    assert sorted(os.listdir(project.root)) == [".git"]


def test_the_starter_stays_once_it_is_changed_or_needed(project, tmp_path):
    other = Project(tmp_path / "other")
    for one in (project, other):
        one.run("init", "-t", "claude")
    source = "skill-src/edit-skills/SKILL.md"
    project.write({source: project.read(source) + "\nAsk Kim first.\n"})
    other.skill("review", requires="[edit-skills]")
    for one in (project, other):
        assert [m["path"] for m in eject(one)["mentions"]] == [
            ".claude/skills/edit-skills/SKILL.md"
        ]


def test_errors_stop_it(project):
    assert refused(project) == ["no-project"]
    assert refused(for_claude(project).skill("review", requires="[missing]")) == ["unknown-skill"]
    project.skill("review").write({".claude/skills/review/SKILL.md": "Mine.\n"})
    assert refused(project) == ["foreign-file"]


def test_edited_outputs_stay_as_edited(project):
    project.write({"skillc.yaml": "targets: [claude, codex]\n"})
    project.skill("review").skill("lint").skill("style", activation="always").build()
    edited = [".claude/skills/lint/SKILL.md", ".claude/skills/review/SKILL.md", "AGENTS.md"]
    for path in edited:
        project.write({path: project.read(path).replace("Do the work.", "Do it my way.")})
    report = eject(project.skill("review", body="Do it anew."))
    assert report["edited"] == edited
    assert all("Do it my way." in project.read(path) for path in edited)
    assert "Do it anew." in project.read(".agents/skills/review/SKILL.md")
    reason = "`review` has changed since .claude/skills/review/SKILL.md was edited by hand"
    assert (kept(report), traces(project)) == ({"skill-src/review": reason}, [])


def test_sources_that_are_in_no_output_stay(project):
    for_claude(project, "disable: [old]\n").skill("review", include="[../parts/a.md]")
    project.skill("other", targets="[codex]", body="See [it](../used/SKILL.md).").skill("used")
    hint = "# yaml-language-server: $schema=../.skillc-schemas/skill.json\n"
    project.write(
        {
            "skill-src/old.yaml": f"{hint}description: Use never.\ninclude: [parts/b.md]\n",
            "skill-src/parts/a.md": "One.\n",
            "skill-src/parts/b.md": "Two.\n",
            "skill-src/drafts/idea.txt": "Later.\n",
        }
    )
    assert kept(eject(project)) == {
        "skill-src/drafts": "no output holds it",
        "skill-src/old.yaml": "`old` is disabled, or is built for no tool",
        "skill-src/other": "`other` is disabled, or is built for no tool",
        "skill-src/parts/b.md": "a source that stays includes it",
        "skill-src/used": "skill-src/other/SKILL.md refers to it",
    }
    left = ["drafts/idea.txt", "old.yaml", "other/SKILL.md", "parts/b.md", "used/SKILL.md"]
    assert (sorted(project.tree("skill-src")), traces(project)) == (left, [])


def test_what_an_output_or_a_persons_text_leads_to_stays(project):
    for_claude(project).skill(
        "review", body="Read [this](../guide.md). Run `skill-src/lint/go.sh`."
    )
    project.skill("lint").write({"skill-src/lint/go.sh": "", "skill-src/guide.md": "Guide.\n"})
    project.write({"CLAUDE.md": "The skills are in `.agents/skills-index.md`.\n"})
    assert kept(eject(project)) == {
        ".agents/skills-index.md": "CLAUDE.md refers to it",
        "skill-src/guide.md": ".claude/skills/review/SKILL.md refers to it",
        "skill-src/lint": ".claude/skills/review/SKILL.md refers to it",
    }
    assert (project.exists("skill-src/lint/go.sh"), broken_links(project)) == (True, [])


def test_a_source_stays_if_git_would_have_no_other_copy(project):
    for_claude(project).skill("review").skill("style", activation="always")
    report = eject(project.write({".gitignore": ".claude/skills\n"}).commit())
    reason = "`review` would be left only in files that git ignores"
    assert kept(report) == {"skill-src/review": reason}
    assert report["ignored"] == [".claude/skills/review/SKILL.md"]


def test_an_ignored_file_among_the_sources_stays_ignored(project):
    secret = {"skill-src/review/.gitignore": "token\n", "skill-src/review/token": "x"}
    report = eject(for_claude(project).skill("review").write(secret).commit())
    assert sorted(kept(report)) == sorted(secret)
    assert b"token" not in project.git("status", "--porcelain", "-uall").stdout


@pytest.mark.links
def test_links_among_the_sources_go_and_their_targets_stay(project):
    for_claude(project).skill("review").write({"vendor/lint/SKILL.md": skill_md()})
    (project.root / "skill-src/lint").symlink_to("../vendor/lint")
    (project.root / "skill-src").rename(project.root / "shared")
    (project.root / "skill-src").symlink_to("shared")
    assert kept(eject(project)) == {}
    assert sorted(os.listdir(project.root)) == [".claude", "vendor"]
    assert project.exists("vendor/lint/SKILL.md")


@pytest.mark.links
def test_a_source_that_a_tool_reads_through_a_link_stays(project):
    for_claude(project).skill("review", name="review").skill("lint")
    (project.root / ".kiro/skills").mkdir(parents=True)
    (project.root / ".kiro/skills/review").symlink_to("../../skill-src/review")
    assert kept(eject(project)) == {"skill-src/review": "Kiro reads it"}


def test_it_refuses_if_a_tool_would_lose_anything(project):
    for_claude(project).skill("review").write({"CLAUDE.md": "See @skillc.yaml\n"})
    assert refused(project) == ["eject-changes-view"]


def test_a_submodules_sources_are_left_alone(project):
    for_claude(project).commit()
    Project(project.root / "skill-src/team").write({"review/SKILL.md": skill_md()}).commit()
    assert kept(eject(project)) == {"skill-src/team": "it belongs to another repository"}
    assert project.exists("skill-src/team/review/SKILL.md")


def test_what_outputs_link_to_in_a_library_is_copied(project, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    team = Project(tmp_path / "team").skill("review", body="Read [this](../../docs/tone.md).")
    team.write({"docs/tone.md": "Be kind.\n"}).commit()
    project.write({"skillc.yaml": "targets: [claude, gemini]\n"}).skill("own")
    assert project.run("add", "../team").status == 0
    assert "unshipped-link" in codes(project.build())
    [copy] = eject(project)["from_libraries"]
    assert project.read(copy) == "Be kind.\n"
    assert (traces(project), broken_links(project)) == ([], [])


def test_settings_stay_and_the_index_rule_is_renamed(project):
    project.write(
        {"skillc.yaml": "targets: [aider, cline]\n", ".clinerules/skills-index.md": "Mine.\n"}
    )
    project.skill("review").build()
    settings = project.read(".aider.conf.yml")
    renamed = {"from": ".clinerules/skillc-index.md", "to": ".clinerules/skills2-index.md"}
    assert eject(project)["renamed"] == [renamed]
    assert project.read(".aider.conf.yml") == settings
    assert project.read(".clinerules/skills-index.md") == "Mine.\n"


def test_a_projects_own_descriptors_and_packages_go(project):
    descriptor = "title: Mine\nproject: {skills: [.mine/skills]}\n"
    project.write({"skillc-targets/tools/mine.yaml": descriptor, "web/skillc.yaml": "locale: en\n"})
    project.write({"skillc.yaml": "targets: [mine]\npackages: [web]\n"}).skill("review")
    assert eject(project)["targets"] == ["mine"]
    assert (traces(project), project.exists(".mine/skills/review/SKILL.md")) == ([], True)


def test_mentions_are_listed_from_the_whole_repository(project):
    inner = for_claude(Project(project.root / "agent")).skill("go", body="Call `skillc run go`.")
    project.write(
        {".github/ci.yml": "steps:\n- run: skillc check\n", "a.ts": "SkillCard\n"}
    ).commit()
    assert eject(inner)["mentions"] == [
        {"path": "../.github/ci.yml", "line": 2},
        {"path": ".claude/skills/go/SKILL.md", "line": 6},
    ]


@pytest.mark.modes
def test_modes_are_kept_without_an_earlier_build(project):
    for_claude(project).skill("review").write({"skill-src/review/go.sh": "echo\n"})
    (project.root / "skill-src/review/go.sh").chmod(0o755)
    (project.root / "skill-src/review/SKILL.md").chmod(0o600)
    eject(project)
    folder = project.root / ".claude/skills/review"
    assert stat.S_IMODE((folder / "SKILL.md").stat().st_mode) == 0o600
    assert os.access(folder / "go.sh", os.X_OK)


def test_a_failure_halfway_changes_nothing(project, monkeypatch):
    project.skill("review").build()
    project.commit().skill("late")

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(transaction.Transaction, "_remove", fail)
    assert len(refused(project)) == 1
    assert list((project.root / ".git").glob("skillc-*")) == []


@pytest.mark.parametrize("is_built", [True, False])
def test_sources_in_place_are_never_touched(project, is_built):
    originals = {
        "AGENTS.md": "Run the tests.\r\n",
        "web/AGENTS.md": "Type it all.\n",
        ".agents/skills/review/SKILL.md": skill_md(name="review", body="Run `go.sh`."),
        ".agents/skills/review/go.sh": "echo\n",
        ".claude/commands/web/go.md": "Go.\n",
        ".cursor/rules/ts.mdc": "---\nglobs: *.ts\n---\nUse types.\n",
    }
    project.write(originals).commit()
    assert project.run("init", "-t", "claude,codex,cursor,gemini").status == 0
    if is_built:
        project.build()
    project.commit()
    assert kept(eject(project)) == {}
    assert {path: project.read(path) for path in originals} == originals
    assert (project.read(".claude/skills/review/go.sh"), traces(project)) == ("echo\n", [])
    assert project.run("diff", "--exit-code").status == 0
