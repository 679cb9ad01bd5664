"""What git says of a project's files: which it ignores, and which it tracks.

Constraints:
- A build with nothing to do starts no process. So whatever an answer rests on is noted as an
  input: the ignore files, git's configuration and, only where it decided something, the index.
- The index changes with every `git add`. So the ignore rules are asked about without it, and it
  is read only for a file that would otherwise be left out.
"""

import os
import re
from binascii import crc32
from functools import cached_property

from skillc import git, paths
from skillc.diagnostics import Diagnostic, SkillcError, warning
from skillc.fs.read_log import ReadLog
from skillc.ir import SKILL_FILE
from skillc.scalars import FLAGS

IGNORE_FILE = ".gitignore"
ANY_SKILLS_FILE = "any-skill/any-file"  # a rule that ignores this ignores all that a folder holds
EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE = "100755", "120000", "160000"
# Past either of these, one listing of a whole folder is quicker than listings of its parts.
_MANY_LISTINGS, _MANY_PATHS = 4, 50


class Repository:
    """One work tree. Paths are from the project's root, or absolute outside it."""

    def __init__(self, root: str, log: ReadLog, top: str) -> None:
        """Raises if git is missing, or will not read it."""
        self.root, self.log, self.top = root, log, top
        self._prefix = os.path.join(os.path.normpath(os.path.join(root, top)), "").replace(
            os.sep, "/"
        )
        self._root = os.path.join(root, "").replace(os.sep, "/")
        asked = ("--git-path", "index", "--git-path", "info/exclude")
        places = paths.decoded(self.run("rev-parse", *asked)).splitlines()
        self._index_file, exclude_file = map(self._from_project, places)
        self._settings, settings_files = self._configuration()
        own_list = self._settings.get("core.excludesfile", f"{_configuration_home()}/git/ignore")
        self.exclude_files = [self._from_project(os.path.expanduser(own_list)), exclude_file]
        self.inputs = [*settings_files, *self.exclude_files]
        self._rules: dict[str, str] = {}
        self._listings = 0
        self._searches: dict[bool, dict[frozenset[str], list[str]]] = {}
        self._listed: set[str] = set()
        self._indexes: dict[str, tuple[dict[str, str], set[str]]] = {}

    def run(self, *arguments: str, given: bytes = b"", **variables: str) -> bytes:
        return git.output(self._prefix, *arguments, given=given, **variables | self._variables)

    @property
    def _variables(self) -> dict[str, str]:
        # The ceiling keeps git from taking a repository further up for a damaged one.
        ceiling = paths.parent(self._prefix[:-1])
        return {"LC_ALL": "C", "GIT_CEILING_DIRECTORIES": ceiling} | git.OFFLINE

    def names(self, *arguments: str, **variables: str) -> list[str]:
        return git.names(self.run(*arguments, given=b"", **variables))

    def inner(self, path: str) -> str:
        """A path from the top of the work tree."""
        return f"{paths.join(self._root[:-1], path)}/".removeprefix(self._prefix)[:-1]

    def pathspec(self, path: str) -> str:
        return f":(literal){self.inner(path) or '.'}"

    def _from_project(self, inner: str) -> str:
        full = os.path.normpath(os.path.join(self._prefix, inner)).replace(os.sep, "/")
        return full.removeprefix(self._root)

    def _configuration(self) -> tuple[dict[str, str], list[str]]:
        """Its values, and the files that they come from or would."""
        printed = self.names("config", "-z", "--list", "--show-origin")
        values = {}
        files = [os.path.expanduser("~/.gitconfig"), f"{_configuration_home()}/git/config"]
        for origin, setting in zip(printed[::2], printed[1::2], strict=True):
            key, _, value = setting.partition("\n")
            values[key] = value
            if origin.startswith("file:"):
                files.append(origin.removeprefix("file:"))
        return values, list(dict.fromkeys(map(self._from_project, files)))

    def _is_on(self, key: str, default: str = "true") -> bool:
        value = self._settings.get(key, default).lower()
        return FLAGS.get(value, value != "0")

    @cached_property
    def has_modes(self) -> bool:
        """Whether the executable bits on the disk mean anything."""
        return self._is_on("core.filemode")

    @cached_property
    def has_links(self) -> bool:
        return self._is_on("core.symlinks")

    def ignore_rule(self, path: str) -> str:
        """The file and line that ignore a path, tracked or not. Empty if none does."""
        if path not in self._rules:
            self.ask([path])
        return self._rules[path]

    def ask(self, asked: list[str], within: str | None = None) -> None:
        """Look up many paths at once. If a walk of a folder asks, that folder is `within`."""
        due = [path for path in asked if path not in self._rules]
        if due and within is not None:
            self._list(due, within)
            due = [path for path in due if path not in self._rules]
        if due:
            self._check_ignore(due)

    def _list(self, asked: list[str], within: str) -> None:
        """Note all that no rule ignores at and below these paths, since a walk goes there next."""
        unlisted = [one for one in asked if self._listed.isdisjoint((one, *paths.parents(one), ""))]
        if not unlisted:
            return
        if self._listings >= _MANY_LISTINGS or len(unlisted) > _MANY_PATHS:
            unlisted = [within]
        self._listings += 1
        self._listed.update(unlisted)
        # To git, with no index, every file is untracked.
        no_index = os.path.join(self.root, self._index_file) + ".absent"
        options = ("-z", "--others", "--exclude-standard", "--", *map(self.pathspec, unlisted))
        shown = self._in_project(within, self.names("ls-files", *options, GIT_INDEX_FILE=no_index))
        self._rules |= dict.fromkeys([*shown, *paths.folders_above(shown)], "")

    def _check_ignore(self, due: list[str]) -> None:
        given = os.fsencode("".join(f"./{self.inner(path)}\0" for path in due))
        options = ("--no-index", "--verbose", "--non-matching", "-z", "--stdin")
        fields = paths.decoded(self.run("check-ignore", *options, given=given)).split("\0")
        for number, path in enumerate(due):
            source, line, pattern = fields[4 * number : 4 * number + 3]
            self._rules[path] = ""
            if pattern and not pattern.startswith("!"):
                shown = self._from_project(source)
                is_own = shown == self.exclude_files[0]
                self._rules[path] = "your own ignore file" if is_own else f"{shown}:{line}"
        # Git ignores all that an ignored folder holds, so these need no question of their own.
        for folder in paths.folders_above(path for path in due if not self._rules[path]):
            self._rules.setdefault(folder, "")

    def holding(self, words: set[str]) -> list[str]:
        """The project's tracked text files that have one of these words."""
        options = ["-z", "--files-with-matches", "-I", "--fixed-strings", "--no-color"]
        options += ["--no-recurse-submodules", *(f"-e{word}" for word in sorted(words))]
        return self._in_project("", self._searched("grep", *options, "--", self.pathspec("")))

    def _searched(self, *arguments: str) -> list[str]:
        """For an answer that rests on files which are no inputs. The log keeps the question."""
        printed = self.run(*arguments)
        self.log.searches.append((self._prefix, arguments, self._variables, crc32(printed)))
        return git.names(printed)

    def search(self, names: list[str], untracked: bool) -> list[str]:
        """Git tries each pattern on each path, so all hidden names share two."""
        self.log.depend_on(self.root, self._index_file)
        plain = frozenset(name for name in names if not name.startswith("."))
        for earlier, found in self._searches.get(untracked, {}).items():
            if plain <= earlier:
                return found
        top = re.sub(r"[][*?\\]", r"\\\g<0>", self.inner(""))
        patterns = [paths.join(top, f"**/{name}") for name in (".*", ".*/**", *sorted(plain))]
        options = ["--others", "--exclude-standard"] if untracked else []
        specs = [f":(glob){pattern}" for pattern in patterns]
        arguments = ("ls-files", "-z", "--cached", *options, "--", *specs)
        listed = self._searched(*arguments) if untracked else self.names(*arguments)
        found = self._in_project("", listed)
        self._searches.setdefault(untracked, {})[plain] = found
        return found

    def _in_project(self, folder: str, inner_paths: list[str]) -> list[str]:
        """Paths that git gave for the contents of a folder."""
        length = len(self.inner(folder))
        return [paths.join(folder, path[length:].strip("/")) for path in inner_paths]

    def _index(self, path: str) -> tuple[dict[str, str], set[str]]:
        """The modes of the tracked files near a path, and their folders."""
        self.log.depend_on(self.root, self._index_file)
        below_top = paths.relative(path, self.top) if self._is_inside else path
        folder = paths.join(self.top if self._is_inside else "", below_top.partition("/")[0])
        if folder not in self._indexes:
            lines = self.names("ls-files", "-z", "--stage", "--", self.pathspec(folder))
            tracked = self._in_project(folder, [line.partition("\t")[2] for line in lines])
            modes = dict(zip(tracked, [line[:6] for line in lines], strict=True))
            self._indexes[folder] = modes, paths.folders_above(modes)
        return self._indexes[folder]

    @cached_property
    def _is_inside(self) -> bool:
        """False for a repository that holds the project in a subfolder."""
        return self._prefix == self._root or not self._root.startswith(self._prefix)

    def mode(self, path: str) -> str:
        """As git writes it. Empty for a file that is not tracked."""
        return self._index(path)[0].get(path, "")

    def tracks(self, path: str) -> bool:
        """The file, or any file in the folder."""
        modes, folders = self._index(path)
        return path in modes or path in folders

    def is_ignored(self, path: str) -> bool:
        return bool(self.ignore_rule(path)) and not self.tracks(path)

    def disowns_project(self) -> bool:
        """As a home folder's repository does that ignores all but a few dotfiles."""
        if self._is_inside:
            return False
        samples = [ANY_SKILLS_FILE, f"{paths.parent(ANY_SKILLS_FILE)}/{SKILL_FILE}"]
        self.ask(samples)
        return all(map(self.ignore_rule, samples)) and not self._index("")[0]

    def is_checked_out(self, path: str) -> bool:
        """False for what lies outside a sparse checkout, or in a submodule that is not fetched."""
        if path in self._outside_sparse_checkout:
            return False
        for folder in paths.parents(path):
            if self.mode(folder) == SUBMODULE_MODE and self.log.probe(self.root, folder)[0]:
                self.log.probe(self.root, f"{folder}/.git")  # which fetching it makes
                return bool(os.listdir(os.path.join(self.root, folder)))
        return True

    @cached_property
    def _outside_sparse_checkout(self) -> set[str]:
        if not self._is_on("core.sparsecheckout", "false"):
            return set()
        lines = self.names("ls-files", "-z", "-t", "--", self.pathspec(""))
        skipped = [line[2:] for line in lines if line.startswith("S ")]
        return set(self._in_project("", skipped))

    def is_unmerged(self, path: str) -> bool:
        self.log.depend_on(self.root, self._index_file)
        return bool(self.run("ls-files", "--unmerged", "--", self.pathspec(path)))

    def is_modified(self, path: str, data: bytes) -> bool:
        """Whether a tracked file differs from the index. Git would run filters to tell."""
        if not self.mode(path) or self.is_unmerged(path):
            return bool(self.mode(path))
        staged = self.run("cat-file", "blob", f":0:{self.inner(path)}")
        return staged.replace(b"\r\n", b"\n") != data.replace(b"\r\n", b"\n")

    @cached_property
    def converted_to_crlf(self) -> set[str]:
        """The files that git stores with LF, and checked out with CRLF."""
        lines = self.names("ls-files", "-z", "--eol", "--", self.pathspec(""))
        converted = [line for line in lines if line.split()[:2] == ["i/lf", "w/crlf"]]
        return set(self._in_project("", [line.partition("\t")[2] for line in converted]))

    def commit_named(self, ref: str) -> str:
        """Empty if there is none. The name goes in as data, so it is never taken for an option."""
        for question in ("{}", "{}^{{commit}}"):  # in two steps, as `:/words` takes no suffix
            given = os.fsencode(question.format(ref)) + b"\n"
            answer = self.run("cat-file", "--batch-check=%(objectname)", given=given)
            if not re.fullmatch(rb"[0-9a-f]+\n", answer):
                return ""
            ref = answer.decode().strip()
        return ref

    def last_commit(self, path: str) -> str:
        """The latest on this branch that changed a path. Empty if none did."""
        asked = ("rev-list", "-1", "--ignore-missing", "HEAD", "--", self.pathspec(path))
        return self.run(*asked).decode().strip()


def _configuration_home() -> str:
    return os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")


class Repositories:
    """The repository of each folder. A source folder may hold submodules, or lie in none."""

    def __init__(self, root: str, log: ReadLog) -> None:
        self.root, self.log = root, log
        self.diagnostics: list[Diagnostic] = []
        self._above_root = list(paths.parents(root.replace(os.sep, "/")))
        self._by_top: dict[str, Repository | None] = {}

    def folders_upwards(self, folder: str) -> list[str]:
        """A folder and those above it, as far as the top of its repository or of the disk."""
        steps = [folder, *paths.parents(folder)]
        if not paths.is_absolute(folder):
            steps = [*filter(None, steps), "", *self._above_root]
        for number, step in enumerate(steps):
            if self.has_git(step):
                return steps[: number + 1]
        return steps

    def has_git(self, folder: str) -> bool:
        return bool(self.log.probe(self.root, paths.join(folder, ".git"))[0])

    def around(self, folder: str) -> Repository | None:
        top = self.folders_upwards(folder)[-1]
        repository = self.at(top) if self.has_git(top) else None
        return None if repository and repository.disowns_project() else repository

    def of(self, path: str) -> Repository | None:
        return self.around(paths.parent(path))

    def at(self, top: str) -> Repository | None:
        if top not in self._by_top:
            self._by_top[top] = None
            try:
                self._by_top[top] = Repository(self.root, self.log, top)
            except SkillcError as problem:
                if "not a git repository" not in str(problem):
                    message = f"{problem}, so only the `.gitignore` files say what is private"
                    self.diagnostics.append(warning("git-failed", message))
        repository = self._by_top[top]
        for path in repository.inputs if repository else ():
            self.log.depend_on(self.root, path)
        return repository

    def tracks(self, path: str) -> bool:
        repository = self.of(path)
        return bool(repository and repository.tracks(path))

    def ignored(self, asked: list[str]) -> dict[str, str]:
        """Those that git ignores and does not track, each with the rule."""
        by_folder: dict[str, list[str]] = {}
        for path in asked:
            by_folder.setdefault(paths.parent(path), []).append(path)
        by_repository: dict[Repository, list[str]] = {}
        by_top: dict[str, Repository | None] = {}
        on_the_way: set[str] = set()
        for folder, group in by_folder.items():
            upwards = self.folders_upwards(folder)
            if (top := upwards[-1]) not in by_top:
                by_top[top] = self.around(top)
            if repository := by_top[top]:
                by_repository.setdefault(repository, []).extend(group)
                on_the_way.update(upwards)
        for folder in sorted(on_the_way):
            self.log.depend_on(self.root, paths.join(folder, IGNORE_FILE))
        found = {}
        for repository, group in by_repository.items():
            repository.ask(group)
            for path in filter(repository.is_ignored, group):
                found[path] = repository.ignore_rule(path)
        return found
