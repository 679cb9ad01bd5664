"""Where a text goes, computed from what each tool reads.

It is a set cover. Every chosen tool must be served; among the layouts that do that, `_Cost` says
which is best.
"""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, Protocol

from skillc.backends.tools import SKILL_FORM, Form, Forms, Reads, Tool
from skillc.ir import Activation, Record, Texts

Purpose = Activation | Literal["index"]
_MOST_LAYOUTS = 3000  # tried; the best so far is taken after that


class ExistingFiles(Protocol):
    """What a folder already holds. Nothing that skillc wrote counts, or builds would differ."""

    folder: str  # empty at the root

    def reads(self, tool: Tool) -> Reads:
        """The tool's places here, with links followed and blocked ones left out."""

    def has_text(self, path: str) -> bool: ...

    def has_text_above(self, path: str) -> bool: ...

    def imported(self, path: str) -> set[str]: ...

    def listed(self, tool: Tool) -> list[str]:
        """The list under the tool's setting."""


class Holders(Record, frozen=True):
    """The tools that have a source in place already, and need no copy."""

    merging: Texts = ()  # they would take a copy in a skills folder for the same skill
    others: Texts = ()
    replacing: Texts = ()  # of the others: they might load such a copy in the original's place
    places: tuple[tuple[str, str], ...] = ()  # a tool that has editions, and where it has the text
    barred: Texts = ()  # the places where a person's file is in the way

    @property
    def names(self) -> Texts:
        return (*self.merging, *self.others)


class Layout(Record, frozen=True):
    """Paths are relative to the project or package."""

    places: Forms = {}
    served: dict[str, str] = {}  # by tool: the place that serves it
    seen: dict[str, tuple[str, ...]] = {}  # by tool: all the places where it finds the text
    entries: dict[str, str] = {}  # by tool: what its setting must list
    nearest: list[str] = []  # tools that have no form for this activation
    unserved: list[str] = []
    exposed: list[str] = []  # tools that list a manual skill
    leaked: list[str] = []  # tools that see a skill that is not for them
    twice: list[str] = []
    hidden: list[tuple[str, str, str]] = []  # a new file, the file it hides, and from whom
    holders: Texts = ()
    overlaps: dict[str, Texts] = {}  # by place: the holders to which it would be a second copy


class _Cost(NamedTuple):
    unserved: int
    exposed: int
    hidden: int
    unwanted: int  # copies that reach a tool which is not meant, or has the text already
    repeats: int
    files: int
    preference: int


class Placer:
    def __init__(
        self, tools: list[Tool], existing: ExistingFiles, form: Callable[[str], Form]
    ) -> None:
        self.tools, self.existing, self.form = tools, existing, form
        self.reads = {tool.name: existing.reads(tool) for tool in tools}
        self.read_paths = {
            name: {*reads.places(), *reads.also} for name, reads in self.reads.items()
        }

    def place(
        self,
        purpose: Purpose,
        audience: Iterable[str],
        fixed: Forms | None = None,
        inherited: Forms | None = None,
        occupied: Iterable[str] = (),
        holders: Holders | None = None,
        barred: Texts = (),
    ) -> Layout:
        """`fixed` places are taken as chosen, `inherited` ones are the root's, `occupied` files
        hold other texts that must not be hidden, and `barred` places are not to be had."""
        above = inherited or {}
        search = _Search(self, purpose, set(audience), above, set(occupied), holders, barred)
        return search.best(fixed or {})


class _Search:
    def __init__(
        self,
        placer: Placer,
        purpose: Purpose,
        audience: set[str],
        inherited: Forms,
        occupied: set[str],
        holders: Holders | None,
        barred: Texts,
    ) -> None:
        self.placer, self.existing, self.purpose = placer, placer.existing, purpose
        self.audience, self.inherited, self.occupied = audience, inherited, {*occupied, *barred}
        self.is_later_text = bool(barred)  # the same skill has another text in those places
        self.holders, self.barred = holders, (*barred, *(holders.barred if holders else ()))
        self.options: dict[str, Forms] = {}
        self.native: set[str] = set()
        for tool in placer.tools:
            self._add_options(tool, placer.reads[tool.name])
        self.tried: set[frozenset[str]] = set()
        self.found: tuple[_Cost, Layout] | None = None

    def _add_options(self, tool: Tool, reads: Reads) -> None:
        options, is_native = reads.options(self.purpose)
        usable: Forms = {}
        for path, form in options.items():
            # A file that overrides a preferred one serves only where that is overridden already.
            overridden = (other for other in reads.hides.get(path, ()) if other in usable)
            is_read = path in self.inherited or not self._is_root_only(tool, form)
            if (
                is_read
                and self._is_open(path, form)
                and not (self.is_later_text and self._is_hidden(reads, path, {}))
                and all(self._is_hidden(reads, other, {}) for other in overridden)
            ):
                usable[path] = form
        if reads.editions and not self.existing.folder and not self.holders:
            harmless = {path: form for path, form in usable.items() if not self._hides(path, form)}
            usable = reads.widest(harmless or usable)
        has_other_text = self.is_later_text and not options.keys().isdisjoint(self.barred)
        skills = reads.options("auto")[0] if options and not has_other_text else {}
        nearest = {path: form for path, form in skills.items() if self._is_open(path, form)}
        self.options[tool.name] = usable or nearest
        if usable and is_native:
            self.native.add(tool.name)

    def _is_open(self, path: str, form: str) -> bool:
        """The copy of a source in place neither changes nor hides a file that a person wrote."""
        return path not in self.barred and not (self.holders and self._hides(path, form))

    def _hides(self, path: str, form: str) -> bool:
        return any(self._newly_hidden(tool, {path: form}) for tool in self.placer.tools)

    def _is_root_only(self, tool: Tool, form: str) -> bool:
        """A package's skills are written all the same: such a tool finds them by its index."""
        kind = self.placer.form(form).kind
        return bool(self.existing.folder) and kind != "skill" and kind in tool.root_only

    def best(self, fixed: Forms) -> Layout:
        self._extend(fixed)
        assert self.found
        return self.found[1]

    def _extend(self, chosen: Forms) -> None:
        if frozenset(chosen) in self.tried or (self.found and len(self.tried) > _MOST_LAYOUTS):
            return
        self.tried.add(frozenset(chosen))
        cost, layout = self._judge(chosen)
        if self.found and cost._replace(unserved=0) >= self.found[0]:
            return
        left = []  # the untried places of each tool that is not served yet
        for name in layout.unserved:
            options = self.options[name]
            if untried := {path: options[path] for path in options if path not in chosen}:
                left.append(untried)
        if not left:
            if not self.found or cost < self.found[0]:
                self.found = (cost, layout)
        elif forced := [options for options in left if len(options) == 1]:
            self._extend(chosen | {path: form for one in forced for path, form in one.items()})
        else:
            for path, form in min(left, key=len).items():
                self._extend(chosen | {path: form})

    def _judge(self, chosen: Forms) -> tuple[_Cost, Layout]:
        holders = self.holders or Holders()
        layout = Layout(dict(sorted(chosen.items())), holders=holders.names)
        repeats = preference = 0
        for tool in self.placer.tools:
            name, options = tool.name, list(self.options[tool.name])
            found = self._found(tool, chosen)
            if name in holders.names:
                for path, form in found:
                    is_merged = form == SKILL_FORM and name in holders.merging
                    if self._is_shown(tool, form) and not is_merged:
                        layout.overlaps[path] = (*layout.overlaps.get(path, ()), name)
                continue
            if name in self.audience:
                if entry := self._entry(tool, chosen, found):
                    layout.entries[name] = entry
                    found = self._found(tool, chosen, entry)
                if serving := self._serving(tool, found):
                    layout.served[name] = serving
                    preference += options.index(serving) if serving in options else 0
                    if name not in self.native:
                        layout.nearest.append(name)
                else:
                    layout.unserved.append(name)
            if found:
                layout.seen[name] = tuple(path for path, _ in found)
            shown = [(path, form) for path, form in found if self._is_shown(tool, form)]
            folders = [path for path, form in shown if form == SKILL_FORM]
            times = len(shown)
            if folders and tool.merges_copies:
                times -= len(folders) - 1
            if times > 1:
                repeats += times - 1
                layout.twice.append(name)
            if times and name not in self.audience and self.purpose != "index":
                layout.leaked.append(name)
            manual = self.placer.reads[name].manual
            if self.purpose == "manual" and any(path not in manual for path in folders):
                layout.exposed.append(name)
            layout.hidden.extend(self._newly_hidden(tool, chosen))
        cost = _Cost(
            unserved=len(layout.unserved),
            exposed=len(layout.exposed),
            hidden=len(layout.hidden),
            unwanted=len(layout.leaked) + sum(map(len, layout.overlaps.values())),
            repeats=repeats,
            files=len(chosen) + len(layout.entries),
            preference=preference,
        )
        return cost, layout

    def _is_shown(self, tool: Tool, form: str) -> bool:
        return form != SKILL_FORM or tool.lists != "nothing"

    def _serving(self, tool: Tool, found: list[tuple[str, str]]) -> str | None:
        paths = [path for path, _ in found]
        if self.purpose == "index":  # any file that it always reads will do
            return next(iter(paths), None)
        # A file that overrides its preferred one serves too, once another tool needs that file.
        reads = self.placer.reads[tool.name]
        overriding = [path for path in reads.hides if path in reads.always]
        serving = [*self.options[tool.name], *(overriding if self.purpose == "always" else ())]
        return next((path for path in serving if path in paths), None)

    def _entry(self, tool: Tool, chosen: Forms, found: list[tuple[str, str]]) -> str | None:
        setting = self.placer.reads[tool.name].setting
        if not setting or self._serving(tool, found):
            return None
        helps = (
            path for path in setting.adds if self._serving(tool, self._found(tool, chosen, path))
        )
        return next(helps, None)

    def _found(self, tool: Tool, chosen: Forms, entry: str = "") -> list[tuple[str, str]]:
        """Each way in which the tool comes upon the text, as a place and its form."""
        reads, readable = self.placer.reads[tool.name], self.placer.read_paths[tool.name]
        found = []
        for is_inherited, places in ((False, chosen), (True, self.inherited)):
            for path, form in places.items():
                kind = self.placer.form(form).kind
                if is_inherited and kind not in tool.inherits:
                    continue
                if not is_inherited and self._is_root_only(tool, form):
                    continue
                is_read = path in readable and (path == entry or self._is_listed(tool, path))
                if is_read and not self._is_hidden(reads, path, chosen, is_inherited):
                    found.append((path, form))
                if kind == "block" and not is_inherited:
                    importers = (self.existing.imported(file) for file in reads.imports)
                    found += [(path, form) for imported in importers if path in imported]
        return found

    def _is_listed(self, tool: Tool, path: str) -> bool:
        setting = self.placer.reads[tool.name].setting
        return not setting or path not in setting.governs or path in self.existing.listed(tool)

    def _is_hidden(
        self, reads: Reads, path: str, chosen: Forms, is_inherited: bool = False
    ) -> bool:
        for hider, victims in reads.hides.items():
            if path not in victims or hider in reads.personal:
                continue
            here = hider in chosen or self._holds_text(hider)
            above = hider in self.inherited or self.existing.has_text_above(hider)
            is_beside = above if is_inherited else here
            if is_beside or (reads.hides_above and (here or above)):
                return True
        return False

    def _holds_text(self, path: str) -> bool:
        return path in self.occupied or self.existing.has_text(path)

    def _newly_hidden(self, tool: Tool, chosen: Forms) -> list[tuple[str, str, str]]:
        reads = self.placer.reads[tool.name]
        hidden = []
        for hider in chosen:
            for victim in reads.hides.get(hider, ()):
                has_text = self._holds_text(victim) or (
                    reads.hides_above and self.existing.has_text_above(victim)
                )
                if has_text and not self._is_hidden(reads, victim, {}):
                    hidden.append((hider, victim, tool.name))
        return hidden
