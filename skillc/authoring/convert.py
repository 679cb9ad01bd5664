"""Rewriting sources in another form. Nothing is written unless the output stays the same."""

import os
from collections.abc import Iterator
from typing import Any

from skillc import paths
from skillc.authoring.comments import has_comments
from skillc.authoring.forms import MAIN_FILES, Form, differing_keys, form_of, printed, source_text
from skillc.authoring.relocate import Redirect, relinked, relocated
from skillc.authoring.sharing import sharing_changes
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, quoted
from skillc.engine.compile import Compilation
from skillc.engine.scan import Source
from skillc.engine.workspace import Workspace
from skillc.formatting import likeness
from skillc.frontends.sources import parse_source
from skillc.fs.disk import denied_permissions
from skillc.fs.overlay import Overlay
from skillc.ir import EQUIPMENT_KINDS, SKILL_FILE, Origin, Outline, Skill

_CODE = "cannot-convert"


def own_skills(compilation: Compilation) -> list[Outline]:
    """The skills that can be converted: not those in place or in libraries, nor any groups."""
    sources = _own_sources(compilation)
    return [skill for source in sources for skill in source.skills if skill.kind == "skill"]


def _own_sources(compilation: Compilation) -> list[Source]:
    sources = compilation.scan.sources.values()
    return [source for source in sources if not source.boundary and not source.origin.in_place]


class Conversion:
    """Plans a conversion in `overlay`, or raises all the reasons why it cannot be done."""

    def __init__(self, before: Compilation, skills: list[Outline], form: Form) -> None:
        self.before, self.form = before, form
        self.overlay = Overlay(before.files)
        self.moves: list[dict[str, str]] = []  # as `--json` prints them
        self._folders = {source.origin.folder for source in before.scan.sources.values()}
        self._problems: list[Diagnostic] = []
        self._new: dict[str, dict[str, str]] = {}  # the new path, by old path and skill name
        self._made_of: dict[str, str] = {}  # the old file, by each new one
        self._renamed: dict[str, tuple[Outline, str]] = {}  # skill and new path, by old path
        for skill in skills:
            if self._is_convertible(skill):
                self._choose_path(skill)
        for path in self._new:
            self._rewrite(path)
        self._update_links()
        self._check_links_in_place()
        self._check_sharing()
        if self.moves and not self._problems:
            self.overlay.check_paths()
            after = Workspace(before.files.root).rehearse(self.overlay, before)
            self._problems += self._differences(after)
        if self._problems:
            raise SkillcError(*self._problems)

    def _refuse(self, skill: Outline, reason: str, advice: str) -> None:
        message = f"`{skill.name}` cannot be converted: {reason}"
        self._problems.append(error(_CODE, message, skill.origin.span(), advice))

    def _check_sharing(self) -> None:
        moves = {new: old for new, old in self._made_of.items() if new != old}
        for change in sharing_changes(self.before.files, moves).values():
            message = f"the conversion would change what git shares: {change}"
            self._problems.append(error(_CODE, message, None, "change that rule first"))
        for new, old in moves.items():
            self.overlay.private[new] = denied_permissions(os.stat(self.overlay.full(old)))

    def _is_convertible(self, skill: Outline) -> bool:
        origin, source = skill.origin, self.before.scan.sources.get(skill.origin.path)
        is_done = form_of(origin.path) == self.form and not origin.companion
        if is_done and source and not origin.in_place:
            return False
        if skill.kind != "skill" or not source:
            self._refuse(skill, f"a {skill.kind} has no file of its own", "leave it out")
        elif origin.in_place:
            advice = f"`skillc import {origin.folder or origin.path}` moves it to the sources first"
            self._refuse(skill, "its tool reads it as it is", advice)
        elif source.boundary:
            self._refuse(skill, "it comes from a library", "convert it in its own repository")
        elif any(one.origin.broken for one in source.skills):
            self._problems += [one for one in source.diagnostics if one.severity == "error"]
            self._refuse(skill, "its source has errors", "mend them first")
        elif source.origin.folder not in (None, *map(paths.parent, _files_of(source.origin))):
            self._refuse(skill, "its file is a link", "replace the link with the file")
        else:
            return True
        return False

    def _choose_path(self, skill: Outline) -> None:
        origin, main = skill.origin, MAIN_FILES[self.form]
        is_alone = self.before.scan.sources[origin.path].item_count == 1
        if origin.folder is not None:
            path = place = f"{origin.folder}/{main}"
        else:
            stem = paths.base(origin.path).rpartition(".")[0] if is_alone else skill.name
            place = paths.join(self._folder_for_lone_file(origin.path), stem)
            if self.form == "md":
                path = f"{place}/{main}"
            else:
                path = place = f"{place}.{self.form}"
        if place not in _files_of(origin) and self.overlay.probe(place).kind:
            self._refuse(skill, f"{place} is in the way", "move it, or rename the skill")
            return
        self._new.setdefault(origin.path, {})[skill.name] = path
        self._made_of[path] = origin.path
        self.moves.append({"name": skill.name, "from": origin.path, "to": path})
        if is_alone or origin.folder is not None:
            self._renamed |= {old: (skill, path) for old in _files_of(origin) if old != path}

    def _folder_for_lone_file(self, path: str) -> str:
        """The nearest folder where a lone file is a skill, and not some skill's asset."""
        around = [folder for folder in paths.parents(path) if folder in self._folders]
        return paths.parent(around[-1] if around else path)

    def _redirect(self, skill: Outline, stays: bool) -> Redirect:
        """`stays`: the text that holds the links keeps its folder."""
        real = {link.path: link.real for link in skill.links}

        def redirect(written: str, path: str) -> str | None:
            if not (renamed := self._renamed.get(real.get(path) or path)):
                return path if real.get(path) and not stays else None
            other, new = renamed
            is_own = other is skill and paths.base(path) == SKILL_FILE
            # These two kinds of link are right in the output, so they work from any form.
            is_installed = paths.normal("", written) == f"../{other.name}/{SKILL_FILE}"
            return None if is_own or is_installed else new

        return redirect

    def _moved(self, outline: Outline, path: str) -> Skill:
        folder = paths.parent(path)
        redirect = self._redirect(outline, folder == paths.parent(outline.origin.path))
        return relocated(self.before.scan.whole(outline), folder, redirect)

    def _rewrite(self, old: str) -> None:
        source, new = self.before.scan.sources[old], self._new[old]
        for outline in source.skills:
            if path := new.get(outline.name):
                skill = self._moved(outline, path)
                text = source_text(skill, path, self.overlay)
                self._read_back(skill, text, path)
                self.overlay.write(path, text.encode())
        text = self.before.files.read_text(old)
        if len(new) < source.item_count:
            lost = self._keep_the_rest(old, text)
        else:
            lost = [text]
            for path in _files_of(source.origin):
                if path not in new.values():
                    self.overlay.remove(path)
        # Of two files that give one key, only the first is carried over.
        if source.origin.companion or any(has_comments(part, old) for part in lost):
            self.overlay.to_back_up += _files_of(source.origin)

    def _read_back(self, skill: Skill, text: str, path: str) -> None:
        folder = paths.parent(path) if paths.base(path) in MAIN_FILES.values() else None
        parsed = parse_source(Origin(path, folder), lambda _: text)
        if keys := differing_keys(skill, parsed.skills[0]):
            extra = [key for key, _ in skill.extra.items() - parsed.skills[0].extra.items()]
            names = quoted(sorted(extra if keys == ["extra"] and extra else keys)[:3])
            advice = "put that value in quotes, or choose another form"
            self._refuse(skill, f"this form cannot hold its {names} exactly", advice)

    def _keep_the_rest(self, old: str, text: str) -> list[str]:
        """Cut the converted skills out of a DSL file. Returns the pieces that were not kept."""
        from skillc.frontends.grammars import lark_parser

        source, new = self.before.scan.sources[old], self._new[old]
        path, kept, lost, position = old, [], [], 0
        if old in self._renamed:  # the folder is another form's now
            rest = [skill.name for skill in source.skills if skill.name not in new]
            first = rest[0] if rest else source.equipment[0].name
            path = paths.join(self._folder_for_lone_file(old), f"{first}.skl")
            if self.overlay.probe(path).kind:
                self._refuse(self._renamed[old][0], f"{path} is in the way", "move it")
            self._made_of[path] = old
            self.overlay.remove(old)
        declarations: list[Any] = lark_parser("skill").parse(text).children
        if path != old and any(
            item.common.links or item.common.include for item in source.equipment
        ):
            reason = "a subagent in its file links to other files, and would have to move"
            self._refuse(self._renamed[old][0], reason, "give the subagent a file of its own")
        nodes = [node for node in declarations if node.data not in EQUIPMENT_KINDS]
        for skill, node in zip(source.skills, nodes, strict=True):
            start, end = node.meta.start_pos, node.meta.end_pos
            if skill.name in new or (path != old and (skill.links or skill.include)):
                again = "" if skill.name in new else printed(self._moved(skill, path), "skl") + "\n"
                kept += [text[position:start], again]
                lost.append(text[start:end])
                position = len(text) - len(text[end:].lstrip())
        self.overlay.write(path, ("".join([*kept, text[position:]]).rstrip() + "\n").encode())
        return lost

    def _update_links(self) -> None:
        """Points the links in all other sources and fragments at the new files."""
        subagents = [one.common for s in _own_sources(self.before) for one in s.equipment]
        for skill in [*own_skills(self.before), *subagents]:
            holders = {link.span.path for link in skill.links if link.real in self._renamed}
            rewritten = skill.key in self._new.get(skill.origin.path, ())
            for path in sorted(holders - set(_files_of(skill.origin) if rewritten else ())):
                if self.overlay.probe(path).kind:
                    folder, text = paths.parent(path), self.overlay.read_bytes(path).decode()
                    mended = relinked(text, folder, folder, self._redirect(skill, stays=True))
                    if mended != text:
                        self.overlay.write(path, mended.encode())

    def _check_links_in_place(self) -> None:
        """A source in place is never rewritten, so a link there would break."""
        for source in self.before.scan.sources.values():
            for skill in source.skills if source.origin.in_place else ():
                for link in skill.links:
                    if link.real in self._renamed:
                        reason = f"{link.span.path} is a source in place, and links to its file"
                        self._refuse(self._renamed[link.real][0], reason, "remove that link first")

    def _differences(self, after: Compilation) -> Iterator[Diagnostic]:
        known = {(one.code, one.message) for one in self.before.diagnostics}
        fresh = [one for one in after.errors if (one.code, one.message) not in known]
        for one in fresh:
            span = one.span and Span(one.span.path)
            yield error(_CODE, f"after the conversion, {one.message}", span, one.help)
        old, new = _outputs(self.before), _outputs(after)
        for path in sorted(old.keys() | new.keys()) if not fresh else ():
            if old.get(path) != new.get(path) and not self._means_the_same(path, after):
                advice = "something there names a converted file, or has the new file's name"
                yield error(_CODE, f"the conversion would change {path}", None, advice)

    def _means_the_same(self, path: str, after: Compilation) -> bool:
        """An output keeps the frontmatter layout of a SKILL.md source, so that may change."""
        if not path.endswith(".md"):
            return False
        old, new = self.before.content_at(path), after.content_at(path)
        return bool(old and new and likeness(old, new, path) == "same")


def _files_of(origin: Origin) -> list[str]:
    return [path for path in (origin.path, origin.companion) if path]


def _outputs(compilation: Compilation) -> dict[str, object]:
    products: dict[str, object] = {}
    for item in compilation.equipment.files:
        products |= {one.path: (one.digest, one.executable) for one in item.files}
    for scope in compilation.scopes:
        products |= scope.blocks
        for entry in scope.entries.values():
            products |= {one.path: (one.digest, one.executable) for one in entry.built.outputs}
    return products
