"""A second process for what takes seconds in a large library. A thread would hold the GIL."""

import gc
import os
import subprocess
import sys

from msgspec import json

import skillc
from skillc.diagnostics import SkillcError, error
from skillc.reporting.page_data import analysis_of
from skillc.ui.session import Session


def analysis_by_another_process(root: str, folder: str, for_user: bool) -> bytes:
    """`analysis_of` the project as it is on disk, as JSON."""
    command = [sys.executable, "-m", __name__, os.path.join(root, folder), *["--user"] * for_user]
    # `-m` imports from the working folder, which therefore must not be the project.
    installation = os.path.dirname(os.path.dirname(os.path.abspath(skillc.__file__)))
    done = subprocess.run(command, cwd=installation, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        cause = done.stderr.decode(errors="replace").splitlines()[-1:]
        message = "the lints and the tools' views could not be worked out"
        raise SkillcError(error("io-error", message, None, "try `skillc check`", cause))
    return done.stdout


if __name__ == "__main__":
    gc.disable()
    session = Session(sys.argv[1], for_user="--user" in sys.argv[2:])
    sys.stdout.buffer.write(json.encode(analysis_of(session.scope())))
