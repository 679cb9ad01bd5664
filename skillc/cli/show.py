"""`skillc show`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from functools import partial

from msgspec.structs import asdict

from skillc.backends.templates import words
from skillc.cli.equipment import print_equipment
from skillc.cli.inspecting import conclude_in, print_facts, scope_to_view, some
from skillc.cli.terminal import paint, printable
from skillc.diagnostics import Diagnostic, as_json
from skillc.patches import patch_for
from skillc.reporting.details import Details, Inspector, Related, VariableValue, written_files
from skillc.reporting.equipment import equipment_summary
from skillc.reporting.inventory import Inventory, InventoryItem
from skillc.running.audit import RunHistory, history
from skillc.text import count
from skillc.view.wording import ACTIVATIONS

EXAMPLES = [
    "skillc show release                one skill",
    "skillc show packages/api/release   a package's, from the root of a monorepo",
]
_MOST_LINES = 20
_STATES = {"built": "yes", "broken": "it should be, but has errors or needs a skill that has"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help="a skill, or `agent:`, `mcp:` or `hook:` and a name"
    )


def run(args: Namespace) -> int:
    scope = scope_to_view(args, personal=True)
    inventory = Inventory(scope)
    item = inventory.find_any(args.name)
    inspector = Inspector(inventory, scope.compilation.diagnostics)
    if item.id in inventory.equipment:
        return _show_equipment(args, inspector, item)
    skill = inspector.details(item, written_files(item))
    found = inspector.diagnostics_of(item)
    chain = [inventory.id_of(item.scope, n) for n in item.scope.resolution.chain_to(skill.name)]
    total = inspector.tokens_with_needs(item)
    past = history(scope.compilation.files.root, skill.name)
    patch = patch_for(scope.compilation.files, skill.name, skill.source)
    data = asdict(skill) | {
        "needed_through": chain,
        "tokens_with_needs": total,
        "runs": past.runs,
        "successes": past.successes,
        "success_rate": past.successes / past.runs if past.runs else None,
        "patch": patch,
        "diagnostics": [as_json(one) for one in found],
    }
    show = partial(_show, skill, patch, chain, total, past, found)
    return conclude_in(args, scope, {"skill": data}, show)


def _show_equipment(args: Namespace, inspector: Inspector, item: InventoryItem) -> int:
    summary = equipment_summary(item)
    why = inspector.why(item)
    needs, needed_by = inspector.relations(item)
    data = asdict(summary) | {"why": why, "needs": needs, "needed_by": needed_by}
    state = f"{_STATES.get(summary.status, 'no')}: {why}"
    show = partial(print_equipment, summary, state, _related(needs), _related(needed_by))
    return conclude_in(args, inspector.inventory.scope, {"item": data}, show)


def _show(
    skill: Details,
    patch: str,
    chain: list[str],
    total: int | None,
    past: RunHistory,
    found: list[Diagnostic],
) -> None:
    kind = "" if skill.kind == "skill" else f"({skill.kind})"
    print(paint(printable(" ".join(filter(None, [skill.id, skill.version, kind]))), "bold"))
    print(printable(skill.description), end="\n\n")
    if len(chain) > 8:
        chain = [*chain[:4], f"({len(chain) - 7:,} more)", *chain[-3:]]
    activation = " ".join([ACTIVATIONS[skill.activation], ", ".join(skill.globs)]).strip()
    state = f"{_STATES.get(skill.status, 'no')}: {skill.why}"
    facts = {
        "source": [f"{skill.source}:{skill.line}"],
        "patched by": [patch],
        "in the build": [state, " -> ".join(chain) if len(chain) > 2 else ""],
        "activation": [activation, skill.activation_note],
        "tags": [", ".join(skill.tags)],
        "priority": [str(skill.priority or "")],
        "needs": _related([one for one in skill.needs if one.kind != "after"]) or ["nothing"],
        "leaves out": [f"{one} (it loses a conflict)" for one in skill.left_out],
        "needed by": _related([o for o in skill.needed_by if o.kind != "after"]) or ["nothing"],
        "comes after": _related([one for one in skill.needs if one.kind == "after"]),
        "comes before": _related([one for one in skill.needed_by if one.kind == "after"]),
        "conflicts": _first([f"{one.id} ({one.note})" for one in skill.conflicts]),
        "written to": [f"{one.path} ({some(one.tools) or 'no tool'})" for one in skill.written],
        "files": [some(skill.files)],
        "variables": [_variable(one) for one in skill.variables],
        "permissions": [", ".join(skill.permissions)],
        "writes only": [", ".join(skill.writes)],
        "risk": [words("en").get(f"risk_{skill.risk_level}", "")],
        "tokens": _tokens(skill, total),
        "has": [", ".join(part for part, is_there in skill.has.items() if is_there)],
        "runs": [_runs(past)],
        "diagnostics": _first([f"{d.severity}[{d.code}]: {d.message}" for d in found]),
    }
    print_facts(facts)


def _variable(one: VariableValue) -> str:
    line = f"{one.name} = {'(no value)' if one.value is None else one.value} ({one.type})"
    return f"{line}: {one.description}" if one.description else line


def _first(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    return [*lines[:_MOST_LINES], f"and {rest:,} more, which `--json` shows"] if rest > 0 else lines


def _related(others: Sequence[Related]) -> list[str]:
    lines = []
    for other in others:
        remarks = (other.kind, other.note, other.status)
        said = ", ".join(r for r in remarks if r not in ("", "requires", "after", "built"))
        lines.append(f"{other.id} ({said})" if said else other.id)
    return _first(lines)


def _tokens(skill: Details, total: int | None) -> list[str]:
    if skill.tokens is None:
        return []
    when = "with every request" if skill.activation == "always" else "when loaded"
    lines = [f"about {skill.tokens:,} {when}"]
    if total != skill.tokens:
        lines.append(f"about {total:,} with all that it needs")
    if skill.activation != "manual" and any(one.form == "skill" for one in skill.written):
        lines.append(f"about {skill.listing_tokens:,} with every request, to list it")
    return lines


def _runs(past: RunHistory) -> str:
    if not past.runs:
        return ""
    rate = past.successes / past.runs
    return f"{past.successes:,} of {count(past.runs, 'run')} succeeded ({rate:.0%})"
