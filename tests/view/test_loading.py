import os

import pytest

from tests.support import Project, skill_md
from tests.view import awkward


def paths_of(view):
    return [item.path for item in view.items]


@pytest.mark.links
@pytest.mark.parametrize("name", awkward.REPOSITORIES)
def test_what_the_real_tools_were_seen_to_load(name, tmp_path, view, snapshot):
    """`nox -s view` must still pass after a change of these snapshots."""
    project, lines = awkward.make(name, tmp_path / name), []
    for start in ["", *[one for one in ("pkg/deep", "pkg") if project.exists(one)][:1]]:
        for tool in ("claude", "codex", "copilot", "gemini"):
            seen = view(project, tool, start)
            found = [item.name[:20] for item in seen.listed(start)]
            for item in seen.always_on(start):
                found.append(item.path if item.cut_at is None else f"{item.path}[:{item.cut_at}]")
            lines.append(f"{tool} in /{start}: {', '.join(sorted(found))}".strip())
    assert "\n".join(lines) == snapshot


@pytest.mark.links
def test_links_checked_out_as_text_files(tmp_path, view):
    original = awkward.make("links", tmp_path / "original")
    original.git("clone", "-c", "core.symlinks=false", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert clone.read("CLAUDE.md") == "AGENTS.md"
    for tool in ("claude", "copilot", "gemini"):
        assert view(clone, tool).items == view(original, tool).items


@pytest.mark.links
def test_link_loops_and_links_out_of_the_project(project, home, view):
    home.write({"secret.md": "Secret.\n"})
    project.write({".claude/skills/a/SKILL.md": skill_md(), ".claude/rules/a.md": "A rule.\n"})
    links = {
        "CLAUDE.md": "CLAUDE.md",
        ".claude/skills/a/again": "..",
        ".claude/skills/one": "two",
        ".claude/skills/two": "one",
        ".claude/rules/here": ".",
        ".claude/rules/out.md": home.root / "secret.md",
        ".claude/commands": home.root,
    }
    for path, target in links.items():
        (project.root / path).symlink_to(target)
    assert paths_of(view(project, "claude")) == [".claude/skills/a/SKILL.md", ".claude/rules/a.md"]


@pytest.mark.links
def test_folders_that_all_link_to_each_other(project, view):
    for one in range(12):
        project.write({f".claude/rules/{one}/rule.md": f"Rule {one}.\n"})
        for other in set(range(12)) - {one}:
            (project.root / f".claude/rules/{one}/to-{other}").symlink_to(f"../{other}")
    names = {item.name for item in view(project, "claude").items}
    assert names == {f"{one}/rule" for one in range(12)}


def test_files_that_all_import_each_other(project, view):
    imports = "".join(f"@{number}.md\n" for number in range(30))
    project.write({f"{number}.md": imports for number in range(30)} | {"AGENTS.md": imports})
    assert 30 < len(view(project, "copilot").items) < 300
    assert len(view(project, "claude").items) == 31


@pytest.mark.signals
def test_files_that_cannot_be_read_are_dropped(project, view):
    project.write(
        {
            "CLAUDE.md": b"x" * (70 << 20),
            ".claude/rules/wide.md": "A rule.".encode("utf-16"),
            ".claude/skills/folder/SKILL.md/x": "",
        }
    )
    os.mkfifo(project.root / ".claude/rules/pipe.md")
    seen = view(project, "claude")
    assert seen.items == []
    assert {one.path for one in seen.unread} == {"CLAUDE.md", ".claude/rules/wide.md"}


POSIX_NAMES = [
    pytest.param(name, marks=pytest.mark.posix_names)
    for name in ("*[a]", "new\nline", "\x1b[31m", "\udcff")
]


@pytest.mark.parametrize("name", ["a b", "-x", "[a]", "é", *POSIX_NAMES])
def test_odd_names(project, name):
    files = (f"{name}/AGENTS.md", f".claude/skills/{name}/SKILL.md", f".claude/rules/{name}.md")
    project.write(dict.fromkeys(files, skill_md())).commit()
    seen = project.run("targets", "claude", "--json").json["project"]
    assert sorted(item["kind"] for item in seen["items"]) == ["instructions", "rule", "skill"]
    for args in ([], ["claude"], ["codex"]):
        run = project.run("targets", *args)
        assert (run.status, "\x1b" in run.out) == (0, False)


def test_what_git_ignores_is_not_shared(project, view):
    files = ("CLAUDE.local.md", ".claude/skills/mine/SKILL.md", "mine.md")
    project.write(dict.fromkeys(files, skill_md()) | {"CLAUDE.md": "@mine.md\n"})
    project.write({".gitignore": "*.local.md\nmine*\n"}).commit()
    assert set(paths_of(view(project, "claude"))) == {"CLAUDE.md", *files}
    assert paths_of(view(project, "claude", shared_only=True)) == ["CLAUDE.md"]
