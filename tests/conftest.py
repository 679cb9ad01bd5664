import os
import signal

import pytest

from tests.support import Project

_MOVED_FOLDERS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME")
_MOVED_FOLDERS += ("CLINE_DIR", "GEMINI_CLI_HOME", "QWEN_HOME", "XDG_DATA_HOME")

# A test with one of these markers is skipped on Windows.
_POSIX_ONLY = {
    "links": "a symbolic link takes a privilege on Windows, and Wine makes none",
    "modes": "Windows has no permission bits and no executable bit",
    "signals": "Windows has no POSIX signals, forks, terminals or named pipes in folders",
    "posix_shell": "Windows has no `sh`, and does not start a script by its `#!` line",
    "posix_names": "Windows cannot hold such a file name",
}

# A shell's background job ignores Ctrl-C, and would pass that on to the processes under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    for name, reason in _POSIX_ONLY.items():
        config.addinivalue_line("markers", f"{name}: {reason}")
    config.addinivalue_line("markers", "not_under_wine(reason): Wine differs from Windows here")


def pytest_collection_modifyitems(items):
    for item in items if os.name == "nt" else ():
        for name, reason in _POSIX_ONLY.items():
            if item.get_closest_marker(name):
                item.add_marker(pytest.mark.skip(reason=reason))
        if "WINEPREFIX" in os.environ and (fault := item.get_closest_marker("not_under_wine")):
            item.add_marker(pytest.mark.skip(reason=fault.args[0]))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see or touch the real one."""
    scratch = Project(tmp_path / "home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(scratch.root))
    monkeypatch.setenv("APPDATA", str(scratch.root / "AppData/Roaming"))
    for name in (*_MOVED_FOLDERS, "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return scratch
