"""Starting the user's git, in a way that runs nothing of the repository's own."""

import os
import re
import shutil
import subprocess

from skillc import paths

_SETTINGS = (
    "protocol.ext.allow=never",
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "gc.auto=0",
    "maintenance.auto=false",
)
# A partial clone would fetch the objects that it lacks.
OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
# Set while a hook runs, these would turn git to the hook's repository.
_OF_ANOTHER_REPOSITORY = (
    r"GIT_(?:DIR|COMMON_DIR|WORK_TREE|NAMESPACE|QUARANTINE_PATH|(?:INDEX|SHALLOW|GRAFT)_FILE"
    r"|(?:ALTERNATE_)?OBJECT_DIRECTOR(?:Y|IES)|\w+_PATHSPECS)"
)


def _failure(message: str, advice: str = "") -> Exception:
    from skillc.diagnostics import SkillcError, error  # a repeated `check` does without them

    return SkillcError(error("git-failed", message, None, advice))


def _program(folder: str) -> str:
    """Never a project's own `git`, which Windows or a PATH with `node_modules/.bin` would find."""
    name = "git.exe" if os.name == "nt" else "git"
    inside = os.path.join(os.path.realpath(folder), "")
    holds_home = os.path.join(os.path.expanduser("~"), "").startswith(inside)
    for place in filter(os.path.isabs, os.get_exec_path()):
        program = shutil.which(os.path.join(place, name))
        if program and (holds_home or not os.path.realpath(program).startswith(inside)):
            return program
    raise _failure("git is not installed", "install git")


def start(folder: str, *arguments: str, **variables: str) -> "subprocess.Popen[bytes]":
    """With a pipe for each stream. `variables` are added to its environment."""
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    environment = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith("GIT_") and re.fullmatch(_OF_ANOTHER_REPOSITORY, name))
    }
    pipe = subprocess.PIPE
    command = [_program(folder), "-C", folder, *settings, *arguments]
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment | variables
    )


def output(folder: str, *arguments: str, given: bytes = b"", **variables: str) -> bytes:
    """What a command prints. If it fails, the error has git's own complaint."""
    with start(folder, *arguments, **variables) as process:
        printed, complaints = process.communicate(given)
    if process.returncode and complaints:  # `check-ignore` fails in silence to say "none"
        complaint = complaints.decode(errors="replace").strip().partition("\n")[0]
        raise _failure(f"git failed: {complaint}")
    return printed


def names(printed: bytes) -> list[str]:
    """The items that a command printed under `-z`."""
    return paths.decoded(printed).split("\0")[:-1]
