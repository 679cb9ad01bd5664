"""Seconds, and peak memory, of everything else as a generated library grows."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.bench import library
from tests.bench.timing import SKILLC, Cost, print_heading, print_row, sizes, timed

SIXTEEN = (
    "claude cursor copilot trae continue codex gemini opencode cline kilo roo qwen aider windsurf"
    " antigravity kiro"
)
MARK = "EDIT"
EQUIPMENT = """
agent reviewer-# { description "Reviews part #."; instructions "Read the change." }
mcp tracker-# { command tracker-# }
hook format-# { event after_edit; files "part#/**"; run "format {file}" }
"""


def skillc(folder, *args):
    os.sync()
    return timed([SKILLC, *args], folder)


def edit(path):
    """Adds a word to the text, in any form."""
    text = path.read_text()
    mark = f"{MARK}{time.time_ns()}"
    is_markdown = path.suffix == ".md"
    path.write_text(
        f"{text}{mark}\n" if is_markdown else text.replace("{{ who", f"{mark} {{{{ who", 1)
    )
    return mark


def builds(label, folder, edited):
    yield f"{label}: cold", skillc(folder, "build")
    yield f"{label}: no-op", skillc(folder, "build")
    edit(folder / edited)
    yield f"{label}: one edit", skillc(folder, "build")


def watch_latency(folder, source, output):
    child = subprocess.Popen(
        [SKILLC, "build", "--watch"], cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    with child:
        start = time.perf_counter()
        child.stdout.readline()
        pause, delays = 0.5 + 2 * (time.perf_counter() - start), []
        for _ in range(5):
            time.sleep(pause)
            mark, start = edit(folder / source), time.perf_counter()
            while mark not in (folder / output).read_text():
                if time.perf_counter() > start + 30:
                    child.terminate()
                    sys.exit(f"--watch never wrote {output}")
                time.sleep(0.002)
            delays.append(time.perf_counter() - start)
        child.terminate()
    return Cost(median(delays), 0)


def plain(folder, count):
    library.plain(folder / "skill-src", count)
    edited = "skill-src/skill-0-1/SKILL.md"
    yield from builds("SKILL.md", folder, edited)
    yield (
        "`--watch`, save to output",
        watch_latency(folder, edited, ".claude/skills/skill-0-1/SKILL.md"),
    )
    skillc(folder, "build")  # the watcher was stopped before it had saved its snapshot
    words = (folder / edited).read_text().split()[4:9]
    for command in (
        ["list"],
        ["graph"],
        ["check"],
        ["match", " ".join(words)],
        ["search", " ".join(words)],
        ["--help"],
    ):
        yield f"`{command[0]}`", skillc(folder, *command)
    for call in ("build('.')", "load('.').index()"):
        yield (
            f"`skillc.{call}`",
            timed([sys.executable, "-c", f"import skillc; skillc.{call}"], folder),
        )
    shutil.rmtree(folder / ".skillc")
    yield "fresh clone: `build --check`", skillc(folder, "build", "--check")


def structured(form):
    def scenario(folder, count):
        library.structured(folder / "skill-src", count, form)
        label, edited = f"{form} with relations and tests", f"skill-src/s1.{form}"
        yield from builds(label, folder, edited)
        yield f"{label}: `--watch`", watch_latency(folder, edited, ".claude/skills/s1/SKILL.md")

    return scenario


def many_to_a_file(folder, count):
    library.structured(folder / "skill-src", count, "skl")
    for number in range(count):
        part = folder / f"skill-src/s{number}.skl"
        with open(folder / f"skill-src/group{number // 100}.skl", "a") as group:
            group.write(part.read_text())
        part.unlink()
    yield from builds("skl, 100 to a file", folder, "skill-src/group0.skl")


def git(folder, *args):
    settings = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    subprocess.run(["git", *settings, *args], cwd=folder, check=True, capture_output=True)


def commit(folder):
    git(folder, "init")
    git(folder, "add", "--all")
    git(folder, "commit", "--message", "All")


def commands(folder, count):
    library.plain(folder / "skill-src", count)
    library.structured(folder / "skill-src/tested", 10, "yaml")
    config = "disable: [skill-0-2]\nprofiles: {fewer: {disable: [skill-0-3]}}\n"
    (folder / "skillc.yaml").write_text(config)
    skillc(folder, "build")
    commit(folder)
    edit(folder / "skill-src/skill-0-1/SKILL.md")
    skillc(folder, "build")
    yield "`diff`, after one edit", skillc(folder, "diff")
    yield "`test --against`", skillc(folder, "test", "--against", "HEAD")
    yield "`targets NAME`", skillc(folder, "targets", "cursor")
    yield "`report`", skillc(folder, "report", "-o", str(folder.parent / "report.html"))
    yield "`pack`", skillc(folder, "pack")
    yield "`enable`", skillc(folder, "enable", "skill-0-2")
    yield "`use`", skillc(folder, "use", "fewer")
    skillc(folder, "build")
    yield "`eject`", skillc(folder, "eject")


def listing(folder, count):
    library.plain(folder / "skill-src", count)
    (folder / "skillc.yaml").write_text("listing: true")
    yield from builds("`listing`", folder, "skill-src/skill-0-1/SKILL.md")


def equipment(folder, count):
    """A subagent, a server and a hook for each twenty skills."""
    library.plain(folder / "skill-src", count)
    for number in range(max(1, count // 20)):
        (folder / f"skill-src/team{number}.skl").write_text(EQUIPMENT.replace("#", str(number)))
    yield from builds("subagents, servers and hooks", folder, "skill-src/skill-0-1/SKILL.md")


def in_place(folder, count):
    library.plain(folder / ".claude/skills", count)
    commit(folder)
    yield "`init`", skillc(folder, "init", "-t", "claude,codex,cursor")
    yield from builds("in place", folder, ".claude/skills/skill-0-1/SKILL.md")


def large_repository(folder, count):
    """A hundred skills in place, among 25 other files for each of `count`."""
    library.plain(folder / ".claude/skills", 100)
    for number in range(count):
        (code := folder / f"src/part{number // 50}/module{number}").mkdir(parents=True)
        for file in range(25):
            (code / f"file{file}.py").write_text(f"print({number}, {file})\n")
    commit(folder)
    yield "large repository: `check`, with no project", skillc(folder, "check")
    yield "large repository: `init`", skillc(folder, "init", "-t", "claude,codex,cursor")
    yield from builds("large repository", folder, ".claude/skills/skill-0-1/SKILL.md")


def added(folder, count):
    library.plain(folder.parent / "library/skills", count)
    commit(folder.parent / "library")
    library.plain(folder / "skill-src", 1, seed=1)
    yield "`add`, from a local repository", skillc(folder, "add", str(folder.parent / "library"))


def sixteen(folder, count):
    library.plain(folder / "skill-src", count)
    (folder / "skillc.yaml").write_text(f"targets: [{', '.join(SIXTEEN.split())}]")
    yield from builds("16 targets", folder, "skill-src/skill-0-1/SKILL.md")


def packages(folder, count):
    library.plain(folder / "skill-src", 10)
    for number in range(1, min(50, count // 2) + 1):
        library.plain(folder / f"packages/p{number}/skill-src", max(1, count // 50), number)
    (folder / "skillc.yaml").write_text("packages: ['packages/*']")
    yield from builds("50 packages", folder, "packages/p1/skill-src/skill-1-0/SKILL.md")


def imported(folder, count):
    library.plain(folder / ".claude/skills", count)
    yield "`import`", skillc(folder, "import")


def measured(scenario, counts, rounds):
    """The costs of each step, by label and size. The sizes take turns, each in a new folder."""
    rows = {}
    for count in counts * rounds:
        with tempfile.TemporaryDirectory() as scratch:
            for label, cost in scenario(Path(scratch, "project"), count):
                rows.setdefault(label, {}).setdefault(count, []).append(cost)
    return rows


def main():
    scenarios = {"plain": plain, "yaml": structured("yaml"), "skl": structured("skl")}
    scenarios |= {"sixteen": sixteen, "packages": packages, "import": imported}
    scenarios |= {"many-to-a-file": many_to_a_file, "commands": commands, "listing": listing}
    scenarios |= {"equipment": equipment, "in-place": in_place, "add": added}
    scenarios |= {"large-repository": large_repository}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skills", type=sizes, default=[20, 2000, 20_000])
    parser.add_argument("--only", nargs="+", choices=scenarios, default=scenarios)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    print_heading("Seconds", *(f"{count:,} skills" for count in args.skills), "Growth", "Peak MB")
    for name in args.only:
        for label, by_size in measured(scenarios[name], args.skills, args.rounds).items():
            seconds = [median(cost.seconds for cost in costs) for costs in by_size.values()]
            growth = f"{seconds[-1] / seconds[-2]:.1f}x" if seconds[1:] else ""
            peak = max(cost.megabytes for costs in by_size.values() for cost in costs)
            print_row(
                label, *(f"{one:.2f}" for one in seconds), growth, f"{peak:.0f}" if peak else ""
            )


if __name__ == "__main__":
    main()
