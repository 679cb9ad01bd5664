"""Build real collections with the installed skillc and no configuration, and check every byte.

Usage: corpus.py FOLDER_OR_ARCHIVE...
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from skills_ref import validate
from skills_ref.validator import ALLOWED_FIELDS

SKILLC = shutil.which("skillc", path=Path(sys.executable).parent)
LINK_TARGET = re.compile(r"(?<=\]\()[^)\n]*|(?<=\]: )\S+")
CONSTRUCT = re.compile(r"\$(?:\d|ARGUMENTS|\{CLAUDE_)|!`|```!|\{skill_dir\}|\{\{args\}\}")


def build(project):
    done = subprocess.run([SKILLC, "build", "--json"], cwd=project, capture_output=True)
    report = json.loads(done.stdout)
    assert done.returncode == 0, [
        one for one in report["diagnostics"] if one["severity"] == "error"
    ]
    return report


def parts(path):
    _, header, body = re.split(r"^---[ \t]*$", path.read_text("utf-8-sig"), maxsplit=2, flags=re.M)
    return header, body.strip()


def problems(project, source, written, left_out):
    """`written` are the skill's folders, by the record of ownership."""
    header, body = parts(source)
    if not written:
        yield "was not written"
    for folder in written:
        output = parts(folder / "SKILL.md")[1]
        if not is_whole(LINK_TARGET.sub("", body), LINK_TARGET.sub("", output)):
            yield f"its body is not whole in {folder}"
        if yaml.safe_load(header).keys() <= ALLOWED_FIELDS:
            yield from validate(folder)
        for asset in assets(source.parent):
            copy = folder / asset.relative_to(source.parent)
            if asset.relative_to(project).as_posix().startswith(left_out):
                continue
            if not copy.is_file() or os.access(copy, os.X_OK) != os.access(asset, os.X_OK):
                yield f"{copy} is missing or has another mode"
            elif not is_intact(copy, asset):
                yield f"{copy} differs"


def is_whole(body, output):
    """Only a line with something that tools fill in may change, and the others keep their order."""
    written = iter(output.split("\n"))
    kept = (line for line in body.split("\n") if not CONSTRUCT.search(line))
    return body in output or (CONSTRUCT.search(body) and all(line in written for line in kept))


def is_intact(copy, asset):
    if copy.read_bytes() == asset.read_bytes() or asset.name == "openai.yaml":
        return True
    return asset.suffix == ".md" and without_climbing(copy) == without_climbing(asset)


def without_climbing(file):
    """A Markdown file's links to files outside its skill move."""
    return re.sub(r"""(?:\./)?\.\./[^\s)"'>]*""", "", file.read_text(encoding="utf-8-sig"))


def assets(folder):
    for path in folder.iterdir():
        if path.is_dir() and not (path / "SKILL.md").exists():
            yield from assets(path)
        elif path.is_file() and path.name != "SKILL.md":
            yield path


def check(collection, project):
    if collection.is_dir():
        shutil.copytree(collection, project / "skill-src", symlinks=True)
    else:
        shutil.unpack_archive(collection, project / "skill-src", filter="tar")
    report = build(project)
    left_out = ()
    for one in (one for one in report["diagnostics"] if one["code"] == "left-out"):
        left_out += (one["path"], *(note.removeprefix("nor is ") for note in one["notes"]))
    written = {}
    for line in (project / ".skillc/owned").read_text("utf-8").splitlines():
        if line.count("\t") == 2 and re.search(r"skills/[^/]+/SKILL.md\t", line):
            _, output, source = line.split("\t")
            written.setdefault(project / source, []).append((project / output).parent)
    sources = sorted({path.resolve() for path in project.glob("skill-src/**/SKILL.md")})
    found = [
        f"{s}: {p}" for s in sources for p in problems(project, s, written.get(s, []), left_out)
    ]
    assert not found, "\n".join(found[:40])
    assert build(project)["changes"] == []
    print(f"{collection.name}: {len(sources):,} skills whole in {len(report['written']):,} files")


if __name__ == "__main__":
    for argument in sys.argv[1:] or sys.exit(__doc__):
        with tempfile.TemporaryDirectory() as scratch:
            check(Path(argument), Path(scratch).resolve())
