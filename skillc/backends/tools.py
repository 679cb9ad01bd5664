"""What a descriptor may say about a tool. A tool is data: nothing here knows any by name."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

from skillc.declare import Key
from skillc.frontends.spellings import SpellingName
from skillc.glob_meaning import GlobTrait
from skillc.ir import SKILL_FILE, Record, Texts

FormKind = Literal["skill", "rule", "command", "block"]
Forms = dict[str, str]  # a path that the tool reads, and the form of what it finds there
SKILL_FORM, BLOCK_FORM = "skill", "block"


def _suffix(text: str) -> str:
    if not re.fullmatch(r"(?:\.\w+)+", text):
        raise ValueError("a file name's ending, such as `.md`")
    return text


class FormTraits(NamedTuple):
    """All that the compiler asks about a kind of form."""

    path: str  # of the file that holds an item's text
    is_folder: bool = False  # its files lie beside the text, and a model picks it by description
    is_shared: bool = False  # the text is a section of a file that people write in too
    is_rule: bool = False  # the tool loads it unasked, and it carries no other keys


_TRAITS = {
    "skill": FormTraits("{place}/{name}/" + SKILL_FILE, is_folder=True),
    "rule": FormTraits("{place}/{name}{suffix}", is_rule=True),
    "command": FormTraits("{place}/{name}{suffix}"),
    "block": FormTraits("{place}", is_shared=True, is_rule=True),
}


class Form(Record, frozen=True):
    kind: Annotated[FormKind, Key("What the place holds.", required=True)] = "rule"
    template: Annotated[str, Key("A file in `templates/`.", required=True)] = ""
    suffix: Annotated[str, Key("Follows the skill's name.", check=_suffix)] = ".md"
    syntax: Annotated[Literal["yaml", "lines", "toml", "plain"], Key("How to parse it.")] = "yaml"
    globs: Annotated[str, Key("The frontmatter key that holds the globs.")] = ""
    unsafe: Annotated[Texts, Key("Text that the tool would expand or run.")] = ()
    spelling: Annotated[SpellingName, Key("Of arguments and the like in it.")] = "words"
    longest_name: Annotated[int, Key("A longer name is cut, and ends in `...`.")] = 0

    name: str = ""

    def file(self, place: str, name: str) -> str:
        return _TRAITS[self.kind].path.format(place=place, name=name, suffix=self.suffix)

    @property
    def is_folder(self) -> bool:
        return _TRAITS[self.kind].is_folder

    @property
    def is_shared(self) -> bool:
        return _TRAITS[self.kind].is_shared

    @property
    def is_rule(self) -> bool:
        return _TRAITS[self.kind].is_rule


class Setting(Record, frozen=True):
    """A list in a settings file, which decides the files that the tool reads."""

    file: Annotated[str, Key("JSON or YAML.", required=True)] = ""
    key: Annotated[str, Key("Dotted, as in `context.fileName`.", required=True)] = ""
    default: Annotated[Texts, Key("The list while the key is absent.")] = ()
    governs: Annotated[Texts, Key("Files that are read only if listed.")] = ()
    adds: Annotated[Texts, Key("Those that skillc may add.")] = ()


class Reads(Record, frozen=True):
    """The places that a tool reads, the preferred one first."""

    skills: Annotated[Texts, Key("Folders of on-demand skills.")] = ()
    always: Annotated[Forms, Key("Places for always-on text.")] = {}
    files: Annotated[Forms, Key("Places for text chosen by glob.")] = {}
    manual: Annotated[Forms, Key("Places where only the user can start a skill.")] = {}
    index: Annotated[Texts, Key("Files for the index, if the tool needs it.")] = ()
    also: Annotated[Texts, Key("Other places that it reads.")] = ()
    hides: Annotated[dict[str, Texts], Key("Files that go unread once another exists.")] = {}
    hides_above: Annotated[bool, Key("Whether that holds between a package and the root.")] = False
    editions: Annotated[
        dict[str, Texts], Key("The only places for rules that each edition reads, at the root.")
    ] = {}
    personal: Annotated[Texts, Key("Files that are never committed.")] = ()
    imports: Annotated[Texts, Key("Files in which `@path` pulls another in.")] = ()
    setting: Annotated[Setting | None, Key("A setting that lists what it reads.")] = None

    def options(self, purpose: str) -> tuple[Forms, bool]:
        """The places for an activation, or for `index`, and whether they are its native form."""
        skills = dict.fromkeys(self.skills, SKILL_FORM)
        if purpose == "index":
            return dict.fromkeys(self.index, BLOCK_FORM), True
        if purpose == "auto":
            return skills, True
        own: Forms = getattr(self, purpose)
        return own or skills, bool(own) and (purpose == "manual" or SKILL_FORM not in own.values())

    def missing(self, places: Iterable[str]) -> list[str]:
        """The editions that read none of these places."""
        given = set(places)
        return [where for where, read in self.editions.items() if given.isdisjoint(read)]

    def widest(self, options: Forms) -> Forms:
        """Those that the most editions read."""
        fewest = min((len(self.missing([path])) for path in options), default=0)
        return {path: form for path, form in options.items() if len(self.missing([path])) == fewest}

    def places(self) -> Forms:
        skills, index = self.options("auto")[0], self.options("index")[0]
        return skills | self.always | self.files | self.manual | index


class Home(Record, frozen=True):
    """What `$home` stands for under `user`."""

    default: Annotated[str, Key("The folder, from `~`.", required=True)] = ""
    windows: Annotated[str, Key("The folder on Windows.")] = ""
    variable: Annotated[str, Key("An environment variable that moves it.")] = ""
    below: Annotated[str, Key("The folder's name inside that variable's.")] = ""


class ManualFile(Record, frozen=True):
    path: Annotated[str, Key("A YAML file in the skill's folder.", required=True)] = ""
    key: Annotated[str, Key("A dotted key.", required=True)] = ""
    value: Annotated[str, Key("Its value, as YAML.", required=True)] = ""


class Limits(Record, frozen=True):
    """Zero is no known limit."""

    skill: Annotated[int, Key("Of a SKILL.md, past which it is cut.")] = 0
    rule: Annotated[int, Key("Of a rule file.")] = 0
    block: Annotated[int, Key("Of the always-on files.")] = 0
    unit: Annotated[Literal["bytes", "characters"], Key("Of those three.")] = "bytes"
    listing: Annotated[int, Key("Characters for the descriptions of all skills.")] = 0
    listing_entry: Annotated[int, Key("What each entry adds to its name and description.")] = 0
    names: Annotated[int, Key("Characters for the names of the rest; more are not listed.")] = 0
    name_entry: Annotated[int, Key("What each of those takes beside its name, roughly.")] = 0
    context: Annotated[int, Key("Tokens of context that its usual models have.")] = 128_000


Flaw = Literal[
    "bad-yaml",
    "bom",
    "not-utf8",
    "text-above",  # it does not start with `---`
    "no-name",
    "no-description",
    "long-name",  # over 64 characters
    "long-description",  # over 1,024
    "hint-as-list",  # `argument-hint` is a YAML list
    "nested",  # more than one folder deep
    "in-skill",  # inside another skill's folder
    "dot-folder",
    "linked-folder",
    "linked-file",
]


class Loading(Record, frozen=True):
    """What a tool makes of the files that it finds, skillc's or not."""

    also: Annotated[Texts, Key("Other tools' places that it loads, and skillc never serves.")] = ()
    flat: Annotated[Texts, Key("Places whose subfolders it passes over.")] = ()
    as_skills: Annotated[Texts, Key("Places whose commands it reads as it does skills.")] = ()
    prefers: Annotated[Texts, Key("Places that win where two have one name.")] = ()
    picks_winner: Annotated[bool, Key("Whether one wins even without `merges_copies`.")] = False
    names_by_folder: Annotated[bool, Key("Whether a skill's folder beats its `name`.")] = False
    space_in_names: Annotated[str, Key("What it makes of a space in a skill's name.")] = " "
    drops: Annotated[tuple[Flaw, ...], Key("The flaws for which it drops a skill.")] = ()
    keys: Annotated[Texts, Key("The frontmatter that it acts on.")] = ()
    everything: Annotated[Texts, Key("Globs with which a rule is always on.")] = ()
    imports: Annotated[Texts, Key("Other files in which `@path` pulls another in.")] = ()
    import_depth: Annotated[int, Key("How many imports in a row it follows.")] = 5
    stays_inside: Annotated[
        bool, Key("Whether imports and linked rules must lie in the folder where it starts.")
    ] = False
    repeats_imports: Annotated[bool, Key("Whether it imports a file that it has read.")] = False
    merges_texts: Annotated[bool, Key("Whether equal files count once, if read at the start.")] = (
        False
    )


class Tool(Record, frozen=True):
    like: Annotated[str, Key("A built-in tool that supplies what is left out.")] = ""
    title: Annotated[str, Key("Its name for people.")] = ""
    aliases: Annotated[Texts, Key("Other names in `targets`.")] = ()
    evidence: Annotated[
        Literal["observed", "documented", "reported"], Key("How these facts are known.")
    ] = "reported"
    source: Annotated[str, Key("Where to check them.")] = ""
    project: Annotated[Reads, Key("What it reads in a project.")] = Reads()
    home: Annotated[Home | None, Key("Its folder for the user.")] = None
    user: Annotated[Reads, Key("What it reads for the user.")] = Reads()
    lists: Annotated[
        Literal["descriptions", "names", "nothing"], Key("What the model sees of its skills.")
    ] = "descriptions"
    merges_copies: Annotated[bool, Key("Whether one name in two folders counts once.")] = True
    inherits: Annotated[
        tuple[FormKind, ...], Key("What it finds at the root when started in a package.")
    ] = ("skill", "rule", "command", "block")
    root_only: Annotated[tuple[FormKind, ...], Key("What it never looks for in a package.")] = ()
    glob_traits: Annotated[tuple[GlobTrait, ...], Key("How its globs differ from plain ones.")] = ()
    globs_from_root: Annotated[bool, Key("Whether it matches a package's globs from the root.")] = (
        False
    )
    drops_mentions: Annotated[
        bool, Key("Whether it takes any `@word` in an always-on file for an import.")
    ] = False
    spelling: Annotated[SpellingName, Key("Of arguments and the like in its skills.")] = "words"
    garbles_spellings: Annotated[
        bool, Key("Whether it fills in another tool's spelling wrongly.")
    ] = False
    manual_file: Annotated[ManualFile | None, Key("A file that marks a skill manual.")] = None
    manual_keys: Annotated[dict[str, str], Key("Frontmatter that does.", collapse="yaml")] = {}
    loading: Annotated[Loading, Key("What it makes of the files that it finds.")] = Loading()
    reserved: Annotated[Texts, Key("Names that a skill cannot have.")] = ()
    limits: Annotated[Limits, Key("Where it cuts.")] = Limits()
    notes: Annotated[dict[str, str], Key("Caveats, by activation.", prose=True)] = {}

    name: str = ""
