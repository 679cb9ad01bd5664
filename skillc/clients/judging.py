"""From what a tool sent to verdicts. A known limit of the tool is a warning, never a pass."""

from collections.abc import Iterator

from skillc.backends.tools import Tool
from skillc.checks.results import Status
from skillc.clients.expecting import Expected
from skillc.clients.matching import Sent
from skillc.clients.recipes import Recipe
from skillc.text import count

Verdict = tuple[Status, str]
LISTED, DESCRIBED, BODY = "listed", "description shown", "body whole"
ALWAYS, ON_MATCH = "always-on rule once", "glob rule once"
HIDDEN, ON_REQUEST = "not offered to the model", "body on request"
TESTS = {
    "skill": (LISTED, DESCRIBED, BODY),
    "always": (ALWAYS,),
    "files": (ON_MATCH,),
    "manual": (HIDDEN, ON_REQUEST),
}
_PASS: Verdict = ("pass", "")
_NO_TEXT: Verdict = ("not run", "it has no fixed text to look for")


class Survey:
    """The first request of a turn on the whole output."""

    def __init__(self, tool: Tool, recipe: Recipe, sent: Sent, everything: list[Expected]) -> None:
        self.tool, self.recipe, self.sent = tool, recipe, sent
        self.entries, self.is_full = sent.listed(recipe.listing) if recipe.listing else ({}, False)
        self.always = rules(everything, "always")

    def verdicts(self, one: Expected) -> Iterator[tuple[str, Verdict]]:
        if one.way == "skill":
            yield LISTED, (listed := self._listed(one))
            is_there = listed[0] != "fail"
            yield DESCRIBED, self._described(one) if is_there else ("fail", "it is not listed")
        elif one.way == "always":
            yield (
                ALWAYS,
                _rewritten(one, self.recipe, self.sent) or once(one, self.sent, self.always),
            )
        elif one.way == "manual":
            yield HIDDEN, self._hidden(one)

    def _is_in_index(self, one: Expected) -> bool:
        return f"/{one.name}/SKILL.md" in self.sent.text

    def _listed(self, one: Expected) -> Verdict:
        if not self.recipe.listing:
            if self._is_in_index(one):
                return "pass", "in the index"
            if one.is_past_index:
                return "warn", "the index has no room for it"
        times = len(self.entries.get(one.name, ()))
        if not times and one.is_unlisted and self._is_in_index(one):
            return "warn", f"{self.tool.title} knows a package's skills only from the index"
        if not times and self.is_full:
            return "warn", f"{self.tool.title}'s list is full, so the model is not told of it"
        if times > 1:
            return "warn", f"the name is listed {times} times"
        return _PASS if times else ("fail", "the model is not told of it")

    def _described(self, one: Expected) -> Verdict:
        shown = self.entries.get(one.name, [])
        if any(one.description in entry for entry in shown):
            return _PASS
        if self.tool.lists != "descriptions":
            if self._is_in_index(one) and one.description in self.sent.text:
                return "pass", "in the index"
            return "warn", f"{self.tool.title} shows no descriptions, and no index has this one"
        if self.tool.limits.listing and not any(shown):
            return "warn", f"{self.tool.title} has no room for more descriptions"
        other = "".join(shown)[:80]
        return (
            "fail",
            f"it shows `{other}`: the file is wrong, or the tool has its own of that name",
        )

    def _hidden(self, one: Expected) -> Verdict:
        # Where no list was recognised, the name's absence from it would prove nothing.
        is_elsewhere = not self.entries and one.description in self.sent.text
        if one.name in self.entries or is_elsewhere:
            if one.is_exposed:
                return "warn", f"{self.tool.title} lists it; its description says to wait"
            return "fail", "the model can start it"
        return _PASS


def rules(expected: list[Expected], *ways: str) -> Sent:
    """What would be sent if each rule came once. Rules may share text."""
    return Sent(part for one in expected if one.way in ways for part in one.parts)


def _times(one: Expected, sent: Sent, due: Sent) -> int:
    """`due` holds this rule, and the others that came with it."""
    return max(0, min(sent.times(part) - due.times(part) + 1 for part in one.parts))


def _rewritten(one: Expected, recipe: Recipe, sent: Sent) -> Verdict | None:
    """Where lines are missing, and the tool's own mark stands in each of them."""
    for mark, reason in recipe.rewrites.items():
        starts = [line.partition(mark)[0] for line in sent.text.split("\n") if mark in line]
        missing = [line for line in one.lines if line not in sent.text] if starts else []
        if 0 < len(missing) <= len(starts) and all(m.startswith(tuple(starts)) for m in missing):
            return "warn", reason
    return None


def once(one: Expected, sent: Sent, due: Sent) -> Verdict:
    if not one.parts:
        return _NO_TEXT
    times = _times(one, sent, due)
    detail = f"sent whole {count(times, 'time')}"
    if times == 1:
        return "pass", detail
    is_known = one.is_twice if times else one.is_cut
    return ("warn", f"{detail}, as `skillc targets` foresees") if is_known else ("fail", detail)


def on_match(one: Expected, recipe: Recipe, first: Sent, after: Sent, due: Sent) -> Verdict:
    """`after` follows the reading of a file that matches."""
    verdict = _rewritten(one, recipe, after) or once(one, after, due)
    if verdict[0] == "fail" and recipe.glob_rules == "never" and not after.holds(one.parts):
        return "warn", "this tool's command line sends no glob rules"
    if verdict[0] != "pass" or _times(one, first, due) == 0 or one.is_for_every_file:
        return verdict
    detail = "sent before any matching file was read"
    return (
        ("warn", f"{detail}, as this tool does")
        if recipe.glob_rules == "at once"
        else ("fail", detail)
    )


def whole(one: Expected, recipe: Recipe, sent: Sent, may_be_refused: bool) -> Verdict:
    if not one.parts:
        return _NO_TEXT
    if sent.holds(one.parts):
        return _PASS
    if rewritten := _rewritten(one, recipe, sent):
        return rewritten
    if one.is_unlisted:
        return "not run", "this tool cannot load a package's skill; its model reads the file"
    if recipe.refusal and f"\n{recipe.refusal}" in sent.text:
        return "not run", "the tool's own sandbox does not start here"
    if one.is_cut and sent.holds([one.parts[0].partition("\n")[0]]):
        return "warn", "it is over this tool's limit, and starts by saying where the rest is"
    if may_be_refused:
        return "not run", "it runs a command as it loads, which fails in the sandbox"
    lines = (line for part in one.parts for line in part.split("\n"))
    missing = next((line for line in lines if line not in sent.text), "")
    return "fail", f"the model does not get `{missing[:80]}`" if missing else "lines were changed"
