"""Under `--watch`, a saved skill's own files are written before the rest is looked at.

That is only for an edit which nothing else can object to. The whole build follows at once, finds
those files right, and sees to the index, the record and the warnings.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import parallel
from skillc.diagnostics import has_errors
from skillc.engine.apply.outputs import Group
from skillc.engine.compile.compilation import Compilation
from skillc.engine.compile.rendering import RenderJob
from skillc.engine.compile.scopes import CompiledScope
from skillc.engine.scan.exclusions import Exclusions, SourceRoot
from skillc.engine.scan.scanner import Scanner, Unit
from skillc.fs.disk import Files
from skillc.ir import Skill

# What no other skill, and no check of a whole library, reads. An outline has no body anyway.
_PRIVATE = ("title", "never_when", "preconditions", "steps", "forbidden", "pitfalls", "validation")
_BLANK = Skill()


class NotAlone(Exception):
    """The edit may reach beyond its own skill."""


def redone(last: Compilation, saved: set[str]) -> Iterator[Group]:
    """The new files of the skills that were saved. `last` had no errors, and is used up."""
    files = Files(last.files.root, None, saved)
    due = _units_of(last, saved, files)
    scanner = Scanner(files, Exclusions(files, last.source_folders), due, lambda: None)
    scanner.reader.wholes, last.files.kept = last.scanner.reader.wholes, files.kept
    has_tests = any(skill.tests for scope in last.scopes for skill in scope.skills.values())
    for key, unit in due.items():
        sources = scanner.scan([SourceRoot(key)])
        old, new = ([s for one in found for s in one.skills] for found in (unit.sources, sources))
        if any(has_errors(source.diagnostics) for source in sources):
            raise NotAlone
        if [_public(one, has_tests) for one in old] != [_public(one, has_tests) for one in new]:
            raise NotAlone
        for before, after in zip(old, new, strict=True):
            for scope in last.scopes:
                if before != after and scope.declared.get(before.name) is before:
                    yield from _rendered(scope, after)


def _units_of(last: Compilation, saved: set[str], files: Files) -> dict[str, Unit]:
    units, touched = last.scanner.units, last.files.touched
    due = {key: unit for key, unit in units.items() if not saved.isdisjoint(unit.inputs)}
    others = saved.difference(*(unit.inputs for unit in due.values()))
    # An editor's temporary file is gone by now, and was never an input.
    matter = any(files.probe(path).kind for path in others) or others.intersection(touched)
    # Only the whole walk knows where a link may lead.
    in_place = all(files.probe(key) in (("folder", key), ("file", key)) for key in due)
    if matter or not in_place or len(due) > parallel.RUN:
        raise NotAlone
    return due


def _public(skill: Skill, has_tests: bool) -> object:
    """A description counts wherever a trigger test could fail for it."""
    private = (*_PRIVATE, "origin", "links", "assets", *(() if has_tests else ("description",)))
    return (
        replace(skill, **{key: getattr(_BLANK, key) for key in private}),
        skill.origin.path,
        [(link.path, link.real) for link in skill.links],
        [(asset.path, asset.source) for asset in skill.assets],
    )


def _rendered(scope: CompiledScope, skill: Skill) -> Iterator[Group]:
    entry = scope.entries.get(skill.name)
    if entry and entry.built.sections:
        raise NotAlone
    if not entry or not entry.built.outputs:
        return
    order = RenderJob(skill, entry.context, entry.built.recipe)
    [built], earlier = scope.compilation.renderer.render(scope, [order]), entry.built
    has_moved = [one.path for one in built.outputs] != [one.path for one in earlier.outputs]
    if has_moved or built.links != earlier.links or has_errors(built.diagnostics):
        raise NotAlone
    yield Group(scope, None, skill.origin.path, built.outputs, earlier.outputs)
