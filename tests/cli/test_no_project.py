"""The commands that read work on a repository as it lies, and leave nothing in it."""

import pytest

from tests.support import codes, skill_md

DEPLOY = "Deploy the site to production. Use when asked to ship a release."


@pytest.fixture
def repository(project):
    files = {
        "AGENTS.md": "Use tabs.\nRun the tests.\nKeep commits small.\n",
        "CLAUDE.md": "Use spaces.\nRun the tests.\nKeep commits small.\n",
        "GEMINI.md": "@AGENTS.md\n",
        ".gemini/settings.json": '{"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}}',
        "api/AGENTS.md": "Version every route.\n",
        ".claude/skills/deploy-site/SKILL.md": skill_md(
            DEPLOY, "Push the tag.", name="deploy-site"
        ),
        ".claude/skills/notes.md": "No skill.\n",
        ".agents/skills/write-migration/SKILL.md": skill_md("Migrate a database. Use for schemas."),
        ".cursor/rules/style.md": "Not an .mdc file.\n",
        ".cursor/rules/go.mdc": "---\nglobs: **/*.go\n---\nRun gofmt.\n",
        ".claude/commands/mine.local.md": "A private plan.\n",
        ".gitignore": "*.local.md\n",
    }
    return project.write(files).commit()


def test_check_shows_what_never_loads_is_hidden_loads_twice_or_has_drifted(repository, snapshot):
    run = repository.run("check")
    assert (run.status, run.text) == (0, snapshot)
    assert repository.run("check", "--strict").status == 1


def test_list_shows_who_has_what_from_any_folder(repository, snapshot):
    assert repository.run("list", at="api").text == snapshot


def test_search_reads_the_texts(repository):
    assert repository.run("search", "gofmt", "--json").json["hits"][0]["name"] == "go"


def test_nothing_is_written_and_nothing_ignored_is_shown(repository, tmp_path):
    before, page = repository.tree(), tmp_path / "page.html"
    for command in (["check"], ["list"], ["targets"], ["search", "plan"], ["report", "-o", page]):
        run = repository.run(*command)
        assert run.status == 0 and "private plan" not in run.text
    assert repository.tree() == before and not repository.exists(".skillc")
    assert "Push the tag." in page.read_text("utf-8") and "private plan" not in page.read_text(
        "utf-8"
    )


def test_a_build_mends_what_it_can_and_check_then_leaves_that_out(repository):
    repository.run("init")
    repository.build()
    found = set(codes(repository.run("check", "--json").json))
    assert {"never-loads", "drifted-copy"} <= found
    assert not {"hidden-file", "tool-lacks"} & found


def test_a_folder_with_no_such_files_is_still_no_project(project):
    assert codes(project.write({"a.txt": ""}).run("check", "--json").json) == ["no-project"]


@pytest.mark.links
def test_a_link_to_nothing_never_loads(repository):
    (repository.root / ".claude/skills/gone").symlink_to("../../skills/gone")
    messages = [one["message"] for one in repository.run("check", "--json").json["diagnostics"]]
    assert any("skills/gone, which does not exist" in message for message in messages)


def test_many_warnings_of_one_code_are_grouped(project):
    for number in range(8):
        for tool in ("claude", "agents"):
            text = skill_md(DEPLOY, f"One.\nTwo.\n{tool[0]} {number}.", name=f"deploy-{number}")
            project.write({f".{tool}/skills/deploy-{number}/SKILL.md": text})
    grouped = project.commit().run("check").out
    assert grouped.count("have drifted apart") == 3
    assert "warning[drifted-copy]: 5 more, in .agents/skills/deploy-3/SKILL.md, " in grouped
    assert project.run("check", "--all").out.count("have drifted apart") == 8


def test_what_is_meant_in_a_tools_own_file_is_no_warning(project):
    files = {
        ".claude/commands/review-branch.md": "Review $1, given !`git status`.\n",
        ".claude/rules/house-style.md": "Follow @../../STYLE.md in all code.\n",
        ".claude/skills/deploy-site/SKILL.md": skill_md(DEPLOY, name="deploy-site"),
        ".claude/skills/deploy-site/notes.local.md": "Mine.\n",
        ".gitignore": "*.local.md\n",
    }
    assert codes(project.write(files).commit().run("check", "--json").json) == []


UNLOADABLE = {
    ".cursor/rules/a.mdc": "---\nglobs: x\nThe frontmatter has no end.\n",
    ".kiro/steering/a.md": "---\ninclusion: never\n---\nBe kind.\n",
    ".gemini/commands/a.toml": "prompt = \n",
    "web/.cursor/rules/a.md": "Be kind.\n",
    "web/.windsurf/rules/a.md": "---\ntrigger: [\n---\nBe kind.\n",
    "AGENTS.md": "Be kind.\n".encode("utf-16"),
    ".mcp.json": "{",
}


@pytest.mark.parametrize("path", UNLOADABLE)
def test_the_only_file_is_reported_if_it_cannot_be_loaded(project, path):
    report = project.write({path: UNLOADABLE[path]}).commit().run("check", "--json").json
    assert {(one["code"], one["path"]) for one in report["diagnostics"]} == {("never-loads", path)}


def test_a_branch_from_before_skillc_is_checked_after_a_build_on_another(project):
    project.write({".cursor/rules/go.mdc": "---\nglobs: **/*.go\n---\nRun gofmt.\n"}).commit()
    project.skill("deploy-site", DEPLOY).build()
    project.commit().git("checkout", "HEAD~")
    assert project.run("check").text == "1 skill checked: nothing found\n"


def test_a_broken_link_is_shown_where_and_as_it_was_typed(project):
    rule = "---\nalwaysApply: true\n---\nBe kind.\n\nSee [the API](mdc:src/api.ts).\n"
    [found] = (
        project.write({".cursor/rules/a.mdc": rule}).run("check", "--json").json["diagnostics"]
    )
    assert (found["line"], found["column"]) == (6, 19)
    assert "links to `src/api.ts`" in found["message"]


@pytest.mark.links
def test_a_line_break_in_a_link_is_shown(project):
    (project.write({"AGENTS.md": "Be kind.\n"}).root / "CLAUDE.md").symlink_to("AGENTS.md\n")
    assert "a link to 'AGENTS.md\\n', which does not exist" in project.run("check").text


def test_a_command_whose_name_only_sounds_like_another_is_a_gain(project):
    project.write({".cursor/commands/c++.md": "Run clang-tidy.\n"}).commit()
    project.write({".cursor/commands/c#.md": "Run dotnet format.\n"})
    assert "+ command /c#" in project.run("diff").text


def test_settings_among_a_skills_files_give_no_tool_a_server(project):
    project.write({"skillc.yaml": "targets: [claude]\n"}).skill("deploy-site", DEPLOY).commit()
    servers = '{"mcpServers": {"docs": {"command": "docs-server"}}}'
    project.write({"skill-src/deploy-site/starter/.mcp.json": servers}).build()
    assert "docs-server" not in project.run("diff").text
    assert "docs-server" not in project.run("targets", "claude").text
    assert "docs-server" in project.write({"web/.mcp.json": servers}).run("diff").text


def test_a_server_that_is_switched_off_is_no_fault(project):
    project.write({".codex/config.toml": '[mcp_servers.docs]\ncommand = "d"\nenabled = false\n'})
    assert codes(project.run("check", "--json").json) == []


def test_a_codex_subagent_may_have_its_name_and_description_in_the_settings(project):
    prompt = 'developer_instructions = "Review the diff."\n'
    settings = '[agents.critic]\ndescription = "Reviews."\nconfig_file = "./agents/a.toml"\n'
    files = {".codex/agents/a.toml": prompt, ".codex/agents/b.toml": prompt}
    project.write({".codex/config.toml": settings, **files})
    [found] = project.run("check", "--json").json["diagnostics"]
    assert (found["code"], found["path"]) == ("never-loads", ".codex/agents/b.toml")
    assert "critic in .codex/agents/a.toml" in project.run("targets", "codex").text
    project.run("init", "--import")
    project.build()
    assert project.read(".codex/agents/a.toml") == prompt


def test_a_tool_that_is_sent_to_a_file_neither_lacks_it_nor_has_a_drifted_copy(project):
    pointer = "---\ndescription: Plan.\n---\nRead `.claude/commands/plan.md` and follow it.\n"
    rule = skill_md("Go.", "Read `.cursor/rules/go.mdc` and follow it.", name="go")
    project.write(
        {
            ".claude/commands/plan.md": "---\ndescription: Plan.\n---\nList the steps.\n",
            ".opencode/commands/plan.md": pointer,
            ".cursor/rules/go.mdc": "---\nglobs: **/*.go\n---\nRun gofmt.\n",
            ".claude/skills/go/SKILL.md": rule,
        }
    )
    messages = [one["message"] for one in project.run("check", "--json").json["diagnostics"]]
    said = [one for one in messages if "lacks" in one or "different" in one]
    assert said == ["Cursor lacks what other tools have here: 1 command"]


def test_a_command_that_a_tool_had_already_is_no_gain(project):
    project.write({".cursor/commands/plan.md": "List the steps.\n"}).commit()
    project.run("init", "-t", "codex,cursor")
    project.build()
    assert "Cursor  ! command `plan` twice" in project.run("diff").text


def test_the_links_of_a_drifted_copy_are_checked(project):
    text = "Be brief.\nBe kind.\nBe exact.\n"
    rule = f"---\nalwaysApply: true\n---\n{text}See [b](b.md).\n"
    project.write({".claude/rules/style.md": f"{text}See [a](a.md).\n"})
    report = project.write({".cursor/rules/style.mdc": rule}).run("check", "--json").json
    broken = [one["path"] for one in report["diagnostics"] if one["code"] == "broken-link"]
    assert broken == [".claude/rules/style.md", ".cursor/rules/style.mdc"]


@pytest.mark.links
def test_a_loose_file_and_a_dead_link_in_a_linked_folder_are_reported(project):
    project.write({".agents/skills/loose.md": skill_md(), "CLAUDE.md": "Be kind.\n"})
    (project.root / ".agents/skills/gone").symlink_to("nowhere")
    (project.root / ".claude").mkdir()
    (project.root / ".claude/skills").symlink_to("../.agents/skills")
    report = project.commit().run("check", "--json").json
    assert codes(report, "error") == []
    assert "never-loads" in codes(report)
