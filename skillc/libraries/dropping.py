"""Taking in a skill that was dropped on the manager. The caller holds the project's lock."""

import os

from msgspec.structs import replace

from skillc import paths
from skillc.authoring.forms import MAIN_FILES
from skillc.authoring.fresh_findings import fresh_findings
from skillc.authoring.start import sources_folder
from skillc.checks.abilities import Ability
from skillc.consent import NEEDS_CONSENT, hooks_of, runs_code
from skillc.diagnostics import SkillcError, Span, error, has_errors, listed
from skillc.engine.compile import Compilation
from skillc.engine.scan import Source
from skillc.engine.workspace import Workspace
from skillc.frontends.sources import parse_source
from skillc.fs.overlay import Overlay
from skillc.fs.state import State
from skillc.fs.transaction import Transaction
from skillc.libraries.catalogue import permissions_of
from skillc.libraries.changes import SkillChange
from skillc.libraries.dropped_files import DroppedFile, checked, refusal
from skillc.libraries.review import abilities_in
from skillc.names import is_reserved_on_windows, spelled


class Drop:
    """Rehearses it, or raises the reason why it cannot be done. `commit` writes it."""

    def __init__(self, before: Compilation, name: str, files: list[DroppedFile]) -> None:
        """`name` counts unless the files lie in one folder."""
        self.before, self.overlay = before, Overlay(before.files)
        name, self.files = _unwrapped(name, checked(files))
        if not any(file.path in MAIN_FILES.values() for file in self.files):
            raise refusal("it has no SKILL.md at its top", "drop one skill's folder at a time")
        if not spelled(name) or is_reserved_on_windows(spelled(name)):
            raise refusal(f"`{name}` cannot name a folder for every tool", "rename it first")
        self.home = f"{sources_folder(before.project, '')}/{spelled(name)}"
        if os.path.lexists(before.files.full(self.home)):
            raise _exists(spelled(name), Span(self.home))
        for file in self.files:
            self.overlay.write(f"{self.home}/{file.path}", file.data)
        self.overlay.check_paths()
        after = Workspace(before.files.root).rehearse(self.overlay, before)
        self.skills: list[SkillChange] = []
        for path, source in after.scan.sources.items():
            if paths.is_within(path, self.home):
                self._review(source)
        self.warnings = fresh_findings(before, after)
        if has_errors(self.warnings):
            raise SkillcError(*(one for one in self.warnings if one.severity == "error"))
        if not self.skills:
            raise refusal(f"a build would find no skill in {self.home}", "see what git ignores")
        found: dict[tuple[str, str, str], Ability] = {}
        for file in self.files:
            found |= abilities_in(file.path, file.path, file.data, file.executable)
        self.skills[0].can = list(found.values())

    def _review(self, source: Source) -> None:
        if programs := [item.common.key for item in source.equipment if runs_code(item)]:
            raise refusal(f"it declares {listed(programs)}", "add it as a library, by that name")
        parsed = parse_source(source.origin, self.overlay.read_text).skills
        for outline, skill in zip(source.skills, parsed, strict=False):
            if other := self.before.scopes[0].declared.get(outline.name):
                raise _exists(outline.name, other.origin.span())
            asked, runs = list(permissions_of(skill)), list(hooks_of(skill))
            self.skills.append(
                SkillChange(outline.name, "added", "", skill.version, asked, [], runs)
            )

    def commit(self, consents: list[str]) -> None:
        for skill in self.skills:
            if skill.runs and skill.name not in consents:
                message = f"`{skill.name}` has hooks, which run without asking"
                raise SkillcError(
                    error(NEEDS_CONSENT, message, None, "allow them first", skill.runs)
                )
        scripts = {f"{self.home}/{file.path}" for file in self.files if file.executable}
        changes = [replace(one, executable=one.path in scripts) for one in self.overlay.changes()]
        with State(self.overlay.root) as state:
            Transaction(state).commit(changes)


def _exists(name: str, span: Span) -> SkillcError:
    advice = "rename or delete the one that is here first"
    return SkillcError(error("duplicate-name", f"`{name}` exists already", span, advice))


def _unwrapped(name: str, files: list[DroppedFile]) -> tuple[str, list[DroppedFile]]:
    tops = {file.path.partition("/")[0] for file in files}
    if len(tops) != 1 or "/" not in files[0].path:
        return name, files
    return tops.pop(), [replace(file, path=file.path.partition("/")[2]) for file in files]
