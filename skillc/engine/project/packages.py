"""The folders that `packages` names. Only the folders on a pattern's way are listed."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase

from skillc import paths
from skillc.config import Config
from skillc.diagnostics import Diagnostic, SkillcError, error, warning
from skillc.filenames import CONFIG_FILE, DEFAULT_SOURCES
from skillc.frontends.sources import parse_config
from skillc.fs.disk import Disk
from skillc.fs.files import Files

_DEPTH_OF_ANY = 3  # how far `**` reaches


def matching_folders(files: Files, config: Config, found: list[Diagnostic]) -> list[str]:
    folders: dict[str, None] = {}
    for number, written in enumerate(config.packages):
        span = config.origin.span(f"packages.{number}")
        pattern = paths.normal("", written.removeprefix("!").replace("\\", "/"))
        if paths.is_outside(pattern) or pattern.count("**") > 1:
            message = f"the packages `{written}` must lie inside the project, with one `**` at most"
            raise SkillcError(error("unsafe-path", message, span))
        matches = list(_expand(files, "", pattern.split("/")))
        if written.startswith("!"):
            folders = {folder: None for folder in folders if folder not in matches}
        elif not matches:
            found.append(warning("unused-pattern", f"no folder matches `{written}`", span))
        else:
            folders |= dict.fromkeys(matches)
    return sorted(filter(None, folders))


def find_packages(files: Files, config: Config, found: list[Diagnostic]) -> list[str]:
    packages = []
    for folder in matching_folders(files, config, found):
        if not any(files.probe(f"{folder}/{name}").kind for name in (DEFAULT_SOURCES, CONFIG_FILE)):
            continue
        if nested := nested_repository(files, f"{folder}/{CONFIG_FILE}"):
            message = f"{nested} is a repository of its own, so {folder} is not built from here"
            advice = "run `skillc build` inside it"
            found.append(
                warning("nested-repository", message, config.origin.span("packages"), advice)
            )
        else:
            packages.append(folder)
    return packages


def nested_repository(files: Files, path: str) -> str | None:
    return next((f for f in paths.parents(path) if files.probe(f"{f}/.git").kind), None)


def _expand(files: Files, folder: str, parts: list[str], depth: int = 0) -> Iterator[str]:
    if not parts or parts == [""]:
        yield folder
    elif not any(sign in parts[0] for sign in "*?["):
        path = paths.join(folder, parts[0])
        if files.probe(path) == ("folder", path):
            yield from _expand(files, path, parts[1:])
    else:
        if parts[0] == "**":
            yield from _expand(files, folder, parts[1:])
        for name, kind in files.listing(folder).items():
            if (
                kind != "folder"
                or name.startswith(".")
                or name in ("node_modules", DEFAULT_SOURCES)
            ):
                continue
            if parts[0] == "**" and depth < _DEPTH_OF_ANY:
                yield from _expand(files, paths.join(folder, name), parts, depth + 1)
            elif parts[0] != "**" and fnmatchcase(name, parts[0]):
                yield from _expand(files, paths.join(folder, name), parts[1:])


def lists_package(root: str, folder: str) -> bool:
    files = Disk(root)
    try:
        config, _ = parse_config(files.read_text(CONFIG_FILE), CONFIG_FILE, Config())
        packages = find_packages(files, config, [])
    except SkillcError:
        # Building the package alone could give other files, so the root's error must be seen.
        return True
    return os.path.relpath(folder, root).replace(os.sep, "/") in packages
