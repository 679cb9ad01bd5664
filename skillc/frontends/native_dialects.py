"""What `targets/imports.yaml` may say: where tools keep their rules, and how each is written."""

from functools import cache
from typing import Annotated, Literal

from skillc.declare import Key
from skillc.frontends.reader import read_descriptor
from skillc.frontends.spellings import SpellingName
from skillc.ir import Activation, Record, Texts

# When a tool loads a rule: one of the four activations, or a way to choose among them.
Mode = Literal[
    Activation,
    "chosen",  # by its globs; without any, by its description; without that, by the user
    "scoped",  # by its globs, or else always
    "offered",  # by its globs, or else on demand
    "unsaid",  # this value decides nothing
    "ignored",  # the tool never loads it
    "personal",  # it is one person's, and must not reach committed files
]


class Dialect(Record, frozen=True):
    syntax: Annotated[
        Literal["yaml", "lines", "toml", "plain"], Key("`lines`: frontmatter that may be no YAML.")
    ] = "yaml"
    globs: Annotated[Texts, Key("The keys that hold globs.")] = ()
    everything: Annotated[Texts, Key("Globs that mean always on.")] = ()
    globs_at_root: Annotated[bool, Key("Whether `*.py` matches only at the root.")] = False
    empty_globs: Annotated[Mode, Key("What an empty list of globs means.")] = "unsaid"
    modes: Annotated[dict[str, dict[str, Mode]], Key("By key and value; the first decides.")] = {}
    otherwise: Annotated[Mode, Key("Where no key decides.")] = "scoped"
    sections: Annotated[Texts, Key("Mappings whose keys count as the file's own.")] = ()
    targets: Annotated[str, Key("The key that lists the tools it is for.")] = ""
    refuses: Annotated[Texts, Key("Keys whose meaning no source can hold.")] = ()
    spelling: Annotated[SpellingName, Key("Of arguments and the like in its text.")] = "copilot"
    link_scheme: Annotated[str, Key("Starts a link that leads from the project's folder.")] = ""


class NativePlace(Record, frozen=True):
    tool: Annotated[str, Key("The tool that would lose what is taken from here.")] = ""
    skills: Annotated[bool, Key("It holds skill folders.")] = False
    dialect: Annotated[str, Key("Of its files; a SKILL.md without one is copied as it is.")] = ""
    loaded_as: Annotated[str, Key("The dialect by which the tool loads them, if another.")] = ""
    separator: Annotated[str, Key("Follows a subfolder in a command's name.")] = "/"
    endings: Annotated[Texts, Key("Of the files that the tool reads.")] = (".md",)
    unread: Annotated[Texts, Key("Of files that the tool reads, and skillc cannot.")] = ()
    nested: Annotated[bool, Key("Whether the tool reads its subfolders.")] = True
    skip: Annotated[Texts, Key("Subfolders that hold something else.")] = ()
    name: Annotated[str, Key("The skill's name, where the place is one file.")] = ""
    lone_files: Annotated[bool, Key("YAML and DSL files are skills too.")] = False
    manifest: Annotated[str, Key("A file in it that configures its skills.")] = ""
    stays: Annotated[str, Key("Why `import` takes it only when it is named.")] = ""

    globs: str = ""  # the key that holds them, in a project's own form
    path: str = ""  # empty: the files are in no tool's folder
    is_equipment: bool = False  # it holds subagents or servers, and no skills


class Generator(Record, frozen=True):
    file: Annotated[str, Key("Its configuration: JSON or TOML.", required=True)] = ""
    key: Annotated[str, Key("The list of tools there.", required=True)] = ""


class InstallerLock(Record, frozen=True):
    key: Annotated[str, Key("Of its entries: a list, or a mapping by name.", required=True)] = ""
    origin_key: Annotated[str, Key("Says `local` in an entry of the repository's own.")] = ""
    paths_key: Annotated[str, Key("An entry's files, if its name is not a skill's.")] = ""


class Imports(Record, frozen=True):
    places: Annotated[dict[str, NativePlace], Key("By path.")] = {}
    loose: Annotated[dict[str, str], Key("Dialects, by a file's ending.")] = {}
    by_key: Annotated[dict[str, str], Key("Dialects of a plain `.md`, by a key that it has.")] = {}
    shared_files: Annotated[Texts, Key("Files that stay a person's.")] = ()
    always_guarded: Annotated[Texts, Key("Tools that never lose a text, or get one twice.")] = ()
    permission_rules: Annotated[dict[str, dict[str, str]], Key("Keys, by tool and path.")] = {}
    ignore_files: Annotated[dict[str, Texts], Key("By tool.")] = {}
    equipment_signs: Annotated[Texts, Key("Patterns for paths of one or two names.")] = ()
    shipped: Annotated[Texts, Key("Patterns for folders of skills that are for others.")] = ()
    not_shipped: Annotated[Texts, Key("Patterns for names of folders that ship no skill.")] = ()
    installer_locks: Annotated[dict[str, InstallerLock], Key("By path.")] = {}
    installer_keys: Annotated[Texts, Key("What installers write under `metadata`.")] = ()
    package_folders: Annotated[Texts, Key("Names of folders that package managers fill.")] = ()
    samples: Annotated[Texts, Key("Names of folders that hold no instructions of their own.")] = ()
    seams: Annotated[Texts, Key("Patterns of lines that generators add.")] = ()
    copies: Annotated[Texts, Key("Folders where generators put copies of rules.")] = ()
    generators: Annotated[dict[str, Generator], Key("By their source folder.")] = {}
    tool_names: Annotated[dict[str, str], Key("skillc's names, by other generators'.")] = {}
    signs: Annotated[dict[str, Texts], Key("By tool.")] = {}
    dialects: Annotated[dict[str, Dialect], Key("By name.")] = {}


@cache
def imports() -> Imports:
    return read_descriptor(Imports, "targets/imports.yaml")


def dialect(name: str) -> Dialect:
    return imports().dialects[name]
