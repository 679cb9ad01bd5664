"""The address of a folder or a SKILL.md as a browser shows it, as a repository, ref and path."""

from tempfile import TemporaryDirectory
from urllib.parse import unquote

from msgspec.structs import replace

from skillc import paths
from skillc.config import LibrarySource
from skillc.diagnostics import SkillcError, error
from skillc.ir import SKILL_FILE
from skillc.libraries.addresses import browser_page
from skillc.libraries.git import RemoteRepository


def as_repository(wanted: LibrarySource, root: str) -> LibrarySource:
    """Any other address stays as it is. A `ref` or `path` that is given apart prevails."""
    page = browser_page(wanted.git)
    if not page:
        return wanted
    library, rest = replace(wanted, git=page[1]), unquote(page[3]).strip("/")
    with TemporaryDirectory() as folder:
        ref = RemoteRepository(library, root, f"{folder}/library").ref_at_start_of(rest)
    path = rest.removeprefix(ref).strip("/")
    if paths.base(path) == SKILL_FILE:
        path = paths.parent(path)
    elif page[2] == "blob":
        advice = f"give the address of a folder, or of a {SKILL_FILE}"
        raise SkillcError(error("bad-library", f"`{path}` is no skill", None, advice))
    ref = "" if ref == "HEAD" else ref
    return replace(library, ref=wanted.ref or ref, path=wanted.path or path)
