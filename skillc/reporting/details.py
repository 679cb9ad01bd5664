"""The facts about one skill: a row of `list`, and all that `show` and the report say."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from skillc import paths
from skillc.backends.sites import Limit, Place
from skillc.diagnostics import Diagnostic, in_order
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


def summary(member: InventoryItem) -> Summary:
    skill, entry = member.skill, member.entry
    return Summary(
        member.id,
        skill.name,
        member.package,
        skill.kind,
        member.status,
        skill.activation,
        skill.version,
        skill.all_tags,
        member.description,
        skill.origin.path,
        entry.built.tokens if entry else None,
        _tools_with(member.scope, entry) if entry else [],
    )


def _tools_with(scope: CompiledScope, entry: CompiledSkill) -> list[str]:
    originals = scope.scan.originals
    dropping = originals.drops.get(entry.skill.origin.path, {}) if originals else {}
    having = {*entry.holders, *entry.layout.served}.difference(dropping)
    return [tool.name for tool in scope.sites.tools if tool.name in having]


def copies(scope: CompiledScope, entry: CompiledSkill) -> Iterator[WrittenCopy]:
    """Every place that a skill is written to. In a package, the root's come first."""
    seen = entry.layout.seen
    builds = [(scope, entry)]
    if entry.inherited and scope.parent:
        builds.insert(0, (scope.parent, scope.parent.entries[entry.skill.name]))
    for owner, built in builds:
        for place in built.context.site.places:
            readers = [
                tool.name
                for tool in scope.sites.tools
                if place.local in (*seen.get(tool.name, ()), entry.layout.served.get(tool.name))
                and (owner is scope or place.form.kind in tool.inherits)
            ]
            yield WrittenCopy(owner, built, place, readers)


class Inspector:
    """Keeps what the skills share, so that describing them all takes linear time."""

    def __init__(self, inventory: Inventory, diagnostics: list[Diagnostic]) -> None:
        self.inventory, self.diagnostics = inventory, in_order(diagnostics)

    def details(self, member: InventoryItem, written: list[Written]) -> Details:
        skill, entry, inventory = member.skill, member.entry, self.inventory
        values = member.scope.values.get(skill.name, {})
        needs, needed_by = self.relations(member)
        return Details(
            **asdict(summary(member)),
            line=skill.origin.span().line,
            why=self.why(member),
            activation_note=_activation_note(member),
            globs=skill.globs,
            priority=skill.priority,
            needs=needs,
            left_out=self._left_out(member),
            needed_by=needed_by,
            conflicts=[
                self._related(one.other(member.id), one.outcome, inventory.explain(one))
                for one in inventory.conflicts_of.get(member.id, ())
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

    def relations(self, member: InventoryItem) -> tuple[list[Related], list[Related]]:
        """What it needs, and what needs it."""
        links, backlinks = self.inventory.links, self.inventory.backlinks.get(member.id, ())
        needs = [self._related(link.target, link.kind, link.range) for link in links[member.id]]
        return needs, [self._related(link.source, link.kind, link.range) for link in backlinks]

    def _related(self, one: str, kind: str, note: str) -> Related:
        return Related(one, kind, self.inventory.status_of(one), note)

    def _left_out(self, member: InventoryItem) -> list[str]:
        lost = member.scope.relations(member.skill.name).skipped
        return [self.inventory.id_of(member.scope, name) for name in lost]

    def why(self, member: InventoryItem) -> str:
        withheld = member.scope.withheld.get(member.skill.key, {})
        reasons = [f"not for {tool}: {reason}" for tool, reason in withheld.items()]
        if member.is_selected or not withheld:
            reasons.insert(0, self._why_for_all_tools(member))
        return "; ".join(reasons)

    def _why_for_all_tools(self, member: InventoryItem) -> str:
        scope, name, choices = member.scope, member.skill.key, member.scope.choices
        if member.status == "disabled":
            return str(choices.disabled[name])
        if member.status == "not enabled":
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

    def tokens_with_needs(self, member: InventoryItem) -> int | None:
        if not member.entry:
            return None
        members = self.inventory.members
        needed = self.inventory.needed(member.id, without=self._left_out(member))
        entries = (members[one].entry for one in needed if one in members)
        return sum(entry.built.tokens for entry in entries if entry)

    @cached_property
    def owners(self) -> list[list[str]]:
        """For each diagnostic, the skills that it is about."""
        by_path: dict[str, list[str]] = {}
        by_line: dict[tuple[str, int], list[str]] = {}
        for member in self.inventory.members.values():
            origin = member.skill.origin
            for path in {origin.path, origin.folder or origin.path}:
                by_path.setdefault(path, []).append(member.id)
            for place in {(span.path, span.line) for span in origin.marks.values()}:
                by_line.setdefault(place, []).append(member.id)

        def owners(path: str, line: int) -> list[str]:
            around = (by_path[p] for p in (path, *paths.parents(path)) if p in by_path)
            found = next(around, [])
            is_shared = len(found) > 1 or paths.base(path) == CONFIG_FILE
            return by_line.get((path, line), []) if is_shared else found

        found = [owners(d.span.path, d.span.line) if d.span else [] for d in self.diagnostics]
        return list(map(self._with_named, self.diagnostics, found))

    def _with_named(self, diagnostic: Diagnostic, owners: list[str]) -> list[str]:
        """A diagnostic has one place, though it may be about several skills."""
        if diagnostic.code not in _ABOUT_SEVERAL or not owners:
            return owners
        members = self.inventory.members
        scope = members[owners[0]].scope
        names = " ".join([diagnostic.message, *diagnostic.notes]).split("`")[1::2]
        named = [self.inventory.id_of(scope, name) for name in names]
        return [one for one in dict.fromkeys([*owners, *named]) if one in members]

    def diagnostics_of(self, member: InventoryItem) -> list[Diagnostic]:
        pairs = zip(self.diagnostics, self.owners, strict=True)
        return [diagnostic for diagnostic, owners in pairs if member.id in owners]


def written_files(member: InventoryItem) -> list[Written]:
    return [_written(copy) for copy in copies(member.scope, member.entry)] if member.entry else []


def received_files(member: InventoryItem) -> list[Written]:
    """The files that tools get: a source in place, and then what is written."""
    entry, origin = member.entry, member.skill.origin
    if not entry:
        return []
    written = written_files(member)
    if origin.in_place:
        tools = [name for name in _tools_with(member.scope, entry) if name in entry.holders]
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


def _activation_note(member: InventoryItem) -> str:
    scope, skill = member.scope, member.skill
    if skill.activation == scope.declared[skill.name].activation:
        return ""
    if scope.relations(skill.name).demoted:
        return "it lost a conflict among the always-on skills"
    return f"risk level {skill.risk_level} is above `max_risk_level`, {scope.config.max_risk_level}"
