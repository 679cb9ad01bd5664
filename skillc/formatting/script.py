"""JavaScript, TypeScript and JSX as nested tokens, without what a formatter may add or drop.

This is no grammar. A misread text compares as different, because its layout then counts.
"""

import re
from typing import NamedTuple

STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
BLOCK_COMMENT = r"/\*.*?(?:\*/|\Z)"
NUMBER = r"(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?\d++)?\w*"
_COMMENT = rf"//[^\n]*|{BLOCK_COMMENT}"
_OPERATOR = r"\.\.\.|\?\.(?!\d)|=>|[=!]==?|\+\+|--|(?:&&|\|\||\?\?|\*\*|[-+*/%&|^<>])=?"
_TOKEN = re.compile(rf"\s*+({_COMMENT}|{STRING}|{NUMBER}|[\w$#]+|{_OPERATOR}|.|)", re.S)
_REGEX = re.compile(r"((?:[^\\/\[\n]|\\.|\[(?:[^\\\]\n]|\\.)*+\]?)*+/?\w*)")
_TEMPLATE_TEXT = re.compile(r"((?:[^`\\$]|\\.?|\$(?!\{))*+(?:`|\$\{)?)", re.S)
_CODE_TAG = re.compile(  # before a template that Prettier formats as code
    r"\b(?:css|keyframes|styled[.(][\w.()]+|gql|graphql|html|template:|styles:[\s\[]*)\s*`\Z"
)
_ELEMENT = re.compile(r">|(?![A-Z]\w*(?:,| extends | = |>\())[A-Za-z]")  # no type parameter
_TAG_TOKEN = re.compile(rf"""\s*+({_COMMENT}|"[^"]*"|'[^']*'|[\w.:-]+|/>|.|)""", re.S)
_TEXT_TOKEN = re.compile(r"""(?:\s|\{" "\}|\{' '\})*+(</[^<>]*>|[^\s<{]+|.|)""")
_STATEMENT_END = re.compile(r"[ \t]*(?:[;\n}]|//|\Z)")
_LOOSEST_FIRST = [
    ", ;",
    "= += -= *= /= %= **= &= |= ^= &&= ||= ??= => : ... yield return throw case default else async",
    *["?", "?? ||", "&&", "|", "^", "&", "== != === !=="],
    *["< > <= >= in of instanceof as satisfies extends", "+ -", "* / %", "**"],
    "! ~ sign+ sign- keyof void delete await",
    ". ?. ( [ ` new typeof",
]
_RANK = {sign: rank for rank, signs in enumerate(_LOOSEST_FIRST) for sign in signs.split()}
_NOT_ASSOCIATIVE = {_RANK[sign] for sign in (",", "==", "<", "+", "*")}


class Term(NamedTuple):
    token: str
    inner: tuple["Term", ...] = ()  # of brackets, a template or an element


_EDGE = Term(";")


def script_tokens(text: str) -> list[object]:
    scanner = _Scanner(text)
    found: list[object] = []
    while scanner.position < len(text):
        found.append(scanner.code("{"))
    return [*found, scanner.comments]


def spelling(token: str) -> str:
    """One spelling for a string or a number."""
    if token[0] in "\"'":
        return '"' + re.sub(r"""(\\\\)|\\(["'])""", r"\1\2", token[1:].removesuffix(token[0]))
    if number := re.match(r"(?=\.?\d)(\d*)\.?(\d*)(.*)", token):
        whole, fraction, rest = number.groups()
        digits = f"{whole or 0}.{fraction}".rstrip("0").rstrip(".")
        return digits + re.sub(r"^e\+?(-?)0*(?=\d)", r"e\1", rest.lower())
    return token


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.comments: list[str] = []  # kept apart, because they move past punctuation

    def _take(self, pattern: re.Pattern[str]) -> str:
        while match := pattern.match(self.text, self.position):
            self.position = match.end()
            if not match[1].startswith(("//", "/*")) or pattern not in (_TOKEN, _TAG_TOKEN):
                return match[1]
            self.comments.append(" ".join(match[1].split()))
        return ""

    def code(self, opener: str) -> Term:
        """Scans code up to the bracket that closes `opener`."""
        terms = [_EDGE]
        while (token := self._take(_TOKEN)) not in ("", ")", "]", "}"):
            if token not in ("|", "&") or _is_value(terms[-1]) or terms[-1].token in ("{", "void"):
                terms.append(self._term(token, terms[-1]))  # but no `|` that only opens a union
        return Term(opener, _tidied([*terms, _EDGE], opener))

    def _term(self, token: str, last: Term) -> Term:
        if token in ("(", "[", "{"):
            return self.code(token)
        if token == "`":
            return self._template()
        if last.token in (".", "?."):
            return Term("." + token)  # a property, even if it is spelled like a keyword
        if token == "return" and _STATEMENT_END.match(self.text, self.position):
            return Term("return nothing")
        starts_line = self.text.endswith("\n<", 0, self.position)  # examples omit semicolons
        if starts_line or not _is_value(last):
            if token in ("+", "-"):
                return Term("sign" + token)
            if token in ("/", "/="):
                return Term(token + self._take(_REGEX))
            if token == "<" and _ELEMENT.match(self.text, self.position):
                return self._element()
        return Term(spelling(token))

    def _template(self) -> Term:
        holds_code = _CODE_TAG.search(self.text, max(0, self.position - 80), self.position)
        parts: list[Term] = []
        while text := self._take(_TEMPLATE_TEXT):
            words = re.findall(r"\w+|[^\s;,'\"]", text) if holds_code else [text]
            parts += map(Term, words)
            if not text.endswith("${"):
                break
            parts.append(self.code("{"))
        return Term("`", tuple(parts))

    def _element(self) -> Term:
        parts = []
        while (token := self._take(_TAG_TOKEN)) not in ("", ">", "/>"):
            parts.append(self.code("{") if token == "{" else Term(spelling(token)))
        parts.append(Term(token))
        while token not in ("", "/>") and not token.startswith("</"):
            token = self._take(_TEXT_TOKEN)
            if token == "<":
                parts.append(self._element())
            else:
                parts.append(self.code("{") if token == "{" else Term("".join(token.split())))
        return Term("<>", tuple(parts))


def _is_value(term: Term) -> bool:
    """Whether a `(` after it is a call, and a `/` a division."""
    if term.token in _RANK:
        return term.token in ("(", "[", "`")
    return term.token not in ("{", "<>")


def _tidied(terms: list[Term], opener: str) -> tuple[Term, ...]:
    kept: list[Term] = []
    for before, term, after in zip(terms, terms[1:], terms[2:], strict=False):
        if term.token == "(" and not _is_value(before) and _is_redundant(before, term, after):
            if before.token == "=>" and term.inner[0].token == "{":
                kept.append(Term("an object, not a block"))
            kept += term.inner
        elif term == Term("(") and kept[-2:-1] == [Term("new")]:
            continue  # `new A()` is `new A`
        elif term.token in (",", ";"):
            if opener != "{" and after is not _EDGE and after.token != ">":
                kept.append(term)
        elif term.token[0] == '"' and opener == "{" and _is_key(before, after):
            kept.append(Term(term.token[1:] or '"'))
        else:
            kept.append(term)
    return tuple(kept)


def _is_key(before: Term, after: Term) -> bool:
    return after.token in (":", "?", "(") and _RANK.get(before.token, 0) in (0, _RANK["("])


def _is_redundant(before: Term, group: Term, after: Term) -> bool:
    """Whether what the parentheses hold binds more tightly than its neighbours."""
    if not group.inner:
        return False
    inside = min(_RANK.get(term.token, _RANK["."]) for term in group.inner)
    left = _RANK.get(":" if before.token == "?" else before.token, 0)
    right = _RANK.get(after.token, 0)
    if after.token == "**":  # it groups from the right
        right += 1
    if after.token in ("await", "delete", "void", "new", "typeof"):  # the next statement
        right = 0
    return inside >= right and (inside > left if left in _NOT_ASSOCIATIVE else inside >= left)
