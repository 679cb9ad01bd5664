"""A Windows Python under Wine, all within one folder, with skillc and the tests' packages."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
import tomllib
from contextlib import contextmanager
from pathlib import Path

from tests.acceptance.windows.forwarding_dll import forwarding_dll
from tests.acceptance.windows.git_server import GitServer

HERE = Path(__file__).parent
REPOSITORY = HERE.parents[2]
SCRATCH_DRIVE = "T:"
_COMPILER = "x86_64-w64-mingw32-gcc"
# Without its preloader, Wine now and then fails to start a program: a heap at a random address
# can lie where Windows keeps a fixed page.
_WINE = ("setarch", "--addr-no-randomize", "wine")
_PROGRAMS = {
    "wine": "on Debian, `apt install wine wine64`",
    "wineserver": "on Debian, `apt install wine wine64`",
    "micromamba": "see https://mamba.readthedocs.io",
    "git": "on Debian, `apt install git`",
    _COMPILER: "on Debian, `apt install gcc-mingw-w64-x86-64-win32`",
}
_NOT_FOR_TESTS = ("build", "import-linter", "mypy", "nox", "ruff", "types-")
# pip judges markers by the system that it runs on. `pip check` shows what is lacking.
_ONLY_ON_WINDOWS = ("colorama", "pywin32", "tzdata")
_DISABLED = (
    "mscoree",  # this and the next would offer a download
    "mshtml",
    "winemenubuilder.exe",
    "winedbg.exe",  # it would wait after a crash
    "wbemprox",  # in Wine 8, the WMI query of Python's `platform` crashes
    "mountmgr.sys",  # every `stat` would ask it, and take several times as long
)


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def require_programs():
    missing = [f"{name} ({how})" for name, how in _PROGRAMS.items() if not shutil.which(name)]
    if missing:
        sys.exit("These programs are missing:\n  " + "\n  ".join(missing))


def _requirements():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))["project"]
    tools = project["optional-dependencies"]["dev"]
    for_tests = [one for one in tools if not one.startswith(_NOT_FOR_TESTS)]
    return [*project["dependencies"], *for_tests, *_ONLY_ON_WINDOWS, "pip"]


class Wine:
    def __init__(self, folder, version, scratch):
        self.folder, self.version, self.scratch = folder, version, scratch
        self.prefix = folder / "prefix"
        self.installation = folder / f"python-{version}"
        self.python = on_windows(self.installation / "python.exe")
        self.skillc = on_windows(self.installation / "Scripts/skillc.exe")
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder / "home"),
            "LC_ALL": "C.UTF-8",  # Wine reads file names by it. Programs still get code page 1252.
            "WINEPREFIX": str(self.prefix),
            "WINEPATH": f"{on_windows(folder / 'git')};{on_windows(self.installation)}",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ",".join(_DISABLED) + "=",
        }

    def run(self, *command, cwd=REPOSITORY):
        """Through a pipe, since Python under Wine cannot use every kind of Linux stream."""
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen([*_WINE, *command], cwd=cwd, env=self.environment, **streams) as one:
            one.stdin.close()
            while data := one.stdout.read1():
                sys.stdout.buffer.write(data)
                sys.stdout.flush()
        return one.returncode

    def output(self, *command, cwd=REPOSITORY):
        """Of a command that must succeed."""
        done = subprocess.run(
            [*_WINE, *command], cwd=cwd, env=self.environment, input=b"", capture_output=True
        )
        if done.returncode:
            said = (done.stdout + done.stderr).decode(errors="replace")
            sys.exit(f"Under Wine, `{' '.join(command)}` failed:\n{said}")
        return done.stdout

    def install_python(self):
        requirements = _requirements()
        done = self.installation / "requirements.txt"
        if done.exists() and done.read_text().splitlines() == requirements:
            return
        shutil.rmtree(self.installation, ignore_errors=True)
        create = ["micromamba", "create", "--yes", "--no-rc", "--platform", "win-64"]
        create += ["--root-prefix", self.folder / "mamba", "--prefix", self.installation]
        create += ["--channel", "conda-forge", f"python={self.version}"]
        subprocess.run(create, env=os.environ | {"HOME": self.environment["HOME"]}, check=True)
        # micromamba puts pure packages where Linux has them, and Wine would take `lib` for `Lib`.
        shutil.rmtree(self.installation / "lib", ignore_errors=True)
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
        install += ["--platform", "win_amd64", "--python-version", self.version]
        install += ["--only-binary", ":all:", "--target", self.installation / "Lib/site-packages"]
        subprocess.run([*install, *requirements], check=True)
        done.write_text("\n".join(requirements))

    def start(self):
        self.prefix.mkdir(exist_ok=True)
        # Wine's own services would hold on to the pipes of the command that starts them.
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        for command in (["wineserver", "--persistent"], [*_WINE, "wineboot"]):
            subprocess.run(command, env=self.environment, check=True, **silent)
        drive = self.prefix / "dosdevices" / SCRATCH_DRIVE.lower()
        drive.unlink(missing_ok=True)
        drive.symlink_to(self.scratch)
        (self.scratch / "temp").mkdir()
        self.output("winecfg", "-v", "win10")
        for name in ("TEMP", "TMP"):
            value = rf"{SCRATCH_DRIVE}\temp"
            self.output("reg", "add", r"HKCU\Environment", "/f", "/v", name, "/d", value)
        # Wine 8 lacks the source of random numbers that every wheel written in Rust asks for.
        dll = self.prefix / "drive_c/windows/system32/bcryptprimitives.dll"
        if not dll.exists():
            dll.write_bytes(forwarding_dll(dll.name, "ProcessPrng", "advapi32.SystemFunction036"))
        # It also lacks `CopyFile2`, which `shutil` can do without.
        start_up = self.installation / "Lib/site-packages/wine.pth"
        start_up.write_text("import _winapi; vars(_winapi).pop('CopyFile2', None)\n")

    def stop(self):
        """Ends the programs of this prefix, and of no other."""
        subprocess.run(["wineserver", "--kill"], env=self.environment)

    def install_git(self, server):
        program = self.folder / "git/git.exe"
        program.parent.mkdir(0o700, exist_ok=True)  # the program holds the server's secret
        source = f'#define PORT {server.server_address[1]}\n#define SECRET "{server.secret}"\n'
        source += (HERE / "git_client.c").read_text()
        command = [_COMPILER, "-municode", "-Werror", "-o", program, "-x", "c", "-", "-lws2_32"]
        subprocess.run(command, input=source, text=True, check=True)

    def install_skillc(self, wheel):
        pip = (self.python, "-m", "pip", "--disable-pip-version-check")
        self.output(
            *pip, "install", "--no-index", "--force-reinstall", "--no-deps", on_windows(wheel)
        )
        self.output(*pip, "check")


@contextmanager
def running_wine(folder, version):
    require_programs()
    (folder / "home").mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as name,
        GitServer(SCRATCH_DRIVE, Path(name).resolve()) as git,
    ):
        wine = Wine(folder, version, Path(git.folder))
        wine.install_python()
        wine.install_git(git)
        threading.Thread(target=git.serve_forever, daemon=True).start()
        try:
            wine.start()
            yield wine
        finally:
            wine.stop()
            git.shutdown()
