"""When a file that the record names as an output has become a person's own."""

from skillc import limits, paths
from skillc.engine.project.loading import Project
from skillc.engine.project.record import Line
from skillc.filenames import DEFAULT_SOURCES
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE
from skillc.markdown import imported_paths


def is_handed_over(project: Project, line: Line) -> bool:
    """Such a file is neither replaced nor removed, and may be a source in place."""
    _, output, source = line
    if not project.in_place or paths.is_outside(source):
        return False
    if paths.is_within(source, DEFAULT_SOURCES):
        return _has_replaced_default_sources(project, output)
    if _is_linked_to(project.files, source, output):
        return True
    return is_instructions_file(project, output) and _defers_to(project.files, source, output)


def is_instructions_file(project: Project, output: str) -> bool:
    """`AGENTS.md` or its kin, which lie in no tool's folder."""
    if "/." in f"/{output}":
        return False
    tools = (tool for scope in project.scopes for tool in scope.tools)
    return any(paths.base(output) in tool.project.always for tool in tools)


def _has_replaced_default_sources(project: Project, output: str) -> bool:
    """`sources` now names the output's folder, and no longer `skill-src/`."""
    if DEFAULT_SOURCES in project.scopes[0].source_paths:
        return False
    return any(paths.is_within(output, entry.path) for entry in project.in_place)


def _is_linked_to(files: Files, source: str, output: str) -> bool:
    """The source was moved onto its copy, and a link was left behind."""
    real = files.probe(source).real
    if real != source and paths.base(real) == SKILL_FILE:
        return paths.is_within(output, paths.parent(real))
    return real == output


def _defers_to(files: Files, source: str, output: str) -> bool:
    """The source was moved onto its copy, and `@AGENTS.md` or "See AGENTS.md" was left behind."""
    text = _text(files, source)
    if paths.base(output) not in text or paths.base(source) == SKILL_FILE:
        return False
    return output in imports_of(text, source) or 2 * len(text) < len(_text(files, output))


def imports_of(text: str, path: str) -> set[str]:
    """The files that the text at a path pulls in with `@path`."""
    return {paths.normal(paths.parent(path), written) for written in imported_paths(text)}


def _text(files: Files, path: str) -> str:
    if files.probe(path) != ("file", path):
        return ""
    return (files.read(path, limits.SOURCE_BYTES) or b"").decode(errors="replace")
