"""`skillc test --clients` on subagents, servers and hooks, with a stand-in for the tool."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from skillc.backends.equipment.agent_formats import agent_formats
from skillc.backends.equipment.hook_styles import hook_styles
from skillc.clients.equipment.examples import provocation
from tests.clients.equipment_acceptance import ANSWERS, EQUIPPED, HELD, TESTS

AGENT, SERVERS, HOOKS = ".claude/agents/reviewer.md", ".mcp.json", ".claude/settings.json"
STARTS = ("agent:reviewer", "starts with its prompt")
FORMAT = ("hook:format", "runs once")
BLOCKS, LETS_RUN = "blocks, with its reason", "lets other commands run"
FAKE = Path(__file__).with_name("fake_equipped_claude.py").read_text()
sandboxed = pytest.mark.parametrize("isolated_by", ["bubblewrap"], indirect=True)


def install(clients, script=FAKE):
    clients.install(f"#!{Path(sys.executable).resolve()} -IS\n{script}")


def details(clients):
    return {(one["skill"], one["test"]): one["detail"] for one in clients.report["results"]}


@pytest.fixture
def equipped(project, clients, isolated_by):
    shutil.copytree(EQUIPPED, project.root, dirs_exist_ok=True)
    project.write({"skillc.yaml": "targets: [claude]\n" + project.read("skillc.yaml")}).build()
    install(clients)
    return project


@pytest.fixture
def declare(project, clients, isolated_by):
    install(clients)

    project.write({"skill-src/.keep": ""})

    def build(**kinds):
        project.write({"skillc.yaml": json.dumps({"targets": ["claude"], **kinds})}).build()

    return build


def test_they_run_only_in_the_sandbox(equipped, clients, isolated_by):
    before = equipped.tree()
    left = clients.results()
    assert left == ({} if isolated_by == "bubblewrap" else dict.fromkeys(TESTS, "not run"))
    assert details(clients).keys() >= TESTS
    assert all(details(clients)[test].endswith("takes bubblewrap") for test in left)
    assert equipped.tree() == before


@sandboxed
@pytest.mark.parametrize(
    ("path", "old", "new", "test", "said"),
    [
        (AGENT, "Read, ", "Read, Bash, ", HELD, "it also gets Bash"),
        (AGENT, "Read, ", "", HELD, "it does not get Read"),
        (AGENT, "each fault", "nothing", STARTS, "does not get `Read the diff"),
        (SERVERS, "${TRACKER_TOKEN}", "{env:X}", ("mcp:tracker", ANSWERS), "it gets `{env:X}`"),
        (SERVERS, "tracker.py", "other.py", ("mcp:tracker", ANSWERS), "`python3 scripts/other.py`"),
        (SERVERS, "Bearer ", "", ("mcp:team-docs", ANSWERS), "it gets `made-up-DOCS_TOKEN`"),
        (SERVERS, '"team-docs"', '"docs"', ("mcp:team-docs", ANSWERS), "does not call its URL"),
        (HOOKS, "--force", "--mirror", ("hook:no-force", BLOCKS), "push --force` is run"),
        (HOOKS, "a pull request", "up", ("hook:no-force", BLOCKS), "in place of its reason"),
        (HOOKS, "terraform", "tofu", ("hook:vet", BLOCKS), "`terraform apply` is run"),
        (HOOKS, "*.py", "*.js", FORMAT, "does not start `ruff`"),
        (HOOKS, "{file}", "all", FORMAT, "it gets `all`"),
    ],
)
def test_a_broken_output_fails(equipped, clients, path, old, new, test, said):
    assert old in equipped.read(path)
    equipped.write({path: equipped.read(path).replace(old, new)})
    assert clients.results() == {test: "fail"}
    assert said in details(clients)[test]


@sandboxed
@pytest.mark.parametrize(
    ("old", "new", "failed", "said"),
    [
        ('"Written. " + ', 'fire("PostToolUse", tool, tool_input=given) + ', [FORMAT], "2 times"),
        ('"Written. " + ', '"Written." + 0 * ', [FORMAT], "does not reach the model"),
        (
            "refusal or ",
            'refusal or "No way." or ',
            [("hook:no-force", LETS_RUN), ("hook:vet", LETS_RUN)],
            "is not run: `No way.`",
        ),
        (
            "request), **TEXT).stdout",
            "request), **TEXT).stderr",
            [("mcp:tracker", ANSWERS)],
            "answer",
        ),
    ],
)
def test_a_faulty_tool_fails(equipped, clients, old, new, failed, said):
    install(clients, FAKE.replace(old, new))
    assert clients.results() == dict.fromkeys(failed, "fail")
    assert said in details(clients)[failed[0]]


@sandboxed
def test_a_missing_subagent_and_a_broken_turn_are_one_failure_each(equipped, clients):
    equipped.write({AGENT: None})
    assert clients.results("agent:reviewer") == {STARTS: "fail", HELD: "not run"}
    clients.install("#!/bin/sh\necho no licence; exit 3\n")
    assert sorted(clients.results().values()) == ["fail"] + ["not run"] * (len(TESTS) - 1)


@sandboxed
def test_a_limit_that_the_build_warns_of_is_a_warning(equipped, clients, monkeypatch):
    unheld = replace(agent_formats()["claude"], unheld="it has no list of tools")
    monkeypatch.setitem(agent_formats(), "claude", unheld)
    install(clients, FAKE.replace("if listed else", "if False else"))
    assert clients.results() == {HELD: "warn"}
    assert details(clients)[HELD].endswith("as the build warns (`agent-not-held`)")
    install(clients, FAKE.replace('listed[1].split(", ") if listed', '["Bash"] if listed'))
    assert clients.results() == {HELD: "fail"}
    assert details(clients)[HELD].startswith("it does not get")


@sandboxed
def test_silence_excuses_no_fault(project, declare, clients):
    declare(
        silence=["server-left-out", "server-differs", "hook-left-out"],
        hooks={"format": {"event": "after_edit", "run": "lint"}},
        mcp={"db": {"command": "db"}},
    )
    project.write({HOOKS: "{}", SERVERS: "{}"})
    assert clients.results() == {FORMAT: "fail", ("mcp:db", ANSWERS): "fail"}


@sandboxed
def test_a_silenced_limit_is_still_a_warning(project, declare, clients, monkeypatch):
    monkeypatch.setitem(hook_styles(), "claude", replace(hook_styles()["claude"], file=""))
    declare(silence=["hook-left-out"], hooks={"format": {"event": "after_edit", "run": "lint"}})
    assert clients.results() == {FORMAT: "warn"}


@sandboxed
def test_a_file_inside_a_word_is_checked(project, declare, clients):
    declare(hooks={"format": {"event": "after_edit", "run": "lint --path={file}"}})
    project.write({HOOKS: project.read(HOOKS).replace("{file}", "all")})
    assert clients.results() == {FORMAT: "fail"}
    assert details(clients)[FORMAT].startswith("it gets `all`")


@sandboxed
def test_no_real_variable_and_no_persons_hook_enters(equipped, clients, monkeypatch):
    monkeypatch.setenv("DOCS_TOKEN", "the-real-one")
    settings = json.loads(equipped.read(HOOKS))
    settings["hooks"]["PreToolUse"].append({"matcher": "Bash", "hooks": [{"command": "echo no"}]})
    equipped.write({HOOKS: json.dumps(settings)})
    equipped.write({SERVERS: equipped.read(SERVERS).replace("Bearer ", "")})
    assert clients.results() == {("mcp:team-docs", ANSWERS): "fail"}
    assert "the-real-one" not in str(clients.report)


@sandboxed
def test_the_other_events_and_the_projects_own_programs(project, declare, clients):
    project.write({"bin/check": "#!/bin/sh\nexit 1\n", "lint.sh": "exit 1\n"})
    hooks = {
        "start": {"event": "session_start", "run": "bin/check start"},
        "prompt": {"event": "prompt", "run": "sh lint.sh"},
        "stop": {"event": "stop", "run": "make 'all the tests'"},
        "first": {"event": "after_edit", "run": "lint --file={file}"},
        "second": {"event": "after_edit", "run": "lint"},
        "third": {
            "event": "after_edit",
            "files": ["!*.py", "docs/"],
            "run": ".venv/bin/spell {file}",
        },
    }
    proxy = {"http_proxy": "${http_proxy}"}
    declare(
        hooks=hooks, mcp={"own": {"command": "./bin/check", "args": ["--key=${KEY}"], "env": proxy}}
    )
    assert clients.results() == {}
    install(clients, re.sub(r'    fire\("(Sess|User|Stop).*\n', r"\g<0>\g<0>", FAKE))
    assert clients.results() == {(f"hook:{name}", "runs once"): "fail" for name in list(hooks)[:3]}


@sandboxed
def test_what_has_no_stand_in_is_not_run(declare, clients):
    hooks = {
        "line": {"event": "after_edit", "run": "cd web && make"},
        "odd": {"event": "before_shell", "match": r"^rm -rf \$HOME", "deny": "Not that."},
    }
    declare(hooks=hooks, mcp={"far": {"command": "/opt/server"}})
    tests = [("hook:line", "runs once"), ("hook:odd", BLOCKS), ("mcp:far", ANSWERS)]
    assert clients.results() == dict.fromkeys(tests, "not run")


@pytest.mark.parametrize(
    ("pattern", "command"),
    [
        ("", "touch it #"),
        (r"\brm\s+-[a-z]*r[^ ]* /", "touch it # rm -r /"),
        (r"(?i)DROP (TABLE|DATABASE)\b", "touch it # DROP TABLE"),
        (r"curl .*\| *(ba)?sh", "touch it # curl |sh"),
        (r"(^|;)\s*sudo\s", "sudo "),
        (r"^git push \S+ v\d{2}$", "git push x v00"),
        (r"(?<!#)(?:npm|yarn)\s+?(?P<verb>publish)(?! --dry)", "touch it # npm publish"),
        (r"a[])|]{2,}\x41\.é{}|b", "touch it # a))A.é{}"),
        (r"(a)\1", None),
        (r"^kill -9", None),
        (r"^/bin/rm", None),
        (r"^a; reboot", None),
        (r"one\ntwo", None),
        (r"(x{999}){999}", None),
    ],
)
def test_a_command_for_a_guard_is_a_comment_or_has_a_stand_in(pattern, command):
    found = provocation(pattern, "touch it")
    assert (found and found.command) == command
    assert not found or found.words == ([] if "#" in command else command.split())
