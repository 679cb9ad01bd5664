"""A project on disk, driven as a user drives one."""

import contextlib
import io
import json
import os
import string
import subprocess
import sys
import zlib
from pathlib import Path
from typing import NamedTuple

import yaml

from skillc.cli.main import main

REPOSITORY = Path(__file__).parent.parent


def checksummed(prefix, random="r8Kq2LmZ0vXw7TnB4sYc1HdJ6fGa9P"):
    """A token as GitHub or npm would issue it. It is built here, so that no scanner finds it."""
    digits = string.digits + string.ascii_uppercase + string.ascii_lowercase
    checksum = zlib.crc32(random.encode())
    return prefix + random + "".join(digits[checksum // 62**at % 62] for at in range(5, -1, -1))


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def text(self):
        return self.err + self.out

    @property
    def json(self):
        return json.loads(self.out)


def skill_md(description="Use when a test needs a skill.", body="Do the work.", **keys):
    """Values are YAML, as typed; `_` in a key stands for itself."""
    lines = [f"{key}: {value}" for key, value in {"description": description, **keys}.items()]
    return "---\n" + "\n".join(lines) + f"\n---\n\n{body}\n"


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        """Text, bytes, or None to remove the file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def skill(self, name, /, *args, **keys):
        return self.write({f"skill-src/{name}/SKILL.md": skill_md(*args, **keys)})

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def exists(self, name):
        return os.path.lexists(self.root / name)

    def run(self, *args, at="."):
        """The command line, in this process."""
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            status = main(["-C", str(self.root / at), *map(str, args)])
        return Run(status, out.getvalue(), err.getvalue())

    def spawn(self, *args, env=None, **options):
        """The command line, as a process of its own."""
        done = subprocess.run(
            [sys.executable, "-m", "skillc", *map(str, args)],
            cwd=self.root,
            env={**os.environ, "PYTHONPATH": str(REPOSITORY), **(env or {})},
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        return Run(done.returncode, done.stdout, done.stderr)

    def build(self, *args):
        """A build that must succeed, as its JSON report."""
        run = self.run("build", "--json", *args)
        assert run.status == 0, run.text
        return run.json

    def refused(self, *args):
        """The codes of the errors of a build that must fail and change nothing."""
        before = self.tree()
        run = self.run("build", "--json", *args)
        assert run.status == 1, run.text
        assert self.tree() == before
        return codes(run.json, "error")

    def tree(self, folder="."):
        """Each file's bytes, or a link's target, without git's and skillc's local state."""
        found = {}
        for top, folders, names in os.walk(self.root / folder):
            if Path(top) == self.root:
                folders[:] = [name for name in folders if name not in (".git", ".skillc")]
            for path in (Path(top, name) for name in (*names, *folders)):
                name = path.relative_to(self.root / folder).as_posix()
                if path.is_symlink():
                    found[name] = os.readlink(path)
                elif path.is_file():
                    found[name] = path.read_bytes()
        return found

    def git(self, *args, check=True):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", *who, "-c", "init.defaultBranch=main", *map(str, args)]
        return subprocess.run(command, cwd=self.root, env=env, check=check, capture_output=True)

    def commit(self):
        if not self.exists(".git"):
            self.git("init")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "change")
        return self


def codes(report, severity=None):
    found = report["diagnostics"]
    return [one["code"] for one in found if severity in (None, one["severity"])]


SIXTEEN = (
    "[claude, cursor, copilot, trae, continue, codex, gemini, opencode, cline, kilo, roo, qwen,"
    " aider, windsurf, antigravity, kiro]"
)


def frontmatter(text):
    """The keys and the body, as PyYAML reads them."""
    _, header, body = text.split("---\n", 2)
    return yaml.safe_load(header), body.strip("\n")


def compiled(project, name, folder=".claude/skills"):
    return frontmatter(project.read(f"{folder}/{name}/SKILL.md"))


def outputs(project):
    """The tree without the sources, the configuration and the record."""
    skipped = ("skill-src/", "skillc.yaml", ".agents/.skillc/")
    return {path: data for path, data in project.tree().items() if not path.startswith(skipped)}
