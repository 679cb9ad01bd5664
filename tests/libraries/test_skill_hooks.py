"""Consent to the hooks in a skill's frontmatter, and what else `update` must not bring unseen."""

import json

import pytest

from tests.libraries.helpers import built, clone, done, failed, pins
from tests.support import codes

HOOKS = "{Stop: [{hooks: [{type: command, command: sh check.sh}]}]}"
AGENT = "---\ndescription: Helps. Use for help.\n---\nHelp.\n"


@pytest.fixture
def hooked(team):
    team.skill("plain").skill("guarded", hooks=HOOKS, tags="[safe]")
    return team.write({"skill-src/guarded/check.sh": "echo fine\n"}).commit()


def lock_of(project):
    return json.loads(project.read("skillc.lock"))


def test_all_leaves_out_a_skill_with_hooks_until_it_is_named(project, hooked):
    assert "skillc add ../team guarded" in project.run("add", "../team").text
    assert built(project) == ["plain"]
    assert "sh check.sh" in project.run("add", "../team", "Guarded").text
    assert not done(project, "update", "--check")["libraries"][0]["changed"]
    assert built(project) == ["guarded", "plain"]
    done(project, "remove", "guarded")
    done(project, "update")
    assert built(project) == ["plain"]


@pytest.mark.parametrize("asked", ["guarded*", "tag:safe", "user", "overridden*"])
def test_no_pattern_or_requirement_brings_it(project, hooked, asked):
    hooked.skill("overridden", overrides=f"{{claude: {{extra: {{hooks: {HOOKS}}}}}}}")
    hooked.skill("user", requires="[guarded]").commit()
    project.write({"skillc.yaml": "targets: [claude]\n"})
    assert failed(project, "add", "../team", asked) == ["needs-consent"]


def test_a_plugins_command_with_hooks_comes_only_by_name(project, team):
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit"}',
        "commands/plain.md": "Say hello.\n",
        "commands/ship.md": f"---\ndescription: Ship it.\nhooks: {HOOKS}\n---\nShip.\n",
    }
    team.write(files).commit()
    done(project, "add", "../team")
    assert built(project) == ["plain"]
    done(project, "add", "../team", "ship")
    assert built(project) == ["plain", "ship"]


def test_its_script_needs_consent_again_and_its_text_does_not(project, hooked, tmp_path):
    done(project, "add", "../team", "guarded")
    consented = pins(project)[0]["skills"]["guarded"]["runs"]
    hooked.skill("guarded", hooks=HOOKS, version="2.0").commit()
    done(project, "update")
    hooked.write({"skill-src/guarded/check.sh": "echo other\n"}).commit()
    assert failed(project, "update") == ["needs-consent"]
    done(project, "update", "--consent", "guarded")
    done(clone(project, tmp_path / "mate"), "update", "--locked")
    lock = lock_of(project)
    lock["libraries"][0]["skills"]["guarded"]["runs"] = consented
    project.write({"skillc.lock": json.dumps(lock)})
    assert failed(project, "build") == ["needs-consent"]


@pytest.mark.parametrize("asked", [(), ("plain",)])
def test_a_skill_that_gains_hooks_stops_the_update(project, hooked, asked):
    done(project, "add", "../team", *asked)
    hooked.skill("plain", hooks=HOOKS).commit()
    assert failed(project, "update") == ["needs-consent"]


@pytest.mark.parametrize(
    ("answer", "skills"),
    [
        (("update", "--consent", "guarded"), ["guarded", "plain"]),
        (("remove", "guarded"), ["plain"]),
    ],
)
def test_a_released_lock_builds_and_the_next_update_asks(project, hooked, answer, skills):
    done(project, "add", "../team")
    done(project, "add", "../team", "guarded")
    lock = lock_of(project) | {"version": 1}
    del lock["libraries"][0]["skills"]["guarded"]["runs"]
    project.write({"skillc.lock": json.dumps(lock)})
    done(project, "update", "--locked")
    assert built(project) == ["guarded", "plain"]
    assert failed(project, "update") == ["needs-consent"]
    done(project, *answer)
    done(project, "update")
    assert built(project) == skills


def test_update_brings_no_new_kind_of_item_until_add_does(project, team):
    team.write({"skills/plain/SKILL.md": AGENT}).commit()
    done(project, "add", "../team")
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit"}',
        "commands/ship.md": "Ship.\n",
        "agents/helper.md": AGENT.replace("---\n", "---\nname: helper\n", 1),
    }
    team.write(files).commit()
    assert codes(done(project, "update"), "note") == ["left-out"]
    assert (lock_of(project)["version"], list(pins(project)[0]["skills"])) == (1, ["plain"])
    done(project, "add", "../team")
    team.write({"commands/undo.md": "Undo.\n"}).commit()
    done(project, "update")
    assert list(pins(project)[0]["skills"]) == ["agent:helper", "plain", "ship", "undo"]


@pytest.mark.parametrize(
    ("before", "after", "flagged"),
    [
        ({"writes": "[docs/**]"}, {"writes": "[docs/**, src/**]"}, ["writes src/**"]),
        ({"writes": "[docs/**]"}, {}, ["writes to any file"]),
        ({"writes": "[docs/**, src/**]"}, {"writes": "[docs/**]"}, []),
        ({}, {"writes": "[docs/**]"}, []),
        ({}, {"overrides": "{claude: {allowed-tools: Bash}}"}, ["allowed-tools Bash"]),
    ],
)
def test_update_flags_a_wider_reach(project, team, before, after, flagged):
    team.skill("tidy", **before).commit()
    done(project, "add", "../team")
    team.skill("tidy", **after).commit()
    [change] = done(project, "update")["libraries"][0]["skills"]
    assert change["new_permissions"] == flagged
