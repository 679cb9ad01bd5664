"""Where the processes of one run work: what each sees of the project, and where writes go."""

import os
import shutil
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from tempfile import mkdtemp
from typing import NamedTuple

from msgspec import Struct

from skillc.diagnostics import SkillcError, Span, error
from skillc.filenames import STATE_FOLDER
from skillc.fs.digests import chunks_of, stream_digest
from skillc.fs.files import changed_meanwhile
from skillc.fs.stat_keys import SEAL_FILE
from skillc.fs.state import remove_tree
from skillc.ir import Outline, Validation
from skillc.running import tree
from skillc.running.copied import CopyStage
from skillc.running.hidden import HiddenPaths, credentials_among, hidden_in
from skillc.running.overlay import OverlayStage, find_mounter
from skillc.running.sandbox import HOME, SYSTEM_PATH, Access, Mounts, RunSandbox
from skillc.running.stage import StagingArea, denied
from skillc.sandbox.bubblewrap import file_mounts, read_only
from skillc.sandbox.processes import ProcessLimits, ProcessResult, ProcessSpec, run_process
from skillc.sandbox.programs import ProgramFinder, is_inside, search_path

_SKILL_FOLDER = "skill"
_MOST_MOUNTS = 100  # bubblewrap reads the table of mounts anew for each
_WINDOWS_NEEDS = ("SYSTEMROOT", "COMSPEC", "PATHEXT")


class Job(NamedTuple):
    skill: Outline
    command: list[str]
    programs: list[str]  # those that it needs from outside the system's folders
    access: Access
    limits: ProcessLimits
    span: Span  # where its skill declares it
    check: Validation = Validation()  # what is expected of it, if it is a validation command
    private_folder: str = ""  # without `read_file`, it sees a copy of this in the project's place


class Workdir(Struct, dict=True):
    root: str
    folder: str  # of the package, from the root
    scratch: str
    sandboxed: bool
    check_cancelled: Callable[[], None]
    stage: StagingArea | None = None  # made when needed: it takes a walk of the project
    _states: dict[str, str] = {}
    _private_folder: str = ""  # of the last process without `read_file`

    def __post_init__(self) -> None:
        self.programs = ProgramFinder(self.root, self.folder)
        self.sandbox = RunSandbox(self.root, self.scratch)

    @cached_property
    def hidden(self) -> HiddenPaths:
        return hidden_in(self.root, self.scratch) if self.sandboxed else HiddenPaths()

    def new_stage(self, keeps_changes: bool = True) -> StagingArea:
        if self.sandboxed and (mounter := find_mounter(self.sandbox)):
            return OverlayStage(self.root, self.scratch, self.hidden, mounter)
        return CopyStage(self.root, self.scratch, self.hidden, self.sandboxed, keeps_changes)

    @property
    def depth(self) -> int:
        return len(self.stage.layers) if self.stage else 0

    def rewind(self, depth: int) -> None:
        if self.stage:
            self.stage.rewind(depth)

    def skill_folder(self, skill: Outline) -> str:
        """Where a process finds the skill's files."""
        state = os.path.join(self.root, STATE_FOLDER) if self.sandboxed else self.state_of(skill)
        return os.path.join(state, _SKILL_FOLDER)

    def state_of(self, skill: Outline) -> str:
        """What stands in for `.skillc`: a copy of the files that the skill's digest covers."""
        if skill.name not in self._states:
            state = mkdtemp(dir=self.scratch)
            with open(os.path.join(state, SEAL_FILE), "w", encoding="utf-8") as ignore:
                ignore.write("*\n")
            os.mkdir(os.path.join(state, _SKILL_FOLDER))
            sources = [asset.source for asset in skill.assets]
            secret = credentials_among(self.root, sources) if self.sandboxed else set()
            for asset in skill.assets:
                target = os.path.join(state, _SKILL_FOLDER, asset.path)
                os.makedirs(os.path.dirname(target), exist_ok=True)
                if asset.source in secret:
                    tree.make_empty(target)
                    continue
                tree.copy(os.path.join(self.root, asset.source), target)
                if os.path.islink(target) or stream_digest(chunks_of(target)) != asset.digest:
                    raise changed_meanwhile(asset.source)
            self._states[skill.name] = state
        return self._states[skill.name]

    def run(self, job: Job, stdin: bytes = b"") -> ProcessResult:
        """What it writes is lost at the next `rewind`, unless `keep` comes first."""
        holds_home = is_inside(os.path.realpath(os.path.expanduser("~")), self.root)
        if self.sandboxed and job.access.read and holds_home:
            message = "the project holds your home folder, which a sandbox never shows"
            raise SkillcError(error("no-sandbox", message, None, "give it a folder of its own"))
        if job.access.write or (job.access.read and len(self.hidden.files) > _MOST_MOUNTS):
            self.stage = self.stage or self.new_stage()
        spec = self._with_sandbox(job) if self.sandboxed else self._without_sandbox(job)
        return run_process(spec, stdin, job.limits, self.check_cancelled)

    def keep(self, job: Job) -> str:
        """Stage what the job wrote. Gives the `private_folder` for its validation, if any."""
        if not self.stage or (self.sandboxed and not job.access.write):
            return ""
        if self.sandboxed and not job.access.read:
            self._remove_mount_points(job)
            self.stage.keep_private(self._private_folder)
            self._check_writes(job, self.stage)
            return self._private_folder
        self.stage.keep()
        if not job.access.write and (written := self.stage.layers[-1]):
            raise denied(min(written), f"but `{job.skill.name}` does not have `write_file`")
        self._check_writes(job, self.stage)
        return ""

    def _check_writes(self, job: Job, stage: StagingArea) -> None:
        if job.skill.writes:
            from skillc.running.writes import check_last_layer

            check_last_layer(stage, job.skill, self.folder)

    def _remove_mount_points(self, job: Job) -> None:
        mounts = self.sandbox.program_mounts(job.programs, in_project=True)
        private = tree.Tree(self._private_folder)
        for path in (STATE_FOLDER, *(os.path.relpath(one, self.root) for one in mounts)):
            if private.reaches(path):
                remove_tree(private.full(path))

    def _without_sandbox(self, job: Job) -> ProcessSpec:
        home = mkdtemp(dir=self.scratch)
        needs = {name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ}
        environment = self._environment(job, search_path(), home, home) | needs
        folder = os.path.join(self.stage.folder if self.stage else self.root, self.folder)
        return ProcessSpec(job.command, folder, environment)

    def _with_sandbox(self, job: Job) -> ProcessSpec:
        folder = os.path.normpath(os.path.join(self.root, self.folder))
        mounts = self._project_mounts(job, folder)
        command = self.sandbox.command(mounts, job.programs, job.access.network, folder)
        folders = [os.path.dirname(program) for program in job.programs]
        path = [*(one for one in folders if one not in SYSTEM_PATH), *SYSTEM_PATH]
        environment = self._environment(job, path, HOME, "/tmp")
        return ProcessSpec([*command, *job.command], "/", environment, has_init=True)

    def _project_mounts(self, job: Job, folder: str) -> Mounts:
        wrapper: tuple[str, ...] = ()
        if not job.access.read:
            private = self._private_folder = mkdtemp(dir=self.scratch)
            if job.private_folder:
                shutil.copytree(job.private_folder, private, symlinks=True, dirs_exist_ok=True)
            mounts = ["--bind", private, self.root, "--dir", folder]
            mounts += chain(*self.sandbox.program_mounts(job.programs, in_project=True).values())
        elif self.stage:
            guarded = map(self.stage.project.full, self.stage.guarded)
            mounts, wrapper = self.stage.mount()
            mounts += read_only(path for path in guarded if not os.path.islink(path))
        else:
            mounts = ["--ro-bind", self.root, self.root]
        if job.access.read:
            mounts = read_only(tree.worktree_data(self.root)) + mounts + self._masks()
        mounts += ["--ro-bind", self.state_of(job.skill), os.path.join(self.root, STATE_FOLDER)]
        if not job.access.write:
            mounts += ["--remount-ro", self.root]
        return Mounts(mounts, wrapper)

    def _masks(self) -> list[str]:
        """Mounts over whatever is hidden, and not already empty in the stage."""
        files = self.hidden.files - self.stage.emptied if self.stage else self.hidden.files
        masks = {os.path.join(self.root, path): b"" for path in files} | self.hidden.git_files
        present = {full: content for full, content in masks.items() if os.path.lexists(full)}
        return file_mounts(present, self.scratch)

    def _environment(self, job: Job, path: list[str], home: str, temporary: str) -> dict[str, str]:
        return {
            "PATH": os.pathsep.join(dict.fromkeys(path)),
            "HOME": home,
            "TMPDIR": temporary,
            "LANG": "C.UTF-8",
            "SKILL_DIR": self.skill_folder(job.skill),
            "PYTHONUTF8": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }
