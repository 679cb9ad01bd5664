"""The installed skillc works away from the checkout: on the example, and on a small monorepo."""

import shutil
import subprocess
import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import skillc

CHECKOUT = Path(__file__).resolve().parents[2]
SKILLC = shutil.which("skillc", path=Path(sys.executable).parent)

assert Path(skillc.__file__).resolve().parent != CHECKOUT / "skillc"
with tempfile.TemporaryDirectory() as scratch:
    project = Path(scratch)
    shutil.copytree(CHECKOUT / "skill-src", project / "skill-src")
    (project / "skillc.yaml").write_text("packages: ['packages/*']\n")
    for package, form in (("api", "md"), ("web", "yaml"), ("ops", "skl")):
        (project / "packages" / package / "skill-src").mkdir(parents=True)
        subprocess.run(
            [SKILLC, "new", f"{package}-work", "--form", form],
            cwd=project / "packages" / package,
            check=True,
        )
    for command in (
        "build",
        "build --check",
        "test",
        "list",
        "targets",
        "schema",
        "explain cycle",
        "pack",
        "report -o report.html",
    ):
        subprocess.run(
            [SKILLC, *command.split()], cwd=project, check=True, stdout=subprocess.DEVNULL
        )
    assert (project / "packages/ops/.claude/skills/ops-work/SKILL.md").is_file()
    assert skillc.load(project).match("review this pull request")[0].name == "review-diff"
    command = [SKILLC, "ui", "--no-browser"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = urlsplit(server.stdout.readline().strip())
            connection = HTTPConnection(address.netloc, timeout=60)
            connection.request("GET", f"/?{address.query}")
            page = connection.getresponse().read().decode()
        finally:
            server.terminate()
    assert all(part in page for part in ("renderAdoption", "#adopt-view", "创建项目"))
print("the installed skillc works")
