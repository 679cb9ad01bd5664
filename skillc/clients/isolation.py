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

from skillc.clients.programs import InstalledTool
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
_UNSHARE = ("--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child")
_SHORTFALLS = {
    "unshare": "the tools have no network and a scratch home, but can reach your files",
    "none": "the tools run with a scratch home, but can reach your files and the network",
}


class Isolation(NamedTuple):
    name: str  # bubblewrap, unshare or none
    program: str = ""

    @property
    def hides_files(self) -> bool:
        return self.name == "bubblewrap"

    @property
    def shortfall(self) -> str:
        return _SHORTFALLS.get(self.name, "")

    @contextmanager
    def start(
        self, spec: ProcessSpec, tool: InstalledTool, scratch: Path, listener: socket.socket
    ) -> Iterator[tuple[Popen[bytes], socket.socket | None]]:
        """Gives the process, and a listener on its network: None if the sandbox did not start."""
        if not self.program:
            with process_tree(spec) as process:
                yield process, listener
            return
        options = (
            _bubblewrap_arguments(tool, scratch, spec.folder) if self.hides_files else _UNSHARE
        )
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

    def is_shown(path: str) -> bool:
        return any(is_inside(path, shown) for shown in (*_SYSTEM, *folders))

    needed = bubblewrap.program_mounts([*programs, _PYTHON], is_shown, installations=False)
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


def loopback() -> socket.socket:
    return socket.create_server(("127.0.0.1", 0))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder for a tool to write in. Its parent holds the files that the tool may not."""
    with TemporaryDirectory(prefix="skillc-", ignore_cleanup_errors=True) as top:
        scratch = Path(top).resolve() / "scratch"
        scratch.mkdir()
        yield scratch


def strongest_isolation() -> Isolation:
    """Each is tried out: a system may have the program, and yet forbid namespaces."""
    no_tool = InstalledTool(Path(_PYTHON), {})
    for name, command in (("bubblewrap", "bwrap"), ("unshare", "unshare")):
        if sys.platform == "linux" and (program := find_program(command, search_path())):
            candidate = Isolation(name, program)
            with scratch_folder() as scratch, loopback() as listener:
                spec = ProcessSpec([], str(scratch), {}, DEVNULL, DEVNULL)
                with candidate.start(spec, no_tool, scratch, listener) as (_, inner):
                    if inner:
                        return candidate
    return Isolation("none")
