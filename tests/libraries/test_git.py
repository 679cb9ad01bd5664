"""What git is asked to do, and what it is kept from doing. Every repository here is a folder."""

import pytest

from skillc.libraries import export
from skillc.libraries.addresses import beside
from skillc.lockfile import without_credentials
from tests.libraries.helpers import built, done, failed, head, pins
from tests.support import Project, codes, skill_md


def mirror(home, url, folder):
    setting = f"url.{folder.as_posix()}.insteadOf"
    home.write({".gitconfig": ""}).git("config", "--file", ".gitconfig", setting, url)


def test_owner_and_repo_mean_github_through_the_users_git(project, library, home):
    mirror(home, "https://github.com/acme/skills.git", library.root)
    done(project, "add", "acme/skills", "style")
    assert pins(project)[0]["git"] == "acme/skills"
    done(project, "remove", "https://github.com/acme/skills")
    assert not project.exists("skillc.lock")


@pytest.mark.parametrize(
    "entry",
    [
        '{git: "--upload-pack=true"}',
        '{git: "ext::true"}',
        '{git: "fd::3"}',
        '{git: "ssh://-oOption/x"}',
        '{git: "a\\0b"}',
        '{git: ../team, ref: "--upload-pack=true"}',
        '{git: ../team, ref: "main:refs/heads/x"}',
    ],
)
def test_an_address_or_ref_is_never_an_option_or_a_program(project, entry):
    project.write({"skillc.yaml": f"libraries: [{entry}]\n"})
    assert failed(project, "update") == ["bad-library"]


def test_credentials_are_neither_saved_nor_shown(project, library, home):
    url = "https://ann:s3cret@example.invalid/team"
    mirror(home, url, library.root)
    shown = project.run("add", url, "style").text
    assert "credentials-in-url" in shown
    assert "https://example.invalid/team" in project.read("skillc.yaml")
    assert b"s3cret" not in b"".join([*project.tree().values(), *project.tree(".skillc").values()])

    project.write({"skillc.yaml": f"libraries: [{{git: '{url}'}}]\n"})
    runs = [project.run("build"), project.run("update"), project.run("remove", url + "x")]
    mirror(home, url, library.root / "s3cret")
    runs.append(project.run("update"))
    assert [run.status for run in runs] == [1, 0, 1, 1]
    assert "s3cret" not in shown + project.read("skillc.lock") + "".join(run.text for run in runs)


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://token@host/a.git", "https://host/a.git"),
        ("https://me:p@ss@host/a", "https://host/a"),
        ("https://me:pa/ss@host/a", "https://host/a"),
        ("https://host/a?private_token=x", "https://host/a"),
        ("https://host/@team/a", "https://host/@team/a"),
        ("https://token@host/@team/a", "https://host/@team/a"),
        ("https://host:8443/@team/a", "https://host:8443/@team/a"),
        ("ssh://git:word@host:22/a", "ssh://git@host:22/a"),
        ("git@host:team/a.git", "git@host:team/a.git"),
    ],
)
def test_what_counts_as_credentials(url, expected):
    assert without_credentials(url) == expected


@pytest.mark.parametrize("host", ["git@host:", "https://host/", "/srv/"])
def test_a_relative_library_lies_beside_the_origin(host):
    assert beside(f"{host}team/app.git", "../skills") == f"{host}team/skills"


def test_attributes_filters_and_settings_change_no_byte(project, team, home):
    data = {"crlf.txt": b"a\r\nb\r\n", "lf.txt": b"$Id$\n$Format:%H$\n"}
    team.skill("a").write({f"skill-src/a/{name}": text for name, text in data.items()}).commit()
    team.write({".gitattributes": "*.txt filter=loud eol=crlf ident export-subst export-ignore\n"})
    team.git("add", ".gitattributes")
    team.git("commit", "-m", "attributes")
    home.write({".gitconfig": '[core]\nautocrlf = true\n[filter "loud"]\nsmudge = tr a-z A-Z\n'})
    done(project, "add", "../team")
    project.build()
    assert data.items() <= project.tree(".claude/skills/a").items()


def test_submodules_and_lfs_files_are_reported(project, team):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    team.skill("a").write({"skill-src/a/model.bin": pointer}).commit()
    team.git("update-index", "--add", "--cacheinfo", f"160000,{head(team)},skill-src/a/vendor")
    team.git("commit", "-m", "submodule")
    assert codes(done(project, "add", "../team")) == ["left-out", "left-out"]
    assert built(project) == ["a"]


def test_inside_a_hook_the_projects_repository_is_untouched(project, library, monkeypatch):
    before = project.commit().tree(".git")
    monkeypatch.setenv("GIT_DIR", str(project.root / ".git"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(project.root / ".git/objects"))
    done(project, "add", "../team", "style")
    assert project.tree(".git") == before


def test_a_sha256_repository(project, team):
    team.git("init", "--object-format=sha256")
    team.skill("a").commit()
    done(project, "add", "../team")
    assert len(pins(project)[0]["commit"]) == 64


def test_an_empty_or_oversized_repository_is_refused(project, library, tmp_path, monkeypatch):
    Project(tmp_path / "empty").git("init")
    assert failed(project, "add", "../empty") == ["missing-ref"]
    monkeypatch.setattr(export, "MOST_FILES", 3)
    assert failed(project, "add", "../team") == ["limit-exceeded"]


def test_without_git(project, library, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert failed(project, "add", "../team") == ["git-failed"]


def test_a_library_s_folder_may_have_a_wide_space(project, tmp_path):
    team = Project(tmp_path / "our\u3000team")
    team.write({"my\xa0skills/style/SKILL.md": skill_md()}).commit()
    project.write({"skillc.yaml": "targets: [claude]\n"})
    done(project, "add", "../our\u3000team", "--path", "my\xa0skills")
    assert built(project) == ["style"]
