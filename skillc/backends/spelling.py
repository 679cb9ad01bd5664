"""An author's text, spelt for the tools that read one place."""

import re

from skillc import lazy
from skillc.backends.defuse import MENTION
from skillc.backends.filters import Words
from skillc.backends.sites import Place
from skillc.frontends.constructs import Construct, may_have_constructs, parse, setting_of
from skillc.frontends.respelling import Respeller
from skillc.frontends.spellings import SOURCE, Spelling, shared_by, spelling
from skillc.ir import Skill
from skillc.markdown import Code

_MEANT_AS_IMPORT = lazy.pattern(r"[./~]|\S*\.(?:md|txt|json|ya?ml)\b")


def spelling_at(place: Place) -> Spelling:
    return shared_by(place.spellings or (place.form.spelling,))


def _loses_commands(place: Place) -> bool:
    could_run = any(spelling(name).command for name in place.spellings)
    return could_run and not spelling_at(place).command


class Speller:
    """For one skill, and one place after another."""

    def __init__(self, skill: Skill, say: Words) -> None:
        self.skill, self.say = skill, say
        texts = (skill.instructions, *(part.text for part in skill.fragments))
        self.is_needed = any(may_have_constructs(skill, text) for text in texts)
        self._parsed: dict[str, list[Construct]] = {}
        self._native: dict[str, list[str]] = {}  # by place
        # A folder where its commands became words, though one of the tools there could run them.
        self.unrun_in = ""

    def spelt(self, text: str, place: Place, folder: str) -> str:
        """`folder` is the skill's, as the model can reach it."""
        if text not in self._parsed:
            self._parsed[text] = parse(text, spelling(SOURCE), setting_of(self.skill))
        constructs = self._parsed[text]
        if place.form.is_rule:  # its tool may import the file, by rules of its own
            constructs = [one for one in constructs if one.kind != "file"]
        if _loses_commands(place) and any(one.kind == "command" for one in constructs):
            self.unrun_in = place.path
        respeller = Respeller(spelling(SOURCE), spelling_at(place), self.say, folder)
        self._native[place.path] = respeller.native
        return respeller.text(text, constructs)

    def is_unsafe(self, body: str, place: Place) -> bool:
        """Whether the tool would expand or run more of a body than its author marked."""
        if place.form.is_folder:
            return any(sign in body for sign in place.form.unsafe)
        for native in sorted(self._native.get(place.path, ()), key=len, reverse=True):
            body = body.replace(native, "x", 1)
        expands = spelling_at(place).expands
        if expands and re.search(expands, body):
            return True
        return any(sign in body for sign in place.form.unsafe)

    def with_mentions_kept(self, text: str) -> str:
        """For a tool that would take `@types/node` for a file, and drop it."""
        code = Code(text)

        def kept(found: re.Match[str]) -> str:
            is_file = _MEANT_AS_IMPORT.match(found[1]) or found[1].startswith(self.skill.mentioned)
            return "@" if is_file or found.start() in code else r"\@"

        return MENTION.sub(kept, text)
