"""A skill's entry point and validation commands, as processes to start."""

import os
import re
from typing import Any

from skillc import paths
from skillc.diagnostics import SkillcError, error, suggest
from skillc.ir import Execution, Skill
from skillc.running.sandbox import Access
from skillc.running.workdir import Job, Workdir
from skillc.sandbox.processes import ProcessLimits
from skillc.sandbox.programs import shebang

SCRIPT_SECONDS, VALIDATION_SECONDS, MEGABYTES = 60, 300, 2048
ENFORCED = ("read_file", "write_file", "network_call")
_ENGINES = {
    **dict.fromkeys(("python", "python3", ".py"), "python"),
    **dict.fromkeys(("node", "nodejs", "javascript", ".js", ".mjs", ".cjs"), "node"),
    **dict.fromkeys(("shell", "sh", "bash", ".sh"), "shell"),
    **dict.fromkeys(("executable", "binary"), "executable"),
}
_NAME = re.compile(r"@?\w[\w.+/-]*")


def engine_of(execution: Execution) -> str | None:
    if execution.engine:
        return _ENGINES.get(execution.engine.lower())
    return _ENGINES.get(os.path.splitext(execution.entry_point)[1], "executable")


def script_access(skill: Skill) -> Access:
    return Access(*(name in skill.permissions for name in ENFORCED))


def validation_access(skill: Skill) -> Access:
    """Its writes are always thrown away. A skill with no script is about the project's files."""
    own = script_access(skill)
    return own if skill.execution_strategy else Access(True, True, own.network and own.read)


def script_job(skill: Skill, workdir: Workdir) -> Job:
    execution, span = skill.execution_strategy, skill.origin.span
    if not execution or not execution.entry_point:
        message = f"`{skill.name}` has nothing to execute"
        advice = "it is for an agent to follow; to run it, give it an `execution_strategy`"
        raise SkillcError(error("not-runnable", message, span("execution_strategy"), advice))
    if not (engine := engine_of(execution)):
        message = f"skillc cannot start the engine `{execution.engine}` of `{skill.name}`"
        advice = "use python, node, shell or executable"
        raise SkillcError(error("not-runnable", message, span("execution_strategy.engine"), advice))
    assets, place = {a.path: a for a in skill.assets}, span("execution_strategy.entry_point")
    asset = assets.get(paths.normal("", execution.entry_point.replace("\\", "/")))
    if asset is None:
        message = f"`{execution.entry_point}` is not among the files of `{skill.name}`"
        advice = suggest(execution.entry_point, assets, "put it in the skill's folder")
        raise SkillcError(error("not-runnable", message, place, advice))
    source = os.path.join(workdir.root, asset.source)
    if problem := _flaw(source, engine, asset.executable):
        raise SkillcError(error("not-runnable", f"{asset.source} {problem[0]}", place, problem[1]))
    starter, programs = _interpreter(engine, source, workdir)
    if None in programs:
        wanted = (shebang(source) or [engine])[-1] if engine == "executable" else engine
        message = f"`{skill.name}` needs `{wanted}`, which is not on PATH"
        raise SkillcError(error("missing-dependency", message, place, "install it"))
    command = [*starter, os.path.join(workdir.skill_folder(skill), asset.path)]
    needed = [*filter(None, programs), *_declared_programs(skill, workdir)]
    limits = ProcessLimits(execution.timeout or SCRIPT_SECONDS, execution.memory or MEGABYTES)
    return Job(skill, command, needed, script_access(skill), limits)


def _flaw(source: str, engine: str, executable: bool) -> tuple[str, str] | None:
    """What would stop a script from starting with an obscure message, and the remedy."""
    if engine == "executable" and not executable and os.name != "nt":
        return "is not executable", "run `chmod +x` on it, or name its `engine`"
    with open(source, "rb") as file:
        line = file.readline(4096)
    if engine == "shell" or (engine == "executable" and b"#!" in line[:5]):
        if line.endswith(b"\r\n") and os.name != "nt":
            return "has CRLF line endings", "save it with LF, and say so in `.gitattributes`"
        if line.startswith(b"\xef\xbb\xbf"):
            return "starts with a byte order mark", "save it without one"
    return None


def _interpreter(engine: str, source: str, workdir: Workdir) -> tuple[list[str], list[str | None]]:
    """What goes before the script in its command, and the programs that this takes."""
    find = workdir.programs.find
    if engine == "executable":
        first, *rest = shebang(source) or [""]
        names = [word for word in rest if not word.startswith("-") and "=" not in word]
        return [], [find(names[0])] if first.endswith("/env") and names else []
    if engine == "python":
        return [python := workdir.programs.python()], [python]
    program = find("node") if engine == "node" else workdir.programs.shell()
    return [program or ""], [program]


def dependencies(skill: Skill) -> list[tuple[str, str]]:
    """Each with the key that declares it."""
    own = skill.execution_strategy.dependencies if skill.execution_strategy else ()
    lists = {"dependencies": skill.dependencies, "execution_strategy.dependencies": own}
    return [(f"{key}.{n}", text) for key, texts in lists.items() for n, text in enumerate(texts)]


def _declared_programs(skill: Skill, workdir: Workdir) -> list[str]:
    names = (found[0] for _, text in dependencies(skill) if (found := _NAME.match(text)))
    return [program for name in names if (program := workdir.programs.named(name))]


def validation_job(skill: Skill, number: int, values: dict[str, Any], workdir: Workdir) -> Job:
    from skillc.running.shell import shell_arguments

    check, span = skill.validation[number], skill.origin.span(f"validation.{number}.command")
    shell = workdir.programs.shell()
    if shell is None:
        message = "validation commands need `bash` or `sh`, and neither is on PATH"
        raise SkillcError(error("missing-dependency", message, span, "install one"))
    declared = {field.name for field in (*skill.inputs, *skill.outputs)}
    values = values | {"skill_dir": workdir.skill_folder(skill)}
    command = [shell, *shell_arguments(check.command, values, declared, span)]
    named = (workdir.programs.named(word) for word in _NAME.findall(check.command))
    programs = [*filter(None, named), *_declared_programs(skill, workdir), shell]
    memory = skill.execution_strategy.memory if skill.execution_strategy else None
    limits = ProcessLimits(check.timeout or VALIDATION_SECONDS, max(memory or 0, MEGABYTES))
    return Job(skill, command, programs, validation_access(skill), limits)
