"""Where things to import lie. Only the tools' folders, and the paths given, are walked."""

from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from skillc import limits, paths
from skillc.authoring.start import package_folders
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, over_limit, quoted, warning
from skillc.engine.compile import Compilation
from skillc.engine.scan import LONE_ENDINGS, MAIN_FILES, UNWRITABLE, Exclusions, Rules, is_litter
from skillc.frontends.native import IGNORED, NOT_CARRIED
from skillc.frontends.native_dialects import NativePlace, imports
from skillc.frontends.native_header import read_parts
from skillc.fs.digests import content_digest, loosely
from skillc.view.places import known_places, looks_like_rule


class Spot(NamedTuple):
    """A rule's file, or a skill's folder."""

    path: str  # as a tool reaches it; absolute outside the project
    real: str
    place: NativePlace
    base: str  # the path of its place, or of the folder that was given
    scope: str  # the project or package that it goes to
    boundary: str = ""  # no link may leave this folder
    is_ours: bool = True  # a tool of this project reads it, so skillc may take it over


def left_alone(path: str, cause: Diagnostic) -> Diagnostic:
    message = f"{path} is left alone: {cause.message}"
    return replace(cause, severity="warning", message=message, span=cause.span or Span(path))


class Finder:
    def __init__(self, before: Compilation, is_named: bool = False) -> None:
        self._is_named = is_named
        project, self.records = before.project, before.records
        self.files = project.files
        self._planned = {
            output.path: loosely(output.digest)
            for scope in before.scopes
            for entry in scope.entries.values()
            for output in entry.built.outputs
            if not output.asset
        }
        self.places = known_places(project.registry)
        self.scopes = package_folders(project)
        self.sources = before.scan.source_folders
        # What git ignores is found too: it may be named, or be a copy of a shared text.
        self.exclusions = Exclusions(self.files, [], minds_ignores=False)
        self.spots: dict[str, Spot] = {}
        self.passed_over: list[str] = []  # in silence: not named, or not meant as a rule
        self.manifests: list[Spot] = []
        self.diagnostics: list[Diagnostic] = []
        self._walked: set[tuple[str, str]] = set()

    def find_all(self) -> None:
        for scope in self.scopes:
            self._find_in(scope, scope)

    def _find_in(self, folder: str, scope: str) -> None:
        for place in self.places.values():
            path = paths.join(folder, place.path)
            kind, real = self.files.probe(path)
            # People link one tool's folder to another's, and a build knows that.
            is_alias = real != path and real.removeprefix(f"{folder}/") in self.places
            if kind and not (is_alias and kind == "folder"):
                self._visit(self._spot(path, place, folder, scope), 0)

    def find_given(self, path: str, scope: str) -> None:
        """`scope` is where the command was started."""
        kind, real = self.files.probe(path)
        if not kind:
            raise SkillcError(
                error("unreadable", f"{path!r} does not exist", None, "check the path")
            )
        if any(paths.is_within(path, folder) for folder in self.sources):
            self._leave(path, NOT_CARRIED, "it is a source already", "")
            return
        if kind == "file" and paths.base(path).lower() in MAIN_FILES:
            path = paths.parent(path)
        place, folder = self._place_of(path)
        if place:
            self._visit(self._spot(path, place, folder, scope), 0)
        elif kind == "folder" and self._holds_places(path):
            self._find_in(path, scope)
        else:
            is_one = kind == "file" or self._is_skill(self.files.probe(path).real)
            base = paths.parent(path) if is_one else path
            boundary = self.files.probe(base).real if paths.is_absolute(path) else ""
            self._visit(Spot(path, real, NativePlace(), base, scope, boundary, False), 0)

    def find_links_to_found(self, everything: "Finder") -> None:
        """What is named moves, so every other way to it must go along."""
        reals = {spot.real for spot in self.spots.values()}
        for path, spot in everything.spots.items():
            if spot.real in reals:
                self.spots.setdefault(path, spot)
            else:
                self.passed_over.append(path)

    def find_tool_folder(self, path: str) -> Iterator[str]:
        """The places inside a folder such as `.cursor`, or else the path itself."""
        inner = [
            f"{path}/{known.partition('/')[2]}"
            for known in self.places
            if known.startswith(paths.base(path) + "/")
        ]
        there = [one for one in inner if self.files.probe(one).kind]
        yield from there
        if not there or paths.base(path) in self.places:
            yield path

    def _place_of(self, path: str) -> tuple[NativePlace | None, str]:
        """The innermost place around a path, and the folder that has that place."""
        for step in (path, *paths.parents(path)):
            parts = step.split("/")
            for length in (2, 1):
                if place := self.places.get("/".join(parts[-length:])):
                    return place, "/".join(parts[:-length])
        return None, ""

    def _holds_places(self, folder: str) -> bool:
        if folder in self.scopes:
            return True
        is_skill = self._is_skill(self.files.probe(folder).real)
        return not is_skill and any(self.files.probe(f"{folder}/{p}").kind for p in self.places)

    def _spot(self, path: str, place: NativePlace, folder: str, scope: str) -> Spot:
        base = paths.join(folder, place.path)
        if folder in self.scopes and not paths.is_absolute(path):
            return Spot(path, path, place, base, folder)
        boundary = self.files.probe(folder).real if paths.is_absolute(path) else ""
        return Spot(path, path, place, base, scope, boundary, False)

    def _is_skill(self, real: str) -> bool:
        return not MAIN_FILES.isdisjoint(map(str.lower, self.files.listing(real)))

    def _is_generated(self, path: str) -> bool:
        """Outputs may be committed without the record of ownership."""
        if path not in self._planned or self.records.owns(path):
            return self.records.owns(path)
        return loosely(content_digest(self.files.read_bytes(path))) == self._planned[path]

    def _leave(self, path: str, code: str, reason: str, advice: str) -> None:
        self.diagnostics.append(left_alone(path, warning(code, reason, None, advice)))

    def _visit(self, spot: Spot, depth: int) -> None:
        path = spot.path
        if UNWRITABLE.search(path + self.files.probe(path).real):
            self._leave(
                ascii(path)[1:-1],
                "bad-file-name",
                "not every system can hold its name",
                "rename it",
            )
            return
        try:
            kind, real, reason = self.exclusions.resolve(path, spot.boundary, Span(path))
            if real != path and paths.is_within(path, real):
                reason = "it links back to a folder above it"
            if reason is not None or not kind:
                self._leave(path, "left-out", reason or "it is a link to nothing", "")
            elif kind == "file":
                self._file(spot._replace(real=real), is_given=not depth)
            elif kind == "folder":
                self._folder(spot._replace(real=real), depth)
        except SkillcError as problem:
            self.diagnostics.append(left_alone(path, problem.diagnostics[0]))

    def _folder(self, spot: Spot, depth: int) -> None:
        place = spot.place
        if depth > limits.NESTING:
            raise over_limit(f"these folders nest more than {limits.NESTING} deep", Span(spot.path))
        listing = self.files.listing(spot.real)
        mains = [f"{spot.real}/{name}" for name in listing if name.lower() in MAIN_FILES]
        if mains and (place.skills or not place.path) and spot.path != spot.base:
            if place.tool and (problem := self._scope_problem(spot)):
                self._leave(spot.path, *problem)
            elif not any(map(self._is_generated, mains)):
                self.spots[spot.path] = spot._replace(place=replace(place, skills=True))
            elif self.records.owns(mains[0]):
                self._report_added(spot.real, self.records.by_path[mains[0]][0][2])
            return
        if (spot.base, spot.real) in self._walked or (
            not place.path and spot.real in (*self.sources, "")
        ):
            return
        self._walked.add((spot.base, spot.real))
        for name in listing:
            path = f"{spot.path}/{name}"
            inner = f"{place.path}/{path.removeprefix(spot.base + '/')}"
            is_other = inner in self.places or inner.removeprefix(f"{place.path}/") in place.skip
            if not is_other and not is_litter(name):
                self._visit(spot._replace(path=path), depth + 1)

    def _report_added(self, folder: str, source: str) -> None:
        """Files that a person put into a generated skill reach only that folder's tools."""
        folders = [folder]
        while folders:
            for name, kind in self.files.listing(folder := folders.pop()).items():
                path = f"{folder}/{name}"
                if self.exclusions.reason(path, kind == "folder", Rules()) is not None:
                    continue
                if kind == "folder":
                    folders.append(path)
                elif not self.records.owns(path) and not UNWRITABLE.search(path):
                    reason = "it was added to a generated skill"
                    self._leave(path, NOT_CARRIED, reason, f"move it beside {source}")

    def _file(self, spot: Spot, is_given: bool) -> None:
        place, path, name = spot.place, spot.path, paths.base(spot.path).lower()
        if self._is_generated(spot.real) or name.startswith("skillc-index."):
            return
        is_shared = paths.base(spot.real) in imports().shared_files
        if is_shared and (spot.real != path or (is_given and not place.path)):
            advice = "a build adds its own block there, and keeps the rest"
            self._leave(path, NOT_CARRIED, f"{paths.base(spot.real)} stays yours", advice)
        elif place.skills:
            if path == f"{spot.base}/{place.manifest}":
                self.manifests.append(spot)
            elif place.lone_files and name.endswith(LONE_ENDINGS):
                self.spots[path] = spot
            elif name.endswith(".md") and name != "readme.md" and place.tool:
                self._leave(path, IGNORED, "a skill is a folder", "move it to NAME/SKILL.md")
        elif not place.path:
            self._loose(spot, name, is_given)
        elif self._is_named_stray(spot, name, is_given):
            self._loose(spot._replace(is_ours=False), name, is_given)
        elif problem := self._rule_problem(spot, name):
            if is_given or looks_like_rule(name) or name.endswith((*place.endings, *place.unread)):
                self._leave(path, *problem)
            elif not name.startswith("."):
                self.passed_over.append(path)
        else:
            self.spots[path] = spot

    def _is_named_stray(self, spot: Spot, name: str, is_given: bool) -> bool:
        """A rule of another tool's kind, which this folder's tool does not read."""
        if not self._is_named or spot.path == spot.base or spot.path.endswith(spot.place.endings):
            return False
        return name.endswith(tuple(imports().loose)) or (is_given and name.endswith(".md"))

    def _loose(self, spot: Spot, name: str, is_given: bool) -> None:
        known = dict(imports().loose)
        if name.endswith(".md") and (by_key := self._dialect_by_key(spot.real)):
            known[".md"] = by_key
        elif is_given:
            known[".md"] = "markdown"
        if ending := next((ending for ending in known if name.endswith(ending)), None):
            place = NativePlace(dialect=known[ending], endings=(ending,))
            self.spots[spot.path] = spot._replace(place=place)
        elif is_given:
            advice = f"skillc reads skill folders, and files that end in {quoted(known)}"
            self._leave(spot.path, NOT_CARRIED, "it is of no kind that skillc knows", advice)

    def _dialect_by_key(self, path: str) -> str:
        keys: Container[str] = ()
        with suppress(SkillcError):  # if it is named, reading it reports the fault
            keys, _ = read_parts(self.files.read_text(path), path, "lines")
        return next((name for key, name in imports().by_key.items() if key in keys), "")

    def _rule_problem(self, spot: Spot, name: str) -> tuple[str, str, str] | None:
        place = spot.place
        if spot.path == spot.base and place.name:
            return self._scope_problem(spot)
        if name.endswith(place.unread):
            return NOT_CARRIED, "skillc reads only Markdown there", "write it as Markdown"
        if not spot.path.endswith(place.endings):
            reason = f"its tool reads only {quoted(place.endings)} files there"
            return IGNORED, reason, "if it is meant as a rule, name it on the command line"
        if not place.nested and paths.parent(spot.path) != spot.base:
            return IGNORED, "its tool reads no subfolder there", f"move it up into {spot.base}"
        if ".local." in name:
            return NOT_CARRIED, "its name says that it is one person's", "rename it to share it"
        return self._scope_problem(spot)

    def _scope_problem(self, spot: Spot) -> tuple[str, str, str] | None:
        if spot.is_ours or paths.is_absolute(spot.path):
            return None
        folder = spot.base.removesuffix(f"/{spot.place.path}")
        return NOT_CARRIED, f"it is only for {folder}", "list that folder under `packages`"
