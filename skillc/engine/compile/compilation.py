"""A whole project, compiled in memory."""

from functools import cached_property, partial

from skillc import paths
from skillc.backends.index import INDEX_FILE, Index, render_index
from skillc.config import IndexFormat
from skillc.diagnostics import Diagnostic
from skillc.engine.cache.memo import Memo
from skillc.engine.compile.findings import Findings
from skillc.engine.compile.outputs import (
    ALL_SKILLS,
    File,
    ItemFiles,
    Outputs,
    add_entries,
    text_files,
    with_shared_parts,
)
from skillc.engine.compile.shared_files import AssembledScope, index_entries, shared_parts
from skillc.engine.project import AuthoredFiles, Records
from skillc.fs.overlay import Overlay


class CompiledScope(AssembledScope, frozen=True, eq=False):
    compilation: "Compilation"

    def index(self, format: IndexFormat, budget: int | None) -> Index:
        return render_index(index_entries(self), format, budget, self.project.templates, self.say)


def supply(scopes: list[AssembledScope], memo: Memo) -> Outputs:
    """What brings each folder's `AGENTS.md`, or its kin, to the tools that have none there."""
    originals = scopes[0].scan.originals
    if not originals or not originals.instructions or scopes[0].request.as_it_lies:
        return Outputs()
    from skillc.engine.compile.instructions import supply_instructions

    return supply_instructions(scopes, originals, memo)


def equip(scopes: list[AssembledScope]) -> Outputs:
    """Each tool's files and settings for subagents, MCP servers and hooks."""
    if not any(scope.equipment for scope in scopes) or scopes[0].request.as_it_lies:
        return Outputs()
    from skillc.engine.compile.equipping.supplying import supply_equipment

    return supply_equipment(scopes)


class Compilation:
    """Errors in skills are among its `diagnostics`."""

    def __init__(
        self,
        scopes: list[AssembledScope],
        instructions: Outputs,
        equipment: Outputs,
        checked: list[Findings],
        records: Records,
        memo: Memo,
    ) -> None:
        self.project, self.scan, self.request = scopes[0].project, scopes[0].scan, scopes[0].request
        self.files, self.records, self.memo = self.project.files, records, memo
        self.scopes: list[CompiledScope] = []
        self._advice = [findings.advice for findings in checked if findings.advice]
        for scope, findings in zip(scopes, checked, strict=True):
            fields = scope.next_fields(self.scopes[0] if self.scopes else None, findings)
            self.scopes.append(CompiledScope(**fields, compilation=self))
        self.instructions, self.equipment = instructions, equipment
        self._found = [one for scope in self.scopes for one in scope.diagnostics]
        silenced = scopes[0].config.silence
        for one in (*instructions.diagnostics, *equipment.diagnostics):
            if one.severity == "error" or one.code not in silenced:
                self._found.append(one)
        self.errors = [one for one in self._found if one.severity == "error"]

    @property
    def diagnostics(self) -> list[Diagnostic]:
        self.advise()
        return self._found

    def advise(self) -> None:
        """Run the checks that were left for later."""
        while self._advice:
            self._found += self._advice.pop(0)().diagnostics

    def scope_at(self, folder: str) -> CompiledScope:
        """The package that a folder of the project lies in, or else the root."""
        packages = {scope.folder: scope for scope in self.scopes if scope.is_package}
        return packages[paths.nearest(folder, packages)]

    @cached_property
    def outputs(self) -> Outputs:
        sections, keys = shared_parts(list(self.scopes))
        given = self.instructions
        outputs = Outputs([], [*given.sections, *sections], [*keys, *given.keys])
        for scope in self.scopes:
            _add_outputs(scope, outputs)
        outputs.files.extend(given.files)
        outputs.absorb(self.equipment)
        return outputs

    @cached_property
    def _by_path(self) -> dict[str, tuple[ItemFiles, File]]:
        return {file.path: (item, file) for item in self.outputs.files for file in item.files}

    def tree(self, items: list[ItemFiles] | None = None) -> Overlay:
        """What a build would leave, in memory. With `items`, of its files only theirs."""
        authored = AuthoredFiles(self.project, self.records)
        tree = with_shared_parts(authored, self.outputs.sections, self.outputs.keys)
        add_entries(tree, self.outputs.entries)
        texts: dict[str, bytes] = {}  # by digest, since twins would each be rendered
        for item in self.outputs.files if items is None else items:
            for file in item.files:
                if file.asset:
                    tree.copy(file.path, file.asset)
                else:
                    texts[file.digest] = texts.get(file.digest) or item.text_of(file)
                    tree.write(file.path, texts[file.digest])
        return tree

    def content_at(self, path: str) -> bytes | None:
        """What a build would write to a path."""
        if path not in self._by_path:
            return None
        item, file = self._by_path[path]
        return self.files.read_bytes(file.asset) if file.asset else item.text_of(file)


def _add_outputs(scope: CompiledScope, outputs: Outputs) -> None:
    for name, entry in scope.entries.items():
        if entry.built.outputs and name not in scope.unsound:
            source, text_of = entry.skill.origin.path, partial(scope.text_of, entry)
            outputs.files.append(
                ItemFiles(source, entry.built.outputs, text_of, entry.skill.origin.in_place)
            )
    if scope.index_text is not None:
        path = paths.join(scope.folder, INDEX_FILE)
        outputs.files.append(text_files(ALL_SKILLS, {path: scope.index_text}, scope.private()))
        outputs.places.add(path)
    private = scope.private() if scope.index_skills else 0
    for path, content in scope.index_skills.items():
        outputs.files.append(text_files(ALL_SKILLS, {path: content}, private))
    outputs.places.add(scope.sites.store.path)
    for layout in scope.layouts:
        outputs.places.update(paths.join(scope.folder, local) for local in layout.places)
