"""The intermediate form: what a skill means, whichever form it was written in.

Each key of the language is declared here, once, as a field with a `Key`.
"""

import re
from typing import Annotated, Any, Literal, TypeVar, get_args

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from skillc import scalars
from skillc.declare import Key
from skillc.diagnostics import Span
from skillc.text import digest

SKILL_FILE = "SKILL.md"
SKILL_KINDS = ("skill", "combination", "workflow")
METADATA_KEYS = ("version", "author", "tags", "last_updated")
EquipmentKind = Literal["agent", "mcp", "hook"]
EQUIPMENT_KINDS = get_args(EquipmentKind)
Activation = Literal["auto", "always", "files", "manual"]
Texts = tuple[str, ...]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """Immutable, and small in the cache."""


class Condition(Record, frozen=True):
    """It holds for any of these tools, or where any of these variables is true."""

    names: Texts
    is_negated: bool
    span: Span


class Step(Record, frozen=True):
    name: Annotated[str, Key("A short label.")] = ""
    action: Annotated[str, Key("What to do.", required=True, short=True, prose=True)] = ""
    when: Annotated[str, Key("A boolean variable or a tool, or `not` and one.")] = ""

    def condition(self, span: Span | None = None) -> Condition:
        name = re.sub(r"^(?:not\s+|!\s*)", "", self.when)
        return Condition((name.strip("{} "),), name != self.when, span or Span(""))


class Example(Record, frozen=True):
    input: Annotated[str, Key("The request.", required=True, prose=True, collapse="flat")] = ""
    output: Annotated[str, Key("A good answer.", required=True, prose=True, collapse="flat")] = ""


class Trigger(Record, frozen=True):
    phrase: Annotated[str, Key("Words that a user might say.", short=True, prose=True)] = ""
    pattern: Annotated[str, Key("A regular expression.", check=scalars.pattern)] = ""
    file_types: Annotated[Texts, Key("Extensions or globs.", commas=True)] = ()
    command: Annotated[str, Key("A command that the user types.")] = ""
    weight: Annotated[float, Key("How much a match counts.", check=scalars.positive)] = 1.0


class Variable(Record, frozen=True):
    name: Annotated[str, Key("Written as `{{ NAME }}` in the text.", required=True)] = ""
    default: Annotated[str | None, Key("The value unless configured.", short=True)] = None
    description: Annotated[str, Key("What it is for.", prose=True)] = ""
    type: Annotated[
        str, Key("string, boolean, integer or number.", check=scalars.variable_type)
    ] = ""

    @property
    def kind(self) -> str:
        """Its type, as declared or as its default implies."""
        is_flag = (self.default or "").lower() in ("true", "false")
        return self.type or ("boolean" if is_flag else "string")


class Validation(Record, frozen=True):
    command: Annotated[str, Key("What to run.", required=True, short=True, prose=True)] = ""
    expect_exit_code: Annotated[int, Key("The status of success.")] = 0
    expect_output: Annotated[str, Key("Text that the output must hold.", prose=True)] = ""
    timeout: Annotated[float | None, Key("In seconds.", check=scalars.seconds)] = None


class Fallback(Record, frozen=True):
    action: Annotated[Literal["retry", "report"], Key("What to do.", short=True)] = "report"
    max_attempts: Annotated[int, Key("Attempts in all.", check=scalars.positive)] = 3
    message: Annotated[str, Key("What to tell the user.", prose=True)] = ""


class Field(Record, frozen=True):
    """One typed input or output."""

    name: Annotated[str, Key("The field's name.")] = ""
    type: Annotated[str, Key("A JSON type, or `any`.", short=True, check=scalars.field_type)] = (
        "any"
    )
    required: Annotated[bool, Key("Whether it must be given.")] = False
    default: Annotated[Any, Key("The value unless given.")] = None
    description: Annotated[str, Key("What it is for.", prose=True)] = ""
    validation: Annotated[
        str, Key("A pattern to match.", aliases=("pattern",), check=scalars.pattern)
    ] = ""
    enum: Annotated[tuple[Any, ...], Key("The values allowed.")] = ()
    min: Annotated[float | None, Key("The least value, or length.")] = None
    max: Annotated[float | None, Key("The greatest value, or length.")] = None
    format: Annotated[str, Key("A format, such as `date` or `email`.")] = ""
    precision: Annotated[int | None, Key("The most decimal places.")] = None
    items: Annotated["Field | None", Key("The type of an array's items.", prose=True)] = None
    properties: Annotated[
        "tuple[Field, ...]", Key("The fields of an object.", keyed=True, prose=True)
    ] = ()


class Execution(Record, frozen=True):
    engine: Annotated[str, Key("python, node, shell or executable.")] = ""
    entry_point: Annotated[str, Key("The script, in the skill's folder.", short=True)] = ""
    dependencies: Annotated[Texts, Key("What the script needs.", commas=True)] = ()
    timeout: Annotated[float | None, Key("In seconds.", check=scalars.seconds)] = None
    memory: Annotated[int | None, Key("In megabytes.", check=scalars.megabytes)] = None


class ModelHint(Record, frozen=True):
    min_context: Annotated[int, Key("Tokens of context needed.", check=scalars.positive)] = 0


class Translation(Record, frozen=True):
    title: Annotated[str, Key("A title; it never renames the folder.", name="name")] = ""
    description: Annotated[str, Key("Replaces `description`.", prose=True)] = ""
    instructions: Annotated[str, Key("Replaces `instructions`.", prose=True)] = ""
    steps: Annotated[tuple[Step, ...], Key("Replaces `steps`.", prose=True)] = ()
    preconditions: Annotated[Texts, Key("Replaces `preconditions`.", prose=True)] = ()
    forbidden: Annotated[Texts, Key("Replaces `forbidden`.", prose=True)] = ()
    pitfalls: Annotated[Texts, Key("Replaces `pitfalls`.", prose=True)] = ()
    never_when: Annotated[Texts, Key("Replaces `never_when`.", prose=True)] = ()
    examples: Annotated[tuple[Example, ...], Key("Replaces `examples`.", prose=True)] = ()
    triggers: Annotated[
        tuple[Trigger, ...], Key("Replaces `triggers`.", aliases=("trigger",), prose=True)
    ] = ()


def _passed_on(name: str) -> Key:
    return Key(f"Replaces the frontmatter's `{name}`.", name, collapse="yaml")


class Override(Record, frozen=True):
    """What one tool gets in place of a skill's own keys."""

    description: Annotated[str, Key("Replaces `description`.", prose=True)] = ""
    activation: Annotated[Activation | None, Key("Replaces `activation`.")] = None
    globs: Annotated[Texts, Key("Replaces `globs`.", commas=True, check=scalars.glob)] = ()
    variables: Annotated[dict[str, str], Key("Values for the skill's variables.")] = {}
    allowed_tools: Annotated[
        str | None,
        Key("Replaces `allowed-tools`.", "allowed-tools", collapse="flat", check=scalars.tool_list),
    ] = None
    model: Annotated[str, _passed_on("model")] = ""
    agent: Annotated[str, _passed_on("agent")] = ""
    context: Annotated[str, _passed_on("context")] = ""
    argument_hint: Annotated[str, _passed_on("argument-hint")] = ""
    extra: Annotated[dict[str, str], Key("Any other frontmatter.", collapse="yaml")] = {}

    def frontmatter(self) -> dict[str, str]:
        """As `Skill.extra` has it."""
        named = {"model": self.model, "agent": self.agent, "context": self.context}
        named["argument-hint"] = self.argument_hint
        return {key: yaml for key, yaml in named.items() if yaml} | self.extra


class SkillTest(Record, frozen=True):
    prompt: Annotated[str, Key("What a user asks.", short=True, prose=True)] = ""
    should_trigger: Annotated[bool, Key("Whether the prompt selects the skill.")] = True
    files: Annotated[Texts, Key("Files that are open at the time.", commas=True)] = ()
    answer_contains: Annotated[Texts, Key("Text in a model's answer.", prose=True)] = ()
    rubric: Annotated[Texts, Key("What a grader must find in that answer.", prose=True)] = ()
    contains: Annotated[Texts, Key("Text in the compiled skill.", prose=True)] = ()
    input: Annotated[Any, Key("The inputs of a run.")] = None
    output: Annotated[Any, Key("The outputs that it must give.")] = None


class FlowStep(Record, frozen=True):
    skill: Annotated[str, Key("The skill to run.", required=True, short=True)] = ""
    inputs: Annotated[
        dict[str, Any], Key("Its inputs: values, or `{{ STEP.OUTPUT }}`.", name="with")
    ] = {}


class Passage(Record, frozen=True):
    """An included fragment. Its links are relative to its own file."""

    text: str
    span: Span


class OuterLink(Record, frozen=True):
    """A link in the author's text to anything but the skill's own files."""

    path: str  # as it reads from the project's root
    real: str | None  # with symbolic links resolved; None where nothing is there
    written: str
    span: Span
    is_ignored: bool = False  # something is there, but only in this checkout
    is_from_root: bool = False  # nothing is there, but as written it names a file from the root
    is_example: bool = False  # the words before it say so


class Asset(Record, frozen=True, array_like=True):
    path: str  # from the skill's folder
    source: str  # from the project's root, with symbolic links resolved
    digest: str
    executable: bool
    private: int = 0  # the permission bits that no copy may have
    is_key: bool = False  # a private key, which ships only while git tracks it
    links: Texts = ()  # those of a Markdown file that leave the skill, from the skill's folder


class TypedEntry(Record, frozen=True, array_like=True):
    """One key of a source's frontmatter."""

    text: str  # its lines
    value: str  # as `nodes.as_yaml` writes it


class Origin(Record, frozen=True):
    """Where a skill was read."""

    path: str = ""
    folder: str | None = None  # None: a lone file, with no files of its own
    companion: str = ""  # the `skill.yaml` beside a `SKILL.md`
    marks: dict[str, Span] = {}  # by key, as in `requires.0`
    digest: str = ""  # of all that was read: text, fragments and files
    private: int = 0  # the permission bits that no file with its text may have
    in_place: bool = False  # it is a tool's own file, which that tool reads as it is
    broken: bool = False  # it had errors, and is known only so that they do not cascade

    def span(self, mark: str = "name") -> Span:
        """The place of a key, or of the nearest thing around it."""
        while mark and mark not in self.marks:
            mark = mark.rpartition(".")[0]
        return self.marks.get(mark or "name") or Span(self.path, 1)


def _section(doc: str, *aliases: str) -> Key:
    return Key(doc, aliases=aliases, prose=True, section=True)


class Outline(Record, frozen=True):
    """A skill without its body: what is kept between builds, and all that other skills may see."""

    name: Annotated[str, Key("Defaults to the folder or file name.")] = ""
    title: Annotated[str, Key("A heading for the body.", "heading", prose=True, section=True)] = ""
    description: Annotated[str, Key("What it does, and when to use it.", prose=True)] = ""
    version: Annotated[str, Key("Written under `metadata`, as typed.")] = ""
    author: Annotated[str, Key("Written under `metadata`.", collapse="flat")] = ""
    tags: Annotated[Texts, Key("Written under `metadata`.", commas=True, brackets=True)] = ()
    last_updated: Annotated[str, Key("Written under `metadata`, as typed.")] = ""
    license: Annotated[str, Key("A licence's name, or its file.")] = ""
    compatibility: Annotated[str, Key("The environment needed.", prose=True, collapse="flat")] = ""
    metadata: Annotated[dict[str, str], Key("Any names, with text.", collapse="flat")] = {}
    allowed_tools: Annotated[
        str,
        Key(
            "Tools approved in advance.", "allowed-tools", collapse="flat", check=scalars.tool_list
        ),
    ] = ""

    activation: Annotated[Activation, Key("When a tool loads the skill.")] = "auto"
    globs: Annotated[Texts, Key("The files that it is for.", commas=True, check=scalars.glob)] = ()
    triggers: Annotated[
        tuple[Trigger, ...], Key("Worded into the description.", aliases=("trigger",), prose=True)
    ] = ()
    targets: Annotated[Texts, Key("Only these tools.", commas=True)] = ()
    overrides: Annotated[dict[str, Override], Key("Other keys for a tool, by its name.")] = {}

    requires: Annotated[
        Texts,
        Key(
            "Skills to read first, and `agent:`, `mcp:` or `hook:` items.",
            commas=True,
            check=scalars.requirement,
        ),
    ] = ()
    conflicts: Annotated[
        Texts, Key("Skills that contradict this one.", aliases=("conflicts_with",), commas=True)
    ] = ()
    priority: Annotated[int, Key("The higher prevails in a conflict.")] = 0
    after: Annotated[Texts, Key("Skills to apply before this one.", commas=True)] = ()

    variables: Annotated[tuple[Variable, ...], Key("Values set per project.", keyed=True)] = ()
    include: Annotated[Texts, Key("Markdown fragments, by relative path.")] = ()
    never_when: Annotated[Texts, _section("When not to use the skill.")] = ()
    preconditions: Annotated[Texts, _section("What must hold first.")] = ()
    steps: Annotated[tuple[Step, ...], _section("What to do, in order.")] = ()
    forbidden: Annotated[Texts, _section("What never to do.")] = ()
    pitfalls: Annotated[Texts, _section("What often goes wrong.")] = ()
    validation: Annotated[tuple[Validation, ...], _section("Commands that check the work.")] = ()
    fallback: Annotated[tuple[Fallback, ...], _section("What to do when it fails.")] = ()

    dependencies: Annotated[Texts, Key("Written to `compatibility`.", commas=True)] = ()
    inputs: Annotated[
        tuple[Field, ...],
        Key("Typed inputs.", aliases=("input_contract",), keyed=True, prose=True, section=True),
    ] = ()
    outputs: Annotated[
        tuple[Field, ...],
        Key("Typed outputs.", aliases=("output_contract",), keyed=True, prose=True, section=True),
    ] = ()
    execution_strategy: Annotated[Execution | None, Key("How to run it.", section=True)] = None
    permissions: Annotated[
        Texts, Key("What a run may do.", commas=True, section=True, check=scalars.permission)
    ] = ()
    writes: Annotated[
        Texts, Key("The only files that a run may change.", commas=True, check=scalars.glob)
    ] = ()
    risk_level: Annotated[
        int, Key("From 1, reads, to 4, infrastructure.", section=True, check=scalars.risk_level)
    ] = 0
    model_hint: Annotated[ModelHint | None, Key("What it needs of a model.")] = None

    i18n: Annotated[dict[str, Translation], Key("Translations, by locale.")] = {}
    tests: Annotated[tuple[SkillTest, ...], Key("Checked on every build.")] = ()
    silence: Annotated[Texts, Key("Codes of warnings not to report.", commas=True)] = ()

    kind: Literal["skill", "combination", "workflow", EquipmentKind] = "skill"
    spelling: str = ""  # the author's name for it, where that is not the written one
    conditions: tuple[Condition, ...] = ()  # of its steps, and of the parts of its text
    flow: tuple[FlowStep, ...] = ()
    links: tuple[OuterLink, ...] = ()
    assets: tuple[Asset, ...] = ()
    origin: Origin = Origin()

    @property
    def all_tags(self) -> Texts:
        """Its own, and those under `metadata`."""
        typed = map(str.strip, scalars.unbracketed(self.metadata.get("tags", "")).split(","))
        return tuple(dict.fromkeys(filter(None, (*self.tags, *typed))))

    def declared_metadata(self) -> dict[str, str]:
        """The keys of its own that are written under `metadata`."""
        values = (self.version, self.author, ", ".join(self.tags), self.last_updated)
        return {key: value for key, value in zip(METADATA_KEYS, values, strict=True) if value}

    @property
    def key(self) -> str:
        """An item is known by its kind and name. These three kinds share the names of skills."""
        return self.name if self.kind in SKILL_KINDS else f"{self.kind}:{self.name}"


class Skill(Outline, frozen=True):
    extra: Annotated[
        dict[str, str],
        Key("Frontmatter to pass on as it is.", collapse="yaml", follows="allowed-tools"),
    ] = {}
    instructions: Annotated[
        str, Key("Markdown; the body of a SKILL.md.", prose=True, follows="include")
    ] = ""
    examples: Annotated[
        tuple[Example, ...],
        Key("Requests with good answers.", prose=True, section=True, follows="pitfalls"),
    ] = ()

    typed: dict[str, TypedEntry] = {}
    fragments: tuple[Passage, ...] = ()
    mentioned: Texts = ()  # each `@path` in its text that is a file of the project
    plugin_files: dict[str, str] = {}  # by the path in its plugin: the path in its own folder

    def outline(self) -> Outline:
        return Outline(*astuple(self)[: len(Outline.__struct_fields__)])


SomeOutline = TypeVar("SomeOutline", bound=Outline)


def fingerprint(value: object) -> str:
    """A digest of records and plain data."""
    return digest(msgpack.encode(value))
