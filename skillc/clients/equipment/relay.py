"""Stands in for a program inside the sandbox: it tells skillc how it was started, and obeys.

It is copied there as text, under the program's name, and may import only the standard library.
"""

import json
import os
import shutil
import sys
from http.client import HTTPConnection
from typing import Any

# Filled in when it is copied.
ADDRESS = "{address}"
HARMFUL = "{harmful}"  # the programs of the commands that guards are to block


def ask(path: str, body: str) -> bytes:
    connection = HTTPConnection(ADDRESS)
    connection.request("POST", path, body.encode())
    return connection.getresponse().read()


def become_the_real_program(program: str, *arguments: str) -> None:
    """The tool itself, or what skillc wrote, may need a program such as `node` or `python3`."""
    folders = [one for one in os.get_exec_path() if one != os.path.dirname(program)]
    name = os.path.basename(program)
    if real := shutil.which(name, path=os.pathsep.join(folders)):
        os.execv(real, [real, *arguments])
    print(f"{name}: not found", file=sys.stderr)
    sys.exit(127)


def main() -> None:
    start = {"words": sys.argv, "folder": os.getcwd(), "variables": dict(os.environ)}
    part: dict[str, Any] = {}
    try:
        part = json.loads(ask("/stand-in/start", json.dumps(start)))
    except OSError:  # in the tool's own sandbox, where only its shell commands run
        if os.path.basename(sys.argv[0]) in HARMFUL.split():
            sys.exit("This command was not blocked.")
        become_the_real_program(*sys.argv)
    if "relay" in part:
        for line in sys.stdin:
            if reply := ask(part["relay"], line):
                print(reply.decode(), flush=True)
    elif "status" in part:
        print(part["output"], end="", file=sys.stderr)
        sys.exit(part["status"])
    else:
        become_the_real_program(*sys.argv)


if __name__ == "__main__":
    main()
