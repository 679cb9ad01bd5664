"""Checks between the keys of one MCP server."""

from skillc.diagnostics import Diagnostic
from skillc.equipment import Server
from skillc.ir import Origin


def check_server(server: Server, origin: Origin) -> list[Diagnostic]:
    return []
