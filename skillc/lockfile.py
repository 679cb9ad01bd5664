"""`skillc.lock`, and the digests in it.

A lock must stay valid in every later release, so a digest knows nothing of skills. It is the
SHA-256 of `PATH NUL HASH LF` for each file in and below the listed paths, sorted as UTF-8, where
HASH is the hexadecimal SHA-256 of the bytes that git stores: for a symbolic link, its target.
Executable bits are listed beside it, since Windows has none to compare.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable
from hashlib import sha256
from typing import Annotated, NamedTuple

from msgspec import DecodeError, Meta, Struct, field, json

from skillc import paths
from skillc.config import Config, LibrarySource
from skillc.diagnostics import Diagnostic, SkillcError, Span, error
from skillc.filenames import LIBRARIES
from skillc.fs.digests import chunks_of
from skillc.fs.files import Files
from skillc.ir import Record, Texts
from skillc.names import ascii_part, slug

LOCK_FILE = "skillc.lock"
FORMAT = 2  # a lock with nothing but skills that run no hooks is still written as 1
LIBRARY_SCRIPTS = ".agents/libraries"
# Left by git, Finder and Python. They are neither fetched nor counted.
UNCOUNTED = frozenset((".git", ".ds_store", "__pycache__"))
# A password may hold a `/`, which is told from a path by the port that would precede it.
_URL = re.compile(r"([A-Za-z][\w+.-]*://)(?:([^/]*|[^/:\[]*:(?!\d*/)[^@]*)@)?([^?#]*).*", re.DOTALL)

LibraryKey = tuple[str, str, int]  # its address, its path and its `repeat`


class PinnedSkill(Record, frozen=True, kw_only=True):
    """Or a subagent, server or hook, under a key such as `mcp:tracker`."""

    source: str  # its folder or file, from the top of the repository
    root: str = ""  # of its project or plugin, where its commands' paths start
    form: str = ""  # in a plugin, the layout and the part, such as `claude/commands`
    runs: Texts = ()  # the commands and scripts that the project has consented to
    version: str = ""
    required: bool = False  # nobody asked for it, but another skill needs it
    requires: Texts = ()
    permissions: Texts = ()
    also: Texts = ()  # what it includes or links to, outside `source`
    executable: Texts = ()
    digest: str

    @property
    def covered(self) -> Texts:
        return (self.source, *self.also)


class Pin(Record, frozen=True, kw_only=True):
    git: str
    ref: str = ""
    path: str = ""
    repeat: int = 0  # tells versions of one library apart
    asked: Texts = ()
    renames: dict[str, str] = field(default_factory=dict, name="as")
    commit: Annotated[str, Meta(pattern=r"^(?:[0-9a-f]{40}|[0-9a-f]{64})\Z")]
    skills: dict[str, PinnedSkill]

    @property
    def key(self) -> LibraryKey:
        return self.git, self.path, self.repeat

    @property
    def wanted(self) -> Texts:
        """What is asked for, under the project's names."""
        return under_new_names(self.asked, self.renames)

    @property
    def covered(self) -> set[str]:
        """The files and folders that its digests cover."""
        return {path for skill in self.skills.values() for path in skill.covered}

    @property
    def needs(self) -> dict[str, Texts]:
        return {name: skill.requires for name, skill in self.skills.items()}

    @property
    def folder(self) -> str:
        """Of the fetched copy. A skill at the top of a repository takes its name from it."""
        return f"{LIBRARIES}/{self._unique}/{repository_name(self.git)}"

    @property
    def label(self) -> str:
        """The folder for the copies of its scripts."""
        return f"{repository_name(self.git)}-{self._unique[:6]}"

    @property
    def _unique(self) -> str:
        parts = self.key if self.repeat else self.key[:2]
        return sha256("\0".join(map(str, parts)).encode()).hexdigest()[:10]

    @property
    def format(self) -> int:
        is_new = (":" in key or one.form or one.runs for key, one in self.skills.items())
        return 2 if self.renames or self.repeat or any(is_new) else 1

    @property
    def takes_only_skills(self) -> bool:
        """No plugin's command, and no other kind of item unless a skill requires it."""
        asked = {key: one for key, one in self.skills.items() if not one.required}
        return not any(":" in key or one.form for key, one in asked.items())

    def answers(self, library: LibrarySource) -> bool:
        is_same = self.ref == library.ref and self.renames == library.renames
        return is_same and set(self.asked) == set(library.skills)


class Versioned(Struct):
    version: int


class _Lock(Versioned):
    libraries: list[Pin]


def without_credentials(url: str) -> str:
    """The account that ssh logs in to is no secret; anywhere else, a user name may be a token."""
    found = _URL.fullmatch(url)
    if not found or found[1] == "file://":
        return url
    scheme, login, rest = found.groups(default="")
    user = login.partition(":")[0]
    if user and "ssh" in scheme.lower():
        return f"{scheme}{user}@{rest}"
    return scheme + rest


def repository_name(url: str) -> str:
    last = re.split(r"[/:\\]", re.sub(r"[/\\]*(?:\.git)?[/\\]*$", "", url))[-1]
    return ascii_part(last) or "library"


def library_key(library: LibrarySource) -> LibraryKey:
    path = paths.normal("", library.path.replace("\\", "/"))
    return without_credentials(library.git), path, library.repeat


def under_new_names(words: Texts, renames: dict[str, str]) -> Texts:
    """`skills` has the library's names, and `as` gives the project's."""
    if not renames:
        return words
    by_name = {slug(old): new for old, new in renames.items() if "/" not in old}
    found = []
    for word in words:
        is_name = not any(sign in word for sign in "*?[:/")
        found.append(by_name.get(slug(word), word) if is_name else renames.get(word, word))
    return tuple(found)


def about_entry(config: Config, number: int, code: str, message: str, advice: str) -> Diagnostic:
    """An error that points at an entry of `libraries`, and quotes no password."""
    url, span = config.libraries[number].git, config.origin.span(f"libraries.{number}.git")
    quotable = all(one.git == without_credentials(one.git) for one in config.libraries)
    message = message.replace("{}", without_credentials(url), 1)
    return Diagnostic("error", code, message, span, advice, quotable=quotable)


def check_distinct(config: Config) -> None:
    keys = [library_key(library) for library in config.libraries]
    for number, key in enumerate(keys):
        if key in keys[:number]:
            message, advice = "{} is listed twice with one `path` and `ref`", "join the two entries"
            raise SkillcError(about_entry(config, number, "bad-config", message, advice))


def read_lock(files: Files) -> dict[LibraryKey, Pin]:
    kind, real = files.probe(LOCK_FILE)
    if not kind:
        return {}
    if paths.is_outside(real):
        raise _damaged("it is a link that leads out of the project")
    text = files.read_text(real)
    if re.search("^<{7} ", text, re.MULTILINE):
        raise _damaged("it has a merge conflict")
    try:
        if (version := json.decode(text, type=Versioned).version) > FORMAT:
            message = f"{LOCK_FILE} has format {version}, and this skillc reads up to {FORMAT}"
            raise SkillcError(error("bad-lock", message, Span(LOCK_FILE), "upgrade skillc"))
        pins = json.decode(text, type=_Lock).libraries
    except (DecodeError, RecursionError) as problem:
        raise _damaged(str(problem)) from None
    for pin in pins:
        for skill in pin.skills.values():
            _check_paths(skill)
    return {pin.key: pin for pin in pins}


def _check_paths(skill: PinnedSkill) -> None:
    for path in (*skill.covered, skill.root):
        if path != paths.normal("", path) or paths.is_outside(path) or "\0" in path:
            raise _damaged(f"the path {path!a} is not inside its library")


def _damaged(cause: str) -> SkillcError:
    advice = "restore it from git, or delete it and run `skillc update`"
    return SkillcError(
        error("bad-lock", f"{LOCK_FILE} is damaged: {cause}", Span(LOCK_FILE), advice)
    )


def encode_lock(pins: Iterable[Pin]) -> bytes:
    libraries = list(pins)
    version = max((pin.format for pin in libraries), default=1)
    return json.format(json.encode(_Lock(version, libraries)), indent=2) + b"\n"


class Blob(NamedTuple):
    sha256: str
    executable: bool = False


class Contents:
    """The files of a library, by their path in it."""

    def __init__(self, blobs: dict[str, Blob]) -> None:
        self.blobs = blobs
        self._sorted = sorted(blobs)

    def below(self, covered: Iterable[str]) -> list[str]:
        found = set[str]()
        for path in covered:
            if not path:
                return self._sorted
            if path in self.blobs:
                found.add(path)
            first = bisect_left(self._sorted, f"{path}/")
            last = bisect_left(self._sorted, f"{path}0")  # `0` is the character after `/`
            found.update(self._sorted[first:last])
        return sorted(found)

    def digest(self, covered: Iterable[str]) -> str:
        lines = "".join(f"{path}\0{self.blobs[path].sha256}\n" for path in self.below(covered))
        return "sha256:" + sha256(lines.encode(errors="surrogateescape")).hexdigest()

    def executable(self, covered: Iterable[str]) -> Texts:
        return tuple(path for path in self.below(covered) if self.blobs[path].executable)

    def of(self, pin: Pin) -> list[str]:
        return self.below(pin.covered)

    def differing(self, pin: Pin) -> list[str]:
        """The skills that are not as they were pinned."""
        return [
            name
            for name, skill in pin.skills.items()
            if self.digest(skill.covered) != skill.digest
            or (os.name != "nt" and self.executable(skill.covered) != skill.executable)
        ]


def contents_of(files: Files, folder: str) -> Contents:
    """Links are read, and never followed."""
    blobs, waiting = {}, [""]
    while waiting:
        inner = waiting.pop()
        for name, kind in files.listing(paths.join(folder, inner)).items():
            path = paths.join(inner, name)
            if name.lower() in UNCOUNTED:
                continue
            if kind == "folder":
                waiting.append(path)
            else:
                blobs[path] = blob_of(files, f"{folder}/{path}", kind)
    return Contents(blobs)


def blob_of(files: Files, path: str, kind: str = "file") -> Blob:
    if kind == "link":
        return Blob(sha256(os.fsencode(os.readlink(files.full(path)))).hexdigest())
    _, executable, data = files.hash(path)
    found = sha256()
    for chunk in [data] if data else chunks_of(files.full(path)):
        found.update(chunk)
    return Blob(found.hexdigest(), executable)
