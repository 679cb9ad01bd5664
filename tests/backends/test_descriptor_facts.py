"""Files that hide others, and variables that move a tool's home."""

import pytest

from tests.backends.test_placement import placed


@pytest.mark.parametrize(
    ("tool", "older"),
    [
        ("amp", "CLAUDE.md"),
        ("kilo", "CLAUDE.md"),
        ("zed", "CLAUDE.md"),
        ("junie", ".junie/guidelines.md"),
    ],
)
def test_a_build_does_not_hide_the_file_that_a_tool_falls_back_on(project, tool, older):
    project.write({older: "Mine.\n"})
    [place] = placed(project, f"[{tool}]", activation="always")
    assert not place.endswith("AGENTS.md")


@pytest.mark.parametrize(
    ("tool", "hider"),
    [
        ("hermes-agent", ".hermes.md"),
        ("codebuddy", "CODEBUDDY.md"),
        ("warp", "WARP.md"),
        ("pi", "AGENTS.override.md"),
    ],
)
def test_the_view_loses_agents_md_to_the_file_that_hides_it(project, tool, hider):
    project.write({"skillc.yaml": f"targets: [{tool}]\n", "AGENTS.md": "Ours.\n"}).skill("a")
    project.build()
    project.commit()
    changes = project.write({hider: "Other words.\n"}).run("diff").text
    assert f"+ always-on `{hider}`; - always-on `AGENTS.md`" in changes


@pytest.mark.parametrize(
    ("tool", "variable", "folder"),
    [
        ("kiro", "KIRO_HOME", "skills"),
        ("qoder-cn", "QODERCN_CONFIG_DIR", "skills"),
        ("droid", "FACTORY_HOME_OVERRIDE", ".factory/skills"),
        ("muse-code", "XDG_CONFIG_HOME", "muse/skills"),
    ],
)
def test_a_variable_moves_the_home(project, home, tmp_path, monkeypatch, tool, variable, folder):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    project.write({"skillc.yaml": f"targets: [{tool}]\n"}).skill("a").build("--user")
    assert (tmp_path / "moved" / folder / "a/SKILL.md").is_file()
    assert home.tree() == {}
