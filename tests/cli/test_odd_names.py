"""A source in place whose name is not UTF-8 is reported, and stops nothing."""

import sys

import pytest

from tests.support import codes, skill_md

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")

ODD = "caf\udce9"
RULE = "---\nalwaysApply: true\n---\nBe brief.\n"
SKILL = skill_md(name="forms")
SOUND = {
    "AGENTS.md": "Be kind.\n",
    ".claude/skills/forms/SKILL.md": SKILL,
    ".agents/skills/forms/SKILL.md": SKILL,
    ".cursor/rules/sound.mdc": RULE.replace("brief", "exact"),
}
FILES = {
    f"{ODD}/AGENTS.md": "Be brief.\n",
    f"{ODD}/.claude/skills/other/SKILL.md": skill_md(name="other"),
    f".cursor/rules/{ODD}.mdc": RULE,
    f".cursor/rules/{ODD}/brief.mdc": RULE,
    f".claude/commands/{ODD}.md": "Do it.\n",
    f".claude/agents/{ODD}.md": skill_md(name="critic"),
    f".claude/skills/{ODD}/SKILL.md": skill_md(name="other"),
    f".claude/skills/forms/{ODD}.txt": "Text.\n",
    f".claude/skills/forms/{ODD}/a.txt": "Text.\n",
    f"skills/{ODD}/SKILL.md": skill_md(name="other"),
    f"plugins/{ODD}/skills/other/SKILL.md": skill_md(name="other"),
    f"{ODD}/SKILL.md": skill_md(name="other"),
}


@pytest.mark.parametrize("path", FILES, ids=ascii)
def test_it_is_named_and_every_command_works(project, tmp_path, path):
    project.write(SOUND | {path: FILES[path]}).commit()
    assert "bad-file-name" in codes(project.run("check", "--json").json, "warning")
    looking = (["list", "--json"], ["check", "--json"], ["report", "-o", tmp_path / "report.html"])
    init = ["init", "--json", "-t", "claude,cursor,gemini"]
    for command in (*looking, init, ["build", "--json"], ["build"], *looking):
        assert project.run(*command).status == 0, command
