"""A skill's entry point and validation commands, as processes to start."""

import os
import re
from collections.abc import Iterator
from typing import Any

from skillc import paths
from skillc.diagnostics import SkillcError, error
from skillc.entry_points import entry_point_of
from skillc.ir import Outline
from skillc.running.sandbox import Access
from skillc.running.workdir import Job, Workdir
from skillc.sandbox.processes import ProcessLimits
from skillc.sandbox.programs import ProgramFinder

SCRIPT_SECONDS, VALIDATION_SECONDS = 60, 300
MEGABYTES = 2048
ENFORCED = ("read_file", "write_file", "network_call")
_NAME = re.compile(r"@?\w[\w.+/-]*")


def script_access(skill: Outline) -> Access:
    return Access(*(name in skill.permissions for name in ENFORCED))


def validation_access(skill: Outline) -> Access:
    """Without a script, validation may read and write the project. Its writes are never kept."""
    own = script_access(skill)
    return own if skill.execution_strategy else Access(True, True, own.network and own.read)


def script_job(skill: Outline, workdir: Workdir) -> Job:
    execution, engine, asset = entry_point_of(skill)
    span = skill.origin.span("execution_strategy.entry_point")
    with open(os.path.join(workdir.root, asset.source), "rb") as file:
        line = file.readline(4096)
    shebang = paths.decoded(line[2:256]).split() if line.startswith(b"#!") else []
    if problem := _flaw(line, engine, asset.executable):
        raise SkillcError(error("not-runnable", f"{asset.source} {problem[0]}", span, problem[1]))
    interpreter = _interpreter(engine, shebang, workdir.programs)
    if interpreter is None:
        wanted = shebang[-1] if engine == "executable" else engine
        message = f"`{skill.name}` needs `{wanted}`, which is not on PATH"
        raise SkillcError(error("missing-dependency", message, span, "install it"))
    script = os.path.join(workdir.skill_folder(skill), asset.path)
    command = [script] if engine == "executable" else [interpreter, script]
    programs = list(filter(None, [interpreter, *_declared_programs(skill, workdir)]))
    limits = ProcessLimits(execution.timeout or SCRIPT_SECONDS, execution.memory or MEGABYTES)
    return Job(skill, command, programs, script_access(skill), limits, span)


def _flaw(line: bytes, engine: str, executable: bool) -> tuple[str, str] | None:
    """Why a script with this first line would fail with an obscure message, and the remedy."""
    if engine == "executable" and not executable and os.name != "nt":
        return "is not executable", "run `chmod +x` on it, or name its `engine`"
    if engine == "shell" or (engine == "executable" and b"#!" in line[:5]):
        if line.endswith(b"\r\n") and os.name != "nt":
            return "has CRLF line endings", "save it with LF, and say so in `.gitattributes`"
        if line.startswith(b"\xef\xbb\xbf"):
            return "starts with a byte order mark", "save it without one"
    return None


def _interpreter(engine: str, shebang: list[str], programs: ProgramFinder) -> str | None:
    """None if it is missing, and empty for an executable that looks for none on PATH."""
    if engine == "shell":
        return programs.shell()
    if engine != "executable":
        return programs.named(engine)
    first, *rest = shebang or [""]
    names = [word for word in rest if not word.startswith("-") and "=" not in word]
    return programs.find(names[0]) if first.endswith("/env") and names else ""


def dependencies(skill: Outline) -> Iterator[tuple[str, str]]:
    """Each with the key that declares it."""
    for number, text in enumerate(skill.dependencies):
        yield f"dependencies.{number}", text
    if skill.execution_strategy:
        for number, text in enumerate(skill.execution_strategy.dependencies):
            yield f"execution_strategy.dependencies.{number}", text


def _declared_programs(skill: Outline, workdir: Workdir) -> Iterator[str]:
    for _, text in dependencies(skill):
        if (name := _NAME.match(text)) and (program := workdir.programs.named(name[0])):
            yield program


def validation_jobs(skill: Outline, values: dict[str, Any], workdir: Workdir) -> Iterator[Job]:
    declared = {field.name for field in (*skill.inputs, *skill.outputs)}
    memory = skill.execution_strategy.memory if skill.execution_strategy else None
    for number, check in enumerate(skill.validation):
        from skillc.running.shell.placeholders import shell_arguments

        span = skill.origin.span(f"validation.{number}.command")
        if not (shell := workdir.programs.shell()):
            message = "validation commands need `bash` or `sh`, and neither is on PATH"
            raise SkillcError(error("missing-dependency", message, span, "install one"))
        values = values | {"skill_dir": workdir.skill_folder(skill)}
        command = [shell, *shell_arguments(check.command, values, declared, span)]
        named = map(workdir.programs.named, _NAME.findall(check.command))
        programs = [*filter(None, named), *_declared_programs(skill, workdir), shell]
        limits = ProcessLimits(check.timeout or VALIDATION_SECONDS, max(memory or 0, MEGABYTES))
        yield Job(skill, command, programs, validation_access(skill), limits, span, check)
