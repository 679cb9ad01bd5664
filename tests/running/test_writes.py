import itertools
import subprocess
import sys

import pytest

from skillc.routing.glob_overlap import common_path
from skillc.routing.patterns import Patterns
from tests.running.scripts import (
    FILES,
    audit,
    python,
    sandboxed,
    shell,
    stopped,
    succeeded,
    workflow,
)
from tests.support import Project, codes, compiled

WRITES = ["docs/api/", "/*.md", "!docs/api/index.md"]
TREE = {"docs/api/old/a.md": "a", "docs/api/index.md": "i", "src/main.py": "m"}


@pytest.mark.posix_shell
def test_a_run_may_do_anything_inside(project, staging):
    code = """
        rm -r docs/api/old; mkdir -p docs/api/v1 docs/api/empty; echo b > docs/api/v1/b.md
        echo r > README.md; chmod +x README.md; ln -s v1/b.md docs/api/latest; touch src/main.py
    """
    shell(project.write(TREE), "gen", code, permissions=FILES, writes=WRITES)
    assert succeeded(project, "gen", *staging)["applied"]
    assert project.read("docs/api/latest") == "b\n"


@pytest.mark.parametrize(
    ("code", "note"),
    [
        ("echo x > src/new.md", "add src/new.md"),
        ("echo x > docs/api/index.md", "change docs/api/index.md"),
        ("rm -r src", "remove src/main.py"),
        ("chmod +x src/main.py", "change src/main.py"),
        ("chmod 700 src", "change src"),
        ("mkdir src/empty", "add src/empty"),
        ("ln -s main.py src/link", "add src/link"),
        ("ln -s src/main.py l.md; echo x > l.md", "change src/main.py"),
        ("echo x > 'a.md\n'", "add a.md"),
    ],
)
@pytest.mark.posix_shell
def test_a_run_that_goes_outside_is_refused_whole(project, staging, code, note):
    shell(
        project.write(TREE), "gen", f"echo r > README.md; {code}", permissions=FILES, writes=WRITES
    )
    said = stopped(project, "gen", *staging)
    assert said.startswith("permission-denied: the run changed 1 file that `gen` may not write")
    assert f"it would {note}" in said


def test_a_python_script_removes_and_adds_folders(project, staging):
    code = """
        import shutil
        shutil.rmtree("docs/api/old"); os.mkdir("docs/api/v1")
        with open("docs/api/v1/b.md", "wb") as file: file.write(b"b\\n")
    """
    before = python(project.write(TREE), "gen", code, permissions=FILES, writes=WRITES).tree()
    assert "docs/api/v1/b.md" in project.run("run", "gen", "--dry-run", *staging).out
    assert project.tree() == before
    succeeded(project, "gen", *staging)
    assert project.tree("docs/api") == {"index.md": b"i", "v1/b.md": b"b\n"}
    assert not project.exists("docs/api/old")


@pytest.mark.parametrize(
    "code",
    [
        "os.remove('a'); os.makedirs('a/b/c'); open('a/b/x', 'w').close()",
        "shutil.rmtree('d'); open('d', 'w').close()",
        "shutil.move('d', 'e'); os.rename('a', 'e/f/a')",
        "shutil.rmtree('d'); os.mkdir('d'); os.mkdir('empty')",
        "os.chmod('a', 0o444); shutil.copy('a', 'copy')",
    ],
)
def test_a_python_script_gives_what_it_would_in_place(project, tmp_path, staging, code):
    direct = Project(tmp_path / "direct")
    for one in (project, direct):
        one.write({"a": "a", "d/x": "x", "d/f/y": "y"})
        python(one, "gen", f"import shutil; {code}", permissions=FILES)
    subprocess.run(
        [sys.executable, "-c", f"import os, shutil; {code}"], cwd=direct.root, check=True
    )
    succeeded(project, "gen", *staging)
    assert project.tree() == direct.tree()


def test_it_holds_where_there_is_no_shell(project):
    code = "open(given['path'], 'w').write('new')"
    keys = {"permissions": FILES, "writes": WRITES, "inputs": [{"name": "path", "type": "string"}]}
    python(project.write(TREE), "gen", code, **keys)
    asked = ("gen", "--no-sandbox", "--input")
    assert "would change docs/api/index.md" in stopped(project, *asked, "path=docs/api/index.md")
    assert succeeded(project, *asked, "path=docs/api/old/a.md")["applied"]
    assert project.read("docs/api/old/a.md") == "new"


@sandboxed
def test_it_holds_without_read_file(project):
    shell(project, "gen", "echo x > a.txt", permissions=["write_file"], writes=["*.md"])
    assert "add a.txt" in stopped(project, "gen")


@pytest.mark.posix_shell
def test_each_step_has_its_own(project, staging):
    shell(project, "one", "echo 1 > one.txt", permissions=FILES, writes=["one.txt"])
    shell(project, "two", "echo 2 > two.txt", permissions=FILES, writes=["two.txt"])
    shell(project, "undo", "rm one.txt", permissions=FILES, writes=["two.txt"])
    assert "`undo` may not write" in stopped(workflow(project, "one", "undo"), "flow", *staging)
    assert audit(project, "skill", "result")[:2] == [("one", "ok"), ("undo", "failed")]
    assert len(succeeded(workflow(project, "one", "two"), "flow", *staging)["changes"]) == 2


def test_the_build_shows_and_checks_it(project):
    shell(project, "gen", "true", permissions=["read_file"], writes=["docs/", "*.md"])
    assert "writes-nothing" in codes(project.build(), "warning")
    assert "- It may change only these files: `docs/`, `*.md`." in compiled(project, "gen")[1]
    shell(project, "gen", "true", permissions=FILES, writes=["!docs/"])
    assert project.refused() == ["wrong-value"]


def test_list_shows_who_may_write_the_same_files(project):
    project.write({"VERSION": "1"})
    for name, writes in {
        "api": ["docs/api/**"],
        "prose": ["*.md", "!docs/api/private/"],
        "private": ["docs/api/private/*.{md,txt}"],
        "bump": ["VERSION", "/package.json"],
        "free": [],
    }.items():
        shell(project, name, "true", permissions=FILES, writes=writes)
    shell(project, "reader", "true", permissions=["read_file"], writes=["**"])
    report = project.run("list", "--conflicts", "--json").json
    assert report["overlaps"] == [
        {"skills": ["api", "bump"], "example": "docs/api/VERSION"},
        {"skills": ["api", "private"], "example": "docs/api/private/x.md"},
        {"skills": ["api", "prose"], "example": "docs/api/x.md"},
    ]
    assert report["write_anywhere"] == ["free"]
    assert "both may write docs/api/x.md" in project.run("list", "--conflicts").out


def test_overlap_agrees_with_matching():
    lists = [
        ("/a",), ("a/",), ("/b*", "!/ba"), ("a/*/b",), ("/a/**/b", "!/a/b"), ("/[!a]",),
        ("/?b/",), ("**", "!a", "/a/a"), ("/{a,b}/b",), ("/[a-b]a",),
    ]  # fmt: skip
    names = ["a", "b", "c", "ab", "ba", "bb"]
    paths = ["/".join(one) for n in (1, 2, 3) for one in itertools.product(names, repeat=n)]
    covers = Patterns().covers
    matched = {globs: {path for path in paths if covers(globs, path)} for globs in lists}
    for first, second in itertools.combinations(lists, 2):
        example = common_path(first, second, lambda glob: False)
        if example is None:
            assert not matched[first] & matched[second], (first, second)
        else:
            assert covers(first, example) and covers(second, example), (first, second)
