"""Whether a skill's `dependencies` are there, asked inside the sandbox that it will run in."""

import re

from skillc.diagnostics import SkillcError, error
from skillc.entry_points import engine_of
from skillc.ir import Outline
from skillc.running import jobs
from skillc.running.sandbox import Access
from skillc.running.workdir import Job, Workdir
from skillc.sandbox.processes import ProcessLimits

# A name, pip's extras, and a range. Anything else, such as "a Docker daemon", is for people.
_DEPENDENCY = re.compile(r"(@?\w[\w.+/-]*)(?:\[[\w, -]*\])?(?:\s*@\s*|\s*)([<>=!~^\d].*)?")
_VERSION = re.compile(rb"\d+(?:\.\d+)+")
_LIMITS = ProcessLimits(30, jobs.MEGABYTES)
# Each prints the version of the package that is its argument, or fails.
_ASK_PACKAGE = {
    "python": [
        "-Ic",
        "import importlib.metadata as m, importlib.util as u, sys\n"
        "try: print(m.version(sys.argv[1]))\n"
        "except m.PackageNotFoundError: sys.exit(not u.find_spec(sys.argv[1].split('.')[0]))",
    ],
    "node": [
        "-p",
        "const name = process.argv[1], fs = require('fs');"
        "require('module').builtinModules.includes(name) ? '' : JSON.parse(fs.readFileSync("
        "require.resolve.paths(name).map(f => `${f}/${name}/package.json`).find(fs.existsSync)"
        ")).version",
    ],
}


def check_dependencies(skill: Outline, workdir: Workdir) -> None:
    if not skill.execution_strategy:
        return
    found = []
    for key, text in jobs.dependencies(skill):
        parts = _DEPENDENCY.fullmatch(text)
        if parts and (problem := _problem(skill, parts[1], parts[2] or "", workdir)):
            message = f"`{skill.name}` needs `{text}`, but {problem}"
            found.append(error("missing-dependency", message, skill.origin.span(key), "install it"))
    if found:
        raise SkillcError(*found)


def _problem(skill: Outline, name: str, wanted: str, workdir: Workdir) -> str | None:
    engine = skill.execution_strategy and engine_of(skill.execution_strategy)
    program = workdir.programs.named(name) or workdir.programs.find(name.lower())
    if program and not wanted:
        return None
    if program:
        command = [program, "--version"]
    elif engine in _ASK_PACKAGE and (interpreter := workdir.programs.named(engine)):
        command = [interpreter, *_ASK_PACKAGE[engine], name]
    else:
        return "it is not on PATH"
    access = Access("read_file" in skill.permissions and engine == "node", False, False)
    answer = workdir.run(Job(skill, command, command[:1], access, _LIMITS, skill.origin.span()))
    if answer.status and not program:
        return f"it is neither on PATH nor a package of {command[0]}"
    version = _VERSION.search(answer.out + answer.err)
    if not (wanted and version) or answer.status:
        return None  # it is there, and does not tell its version
    from skillc.resolve.versions import range_problem

    problem = range_problem(version[0].decode(), wanted)
    return problem and f"`{name}` {problem}"
