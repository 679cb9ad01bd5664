"""What never leaves the sources: what git ignores, credentials, and tools' litter.

A file that git tracks is shared already, and is never left out.
"""

import os
from collections.abc import Container, Iterator

from msgspec import Struct
from msgspec.structs import replace

from skillc import lazy, paths
from skillc.credentials import is_credential_name
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.engine.scan import ignore_files
from skillc.engine.scan.ignore_files import IgnoreFile
from skillc.filenames import LIBRARIES, LITTER, STATE_FOLDER
from skillc.fs.files import Files
from skillc.fs.repository import ANY_SKILLS_FILE, EXECUTABLE_MODE, IGNORE_FILE, Repository

_NEVER = (".git", STATE_FOLDER)
# Vim's swap file and Emacs's lock and auto-save hold unsaved text, and the user's and host's names.
_EDITORS_OWN = lazy.pattern(r"\..+\.sw[a-px]|\.#.+|#.+#")
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
SECRETS = "it may hold secrets"
VIRTUAL_ENVIRONMENT = "it is a virtual environment"


def is_litter(name: str) -> bool:
    return name.lower() in LITTER or (name[:1] in ".#" and bool(_EDITORS_OWN.fullmatch(name)))


def is_environment(listing: Container[str]) -> bool:
    return any(sign in listing for sign in _ENVIRONMENT_SIGNS)


class SourceRoot(Struct, frozen=True):
    path: str
    boundary: str = ""  # no link or include may leave this folder
    in_place: bool = False


class Rules(Struct, frozen=True, gc=False):
    """What decides about the names in one folder."""

    repository: Repository | None = None
    ignore_files: tuple[IgnoreFile, ...] = ()  # where there is no repository to ask
    source_root: str | None = None
    only_tracked: bool = False  # the folder itself would be left out, but for its tracked files
    all_tracked: bool = False  # as in a commit, and so in a fetched library


class Exclusions:
    def __init__(self, files: Files, roots: list[str], minds_ignores: bool = True) -> None:
        """`roots` are all the source folders of the project."""
        self.files, self.roots, self.minds_ignores = files, roots, minds_ignores
        self.ignored_roots: dict[str, str] = {}  # those that git ignores whole, with the rule
        self._inside: dict[str, tuple[Rules, list[str]]] = {}  # by folder, with what was read

    def inputs_of_roots(self) -> list[str]:
        """What the verdict on every source rests on. No single source lists these as its own."""
        start = len(self.files.log.touched)
        for root in self.roots:
            self.rules_in(root)
        for folder, (rules, _) in self._inside.items():
            self._inside[folder] = rules, []
        return self.files.log.touched[start:]

    def rules_in(self, folder: str) -> Rules:
        touched = self.files.log.touched
        if folder in self._inside:
            rules, inputs = self._inside[folder]
            touched += inputs
            return rules
        start = len(touched)
        if paths.is_within(folder, LIBRARIES):  # its ignore files decide nothing
            rules = Rules(all_tracked=True)
        elif folder:
            names = (".git", IGNORE_FILE)
            there = [name for name in names if self.files.probe(f"{folder}/{name}").kind]
            rules = self.entering(self.rules_in(paths.parent(folder)), folder, there)
        else:
            rules = self._at_project_root()
        self._inside[folder] = rules, touched[start:]
        return rules

    def _at_project_root(self) -> Rules:
        if self.files.is_committed:
            return Rules(all_tracked=True)
        repositories = self.files.repositories
        upwards = repositories.folders_upwards("")
        if not repositories.has_git(upwards[-1]):
            return Rules()
        for folder in upwards:
            self.files.log.depend_on(self.files.root, paths.join(folder, IGNORE_FILE))
        if repository := repositories.around(""):
            return Rules(repository)
        if repository := repositories.at(upwards[-1]):
            return Rules(ignore_files=self._other_rules(repository, upwards, ANY_SKILLS_FILE))
        return Rules(ignore_files=self._read([(paths.join(f, IGNORE_FILE), f) for f in upwards]))

    def entering(self, outer: Rules, folder: str, listing: Container[str]) -> Rules:
        """The rules inside a folder, given those around it."""
        if outer.all_tracked or not folder:  # the project's own are known already
            return outer
        rules = outer
        if ".git" in listing and (repository := self.files.repositories.at(folder)):
            # Git refuses a question about the folders around a repository.
            rules = Rules(repository, source_root=None if outer.source_root is None else folder)
            if outer.repository and outer.repository.is_ignored(folder):
                self.ignored_roots[folder] = outer.repository.ignore_rule(folder)
        elif is_environment(listing) or is_litter(paths.base(folder)):
            rules = replace(rules, only_tracked=True)
        if folder in self.roots:
            rules = self._at_source_root(rules, folder)
        if IGNORE_FILE in listing:
            path = f"{folder}/{IGNORE_FILE}"
            self.files.log.depend_on(self.files.root, path)
            if not rules.repository and (rules.source_root or rules.ignore_files):
                spared = f"{folder}/{ANY_SKILLS_FILE}" if folder in self.ignored_roots else ""
                own = self._read([(path, folder)], spared)
                rules = replace(rules, ignore_files=(*rules.ignore_files, *own))
        return rules

    def _at_source_root(self, rules: Rules, root: str) -> Rules:
        """Sources that git ignores as a whole still build. Its other rules hold inside them."""
        repository, probe = rules.repository, f"{root}/{ANY_SKILLS_FILE}"
        rule = repository.ignore_rule(probe) if repository else ""
        if not repository or not rule or self._shares_anything(repository, root):
            return replace(rules, source_root=root, only_tracked=False)
        self.ignored_roots[root] = rule
        upwards = self.files.repositories.folders_upwards(root)[1:]
        return Rules(ignore_files=self._other_rules(repository, upwards, probe), source_root=root)

    def _other_rules(
        self, repository: Repository, upwards: list[str], spared: str
    ) -> tuple[IgnoreFile, ...]:
        """Those that hold in these folders, but for any that ignores the path `spared`."""
        places = [(paths.join(folder, IGNORE_FILE), folder) for folder in upwards]
        places += [(path, repository.top) for path in reversed(repository.exclude_files)]
        return self._read(places, spared)

    def _shares_anything(self, repository: Repository, root: str) -> bool:
        """A `.gitkeep` or a README is no source."""
        names = [name for name in self.files.listing(root) if name[0] != "."]
        inner = [f"{root}/{name}" for name in names if not name.lower().startswith("readme")]
        repository.ask(inner)
        return not all(map(repository.is_ignored, inner))

    def _read(self, places: list[tuple[str, str]], spared: str = "") -> tuple[IgnoreFile, ...]:
        """`places` are ignore files, each with the folder that it speaks of, innermost first."""
        found = []
        for path, folder in reversed(places):
            kind, real = self.files.probe(path)
            # Git follows no link to a `.gitignore` either.
            if kind == "file" and (real == path or not path.endswith(f"/{IGNORE_FILE}")):
                prefix = self._absolute(folder) + "/"
                local = spared and self._absolute(spared).removeprefix(prefix)
                spec = ignore_files.compiled(self.files.read_bytes(real), path, local)
                found.append(IgnoreFile(path, prefix, spec))
        return tuple(found)

    def _absolute(self, path: str) -> str:
        return paths.join(self.files.root.replace(os.sep, "/"), path)

    def reason(self, path: str, is_folder: bool, rules: Rules) -> str | None:
        """Why a path is left out, judging its last part. Empty where that goes without saying."""
        name = paths.base(path)
        if name.lower() in _NEVER:
            return ""
        if rules.all_tracked:
            return None
        if rules.only_tracked or is_litter(name):
            reason = ""
        elif not is_folder and is_credential_name(name):
            reason = SECRETS
        elif rule := self._ignore_rule(path, is_folder, rules):
            reason = f"git ignores it, by {rule}"
        else:
            return None
        return None if self.is_tracked(path, rules) else reason

    def _ignore_rule(self, path: str, is_folder: bool, rules: Rules) -> str:
        if path in self.roots or not self.minds_ignores:
            return ""
        if rules.repository:
            return rules.repository.ignore_rule(path)
        if rules.ignore_files:
            return ignore_files.excluding(rules.ignore_files, self._absolute(path), is_folder)
        return ""

    def is_tracked(self, path: str, rules: Rules) -> bool:
        return rules.all_tracked or bool(rules.repository and rules.repository.tracks(path))

    def is_executable(self, path: str, on_disk: bool, rules: Rules) -> bool:
        repository = rules.repository
        if repository and not repository.has_modes and (mode := repository.mode(path)):
            return mode == EXECUTABLE_MODE
        return on_disk

    def resolve(self, path: str, boundary: str, span: Span) -> tuple[str, str, str | None]:
        """What a link or an include leads to: its kind, its real path, and why it is left out."""
        kind, real = self.files.probe(path)
        if not paths.is_within(real, boundary):
            limit = "its library" if boundary else "the project"
            advice = "copy what it needs inside"
            raise SkillcError(error("unsafe-path", f"{path} leads out of {limit}", span, advice))
        return kind, real, self.reason_on_the_way(real, kind, boundary)

    def reason_on_the_way(self, real: str, kind: str, boundary: str) -> str | None:
        """Why a path, or a folder above it, is left out."""
        start = max([boundary, *(r for r in self.roots if paths.is_within(real, r))], key=len)
        steps = [step for step in (real, *paths.parents(real)) if len(step) > len(start)]
        for step in reversed(steps):
            is_folder = step != real or kind == "folder"
            reason = self.reason(step, is_folder, self.rules_in(paths.parent(step)))
            if reason is not None:
                return reason or f"it is in `{paths.base(step)}`"
        return None


def left_out(reasons: dict[str, str]) -> Iterator[Diagnostic]:
    """One warning for all the paths that have the same reason."""
    groups: dict[str, list[str]] = {}
    for path, reason in reasons.items():
        groups.setdefault(paths.readable(reason), []).append(paths.readable(path))
    for reason, (first, *others) in groups.items():
        notes = [f"nor is {path}" for path in others[:3]]
        notes += [f"nor are {len(others) - 3:,} more"] if others[3:] else []
        yield warning("left-out", f"{first} is not copied: {reason}", Span(first), "", notes)
