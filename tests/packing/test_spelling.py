"""Each format gets its own tool's spelling, or words."""

from tests.packing.test_pack import packed, unzipped

BODY = "Ship $ARGUMENTS after !`git status`."


def test_arguments_and_commands(project, tmp_path):
    packed(project.skill("a", body=BODY, activation="manual"))
    assert BODY in project.read("skill-dist/claude/skills/a/SKILL.md")
    command = project.read("skill-dist/gemini/a/commands/a.toml")
    assert "Ship {{args}} after !{git status}." in command
    for text in (
        project.read("skill-dist/codex/plugins/a/skills/a/SKILL.md"),
        project.read("skill-dist/well-known/.well-known/skills/a/SKILL.md"),
        unzipped(project, tmp_path / "unzipped").read("a/SKILL.md"),
    ):
        assert "`git status`" in text
        assert "$ARGUMENTS" not in text
        assert "!`" not in text


def test_the_skills_folder(project):
    body = "Run `${CLAUDE_SKILL_DIR}/run.sh`."
    packed(project.skill("a", body=body).write({"skill-src/a/run.sh": "true\n"}))
    assert body in project.read("skill-dist/claude/skills/a/SKILL.md")
    for folder in ("codex/plugins/a", "gemini/a"):
        assert "Run `./run.sh`." in project.read(f"skill-dist/{folder}/skills/a/SKILL.md")


def test_gemini_keeps_a_word_with_an_at_sign(project):
    packed(project.skill("a", body="Install @types/node first.", activation="always"))
    assert r"Install \@types/node first." in project.read("skill-dist/gemini/a/GEMINI.md")
