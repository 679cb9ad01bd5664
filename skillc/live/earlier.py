"""The project at another commit, and which of its skills became which of today's."""

from functools import cache
from typing import NamedTuple

from skillc.authoring.adoption import config_text
from skillc.authoring.as_it_lies import with_assumed_config
from skillc.checks.contains import TEST_FAILURES
from skillc.config import Config
from skillc.diagnostics import Diagnostic, SkillcError, error, warning
from skillc.engine.compile import CompiledScope, own_skills
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.fs.files import Files
from skillc.fs.overlay import Overlay
from skillc.live.questions import body_of

NOT_BUILT = "one version fails a `contains`, so it is not built"
_ALIKE = 0.5  # the share of their words that a skill and its renamed self have in common


class Version(NamedTuple):
    scope: CompiledScope
    name: str

    @property
    def is_built(self) -> bool:
        """A skill that fails a `contains` has a text, but no agent would get it."""
        return self.name in self.scope.entries


class Earlier:
    def __init__(self, ref: str, tree: Files, today: Config) -> None:
        self.ref = ref
        self.warnings: list[Diagnostic] = []
        self._words, self._gone = cache(_words), cache(_gone)
        if not (tree.probe(CONFIG_FILE).kind or tree.probe(DEFAULT_SOURCES).kind):
            tree = _as_project(tree, today)
        try:
            compilation = Workspace(tree.root, Request(diff=True)).compile_commit(tree)
        except SkillcError as problem:
            message, causes = f"`{ref}` does not compile", _causes(list(problem.diagnostics))
            advice = "name another commit"
            raise SkillcError(error("ref-not-compiled", message, None, advice, causes)) from None
        self._scopes = {scope.folder: scope for scope in compilation.scopes}
        self._errors = [one for one in compilation.errors if one.code not in TEST_FAILURES]
        if self._errors:
            message = f"`{ref}` has errors, so its broken skills are left out"
            causes = _causes(self._errors)
            self.warnings.append(warning("ref-not-compiled", message, None, "", causes))

    def version_of(self, scope: CompiledScope, name: str) -> Version | str:
        """The skill as it was, or why there is none."""
        old = self._scopes.get(scope.folder)
        then = old and (name if name in old.skills else self._former_name(old, scope, name))
        if not old or not then:
            return f"it is new since {self.ref}" + (", or was broken" if self._errors else "")
        if then not in old.selected:
            return f"it was not built at {self.ref}"
        if then not in old.contexts or (self._errors and then in old.unsound):
            return f"it had errors at {self.ref}"
        return Version(old, then)

    def _former_name(self, old: CompiledScope, scope: CompiledScope, name: str) -> str | None:
        """The skill that is gone and had the same file, or else most of the same words."""
        likeness = {}
        for other in self._gone(old, scope):
            if old.skills[other].origin.path == scope.skills[name].origin.path:
                return other
            now, then = self._words(scope, name), self._words(old, other)
            likeness[other] = len(now & then) / max(len(now | then), 1)
        best = max(likeness, key=likeness.__getitem__, default=None)
        return best if best and likeness[best] >= _ALIKE else None


def _as_project(tree: Files, today: Config) -> Files:
    """A commit from before skillc has its skills in today's folders, or else in the tools' own."""
    sources = [source for source in today.sources if tree.probe(source.path).kind]
    plain_paths = [source.path for source in sources if not source.path.startswith(".")]
    if not any(tree.probe(path).kind == "folder" for path in plain_paths):
        return with_assumed_config(tree, with_shipped=False) or tree
    files = Overlay(tree)
    files.write(CONFIG_FILE, config_text(list(today.targets), sources, [], has_index=False))
    files.make_folder(DEFAULT_SOURCES)
    return files


def _gone(old: CompiledScope, scope: CompiledScope) -> list[str]:
    names = [skill.name for skill in own_skills(old) if skill.name not in scope.skills]
    return [name for name in names if name in old.entries]


def _words(scope: CompiledScope, name: str) -> set[str]:
    return set(f"{scope.skills[name].description} {body_of(scope, name)}".split())


def _causes(errors: list[Diagnostic]) -> list[str]:
    return [f"{one.span.path}: {one.message}" if one.span else one.message for one in errors[:3]]
