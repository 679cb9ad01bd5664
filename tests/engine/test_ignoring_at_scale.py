"""Git is asked in one way about a few paths, and in another about many. Both give its verdict."""

import random

import pytest

from tests.support import Project, skill_md

ASSETS = ["a.log", "a.txt", "[x].txt", "tmp/b.txt", "tmp/keep.txt", "docs/tmp", "docs/deep/c.log"]
RULES = ["*.log", "!a.log", "tmp/", "tmp", "tmp/*", "!keep.txt", "/docs", "deep/", r"\[x].txt"]


def stir(rng, sources, folders):
    for folder in folders:
        files = {name: str(rng.random()) for name in rng.sample(ASSETS, 3)}
        files |= {"SKILL.md": skill_md(), ".gitignore": "\n".join(rng.sample(RULES, 2))}
        sources.write({f"{folder}/{name}": text for name, text in files.items()})


def shared_by_git(sources):
    listed = sources.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").stdout
    in_groups = (path.partition("/")[2] for path in listed.decode().split("\0"))
    return sorted(filter(None, in_groups))


@pytest.mark.parametrize("top", [".", "skill-src/vendor"])
@pytest.mark.parametrize("skills", [3, 70])
def test_what_ships_is_what_git_shares(project, top, skills):
    rng = random.Random(skills)
    project.git("init")
    Project(project.root / top).git("init")
    sources = Project(project.root / "skill-src/vendor").write({".gitignore": "*.log\n"})
    folders = [f"group-{number % 7}/s{number}" for number in range(skills)]
    for changed in (skills, 1, skills // 3):
        stir(rng, sources, rng.sample(folders, changed))
        sources.git("add", "--force", rng.choice(folders))
        project.build()
        assert sorted(project.tree(".claude/skills")) == shared_by_git(sources)
