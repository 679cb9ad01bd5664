"""A second process for what takes seconds in a large library. A thread would hold the GIL."""

import gc
import os
import sys
from collections.abc import Callable
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

from msgspec import json

import skillc
from skillc.diagnostics import SkillcError, error
from skillc.reporting.page_data import analysis_of
from skillc.ui.session import Session

_LOWEST_PRIORITY = 19
_PAUSE = 0.05  # seconds between looks at whether the answer is still wanted


def analysis_by_another_process(
    root: str, folder: str, for_user: bool, is_outdated: Callable[[], bool]
) -> bytes | None:
    """`analysis_of` the project as it is on disk, as JSON. None as soon as it `is_outdated`."""
    command = [sys.executable, "-m", __name__, os.path.join(root, folder)]
    if for_user:
        command.append("--user")
    # `-m` imports from the working folder, which therefore must not be the project.
    installation = os.path.dirname(os.path.dirname(os.path.abspath(skillc.__file__)))
    with Popen(command, cwd=installation, stdin=DEVNULL, stdout=PIPE, stderr=PIPE) as process:
        while not is_outdated():
            try:
                answer, complaints = process.communicate(timeout=_PAUSE)
            except TimeoutExpired:
                continue
            if process.returncode:
                cause = complaints.decode(errors="replace").splitlines()[-1:]
                message = "the lints and the tools' views could not be worked out"
                raise SkillcError(error("io-error", message, None, "try `skillc check`", cause))
            return answer
        process.kill()
    return None


if __name__ == "__main__":
    gc.disable()
    if sys.platform != "win32":
        os.nice(_LOWEST_PRIORITY)  # a search or a preview must not wait for this
    session = Session(sys.argv[1], for_user="--user" in sys.argv[2:])
    sys.stdout.buffer.write(json.encode(analysis_of(session.scope())))
