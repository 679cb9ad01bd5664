"""Branches, stashes, moves and the odd checkouts that git makes."""

import shutil

import pytest

from tests.support import Project, codes, skill_md

HAND = {".claude/skills/hand/SKILL.md": skill_md(), ".claude/skills/hand/run.py": "print(1)\n"}
HAND |= {".cursor/rules/r.mdc": "---\nglobs: '*.go'\n---\nA rule.\n"}


def clone(project, *settings):
    folder = project.root.with_name(f"{project.root.name}-clone")
    options = [word for setting in settings for word in ("-c", setting)]
    project.commit().git("clone", *options, ".", folder)
    return Project(folder)


def is_settled(project):
    """`--check` passes, and a build changes nothing that git sees."""
    assert project.run("build", "--check").status == 0, project.run("build", "--diff").text
    assert codes(project.build(), "warning") == []
    return project.git("status", "--porcelain").stdout == b""


def has_hand_written(project):
    return all(project.exists(path) and project.read(path) == text for path, text in HAND.items())


UNDOINGS = {
    "switch": [("add", "-A"), ("commit", "-m", "x"), ("checkout", "main")],
    "stash": [("stash", "-u")],
    "reset": [("reset", "--hard"), ("clean", "-fd")],
    "revert": [("add", "-A"), ("commit", "-m", "x"), ("revert", "--no-edit", "HEAD")],
}


@pytest.mark.parametrize("ignored", ["", ".agents/\n"])
@pytest.mark.parametrize("is_built", [True, False])
@pytest.mark.parametrize("undoing", UNDOINGS)
def test_an_import_that_is_undone_claims_nothing(project, undoing, is_built, ignored):
    project.skill("k").write({**HAND, ".gitignore": ignored}).build()
    project.commit().git("checkout", "-b", "try")
    assert project.run("import").status == 0
    if is_built:
        project.build()
    for command in UNDOINGS[undoing]:
        project.git(*command)
    project.build()
    assert project.run("clean").status == 0
    assert has_hand_written(project)


def test_a_claim_comes_back_with_its_source(project):
    project.skill("k").write(HAND).commit().run("import")
    project.git("stash", "-u")
    project.build()
    project.git("clean", "-fd")
    project.git("stash", "pop")
    project.build()
    assert "Generated" in project.read(".claude/skills/hand/SKILL.md")


def test_without_git_removing_a_new_source_gives_the_original_back(project):
    project.skill("k").write(HAND).run("import")
    for name in ("hand", "r"):
        shutil.rmtree(project.root / "skill-src" / name)
    project.build()
    assert has_hand_written(project)


def test_a_teammate_who_only_visited_the_branch_loses_nothing(project):
    project.skill("k").write(HAND).build()
    project.commit().git("checkout", "-b", "try")
    project.run("import")
    project.build()
    other = clone(project)
    other.build()
    other.git("checkout", "main")
    assert is_settled(other) and has_hand_written(other)


@pytest.mark.parametrize("is_committed", [True, False])
def test_outputs_move_with_their_package(project, is_committed):
    project.write({"skillc.yaml": "packages: [p/*]"}).skill("r")
    project.write({f"p/a/skill-src/{name}/SKILL.md": skill_md() for name in "xy"}).build()
    if is_committed:
        project = clone(project)
    (project.root / "p/a").rename(project.root / "p/b")
    shutil.rmtree(project.root / "p/b/skill-src/y")
    assert codes(project.write({"p/b/skill-src/x/SKILL.md": skill_md(body="New.")}).build()) == []
    assert list(project.tree("p/b/.claude/skills")) == ["x/SKILL.md"]
    assert "New." in project.read("p/b/.claude/skills/x/SKILL.md")


def test_the_users_outputs_move_with_their_project_but_not_to_its_copy(project, home, tmp_path):
    project.write({"skillc.yaml": "targets: [codex]"}).skill("a").skill("b")
    project.skill("rule", activation="always").build("--user")
    copy = Project(shutil.copytree(project.root, tmp_path / "copy"))
    assert copy.skill("a", body="Copied.").refused("--user") == ["foreign-file"]
    moved = Project(project.root.rename(tmp_path / "moved"))
    shutil.rmtree(moved.root / "skill-src/b")
    moved.skill("a", body="Moved.").build("--user")
    assert list(home.tree(".agents/skills")) == ["a/SKILL.md"]
    assert home.read(".codex/AGENTS.md").count("skillc:begin") == 1
    assert moved.run("clean", "--user").status == 0 and home.tree() == {}


@pytest.mark.links
def test_links_that_were_checked_out_as_text(project):
    project.skill("a").skill("rule", activation="always")
    project.write({"AGENTS.md": "Ours.\n", "docs/guide": "Guide.\n", "more/b/SKILL.md": skill_md()})
    (project.root / ".claude").mkdir()
    links = {"CLAUDE.md": "AGENTS.md", ".claude/skills": "../.agents/skills"}
    links |= {"skill-src/a/guide.txt": "../../docs/guide", "skill-src/b.v2": "../more/b"}
    for link, target in links.items():
        (project.root / link).symlink_to(target)
    project.build()
    other = clone(project, "core.symlinks=false")
    assert is_settled(other)
    other.skill("rule", body="New.", activation="always").build()
    assert other.read("CLAUDE.md") == "AGENTS.md" and "New." in other.read("AGENTS.md")


@pytest.mark.modes
@pytest.mark.parametrize("bits", [0o644, 0o755])
def test_the_executable_bit_comes_from_git_where_the_disk_has_none(project, bits):
    project.skill("a").write({"skill-src/a/run.sh": "#!/bin/sh\n", "skill-src/a/x.txt": ""})
    (project.root / "skill-src/a/run.sh").chmod(0o755)
    project.build()
    other = clone(project)
    other.git("config", "core.fileMode", "false")
    for path in other.tree():
        if bits == 0o755 or path.startswith("skill-src"):
            (other.root / path).chmod(bits)
    assert is_settled(other) and other.build()["changes"] == []
    other.git("update-index", "--chmod=-x", ".claude/skills/a/run.sh")
    shutil.rmtree(other.root / ".skillc/cache")
    assert codes(other.build()) == ["mode-in-git"]


def test_a_crlf_clone_with_a_library(project, tmp_path):
    files = {"skills/a/SKILL.md": skill_md(), "skills/a/run.sh": "one\ntwo\n"}
    Project(tmp_path / "library").write(files).commit()
    assert project.skill("own").run("add", "../library").status == 0
    project.build()
    other = clone(project, "core.autocrlf=true")
    assert other.run("update", "--locked").status == 0
    assert is_settled(other) and other.build()["changes"] == []


@pytest.mark.parametrize("ignored", [".agents/", ".claude/", ".skillc/", ".*/"])
def test_some_outputs_committed_and_others_ignored(project, ignored):
    project.write({".gitignore": ignored, "skillc.yaml": "targets: [claude, codex, gemini, aider]"})
    project.skill("a").skill("b").skill("rule", activation="always").git("init")
    project.build()
    other = clone(project)
    assert is_settled(other)
    shutil.rmtree(other.root / ".skillc")
    shutil.rmtree(other.root / "skill-src/b")
    assert codes(other.skill("a", body="New.").build()) == []
    assert not other.exists(".claude/skills/b")
    assert other.run("clean").status == 0
    assert not [
        path for path in other.tree() if not path.startswith(("skill-src", "skillc.y", ".git"))
    ]


def test_a_clone_with_no_committed_output_has_drift(project):
    project.skill("a").write({".gitignore": ".*/\n"}).build()
    assert clone(project).run("build", "--check").status == 1


def test_a_clean_merge_of_one_skill(project):
    lines = [f"Line {number}." for number in range(20)]
    project.skill("a", body="\n\n".join(lines)).build()
    project.commit().git("branch", "side")
    for number, then in ((0, "side"), (19, "main")):
        changed = [*lines[:number], "Changed.", *lines[number + 1 :]]
        project.skill("a", body="\n\n".join(changed)).build()
        project.commit().git("checkout", then)
    project.git("merge", "side")
    other = clone(project)
    assert is_settled(project)
    path = ".claude/skills/a/SKILL.md"
    project.write({".git/info/attributes": "*.md filter=mark\n"})
    project.git("config", "filter.mark.clean", "touch filtered; cat")
    edited = project.read(path).replace("Line 9", "Mine 9")
    assert project.write({path: edited}).refused() == ["edited-output"]
    report = other.skill("a", body="New.").build()
    assert (codes(report), report["backups"]) == ([], [])


@pytest.mark.parametrize("undoing", ["switch", "stash", "reset"])
def test_an_import_by_the_first_release_lapses_too(project, undoing):
    """That release kept its claims in the journal."""
    project.skill("k").write(HAND).build()
    project.commit().git("checkout", "-b", "try")
    project.run("import")
    (project.root / ".skillc/claims").rename(project.root / ".skillc/journal")
    for command in UNDOINGS[undoing]:
        project.git(*command)
    project.build()
    assert has_hand_written(project)


def test_a_clone_without_its_submodule_keeps_the_outputs(project):
    Project(project.root / "skill-src/vendor").write({"a/SKILL.md": skill_md()}).commit()
    project.skill("own").build()
    other = clone(project)
    assert other.refused() == ["missing-sources"]
    other.git("rm", "skill-src/vendor", "--cached")
    assert ".claude/skills/a/SKILL.md" in other.build()["removed"]


def test_a_sparse_checkout_gives_up_nothing(project):
    project.write({"skillc.yaml": "packages: [p/*]"}).skill("a").skill("b")
    project.write({f"p/{name}/skill-src/{name}/SKILL.md": skill_md() for name in "xy"}).build()
    other = clone(project)
    other.git("sparse-checkout", "set", ".agents", ".claude", "skill-src", "p/x")
    assert is_settled(other)
    other.skill("a", body="New.").build()
    assert "p/y/.claude/skills/y/SKILL.md" in other.read(".agents/.skillc/owned")
    other.commit().git("sparse-checkout", "set", ".agents", ".claude", "skill-src/a", "p/x")
    assert other.refused() == ["missing-sources"]


def test_a_partial_clone_fetches_nothing(project, tmp_path):
    path = ".claude/skills/a/SKILL.md"
    project.skill("a").build()
    project.write({path: project.read(path) + "Mine.\n"}).commit().skill("a", body="New.").commit()
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--filter=blob:none", project.root.as_uri(), tmp_path / "partial")
    other = Project(tmp_path / "partial")
    objects = other.tree(".git/objects")
    assert other.refused() == ["edited-output"]
    assert other.tree(".git/objects") == objects
