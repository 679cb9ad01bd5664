"""People's native files, with what the last build learnt of their skills. No body is kept."""

from collections.abc import Iterable

from skillc import paths
from skillc.backends.registry import Registry
from skillc.backends.tools import Tool
from skillc.engine.cache.memo import Memo, Table, Task
from skillc.engine.project import AuthoredFiles
from skillc.engine.scan.recognise import UNWRITABLE
from skillc.filenames import LITTER
from skillc.fs.files import Probe
from skillc.ir import SKILL_FILE
from skillc.view.reading import Content, abridged, read_skill
from skillc.view.tree import MANY_SKILLS, NativeTree

NATIVE_SKILLS = Table[Content]("native skills", Content, MANY_SKILLS, reads_files=True)
LONE_SKILLS = Table[bool]("lone skills", bool, MANY_SKILLS, reads_files=True)


class RememberedTree(NativeTree):
    def __init__(
        self,
        files: AuthoredFiles,
        registry: Registry,
        tools: Iterable[Tool],
        folders: Iterable[str],
        memo: Memo,
    ) -> None:
        super().__init__(files, registry, tools, folders, shared_only=True)
        self._authored, self._memo = files, memo
        self._lone: set[str] = set()  # folders in which a search would find only their own skill

    def read_skills(self, reals: list[str]) -> list[Content | None]:
        def read(real: str) -> Content:
            return abridged(read_skill(self.files.read_bytes(real), real))

        results = self._memo.map(NATIVE_SKILLS, [Task(real, "", real) for real in reals], read)
        return [one if isinstance(one, Content) else None for one in results]

    def entries_to_search(self, folder: str, is_top: bool) -> list[tuple[str, Probe]]:
        if folder in self._lone and not is_top:
            return [(SKILL_FILE, Probe("file", f"{folder}/{SKILL_FILE}"))]
        # The cache cannot hold such a name, and the scanner reports it.
        entries = [
            one for one in self.entries(folder) if not UNWRITABLE.search(one[0] + one[1].real)
        ]
        if is_top and not self.has_links_as_text:
            own = [real for name, (kind, real) in entries if kind == "folder"]
            own = [real for real in own if paths.parent(real) == folder]
            verdicts = self._memo.map(
                LONE_SKILLS, [Task(one, "", one) for one in own], self._is_lone
            )
            for real, verdict in zip(own, verdicts, strict=True):
                if verdict is True and not self._authored.is_output(f"{real}/{SKILL_FILE}"):
                    self._lone.add(real)
        return entries

    def _is_lone(self, top: str) -> bool:
        """Whether it has a skill's file, and neither another of that name nor a link."""
        mains, pending = [], [top]
        while pending:
            folder = pending.pop()
            for name, kind in self._authored.base.listing(folder).items():
                if kind == "link" or UNWRITABLE.search(name):
                    return False
                if kind == "folder" and name.lower() not in LITTER:
                    pending.append(f"{folder}/{name}")
                elif kind == "file" and name.lower() == SKILL_FILE.lower():
                    mains.append(f"{folder}/{name}")
        return mains == [f"{top}/{SKILL_FILE}"]
