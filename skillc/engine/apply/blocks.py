"""Sections: skillc's block in a file that people write in too."""

from collections.abc import Iterable

from msgspec.structs import replace

from skillc.backends import blocks
from skillc.diagnostics import SkillcError, Span, error, warning
from skillc.engine.apply.ownership import KEEP_A_COPY
from skillc.engine.apply.plan import Planning
from skillc.engine.apply.shared_file import SharedFile
from skillc.engine.compile.outputs import Section
from skillc.engine.project import user
from skillc.engine.project.record import BLOCK
from skillc.formatting import Likeness, likeness
from skillc.fs.digests import content_digest
from skillc.fs.merge_markers import has_merge_conflict


def _with_indentation_edits(block: blocks.Block, planned: dict[str, str]) -> blocks.Block:
    """Format 1's marks miss edits of white space. So where a section's source has not changed,
    any difference from the planned text counts as an edit."""
    unchanged = [name for name, text in planned.items() if block.is_marked_as(name, text)]
    return replace(block, edited=[*block.edited, *unchanged])


def _differing(block: blocks.Block, planned: dict[str, str], is_check: bool) -> dict[str, Likeness]:
    """The sections that a build would replace, and how near each is to what it would write."""
    found: dict[str, Likeness] = {"": "different"} if "" in block.edited else {}
    for name, text in block.sections.items():
        wanted = planned.get(name, "")
        if text != wanted and (is_check or name in block.edited):
            found[name] = likeness(text.encode(), wanted.encode(), "section.md")
        elif text != wanted:
            found[name] = "different"
    return found


def _stands(block: blocks.Block, name: str, planned: str, near: Likeness) -> bool:
    """Whether a section is what a formatter made of the planned text."""
    is_current = block.is_marked_as(name, planned)
    return is_current or (near == "same" and name in block.edited)


def plan_block(
    planning: Planning, path: str, sections: list[Section], removable: set[str] | None
) -> None:
    """After errors, only the `removable` sections may go."""
    file = SharedFile(planning, path, is_wanted=bool(sections))
    if sections and file.data[:2] in (b"\xff\xfe", b"\xfe\xff"):
        message = f"{path} is UTF-16, which tools do not read"
        raise SkillcError(error("not-utf8", message, Span(path, 1), "save it as UTF-8"))
    for section in sections:
        file.private |= section.private
    _BlockEdit(planning, file).plan_for({one.name: one.text for one in sections}, removable)
    file.keep_private()


class _BlockEdit:
    def __init__(self, planning: Planning, file: SharedFile) -> None:
        self.plan, self.history, self.request = planning.plan, planning.history, planning.request
        self.file, self.path = file, file.path
        self.label = user.label(planning.files.root) if planning.request.user else ""
        self.settled = blocks.settled_merge(file.data)
        self.data = self.settled or file.data

    def plan_for(self, sections: dict[str, str], removable: set[str] | None) -> None:
        block = blocks.find(self.data, self.path, self.label)
        old = block.sections if block else {}
        if removable is not None:
            leaving = removable - sections.keys()
            both = old | sections
            sections = {name: text for name, text in both.items() if name not in leaving}
        if sections:
            self.plan.lines.append((BLOCK, self.path, "-"))
        backup = bool(self.settled)
        if self.settled:
            self._tell_merged(Span(self.path))
        elif block:
            if block.format == 1:
                block = _with_indentation_edits(block, sections)
            differing = _differing(block, sections, self.request.check)
            if sections and list(old) == list(sections) and "different" not in differing.values():
                if all(_stands(block, name, sections[name], differing[name]) for name in differing):
                    self._keep_texts(sections[name] for name in differing)
                    return
                self.plan.cosmetic.add(self.path)
            for name, near in differing.items():
                backup |= self._needs_backup(block, name, near)
        elif not sections:
            return
        self._keep_texts(sections.values())
        new = blocks.with_sections(self.data, block, sections, self.label)
        is_left_empty = not new and bool(block and block.start == 0)
        self.file.change(None if is_left_empty else new, "its block differs", backup)

    def _keep_texts(self, texts: Iterable[str]) -> None:
        self.plan.accepted += [(content_digest(data), data) for data in map(str.encode, texts)]

    def _needs_backup(self, block: blocks.Block, name: str, near: Likeness) -> bool:
        """For a section that is to be replaced. Raises where it holds a person's work."""
        if near == "same" or (name not in block.edited and block.format > 1):
            return False
        if name:
            text = block.sections[name].encode()
            near = self.history.likeness(text, self.path, [block.marks[name]], name)
        if near == "different" and name in block.edited:
            self._check_edit(block, name)
        return near != "same"

    def _tell_merged(self, span: Span) -> None:
        message = f"the block in {span.path} came out of a merge and is built again; a copy is kept"
        self.plan.diagnostics.append(warning("merged-output", message, span))

    def _check_edit(self, block: blocks.Block, name: str) -> None:
        path, data = self.path, self.data
        span = Span(path, data.count(b"\n", 0, block.start) + 1)
        if has_merge_conflict(data[block.start : block.end]):
            self._tell_merged(span)
        elif not self.request.force:
            source = f", in the part that is generated from `{name}`" if name else ""
            message = f"skillc's block in {path} was edited by hand{source}"
            advice = f"make the edit in the skill's source, or outside the block; {KEEP_A_COPY}"
            raise SkillcError(error("edited-output", message, span, advice))
