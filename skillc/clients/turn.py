"""One headless turn of a tool, on a scratch copy, and what its model was sent."""

import os
import shlex
import socket
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from skillc.clients.isolation import Isolation, loopback, scratch_folder
from skillc.clients.programs import InstalledTool
from skillc.clients.recipes import Action, Recipe, filled
from skillc.clients.recorder import Recorder
from skillc.sandbox.processes import ProcessSpec
from skillc.text import one_line

Tree = dict[str, bytes | str]  # by path: a file's bytes, or where a link leads
_PROMPT = "Say ok."
_SYSTEM_PATH = ("/usr/bin", "/bin")


class TurnStep(NamedTuple):
    action: Action
    name: str  # of the skill
    path: str  # from the root of the copy


class Recording(NamedTuple):
    requests: list[list[str]]  # the strings of the first, then of the one after each step
    problem: str  # why there are too few of them
    seconds: float


class Client(NamedTuple):
    recipe: Recipe
    program: InstalledTool
    isolation: Isolation
    timeout: float
    cancelled: threading.Event

    def turn(
        self,
        tree: Tree,
        folder: str,
        steps: Sequence[TurnStep] = (),
        invoked: TurnStep | None = None,
    ) -> Recording:
        """Start in `folder`. The model takes `steps`; the user starts the skill `invoked`."""
        began = time.monotonic()
        with scratch_folder() as scratch, loopback() as listener:
            run = _Turn(self, scratch, folder, listener)
            run.furnish(tree)
            script = [run.action(step) for step in steps]
            recorder = Recorder(script, has_tools=bool(self.recipe.load.tool))
            arguments = self.recipe.arguments
            if invoked:
                arguments = filled(self.recipe.invoke, run.about(invoked))
            ending = run.command(self.recipe.setup, recorder) if self.recipe.setup else ""
            ending = ending or run.command(arguments, recorder)
            problem = ""
            if len(recorder.requests) <= len(steps):
                problem = f"the tool {ending or 'stopped early'}: {run.last_words()}"
        return Recording(recorder.requests, problem.rstrip(": "), time.monotonic() - began)


class _Turn:
    def __init__(self, client: Client, scratch: Path, folder: str, listener: socket.socket) -> None:
        self.client, self.scratch, self.listener = client, scratch, listener
        self.home, self.project = scratch / "home", scratch / "project"
        self.cwd, self.log = self.project / folder, scratch.with_name("log")
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.values = {"url": url, "home": str(self.home), "prompt": _PROMPT}

    def furnish(self, tree: Tree) -> None:
        for folder in (self.home, self.cwd, self.scratch / "tmp", self.scratch / "bin"):
            folder.mkdir(parents=True)
        settings = filled(self.client.recipe.home, self.values)
        _write(self.home, {path: text.encode() for path, text in settings.items()})
        _write(self.project, tree)
        helpers = self.client.program.helpers
        if os.name != "nt":
            for name, path in helpers.items():
                (self.scratch / "bin" / name).symlink_to(path)
        # The tools take a repository's top for the project's, and Aider sees only tracked files.
        for words in (["init", "--template="], ["add", "."]) if "git" in helpers else ():
            command = [helpers["git"], *words]
            subprocess.run(command, cwd=self.project, env=self._basics(), capture_output=True)

    def about(self, step: TurnStep) -> dict[str, str]:
        path = self.project / step.path
        return {
            "name": step.name,
            "path": str(path),
            "shell_path": shlex.quote(str(path)),
            "project_path": step.path,
        }

    def action(self, step: TurnStep) -> Action:
        values, action = self.about(step), step.action
        return Action(action.tool, filled(action.arguments, values), filled(action.say, values))

    def _basics(self) -> dict[str, str]:
        folders = [str(self.scratch / "bin"), *_SYSTEM_PATH]
        found = {"LANG": "C.UTF-8", "NO_COLOR": "1", "GIT_CONFIG_NOSYSTEM": "1"}
        found |= {"HOME": str(self.home), "TMPDIR": str(self.scratch / "tmp"), "PWD": str(self.cwd)}
        if os.name == "nt":
            folders = [os.path.dirname(path) for path in self.client.program.helpers.values()]
            found |= dict.fromkeys(("USERPROFILE", "APPDATA", "LOCALAPPDATA"), found["HOME"])
            found |= dict.fromkeys(("TEMP", "TMP"), found["TMPDIR"])
            found |= {name: os.environ.get(name, "") for name in ("SYSTEMROOT", "COMSPEC")}
        return found | {"PATH": os.pathsep.join(folders)}

    def command(self, arguments: list[str], recorder: Recorder) -> str:
        """Run the tool, and say what went wrong, if anything."""
        client, program = self.client, self.client.program
        words = [str(program.path), *filled(arguments, self.values)]
        environment = self._basics() | filled(client.recipe.environment, self.values)
        deadline = time.monotonic() + client.timeout
        # A file, not a pipe: some tools exit before a pipe has drained.
        with self.log.open("wb") as log:
            spec = ProcessSpec(words, str(self.cwd), environment, subprocess.DEVNULL, log.fileno())
            with (
                client.isolation.start(spec, program, self.scratch, self.listener) as (
                    process,
                    listener,
                ),
                recorder.serving(listener) if listener else nullcontext(),
            ):
                while time.monotonic() < deadline and not client.cancelled.is_set():
                    with suppress(subprocess.TimeoutExpired):
                        status = process.wait(0.1)
                        return f"ended with status {status}" if status else ""
        return f"was still running after {client.timeout:g} s"

    def last_words(self) -> str:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - 300))
            return one_line(log.read().decode(errors="replace"))


def _write(top: Path, tree: Tree) -> None:
    for name, content in tree.items():
        (path := top / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.symlink_to(content)
        else:
            path.write_bytes(content)
