"""The files of a scope's index skills, and whether its skills' tests get past them."""

from collections.abc import Iterator
from functools import partial

from skillc import paths
from skillc.backends.index import Index, IndexEntry
from skillc.backends.index_skills import render_index_skill
from skillc.diagnostics import Diagnostic, warning
from skillc.engine.cache.memo import Memo, Table
from skillc.engine.compile.rendering import RenderedScope
from skillc.engine.compile.shelf import IndexSkill
from skillc.ir import SKILL_FILE
from skillc.markdown import encoded
from skillc.routing.cards import Card
from skillc.text import count

_MISSED: Table[list[int]] = Table("missed indexes", list[int])
_PLACES = 3  # as for any trigger test


def index_skill_texts(scope: RenderedScope, memo: Memo, table: Table[Index]) -> dict[str, str]:
    """By path."""
    texts, root = {}, scope.project.files.root.replace("\\", "/")
    shelf = paths.join(root, scope.sites.store.path)
    private = scope.private()
    for index in scope.shelf.indexes:
        # A broken skill keeps its last outputs, and so its line.
        listed = {name: scope.entries[name].built.listed for name in index.members if name in scope.entries}
        for folder in index.folders:
            home = paths.join(scope.folder, f"{folder}/{index.name}")
            way = encoded(paths.relative(shelf, paths.join(root, home)))
            path, inputs = f"{home}/{SKILL_FILE}", (index, listed, way, scope.settings_key)
            render = partial(_rendered, scope, index, listed, way)
            texts[path] = memo.get(table, path, (inputs, private), render).text
    return texts


def _rendered(scope: RenderedScope, index: IndexSkill, listed: dict[str, str], way: str) -> Index:
    members = []
    for name in index.members:
        description = listed.get(name, scope.skills[name].description)
        members.append(IndexEntry(name, description, f"{way}/{name}/{SKILL_FILE}"))
    own, templates = IndexEntry(index.name, index.description, ""), scope.project.templates
    return Index(render_index_skill(own, members, index.limit, templates, scope.say), 0, [])


def check_indexes_are_chosen(
    scope: RenderedScope, cards: list[Card], memo: Memo
) -> Iterator[Diagnostic]:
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
    listed += [card for card in cards if not card.index and card.activation == "auto"]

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
