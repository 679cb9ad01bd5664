"""Each tool's view before and after an import and its build, and the finds that would harm it."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, error, quoted
from skillc.engine.compile import Compilation
from skillc.frontends.native_dialects import imports
from skillc.fs.overlay import Overlay
from skillc.glob_meaning import without_exclusions
from skillc.importing.blame import Blame, Sources
from skillc.importing.harm import Harm, ProofTree
from skillc.importing.reading import Find
from skillc.importing.staging import ImportPlan
from skillc.parallel import beside
from skillc.view.comparing import Change, Comparison, compare
from skillc.view.editions import EditionCopies
from skillc.view.wording import in_words

WOULD_CHANGE = "would-change"
_ADVICE = {
    "name": "it works where it is; to import it, give it a name of `a-z`, `0-9` and `-` first",
    "activation": "it works where it is; to import it, make every tool load it at the same moments",
    "exclusion": "it can stay where it is; to import it, take out the `!` globs, and add them to "
    "the new source",
    "depth": "have its scripts ask git for the repository's root, and import it again",
    "twice": "merge the two texts, and import it again",
}
NAME_IT = "it works where it is; to move it all the same, name it"
_WORKS_AS_IT_IS = "it works where it is, and needs no import"
_MANY_FINDS = 200  # for which a second process pays


def would_change(reason: str, aspect: str = "") -> Diagnostic:
    return error(WOULD_CHANGE, reason, None, _ADVICE.get(aspect, _WORKS_AS_IT_IS))


class _Verdict(Struct):
    """By a find's position in the plan, as it passes between processes."""

    causes: dict[int, Diagnostic]
    suspected: dict[int, Diagnostic]


class Proof:
    def __init__(self, before: Compilation, finds: list[Find]) -> None:
        self.before = before
        originals = [one for find in finds for one in (find, *find.copies)]
        self._old_sources = Sources(before)
        self._carried = {real for one in originals for real in one.files.values()}
        # Skill folders that passed, by the targets that were added. No later round looks again.
        self._passed: dict[tuple[str, ...], list[Find]] = {}

    def objections(
        self, after: Compilation, stage: ImportPlan, failed: Callable[[], dict[Find, Diagnostic]]
    ) -> dict[Find, Diagnostic]:
        """`failed` gives those that are left out anyway, and may be why something else looks wrong.

        In a large import, it is also called while a second process compares the views.
        """
        if not any(one.spot.is_ours for one in stage.originals):
            return {}
        finds, added = stage.finds, tuple(stage.added_targets)
        passed = self._passed.get(added, [])
        is_long = len(finds) >= _MANY_FINDS
        verdict = beside(lambda: self._verdict(after, stage, passed), _Verdict, failed, is_long)
        if not verdict.suspected:
            folders = (find for find in finds if find.spot.place.skills)
            self._passed[added] = [f for f in folders if f.skill.activation == "auto"]
        causes = verdict.causes if verdict.causes or failed() else verdict.suspected
        return {finds[position]: cause for position, cause in causes.items()}

    def _verdict(self, after: Compilation, stage: ImportPlan, passed: list[Find]) -> _Verdict:
        old, new = self._trees(after, stage, passed)
        comparisons = compare(old, new)
        blame = Blame(stage, self._old_sources, Sources(after))
        targets = {tool.name for scope in after.project.scopes for tool in scope.tools}
        causes: dict[Find, Diagnostic] = {}
        suspected: dict[Find, Diagnostic] = {}
        for comparison in comparisons:
            tool, edition_copies = comparison.after.tool, EditionCopies(comparison.after)
            for harm in Harm(comparison, old, new, self._carried).changes():
                is_twice = harm.effect == "twice" and tool.name in targets
                is_for_editions = is_twice and edition_copies.explain(harm.item)
                if is_for_editions and harm.item.activation == "files":
                    continue  # unlike always-on text, it is not sent with every request
                if not (change := blame.judged(harm, comparison)):
                    continue
                cause = _objection(change, tool, tool.name in targets)
                if is_for_editions:
                    cause = would_change(f"{cause.message}, so that all its editions have it")
                if find := blame.owner(change):
                    causes.setdefault(find, cause)
                else:
                    suspected = dict.fromkeys(blame.suspects(change), cause) | suspected
        causes = dict(_lost_to_clones(comparisons, blame)) | causes
        positions = {find: position for position, find in enumerate(stage.finds)}
        return _Verdict(
            {positions[find]: cause for find, cause in causes.items()},
            {positions[find]: cause for find, cause in suspected.items()},
        )

    def _trees(
        self, after: Compilation, stage: ImportPlan, passed: list[Find]
    ) -> tuple[ProofTree, ProofTree]:
        registry, staged = self.before.project.registry, set(stage.finds)
        names = [tool.name for scope in after.project.scopes for tool in scope.tools]
        names += [*imports().always_guarded, *(one.spot.place.tool for one in stage.originals)]
        tools = registry.named(dict.fromkeys(filter(None, names)))
        passed = [find for find in passed if find in staged]
        originals = [one for find in passed for one in (find, *find.copies)]
        sources = {*map(stage.main_file, passed), *(one.skill.origin.path for one in originals)}
        before, later = (_built_without(one, sources) for one in (self.before, after))
        for original in originals:
            before.remove(original.spot.real)
        old = ProofTree(before, registry, tools)
        old.folders = sorted({*old.folders, *(find.spot.scope for find in stage.finds)})
        return old, ProofTree(later, registry, tools, old.folders)


def _built_without(compilation: Compilation, sources: set[str]) -> Overlay:
    items = compilation.outputs.files
    return compilation.tree([item for item in items if item.source not in sources])


def _objection(change: Change, tool: Tool, is_target: bool) -> Diagnostic:
    words = in_words(change)[2:]
    if change.effect == "twice":
        return would_change(f"{tool.title} would get {words}", "twice")
    if lost := _lost_exclusions(change):
        reason = f"{tool.title} would get {quoted(lost)} only as words in the text"
        cause = would_change(f"{reason}, since it is not known to exclude by a glob", "exclusion")
    elif change.before:
        cause = would_change(f"{tool.title} would see a change: {words}", change.aspects[0])
    else:
        cause = would_change(f"{tool.title} would lose {words}")
    if is_target:
        return cause
    return replace(cause, help=f"add `{tool.name}` to `targets`, and import it again")


def _lost_exclusions(change: Change) -> list[str]:
    globs = change.item.globs
    if not change.before or change.aspects != ("globs",) or globs != without_exclusions(globs):
        return []
    return [glob for glob in change.before.globs if glob.startswith("!")]


def _lost_to_clones(
    comparisons: list[Comparison], blame: Blame
) -> Iterator[tuple[Find, Diagnostic]]:
    """An agent in the cloud has only what is committed."""
    views = (view for one in comparisons for view in (one.before, one.after))
    ignored = blame.stage.ignored(list({item.real for view in views for item in view.items}))
    for comparison in comparisons if ignored else ():
        before, after = comparison.before, comparison.after
        had = {blame.old_owner(item) for item in before.items if item.real not in ignored}
        kept = {blame.new_owner(item) for item in after.items if item.real not in ignored}
        for item in after.items:
            if (find := blame.new_owner(item)) and find in had and find not in kept:
                reason = f"in a fresh clone {after.tool.title} would lack it, since git ignores "
                cause = would_change(f"{reason}{item.real}, by {ignored[item.real]}")
                yield find, replace(cause, help="change that rule, and import it again")
