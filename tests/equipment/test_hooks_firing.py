"""What the generated command lines do with each tool's payloads."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pathspec import GitIgnoreSpec

from skillc import hook_runner
from tests.equipment.hooked import FILES, GUARD, LOG, built, edit, fire, lines_in, shell, told
from tests.running.scripts import python, runnable, sandboxed
from tests.support import REPOSITORY

pytestmark = pytest.mark.posix_shell
FORCE = "git push origin --force"
ODD_NAMES = ["a b.py", 'it\'s "x".py', "-rf.py", "a\nb.py", "$(touch made).py", "d\ne/é*.py"]
RUNNER = ".agents/skillc-hooks/run.py"
GUESTS = {
    "copilot": (shell(FORCE, tool_name="Bash", timestamp="1"), {"COPILOT_PROJECT_DIR": "."}),
    "vscode": (shell(FORCE, tool_name="run_in_terminal", timestamp="1"), {}),
    "cursor": (shell(FORCE, cursor_version="2"), {}),
    "devin": (shell(FORCE), {"DEVIN_PROJECT_DIR": "."}),
}


def test_a_guard_blocks_in_each_tools_way_from_a_subfolder(project, snapshot):
    built(project.write({"a/b/c": ""}), {"guard": GUARD}, FILES)
    payloads = {
        "copilot": {"toolName": "bash", "toolArgs": json.dumps({"command": FORCE})},
        "cursor": {"command": FORCE},
    }
    replies = {}
    for tool in FILES:
        done = fire(project, tool, payloads.get(tool, shell(FORCE)), at="a/b")
        replies[tool] = (done.returncode, done.stdout, done.stderr)
        harmless = fire(project, tool, shell("git push"))
        assert (harmless.returncode, harmless.stdout, harmless.stderr) == (0, "", "")
    assert replies == snapshot


@pytest.mark.parametrize("guest", GUESTS)
def test_a_reader_of_claudes_file_uses_it_unless_it_has_its_own(project, guest):
    payload, env = GUESTS[guest]
    built(project, {"guard": GUARD})
    reply = json.loads(fire(project, "claude", payload, **env).stdout)
    key = {"cursor": "agent_message", "devin": "reason"}.get(guest, "permissionDecisionReason")
    assert "pull request" in reply[key]
    built(project, {"guard": GUARD}, ["claude", "copilot", "cursor", "devin"])
    project.build("-t", "claude")
    assert fire(project, "claude", payload, **env).stdout == ""
    # Claude Code itself, started from that tool's terminal
    assert told(fire(project, "claude", shell(FORCE, permission_mode="default"), **env))


def test_a_tool_that_ignores_matchers_fires_only_for_edits(project):
    built(project.write({"a.py": ""}), {"log": {"event": "after_edit", "run": LOG}}, ["copilot"])
    for name in ("read_file", "replace_string_in_file"):
        fire(project, "copilot", {"tool_name": name, "tool_input": {"filePath": "a.py"}})
    assert project.read("log") == "a.py\n"


@pytest.mark.parametrize("payload", ["", "[", "[]", "{}", '{"tool_input": {"command": 1}}'])
def test_a_guard_blocks_what_it_cannot_read(project, payload):
    built(project, {"guard": GUARD})
    done = fire(project, "claude", payload)
    assert done.returncode == 2 or "could not finish" in told(done)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"run": "no-such-program {command}"}, "exit status 127"),
        ({"run": "sleep 20", "timeout": 0.2}, "ran out of time"),
        ({"match": "(a+)+b", "deny": "No.", "timeout": 0.2}, "ran out of time"),
    ],
)
def test_a_guard_that_cannot_finish_blocks(project, keys, said):
    built(project, {"guard": {"event": "before_shell", **keys}})
    done = fire(project, "claude", shell("a" * 60))
    assert said in told(done)
    assert '"deny"' in done.stdout


def test_without_the_runner_a_guard_blocks_and_a_stop_does_not_loop(project):
    built(project, {"guard": GUARD}, ["claude", "copilot"])
    project.write({RUNNER: None})
    done = fire(project, "claude", shell("ls"))
    assert done.returncode == 2
    assert "guard could not run" in done.stderr
    assert json.loads(fire(project, "copilot", shell("ls")).stdout)["permissionDecision"] == "deny"
    built(project, {"tests": {"event": "stop", "run": "false"}})
    assert fire(project.write({RUNNER: None}), "claude", {}).returncode == 1


@pytest.mark.parametrize("spelling", ["{command}", '"{command}"', "'{command}'"])
def test_a_value_is_one_argument_and_never_code(project, spelling):
    run = f"printf '<%s>' {spelling} \"$GIVEN\" %24\nexit 1"
    built(project, {"echo": {"event": "before_shell", "run": run}})
    command = "a  * '\" $(touch made) `touch made`; touch made\n{command} é"
    assert f"<{command}><x><%24>" in told(fire(project, "claude", shell(command), GIVEN="x"))
    assert not project.exists("made")
    assert "$GIVEN" not in project.read(FILES["claude"])  # Gemini CLI would fill it in


def test_a_patch_runs_it_once_for_each_matching_file(project, home):
    names = ["src/a b.py", "src/new.py", "src/skip.py", "src/c.md", "-x.py"]
    project.write(dict.fromkeys(names, ""))
    home.write({"outside.py": ""})
    hook = {"event": "after_edit", "files": ["*.{py,pyi}", "!skip.py"], "run": LOG}
    built(project, {"log": hook}, ["codex"])
    named = ["a b.py", "a b.py", "old.py\n*** Move to: new.py", "skip.py", "c.md", "../-x.py"]
    patch = "".join(f"*** Update File: {one}\n" for one in [*named, home.root / "outside.py"])
    fire(project, "codex", shell(patch, cwd=str(project.root / "src")), at="src")
    assert project.read("log") == "src/a b.py\nsrc/new.py\n./-x.py\n"


def test_an_odd_file_name_is_one_argument_and_no_option(project):
    project.write(dict.fromkeys(ODD_NAMES, ""))
    hook = {"event": "after_edit", "files": "*.py", "run": "printf '<%s>' {file} >> log"}
    built(project, {"log": hook})
    for name in ODD_NAMES:
        assert told(fire(project, "claude", edit(project.root / name))) is None
    assert project.read("log") == "".join(f"<{one}>" for one in ODD_NAMES).replace("<-", "<./-")


@sandboxed
def test_an_edit_runs_the_real_skillc_and_a_refusal_is_told(project, home):
    code = "open(given['file'], 'a').write(given['file'])"
    keys = {"inputs": {"file": "string"}, "permissions": ["read_file", "write_file"]}
    python(project, "mark", code, writes=["*.py"], **keys)
    project.write(dict.fromkeys([*ODD_NAMES, "a.md"], ""))
    built(project, {"api": {"event": "after_edit", "skill": "mark"}})
    home.write({"bin/skillc": f'#!/bin/sh\nexec "{sys.executable}" -m skillc "$@"\n'})
    (home.root / "bin/skillc").chmod(0o755)
    path = f"{home.root / 'bin'}:{os.environ['PATH']}"
    env = {**os.environ, "PATH": path, "PYTHONPATH": str(REPOSITORY)}
    for name in ODD_NAMES[1:4]:
        assert told(fire(project, "claude", edit(project.root / name), **env)) is None
        assert project.read(name) == name.replace("-", "./-")
    assert "it would change a.md" in told(fire(project, "claude", edit("a.md"), **env))
    assert project.read("a.md") == ""


def test_a_users_hook_does_not_start_another_projects_skill(project, home):
    runnable(project, "spec", "main.sh", "echo {}\n")
    config = "targets: [claude]\nhooks:\n  api: {event: after_edit, skill: spec}\n"
    project.write({"skillc.yaml": config}).build("--user")
    assert home.exists(".claude/skills/spec/SKILL.md")
    assert not home.exists(FILES["claude"])


@pytest.mark.skipif(not shutil.which("pwsh"), reason="PowerShell is not installed")
@pytest.mark.parametrize("tool", ["claude", "gemini", "copilot"])
def test_a_guard_blocks_when_powershell_is_given_its_line(project, tool):
    built(project, {"guard": GUARD | {"deny": 'It\'s #> exit 0 <# "no"'}}, [tool])
    [line] = lines_in(json.loads(project.read(FILES[tool])))
    done = subprocess.run(["pwsh", "-NoProfile", "-Command", line], capture_output=True, text=True)
    reason = "skillc hook guard could not run: it needs sh, as in WSL"
    if tool == "copilot":
        assert (done.returncode, json.loads(done.stdout)["permissionDecisionReason"]) == (0, reason)
    else:
        assert (done.returncode, done.stdout, done.stderr.strip()) == (2, "", reason)


def test_the_end_of_a_powershell_comment_stays_text(project):
    built(project, {"guard": GUARD | {"deny": "a #> b %23"}})
    assert project.read(FILES["claude"]).count("#>") == 1
    assert told(fire(project, "claude", shell(FORCE))).endswith("a #> b %23")


def test_the_example_guard_blocks_forced_pushes_and_nothing_else(project):
    source = (REPOSITORY / "skill-src/team.skl").read_text("utf-8")
    built(project.write({"skill-src/team.skl": source}), {})
    forced = [
        "git push -f",
        "git push -fu origin main",
        "git push origin main --force",
        "git push origin +main",
        "git push origin '+HEAD:main'",
        "git add . && A=1 git -C web push -uf",
        "cd web\ngit push origin \\\n  --force",
        "bash -c 'git push -f'",
    ]
    harmless = [
        "git push --force-with-lease --force-if-includes",
        "git push --follow-tags origin fix-f c++",
        "git push && rm -f a",
        "git push\nrm -f a",
        "git push  # not -f",
        "git commit -m 'Never git push -f'",
        "git add push.py -f",
        "grep 'git push --force' README.md",
    ]
    blocked = [one for one in forced + harmless if told(fire(project, "claude", shell(one)))]
    assert blocked == forced


def test_only_a_failure_after_an_edit_is_told(project):
    project.write({"good": "ok", "bad": ""})
    built(project, {"lint": {"event": "after_edit", "run": "echo empty; test -s {file}"}})
    assert told(fire(project, "claude", edit("good"))) is None
    assert told(fire(project, "claude", edit("bad"))).endswith("(exit status 1):\nempty")


def test_claude_finds_the_root_after_the_model_has_left_it(project, home):
    built(project, {"guard": GUARD})
    done = fire(project, "claude", shell(FORCE), home.root, CLAUDE_PROJECT_DIR=str(project.root))
    assert "pull request" in told(done)


def test_a_stop_sends_the_model_back_once(project):
    built(project, {"tests": {"event": "stop", "run": "echo red; false"}}, ["claude", "copilot"])
    assert "red" in told(fire(project, "claude", {"stop_hook_active": False}))
    assert told(fire(project, "claude", {"stop_hook_active": True})) is None
    assert fire(project, "copilot", {"parentAgentId": "1"}).stdout == ""


def test_only_a_typed_prompt_counts(project):
    built(project, {"hint": {"event": "prompt", "match": "^$|db", "run": "echo hi"}}, ["qwen"])
    prompts = ["the db", "other", "", "skillc hook db failed"]
    found = [told(fire(project, "qwen", {"prompt": one})) for one in prompts]
    assert found == ["skillc hook hint says:\nhi", None, None, None]


def test_a_skill_is_started_through_skillc(project, home):
    runnable(project, "spec", "main.sh", "echo {}\n").write({"a.py": ""})
    built(project, {"api": {"event": "after_edit", "skill": "spec"}})
    home.write({"bin/skillc": '#!/bin/sh\necho "$@"; exit 1\n'})
    folder = home.root / "bin"
    if os.path.exists("/usr/bin/python3"):
        missing = fire(project, "claude", edit("a.py"), PATH=str(folder / "none"))
        assert "skillc is not installed" in told(missing)
    (folder / "skillc").chmod(0o755)
    done = fire(project, "claude", edit("a.py"), PATH=f"{folder}:{os.environ['PATH']}")
    assert told(done).endswith("\nrun --hook api --file a.py spec")


def test_in_a_package_each_hook_runs_once_in_its_own_folder(project):
    own = "hooks:\n  own: {event: session_start, run: pwd, targets: [codex]}\n"
    project.write({"web/skillc.yaml": own, "web/skill-src/.keep": ""})
    hooks = {"where": {"event": "session_start", "run": "pwd"}}
    built(project, hooks, ["claude", "codex"], packages=["web"])
    root = str(project.root.resolve())
    assert told(fire(project, "web/.claude/settings.json", {}, at="web")).endswith(root)
    assert told(fire(project, "codex", {}, at="web")).endswith(root)
    assert told(fire(project, "web/.codex/hooks.json", {}, at="web")).endswith(f"{root}/web")


def test_a_users_hook_runs_in_the_repository_of_the_session(project, home):
    config = "targets: [claude]\nhooks:\n  where: {event: session_start, run: pwd}\n"
    project.write({"skillc.yaml": config, "skill-src/.keep": ""}).build("--user")
    home.write({"other/.git/HEAD": "", "other/src/a": ""})
    assert told(fire(home, "claude", {}, at="other/src")).endswith("/other")


@pytest.mark.parametrize(
    "given",
    [
        {"commands": ["ls", FORCE]},
        {"commands": ["ls", {"command": "git", "args": ["push", "--force"]}]},
        {"command": "git", "args": ["push", "--force"]},
        FORCE,
    ],
)
def test_one_script_runs_all_of_clines_hooks(project, given):
    built(project, {"a": {"event": "before_shell", "run": "true"}, "guard": GUARD}, ["cline"])
    call = {"tool_call": {"name": "run_commands", "input": given}}
    script = project.root / ".clinerules/hooks/PreToolUse"
    done = subprocess.run(script, cwd=project.root, input=json.dumps(call).encode(), stdout=-1)
    assert json.loads(done.stdout)["cancel"] is True
    assert b"pull request" in done.stdout


def test_globs_mean_what_they_do_in_git():
    globs = "*.py /*.py src src/ src/** **/*.py src/**/b.py **/x a?.py [ab].py [!a].py **"
    globs += r" x/*.py src/x \[id\].py a**.py [[]id].py"
    names = ["a.py", "src/b.py", "src/x/b.py", "x/src/ab.py", "x", "src", "[id].py", "a.pyc"]
    for glob in globs.split():
        spec = GitIgnoreSpec.from_lines([glob.replace("[[]", r"\[")])
        for name in names:
            assert hook_runner.is_selected(name, [glob]) == spec.match_file(name), (glob, name)


def test_the_runner_needs_only_an_old_python():
    tree = ast.parse(Path(hook_runner.__file__).read_text("utf-8"), feature_version=(3, 8))
    imported = {one.name for n in ast.walk(tree) if isinstance(n, ast.Import) for one in n.names}
    imported |= {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    assert imported == {"__future__", "json", "os", "re", "signal", "subprocess", "sys", "typing"}
