"""Files that are a person's, of which skillc keeps one block or one entry."""

import stat
from collections.abc import Iterable

from msgspec.structs import replace

from skillc.backends import blocks, settings
from skillc.backends.tools import Setting
from skillc.diagnostics import SkillcError, Span, error, warning
from skillc.engine.apply.boundaries import through_link
from skillc.engine.apply.history import History
from skillc.engine.apply.ownership import KEEP_A_COPY
from skillc.engine.apply.plan import Change, Plan
from skillc.engine.cache.snapshot import key_of
from skillc.engine.project.record import BLOCK, RecordedKey, Records
from skillc.engine.request import Request
from skillc.formatting import Likeness, likeness
from skillc.fs.digests import content_digest
from skillc.fs.disk import decode_as_is
from skillc.fs.lookup import Found, Lookup
from skillc.fs.merge_markers import has_merge_conflict


def _with_indentation_edits(block: blocks.Block, planned: dict[str, str]) -> blocks.Block:
    """An old block's marks do not show them, but a section whose source is unchanged does."""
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


class SharedFileEditor:
    def __init__(
        self,
        lookup: Lookup,
        records: Records,
        history: History,
        plan: Plan,
        request: Request,
        label: str,
    ) -> None:
        self.lookup, self.records, self.history, self.plan = lookup, records, history, plan
        self.request, self.label = request, label

    def _read(self, path: str, wanted: bool) -> tuple[Found, bytes]:
        found = self.lookup.look(path)
        if found.kind == "file":
            return found, self.lookup.files.read_bytes(path)
        if wanted and found.kind == "link":
            raise through_link(found, self.lookup.files.root)
        if wanted and found.kind != "missing":
            message = f"{found.path} is in the way of the file {path}"
            raise SkillcError(error("foreign-file", message, Span(found.path), "move it away"))
        return found, b""

    def keep_block(self, path: str, sections: dict[str, str], spared: set[str] | None) -> None:
        """With `spared`, the build had errors, and only the sections named there may go."""
        found, data = self._read(path, bool(sections))
        if sections and data[:2] in (b"\xff\xfe", b"\xfe\xff"):
            message = f"{path} is UTF-16, which tools do not read"
            raise SkillcError(error("not-utf8", message, Span(path, 1), "save it as UTF-8"))
        settled = blocks.settled_merge(data)
        block = blocks.find(data := settled or data, path, self.label)
        old = block.sections if block else {}
        if spared is not None:
            both = old | sections
            sections = {name: both[name] for name in both if name in sections or name not in spared}
        if sections:
            self.plan.lines.append((BLOCK, path, "-"))
        if not (block or sections or settled):
            return
        if block and block.format == 1:
            block = _with_indentation_edits(block, sections)
        differing = _differing(block, sections, self.request.check) if block else {}
        is_in_order = list(old) == list(sections) and bool(block) == bool(sections)
        is_alike = is_in_order and not settled and "different" not in differing.values()
        if (
            is_alike
            and block
            and all(_stands(block, n, sections[n], differing[n]) for n in differing)
        ):
            self._keep_texts(sections[name] for name in differing)
            return
        if settled:
            self._tell_merged(Span(path))
            differing = {}  # the whole file is backed up
        needs = [self._needs_backup(path, data, block, n, differing[n]) for n in differing if block]
        new = blocks.with_sections(data, block, sections, self.label)
        if sections:
            self.plan.intended.append((BLOCK, path, "-"))
            self._keep_texts(sections.values())
        is_left_empty = not new and bool(block and block.start == 0)
        backup = any(needs) or bool(settled)
        self._change(found, path, None if is_left_empty else new, "its block differs", backup)
        self.plan.changes[-1].is_cosmetic = is_alike

    def keep_private(self, path: str, private: int) -> None:
        """After `keep_block`: the file becomes as private as the texts in its block."""
        if not private:
            return
        change = next((one for one in self.plan.changes if one.path == path), None)
        if not change:
            found, data = self._read(path, False)
            if not (found.status and found.status.st_mode & private):
                return
            self._change(found, path, data, "its mode differs", False)
            change = self.plan.changes[-1]
            change.is_cosmetic = True
        change.private = private

    def _keep_texts(self, texts: Iterable[str]) -> None:
        self.plan.accepted += [(content_digest(data), data) for data in map(str.encode, texts)]

    def _needs_backup(
        self, path: str, data: bytes, block: blocks.Block, name: str, near: Likeness
    ) -> bool:
        """For a section that is to be replaced. Raises where it holds a person's work."""
        if near == "same" or (name not in block.edited and block.format > 1):
            return False
        if name:
            text = block.sections[name].encode()
            near = self.history.likeness(text, path, [block.marks[name]], name)
        if near == "different" and name in block.edited:
            self._check_edit(path, data, block, name)
        return near != "same"

    def _tell_merged(self, span: Span) -> None:
        message = f"the block in {span.path} came out of a merge and is built again; a copy is kept"
        self.plan.diagnostics.append(warning("merged-output", message, span))

    def _check_edit(self, path: str, data: bytes, block: blocks.Block, name: str) -> None:
        span = Span(path, data.count(b"\n", 0, block.start) + 1)
        if has_merge_conflict(data[block.start : block.end]):
            self._tell_merged(span)
        elif not self.request.force:
            source = f", in the part that is generated from `{name}`" if name else ""
            message = f"skillc's block in {path} was edited by hand{source}"
            advice = f"make the edit in the skill's source, or outside the block; {KEEP_A_COPY}"
            raise SkillcError(error("edited-output", message, span, advice))

    def keep_entries(self, path: str, tool: str, setting: Setting, wanted: list[str]) -> None:
        found, data = self._read(path, bool(wanted))
        text, key, default = decode_as_is(data, path), setting.key, setting.default
        recorded = {entry.value: entry for entry in self.records.entries_in(path)}
        made_file = found.kind == "missing" or any(entry.made_file for entry in recorded.values())
        for value, entry in recorded.items():
            if value not in wanted:
                text = settings.without_entry(text, path, key, value, default, entry.how)
        for value in wanted:
            if value not in (settings.listed(text, path, key) or ()):
                text, how = settings.with_entry(text, path, key, value, default)
                recorded[value] = RecordedKey(tool, how, made_file, value)
                self.plan.intended.append(recorded[value].line(path))
            elif value not in recorded:  # it came through git, and the record did not
                how = str(key.count(".") + 1)
                is_all = settings.is_blank(
                    settings.without_entry(text, path, key, value, default, how)
                )
                recorded[value] = RecordedKey(tool, how, is_all, value)
            self.plan.lines.append(recorded[value].line(path))
        if (new := text.encode()) != data:
            is_left_empty = made_file and settings.is_blank(text)
            self._change(found, path, None if is_left_empty else new, f"`{key}` differs", False)

    def _change(
        self, found: Found, path: str, new: bytes | None, reason: str, backup: bool
    ) -> None:
        status = found.status if found.kind == "file" else None
        before, mode = (key_of(status), stat.S_IMODE(status.st_mode)) if status else (None, None)
        if new is None:
            self.plan.dropped.append(path)
            self.plan.changes.append(Change("remove", path, reason, before=before, backup=backup))
        else:
            self.plan.changes.append(
                Change("write", path, reason, None, lambda: new, before, mode, backup)
            )
