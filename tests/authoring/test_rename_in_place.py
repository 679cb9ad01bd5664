import pytest

from tests.authoring.test_rename import check_renames, link, refused, rename
from tests.support import skill_md


def config(*sources):
    return {"skillc.yaml": f"targets: [claude, codex]\nsources: [{', '.join(sources)}]\n"}


@pytest.mark.parametrize("other_body", ["Do the work.", "It has drifted."])
def test_copies_made_by_hand_are_renamed_too(project, other_body):
    files = {
        **config(".agents/skills", ".claude/skills", ".gemini/commands"),
        ".agents/skills/NAME/SKILL.md": skill_md(name="NAME"),
        ".claude/skills/NAME/SKILL.md": skill_md(name="NAME", body=other_body),
        ".claude/skills/NAME/run.sh": "true\n",
        ".gemini/commands/NAME.toml": 'prompt = "Do the work."\n',
        "AGENTS.md": "Type /NAME, or run .claude/skills/NAME/run.sh.\n",
    }
    check_renames(project, files)


def test_a_rule_and_its_copy_but_no_command_of_that_name(project):
    rule = "---\n{}: ['*.go']\n---\nUse gofmt.\n"
    files = {
        **config(".cursor/rules", ".claude/rules"),
        ".cursor/rules/NAME.mdc": rule.format("globs"),
        ".claude/rules/NAME.md": rule.format("paths"),
        ".claude/commands/old.md": "No source.\n",
        "AGENTS.md": "See .cursor/rules/NAME.mdc.\n",
    }
    check_renames(project, files)


def test_a_rule_that_gave_way_to_a_commands_name(project):
    files = {".claude/commands/old.md": "Go.\n", ".claude/rules/old.md": "Be brief.\n"}
    project.write({**config(".claude/commands", ".claude/rules"), **files})
    moved = [{"from": ".claude/rules/old.md", "to": ".claude/rules/brief.md"}]
    assert rename(project, "old-rule", "brief")["moved"] == moved


def test_a_command_in_a_subfolder(project):
    files = {".claude/commands/web/go.md": "Go.\n", "AGENTS.md": "Type /web:go, not /go.\n"}
    project.write({**config(".claude/commands"), **files})
    assert "starts with `web-`" in refused(project, "web-go", "run")["help"]
    rename(project, "web-go", "web-run")
    assert project.read(".claude/commands/web/run.md") == "Go.\n"
    assert project.read("AGENTS.md") == "Type /web:run, not /go.\n"


def test_a_command_in_another_script(project):
    files = {".claude/commands/部署.md": "Go.\n", "AGENTS.md": "Type /部署 to ship.\n"}
    project.write({**config(".claude/commands"), **files})
    [skill] = project.run("list", "--json").json["skills"]
    rename(project, skill["name"], "deploy")
    assert project.read(".claude/commands/deploy.md") == "Go.\n"
    assert project.read("AGENTS.md") == "Type /deploy to ship.\n"


def test_a_tool_that_calls_a_skill_by_its_folder(project):
    files = {".claude/skills/ship/SKILL.md": skill_md(name="old"), "AGENTS.md": "Type /ship.\n"}
    rename(project.write({**config(".claude/skills"), **files}))
    assert project.read("AGENTS.md") == "Type /new.\n"


@pytest.mark.links
@pytest.mark.parametrize(
    ("path", "target", "reached"),
    [
        (".claude/skills", "../.agents/skills", ".claude/skills/new/SKILL.md"),
        (".claude/skills/old", "../../.agents/skills/old", ".claude/skills/new/SKILL.md"),
        (".claude/commands/old.md", "../../.agents/skills/old/SKILL.md", ".claude/commands/new.md"),
    ],
)
def test_links_follow(project, path, target, reached):
    sources = config(".agents/skills", ".claude/commands")
    project.write({**sources, ".agents/skills/old/SKILL.md": skill_md(name="old")})
    link(project, path, target)
    rename(project)
    assert project.read(reached) == skill_md(name="new")
    assert not project.exists(reached.replace("new", "old"))


@pytest.mark.links
def test_a_command_that_is_a_link(project):
    project.write({**config(".claude/commands"), "prompts/old.md": "Go.\n"})
    link(project, ".claude/commands/old.md", "../../prompts/old.md")
    rename(project)
    assert project.read(".claude/commands/new.md") == project.read("prompts/new.md") == "Go.\n"


def test_a_copy_under_another_name_would_stand_for_it(project):
    rules = {".claude/rules/a.md": "Be brief.\n", ".claude/rules/b.md": "Be brief.\n"}
    project.write({**config(".claude/rules"), **rules})
    assert "count as a copy" in refused(project, "a", "c")["message"]
