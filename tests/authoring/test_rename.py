import os
import stat
import subprocess
import sys

import pytest

from skillc.authoring.moving import renamed_file
from tests.support import REPOSITORY, Project, codes, skill_md


def rename(project, old="old", new="new", *flags):
    run = project.run("rename", old, new, "--json", *flags)
    assert run.status == 0, run.text
    return run.json


def refused(project, old="old", new="new"):
    """The one error. Nothing may change."""
    before = project.tree()
    run = project.run("rename", old, new, "--json")
    assert (run.status, project.tree()) == (1, before), run.text
    (found,) = run.json["diagnostics"]
    return found


def check_renames(project, files, old="old", name="old"):
    """In `files`, `NAME` stands where the name must change. No other byte may."""

    def filled(name):
        return {p.replace("NAME", name): t.replace("NAME", name) for p, t in files.items()}

    project.write(filled(name))
    report = rename(project, old, "brand-new")
    expected = filled("brand-new")
    assert {path: data.decode() for path, data in project.tree().items()} == expected
    assert codes(project.build(), "error") == []
    return report


def link(project, path, target):
    (project.root / path).parent.mkdir(parents=True, exist_ok=True)
    (project.root / path).symlink_to(target)


DSL = """\
# The old way.
skill NAME 1.2.0 {
  description "Use for old things."  // old
  output version: string required
}

skill announce {
  description "Draft it."
  requires "NAME" >=1.0,<2, other
  after NAME
  input title: string required
}
skill other { description "Use otherwise."; conflicts lone, NAME; priority 2; after NAME }
skill lone { description "Use alone." }

workflow release "Cut a release." {
  NAME -> announce { title "old {{ NAME.version }} and {{NAME.version}}" }
}

combination both { NAME ^1.2, announce }
"""
CONFIG = """\
targets: [claude, codex]  # old
enable: [NAME, user, "b*", flow]
variables:
  mood: old
  'NAME':
    tone: old  # keep
combinations:
  both: {skills: "user, NAME >=1"}
workflows:
  - name: flow
    steps:
      - NAME
      - skill: user
        with:
          items:
            - old
            - "{{ NAME.version }}"
"""


def test_one_skill_of_several_in_the_dsl(project):
    check_renames(project, {"skill-src/all.skl": DSL})


def test_the_configuration_and_yaml(project):
    own = "name: NAME # old\ndescription: Use it.\nversion: 1\nvariables: {tone: a, mood: b}\n"
    user = "description: Use it too.\nrequires:\n  - &old NAME >=1\ninputs: {items: array}\n"
    files = {
        "skillc.yaml": CONFIG,
        "skill-src/NAME.yml": own + "outputs: {version: string}\n",
        "skill-src/user/skill.yaml": user + "instructions: See [it](../NAME.yml).\n",
    }
    check_renames(project, files)


@pytest.mark.parametrize(
    "files",
    [
        {"skill-src/NAME/SKILL.md": skill_md()},
        {"skill-src/NAME/SKILL.md": skill_md(name='"NAME"')},
        {"skill-src/NAME/SKILL.md": skill_md(name="NAME"), "skill-src/NAME/skill.yaml": "id: NAME"},
        {"skill-src/NAME/skill.json": '{"id": "NAME", "name": "old", "description": "Use it."}'},
        {"skill-src/NAME/skill.skl": 'skill NAME { description "Use it." }\n'},
        {"skill-src/deep/NAME.skl": 'skill NAME { description "Use it." }\n'},
        {"skill-src/NAME/SKILL.md": skill_md(), "skill-src/NAME/inner/SKILL.md": skill_md()},
        {"skill-src/NAME/SKILL.md": skill_md(), "skillc.yaml": "disable: NAME\n"},
        {"own/NAME/SKILL.md": skill_md(), "skillc.yaml": "sources: [own/NAME]\n"},
        {"skill-src/a/SKILL.md": skill_md(), "skillc.yaml": "combinations:\n  NAME: {skills: a}\n"},
        {
            "skill-src/a/SKILL.md": skill_md(),
            "skillc.yaml": "workflows: [{name: NAME, steps: [a]}]\nenable: [NAME]\n",
        },
    ],
)
def test_each_way_to_declare_it(project, files):
    check_renames(project, files)


def test_the_authors_spelling_and_a_folder_of_another_name(project):
    project.write({"skill-src/x/SKILL.md": skill_md(name="Team.Old_fix")})
    project.skill("a", requires="[Team.Old_fix]", after="team-old-fix")
    rename(project, "Team.Old_fix")
    assert project.read("skill-src/new/SKILL.md") == skill_md(name="new")
    assert project.read("skill-src/a/SKILL.md") == skill_md(requires="[new]", after="new")


def test_line_endings_and_a_byte_order_mark_stay(project):
    text = "\ufeff---\r\ndescription: Usé it.\nrequires: [NAME]\r\n---\r\n\nRun /NAME.\r\nEnd"
    check_renames(project, {"skill-src/NAME/SKILL.md": skill_md(), "skill-src/a/SKILL.md": text})


MENTIONS = """\
Run /NAME, `/NAME now`, (/NAME) or **/NAME**, and "$NAME". Then /NAME.
Not src/old, /old/x, /old-thing, /old.md, /old:sub, ~/old, ./old, </old>, **/old or $older.
Not https://example.com/old, [a route](/old), GET /old, ${DIR}/old or the old/new pair.
[It](../NAME/SKILL.md#top), [the folder](./../NAME/ "old"), [a part](<../NAME/a b.md>).
`.claude/skills/NAME/run.sh`, @skill-src/NAME/SKILL.md, ./.agents/skills/NAME.
"$CLAUDE_PROJECT_DIR"/.claude/skills/NAME/run.sh, $ROOT/skill-src/NAME, {skill_dir}/../NAME/run.sh
Not ~/.claude/skills/old/run.sh, $HOME/.claude/skills/old, other/.claude/skills/old,
.claude/skills/old-thing or https://example.com/.claude/skills/old.

```sh
/NAME now
echo $old > /old
```

[label]: ../NAME/run.sh
"""


def test_mentions_links_and_includes(project):
    files = {
        "skill-src/NAME/SKILL.md": skill_md(body="I am /NAME."),
        "skill-src/NAME/run.sh": "echo $old /old; cat .claude/skills/NAME/part.md\n",
        "skill-src/NAME/a b.md": "A.\n",
        "skill-src/NAME/part.md": "A part.\n",
        "skill-src/NAME/agents/openai.yaml": "prompt: Use $NAME.\n/old: route\n",
        "skill-src/a/SKILL.md": skill_md(body=MENTIONS, include="[../NAME/part.md, ../shared.md]"),
        "skill-src/a/notes/more.md": "[It](../../NAME/part.md), [ours](../old/x.md), /NAME\n",
        "skill-src/a/old/x.md": "Another.\n",
        "skill-src/shared.md": "---\ninclude: NAME/part.md\n---\nSee [it](NAME), /NAME.\n",
        "skill-src/deep/b/SKILL.md": skill_md(body="[As installed](../NAME/SKILL.md)"),
    }
    check_renames(project, files)


def test_hand_written_files_outside_the_block(project):
    project.write({"skillc.yaml": "targets: [codex, cursor]\n", "AGENTS.md": "Use /old.\n"})
    project.skill("old").skill("rule", body="Always /old.", activation="always")
    written = [".cursor/rules/a.mdc", ".claude/commands/go.md", "src/CLAUDE.md", "GEMINI.md"]
    project.write(dict.fromkeys(written, "$old runs .agents/skills/old/x.sh\n")).build()
    project.write({"AGENTS.md": (before := project.read("AGENTS.md")) + "And /old.\n"})
    assert "Always /old." in before
    rename(project)
    assert project.read("AGENTS.md") == before.replace("Use /old", "Use /new") + "And /new.\n"
    assert {project.read(path) for path in written} == {"$new runs .agents/skills/new/x.sh\n"}
    project.build()
    assert [path for path, data in project.tree().items() if b"/old" in data] == []
    assert not project.exists(".agents/skills/old")


def test_what_it_prints(project, snapshot):
    project.skill("old").skill("a", body="Use the old skill.", requires="old")
    project.write(
        {"Makefile": "all:\n\tsh .claude/skills/old/x.sh\n", "b.txt": "src/old\n"}
    ).build()
    before = project.commit().tree()
    assert project.run("rename", "old", "new", "--dry-run").text == snapshot
    assert project.tree() == before
    report = rename(project)
    assert codes(report) == ["stale-name", "stale-path"]
    assert report["moved"] == [{"from": "skill-src/old", "to": "skill-src/new"}]
    assert [project.read(path) for path in report["backups"]] == [
        before["skill-src/a/SKILL.md"].decode()
    ]
    assert project.read("Makefile") == before["Makefile"].decode()


@pytest.mark.modes
def test_ignored_and_private_files_move_and_stay_so(project):
    inside = {".gitignore": "key.txt\n", "key.txt": "k", "a.log": "l", "node_modules/x/y.js": "y"}
    project.write({f"skill-src/old/{path}": text for path, text in inside.items()})
    project.skill("old", name="old").write({".gitignore": "*.log\nnode_modules/\n"})
    (project.root / "skill-src/old/empty").mkdir()
    modes = {"": 0o700, "SKILL.md": 0o600, "key.txt": 0o750, "empty": 0o710}
    for path, mode in modes.items():
        (project.root / "skill-src/old" / path).chmod(mode)
    assert codes(rename(project.commit())) == []
    folder = project.root / "skill-src/new"
    assert {path: stat.S_IMODE((folder / path).stat().st_mode) for path in modes} == modes
    assert {path: project.read(f"skill-src/new/{path}") for path in inside} == inside
    stageable = project.git("ls-files", "--others", "--exclude-standard").stdout.split()
    assert stageable == [b"skill-src/new/.gitignore", b"skill-src/new/SKILL.md"]


@pytest.mark.parametrize("rule", ["skill-src/old/key.txt", "new/", ".claude/skills/old/"])
def test_an_ignore_rule_for_one_of_the_names(project, rule):
    project.skill("old").write({"skill-src/old/key.txt": "k", ".gitignore": rule}).commit()
    assert ".gitignore:1" in refused(project)["message"]


def test_an_ignore_rule_outside_a_repository(project):
    project.skill("old").write({"skill-src/old/a.txt": "k", "skill-src/.gitignore": "old/a.txt"})
    assert "a.txt would no longer be left out" in refused(project)["message"]


@pytest.mark.links
def test_symbolic_links_follow(project):
    project.write({"skillc.yaml": "sources: [skills]\ntargets: [codex]\n"})
    project.write({"skills/old/SKILL.md": skill_md(), "skills/old/x.sh": "x"})
    project.write({"skills/a/SKILL.md": skill_md()})
    links = {
        ".claude/skills/NAME": "../../skills/NAME",
        ".cursor/skills/NAME": "../../.claude/skills/NAME/",
        "alias": "skills",
        "bin/tool": "../alias/NAME/x.sh",
        "bin/absolute": f"{project.root.resolve()}/skills/NAME/x.sh",
        "skills/a/x.sh": "../NAME/x.sh",
        "skills/NAME/again.sh": "../NAME/x.sh",
    }
    for path, target in links.items():
        link(project, path.replace("NAME", "old"), target.replace("NAME", "old"))
    assert codes(rename(project.commit())) == []
    found = {path: data for path, data in project.tree().items() if isinstance(data, str)}
    assert found == {p.replace("NAME", "new"): t.replace("NAME", "new") for p, t in links.items()}
    assert all((project.root / path).exists() for path in found)
    project.build()
    assert project.read(".agents/skills/a/x.sh") == "x"


@pytest.mark.links
def test_a_link_to_an_output_leads_to_the_new_one(project):
    project.skill("old").write({"skillc.yaml": "targets: [codex]\n"}).build()
    link(project, ".claude/skills/old", "../../.agents/skills/old")
    rename(project)
    project.build()
    assert project.tree(".claude") == {"skills/new": "../../.agents/skills/new"}
    assert "name: new" in project.read(".claude/skills/new/SKILL.md")


def test_an_executable_bit_that_only_git_has(project):
    project.skill("old").write({"skill-src/old/x.sh": "x"}).commit()
    project.git("config", "core.filemode", "false")
    project.git("add", "--chmod=+x", "skill-src/old/x.sh")
    assert codes(rename(project)) == ["lost-mode"]


def test_a_skill_named_like_the_folders_above_it(project):
    body = "See .claude/skills/NAME/x and .claude/skills/a/x."
    files = {"skill-src/NAME/SKILL.md": skill_md(), "skill-src/a/SKILL.md": skill_md(body=body)}
    check_renames(project, files, "skills", "skills")


@pytest.mark.links
def test_a_skill_that_has_its_name_from_a_link(project):
    project.write({"vendor/thing/SKILL.md": skill_md()})
    link(project, "skill-src/old", "../vendor/thing")
    assert rename(project)["moved"] == [{"from": "skill-src/old", "to": "skill-src/new"}]
    assert project.build() and project.exists(".claude/skills/new")


@pytest.mark.links
def test_a_link_that_git_checked_out_as_text(project):
    link(project.skill("old"), "bin/it", "../skill-src/old")
    project.commit().git("config", "core.symlinks", "false")
    project.write({"bin/it": None}).git("checkout", "bin/it")
    assert "as a text file" in refused(project)["message"]


@pytest.mark.links
def test_a_failure_half_way_changes_nothing(project, monkeypatch):
    project.skill("old", name="old").skill("a", requires="old")
    link(project, "z/old", "../skill-src/old")
    real = os.rename

    def failing(old, new):
        if str(new).endswith("z/new"):
            assert project.exists("skill-src/new")
            raise PermissionError(13, "Permission denied", new)
        real(old, new)

    monkeypatch.setattr(os, "rename", failing)
    assert refused(project)["code"] == "io-error"


def test_the_roots_skill_with_its_overrides(project):
    files = {
        "skillc.yaml": "packages: [api, web]\n",
        "skill-src/NAME/SKILL.md": skill_md(),
        "api/skill-src/NAME/SKILL.md": skill_md(name="NAME"),
        "api/skill-src/a/SKILL.md": skill_md(requires="NAME"),
        "web/skillc.yaml": "disable: [NAME]\n",
    }
    check_renames(project, files)
    assert "overrides the root's" in refused(project, "api/brand-new")["message"]
    assert "`a` is taken" in refused(project, "brand-new", "a")["message"]


def test_a_package_skill_beside_its_namesake(project):
    files = {"skillc.yaml": "packages: [api, web]\n", "AGENTS.md": "/old\n"}
    for package, name in (("api", "NAME"), ("web", "old")):
        files[f"{package}/skill-src/{name}/SKILL.md"] = skill_md()
        body = f"/{name} .claude/skills/{name}/x api/skill-src/NAME/x"
        files[f"{package}/skill-src/a/SKILL.md"] = skill_md(requires=name, body=body)
    check_renames(project, files, "api/old")


def test_the_root_configures_a_package_skill(project):
    files = {
        "skillc.yaml": "packages: [api]\nvariables: {NAME: {tone: dry}}\n",
        "api/skill-src/NAME/SKILL.md": skill_md(variables="{tone: warm}"),
    }
    check_renames(project, files)


@pytest.mark.parametrize("new", ["New", "a/b", "../x", "", "x" * 65, "con", "synced", "null", "12"])
def test_a_bad_name(project, new):
    assert refused(project.skill("old"), new=new)["code"] == "bad-name"


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"skill-src/x/SKILL.md": skill_md(name="new")}, "`new` is taken"),
        ({"skill-src/new/notes.txt": ""}, "skill-src/new is in the way"),
        ({".claude/skills/new/SKILL.md": skill_md()}, ".claude/skills/new/SKILL.md is in the way"),
        ({"skillc.yaml": "enable: ['o*']\n"}, "`new` would not be built"),
        ({"skillc.yaml": "disable: ['o*']\n"}, "`new` would be built"),
        ({"skillc.yaml": "disable: ['n*']\n"}, "`new` would not be built"),
        ({"skill-src/old/SKILL.md": "---\nname: [\n"}, "its source has errors"),
        ({"skill-src/old/.git": "gitdir: elsewhere\n"}, "a git repository of its own"),
        (
            {"skill-src/old/SKILL.md": skill_md(body="/old", tests="[{contains: /ol}]")},
            "after the rename",
        ),
    ],
)
def test_refusals(project, files, said):
    found = refused(project.skill("old").write(files))
    assert found["code"] == "cannot-rename" and said in found["message"]


def test_errors_that_were_there_before_stop_nothing(project):
    project.skill("old", requires="[missing]").skill("a", requires="[old, absent]")
    rename(project)
    assert project.read("skill-src/a/SKILL.md") == skill_md(requires="[new, absent]")


def test_a_librarys_skill(project, tmp_path):
    Project(tmp_path / "team").skill("old").commit()
    assert project.skill("a").run("add", str(tmp_path / "team")).status == 0
    assert "comes from a library" in refused(project)["message"]


def test_a_rule_keeps_its_whole_ending():
    assert renamed_file("a/old.instructions.md", "new") == "a/new.instructions.md"
    assert renamed_file("a/team.old.mdc", "new") == "a/new.mdc"


KILLED_AFTER_THE_FOLDER = """
import os
from skillc.cli.main import main

def rename(old, new, real=os.rename):
    real(old, new)
    if new.endswith("skill-src/new"):
        os._exit(9)

os.rename = rename
main(["rename", "old", "new"])
"""


@pytest.mark.links
def test_a_killed_rename_is_taken_back(project):
    project.skill("old", name="old").skill("a", requires="old")
    link(project, "z/old", "../skill-src/old")
    project.build()
    before, env = project.tree(), {**os.environ, "PYTHONPATH": str(REPOSITORY)}
    command = [sys.executable, "-c", KILLED_AFTER_THE_FOLDER]
    assert subprocess.run(command, cwd=project.root, env=env).returncode == 9
    assert project.exists("skill-src/new")
    project.build()
    assert project.tree() == before


def test_the_path_of_a_rule_that_it_is_built_to(project):
    files = {
        "skillc.yaml": "targets: [copilot]\n",
        "skill-src/NAME/SKILL.md": skill_md(globs='"**/*.py"'),
        "AGENTS.md": "See .github/instructions/NAME.instructions.md.\n",
    }
    check_renames(project, files)
    assert project.exists(".github/instructions/brand-new.instructions.md")


def test_a_sample_for_another_project_stays(project):
    check_renames(project, {"skill-src/NAME/SKILL.md": skill_md(), "fixtures/AGENTS.md": "/old\n"})
