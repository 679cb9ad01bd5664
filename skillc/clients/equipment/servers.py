"""A server must be started, or called, as its source says, and its answer must reach the model."""

import re
from collections.abc import Iterable
from functools import partial

from skillc.clients.equipment.rehearsal import Check, Rehearsal
from skillc.clients.equipment.stand_ins import PING, StandIn, host_of
from skillc.clients.judging import PASS, Verdict
from skillc.equipment import Server

ANSWERS = "answers, with its variables"


def server_check(rehearsal: Rehearsal, key: str, server: Server, tools: Iterable[str]) -> Check:
    """`tools` are those that subagents name."""
    offered = list(dict.fromkeys([PING, *tools]))
    if server.url:
        if not re.fullmatch(r"https?://[^$]+", host_of(server.url)):
            return Check(key, ANSWERS, ("not run", "its host is a variable, so it has no stand-in"))
        headers = {name.lower(): value for name, value in server.headers.items()}
        stand_in = StandIn(key, [server.url], offered, headers)
        twins = rehearsal.stand_ins.addresses
        twins.append(stand_in)
    else:
        stand_in = StandIn(key, [server.command, *server.args], offered, server.env)
        twins = rehearsal.stand_ins.programs
        if obstacle := rehearsal.add_program(stand_in):
            return Check(key, ANSWERS, ("not run", obstacle))
    for other in twins[:-1]:
        if other.words == stand_in.words and (server.url or other.variables == server.env):
            return Check(key, ANSWERS, ("not run", f"a stand-in cannot tell it from {other.key}"))
    name = rehearsal.server_name(server.name)
    step = rehearsal.act(rehearsal.recipe.call, server=name, tool=PING)
    return Check(key, ANSWERS, partial(_answers, rehearsal, server, stand_in, step), step)


def _answers(rehearsal: Rehearsal, server: Server, stand_in: StandIn, step: int) -> Verdict:
    if not stand_in.starts and server.url:
        return "fail", "the tool does not call its URL"
    if not stand_in.starts:
        return "fail", rehearsal.never_started(stand_in)
    start = stand_in.starts[-1]
    for name in rehearsal.stand_ins.wrong_variables(stand_in, start):
        given = f"`{start.variables[name]}`" if name in start.variables else "nothing"
        return "fail", f"for `{name}` it gets {given}"
    if stand_in.answer not in rehearsal.outcome(step).text:
        return "fail", f"in place of its answer the model gets {rehearsal.quoted_outcome(step)}"
    return PASS
