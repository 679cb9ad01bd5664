"""A server as an entry of one tool's settings."""

from typing import Any

from msgspec import Struct

from skillc.backends.equipment.server_files import BEARER, BEARER_HEADER, ROOT, ServerFile
from skillc.backends.equipment.server_launcher import launcher
from skillc.equipment import Server
from skillc.server_text import Reference, lone_reference, parts_of, references_in


class Loss(Struct, frozen=True):
    mark: str  # the key that it is about
    what: str  # follows the tool's name
    is_fatal: bool = False  # the tool does not get the server


class Written(Struct):
    entry: dict[str, Any] = {}
    losses: list[Loss] = []
    launcher_purposes: list[str] = []  # empty without a launcher


def written(server: Server, file: ServerFile, start_at: str) -> Written:
    """With `start_at`, a program runs in the folder that has this settings file."""
    result = Written()
    kind = file.http_type if server.url else file.stdio_type
    if kind:
        result.entry[file.type_key] = kind
    if server.url:
        _add_url(result, server, file)
    else:
        _add_program(result, server, file, start_at)
    result.entry = {key: value for key, value in result.entry.items() if value}
    return result


def _add_url(result: Written, server: Server, file: ServerFile) -> None:
    headers: dict[str, str] = {}
    result.entry[file.url] = _as_near_as_possible(result, "url", server.url, file)
    result.entry[file.headers] = headers
    for name, value in server.headers.items():
        mark = f"headers.{name}"
        if not _forward_header(result, name, value, file):
            headers[name] = _as_near_as_possible(result, mark, value, file)
        elif references_in(value)[0].default:
            result.losses.append(Loss(mark, f"has no default for the variable in `{mark}`"))


def _forward_header(result: Written, name: str, value: str, file: ServerFile) -> bool:
    if not file.forwarding:
        return False
    is_bearer = name.lower() == BEARER_HEADER.lower() and value.lower().startswith(BEARER.lower())
    if variable := lone_reference(value):
        result.entry.setdefault(file.forwarding.headers, {})[name] = variable.name
    elif is_bearer and (variable := lone_reference(value[len(BEARER) :])):
        result.entry[file.forwarding.bearer] = variable.name
    return bool(variable)


def _as_near_as_possible(result: Written, mark: str, text: str, file: ServerFile) -> str:
    """For a text that no launcher can help with."""
    for part in parts_of(text):
        if isinstance(part, str):
            if file.would_expand(part):
                result.losses.append(Loss(mark, f"takes some text in `{mark}` for a variable"))
        elif not file.variable and part.default is None:
            result.losses.append(Loss(mark, f"cannot read `{part.name}` in `{mark}`", True))
        elif not file.variable:
            result.losses.append(Loss(mark, f"always uses the default of `{part.name}`"))
        elif part.default and not file.has_defaults:
            result.losses.append(Loss(mark, f"has no default for `{part.name}`"))
    return file.spelt(text)


def _add_program(result: Written, server: Server, file: ServerFile, start_at: str) -> None:
    may_launch = server.launcher is not False and file.passes_variables
    words = [server.command, *server.args]
    needs_help = may_launch and not all(map(file.can_spell, (*words, *server.env.values())))
    env: dict[str, str] = {}
    exported: dict[str, str] = {}
    passed: list[str] = []  # the user's variables that must arrive under their own names
    used = {one.name for one in references_in(*words, *server.env.values())}
    for name, value in server.env.items():
        is_unchanged = value == str(Reference(name))
        would_hide = name in used and not is_unchanged  # the launcher may need the user's value
        if is_unchanged and not file.variable and file.passes_variables:
            passed.append(name)
        elif needs_help and (would_hide or not file.can_spell(value)):
            exported[name] = value
        else:
            env[name] = _as_near_as_possible(result, f"env.{name}", value, file)

    joined = words if may_launch and not all(map(file.can_spell, words)) else []
    line = []
    if may_launch and (start_at or exported or joined):
        line = launcher(server.name, start_at, exported, joined, file.expands)
        line = [word.replace(ROOT, file.root) for word in line]
        passed += [one.name for one in references_in(*exported.values(), *joined)]
        if start_at:
            result.launcher_purposes.append("find its files from a subfolder")
        if exported or joined:
            result.launcher_purposes.append("pass on its variables and text")
    elif start_at:
        result.losses.append(Loss("launcher", "does not find its files from a subfolder"))
    if not joined:
        marks = ["command", *(f"args.{number}" for number in range(len(server.args)))]
        for mark, word in zip(marks, words, strict=True):
            line.append(_as_near_as_possible(result, mark, word, file))

    if file.args:
        result.entry |= {"command": line[0], file.args: line[1:]}
    else:
        result.entry["command"] = line
    result.entry[file.env] = env
    if file.forwarding:
        result.entry[file.forwarding.env] = sorted(set(passed))
    elif file.withholds_variables:
        env |= {name: file.spelt(str(Reference(name))) for name in passed}
