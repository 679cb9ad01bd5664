"""skillc on a Windows Python, under Wine: the test suite, or real collections."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path

from tests.acceptance.windows.wine import running_wine
from tests.support import SIXTEEN, Project

_SHOWN = 20  # differing files


def project_of(collection, root):
    if collection.is_dir():
        shutil.copytree(collection, root / "skill-src")
    else:
        shutil.unpack_archive(collection, root / "skill-src", filter="tar")
    return Project(root).write({"skillc.yaml": f"targets: {SIXTEEN}\n"})


def check_collection(wine, collection, folder):
    """The same bytes as on Linux, and then a build that reads no source and writes nothing."""
    linux, windows = (project_of(collection, folder / name) for name in ("linux", "windows"))
    build = [sys.executable, "-I", "-m", "skillc", "build"]
    done = subprocess.run(build, cwd=linux.root, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"On Linux, the build failed:\n{done.stderr}")
    first = json.loads(wine.output(wine.skillc, "build", "--json", cwd=windows.root))
    expected, built = linux.tree(), windows.tree()
    differing = [path for path in sorted(expected | built) if expected.get(path) != built.get(path)]
    if differing:
        sys.exit(f"{len(differing):,} files differ from Linux's:\n" + "\n".join(differing[:_SHOWN]))
    cache = windows.root / ".skillc/cache/build"
    saved = cache.stat().st_mtime_ns
    second = json.loads(wine.output(wine.skillc, "build", "--json", cwd=windows.root))
    if second["changes"] or cache.stat().st_mtime_ns != saved:
        sys.exit("The second build had work to do.")
    print(f"{collection.name}: {len(first['written']):,} files as on Linux, and then a no-op")


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="for Python and Wine's prefix")
    parser.add_argument("wheel", type=Path)
    parser.add_argument("--python", default="3.12")
    parser.add_argument("--corpus", type=Path, nargs="+", default=[], metavar="FOLDER_OR_ARCHIVE")
    args, for_pytest = parser.parse_known_args()
    with running_wine(args.folder, args.python) as wine:
        wine.install_skillc(args.wheel)
        for number, collection in enumerate(args.corpus):
            check_collection(wine, collection, wine.scratch / str(number))
        if for_pytest or not args.corpus:
            sys.exit(wine.run(wine.python, "-m", "pytest", *(for_pytest or ["-q"])))


if __name__ == "__main__":
    main()
