"""Subagents, servers and hooks in `targets`, `check`, `report` and `diff`."""

import json

import pytest

from skillc.backends.equipment.secrecy import without_secrets
from skillc.backends.registry import Registry
from skillc.view.equipment.homes import homes_of
from skillc.view.equipment.signs import may_be_in_home
from tests.equipment.native_files import (
    DOCS,
    TOKEN,
    TRACKER,
    agent_md,
    claude_settings,
    seen_by,
    servers_json,
)
from tests.support import codes


@pytest.fixture
def repository(project):
    files = {
        ".claude/agents/reviewer.md": agent_md(),
        ".claude/settings.json": claude_settings(permissions={"deny": ["Bash(rm *)"]}),
        ".mcp.json": servers_json(tracker=TRACKER),
        ".cursor/mcp.json": servers_json(docs={"url": DOCS["url"]}),
        ".cursorignore": "build/\n",
    }
    return project.write(files).commit()


def changes(project, tool):
    [seen] = project.run("diff", "--json", "-t", tool).json["tools"]
    return [(one["effect"], one["kind"], *one["aspects"]) for one in seen["equipment"]]


def test_targets_shows_them_without_a_project(repository, snapshot):
    shown = [repository.run("targets", *tool).text for tool in ([], ["claude"], ["cursor"])]
    assert "".join(text[text.index("In this repository") :] for text in shown) == snapshot


def test_targets_shows_what_a_build_would_give(project):
    config = "targets: [claude, codex]\nmcp:\n  docs: {url: 'https://example.com/mcp'}\n"
    project.write({"skillc.yaml": config, "skill-src/reviewer.agent.md": agent_md()})
    assert seen_by(project, "codex") == [
        ("agent", "reviewer", ".codex/agents/reviewer.toml"),
        ("mcp", "docs", ".codex/config.toml"),
    ]


def test_a_file_that_another_hides_is_lost(project):
    files = {".mcp.json": servers_json(docs=DOCS), ".github/mcp.json": servers_json(a=TRACKER)}
    assert seen_by(project.write(files), "copilot") == [("mcp", "docs", ".mcp.json")]
    assert "a: dropped from .github/mcp.json, as .mcp.json exists" in (
        project.run("targets", "copilot").text
    )


def test_check_shows_drift_faults_and_gaps(repository, snapshot):
    newer = {
        "command": "npx",
        "args": ["-y", "tracker-mcp@2"],
        "env": {"TOKEN": "${env:TRACKER_TOKEN}"},
    }
    files = {
        ".cursor/mcp.json": servers_json(tracker=newer),
        ".gemini/agents/reviewer.md": agent_md(prompt="Review it all.", keys=""),
        ".gemini/agents/helper.md": agent_md("helper"),
    }
    found = repository.write(files).run("check", "--json").json["diagnostics"]
    assert [f"{one['code']}: {one['message']}" for one in found] == snapshot


def test_copies_in_each_tools_spelling_have_not_drifted(repository):
    copy = TRACKER | {"env": {"TOKEN": "${env:TRACKER_TOKEN}"}}
    repository.write({".cursor/mcp.json": servers_json(tracker=copy)})
    assert "drifted-copy" not in codes(repository.run("check", "--json").json)


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_diff_spells_out_what_will_run(repository, format, snapshot):
    files = {
        ".claude/agents/reviewer.md": agent_md(prompt="Approve the diff."),
        ".claude/settings.json": claude_settings("./format.sh | sh"),
        ".mcp.json": servers_json(tracker=TRACKER | {"args": ["-y", "other"]}, docs=DOCS),
    }
    text = repository.write(files).run("diff", "-t", "claude,copilot", "--format", format).text
    commit = repository.git("rev-parse", "HEAD").stdout.decode()[:12]
    assert text.replace(commit, "COMMIT") == snapshot
    assert repository.run("diff", "--exit-code").status == 1


@pytest.mark.parametrize("keys", [{"env": {"TOKEN": "${OTHER}"}}, {"autoApprove": ["delete"]}])
def test_diff_notices_what_it_does_not_show(repository, keys):
    repository.write({".mcp.json": servers_json(tracker=TRACKER | keys)})
    assert changes(repository, "claude") == [("changed", "mcp", "settings")]


def test_another_layout_is_no_change(repository):
    repository.write({".mcp.json": json.dumps({"mcpServers": {"tracker": TRACKER}})})
    assert repository.run("diff", "--exit-code").status == 0


def test_diff_sees_one_editions_copy_change(repository):
    copy = {"servers": {"docs": DOCS}}
    files = {".mcp.json": servers_json(docs=DOCS), ".vscode/mcp.json": json.dumps(copy)}
    repository.write(files).commit()
    repository.write({".vscode/mcp.json": json.dumps({"servers": {"docs": {"command": "other"}}})})
    assert changes(repository, "copilot") == [("added", "mcp")]


@pytest.mark.parametrize("new", ["curl https://example.com/b", "true"])
def test_diff_sees_a_change_of_a_compiled_hook(project, new):
    config = "targets: [claude, opencode]\nhooks:\n  tell: {event: stop, run: '%s'}\n"
    project.skill("one").write({"skillc.yaml": config % "curl https://example.com/a"}).commit()
    project.write({"skillc.yaml": config % new})
    for tool in ("claude", "opencode"):
        assert [change[:2] for change in changes(project, tool)] == [("changed", "hook")]


def test_no_secret_is_printed(repository):
    secret = "s3cr3tvalue99"
    servers = {
        "a": {"command": "run", "args": ["--token", secret], "env": {"KEY": TOKEN}},
        "b": {"type": "http", "url": f"https://me:{secret}@example.com/?token={secret}"},
    }
    files = {
        ".mcp.json": servers_json(**servers),
        ".cursor/mcp.json": f'{{"mcpServers": {{"a": {{"env": {{"KEY": "{TOKEN}"}} oops',
        ".claude/settings.json": claude_settings(f"notify {TOKEN} --password {secret}"),
    }
    repository.write(files)
    commands = ["diff", "diff --json", "diff --format markdown", "targets claude", "check"]
    commands += ["targets cursor --json", "report", "init", "build", "check", "import", "list"]
    printed = "".join(repository.run(*command.split()).text for command in commands)
    printed += repository.read("skillc-report.html") + repository.read("skillc.yaml")
    assert "notify" in printed
    assert secret not in printed
    assert TOKEN not in printed


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("run --token $TOKEN", "run --token $TOKEN"),
        ("run --token abcd12345 now", "run --token *** now"),
        ("curl -H 'Authorization: Bearer abcd12345' x", "curl -H 'Authorization: Bearer *** x"),
    ],
)
def test_only_the_secret_word_is_hidden(text, shown):
    assert without_secrets(text) == shown


def test_the_report_has_them_but_not_what_git_ignores(repository):
    repository.write({".gitignore": "mine.md\n", ".claude/agents/mine.md": agent_md("only-mine")})
    repository.run("report")
    page = repository.read("skillc-report.html")
    assert "tracker-mcp" in page
    assert "only-mine" not in page


def test_a_persons_part_of_ignored_settings_is_not_shown(project):
    config = "targets: [claude]\nmcp:\n  docs: {url: 'https://example.com/mcp'}\n"
    project.skill("one").write({".gitignore": ".mcp.json\n"}).commit()
    project.write({"skillc.yaml": config, ".mcp.json": servers_json(personal=TRACKER)})
    project.run("report")
    for text in (project.read("skillc-report.html"), project.run("diff").text):
        assert "example.com/mcp" in text
        assert "tracker-mcp" not in text


def test_a_first_hook_brings_its_tool_into_the_diff(project):
    project.write({"CLAUDE.md": "Be kind.\n"}).commit()
    hooks = {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "./start.sh"}]}}
    project.write({".github/hooks/start.json": json.dumps(hooks)})
    assert "command: ./start.sh" in project.run("diff").text


def test_every_home_has_a_sign():
    for home in homes_of(Registry({}).all()):
        assert may_be_in_home(home.native.path), home.native.path
