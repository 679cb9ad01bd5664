import json
import re
import subprocess
import sys
import time

import pytest

import skillc
from skillc.engine.workspace import Workspace
from tests.support import REPOSITORY

DEPLOY = """\
name: Ops.Deploy
description: Deploy a release to a cluster.
requires: [build]
variables: {canary: false}
instructions: "Canary: {{ canary }}. Read [the plan](plan.md)."
"""


@pytest.fixture
def library(project):
    project.skill("style", "Formatting rules.").skill("build", "Compile.", requires="[style]")
    return project.write({"skill-src/d/skill.yaml": DEPLOY, "skill-src/d/plan.md": b"a\r\n"})


def test_build_reports_what_it_did(library):
    assert not skillc.build(library.root, check=True).ok
    result = skillc.build(library.root / "skill-src", variables={"canary": True})
    assert (result.ok, result.skills) == (True, 3)
    assert ".claude/skills/ops-deploy/plan.md" in result.written
    assert "Canary: true" in library.read(".claude/skills/ops-deploy/SKILL.md")
    failed = skillc.build(library.skill("bad", requires="[absent]").root)
    assert (failed.ok, [one.code for one in failed.diagnostics]) == (False, ["unknown-skill"])


def test_a_build_with_nothing_to_do_imports_nothing_heavy(library):
    time.sleep(0.03)  # a file as new as the build is in doubt, and is read again
    library.build()
    script = (
        "import sys, skillc; assert 'skillc.api' not in sys.modules\n"
        "assert skillc.build(sys.argv[1]).ok\n"
        "assert not {'msgspec', 'yaml', 'jinja2', 'skillc.search'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, library.root], cwd=REPOSITORY, check=True)


@pytest.mark.parametrize("targets", ["[claude, codex]", "[aider]"])
@pytest.mark.parametrize("built", [False, True])
def test_a_loaded_skill(library, built, targets):
    library.write({"skillc.yaml": f"targets: {targets}"})
    if built:
        library.build()
    before, loaded = library.tree(), skillc.load(library.root)
    assert [skill.name for skill in loaded.skills] == ["build", "ops-deploy", "style"]
    skill = loaded.get("Ops.Deploy")
    assert skill.requires == ("style", "build")
    assert skill.text.endswith("Canary: false. Read [the plan](plan.md).")
    assert (skill.files, skill.read("plan.md")) == (["plan.md"], b"a\r\n")
    assert [hit.name for hit in loaded.match("deploy it")] == ["ops-deploy", "style", "build"]
    assert loaded.search("canary", 1)[0].name == "ops-deploy"
    assert library.tree() == before


@pytest.mark.parametrize("activation", ["always", "manual"])
def test_text_is_whole_whatever_form_the_tools_get(project, activation):
    project.write({"skillc.yaml": "targets: [gemini]"})
    project.skill("odd", body="Keep !{this}.", activation=activation)
    assert skillc.load(project.root).get("odd").text == "Keep !{this}."


def test_index(library):
    loaded = skillc.load(library.root)
    library.build()
    assert loaded.index() == library.read(".agents/skills-index.md")
    assert "Formatting rules." in json.dumps(json.loads(loaded.index("json")))
    assert len(loaded.index("xml", 100)) <= 400 < len(loaded.index("xml"))


def test_refusals(library, tmp_path):
    loaded = skillc.load(library.root)
    with pytest.raises(skillc.SkillcError, match="no skill `stile`"):
        loaded.get("stile")
    with pytest.raises(skillc.SkillcError, match="has no file"):
        loaded.get("style").read("../d/plan.md")
    with pytest.raises(ValueError, match="format"):
        loaded.index("yaml")
    with pytest.raises(ValueError, match="limit"):
        loaded.search("x", 0)
    with pytest.raises(skillc.SkillcError, match="not a folder"):
        skillc.load(tmp_path / "absent")


def test_the_manuals_agent_loads_a_skill_on_demand(project, monkeypatch):
    page = (REPOSITORY / "docs" / "api.md").read_text("utf-8")
    project.write(dict(re.findall(r"```yaml file=(\S+)\n(.*?)```", page, re.DOTALL)))
    monkeypatch.chdir(project.root)
    agent = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], agent)

    def model(messages):
        assert "reversible schema migration" in messages[0]["content"]
        assert "down step" not in messages[0]["content"]
        return "LOAD migrate-db" if len(messages) == 2 else messages[-1]["content"]

    reply = agent["answer"]("add a column", model)
    assert reply.index("keywords in capitals") < reply.index("down step first")


def test_a_workspace_takes_a_relative_path(project, monkeypatch):
    monkeypatch.chdir(project.skill("a").root.parent)
    assert Workspace("project").build().ok
    assert project.exists(".claude/skills/a/SKILL.md")
