"""The fixes that are certain: which finding gets which, and which files may get none."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from skillc import lazy, paths
from skillc.authoring import text_fixes
from skillc.diagnostics import Diagnostic, SkillcError
from skillc.engine.compile import Compilation
from skillc.engine.project import AuthoredFiles
from skillc.filenames import STATE_FOLDER
from skillc.fs.decoding import decode_as_is
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.fs.fixing_overlay import FixingOverlay
from skillc.ir import SKILL_FILE

_GENERATED = lazy.pattern(
    rb"(?im)^\W*?(?:#|<!--|//).*(?:generated (?:by|from)|auto-?generated|do not edit)"
)
_HEAD = 3000  # bytes, within which a file says that it is generated


# By a finding's code and cause: the edit, and what it did.
_TEXT_FIXES: dict[tuple[str, str], tuple[Callable[[str, str], str], str]] = {
    ("never-loads", "bom"): (text_fixes.without_bom, "removed the byte order mark"),
    ("never-loads", "text-above"): (
        text_fixes.frontmatter_first,
        "removed the blank lines above the frontmatter",
    ),
    ("never-loads", "bad-yaml"): (
        text_fixes.sentences_quoted,
        "put quotes round the values that YAML refuses",
    ),
    ("never-loads", "hint-as-list"): (text_fixes.hint_quoted, "put quotes round `argument-hint`"),
    ("never-loads", "no-name"): (text_fixes.name_added, "added its folder's name"),
    ("activation-key", "spelling"): (text_fixes.keys_respelled, "respelled a key"),
    ("yaml-syntax", ""): (text_fixes.plain_colons, "put a plain `: ` after a key"),
    ("hidden-unicode", ""): (text_fixes.strays_removed, "removed stray zero-width spaces"),
}


class Fix(NamedTuple):
    path: str
    code: str
    what: str


class Fixes:
    """They are made in an overlay. Nothing is written."""

    def __init__(self, files: Files) -> None:
        self.overlay = FixingOverlay(files)
        self.made: list[Fix] = []

    def attempt(self, finding: Diagnostic, compilation: Compilation) -> bool:
        """Whether each file that it stands for is fixed."""
        results = [self._attempt(one, compilation) for one in finding.singly]
        return all(results)

    def _attempt(self, finding: Diagnostic, compilation: Compilation) -> bool:
        how = self._how(finding)
        if not how or not finding.span:
            return False
        with suppress(SkillcError):  # it is too large, or no text
            kind, path = self.overlay.probe(finding.span.path)
            if kind != "file" or not self._is_the_users(path, compilation):
                return False
            if finding.code == "hidden-unicode" and _may_be_data(path, compilation):
                return False
            if finding.cause == "no-name" and _folder_name(path) != _folder_name(finding.span.path):
                return False  # through a link it has a second name, and either may be meant
            change, what = how
            fix = Fix(path, finding.code, what)
            if fix not in self.made and change(path):
                self.made.append(fix)
            return fix in self.made
        return False

    def _how(self, finding: Diagnostic) -> tuple[Callable[[str], bool], str] | None:
        if finding.code == "not-executable":
            return self._make_executable, "made it executable"
        kind = (finding.code, finding.cause)
        if kind == ("never-loads", "lower-case"):
            return self._capitalize, f"renamed it `{SKILL_FILE}`"
        if kind in _TEXT_FIXES:
            edit, what = _TEXT_FIXES[kind]
            return partial(self._edit, edit), what
        return None

    def _is_the_users(self, path: str, compilation: Compilation) -> bool:
        """Not a library's copy, a submodule's file or any generator's output."""
        if paths.is_outside(path) or paths.is_within(path, STATE_FOLDER):
            return False
        if any(map(self.overlay.repositories.has_git, paths.parents(path))):
            return False
        if AuthoredFiles(compilation.project, compilation.records).is_output(path):
            return False
        return not _GENERATED.search(self.overlay.read_bytes(path), 0, _HEAD)

    def _edit(self, edit: Callable[[str, str], str], path: str) -> bool:
        if not path.lower().endswith((".md", ".mdc")):
            return False
        text = decode_as_is(self.overlay.read_bytes(path), path)
        if (new := edit(text, path)) != text:
            self.overlay.write(path, new.encode())
        return new != text

    def _make_executable(self, path: str) -> bool:
        repository = self.overlay.repositories.of(path)
        if repository and not repository.has_modes and repository.mode(path):
            return False  # git's index decides, and that is the user's to change
        self.overlay.make_executable(path)
        return True

    def _capitalize(self, path: str) -> bool:
        """Unless it may be a page about skills, or something else leads to it by this name."""
        files, folder, name = self.overlay, paths.parent(path), paths.base(path)
        listing = files.listing(folder)
        if [one for one in listing if one.lower() == SKILL_FILE.lower()] != [name]:
            return False
        if not text_fixes.is_described(files.read_text(path)) or "link" in listing.values():
            return False
        pages = [f"{folder}/{one}" for one in listing if one.endswith(".md")]
        if any(name.encode() in files.read_bytes(page) for page in pages):
            return False
        repository = files.repositories.of(path)
        if repository and repository.holding({f"{paths.base(folder)}/{name}"}):
            return False
        files.change_case(path, f"{folder}/{SKILL_FILE}")
        return True


def _may_be_data(path: str, compilation: Compilation) -> bool:
    """Of a skill's other files, one that its text does not name may be a test's exact input."""
    for source in compilation.scan.sources.values():
        origin = source.origin
        if (
            origin.folder is not None
            and path != origin.path
            and paths.is_within(path, origin.folder)
        ):
            return paths.base(path).encode() not in compilation.files.read_bytes(origin.path)
    return False


def _folder_name(path: str) -> str:
    return paths.base(paths.parent(path))


def count_fixable(compilation: Compilation | None, findings: list[Diagnostic]) -> int:
    if not compilation:
        return 0
    fixes = Fixes(Disk(compilation.files.root, compilation.files.log))
    return sum(fixes.attempt(finding, compilation) for finding in findings)
