"""What a source's globs mean, and how to say that to a tool.

They mean what they do in a `.gitignore`, with braces: one without a slash is at any depth, a
folder stands for all below it, and `!` takes files out again.
"""

import re
from typing import Literal, NamedTuple

from skillc import paths
from skillc.globs import expand_globs

Globs = tuple[str, ...]
GlobTrait = Literal[
    "slash-anchors",  # `*.py` is at any depth, and `/*.py` at the root
    "no-anchor",  # `*.py` is at any depth, and `/*.py` is nowhere in the project
    "groups",  # parentheses group, so those in a name need brackets
    "excludes-in-order",  # as in git, where nothing below a folder that matches can be taken out
    "excludes-last",  # `!` beats every other glob, wherever it stands
    "negation-matches",  # `!x` is one more glob, which matches every file but `x`
]


class Exclusion(NamedTuple):
    globs: list[str]
    unless: list[str]  # the later globs, which take files in again


class ToolGlobs(NamedTuple):
    globs: Globs
    exclusions: list[Exclusion]  # those that the tool cannot be trusted with


def shared_traits(readers: list[tuple[GlobTrait, ...]]) -> tuple[GlobTrait, ...]:
    """Of a place that several tools read. It gets a `!` only if all of them take it alike."""
    shared = []
    for trait in sorted(set().union(*readers)):
        if not trait.startswith("excludes") or all(trait in traits for traits in readers):
            shared.append(trait)
    return tuple(shared)


def for_tool(globs: Globs, traits: tuple[GlobTrait, ...], prefix: str = "") -> ToolGlobs:
    """`prefix` is a package's folder, for a tool that may match from the root."""
    stated = exclusions(globs)
    is_last = "excludes-last" in traits and not any(one.unless for one in stated)
    is_in_order = "excludes-in-order" in traits
    written, prefixed = [], []
    for sign, glob in _explicit(globs):
        if sign and not (is_last or is_in_order):
            continue
        if "groups" in traits:
            glob = re.sub(r"(?<![@!+*?[])\(([^()|]*)\)", r"[(]\1[)]", glob)
        if sign and is_in_order and glob.endswith("/**"):
            glob += "/*"  # the tool takes `/**` for the folder itself, and not its files
        if "slash-anchors" in traits and _is_at_any_depth(glob):
            written.append(f"{sign}/{glob}")
        else:
            written.append(sign + glob)
        if prefix and not glob.startswith("**"):
            prefixed.append(f"{sign}{prefix}/{glob}")
    # A glob that ends in `*` matches folders too, below which git's order takes nothing out.
    has_folders = any(not sign and glob.endswith("*") for sign, glob in _explicit(globs))
    if is_last or (is_in_order and not has_folders):
        stated = []
    if "no-anchor" in traits and "slash-anchors" not in traits:
        stated += _below_the_root(globs, prefix)
    return ToolGlobs(tuple(dict.fromkeys(written + prefixed)), stated)


def _below_the_root(globs: Globs, prefix: str) -> list[Exclusion]:
    """What `/*.py` leaves out, for a tool that can only be given `*.py`."""
    deeper, others = [], []
    for glob in globs:
        if glob.startswith("/") and "/" not in glob[1:] and glob != "/**":
            deeper.append(paths.join(prefix, f"*/**{glob}"))
        elif not glob.startswith("!"):
            others.append(glob)
    return [Exclusion(deeper, others)] if deeper else []


def exclusions(globs: Globs) -> list[Exclusion]:
    found: list[Exclusion] = []
    for glob in globs:
        if not glob.startswith("!"):
            for earlier in found:
                earlier.unless.append(glob)
        elif found and not found[-1].unless:
            found[-1].globs.append(glob[1:])
        else:
            found.append(Exclusion([glob[1:]], []))
    return found


def from_root_matcher(globs: Globs) -> Globs:
    """As a source says the globs of a tool for which `*.py` is at the root, and `!` comes last."""
    taken_in, taken_out = [], []
    for glob in globs:
        sign, rest = _signed(glob)
        if sign:
            taken_out.append(sign + _anchored(rest))
        else:
            taken_in.append(_anchored(rest))
    if taken_out and not taken_in:
        taken_in = ["**/*"]
    return (*taken_in, *taken_out)


def wildcards_at_root(globs: Globs) -> list[str]:
    """Each `/*.py`, without its slash, unless another glob takes in such files at any depth."""
    found = []
    for glob in globs:
        name = glob.removeprefix("/")
        is_at_root = name != glob and name.startswith("*") and _is_at_any_depth(name)
        if is_at_root and f"**/{name}" not in globs:
            found.append(name)
    return found


def without_exclusions(globs: Globs) -> Globs:
    return tuple(glob for glob in globs if not glob.startswith("!"))


def is_misread(globs: Globs, traits: tuple[GlobTrait, ...]) -> bool:
    """Whether a `!` widens these globs for a tool. Beside no other glob, it does as it says."""
    taken_in = without_exclusions(globs)
    return "negation-matches" in traits and taken_in not in (globs, (), ("**/*",))


def from_folder(globs: Globs, folder: str) -> Globs:
    """The root's globs, as they read in one of its packages."""
    moved = []
    for glob in globs:
        sign, rest = _signed(glob)
        if rest.lstrip("/").startswith(f"{folder}/"):
            rest = _anchored(rest.lstrip("/").removeprefix(f"{folder}/") or "**")
        moved.append(sign + rest)
    return tuple(moved)


def meaning(globs: Globs) -> tuple[frozenset[str], ...]:
    """Equal for lists that differ only in spelling. Order counts only around a `!`."""
    runs: list[set[str]] = [set()]  # those taken in and those taken out, alternating
    for sign, glob in _explicit(tuple(expand_globs(globs))):
        if bool(sign) == bool(len(runs) % 2):
            runs.append(set())
        plain = glob.replace("[(]", "(").replace("[)]", ")")
        runs[-1].add(re.sub(r"(?<![^/])\*\*/\*$", "**", plain))
    return tuple(map(frozenset, runs))


def _signed(glob: str) -> tuple[str, str]:
    if glob.startswith("!"):
        return "!", glob[1:]
    return "", glob


def _anchored(glob: str) -> str:
    """As a source says a glob that starts at the root."""
    is_bare = any(map(_is_at_any_depth, expand_globs((glob,))))
    return f"/{glob}" if is_bare else glob


def _is_at_any_depth(glob: str) -> bool:
    return "/" not in glob.rstrip("/") and glob != "**"


def _explicit(globs: Globs) -> list[tuple[str, str]]:
    """Signs, with globs that start at the root and match only files."""
    found = []
    for glob in globs:
        sign, rest = _signed(glob)
        spelled = _spelled_out(rest)
        if "{" in rest:
            # Braces stay only where each of their parts would be spelled out in the same way.
            parts = [one for part in expand_globs((rest,)) for one in _spelled_out(part)]
            is_simple = not re.search(r"\{[^}]*(?:\{|\.\.)", rest)  # no nesting, and no range
            is_simple &= len({"/" in part for part in parts}) == 1  # all get an anchor, or none
            if not is_simple or set(parts) != set(expand_globs(tuple(spelled))):
                spelled = parts
        found += [(sign, one) for one in spelled]
    return found


def _spelled_out(glob: str) -> list[str]:
    path = glob.strip("/")
    if _is_at_any_depth(glob):
        path = f"**/{path}"
    name = path.rpartition("/")[2]
    if glob.endswith("/") and name != "**":
        return [f"{path}/**".lstrip("/")]
    may_be_folder = "*" not in name and "." not in name[1:]
    return [path, f"{path}/**"] if may_be_folder else [path]
