"""Where the processes of one run work: what each sees of the project, and where writes go."""

import os
import shutil
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from tempfile import mkdtemp
from typing import NamedTuple

from skillc.diagnostics import SkillcError, error
from skillc.engine.cache.snapshot import SEAL_FILE
from skillc.engine.root import STATE_FOLDER
from skillc.fs.digests import chunks_of, stream_digest
from skillc.fs.disk import changed_meanwhile
from skillc.fs.state import remove_tree
from skillc.ir import Skill
from skillc.running import tree
from skillc.running.copied import CopyStage
from skillc.running.hidden import Hidden, credentials_among, hidden_in
from skillc.running.overlay import OverlayStage, stacker
from skillc.running.sandbox import HOME, SYSTEM_PATH, Access, Mounts, RunSandbox
from skillc.running.stage import StagingArea, denied
from skillc.sandbox.bubblewrap import file_mounts, read_only
from skillc.sandbox.processes import ProcessLimits, ProcessResult, ProcessSpec, run_process
from skillc.sandbox.programs import ProgramFinder, is_inside, search_path

_SKILL_FOLDER = "skill"
_MOST_MOUNTS = 100  # bubblewrap reads the table of mounts anew for each
_WINDOWS_NEEDS = ("SYSTEMROOT", "COMSPEC", "PATHEXT")


class Job(NamedTuple):
    skill: Skill
    command: list[str]
    programs: list[str]  # those that it needs from outside the system's folders
    access: Access
    limits: ProcessLimits
    given: bytes = b""
    own_files: str = ""  # a folder with all that it sees of the project, without `read_file`


class Workdir:
    def __init__(
        self, root: str, folder: str, scratch: str, sandboxed: bool, pulse: Callable[[], None]
    ) -> None:
        self.root, self.folder, self.scratch = root, folder, os.path.realpath(scratch)
        self.sandboxed, self.pulse = sandboxed, pulse
        self.programs = ProgramFinder(root, folder)
        self.sandbox = RunSandbox(root, self.scratch)
        self.stage: StagingArea | None = None  # made when needed: it takes a walk of the project
        self._states: dict[str, str] = {}
        self._unseen = ""

    @cached_property
    def hidden(self) -> Hidden:
        return hidden_in(self.root, self.scratch) if self.sandboxed else Hidden()

    def staged(self) -> StagingArea:
        if self.stage is None:
            if self.sandboxed and (stack := stacker(self.sandbox)):
                self.stage = OverlayStage(self.root, self.scratch, self.hidden, stack)
            else:
                self.stage = CopyStage(self.root, self.scratch, self.hidden, self.sandboxed)
        return self.stage

    def stage_to_discard(self) -> None:
        """For a run that keeps nothing, where no sandbox stops it from writing."""
        if isinstance(stage := self.staged(), CopyStage):
            stage.detach_git()

    @property
    def depth(self) -> int:
        return len(self.stage.layers) if self.stage else 0

    def rewind(self, depth: int) -> None:
        if self.stage:
            self.stage.rewind(depth)

    def skill_folder(self, skill: Skill) -> str:
        """Where a process finds the skill's files."""
        state = os.path.join(self.root, STATE_FOLDER) if self.sandboxed else self.state_of(skill)
        return os.path.join(state, _SKILL_FOLDER)

    def state_of(self, skill: Skill) -> str:
        """What stands in for `.skillc`: a copy of the files that the skill's digest covers."""
        if skill.name not in self._states:
            state = mkdtemp(dir=self.scratch)
            with open(os.path.join(state, SEAL_FILE), "w", encoding="utf-8") as ignore:
                ignore.write("*\n")
            os.mkdir(os.path.join(state, _SKILL_FOLDER))
            sources = [asset.source for asset in skill.assets if self.sandboxed]
            secret = credentials_among(self.root, sources)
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

    def run(self, job: Job) -> ProcessResult:
        """What it writes is lost at the next `rewind`, unless `keep` comes first."""
        if self.sandboxed and job.access.read:
            self._refuse_home()
        if job.access.write or (job.access.read and len(self.hidden.files) > _MOST_MOUNTS):
            self.staged()
        spec = self._confined(job) if self.sandboxed else self._unconfined(job)
        return run_process(spec, job.given, job.limits, self.pulse)

    def _refuse_home(self) -> None:
        if is_inside(os.path.realpath(os.path.expanduser("~")), self.root):
            message = "the project holds your home folder, which a sandbox never shows"
            raise SkillcError(error("no-sandbox", message, None, "give it a folder of its own"))

    def keep(self, job: Job) -> str:
        """Gives the `own_files` for its validation."""
        if not self.stage or (self.sandboxed and not job.access.write):
            return ""
        if self.sandboxed and not job.access.read:
            self._remove_mount_points(job)
            self.stage.keep_unseen(self._unseen)
            return self._unseen
        self.stage.keep()
        if not job.access.write and (written := self.stage.layers[-1]):
            raise denied(min(written), f"but `{job.skill.name}` does not have `write_file`")
        return ""

    def _remove_mount_points(self, job: Job) -> None:
        mounts = self.sandbox.program_mounts(job.programs, in_project=True)
        unseen = tree.Tree(self._unseen)
        for path in (STATE_FOLDER, *(os.path.relpath(one, self.root) for one in mounts)):
            if unseen.reaches(path):
                remove_tree(unseen.full(path))

    def _unconfined(self, job: Job) -> ProcessSpec:
        home = mkdtemp(dir=self.scratch)
        needs = {name: os.environ[name] for name in _WINDOWS_NEEDS if name in os.environ}
        environment = self._environment(job, search_path(), home, home) | needs
        folder = os.path.join(self.stage.folder if self.stage else self.root, self.folder)
        return ProcessSpec(job.command, folder, environment)

    def _confined(self, job: Job) -> ProcessSpec:
        folder = os.path.normpath(os.path.join(self.root, self.folder))
        mounts = self._project_mounts(job, folder)
        command = self.sandbox.command(
            mounts, job.programs, job.access.network, folder, job.command
        )
        folders = [os.path.dirname(program) for program in job.programs]
        path = [*(one for one in folders if one not in SYSTEM_PATH), *SYSTEM_PATH]
        return ProcessSpec(command, "/", self._environment(job, path, HOME, "/tmp"), has_init=True)

    def _project_mounts(self, job: Job, folder: str) -> Mounts:
        root, access, starter = self.root, job.access, tuple[str, ...]()
        if not access.read:
            self._unseen = mkdtemp(dir=self.scratch)
            if job.own_files:
                shutil.copytree(job.own_files, self._unseen, symlinks=True, dirs_exist_ok=True)
            mounts = ["--bind", self._unseen, root, "--dir", folder]
            mounts += chain(*self.sandbox.program_mounts(job.programs, in_project=True).values())
        elif self.stage:
            guarded = map(self.stage.project.full, self.stage.guarded)
            mounts, starter = self.stage.mount()
            mounts += read_only(p for p in guarded if not os.path.islink(p))
        else:
            mounts = ["--ro-bind", root, root]
        if access.read:
            mounts = read_only(tree.worktree_data(root)) + mounts + self._stand_ins()
        mounts += ["--ro-bind", self.state_of(job.skill), os.path.join(root, STATE_FOLDER)]
        return Mounts(mounts if access.write else [*mounts, "--remount-ro", root], starter)

    def _stand_ins(self) -> list[str]:
        """Mounts over whatever is hidden, and not already empty in the stage."""
        files = self.hidden.files - (self.stage.emptied if self.stage else set())
        shown = dict.fromkeys((os.path.join(self.root, path) for path in files), b"")
        shown |= self.hidden.git_files
        return file_mounts(
            {full: shown[full] for full in shown if os.path.lexists(full)}, self.scratch
        )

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
