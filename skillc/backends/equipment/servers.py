"""Where each tool finds MCP servers, and what it makes of one such file."""

from skillc import paths
from skillc.backends.equipment.native import NativeHome, NativeItem
from skillc.backends.equipment.server_files import ServerFile, files_of
from skillc.backends.equipment.server_reading import read_entries
from skillc.backends.tools import Tool
from skillc.edit import Document


def homes(tool: Tool, for_user: bool = False) -> list[NativeHome]:
    found = []
    for file in files_of(tool, for_user):
        for path in file.names(for_user):
            found.append(NativeHome(path, is_written=file.is_written))
        if for_user and file.user_if_moved:
            found.append(NativeHome(file.user_if_moved, is_written=True))
    return found


def read(tool: Tool, path: str, text: str) -> list[NativeItem]:
    file = _file_at(tool, path)
    entries = Document(text, path).get((file.key,)) if file else None
    if not file or not isinstance(entries, dict):
        return []
    return read_entries(file, path, entries)


def _file_at(tool: Tool, path: str) -> ServerFile | None:
    """`path` may be in a package, or in the user's home. A plugin's file is read as the first."""
    files = files_of(tool, for_user=False)
    if paths.is_absolute(path) or path.startswith(("~", "$home")):
        files = [*files_of(tool, for_user=True), *files]
    for file in files:
        names = file.paths or map(paths.base, file.user)
        if any(f"/{path}".endswith(f"/{name}") for name in names):
            return file
    return next(iter(files), None)
