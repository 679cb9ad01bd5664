"""`skillc ui`: starting, adoption, who gets in, and changes on disk."""

import os
import signal
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from skillc.diagnostics import SkillcError
from skillc.ui.guard import LARGEST_REQUEST, TOKEN_HEADER
from skillc.ui.paths import inside
from skillc.ui.session import Session
from tests.support import REPOSITORY, skill_md


def names(ui):
    return [one["name"] for one in ui.call("overview")["skills"]]


def started(project, *args, **env):
    return subprocess.Popen(
        [sys.executable, "-m", "skillc", "ui", *args],
        cwd=project.root,
        env={**os.environ, "PYTHONPATH": str(REPOSITORY), **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def get(address):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=60)
    connection.request("GET", f"{parts.path}?{parts.query}")
    return connection.getresponse()


@pytest.mark.signals
def test_it_prints_its_address_and_ends_on_ctrl_c_with_a_page_open(project):
    before = project.skill("review").tree()
    with started(project, "--no-browser") as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            assert get(address).status == 200
            events = get(address.replace("/?", "/api/events?"))
            assert events.readline().startswith(b"data: ")
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, out) == (0, "")
    assert err == "Whoever has this address can edit the project. Ctrl-C ends it.\n"
    assert project.tree() == before


@pytest.mark.signals
def test_the_browser_gets_an_address_that_works_once(project):
    with started(project.skill("review"), BROWSER="echo %s") as process:
        try:
            address, given = (process.stdout.readline().strip() for _ in range(2))
            assert address.partition("token=")[2] not in given
            assert address.endswith(get(given).headers["location"])
            assert get(given).status == 403
        finally:
            process.kill()


def test_without_the_extra_it_says_what_to_install(project, monkeypatch):
    monkeypatch.delitem(sys.modules, "skillc.ui.server")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    run = project.skill("review").run("ui")
    assert run.status == 1
    assert "missing-dependency" in run.err and '".[ui]"' in run.err


def test_only_its_own_page_gets_in(project, serve):
    ui = serve(project.skill("review"))

    def status(headers):
        return ui.request("POST", "/api/overview", "{}", headers)[0]

    assert status({"origin": f"http://127.0.0.1:{ui.server.port}"}) == 200
    assert status({TOKEN_HEADER: None}) == status({TOKEN_HEADER: "wrongé"}) == 403
    assert status({"host": f"other.example:{ui.server.port}"}) == 403
    assert status({"origin": "http://127.0.0.1:1"}) == status({"origin": "null"}) == 403
    assert status({"content-type": "text/plain"}) == 415
    assert status({"content-length": str(LARGEST_REQUEST + 1)}) == 413
    assert status({"transfer-encoding": "chunked"}) in (400, 411)
    for path in ("/", "/api/events", "/?invitation=", "/?token="):
        assert ui.request("GET", path, headers={TOKEN_HEADER: None})[0] == 403
    assert ui.request("GET", "/api/overview")[0] == 405
    assert ui.request("GET", "/skill-src/review/SKILL.md")[0] == 404
    assert ui.request("POST", "/api/adopt", '{"targets": 1}')[0] == 400
    assert ui.request("POST", "/api/run", "{}")[0] == 404
    _, page, headers = ui.request("GET", "/")
    assert headers["referrer-policy"] == "no-referrer"
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert b"default-src 'none'" in page


def test_the_invitation_leads_a_browser_to_the_page(project, serve):
    ui = serve(project.skill("review"))
    ui.address = f"http://127.0.0.1:{ui.server.port}/?invitation={ui.server.invitation.code}"
    ui.open().until_text("review", "main")


def test_the_page_runs_no_script_but_its_own(project, serve):
    page = serve(project.skill("review")).open()
    page.value("document.body.insertAdjacentHTML('beforeend', '<b id=x onclick=window.ran=1>')")
    assert page.value("document.getElementById('x').click() ?? window.ran") is None


@pytest.mark.links
def test_no_path_leads_out_or_into_git(project, home):
    project.skill("review").write({".git/config": ""})
    (project.root / "skill-src/out").symlink_to(home.root)
    (project.root / "skill-src/git").symlink_to("../.git")
    session = Session(str(project.root))
    assert inside(session, "./skill-src//review/new.md") == "skill-src/review/new.md"
    paths = ["", ".", "../home/x", str(home.root), "C:/x", "a\\b", "a\0", "skill-src/out/x"]
    for path in [*paths, ".git/config", "a/.GIT./hooks/x", "skill-src/git/config"]:
        with pytest.raises(SkillcError) as refused:
            inside(session, path)
        assert refused.value.diagnostics[0].code == "unsafe-path"


def test_changes_on_disk_appear_and_a_broken_configuration_is_survived(project, serve):
    ui = serve(project.skill("review"))
    page = ui.open()
    project.skill("deploy")
    page.until_text("deploy", "main")
    project.write({"skillc.yaml": "targets: [nonesuch]\n"})
    page.until_text("nonesuch", "#failure")
    project.write({"skillc.yaml": "targets: [claude]\n"}).skill("third")
    page.until_text("third", "main")
    assert page.texts("#failure .finding") == []
    ui.stop()
    page.until_text("skillc does not answer", "#failure")


def test_it_starts_on_a_broken_configuration(project, serve):
    ui = serve(project.skill("review").write({"skillc.yaml": "targets: [\n"}))
    assert ui.refused("overview")[0]["path"] == "skillc.yaml"
    project.write({"skillc.yaml": None})
    assert names(ui) == ["review"]


def test_a_hand_edit_of_an_output_is_announced(project, serve):
    ui = serve(project.skill("review"))
    page = ui.open()
    ui.call("build")
    time.sleep(1)  # for the news of the build to pass
    revision = ui.call("overview")["revision"]
    events = f"new EventSource('/api/events' + location.search + '&revision={revision}')"
    page.value(f"void ({events}.onmessage = () => (window.told = true))")
    assert page.value("window.told") is None
    project.write({".claude/skills/review/SKILL.md": "edited"})
    page.until("window.told")
    assert ui.call("overview")["revision"] > revision


def test_a_repository_is_adopted_after_a_look_at_what_that_does(project, serve):
    before = project.write({".claude/skills/review/SKILL.md": skill_md(name="review")}).tree()
    ui = serve(project)
    page = ui.open()
    page.until_text("Reads in place")
    page.click("#adopt-view input[value=codex]")
    page.until_text("Codex", "#adopt-view dl")
    assert ui.refused("build")[0]["code"] == "no-project"
    assert (project.tree(), names(ui)) == (before, ["review"])
    page.click("button", "Start the project")
    page.until("location.hash.startsWith('#library')")
    assert "codex" in project.read("skillc.yaml")
    assert ui.call("overview")["has_project"]
    assert page.complaints == []


def test_a_personal_library_starts_in_an_empty_folder(project, serve, home):
    ui = serve(project, for_user=True)
    page = ui.open()
    page.until_text("Start a personal library")
    page.click("button", "Start the project")
    page.until_text("edit-skills", "#library-view")
    ui.call("build")
    assert home.exists(".claude/skills/edit-skills/SKILL.md")
    assert not project.exists(".claude")


def test_init_in_a_terminal_appears_too(project, serve):
    page = serve(project).open()
    page.until_text("Start the project")
    project.run("init")
    page.until_text("edit-skills", "#library-view")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_folder_whose_name_is_not_utf8_can_be_adopted(project, serve):
    folder = os.fsdecode(b"caf\xe9")
    (project.root / folder).mkdir()
    assert serve(project, at=folder).call("adopt", dry_run=True)["root"].endswith("caf\ufffd")
