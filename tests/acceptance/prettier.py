"""Run Prettier over real sources and their outputs, as a commit hook would.

Usage: prettier.py PRETTIER FOLDER_OR_ARCHIVE...
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SKILLC = shutil.which("skillc", path=Path(sys.executable).parent)
OPTIONS = (
    "",
    "--prose-wrap always --print-width 60 --single-quote --no-semi --use-tabs",
    "--prose-wrap never --tab-width 4 --end-of-line crlf",
)
# So that rules, commands and the shared block are among the outputs.
ACTIVATIONS = ("activation: always", "activation: manual", 'globs: "**/*.py"')
GIT = ("git", "-c", "user.name=test", "-c", "user.email=test@example.com")


def skillc(project, *args):
    done = subprocess.run([SKILLC, *args, "--json"], cwd=project, capture_output=True)
    report = json.loads(done.stdout)
    errors = [one["message"] for one in report["diagnostics"] if one["severity"] == "error"]
    assert report["ok"], errors or report["changes"][:10]
    return report


def format_and_commit(project, prettier, options):
    subprocess.run([prettier, "--write", "--log-level=silent", *options.split(), "."], cwd=project)
    for command in (["add", "-A"], ["commit", "-qm", "formatted", "--allow-empty"]):
        subprocess.run([*GIT, *command], cwd=project, check=True, capture_output=True)


def check(prettier, collection, options, scratch):
    project, clone = scratch / "project", scratch / "clone"
    if collection.is_dir():
        shutil.copytree(collection, project / "skill-src", symlinks=True)
    else:
        shutil.unpack_archive(collection, project / "skill-src", filter="tar")
    sources = sorted(project.glob("skill-src/**/SKILL.md"))
    for source, key in zip(sources, ACTIVATIONS * 2, strict=False):
        source.write_bytes(source.read_bytes().replace(b"---\n", f"---\n{key}\n".encode(), 1))
    subprocess.run([*GIT, "init", "-q"], cwd=project, check=True)
    skillc(project, "build")
    format_and_commit(project, prettier, options)
    skillc(project, "build", "--check")
    rewritten = len(skillc(project, "build")["changes"])
    format_and_commit(project, prettier, options)
    skillc(project, "build", "--check")
    subprocess.run([*GIT, "clone", "-q", project, clone], check=True)
    for checkout in (project, clone):
        for source in checkout.glob("skill-src/**/SKILL.md"):
            source.write_bytes(source.read_bytes() + b"\nOne more line.\n")
        backups = skillc(checkout, "build")["backups"]
    print(f"{collection.name} [{options}]: no drift; {rewritten} rewritten, {len(backups)} copies")


if __name__ == "__main__":
    for argument in sys.argv[2:] or sys.exit(__doc__):
        for options in OPTIONS:
            with tempfile.TemporaryDirectory() as scratch:
                check(sys.argv[1], Path(argument), options, Path(scratch).resolve())
