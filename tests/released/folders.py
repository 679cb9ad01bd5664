"""Laying out the folders of `typed.yaml`, for `make.py` and for the tests."""

import os
from pathlib import Path
from unittest import mock

import yaml

from tests.support import Project

HERE = Path(__file__).parent
WRITTEN_FILE = HERE / "written.yaml"
TYPED = yaml.safe_load((HERE / "typed.yaml").read_bytes())


def write(project, files):
    project.write(files)
    for path in files:
        if path.endswith(".sh"):
            (project.root / path).chmod(0o755)
    return project


def typed_folders(top):
    folders = {name: write(Project(top / name), files) for name, files in TYPED.items()}
    # The lock names the library's commit, so that must be the same every time.
    date = "2026-01-01T00:00:00Z"
    with mock.patch.dict(os.environ, GIT_AUTHOR_DATE=date, GIT_COMMITTER_DATE=date):
        library = folders["library"].commit()
        library.git("update-index", "--chmod=+x", "skills/review/scripts/count.sh")
        library.git("commit", "--amend", "--no-edit")
    return folders
