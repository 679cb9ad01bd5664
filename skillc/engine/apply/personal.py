"""A build with personal choices. They reach only the outputs that git ignores.

The project is compiled twice, as everyone has it and as this person would. Each path takes its
content from one of the two. The record that travels is always that of the first.
"""

from collections.abc import Callable
from copy import copy

from msgspec.structs import replace

from skillc import paths
from skillc.diagnostics import Diagnostic, Span, warning
from skillc.engine.apply.history import History
from skillc.engine.apply.plan import Plan
from skillc.engine.apply.planning import plan_build
from skillc.engine.compile import Compilation
from skillc.engine.compile.outputs import ALL_HOOKS, Outputs
from skillc.engine.project.record import paragraph, parsed
from skillc.filenames import PERSONAL_FILE
from skillc.fs.digests import loosely


class Blend:
    def __init__(self, shared: Compilation, personal: Compilation) -> None:
        self.shared, self.personal = shared, personal
        everyones, own = _by_path(shared.outputs), _by_path(personal.outputs)
        every = everyones.keys() | own.keys()
        differing = {path for path in every if everyones.get(path) != own.get(path)}
        self.repository = shared.files.repositories.around("")
        self.own_paths = shared.files.ignored(sorted(every)) if self.repository else every
        # A hook's entry and the files that it starts change together, or not at all.
        of_hooks = _paths_of_hooks(shared) | _paths_of_hooks(personal)
        if (differing & of_hooks) - self.own_paths:
            self.own_paths -= of_hooks
        # No link may lead to a stored file that cannot be written.
        unwritten = own.keys() - everyones.keys() - self.own_paths - of_hooks
        self.dead_links = _stored(personal, unwritten) if differing & self.own_paths else []
        if self.dead_links:
            self.own_paths = set()
        self.unchanged = sorted(differing - self.own_paths)  # in spite of the choices
        self.changed = sorted(differing & self.own_paths)

    @property
    def told(self) -> Compilation:
        """The one that the report is about."""
        is_whole = not self.unchanged and self.personal.errors == self.shared.errors
        return self.personal if is_whole else self.shared

    def warnings(self) -> list[Diagnostic]:
        if not self.unchanged:
            return []
        message = "your personal choices change nothing here, since git shares these outputs"
        notes = [f"as everyone has it: {self._places(self.unchanged)}"]
        if self.changed:
            message = "your personal choices change only some outputs, since git shares the others"
            notes.append(f"as you chose: {self._places(self.changed)}")
        if self.dead_links:
            notes.append(f"ignored outputs too, as they would link to {self.dead_links[0]}")
        advice = "have git ignore them, or choose without `--local`; `build --user` follows you"
        return [warning("shared-output", message, Span(PERSONAL_FILE), advice, notes)]

    def _places(self, outputs: list[str]) -> str:
        """A tool's folder stands for the files in it."""
        places = self.shared.outputs.places | self.personal.outputs.places
        found = set()
        for path in outputs:
            found.add(next((one for one in sorted(places) if paths.is_within(path, one)), path))
        return ", ".join(sorted(found))

    def plan(self, history: History, known_right: dict[str, int]) -> Plan:
        everyones = plan_build(self.shared, history, known_right)
        doubtful = self.own_paths.union(self.unchanged)  # an ignore rule may just have gone
        known = {path: key for path, key in everyones.keys.items() if path not in doubtful}
        blended = self._compilation()
        plan = plan_build(blended, history, known)
        plan.everyones = self._without_personal_lines(everyones)
        for one in self.personal.errors:
            if one not in self.shared.errors:
                notes = (*one.notes, f"this is so only with your choices in {PERSONAL_FILE}")
                plan.diagnostics.append(replace(one, notes=notes))
        for one in (*self.warnings(), *self._unignored_file()):
            if one.code not in self.shared.scopes[0].config.silence:
                plan.diagnostics.append(one)
        return plan

    def _unignored_file(self) -> list[Diagnostic]:
        if not self.repository or self.shared.files.ignored([PERSONAL_FILE]):
            return []
        message = f"git does not ignore {PERSONAL_FILE}, so it could be committed"
        advice = "add it to .git/info/exclude or .gitignore"
        return [warning("tracked-personal-file", message, Span(PERSONAL_FILE), advice)]

    def _compilation(self) -> Compilation:
        """For planning only. What is broken in either keeps its last outputs."""
        blended = copy(self.shared)
        blended.scopes = [*self.personal.scopes, *self.shared.scopes]
        blended.errors = list(dict.fromkeys([*self.shared.errors, *self.personal.errors]))
        blended.outputs = _part(self.shared.outputs, lambda path: path not in self.own_paths)
        blended.outputs.absorb(_part(self.personal.outputs, self.own_paths.__contains__))
        return blended

    def _without_personal_lines(self, plan: Plan) -> Plan:
        """What `-t` or an error leaves alone stays on record, as this checkout has it."""
        own = set(self.shared.records.local.lines).difference(self.shared.records.shared.lines)
        for item in self.shared.outputs.files if own else ():
            own.difference_update((loosely(f.digest), f.path, item.source) for f in item.files)
        outputs = self.shared.outputs
        parts = {one.path for one in outputs.sections} | {one.path for one in outputs.keys}
        parts |= {one.path for one in outputs.entries}
        own = {line for line in own if line[1] not in parts}
        if not own:
            return plan
        ignored = self.shared.files.ignored([line[1] for line in own])
        own = {line for line in own if line[1] in ignored}
        kept = []
        for text in plan.paragraphs:
            kept.append(paragraph(line for line in parsed(text) if line not in own))
        lines = [line for line in plan.lines if line not in own]
        return replace(plan, paragraphs=kept, lines=lines)


def _by_path(outputs: Outputs) -> dict[str, list[object]]:
    found: dict[str, list[object]] = {}
    files = [file for item in outputs.files for file in item.files]
    for group in (files, outputs.sections, outputs.keys, outputs.entries):
        for one in group:
            found.setdefault(one.path, []).append(one)
    return found


def _stored(compilation: Compilation, outputs: set[str]) -> list[str]:
    """Those in a store, which a tool reaches only by a link from another output."""
    stores = tuple(f"{scope.sites.store.path}/" for scope in compilation.scopes)
    return sorted(path for path in outputs if path.startswith(stores))


def _paths_of_hooks(compilation: Compilation) -> set[str]:
    sources, outputs = {ALL_HOOKS}, compilation.equipment
    for scope in compilation.scopes:
        sources.update(item.origin.path for item in scope.equipment.values() if item.hook)
    found = {entry.path for entry in outputs.entries if entry.item.startswith("hook:")}
    for item in outputs.files:
        if item.source in sources:
            found.update(file.path for file in item.files)
    return found


def _part(outputs: Outputs, takes: Callable[[str], bool]) -> Outputs:
    part = Outputs(places=set(outputs.places))
    for item in outputs.files:
        if files := tuple(file for file in item.files if takes(file.path)):
            part.files.append(replace(item, files=files))
    part.sections.extend(one for one in outputs.sections if takes(one.path))
    part.keys.extend(one for one in outputs.keys if takes(one.path))
    part.entries.extend(one for one in outputs.entries if takes(one.path))
    return part
