"""Checks between the keys of one MCP server."""

from collections.abc import Iterator

from msgspec.structs import replace

from skillc import lazy
from skillc.credentials import credential_in
from skillc.diagnostics import Diagnostic, error, warning
from skillc.equipment import Server, ServerSettings
from skillc.ir import Origin

_WAYS = {"command": ("args", "env"), "url": ("headers",)}
_URL = lazy.pattern(r"https?://\S|\$\{")
_FOREIGN_VARIABLE = lazy.pattern(r"\$?\{(?:env|input):\w|\$\{\{ *secrets\.|^(?:Bearer )?\$[A-Z_]+$")


def check_server(server: Server, origin: Origin) -> list[Diagnostic]:
    versions: dict[str, ServerSettings] = {"": server}
    versions |= {f"overrides.{tool}.": one for tool, one in server.overrides.items()}
    found: list[Diagnostic] = []
    for at, settings in versions.items():
        found += _check_way(settings, server, at, origin)
        found += _check_texts(settings, at, origin)
    return [one for one in found if one.severity == "error" or one.code not in server.silence]


def _check_way(
    settings: ServerSettings, server: Server, at: str, origin: Origin
) -> Iterator[Diagnostic]:
    if (settings.command and settings.url) or not (at or settings.command or settings.url):
        message = f"the server `{server.name}` needs either `command` or `url`"
        advice = "give `command` for a program, or `url` for HTTP"
        yield error("bad-server", message, origin.span(f"{at}url"), advice)
        return
    chosen = settings if settings.command or settings.url else server
    for way, keys in _WAYS.items():
        for key in keys:
            if getattr(settings, key) and not getattr(chosen, way):
                message = f"`{key}` is only for a server with `{way}`"
                yield error("bad-server", message, origin.span(at + key), "remove it")
    if settings.url and not _URL.match(settings.url):
        message = "`url` must start with `https://` or `http://`"
        yield error("bad-server", message, origin.span(f"{at}url"))
    program, _, rest = settings.command.partition(" ")
    if rest and not any(sign in program for sign in "/\\$"):
        message = "`command` is the program alone, as no shell splits it"
        yield error("bad-server", message, origin.span(f"{at}command"), "put the rest in `args`")
    elif program.startswith("~/"):
        message = "`command` starts with `~`, which no shell expands"
        yield warning("server-variable", message, origin.span(f"{at}command"), "write `${HOME}`")


def _check_texts(settings: ServerSettings, at: str, origin: Origin) -> Iterator[Diagnostic]:
    for mark, kind in credentials_of(settings).items():
        message = f"`{mark}` holds {kind}, which would be written to each tool's settings"
        advice = "revoke it if it was shared, and write `${NAME}` to read it from the environment"
        problem = error("literal-credential", message, origin.span(at + mark), advice)
        yield replace(problem, quotable=False)
    for mark, _, text in _texts(settings):
        if _FOREIGN_VARIABLE.search(text):
            message = f"`{mark}` is passed on as text, though it looks like a variable"
            advice = "write `${NAME}`, which each tool gets in its own spelling"
            yield warning("server-variable", message, origin.span(at + mark), advice)


def credentials_of(settings: ServerSettings) -> dict[str, str]:
    """The kind of each literal credential, by its key."""
    found = {}
    for mark, name, text in _texts(settings):
        if kind := credential_in(text, name):
            found[mark] = kind
    return found


def _texts(settings: ServerSettings) -> Iterator[tuple[str, str, str]]:
    """Each text, after its key and the name under which the server gets it."""
    yield "command", "", settings.command
    yield "url", "", settings.url
    option = ""
    for number, text in enumerate(settings.args):
        is_option = text.startswith("-")
        yield f"args.{number}", "" if is_option else option, text
        option = text if is_option and "=" not in text else ""
    for key in ("env", "headers"):
        for name, text in getattr(settings, key).items():
            yield f"{key}.{name}", name, text
