"""Each edition of a tool is reached, no file hides another, and an override wins."""

import pytest

from tests.backends.test_placement import placed
from tests.support import codes, outputs, skill_md

WIDE, POINTER = ".github/copilot-instructions.md", ".github/instructions/go.instructions.md"
RULE = "---\npaths: ['**/*.go']\n---\nUse gofmt.\n"
IN_PLACE = {"skillc.yaml": "sources: [.claude/rules]\ntargets: [claude, copilot]\n"}


def caveats(project, tool, at="."):
    seen = project.run("targets", tool, "--json", at=at).json["project"]
    return [(one["effect"], one["message"], one["skills"]) for one in seen["caveats"]]


def test_a_rule_by_glob_reaches_code_review(project):
    assert placed(project, "[claude, copilot]", globs="'*.go'") == [
        ".claude/rules/x.md",
        ".github/instructions/x.instructions.md",
    ]
    assert [effect for effect, _, _ in caveats(project, "copilot")] == ["twice"]


def test_always_on_text_reaches_github_com(project):
    assert placed(project, "[codex, copilot]", activation="always") == [WIDE, "AGENTS.md"]
    assert caveats(project, "copilot") == []


def test_equal_files_are_not_seen_twice(project):
    project.write({"skillc.yaml": "targets: [codex, copilot]"}).skill("x", activation="always")
    assert codes(project.build()) == []
    assert project.read(WIDE) == project.read("AGENTS.md")
    project.write({"AGENTS.md": "Mine.\n" + project.read("AGENTS.md")})
    assert codes(project.build()) == ["seen-twice"]


@pytest.mark.links
def test_a_link_serves_every_edition(project):
    project.write({"AGENTS.md": "Mine.\n", ".github/keep": ""})
    (project.root / WIDE).symlink_to("../AGENTS.md")
    project.write({"skillc.yaml": "targets: [codex, copilot]"}).skill("x", activation="always")
    assert codes(project.build()) == []
    assert project.read(WIDE).count("Do the work.") == 1


def test_no_edition_is_served_by_hiding_a_persons_file(project):
    project.write({"AGENTS.md": "Mine.\n"})
    assert WIDE not in placed(project, "[copilot, zed]", activation="always")
    assert ("lost", "not read on github.com", ["x"]) in caveats(project, "copilot")


@pytest.mark.parametrize("rule", [RULE, "Use gofmt.\n"])
def test_a_rule_in_place_gets_a_pointer(project, rule):
    project.write(IN_PLACE | {".claude/rules/go.md": rule, WIDE: "Mine.\n"}).build()
    assert project.read(POINTER).endswith("Read `.claude/rules/go.md` and follow it.\n")
    assert project.read(WIDE) == "Mine.\n"
    assert not any("code review" in message for _, message, _ in caveats(project, "copilot"))
    assert project.build()["changes"] == []


def test_a_pointer_never_takes_a_persons_path(project):
    project.write(IN_PLACE | {".claude/rules/go.md": RULE, POINTER: "Other words.\n"}).build()
    assert project.read(POINTER) == "Other words.\n"


def test_a_pointer_beside_a_copy_is_no_text_of_its_own(project):
    project.write(
        {"skillc.yaml": "sources: [.cursor/rules]\ntargets: [claude, copilot]\n"}
    ).commit()
    project.write({".cursor/rules/go.mdc": "---\nalwaysApply: true\n---\nUse gofmt.\n"}).build()
    assert caveats(project, "copilot") == [("lost", "not read on github.com", ["go"])]
    assert project.run("diff", "-t", "copilot").out.count("+ always-on `go`") == 1


def test_a_hand_made_copy_needs_no_pointer(project):
    copy = {
        ".github/instructions/golang.instructions.md": "---\napplyTo: '**/*.go'\n---\nUse gofmt.\n"
    }
    project.write(IN_PLACE | {".claude/rules/go.md": RULE} | copy).build()
    assert not project.exists(POINTER)


def test_targets_names_the_editions_that_lack_a_text(project):
    project.write({".claude/rules/go.md": RULE, WIDE: "Mine.\n"}).commit()
    message = "not read in code review, in JetBrains, in the cloud agent"
    assert caveats(project, "copilot") == [("lost", message, ["go"])]


def test_diff_names_the_edition_that_loses_a_text(project):
    project.write({WIDE: "Be brief.\n"}).commit()
    moved = "---\napplyTo: '**'\n---\nBe brief.\n"
    run = project.write({WIDE: None, POINTER: moved}).run("diff", "-t", "copilot", "--exit-code")
    assert f"- always-on `{WIDE}`, on github.com\n" in run.out and run.status == 1
    [change] = project.run("diff", "-t", "copilot", "--json").json["tools"][0]["changes"]
    assert change["editions"] == ["on github.com"]


def imported(project):
    return [one["name"] for one in project.run("import", "--json").json["imported"]]


def test_an_import_may_add_the_rule_by_glob_that_reaches_the_editions(project):
    project.write({"skillc.yaml": "targets: [claude, copilot]", ".claude/rules/go.md": RULE})
    assert imported(project) == ["go"]


@pytest.mark.parametrize(
    "rule",
    [{POINTER: "---\napplyTo: '**'\n---\nUse gofmt.\n"}, {".claude/rules/go.md": "Use gofmt.\n"}],
)
@pytest.mark.parametrize("sources", ["", ", .claude/rules, .github/instructions"])
def test_always_on_text_stays_in_place_unless_it_would_come_once(project, rule, sources):
    config = f"targets: [claude, codex, copilot]\nsources: [skill-src{sources}]\n"
    project.write({"skillc.yaml": config, "AGENTS.md": "Mine.\n"} | rule)
    assert "twice, so that all its editions have it" in project.run("import").text
    assert not project.exists("skill-src/go")
    # The two files are then equal, and count as one.
    assert imported(project.write({"AGENTS.md": None})) == ["go"]


def test_an_always_on_pointer_repeats_no_line_of_its_original(project):
    config = "sources: [.claude/rules, .github/instructions]\ntargets: [claude, copilot]\n"
    project.write({"skillc.yaml": config})
    project.write({".github/instructions/js.instructions.md": "---\napplyTo: '**'\n---\nLint.\n"})
    project.write({".claude/rules/go.md": "Use gofmt.\n"}).build()
    assert "gofmt" not in project.read(POINTER)
    assert "Lint" not in project.read(".claude/rules/js.md")


@pytest.mark.parametrize(
    ("tool", "hider"),
    [("hermes-agent", ".hermes.md"), ("codebuddy", "CODEBUDDY.md"), ("warp", "WARP.md")],
)
def test_a_file_that_hides_agents_md_is_used_only_if_it_exists(project, tool, hider):
    project.write({"AGENTS.md": "Mine.\n"})
    assert placed(project, f"[{tool}]", activation="always") == ["AGENTS.md"]
    assert placed(project.write({hider: "Mine too.\n"}), f"[{tool}]", activation="always") == [
        hider
    ]


@pytest.mark.parametrize("tool", ["hermes-agent", "pi"])
def test_a_new_agents_md_does_not_hide_claude_md(project, tool):
    project.write({"CLAUDE.md": "Mine.\n"})
    assert placed(project, f"[{tool}]", activation="always") == ["CLAUDE.md"]


def test_a_manual_skill_is_a_workflow_in_windsurf(project):
    assert placed(project, "[windsurf]", activation="manual") == [".windsurf/workflows/x.md"]


def test_an_override_is_written_where_it_wins(project):
    project.skill("x").write(
        {
            "skillc.yaml": "targets: [claude, codex, copilot]\npackages: [web]\n",
            "web/skillc.yaml": "targets: [claude, copilot]\n",
            "web/skill-src/x/SKILL.md": skill_md(body="The package's."),
            "web/skill-src/y/SKILL.md": skill_md(),
        }
    ).build()
    assert caveats(project, "copilot", at="web") == []
    assert "web/.agents/skills/y/SKILL.md" not in outputs(project)
