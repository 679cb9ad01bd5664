"""Tools' permission rules and ignore files, which skillc only lists."""

from typing import NamedTuple

from skillc import paths
from skillc.diagnostics import SkillcError
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files


class UnmanagedFile(NamedTuple):
    path: str
    what: str


def unmanaged_files(files: Files, tool: str, folder: str = "") -> list[UnmanagedFile]:
    """Those that git does not ignore."""
    found = []
    for local, key in imports().permission_rules.get(tool, {}).items():
        if _has(files, path := paths.join(folder, local), key):
            found.append(UnmanagedFile(path, "permission rules"))
    for local in imports().ignore_files.get(tool, ()):
        if _has(files, path := paths.join(folder, local), ""):
            found.append(UnmanagedFile(path, "ignore rules"))
    ignored = files.ignored([one.path for one in found]) if found else ()
    return [one for one in found if one.path not in ignored]


def _has(files: Files, path: str, key: str) -> bool:
    kind, real = files.probe(path)
    if not kind or paths.is_outside(real):
        return False
    if not key:
        return True
    from skillc.edit import Document

    try:
        return bool(Document(files.read_text(real), path).get(tuple(key.split("."))))
    except SkillcError:
        return False
