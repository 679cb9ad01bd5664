"""An overlay in which files, links and whole folders get another name, each in its own folder.

It is changed by the old paths, and read by the new ones. A folder is renamed and never copied, so
it keeps its permissions and all that it holds.
"""

from msgspec.structs import replace

from skillc import paths
from skillc.fs.files import Files, Hashed, Probe
from skillc.fs.overlay import Overlay
from skillc.fs.transaction import Change, Link, replacement


class RenamingOverlay(Overlay):
    def __init__(self, base: Files) -> None:
        super().__init__(base)
        self.renamed: dict[str, str] = {}  # the new path, by the old
        self.retargeted: dict[str, str] = {}  # what each link is to hold
        self.unlisted: set[str] = set()  # old paths that move along, and that no build may see
        self._originals: dict[str, str] = {}
        self._names: set[str] = set()  # the last parts of the old and new paths

    def rename(self, old: str, new: str, contents: list[str]) -> None:
        """`contents` are the files in it. Each link that leads there must be retargeted."""
        self.renamed[old], self._originals[new] = new, old
        self._names |= {paths.base(old), paths.base(new)}
        touched = [old, new, *contents, *map(self.new_path, contents)]
        self.changed |= {*touched, *paths.folders_above(touched)}

    def retarget(self, link: str, target: str) -> None:
        self.retargeted[link] = target
        self.changed |= {link, *paths.parents(link)}

    def new_path(self, path: str) -> str:
        return self._translated(path, self.renamed)

    def old_path(self, path: str) -> str:
        return self._translated(path, self._originals)

    def _translated(self, path: str, places: dict[str, str]) -> str:
        for place, other in places.items():
            if paths.is_within(path, place):
                return other + path.removeprefix(place)
        return path

    def probe(self, path: str) -> Probe:
        if not self._names.isdisjoint(path.split("/")):
            # A link on the way may lead to the folder in which the name changes.
            path = paths.join(self.probe(paths.parent(path)).real, paths.base(path))
            if self.new_path(path) != path:
                return Probe("", path)
        kind, real = super().probe(self.old_path(path))
        return Probe(kind, self.new_path(real))

    def listing(self, folder: str) -> dict[str, str]:
        kinds, old_folder = {}, self.old_path(folder)
        for name, kind in super().listing(old_folder).items():
            path = paths.join(old_folder, name)
            if path not in self.unlisted:
                kinds[paths.base(self.renamed.get(path, path))] = kind
        return dict(sorted(kinds.items()))

    def full(self, path: str) -> str:
        return super().full(self.old_path(path))

    def read(self, path: str, most: int) -> bytes | None:
        return super().read(self.old_path(path), most)

    def digest(self, path: str) -> str:
        return self.hash(path).digest

    def hash(self, path: str) -> Hashed:
        return super().hash(self.old_path(path))

    def search(self, names: list[str], untracked: bool) -> list[str]:
        return [self.new_path(path) for path in super().search(names, untracked)]

    def changes(self) -> list[Change]:
        changes = super().changes()
        for link, target in self.retargeted.items():
            changes.append(replace(replacement(self.root, link, b""), content=Link(target)))
        for old, new in self.renamed.items():
            changes.append(Change("rename", old, new_path=new))
        return changes
