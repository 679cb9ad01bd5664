"""What a file in the sources is, judged by its name and, where that leaves doubt, by its text."""

from collections.abc import Iterator

from skillc import lazy, paths
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, warning
from skillc.frontends.sources import is_data, is_skill
from skillc.fs.files import LONGEST_LINK
from skillc.ir import SKILL_FILE, Asset, Origin
from skillc.names import folded, is_reserved_on_windows

_MARKDOWN, _DSL = "skill.md", "skill.skl"
MAIN_FILES = frozenset((_MARKDOWN, _DSL, "skill.yaml", "skill.yml", "skill.json"))
LONE_ENDINGS = (".yaml", ".yml", ".skl", ".agent.md")
UNWRITABLE = lazy.pattern(r"[\x00-\x1f\\\ud800-\udfff]")
# Where git cannot make a link, it writes the link's target into a file, with no line end.
_LINK_AS_TEXT = lazy.pattern(rb"[\w.][\w./ @+-]*")
_NEARLY_MAIN = lazy.pattern(
    r"(?i)\s*(?:skills?|skil|sklll|skiil)\s*(?:\(\d+\)|copy)?\s*"
    r"(?:\.(?:md|markdown|mdx|mdc|txt|rtf|docx?|ya?ml|json|skl)\s*){2,}"
    r"|\s*skill\s*(?:\(\d+\)|copy)?\s*(?:\.(?:md|markdown|mdx|mdc|txt|rtf|docx?)\s*)?"
)
_HEAD = 10_000  # bytes, within which a description starts
_DESCRIBED = lazy.pattern(rb"(?:\xef\xbb\xbf)?\s*---[ \t\r]*\n(?:(?!---).*\n)*?description:")


def has_main(listing: dict[str, str]) -> bool:
    return SKILL_FILE in listing or not MAIN_FILES.isdisjoint(map(str.lower, listing))


def makes_inner_skill(name: str, data: bytes) -> bool:
    """Inside a skill, a `skill.md` may be a page about skills, and a `skill.json` anyone's."""
    if is_data(name):
        return is_skill(data.decode("utf-8-sig", "replace"), name)
    return name.lower() == _DSL or b"description" in data[:_HEAD]


def stray_skill(path: str, data: bytes) -> Iterator[Diagnostic]:
    """For a Markdown file outside any skill. Most are fragments, which have no description."""
    if _DESCRIBED.match(data, 0, _HEAD):
        folder = path.rpartition(".")[0]
        message = "this file has a `description`, but a lone Markdown file is no skill"
        yield warning("not-a-skill", message, Span(path, 1), f"move it to {folder}/{SKILL_FILE}")


def misnamed_skill(folder: str, listing: dict[str, str]) -> Iterator[Diagnostic]:
    """For a folder with no main file. Notepad adds `.txt`, and Windows then hides it."""
    for name in filter(_NEARLY_MAIN.fullmatch, listing):
        if listing[name] != "folder":
            message = f"{folder} is no skill, because its file is named `{name}`"
            meant = next((main for main in MAIN_FILES - {_MARKDOWN} if main in name), SKILL_FILE)
            yield warning("not-a-skill", message, Span(f"{folder}/{name}"), f"rename it `{meant}`")


def link_as_text(name: str, data: bytes) -> str | None:
    """The target, if a file may be a link. A `.txt` that names a script is only a text."""
    if len(data) >= LONGEST_LINK or not _LINK_AS_TEXT.fullmatch(data):
        return None
    written, (_, dot, ending) = data.decode(), name.rpartition(".")
    if dot and not written.endswith(dot + ending):
        return None
    return written if "/" in written or name.endswith(".md") else None


def origin_of(folder: str, mains: dict[str, str]) -> Origin:
    """`mains` are the real paths of the folder's main files, by name."""
    names = sorted(mains, key=lambda name: name.lower() != _MARKDOWN)
    if not names:
        return Origin(folder, folder)
    if len(names) == 1:
        return Origin(mains[names[0]], folder)
    if len(names) == 2 and names[0].lower() == _MARKDOWN and is_data(names[1]):
        return Origin(mains[names[0]], folder, companion=mains[names[1]])
    message = f"{folder} has {' and '.join(names)}"
    advice = "keep one; only a SKILL.md and a skill.yaml go together"
    raise SkillcError(error("ambiguous-source", message, Span(mains[names[-1]], 1), advice))


def unusable_name(path: str) -> Diagnostic:
    """Of a source in place. Its own tool may get by, so that stops no build."""
    message = f"the name {path!a} cannot be written on every system"
    return warning("bad-file-name", message, None, "rename it")


def name_problems(assets: list[Asset], folder: str) -> Iterator[Diagnostic]:
    seen: dict[str, str] = {}
    for asset in assets:
        span = Span(paths.join(folder, asset.path))
        for path in (asset.path, *paths.parents(asset.path)):
            if (first := seen.setdefault(folded(path), path)) != path:
                message = f"`{path}` and `{first}` are one name on macOS and Windows"
                yield error("bad-file-name", message, span, "rename one")
                break
        if is_reserved_on_windows(asset.path):
            yield warning("bad-file-name", f"Windows cannot hold `{asset.path}`", span, "rename it")
