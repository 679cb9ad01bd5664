import signal

import pytest

from tests.support import Project

_MOVED_FOLDERS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "XDG_CONFIG_HOME")
_MOVED_FOLDERS += ("CLINE_DIR", "GEMINI_CLI_HOME", "QWEN_HOME", "XDG_DATA_HOME")

# A shell's background job ignores Ctrl-C, and would pass that on to the processes under test.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see or touch the real one."""
    scratch = Project(tmp_path / "home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(scratch.root))
    for name in (*_MOVED_FOLDERS, "FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return scratch
