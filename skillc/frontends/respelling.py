"""A text's constructs, printed in another tool's spelling, or else in words that do the same."""

import re
from collections.abc import Sequence

from skillc.frontends.constructs import ARGUMENT_KINDS, RUNS_ON, Construct
from skillc.frontends.spellings import SLOT, SOURCE, Spelling, spelling
from skillc.markdown import fence_for


class Respeller:
    """From the spelling `own` to `wanted`. What both spell alike stays as it was typed."""

    def __init__(
        self, own: Spelling, wanted: Spelling, say: dict[str, str], folder: str = ""
    ) -> None:
        """`folder` is the skill's, for a tool that has no name for it."""
        self.own, self.wanted, self.say, self.folder = own, wanted, say, folder
        self.native: list[str] = []  # what was printed for the tool to fill in

    def text(self, text: str, constructs: Sequence[Construct]) -> str:
        pieces, position = [], 0
        for construct in constructs:
            pieces += [self.plain(text[position : construct.start]), self.printed(construct, text)]
            position = construct.end
        return "".join([*pieces, self.plain(text[position:])])

    def plain(self, text: str) -> str:
        """What stands between constructs, inside a command too."""
        return text

    def printed(self, construct: Construct, text: str) -> str:
        typed = text[construct.start : construct.end]
        before = text[construct.start - 1 : construct.start]
        if construct.kind == "literal":
            if self.wanted.escapes:
                return r"\$"
            return typed if self.wanted == self.own else construct.value + "$"
        if construct.kind == "folder":
            return (self.wanted.folder or self.folder) + construct.value
        if construct.kind in ARGUMENT_KINDS:
            native = self._argument(construct, typed, text[construct.end : construct.end + 1])
            if before in ("!", "@") and native.startswith("{"):  # it would be run, or read
                native = ""
        else:
            native = self._pulled_in(construct, typed, before)
        if not native:
            words = self._words(construct)
            would_run = before == "!" and words.startswith("`")
            return " " + words if would_run else words
        self.native.append(native)
        return native

    def _argument(self, construct: Construct, typed: str, after: str) -> str:
        wanted = self.wanted
        runs_on = RUNS_ON.match(after)
        if construct.kind == "arguments":
            if runs_on and wanted.arguments.startswith("$") and typed != wanted.arguments:
                return typed if wanted == spelling(SOURCE) else ""  # a source may have `{{args}}`
            return wanted.arguments
        name_runs_on = wanted.named.endswith(SLOT) and runs_on
        if construct.kind == "named" and wanted.named and not name_runs_on:
            return typed if wanted.named == self.own.named else _fill(wanted.named, construct.value)
        if not wanted.first:
            return ""
        number = construct.position + int(wanted.first)
        is_recounted = typed[1:].isdigit() and int(typed[1:]) != number
        if construct.kind == "position" and wanted.first == self.own.first and not is_recounted:
            return typed
        if wanted.first == "0":  # unlike `$0`, this is an argument whatever the skill declares
            return f"{wanted.arguments}[{construct.position}]"
        return "" if after.isdigit() else f"${construct.position + 1}"

    def _pulled_in(self, construct: Construct, typed: str, before: str) -> str:
        """A command or a file. Empty where the tool would not take it as it was meant."""
        form, own = self.wanted.command, self.own.command
        if construct.kind == "file":
            form, own = self.wanted.file, self.own.file
        # Tools differ in how they quote arguments, so only the author's own may put them in.
        has_arguments = any(one.kind in ARGUMENT_KINDS for one in construct.inner)
        is_own = form == own and self.wanted.first == self.own.first
        if not form or (has_arguments and not is_own):
            return ""
        value = self._inner().text(construct.value, construct.inner)
        if is_own:
            return typed.replace(construct.value, value, 1) if construct.inner else typed
        if self.wanted.expands and re.search(self.wanted.expands, value):
            return ""
        value = value.strip()
        if form.endswith("}"):
            return _fill(form, value) if _is_balanced(value) else ""
        ends_early = "[`\n]" if construct.kind == "command" else r"[^\w./-]"
        if not value or re.search(ends_early, value):
            return ""
        gap = " " if before.strip() else ""  # a tool takes it only at the start of a word
        return gap + _fill(form, value)

    def _inner(self) -> "Respeller":
        """For the text in a command, with a list of its own of what it printed."""
        return type(self)(self.own, self.wanted, self.say, self.folder)

    def _words(self, construct: Construct) -> str:
        say = self.say
        if construct.kind == "arguments":
            return say["all_arguments"]
        if construct.kind == "position":
            return say["argument"].format(construct.position + 1)
        if construct.kind == "named":
            return say["named_argument"].format(construct.position + 1, construct.value)
        # The model runs it, so the tool may fill it in first.
        inner = self._inner()
        value = inner.text(construct.value, construct.inner).strip()
        self.native += inner.native
        if "\n" in value:
            fence = fence_for(value)
            return f"{say['run_block']}\n\n{fence}sh\n{value}\n{fence}\n"
        ticks = fence_for(value, 1)
        space = " " if "`" in value else ""
        word = "file_text" if construct.kind == "file" else "command_output"
        return say[word].format(f"{ticks}{space}{value}{space}{ticks}")


def _fill(form: str, value: str) -> str:
    return form.replace(SLOT, value)


def _is_balanced(text: str) -> bool:
    depth = 0
    for character in text:
        depth += (character == "{") - (character == "}")
        if depth < 0:
            return False
    return depth == 0
