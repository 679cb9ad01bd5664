"""What skillc made of an output earlier, to tell a formatter's work from a person's."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress

from skillc.diagnostics import SkillcError
from skillc.engine.compile.compilation import Compilation
from skillc.engine.project.record import Records
from skillc.engine.request import Request
from skillc.formatting import Likeness, likeness
from skillc.fs.files import Files
from skillc.fs.repository import Repository
from skillc.fs.text_store import TextStore

Compile = Callable[[Files, Request, Records], Compilation]


class History(ExitStack):
    """This checkout knows what it wrote. For the rest, a commit's sources are compiled."""

    def __init__(self, files: Files, records: Records, compile: Compile) -> None:
        super().__init__()
        self._files, self._records, self._compile = files, records, compile
        self._store = TextStore(records.state)
        self._commits: dict[str, Compilation | None] = {}

    def likeness(
        self, data: bytes, path: str, digests: Iterable[str], section: str | None = None
    ) -> Likeness:
        """How near a file, or a section of it, is to what skillc wrote there."""
        for earlier in self._earlier(path, digests, section):
            found = likeness(data, earlier, path if section is None else "section.md")
            if found != "different":
                return found
        return "different"

    def _earlier(self, path: str, digests: Iterable[str], section: str | None) -> Iterator[bytes]:
        yield from filter(None, map(self._store.find, digests))
        repository = self._files.repositories.around("") if self._records.travels else None
        if not repository or not repository.tracks(path):
            return
        yield from self._built_at(repository, "HEAD", path, section)
        if commit := repository.last_commit(path):
            yield from self._built_at(repository, commit, path, section)

    def _built_at(
        self, repository: Repository, commit: str, path: str, section: str | None
    ) -> Iterator[bytes]:
        with suppress(SkillcError):
            compilation = self._compiled(repository, commit)
            if compilation and section is not None:
                for scope in compilation.scopes:
                    if text := scope.blocks.get(path, {}).get(section):
                        yield text.encode()
            elif compilation and (content := compilation.content_at(path)) is not None:
                yield content

    def _compiled(self, repository: Repository, commit: str) -> Compilation | None:
        from skillc.fs.git_tree import GitTree

        if commit not in self._commits:
            self._commits[commit] = None
            tree = self.enter_context(GitTree(repository, commit))
            self._commits[commit] = self._compile(tree, Request(diff=True), Records.committed(tree))
        return self._commits[commit]
