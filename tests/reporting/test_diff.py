import re

import pytest
import yaml

from tests.support import REPOSITORY, Project, codes, skill_md


def changes(project, *args, **options):
    """By tool, for those that see any."""
    run = project.run("diff", "--json", *args, **options)
    assert run.status == 0, run.text
    return {
        tool["name"]: [(one["effect"], one["name"], *one["aspects"]) for one in tool["changes"]]
        for tool in run.json["tools"]
        if tool["changes"]
    }


@pytest.fixture
def plain(project):
    """A repository that has never seen skillc."""
    files = {
        "AGENTS.md": "Run the tests.\n",
        ".claude/skills/review/SKILL.md": skill_md(name="review"),
        ".gemini/commands/oncall/pr-review.toml": 'prompt = "Review it."\n',
        ".github/copilot-instructions.md": "Be brief.\n",
        "src/app.py": "",
    }
    return project.write(files).commit()


@pytest.fixture
def compiled(project):
    config = {"skillc.yaml": "targets: [claude, codex]\n", ".gitignore": ".claude\n.agents\n"}
    return project.write(config).skill("review").commit()


def rework(plain):
    rules = {
        f".claude/rules/r{n}.md": f"---\npaths: ['{n}/**']\n---\nRule {n}.\n" for n in range(4)
    }
    return plain.write(
        {
            **rules,
            ".claude/rules/style.md": "Write plainly. " * 100,
            ".github/copilot-instructions.md": None,
            ".gemini/commands/oncall/pr-review.toml": None,
            ".gemini/commands/oncall-pr-review.toml": 'prompt = "Review it."\n',
        }
    )


@pytest.mark.parametrize("options", [["--format", "text"], ["--format", "markdown"], ["--json"]])
def test_what_it_prints(plain, snapshot, options):
    tools = "gemini" if "--json" in options else "claude,codex,copilot,gemini"
    run = rework(plain).run("diff", "-t", tools, *options)
    assert run.status == 0
    assert re.sub("[0-9a-f]{12,}", "COMMIT", run.text) == snapshot


def test_without_a_project_it_works_from_the_top_and_writes_nothing(plain):
    before = plain.write({"src/AGENTS.md": "Type it all.\n"}).tree()
    assert changes(plain, "-t", "codex", at="src") == {"codex": [("added", "src/AGENTS.md")]}
    assert (plain.tree(), plain.exists(".skillc")) == (before, False)


def test_exit_code(plain):
    assert plain.run("diff", "--exit-code").status == 0
    assert "No change for any tool." in plain.run("diff", "--format", "markdown").out
    assert rework(plain).run("diff").status == 0
    run = plain.run("diff", "--exit-code", "--json")
    assert (run.status, run.json["ok"], run.json["changed"]) == (1, False, True)


def test_both_sides_are_compiled_so_ignored_outputs_count(compiled):
    assert changes(compiled) == {}
    compiled.skill("review", body="Look twice.").skill("deploy", body="Ship it.")
    both = [("added", "deploy"), ("changed", "review", "text")]
    assert changes(compiled) == {"claude": both, "codex": both}
    assert not compiled.exists(".skillc")
    compiled.build()
    assert changes(compiled) == {"claude": both, "codex": both}
    assert changes(compiled.commit()) == {}
    assert changes(compiled, "HEAD~", "-t", "claude") == {"claude": both}


def test_stale_committed_outputs_do_not_count(project):
    project.skill("review").skill("old").build()
    project.write({"skill-src/old/SKILL.md": None}).commit()
    assert changes(project) == {}


def test_what_git_ignores_of_a_persons_never_counts(compiled):
    compiled.skill("style", activation="always")
    compiled.write({".gitignore": ".claude\n.agents\nAGENTS.md\nCLAUDE.local.md\n"}).commit()
    mine = {"AGENTS.md": "Mine.\n", "CLAUDE.local.md": "Mine too.\n"}
    compiled.write({**mine, ".claude/skills/mine/SKILL.md": skill_md(name="mine")})
    assert changes(compiled) == {}
    compiled.build()
    assert changes(compiled) == {}


def test_the_tools_are_those_of_either_side(compiled):
    compiled.write({".kiro/steering/tone.md": "Be kind.\n"}).commit()
    compiled.git("rm", "-r", ".kiro")
    compiled.write({"skillc.yaml": "targets: [gemini]\n"})
    found = changes(compiled)
    assert (found["claude"], found["kiro"][0]) == ([("removed", "review")], ("removed", "tone"))
    names = [tool["name"] for tool in compiled.run("diff", "--json").json["tools"]]
    assert names == ["claude", "codex", "gemini", "kiro"]
    run = compiled.run("diff", "-t", "cluade")
    assert (run.status, "did you mean `claude`?" in run.err) == (2, True)


def test_a_commit_that_does_not_compile_is_read_as_it_lies(project):
    project.write({"skillc.yaml": "targets: [claude]\n"}).skill("review").build()
    project.skill("review", requires="[missing]").commit().skill("review").skill(
        "deploy", body="Ship it."
    )
    assert changes(project, "-t", "claude") == {"claude": [("added", "deploy")]}
    assert codes(project.run("diff", "--json").json, "warning") == ["ref-not-compiled"]
    assert "read as they lie" in project.run("diff").err
    assert "read as they lie" in project.run("diff", "--format", "markdown").out


def test_errors_in_the_working_folder_stop_it(compiled):
    run = compiled.skill("review", requires="[missing]").run("diff")
    assert (run.status, run.out) == (1, "")
    assert "skill-src/review/SKILL.md:3" in run.err


@pytest.mark.parametrize(
    "ref", ["nope", "--output=made", "-h", "HEAD..HEAD", "HEAD:AGENTS.md", "HEAD\nHEAD", "", "@{u}"]
)
def test_an_unknown_ref_is_never_an_option(plain, ref):
    before = plain.tree()
    run = plain.run("diff", "--json", "--", ref)
    assert (run.status, codes(run.json), plain.tree()) == (2, ["no-commit"], before)


@pytest.mark.parametrize("ref", ["main", "v1", ":/change", "@"])
def test_any_name_of_a_commit_will_do(plain, ref):
    plain.git("tag", "-a", "v1", "-m", "one")
    assert changes(plain, ref) == {}


def test_there_must_be_a_commit(project, monkeypatch):
    assert "is in no git repository" in project.run("diff").err
    assert "is in no git repository" in project.skill("review").run("diff").err
    project.git("init")
    run = project.run("diff")
    assert (run.status, "no commit yet" in run.err) == (1, True)
    project.commit()
    monkeypatch.setenv("PATH", "")
    assert "git is not installed" in project.run("diff").err


def test_a_project_in_a_subfolder(plain):
    inner = Project(plain.root / "tools/agent").skill("deploy", body="Ship it.")
    run = inner.run("diff")
    assert (run.status, "`HEAD` has no folder tools/agent" in run.err) == (1, True)
    plain.commit()
    assert changes(inner.skill("lint", body="Lint."), "-t", "claude") == {
        "claude": [("added", "lint")]
    }


def test_a_submodule_is_read_at_its_commit(project, tmp_path):
    Project(tmp_path / "team").write({"review/SKILL.md": skill_md()}).commit()
    project.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "../team", "skill-src/team")
    assert changes(project.commit()) == {}
    project.write({"skill-src/team/review/SKILL.md": skill_md(body="Look twice.")})
    assert changes(project, "-t", "claude") == {"claude": [("changed", "review", "text")]}


@pytest.mark.links
def test_a_link_is_followed_on_both_sides(plain):
    (plain.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert changes(plain.commit()) == {}
    plain.write({"AGENTS.md": "Run all the tests.\n"})
    assert changes(plain, "-t", "claude") == {"claude": [("changed", "CLAUDE.md", "text")]}


def test_an_import_line_counts_for_what_it_brings(plain):
    plain.write({"GEMINI.md": "@AGENTS.md\n"})
    assert changes(plain, "-t", "gemini") == {"gemini": [("added", "AGENTS.md")]}
    assert changes(plain.commit().write({"GEMINI.md": "Run the tests.\n"}), "-t", "gemini") == {}


def test_a_comment_holds_a_strangers_words_only_as_code(plain):
    words = "@team <img src=x> `a` | [b](c) </details> ``` #1"
    text = skill_md(f'"{words}\\n```\\n{words}"', name=f'"{words}"')
    plain.write({".agents/skills/odd/SKILL.md": text})
    comment = plain.run("diff", "-t", "codex", "--format", "markdown").out
    assert comment.count("@team") == 4
    outside = re.sub(r"(?ms)^(`{3,})diff\n.*?^\1$", "", comment)
    assert {line.count("|") for line in outside.splitlines() if "|" in line} == {4}
    outside = re.sub(r"(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", outside)
    assert re.findall(r"@|<img|\]\(|#1|</details>", outside) == ["</details>"]


def test_a_comment_fits_github(plain):
    for folder in (".claude", ".agents", ".kiro"):
        for n in range(300):
            text = skill_md(f"{folder} " + "説明" * 200, name=f"s{n}")
            plain.write({f"{folder}/skills/s{n}/SKILL.md": text})
    comment = plain.run("diff", "--format", "markdown").out
    assert comment.startswith("<!-- skillc-diff -->\n")
    assert 30_000 < len(comment.encode()) < 65_536
    assert comment.count("<details>") == comment.count("</details>") >= 3
    assert "more, which `skillc diff --json` lists" in comment


def test_the_manuals_workflows_put_no_expression_in_a_shell_line():
    page = (REPOSITORY / "docs/monorepos-and-ci.md").read_text("utf-8")
    texts = dict(re.findall(r"```yaml\n# .github/workflows/(\S+)\n(.*?)```", page, re.DOTALL))
    assert texts["agent-files.yml"].count("\n") < 19
    assert 'startswith("<!-- skillc-diff -->")' in texts["agent-diff.yml"]
    for text in texts.values():
        [job] = yaml.safe_load(text)["jobs"].values()
        assert [step for step in job["steps"] if "${{" in step.get("run", "")] == []


def test_adopting_a_repository_in_place_shows_only_gains(plain):
    assert plain.run("init", "-t", "claude,codex").status == 0
    gains = changes(plain, "-t", "claude,codex")
    assert ("added", "review") in gains["codex"]
    assert gains["claude"] == [("added", "oncall-pr-review")]
    assert {effect for found in gains.values() for effect, *_ in found} == {"added"}
    plain.build()
    assert changes(plain, "-t", "claude,codex") == gains
    assert changes(plain.commit()) == {}


@pytest.mark.parametrize("path", ["AGENTS.md", ".agents/skills/a/SKILL.md"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Run `rm -r ../out`.", "Run `rm -r out`."),
        ("Always:\n- test\nNever:\n- push", "Always:\n- push\nNever:\n- test"),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()"),
    ],
)
def test_an_edit_that_keeps_the_words_is_a_change(project, path, old, new):
    def write(body):
        return project.write({path: skill_md(body=body, name="a") if "/" in path else body})

    write(old).commit()
    assert changes(write(old.replace("\n", " \r\n") + "\n\n"), "-t", "codex") == {}
    [(effect, _, aspect)] = changes(write(new), "-t", "codex")["codex"]
    assert (effect, aspect) == ("changed", "text")


def test_a_file_that_grows_pushes_another_over_the_limit(project):
    project.write({"AGENTS.md": "Root.\n", "sub/AGENTS.md": "Type it all.\n"}).commit()
    project.write({"AGENTS.md": "Root.\n" + "A line that takes room.\n" * 1500})
    expected = [("changed", "AGENTS.md", "text"), ("changed", "sub/AGENTS.md", "cut")]
    assert changes(project, "-t", "codex") == {"codex": expected}
    assert "`sub/AGENTS.md` is now cut short" in project.run("diff", "-t", "codex").text


def test_one_tools_settings_for_a_skill_are_no_change_for_another(project):
    text = skill_md(name="a")
    project.write({".agents/skills/a/SKILL.md": text}).commit()
    project.write({".agents/skills/a/agents/openai.yaml": "interface: {display_name: A}\n"})
    assert changes(project, "-t", "codex,gemini") == {"codex": [("changed", "a", "files")]}
    assert changes(project, "-t", "gemini") == {}


def test_a_list_in_another_spelling_is_no_change(project):
    def allow(tools):
        text = f"---\nname: a\ndescription: Do it.\nallowed-tools: {tools}\n---\nGo.\n"
        return project.write({".claude/skills/a/SKILL.md": text})

    allow("Read, Grep").commit()
    assert changes(allow("Read Grep"), "-t", "claude") == {}
    assert changes(allow("Read Bash"), "-t", "claude") == {"claude": [("changed", "a", "keys")]}


@pytest.mark.parametrize("locale", ["en", "zh"])
def test_a_pointer_to_what_a_tool_has_is_no_gain(project, locale):
    project.write({".cursor/rules/style.mdc": "---\nglobs: '*.go'\n---\nUse gofmt.\n"}).commit()
    config = f"targets: [cursor, codex]\nsources: [.cursor/rules]\nlocale: {locale}\nindex: false\n"
    project.write({"skillc.yaml": config}).build()
    assert "`.cursor/rules/style.mdc`" in project.read(".agents/skills/style/SKILL.md")
    assert changes(project, "-t", "cursor,codex") == {"codex": [("added", "style")]}


def test_a_pointer_under_another_name_is_a_new_command(plain):
    pointer = "Read `.claude/skills/review/SKILL.md` and follow it.\n"
    plain.write({".claude/commands/r.md": pointer})
    assert changes(plain, "-t", "claude") == {"claude": [("added", "r")]}


@pytest.mark.parametrize(("first", "second"), [("", "sub/"), ("sub/", "")])
def test_a_text_comes_twice_from_a_folder_above_or_below(project, first, second):
    project.write({f"{first}AGENTS.md": "Type it all.\n"}).commit()
    project.write({f"{second}AGENTS.md": "Type it all.\n"})
    assert changes(project, "-t", "codex") == {"codex": [("twice", f"{second}AGENTS.md")]}
    project.write({f"{first}AGENTS.md": None})
    assert [one[0] for one in changes(project, "-t", "codex")["codex"]] == ["added", "removed"]
