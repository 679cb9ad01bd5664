import json
import re
import subprocess
import sys
import time

import pytest

from skillc.diagnostics import SkillcError
from skillc.engine.workspace import Workspace
from skillc.running.audit import history, value_digest
from skillc.running.contract_tests import contract_results
from tests.running.scripts import (
    FILES,
    audit,
    python,
    sandboxed,
    shell,
    stopped,
    succeeded,
    workflow,
)
from tests.support import REPOSITORY

pytestmark = sandboxed


@pytest.fixture
def first(project):
    outputs = {"n": "integer", "maybe": "string"}
    return shell(
        project,
        "first",
        """touch one; echo '{"n": 2}'""",
        outputs=outputs,
        permissions=FILES,
        version="1.10",
    )


def test_outputs_become_inputs(first):
    inputs = {
        "n": {"type": "integer", "required": True},
        "label": "string",
        "rate": "number",
        "note": {"type": "string", "default": "none"},
    }
    shell(first, "second", "test -e one; cat", inputs=inputs, permissions="read_file")
    wiring = {
        "label": "{{ inputs.who }} has {{ first.n }}",
        "rate": 1.5,
        "note": "{{ first.maybe }}",
    }
    workflow(first, "first", {"skill": "second", "with": wiring}, inputs={"who": "string"})
    outputs = succeeded(first, "flow", "--input", "who={{ first.n }}")["outputs"]
    assert outputs["second"] == {
        "n": 2,
        "label": "{{ first.n }} has 2",
        "rate": 1.5,
        "note": "none",
    }
    assert audit(first, "skill", "version", "workflow", "files", "result") == [
        ("first", "1.10", "flow", ["one"], "ok"),
        ("second", "", "flow", [], "ok"),
        ("flow", "", None, ["one"], "ok"),
    ]


@pytest.mark.parametrize(
    ("code", "keys", "why"),
    [
        ("touch two", {"permissions": "read_file"}, "script-failed"),
        ("echo '[]'", {"outputs": {"n": "integer"}}, "broken-contract"),
        ("", {"validation": {"command": "echo no", "expect_output": "yes"}}, "validation-failed"),
    ],
)
def test_a_later_step_takes_the_earlier_with_it(first, code, keys, why):
    workflow(shell(first, "second", code, **keys), "first", "second")
    assert stopped(first, "flow").startswith(why)
    assert audit(first, "skill", "result", "code") == [
        ("first", "ok", None),
        ("second", "failed", why),
        ("flow", "failed", why),
    ]


def test_a_step_with_nothing_to_execute_is_reported_first(first, snapshot):
    workflow(first.skill("think"), "first", "think")
    assert first.run("run", "flow").err == snapshot
    assert audit(first, "skill", "result") == [("think", "refused"), ("flow", "refused")]


def test_each_attempt_starts_afresh(first, staging):
    fallback = [{"action": "retry", "max_attempts": 3}, {"message": "Call the team."}]
    code = "test -e one; test ! -e two; rm one; touch two"
    shell(first, "second", code, permissions=FILES, validation="exit 4", fallback=fallback)
    said = stopped(workflow(first, "first", "second"), "flow", *staging)
    assert "exited with status 4, not 0" in said
    assert said.endswith("each of 3 attempts\nfallback: Call the team.")


def test_a_retry_can_succeed(project, tmp_path):
    code = f"echo x >> log; test -e '{tmp_path}/tried' || {{ touch '{tmp_path}/tried'; exit 1; }}"
    shell(project, "flaky", code, permissions=FILES, fallback="retry")
    assert succeeded(project, "flaky", "--no-sandbox")["steps"][0]["attempts"] == 2
    assert project.read("log") == "x\n"


def test_verify_passes_values_as_arguments_and_keeps_no_writes(project, staging):
    name = "a b; touch $(pwd)/x'\".py"
    checks = [
        "touch cache && test -f {test_file}",
        {"command": "awk '{exit}' /dev/null; exit 2", "expect_exit_code": 2},
    ]
    project.write(
        {
            name: "",
            "skill-src/fix.yaml": json.dumps({"description": "Use to fix.", "validation": checks}),
        }
    )
    before = project.tree()
    run = project.run("verify", "fix", "--input", f"test_file={name}", *staging)
    assert (run.status, run.out.count("pass"), project.tree()) == (0, 2, before)
    assert "validation-failed" in stopped(
        project, "fix", "--input", "test_file=no", *staging, command="verify"
    )
    assert "--input test_file=VALUE" in stopped(project, "fix", *staging, command="verify")


def test_validation_has_no_more_rights_than_its_script(project):
    shell(project.write({"secret": ""}), "blind", "", validation="cat secret")
    assert "No such file" in stopped(project, "blind", command="verify")


def test_a_test_compares_numbers_by_value(project):
    source = "description: Price.\nexecution_strategy: {entry_point: a.sh}\n"
    source += "tests: [{output: {a: 1.50, b: 2.0}}, {output: {a: 1.51}}]"
    script = """echo '{"a": 1.5, "b": 2}'"""
    project.write({"skill-src/price/skill.yaml": source, "skill-src/price/a.sh": script})
    scope = Workspace(str(project.root)).compile().scopes[0]
    results = contract_results(scope, scope.entries)
    assert [result.status for result in results] == ["pass", "fail"]


def test_a_built_project_runs_without_the_compiler_until_it_changes(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY))
    workflow(shell(project, "one", "echo 1"), "one")
    time.sleep(0.03)  # a file as new as the build is in doubt, and is read again
    project.build()
    command = [sys.executable, "-X", "importtime", "-m", "skillc", "run", "flow"]
    ran = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert json.loads(ran.stdout) == {"one": 1}
    assert "skillc.running" in ran.stderr
    assert not re.findall(r"skillc\.(?:frontends|backends)", ran.stderr)
    assert "not-confirmed" in stopped(shell(project, "one", "echo 1", risk_level=3), "flow")


def test_contract_tests(project):
    tests = [
        {"input": {"x": 1.5}, "output": {"double": 3}},
        {"input": {"x": 2}, "output": {"double": 5}},
        {"input": {}},
    ]
    inputs = {"x": {"type": "number", "required": True}}
    code = "open('made', 'w'); out = {'double': given['x'] * 2, 'more': 1}"
    python(project, "double", code, inputs=inputs, tests=tests, permissions=FILES)
    shell(project, "risky", "", risk_level=3, tests=[{"input": {}}])
    scope = Workspace(str(project.root)).compile().scopes[0]
    results = contract_results(scope, scope.entries)
    assert [result.status for result in results] == ["pass", "fail", "fail", "not run"]
    assert results[1].detail == "output.double is 4, not 5"
    assert project.run("test", "risky", "--run", "--yes").status == 0
    assert not project.exists("made")
    assert history(str(project.root), "double") == (0, 0)


def test_the_log_has_digests_and_no_values(project):
    shell(project, "echo", "tee /dev/stderr | grep -v bad").commit()
    succeeded(project, "echo", "--input", "word=s3cret")
    project.write({".skillc/audit.jsonl": project.read(".skillc/audit.jsonl") + '{"format":1,"ski'})
    stopped(project, "echo", "--input", "word=bad-s3cret")
    succeeded(project, "echo", "--dry-run")
    log = project.read(".skillc/audit.jsonl")
    line = json.loads(log.partition("\n")[0])
    assert line["inputs"] == line["outputs"] == value_digest({"word": "s3cret"})
    assert "s3cret" not in log
    assert history(str(project.root), "echo") == (2, 1)
    assert project.git("status", "--porcelain").stdout == b""
    with pytest.raises(SkillcError, match="newer skillc"):
        history(str(project.write({".skillc/audit.jsonl": '{"format": 2}\n'}).root), "echo")


def test_the_log_is_not_written_through_a_link(project, home):
    shell(project, "idle", "").write({".skillc/.gitignore": "*"})
    (project.root / ".skillc/audit.jsonl").symlink_to(home.root / "profile")
    assert stopped(project, "idle").startswith("unsafe-path")
    assert not home.exists("profile")
