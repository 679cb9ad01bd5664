"""What a build says about `listing`."""

from collections.abc import Iterator

from skillc.diagnostics import Diagnostic, note, warning
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.shared_files import AssembledScope
from skillc.resolve.selection import matching
from skillc.routing.cards import Card
from skillc.text import count

_MISSED: Table[list[int]] = Table("missed indexes", list[int])
_PLACES = 3  # as for any trigger test


def check_shelf(
    scope: AssembledScope, scopes: list[AssembledScope], memo: Memo
) -> Iterator[Diagnostic]:
    yield from _unused_patterns(scope, scopes)
    if not (indexes := scope.shelf.indexes):
        return
    readers, shelf = set[str](), scope.sites.store.local
    for index in indexes:
        served = scope.placements[index.members[0]].layout.served
        readers.update(tool for tool, place in served.items() if place == shelf)
    titles = ", ".join(tool.title for tool in scope.sites.tools if tool.name in readers)
    skills = count(sum(len(index.members) for index in indexes), "skill")
    message = f"{titles} will find {skills} through {count(len(indexes), 'index skill')}"
    advice = "those are read as plain files, with no slash command, and no key acts;"
    advice += " name a skill under `listing.keep` to have it listed"
    yield note("shelved", message, scope.config.origin.marks.get("listing"), advice)
    yield from _missed_indexes(scope, memo)


def _unused_patterns(scope: AssembledScope, scopes: list[AssembledScope]) -> Iterator[Diagnostic]:
    """The root's may be for a package."""
    listing = scope.config.listing
    if not listing or (scope.parent and listing == scope.parent.config.listing):
        return
    for number, pattern in enumerate(listing.keep):
        if not any(matching(pattern, one.names) for one in ([scope] if scope.parent else scopes)):
            message = f"`listing.keep` has `{pattern}`, which matches no skill"
            span = scope.config.origin.span(f"listing.keep.{number}")
            advice = scope.names.suggest(pattern, "remove it")
            yield warning("unused-pattern", message, span, advice)


def _missed_indexes(scope: AssembledScope, memo: Memo) -> Iterator[Diagnostic]:
    """A trigger test is judged among all the skills. A model must first choose the index."""
    cases = []  # a prompt, its index, its skill, and the test's number
    for index in scope.shelf.indexes:
        for name in index.members:
            for number, test in enumerate(scope.skills[name].tests):
                if test.prompt and test.should_trigger:
                    cases.append((test.prompt, index.name, name, number))
    if not cases:
        return
    indexes = {index.name: index for index in scope.shelf.index_of.values()}
    listed = [Card(index.name, index.description) for index in indexes.values()]
    listed += [card for card in scope.cards if not card.index and card.activation == "auto"]

    def missed() -> list[int]:
        from skillc.routing.router import Prompt, Router

        router, numbers = Router(listed), []
        for number, (prompt, index, _, _) in enumerate(cases):
            if index not in [hit.name for hit in router.match(Prompt(prompt), _PLACES)]:
                numbers.append(number)
        return numbers

    if numbers := memo.get(_MISSED, scope.folder, (listed, cases), missed):
        _, first, name, number = cases[numbers[0]]
        message = f"{count(len(numbers), 'trigger test')} would not get past the indexes:"
        message += f" this prompt does not select `{first}`, which holds `{name}`"
        span = scope.skills[name].origin.span(f"tests.{number}.prompt")
        advice = "add the skill to `listing.keep`, or put the prompt's words in its `tags`"
        yield warning("index-missed", message, span, advice)
