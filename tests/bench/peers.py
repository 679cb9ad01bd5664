"""skillc against its peers, in turn, on the same sources: building, and then checking.

Linux only: the peers run in a network namespace of their own, with a scratch home.
micromamba installs `gh` and Node.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from statistics import median
from typing import NamedTuple

from skillc.names import slug
from tests.bench import library
from tests.bench.timing import SKILLC, print_heading, print_row, sizes, timed

FROM_CONDA = ["gh=2.102", "nodejs=22"]
FROM_NPM = ["@intellectronica/ruler@0.3.44", "rulesync@17.0.0"]
FROM_PYPI = ["agnix==0.59.3"]
BUILDERS = ["gh skill", "ruler", "rulesync"]
TREES = [".agents/skills", ".claude/skills"]
CASES = ["cold", "no-op", "one edit"]


class Contender(NamedTuple):
    sources: str
    files: dict[str, str]
    command: list[str]


def install(peers):
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba on PATH, to install gh and Node from conda-forge.")
    conda = ["micromamba", "create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"]
    subprocess.run([*conda, "--prefix", peers / "conda", *FROM_CONDA], check=True)
    os.environ["PATH"] = f"{peers / 'conda/bin'}:{os.environ['PATH']}"
    npm = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--silent"]
    subprocess.run([*npm, "--prefix", peers, *FROM_NPM], check=True)
    venv.create(peers / "venv", with_pip=True)
    subprocess.run([peers / "venv/bin/pip", "install", "--quiet", *FROM_PYPI], check=True)


def contenders(peers):
    installed = peers / "node_modules/.bin"
    gh = "gh skill install ./src --from-local --all --force --agent"
    rulesync = '{"targets": ["claudecode", "codexcli"], "features": ["skills"], "delete": true}'
    return {
        "skillc": Contender(
            "skill-src", {"skillc.yaml": "targets: [claude, codex]"}, [SKILLC, "build"]
        ),
        "gh skill": Contender("src/skills", {}, ["sh", "-c", f"{gh} claude-code && {gh} codex"]),
        "ruler": Contender(
            ".ruler/skills",
            {
                ".ruler/AGENTS.md": "Be brief.\n",
                ".ruler/ruler.toml": 'default_agents = ["claude", "codex"]',
            },
            [installed / "ruler", "apply", "--no-mcp", "--no-gitignore", "--local-only"],
        ),
        "rulesync": Contender(
            ".rulesync/skills", {"rulesync.jsonc": rulesync}, [installed / "rulesync", "generate"]
        ),
        "cp -r": Contender(
            "src",
            {},
            ["sh", "-c", f"mkdir .agents .claude && cp -r src {TREES[0]} && cp -r src {TREES[1]}"],
        ),
    }


def prepare(folder, contender, skills):
    for skill in skills:
        shutil.copytree(skill, folder / contender.sources / skill.name)
    for name, text in contender.files.items():
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)


def one_round(folder, contender, edited, env, cases):
    """Outputs are moved away, not deleted, since deleting keeps the disk busy for the next run."""
    keep = {".git", *(name.split("/")[0] for name in (contender.sources, *contender.files))}
    away = Path(tempfile.mkdtemp(dir=folder.parent))
    for path in [path for path in folder.iterdir() if path.name not in keep]:
        path.rename(away / path.name)
    seconds, mark = [], f"Edited at {time.time_ns()}."
    for case in cases:
        if case == "one edit":
            with open(folder / contender.sources / edited / "SKILL.md", "a") as file:
                file.write(f"\n{mark}\n")
        os.sync()
        seconds.append(timed(contender.command, folder, env).seconds)
    for tree in TREES:
        text = (folder / tree / edited / "SKILL.md").read_text()
        assert "one edit" not in cases or mark in text, f"{folder}/{tree} missed the edit"
    return seconds


def is_named_like_its_folder(skill):
    """Then every contender writes it to the same place."""
    line = rf"""^name: *["']?{re.escape(skill.name)}["']? *$"""
    text = (skill / "SKILL.md").read_text("utf-8")
    return slug(skill.name) == skill.name and re.search(line, text, re.MULTILINE)


def clean_environment(home):
    no_telemetry = {"DO_NOT_TRACK": "1", "GH_TELEMETRY": "false"}
    return {"PATH": os.environ["PATH"], "HOME": home, "LANG": "C.UTF-8"} | no_telemetry


def compare_builds(skills, peers, rounds):
    everyone = contenders(peers)
    with tempfile.TemporaryDirectory() as scratch:
        env = clean_environment(scratch)
        folders = {name: Path(scratch, str(n)) for n, name in enumerate(everyone)}
        times = {name: [] for name in everyone}
        for name, contender in everyone.items():
            prepare(folders[name], contender, skills)
        edited = next(skill.name for skill in skills if is_named_like_its_folder(skill))
        for _ in range(rounds):
            for name, contender in everyone.items():
                cases = CASES[:1] if name == "cp -r" else CASES
                times[name].append(one_round(folders[name], contender, edited, env, cases))
    medians = {
        name: [median(case) for case in zip(*runs, strict=True)] for name, runs in times.items()
    }
    for number, case in enumerate(CASES):
        ours, *theirs = (medians[name][number] for name in ("skillc", *BUILDERS))
        copying = f"{medians['cp -r'][0]:.3f}" if case == "cold" else ""
        seconds = (f"{one:.3f}" for one in (ours, *theirs))
        print_row(f"{len(skills):,}", case, *seconds, copying, f"{min(theirs) / ours:.1f}x")


def compare_checks(skills, peers, rounds):
    """Both fail where they find an error, which is no failure of the benchmark."""
    ours, theirs = [SKILLC, "check"], [peers / "venv/bin/agnix", "skill-src", "--format", "json"]
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        folder, env = Path(scratch, "project"), clean_environment(scratch)
        prepare(folder, contenders(peers)["skillc"], skills)

        def seconds(command):
            return timed(command, folder, env, statuses=(0, 1)).seconds

        for _ in range(rounds):
            shutil.rmtree(folder / ".skillc", ignore_errors=True)
            cold, repeated = seconds(ours), seconds(ours)
            with open(folder / "skill-src" / skills[0].name / "SKILL.md", "a") as file:
                file.write("\nEdited.\n")
            times.append((cold, repeated, seconds(ours), seconds(theirs)))
    *medians, agnix = map(median, zip(*times, strict=True))
    for case, took in zip(["cold", "repeated", "one edit"], medians, strict=True):
        print_row(f"{len(skills):,}", case, f"{took:.3f}", f"{agnix:.3f}", f"{took / agnix:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder", nargs="?", type=Path, help="of skills; by default, generated ones"
    )
    parser.add_argument(
        "--skills", type=sizes, default=[20, 400, 2000], help="sizes of the samples"
    )
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument(
        "--peers",
        type=lambda path: Path(path).resolve(),
        required=True,
        help="where to install the peers",
    )
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if not args.isolated:
        install(args.peers)
        again = [sys.executable, "-m", __spec__.name, "--isolated", *sys.argv[1:]]
        os.execvp("unshare", ["unshare", "--net", "--map-root-user", *again])
    with tempfile.TemporaryDirectory() as generated:
        if not args.folder:
            library.plain(generated, max(args.skills))
        skills = sorted(path.parent for path in Path(args.folder or generated).glob("*/SKILL.md"))
        if not skills:
            parser.error(f"{args.folder} has no NAME/SKILL.md")
        samples = [
            [skills[n * len(skills) // size] for n in range(size)]
            for size in sorted({min(size, len(skills)) for size in args.skills})
        ]
        print_heading("Skills", "Build", "skillc", *BUILDERS, "`cp -r`", "Fastest peer / skillc")
        for sample in samples:
            compare_builds(sample, args.peers, args.rounds)
        print()
        print_heading("Skills", "Check", "skillc", "agnix", "skillc / agnix")
        for sample in samples:
            compare_checks(sample, args.peers, args.rounds)


if __name__ == "__main__":
    main()
