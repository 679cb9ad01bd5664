"""Starting a tool as far from the user's files and network as this system allows."""

import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from subprocess import DEVNULL, Popen
from tempfile import TemporaryDirectory
from typing import NamedTuple

from skillc.clients.installing import InstalledTool
from skillc.sandbox import bubblewrap
from skillc.sandbox.processes import ProcessSpec, process_tree
from skillc.sandbox.programs import find_program, is_inside, search_path

_PYTHON = os.path.realpath(sys.executable)
_USER = "1000"
_SYSTEM = (
    *bubblewrap.SYSTEM_FOLDERS,
    *bubblewrap.CERTIFICATES,  # Copilot will not start without them, even for plain HTTP
    *("/libexec", "/usr/share", "/home/linuxbrew/.linuxbrew"),
    *(f"/usr/{name}" for name in ("bin", "sbin", "lib", "lib64", "libexec")),
    *(f"/usr/local/{name}" for name in ("bin", "sbin", "lib", "lib64", "libexec")),
)


class Isolation(NamedTuple):
    name: str
    program: str
    shortfall: str = ""  # what it does not keep from the tools

    @property
    def hides_files(self) -> bool:
        return self.name == "bubblewrap"

    @contextmanager
    def start(
        self, spec: ProcessSpec, tool: InstalledTool, scratch: Path, listener: socket.socket
    ) -> Iterator[tuple[Popen[bytes], socket.socket | None]]:
        """Gives the process, and a listener on its network: None if the sandbox did not start."""
        if not self.program:
            with process_tree(spec) as process:
                yield process, listener
            return
        options = ["--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
        if self.hides_files:
            options = _bubblewrap_arguments(tool, scratch, spec.folder)
        source = Path(__file__).with_name("launcher.py").read_text(encoding="utf-8")
        port = listener.getsockname()[1]
        ours, theirs = socket.socketpair()
        launcher = [_PYTHON, "-I", "-S", "-c", source, str(theirs.fileno()), str(port)]
        spec = spec._replace(command=[self.program, *options, *launcher, *spec.command])
        with ours, theirs, process_tree(spec, theirs.fileno()) as process:
            theirs.close()
            if received := socket.recv_fds(ours, 1, 1)[1]:
                with socket.socket(fileno=received[0]) as inner:
                    yield process, inner
            else:
                yield process, None


def _bubblewrap_arguments(tool: InstalledTool, scratch: Path, folder: str) -> list[str]:
    """`scratch` is the one folder that the tool may write in."""
    folders, programs = tool.needs()
    needed = bubblewrap.program_mounts(
        [*programs, _PYTHON], lambda path: is_inside(path, *_SYSTEM, *folders), installations=False
    )
    accounts = {
        "/etc/passwd": os.fsencode(f"user:x:{_USER}:{_USER}::{scratch / 'home'}:/bin/bash\n"),
        "/etc/hosts": b"127.0.0.1 localhost\n",
    }
    # Not as root, or a tool could not start its own sandbox inside this one.
    options = ["--uid", _USER, "--gid", _USER, "--tmpfs", "/tmp", *bubblewrap.read_only(folders)]
    options += chain(*needed.values())
    options += bubblewrap.file_mounts(accounts, str(scratch.parent))
    options += ["--bind", str(scratch), str(scratch)]
    return bubblewrap.arguments(_SYSTEM, options, folder)


@contextmanager
def scratch_and_listener() -> Iterator[tuple[Path, socket.socket]]:
    """An empty folder for a tool, in one that it may not write in, and a port for its model."""
    with TemporaryDirectory(prefix="skillc-", ignore_cleanup_errors=True) as top:
        scratch = Path(top).resolve() / "scratch"
        scratch.mkdir()
        with socket.create_server(("127.0.0.1", 0)) as listener:
            yield scratch, listener


def strongest_isolation() -> Isolation:
    """Each is tried out: a system may have the program, and yet forbid namespaces."""
    no_tool = InstalledTool(Path(_PYTHON), {})
    shortfall = "the tools have no network and a scratch home, but can reach your files"
    for isolation in (Isolation("bubblewrap", "bwrap"), Isolation("unshare", "unshare", shortfall)):
        if sys.platform == "linux" and (program := find_program(isolation.program, search_path())):
            isolation = isolation._replace(program=program)
            with scratch_and_listener() as (scratch, listener):
                spec = ProcessSpec([], str(scratch), {}, log=DEVNULL)
                with isolation.start(spec, no_tool, scratch, listener) as (_, inner):
                    if inner:
                        return isolation
    shortfall = "the tools run with a scratch home, but can reach your files and the network"
    return Isolation("none", "", shortfall)
