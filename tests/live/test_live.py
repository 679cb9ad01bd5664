"""`skillc test --live`, on a scripted server."""

import json
import signal
import subprocess
import sys
import threading
import time

import pytest

from tests.live.model import BASELINE, KEY, Model, completion, statuses
from tests.support import REPOSITORY, codes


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


@pytest.mark.links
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


def test_nothing_else_of_an_openai_account_is_sent(live, model, monkeypatch):
    monkeypatch.delenv("SKILLC_API_KEY")
    for name in ("ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private")
    assert live("--runs", "1").status == 0
    assert "private" not in model.headers


def test_another_host_is_reached_through_the_proxy(live, model, monkeypatch):
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{model.server_port}")
    monkeypatch.setenv("no_proxy", "")
    where = f"http://127.0.0.2:{model.server_port}/v1"
    assert live("--runs", "1", "--endpoint", where).status == 0
    assert model.seen[0][0] == f"{where}/chat/completions"


def test_loopback_takes_no_proxy_and_keeps_its_query(live, model, monkeypatch):
    with Model() as proxy:
        for name in ("http_proxy", "all_proxy"):
            monkeypatch.setenv(name, proxy.url)
        monkeypatch.setenv("no_proxy", "")
        where = f"{model.url}/chat/completions?api-version=1"
        assert live("--runs", "1", "--timeout", "1", "--endpoint", where).status == 0
    assert model.seen[0][0] == "/v1/chat/completions?api-version=1"


@pytest.mark.parametrize(
    "first", [(400, {}, "unknown field max_completion_tokens"), completion("x", usage=(9, 51))]
)
def test_a_server_that_knows_only_max_tokens(live, model, first):
    model.script = [first]
    assert live("--runs", "1", "--max-tokens", "50", "--retries", "0").status == 0
    limits = [(b.get("max_completion_tokens"), b.get("max_tokens")) for *_, b in model.seen]
    assert limits == [(50, None), (None, 50), (None, 50), (None, 50)]


@pytest.mark.parametrize(
    "failure",
    [
        (529, {}, "overloaded"),
        (200, {}, '{"error": {"code": 502, "message": "upstream"}}'),
        (200, {}, '{"type": "error", "error": {"type": "overloaded_error"}}'),
        completion("NONE", "error"),
    ],
)
def test_what_is_tried_again(live, model, failure):
    model.script = [failure]
    assert (statuses(live("--runs", "1")), len(model.seen)) == (["pass"] * 3, 4)


def test_a_refused_key_inside_a_200_is_final(live, model):
    model.script = [(200, {}, '{"error": {"code": 401}}')]
    assert (statuses(live()), len(model.seen)) == (["fail", "not run", "not run"], 1)


def test_thinking_is_not_scored(live, model):
    parts = [{"type": "thinking", "text": "notes-style "}, {"type": "text", "text": "notes"}]
    thought = completion("Nothing.", reasoning_content="Added")
    model.script = [completion(parts), thought, "<thought>notes</thought>NONE"]
    assert statuses(live("--runs", "1")) == ["pass", "fail", "pass"]


@pytest.mark.parametrize("cut", [completion("NONE", "length"), "<think>NONE, or"])
def test_a_cut_off_reply_is_neither_scored_nor_saved(live, model, project, cut):
    model.script = [cut]
    run = live("--runs", "1", "--save-baseline")
    assert statuses(run) == ["not run", "pass", "pass"]
    assert "not-scored" in codes(run.json)
    assert '"selected by' not in project.read(BASELINE)
    live("--save-baseline")
    saved = project.read(BASELINE)
    model.script = [cut, "NONE"]
    assert "1/2 hits" in live("--save-baseline").out
    assert project.read(BASELINE) == saved


def test_the_released_baseline_still_holds(live, project):
    titles = ['selected by "write release notes"', 'answers "write release notes" with Added']
    rates = {"small": {"notes": dict.fromkeys(titles, 1.0)}}
    project.write({BASELINE: json.dumps({"version": 1, "models": rates})})
    assert live("--runs", "1").out.count("baseline 100%") == 2


def test_requests_overlap_up_to_the_bound(live, model):
    together, usual, under_way, most = threading.Barrier(3, timeout=5), model.usual, [], []

    def reply(body):
        under_way.append(body)
        most.append(len(under_way))
        together.wait()
        under_way.pop()
        return usual(body)

    model.usual = reply
    run = live("--jobs", "3")
    assert (run.status, max(most)) == (0, 3)
    assert "sending 9 requests, up to 3 at a time" in run.err


@pytest.mark.signals
def test_ctrl_c_does_not_wait_for_the_server(live, model, project):
    model.usual = lambda body: None
    options = ["--endpoint", model.url, "--model", "small", "--save-baseline"]
    command = [sys.executable, "-m", "skillc", "-C", project.root, "test", "--live", *options]
    process = subprocess.Popen(command, cwd=REPOSITORY, stderr=subprocess.PIPE)
    while len(model.seen) < 4 and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in str(process.communicate(timeout=10)[1])
    assert (process.returncode, len(model.seen), project.exists(BASELINE)) == (130, 4, False)


def test_without_the_extra(live, project, monkeypatch):
    monkeypatch.delitem(sys.modules, "skillc.live.endpoint")
    monkeypatch.setitem(sys.modules, "openai", None)
    assert codes(live().json) == ["missing-dependency"]
    project.commit()
    assert project.run("test", "--against", "HEAD").status == 0
