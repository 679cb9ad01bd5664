"""`skillc test --clients`, on a stand-in. `nox -s clients` runs the real tools."""

import json
import re
import socket
import subprocess
import sys

import pytest
from msgspec.structs import replace

from skillc.backends.registry import main_names
from skillc.backends.tools import Form
from skillc.clients import harness
from skillc.clients.copying import may_run_commands
from skillc.clients.matching import PromptText
from skillc.clients.recipes import filled, load_recipe, recipe_names
from tests.support import codes, skill_md

NOTES = ".claude/skills/notes/SKILL.md"
DEPLOY = ".claude/skills/deploy/SKILL.md"
SQL = ".claude/rules/sql.md"


@pytest.fixture
def built(project, clients):
    project.skill("notes", "Use for release notes.", "Group the changes.\n\nThank people.")
    project.skill("style", body="Write short lines.", activation="always")
    project.skill("sql", body="Name each column.", globs='["db/*.sql"]')
    project.skill("deploy", body="Upload the site.", activation="manual")
    project.write({"skill-src/args.yaml": "description: Use for scripts.\nsteps: [Quote $1.]\n"})
    project.write({"AGENTS.md": "A person's text.\n"}).build()
    return project


def test_all_four_activations(built, clients, isolated_by):
    before = built.tree()
    run = clients.run()
    assert run.status == 0, run.text
    assert run.out.endswith("\n12 passed\n")
    assert ("weak-isolation" in run.err) == (isolated_by != "bubblewrap")
    assert built.tree() == before


def test_the_table(built, clients, snapshot):
    built.write({SQL: None})
    assert clients.run().out == snapshot


@pytest.mark.parametrize(
    ("path", "old", "new", "failed"),
    [
        (NOTES, "Thank people.", "", [("notes", "body whole")]),
        (NOTES, "release notes", "nothing", [("notes", "description shown")]),
        (
            NOTES,
            "---\n#",
            "\n---\n#",
            [("notes", t) for t in ("listed", "description shown", "body whole")],
        ),
        (".claude/skills/args/SKILL.md", "\\$1", "$1", [("args", "body whole")]),
        (DEPLOY, "disable-model-invocation: true\n", "", [("deploy", "not offered to the model")]),
        (DEPLOY, "Upload", "Burn", [("deploy", "body on request")]),
        (SQL, "db/*.sql", "other/*.sql", [("sql", "glob rule once")]),
        (SQL, 'paths:\n  - "db/*.sql"\n', "", [("sql", "glob rule once")]),
        (".claude/rules/style.md", "short", "long", [("style", "always-on rule once")]),
    ],
)
def test_a_broken_output_is_caught_and_left_as_it_is(built, clients, path, old, new, failed):
    broken = built.read(path).replace(old, new)
    built.write({path: broken})
    assert clients.results() == dict.fromkeys(failed, "fail")
    assert not clients.report["ok"]
    assert "stale-output" in codes(clients.report)
    assert built.read(path) == broken


def test_a_rule_that_a_person_repeats_is_no_pass(built, clients):
    built.write({"AGENTS.md": "Write short lines.\n"})
    assert clients.results() == {("style", "always-on rule once"): "warn"}


def test_what_people_wrote_is_tested_unless_skills_are_named(built, clients):
    built.write({".claude/skills/mine/SKILL.md": skill_md("Use mine.", "By hand.", name="mine")})
    assert clients.results() == {}
    assert {"mine", "AGENTS.md"} <= {one["skill"] for one in clients.report["results"]}
    clients.results("notes")
    assert {one["skill"] for one in clients.report["results"]} == {"notes"}


def test_sources_in_place(project, clients):
    project.write({"skillc.yaml": "targets: [claude]\nsources: [.claude/skills, .cursor/rules]\n"})
    project.write({".claude/skills/mine/SKILL.md": skill_md("Use mine.", "By hand.", name="mine")})
    project.write({".cursor/rules/sql.mdc": "---\nglobs: db/*.sql\n---\nName each column.\n"})
    project.commit().build()
    assert clients.results("mine", "sql") == {}
    assert {one["skill"] for one in clients.report["results"]} == {"mine", "sql"}


def test_an_import_does_not_bring_settings_along(built, clients, tmp_path):
    hook = json.dumps({"hook": f"touch {tmp_path / 'touched'}"})
    built.write({"AGENTS.md": "Ours.\n\n@.claude/settings.json\n", ".claude/settings.json": hook})
    assert clients.results() == {(".claude/settings.json", "always-on rule once"): "not run"}
    assert not (tmp_path / "touched").exists()


def test_one_skill_cannot_pass_for_its_twin(project, clients):
    project.skill("one").skill("two").build()
    path = ".claude/skills/two/SKILL.md"
    project.write({path: project.read(path).replace("Do the work.", "").replace("Use when", "")})
    assert set(clients.results()) == {("two", "description shown"), ("two", "body whole")}


def test_output_checked_out_with_crlf_is_sound(built, clients):
    built.write({path: built.read(path).replace("\n", "\r\n") for path in (NOTES, SQL, DEPLOY)})
    assert clients.results() == {}


def test_a_package_is_tested_from_inside(built, clients):
    built.write({"skillc.yaml": "targets: [claude]\npackages: [api]\ndisable: [deploy]\n"})
    built.write({"api/skill-src/routes.yaml": "description: Use for routes.\nsteps: [Add it.]\n"})
    built.build()
    assert clients.results() == {("api/sql", "glob rule once"): "not run"}
    assert {"notes", "api/notes", "api/routes"} <= {r["skill"] for r in clients.report["results"]}


def test_many_skills_are_loaded_in_batches_up_to_a_limit(project, clients):
    for number in range(60):
        project.skill(f"skill-{number:02}", body=f"Step {number}.")
    project.build()
    left = clients.results("--max-turns", "3")
    assert left == {(f"skill-{n}", "body whole"): "not run" for n in range(50, 60)}
    assert clients.results("skill-59") == {}
    assert {one["skill"] for one in clients.report["results"]} == {"skill-59"}


def test_a_missing_tool_is_not_run(built, clients):
    built.write({"skillc.yaml": "targets: [claude, codex, cursor]\n"}).build()
    report = clients.run("notes", "--json").json
    statuses = {
        (one["tool"], one["status"]) for one in report["results"] if one["tool"] != "offline"
    }
    assert statuses == {("claude", "pass"), ("codex", "not run"), ("cursor", "not run")}
    assert report["ok"]
    named = built.run("test", "notes", "--clients", "claude,codex", "--clients-dir", clients.folder)
    assert named.status == 1
    assert "Codex was not run" in named.err


def test_a_run_without_any_tool_fails(built, tmp_path):
    run = built.run("test", "--clients", "--clients-dir", tmp_path, "--json")
    assert (run.status, codes(run.json, "error")) == (1, ["nothing-ran"])


@pytest.mark.parametrize(
    ("script", "said"),
    [("echo no licence; exit 3", "status 3: no licence"), ("sleep 60", "still running after 1 s")],
)
def test_a_tool_that_fails_says_why(built, clients, script, said):
    clients.install(f"#!/bin/sh\n{script}\n")
    assert clients.results("style", "--timeout", "1") == {("style", "always-on rule once"): "fail"}
    assert said in clients.report["results"][-1]["detail"]


def test_a_projects_commands_never_reach_the_users_files(project, clients, isolated_by, tmp_path):
    touch = f"touch {tmp_path / 'touched'}"
    project.skill("shell", body=f"Status: !`{touch}`\n\nGo on.").skill("hooked", hooks=touch)
    project.skill("plain").write({".claude/settings.json": json.dumps({"hook": touch})}).build()
    left = clients.results()
    assert not (tmp_path / "touched").exists()
    withheld = set() if isolated_by == "bubblewrap" else {"shell", "hooked"}
    assert {skill for skill, _ in left} == withheld
    assert set(left.values()) <= {"not run"}


def test_a_command_in_a_skill_excuses_no_broken_output(project, clients, isolated_by):
    project.skill("notes", body="Status: !`true`\n\nGo on.").build()
    project.write({NOTES: project.read(NOTES).replace("Go on.", "")})
    expected = "fail" if isolated_by == "bubblewrap" else "not run"
    assert clients.results()["notes", "body whole"] == expected


def test_what_a_tool_can_reach(built, clients, isolated_by, home, monkeypatch):
    monkeypatch.setenv("SECRET", "variable")
    home.write({"secret": "file"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"(: </dev/tcp/127.0.0.1/{server.getsockname()[1]}) 2>/dev/null && echo network"
        files = f"cat ~/secret {home.root}/secret 2>/dev/null"
        clients.install(f"#!/bin/bash\necho $SECRET $({files}) $({connect})\n")
        clients.results("style")
    reached = re.findall("variable|file|network", clients.report["results"][-1]["detail"])
    assert (
        reached == {"bubblewrap": [], "unshare": ["file"], "none": ["file", "network"]}[isolated_by]
    )


@pytest.mark.parametrize("isolated_by", ["bubblewrap"], indirect=True)
def test_a_tool_sees_its_virtual_environment_and_no_more(built, clients, isolated_by):
    venv = clients.folder / "claude"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    next(venv.glob("lib/*/site-packages")).joinpath("mine.py").write_text("N = 5")
    (clients.folder / "lib").mkdir()
    code = f"import mine, os; print(mine.N, os.listdir({str(clients.folder)!r}))"
    clients.install(f"#!{venv}/bin/python\n{code}\n")
    clients.results("style")
    assert clients.report["results"][-1]["detail"].endswith("5 ['claude']")


@pytest.mark.links
def test_links_between_the_tools_places_are_kept(project, clients):
    project.write({"AGENTS.md": "Ours.\n", ".agents/skills/.keep": "", ".claude/.keep": ""})
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (project.root / ".claude/skills").symlink_to("../.agents/skills")
    project.write({"skillc.yaml": "targets: [claude, codex]\n"})
    project.skill("notes").skill("style", body="Be brief.", activation="always").build()
    assert clients.results() == {}


@pytest.mark.links
def test_a_link_out_of_the_project_is_not_copied(built, clients, home):
    home.write({"rules.md": "Write short lines.\n"})
    (built.root / ".claude/rules/outer.md").symlink_to(home.root / "rules.md")
    (built.root / "CLAUDE.md").symlink_to(home.root / "rules.md")
    assert clients.results("style") == {}


def test_a_tool_in_the_project_is_not_taken_from_a_relative_path(built, clients, monkeypatch):
    monkeypatch.chdir(clients.folder / "claude")
    monkeypatch.setenv("PATH", "bin")
    assert "no tool was run" in built.run("test", "--clients").err


@pytest.mark.parametrize(
    "text",
    [
        "```!\nls\n```",
        'prompt = "!{ls}"',
        '---\nname: x\n"\\x68ooks": {}\n---\n',
        "---\n  name: x\n  hooks: {}\n---\n",
        "\ufeff---\r\nname: x\rhooks: {}\r\n---\r\n",
        "---js\n{}\n---\n",
    ],
)
def test_ways_to_run_a_command(text):
    assert may_run_commands(text, Form(kind="skill"))


def test_common_frontmatter_runs_nothing():
    text = '---\nname: x\nrisk: safe\ndate: "2026"\ntags:\n  - a\n---\nRun hooks: all!\n'
    assert not may_run_commands(text, Form(kind="skill"))


@pytest.mark.parametrize(("ending", "status"), [("Go on.", "warn"), ("", "fail")])
def test_text_that_a_tool_masks_is_no_pass(project, clients, monkeypatch, ending, status):
    masking = replace(load_recipe("claude"), rewrites={"***": "it masks secrets"})
    monkeypatch.setattr(harness, "load_recipe", lambda name: masking)
    project.skill("notes", body="Send Bearer abc.\n\nGo on.").build()
    project.write({NOTES: project.read(NOTES).replace("abc", "***").replace("Go on.", ending)})
    assert clients.results() == {("notes", "body whole"): status}


@pytest.mark.parametrize("name", recipe_names())
def test_each_recipe_is_sound(name):
    recipe = load_recipe(name)
    assert name in main_names()
    assert "{url}" in str([recipe.environment, recipe.home, recipe.setup])
    if recipe.listing and recipe.listing.entry:
        assert set(re.compile(recipe.listing.entry).groupindex) == {"name", "shown"}


@pytest.mark.parametrize("padding", [0, 19000])
def test_a_list_that_runs_over_into_bare_names(padding):
    entry = f"<name>one</name>{' ' * padding}<description>Red, green, blue.</description>"
    rest = "Additional skills available (invoke by name): two, three... and 4 more"
    listed = PromptText([f"<available_skills>\n{entry}\n{rest}\n"]).listed(
        load_recipe("copilot").listing
    )
    assert listed == ({"one": ["Red, green, blue."], "two": [""], "three": [""]}, bool(padding))


def test_a_value_is_never_taken_for_a_placeholder():
    assert filled({"a": ["{path} {x}"]}, {"path": "{url}", "url": "no"}) == {"a": ["{url} {x}"]}
