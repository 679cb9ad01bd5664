"""Lints on the files that a skill's text names."""

import re
from collections.abc import Callable, Iterator

from skillc import paths
from skillc.diagnostics import Diagnostic, Span, suggest, warning
from skillc.ir import Asset, Outline
from skillc.markdown import Code

_HOME = re.compile(
    r"/(?<![\w.:}>)*~-]/)(?:Users|home)/([A-Za-z][\w.-]*)/[\w.]|:\\{1,2}Users\\+(\w[\w.-]*)\\"
)
_PATH_END = re.compile(r"[.,;:!?]{0,3}(?:[\s\"'`<>)\]]|\Z)")
# Nobody in particular, or an account that an image or a CI service always has.
_ANYONE = re.compile(
    r"(?i)(?:your|my|some|the|app|test).*|.*(?:user|name)s?\d?|me|you|x+|foo|example|public|shared"
    r"|default|admin\w*|node|ubuntu|runner|linuxbrew|vscode|jovyan|deploy|dev|developer|site|www|agent"
)
_SCRIPT = re.compile(
    r"scripts/(?:[\w-][\w.-]{0,99}/){0,9}[\w-][\w.-]{0,99}\.(?:py|sh|[cm]?js|ts|rb|ps1)\b"
)
_OWN_FOLDER = re.compile(r"(?:\$\{?\w*SKILL_(?:DIR|ROOT)\}?\"?|\{baseDir\})/$")
_RELATIVE = re.compile(r"(?:^|[\s`\"'])(?:\./)?$")
_RUN = re.compile(
    r"(?:\b(?:python3?|bash|sh|node|tsx|bun|ruby|pwsh|[Rr]un|[Ee]xecute):?|运行|执行) ?`?(?:\./)?$"
)
_STARTED = re.compile(
    r"(?:^\s*(?:\$ |- )?|(?:\b[Rr]un|\b[Ee]xecute|运行|执行):? ?`?|command: \"?|&& |`(?=\./))"
    r"(?:\./)?$"
)
_MOST_PER_FILE = 20


def absolute_paths(text: str, span: Span) -> Iterator[Diagnostic]:
    """Reports the first path into a person's home. Others, such as `/etc/hosts`, are portable."""
    if "/home/" not in text and "Users" not in text:
        return
    for found in _HOME.finditer(text):
        if not _ANYONE.fullmatch(found[1] or found[2]):
            message = "this path is in one person's home folder, so it fails for anyone else"
            advice = "start it from the skill's folder, the project or `~`"
            end = next(_PATH_END.finditer(text, found.end())).start()
            start = found.start() - 1 if found[2] else found.start()  # with the drive letter
            place = span.within(text, max(0, start), end)
            yield warning("absolute-path", message, place, advice)
            return


def missing_scripts(
    skill: Outline, text: str, span: Span, in_project: Callable[[str], bool]
) -> Iterator[Diagnostic]:
    """Scripts that the agent is told to run, and that neither the skill nor the project has."""
    if "scripts/" not in text:
        return
    shipped = {asset.path for asset in skill.assets}
    has_scripts = any(path.startswith("scripts/") for path in shipped)
    code, seen = Code(text), set(shipped)
    for found in _SCRIPT.finditer(text):
        path, before = found[0], _line_before(text, found.start())
        if path in seen or len(seen) > len(shipped) + _MOST_PER_FILE:
            continue
        if not _OWN_FOLDER.search(before):
            # A skill that ships no scripts often shows, in a block, some for the user to write.
            is_sample = "e.g." in before or _is_in_sample(text, found.start(), code)
            is_run = _RELATIVE.search(before) and (_RUN.search(before) or _STARTED.search(before))
            if (is_sample and not has_scripts) or not is_run or in_project(path):
                continue
        seen.add(path)
        yield _missing(skill, path, span.within(text, *found.span()))


def _is_in_sample(text: str, position: int, code: Code) -> bool:
    """Whether a position is in a fenced block that is not shell, such as a sample CI file."""
    opening = text.rfind("```", max(0, position - 5000), position)
    language = text[opening + 3 : opening + 23].partition("\n")[0].strip()
    is_shell = language in ("", "bash", "sh", "shell", "console")
    return opening >= 0 and position in code and not is_shell


def missing_entry_point(skill: Outline) -> Iterator[Diagnostic]:
    entry = skill.execution_strategy.entry_point if skill.execution_strategy else ""
    if entry and paths.normal("", entry) not in {asset.path for asset in skill.assets}:
        yield _missing(skill, entry, skill.origin.span("execution_strategy.entry_point"))


def _missing(skill: Outline, path: str, span: Span) -> Diagnostic:
    shipped = [asset.path for asset in skill.assets[:200]]
    advice = suggest(path, shipped, "add it beside the skill, or correct the path")
    return warning("missing-script", f"`{skill.name}` has no `{path}` to run", span, advice)


def not_executable(script: Asset, texts: list[str]) -> Iterator[Diagnostic]:
    """Warns if a text runs this `#!` script, which lacks the executable bit, as a command."""
    for text in texts:
        for found in re.finditer(re.escape(script.path) + r"(?![\w/-]|\.\w)", text):
            before = _line_before(text, found.start())
            if _STARTED.search(_OWN_FOLDER.sub("./", before)):
                message = f"`{script.path}` is run as a command, but is not executable"
                advice = "`chmod +x` it, or name its interpreter in the text"
                yield warning("not-executable", message, Span(script.source, 1, 1, 2), advice)
                return


def _line_before(text: str, position: int) -> str:
    return text[max(0, position - 80) : position].rpartition("\n")[2]
