"""What a description claims: not what the skill is not for, or leaves to another skill."""

import re
from collections.abc import Container

from skillc.routing.cards import Card

_SENTENCE_END = re.compile(r"[.;!?]\s|[。；！？]")
_DISCLAIMER = re.compile(
    r"(?:\bnot|\bnever|n['’]t) (?:be |to be |intended |meant )?"
    r"(?:used?|for|trigger|invoke)\b"
)
_CHINESE_DISCLAIMER = re.compile("不适用|不适合|不要?用于|[不请][要勿](?:使用|触发)")
_REFERRAL = re.compile(
    r"(?: (?:use|see|to|prefer) (?:the )?|[用见走给] ?)[`/]?(?:[a-z0-9/_-]++@)?"
    r"([a-z0-9]++(?:-[a-z0-9]++)+)"
)
# A name of one word may be just a word, as in "wants to see logs", so it needs the comma.
_SHORT_REFERRAL = re.compile(r", see `?([a-z0-9]++)(?!-)")


def claims(card: Card, names: Container[str]) -> str:
    """`names` are those of all the skills. The first sentence stays, whichever it names."""
    text = card.description.lower()
    if not text.isascii():
        text = _CHINESE_DISCLAIMER.sub(" not for ", text)
    denies = "not " in text or "never " in text or "'t " in text or "’t " in text
    if not (denies and _DISCLAIMER.search(text)) and not _refers(text, card.name, names):
        return text
    lead, *rest = (_DISCLAIMER.split(one, maxsplit=1)[0] for one in _SENTENCE_END.split(text))
    kept = [sentence for sentence in rest if not _refers(sentence, card.name, names)]
    return " ".join([lead, *kept])


def _refers(text: str, own: str, names: Container[str]) -> bool:
    found = _REFERRAL.findall(f" {text}") if "-" in text else []
    found += _SHORT_REFERRAL.findall(text)
    return any(name != own and name in names for name in found)
