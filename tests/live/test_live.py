"""`skillc test --live`, on a scripted server."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from skillc.live import endpoint
from tests.support import codes

KEY = "sk-not-a-real-key"
BASELINE = "skillc-baseline.json"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 2))) or "{}")
        self.server.seen.append((self.path, self.headers.get("Authorization"), body))
        reply = self.server.script.pop(0) if self.server.script else self.server.usual(body)
        if reply is None:
            self.server.closing.wait()
            return
        if isinstance(reply, str):
            reply = (200, {}, json.dumps({"choices": [{"message": {"content": reply}}]}))
        self.send_response(reply[0])
        for header in reply[1].items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(reply[2].encode())

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    """Gives the replies in `script` first: a text, a whole response, or None to hang."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.seen, self.script, self.closing = [], [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def usual(self, body):
        system, user = (message["content"] for message in body["messages"])
        if "Group the changes." in system:
            return "## ADDED\n- a thing"
        return "`notes`" if "release" in user else "NONE"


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


def statuses(run):
    return [one["status"] for one in run.json["results"] if one["tool"] == "live"]


def test_choosing_and_answering(live, model):
    run = live()
    assert (run.status, statuses(run)) == (0, ["pass"] * 3)
    assert list(run.json["live"]["rates"]["notes"].values()) == [1, 1, 1]
    assert len(model.seen) == 9
    path, authorization, body = model.seen[0]
    assert (path, authorization, body["model"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
        "small",
    )
    assert "Use for release notes." in body["messages"][0]["content"]
    assert "Group the changes." not in body["messages"][0]["content"]


@pytest.mark.parametrize(
    ("replies", "expected"),
    [
        (["notes-style", "nothing new", "notes"], ["fail"] * 3),
        (["<think>not notes-style</think> Notes.", "added", "notes-style"], ["pass"] * 3),
        (["", "<think>Added</think>", "I like turtles"], ["fail"] * 3),
    ],
)
def test_hits_and_misses(live, model, replies, expected):
    model.script = list(replies)
    assert statuses(live("--runs", "1")) == expected


def test_a_regression_fails(live, model, project):
    assert live("--save-baseline").status == 0
    saved = project.read(BASELINE)
    model.script = ["NONE"]
    assert statuses(live()) == ["fail", "pass", "pass"]
    model.script = ["NONE"]
    assert live("--tolerance", "0.34").status == 0
    assert project.read(BASELINE) == saved
    assert KEY.encode() not in b"".join(
        p.read_bytes() for p in project.root.rglob("*") if p.is_file()
    )


def test_a_test_that_was_as_poor_before_only_warns(live, model):
    model.script = ["NONE"] * 3
    assert live("--save-baseline").status == 1
    model.script = ["NONE"] * 3
    run = live()
    assert (run.status, statuses(run)) == (0, ["warn", "pass", "pass"])


def test_each_model_has_its_own_baseline(live, project):
    live("--save-baseline", "--runs", "1")
    live("--save-baseline", "--runs", "1", "--model", "large")
    assert set(json.loads(project.read(BASELINE))["models"]) == {"small", "large"}
    named = live("--model", "other", "--baseline", project.root / BASELINE)
    assert codes(named.json) == ["bad-baseline"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('{"version": 2}', "newer-format"),
        ("[1]", "bad-baseline"),
        ('{"version": 1, "models": {"small": {"notes": {"x": 7}}}}', "bad-baseline"),
    ],
)
def test_a_bad_baseline_is_refused_before_any_request(live, model, project, text, code):
    project.write({BASELINE: text})
    assert codes(live("--save-baseline").json) == [code]
    assert (model.seen, project.read(BASELINE)) == ([], text)


def test_a_baseline_as_windows_saves_it(live, model, project):
    live("--save-baseline", "--runs", "1")
    project.write({BASELINE: "\ufeff" + project.read(BASELINE).replace("\n", "\r\n")})
    assert "baseline 100%" in live("--runs", "1").out


def test_a_baseline_is_not_written_through_a_link(live, project, home):
    (project.root / BASELINE).symlink_to(home.root / "elsewhere")
    assert codes(live("--save-baseline").json) == ["bad-baseline"]
    assert home.tree() == {}


def test_retries_are_bounded(live, model, project):
    model.script = [(429, {"Retry-After": "0"}, ""), (503, {}, "")]
    assert live("--runs", "1").status == 0
    model.seen.clear()
    model.script = [(503, {}, "")] * 9
    assert statuses(live("--save-baseline")) == ["fail", "not run", "not run"]
    assert len(model.seen) == 3
    assert not project.exists(BASELINE)


def test_a_request_too_long_for_the_model_fails_alone(live, model):
    model.script = [(400, {}, "context exceeded")]
    assert statuses(live()) == ["fail", "pass", "pass"]


def test_a_silent_server_times_out(live, model):
    model.script = [None]
    assert "no answer within 1 s" in live("--timeout", "1", "--retries", "0").out


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_no_redirect_is_followed(live, model, status):
    model.script = [(status, {"Location": f"{model.url}/elsewhere"}, "")]
    assert "redirects" in live().out
    assert len(model.seen) == 1


@pytest.mark.parametrize("reply", [(401, {}, f"bad key {KEY}"), (200, {}, KEY), f"so {KEY}"])
def test_the_key_is_never_shown(live, model, reply):
    model.script = [reply]
    run = live("--runs", "1")
    assert "[key]" in run.out
    assert KEY not in run.text


def test_openais_key_goes_only_to_its_own_endpoint(live, model, project, monkeypatch):
    monkeypatch.delenv("SKILLC_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    live("--runs", "1")
    assert model.seen[-1][1] is None
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    project.run("test", "--live", "--model", "small", "--runs", "1")
    assert model.seen[-1][1] == f"Bearer {KEY}"


def test_a_project_cannot_name_the_endpoint(live, model, project):
    project.write({".env": f"SKILLC_ENDPOINT={model.url}\nSKILLC_MODEL=small\n"})
    assert (project.run("test", "--live").status, model.seen) == (2, [])


@pytest.mark.parametrize("url", ["file:///x", "localhost:1", "http://a:b@localhost", "http://[x"])
def test_a_bad_endpoint_is_wrong_usage(live, url):
    assert codes(live("--endpoint", url).json) == ["bad-endpoint"]
