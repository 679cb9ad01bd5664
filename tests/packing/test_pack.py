"""What each format holds."""

import hashlib
import json
import os
import shutil
import tomllib
import zipfile

import pytest
from skills_ref import validate

from skillc.markdown import relative_links
from tests.support import Project, codes, skill_md


def packed(project, *args):
    run = project.run("pack", "--json", *args)
    assert run.status == 0, run.text
    return run.json


def unzipped(project, folder):
    for path in project.root.glob("skill-dist/skill/*.skill"):
        with zipfile.ZipFile(path) as archive:
            assert {name.partition("/")[0] for name in archive.namelist()} == {path.stem}
            archive.extractall(folder)
    return Project(folder)


@pytest.fixture
def team(project):
    project.write(
        {
            "skillc.yaml": 'pack: {name: team, version: 1.2.0, author: "A \\"B\\" 团队"}\n',
            "skill-src/deep/review/SKILL.md": skill_md(
                "Review <diffs>.",
                "Use [it](../../style/run.sh).",
                requires="[style, ship]",
                model="x",
            ),
            "skill-src/style/run.sh": "echo\r\n",
            "skill-src/style/.env": "TOKEN=s3cret",
            "skill-src/style/.gitignore": "key.pem\n",
            "skill-src/style/key.pem": "s3cret",
            "skill-src/wipe/notes.md": "Careful.",
        }
    )
    (project.root / "skill-src/style/run.sh").chmod(0o755)
    project.skill("style").skill("tone", body="Be kind.", activation="always")
    return project.skill("ship", activation="manual").skill("wipe", activation="manual")


def test_the_files_the_manifests_and_the_report(team, snapshot):
    assert team.run("pack").text == snapshot
    tree = team.tree("skill-dist")
    assert "\n".join(sorted(tree)) == snapshot
    manifests = {p: json.loads(tree[p]) for p in tree if p.endswith(".json") and p[0] in "cg"}
    assert manifests == snapshot
    assert not any(b"s3cret" in data for data in tree.values())


def test_the_bytes_depend_on_no_folder_time_or_mask(team, tmp_path):
    team.write({"skillc.yaml": None})
    other = Project(
        shutil.copytree(team.root, tmp_path / "another-name", copy_function=shutil.copy)
    )
    os.utime(other.root / "skill-src/style/run.sh", (1e9, 1e9))
    (other.root / "skill-src/style/run.sh").chmod(0o700)
    packed(team)
    assert other.spawn("pack", env={"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "7"}).status == 0
    assert other.tree("skill-dist") == team.tree("skill-dist")
    assert packed(team)["written"] == []


def test_the_default_version_follows_the_contents(project):
    def version(body):
        packed(project.skill("a", body=body), "-f", "claude")
        return json.loads(project.read("skill-dist/claude/.claude-plugin/plugin.json"))["version"]

    assert version("One.") == version("One.") != version("Two.")


def test_links_resolve_in_every_format(team, tmp_path):
    packed(team)
    texts = [*team.root.glob("skill-dist/**/review/SKILL.md")]
    texts.append(unzipped(team, tmp_path / "zips").root / "review/SKILL.md")
    assert len(texts) == 5
    for text in texts:
        links = relative_links(text.read_text("utf-8"))
        assert [(text.parent / link.path).is_file() for link in links] == [True] * 3


def test_archives_meet_the_strict_profile(team, tmp_path):
    assert codes(packed(team, "-f", "skill")).count("strict-profile") == 2
    zips = unzipped(team, tmp_path / "zips")
    assert [validate(folder) for folder in zips.root.iterdir()] == [[]] * 5
    assert "Review ‹diffs›." in zips.read("review/SKILL.md")
    assert zips.read("style/run.sh") == "echo\r\n"
    with zipfile.ZipFile(team.root / "skill-dist/skill/style.skill") as archive:
        assert os.name == "nt" or archive.getinfo("style/run.sh").external_attr >> 16 == 0o100755


def test_manual_skills_stay_manual(team, tmp_path):
    packed(team)
    dist, guard = Project(team.root / "skill-dist"), "Use only when the user asks"
    assert "disable-model-invocation: true" in dist.read("claude/skills/ship/SKILL.md")
    codex = dist.tree("codex/plugins/team/skills/ship")
    assert b"allow_implicit_invocation: false" in codex["agents/openai.yaml"]
    assert b"disable-model-invocation" not in codex["SKILL.md"]
    assert tomllib.loads(dist.read("gemini/team/commands/ship.toml"))["prompt"] == "Do the work.\n"
    assert not dist.exists("gemini/team/skills/ship")
    assert guard in dist.read("gemini/team/skills/wipe/SKILL.md")
    assert guard in dist.read("well-known/.well-known/skills/ship/SKILL.md")
    assert guard in unzipped(team, tmp_path / "zips").read("ship/SKILL.md")
    assert dist.read("gemini/team/GEMINI.md") == "Be kind.\n"


def test_text_that_gemini_would_run_is_no_command(project):
    packed(project.skill("a", body="Type !{date}.", activation="manual"), "-f", "gemini")
    assert sorted(project.tree("skill-dist/gemini/a")) == [
        "gemini-extension.json",
        "skills/a/SKILL.md",
    ]


def test_both_indexes_list_what_is_served(team):
    packed(team, "-f", "well-known")
    site = team.tree("skill-dist/well-known/.well-known")
    entries = json.loads(site["agent-skills/index.json"])["skills"]
    assert len(entries) == 5
    for entry in entries:
        digest = hashlib.sha256(site[f"agent-skills/{entry['url']}"]).hexdigest()
        assert entry["digest"] == f"sha256:{digest}"
    older = json.loads(site["skills/index.json"])["skills"]
    listed = {f"skills/{entry['name']}/{file}" for entry in older for file in entry["files"]}
    assert listed == {path for path in site if path.startswith("skills/")} - {"skills/index.json"}
    with zipfile.ZipFile(
        team.root / "skill-dist/well-known/.well-known/agent-skills/wipe.zip"
    ) as one:
        assert one.namelist() == ["SKILL.md", "notes.md"]


def test_named_skills_bring_their_requirements_and_targets_count(team):
    team.skill("only", targets="[claude-code]", conflicts="[tone]")
    packages = packed(team, "review", "only", "-f", "claude,codex")["packages"]
    needed = ["review", "ship", "style"]
    assert [one["skills"] for one in packages] == [["only", *needed], needed]
    assert "tone" not in team.read("skill-dist/claude/skills/only/SKILL.md")


def test_an_archive_that_readers_would_refuse_is_reported(project):
    project.skill("a").write({f"skill-src/a/{number}.txt": "" for number in range(1000)})
    assert codes(packed(project, "-f", "well-known")) == ["over-limit"]


def test_a_link_out_of_the_package_is_reported(project):
    project.skill("a", body="[b](../b/SKILL.md) [doc](../../doc.md)").skill("b").write(
        {"doc.md": "x"}
    )
    assert codes(packed(project, "a", "-f", "claude")) == ["unshipped-link"] * 2


@pytest.mark.parametrize(
    ("args", "status", "code"),
    [
        (["--name", "../Up"], 1, "bad-package"),
        (["--name", "agent-skills"], 1, "bad-package"),
        (["--version", "1.2"], 1, "bad-package"),
        (["-f", "cluade"], 2, "bad-package"),
        (["absent"], 1, "unknown-skill"),
        (["-o", "skill-src/out"], 1, "output-overlaps-source"),
        (["-o", ".git"], 1, "unsafe-path"),
        (["-o", "skillc.yaml"], 1, "foreign-file"),
    ],
)
def test_a_refusal_writes_nothing(team, args, status, code):
    before = team.tree()
    run = team.run("pack", "--json", *args)
    assert (run.status, codes(run.json, "error")) == (status, [code])
    assert team.tree() == before
