"""Entries: skillc's servers and hooks in a settings file, which people edit too."""

import json
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from skillc.backends import entries
from skillc.backends.entries import OwnedEntry
from skillc.diagnostics import Diagnostic, Span, error, warning
from skillc.edit import Document
from skillc.engine.apply.ownership import KEEP_A_COPY
from skillc.engine.apply.plan import Planning
from skillc.engine.compile.outputs import SettingsEntry
from skillc.engine.project import user
from skillc.engine.project.owned_entries import entries_of, line_of
from skillc.engine.project.record import Line


class EntriesEdit:
    """Brings one file's entries in line with the wanted ones."""

    def __init__(
        self,
        planning: Planning,
        path: str,
        text: str,
        wanted: list[SettingsEntry],
        recorded: list[OwnedEntry],
    ) -> None:
        self.planning, self.path, self.document = planning, path, Document(text, path)
        self.needs_backup = False
        self.changed: list[str] = []  # the keys of the items
        self.summary: list[str] = []  # what comes and goes, in no text of a person's
        self._wanted = {(one.keys, entries.value_digest(one.value)): one for one in wanted}
        self._recorded = recorded
        digests = {digest for _, digest in self._wanted}
        standing = entries.standing(self.document, self._recorded, digests)
        self._present = [one.entry for one in standing]
        self._edited = [one.entry for one in standing if one.is_edited]
        self._elsewhere = self._of_other_projects() if planning.request.user else []
        self._owned: list[OwnedEntry] = []
        self._strays = self._find_strays()
        self._present += self._strays
        self._edited += [one for one in self._strays if one.digest not in digests]

    def _find_strays(self) -> list[OwnedEntry]:
        """Wanted hooks that are there, though on no record. A second entry would fire twice."""
        strays = []
        for wanted in self._wanted.values():
            new = wanted.described()
            if not new.hook or any(one.slot == new.slot for one in self._present):
                continue
            known = {x.digest for x in (*self._present, *self._elsewhere) if x.keys == new.keys}
            if stray := entries.other_version(self.document, new, known):
                strays.append(stray)
        return strays

    def _of_other_projects(self) -> list[OwnedEntry]:
        """Several of the user's projects may have installed one entry. The last removes it."""
        others = user.records_of_others(self.planning.files.root).values()
        found = entries_of(line for records in others for line in records.lines_for(self.path))
        return [entry for entry in found if entries.position(self.document, entry)]

    @property
    def made_root(self) -> str:
        return max((one.made_root for one in (*self._present, *self._elsewhere)), default="")

    def lines(self, made_root: str) -> list[Line]:
        return [line_of(self.path, replace(one, made_root=made_root)) for one in self._owned]

    def run(self, text: str, is_spared: Callable[[OwnedEntry], bool]) -> str:
        """`text` may have other changes already."""
        if text != self.document.text:
            self.document = Document(text, self.path)
        present = {(entry.keys, entry.digest): entry for entry in self._present}
        leaving = [present[key] for key in present if key not in self._wanted]
        additions = entries.Additions(self.document)
        for key, wanted in self._wanted.items():
            new = wanted.described()
            if old := present.get(key) or self._installed_elsewhere(new):
                self._owned.append(new.in_place_of(old))
            elif entries.position(self.document, new):
                continue  # a person's own, which stays theirs
            elif old := next((one for one in leaving if one.slot == new.slot), None):
                leaving.remove(old)
                self.document = additions.document()
                self._replace(old, new, wanted)
                additions = entries.Additions(self.document)
            else:
                self._add_to(additions, new, wanted)
        self.document = additions.document()
        for old in reversed(leaving):  # last, so that their containers pass to the new ones
            if is_spared(old):
                self._keep(old)
            elif not self._installed_elsewhere(old) and self._may_change(old):
                self.document = entries.removed(self.document, old)
                self.changed.append(old.item)
                self.summary.append(f"- {'.'.join(old.keys)} ({old.item})")
        return self.document.text

    def _installed_elsewhere(self, entry: OwnedEntry) -> OwnedEntry | None:
        same = (x for x in self._elsewhere if (x.keys, x.digest) == (entry.keys, entry.digest))
        return next(same, None)

    def _add(self, new: OwnedEntry, wanted: SettingsEntry) -> None:
        additions = entries.Additions(self.document)
        self._add_to(additions, new, wanted)
        self.document = additions.document()

    def _add_to(self, additions: entries.Additions, new: OwnedEntry, wanted: SettingsEntry) -> None:
        if additions.is_taken(new):
            self._tell(self._in_the_way(new))
            return
        beside = [*self._present, *self._elsewhere, *self._owned]
        self._note_written(additions.add(new, wanted.value, beside), wanted)

    def _note_written(self, new: OwnedEntry, wanted: SettingsEntry) -> None:
        self._owned.append(new)
        self.changed.append(new.item)
        self.summary.append(f"+ {'.'.join(new.keys)}: {json.dumps(wanted.value, default=str)}")

    def _replace(self, old: OwnedEntry, new: OwnedEntry, wanted: SettingsEntry) -> None:
        at = entries.position(self.document, old)
        if not at or self._installed_elsewhere(old):
            self._add(new, wanted)
        elif not self._may_change(old):
            return
        elif entries.shares_group(self.document, at, old):
            self.document = entries.removed(self.document, old)
            self._add(new, wanted)
        else:
            self.document = self.document.set(at, wanted.value)
            self._note_written(new.in_place_of(old), wanted)

    def _keep(self, entry: OwnedEntry) -> None:
        """On record as it was, so that an edit is still known as one."""
        if entry in self._edited:
            self._owned += [one for one in dict.fromkeys(self._recorded) if one.slot == entry.slot]
        else:
            self._owned.append(entry)

    def _may_change(self, entry: OwnedEntry) -> bool:
        """If not, it is reported and kept."""
        if entry not in self._edited:
            return True
        where = f"`{'.'.join(entry.keys)}` in {self.path}"
        if entry.is_in_list:
            where = f"an item of {where}"
        if self._is_merged_by_git(entry):
            message = f"{where} came out of a merge, so it is built again; a copy is kept"
            self._tell(warning("merged-output", message, Span(self.path)))
        elif not self.planning.request.force:
            how = "was edited by hand"
            if entry in self._strays:
                how += " or is from a build that is on no record"
            message = f"{where} {how}, but is generated from `{entry.item}`"
            advice = f"make the edit in {entry.source}, or in an entry of your own; {KEEP_A_COPY}"
            self._tell(error("edited-output", message, Span(self.path), advice))
            self._keep(entry)
            return False
        self.needs_backup = True
        return True

    def _is_merged_by_git(self, entry: OwnedEntry) -> bool:
        """Two branches each built it, so git may have made a third version of it."""
        shared = set(entries_of(self.planning.records.shared.find(self.path)))
        built = Counter(one.slot for one in shared)[entry.slot]
        wanted = Counter(one.described().slot for one in self._wanted.values())[entry.slot]
        repository = self.planning.files.repositories.around("")
        if built <= max(wanted, 1) or not repository:
            return False
        return not repository.is_modified(self.path, self.planning.lookup.read(self.path))

    def _in_the_way(self, entry: OwnedEntry) -> Diagnostic:
        whose = "which skillc did not write"
        if any(one.keys == entry.keys for one in self._elsewhere):
            whose = "which another project installed"
        elif other := next((one for one in self._owned if one.keys == entry.keys), None):
            whose = f"for `{other.item}`"
        message = f"{self.path} already has another `{'.'.join(entry.keys)}`, {whose}"
        advice = f"remove it there, or give `{entry.item}` in {entry.source} another name"
        return error("foreign-entry", message, Span(self.path), advice)

    def _tell(self, diagnostic: Diagnostic) -> None:
        """No line is quoted, since a settings file may hold a key to an API."""
        self.planning.plan.diagnostics.append(replace(diagnostic, quotable=False))
