"""How often the router picks the index that holds a prompt's skill.

    python -m tests.bench.groups SET [LIBRARY]

SET is a folder with `skills.jsonl` and `queries.jsonl`. LIBRARY is a folder of skills to mix in.
The budget is Claude Code's with a library, and 2,500 characters without.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from skillc.engine.workspace import Workspace
from skillc.routing.cards import Card
from skillc.routing.router import Prompt, Router
from tests.support import Project


def rows(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def shelf_of(folder, library):
    with tempfile.TemporaryDirectory() as root:
        project = Project(root).write({"skillc.yaml": "targets: [claude]\nlisting: true\n"})
        if library:
            shutil.copytree(library, project.root / "skill-src")
        else:  # the smaller sets would fit
            project.write({"skillc-targets/tools/claude.yaml": "limits: {listing: 2500}\n"})
        for skill in rows(folder / "skills.jsonl"):
            project.skill(skill["name"], json.dumps(skill["description"], ensure_ascii=False))
        return Workspace(root).compile().scopes[0].shelf


def main(folder, library=None):
    shelf = shelf_of(Path(folder), library)
    router = Router([Card(index.name, index.description) for index in shelf.indexes])
    queries = [row for row in rows(Path(folder, "queries.jsonl")) if row.get("expect")]
    first = among_three = 0
    for row in queries:
        right = {shelf.index_of[name].name for name in row["expect"]}
        chosen = [hit.name for hit in router.match(Prompt(row["query"]), 3)]
        first += not right.isdisjoint(chosen[:1])
        among_three += not right.isdisjoint(chosen)
    shares = f"first {first / len(queries):.0%}, top three {among_three / len(queries):.0%}"
    print(f"{len(shelf.indexes)} indexes, {len(queries)} prompts: {shares}")


if __name__ == "__main__":
    main(*sys.argv[1:])
