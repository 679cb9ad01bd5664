"""Scripts in skills' folders. Many find the repository by going up from where they lie."""

import re
from collections.abc import Iterator
from contextlib import suppress

from skillc import limits, paths
from skillc.diagnostics import SkillcError
from skillc.fs.files import Files

_ENDINGS = (".sh", ".bash", ".zsh", ".ps1", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb")
_GOES_UP = re.compile(rb"""(?<![\w.])\.\.[/\\'"]|\.parents\[|\.parent\.parent|dirname\W.*dirname""")
_FOLDERS = re.compile(r"(?<![\w.-])(?:[\w.-]++/)++")


def is_script(path: str, files: Files) -> bool:
    return path.endswith(_ENDINGS) or files.hash(path).data.startswith(b"#!")


def climbs(script: str, files: Files) -> bool:
    """Whether it may reach for something above its own folder."""
    return bool(_GOES_UP.search(files.read(script, limits.SOURCE_BYTES) or b""))


def without_paths(text: str) -> str:
    """Only the last name of each path stays."""
    return _FOLDERS.sub("", text)


def tracked_files_naming(named: list[str], files: Files) -> Iterator[tuple[str, str]]:
    """Each file, such as a workflow or a `package.json`, with one of these paths that it holds."""
    repository = files.repositories.around("") if named else None
    if not repository:
        return
    patterns = "".join(f"{path}\n" for path in named).encode()
    options = ("-I", "-F", "-o", "-z", "--no-color", "--no-line-number", "--no-column", "-f", "-")
    with suppress(SkillcError):  # git fails where it finds nothing
        found = repository.run("grep", *options, "--", repository.pathspec(""), given=patterns)
        for line in found.decode(errors="replace").splitlines():
            holder, _, path = line.partition("\0")
            yield paths.relative(holder, repository.inner("")), path
