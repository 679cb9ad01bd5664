"""Renaming a skill. Nothing is written unless the project builds as before, but for that name."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from skillc import paths
from skillc.authoring.mending import Mending, editable_texts, generated_files
from skillc.authoring.mentions import NewPaths
from skillc.authoring.moving import Move, refusal
from skillc.authoring.patch import patched
from skillc.authoring.references import (
    Reference,
    own_names,
    references_in_config,
    references_in_skill,
    with_name,
)
from skillc.contracts import WORKFLOW_INPUTS
from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.engine.compile import Compilation, CompiledScope
from skillc.engine.workspace import Workspace
from skillc.frontends.nodes import scalar
from skillc.fs.renaming_overlay import RenamingOverlay
from skillc.ir import Outline
from skillc.names import NAME_LIMIT, PORTABLE_NAME, is_reserved_on_windows, slug
from skillc.resolve import selection


class Renaming:
    """Plans it in `overlay`, or raises the reason why it cannot be done."""

    def __init__(self, scope: CompiledScope, old: str, new: str) -> None:
        """`scope` is one that has the skill, as its own or from the root."""
        self.before, self.old, self.new = scope.compilation, old, new
        self.files, self.overlay = self.before.files, RenamingOverlay(self.before.files)
        root = self.before.scopes[0]
        self._owner = scope if old in scope.own.skills else root
        # A package's skill of the same name overrides the root's, and must go on doing so.
        self._scopes = self.before.scopes if self._owner is root else [self._owner]
        self._skills = [one.own.skills[old] for one in self._scopes if old in one.own.skills]
        self._check_skills()
        self._check_new_name()
        move = self._move_files()
        self._rename_references()
        texts = editable_texts(self.before, move.project_files)
        mending = Mending(self.overlay, NewPaths(self.files, self._places()), old, new)
        for path, text in texts.items():
            mending.mend(path, text, self._means_this_skill(text.scope))
        self.overlay.to_back_up += [*self.overlay.written, *self.overlay.retargeted]
        self.overlay.check_paths()
        self.warnings = self._rehearse()
        self.warnings += mending.stale_paths(texts.keys() | generated_files(self.before))
        self.warnings += mending.stale_names(self.overlay.new_path)

    def _refusal(self, reason: str, advice: str, span: Span | None = None) -> SkillcError:
        return refusal(self.old, reason, span, advice)

    def _check_skills(self) -> None:
        for skill in self._skills:
            source, span = self.before.scan.sources.get(skill.origin.path), skill.origin.span()
            if source and source.boundary:
                raise self._refusal("it comes from a library", "rename it in its own repository")
            if skill.origin.broken:
                raise self._refusal("its source has errors", "`skillc check` shows them", span)
        if self._owner.parent and self.old in self._owner.parent.declared:
            advice = "rename the root's, which renames this one too"
            span = self._skills[0].origin.span()
            raise self._refusal("it overrides the root's skill of that name", advice, span)

    def _check_new_name(self) -> None:
        new = self.new
        if not PORTABLE_NAME.fullmatch(new) or len(new) > NAME_LIMIT:
            rule = f"a name has up to {NAME_LIMIT} lowercase letters, digits and single hyphens"
            advice = f"{rule}, as in `{slug(new) or 'code-review'}`"
            raise SkillcError(error("bad-name", f"`{new}` is no valid name", None, advice))
        reserved = {name for tool in self.before.project.registry.all() for name in tool.reserved}
        needs_quotes = scalar(new) != new  # YAML reads `null` or `12` as no text
        if new in (*reserved, WORKFLOW_INPUTS) or needs_quotes or is_reserved_on_windows(new):
            message = f"the name `{new}` is reserved"
            raise SkillcError(error("bad-name", message, None, "choose another"))
        for scope in self._scopes:
            if other := scope.declared.get(new):
                span = other.origin.span()
                raise self._refusal(f"`{new}` is taken", "choose another name", span)

    def _means_this_skill(self, scope: CompiledScope) -> bool:
        """The root may speak of a package's skill, unless several packages have the name."""
        if scope in self._scopes:
            return True
        holders = [one for one in self.before.scopes if self.old in one.own.skills]
        return not scope.parent and holders == [self._owner]

    def _move_files(self) -> Move:
        move = Move(self.overlay, self.old, self.new)
        for skill in self._skills:
            if source := self.before.scan.sources.get(skill.origin.path):
                move.rename_source(skill, source)
        move.follow_with_links(self._skills)
        return move

    def _references(self) -> Iterator[Reference]:
        for skill in self._skills:
            yield from own_names(skill, self.files, lambda typed: slug(typed) == self.old)
        for scope in filter(self._means_this_skill, self.before.scopes):
            names = (scope if scope in self._scopes else self._owner).names
            found = list(references_in_config(scope.config))
            for skill in scope.own.skills.values():
                source = self.before.scan.sources.get(skill.origin.path)
                if not (source and source.boundary):
                    found += references_in_skill(skill)
            yield from (one for one in found if names.find(one.typed) == self.old)

    def _rename_references(self) -> None:
        by_file: dict[str, list[Reference]] = {}
        for reference in self._references():
            by_file.setdefault(self.files.probe(reference.span.path).real, []).append(reference)
        for path, references in by_file.items():
            change = partial(with_name, references=references, name=self.new)
            self.overlay.write(path, patched(self.files.read_bytes(path), path, change))

    def _places(self) -> dict[str, str]:
        """All that gets the new name: the sources now, and the outputs with the next build."""
        places = dict(self.overlay.renamed)
        for scope in self._scopes:
            folders = {scope.sites.store.path}
            for tool in self.before.project.registry.all():
                hidden = [folder for folder in tool.project.skills if folder.startswith(".")]
                folders |= {paths.join(scope.folder, folder) for folder in hidden}
            for folder in folders:  # a tool that is not built for here may be elsewhere
                if not self.files.probe(f"{folder}/{self.old}").kind:
                    places[f"{folder}/{self.old}"] = f"{folder}/{self.new}"
            for output in _outputs(scope, self.old):
                places.update(self._renamed_part(output, scope))
        return places

    def _renamed_part(self, output: str, scope: CompiledScope) -> dict[str, str]:
        """The first folder or file on an output's path that has the skill's name."""
        folder = scope.folder
        first, *parts = scope.relative(output).split("/")
        folder = paths.join(folder, first)
        for part in parts:
            if part.partition(".")[0] == self.old:
                return {f"{folder}/{part}": f"{folder}/{self.new}{part.removeprefix(self.old)}"}
            folder = f"{folder}/{part}"
        return {}

    def _rehearse(self) -> list[Diagnostic]:
        """Returns the warnings that the rename brings about."""
        try:
            after = Workspace(self.files.root).rehearse(self.overlay, self.before)
        except SkillcError as problem:
            raise SkillcError(*map(_as_refusal, problem.diagnostics)) from None
        fresh = self._fresh(after)
        if errors := [_as_refusal(one) for one in fresh if one.severity == "error"]:
            raise SkillcError(*errors)
        for was, now in zip(self.before.scopes, after.scopes, strict=True):
            self._check_selection(was, now)
            if was in self._scopes:
                self._check_same_skill(was, now)
                self._check_outputs(was, now)
        return fresh

    def _fresh(self, after: Compilation) -> list[Diagnostic]:
        """Known by their code and file, since a message may have the name in it."""
        known: Counter[tuple[str, str, str]] = Counter()
        for one in self.before.diagnostics:
            path = self.overlay.new_path(one.span.path) if one.span else ""
            known[one.severity, one.code, path] += 1
        fresh = []
        for one in after.diagnostics:
            key = one.severity, one.code, one.span.path if one.span else ""
            known[key] -= 1
            if known[key] < 0:
                fresh.append(one)
        return fresh

    def _check_selection(self, was: CompiledScope, now: CompiledScope) -> None:
        expected = set(was.selected)
        if was in self._scopes and self.old in expected:
            expected = expected - {self.old} | {self.new}
        if was in self._scopes and (self.old in now.declared or self.new not in now.declared):
            span = now.declared[self.old].origin.span() if self.old in now.declared else None
            advice = "rename or remove what gives that name"
            raise self._refusal(f"a skill `{self.old}` would still be there", advice, span)
        if expected != set(now.selected):
            fate = "be built" if self.new in now.selected else "not be built"
            advice = f"list `{self.old}` there by its name, or change the pattern"
            reason = f"`enable` or `disable` decides that `{self.new}` would {fate}"
            raise self._refusal(reason, advice, self._deciding_pattern(was, now))

    def _deciding_pattern(self, was: CompiledScope, now: CompiledScope) -> Span | None:
        for config in (was.config, self.before.scopes[0].config):
            for key, patterns in (("enable", config.enable or ()), ("disable", config.disable)):
                for number, pattern in enumerate(patterns):
                    matched = self.old in selection.matching(pattern, was.names)
                    if matched != (self.new in selection.matching(pattern, now.names)):
                        return config.origin.span(f"{key}.{number}")
        return None

    def _check_same_skill(self, was: CompiledScope, now: CompiledScope) -> None:
        if was.values.get(self.old) != now.values.get(self.new):
            advice = f"set them for `{self.old}` in the skillc.yaml of its package first"
            raise self._refusal("its `variables` would have other values", advice)
        gained = _assets(now.declared[self.new]) - _assets(was.declared[self.old])
        if gained:
            advice = "make the ignore rules say the same of both names first"
            raise self._refusal(f"its file {min(gained)} would no longer be left out", advice)

    def _check_outputs(self, was: CompiledScope, now: CompiledScope) -> None:
        ignored = self.files.repositories.ignored
        pairs = {}
        for old in _outputs(was, self.old):
            for place, renamed in self._renamed_part(old, was).items():
                pairs[old] = renamed + old.removeprefix(place)
        shared = set(pairs.values()) - ignored(list(pairs.values())).keys()
        for old, rule in ignored(list(pairs)).items():
            if pairs[old] in shared:
                reason = f"git ignores {old}, by {rule}, and would not ignore {pairs[old]}"
                raise self._refusal(reason, "make that rule hold for both names first")
        for path in _outputs(now, self.new):
            if self.files.probe(path).kind and not self.before.records.owns(path):
                raise self._refusal(f"{path} is in the way", "move it away", Span(path))


def _outputs(scope: CompiledScope, name: str) -> list[str]:
    entry = scope.entries.get(name)
    return [output.path for output in entry.built.outputs] if entry else []


def _assets(skill: Outline) -> set[str]:
    return {asset.path for asset in skill.assets}


def _as_refusal(one: Diagnostic) -> Diagnostic:
    span = one.span and Span(one.span.path)
    return error("cannot-rename", f"after the rename, {one.message}", span, one.help)
