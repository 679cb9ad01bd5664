"""The sandbox of a run: what it shows besides the project, and whether it can start here."""

import os
import subprocess
import sys
from itertools import chain
from tempfile import mkdtemp
from typing import NamedTuple

from skillc.diagnostics import SkillcError, error
from skillc.sandbox import bubblewrap
from skillc.sandbox.programs import find_program, is_inside, search_path

HOME = "/tmp/home"
SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
_SYSTEM = (*bubblewrap.SYSTEM_FOLDERS, "/usr", "/lib32")
# The rest of /etc may hold credentials.
_SETTINGS = (
    *("/etc/ld.so.conf", "/etc/ld.so.conf.d", "/etc/localtime", "/etc/os-release", "/etc/passwd"),
    *("/etc/group", "/etc/nsswitch.conf", "/etc/hosts", "/etc/mime.types", "/etc/ssl/openssl.cnf"),
)
_NETWORK_SETTINGS = (
    *("/etc/resolv.conf", "/etc/services", "/etc/protocols", "/etc/crypto-policies"),
    *("/etc/ssl/cert.pem", "/etc/pki/tls/cert.pem", *bubblewrap.CERTIFICATES),
)
# As the first process the shell reaps orphans, and its end ends all the others.
_INIT = ("/bin/sh", "-c", '"$@"; exit $?', "skillc")


class Access(NamedTuple):
    read: bool
    write: bool
    network: bool

    def __str__(self) -> str:
        files = {
            (True, True): "read and change the project, but not `.git` or `.skillc`",
            (True, False): "read the project, but not change it (`write_file`)",
            (False, True): "write to the project, but not read it (`read_file`)",
            (False, False): "neither read the project (`read_file`) nor change it (`write_file`)",
        }
        network = "use the network" if self.network else "not use the network (`network_call`)"
        return f"may {files[self.read, self.write]}, and may {network}"


class Mounts(NamedTuple):
    arguments: list[str]  # of bubblewrap
    wrapper: tuple[str, ...] = ()  # a command that prepares them, and then starts bubblewrap


class RunSandbox:
    def __init__(self, root: str, scratch: str) -> None:
        self.root = root
        self.scratch = scratch
        folders = [one for one in search_path() if not is_inside(os.path.realpath(one), root)]
        self.program = find_program("bwrap", folders) or ""

    def require(self) -> None:
        """Raises, with the reason, where there can be no sandbox."""
        if sys.platform != "linux":
            raise _unavailable("the sandbox is bubblewrap, which runs only on Linux", "")
        if not self.program:
            raise _unavailable("`bwrap` is not on PATH", "install bubblewrap, or ")
        if problem := self.start_problem(Mounts([])):
            reason = f"bubblewrap cannot start here ({problem})"
            raise _unavailable(reason, "allow it user namespaces, or ")

    def start_problem(self, mounts: Mounts) -> str:
        """Why bubblewrap does not start with these mounts. Empty if it does."""
        command = [*self.command(mounts, [], False, "/"), "true"]
        environment = {"PATH": os.pathsep.join(SYSTEM_PATH)}
        tried = subprocess.run(command, input=b"", capture_output=True, env=environment)
        reason = tried.stderr.decode(errors="replace").strip() or f"status {tried.returncode}"
        return reason if tried.returncode else ""

    def command(self, mounts: Mounts, programs: list[str], network: bool, folder: str) -> list[str]:
        """What goes before a command, to run it in the sandbox."""
        readable = [*_SYSTEM, *_SETTINGS]
        options = ["--new-session", "--as-pid-1"]
        if network:
            readable += _NETWORK_SETTINGS
            options.append("--share-net")
        for path in ("/dev/shm", "/tmp"):
            options += ["--bind", mkdtemp(dir=self.scratch), path]
        options += ["--dir", HOME, *_hidden_home()]
        options += chain(*self.program_mounts(programs, in_project=False).values())
        options += [*mounts.arguments, "--remount-ro", "/dev", "--remount-ro", "/"]
        arguments = bubblewrap.arguments(readable, options, folder)
        return [*mounts.wrapper, self.program, *arguments, *_INIT]

    def program_mounts(self, programs: list[str], in_project: bool) -> dict[str, list[str]]:
        mounts = bubblewrap.program_mounts(programs, _is_system, installations=True)
        return {path: mounts[path] for path in mounts if is_inside(path, self.root) == in_project}


def _is_system(path: str) -> bool:
    home = os.path.expanduser("~")
    is_private = home != "/" and is_inside(path, home)
    return not is_private and is_inside(path, *_SYSTEM)


def _hidden_home() -> list[str]:
    """A mount over a home folder that lies in a system folder, as `/usr/home/me` does."""
    home = os.path.realpath(os.path.expanduser("~"))
    is_own = os.path.isdir(home) and os.path.basename(home) not in ("bin", "sbin")
    return ["--tmpfs", home] if is_own and is_inside(os.path.dirname(home), *_SYSTEM) else []


def _unavailable(reason: str, remedy: str) -> SkillcError:
    advice = f"{remedy}pass `--no-sandbox` to run with all of your own rights"
    return SkillcError(error("no-sandbox", f"there is no sandbox: {reason}", None, advice))
