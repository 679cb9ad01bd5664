"""How often `match` and `search` find the right skill: python tests/bench/routing.py FOLDER

FOLDER is a set, or holds sets. A set has `skills.jsonl` (`name`, `description`, `body`) and
`queries.jsonl` (`query`, with the names to `expect` or to `reject`). The baseline is a plain
TF-IDF cosine on the same terms as `match` has, with raw and with sublinear counts.
"""

import json
import math
import sys
import tempfile
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

import skillc
from skillc.checks.triggers import judge
from skillc.diagnostics import Span
from skillc.ir import SkillTest
from skillc.routing.cards import Card, Case
from skillc.routing.claims import claims
from skillc.routing.words import terms

RUINED = "Helps with various things."


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def percent(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.1f}" if flags else "-"


def accuracy(find, queries):
    ranks = [[hit.name in one["expect"] for hit in find(one["query"], limit=3)] for one in queries]
    return " / ".join(percent(any(found[:top]) for found in ranks) for top in (1, 3))


def tf_idf(cards, damped):
    """Finds cards as scikit-learn's `TfidfVectorizer` would: smooth idf, and unit vectors."""
    names = {card.name for card in cards}
    texts = [Counter(terms(f"{card.name} {claims(card, names)}")) for card in cards]
    holders = Counter(term for text in texts for term in text)
    idf = {term: 1 + math.log((1 + len(cards)) / (1 + n)) for term, n in holders.items()}

    def vector(counts):
        weights = {term: damped(n) * idf[term] for term, n in counts.items() if term in idf}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    vectors = [vector(text) for text in texts]

    def find(query, limit):
        asked = vector(Counter(terms(query)))
        scores = [sum(asked[t] * one[t] for t in asked if t in one) for one in vectors]
        ranked = sorted(range(len(cards)), key=lambda at: -scores[at])
        return [cards[at] for at in ranked[:limit] if scores[at]]

    return find


def passing(cards, queries, key):
    return [not verdict.problem for verdict in judge(cards, cases(queries, key))[0]]


def cases(queries, key):
    return [
        Case(name, SkillTest(one["query"], key == "expect"), Span(""))
        for one in queries
        for name in one.get(key, ())
    ]


def noticing(cards, queries):
    """Whether each positive test that passes fails once its skill's description is ruined."""
    tests = cases(queries, "expect")
    good = [
        one for one, result in zip(tests, judge(cards, tests)[0], strict=True) if not result.problem
    ]
    for name in sorted({case.skill for case in good}):
        ruined = [replace(c, description=RUINED) if c.name == name else c for c in cards]
        verdicts = judge(ruined, [case for case in good if case.skill == name])[0]
        yield from (bool(verdict.problem) for verdict in verdicts)


def measure(folder):
    queries = rows(folder / "queries.jsonl")
    positive = [one for one in queries if one.get("expect")]
    with tempfile.TemporaryDirectory() as root:
        for skill in rows(folder / "skills.jsonl"):
            home = Path(root, "skill-src", skill["name"])
            home.mkdir(parents=True)
            source = {"description": skill["description"], "instructions": skill["body"]}
            (home / "skill.json").write_text(json.dumps(source, ensure_ascii=False), "utf-8")
        library = skillc.load(root)
        cards = [Card(skill.name, skill.description) for skill in library.skills]
        return [
            folder.name,
            f"{len(cards)} / {len(positive)}",
            accuracy(tf_idf(cards, lambda n: n), positive),
            accuracy(tf_idf(cards, lambda n: 1 + math.log(n)), positive),
            accuracy(library.match, positive),
            accuracy(library.search, positive),
            percent(passing(cards, queries, "expect")),
            percent(passing(cards, queries, "reject")),
            percent(noticing(cards, queries)),
        ]


def main(top):
    heading = ["Set", "Skills / prompts", "TF-IDF", "Sublinear", "`match`", "`search`"]
    heading += ["Positive", "Negative", "Ruined"]
    sets = sorted(path.parent for path in Path(top).rglob("queries.jsonl"))
    if not sets:
        sys.exit(f"no queries.jsonl in {top}")
    for row in (heading, ["---"] * len(heading), *map(measure, sets)):
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
