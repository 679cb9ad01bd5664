import os
import sys

import pytest
import yaml

from skillc.frontends.native_dialects import imports
from tests.support import Project, codes, skill_md

MDC = "---\ndescription: Style for Go.\nglobs: **/*.go\nalwaysApply: false\n---\nUse gofmt.\n"
CLAUDE_RULE = "---\npaths: ['**/*.go']\n---\n\nUse gofmt.\n"


def imported(project, *args):
    """After an import, a build needs no `--force`, and leaves nothing to do."""
    run = project.run("import", "--json", *args)
    assert run.status == 0, run.text
    project.build()
    assert project.build()["changes"] == []
    assert not [one for one in project.run("import", "--json").json["imported"] if one["new"]]
    return run.json


def holders(project, text):
    files = project.tree().items()
    return sorted(p for p, data in files if isinstance(data, bytes) and text.encode() in data)


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


def config(project):
    return yaml.safe_load(project.read("skillc.yaml"))


def test_a_repository_with_no_project_yet(project, snapshot):
    originals = {
        ".cursor/rules/Go_Style.mdc": MDC,
        ".cursor/rules/notes.md": "Cursor never reads this.\n",
        ".cursorrules": "# Basics\n\nBe brief.\n",
        ".claude/commands/git-commit.md": "---\nargument-hint: [text]\n---\nCommit $ARGUMENTS.\n",
        ".claude/skills/review/SKILL.md": skill_md(),
        "CLAUDE.md": "Ours.\n",
    }
    before = project.write(originals).tree()
    assert project.run("import", "--dry-run").text == snapshot
    assert (project.tree(), project.exists(".skillc")) == (before, False)
    report = imported(project)
    assert {
        path: project.read(f"skill-src/{path}") for path in project.tree("skill-src")
    } == snapshot
    assert sorted(map(project.read, report["backups"])) == sorted(
        originals[p] for p in report["owned"]
    )
    assert holders(project, "Use gofmt.") == snapshot
    assert not project.exists(".cursorrules")
    assert project.read("CLAUDE.md").startswith("Ours.\n")
    assert project.read(".cursor/rules/notes.md") == originals[".cursor/rules/notes.md"]


@pytest.mark.parametrize("path", sorted(imports().places.keys() - {".windsurf/workflows"}))
def test_every_place_is_read_and_its_tool_keeps_the_text(project, path):
    place, text = imports().places[path], "The text."
    headers = {"antigravity": "trigger: always_on", "copilot": "applyTo: '**'"}
    if place.skills:
        path, text = f"{path}/a/SKILL.md", skill_md(body=text)
    elif place.endings == (".toml",):
        path, text = f"{path}/a.toml", f'prompt = "{text}"'
    elif not place.name or path == ".clinerules":
        path = f"{path}/a{place.endings[0]}"
    if place.dialect in headers:
        text = f"---\n{headers[place.dialect]}\n---\n{text}"
    report = imported(project.write({path: text, "skillc.yaml": "targets: [codex]"}), path)
    assert (report["owned"], report["diagnostics"]) == ([path], [])
    assert place.tool in ("", *config(project)["targets"])


def test_a_tool_is_added_to_the_targets_with_the_rest_kept(project):
    project.write({"skillc.yaml": "# Ours\ntargets:\n  - claude  # first\nenable: [a]\n"}).skill(
        "a"
    )
    imported(project.write({".trae/rules/go.md": MDC}))
    assert project.read("skillc.yaml").startswith("# Ours\ntargets:\n  - claude  # first\n")
    assert config(project) == {"targets": ["claude", "trae"], "enable": ["a", "go"]}
    assert "Use gofmt." in project.read(".trae/rules/go.md")


@pytest.mark.parametrize(
    "saved", [str.encode, lambda t: t.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_identical_copies_become_one_source(project, saved):
    copies = {".cursor/rules/go.mdc": saved(MDC), ".claude/rules/golang.md": CLAUDE_RULE}
    copies |= {f"{f}/skills/a/SKILL.md": saved(skill_md()) for f in (".agents", ".claude")}
    report = imported(project.write(copies))
    assert {one["name"]: len(one["from"]) for one in report["imported"]} == {"a": 2, "go": 2}
    assert not project.exists(".claude/rules/golang.md")


def test_a_copy_that_only_adds_keys_is_the_one_kept(project):
    project.write({".agents/skills/a/SKILL.md": skill_md()})
    imported(project.write({".claude/skills/a/SKILL.md": skill_md(license="MIT")}))
    assert "license: MIT" in project.read("skill-src/a/SKILL.md")


@pytest.mark.parametrize(
    ("kept", "other", "text"),
    [
        (".cursor/rules/go.mdc", ".claude/rules/go.md", MDC),
        (".agents/skills/go/SKILL.md", ".claude/skills/go/SKILL.md", skill_md(body="Use gofmt.")),
    ],
)
def test_each_tool_keeps_its_version_of_a_differing_copy(project, kept, other, text):
    theirs = text.replace("gofmt", "gofumpt").replace("globs", "paths")
    report = imported(project.write({kept: text, other: theirs}))
    assert set(codes(report)) == {"differing-copy"}
    assert (report["owned"], project.read(other)) == ([kept], theirs)
    assert "Use gofmt." in project.read(kept)


@pytest.mark.posix_names
def test_things_that_only_share_a_name_get_names_of_their_own(project):
    project.write({".cursor/rules/go.mdc": MDC, ".claude/commands/go.md": "Start."})
    project.write({".cursor/rules/代码.mdc": MDC + "1", ".cursor/rules/con.mdc": MDC + "2"})
    names = sorted(one["name"] for one in imported(project)["imported"])
    assert names == ["con-rule", "dai-ma-e6f0", "go", "go-rule"]
    assert "name: 代码" in project.read("skill-src/代码/SKILL.md").replace('"', "")


def test_a_skill_folder_arrives_whole_but_for_secrets(project):
    folder = ".claude/skills/a"
    project.write(
        {
            f"{folder}/SKILL.md": "See [docs](../../../docs/a.md) and [b](../b/SKILL.md).\n",
            ".claude/skills/b/SKILL.md": skill_md(),
            f"{folder}/run.sh": b"#!/bin/sh\r\n\xff",
            f"{folder}/.env": "KEY=secret",
            f"{folder}/.gitignore": "*.log",
            f"{folder}/a.log": "secret",
            "docs/a.md": "Docs.",
        }
    )
    (project.root / folder / "run.sh").chmod(0o755)
    assert codes(imported(project)) == ["left-out", "left-out"]
    assert holders(project, "secret") == [f"{folder}/.env", f"{folder}/a.log"]
    assert project.tree("skill-src/a")["run.sh"] == b"#!/bin/sh\r\n\xff"
    assert os.access(project.root / "skill-src/a/run.sh", os.X_OK)
    assert "description: " in project.read("skill-src/a/SKILL.md")
    assert "[docs](../../../docs/a.md) and [b](../b/SKILL.md)" in project.read(f"{folder}/SKILL.md")


def test_links_between_rules_follow_them(project):
    rule = "---\napplyTo: '*.go'\n---\nSee [b](b.instructions.md)."
    project.write({f".github/instructions/{n}.instructions.md": rule + n for n in "ab"})
    imported(project)
    assert "[b](../b/SKILL.md)" in project.read("skill-src/a/SKILL.md")
    assert codes(project.build(), "warning") == []


@pytest.mark.links
@pytest.mark.parametrize(
    ("path", "target", "real"),
    [
        (".claude/skills/a", "../../.agents/skills/a", ".agents/skills/a"),
        (".claude/skills", "../ours", "ours/a"),
        (".claude/skills/a", "../../ours/a", "ours/a"),
    ],
)
def test_a_linked_skill_stays_unless_it_is_named(project, path, target, real):
    link(project.write({f"{real}/SKILL.md": skill_md()}), path, target)
    before = project.tree()
    assert set(codes(project.run("import", "--json").json)) == {"would-change"}
    assert project.tree() == before
    assert imported(project, path)["removed"] == [path]
    folders = (".agents/skills", ".claude/skills", "skill-src")
    assert holders(project, "Do the work.") == [f"{folder}/a/SKILL.md" for folder in folders]


def test_a_link_between_two_tools_folders_stays(project):
    project.write({".agents/skills/a/SKILL.md": skill_md()})
    link(project, ".claude/skills", "../.agents/skills")
    assert imported(project)["removed"] == []
    assert "Generated by skillc" in project.read(".claude/skills/a/SKILL.md")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_no_record_can_hold_is_left_alone(project):
    project.write({f".claude/rules/{name}.md": "Text." for name in ("a\tb\nc", "caf\udce9")})
    report = project.run("import", "--json").json
    assert (codes(report), report["owned"]) == (["bad-file-name"] * 2, [])


@pytest.mark.links
def test_links_reach_no_secret_and_nothing_outside(project, tmp_path):
    (tmp_path / "outside.md").write_text("secret")
    project.write({".env": "secret", ".claude/skills/a/SKILL.md": skill_md(), "AGENTS.md": "Ours."})
    (project.root / ".claude/rules").mkdir()
    links = {
        ".claude/rules/out.md": tmp_path / "outside.md",
        ".claude/rules/env.md": "../../.env",
        ".claude/skills/a/out.md": tmp_path / "outside.md",
        ".cursorrules": "AGENTS.md",
    }
    for link, target in links.items():
        (project.root / link).symlink_to(target)
    before = project.tree()
    report = project.run("import", "--json").json
    assert sorted(codes(report)) == ["left-out", "not-carried", "unsafe-path", "unsafe-path"]
    assert project.tree() == before


def test_files_from_outside_are_copied_and_never_owned(project, tmp_path):
    other = Project(tmp_path / "other")
    other.write(
        {"rules/go.mdc": MDC, "rules/LICENSE": "", "repo/.claude/commands/ship.md": "Ship."}
    )
    before = other.write({"one/SKILL.md": skill_md(), "tips.md": "Be kind."}).tree()
    given = ["../other/rules", other.root / "repo", "../other/one/SKILL.md", "../other/tips.md"]
    report = imported(project, *given)
    found = {one["name"]: one["activation"] for one in report["imported"]}
    assert found == {"go": "files", "ship": "manual", "one": "auto", "tips": "auto"}
    assert (report["owned"], other.tree()) == ([], before)
    assert not any(one["new"] for one in imported(project, *given)["imported"])


def test_a_given_path_limits_the_import(project):
    project.write(
        {".cursor/rules/go.mdc": MDC, ".claude/commands/a.md": "A.", "AGENTS.md": "Ours."}
    )
    assert project.run("import", ".cursor", "--json").json["owned"] == [".cursor/rules/go.mdc"]
    for path, code in {"AGENTS.md": "not-carried", "missing.mdc": "unreadable"}.items():
        run = project.run("import", path, "--json")
        assert (run.status, codes(run.json)) == (1, [code])


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({".claude/rules/a.md": "caf\xe9".encode("latin-1")}, "not-utf8"),
        ({".claude/rules/a.md": "---\npaths: x\n"}, "yaml-syntax"),
        ({".claude/rules/mine.local.md": "Mine."}, "not-carried"),
        ({".continue/rules/a.yaml": "rules: [a]"}, "not-carried"),
        ({".gemini/commands/a.toml": 'prompt = "!{ls {{args}}}"'}, "would-change"),
        ({".kiro/steering/deep/a.md": "Text."}, "ignored-by-tool"),
        ({".claude/skills/a/SKILL.md": skill_md(requires="absent")}, "unknown-skill"),
        ({".cursorrules": "Be brief.\n", "AGENTS.md": "# Us\n\nBe brief.\n"}, "text-twice"),
        ({".cursor/rules/go.mdc": MDC, "skillc.yaml": "disable: [g*]"}, "not-carried"),
    ],
)
def test_what_cannot_be_carried_is_left_alone(project, files, code):
    before = project.write(files).tree()
    run = project.run("import", "--json")
    assert (run.status, codes(run.json), project.tree()) == (0, [code], before)


def test_an_original_that_is_edited_after_the_import_is_not_lost(project):
    project.write({".cursorrules": "Be brief.\n"}).run("import")
    assert project.write({".cursorrules": "Be very brief.\n"}).refused() == ["edited-output"]
    assert codes(project.run("import", ".cursorrules", "--json").json) == ["edit-not-carried"]


def test_a_package_gets_its_own_rules(project):
    project.write({"skillc.yaml": "packages: [apps/*]\n", ".cursor/rules/go.mdc": MDC})
    project.write({f"{f}/.cursor/rules/go.mdc": MDC + "More." for f in ("apps/web", "other")})
    sources = [one["source"] for one in imported(project)["imported"]]
    assert sources == ["skill-src/go/SKILL.md", "apps/web/skill-src/go-rule/SKILL.md"]
    assert codes(project.run("import", "other", "--json").json) == ["not-carried"]


def test_a_ruler_tree_with_its_outputs(project):
    parts = {".ruler/AGENTS.md": "Be brief.\n", ".ruler/tests.md": "Write tests.\n"}
    joined = "".join(f"\n\n<!-- Source: {path} -->\n\n{text}" for path, text in parts.items())
    project.write(parts | {".ruler/ruler.toml": 'default_agents = ["claude", "kilocode"]'})
    project.write({"AGENTS.md": f"<!-- Generated by Ruler -->\n{joined}", ".clinerules": joined})
    report = imported(project.write({"CLAUDE.md": joined, ".ruler/agents/a.md": "A subagent."}))
    assert [one["name"] for one in report["imported"]] == ["agents", "tests"]
    assert not any(map(project.exists, ("CLAUDE.md", ".ruler/tests.md")))
    assert holders(project, "Source: .ruler") == []
    assert project.read("AGENTS.md").count("Write tests.") == 1
    assert {"kilo", "cline"} < set(config(project)["targets"])


def test_a_rulesync_tree_with_its_outputs(project):
    skill = "---\nname: a\ndescription: Use it.\n{}\n---\nDo it.\n"
    project.write(
        {
            "rulesync.jsonc": '{\n  // ours\n  "targets": ["claudecode", "roo"],\n}',
            ".rulesync/rules/go.md": "---\ntargets: ['*']\nglobs: ['**/*.go']\n---\nUse gofmt.\n",
            ".rulesync/commands/ship.md": "---\ntargets: [claudecode, other]\n---\nShip.\n",
            ".rulesync/skills/a/SKILL.md": skill.format(
                "targets: ['*']\nclaudecode: {model: opus}"
            ),
            ".claude/skills/a/SKILL.md": skill.format("model: opus"),
            ".claude/rules/go.md": CLAUDE_RULE,
            ".opencode/memories/go.md": "Use gofmt.\n",
            ".opencode/memories/mine.md": "A person's notes.\n",
        }
    )
    assert imported(project)["diagnostics"] == []
    assert list(project.tree(".opencode/memories")) == ["mine.md"]
    assert not project.exists(".rulesync")
    assert "model: opus" in project.read(".claude/skills/a/SKILL.md")
    assert "targets: [claude]" in project.read("skill-src/ship/SKILL.md")
    assert "roo" in config(project)["targets"]


def test_a_skills_folder_with_its_manifest(project):
    manifest = """\
version: 1
targets: [claude, trae]
skills:
  - {name: a, variables: {tool: uv}}
  - {name: old, enabled: false}
combinations: [{name: both, skills: [a, lone]}]
"""
    project.write(
        {
            ".skills/skills.yaml": manifest,
            ".skills/team/a/skill.yaml": "description: Use it.\nvariables: {tool: pip}\n"
            "include: ../../part.md\n",
            ".skills/part.md": "Run {{ tool }}.",
            ".skills/old/SKILL.md": skill_md(),
            ".skills/lone.yaml": "description: Use it.",
        }
    )
    assert imported(project)["diagnostics"] == []
    assert sorted(os.listdir(project.root / ".trae/skills")) == ["a", "both", "lone"]
    assert "Run uv." in project.read(".trae/skills/a/SKILL.md")
    assert not project.exists(".skills/skills.yaml")


@pytest.mark.parametrize(
    "text", ["registry: somewhere", "locale: [a]", "workflows: {w: {steps: x}}"]
)
def test_a_manifest_that_cannot_be_carried_stays(project, text):
    project.write({".skills/skills.yaml": text, ".skills/a/SKILL.md": skill_md()})
    assert len(imported(project)["diagnostics"]) == 1
    assert project.read(".skills/skills.yaml") == text
    assert project.exists("skill-src/a/SKILL.md")
