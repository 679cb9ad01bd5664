"""The user's own git, with their credentials and mirrors. It fetches, and never checks out.

Without a working tree no hook, filter, attribute or submodule of a library has any effect.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from skillc import git, paths
from skillc.config import LibrarySource
from skillc.diagnostics import SkillcError, error, suggest
from skillc.filenames import CONFIG_FILE
from skillc.fs.state import remove_tree
from skillc.ir import SKILL_FILE
from skillc.libraries import addresses
from skillc.lockfile import without_credentials

_COMMIT = re.compile(r"[0-9a-f]{4,64}")


def _run(folder: str, *arguments: str, **variables: str) -> tuple[str | None, str]:
    """Standard output, or None if git failed, and standard error."""
    with git.start(folder, *arguments, **variables) as process:
        out, stderr = (data.decode(errors="replace").strip() for data in process.communicate())
    return None if process.returncode else out, stderr


def _spellings(ref: str) -> tuple[str, ...]:
    return f"refs/tags/{ref}", f"refs/heads/{ref}", f"refs/{ref}", ref or "HEAD"


def _address(url: str, root: str) -> str:
    """A relative folder that a clone lacks is looked for beside the clone's origin."""
    place = addresses.located(url, root)
    if url.startswith("../") and not any(map(os.path.exists, (place, f"{place}.git"))):
        origin = _run(root, "config", "--get", "remote.origin.url")[0]
        if origin and not origin.startswith("."):
            inner = _run(root, "rev-parse", "--show-prefix")[0] or ""
            place = addresses.beside(origin, inner + url)
            addresses.check(LibrarySource(place))
    return place


def _rewriting_rules(root: str) -> dict[str, str]:
    """The project's `insteadOf` rules, for a scratch repository, which would not read them.

    They travel as variables, since a rule may hold a token and arguments are public.
    """
    listing = _run(root, "config", "-z", "--get-regexp", r"^url\..*\.insteadof$")[0] or ""
    given = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(given) if given.isdecimal() else 0
    variables = {}
    for number, rule in enumerate(listing.split("\0")[:-1], first):
        key, _, value = rule.partition("\n")
        variables[f"GIT_CONFIG_KEY_{number}"] = key
        variables[f"GIT_CONFIG_VALUE_{number}"] = value
        variables["GIT_CONFIG_COUNT"] = str(number + 1)
    return variables


class RemoteRepository:
    """A scratch repository, for one commit of one library."""

    def __init__(self, library: LibrarySource, root: str, folder: str) -> None:
        addresses.check(library)
        self.folder = folder
        self.shown = without_credentials(library.git)
        self.address = _address(library.git, root)
        self.rules = _rewriting_rules(root)

    def ref_at_start_of(self, path: str) -> str:
        """A branch may have slashes, so only the repository knows where its name ends."""
        self._create("sha1")
        refs = self._refs()
        for start in (path, *paths.parents(path)):
            if any(name in refs for name in _spellings(start)) and start:
                return start
        return path.partition("/")[0]

    def fetch(self, ref: str, commit: str = "") -> str:
        """The commit that a ref names, or else exactly `commit`."""
        self._create("sha1")
        refs = self._refs()
        name = commit or next((name for name in _spellings(ref) if name in refs), ref.lower())
        if not refs or (name not in refs and not _COMMIT.fullmatch(name)):
            raise self._no_ref(ref or commit, refs)
        if len(next(iter(refs.values()))) == 64:
            remove_tree(self.folder)
            self._create("sha256")
        fetch = ("--git-dir=.", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        wanted = f"{name}:refs/wanted"
        shallow = (*fetch, "--depth=1", "--", self.address, wanted)
        if _run(self.folder, *shallow, **self.rules)[0] is None:
            # An abbreviated commit, or a server that gives only whole branches.
            whole = ["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"]
            self._checked(*fetch, "--", self.address, *([wanted] if name in refs else whole))
        target = "refs/wanted" if name in refs else name
        found = _run(self.folder, "--git-dir=.", "rev-parse", "--verify", f"{target}^{{commit}}")[0]
        if not found and commit:
            message = f"{self.shown} no longer has the commit {commit[:12]}"
            advice = "restore it there, or run `skillc update` to pin another"
            raise SkillcError(error("missing-ref", message, None, advice))
        if not found:
            raise self._no_ref(ref, refs)
        return found

    @contextmanager
    def piped(self, *arguments: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The input and the output of a command."""
        with git.start(self.folder, "--git-dir=.", "--no-replace-objects", *arguments) as process:
            assert process.stdin and process.stdout and process.stderr
            yield process.stdin, process.stdout
            stderr = process.communicate()[1]
        if process.returncode:
            raise self.failed(stderr.decode(errors="replace"))

    def _create(self, hash_name: str) -> None:
        """The hash must be the library's, whatever the user's default is."""
        os.makedirs(self.folder)
        self._checked("init", "--bare", "--quiet", "--template=", GIT_DEFAULT_HASH=hash_name)

    def _refs(self) -> dict[str, str]:
        listing = self._checked("--git-dir=.", "ls-remote", "--", self.address)
        return {name: found for found, name in re.findall(r"^(\w+)\t(.+)$", listing, re.MULTILINE)}

    def _checked(self, *arguments: str, **variables: str) -> str:
        out, stderr = _run(self.folder, *arguments, **self.rules, **variables)
        if out is None:
            raise self.failed(stderr)
        return out

    def failed(self, stderr: str) -> SkillcError:
        """Quotes git, without any password or token of the address or of a rule."""
        for address in (self.address, *self.rules.values()):
            url = address.removeprefix("url.")  # a rule's key is `url.ADDRESS.insteadof`
            if url == without_credentials(url):
                continue
            login = re.findall(r"://(.*)@", address)
            secrets = [*login, *":".join(login).split(":"), *address.split("?", 1)[1:]]
            for secret in filter(None, secrets):
                stderr = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", stderr)
        lines = [without_credentials(word) for word in re.split(r"([\s'\"])", stderr)]
        notes = [f"git: {line}" for line in "".join(lines).splitlines() if line.strip()][:3]
        advice = (
            "give a whole repository that `git ls-remote` can reach, and any `--ref` or `--path` "
            "apart; a folder starts `./`"
        )
        if page := addresses.browser_page(self.shown):
            ref, _, path = page[3].strip("/").partition("/")
            entry = f"git: {page[1]}, ref: {ref}, path: {path.removesuffix(SKILL_FILE) or '.'}"
            advice = f"that is the address of a web page; in {CONFIG_FILE}, write `{{{entry}}}`"
        message = f"{self.shown} could not be fetched"
        return SkillcError(error("fetch-failed", message, None, advice, notes))

    def _no_ref(self, ref: str, refs: dict[str, str]) -> SkillcError:
        names = [re.sub(r"^refs/\w+/", "", name) for name in refs if not name.endswith("^{}")]
        what = f"branch, tag or commit `{ref}`" if ref else "default branch"
        advice = suggest(ref, names, "choose a `ref` that it has" if refs else "commit to it first")
        return SkillcError(error("missing-ref", f"{self.shown} has no {what}", None, advice))
