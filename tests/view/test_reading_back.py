"""Each tool's view has all that a build writes for it, once and as it was meant."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skillc.backends.registry import Registry
from skillc.engine.arrivals import Arrivals, built_tree
from skillc.engine.request import Request
from skillc.engine.workspace import Workspace
from skillc.fs.disk import Disk
from skillc.glob_meaning import meaning
from skillc.view.loading import views_of
from skillc.view.tree import NativeTree
from tests.support import SIXTEEN, Project, skill_md

TOOLS = [tool.name for tool in Registry({}).all()]
GLOBS = ["**/*.sql", "src/**/*.{ts,tsx}", "app/[id]/*.py", "docs/a b/*.md", "Makefile"]
OWN_TOOL = {
    "skillc-targets/tools/acme.yaml": """\
project:
  skills: [.acme/skills]
  always: {.acme/rules: acme-rule}
  files: {.acme/rules: acme-rule}
  manual: {.acme/commands: gemini-command}
""",
    "skillc-targets/forms.yaml": (
        "acme-rule: {kind: rule, suffix: .rule.md, template: acme.md.j2, globs: match}\n"
    ),
    "skillc-targets/templates/acme.md.j2": """\
---
summary: {{ description | quote }}
{% if activation == "files" %}
match: {{ skill.globs | json }}
{% endif %}
---

{{ body }}
""",
}


def check_read_back(project, targets, globs=GLOBS, description="Use for it."):
    project.write({"skillc.yaml": f"targets: {targets}\n"})
    keys = {"auto": {}, "always": {}, "manual": {}, "files": {"globs": repr(globs)}}
    for name, more in keys.items():
        body = f"The text of {name}."
        project.skill(name, repr(description), body, activation=name, **more)
    compilation = Workspace(str(project.root), Request()).compile()
    assert not compilation.errors
    [scope] = compilation.scopes
    tree = built_tree(compilation, scope.sites.tools)
    for tool in scope.sites.tools:
        arrivals = Arrivals(scope, tree, tool)
        assert (arrivals.by_hand, arrivals.view.unread) == ([], []), tool.name
        for name, entry in scope.entries.items():
            layout, where = entry.layout, (tool.name, name)
            served = layout.served.get(tool.name)
            items = arrivals.of_skills.get(name, [])
            assert items or not served, where
            assert all(f"The text of {name}." in item.text for item in items), where
            if not served or tool.name in (*layout.nearest, *layout.exposed):
                continue
            # Other tools' nearest form may lie in a folder that this one reads too.
            is_shown = tool.lists != "nothing" and tool.name not in layout.twice
            assert len(items) == 1 or name == "manual" or not is_shown, where
            items = [item for item in items if item.activation == name]
            assert items, where
            if name == "files":
                assert meaning(items[0].globs) == meaning(tuple(globs)), where
    return tree


@pytest.mark.parametrize(
    "targets", [*(f"[{tool}]" for tool in TOOLS), SIXTEEN], ids=lambda one: one[:20]
)
def test_each_tool(project, targets):
    check_read_back(project, targets)


def test_a_projects_own_tool(project):
    check_read_back(project.write(OWN_TOOL), "[acme]")


@settings(max_examples=25, deadline=None, suppress_health_check=list(HealthCheck), derandomize=True)
@given(
    tools=st.lists(st.sampled_from(TOOLS[:17]) | st.sampled_from(TOOLS), min_size=2, max_size=6),
    globs=st.lists(st.sampled_from(GLOBS), min_size=1, unique=True),
    description=st.sampled_from(["Use: now # then", 'Say "a" --- b', "[x] 用于 *.py", "true"]),
)
def test_any_tools_together(tmp_path_factory, tools, globs, description):
    project = Project(tmp_path_factory.mktemp("project"))
    check_read_back(project, f"[{', '.join(dict.fromkeys(tools))}]", globs, description)


def test_the_disk_after_a_build_is_as_foreseen(project):
    project.write({"AGENTS.md": "Ours.\n"})
    project.write({"skillc.yaml": f"targets: {SIXTEEN}\n", "skill-src/a/SKILL.md": skill_md()})
    tools = Registry({}).all()
    foreseen = views_of(built_tree(Workspace(str(project.root), Request()).compile(), tools))
    project.build()
    assert (
        views_of(NativeTree(Disk(str(project.root)), Registry({}), Registry({}).all())) == foreseen
    )
