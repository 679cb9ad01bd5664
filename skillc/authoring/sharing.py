"""Moving a text to another path must not change whether git shares it."""

from skillc import paths
from skillc.fs.files import Files
from skillc.fs.repository import IGNORE_FILE


def sharing_changes(files: Files, moves: dict[str, str]) -> dict[str, str]:
    """`moves` gives the old path of each new one. Returns what would change, by new path."""
    repositories = files.repositories
    originals = {old for old in moves.values() if not paths.is_absolute(old)}
    ignored = repositories.ignored([*moves, *originals])
    with_rules = tuple(one.removesuffix(IGNORE_FILE) for one in originals if _is_ignore_file(one))
    changes = {}
    for new, old in moves.items():
        if old in ignored and new not in ignored:
            changes[new] = f"git ignores {old}, by {ignored[old]}, and would not ignore {new}"
        elif new in ignored and old not in ignored and old in originals:
            changes[new] = f"git would ignore {new}, by {ignored[new]}"
        elif old.startswith(with_rules) and (rule := _rule_that_moves(files, old, originals)):
            changes[new] = f"git tracks {old} in spite of {rule}, and would ignore its copy"
    return changes


def _rule_that_moves(files: Files, old: str, moved: set[str]) -> str:
    """A rule for this file in a `.gitignore` that is moved too."""
    repository = files.repositories.of(old)
    rule = repository.ignore_rule(old) if repository else ""
    source = rule.rpartition(":")[0]
    return rule if _is_ignore_file(source) and source in moved else ""


def _is_ignore_file(path: str) -> bool:
    return paths.base(path) == IGNORE_FILE
