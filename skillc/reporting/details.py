"""The facts about one skill: a row of `list`, and all that `show` and the report say."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from skillc import paths
from skillc.backends.sites import Limit, Place
from skillc.diagnostics import Diagnostic, Span, in_order
from skillc.engine.compile import CompiledScope, CompiledSkill
from skillc.filenames import CONFIG_FILE
from skillc.reporting.inventory import Inventory, InventoryItem, Status
from skillc.text import estimate_tokens

_ABOUT_SEVERAL = ("overlapping-description", "conflict", "conflict-settled", "cycle")


class Summary(Struct):
    id: str
    name: str
    package: str
    kind: str
    status: Status
    activation: str
    version: str
    tags: tuple[str, ...]
    description: str
    source: str
    tokens: int | None  # of its text, where it is built
    tools: list[str]  # the targets that have it, once it is built


class Related(Struct):
    id: str
    kind: str
    status: str
    note: str = ""


class Written(Struct):
    path: str
    form: str
    tools: list[str]
    limit: Limit | None  # the tightest, past which a tool cuts the file


class VariableValue(Struct):
    name: str
    value: str | None
    type: str
    default: str | None
    description: str


class Details(Summary):
    line: int
    why: str
    activation_note: str
    globs: tuple[str, ...]
    priority: int
    needs: list[Related]
    left_out: list[str]  # of what it needs, for losing a conflict
    needed_by: list[Related]
    conflicts: list[Related]
    written: list[Written]
    files: list[str]
    variables: list[VariableValue]
    permissions: tuple[str, ...]
    writes: tuple[str, ...]
    risk_level: int | None
    listing_tokens: int | None  # of its name and description
    has: dict[str, bool]


class WrittenCopy(NamedTuple):
    """One place that holds a skill's text, with the tools that find it there."""

    scope: CompiledScope
    entry: CompiledSkill
    place: Place
    tools: list[str]


def summary(item: InventoryItem) -> Summary:
    skill, entry = item.skill, item.entry
    return Summary(
        item.id,
        skill.name,
        item.package,
        skill.kind,
        item.status,
        skill.activation,
        skill.version,
        skill.all_tags,
        item.description,
        skill.origin.path,
        entry.built.tokens if entry else None,
        _tools_with(item.scope, entry) if entry else [],
    )


def _tools_with(scope: CompiledScope, entry: CompiledSkill) -> list[str]:
    originals = scope.scan.originals
    dropping = originals.drops.get(entry.skill.origin.path, {}) if originals else {}
    having = {*entry.holders, *entry.layout.served}.difference(dropping)
    return [tool.name for tool in scope.sites.tools if tool.name in having]


def copies(scope: CompiledScope, entry: CompiledSkill) -> Iterator[WrittenCopy]:
    """Every place that a skill is written to. In a package, the root's come first."""
    builds = [(scope, entry)]
    if entry.inherited and scope.parent:
        builds.insert(0, (scope.parent, scope.parent.entries[entry.skill.name]))
    layout = entry.layout
    for owner, built in builds:
        for place in built.context.site.places:
            readers = []
            for tool in scope.sites.tools:
                read = (*layout.seen.get(tool.name, ()), layout.served.get(tool.name))
                if place.local in read and (owner is scope or place.form.kind in tool.inherits):
                    readers.append(tool.name)
            yield WrittenCopy(owner, built, place, readers)


class Inspector:
    """Keeps what the skills share, so that describing them all takes linear time."""

    def __init__(self, inventory: Inventory, diagnostics: list[Diagnostic]) -> None:
        self.inventory, self.diagnostics = inventory, in_order(diagnostics)

    def details(self, item: InventoryItem, written: list[Written]) -> Details:
        skill, entry, inventory = item.skill, item.entry, self.inventory
        values = item.scope.values.get(skill.name, {})
        needs, needed_by = self.relations(item)
        return Details(
            **asdict(summary(item)),
            line=skill.origin.span().line,
            why=self.why(item),
            activation_note=_activation_note(item),
            globs=skill.globs,
            priority=skill.priority,
            needs=needs,
            left_out=self._left_out(item),
            needed_by=needed_by,
            conflicts=[
                self._related(one.other(item.id), one.outcome, inventory.explain(one))
                for one in inventory.conflicts_of.get(item.id, ())
            ],
            written=written,
            files=[asset.path for asset in skill.assets],
            variables=[
                VariableValue(v.name, values.get(v.name), v.kind, v.default, v.description)
                for v in skill.variables
            ],
            permissions=skill.permissions,
            writes=skill.writes,
            risk_level=skill.risk_level or None,
            listing_tokens=estimate_tokens(skill.name + entry.built.listed) if entry else None,
            has={
                "contract": bool(skill.inputs or skill.outputs),
                "tests": bool(skill.tests),
                "validation": bool(skill.validation),
                "fallback": bool(skill.fallback),
            },
        )

    def relations(self, item: InventoryItem) -> tuple[list[Related], list[Related]]:
        """What it needs, and what needs it."""
        links = self.inventory.links[item.id]
        backlinks = self.inventory.backlinks.get(item.id, ())
        needs = [self._related(link.target, link.kind, link.range) for link in links]
        needed_by = [self._related(link.source, link.kind, link.range) for link in backlinks]
        return needs, needed_by

    def _related(self, one: str, kind: str, note: str) -> Related:
        return Related(one, kind, self.inventory.status_of(one), note)

    def _left_out(self, item: InventoryItem) -> list[str]:
        lost = item.scope.relations(item.skill.name).skipped
        return [self.inventory.id_of(item.scope, name) for name in lost]

    def why(self, item: InventoryItem) -> str:
        withheld = item.scope.withheld.get(item.skill.key, {})
        reasons = [f"not for {tool}: {reason}" for tool, reason in withheld.items()]
        if item.is_selected or not withheld:
            reasons.insert(0, self._why_for_all_tools(item))
        return "; ".join(reasons)

    def _why_for_all_tools(self, item: InventoryItem) -> str:
        scope, name, choices = item.scope, item.skill.key, item.scope.choices
        if item.status == "disabled":
            return str(choices.disabled[name])
        if item.status == "not enabled":
            if not choices.limit and name in scope.own.on_request:
                return "its library offers it, but nothing asks for it"
            label = choices.limit.label("enable") if choices.limit else "`enable`"
            return f"{label} does not match it, and nothing in the build needs it"
        if name in scope.resolution.brought:
            return f"`{self.inventory.id_of(scope, scope.resolution.brought[name])}` needs it"
        if rule := choices.enabled.get(name) or choices.deciding.get(name):
            return str(rule)
        if name not in scope.own.skills and name not in scope.own.equipment:
            return "the root builds it, and a package sees the root's skills"
        if scope.parent and name in scope.parent.declared:
            return "it overrides the root's skill of this name"
        return "there is no `enable`, so everything is built"

    def tokens_with_needs(self, item: InventoryItem) -> int | None:
        if not item.entry:
            return None
        items = self.inventory.skills
        needed = self.inventory.needed(item.id, without=self._left_out(item))
        entries = (items[one].entry for one in needed if one in items)
        return sum(entry.built.tokens for entry in entries if entry)

    @cached_property
    def owners(self) -> list[list[str]]:
        """For each diagnostic, the skills that it is about."""
        by_path: dict[str, list[str]] = {}
        by_line: dict[tuple[str, int], list[str]] = {}
        for item in self.inventory.skills.values():
            origin = item.skill.origin
            for path in {origin.path, origin.folder or origin.path}:
                by_path.setdefault(path, []).append(item.id)
            for place in {(span.path, span.line) for span in origin.marks.values()}:
                by_line.setdefault(place, []).append(item.id)

        def owners_at(span: Span | None) -> list[str]:
            if not span:
                return []
            found = by_path.get(paths.nearest(span.path, by_path), [])
            is_shared = len(found) > 1 or paths.base(span.path) == CONFIG_FILE
            return by_line.get((span.path, span.line), []) if is_shared else found

        return [self._with_named(one, owners_at(one.span)) for one in self.diagnostics]

    def _with_named(self, diagnostic: Diagnostic, owners: list[str]) -> list[str]:
        """A diagnostic has one place, though it may be about several skills."""
        if diagnostic.code not in _ABOUT_SEVERAL or not owners:
            return owners
        items = self.inventory.skills
        scope = items[owners[0]].scope
        names = " ".join([diagnostic.message, *diagnostic.notes]).split("`")[1::2]
        named = [self.inventory.id_of(scope, name) for name in names]
        return [one for one in dict.fromkeys([*owners, *named]) if one in items]

    def diagnostics_of(self, item: InventoryItem) -> list[Diagnostic]:
        pairs = zip(self.diagnostics, self.owners, strict=True)
        return [diagnostic for diagnostic, owners in pairs if item.id in owners]


def written_files(item: InventoryItem) -> list[Written]:
    return [_written(copy) for copy in copies(item.scope, item.entry)] if item.entry else []


def received_files(item: InventoryItem) -> list[Written]:
    """The files that tools get: a source in place, and then what is written."""
    entry, origin = item.entry, item.skill.origin
    if not entry:
        return []
    written = written_files(item)
    if origin.in_place:
        tools = [name for name in _tools_with(item.scope, entry) if name in entry.holders]
        form = "rule" if origin.folder is None else "skill"
        written.insert(0, Written(origin.path, form, tools, None))
    return written


def _written(copy: WrittenCopy) -> Written:
    place, kind = copy.place, copy.place.form.kind
    readers = {tool.title for tool in copy.scope.sites.tools if tool.name in copy.tools}
    # A block's limit is for the whole of the shared file.
    limits = (limit for limit in place.limits if limit.tool in readers and kind != "block")
    tightest = min(limits, key=lambda limit: limit.amount, default=None)
    return Written(place.file(copy.entry.skill.name), kind, copy.tools, tightest)


def _activation_note(item: InventoryItem) -> str:
    scope, skill = item.scope, item.skill
    if skill.activation == scope.declared[skill.name].activation:
        return ""
    if scope.relations(skill.name).demoted:
        return "it lost a conflict among the always-on skills"
    return f"risk level {skill.risk_level} is above `max_risk_level`, {scope.config.max_risk_level}"
