"""Deleting a skill. Nothing is written unless the rest of the project builds as before."""

from collections.abc import Callable
from functools import partial

from lark import Tree

from skillc import paths
from skillc.authoring.configure import open_document, save_document
from skillc.authoring.fresh_findings import fresh_findings
from skillc.authoring.moving import walk
from skillc.diagnostics import SkillcError, Span, error, listed
from skillc.edit import Document
from skillc.engine.compile import Compilation, CompiledScope
from skillc.engine.project import read_personal
from skillc.engine.scan import Source
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, LITTER, PERSONAL_FILE
from skillc.frontends.grammars import lark_parser
from skillc.fs.decoding import patched
from skillc.fs.overlay import Overlay
from skillc.ir import Texts
from skillc.lockfile import read_lock
from skillc.names import slug
from skillc.resolve.choices import Layer, Rank, all_layers_in, layers_in
from skillc.resolve.model import requirements
from skillc.resolve.selection import EXCEPT, is_name


class Deletion:
    """Plans it in `removed` and `edits`, or raises the reason why it cannot be done."""

    def __init__(self, scope: CompiledScope, name: str) -> None:
        """`scope` is one that has the skill, as its own or from the root."""
        self.before, self.name = scope.compilation, name
        self.files, self.edits = self.before.files, Overlay(self.before.files)
        self.removed: list[str] = []  # files, and whole folders
        self.owner = scope if name in scope.own.skills else self.before.scopes[0]
        self._skill = self.owner.own.skills[name]
        if source := self.before.scan.sources.get(self._skill.origin.path):
            self._remove_source(source)
        else:
            self._remove_group()
        if not self._overrides_another():
            losing = self._scopes_that_lose_it()
            self._check_not_required(losing)
            self._remove_mentions(losing)
        self.edits.check_paths()
        self._rehearse()

    def _refusal(self, reason: str, advice: str, span: Span | None = None) -> SkillcError:
        message = f"`{self.name}` cannot be deleted: {reason}"
        return SkillcError(error("cannot-delete", message, span, advice))

    def _remove_source(self, source: Source) -> None:
        origin, home = self._skill.origin, source.origin.folder or source.origin.path
        if source.boundary:
            raise self._refusal("it comes from a library", f"run `skillc remove {self.name}`")
        if paths.is_outside(home) or (source.linked and not self._is_own_place(home)):
            raise self._refusal(f"a link leads to it, in {home}", "remove the link instead")
        if source.item_count > 1:
            self._cut_out(origin.path)
            # Left there, its files would pass to the next skill of the file.
            self.removed = [paths.join(home, asset.path) for asset in self._skill.assets]
        elif home in self.owner.project.source_folders(self.owner.project.scopes[0]):
            self.removed = list(filter(None, (origin.path, origin.companion)))
        else:
            self.removed = [home]
        self.removed += self._namesake_links()

    def _is_own_place(self, home: str) -> bool:
        """It would be this skill without the link too."""
        for path in self.owner.project.scopes[0].source_paths:
            if home == paths.join(self.files.probe(path).real, self.name):
                return True
        return False

    def _namesake_links(self) -> list[str]:
        """People give a skill to a second tool by a link, which would now lead nowhere."""
        found = []
        for path, is_link in walk(self.files, "", LITTER).items():
            if not is_link or slug(paths.base(path).partition(".")[0]) != self.name:
                continue
            goes_anyway = any(paths.is_within(path, one) for one in self.removed)
            if not goes_anyway and self.files.probe(path).real in self.removed:
                found.append(path)
        return sorted(found)

    def _cut_out(self, path: str) -> None:
        span = self._skill.origin.span()
        unparsed = [one.span for one in self.before.errors if one.code == "dsl-syntax"]
        if not path.endswith(".skl") or any(one and one.path == path for one in unparsed):
            raise self._refusal(f"it shares {path} with others", "edit that file", span)
        cut = partial(_without_declaration, span=span)
        self.edits.write(path, patched(self.files.read_bytes(path), path, cut))

    def _remove_group(self) -> None:
        """A combination or workflow of the configuration."""
        document = open_document(self.edits, paths.join(self.owner.folder, CONFIG_FILE))
        for key in ("combinations", "workflows"):
            groups = document.get((key,)) or {}
            for place in groups if isinstance(groups, dict) else range(len(groups)):
                name = place if isinstance(place, str) else groups[place].get("name", "")
                if slug(name) == self.name:
                    save_document(self.edits, document.remove((key, place)))

    def _overrides_another(self) -> bool:
        """Then the name lives on, as the root's or a library's skill."""
        if self.owner.parent:
            return self.name in self.owner.parent.declared
        return any(self.name in pin.skills for pin in read_lock(self.files).values())

    def _scopes_that_lose_it(self) -> list[CompiledScope]:
        others = [] if self.owner.parent else self.before.scopes[1:]
        return [self.owner, *(one for one in others if self.name not in one.own.skills)]

    def _check_not_required(self, scopes: list[CompiledScope]) -> None:
        users = []
        for scope in scopes:
            for key, skill in scope.own.outlines().items():
                needed = [scope.names.find(typed) for _, typed, _ in requirements(skill)]
                if self.name in needed and key != self.name:
                    users.append(paths.join(scope.folder, key))
        if users:
            verb = "require" if users[1:] else "requires"
            raise self._refusal(f"{listed(users)} {verb} it", "change or delete those first")

    def _remove_mentions(self, scopes: list[CompiledScope]) -> None:
        def is_meant(typed: object) -> bool:
            pattern = str(typed).removeprefix(EXCEPT)
            return is_name(pattern) and self.owner.names.find(pattern) == self.name

        for scope in scopes:
            path = paths.join(scope.folder, CONFIG_FILE)
            if not self.files.probe(path).kind:
                continue
            document = _without_choices(
                open_document(self.edits, path), list(all_layers_in(scope.config)), is_meant
            )
            document = _without_items(document, ("listing", "keep"), is_meant)
            for typed, value in (document.get(("variables",)) or {}).items():
                if isinstance(value, dict) and is_meant(typed):
                    document = document.remove(("variables", typed))
            save_document(self.edits, document)
        if not self.owner.parent and self.files.probe(PERSONAL_FILE).kind:
            own = read_personal(self.files, [])
            layers = list(layers_in(own, Rank.PERSONAL, "", own.origin))
            document = open_document(self.edits, PERSONAL_FILE)
            save_document(self.edits, _without_choices(document, layers, is_meant))

    def _rehearse(self) -> None:
        overlay = Overlay(self.files)
        for path, data in self.edits.written.items():
            overlay.write(path, data)
        for path in self.removed:
            if self.files.probe(path) == ("folder", path):
                for inner in walk(self.files, path):
                    overlay.remove(inner)
            overlay.remove(path)
        after = Workspace(self.files.root).rehearse(overlay, self.before)
        self.warnings = fresh_findings(self.before, after)
        for one in self.warnings:
            if one.severity == "error":
                raise self._refusal(f"without it, {one.message}", one.help, one.span)
        self._check_others(after)

    def _check_others(self, after: Compilation) -> None:
        now = after.scope_at(self.owner.folder)
        left = now.own.outlines() if now.folder == self.owner.folder else {}  # a package may go too
        if lost := sorted(self.owner.own.outlines().keys() - left.keys() - {self.name}):
            reason = f"its folder also holds {listed(lost)}"
            raise self._refusal(reason, "move or delete those first")
        if self.name in left and not self._overrides_another():
            span = left[self.name].origin.span()
            raise self._refusal(f"{span.path} gives it too", "remove one of the two first", span)


def _without_declaration(text: str, span: Span) -> str:
    """`span` is where its name is. The comments around it stay."""
    for node in lark_parser("skill").parse(text).children:
        assert isinstance(node, Tree)
        where = node.meta
        start, end = (where.line, where.column), (where.end_line, where.end_column)
        if start <= (span.line, span.column) < end:
            head, tail = text[: where.start_pos], text[where.end_pos :]
            if not head or head.endswith("\n\n"):
                tail = tail.lstrip("\n")
            return head + tail if tail.strip() else head.rstrip("\n") + "\n"
    return text


def _without_choices(
    document: Document, layers: list[Layer], is_meant: Callable[[object], bool]
) -> Document:
    for layer in layers:
        for key in ("enable", "disable"):
            document = _without_items(document, (*layer.keys, key), is_meant)
    return document


def _without_items(document: Document, keys: Texts, is_meant: Callable[[object], bool]) -> Document:
    """An emptied list stays: without its `enable`, a project would build every skill."""
    value = document.get(keys) or []
    items = value if isinstance(value, list) else [value]
    kept = [item for item in items if not is_meant(item)]
    return document if kept == items else document.set(keys, kept)
