"""`AGENTS.md` and its kin, for the tools that have no such file in a folder.

Tools hide, import and merge these files each in its own way. So the means are tried in turn,
the cheapest first, and the view tells whether one reaches its tool and harms no other.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillc import paths
from skillc.backends import blocks
from skillc.backends.filters import code
from skillc.backends.tools import BLOCK_FORM, Form, Tool
from skillc.diagnostics import Diagnostic, SkillcError, Span, note
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.outputs import (
    Outputs,
    Section,
    SettingsKey,
    text_files,
    with_shared_parts,
)
from skillc.engine.compile.shared_files import AssembledScope, shared_parts
from skillc.engine.project.handover import imports_of
from skillc.engine.scan.originals import Originals
from skillc.ir import Skill
from skillc.markdown import relink
from skillc.names import slug
from skillc.view.loading import views_of
from skillc.view.model import Item, View, words_of
from skillc.view.tree import NativeTree

_SECTION = "(instructions)"
Views = dict[str, View]


class _Offer(Struct, frozen=True):
    """A file, or a section where the file has others."""

    path: str
    text: str
    source: str
    means: Literal["import", "copy", "pointer"]  # a pointer tells the model to read the source


class _Means(Struct, frozen=True):
    offers: list[_Offer]
    keys: list[tuple[str, str]]  # a tool, and what its setting is to list
    diagnostics: list[Diagnostic]


_MEANS = Table[_Means]("instructions", _Means, reads_files=True)


def supply_instructions(scopes: list[AssembledScope], originals: Originals, memo: Memo) -> Outputs:
    root, supplier = scopes[0], _Supplier(scopes, originals)
    inputs = (
        (originals.instructions, originals.folders, originals.guarded),
        (supplier.sections, supplier.keys),
        [(scope.folder, scope.sites.tools) for scope in scopes],
        [_always_on(view) for view in originals.views.values()],
        root.settings_key,
    )
    means = memo.get(_MEANS, "", inputs, supplier.run)
    outputs = Outputs(diagnostics=means.diagnostics)
    tools = {tool.name: tool for scope in scopes for tool in scope.sites.tools}
    outputs.keys.extend(_key(tools[name], value) for name, value in means.keys)
    for offer in means.offers:
        private = originals.files.private.get(offer.source, 0)
        if offer.path in supplier.shared_paths:
            outputs.sections.append(Section(offer.path, _SECTION, _section(offer), private))
        else:
            texts = {offer.path: offer.text}
            outputs.files.append(text_files(offer.source, texts, private, is_of_original=True))
    return outputs


def _key(tool: Tool, value: str) -> SettingsKey:
    assert tool.project.setting
    return SettingsKey(tool.project.setting.file, tool, value)


class _Supplier:
    def __init__(self, scopes: list[AssembledScope], originals: Originals) -> None:
        self.scopes = {scope.folder: scope for scope in scopes}
        self.root, self.originals = scopes[0], originals
        self.texts, self.files = originals.instructions, originals.files
        self.sections, self.keys = shared_parts(scopes)
        self.shared_paths = {section.path for section in self.sections}
        self.new_keys: list[SettingsKey] = []
        self.offers: dict[str, _Offer] = {}
        self.diagnostics: list[Diagnostic] = []
        self.guarded = list(originals.guarded)
        self.is_rule_needed = False  # a tool has a shared file, but cannot be reached through it

    def run(self) -> _Means:
        # Those of `-t` come last, so that they change nothing for the configured tools.
        tools = [tool for scope in self.scopes.values() for tool in scope.sites.configured]
        tools += self.root.sites.tools
        for tool in {tool.name: tool for tool in tools}.values():
            if tool not in self.guarded:
                self.guarded.append(tool)
            self._supply(tool)
        keys = [(key.tool.name, key.value) for key in self.new_keys]
        return _Means(list(self.offers.values()), keys, self.diagnostics)

    def _supply(self, tool: Tool) -> None:
        wanted = [folder for folder in self.texts if self._is_for(tool, folder)]
        lacking = [folder for folder in wanted if not self._has_own(tool, folder)]
        if not lacking:
            return
        views = self._views()
        for name in dict.fromkeys(self.texts[folder].local for folder in lacking):
            if any(not self._has(views[tool.name], folder) for folder in lacking):
                views = self._try_setting(tool, name, views, wanted) or views
        for folder in lacking:
            if self._has(views[tool.name], folder):
                continue
            if not self._try_files(tool, folder) and not self._try_rules_too(tool, folder):
                path = self.texts[folder].file.path
                message = f"there is no place for the text of {path} that reaches {tool.title}"
                self.diagnostics.append(note("out-of-reach", message, Span(path)))

    def _is_for(self, tool: Tool, folder: str) -> bool:
        scope = self.scopes[paths.nearest(folder, self.scopes)]
        named = self.root.project.registry.named(self.texts[folder].targets)
        return (
            tool in scope.sites.tools and (not named or tool in named) and bool(self._text(folder))
        )

    def _has_own(self, tool: Tool, folder: str) -> bool:
        """A tool that people wrote a file for is not sent another tool's as well."""
        items = self.originals.views[tool.name].items
        return any(item.kind == "instructions" and item.folder == folder for item in items)

    def _text(self, folder: str) -> str:
        data = self.files.read_bytes(self.texts[folder].file.real)
        return data.replace(b"\r\n", b"\n").decode(errors="replace") if data.strip() else ""

    def _has(self, view: View, folder: str) -> bool:
        source = self.texts[folder].file.real
        offers = self.offers.values()
        copies = [one.path for one in offers if one.source == source and one.means == "copy"]
        for item in view.always_on(folder):
            is_whole = item.name == _SECTION or not item.is_section
            if is_whole and (item.real == source or item.path in copies):
                return True
        return False

    def _views(self, folder: str = "") -> Views:
        """With the means so far, in a folder and in those above and below it."""
        tree = with_shared_parts(self.files, self._all_sections(), [*self.keys, *self.new_keys])
        for offer in self.offers.values():
            if offer.path not in self.shared_paths:
                tree.write(offer.path, offer.text.encode())
        near = [one for one in self.originals.folders if _are_in_line(one, folder)]
        native = NativeTree(tree, self.root.project.registry, self.guarded, near, shared_only=True)
        all_have_blocks = all(BLOCK_FORM in one.project.always.values() for one in self.guarded)
        return views_of(native, instructions_only=all_have_blocks and not self.is_rule_needed)

    def _all_sections(self) -> list[Section]:
        offers = (one for one in self.offers.values() if one.path in self.shared_paths)
        return [*(Section(one.path, _SECTION, _section(one)) for one in offers), *self.sections]

    def _try_setting(self, tool: Tool, name: str, before: Views, wanted: list[str]) -> Views | None:
        setting = tool.project.setting
        if not setting or "/" in name:
            return None
        self.new_keys.append(_key(tool, name))
        try:
            after = self._views()
        except SkillcError:  # its settings cannot take an entry
            after = before
        old, new = before[tool.name], after[tool.name]
        gained = [one for one in self.texts if self._has(new, one) and not self._has(old, one)]
        others = [one for one in self.texts if one not in gained and self._has_any(old, one)]
        is_quiet = all(_sent(old, one, one) == _sent(new, one, one) for one in others)
        if gained and is_quiet and set(gained) <= set(wanted) and self._are_unharmed(before, after):
            return after
        self.new_keys.pop()
        return None

    def _has_any(self, view: View, folder: str) -> bool:
        return self._has_own(view.tool, folder) or self._has(view, folder)

    def _try_files(self, tool: Tool, folder: str) -> bool:
        before = self._views(folder)
        if self._has(before[tool.name], folder):
            return True
        for offer in self._offers_for(tool, folder):
            if offer.path in self.offers:
                if offer.means == "pointer" and _reads(before[tool.name], offer.path):
                    return True
                continue
            self.offers[offer.path] = offer
            after = self._views(folder)
            is_reached = self._has(after[tool.name], folder)
            if offer.means == "pointer":
                is_reached = _reads(after[tool.name], offer.path)
            if is_reached and self._are_unharmed(before, after):
                return True
            del self.offers[offer.path]
        return False

    def _try_rules_too(self, tool: Tool, folder: str) -> bool:
        """Rules are slow to read, so the views leave them out until a tool needs one."""
        if self.is_rule_needed or set(tool.project.always.values()) <= {BLOCK_FORM}:
            return False
        self.is_rule_needed = True
        return self._try_files(tool, folder)

    def _are_unharmed(self, before: Views, after: Views) -> bool:
        """No tool loses a text or gets one twice, or gets another's beside its own."""
        for name, old in before.items():
            for where in {item.folder for item in (*old.items, *after[name].items)}:
                was, now = _sent(old, where), _sent(after[name], where)
                if was - now or any(now[text] > max(was[text], 1) for text in now):
                    return False
                is_closed = where in self.texts and self._has_own(old.tool, where)
                if is_closed and self._has(after[name], where) and not self._has(old, where):
                    return False
        return True

    def _offers_for(self, tool: Tool, folder: str) -> Iterator[_Offer]:
        """An import line, a copy, and last a pointer."""
        text, reads = self.texts[folder], tool.project
        forms = {local: self.root.project.registry.form(one) for local, one in reads.always.items()}
        name = slug(paths.base(text.local))
        source = text.file.real
        free = {}
        imported = imports_of(self._text(folder), source)  # a file there would import itself
        for local, form in forms.items():
            path = form.file(paths.join(folder, local), name)
            if self._is_free(path) and not form.is_folder and path not in imported:
                free[local] = path
        for local in reads.imports:
            if local in free:
                way = paths.relative(source, paths.parent(free[local]))
                yield _Offer(free[local], f"@{way}\n", source, "import")
        for local, path in free.items():
            # Such a file is meant for one person's changes. For the root's text it is worth it.
            is_override = not set(reads.hides.get(local, ())).isdisjoint(forms)
            if not (is_override and folder):
                copy = self._in_form(forms[local], self._copy(folder, path), name)
                yield _Offer(path, copy, source, "copy")
        pointer = self.root.say["follow"].format(code(source)) + "\n"
        for local, path in free.items():
            yield _Offer(path, self._in_form(forms[local], pointer, name), source, "pointer")

    def _is_free(self, path: str) -> bool:
        """Nobody's file is at the path or in its way, and no link leads it elsewhere."""
        kind, real = self.files.probe(path)
        if real != path or (kind and not self.files.ignored([path])):
            return False
        return all(self.files.probe(folder).kind != "file" for folder in paths.parents(path))

    def _copy(self, folder: str, path: str) -> str:
        start, here = paths.parent(self.texts[folder].file.real), paths.parent(path)

        def move(written: str) -> str | None:
            goal = paths.normal(start, written)
            exists = start != here and not paths.is_outside(goal) and self.files.probe(goal).kind
            return paths.relative(goal, here) + "/" * written.endswith("/") if exists else None

        return relink(self._text(folder), move)

    def _in_form(self, form: Form, text: str, name: str) -> str:
        if form.is_shared:
            return text
        body = text.removeprefix("\ufeff").strip()
        values = {"skill": Skill(name=name), "name": name, "activation": "always", "extra": {}}
        values |= {"description": self.root.say["use_always"], "body": body}
        return self.root.project.templates.render(form.template, values)


def _always_on(view: View) -> list[Item]:
    return [item for item in view.items if item.activation == "always"]


def _are_in_line(one: str, other: str) -> bool:
    return paths.is_within(one, other) or paths.is_within(other, one)


def _section(offer: _Offer) -> str:
    return blocks.as_section(offer.text.removeprefix("\ufeff"))


def _sent(view: View, folder: str, only: str | None = None) -> Counter[str]:
    """The always-on texts in a folder, but for bare import lines. `only` keeps one folder's."""
    items = (item for item in view.always_on(folder) if only in (None, item.folder))
    return Counter(words_of(item.text) for item in items if not item.is_only_imports)


def _reads(view: View, path: str) -> bool:
    return any(item.path == path for item in view.items)
