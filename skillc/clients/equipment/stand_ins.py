"""What answers in place of the programs of servers and hooks, and what it was given."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import Struct, convert

from skillc import paths
from skillc.clients.dialects import Json, Reply
from skillc.clients.turn import write_files

PREFIX = "/stand-in/"
PING = "skillc_ping"
VARIABLE = re.compile(r"\$\{(\w+)(?::-[^}]*)?\}")


class Start(Struct):
    """One start of a program, or one request to an address."""

    words: list[str]
    folder: str
    variables: dict[str, str]  # or headers
    step: int = 0  # the number of requests that the model had had


class StandIn(Struct, eq=False):
    key: str
    words: list[str]  # the command line that it answers to, or one URL
    tools: list[str] = []  # a server's
    variables: dict[str, str] = {}  # or the headers, that a server must get
    is_open_ended: bool = False  # other words may come between and after its own
    may_harm: bool = False  # its real program must not start, whatever goes wrong
    fails_at: int | None = None  # the step at which a hook's program says `answer`, and fails
    starts: list[Start] = []

    @property
    def answer(self) -> str:
        return f"skillc-answer({self.key})"


class StandIns:
    def __init__(self, scratch: Path, url: str, homes: list[Path]) -> None:
        """A relative path starts at one of `homes`: the root, or the package."""
        self._scratch, self._url, self._homes = scratch, url, homes
        self.programs: list[StandIn] = []
        self.addresses: list[StandIn] = []
        self.variables: dict[str, str] = {}  # the tool's, once it is set up
        self.strays: list[Start] = []  # the starts that no stand-in answered to

    def expanded(self, text: str) -> str:
        return VARIABLE.sub(lambda found: self.variables.get(found[1], found[0]), text)

    def redirected(self, text: str) -> str:
        """A tool's file, with each server's host changed to this one."""
        hosts = {host_of(one.words[0]) for one in self.addresses}
        if not hosts:
            return text
        pattern = "|".join(map(re.escape, sorted(hosts, key=len, reverse=True)))
        return re.sub(pattern, lambda found: self._url + _local(found[0]), text)

    def install(self) -> str:
        """Put each program in its place. Gives the folder that is to come first on PATH."""
        folder = self._scratch / "stand-ins"
        source = Path(__file__).with_name("relay.py").read_text(encoding="utf-8")
        source = source.replace("{address}", urlsplit(self._url).netloc)
        harmful = " ".join(one.words[0] for one in self.programs if one.may_harm)
        source = source.replace("{harmful}", harmful)
        python = os.path.realpath(sys.executable)
        # The hooks' runner needs one, and the user's may lie where the sandbox does not show it.
        write_files(self._scratch, {"bin/python3": python})
        script = f"#!{python} -IS\n{source}".encode()
        for program in {one.words[0] for one in self.programs}:
            path = paths.normal("", program)
            for top in self._homes if "/" in program else [folder]:
                write_files(top, {path: script})
                (top / path).chmod(0o755)
        return str(folder)

    def answer(self, path: str, body: Json, headers: Mapping[str, str], step: int) -> Reply | None:
        if path == f"{PREFIX}start":
            start = convert(body, Start)
            start.step = step
            return self._part(start)
        for number, one in enumerate(self.programs):
            if path == f"{PREFIX}program/{number}":
                return _mcp_reply(one, body)
        for one in self.addresses:
            if path.rstrip("/") == _local(self.expanded(one.words[0])).rstrip("/"):
                one.starts.append(Start([path], "", dict(headers), step))
                return _mcp_reply(one, body)
        return None

    def _part(self, start: Start) -> Json:
        """What a program that has just started is to do."""
        fitting = [one for one in self.programs if self._fits(one, start)]
        if not fitting:
            self.strays.append(start)
            return {}
        if fitting[0].tools:
            # Two servers may differ only in their variables.
            server = min(fitting, key=lambda one: len(self.wrong_variables(one, start)))
            server.starts.append(start)
            return {"relay": f"{PREFIX}program/{self.programs.index(server)}"}
        for one in fitting:
            one.starts.append(start)
        output = " ".join(one.answer for one in fitting if one.fails_at == start.step)
        return {"status": 1 if output else 0, "output": output}

    def wrong_variables(self, one: StandIn, start: Start) -> list[str]:
        wrong = []
        for name, value in one.variables.items():
            if start.variables.get(name, "") != self.expanded(value):
                wrong.append(name)
        return wrong

    def _fits(self, one: StandIn, start: Start) -> bool:
        program, *wanted = map(self.expanded, one.words)
        if os.path.basename(start.words[0]) != paths.base(program):
            return False
        given = start.words[1:]
        if one.is_open_ended:
            return set(wanted) <= set(given)
        if len(wanted) != len(given):
            return False
        return all(self._is_same(*pair, start.folder) for pair in zip(wanted, given, strict=True))

    def _is_same(self, wanted: str, given: str, folder: str) -> bool:
        """A file of the project may be named in any way that leads to it."""
        reached = os.path.normpath(os.path.join(folder, given))
        meant = [os.path.normpath(home / wanted) for home in self._homes]
        if "{file}" in wanted:
            return bool(files_given(wanted, given))
        if "{command}" in wanted:
            return given.startswith(wanted.partition("{command}")[0])
        is_file = any(map(os.path.isfile, meant))
        return reached in meant or (wanted == given and not is_file)


def files_given(wanted: str, given: str) -> tuple[str, ...]:
    """What a word has in place of each `{file}`, as in `--path={file}`."""
    found = re.fullmatch("(.+)".join(map(re.escape, wanted.split("{file}"))), given)
    return found.groups() if found else ()


def host_of(url: str) -> str:
    """With its scheme and port."""
    return "/".join(re.split(r"[/?]", url)[:3])


def _local(url: str) -> str:
    return PREFIX + url.replace("://", "/", 1)


def _mcp_reply(server: StandIn, request: Json) -> Reply:
    if "id" not in request:
        return ""
    version = (request.get("params") or {}).get("protocolVersion")
    about = {"name": "stand-in", "version": "1"}
    schema = {"type": "object", "properties": {}}
    tools = [{"name": one, "description": one, "inputSchema": schema} for one in server.tools]
    results: dict[str, Json] = {
        "initialize": {
            "protocolVersion": version,
            "capabilities": {"tools": {}},
            "serverInfo": about,
        },
        "tools/list": {"tools": tools},
        "tools/call": {"content": [{"type": "text", "text": server.answer}]},
        "ping": {},
    }
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if request.get("method") in results:
        return reply | {"result": results[request["method"]]}
    return reply | {"error": {"code": -32601, "message": "Method not found"}}
