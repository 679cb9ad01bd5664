"""Import real Cursor and Copilot rules, build for sixteen tools, and check every body and glob.

    python tests/acceptance/rules.py FOLDER_OR_ARCHIVE...

It drives the installed `skillc`, and reads the originals and the outputs without skillc's code.
"""

import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from pathlib import Path

import bracex

TOOLS = (
    "aider antigravity claude cline codex continue copilot cursor gemini kilo kiro opencode qwen "
    "roo trae windsurf"
)
# By ending: the folder that its tool reads, and the key that holds its globs.
KINDS = {
    ".mdc": (".cursor/rules", "globs"),
    ".instructions.md": (".github/instructions", "applyTo"),
}
# Where the tools that load rules by glob look, and the key that they read.
GLOB_RULES = {
    ".cursor/rules/{}.mdc": "globs",
    ".github/instructions/{}.instructions.md": "applyTo",
    ".claude/rules/{}.md": "paths",
    ".trae/rules/{}.md": "globs",
    ".continue/rules/{}.md": "globs",
    ".clinerules/{}.md": "paths",
    ".windsurf/rules/{}.md": "globs",
    ".agents/rules/{}.md": "globs",
    ".kiro/steering/{}.md": "fileMatchPattern",
    ".qwen/rules/{}.md": "paths",
}
EVERYTHING = {"*", "**", "**/*"}
HAND_WRITTEN = "# Our repository\n\nA person wrote this.\n"


def skillc(root, *args):
    command = [sys.executable, "-m", "skillc", "-C", root, *args, "--json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=root)
    if done.returncode:
        sys.exit(f"skillc {args[0]} failed:\n{done.stderr}{done.stdout[-3000:]}")
    return json.loads(done.stdout)


def split(text):
    match = re.match(r"\s*---\n(.*?)\n---[ \t]*\n", text, re.DOTALL)
    return (match[1], text[match.end() :]) if match else ("", text)


def globs_under(key, header):
    """With braces expanded, since some tools need them so."""
    value = re.search(rf"^{key}:(.*(?:\n +- .*)*)", header, re.MULTILINE)
    text = re.sub(r"\n +- ", ",", value[1]).strip() if value else ""
    text = re.sub("""["']""", "", text[1:-1] if text.startswith("[") else text)
    globs = (glob.strip() for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", text))
    return {one for glob in globs if glob for one in bracex.expand(glob.removeprefix("./"))}


def stems(globs):
    """Without what a build spells out for each tool, which globs.py checks."""
    taken_in = (re.sub(r"\[([()])\]", r"\1", glob) for glob in globs if glob[0] != "!")
    return {re.sub(r"^(?:\*\*)?/|/(?:\*\*)?$", "", glob) for glob in taken_in}


def without_paths(text):
    """A link to another rule moves with that rule."""
    return re.sub(r"\]\((?![a-z]+:|#)[^()\s]+\)", "]()", text).strip()


def text_of(path):
    text = path.read_text(encoding="utf-8-sig")
    return tomllib.loads(text)["prompt"] if path.suffix == ".toml" else text


def set_up(collection, root):
    """Returns each original's text and the key of its globs, by its path in the project."""
    originals = {}
    for ending, (folder, key) in KINDS.items():
        for file in sorted(collection.rglob(f"*{ending}")):
            (root / folder).mkdir(parents=True, exist_ok=True)
            shutil.copy(file, root / folder)
            originals[f"{folder}/{file.name}"] = (text_of(file), key)
    (root / "skillc.yaml").write_text(f"targets: [{', '.join(TOOLS.split())}]\n")
    (root / "AGENTS.md").write_text(HAND_WRITTEN)
    return originals


def outputs_by_name(root):
    found = {}
    for path in root.glob(".*/**/*"):
        if path.is_file() and ".skillc" not in path.parts:
            name = path.parent.name if path.name == "SKILL.md" else path.name.partition(".")[0]
            found.setdefault(name, []).append(path)
    return found


def problems_of(root, rule, original, outputs, shared):
    text, key = original
    header, body = split(text)
    name, body, globs = rule["name"], without_paths(body), globs_under(key, header)
    source = split(text_of(root / rule["source"]))
    if without_paths(source[1]) != body:
        yield "its source has another body"
    is_always = "alwaysApply: true" in header or (key == "applyTo" and globs & EVERYTHING)
    expected = "always" if is_always else "files" if globs else None
    if rule["activation"] not in ([expected] if expected else ["auto", "manual"]):
        yield f"it is loaded as `{rule['activation']}`"
    texts = {path: without_paths(text_of(path)) for path in outputs.get(name, ())}
    # A tool that would run part of a body is sent to a file that holds all of it.
    for path in (path for path in texts if body not in texts[path]):
        if f"/{name}/SKILL.md`" not in texts[path] or not any(body in t for t in texts.values()):
            yield f"{path.relative_to(root)} lacks its body"
    if not texts or (is_always and body not in shared):
        yield "it is missing from the output"
    for pattern, their_key in GLOB_RULES.items() if expected == "files" else ():
        path = root / pattern.format(name)
        if their_key == "applyTo" and not path.exists():
            continue  # Copilot reads Claude's rules, and gets none of its own beside them
        written = globs_under(their_key, split(text_of(path))[0]) if path.exists() else set()
        if stems(written) != stems(globs):
            yield f"{pattern.format(name)} lacks its globs"


def must_stay(text, key):
    """Without `applyTo`, Copilot's CLI always sends a file and VS Code does not. And the CLI would
    get an always-on one twice, since here its editions and Codex cannot share one file."""
    globs = globs_under(key, split(text)[0])
    return key == "applyTo" and (not globs or bool(globs & EVERYTHING))


def check(collection, root):
    originals = set_up(collection, root)
    if not originals:
        return [f"{collection} holds no {' or '.join(KINDS)} file"]
    report = skillc(root, "import")
    rules = {path: rule for rule in report["imported"] for path in rule["from"]}
    staying = {path for path, original in originals.items() if must_stay(*original)}
    problems = [f"{path} was not imported" for path in originals.keys() - rules.keys() - staying]
    built = skillc(root, "build")
    outputs, shared = outputs_by_name(root), without_paths(text_of(root / "AGENTS.md"))
    for path, rule in rules.items():
        found = problems_of(root, rule, originals[path], outputs, shared)
        problems += [f"{path}: {problem}" for problem in found]
        if (root / path).exists() and (root / path) not in outputs.get(rule["name"], ()):
            problems.append(f"{path} is still there, beside its output")
    for path in staying:
        if path in rules or text_of(root / path) != originals[path][0]:
            problems.append(f"{path} did not stay as it was")
    if not shared.startswith(HAND_WRITTEN.strip()):
        problems.append("AGENTS.md lost its hand-written text")
    if skillc(root, "build")["changes"] or skillc(root, "import")["imported"]:
        problems.append("a second build or import has something to do")
    print(f"{len(originals)} rules, {len(staying)} left in place, {len(built['targets'])} tools")
    return problems


def main(arguments):
    problems = []
    for argument in map(Path, arguments):
        with tempfile.TemporaryDirectory() as scratch:
            root, collection = Path(scratch, "project"), argument
            root.mkdir()
            if argument.is_file():
                with tarfile.open(argument) as archive:
                    archive.extractall(collection := Path(scratch, "unpacked"), filter="data")
            print(f"{argument.name}: ", end="")
            problems += check(collection, root)
    print("\n".join(problems) or "every body and glob is intact")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
