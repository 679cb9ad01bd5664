"""Renaming a skill's folder or lone file, with the symbolic links that lead to it."""

import os
from collections.abc import Iterator

from skillc import paths
from skillc.authoring.mentions import NewPaths
from skillc.authoring.native_names import name_prefix
from skillc.authoring.sharing import sharing_changes
from skillc.diagnostics import SkillcError, Span, error
from skillc.engine.scan import Source
from skillc.filenames import LITTER
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files
from skillc.fs.renaming_overlay import RenamingOverlay
from skillc.fs.repository import IGNORE_FILE, LINK_MODE
from skillc.ir import Outline
from skillc.names import slug
from skillc.view.model import Item


def refusal(name: str, reason: str, advice: str, span: Span | None = None) -> SkillcError:
    message = f"`{name}` cannot be renamed: {reason}"
    return SkillcError(error("cannot-rename", message, span, advice))


def walk(files: Files, folder: str, skipped: frozenset[str] = frozenset()) -> dict[str, bool]:
    """Each file and link below a folder, ignored or not, and whether it is a link."""
    found, due = {}, [folder]
    while due:
        current = due.pop()
        if not os.access(files.full(current), os.R_OK | os.X_OK):
            continue
        with os.scandir(files.full(current)) as entries:
            for entry in entries:
                path = paths.join(current, entry.name)
                if not entry.is_dir(follow_symlinks=False):
                    found[path] = entry.is_symlink()
                elif entry.name.lower() not in skipped:
                    due.append(path)
    return found


def renamed_file(path: str, name: str) -> str:
    """It keeps its whole ending, such as `.instructions.md`."""
    return paths.join(paths.parent(path), name + _ending(path))


def _ending(path: str) -> str:
    known = {ending for place in imports().places.values() for ending in place.endings}
    fitting = [ending for ending in known if path.endswith(ending)]
    return max([os.path.splitext(path)[1], *fitting], key=len)


def _stem(path: str) -> str:
    return paths.base(path).removesuffix(_ending(path))


class Move:
    """Plans it in `overlay`, or raises."""

    def __init__(self, overlay: RenamingOverlay, old: str, new: str) -> None:
        self.overlay, self.files, self.old, self.new = overlay, overlay.base, old, new
        self.project_files = walk(self.files, "", LITTER)

    def rename_source(self, skill: Outline, source: Source) -> None:
        origin = source.origin
        stem = paths.base(origin.folder) if origin.folder else _stem(origin.path)
        is_namesake = slug(stem) == self.old
        if source.dialect:
            return  # a rule or command in place, which `rename_native` knows by its tool's name
        if source.linked and not is_namesake:
            return  # only the link has the skill's name
        if origin.folder and (is_namesake or len(source.skills) == 1):
            self._rename(origin.folder, paths.join(paths.parent(origin.folder), self.new))
        elif source.item_count == 1 and (is_namesake or "name" in skill.origin.marks):
            self._rename(origin.path, renamed_file(origin.path, self.new))

    def rename_native(self, item: Item) -> None:
        """A source in place, or a copy made by hand."""
        if item.kind == "skill":
            folder = self.files.probe(paths.parent(item.path)).real
            if slug(paths.base(folder)) == self.old:
                self._rename(folder, paths.join(paths.parent(folder), self.new))
            return
        prefix = name_prefix(item)
        if not self.new.startswith(prefix):
            reason = f"the folder of {item.path} is a part of its name"
            advice = f"choose a name that starts with `{prefix}`, or move the file up first"
            raise refusal(self.old, reason, advice, Span(item.path))
        # Where it is a link, it is the link that gives the name.
        folder = self.files.probe(paths.parent(item.path)).real
        reached = paths.join(folder, paths.base(item.path))
        for path in (reached, item.real):
            if _stem(path) == _stem(reached):
                self._rename(path, renamed_file(path, self.new.removeprefix(prefix)))

    def follow_with_links(self, skills: list[Outline], outputs: dict[str, str]) -> None:
        """Each link is retargeted, and one that has the skill's name gets the new name.

        `outputs` has the places that the next build renames.
        """
        goals = {*outputs, *self.overlay.renamed}
        goals.update(skill.origin.folder or skill.origin.path for skill in skills)
        targets = dict(self._links())
        for link in targets:
            kind, real = self.files.probe(link)
            if real not in goals or self.overlay.new_path(link) != link:
                continue
            if kind == "folder" and slug(paths.base(link)) == self.old:
                self._rename(link, paths.join(paths.parent(link), self.new))
            elif kind == "file" and slug(_stem(link)) == self.old:
                self._rename(link, renamed_file(link, self.new))
        new_paths = NewPaths(self.files, outputs | self.overlay.renamed)
        for link, target in targets.items():
            if (new := new_paths.respelled(target, paths.parent(link))) != target:
                self.overlay.retarget(link, new)
            is_changed = new != target or link in self.overlay.renamed
            if is_changed and not self.project_files[link]:
                reason = f"git checked out the link {link} as a text file"
                raise refusal(self.old, reason, "use a checkout with `core.symlinks`", Span(link))

    def _links(self) -> Iterator[tuple[str, str]]:
        repository = self.files.repositories.around("")
        without_links = repository if repository and not repository.has_links else None
        for path, is_link in self.project_files.items():
            if is_link:
                yield path, os.readlink(self.files.full(path))
            elif without_links and without_links.mode(path) == LINK_MODE:
                yield path, paths.decoded(self.files.read_bytes(path))

    def _rename(self, old: str, new: str) -> None:
        if old == new or old in self.overlay.renamed:
            return
        if os.path.lexists(self.files.full(new)):
            raise refusal(self.old, f"{new} is in the way", "move it away", Span(new))
        contents = [old] if old in self.project_files else list(walk(self.files, old))
        for path in contents:
            if "/.git/" in f"{path}/":
                reason = f"{path.partition('/.git')[0]} is a git repository of its own"
                raise refusal(self.old, reason, "rename the folder with git first")
        self.overlay.rename(old, new, contents)
        self._check_sharing(old, contents)

    def _check_sharing(self, place: str, contents: list[str]) -> None:
        """A `.gitignore` inside the folder moves along, and so holds as before."""
        ignored = self.files.repositories.ignored(contents)
        self.overlay.unlisted |= {path for path in ignored if paths.base(path) != IGNORE_FILE}
        moves = {}
        for path in contents:
            if not ignored.get(path, "").startswith(f"{place}/"):
                moves[self.overlay.new_path(path)] = path
        for change in sharing_changes(self.files, moves).values():
            advice = "make the ignore rules say the same of both names first"
            raise refusal(self.old, change, advice)
