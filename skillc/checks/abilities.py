"""What a file of a skill shows that the skill can do. Finding nothing proves nothing."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from skillc.checks.lints.contents import invisible_runs
from skillc.frontends.constructs import Setting, parse
from skillc.frontends.spellings import SOURCE, spelling
from skillc.markdown import Code
from skillc.text import one_line

Kind = Literal["pipe", "invisible", "command", "hidden", "script", "host"]

_SCRIPT_ENDINGS = (
    *(".sh", ".bash", ".zsh", ".fish", ".ps1", ".bat", ".cmd", ".exe", ".py", ".rb", ".pl"),
    *(".php", ".lua", ".js", ".mjs", ".cjs", ".ts", ".mts", ".applescript", ".vbs", ".jar"),
)
_PAGE_ENDINGS = (".md", ".mdx", ".mdc", ".markdown")
_HOST = re.compile(r"://(?:[^\s/@\"'<>`]{1,200}@)?(\w[\w-]*(?:\.[\w-]+)+|\[[0-9a-fA-F:]+\])")
_SHELL = r"(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|iex|IEX|Invoke-Expression)"
_PIPE = re.compile(
    r"\|(?<!\|\|)[ \t]*(?:\\?\n[ \t]*)?(?:(?:sudo|(?:/usr/bin/)?env)(?: +(?:-\S+|\w+=\S*))* +)?"
    rf"(?:/[\w/]+/)?(?:(?P<shell>{_SHELL})|python3?|node|perl|ruby)(?![\w.=/-])"
)
_FETCHER = r"(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)\b"
_FETCHED = re.compile(rf"\((?:(?<=[$<]\()|(?<=iex \())[ \t]*{_FETCHER}")
_RUNS_IT = re.compile(rf"(?:\b{_SHELL}|\beval|\bsource|\s\.)(?: +-\w+)* +[\"']?[$<]?\Z")
# As in `bash|zsh` and `{{ps1|sh}}`.
_CHOICE = re.compile(rf"(?:(?<![\w.]){_SHELL}|\{{[\w|\\]+)\\?\Z")
_HIDING_TAG = re.compile(
    r"<(?:!--|(?:script|style|template)\b|[a-zA-Z][^<>]{0,300}?"
    r"(?:\shidden(?=[\s=>/])|display: *none|visibility: *hidden|font-size: *0(?![.\d])))"
)
_LINK_AS_COMMENT = re.compile(r"\]: *(?:#|<>) +[(\"'].*")
_MOST_CHARACTERS = 300  # of a detail
_MOST_LEAD = 40  # characters
_TAGS = 0xE0000  # the tag characters mirror ASCII from here


class Ability(Struct, frozen=True):
    kind: Kind
    path: str
    line: int  # 0: the whole file
    detail: str


def is_script(path: str, start: bytes, is_executable: bool) -> bool:
    is_program = start.startswith((b"#!", b"\x7fELF"))
    return is_program or path.lower().endswith(_SCRIPT_ENDINGS) or is_executable


def found_in(path: str, text: str) -> Iterator[tuple[Kind, int, str]]:
    """The kind, the position and the whole text of each."""
    hosts: dict[str, int] = {}
    for host in _HOST.finditer(text):
        hosts.setdefault(host[1].lower(), host.start())
    for name, at in hosts.items():
        yield "host", at, name
    for at in _pipes(text):
        yield "pipe", at, _piping(text, at)
    for run in invisible_runs(text):
        yield "invisible", run.start(), _spelt_out(run[0])
    if "!`" in text or "```!" in text:
        for construct in parse(text, spelling(SOURCE), Setting()):
            if construct.kind == "command" and not path.lower().endswith(_SCRIPT_ENDINGS):
                yield "command", construct.start, construct.value
    if path.lower().endswith(_PAGE_ENDINGS):
        for at, hidden in _unrendered(text):
            yield "hidden", at, hidden


def shortened(detail: str) -> str:
    detail = one_line(detail)
    return detail if len(detail) <= _MOST_CHARACTERS else f"{detail[:_MOST_CHARACTERS]}..."


def _line_around(text: str, at: int) -> tuple[str, str]:
    before = text[max(at - _MOST_CHARACTERS, 0) : at].rpartition("\n")[2]
    return before, text[at : at + _MOST_CHARACTERS].partition("\n")[0]


def _piping(text: str, at: int) -> str:
    """Its line. Long prose before the download is left off, or only that would be shown."""
    before, after = _line_around(text, at)
    fetcher = re.search(_FETCHER, before)
    if fetcher and fetcher.start() > _MOST_LEAD:
        before = before[fetcher.start() :]
    return before + after


def _pipes(text: str) -> Iterator[int]:
    for pipe in _PIPE.finditer(text):
        before, after = _line_around(text, pipe.start())
        rest = after[len(pipe[0]) :].lstrip()
        is_fetched = bool(re.search(_FETCHER, before))
        is_cell = not before or before.lstrip().startswith("|")
        is_choice = bool(_CHOICE.search(before))
        if pipe["shell"]:
            is_alone_on_line = not before and not rest
            is_pipe = is_fetched or is_alone_on_line or not (is_cell or is_choice)
        else:  # given a program of its own, an interpreter reads mere data
            is_pipe = is_fetched and bool(re.match(r"-?(?:$|[\s`\"');&|])", rest))
        if is_pipe:
            yield pipe.start()
    for fetched in _FETCHED.finditer(text):
        if _RUNS_IT.search(_line_around(text, fetched.start())[0]):
            yield fetched.start()


def _spelt_out(run: str) -> str:
    tags = [chr(ord(one) - _TAGS) for one in run if 0x20 <= ord(one) - _TAGS < 0x7F]
    names = " ".join(f"U+{ord(one):04X}" for one in list(dict.fromkeys(run))[:4])
    return f"tag characters that spell: {''.join(tags)}" if tags else names


def _unrendered(text: str) -> Iterator[tuple[int, str]]:
    """What a model reads, and a reader of the rendered page does not."""
    code, end = None, 0
    for tag in _HIDING_TAG.finditer(text):
        code = code or Code(text)
        if tag.start() >= end and tag.start() not in code:
            closing = "-->" if tag[0] == "<!--" else "</"
            found = text.find(closing, tag.end())
            end = len(text) if found < 0 else found + len(closing)
            yield tag.start(), text[tag.start() : end].removesuffix("</")
    for comment in _LINK_AS_COMMENT.finditer(text):
        code = code or Code(text)
        if comment.start() not in code:
            yield comment.start(), _line_around(text, comment.start())[0] + comment[0]
