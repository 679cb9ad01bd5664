"""Whether each test's prompt selects its skill."""

from collections.abc import Sequence

from skillc.routing.cards import Card, Case, Verdict
from skillc.routing.router import Prompt, Router, Routing

TOP = 3  # a skill is selected among these; a negative test fails only at the very top


def judge(cards: Sequence[Card], cases: list[Case]) -> tuple[list[Verdict], list[str]]:
    """A verdict for each case, and the patterns that were too slow to run."""
    router = Router(cards)
    verdicts = [verdict_of(router, case) for case in cases]
    return verdicts, sorted(router.patterns.given_up)


def verdict_of(router: Router, case: Case) -> Verdict:
    at, prompt = router.positions[case.skill], Prompt(case.test.prompt, case.test.files)
    card, routing = router.cards[at], router.route(prompt)
    if card.activation == "always":
        problem = "" if case.test.should_trigger else "it is always on"
        return Verdict(problem, "remove the test, or change `activation`")
    # Tools load these whatever the model chooses, so they take nobody's place.
    by_glob = [o for o in routing.signals if router.cards[o].activation == "files"]
    if at in by_glob and case.test.should_trigger:
        return Verdict()
    ignored = {*by_glob, *router.always} - {at}
    if case.test.should_trigger:
        return _positive(router, routing, at, prompt, ignored)
    shared, wanted = router.shared_words(at, prompt)
    # In a small library one stray word is enough to come first, and no agent acts on that.
    is_clear = at in routing.signals or shared >= 2 or 3 * shared >= max(wanted, 1)
    if at in by_glob or (is_clear and routing.is_among_best(at, 1, ignored)):
        advice = "narrow its description or triggers, or say what it is not for"
        return Verdict("it ranks first", advice, _standings(routing, [at]))
    return Verdict()


def _positive(
    router: Router, routing: Routing, at: int, prompt: Prompt, ignored: set[int]
) -> Verdict:
    card = router.cards[at]
    if routing.is_excluded(at) and card.activation == "manual":
        return Verdict("it is manual", f"ask for it in the prompt, as in `/{card.name}`")
    if routing.is_excluded(at):
        return Verdict("its globs cover none of the test's files", "change `files` or `globs`")
    advice = "describe it in the words that users type, or add a trigger"
    if at not in routing.signals and not router.shared_words(at, prompt)[0]:
        others = [other for other in routing.best(TOP, ignored) if other != at]
        problem = "its description has none of the prompt's words"
        return Verdict(problem, advice, _standings(routing, others))
    if routing.is_among_best(at, TOP, ignored):
        return Verdict()
    rank = 1 + routing.best(len(router.cards)).index(at)
    problem = f"it ranks {rank:,}, outside the top {TOP}"
    return Verdict(problem, advice, _standings(routing, [*routing.best(TOP, ignored), at]))


def _standings(routing: Routing, positions: list[int]) -> tuple[str, ...]:
    hits = map(routing.hit, positions)
    return tuple(f"`{hit.name}` scores {hit.score:.2f} ({hit.why})" for hit in hits)
