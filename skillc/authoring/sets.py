"""`enable`, `disable` and `use`. Each changes one choice, or refuses and changes nothing."""

import os
from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from skillc import paths
from skillc.authoring.configure import keeps_comments, open_document, save_document
from skillc.authoring.fresh_findings import newly_said
from skillc.authoring.switching import Switch, tools_by_item
from skillc.config import NO_PROFILE
from skillc.diagnostics import Diagnostic, SkillcError, warning
from skillc.engine.compile import Compilation
from skillc.engine.project import Project, read_personal, unknown_profile
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, PERSONAL_FILE
from skillc.fs.disk import Disk
from skillc.fs.lock import Lock
from skillc.fs.overlay import Overlay


class Changed(Struct):
    """Items are named as `skillc list` names them."""

    updated: list[str]  # files
    enabled: dict[str, list[str]]  # each item with the tools that gain it
    disabled: dict[str, list[str]]
    diagnostics: list[Diagnostic]


class ProfileInfo(Struct):
    name: str
    description: str
    enable: tuple[str, ...] | None
    disable: tuple[str, ...]
    shared: bool  # skillc.yaml chooses it
    in_use: bool


def profiles(root: str) -> list[ProfileInfo]:
    files = Disk(root)
    config = Project(files).scopes[0].config
    chosen = read_personal(files, []).profile or config.profile
    found = []
    for name, one in config.profiles.items():
        is_shared = name == config.profile
        found.append(
            ProfileInfo(name, one.description, one.enable, one.disable, is_shared, name == chosen)
        )
    return found


def switch(
    root: str,
    patterns: Sequence[str],
    *,
    on: bool,
    tools: Sequence[str] = (),
    folder: str = "",
    local: bool = False,
    dry_run: bool = False,
    warm: Workspace | None = None,
) -> Changed:
    """Turn items on or off, as seen from `folder`: for some tools, or for all."""
    with Lock(root, may_write=not dry_run):
        edit = _Edit(root, local, warm)
        before = edit.compiled(local)
        asked = Switch(before.scope_at(folder), patterns, tools, on)
        asked.write(edit.overlay)
        after = edit.rehearsed(before)
        asked.verify(after)
        return edit.finish(before, after, asked.warnings(after), dry_run)


def use(
    root: str,
    profile: str,
    *,
    local: bool = False,
    dry_run: bool = False,
    warm: Workspace | None = None,
) -> Changed:
    """`none` is the way back to no profile."""
    with Lock(root, may_write=not dry_run):
        edit = _Edit(root, local, warm)
        before = edit.before_use()
        config = before.scopes[0].config
        if profile != NO_PROFILE and profile not in config.profiles:
            raise unknown_profile(profile, config)
        default = (local and config.profile) or NO_PROFILE
        edit.set_profile(edit.overlay, None if profile == default else profile)
        return edit.finish(before, edit.rehearsed(before), [], dry_run)


class _Edit:
    def __init__(self, root: str, local: bool, warm: Workspace | None) -> None:
        """`warm` has compiled the project already, which spares doing all of that again."""
        self.root, self.local, self.warm = root, local, warm
        self.path = PERSONAL_FILE if local else CONFIG_FILE

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay(Disk(self.root))

    def _workspace(self, personal: bool) -> Workspace:
        return Workspace(self.root, Request(dry_run=True, personal=personal))

    def compiled(self, personal: bool) -> Compilation:
        workspace = self._workspace(personal)
        if self.warm:
            workspace.start_from(self.warm)
        return workspace.compile()

    def set_profile(self, overlay: Overlay, profile: str | None) -> None:
        document, keys = open_document(overlay, self.path), ("profile",)
        if profile:
            document = document.set(keys, profile)
        elif not keeps_comments(document, document.remove(keys)):
            shared = self.local and Project(overlay).profile
            document = document.set(keys, shared or NO_PROFILE)
        else:
            document = document.remove(keys)
        save_document(overlay, document)

    def before_use(self) -> Compilation:
        """The profile in use may be gone, and this is how one gets away from it."""
        try:
            return self.compiled(self.local)
        except SkillcError as problem:
            if problem.diagnostics[0].code != "unknown-profile":
                raise
        without = Overlay(Disk(self.root))
        self.set_profile(without, None)
        return self._workspace(self.local).rehearse(without)

    def rehearsed(self, before: Compilation) -> Compilation:
        """Raises the errors that the change would bring about."""
        after = self._workspace(self.local).rehearse(self.overlay, before)
        if errors := newly_said(before.errors, after.errors):
            raise SkillcError(*errors)
        return after

    def finish(
        self, before: Compilation, after: Compilation, told: list[Diagnostic], dry_run: bool
    ) -> Changed:
        edited = [paths.parent(path) for path in self.overlay.written]
        old, new = tools_by_item(before, edited), tools_by_item(after, edited)
        changed = Changed(sorted(self.overlay.written), _gains(old, new), _gains(new, old), told)
        # The scopes' own lists, since a compilation's would run the slow checks.
        for was, now in zip(before.scopes, after.scopes, strict=True):
            fresh = newly_said(was.diagnostics, now.diagnostics)
            told += [one for one in fresh if one.code == "never-enabled"]
        if self.local:
            shared = self._workspace(False).rehearse(self.overlay, after)
            told += self._workspace(False).blend(shared, after).warnings()
        elif self.overlay.probe(PERSONAL_FILE).kind:
            told += self._overruled(after, [*changed.enabled, *changed.disabled])
        if not dry_run:
            if self.local and self.overlay.probe(PERSONAL_FILE).kind:
                _have_git_ignore_personal_file(self.root)
            Workspace(self.root).commit(self.overlay)
        return changed

    def _overruled(self, shared: Compilation, items: list[str]) -> list[Diagnostic]:
        """What the personal file makes of a change to the shared one."""
        try:
            personal = self._workspace(True).rehearse(self.overlay, shared)
            errors = newly_said(shared.errors, personal.errors)
        except SkillcError as problem:
            errors = list(problem.diagnostics)
        if errors:
            message = f"with {PERSONAL_FILE}, a build fails: {errors[0].message}"
        else:
            everyones, own = tools_by_item(shared), tools_by_item(personal)
            differing = [name for name in items if everyones.get(name) != own.get(name)]
            if not differing:
                return []
            message = f"for you, {PERSONAL_FILE} decides otherwise about `{differing[0]}`"
        return [warning("still-chosen", message, None, "change that with `--local`")]


def _gains(old: dict[str, set[str]], new: dict[str, set[str]]) -> dict[str, list[str]]:
    gains = {}
    for name in sorted(new):
        if tools := new[name].difference(old.get(name, ())):
            gains[name] = sorted(tools)
    return gains


def _have_git_ignore_personal_file(root: str) -> None:
    """By this clone's own list, since `.gitignore` is a tracked file."""
    files = Disk(root)
    repository = files.repositories.around("")
    if repository and not files.ignored([PERSONAL_FILE]):
        path = files.full(repository.exclude_files[-1])
        os.makedirs(paths.parent(path.replace(os.sep, "/")), exist_ok=True)
        with open(path, "ab") as file:
            file.write(f"\n{PERSONAL_FILE}\n".encode())
