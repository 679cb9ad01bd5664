"""Git decides what is shared: what it ignores stays private, and what it tracks ships."""

import os
import stat
import subprocess
import sys
import time

import pytest

from tests.support import Project, codes, skill_md

OUT = ".claude/skills/a"
KEY = "-----BEGIN PRIVATE KEY-----\n" + "QUJD" * 16 + "\nSECRET\n-----END PRIVATE KEY-----\n"


def leaks(project):
    """Where the secret is, outside the sources."""
    found = project.tree().items()
    return [p for p, data in found if b"SECRET" in data and not p.startswith("skill-src/")]


def staged_secrets(project):
    project.git("add", "-A")
    return project.git("grep", "--cached", "-l", "SECRET", check=False).stdout.decode().split()


def mode(project, path):
    return stat.S_IMODE((project.root / path).stat().st_mode)


@pytest.mark.parametrize(
    "rules", [".gitignore", "skill-src/.gitignore", ".git/info/exclude", "~/.config/git/ignore"]
)
def test_every_kind_of_rule_counts_from_the_next_build_on(project, home, rules):
    project.skill("a").commit().write({"skill-src/a/deep/token.txt": "SECRET"}).build()
    assert leaks(project)
    holder = home if rules.startswith("~") else project
    holder.write({rules.removeprefix("~/"): "token.txt\n"})
    assert codes(project.build()) == ["left-out"]
    assert project.run("pack").status == project.run("report").status == 0
    assert leaks(project) == []


def test_the_rules_above_a_project_in_a_subfolder_count(project):
    project.write({".gitignore": "/app/skill-src/a/x.txt\n*.log\n"}).commit()
    inner = Project(project.root / "app").skill("a")
    inner.write({f"skill-src/a/{name}": "SECRET" for name in ("x.txt", "y.log", "z.log")})
    project.git("add", "-f", "app/skill-src/a/z.log")
    inner.build()
    assert sorted(inner.tree(OUT)) == ["SKILL.md", "z.log"]


@pytest.mark.parametrize("name", [".env", "debug.log", "node_modules/x/i.js", "key.pem", "out/a"])
def test_a_file_ships_for_as_long_as_git_tracks_it(project, name):
    path = f"skill-src/a/{name}"
    project.skill("a").write({".gitignore": "*.log\nout/\n", path: KEY, "skill-src/a/out/b": ""})
    project.git("init")
    project.build()
    assert list(project.tree(OUT)) == ["SKILL.md"]
    project.git("add", "-f", path)
    project.build()
    assert sorted(project.tree(OUT)) == sorted([name, "SKILL.md"])
    project.git("rm", "--cached", path)
    project.build()
    assert list(project.tree(OUT)) == ["SKILL.md"]


def test_an_ignored_skill_is_neither_built_nor_found(project):
    project.skill("a").skill("mine", "SECRET plans. Use never.").git("init")
    project.write({"skill-src/lone.yaml": "description: SECRET"}).build()
    project.write({".git/info/exclude": "mine/\nlone.yaml\n"})
    assert "mine" not in project.run("search", "plans").out
    assert project.build()["skills"] == 1
    assert leaks(project) == []


@pytest.mark.links
def test_links_and_includes_do_not_reach_an_ignored_file(project, tmp_path):
    project.write({".gitignore": "private/\n", "private/notes.md": "SECRET"})
    project.skill("a", body="[notes](../../private/notes.md)").commit()
    (project.root / "skill-src/a/copy.md").symlink_to("../../private/notes.md")
    assert sorted(codes(project.build())) == ["broken-link", "left-out"]
    project.commit().git("clone", ".", tmp_path / "clone")
    assert Project(tmp_path / "clone").run("build", "--check").status == 0
    assert project.skill("b", include="../../private/notes.md").refused() == ["bad-include"]


def test_an_ignored_claude_file_does_not_change_what_everybody_gets(project):
    project.skill("a", activation="always").write({".gitignore": "CLAUDE.md\n"}).commit().build()
    report = project.write({"CLAUDE.md": "Mine.\n"}).build()
    assert (report["changes"], codes(report, "warning")) == ([], ["hidden-file"])


def test_a_submodule_has_rules_of_its_own(project):
    inner = Project(project.root / "skill-src/vendor")
    inner.write({"a/SKILL.md": skill_md(), "a/x.log": "", ".gitignore": "*.txt\n"}).commit()
    inner.write({"a/token.txt": "SECRET"})
    project.write({".gitignore": "*.log\n"}).commit().build()
    assert sorted(project.tree(OUT)) == ["SKILL.md", "x.log"]


@pytest.mark.parametrize("rule", ["skill-src/", "skill-src/*", "/skill-src/**", "*"])
def test_sources_that_are_ignored_as_a_whole_still_build(project, rule):
    project.write({".gitignore": f"{rule}\n*.log\n", "skill-src/a/x.log": "SECRET"}).git("init")
    report = project.skill("a").write({"skill-src/a/x.txt": ""}).build()
    assert sorted(project.tree(OUT)) == ["SKILL.md", "x.txt"]
    assert ("ignored-sources" in codes(report)) == (rule != "*")


@pytest.mark.links
@pytest.mark.parametrize("has_git", [True, False])
def test_credentials_and_environments_stay_behind(project, has_git):
    names = [".envrc", ".npmrc", "prod.env", "keys/id_ed25519", "venv/pyvenv.cfg", "venv/lib/a.py"]
    project.skill("a").write({f"skill-src/a/{name}": "SECRET" for name in names})
    project.write({"skill-src/a/deploy": KEY, "skill-src/a/ca.pem": "-----BEGIN CERTIFICATE-----"})
    (project.root / "skill-src/a/venv/python").symlink_to(sys.executable)
    if has_git:
        project.git("init")
    assert codes(project.build()) == ["left-out"] * 2
    assert sorted(project.tree(OUT)) == ["SKILL.md", "ca.pem"]


def test_without_a_working_git_the_ignore_files_still_count(project, monkeypatch):
    project.skill("a").write({".gitignore": "*.log\n", "skill-src/a/x.log": "SECRET"}).commit()
    monkeypatch.setenv("PATH", "")
    assert codes(project.build()) == ["git-failed", "left-out"]
    assert leaks(project) == []


@pytest.mark.links
def test_a_build_with_nothing_to_do_starts_no_process(project, monkeypatch):
    """In a checkout without links, git's index is an input, and a commit changes it."""
    project.skill("a", activation="always").write({"AGENTS.md": "Ours.\n", ".gitignore": "*.log"})
    project.commit()
    time.sleep(0.05)
    project.build()
    project.commit()
    monkeypatch.setattr(subprocess, "Popen", None)
    assert project.build()["changes"] == []


@pytest.mark.modes
@pytest.mark.parametrize("private", ["a/x.txt", "a", "a/SKILL.md", "."])
def test_a_copy_is_never_more_readable_than_its_original(project, private):
    project.skill("a").write({"skill-src/a/x.txt": "x"})
    time.sleep(0.05)  # so that the cache believes what it saw
    project.build()
    path = project.root / "skill-src" / private
    path.chmod(0o700 if path.is_dir() else 0o600)
    name = "SKILL.md" if private.endswith(".md") else "x.txt"
    assert project.run("build", "--check").status == 0
    project.build()
    assert project.run("pack", "--format", "skill", "--format", "claude").status == 0
    packed = next(p for p in project.tree() if p.startswith("skill-dist/") and p.endswith(name))
    for copy in (f"{OUT}/{name}", packed, "skill-dist/skill/a.skill"):
        assert mode(project, copy) == 0o600


@pytest.mark.modes
def test_import_and_convert_keep_a_file_private(project):
    project.write({".claude/skills/a/SKILL.md": skill_md(), ".claude/skills/a/x.txt": ""})
    os.chmod(project.root / OUT, 0o700)
    assert project.run("import").status == project.run("convert", "--to", "yaml", "a").status == 0
    assert {mode(project, f"skill-src/a/{name}") for name in ("skill.yaml", "x.txt")} == {0o600}


@pytest.mark.parametrize("rules", [".gitignore", f"{OUT}/.gitignore", ".git/info/exclude"])
def test_import_makes_nothing_stageable(project, rules):
    rule = "config.json" if rules.startswith(OUT) else f"/{OUT}/config.json"
    project.git("init")
    project.write({f"{OUT}/SKILL.md": skill_md(), f"{OUT}/config.json": "SECRET", rules: rule})
    assert project.commit().run("import").status == 0
    project.build()
    assert staged_secrets(project) == []
    project.commit().write({"skillc.yaml": "targets: [codex]"})
    assert ("still-ignoring" in codes(project.build())) == rules.startswith(OUT)
    assert staged_secrets(project) == []
    assert project.read(f"{OUT}/config.json") == "SECRET"


def test_import_leaves_what_git_would_lose(project):
    project.write({".gitignore": "/skill-src/*/data/\ncoverage/\n", f"{OUT}/data/x": "x"})
    project.write({f"{OUT}/SKILL.md": skill_md(), ".claude/rules/coverage.md": "Above 90.\n"})
    report = project.commit().run("import", "--json").json
    assert [one["source"] for one in report["imported"]] == ["skill-src/coverage-imported/SKILL.md"]
    assert codes(report) == ["not-carried"]
    assert project.build()["skills"] == 1


@pytest.mark.parametrize("top", [".claude", ".claude/skills", OUT])
def test_import_leaves_what_another_repository_holds(project, top):
    project.write({f"{OUT}/SKILL.md": skill_md(), ".agents/skills/b/SKILL.md": skill_md("B.")})
    Project(project.root / top).commit()
    report = project.commit().run("import", "--json").json
    assert [one["name"] for one in report["imported"]] == ["b"]
    [left_alone] = report["diagnostics"]
    assert f"the repository at {top}," in left_alone["message"]
    project.build()
    assert project.read(f"{OUT}/SKILL.md") == skill_md()
    assert project.run("import", OUT).status == 0


def test_convert_leaves_what_git_would_lose(project):
    project.skill("a").write({".gitignore": "*.skl\n"}).commit()
    assert codes(project.run("convert", "--to", "skl", "a", "--json").json) == ["cannot-convert"]
    assert project.exists("skill-src/a/SKILL.md")


def test_a_source_folder_that_ignores_itself_still_builds(project):
    project.write({"skill-src/.gitignore": "*\n*.log\n", "skill-src/a/x.log": "SECRET"}).git("init")
    assert "ignored-sources" in codes(project.skill("a").build())
    assert list(project.tree(OUT)) == ["SKILL.md"]


@pytest.mark.parametrize("rules", ["*", "/*", "*\n!*/", "app/"])
def test_a_project_that_the_repository_around_it_ignores_is_whole(project, rules):
    project.write({".gitignore": f"{rules}\n*.log\n"}).git("init")
    inner = Project(project.root / "app")
    inner.write({"docs/part.md": "Included.\n", ".claude/skills/hand/SKILL.md": skill_md()})
    inner.skill("a", body="[part](../../docs/part.md)", include="../../docs/part.md")
    inner.write({"skill-src/a/x.log": "SECRET"})
    assert len(inner.run("import", "--json").json["imported"]) == 1
    assert codes(inner.build()) == ["left-out"]
    assert "Included." in inner.read(f"{OUT}/SKILL.md") and leaks(inner) == []


def test_building_an_ignored_clone_says_what_it_shares(project):
    project.write({".gitignore": "skill-src/\n"}).commit().skill("a")
    Project(project.root / "skill-src").commit()
    assert codes(project.build()) == ["ignored-sources"]


def test_the_index_shares_the_descriptions_of_ignored_sources(project):
    project.write({".gitignore": "skill-src/\nskills/\n"}).commit().skill("a")
    (warning,) = project.build()["diagnostics"]
    assert "such as .agents/skills-index.md" in warning["message"]


def test_an_ignored_main_file_does_not_hold_back_its_neighbours(project):
    project.skill("a").skill("a/inner").write({"skill-src/a/inner/x.txt": ""})
    project.write({".gitignore": "/skill-src/a/inner/SKILL.md\n"}).commit().build()
    assert sorted(project.tree(OUT)) == ["SKILL.md", "inner/x.txt"]


@pytest.mark.modes
@pytest.mark.parametrize("is_built", [True, False])
def test_no_readable_file_quotes_a_private_skill(project, is_built):
    project.skill("a", "SECRET. Use never.").skill("r", body="SECRET", activation="always")
    if is_built:
        project.write({"AGENTS.md": "Ours.\n"}).build()
    for name in "ar":
        (project.root / f"skill-src/{name}/SKILL.md").chmod(0o600)
    project.build()
    assert project.run("pack").status == project.run("report").status == 0
    assert {"AGENTS.md", "skillc-report.html"} <= set(leaks(project))
    assert {mode(project, path) for path in [*leaks(project), ".skillc/cache/build"]} == {0o600}
    assert project.build()["changes"] == []


@pytest.mark.modes
def test_a_private_skill_stays_private_below_public_instructions(project):
    config = "targets: [codex]\nsources: [skill-src, CLAUDE.md]\n"
    project.write({"skillc.yaml": config, "CLAUDE.md": "Ours.\n"})
    project.skill("r", body="SECRET", activation="always")
    (project.root / "skill-src/r/SKILL.md").chmod(0o600)
    project.build()
    assert "(instructions)" in project.read("AGENTS.md")
    assert {path: mode(project, path) for path in leaks(project)} == {"AGENTS.md": 0o600}


@pytest.mark.modes
def test_the_index_stays_private_while_a_private_skill_is_broken(project):
    project.skill("a", "SECRET. Use never.").skill("b")
    (project.root / "skill-src/a/SKILL.md").chmod(0o600)
    project.build()
    project.skill("a", "[").skill("c").run("build", "--keep-going")
    assert "SECRET" in project.read(".agents/skills-index.md")
    assert {mode(project, path) for path in leaks(project)} == {0o600}


@pytest.mark.modes
def test_a_private_file_stays_private_once_it_marks_its_skill_manual(project):
    project.write({"skillc.yaml": "targets: [codex]\n"}).skill("a", activation="manual")
    project.write({"skill-src/a/agents/openai.yaml": "note: SECRET\n"})
    (project.root / "skill-src/a/agents/openai.yaml").chmod(0o600)
    project.build()
    assert [mode(project, path) for path in leaks(project)] == [0o600]


def test_a_build_for_the_user_with_nothing_to_do_starts_no_process(project, home, monkeypatch):
    project.write({"skillc.yaml": "targets: [claude]"}).skill("a").commit()
    for _ in range(2):
        time.sleep(0.05)
        project.build("--user")
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", None)
        assert project.build("--user")["changes"] == []
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.root / "moved"))
    project.build("--user")
    assert list(home.tree("moved")) == ["skills/a/SKILL.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a name that is not UTF-8")
def test_an_ignored_file_may_have_any_name(project):
    names = [b"\xff.log", b"a\nb.log", b":(top).log", b"[a].log"]
    project.skill("a").write({".gitignore": "*.log\n"}).commit()
    project.write({f"skill-src/a/z/{os.fsdecode(name)}": "SECRET" for name in names})
    assert codes(project.build()) == ["left-out"]
    assert leaks(project) == []
