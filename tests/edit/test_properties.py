"""Any edit of any layout means to another parser what was asked, and keeps the other bytes."""

import copy
import json
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillc.edit import Document
from tests.edit.layouts import FORMATS, as_saved, children

KEYS = st.sampled_from(["a", "b", "c", "d", "a.b", "two words", "é", "no", "1", "#", "k" * 90])
TEXTS = st.sampled_from(["x", "two\nlines\n", "http://x/*y*/", "a, b", "1.10", "null", "😀"])
TEXTS |= st.text("a \t\n\\\"'#:,-[]{}/*&é\x1b", max_size=6)
SCALARS = TEXTS | st.sampled_from([0, 1, -7, 1.5, True, False])


def values(scalars):
    def collections(inner):
        return st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)

    return st.recursive(scalars, collections, max_leaves=8)


WITH_NULL, WITHOUT_NULL = values(SCALARS | st.none()), values(SCALARS)


class Case:
    """A document, its data, and the keys of each value in it."""

    def __init__(self, path, draws):
        self.values = WITHOUT_NULL if path.endswith("toml") else WITH_NULL
        self.data = draws.draw(st.dictionaries(KEYS, self.values, max_size=4))
        self.chance = random.Random(draws.draw(st.integers(0, 10**6)))
        write, self.parse = FORMATS[path]
        self.text = as_saved(write(self.data, self.chance), self.chance)
        self.document = Document(self.text, path)
        self.places = dict(places(self.data))
        assert canonical(self.document.get(())) == canonical(self.data)

    def holder(self, keys):
        return self.places[keys[:-1]]

    def check(self, text):
        """The data, the BOM and the line endings."""
        plain = text.removeprefix("\ufeff").replace("\r\n", "\n")
        assert canonical(self.parse(plain)) == canonical(self.data), text
        assert text.startswith("\ufeff") == self.text.startswith("\ufeff")
        assert line_endings(text) <= (line_endings(self.text) or {"\n"})
        if self.document.format == "json" and suits_gemini(self.text):
            assert suits_gemini(text)


def line_endings(text):
    return set(re.findall("\r?\n", text))


def suits_gemini(text):
    """Gemini CLI strips comments, and then wants plain JSON: no trailing comma."""
    try:
        json.loads(re.sub(r"/[/*] note.*", "", text).removeprefix("\ufeff"))
    except ValueError:
        return False
    return True


def places(value, keys=()):
    yield keys, value
    for key, item in children(value):
        yield from places(item, (*keys, key))


def canonical(data):
    return json.dumps(data, sort_keys=True)


def is_subsequence(short, long):
    rest = iter(long)
    return all(character in rest for character in short)


def without_empties(text):
    """YAML swaps `key: []` for lines, and back."""
    return re.sub(r" (\[\]|\{\})", "", text)


def each_format(test):
    quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
    return pytest.mark.parametrize("path", FORMATS)(quick(given(draws=st.data())(test)))


@each_format
def test_a_new_entry_only_adds_bytes_and_its_removal_takes_just_those(path, draws):
    case = Case(path, draws)
    holders = [keys for keys, value in case.places.items() if isinstance(value, dict | list)]
    keys, value = case.chance.choice(holders), draws.draw(case.values)
    holder = case.places[keys]
    if isinstance(holder, dict):
        changed = case.document.set(keys := (*keys, "new.key"), value)
        holder["new.key"] = value
    else:
        if path.endswith("toml") and holder and all(type(item) is dict for item in holder):
            value = {"a": value}  # `[[a]]` holds only tables
        changed = case.document.append(keys, value)
        keys = (*keys, len(holder))
        holder.append(value)
    case.check(changed.text)
    assert is_subsequence(without_empties(case.text), changed.text)
    assert changed.set(keys, value).text == changed.text
    assert changed.remove(keys).text == case.text, changed.text


@each_format
def test_a_removal_only_takes_bytes(path, draws):
    case = Case(path, draws)
    keys = case.chance.choice(list(case.places)[1:] or [("absent",)])
    changed = case.document.remove(keys)
    if keys in case.places:
        del case.holder(keys)[keys[-1]]
    while path.endswith("toml") and (keys := keys[:-1]) and not changed.has(keys):
        assert not case.holder(keys).pop(keys[-1])  # a table that only its content implied
    case.check(changed.text)
    assert is_subsequence(without_comments(without_empties(changed.text)), case.text)
    assert set(own_line_comments(case.text)) <= set(re.findall(r"note\d+", changed.text))


def without_comments(text):
    """Those of a removed entry may change their order, indentation or line ending."""
    return re.sub(" *# note.*", "", text.replace("\r", ""))


def own_line_comments(text):
    return re.findall(r"(?m)^\s*(?:#|/[/*]) (note\d+)", text)


@each_format
def test_any_value_can_take_the_place_of_any_other(path, draws):
    case = Case(path, draws)
    keys = case.chance.choice(list(case.places)[1:] or [("a",)])
    value = draws.draw(case.values)
    if path.endswith("toml") and isinstance(keys[-1], int) and type(case.places[keys]) is dict:
        value = {"a": value}
    changed = case.document.set(keys, value)
    case.holder(keys)[keys[-1]] = copy.deepcopy(value)
    case.check(changed.text)


@each_format
def test_a_new_scalar_changes_one_stretch_of_the_text(path, draws):
    case = Case(path, draws)
    for keys, value in case.places.items():
        if not isinstance(value, dict | list):
            before, after = case.document.set(keys, 424242).text.split("424242")
            assert case.text.startswith(before) and case.text.endswith(after)
            replaced = case.text[len(before) : len(case.text) - len(after)]
            assert "note" not in replaced and replaced == replaced.strip()
