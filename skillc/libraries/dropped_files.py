"""The files of a folder or a `.skill` archive that somebody hands in. None of it is trusted."""

import io
import stat
import zipfile
import zlib

from msgspec import Struct

from skillc import limits, paths
from skillc.credentials import holds_private_key, is_credential_name
from skillc.diagnostics import SkillcError, error
from skillc.filenames import LITTER
from skillc.names import folded, is_git_folder, is_reserved_on_windows
from skillc.text import is_printable

MOST_FILES, MOST_BYTES = 2000, 20 * 1024 * 1024
_LONGEST_NAME = 255  # bytes
_SKIPPED = LITTER | {"__macosx"}


class DroppedFile(Struct):
    path: str
    data: bytes
    executable: bool = False


def refusal(reason: str, advice: str = "") -> SkillcError:
    return SkillcError(error("bad-drop", f"this cannot be taken in: {reason}", None, advice))


def unzipped(archive: bytes) -> list[DroppedFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as opened:
            entries = [entry for entry in opened.infolist() if not entry.is_dir()]
            _check_size(len(entries), sum(entry.file_size for entry in entries))
            return [_unzipped(opened, entry) for entry in entries]
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
        reason = "it is no zip archive, or a damaged or encrypted one"
        raise refusal(reason, "drop a skill's folder, or a `.skill` file") from None


def _unzipped(opened: zipfile.ZipFile, entry: zipfile.ZipInfo) -> DroppedFile:
    mode = entry.external_attr >> 16
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        raise refusal(f"{entry.filename!r} is a link or a device", "put the file itself there")
    # The other methods unpack without a bound, whatever size the entry claims.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise refusal(f"{entry.filename!r} is packed in an unusual way", "zip it with deflate")
    with opened.open(entry) as file:
        return DroppedFile(entry.filename, file.read(entry.file_size), bool(mode & stat.S_IXUSR))


def _check_size(files: int, size: int) -> None:
    advice = "copy it among the sources by hand"
    if files > MOST_FILES:
        raise refusal(f"it has more than {MOST_FILES:,} files", advice)
    if size > MOST_BYTES:
        raise refusal(f"it is over {MOST_BYTES >> 20} MB", advice)


def checked(files: list[DroppedFile]) -> list[DroppedFile]:
    """Without litter, such as a `.git` folder."""
    _check_size(len(files), sum(len(file.data) for file in files))
    for file in files:
        _check_path(file.path)
    kept = [file for file in files if not any(map(_is_litter, file.path.split("/")))]
    taken = paths.folders_above(folded(file.path) for file in kept)
    for file in kept:
        name = paths.base(file.path)
        if is_credential_name(name) or holds_private_key(name, file.data):
            raise refusal(f"{file.path} is a file of credentials", "take it out first")
        if folded(file.path) in taken:
            raise refusal(f"it has {file.path} twice", "give one of them another name")
        taken.add(folded(file.path))
    return kept


def _is_litter(name: str) -> bool:
    return name.lower() in _SKIPPED or is_git_folder(name)


def _check_path(path: str) -> None:
    parts = path.split("/")
    if "\\" in path or ":" in path or not {"", ".", ".."}.isdisjoint(parts):
        raise refusal(f"the name {path!r} may lead out of the skill's folder")
    if len(parts) > limits.NESTING or not all(map(_is_portable, parts)):
        raise refusal(f"not every system can have a file {path!r}", "give it another name")


def _is_portable(name: str) -> bool:
    if not is_printable(name) or name.endswith((".", " ")):
        return False
    return len(name.encode()) <= _LONGEST_NAME and not is_reserved_on_windows(name)
