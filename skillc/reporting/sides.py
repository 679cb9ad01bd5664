"""The two sides of `skillc diff`: a commit, and what a build would leave in the working folder."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from skillc import git, paths
from skillc.authoring.start import named_tools
from skillc.authoring.survey import Survey
from skillc.backends import blocks
from skillc.backends.registry import Registry
from skillc.config import DEFAULT_TARGETS
from skillc.diagnostics import Diagnostic, SkillcError, UsageError, error, warning
from skillc.engine.arrivals import shared_tree
from skillc.engine.compile import Compilation, lost_keys
from skillc.engine.project import Project
from skillc.engine.request import Request
from skillc.engine.root import find_root, is_project
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.fs.git_tree import GitTree
from skillc.fs.repository import Repository
from skillc.view.comparing import Comparison, compare
from skillc.view.editions import with_losses_of_editions
from skillc.view.tree import NativeTree
from skillc.view.whole_comparisons import with_equipment


class LostKey(NamedTuple):
    tool: str
    key: str
    skill: str


class Side(Struct, frozen=True):
    as_it_lies: Files
    built: Files | None = None  # None where it is no project, or does not compile
    project: Project | None = None
    lost_keys: frozenset[LostKey] = frozenset()

    @property
    def files(self) -> Files:
        return self.built or self.as_it_lies

    def tool_names(self) -> set[str]:
        names = set(Survey(self.as_it_lies, Registry({})).tools)
        for scope in self.project.scopes if self.project else ():
            names.update(tool.name for tool in scope.tools)
        return names


class Difference(Struct, frozen=True):
    ref: str
    commit: str
    comparisons: list[Comparison]
    warnings: list[Diagnostic]

    @property
    def has_changes(self) -> bool:
        return any(comparison.has_changes for comparison in self.comparisons)


def difference_since(ref: str, directory: str, targets: list[str]) -> Difference:
    """Nothing is written."""
    root = _root_around(directory)
    repository = repository_of(Disk(root))
    commit = _commit_of(ref, repository)
    warnings: list[Diagnostic] = []
    after = _working_side(root)
    with GitTree(repository, commit) as tree:
        before = _committed_side(tree, ref, warnings)
        comparisons = _compared(before, after, targets)
    return Difference(ref, commit, comparisons, warnings)


def tree_at(ref: str, root: str) -> GitTree:
    repository = repository_of(Disk(root))
    return GitTree(repository, _commit_of(ref, repository))


def _root_around(directory: str) -> str:
    """The project's, or else the top of the repository."""
    try:
        return find_root(directory)
    except SkillcError:
        if not os.path.isdir(directory):
            raise
    disk = Disk(os.path.realpath(directory))
    return os.path.normpath(disk.full(repository_of(disk).top))


def repository_of(disk: Disk) -> Repository:
    if repository := disk.repositories.around(""):
        return repository
    git.output(disk.root, "version")  # says so if there is no git
    message = f"{disk.root} is in no git repository, so there is no commit to compare with"
    advice = "`skillc targets NAME` shows what a tool gets now"
    notes = [refusal.message.rpartition(", so ")[0] for refusal in disk.repositories.diagnostics]
    raise SkillcError(error("no-commit", message, None, advice, notes))


def known_commit(ref: str, repository: Repository) -> str:
    commit, notes = "", []
    try:
        commit = repository.commit_named(ref)
    except SkillcError as refusal:
        notes.append(str(refusal))
    if not commit and ref == "HEAD":
        message, advice = "this branch has no commit yet", "commit first, or name another branch"
        raise SkillcError(error("no-commit", message, None, advice))
    if not commit:
        advice = "name one branch, tag or commit; a shallow clone may have to `git fetch` it first"
        raise UsageError(error("no-commit", f"git knows no commit `{ref}`", None, advice, notes))
    return commit


def has_project_folder(commit: str, repository: Repository) -> bool:
    asked = ("ls-tree", "-d", "-z", commit, "--", repository.pathspec(""))
    return not repository.inner("") or bool(repository.names(*asked))


def _commit_of(ref: str, repository: Repository) -> str:
    commit = known_commit(ref, repository)
    if not has_project_folder(commit, repository):
        message = f"`{ref}` has no folder {repository.inner('')}, where this project lies"
        advice = "name a later commit; `skillc targets NAME` shows what a tool gets now"
        raise SkillcError(error("no-commit", message, None, advice))
    return commit


def _working_side(root: str) -> Side:
    if not is_project(root):
        return Side(Disk(root))
    return _compiled_side(Workspace(root, Request(diff=True)).compile())


def _committed_side(tree: GitTree, ref: str, warnings: list[Diagnostic]) -> Side:
    if not tree.probe(CONFIG_FILE).kind and tree.probe(DEFAULT_SOURCES).kind != "folder":
        return Side(tree)
    try:
        return _compiled_side(Workspace(tree.root, Request(diff=True)).compile_commit(tree))
    except SkillcError as problem:
        first = problem.diagnostics[0]
        message = f"`{ref}` does not compile, so its files are read as they lie"
        cause = f"{first.span.path}: {first.message}" if first.span else first.message
        advice = "outputs that it did not commit show as gains"
        warnings.append(warning("ref-not-compiled", message, None, advice, [cause]))
    with suppress(SkillcError):
        return Side(tree, None, Project(tree))
    return Side(tree)


def _compiled_side(compilation: Compilation) -> Side:
    if compilation.errors:
        raise SkillcError(*compilation.errors)
    tree = shared_tree(compilation)
    by_path: dict[str, dict[str, str]] = {}
    for section in compilation.outputs.sections:
        by_path.setdefault(section.path, {})[section.name] = section.text
    # Of a shared file that git ignores, the block counts, but not the person's text around it.
    for path in compilation.files.ignored(list(by_path)):
        tree.write(path, blocks.with_sections(b"", None, by_path[path]))
    return Side(compilation.files, tree, compilation.project, frozenset(_lost_keys(compilation)))


def _lost_keys(compilation: Compilation) -> Iterator[LostKey]:
    for scope in compilation.scopes:
        for name, entry in scope.entries.items():
            if entry.inherited:
                continue
            for tool, keys in lost_keys(scope, entry).items():
                for key in keys:
                    yield LostKey(tool, key, paths.join(scope.folder, name))


def _with_lost_keys(comparison: Comparison, lost: frozenset[LostKey]) -> Comparison:
    by_key: dict[str, list[str]] = {}
    for tool, key, skill in sorted(lost):
        if tool == comparison.after.tool.name:
            by_key.setdefault(key, []).append(skill)
    return replace(comparison, lost_keys=by_key)


def _compared(before: Side, after: Side, targets: list[str]) -> list[Comparison]:
    custom: dict[str, str] = {}
    for side in (before, after):
        if side.project:
            custom |= side.project.custom
    registry = Registry(custom)
    names = targets or sorted(before.tool_names() | after.tool_names()) or DEFAULT_TARGETS
    tools = named_tools(registry, list(names))
    old = NativeTree(before.files, registry, tools, shared_only=True)
    new = NativeTree(after.files, registry, tools, shared_only=True)
    comparisons = [with_losses_of_editions(one, old, new) for one in compare(old, new)]
    comparisons = with_equipment(comparisons, before.files, after.files)
    return [_with_lost_keys(one, after.lost_keys - before.lost_keys) for one in comparisons]
