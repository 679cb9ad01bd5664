"""Prompts from the eval files that authors write for models."""

import json
import re
from typing import Any

from skillc.diagnostics import SkillcError, Span, note, warning
from skillc.ir import SkillTest
from skillc.routing.cards import Case

_CERTAIN = ("evals/evals.json", "eval_queries.json")
_PROMPT_KEYS = {"query", "prompt"}
_TYPED_PROMPT = re.compile(r'(?<!\\)"(?:query|prompt)"\s*:\s*("(?:[^"\\]++|\\.)*+")')
_SHAPES = "a list of `{query, should_trigger}`, or `evals` with a `prompt` each"


def eval_cases(skill: str, path: str, text: str) -> list[Case]:
    """Empty if the file turns out to hold something else. A malformed one raises a warning."""
    if not path.endswith(_CERTAIN) and '"should_trigger"' not in text:
        return []
    try:
        items = json.loads(text)
    except json.JSONDecodeError as problem:
        raise _malformed(Span(path, problem.lineno, problem.colno), problem.msg) from None
    except (ValueError, RecursionError):
        raise _malformed(Span(path), "it is nested too deeply, or has a huge number") from None
    if isinstance(items, dict):
        lists = (items[key] for key in ("evals", "queries", "cases", "tests") if key in items)
        items = next(lists, None)
        if items is None:
            raise _foreign(path)
    if not isinstance(items, list):
        raise _malformed(Span(path, 1), "it has no list of tests")
    if items and not any(isinstance(one, dict) and one.keys() & _PROMPT_KEYS for one in items):
        raise _foreign(path)
    places = _places(text, path)
    cases = []
    for number, item in enumerate(items, 1):
        test = _test(item, number, path, places)
        inputs = tuple(_encodable(one) for one in _listed(item, "files") if isinstance(one, str))
        cases.append(Case(skill, test, places.get(test.prompt, Span(path)), True, inputs))
    return cases


def _listed(fields: dict[str, Any], key: str) -> list[Any]:
    value = fields.get(key) or []
    return value if isinstance(value, list) else [value]


def _test(item: Any, number: int, path: str, places: dict[str, Span]) -> SkillTest:
    fields = item if isinstance(item, dict) else {}
    prompt, wanted = fields.get("query", fields.get("prompt")), fields.get("should_trigger", True)
    span = places.get(str(prompt), Span(path))
    if not isinstance(prompt, str) or not prompt.strip():
        raise _malformed(span, f"test {number} has no `query` or `prompt`")
    if not isinstance(wanted, bool):
        raise _malformed(span, f"`should_trigger` of test {number} is not true or false")
    # An eval's `files` are fixtures for the run, not files that the user has open.
    return SkillTest(_encodable(prompt), wanted, rubric=_rubric(fields))


def _rubric(fields: dict[str, Any]) -> tuple[str, ...]:
    """skill-creator's schema says `expectations`, and its instructions say `assertions`."""
    statements = []
    for item in _listed(fields, "expectations") + _listed(fields, "assertions"):
        if isinstance(item, dict):
            item = item.get("text") or json.dumps(item, ensure_ascii=False)
        if isinstance(item, str) and item.strip():
            statements.append(_encodable(item))
    return tuple(statements)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _places(text: str, path: str) -> dict[str, Span]:
    """Where each prompt was typed."""
    prompts = {found.span(1): json.loads(found[1]) for found in _TYPED_PROMPT.finditer(text)}
    return dict(zip(prompts.values(), Span(path, 1).each(text, prompts), strict=True))


def _foreign(path: str) -> SkillcError:
    message = f"the tests in {path} are passed over: they are in another program's format"
    return SkillcError(note("bad-evals", message, Span(path), f"skillc reads {_SHAPES}"))


def _malformed(span: Span, cause: str) -> SkillcError:
    message = f"the tests in {span.path} are passed over: {cause}"
    return SkillcError(warning("bad-evals", message, span, f"it should be JSON with {_SHAPES}"))
