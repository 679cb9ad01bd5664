"""The user's own git, with their credentials and mirrors. It fetches, and never checks out.

Without a working tree no hook, filter, attribute or submodule of a library has any effect.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from skillc import git
from skillc.config import LibrarySource
from skillc.diagnostics import SkillcError, error, suggest
from skillc.libraries import addresses
from skillc.lockfile import without_credentials

_COMMIT = re.compile(r"[0-9a-f]{4,64}")


def _run(folder: str, *arguments: str) -> tuple[str | None, str]:
    """Standard output, or None if git failed, and standard error."""
    with git.start(folder, *arguments) as process:
        out, stderr = (data.decode(errors="replace").strip() for data in process.communicate())
    return None if process.returncode else out, stderr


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


class RemoteRepository:
    """A scratch repository, for one commit of one library."""

    def __init__(self, library: LibrarySource, root: str, folder: str) -> None:
        addresses.check(library)
        self.folder = folder
        self.shown, self.address = without_credentials(library.git), _address(library.git, root)

    def fetch(self, ref: str, commit: str = "") -> str:
        """The commit that a ref names, or else exactly `commit`."""
        self._create()
        refs = self._refs()
        spellings = (f"refs/tags/{ref}", f"refs/heads/{ref}", f"refs/{ref}", ref or "HEAD")
        name = commit or next((name for name in spellings if name in refs), ref.lower())
        if not refs or (name not in refs and not _COMMIT.fullmatch(name)):
            raise self._no_ref(ref or commit, refs)
        if len(next(iter(refs.values()))) == 64:
            shutil.rmtree(self.folder)
            self._create("--object-format=sha256")
        fetch = ("--git-dir=.", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
        wanted = f"{name}:refs/wanted"
        if _run(self.folder, *fetch, "--depth=1", "--", self.address, wanted)[0] is None:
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

    def _create(self, *options: str) -> None:
        os.makedirs(self.folder)
        self._checked("init", "--bare", "--quiet", "--template=", *options)

    def _refs(self) -> dict[str, str]:
        listing = self._checked("--git-dir=.", "ls-remote", "--", self.address)
        return {name: found for found, name in re.findall(r"^(\w+)\t(.+)$", listing, re.MULTILINE)}

    def _checked(self, *arguments: str) -> str:
        out, stderr = _run(self.folder, *arguments)
        if out is None:
            raise self.failed(stderr)
        return out

    def failed(self, stderr: str) -> SkillcError:
        if self.address != without_credentials(self.address):
            login = re.findall(r"://(.*)@", self.address)
            secrets = [*login, *":".join(login).split(":"), *self.address.split("?", 1)[1:]]
            for secret in filter(None, secrets):
                stderr = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", stderr)
        lines = [without_credentials(word) for word in re.split(r"([\s'\"])", stderr)]
        notes = [f"git: {line}" for line in "".join(lines).splitlines() if line.strip()][:3]
        advice = (
            "give a whole repository that `git ls-remote` can reach, and any `--ref` or `--path` "
            "apart; a folder starts `./`"
        )
        message = f"{self.shown} could not be fetched"
        return SkillcError(error("fetch-failed", message, None, advice, notes))

    def _no_ref(self, ref: str, refs: dict[str, str]) -> SkillcError:
        names = [re.sub(r"^refs/\w+/", "", name) for name in refs if not name.endswith("^{}")]
        what = f"branch, tag or commit `{ref}`" if ref else "default branch"
        advice = suggest(ref, names, "choose a `ref` that it has" if refs else "commit to it first")
        return SkillcError(error("missing-ref", f"{self.shown} has no {what}", None, advice))
