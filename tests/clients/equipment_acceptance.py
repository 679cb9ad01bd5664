"""One real tool on the project with a subagent, servers and hooks. `acceptance` runs it too.

python -m tests.clients.equipment_acceptance TOOL FOLDER
"""

import shutil
import sys
import tempfile
from pathlib import Path

from skillc.clients.recipes import recipe_names
from tests.clients.reporting import tested
from tests.support import Project

EQUIPPED = Path(__file__).with_name("equipped")
HELD = ("agent:reviewer", "has only its tools")
ANSWERS = "answers, with its variables"
TESTS = {
    ("agent:reviewer", "starts with its prompt"),
    HELD,
    ("mcp:tracker", ANSWERS),
    ("mcp:team-docs", ANSWERS),
    ("hook:format", "runs once"),
    ("hook:no-force", "blocks, with its reason"),
    ("hook:no-force", "lets other commands run"),
    ("hook:vet", "blocks, with its reason"),
    ("hook:vet", "lets other commands run"),
}
# Each is a warning only while the build warns of it too.
KNOWN_LIMITS = {"codex": {HELD}, "kilo": {("mcp:team-docs", ANSWERS)}}
# A fault in the source that the outputs are built from, by the test that must then fail.
FAULTS = {
    HELD: ("[read, ", "[read, shell, "),
    ("mcp:tracker", ANSWERS): ("${TRACKER_TOKEN}", "${DOCS_TOKEN}"),
    ("hook:no-force", "blocks, with its reason"): ("--force", "--mirror"),
    ("hook:format", "runs once"): (
        "hooks:\n",
        'hooks:\n  again: {event: after_edit, run: "ruff format {file}"}\n',
    ),
}
SOURCES = ("skillc.yaml", "skill-src/reviewer.agent.md")


def built(folder, targets, faults=()):
    """Built with the faults, which are then taken out of the sources again."""
    shutil.copytree(EQUIPPED, folder)
    project = Project(folder)
    project.write(
        {"skillc.yaml": f"targets: [{', '.join(targets)}]\n{project.read('skillc.yaml')}"}
    )
    sound = {path: project.read(path) for path in SOURCES}
    for old, new in faults:
        project.write({path: project.read(path).replace(old, new) for path in SOURCES})
    project.build()
    return project.write(sound)


def check(project, tool, options, failing):
    status, results = tested(project, tool, *options)
    expected = dict.fromkeys(TESTS, "pass") | dict.fromkeys(failing, "fail")
    expected |= dict.fromkeys(KNOWN_LIMITS.get(tool, ()), "warn")
    assert {(one["skill"], one["test"]): one["status"] for one in results} == expected
    assert status == (1 if failing else 0)


def main(tool, clients):
    options = ["--clients-dir", clients]
    with tempfile.TemporaryDirectory() as folder:
        print(f"{tool}, with a subagent, servers and hooks, among all the others")
        check(built(Path(folder, "together"), recipe_names()), tool, options, ())
        print(f"{tool}, with them as the only target")
        check(built(Path(folder, "alone"), [tool]), tool, options, ())
        print(f"{tool}, with a fault in each kind: those must fail")
        check(built(Path(folder, "broken"), [tool], FAULTS.values()), tool, options, FAULTS)


if __name__ == "__main__":
    main(*sys.argv[1:])
