"""The git of Linux, standing in for Git for Windows.

Wine can start a Linux program, but cannot give it a pipe or wait for it. So `git_client.c` asks
this server, which spells the paths for each side.
"""

import json
import os
import re
import secrets
import socketserver
import struct
import subprocess
import threading
from contextlib import suppress

# What Git for Windows sets in each new repository.
_SETTINGS = ("-c", "core.filemode=false", "-c", "core.symlinks=false", "-c", "core.ignorecase=true")
_PRINTS_FULL_PATHS = {"rev-parse", "config", "worktree"}
_PASSED_ON = ("GIT_", "HOME", "XDG_", "LC_")
_EXIT, _STDOUT, _STDERR = range(3)


class GitServer(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, drive, folder):
        """All repositories lie on the `drive`, which is the Linux `folder`."""
        super().__init__(("127.0.0.1", 0), _Request)
        self.drive, self.folder = drive, str(folder)
        self.secret = secrets.token_hex()

    def for_linux(self, text):
        if re.fullmatch(r"(.*=)?nul", text):
            return text.removesuffix("nul") + os.devnull
        found = re.search(rf"/?\b({self.drive}|Z:)(?=[\\/]|$)", text, re.I)
        if not found:
            return text
        top = "" if found[1].upper() == "Z:" else self.folder
        return text[: found.start()] + top + text[found.end() :].replace("\\", "/")

    def for_windows(self, printed):
        return printed.replace(os.fsencode(self.folder), self.drive.encode())


class _Request(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        secret, arguments, folder, variables = json.loads(self.rfile.readline())
        if not secrets.compare_digest(secret, self.server.secret):
            return
        self._sending = threading.Lock()
        git = self._start(arguments, folder, variables)
        threading.Thread(target=self._pass_input, args=[git.stdin], daemon=True).start()
        errors = threading.Thread(target=self._pass_output, args=[_STDERR, git.stderr, True])
        errors.start()
        self._pass_output(_STDOUT, git.stdout, not _PRINTS_FULL_PATHS.isdisjoint(arguments))
        errors.join()
        self._send(_EXIT, git.wait())

    def _start(self, arguments, folder, variables):
        for_linux = self.server.for_linux
        environment = {"PATH": os.environ["PATH"]}
        for name, _, value in (variable.partition("=") for variable in variables):
            if name.startswith(_PASSED_ON):
                environment[name] = for_linux(value)
        command = ["git", *_SETTINGS, *map(for_linux, arguments)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(command, cwd=for_linux(folder), env=environment, **pipes)

    def _pass_input(self, pipe):
        with suppress(OSError, ValueError), pipe:  # either side may end first
            while data := self.rfile.read1():
                pipe.write(data)
                pipe.flush()

    def _pass_output(self, stream, pipe, has_paths):
        with pipe:
            while data := self.server.for_windows(pipe.read()) if has_paths else pipe.read1():
                self._send(stream, len(data), data)

    def _send(self, kind, number, data=b""):
        with self._sending, suppress(OSError):  # the client was ended
            self.wfile.write(struct.pack("<ii", kind, number) + data)
