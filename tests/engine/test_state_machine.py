"""Whatever people do, an incremental build equals a clean one, and loses nobody's bytes.

To run it long: SKILLC_TEST_EXAMPLES=1000 pytest tests/engine/test_state_machine.py
"""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from skillc.engine.request import Request
from skillc.engine.watch import Watcher
from tests.support import Project, codes, skill_md

NAMES = st.sampled_from(["a", "b", "c", "d"])
TARGETS = st.sets(
    st.sampled_from(["claude", "codex", "gemini", "cursor", "cline", "aider", "kiro"]), min_size=1
)
KINDS = st.sampled_from(
    [
        {},
        {"activation": "always"},
        {"activation": "manual"},
        {"globs": "'*.py'"},
        {"requires": "base"},
        {"include": "../part.md"},
        {"variables": "{v: one}"},
        {"targets": "[claude]"},
    ]
)
THEIR_FILES = {
    "AGENTS.md": "Our notes.\n",
    "CLAUDE.md": "For Claude.",
    ".claude/skills/a/mine.txt": "Keep me.",
    ".gemini/settings.json": '{\n  // ours\n  "theme": "dark"\n}\n',
}


def without_record(project):
    """Where the record lies depends on what git ignores, and its order on merges."""
    records = (".agents/.skillc/", "skillc-record/")
    return {path: data for path, data in project.tree().items() if not path.startswith(records)}


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.top = Path(tempfile.mkdtemp())
        self.numbers = count()
        self.project = Project(self.top / "start")
        self.theirs = {}

    def teardown(self):
        shutil.rmtree(self.top, ignore_errors=True)

    @initialize(
        ignored=st.sampled_from(["", ".*/\n", "skills/\n"]),
        theirs=st.sets(st.sampled_from(sorted(THEIR_FILES))),
    )
    def start(self, ignored, theirs):
        self.theirs = {name: THEIR_FILES[name] for name in theirs} | {".gitignore": ignored}
        self.project.skill("base").write({"skill-src/part.md": "Part.", **self.theirs})
        self.settle()
        self.project.commit().git("add", "-f", *self.theirs)
        self.project.commit()

    def settle(self):
        assert set(codes(self.project.build(), "error")) == set()
        clean = Project(self.top / f"clean{next(self.numbers)}").write(self.theirs)
        shutil.copytree(self.project.root / "skill-src", clean.root / "skill-src")
        if self.project.exists("skillc.yaml"):
            clean.write({"skillc.yaml": self.project.read("skillc.yaml")})
        clean.build()
        assert without_record(self.project) == without_record(clean)
        assert self.project.run("build", "--check").status == 0
        shutil.rmtree(clean.root)

    def change(self, name, keys):
        body = f"Text {next(self.numbers)} {{{{ v }}}} [b](../b/SKILL.md)"
        self.project.write({f"skill-src/{name}/SKILL.md": skill_md(body=body, **keys)})

    @rule(name=NAMES, keys=KINDS, only=st.none() | TARGETS)
    def edit(self, name, keys, only):
        self.change(name, keys)
        if only:
            self.project.build("-t", ",".join(only))
        self.settle()

    @rule(name=NAMES, saves=st.lists(KINDS, min_size=1, max_size=2))
    def save_under_a_watcher(self, name, saves):
        root = self.project.root.resolve()
        watcher = Watcher(str(root), Request())
        watcher.build()
        for keys in (keys for keys in saves for _ in range(2)):  # the second changes only the text
            self.change(name, keys)
            watcher.build({str(root / f"skill-src/{name}/SKILL.md")})
            assert not watcher.workspace.compilation.errors
        watcher.build()
        assert self.project.build()["changes"] == []
        self.settle()

    @rule(name=NAMES, path=st.sampled_from(["x", "x/y", "docs/z.md"]))
    def put_asset(self, name, path):
        folder = self.project.root / "skill-src" / name
        shutil.rmtree(folder / "x", ignore_errors=True)
        (folder / "x").unlink(missing_ok=True)
        self.project.write({f"skill-src/{name}/{path}": str(next(self.numbers))})
        self.settle()

    @rule(name=NAMES, new=st.none() | NAMES)
    def remove_or_rename(self, name, new):
        folder = self.project.root / "skill-src" / name
        if folder.exists() and new and not folder.with_name(new).exists():
            folder.rename(folder.with_name(new))
        shutil.rmtree(folder, ignore_errors=True)
        self.settle()

    @rule(
        tools=TARGETS,
        extra=st.sampled_from(
            ["", "locale: zh", "variables: {v: two}", "index: {inline: true}", "disable: [b]"]
        ),
    )
    def configure(self, tools, extra):
        self.project.write({"skillc.yaml": f"targets: [{', '.join(sorted(tools))}]\n{extra}"})
        self.settle()

    @rule()
    def edit_fragment_and_lose_the_cache(self):
        self.project.write({"skill-src/part.md": f"Part {next(self.numbers)}."})
        shutil.rmtree(self.project.root / ".skillc/cache")
        self.settle()

    @rule(data=st.data())
    def edit_by_hand(self, data):
        generated = [
            p
            for p in self.project.tree()
            if p.endswith("SKILL.md") and not p.startswith("skill-src")
        ]
        path, text = data.draw(st.sampled_from(sorted(generated))), f"By hand {next(self.numbers)}"
        self.project.write({path: text})
        assert self.project.refused() == ["edited-output"]
        self.project.build("--force")
        assert text.encode() in self.project.tree(".skillc/backups").values()
        self.settle()

    @rule(name=NAMES, keys=KINDS)
    def clone_and_edit(self, name, keys):
        folder = self.top / f"clone{next(self.numbers)}"
        self.project.commit().git("clone", ".", folder)
        self.project = Project(folder)
        self.change(name, keys)
        self.settle()

    @rule(names=st.lists(NAMES, min_size=2, max_size=2, unique=True), ours=KINDS, theirs=KINDS)
    def merge(self, names, ours, theirs):
        side = f"side{next(self.numbers)}"
        self.project.commit().git("branch", side)
        for name, keys, then in ((names[0], ours, side), (names[1], theirs, "-")):
            self.change(name, keys)
            self.settle()
            self.project.commit().git("checkout", then)
        # Conflicts can only be in generated files, and the build settles them.
        self.project.git("merge", side, check=False)
        self.settle()
        self.project.commit()

    @rule()
    def clean(self):
        assert self.project.run("clean").status == 0
        left = {
            p: data.decode() for p, data in self.project.tree().items() if not p.startswith("skill")
        }
        assert left == self.theirs
        self.settle()


TestTeam = Team.TestCase
SETTINGS = settings(
    max_examples=int(os.environ.get("SKILLC_TEST_EXAMPLES", 3 if os.name == "nt" else 12)),
    stateful_step_count=12,
    derandomize=True,
    phases=[Phase.generate],  # shrinking takes many minutes
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
TestTeam.settings = SETTINGS
