"""The findings that a commit did not have. No file of the project is changed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from copy import copy
from tempfile import TemporaryDirectory
from typing import NamedTuple

from skillc import limits, paths
from skillc.authoring.as_it_lies import with_assumed_config
from skillc.diagnostics import Diagnostic, SkillcError, in_order, note
from skillc.engine.compile import Compilation
from skillc.engine.lint import with_lints
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES, LIBRARIES, PERSONAL_FILE
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.fs.git_tree import GitTree
from skillc.fs.overlay import Overlay
from skillc.fs.repository import Repository
from skillc.lockfile import LOCK_FILE
from skillc.reporting.finding_pairs import Findings, unpaired
from skillc.reporting.sides import has_project_folder, known_commit, repository_of


class Since(NamedTuple):
    commit: str
    new: list[Diagnostic]
    older: int  # how many were left out


def findings_since(
    ref: str, today: Workspace, findings: list[Diagnostic], announce: Callable[[str], None]
) -> Since:
    """An error that stops the whole check always counts: nothing else was looked at."""
    repository = repository_of(Disk(today.root))
    commit = _fork_point(known_commit(ref, repository), repository)
    if not findings or not today.compilation or not has_project_folder(commit, repository):
        return Since(commit, findings, 0)
    now = Findings(today.compilation, findings)
    ignored = today.compilation.scan.ignored_folders  # no commit has them, or a word about them
    new = {one for one in now.each if not (one.span and one.span.path in ignored)}
    with GitTree(repository, commit) as tree, ExitStack() as stack:
        commit_findings = _CommitFindings(tree, today.compilation)
        if tree.probe(LOCK_FILE).kind:
            from skillc.libraries.of_commit import supply_libraries

            with suppress(SkillcError):  # it then does not compile, which is said below
                supply_libraries(tree, stack.enter_context(TemporaryDirectory()), announce)
        for then in commit_findings.readings():
            new &= set(unpaired(now, then))
    kept = [one for found in findings for one in _new_part(found, new)]
    older = sum(new.isdisjoint(found.singly) for found in findings)
    if cause := commit_findings.failure:
        message = f"`{ref}` does not compile, so some of its findings may count as new"
        kept.append(note("ref-not-compiled", message, None, cause.message))
    return Since(commit, in_order(kept), older)


def _fork_point(commit: str, repository: Repository) -> str:
    """The commit itself where no common one is known, as in a shallow clone."""
    if not repository.commit_named("HEAD"):
        return commit
    return repository.run("merge-base", "HEAD", commit).decode().strip() or commit


def _new_part(finding: Diagnostic, new: set[Diagnostic]) -> list[Diagnostic]:
    members = [one for one in finding.singly if one in new]
    return [finding] if len(members) == len(finding.singly) else members


class _CommitFindings:
    def __init__(self, tree: GitTree, today: Compilation) -> None:
        self.today = today
        self.failure: Diagnostic | None = None  # why it is a project that does not compile
        self.files = self._with_todays(tree, _in_no_commit(today, tree))

    def readings(self) -> Iterator[Findings]:
        """A commit that was no sound project is read with today's settings, and as it lies."""
        files = self.files
        if files.probe(CONFIG_FILE).kind or files.probe(DEFAULT_SOURCES).kind == "folder":
            try:
                yield self._linted(files, as_it_lies=False)
                return
            except SkillcError as problem:
                self.failure = problem.diagnostics[0]
        if not self.today.request.as_it_lies:
            with suppress(SkillcError):
                yield self._under_todays_settings()
        with suppress(SkillcError):
            if assumed := with_assumed_config(files):
                yield self._linted(assumed, as_it_lies=True)

    def _under_todays_settings(self) -> Findings:
        """Today's libraries come with those, and their findings are not the commit's."""
        files = self._with_todays(self.files, [CONFIG_FILE, LOCK_FILE])
        for folder in self.today.scan.source_folders:
            if not files.probe(folder).kind:
                files.make_folder(folder)
        found = self._linted(files, as_it_lies=False)
        found.each = [one for one in found.each if not _is_of_library(one)]
        return found

    def _with_todays(self, base: Files, wanted: list[str]) -> Overlay:
        files, disk = Overlay(base), self.today.files
        for path in wanted:
            if disk.probe(path).kind == "file":
                files.write(path, disk.read(path, limits.SOURCE_BYTES) or b"")
        return files

    def _linted(self, files: Files, as_it_lies: bool) -> Findings:
        request = copy(self.today.request)
        request.as_it_lies = as_it_lies
        request.progress = lambda stage: None
        compilation = Workspace(files.root, request).compile_commit(files)
        diagnostics = compilation.diagnostics
        if files.probe(PERSONAL_FILE).kind:
            request = copy(request)
            request.personal = True
            diagnostics = Workspace(files.root, request).compile_commit(files).diagnostics
        return Findings(compilation, with_lints(compilation, diagnostics))


def _is_of_library(finding: Diagnostic) -> bool:
    return bool(finding.span and paths.is_within(finding.span.path, LIBRARIES))


def _in_no_commit(today: Compilation, tree: GitTree) -> list[str]:
    """The sources that git ignores. They count as unchanged."""
    scan = today.scan
    ignored = [*scan.ignored_folders, *(scan.originals.files.spared if scan.originals else ())]
    inside = tuple(f"{folder}/" for folder in ignored)
    found = [path for path in today.files.log.keys if path.startswith(inside)]
    settings = [] if today.request.as_it_lies else [CONFIG_FILE, LOCK_FILE]
    found += [PERSONAL_FILE, *today.files.ignored(settings)]
    return [path for path in found if not tree.probe(path).kind]
