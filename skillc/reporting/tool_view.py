"""What one tool, started in one project or package, will see, lose, or see twice."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillc import paths
from skillc.backends.placement import Layout
from skillc.backends.tools import Tool
from skillc.engine.compile import INDEX_SECTION, CompiledScope, CompiledSkill, listing
from skillc.reporting.details import copies
from skillc.text import count, estimate_tokens

Effect = Literal["lost", "twice", "changed"]
Remark = tuple[Effect, str]
_BROKEN: Remark = ("lost", "not built, because of errors")
_LOCATION = re.compile(r"/([a-z0-9-]+)/SKILL\.md")  # of a skill, in any format of the index


class Seen(Struct):
    """The skills of one activation in one place."""

    activation: str
    path: str
    form: str
    skills: list[str]


class Caveat(Struct):
    effect: Effect
    message: str
    skills: list[str]


class Budget(Struct):
    what: str
    used: int
    limit: int | None
    unit: str


class ToolView(Struct):
    tool: str
    title: str
    package: str
    configured: bool
    sees: list[Seen] = []
    index: list[str] = []  # the files in which it finds the index
    settings: list[str] = []  # what skillc adds to its settings
    caveats: list[Caveat] = []
    budgets: list[Budget] = []
    tokens: dict[str, int] = {}  # sent with every request
    context: int = 0


def view(scope: CompiledScope, tool: Tool) -> ToolView:
    return _ViewBuilder(scope, tool).build()


class _ViewBuilder:
    def __init__(self, scope: CompiledScope, tool: Tool) -> None:
        self.scope, self.tool = scope, tool
        self.seen: dict[tuple[str, str, str], list[str]] = {}
        self.remarks: dict[Remark, list[str]] = {}
        self.view = ToolView(tool.name, tool.title, scope.folder, tool in scope.sites.configured)
        self.view.tokens = {"listing": 0, "index": 0, "always": 0}

    def build(self) -> ToolView:
        scope, tool, view = self.scope, self.tool, self.view
        for name in scope.selected:
            entry = None if name in scope.unsound else scope.entries.get(name)
            remarks = self._add_skill(entry) if entry else [_BROKEN]
            for remark in dict.fromkeys(remarks):
                self.remarks.setdefault(remark, []).append(name)
        for name, remark in self._left_at_the_root():
            self.remarks.setdefault(remark, []).append(name)
        index = self._index()
        self._listing("".join(index.values()))
        self._blocks()
        view.sees = [Seen(*key, names) for key, names in sorted(self.seen.items())]
        view.index = list(index)
        view.settings = [f"{w.path}: {w.value}" for w in scope.settings_keys if w.tool == tool]
        view.caveats = [Caveat(*remark, names) for remark, names in self.remarks.items()]
        view.context = tool.limits.context
        return view

    def _add_skill(self, entry: CompiledSkill) -> list[Remark]:
        skill, tool = entry.skill, self.tool
        found = [copy for copy in copies(self.scope, entry) if tool.name in copy.tools]
        remarks = list(self._of_layout(entry.layout, [copy.place.path for copy in found]))
        # Copies that the tool takes for one skill count once, where it is served.
        if tool.name not in entry.layout.twice:
            serving = entry.layout.served.get(tool.name)
            found = ([copy for copy in found if copy.place.local == serving] or found)[-1:]
        for owner, built, place, _ in found:
            key = (skill.activation, place.path, place.form.kind)
            self.seen.setdefault(key, []).append(skill.name)
            if skill.activation == "always" and not place.form.is_folder:
                self.view.tokens["always"] += entry.built.tokens
            limits = [limit for limit in place.limits if limit.tool == tool.title]
            if limits and any(one.code == "over-limit" for one in built.built.diagnostics):
                _, rendering = owner.render(built.declared, built.context)
                text = next(text.content for text in rendering.texts if text.place == place)
                if limits[0].measure(text) > limits[0].amount:
                    cut = f"cut past {limits[0].amount:,} {limits[0].unit}"
                    remarks.append(("lost", f"{cut}; the first line says where the whole text is"))
        if found and skill.model_hint and skill.model_hint.min_context > tool.limits.context:
            remarks.append(("lost", f"more context needed than the usual {tool.limits.context:,}"))
        return remarks

    def _of_layout(self, layout: Layout, places: list[str]) -> Iterator[Remark]:
        name = self.tool.name
        if name in layout.unserved:
            yield "lost", "no place that it reads will do"
        elif name in layout.leaked:
            yield "changed", f"meant for other tools, but seen in {', '.join(places)}"
        elif name not in layout.served:
            yield "lost", "`targets` in the source leaves this tool out"
        if name in layout.twice:
            also = ", also by an import" if len(places) < 2 else ""
            yield "twice", f"in {' and '.join(places)}{also}"
        if name in layout.exposed:
            yield "changed", "manual, but listed; the description says to wait for a request"
        elif name in layout.nearest:
            yield "changed", "no native form; the description says when the skill applies"

    def _left_at_the_root(self) -> Iterator[tuple[str, Remark]]:
        """A package that overrides or disables a skill cannot take the root's files away."""
        scope, tool = self.scope, self.tool
        readable = scope.existing.reads(tool).places()
        for name, above in scope.parent.entries.items() if scope.parent else ():
            if (entry := scope.entries.get(name)) and entry.inherited:
                continue
            for place in above.context.site.places:
                if place.local in readable and place.form.kind in tool.inherits:
                    is_merged = place.form.is_folder and tool.merges_copies
                    effect: Effect = "twice" if entry and not is_merged else "changed"
                    yield name, (effect, f"the root's version is still found, in {place.path}")
                    break

    def _in_folders(self) -> list[str]:
        """The skills that the tool could list to its model."""
        listed = set()
        for (activation, _, form), names in self.seen.items():
            if form == "skill" and activation != "manual":
                listed.update(names)
        return sorted(listed)

    def _index(self) -> dict[str, str]:
        """Each file in which it finds the index, and the text there."""
        scope, seen = self.scope, self.scope.sites.layouts("index")[-1].seen.get(self.tool.name, ())
        files = (paths.join(scope.folder, local) for local in seen)
        texts = {path: scope.blocks.get(path, {}).get(INDEX_SECTION, "") for path in files}
        return {path: text for path, text in texts.items() if text}

    def _listing(self, index: str) -> None:
        tool, listed, names = self.tool, listing(self.scope, self.tool), self._in_folders()
        indexed = set(_LOCATION.findall(index))
        self.view.tokens["index"] = estimate_tokens(index)
        if tool.lists == "descriptions" and listed.skills:
            limit = tool.limits.listing or None
            budget = Budget("skill listing", listed.characters, limit, "characters")
            self.view.budgets.append(budget)
            by_name = names[listed.described : listed.named]
            described = min(listed.characters, limit or listed.characters)
            self.view.tokens["listing"] = described // 4 + estimate_tokens(" ".join(by_name))
            if bare := listed.named - listed.described:
                message = f"the descriptions of about {count(bare, 'skill')}, for lack of room"
                self.remarks["lost", message] = []
        elif names:
            if tool.lists == "names":
                self.view.tokens["listing"] = estimate_tokens(" ".join(names[: listed.named]))
            if not index:
                self.remarks["lost", "every description: it gets no index to find them in"] = []
            elif missing := [name for name in names if name not in indexed]:
                self.remarks["lost", "no description, as `index.budget` has no room"] = missing
        if unlisted := listed.skills - listed.named:
            message = f"about {count(unlisted, 'skill')} that it has no room to list, even by name"
            self.remarks["lost", message] = []

    def _blocks(self) -> None:
        scope, tool, layouts = self.scope, self.tool, self.scope.layouts
        read = {local for layout in layouts for local in layout.seen.get(tool.name, ())}
        above = scope.parent.blocks if scope.parent and "block" in tool.inherits else {}
        for local in sorted(read & {*map(scope.relative, scope.blocks), *above}):
            path = paths.join(scope.folder, local)
            size, limit = scope.block_size(path, tool), tool.limits.block or None
            self.view.budgets.append(Budget(local, size, limit, "bytes"))
            if limit and size > limit:
                self.remarks["lost", f"what lies past {limit:,} bytes of {local}"] = []
        for new, old, reader in (one for layout in layouts for one in layout.hidden):
            if reader == tool.name:
                self.remarks["changed", f"{new} hides {old}, and tells the model to read it"] = []
