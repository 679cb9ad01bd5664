import os
import sys

import pytest

from skillc.running import overlay
from tests.running.scripts import NO_SANDBOX


@pytest.fixture(autouse=True)
def _this_python(monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)


@pytest.fixture(params=["overlay", "unshare", "copy", "no-sandbox"])
def staging(request, monkeypatch):
    """Each way to stage writes, as the options that ask for it."""
    if request.param == "no-sandbox":
        return ["--no-sandbox"]
    if NO_SANDBOX:
        pytest.skip(NO_SANDBOX)
    wanted = {"overlay": overlay.by_bubblewrap, "unshare": overlay.by_unshare}.get(request.param)

    def find_mounter(sandbox):
        if wanted:
            monkeypatch.setattr(overlay, "by_bubblewrap", wanted)
            if overlay.find_mounter(sandbox) is not wanted:
                pytest.skip(f"no overlay can be mounted here by {wanted.__name__}")
        return wanted

    monkeypatch.setattr("skillc.running.workdir.find_mounter", find_mounter)
    return []
