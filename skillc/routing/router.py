"""Which skills an agent would load for a prompt, judged by what it sees before loading any."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from skillc.ir import Trigger
from skillc.routing.cards import Card, Hit
from skillc.routing.patterns import Patterns
from skillc.routing.ranker import Ranker, Ranking, top_positions
from skillc.routing.sieve import Sieve
from skillc.routing.words import folded, is_significant, phrase_form, terms

USUAL_HITS = 5
# Shared words score below 1, so what an author declares counts for more than they do.
_ASKED_FOR, _GLOB, _FILE_TYPE = 100.0, 1.0, 0.3
_PRIORITY_EFFECT = 0.2  # the most that a priority adds or takes: it settles close calls only
_MOST_SCORED_SINGLY = 10  # and one in a hundred; past that, scoring all at once is quicker
_CALL = re.compile(r"(?<!\S)[/$]([\w.:-]*\w)(?![\w/])")
_MENTION = re.compile(r"`([\w.-]+)`|(?<![\w.-])([\w.-]+) skill\b|\bskill ([\w.-]*\w)")
_COMPOUND = re.compile(r"(?<![a-z0-9_.-])[a-z0-9]++(?:[-_.][a-z0-9]++)+")
_PATH = re.compile(r"(?<![\w./:-])(?=[\w./-]*\.[a-zA-Z][a-zA-Z0-9]*(?![\w/-]))[\w./-]*\w", re.A)


class Prompt:
    def __init__(self, text: str, files: Iterable[str] = (), command: str = "") -> None:
        self.text, plain = text, folded(text)
        self.open_files = [path.replace("\\", "/").removeprefix("./") for path in files]
        self.files = self.open_files + [path.removeprefix("./") for path in _PATH.findall(text)]
        self.commands = [_bare(one) for one in (command, *_CALL.findall(plain)) if one.strip()]
        self.typed = f" {' '.join(plain.split())} "
        self.phrase = phrase_form(text)
        self.named = {name for names in _MENTION.findall(plain) for name in names if name}
        self.named.update(_COMPOUND.findall(plain))

    def calls(self, command: str) -> bool:
        """Whether the command was passed separately, or is in the text as `/name` or `$name`."""
        bare = _bare(command)
        if any(f"{one} ".startswith(f"{bare} ") for one in self.commands):
            return True
        is_marked = command.startswith("/") or " " in bare
        return is_marked and f" {folded(command)} " in self.typed


def _bare(command: str) -> str:
    return " ".join(folded(command).split()).lstrip("/$")


def _command_words(text: str) -> list[str]:
    return [word.lstrip("/$") for word in folded(text).split()]


def _globs_of(trigger: Trigger) -> tuple[str, ...]:
    from skillc.backends.heading import file_glob

    return tuple(map(file_glob, trigger.file_types))


class Signal(NamedTuple):
    """Something other than shared words that speaks for a skill."""

    score: float
    reason: str


class Routing:
    """The scores for one prompt. `at` is always a skill's position in the router's cards."""

    def __init__(
        self, router: "Router", prompt: Prompt, ranking: Ranking, signals: dict[int, list[Signal]]
    ) -> None:
        self._router, self._prompt, self._ranking, self.signals = router, prompt, ranking, signals

    def is_excluded(self, at: int) -> bool:
        """Manual and not asked for, or for other files than those that are open."""
        activation = self._router.cards[at].activation
        is_for_others = activation == "files" and bool(self._prompt.open_files)
        return at not in self.signals and (activation == "manual" or is_for_others)

    def score(self, at: int) -> float:
        if self.is_excluded(at):
            return 0
        declared = sum(signal.score for signal in self.signals.get(at, ()))
        return (self._ranking.score(at) + declared) * self._router.factors.get(at, 1)

    def best(self, limit: int, without: Collection[int] = ()) -> list[int]:
        """The skills with the highest scores. A tie goes to the earlier card."""
        return list(islice((at for at in self._ranked if at not in without), limit))

    @cached_property
    def _ranked(self) -> list[int]:
        scores, router = self._ranking.scores(), self._router
        for at in {*self.signals, *router.factors, *router.restricted}:
            scores[at] = self.score(at)
        return top_positions(scores, len(scores))

    def is_among_best(self, at: int, limit: int, without: Collection[int]) -> bool:
        """As `at in best(...)`, but without scoring a whole library for each of its tests."""
        own, seen, ahead = self.score(at), {at}, 0
        if not own:
            return False
        rivals = self._ranking.candidates(own / self._router.largest_factor)
        for other in chain(self.signals, rivals):
            if other not in seen and other not in without:
                if len(seen) > _MOST_SCORED_SINGLY + len(self._router.cards) // 100:
                    return at in self.best(limit, without)
                seen.add(other)
                if (-self.score(other), other) < (-own, at):
                    ahead += 1
                if ahead == limit:
                    return False
        return True

    def hit(self, at: int, reason: str = "") -> Hit:
        card, signals = self._router.cards[at], self.signals.get(at, ())
        reasons = [reason, "always on" if card.activation == "always" else ""]
        reasons += [signal.reason for signal in signals]
        reasons.append(f"through the index {card.index}" if card.index else "")
        words = self._ranking.words(at) if self.score(at) else ()
        score, told = round(self.score(at), 4), tuple(filter(None, reasons))
        return Hit(card.name, score, card.description, words, told, card.requires)


class Router:
    def __init__(self, cards: Sequence[Card]) -> None:
        self.cards, self.patterns, self.ranker = cards, Patterns(), Ranker(cards)
        self.positions = {card.name: at for at, card in enumerate(cards)}
        self.factors: dict[int, float] = {}  # what a skill's priority multiplies its score by
        self._spelled: dict[str, int] = {}
        for at, card in enumerate(cards):
            if card.priority:
                self.factors[at] = 1 + _PRIORITY_EFFECT * card.priority / (abs(card.priority) + 10)
            if card.spelling:
                self._spelled[folded(card.spelling)] = at
        self.largest_factor = max([1, *self.factors.values()])
        self.always = [at for at, card in enumerate(cards) if card.activation == "always"]
        self.restricted = [at for at, card in enumerate(cards) if card.activation != "auto"]
        self._triggers = [(at, one) for at, card in enumerate(cards) for one in card.triggers]
        self._phrases = {one.phrase: phrase_form(one.phrase) for _, one in self._triggers}
        # The skills that a prompt may set off: by one of its words, by its text, or by a file.
        self._by_word = self._index_words()
        self._by_pattern = Sieve((at, one.pattern) for at, one in self._triggers if one.pattern)

    def _index_words(self) -> dict[str, list[int]]:
        """An inverted index of trigger phrases and commands, each filed under its rarest word."""
        wordings = []
        for at, trigger in self._triggers:
            for words in (self._phrases[trigger.phrase].split(), _command_words(trigger.command)):
                if words:
                    wordings.append((at, words))
        shared = Counter(word for _, words in wordings for word in words)
        found: dict[str, list[int]] = {}
        for at, words in wordings:
            rarest = min(words, key=lambda word: (shared[word], -len(word)))
            found.setdefault(rarest, []).append(at)
        return found

    @cached_property
    def _by_file(self) -> Sieve:
        owned = [(at, _globs_of(one)) for at, one in self._triggers if one.file_types]
        owned += [(at, c.globs) for at, c in enumerate(self.cards) if c.activation == "files"]
        patterns = []
        for at, globs in owned:
            for glob in globs:
                if not glob.startswith("!"):
                    patterns += [(at, pattern) for pattern in self.patterns.translated(glob)]
        return Sieve(patterns)

    def match(self, prompt: Prompt, limit: int | None = None) -> list[Hit]:
        """The best skills, then those that come with them: required ones, and always-on ones."""
        routing = self.route(prompt)
        best = routing.best(limit or USUAL_HITS)
        loaded = [at for at in routing.signals if self.cards[at].activation == "files"]
        hits = {at: routing.hit(at) for at in (*best, *loaded, *self.always)}
        for hit in list(hits.values()):
            for name in hit.requires:
                at = self.positions.get(name)
                if at is not None and at not in hits:
                    hits[at] = routing.hit(at, f"required by {hit.name}")
        return sorted(hits.values(), key=lambda hit: -hit.score)[:limit]

    def route(self, prompt: Prompt) -> Routing:
        signals = {at: [Signal(_ASKED_FOR, "asked for")] for at in self._asked_for(prompt)}
        for at in sorted(self._may_be_triggered(prompt)):
            if found := list(self._signals(self.cards[at], prompt)):
                signals.setdefault(at, []).extend(found)
        return Routing(self, prompt, self.ranker.rank(prompt.text), signals)

    def _asked_for(self, prompt: Prompt) -> Iterator[int]:
        for command in prompt.commands:
            at = self._find(command.partition(" ")[0])
            if at is not None:
                yield at
        # A name such as `pre-commit` may be said in passing, so it selects only a manual skill.
        for name in sorted(prompt.named):
            at = self._find(name)
            if at is not None and self.cards[at].activation == "manual":
                yield at

    def _may_be_triggered(self, prompt: Prompt) -> set[int]:
        typed = " ".join([prompt.typed, *prompt.commands])
        words = {*prompt.phrase.split(), *_command_words(typed)}
        found = self._by_pattern.owners(prompt.text)
        for word in words:
            found.update(self._by_word.get(word, ()))
        for path in prompt.files:
            found.update(self._by_file.owners(path))
        return found

    def shared_words(self, at: int, prompt: Prompt) -> tuple[int, int]:
        """How many of the prompt's words a description has, and how many there are."""
        typed = set(terms(prompt.text))
        wanted = set(filter(is_significant, typed)) or typed
        return len(wanted.intersection(self.ranker.described[at])), len(wanted)

    def _find(self, name: str) -> int | None:
        return self.positions.get(name, self._spelled.get(name))

    def _signals(self, card: Card, prompt: Prompt) -> Iterator[Signal]:
        for trigger in card.triggers:
            if trigger.command and prompt.calls(trigger.command):
                yield Signal(_ASKED_FOR * trigger.weight, f"command {trigger.command}")
        if card.activation == "manual":
            return
        if card.activation == "files" and (path := self._covered(card.globs, prompt)):
            yield Signal(_GLOB, f"file {path}")
        # The strongest only: listing many spellings of one request must not add up.
        signals = [self._fired(trigger, prompt) for trigger in card.triggers]
        if any(signals):
            yield max(filter(None, signals))

    def _fired(self, trigger: Trigger, prompt: Prompt) -> Signal | None:
        found = []
        if (phrase := self._phrases[trigger.phrase]).strip() and phrase in prompt.phrase:
            found.append(Signal(1.0, f'phrase "{trigger.phrase}"'))
        if trigger.pattern and self.patterns.finds(trigger.pattern, prompt.text):
            found.append(Signal(1.0, f"pattern /{trigger.pattern}/"))
        has_files = trigger.file_types and prompt.files
        if has_files and (path := self._covered(_globs_of(trigger), prompt)):
            found.append(Signal(_FILE_TYPE, f"file {path}"))
        score = trigger.weight * sum(signal.score for signal in found)
        return Signal(score, ", ".join(signal.reason for signal in found)) if found else None

    def _covered(self, globs: tuple[str, ...], prompt: Prompt) -> str | None:
        return next((path for path in prompt.files if self.patterns.covers(globs, path)), None)
