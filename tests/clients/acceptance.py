"""One real tool on the sample project: python -m tests.clients.acceptance TOOL FOLDER pinned|latest

Every result must be a pass, but for the limits below. Those must still hold, so that the
descriptors follow when a vendor lifts one.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from skillc.clients.recipes import load_recipe, recipe_names
from tests.clients import equipment_acceptance
from tests.clients.reporting import tested
from tests.support import Project

SAMPLE = Path(__file__).with_name("sample")
SKILLS = {source.name for source in (SAMPLE / "skill-src").iterdir()}
KNOWN_LIMITS = {
    "codex": {"description shown": "warn"},
    "cline": {"glob rule once": "warn"},
    "continue": {"glob rule once": "warn"},
    "copilot": {"body on request": "not run", "arguments received": "not run"},
}
# Copilot's editions need files of their own, and its CLI reads those and the other tools' too.
LIMITS_AMONG_OTHERS = {"copilot": {"house-style": "warn", "sql-rules": "warn"}}
BROKEN_LINES = {
    "release-notes": b"End with the names of those who took part.",
    "house-style": b"Keep every line within 100 characters.",
}


def built(folder, targets):
    shutil.copytree(SAMPLE, folder)
    project = Project(folder).write({"skillc.yaml": f"targets: [{', '.join(targets)}]\n"})
    project.build()
    return project


def check_sound(project, tool, options, by_skill):
    status, results = tested(project, tool, *options)
    limits = KNOWN_LIMITS.get(tool, {})
    assert {one["skill"] for one in results} - {"AGENTS.md"} == SKILLS
    for one in results:
        assert one["status"] == by_skill.get(one["skill"], limits.get(one["test"], "pass")), one
    assert status == 0


def check_broken(project, tool, options):
    for path, content in project.tree().items():
        for line in BROKEN_LINES.values() if not path.startswith("skill-src/") else ():
            if line in content:
                project.write({path: content.replace(line, b"")})
    status, results = tested(project, tool, *BROKEN_LINES, *options)
    failed = {(one["skill"], one["test"]) for one in results if one["status"] == "fail"}
    assert failed == {("release-notes", "body whole"), ("house-style", "always-on rule once")}
    assert status == 1


def check_foreign_placeholder(project, tool, options):
    for path, content in project.tree().items():
        if "fix-issue" in path and not path.startswith("skill-src/"):
            project.write({path: re.sub(rb"Fix .*, and keep", b"Fix %ARGS%, and keep", content)})
    _, results = tested(project, tool, "fix-issue", *options)
    assert "fail" in {one["status"] for one in results}


def main(tool, clients, versions):
    options = ["--clients-dir", clients]
    with tempfile.TemporaryDirectory() as folder:
        print(f"{tool}, as the only target")
        alone = built(Path(folder, "alone"), [tool])
        check_sound(alone, tool, [*options, "--install", versions], {})
        print(f"{tool}, among all the others")
        together = built(Path(folder, "together"), recipe_names())
        check_sound(together, tool, options, LIMITS_AMONG_OTHERS.get(tool, {}))
        print(f"{tool}, with a line cut from two outputs: both must fail")
        check_broken(together, tool, options)
        if load_recipe(tool).invoke:
            print(f"{tool}, with a placeholder that it does not know: it must fail")
            check_foreign_placeholder(together, tool, options)
    if load_recipe(tool).equipment:
        equipment_acceptance.main(tool, clients)


if __name__ == "__main__":
    main(*sys.argv[1:])
