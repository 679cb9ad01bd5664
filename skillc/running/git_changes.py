"""The files of a project that git sees as changed."""

from skillc import git, paths
from skillc.diagnostics import SkillcError, error

# A rename counts as its two names. Paths are from the project, which may lie below the top.
_DIFF = ("diff", "--name-only", "-z", "--no-renames", "--relative", "--ignore-submodules=dirty")


def changed_paths(root: str, ref: str) -> list[str]:
    """Since HEAD forked from `ref`: committed, staged, unstaged or untracked. Removed ones too."""
    printed = _git(root, "ls-files", "-z", "--others", "--exclude-standard")
    if ref == "HEAD" and not _commit(root, ref):
        printed += _git(root, "ls-files", "-z", "--cached")
    else:
        base = _fork_point(root, ref)
        printed += _git(root, *_DIFF, base, "--") + _git(root, *_DIFF, "--cached", base, "--")
    return sorted({name.rstrip("/") for name in git.names(printed)})


def _git(root: str, *arguments: str) -> bytes:
    # During a commit, git holds the lock on the index.
    variables = git.OFFLINE | {"GIT_OPTIONAL_LOCKS": "0"}
    return git.output(root, "-c", "diff.autoRefreshIndex=true", *arguments, given=b"", **variables)


def _commit(root: str, ref: str) -> str:
    """Empty if there is none."""
    asked = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    return paths.decoded(_git(root, *asked)).strip()


def _fork_point(root: str, ref: str) -> str:
    advice = "in CI, fetch the whole history, as with `fetch-depth: 0`"
    if not (commit := _commit(root, ref)):
        message = f"git knows no commit `{ref}`"
        raise SkillcError(error("git-failed", message, None, f"check the name; {advice}"))
    if not (base := paths.decoded(_git(root, "merge-base", commit, "HEAD")).strip()):
        message = f"`{ref}` and HEAD have no commit in common here"
        raise SkillcError(error("git-failed", message, None, advice))
    return base
