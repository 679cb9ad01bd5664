import json
import re
import subprocess

import pytest

from tests.libraries.helpers import clone, done, failed, pins
from tests.support import codes

CONFIG = """\
mcp:
  tracker: {command: sh, args: [tools/serve.sh], env: {TOKEN: "${TOKEN}"}, tags: [team]}
  docs: {url: "https://example.com/mcp"}
hooks:
  no-force: {event: before_shell, match: force, deny: Open a pull request.}
  review: {event: stop, skill: plain}
"""
HELPER = "---\ndescription: Helps. Use for help.\n{}---\nHelp.\n"
SERVER_KEY = "mcpServers: [{own: {command: own-mcp}}]\n"


@pytest.fixture
def equipped(team):
    team.skill("plain", execution_strategy="{entry_point: run.sh}").skill(
        "triage", requires="[mcp:tracker]"
    )
    files = {
        "skillc.yaml": CONFIG,
        "tools/serve.sh": '. "$(dirname "$0")/words.sh"\n',
        "tools/words.sh": "echo served\n",
        "skill-src/plain/run.sh": "echo plain\n",
        "skill-src/helper.agent.md": HELPER.format(""),
        "skill-src/runner.agent.md": HELPER.format(SERVER_KEY),
    }
    return team.write(files).commit()


@pytest.fixture
def named(project, equipped):
    project.write({"skillc.yaml": "targets: [claude]\n"})
    done(project, "add", "../team", "triage", "mcp:tracker", "hook:review", "agent:runner")
    return project


def taken(project):
    return sorted(pins(project)[0]["skills"])


@pytest.mark.parametrize("asked", [(), ("*",)])
def test_all_leaves_out_what_runs_code_and_says_what_to_name(project, equipped, asked):
    report = done(project, "add", "../team", *asked)
    assert taken(project) == ["agent:helper", "plain"]
    said = json.dumps(report["diagnostics"])
    assert re.search(r"skillc add \.\./team (mcp|hook|agent):\w", said)
    assert "`agent:runner`, `hook:no-force`, `hook:review`, `mcp:docs`" in said


@pytest.mark.parametrize("asked", ["mcp:*", "mcp:tracker*", "tag:team", "triage", "agent:r*"])
def test_no_pattern_or_requirement_brings_code(project, equipped, asked):
    project.write({"skillc.yaml": "targets: [claude]\n"})
    assert failed(project, "add", "../team", asked) == ["needs-consent"]


def test_the_projects_own_server_meets_a_requirement(project, equipped):
    project.write({"skillc.yaml": "targets: [claude]\nmcp: {tracker: {command: ours}}\n"})
    done(project, "add", "../team", "triage")
    assert taken(project) == ["triage"]
    assert json.loads(project.read("skillc.lock"))["version"] == 1
    project.build()
    assert json.loads(project.read(".mcp.json"))["mcpServers"]["tracker"]["command"] == "ours"


def test_a_name_is_added_to_all_and_taken_out_again(project, equipped):
    done(project, "add", "../team")
    done(project, "add", "../team", "mcp:docs")
    done(project, "add", "../team")
    assert pins(project)[0]["asked"] == ["*", "mcp:docs"]
    done(project, "remove", "mcp:docs")
    assert pins(project)[0]["asked"] == ["*"]
    assert taken(project) == ["agent:helper", "plain"]
    project.build()


def test_a_required_server_is_not_removed(named):
    assert failed(named, "remove", "mcp:tracker") == ["still-required"]
    done(named, "remove", "mcp:tracker", "triage")
    named.build()


@pytest.mark.posix_shell
def test_scripts_run_for_a_teammate_who_fetched_nothing(named, tmp_path):
    named.build()
    first = named.tree()
    named.build()
    assert named.tree() == first
    mate = clone(named, tmp_path / "mate")
    server = json.loads(mate.read(".mcp.json"))["mcpServers"]["tracker"]
    line = [server["command"], *server["args"]]
    run = subprocess.run(line, cwd=mate.root / ".claude", capture_output=True, check=True)
    assert run.stdout == b"served\n"


def test_a_teammates_build_removes_scripts_that_are_dropped(named, tmp_path):
    named.build()
    mate = clone(named, tmp_path / "mate")
    done(mate, "update", "--locked")
    done(mate, "remove", "mcp:tracker", "triage")
    mate.build()
    assert not mate.exists(".agents/libraries")


CHANGES = {
    "command": ("mcp:tracker", {"skillc.yaml": CONFIG.replace("command: sh", "command: bash")}),
    "variable": ("mcp:tracker", {"skillc.yaml": CONFIG.replace("${TOKEN}", "${OTHER}")}),
    "override": (
        "mcp:tracker",
        {"skillc.yaml": CONFIG.replace("tags:", "overrides: {codex: {command: x}}, tags:")},
    ),
    "module": ("mcp:tracker", {"tools/words.sh": "echo other\n"}),
    "event": ("hook:review", {"skillc.yaml": CONFIG.replace("stop", "prompt")}),
    "skill": ("hook:review", {"skill-src/plain/run.sh": "echo new\n"}),
    "subagent": (
        "agent:runner",
        {"skill-src/runner.agent.md": HELPER.format(SERVER_KEY.replace("own-mcp", "new"))},
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_needs_consent_again(named, equipped, change):
    key, files = CHANGES[change]
    equipped.write(files).commit()
    assert failed(named, "update") == ["needs-consent"]
    checked = named.run("update", "--check", "--json")
    assert (checked.status, codes(checked.json, "warning")) == (1, ["needs-consent"])
    done(named, "update", "--consent", key)
    named.build()


def test_update_shows_the_old_and_the_new_command(named, equipped):
    equipped.write(CHANGES["command"][1]).commit()
    text = named.run("update").text
    assert '- command: "sh"' in text
    assert '+ command: "bash"' in text
    assert "skillc update --consent mcp:tracker" in text


def test_other_changes_need_no_consent(named, equipped):
    equipped.write({"skillc.yaml": CONFIG.replace("[team]", "[other]").replace("force", "rm")})
    equipped.commit()
    done(named, "update")
    named.build()


def test_a_subagent_that_starts_to_run_code_is_not_taken(project, equipped):
    done(project, "add", "../team", "agent:helper")
    equipped.write({"skill-src/helper.agent.md": HELPER.format(SERVER_KEY)}).commit()
    assert failed(project, "update") == ["needs-consent"]


def test_a_merged_lock_slips_nothing_through(named, equipped, tmp_path):
    consented = pins(named)[0]["skills"]["mcp:tracker"]["runs"]
    equipped.write(CHANGES["command"][1]).commit()
    done(named, "update", "--consent", "mcp:tracker")
    lock = json.loads(named.read("skillc.lock"))
    lock["libraries"][0]["skills"]["mcp:tracker"]["runs"] = consented
    named.write({"skillc.lock": json.dumps(lock)})
    for project in (named, clone(named, tmp_path / "mate")):
        assert failed(project, "update", "--locked") == ["needs-consent"]
    assert failed(named, "build") == failed(named, "update") == ["needs-consent"]


def test_a_lock_cannot_add_what_is_not_named(named):
    lock = json.loads(named.read("skillc.lock"))
    skills = lock["libraries"][0]["skills"]
    skills["mcp:docs"] = skills["hook:review"] | {"runs": ['url: "https://example.com/mcp"']}
    named.write({"skillc.lock": json.dumps(lock)})
    assert failed(named, "build") == ["needs-consent"]


def test_deleting_the_lock_is_no_consent(named):
    (named.root / "skillc.lock").unlink()
    assert set(failed(named, "update")) == {"needs-consent"}


def test_a_name_written_into_the_list_is_consent(project, equipped):
    project.write({"skillc.yaml": "libraries: [{git: ../team, skills: ['mcp:docs']}]\n"})
    assert 'url: "https://example.com/mcp"' in project.run("update").text
    assert taken(project) == ["mcp:docs"]


def test_the_user_gets_no_server_whose_scripts_are_the_projects(named):
    report = done(named, "build", "--user")
    assert any("`mcp:tracker` is not installed" in one["message"] for one in report["diagnostics"])
