"""A project's own descriptors and templates, which are not trusted."""

import pytest

from tests.support import codes

TOOL = {
    "skillc.yaml": "targets: [acme]",
    "skillc-targets/tools/acme.yaml": "project: {skills: [.acme], files: {acme/rules: acme}}",
    "skillc-targets/forms.yaml": "acme: {kind: rule, template: a.j2, suffix: .txt, syntax: plain}",
    "skillc-targets/templates/a.j2": "{{ name }} for {{ skill.globs | join(' ') }}\n{{ body }}\n",
}
TEMPLATE = "skillc-targets/templates/a.j2"


def test_a_tool_takes_no_python_and_its_files_go_with_it(project):
    project.write(TOOL).skill("a", body="{{ 7 * 7 }}", globs="'*.py'").build()
    assert project.read("acme/rules/a.txt") == "a for *.py\n{{ 7 * 7 }}\n"
    project.write({TEMPLATE: "new {{ body }}"}).build()
    assert project.read("acme/rules/a.txt").startswith("new")
    project.write(dict.fromkeys(TOOL)).build()
    assert not project.exists("acme")


def test_an_override_keeps_what_it_leaves_out(project):
    project.write({"skillc-targets/tools/claude.yaml": "limits: {skill: 50}"}).skill("a").build()
    assert "If this text was cut" in project.read(".claude/skills/a/SKILL.md")


@pytest.mark.parametrize(
    "template",
    [
        "{{ body.__class__.__mro__ }}",
        "{{ bullets.__globals__ }}",
        "{% include '../../skillc.yaml' %}",
        "{{ body * 10000000000 }}",
        "{{ 9 ** 99999999 }}",
        "{% for a in body %}{% for b in body %}{% endfor %}{% endfor %}",
        "{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}",
        "{% if %}",
    ],
)
def test_a_template_cannot_escape_or_hang(project, template):
    project.write(TOOL | {TEMPLATE: template}).skill("a", body="x" * 2000, globs="'*.py'")
    assert project.refused() == ["bad-template"]


@pytest.mark.parametrize(
    "reads",
    [
        "skills: [../out]",
        "skills: [/tmp/x]",
        "skills: [.GIT/hooks]",
        "skills: [a/../.skillc]",
        "skills: [.x], always: {Makefile: block}",
        "skills: [.x], setting: {file: package.json, key: scripts.test}",
    ],
)
def test_a_descriptor_cannot_aim_elsewhere(project, reads):
    project.write(TOOL | {"skillc-targets/tools/acme.yaml": f"project: {{{reads}}}"}).skill("a")
    assert project.refused() == ["bad-target"]


def test_a_projects_tool_does_not_borrow_the_users_files_of_the_tool_it_is_like(
    project, home, monkeypatch
):
    config = "targets: [acme]\nmcp: {docs: {url: 'https://example.com/mcp'}}\n"
    project.write({"skillc.yaml": config, "skillc-targets/tools/acme.yaml": "like: codex"})
    before = project.skill("a").tree()
    monkeypatch.chdir(project.root)
    assert "server-left-out" in codes(project.build("--user"))
    assert project.tree() == before
    assert not home.exists(".codex")
