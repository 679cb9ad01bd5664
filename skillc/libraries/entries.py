"""The entry of `libraries` that a request to `add` or `remove` amounts to."""

from msgspec.structs import replace

from skillc.config import LibrarySource, numbered
from skillc.consent import is_item_key, named_in
from skillc.ir import Texts
from skillc.libraries import addresses
from skillc.libraries.editing import LibraryEditor
from skillc.lockfile import LibraryKey, Pin, library_key, under_new_names

ALL = "*"


def merged(editor: LibraryEditor, wanted: LibrarySource) -> tuple[int, LibrarySource]:
    """The entry, and its place in `libraries`."""
    libraries = editor.config.libraries
    git, path, _ = library_key(wanted)
    wanted = replace(wanted, git=git, path=path, skills=tuple(dict.fromkeys(wanted.skills)))
    same = [n for n, one in enumerate(libraries) if addresses.is_same(one.git, git, editor.root)]
    found = [n for n in same if library_key(libraries[n])[1] == path]
    if not found and len(same) == 1 and not path:
        found = same
    if not found:
        return len(libraries), wanted
    number = _meant(libraries, found, wanted)
    if number is None:
        first = libraries[found[0]]
        version = replace(wanted, git=first.git, path=first.path)
        return len(libraries), numbered((*libraries, version))[-1]
    old = libraries[number]
    # A new name that is given again goes to the skill that it is given to now.
    renames = {key: new for key, new in old.renames.items() if new not in wanted.renames.values()}
    skills = _skills(old, wanted, editor.locked.get(library_key(old)))
    ref = wanted.ref or old.ref
    return number, replace(old, ref=ref, skills=skills, renames=renames | wanted.renames)


def _meant(
    libraries: tuple[LibrarySource, ...], found: list[int], wanted: LibrarySource
) -> int | None:
    """None for another ref under new names, which is a second version beside the first."""
    for number in found:
        if libraries[number].ref == wanted.ref:
            return number
    for number in found:
        if set(libraries[number].renames.values()) & set(wanted.renames.values()):
            return number
    return None if wanted.ref and wanted.renames else found[0]


def _skills(old: LibrarySource, wanted: LibrarySource, pin: Pin | None) -> Texts:
    if wanted.skills and old.skills:
        return tuple(dict.fromkeys((*old.skills, *wanted.skills)))
    if wanted.skills:
        named = [word for word in wanted.skills if _is_beyond_all(word, pin)]
    elif wanted.ref or wanted.renames:
        return old.skills
    else:
        named = list(filter(is_item_key, old.skills))
    return (ALL, *named) if named else ()


def _is_beyond_all(word: str, pin: Pin | None) -> bool:
    """What does not come with "all" must have its name in the list."""
    if is_item_key(word):
        return True
    if not pin:
        return False
    return not named_in(under_new_names((word,), pin.renames)) <= pin.skills.keys()


def with_only(
    library: LibrarySource, wanted: Texts, taken: set[str] | None, dropped: set[str]
) -> LibrarySource:
    """The entry after `remove`. The names are the project's; `taken` is None without a pin."""
    renames = {}
    for old, new in library.renames.items():
        stays = new not in dropped if taken is None else new in taken
        if stays:
            renames[old] = new
    former = {new: old for old, new in renames.items()}
    return replace(library, skills=tuple(former.get(one, one) for one in wanted), renames=renames)


def renumbered(
    editor: LibraryEditor, pins: dict[LibraryKey, Pin], gone: list[LibraryKey]
) -> list[Pin]:
    """When a version of a library goes, the later ones move up, with their copies."""
    found = []
    for pin in pins.values():
        earlier = [key for key in gone if key[:2] == pin.key[:2] and key < pin.key]
        found.append(replace(pin, repeat=pin.repeat - len(earlier)))
        if earlier:
            editor.narrow(editor.locked[pin.key], found[-1])
    return found
