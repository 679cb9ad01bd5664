"""Findings that are true, but of a file that serves something else, or has been put away."""

from contextlib import suppress

from skillc import lazy, paths
from skillc.checks.lints.fences import MARKDOWN, is_meant_as_code
from skillc.diagnostics import Diagnostic, SkillcError, Span
from skillc.engine.compile import Compilation
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files
from skillc.ir import SKILL_FILE

_PLUGIN_SIGN, _WORKFLOWS = ".claude-plugin", ".github/workflows"
_OF_TESTS = ("test", "tests", "eval", "evals", "fixtures", "testdata")
# Above a skill's own folder, which may well have such a name.
_PUT_AWAY = lazy.pattern(
    r"(?i)(?:^|/)[_.]?(?:archived?|legacy|deprecated|old|backups?|results|runs|snapshots)/"
    r"(?:[^/]+/)+SKILL\.md$"
)
_DEEPEST_COLLECTION = 2  # folders: a group, and a skill


def is_deliberate(compilation: Compilation, one: Diagnostic) -> bool:
    files, path = compilation.files, one.span.path if one.span else ""
    if not path or paths.is_outside(path):
        return False
    if _PUT_AWAY.search(path) and not _is_built(compilation, path):
        return True
    if one.code in ("hidden-file", "over-limit") and paths.base(path) in imports().shared_files:
        # A link is put there for the tools that do read it.
        is_hidden_link = one.code == "hidden-file" and files.probe(path).real != path
        return is_hidden_link or _lies_where_nobody_works(files, path)
    if one.code == "never-loads" and (_is_fragment(path, one) or _is_for_a_workflow(files, path)):
        return True
    if one.code == "broken-link" and one.span and _is_in_sample(files, one.span):
        return True
    return _is_a_tests_input(files, path)


def _is_built(compilation: Compilation, path: str) -> bool:
    """A skill that a build gives to some tool is in use, whatever its folder is called."""
    source = compilation.scan.sources.get(path)
    entries = compilation.scope_at(paths.parent(path)).entries
    for skill in source.skills if source else ():
        entry = entries.get(skill.key)
        if entry and entry.skill.origin.path == path and entry.built.outputs:
            return True
    return False


def _is_in_sample(files: Files, span: Span) -> bool:
    with suppress(SkillcError):
        return span.path.endswith(MARKDOWN) and is_meant_as_code(
            files.read_text(span.path), span.line
        )
    return False


def _lies_where_nobody_works(files: Files, path: str) -> bool:
    """In a hidden folder, or in a plugin, whose instructions are for those who install it."""
    if "/." in f"/{paths.parent(path)}" or path.startswith("plugins/"):
        return True
    return any(files.probe(f"{top}/{_PLUGIN_SIGN}").kind for top in paths.parents(path))


def _is_fragment(path: str, one: Diagnostic) -> bool:
    """With no frontmatter, and where no installer looks, it is for the repository's own program."""
    names = paths.parent(path).split("/")
    is_out_of_the_way = len(names) > _DEEPEST_COLLECTION and "skills" not in names
    return one.cause == "text-above" and is_out_of_the_way and not path.startswith(".")


def _is_for_a_workflow(files: Files, path: str) -> bool:
    kind, folder = files.probe(_WORKFLOWS) if path.startswith(".github/") else ("", "")
    if kind != "folder" or paths.is_outside(folder) or path.endswith(SKILL_FILE):
        return False
    for name, kind in files.listing(folder).items():
        with suppress(SkillcError):
            if kind == "file" and path.encode() in files.read_bytes(f"{folder}/{name}"):
                return True
    return False


def _is_a_tests_input(files: Files, path: str) -> bool:
    """A skill among another's tests may be faulty on purpose."""
    if paths.base(path) != SKILL_FILE:
        return False
    folders = [folder for folder in paths.parents(path) if paths.base(folder) in _OF_TESTS]
    return any(files.probe(paths.join(paths.parent(one), SKILL_FILE)).kind for one in folders)
