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

from skillc.clients.installing import InstalledTool
from skillc.clients.isolation import Isolation, scratch_and_listener
from skillc.clients.mock_model import MockModel
from skillc.clients.recipes import ModelAction, Recipe, filled
from skillc.sandbox.processes import ProcessSpec
from skillc.text import one_line

FileSet = dict[str, bytes | str]  # by path: a file's bytes, or where a link leads


class TurnStep(NamedTuple):
    action: ModelAction
    name: str  # of the skill
    path: str  # from the root of the copy
    arguments: Sequence[str] = ()  # what the user types after its name

    def placeholders(self, project: Path) -> dict[str, str]:
        full = str(project / self.path)
        quoted = shlex.quote(full)
        return {"name": self.name, "path": full, "shell_path": quoted, "project_path": self.path}

    def invoking(self, recipe: Recipe, project: Path) -> list[str]:
        """The tool's arguments, for a user who starts this skill."""
        values = self.placeholders(project) | {"arguments": " ".join(self.arguments)}
        words: list[str] = []
        for word in recipe.invoke:
            words += self.arguments if word == "{arguments}" else [filled(word, values)]
        return words


class Recording(NamedTuple):
    requests: list[list[str]]  # the strings of the first, then of the one after each step
    problem: str  # why there are too few of them
    seconds: float


class Client(NamedTuple):
    recipe: Recipe
    tool: InstalledTool
    isolation: Isolation
    timeout: float
    cancelled: threading.Event

    def turn(
        self, files: FileSet, folder: str, steps: Sequence[TurnStep], invoked: TurnStep | None
    ) -> Recording:
        """Start in `folder`. The model takes `steps`; the user starts the skill `invoked`."""
        began = time.monotonic()
        with scratch_and_listener() as (scratch, listener):
            project = scratch / "project"
            values = scratch_values(scratch, listener)
            environment = self.set_up(scratch, files, project / folder, values)
            script = [filled(step.action, step.placeholders(project)) for step in steps]
            model = MockModel(script, has_tools=bool(self.recipe.load.tool))
            arguments = self.recipe.arguments
            if invoked:
                arguments = invoked.invoking(self.recipe, project)
            commands = filled([self.recipe.setup, arguments], values)
            problem = self.converse(commands, environment, scratch, listener, model)
        return Recording(model.requests, problem, time.monotonic() - began)

    def converse(
        self,
        commands: list[list[str]],
        environment: dict[str, str],
        scratch: Path,
        listener: socket.socket,
        model: MockModel,
    ) -> str:
        """Run the tool with each list of arguments. Says why, if the script was not finished."""
        for words in filter(None, commands):
            command = [str(self.tool.path), *words]
            # A file, not a pipe: some tools exit before a pipe has drained.
            with scratch.with_name("log").open("wb") as log:
                spec = ProcessSpec(command, environment["PWD"], environment, log.fileno())
                if failure := self._run(spec, scratch, listener, model):
                    break
        if len(model.requests) > len(model.script):
            return ""
        return f"the tool {failure or 'stopped early'}: {_last_words(log.name)}".rstrip(": ")

    def set_up(
        self, scratch: Path, files: FileSet, cwd: Path, values: dict[str, str]
    ) -> dict[str, str]:
        """Fill the scratch folder, and give the tool's environment."""
        for folder in (cwd, scratch / "home", scratch / "tmp", scratch / "bin"):
            folder.mkdir(parents=True, exist_ok=True)
        settings = filled(self.recipe.home, values)
        write_files(scratch / "home", {path: text.encode() for path, text in settings.items()})
        write_files(scratch / "project", files)
        found = {"LANG": "C.UTF-8", "NO_COLOR": "1", "GIT_CONFIG_NOSYSTEM": "1"}
        found |= {"HOME": str(scratch / "home"), "TMPDIR": str(scratch / "tmp"), "PWD": str(cwd)}
        if os.name == "nt":
            found["PATH"] = os.pathsep.join(map(os.path.dirname, self.tool.helpers.values()))
            found |= dict.fromkeys(("USERPROFILE", "APPDATA", "LOCALAPPDATA"), found["HOME"])
            found |= dict.fromkeys(("TEMP", "TMP"), found["TMPDIR"])
            found |= {name: os.environ.get(name, "") for name in ("SYSTEMROOT", "COMSPEC")}
        else:
            found["PATH"] = f"{scratch}/bin:/usr/bin:/bin"
            for name, path in self.tool.helpers.items():
                (scratch / "bin" / name).symlink_to(path)
        # The tools take a repository's top for the project's, and Aider sees only tracked files.
        if git := self.tool.helpers.get("git"):
            for command in ([git, "init", "--template="], [git, "add", "."]):
                subprocess.run(command, cwd=scratch / "project", env=found, capture_output=True)
        return {**found, **filled(self.recipe.environment, values)}

    def _run(
        self, spec: ProcessSpec, scratch: Path, listener: socket.socket, model: MockModel
    ) -> str:
        """Run the tool, and say what went wrong, if anything."""
        deadline = time.monotonic() + self.timeout
        with (
            self.isolation.start(spec, self.tool, scratch, listener) as (process, reachable),
            model.serving(reachable) if reachable else nullcontext(),
        ):
            while time.monotonic() < deadline and not self.cancelled.is_set():
                with suppress(subprocess.TimeoutExpired):
                    status = process.wait(0.1)
                    return f"ended with status {status}" if status else ""
        return f"was still running after {self.timeout:g} s"


def scratch_values(scratch: Path, listener: socket.socket) -> dict[str, str]:
    """For the placeholders of a recipe."""
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    folders = {name: str(scratch / name) for name in ("home", "project")}
    return {"url": url, "prompt": "Say ok.", **folders}


def _last_words(log: str) -> str:
    with open(log, "rb") as file:
        file.seek(max(0, os.path.getsize(log) - 300))
        return one_line(file.read().decode(errors="replace"))


def write_files(top: Path, files: FileSet) -> None:
    for name, content in files.items():
        path = top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.symlink_to(content)
        else:
            path.write_bytes(content)
