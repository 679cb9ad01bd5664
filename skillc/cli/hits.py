"""What `match` and `search` share."""

from collections.abc import Callable

from skillc.cli.commands import OK
from skillc.cli.terminal import print_json_report, print_table
from skillc.routing.cards import Hit


def print_hits(hits: list[Hit], as_json: bool, heading: str, about: Callable[[Hit], str]) -> int:
    if as_json:
        print_json_report(hits=hits)
    elif hits:
        rows = [(hit.name, f"{hit.score:.2f}", about(hit)) for hit in hits]
        print_table(rows, ("SKILL", "SCORE", heading))
    else:
        print("no skill matches")
    return OK
