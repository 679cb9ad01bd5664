"""Adopting real repositories: python -m tests.acceptance.adoption CLIENTS REPOSITORY...

A clone of each is taken in place, and another is imported. Four real tools must then list every
skill and send every line that they did before, and no more often. No original may change in place.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from functools import lru_cache
from pathlib import Path

from skillc.clients.isolation import strongest_isolation
from tests.acceptance.view import TOOLS, AgentFiles, RealTool, among
from tests.bench.timing import print_heading, print_row
from tests.support import Project

WAYS = {"in place": [["init"], ["build"]], "imported": [["init"], ["import"], ["build"]]}


def cloned(repository, folder):
    options = ["--quiet", "--shared", "--config", "core.hooksPath=/dev/null"]
    subprocess.run(["git", "clone", *options, repository, folder], check=True)
    return Project(folder)


def adopt(project, commands):
    """Returns git's account of the change: files, and lines added and removed."""
    for command in commands:
        run = project.run(*command)
        assert run.status == 0, run.text
    project.git("add", "-A")
    rows = project.git("diff", "--cached", "--numstat", "-M").stdout.decode().splitlines()
    added, removed = (sum(int(row.split()[n].replace("-", "0")) for row in rows) for n in (0, 1))
    return f"{len(rows)} files, +{added:,} -{removed:,}"


def changed_originals(project):
    changed = project.git("diff", "--cached", "--name-only", "--diff-filter=MDT").stdout.decode()
    return [path for path in changed.splitlines() if not path.endswith("settings.json")]


@lru_cache(maxsize=32)  # where nothing is imported, both ways give the same files
def turn(tool, files, folder):
    return tool.sent(dict(files), folder)


def sent(tools, copy, starts, known):
    """By tool, folder, and skill or line: how often."""
    found = Counter()
    for tool in tools:
        for folder in starts:
            names, lines = turn(tool, tuple(sorted(copy.files.items())), folder)
            for what, times in (*names.items(), *among(known, lines).items()):
                found[tool.name, folder, what] += times
    return found


def check(repository, tools):
    original = AgentFiles(repository)
    starts = original.starts()
    known = {line for line in original.lines() if not line.startswith("```")}
    before, cells, faults = sent(tools, original, starts, known), [], []
    for way, commands in WAYS.items():
        with tempfile.TemporaryDirectory() as folder:
            project = cloned(repository, Path(folder).resolve() / "clone")
            cells.append(adopt(project, commands))
            faults += changed_originals(project) if way == "in place" else []
            project.git("add", "-A", "--force", "--", ".", ":!.skillc")  # tools load ignored files
            after = sent(tools, AgentFiles(project.root), starts, known)
        for key, times in before.items():
            if after[key] != times:
                faults.append(f"{way}: {times} before, {after[key]} after: {key}")
    print_row(repository.name, *cells, f"{before.total():,}", str(len(faults)))
    for fault in faults[:8]:
        print(f"    {fault[:200]}")
    return len(faults)


def main(clients, *repositories):
    isolation = strongest_isolation()
    assert isolation.hides_files, "this takes bubblewrap"
    tools = [RealTool(name, Path(clients).resolve(), isolation) for name in TOOLS]
    print_heading("Repository", *WAYS, "Lines and skills sent", "Faults")
    return 1 if sum(check(Path(one).resolve(), tools) for one in repositories) else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
