"""`enable`, `disable` and `use`, shared and personal."""

import random

import pytest

from skillc.engine.request import Request
from skillc.engine.watch import Watcher
from tests.support import codes, skill_md

ALL = {"api-a", "api-b", "base", "web"}
PROFILES = "profiles:\n  backend: {enable: ['tag:api']}\n  lean: {disable: [web]}\n"
HOOK = "hooks:\n  fmt: {event: session_start, run: echo hi}\n"


@pytest.fixture
def library(project):
    project.skill("api-a", tags="api", requires="base").skill("api-b", tags="api")
    return configured(project.skill("base").skill("web"))


def configured(project, text=""):
    return project.write({"skillc.yaml": f"targets: [claude, codex]\n{text}"})


def done(project, *args, at="."):
    run = project.run(*args, "--json", at=at)
    assert run.status == 0, run.text
    return run.json


def refused(project, *args):
    before, run = project.tree(), project.run(*args, "--json")
    assert (run.status, project.tree()) == (1, before)
    return codes(run.json, "error")


def built(project, folder=".claude"):
    project.build()
    return {path.split("/")[0] for path in project.tree(f"{folder}/skills")}


def test_one_skill_is_enabled_out_of_a_glob_and_comments_stay(library):
    configured(library, "# why\ndisable:\n  - api-*  # too many\n")
    assert done(library, "enable", "api-b")["enabled"] == {"api-b": ["claude", "codex"]}
    assert built(library) == ALL - {"api-a"}
    done(library, "disable", "api-b")
    assert library.read("skillc.yaml").endswith("# why\ndisable:\n  - api-*  # too many\n")


def test_without_a_configuration(library):
    library.write({"skillc.yaml": None})
    assert done(library, "enable", "web")["updated"] == []
    assert done(library, "disable", "web", "--dry-run")["updated"] == ["skillc.yaml"]
    assert not library.exists("skillc.yaml")
    done(library, "disable", "tag:api")
    assert built(library) == {"base", "web"}
    done(library, "enable", "tag:api")
    assert built(library) == ALL


def test_refusals_change_nothing(library):
    library.skill("own", targets="claude")
    assert refused(library, "disable", "base") == ["disabled-skill"]
    assert refused(library, "disable", "base", "-t", "codex", "--local") == ["disabled-skill"]
    assert refused(library, "disable", "web", "wbe") == ["unknown-skill"]
    assert refused(library, "disable", "web", "-t", "cursor") == ["unknown-target"]
    assert refused(library, "enable", "own", "-t", "codex") == ["not-enabled"]
    assert refused(library, "use", "backend") == ["unknown-profile"]


def test_a_requirement_goes_only_to_the_tools_that_need_it(library):
    configured(library, "enable: [web]\n")
    done(library, "enable", "api-a", "-t", "codex")
    assert built(library, ".agents") == {"web", "api-a", "base"}
    assert built(library) == {"web"}
    why = done(library, "show", "api-a")["skill"]["why"]
    assert why == "`enable` has `api-a`; not for claude: `per_tool.claude.disable` has `api-a`"


@pytest.mark.parametrize("seed", range(4))
def test_each_command_leaves_what_was_asked_and_no_more(library, seed):
    starts = ["", "enable: [web]\n", f"{PROFILES}profile: lean\ndisable: ['api-*']\n"]
    starts.append(f"{PROFILES}profile: backend\nper_tool: {{codex: {{enable: ['*-b']}}}}\n")
    configured(library, starts[seed])
    patterns = {"web": {"web"}, "api-a": {"api-a"}, "tag:api": {"api-a", "api-b"}}
    patterns |= {"*b": {"api-b", "web"}, "*": ALL}
    dice = random.Random(seed)

    def state():
        return {(s["id"], tool) for s in done(library, "list")["skills"] for tool in s["tools"]}

    before = state()
    for step in range(16):
        verb, pattern = dice.choice(["enable", "disable"]), dice.choice(list(patterns))
        tool = dice.choice(["", "claude", "codex"])
        options = ["-t", tool] * bool(tool) + ["--local"] * (step > 7)
        done(library, verb, pattern, *options)
        tools = [tool] if tool else ["claude", "codex"]
        asked, after = {(name, one) for name in patterns[pattern] for one in tools}, state()
        assert asked <= after if verb == "enable" else asked.isdisjoint(after)
        assert (before ^ after) <= asked | {("base", one) for one in tools}
        before = after


def test_profiles(library):
    configured(library, PROFILES)
    before = library.read("skillc.yaml")
    assert list(done(library, "use", "backend")["disabled"]) == ["web"]
    assert built(library) == ALL - {"web"}
    assert [one["in_use"] for one in done(library, "use")["profiles"]] == [True, False]
    assert done(library, "list")["profile"] == "backend"
    done(library, "use", "none", "--local")
    assert built(library) == ALL
    done(library, "use", "none")
    assert library.read("skillc.yaml") == before


def test_a_profile_that_is_gone_can_be_left(library):
    library.write({"skillc.local.yaml": "profile: gone\n"})
    assert library.refused() == ["unknown-profile"]
    assert "skillc use none --local" in library.run("build").text
    done(library, "use", "none", "--local")
    assert built(library) == ALL


def test_a_hook_for_one_tool(library):
    configured(library, HOOK)
    done(library, "disable", "hook:fmt", "-t", "claude")
    library.build()
    assert not library.exists(".claude/settings.json")
    assert library.exists(".codex/hooks.json")


def test_tools_that_still_see_a_skill_are_told(library):
    sources = "sources: [skill-src, .claude/skills]\n"
    library.write({"skillc.yaml": f"targets: [claude, codex, cursor]\n{sources}"})
    library.write({".claude/skills/mine/SKILL.md": skill_md(name="mine")})
    [shared] = done(library, "disable", "web", "-t", "cursor")["diagnostics"]
    assert "cursor still sees `web`" in shared["message"]
    [in_place] = done(library, "disable", "mine", "-t", "claude")["diagnostics"]
    assert "claude still has `mine`" in in_place["message"]
    assert "mine" in built(library, ".agents")


def test_packages(library):
    configured(library, "packages: [app]\ndisable: ['de*']\n")
    library.write({"app/skill-src/deploy/SKILL.md": skill_md()})
    assert done(library, "enable", "app/deploy")["updated"] == ["app/skillc.yaml"]
    done(library, "disable", "web", "-t", "codex")
    assert list(done(library, "disable", "api-b", at="app")["disabled"]) == ["app/api-b"]
    assert built(library, "app/.claude") == built(library, "app/.agents") == {"deploy"}
    assert built(library, ".agents") == ALL - {"web"}


def test_rename_follows_into_every_list(library):
    configured(library, f"{PROFILES}per_tool: {{codex: {{disable: ['*', '!web']}}}}\n")
    library.write({"skillc.yaml": library.read("skillc.yaml") + "listing: {keep: [web]}\n"})
    library.write({"skillc.local.yaml": "disable: [web]\n"})
    done(library, "rename", "web", "site")
    assert library.read("skillc.yaml").count("site") == 3
    assert library.read("skillc.local.yaml") == "disable: [site]\n"


@pytest.mark.parametrize("ignored", ["", ".claude/", ".agents/", ".claude/\n.agents/"])
def test_a_personal_choice_changes_no_tracked_byte(library, ignored):
    configured(library, f"disable: [api-b]\n{HOOK}").write({".gitignore": ignored})
    library.commit().build()
    before = library.commit().tree()
    done(library, "disable", "web", "--local")
    told = done(library, "enable", "api-b", "--local")
    assert codes(told) == ([] if "\n" in ignored else ["shared-output"])
    for folder in (".claude", ".agents"):
        assert built(library, folder) == ALL - {"web" if folder in ignored else "api-b"}
    done(library, "disable", "hook:*", "--local")
    for options in (["-t", "codex"], ["-t", "claude"], [], ["--check"]):
        library.build(*options)
        assert library.git("status", "--porcelain").stdout == b""
    library.write({"skillc.local.yaml": None}).build()
    assert library.tree() == before


def test_a_personal_choice_says_where_it_does_nothing(library):
    library.commit().build()
    said = library.commit().run("disable", "web", "--local").text
    assert "change nothing here" in said
    assert "web (only in ignored outputs" in said
    library.git("rm", "-r", "--cached", ".claude")
    library.write({".gitignore": ".claude/"})
    [told] = done(library, "disable", "api-b", "--local")["diagnostics"]
    assert told["notes"] == [
        "as everyone has it: .agents/skills, .agents/skills-index.md",
        "as you chose: .claude/skills",
    ]


def test_a_personal_choice_leaves_no_dead_link(library):
    rule = skill_md(name="rule", activation="always") + "See [this](notes.md).\n"
    library.write({"skill-src/rule/SKILL.md": rule, "skill-src/rule/notes.md": "Notes.\n"})
    library.write({"skillc.yaml": "targets: [claude]\ndisable: [rule]\n", ".gitignore": ".claude/"})
    library.commit().build()
    before = library.tree(".claude")
    [told] = done(library, "enable", "rule", "--local")["diagnostics"]
    assert "would link to .agents/skill-files/rule/notes.md" in told["notes"][-1]
    library.build()
    assert library.tree(".claude") == before


def test_eject_undoes_no_personal_choice(library):
    done(library.write({".gitignore": ".claude/"}).commit(), "disable", "web", "--local")
    library.build()
    assert refused(library, "eject") == ["eject-changes-view"]
    done(library, "enable", "web", "--local")
    assert "skillc.local.yaml" in done(library, "eject")["removed"]


def test_import_adds_to_the_profile_in_use(library):
    configured(library, f"{PROFILES}profile: backend\n")
    library.write({".claude/skills/mine/SKILL.md": skill_md(name="mine")})
    library.write({".mcp.json": '{"mcpServers": {"db": {"command": "db"}}}'})
    done(library, "import")
    assert "mine" in built(library, ".agents")
    assert "db" in library.read(".mcp.json")


def test_a_personal_choice_applies_to_the_user(library, home):
    done(library.commit(), "disable", "web", "--local")
    library.build("--user")
    assert {path.name for path in (home.root / ".claude/skills").iterdir()} == ALL - {"web"}


def test_a_tracked_personal_file_is_refused_and_decides_no_check(library):
    library.build()
    library.write({"skillc.local.yaml": "disable: [web]\n"}).commit()
    assert library.refused() == ["tracked-personal-file"]
    assert refused(library, "enable", "web", "--local") == ["tracked-personal-file"]
    library.build("--check")


def test_an_error_that_only_personal_choices_cause_says_so(library):
    library.write({"skillc.local.yaml": "disable: [base]\n"})
    [found] = library.run("build", "--json").json["diagnostics"]
    assert found["code"] == "disabled-skill"
    assert "skillc.local.yaml" in found["notes"][-1]


def test_watching_notices_the_personal_file(library):
    watcher = Watcher(str(library.root), Request())
    watcher.build()
    for text, exists in (("disable: [web]\n", False), (None, True)):
        library.write({"skillc.local.yaml": text})
        assert watcher.has_other_changes()
        watcher.build()
        assert library.exists(".claude/skills/web/SKILL.md") == exists
        assert ("web" in library.read(".agents/skills-index.md")) == exists


@pytest.mark.parametrize(
    ("lists", "names"),
    [
        ("enable: ['api-*']", {"api-a", "api-b", "base"}),
        ("enable: ['api*']", {"api", "api-a", "api-b", "base"}),
        ("disable: ['api-?']", {"api", "base", "web"}),
    ],
)
def test_a_glob_is_not_taken_for_the_name_that_its_letters_spell(library, lists, names):
    assert built(configured(library.skill("api"), lists)) == names
