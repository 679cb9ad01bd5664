"""The report as one HTML file, which only ever replaces another."""

import os
import re
import stat
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from tempfile import TemporaryDirectory

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup
from msgspec import json

from skillc.diagnostics import SkillcError, Span, error
from skillc.parallel import parallel_map
from skillc.reporting.packing import packed
from skillc.reporting.withholding import redacted

FORMAT = 1
_MARK = re.compile(rb"(?:\xef\xbb\xbf)?<!doctype html>\s*<!-- skillc report v(\d{1,9})\b")
# The scripts share one scope. The views stand between the frame and what starts the page.
_FIRST = ("page.css", "elements.js", "frame.js", "diagram.js", "views.js", "tools.js")
_LAST = "main.js"
_FEWEST_PACKED = 200  # skills; the texts of fewer stay plain, where grep finds them
_WEB = files("skillc.reporting") / "web"


def _joined(suffix: str) -> Markup:
    others = sorted({file.name for file in _WEB.iterdir()} - {*_FIRST, _LAST})
    names = [name for name in (*_FIRST, *others, _LAST) if name.endswith(suffix)]
    return Markup("\n".join((_WEB / name).read_text(encoding="utf-8") for name in names))


def chinese() -> dict[str, str]:
    """Each English text of the page, with its translation."""
    texts: dict[str, str] = {}
    for file in sorted((_WEB / "zh").iterdir(), key=lambda file: file.name):
        texts |= json.decode(file.read_bytes(), type=dict[str, str])
    return texts


def _csp_hash(source: str) -> str:
    """The hash by which the page's content security policy allows this script or style."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _embedded(value: object) -> Markup:
    """JSON for a `<script>` element. `<` is escaped, so that no text can end the element."""
    return Markup(json.encode(redacted(value)).decode().replace("<", "\\u003c"))


def _packed_texts(texts: list[object]) -> list[object]:
    return [packed(redacted(one)) for one in texts]


def render_page(overview: object, texts: Sequence[object]) -> bytes:
    if len(texts) >= _FEWEST_PACKED:
        texts = parallel_map(_packed_texts, list(texts), _FEWEST_PACKED)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters.update(embedded=_embedded, allowed=_csp_hash)
    template = (_WEB / "page.html.j2").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        format=FORMAT,
        overview=overview,
        texts=texts,
        style=_joined(".css"),
        script=_joined(".js"),
        chinese=chinese(),
    )
    return page.encode()


def render_live_page() -> bytes:
    """The same page with nothing of a project in it. It asks the server that it came from."""
    return render_page(None, [])


def check_destination(path: str, root: str, shown: str) -> None:
    def refusal(code: str, message: str, advice: str = "") -> SkillcError:
        advice = advice or "choose another file with `-o`"
        return SkillcError(error(code, f"{shown} {message}", Span(shown), advice))

    inside = os.path.join(root, "")
    if path.startswith(inside) and not os.path.realpath(path).startswith(inside):
        raise refusal("unsafe-path", "leads out of the project by a link")
    if not os.path.lexists(path):
        return
    mark = None
    if os.path.isfile(path) and not os.path.islink(path):
        with open(path, "rb") as file:
            mark = _MARK.match(file.read(200))
    if not mark:
        raise refusal("foreign-file", "exists, and is not a report that skillc wrote")
    if int(mark[1]) > FORMAT:
        raise refusal("newer-format", "was written by a newer skillc", "upgrade skillc")


def save_page(page: bytes, path: str, private: int) -> None:
    """Writes atomically, and without the permission bits `private`."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with TemporaryDirectory(prefix=".skillc-", dir=os.path.dirname(path)) as folder:
        staged = os.path.join(folder, "report")
        with open(staged, "wb") as file:
            file.write(page)
        mode = os.stat(path if os.path.exists(path) else staged).st_mode
        os.chmod(staged, stat.S_IMODE(mode) & ~private)
        os.replace(staged, path)
