"""Built globs against the tools' matchers: python -m tests.acceptance.globs NPM_FOLDER

A tool must match the files that the router does. Where its text states an exclusion, it may also
match the files that are excluded.
"""

import json
import subprocess
import sys
import tempfile

from skillc.glob_typing import mended
from skillc.routing.patterns import Patterns
from tests.backends.test_globs import RULES, TABLE, built
from tests.support import Project

FILES = [
    "a.py",
    "setup.py",
    "lib/setup.py",
    "src/a.py",
    "src/b/a.py",
    "a.ts",
    "b.ts",
    "src/a.ts",
    "src/b.tsx",
    "src/b.test.ts",
    "src/gen/b.ts",
    "src/gen/c/b.ts",
    "gen/a.md",
    "v1.md",
    "docs/v2.md",
    "v3.md",
    "Makefile",
    "lib/Makefile",
    "app/[id]/a.tsx",
    "app/i/a.tsx",
    "app/(shop)/a.tsx",
    "app/shop/a.tsx",
]
# Each library, called as the tool calls it.
MATCHERS = """
const picomatch = require("picomatch"), ignore = require("ignore");
const { minimatch, braceExpand } = require("minimatch");
const anyOf = (globs, file) => globs.some(glob => picomatch(glob, { dot: true })(file));
const tools = {
  qwen: anyOf,
  cline: anyOf,
  claude: (globs, file) => ignore()
    .add(globs.flatMap(glob => braceExpand(glob)).map(glob => glob.replace(/\\/\\*\\*$/, "")))
    .ignores(file),
  continue: (globs, file) =>
    globs.some(glob => glob[0] != "!" && minimatch(file, glob)) &&
    !globs.some(glob => glob[0] == "!" && minimatch(file, glob.slice(1))),
};
const [tool, globs, files] = JSON.parse(process.argv[1]);
console.log(JSON.stringify(files.filter(file => tools[tool](globs, file))));
"""


def by_tool(folder, tool, globs):
    command = ["node", "-e", MATCHERS, json.dumps([tool, globs, FILES])]
    return set(json.loads(subprocess.check_output(command, cwd=folder)))


def by_router(globs):
    patterns = Patterns()
    return {file for file in FILES if patterns.covers(tuple(globs), file)}


def main(folder):
    wrong = 0
    for tool in RULES:
        for typed, _, _ in TABLE:
            with tempfile.TemporaryDirectory() as root:
                written = built(Project(root), tool, typed)
            globs = [mended(glob) for glob in typed.split()]
            least = most = by_router(globs)
            if "NOT" in written:
                written.remove("NOT")
                most = by_router([glob for glob in globs if glob[0] != "!"])
            found = by_tool(folder, tool, written)
            if not least or not least <= found <= most:
                wrong += 1
                print(f"{tool}: {written} for {typed} matches {sorted(found)}, not {sorted(least)}")
    print(f"{len(RULES) * len(TABLE)} lists of globs, on {len(FILES)} files: {wrong} are wrong")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
