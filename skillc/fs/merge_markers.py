"""The marks that git leaves in a file whose merge nobody has resolved."""

from collections.abc import Iterator

from skillc import lazy
from skillc.diagnostics import Diagnostic, Span, error
from skillc.fs.files import Files
from skillc.markdown import Code

_OPENING = "<<<<<<< "
_MARKERS = (f"\n{_OPENING}", "\n=======", "\n>>>>>>> ")
# Files whose subject may well be a conflict, and manuals whose blocks of code are not parsed here.
_SAMPLE = lazy.pattern(
    r"\.(?:diff|patch|adoc|asc|asciidoc)$|/(?:fixtures?|testdata|tests?|evals?|examples?)/"
)


def _openings(text: str) -> Iterator[int]:
    """Where each conflict starts."""
    padded, at = "\n" + text, 0
    while (start := padded.find(_MARKERS[0], at)) >= 0:
        at = start
        for marker in _MARKERS[1:]:
            if (at := padded.find(marker, at)) < 0:
                return
        yield start


def has_merge_conflict(data: bytes) -> bool:
    return next(_openings(data.decode(errors="replace")), None) is not None


def unresolved_merge(files: Files, path: str, data: bytes) -> list[Diagnostic]:
    """A skill may teach how to resolve a conflict. So in a sample, only git can tell."""
    if _OPENING.encode() not in data:
        return []
    text = data.decode("utf-8-sig", "replace")
    starts = list(_openings(text))
    real = starts
    if path.lower().endswith((".md", ".mdx")):
        code = Code(text)
        real = [start for start in starts if start not in code]
    if _SAMPLE.search("/" + path.split("/", 2)[-1]):
        real = []
    if starts and not real:
        repository = files.repositories.of(path)
        real = starts if repository and repository.is_unmerged(path) else []
    if not real:
        return []
    span = Span(path, text.count("\n", 0, real[0]) + 1, 1, len(_OPENING) - 1)
    advice = "keep the side that is right, and remove the markers"
    return [error("merge-conflict", f"{path} has an unresolved merge", span, advice)]
