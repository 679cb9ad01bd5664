"""What is a source, what is copied, and where links lead afterwards."""

import os
import random
import sys

import pytest

from tests.support import codes, compiled, skill_md


@pytest.mark.modes
def test_assets_arrive_byte_for_byte(project):
    big = random.Random(1).randbytes(3_000_000)
    assets = {
        "a.bin": big,
        "crlf.txt": b"a\r\nb\r\n",
        "empty": b"",
        "s/run.sh": b"{{ x }}",
        "é 中.md": b"[x](../y)",
    }
    project.skill("a").write({f"skill-src/a/{name}": data for name, data in assets.items()})
    (project.root / "skill-src/a/s/run.sh").chmod(0o755)
    project.build()
    copied = project.tree(".claude/skills/a")
    assert copied == project.tree(".agents/skills/a") == assets | {"SKILL.md": copied["SKILL.md"]}
    assert [
        os.access(project.root / ".claude/skills/a" / n, os.X_OK) for n in ("s/run.sh", "empty")
    ] == [True, False]
    project.write({"skill-src/a/crlf.txt": b"a\nb\n"}).build()
    assert project.read(".claude/skills/a/crlf.txt") == "a\nb\n"


def test_secrets_litter_and_ignored_files_stay_behind(project):
    names = [".env", ".env.local", ".env.example", "node_modules/x", "__pycache__/x", ".DS_Store"]
    names += ["debug.log", "keep.log", "cache/x", "sub/token.txt", "token.txt"]
    project.skill("a").write({f"skill-src/a/{name}": "" for name in names})
    project.write(
        {
            "skill-src/.gitignore": "*.log\r\ncache/\n",
            "skill-src/a/.gitignore": "!keep.log\n/token.txt",
        }
    )
    assert codes(project.build()) == ["left-out"] * 3  # one for each cause
    kept = [".env.example", ".gitignore", "SKILL.md", "keep.log", "sub/token.txt"]
    assert sorted(project.tree(".claude/skills/a")) == kept
    project.write({"skill-src/.gitignore": "sub/"}).build()
    assert not project.exists(".claude/skills/a/sub") and project.exists(
        ".claude/skills/a/debug.log"
    )


@pytest.mark.links
@pytest.mark.parametrize("secret", [".env", ".git/config", "skill-src/private/key.md"])
def test_exclusion_is_judged_where_a_link_or_include_leads(project, secret):
    project.skill("a").write({secret: "SECRET", "skill-src/.gitignore": "private/"})
    os.symlink(f"../../{secret}", project.root / "skill-src/a/notes.md")
    assert "left-out" in codes(project.build())
    assert not project.exists(".claude/skills/a/notes.md")
    assert project.skill("a", include=f"../../{secret}").refused() == ["bad-include"]


@pytest.mark.links
def test_links_inside_are_followed_and_a_skill_is_built_once(project):
    project.skill("a").write({"vendor/b/SKILL.md": skill_md(), "shared/x.txt": "shared"})
    links = {
        "again": "a",
        "b": "../vendor/b",
        "a/lib": "../../shared",
        "a/loop": "..",
        "a/gone": "nowhere",
    }
    for link, target in links.items():
        os.symlink(target, project.root / "skill-src" / link)
    assert codes(project.build()) == ["left-out"] * 2
    assert sorted(project.tree(".claude/skills")) == ["a/SKILL.md", "a/lib/x.txt", "b/SKILL.md"]
    project.write({"shared/x.txt": "edited"}).build()
    assert project.tree(".claude/skills")["a/lib/x.txt"] == b"edited"


@pytest.mark.links
@pytest.mark.parametrize("link", ["skill-src/a/notes.md", "skill-src/b", "skillc.yaml"])
def test_a_link_that_leaves_the_project(project, tmp_path, link):
    (tmp_path / "outside").write_text("SECRET")
    os.symlink(tmp_path / "outside", project.skill("a").root / link)
    assert project.refused() == ["unsafe-path"]


def test_links_that_were_checked_out_as_text(project):
    project.skill("a").write(
        {
            "skill-src/a/guide.md": "../../docs/guide.md",
            "docs/guide.md": "The guide.",
            "skill-src/a/path.txt": "../../docs/guide.md\n",
            "skill-src/b": "../vendor/b",
            "vendor/b/SKILL.md": skill_md(),
            "skill-src/c/SKILL.md": "../../vendor/c.md",
            "vendor/c.md": skill_md(body="C."),
        }
    ).build()
    assert project.read(".claude/skills/a/guide.md") == "The guide."
    assert project.read(".claude/skills/a/path.txt") == "../../docs/guide.md\n"
    assert (compiled(project, "b")[1], compiled(project, "c")[1]) == ("Do the work.", "C.")


def test_nested_skills_are_flat_and_their_links_resolve(project):
    outer = "[in](inner/SKILL.md#top) ![x](<inner/a b.png>) [own](./own.md)"
    outer += " `[code](inner/SKILL.md)`\n\n[ref]: inner/\n\n```\n[fenced](nowhere.md)\n```"
    project.skill("group/outer", body=outer).write(
        {
            "skill-src/group/outer/inner/SKILL.md": skill_md(
                name="Re.Named", body="[up](../own.md) [flat](../outer/SKILL.md) [bad](no.md)"
            ),
            "skill-src/group/outer/inner/a b.png": "",
            "skill-src/group/outer/own.md": "",
        }
    )
    assert codes(project.build()) == ["broken-link"]
    moved = outer.replace("[in](inner", "[in](../re-named").replace(
        "<inner/a b", "<../re-named/a%20b"
    )
    assert compiled(project, "outer")[1] == moved.replace("]: inner/", "]: ../re-named/")
    assert (
        compiled(project, "re-named")[1]
        == "[up](../outer/own.md) [flat](../outer/SKILL.md) [bad](no.md)"
    )
    assert sorted(project.tree(".claude/skills/outer")) == ["SKILL.md", "own.md"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems cannot hold these names")
def test_names_that_other_systems_cannot_hold(project):
    project.skill("a").write({"skill-src/a/nul.txt": ""})
    assert codes(project.build(), "warning") == ["bad-file-name"]
    for names in (["Docs/a", "docs/b"], ["line\nbreak"], ["caf\udce9"]):
        project.write({f"skill-src/a/{name}": "" for name in names})
        assert project.refused() == ["bad-file-name"]
        project.write({f"skill-src/a/{name}": None for name in names})


@pytest.mark.signals
def test_a_pipe_among_the_sources_does_not_hang(project):
    os.mkfifo(project.skill("a").root / "skill-src/a/pipe")
    assert codes(project.build()) == ["left-out"]


def test_a_file_where_skillc_needs_a_folder(project):
    project.skill("a", activation="manual").write({"skill-src/a/agents": "A list of agents."})
    assert project.refused() == ["bad-file-name"]


def test_an_ignore_pattern_that_could_take_for_ever(project):
    project.skill("a").write({"skill-src/.gitignore": "# * * * * *\n**/*secret*key*"}).build()
    project.write({"skill-src/.gitignore": "*a" * 40 + "b", "skill-src/a/" + "a" * 100: ""})
    assert project.refused() == ["limit-exceeded"]


def test_the_files_of_an_open_editor_are_not_copied(project):
    names = [".SKILL.md.swp", ".#SKILL.md", "#SKILL.md#", "docs/.a.md.swo", "movie.swf", "#1.md"]
    project.skill("a").write({f"skill-src/a/{name}": "unsaved" for name in names})
    assert codes(project.build()) == []
    assert sorted(project.tree(".claude/skills/a")) == ["#1.md", "SKILL.md", "movie.swf"]
