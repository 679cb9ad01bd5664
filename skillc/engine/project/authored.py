"""A project's files as people wrote them, with all of skillc's own writing taken out."""

from contextlib import suppress

from skillc import limits, paths
from skillc.backends import blocks, settings
from skillc.diagnostics import SkillcError
from skillc.engine.project.handover import is_handed_over
from skillc.engine.project.loading import Project
from skillc.engine.project.record import Records, whole_files
from skillc.fs.decoding import decode_as_is
from skillc.fs.files import Files, Hashed, Probe
from skillc.ir import SKILL_FILE

_TEXT_ENDINGS = (".md", ".mdc")


class AuthoredFiles(Files):
    def __init__(self, project: Project, records: Records) -> None:
        base = project.files
        super().__init__(base.root, base.log)
        self.base, self.project, self.records = base, project, records
        self.private, self.is_committed = base.private, base.is_committed
        self.repositories = base.repositories
        self.listed: dict[str, set[str]] = {}  # by folder: all the names that it had
        self._settings: dict[tuple[str, bytes], bytes | None] = {}  # as they were before any entry
        self.spared: dict[str, str] = {}  # with the rule that ignores each

    def spare(self, sources: list[str]) -> None:
        """A source that git ignores as a whole is built all the same."""
        there = [one for one in sources if self.probe(one) == ("folder", one)]
        self.spared = {} if self.is_committed else self.repositories.ignored(there)

    def is_output(self, path: str) -> bool:
        """What this checkout wrote on another branch may be a person's file on this one."""
        lines = whole_files(self.records.lines_for(path))
        if not lines or is_handed_over(self.project, lines[0]):
            return False
        return not (self.records.was_given_up(path) and self.repositories.tracks(path))

    def probe(self, path: str) -> Probe:
        found = self.base.probe(path)
        if found.kind == "file" and (
            self._is_all_ours(found.real) or self._is_only_block(found.real)
        ):
            return Probe("", found.real)
        return found

    def _is_all_ours(self, path: str) -> bool:
        return self.is_output(path) or self._is_only_entries(path)

    def _is_only_entries(self, path: str) -> bool:
        if path.endswith(_TEXT_ENDINGS) or not self.records.has_entries_in(path):
            return False
        data = self.base.read(path, limits.SOURCE_BYTES)
        return bool(data and self._persons_settings(data, path) is None)

    def _is_only_block(self, path: str) -> bool:
        if paths.is_outside(path) or not path.endswith(_TEXT_ENDINGS):
            return False
        data = self.base.read(path, limits.SOURCE_BYTES) or b""
        return bool(data.strip()) and not blocks.persons_text(data)

    def listing(self, folder: str) -> dict[str, str]:
        """A generated skill's folder is left out whole."""
        kept, listing = {}, self.base.listing(folder)
        self.listed[folder] = set(listing)
        for name, kind in listing.items():
            path = f"{folder}/{name}" if folder else name
            main = f"{path}/{SKILL_FILE}" if kind == "folder" else path
            if kind == "link" or not self._is_all_ours(main):
                kept[name] = kind
        return kept

    def read(self, path: str, most: int) -> bytes | None:
        data = self.base.read(path, most)
        with suppress(SkillcError):  # a build reports a broken block or broken settings
            if data and b"<!-- skillc:" in data and (block := blocks.find(data, path)):
                return blocks.with_sections(data, block, {})
            if data and not path.endswith(_TEXT_ENDINGS):
                return self._persons_settings(data, path) or b""
        return data

    def _persons_settings(self, data: bytes, path: str) -> bytes | None:
        """None for a file that was made for skillc's entries, and has nothing else."""
        if (path, data) not in self._settings:
            self._settings[path, data] = data
            with suppress(SkillcError):
                left = self._without_keys(data, path)
                self._settings[path, data] = self._without_entries(left, path)
        return self._settings[path, data]

    def _without_entries(self, data: bytes, path: str) -> bytes | None:
        if not self.records.has_entries_in(path):
            return data
        from skillc.engine.project.owned_entries import recorded_entries, without_entries

        recorded = recorded_entries(self.records, self.base, path)
        text = without_entries(decode_as_is(data, path), path, recorded)
        return None if text is None else text.encode()

    def _without_keys(self, data: bytes, path: str) -> bytes:
        for entry in reversed(self.records.keys_in(path)):
            tool = self.project.registry.find(entry.tool)
            if tool and (setting := tool.project.setting):
                text, key, default = decode_as_is(data, path), setting.key, setting.default
                text = settings.without_entry(text, path, key, entry.value, default, entry.how)
                data = text.encode()
        return data

    def hash(self, path: str) -> Hashed:
        return self.base.hash(path)

    def digest(self, path: str) -> str:
        return self.base.digest(path)

    def full(self, path: str) -> str:
        return self.base.full(path)

    def ignored(self, asked: list[str]) -> set[str]:
        spared = tuple(f"{source}/" for source in self.spared)
        return self.base.ignored([path for path in asked if not f"{path}/".startswith(spared)])

    def search(self, names: list[str], untracked: bool) -> list[str]:
        return self.base.search(names, untracked)
