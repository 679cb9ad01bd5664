import threading

import pytest

from skillc.live import endpoint
from tests.live.model import KEY, Model


@pytest.fixture
def model(monkeypatch):
    for name in ("SKILLC_ENDPOINT", "SKILLC_MODEL", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SKILLC_API_KEY", KEY)
    monkeypatch.setattr(endpoint, "_FIRST_WAIT", 0)
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def live(project, model):
    tests = "[{prompt: write release notes, answer_contains: [Added]}, "
    tests += "{prompt: fix a bug, should_trigger: false}]"
    project.skill("notes", "Use for release notes.", "Group the changes.", tests=tests)
    project.skill("notes-style", "Use for the tone of prose.")

    def run(*options):
        where = ["--endpoint", model.url, "--model", "small", "--jobs", "1"]
        return project.run("test", "--live", *where, "--json", *options)

    return run
