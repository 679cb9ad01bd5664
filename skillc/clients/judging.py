"""From what a tool sent to verdicts. A known limit of the tool is a warning, never a pass."""

from collections.abc import Iterator
from itertools import chain

from skillc.backends.tools import Tool
from skillc.checks.results import Status
from skillc.clients.expecting import ExpectedSkill
from skillc.clients.matching import PromptText
from skillc.clients.recipes import Recipe
from skillc.text import count

Verdict = tuple[Status, str]
LISTED, DESCRIBED, BODY = "listed", "description shown", "body whole"
ALWAYS, ON_MATCH = "always-on rule once", "glob rule once"
HIDDEN, ON_REQUEST = "not offered to the model", "body on request"
WITH_ARGUMENTS = "arguments received"
TESTS = {
    "skill": (LISTED, DESCRIBED, BODY),
    "always": (ALWAYS,),
    "files": (ON_MATCH,),
    "manual": (HIDDEN, ON_REQUEST, WITH_ARGUMENTS),
}
# Those that take more than the first request.
LOAD_TESTS = {"skill": (BODY,), "files": (ON_MATCH,), "manual": (ON_REQUEST, WITH_ARGUMENTS)}
NO_REQUEST: Verdict = ("not run", "the tool sent no request")
PASS: Verdict = ("pass", "")
_NO_TEXT: Verdict = ("not run", "it has no fixed text to look for")
_REFUSED: Verdict = ("not run", "it runs a command as it loads, which fails in the sandbox")


class FirstRequest:
    """What a tool sends before any skill is loaded, when it is given the whole output."""

    def __init__(self, tool: Tool, recipe: Recipe, sent: PromptText) -> None:
        self.tool = tool
        self.recipe = recipe
        self.sent = sent
        self.entries, self.is_full = sent.listed(recipe.listing) if recipe.listing else ({}, False)

    def verdicts(self, skill: ExpectedSkill, always: PromptText) -> Iterator[tuple[str, Verdict]]:
        if skill.delivery == "skill":
            listed = self._listed(skill)
            yield LISTED, listed
            is_there = listed[0] != "fail"
            yield DESCRIBED, self._described(skill) if is_there else ("fail", "it is not listed")
        elif skill.delivery == "always":
            yield ALWAYS, once(skill, self.recipe, self.sent, always)
        elif skill.delivery == "manual":
            yield HIDDEN, self._hidden(skill)

    def _is_in_index(self, skill: ExpectedSkill) -> bool:
        return f"/{skill.name}/SKILL.md" in self.sent.text

    def _listed(self, skill: ExpectedSkill) -> Verdict:
        if not self.recipe.listing:
            if self._is_in_index(skill):
                return "pass", "in the index"
            if skill.is_past_index:
                return "warn", "the index has no room for it"
        times = len(self.entries.get(skill.name, ()))
        if not times and skill.is_unlisted and self._is_in_index(skill):
            return "warn", f"{self.tool.title} knows a package's skills only from the index"
        if not times and self.is_full:
            return "warn", f"{self.tool.title}'s list is full, so the model is not told of it"
        if times > 1:
            return "warn", f"the name is listed {times} times"
        return PASS if times else ("fail", "the model is not told of it")

    def _described(self, skill: ExpectedSkill) -> Verdict:
        shown = self.entries.get(skill.name, [])
        if any(skill.description in entry for entry in shown):
            return PASS
        if self.tool.lists != "descriptions":
            if self._is_in_index(skill) and skill.description in self.sent.text:
                return "pass", "in the index"
            return "warn", f"{self.tool.title} shows no descriptions, and no index has this one"
        if self.tool.limits.listing and not any(shown):
            return "warn", f"{self.tool.title} has no room for more descriptions"
        other = "".join(shown)[:80]
        causes = "the file is wrong, or the tool has its own of that name"
        return "fail", f"it shows `{other}`: {causes}"

    def _hidden(self, skill: ExpectedSkill) -> Verdict:
        # Where no list was recognised, the name's absence from it would prove nothing.
        is_elsewhere = not self.entries and skill.description in self.sent.text
        if skill.name in self.entries or is_elsewhere:
            if skill.is_exposed:
                return "warn", f"{self.tool.title} lists it; its description says to wait"
            return "fail", "the model can start it"
        return PASS


def each_once(rules: list[ExpectedSkill]) -> PromptText:
    """What would be sent if each rule came once. Rules may share text."""
    return PromptText(chain(*(rule.passages for rule in rules)))


def _times(skill: ExpectedSkill, sent: PromptText, expected: PromptText) -> int:
    """How often a rule was sent. `expected` is `each_once` of it and the rules sent with it."""
    return max(0, min(sent.times(part) - expected.times(part) + 1 for part in skill.passages))


def _rewritten(skill: ExpectedSkill, recipe: Recipe, sent: PromptText) -> Verdict | None:
    """A warning, if every missing line was sent with a mark that the tool is known to put in."""
    for mark, reason in recipe.rewrites.items():
        starts = [line.partition(mark)[0] for line in sent.text.split("\n") if mark in line]
        missing = [line for line in skill.lines if line not in sent.text] if starts else []
        if 0 < len(missing) <= len(starts) and all(m.startswith(tuple(starts)) for m in missing):
            return "warn", reason
    return None


def once(skill: ExpectedSkill, recipe: Recipe, sent: PromptText, expected: PromptText) -> Verdict:
    if rewritten := _rewritten(skill, recipe, sent):
        return rewritten
    if not skill.passages:
        return _NO_TEXT
    times = _times(skill, sent, expected)
    detail = f"sent whole {count(times, 'time')}"
    if times == 1:
        return "pass", detail
    is_known = skill.is_twice if times else skill.is_cut
    return ("warn", f"{detail}, as `skillc targets` foresees") if is_known else ("fail", detail)


def on_match(
    skill: ExpectedSkill, recipe: Recipe, first: PromptText, after: PromptText, expected: PromptText
) -> Verdict:
    """A glob rule belongs in the request `after` a matching file is read, not in the `first`."""
    verdict = once(skill, recipe, after, expected)
    if verdict[0] == "fail" and recipe.glob_rules == "never" and not after.holds(skill.passages):
        return "warn", "this tool's command line sends no glob rules"
    if verdict[0] != "pass" or _times(skill, first, expected) == 0 or skill.is_for_every_file:
        return verdict
    detail = "sent before any matching file was read"
    if recipe.glob_rules == "at once":
        return "warn", f"{detail}, as this tool does"
    return "fail", detail


def whole(skill: ExpectedSkill, recipe: Recipe, sent: PromptText, may_be_refused: bool) -> Verdict:
    if skill.is_unlisted:
        return "not run", "this tool cannot load a package's skill; its model reads the file"
    if not skill.passages:
        return _NO_TEXT
    if sent.holds(skill.passages):
        return PASS
    if rewritten := _rewritten(skill, recipe, sent):
        return rewritten
    if recipe.refusal and f"\n{recipe.refusal}" in sent.text:
        return "not run", "the tool's own sandbox does not start here"
    if skill.is_cut and sent.holds([skill.passages[0].partition("\n")[0]]):
        return "warn", "it is over this tool's limit, and starts by saying where the rest is"
    if may_be_refused:
        return _REFUSED
    for line in "\n".join(skill.passages).split("\n"):
        if line not in sent.text:
            return "fail", f"the model does not get `{line[:80]}`"
    return "fail", "lines were changed"


def with_arguments(skill: ExpectedSkill, sent: PromptText, body: Verdict) -> Verdict:
    """`body` is the verdict on the rest of its text, in the same request."""
    if body[0] == "not run" and body != _NO_TEXT:
        return body
    expected = skill.invocation
    for line in expected.unfilled:
        if sent.times(line):
            return "fail", f"a placeholder is not filled in: `{line[:80]}`"
    for line in expected.filled:
        if line not in sent.text:
            return "warn" if body[0] == "warn" else "fail", f"the model does not get `{line[:80]}`"
    for line in expected.at_risk:
        if line not in sent.text:
            detail = f"this tool takes a `$` and a number for an argument: `{line[:80]}`"
            return "warn" if expected.is_by_hand else "fail", detail
    # A text that numbers its arguments may leave some out, and its lines were checked above.
    arrived = any if expected.is_numbered else all
    if not arrived(argument in sent.text for argument in expected.arguments):
        return "fail", "the model does not get the arguments"
    return PASS
