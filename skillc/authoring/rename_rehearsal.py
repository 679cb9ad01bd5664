"""What a rename does to the build: some outputs get another name, and nothing else may change."""

from collections.abc import Iterator

from skillc import paths
from skillc.authoring.fresh_findings import fresh_findings
from skillc.authoring.moving import refusal
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.engine.compile import CompiledScope
from skillc.engine.workspace import Workspace
from skillc.fs.renaming_overlay import RenamingOverlay
from skillc.ir import Outline
from skillc.resolve import selection
from skillc.resolve.choices import Layer, Rule, all_layers_in


def output_places(scopes: list[CompiledScope], old: str, new: str) -> dict[str, str]:
    """The new path of each folder or file that a build gives the skill's name, by the old."""
    places = {}
    for scope in scopes:
        folders = {scope.sites.store.path}
        for tool in scope.project.registry.all():
            hidden = [folder for folder in tool.project.skills if folder.startswith(".")]
            folders |= {paths.join(scope.folder, folder) for folder in hidden}
        for folder in folders:
            # A text may name the folder of a tool that is no target. What is there is a person's.
            if not scope.project.files.probe(f"{folder}/{old}").kind:
                places[f"{folder}/{old}"] = f"{folder}/{new}"
        for output in _outputs(scope, old):
            places |= _renamed_part(output, scope, old, new)
    return places


def _renamed_part(output: str, scope: CompiledScope, old: str, new: str) -> dict[str, str]:
    """The first folder or file that has the old name, below a tool's own folders."""
    kept = paths.folders_above(f"{place}/" for layout in scope.layouts for place in layout.places)
    for step in reversed([output, *paths.parents(output)]):
        name, is_kept = paths.base(step), scope.relative(step) in kept
        if (
            name.partition(".")[0] == old
            and not is_kept
            and not paths.is_within(scope.folder, step)
        ):
            return {step: paths.join(paths.parent(step), new + name.removeprefix(old))}
    return {}


class Rehearsal:
    def __init__(
        self, overlay: RenamingOverlay, scopes: list[CompiledScope], old: str, new: str
    ) -> None:
        """In `scopes`, the old name means this skill."""
        self.overlay, self._scopes, self.old, self.new = overlay, scopes, old, new
        self.before, self.files = scopes[0].compilation, overlay.base

    def run(self) -> list[Diagnostic]:
        """Returns the warnings that the rename brings about."""
        try:
            after = Workspace(self.files.root).rehearse(self.overlay, self.before)
        except SkillcError as problem:
            raise SkillcError(*map(_as_refusal, problem.diagnostics)) from None
        fresh = fresh_findings(self.before, after, self.overlay.new_path)
        if errors := [_as_refusal(one) for one in fresh if one.severity == "error"]:
            raise SkillcError(*errors)
        for was, now in zip(self.before.scopes, after.scopes, strict=True):
            self._check_selection(was, now)
            if was in self._scopes:
                self._check_other_lists(was, now)
                self._check_same_skill(was, now)
                self._check_outputs(was, now)
                fresh += _lost_modes(was.declared[self.old], now.declared[self.new])
        return list(dict.fromkeys(fresh))

    def _check_selection(self, was: CompiledScope, now: CompiledScope) -> None:
        expected = set(was.selected)
        if was in self._scopes and self.old in expected:
            expected = expected - {self.old} | {self.new}
        if was in self._scopes and self.old in now.declared:
            span = now.declared[self.old].origin.span()
            advice = "rename or remove what gives that name"
            raise refusal(self.old, f"a skill `{self.old}` would still be there", advice, span)
        if was in self._scopes and self.new not in now.declared:
            reason = f"`{self.new}` would count as a copy of another source with the same text"
            advice, span = "remove one of the two first", was.declared[self.old].origin.span()
            raise refusal(self.old, reason, advice, span)
        if expected != set(now.selected):
            fate = "be built" if self.new in now.selected else "not be built"
            advice = f"list `{self.old}` there by its name, or change the pattern"
            reason = f"`enable` or `disable` decides that `{self.new}` would {fate}"
            raise refusal(self.old, reason, advice, self._deciding_pattern(was, now))

    def _deciding_pattern(self, was: CompiledScope, now: CompiledScope) -> Span | None:
        for config in (was.config, self.before.scopes[0].config):
            for layer in all_layers_in(config):
                if rule := self._fitting_one_name(layer, was, now):
                    return rule.span
        return None

    def _fitting_one_name(
        self, layer: Layer, was: CompiledScope, now: CompiledScope
    ) -> Rule | None:
        for rule in layer.rules():
            if not selection.is_name(pattern := rule.pattern.removeprefix(selection.EXCEPT)):
                matched = self.old in selection.matching(pattern, was.names)
                if matched != (self.new in selection.matching(pattern, now.names)):
                    return rule
        return None

    def _check_other_lists(self, was: CompiledScope, now: CompiledScope) -> None:
        """Those of profiles and single tools, which the selection of today does not show."""
        for config in (was.config, self.before.scopes[0].config):
            for layer in all_layers_in(config):
                if layer.keys and (rule := self._fitting_one_name(layer, was, now)):
                    advice = f"list `{self.old}` there by its name, and change the pattern"
                    reason = f"{rule}, which fits only one of the two names"
                    raise refusal(self.old, reason, advice, rule.span)

    def _check_same_skill(self, was: CompiledScope, now: CompiledScope) -> None:
        if was.values.get(self.old) != now.values.get(self.new):
            advice = f"set them for `{self.old}` in the skillc.yaml of its package first"
            raise refusal(self.old, "its `variables` would have other values", advice)
        gained = _assets(now.declared[self.new]) - _assets(was.declared[self.old])
        if gained:
            advice = "make the ignore rules say the same of both names first"
            raise refusal(self.old, f"its file {min(gained)} would no longer be left out", advice)

    def _check_outputs(self, was: CompiledScope, now: CompiledScope) -> None:
        ignored = self.files.repositories.ignored
        pairs = {}
        for old in _outputs(was, self.old):
            for place, renamed in _renamed_part(old, was, self.old, self.new).items():
                pairs[old] = renamed + old.removeprefix(place)
        shared = set(pairs.values()) - ignored(list(pairs.values())).keys()
        for old, rule in ignored(list(pairs)).items():
            if pairs[old] in shared:
                reason = f"git ignores {old}, by {rule}, and would not ignore {pairs[old]}"
                raise refusal(self.old, reason, "make that rule hold for both names first")
        for path in _outputs(now, self.new):
            if self.files.probe(path).kind and not self.before.records.owns(path):
                raise refusal(self.old, f"{path} is in the way", "move it away", Span(path))


def _outputs(scope: CompiledScope, name: str) -> list[str]:
    entry = scope.entries.get(name)
    return [output.path for output in entry.built.outputs] if entry else []


def _assets(skill: Outline) -> set[str]:
    return {asset.path for asset in skill.assets}


def _as_refusal(one: Diagnostic) -> Diagnostic:
    span = one.span and Span(one.span.path)
    return error("cannot-rename", f"after the rename, {one.message}", span, one.help)


def _lost_modes(was: Outline, now: Outline) -> Iterator[Diagnostic]:
    """Where the disk has no executable bits, git keeps them by path."""
    executable = {asset.path for asset in was.assets if asset.executable}
    for asset in now.assets:
        if asset.path in executable and not asset.executable:
            message = f"git has the executable bit of {asset.source} only under its old path"
            advice = f"run `git add --chmod=+x {asset.source}`"
            yield warning("lost-mode", message, Span(asset.source), advice)
