"""The text of a tool's own file, in the spelling that sources have."""

import re

from skillc import lazy, paths
from skillc.frontends.constructs import Construct, Setting, parse, setting_of
from skillc.frontends.locales import words_in
from skillc.frontends.respelling import Respeller
from skillc.frontends.spellings import SOURCE, WORDS, Spelling, spelling
from skillc.ir import Skill, Texts
from skillc.markdown import Code

_SIGN = lazy.pattern(r"[$!]|\{\{args|@\{")
# What Claude Code would run or fill in, wherever it stands.
_INLINE_RUN = lazy.pattern(r"!(?<!\S!)(?=`[^`]+`)")
_FENCED_RUN = lazy.pattern(r"```!")
_ARGUMENT = lazy.pattern(r"\$(?<!\\\$)(?=ARGUMENTS|\d(?!(?a:\w)|[.,]\d))")
_ESCAPED = lazy.pattern(r"\\(?<!\\\\)(?=\$(?:\d|ARGUMENTS))")


class _ToSource(Respeller):
    def plain(self, text: str) -> str:
        """What was mere text to its own tool must be so in a source too."""
        text = _FENCED_RUN.sub("``` !", text)
        if self.own.command != self.wanted.command:
            text = _INLINE_RUN.sub("! ", text)
        if self.own.arguments:  # without a spelling of their own, people borrow this one
            text = _ARGUMENT.sub(r"\\$", _ESCAPED.sub(r"\\" * 3, text))
        return text


def as_source_text(text: str, own: Spelling, setting: Setting) -> tuple[str, Texts]:
    """With the names that it needs under `arguments`."""
    source = spelling(SOURCE)
    if own == source or not _SIGN.search(text):
        return text, ()
    constructs = parse(text, own, setting)
    return _ToSource(own, source, words_in("en")).text(text, constructs), _names(constructs)


def in_words(skill: Skill) -> str:
    """Its text, to make a description of. No tool fills in a description."""
    text, source = skill.instructions, spelling(SOURCE)
    if not _SIGN.search(text):
        return text
    respeller = Respeller(source, spelling(WORDS), words_in("en"), ".")
    # A description may not have angle brackets.
    respeller.say = {word: said.strip("<>") for word, said in respeller.say.items()}
    return respeller.text(text, parse(text, source, setting_of(skill)))


def _names(constructs: list[Construct]) -> Texts:
    return tuple(dict.fromkeys(one.value for one in constructs if one.kind == "named"))


def with_plain_links(text: str, path: str, scheme: str) -> str:
    """A link such as `(mdc:docs/a.md)` starts at the folder that holds the tool's own."""
    lead = f"]({scheme}"
    if not scheme or lead not in text:
        return text
    hidden = (one for one in paths.parents(path) if paths.base(one).startswith("."))
    top = paths.parent(next(hidden, ""))
    way_up, code = "../" * path.removeprefix(f"{top}/" if top else "").count("/"), Code(text)
    link = re.compile(re.escape(lead) + r"(?![a-z]+:|[/#])")
    return link.sub(lambda found: found[0] if found.start() in code else f"]({way_up}", text)
