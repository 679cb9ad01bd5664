"""What the router knows of a skill, and what it answers. Every build imports this."""

from skillc.diagnostics import Span
from skillc.ir import Activation, Record, SkillTest, Texts, Trigger

INDEX_PREFIX = "skills-"  # of the name of every index skill


class Card(Record, frozen=True, array_like=True):
    """What an agent sees of a skill before loading it. Editing the body leaves this as it is."""

    name: str
    description: str
    activation: Activation = "auto"
    globs: Texts = ()
    triggers: tuple[Trigger, ...] = ()
    priority: int = 0
    requires: Texts = ()  # in the order to read them
    spelling: str = ""
    labels: Texts = ()  # its title and tags, which only a search sees
    index: str = ""  # the index skill that some tools list in its place


class Member(Record, frozen=True, array_like=True):
    """What a skill is grouped by."""

    name: str
    description: str
    folder: str = ""
    tags: Texts = ()


class Hit(Record, frozen=True, omit_defaults=False):
    """A skill that was found. Scores compare only within one answer."""

    name: str
    score: float
    description: str
    words: Texts = ()  # of the query, that it was found by; the weightiest first
    reasons: Texts = ()  # anything else that selected it: a trigger, a file, another skill
    requires: Texts = ()  # in the order to read them

    @property
    def why(self) -> str:
        words = [f"words: {', '.join(self.words[:6])}"] if self.words else []
        return "; ".join([*self.reasons, *words])


class Case(Record, frozen=True):
    """A prompt that should select a skill, or should not."""

    skill: str
    test: SkillTest
    span: Span
    advisory: bool = False  # from an eval file or a git library, so it only warns
    inputs: tuple[str, ...] = ()  # the skill's files that an eval hands over with its prompt


class Verdict(Record, frozen=True):
    problem: str = ""  # none: the test passes
    advice: str = ""
    standings: Texts = ()
