import shutil
import sys
from pathlib import Path

import pytest

from skillc.clients import installing, isolation


class Clients:
    """A folder of tools, and `skillc test --clients` with it."""

    def __init__(self, folder, project):
        self.folder, self.project = folder, project
        self.install(
            f"#!{Path(sys.executable).resolve()} -IS\n"
            + Path(__file__).with_name("fake_claude.py").read_text()
        )

    def install(self, script):
        (program := self.folder / "claude/bin/claude").parent.mkdir(parents=True, exist_ok=True)
        program.write_text(script)
        program.chmod(0o755)

    def run(self, *args):
        return self.project.run("test", *args, "--clients", "--clients-dir", self.folder)

    def results(self, *args):
        """The status of each skill and test that is no pass."""
        self.report = self.run(*args, "--json").json
        found = [one for one in self.report["results"] if one["tool"] == "claude"]
        assert found, self.report
        return {(r["skill"], r["test"]): r["status"] for r in found if r["status"] != "pass"}


@pytest.fixture
def clients(tmp_path, project, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the stand-in for a tool is a script with a #! line")
    monkeypatch.setattr(installing, "_HELPERS", ())  # the stand-in needs neither node nor git
    project.write({"skillc.yaml": "targets: [claude]\n"})
    return Clients(tmp_path / "clients", project)


@pytest.fixture(params=["bubblewrap", "unshare", "none"])
def isolated_by(request, monkeypatch):
    """As on a system that has only that."""
    command = {"bubblewrap": "bwrap"}.get(request.param, request.param)
    path = shutil.which(command)
    monkeypatch.setattr(
        isolation, "find_program", lambda name, _: path if name == command else None
    )
    if isolation.strongest_isolation().name != request.param:
        pytest.skip(f"{command} does not work here")
    return request.param
