"""Lints on the scripts that a skill's text tells the agent to run."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic, Span, listed, suggest, warning
from skillc.ir import Asset, Outline
from skillc.markdown import Code

_SCRIPT = re.compile(
    r"scripts/(?:[\w-][\w.-]{0,99}/){0,9}[\w-][\w.-]{0,99}\.(?:py|sh|[cm]?js|ts|rb|ps1)\b"
)
# A longer name, such as `$PDF_SKILL_DIR`, may stand for another skill's folder.
_OWN_FOLDER = re.compile(r"(?:\$\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT)\}?\"?|\{baseDir\})/$")
_RELATIVE = re.compile(r"(?:^|[\s`\"'])(?:\./)?$")
_RUN = re.compile(
    r"(?:\b(?:python3?|bash|sh|node|tsx|bun|ruby|pwsh|[Rr]un|[Ee]xecute):?|运行|执行) ?`?(?:\./)?$"
)
_STARTED = re.compile(
    r"(?:^\s*(?:\$ |- )?|(?:\b[Rr]un|\b[Ee]xecute|运行|执行):? ?`?|command: \"?|&& |`(?=\./))"
    r"(?:\./)?$"
)
_INTERPRETED = re.compile(
    r"\b(?:python[\d.]*|(?:ba|z)?sh|node|tsx|bun|deno|ruby|perl|pwsh|source|uvx?|npx|chmod)"
    r" [^`]*$|\$\{?\w+\}?\"? \S*$"  # or a variable that holds one
)
_SHELLS = ("", "bash", "sh", "zsh", "shell", "console")
_SEARCHED_FOLDER = re.compile(r"SKILL_(?:DIR|ROOT)=\"?\$\((?:ls|find) ")  # maybe another skill's
_MOST_PER_FILE, _LONGEST_COMMAND = 20, 240


def missing_scripts(
    skill: Outline, text: str, span: Span, in_project: Callable[[str], bool]
) -> Iterator[Diagnostic]:
    """Scripts that the agent is told to run, and that neither the skill nor the project has.

    It is a warning only for a path from the skill's own folder. A bare one is as often a sample,
    another skill's, or in whichever project uses the skill.
    """
    if "scripts/" not in text:
        return
    seen = {asset.path for asset in skill.assets}
    mentions = [found for found in _SCRIPT.finditer(text) if found[0] not in seen]
    if not mentions:
        return
    code, is_own = Code(text), False
    missing: list[re.Match[str]] = []
    for found in mentions:
        path, before = found[0], _line_before(text, found.start())
        if path in seen or len(missing) > _MOST_PER_FILE:
            continue
        if _OWN_FOLDER.search(before) and code.language_at(found.start()) in (None, *_SHELLS):
            # A rule has no folder, and so can only be showing how.
            is_own = skill.origin.folder is not None and not _SEARCHED_FOLDER.search(text)
        elif not _is_run(before, found, code) or in_project(path):
            continue
        seen.add(path)
        if not any(asset.path.endswith(f"/{path}") for asset in skill.assets):  # in a template
            missing.append(found)
    if missing:
        first, *others = missing
        notes = (f"nor {listed([one[0] for one in others])}",) if others else ()
        problem = _missing(skill, first[0], span.within(text, *first.span()))
        yield replace(problem, severity="warning" if is_own else "note", notes=notes)


def _is_run(before: str, script: re.Match[str], code: Code) -> bool:
    """A block that is no shell shows a sample."""
    start, language = script.start(), code.language_at(script.start())
    if not before.strip():  # it may be a line of a listing or an output, or a command's argument
        earlier = script.string[max(0, start - _LONGEST_COMMAND) : start].rstrip()
        return language in _SHELLS[1:] and not earlier.endswith("\\")
    if "e.g." in before or language not in (None, *_SHELLS) or not _RELATIVE.search(before):
        return False
    return bool(_RUN.search(before) or _STARTED.search(before))


def missing_entry_point(skill: Outline) -> Iterator[Diagnostic]:
    entry = skill.execution_strategy.entry_point if skill.execution_strategy else ""
    if entry and paths.normal("", entry) not in {asset.path for asset in skill.assets}:
        yield _missing(skill, entry, skill.origin.span("execution_strategy.entry_point"))


def _missing(skill: Outline, path: str, span: Span) -> Diagnostic:
    shipped = [asset.path for asset in skill.assets[:200]]
    advice = suggest(path, shipped, "add it beside the skill, or correct the path")
    return warning("missing-script", f"`{skill.name}` has no `{path}` to run", span, advice)


def not_executable(script: Asset, texts: list[str]) -> Iterator[Diagnostic]:
    """For a `#!` script without its bit, which is run as a command and never otherwise."""
    module = script.path.removesuffix(".py").replace("/", ".")
    if any(f" -m {module}" in text for text in texts):
        return
    is_command = False
    name = re.compile(re.escape(paths.base(script.path)) + r"(?![\w/-]|\.\w)")
    for text in texts:
        for found in name.finditer(text):
            if _INTERPRETED.search(_line_before(text, found.start())):
                return
            start = found.end() - len(script.path)
            if not is_command and text.startswith(script.path, max(0, start)):
                is_named = _is_only_named(text, start, script.path)
                is_command = not is_named and _is_command(text, start, found.end())
    if is_command:
        message = f"`{script.path}` is run as a command, but is not executable"
        advice = "`chmod +x` it, or name its interpreter in the text"
        yield warning("not-executable", message, Span(script.source, 1, 1, 2), advice)


def _is_only_named(text: str, start: int, path: str) -> bool:
    """Told in prose to run `a.py`, an agent takes Python to it."""
    before = _line_before(text, start)
    return path.endswith(".py") and bool(_RUN.search(before)) and not before.endswith("./")


def _is_command(text: str, start: int, end: int) -> bool:
    before = _OWN_FOLDER.sub("./", _line_before(text, start))
    if before.strip() in ("", "-"):  # outside a shell's block, this is a list of files
        return not before.strip() and Code(text, start).language_at(start) in _SHELLS[1:]
    if before.endswith("`./") and text.startswith("`", end):  # a bare path only names the file
        return bool(_RUN.search(before))
    return bool(_STARTED.search(before))


def _line_before(text: str, position: int) -> str:
    return text[max(0, position - _LONGEST_COMMAND) : position].rpartition("\n")[2]
