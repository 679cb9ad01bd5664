"""MCP servers in each tool's settings, and back."""

import json
import os
import subprocess
import tomllib

import pytest
import yaml

from skillc.backends.equipment.servers import homes, read
from skillc.backends.registry import main_names, shipped_tool
from tests.support import codes

TRACKER = {"command": "npx", "args": ["-y", "tracker"], "env": {"TOKEN": "${TRACKER_TOKEN}"}}
DOCS = {"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${DOCS_TOKEN}"}}
ODD_WORDS = ["$HOME; $(touch made) `id` 'a\"", "{file:x} ${a b}", "", "*"]
ODD = {
    "command": "python3",
    "args": ["./tools/echo.py", "--t=${A}", "${UNSET:-d $f}", *ODD_WORDS],
    "env": {"A": "${B}", "B": "${A}", "C": "a$HOME"},
}
ECHO = "import json, os, sys; print(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ)]))"
ABLE = [name for name in main_names() if homes(shipped_tool(name))]
GITHUB = "ghp_" + "a1B2c3D4e5F6" * 3


def declare(project, targets, more=None, **servers):
    config = {"targets": targets, "mcp": servers, **(more or {})}
    text = yaml.safe_dump(config, default_flow_style=None, width=999)
    return project.write({"skillc.yaml": text, "skill-src/.keep": "", "tools/echo.py": ECHO})


def entries(project, path, key="mcpServers"):
    return (tomllib if path.endswith(".toml") else json).loads(project.read(path))[key]


def messages(report, code):
    return [one["message"] for one in report["diagnostics"] if one["code"] == code]


def read_back(project, tool):
    path = next(one.path for one in homes(shipped_tool(tool)) if project.exists(one.path))
    return {item.name: item for item in read(shipped_tool(tool), path, project.read(path))}


def test_every_tool_gets_its_own_spelling(project, snapshot, monkeypatch):
    monkeypatch.setenv("TRACKER_TOKEN", "the-value")
    report = declare(project, main_names(), tracker=TRACKER, docs=DOCS).build()
    written = {path: project.read(path) for path in report["written"] if ".skillc" not in path}
    assert "the-value" not in str(written)
    assert written == snapshot
    assert [(one["code"], one["message"]) for one in report["diagnostics"]] == snapshot
    assert project.build()["written"] == []


@pytest.mark.parametrize("tool", [name for name in ABLE if name != "continue"])
def test_what_is_written_reads_back(project, tool):
    declare(project, [tool], tracker=TRACKER, odd=ODD, docs=DOCS).build()
    found = read_back(project, tool)
    assert found["tracker"].portable.server.env == TRACKER["env"]
    odd = found["odd"].portable.server
    assert (odd.command, list(odd.args), odd.env) == (ODD["command"], ODD["args"], ODD["env"])
    if tool in ("kilo", "trae"):
        assert "docs" not in found
    else:
        assert found["docs"].portable.server.headers == DOCS["headers"]


@pytest.mark.posix_shell
def test_the_launcher_keeps_text_as_text_and_starts_at_the_root(project):
    declare(project, ["codex"], odd=ODD).build()
    project.write({"sub/deep/.codex/config.toml": "", "sub/deep/tools/echo.py": "wrong"})
    entry = entries(project, ".codex/config.toml", "mcp_servers")["odd"]
    assert entry["env_vars"] == ["A", "B", "UNSET"]
    env = {"PATH": os.environ["PATH"], "A": "$(touch made) a", "B": "b", **entry["env"]}
    line = [entry["command"], *entry["args"]]
    done = subprocess.run(line, cwd=project.root / "sub/deep", env=env, capture_output=True)
    args, folder, got = json.loads(done.stdout)
    assert args == ["--t=$(touch made) a", "d $f", *ODD_WORDS]
    assert os.path.samefile(folder, project.root)
    assert (got["A"], got["B"], got["C"]) == ("b", "$(touch made) a", "a$HOME")
    assert not project.exists("made")
    outside = subprocess.run(line, cwd=project.root.parent, env=env, capture_output=True)
    assert (outside.returncode, outside.stderr) == (
        1,
        b"skillc(odd): no .codex/config.toml above\n",
    )


def test_without_the_launcher_the_losses_are_told(project):
    script = {"command": "python3", "args": ["tools/echo.py"], "launcher": False}
    report = declare(
        project, ["codex"], script=script, tracker=TRACKER | {"launcher": False}
    ).build()
    assert entries(project, ".codex/config.toml", "mcp_servers") == {
        "script": {"command": "python3", "args": ["tools/echo.py"]}
    }
    assert "subfolder" in messages(report, "server-differs")[0]
    assert "`TRACKER_TOKEN`" in messages(report, "server-left-out")[0]


def test_what_http_cannot_keep_is_told(project, snapshot):
    web = {"url": "${URL:-http://a/?$top=1}", "headers": {"X-A": "${A:-a}", "X-B": "$b"}}
    mixed = {"url": "http://a", "headers": {"X-A": "key=${A}"}, "silence": ["server-differs"]}
    report = declare(project, ["codex", "gemini", "opencode"], web=web, mixed=mixed).build()
    assert messages(report, "server-differs") + messages(report, "server-left-out") == snapshot


def test_tools_that_share_a_file(project):
    only = {"command": "a", "targets": ["claude"]}
    differing = {"command": "b", "overrides": {"copilot": {"command": "c"}}}
    declare(project, ["claude", "copilot"], only=only, differing=differing)
    report = project.write({".github/mcp.json": "{}"}).build()
    assert [text.partition(",")[0] for text in sorted(messages(report, "server-shared"))] == [
        "GitHub Copilot does not read .github/mcp.json beside .mcp.json",
        "GitHub Copilot gets `differing` as Claude Code does",
        "GitHub Copilot gets `only` though it is not in its `targets`",
    ]
    assert entries(project, ".vscode/mcp.json", "servers")["differing"]["command"] == "c"


def test_a_file_that_exists_is_used(project):
    declare(project, ["copilot", "opencode"], tracker=TRACKER)
    project.write({".github/mcp.json": "{}", "opencode.jsonc": "// mine\n{}\n"}).build()
    assert not project.exists(".mcp.json")
    assert not project.exists("opencode.json")
    assert "{env:TRACKER_TOKEN}" in project.read("opencode.jsonc")


@pytest.mark.parametrize("path", ["opencode.json", "opencode.jsonc"])
def test_a_program_has_no_variable_in_a_file_that_kilo_reads(project, path):
    declare(project, ["kilo", "opencode"], tracker=TRACKER)
    project.write({path: "{}"} if path.endswith("c") else {}).build()
    assert entries(project, path, "mcp") == entries(project, "kilo.json", "mcp")


def test_a_key_in_a_path_is_no_fact():
    text = json.dumps(
        {"mcpServers": {"a": {"httpUrl": "https://a/s/9f8e7d6c5b4aZ9f8e7d6c5b4a/mcp"}}}
    )
    [item] = read(shipped_tool("gemini"), ".gemini/settings.json", text)
    assert item.facts == {"url": "https://a/s/(hidden)/mcp"}


def test_packages(project):
    script = {"command": "python3", "args": ["tools/echo.py"]}
    declare(project, ["claude", "gemini"], {"packages": ["apps/web"]}, script=script)
    project.write({"apps/web/skillc.yaml": "mcp: {own: {command: ./serve}}"}).build()
    assert list(entries(project, "apps/web/.mcp.json")) == ["own"]
    assert entries(project, "apps/web/.gemini/settings.json") == {
        "own": {"command": "./serve"},
        "script": {"command": "python3", "args": ["../../tools/echo.py"]},
    }


def test_for_the_user(project, home, monkeypatch):
    script = {"command": "python3", "args": ["tools/echo.py"]}
    report = declare(project, ["claude", "kilo"], script=script, docs=DOCS).build("--user")
    assert codes(report) == []
    path = (project.root / "tools/echo.py").as_posix()
    assert entries(home, ".claude.json")["script"]["args"] == [path]
    headers = entries(home, ".config/kilo/kilo.json", "mcp")["docs"]["headers"]
    assert headers == {"Authorization": "Bearer {env:DOCS_TOKEN}"}
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home.root / "moved"))
    project.build("--user")
    assert "docs" in entries(home, "moved/.claude.json")


@pytest.mark.parametrize(
    "server",
    [
        {},
        {"command": "a", "url": "https://a"},
        {"command": "npx -y a"},
        {"url": "example.com"},
        {"url": "https://a", "env": {"A": "b"}},
        {"command": "a", "overrides": {"codex": {"headers": {"A": "b"}}}},
    ],
)
def test_keys_that_do_not_fit(project, server):
    assert declare(project, ["claude"], bad=server | {"tags": ["a"]}).refused() == ["bad-server"]


SECRETS = [
    ({"command": "a", "args": [GITHUB]}, GITHUB),
    ({"command": "a", "args": ["--api-key", "9f8e7d6c5b4a"]}, "9f8e7d6c5b4a"),
    ({"command": "a", "args": ["-e", "DB_PASSWORD=hunter"]}, "hunter"),
    ({"command": "a", "args": ["--header", "Authorization: Bearer 9f8e7d6c5b"]}, "9f8e7d6c5b"),
    ({"command": "a", "env": {"TOKEN": "${T:-9f8e7d6c5b4a}"}}, "9f8e7d6c5b4a"),
    ({"command": "a", "env": {"DB": "postgres://app:hunter2@db/app"}}, "hunter2"),
    ({"url": "https://a/mcp?x=1&apiKey=9f8e7d6c5b4a"}, "9f8e7d6c5b4a"),
    ({"url": "https://a", "headers": {"Authorization": "Basic dXNlcjpwYXNz1"}}, "dXNlcjpwYXNz1"),
]


@pytest.mark.parametrize(("server", "secret"), SECRETS)
def test_a_credential_is_refused_and_never_shown(project, server, secret):
    assert declare(project, ["claude"], bad=server).refused() == ["literal-credential"]
    for command in (["build"], ["check"], ["list"], ["show", "mcp:bad"], ["list", "--json"]):
        assert secret not in project.run(*command).text
    config = json.dumps({"mcp": {"bad": server | {"mistyped": 1}}})
    run = project.write({"skillc.yaml": config}).run("build")
    assert "mistyped" in run.text
    assert secret not in run.text
    [item] = read(shipped_tool("claude"), ".mcp.json", json.dumps({"mcpServers": {"a": server}}))
    assert (item.portable, "literal credential" in item.obstacle) == (None, True)
    assert secret not in repr(item)


def test_what_only_resembles_a_credential_passes(project):
    env = {
        "API_KEY": "YOUR_API_KEY_HERE",
        "MAX_TOKENS": "100000000",
        "TOKEN_FILE": "token1.json",
        "GOOGLE_APPLICATION_CREDENTIALS": "/etc/keys/account-2024.json",
        "PROJECT_KEY": "PLATFORM2",
        "AUTH": "oauth2",
        "DB": "postgres://postgres:postgres@localhost:5432/app",
        "OTHER_DB": "postgres://app:${PASSWORD}@db/app",
    }
    args = ["--token", "${T}", "--no-auth", "server-v2.1.0", "--password", "--verbose"]
    assert codes(
        declare(project, ["claude"], a={"command": "a", "args": args, "env": env}).build()
    ) == ["server-trust"]


@pytest.mark.parametrize(
    ("tool", "entry", "obstacle", "is_dropped"),
    [
        ("claude", {"type": "sse", "url": "https://a"}, "transport", False),
        ("claude", {"command": "a", "cwd": "b"}, "`cwd`", False),
        ("claude", {"command": ["a"]}, "shape", True),
        ("claude", None, "shape", True),
        ("cursor", {"command": "a", "args": ["${userHome}"]}, "placeholder", False),
        ("roo", {"command": "a", "disabled": True}, "switched off", True),
        ("qwen", TRACKER, "as text", True),
    ],
)
def test_what_cannot_be_copied(tool, entry, obstacle, is_dropped):
    [item] = read(shipped_tool(tool), ".mcp.json", json.dumps({"mcpServers": {"a": entry}}))
    assert (item.portable, bool(item.flaw)) == (None, is_dropped)
    assert obstacle in item.obstacle


def test_a_source_in_place_reaches_the_tools_that_drop_it(project):
    servers = {
        "plain": {"type": "local", "command": ["a"]},
        "tracker": {"type": "local", "command": ["b"], "environment": {"T": "{env:T}"}},
    }
    config = "targets: [opencode, kilo, codex]\nsources: [opencode.json]"
    project.write({"skillc.yaml": config, "opencode.json": json.dumps({"mcp": servers})}).build()
    assert entries(project, "opencode.json", "mcp") == servers
    assert list(entries(project, "kilo.json", "mcp")) == ["plain", "tracker"]
    assert entries(project, ".codex/config.toml", "mcp_servers")["tracker"]["env_vars"] == ["T"]


def test_a_tool_that_passes_no_variable_gets_only_servers_that_need_none(project):
    same = {"command": "npx", "env": {"TOKEN": "${TOKEN}"}}
    report = declare(project, ["continue"], a=TRACKER, b=same, c={"command": "npx"}).build()
    assert entries(project, ".continue/mcpServers/mcp.json") == {"c": {"command": "npx"}}
    assert len(messages(report, "server-left-out")) == 2


def test_a_key_in_a_query_is_a_credential(project):
    declare(project, ["claude"], a={"url": "https://e.com/mcp?key=k8Jd93nfK2la0Pq7"})
    assert project.refused() == ["literal-credential"]
    declare(project, ["claude"], a={"url": "https://e.com/mcp?key=${KEY}&key=docs"}).build()


def test_a_tilde_in_a_command_is_not_the_home(project):
    report = declare(project, ["claude"], a={"command": "~/bin/serve"}).build()
    assert codes(report, "warning") == ["server-variable"]


def test_a_note_does_not_hide_a_warning_with_its_code(project):
    said = declare(project, ["cline", "kilo"], docs=DOCS).run("build").err
    assert "note[server-left-out]: servers are left out of Cline" in said
    assert "warning[server-left-out]: `docs` is left out of Kilo Code" in said
