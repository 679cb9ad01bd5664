"""`nox` runs the checks that every change must pass. `nox --list` shows the others."""

import os
import shutil
from pathlib import Path

import nox

nox.options.sessions = ["lint", "types", "layers", "tests", "install"]
nox.options.reuse_venv = "yes"
HERE = Path(__file__).parent
TOOLS = sorted(recipe.stem for recipe in HERE.glob("targets/clients/*.yaml"))


def install_for_development(session):
    session.install("--quiet", "--editable", ".[dev]")


def install_from_wheel(session, *others, extras=""):
    """As a user gets it: the wheel is built from the sdist, and nothing points at the checkout."""
    # Not `create_tmp`, which would replace the TMPDIR that a benchmark was given.
    dist = Path(session.virtualenv.location).resolve() / "dist"
    shutil.rmtree(dist, ignore_errors=True)
    session.install("--quiet", "build", *others)
    session.run("python", "-m", "build", "--outdir", dist, HERE, silent=True)
    [wheel] = dist.glob("*.whl")
    session.install("--quiet", f"{wheel}{extras}")
    session.install("--quiet", "--force-reinstall", "--no-deps", wheel)
    return wheel


@nox.session
def lint(session):
    """ruff, on all code."""
    session.install("--quiet", "ruff")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")


@nox.session
def types(session):
    """mypy --strict, on the package."""
    install_for_development(session)
    session.run("mypy", "--strict", "skillc")


@nox.session
def layers(session):
    """Each layer imports only those below it."""
    install_for_development(session)
    session.run("lint-imports")


@nox.session
def tests(session):
    """The test suite. Arguments after `--` go to pytest."""
    install_for_development(session)
    session.run("pytest", *(session.posargs or ["-q", "-n", "auto"]))


@nox.session(python=["3.11", "3.12", "3.13"])
def pythons(session):
    """The test suite, on each supported Python."""
    tests(session)


@nox.session
def install(session):
    """The wheel, and a git URL, install a skillc that works outside the checkout."""
    install_from_wheel(session, extras="[ui]")
    session.run("python", "-I", "tests/acceptance/installed.py")
    if (HERE / ".git").exists():
        session.install("--quiet", "--force-reinstall", "--no-deps", f"git+{HERE.as_uri()}")
        session.run("python", "-I", "tests/acceptance/installed.py")


def clients_folder(session, versions):
    chosen = os.environ.get(f"SKILLC_CLIENTS_{versions.upper()}")
    return Path(chosen or session.cache_dir / versions).resolve()


def check_real_tool(session, tool, versions):
    session.install("--quiet", "--editable", ".")
    folder = clients_folder(session, versions)
    session.run("python", "-m", "tests.clients.acceptance", tool, folder, versions)


@nox.session
@nox.parametrize("tool", TOOLS, ids=TOOLS)
def clients(session, tool):
    """A real tool, at its pinned version, gets skills, subagents, servers and hooks."""
    check_real_tool(session, tool, "pinned")


@nox.session
@nox.parametrize("tool", TOOLS, ids=TOOLS)
def latest_clients(session, tool):
    """The same at the tool's latest version, to catch its vendor's changes."""
    check_real_tool(session, tool, "latest")


@nox.session
def view(session):
    """The view foresees what four real tools list and send: nox -s view -- REPOSITORY..."""
    session.install("--quiet", "--editable", ".")
    folder = clients_folder(session, "pinned")
    session.run("python", "-m", "tests.acceptance.view", folder, *session.posargs)


@nox.session
def adoption(session):
    """Real tools send all that they sent before skillc came: nox -s adoption -- REPOSITORY..."""
    session.install("--quiet", "--editable", ".")
    folder = clients_folder(session, "pinned")
    session.run("python", "-m", "tests.acceptance.adoption", folder, *session.posargs)


@nox.session
def rules(session):
    """Import real rules, and build for 16 tools: nox -s rules -- FOLDER_OR_ARCHIVE..."""
    install_from_wheel(session)
    session.run("python", "-I", "tests/acceptance/rules.py", *session.posargs)


@nox.session
def corpus(session):
    """Build real collections and check every byte: nox -s corpus -- FOLDER_OR_ARCHIVE..."""
    install_from_wheel(session, "skills-ref")
    session.run("python", "-I", "tests/acceptance/corpus.py", *session.posargs)


@nox.session
def windows(session):
    """The suite under Wine, or collections: nox -s windows -- [--corpus FOLDER...] [PYTEST_ARGS]"""
    wheel = install_from_wheel(session)
    folder = session.cache_dir.resolve() / "windows"
    session.run("python", "-m", "tests.acceptance.windows", folder, wheel, *session.posargs)


@nox.session
def prettier(session):
    """Prettier and skillc reach a fixed point: nox -s prettier -- FOLDER_OR_ARCHIVE..."""
    install_from_wheel(session)
    folder = session.cache_dir.resolve() / "prettier"
    session.run("npm", "install", "--silent", "--prefix", folder, "prettier@3", external=True)
    program = folder / "node_modules/.bin/prettier"
    session.run("python", "-I", "tests/acceptance/prettier.py", program, *session.posargs)


@nox.session
def globs(session):
    """The globs that each tool gets match the same files in the matcher that it uses."""
    install_for_development(session)
    folder = session.cache_dir.resolve() / "matchers"
    matchers = ["picomatch@4", "minimatch@10", "ignore@7"]
    session.run("npm", "install", "--silent", "--prefix", folder, *matchers, external=True)
    session.run("python", "-m", "tests.acceptance.globs", folder)


@nox.session
def links(session):
    """The link scanner against markdown-it-py: nox -s links -- FOLDER..."""
    install_for_development(session)
    session.run("python", "-m", "tests.acceptance.links", *session.posargs)


@nox.session
def bench(session):
    """skillc against its peers: nox -s bench -- [FOLDER] [--skills 20,400]"""
    install_from_wheel(session)
    peers = session.cache_dir.resolve() / "peers"
    session.run("python", "-m", "tests.bench.peers", "--peers", peers, *session.posargs)


@nox.session
def scale(session):
    """Every command's time and memory as a library grows: nox -s scale -- [--skills 20,2000]"""
    install_from_wheel(session)
    session.run("python", "-m", "tests.bench.scale", *session.posargs)


@nox.session
def fuzz(session):
    """Fuzz a reader: nox -s fuzz -- dsl|frontmatter|mdc [SECONDS]"""
    install_for_development(session)
    session.install("--quiet", "atheris")
    session.run("python", "-m", "tests.fuzz.readers", *session.posargs)
