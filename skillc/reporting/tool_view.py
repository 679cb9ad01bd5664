"""One tool's view from one folder, as `targets` and the report tell it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.authoring.survey import Survey
from skillc.backends.registry import Registry
from skillc.backends.tools import Tool
from skillc.checks.reach import Listing
from skillc.engine.compile import INDEX_SECTION
from skillc.fs.disk import Disk
from skillc.reporting.equipment_view import EquipmentFacts
from skillc.text import count
from skillc.view.editions import missed_by_editions
from skillc.view.equipment import wording as equipment_wording
from skillc.view.equipment.homes import folders_with_homes
from skillc.view.equipment.loading import EquipmentTree
from skillc.view.equipment.model import lacking
from skillc.view.gaps import gaps
from skillc.view.loading import view_from
from skillc.view.model import Item, View
from skillc.view.places import sample_folder
from skillc.view.tree import NativeTree
from skillc.view.unmanaged import unmanaged_files
from skillc.view.wording import counted

Effect = Literal["lost", "twice", "changed"]


class ItemFacts(Struct):
    kind: str
    name: str
    activation: str
    folder: str
    place: str  # from the root
    path: str
    globs: tuple[str, ...]
    imported_by: str
    tokens: int  # when it is loaded


class PlaceContents(Struct):
    """The items of one activation in one place."""

    activation: str
    path: str
    form: str
    skills: list[str] = []
    tokens: int = 0


class Caveat(Struct):
    effect: Effect
    message: str
    skills: list[str] = []


class Budget(Struct):
    what: str
    used: int
    limit: int | None
    unit: str


class ToolView(Struct):
    tool: str
    title: str
    package: str
    context: int
    configured: bool = False
    items: list[ItemFacts] = []  # also those of subfolders
    lacks: list[ItemFacts] = []
    gets: list[str] = []  # `items`, counted in words
    lacking: list[str] = []  # `lacks`, likewise
    equipment: list[EquipmentFacts] = []
    lacks_equipment: list[EquipmentFacts] = []
    unmanaged: dict[str, str] = {}  # what each such file holds, by path
    sees: list[PlaceContents] = []
    index: list[str] = []  # the files in which it finds the index
    settings: list[str] = []  # what skillc adds to its settings
    caveats: list[Caveat] = []
    budgets: list[Budget] = []
    listing: Listing | None = None  # how many of its skills it tells its model about
    tokens: dict[str, int] = {}  # sent with every request

    def remark(self, effect: Effect, message: str, *names: str) -> None:
        for caveat in self.caveats:
            if (caveat.effect, caveat.message) == (effect, message):
                caveat.skills += map(paths.readable, names)
                return
        self.caveats.append(Caveat(effect, paths.readable(message), [*map(paths.readable, names)]))


def views_as_they_lie(top: str, folder: str, named: list[str]) -> list[ToolView]:
    """Of the tools that a repository shows signs of, and of the `named`. Empty if it shows none."""
    registry, files = Registry({}), Disk(top)
    in_use = Survey(files, registry).tools
    tools = [tool for tool in registry.all() if tool.name in (*in_use, *named)]
    tree = NativeTree(files, registry, tools)
    views = [view_from(tree, tool, folder) for tool in tools]
    return describe(tree, views, folder) if in_use or any(one.items for one in views) else []


def describe(tree: NativeTree, views: list[View], folder: str) -> list[ToolView]:
    """The views are from that folder. What each lacks is what the others have."""
    lacks = gaps({view.tool.name: view for view in views})
    described = []
    for view in views:
        tool = view.tool
        report = ToolView(tool.name, tool.title, folder, tool.limits.context)
        items, missing = _shown(view.items, folder), _shown(lacks[tool.name], folder)
        report.items = list(map(_facts, items))
        report.gets = counted(items)
        report.lacks = list(map(_facts, missing))
        report.lacking = counted(missing)
        report.sees = _by_place([item for item in items if item.applies_in(folder)])
        _add_faults(report, view)
        missed = [(item.name, where) for item, where in missed_by_editions(tree, view)]
        for name, where in dict.fromkeys(missed):
            report.remark("lost", f"not read {where}", name)
        _add_listing(report, view)
        _add_always_on(report, view, tree)
        report.unmanaged = dict(unmanaged_files(tree.files, tool.name, folder))
        described.append(report)
    _add_equipment(described, tree, [view.tool for view in views], folder)
    return described


def _add_equipment(
    described: list[ToolView], tree: NativeTree, tools: list[Tool], folder: str
) -> None:
    """Of the folder and those below it. What lies above is not lacked."""
    folders = {folder, *folders_with_homes(tree.files, tools)}
    below = sorted(one for one in folders if paths.is_within(one, folder))
    equipment = EquipmentTree(tree.files, below, tree.shared_only)
    above = EquipmentTree(tree.files, ["", *paths.parents(folder)] if folder else [])
    views = [equipment.view(tool) for tool in tools]
    for report, view in zip(described, views, strict=True):
        higher = above.view(view.tool)
        missing = [item for item in lacking(view, views) if not higher.like(item)]
        report.equipment = list(map(EquipmentFacts.of, view.items))
        report.lacks_equipment = list(map(EquipmentFacts.of, missing))
        report.gets += equipment_wording.counted(view.items)
        report.lacking += equipment_wording.counted(missing)
        for unread in view.unread:
            report.remark("lost", f"dropped, as {unread.reason}", unread.path)
        for item in view.dropped:
            report.remark("lost", f"dropped from {item.path}, as {item.native.flaw}", item.name)


def _shown(items: list[Item], folder: str) -> list[Item]:
    """Without the index, rules that are only an import, and the templates and fixtures below."""
    shown = []
    for item in items:
        if _is_index(item) or (sample_folder(item.folder) and not item.applies_in(folder)):
            continue
        if item.kind == "rule" and not item.is_section and item.is_only_imports:
            continue
        if item.is_own_section:  # it brings a folder's instructions, or points to them
            item = replace(item, kind="instructions", name=item.path)
        shown.append(item)
    return shown


def _is_index(item: Item) -> bool:
    return item.is_section and item.name == INDEX_SECTION


def _facts(item: Item) -> ItemFacts:
    is_own_place = item.form_kind == "block"
    place = item.path if is_own_place else paths.join(item.folder, item.place)
    return ItemFacts(
        kind=item.kind,
        name=paths.readable(item.name),
        activation=item.activation,
        folder=paths.readable(item.folder),
        place=paths.readable(place),
        path=paths.readable(item.path),
        globs=item.globs,
        imported_by=paths.readable(item.imported_by),
        tokens=item.tokens,
    )


def _by_place(items: list[Item]) -> list[PlaceContents]:
    places: dict[tuple[str, str, str], PlaceContents] = {}
    for item in items:
        facts = _facts(item)
        key = (item.activation, facts.place, item.form_kind)
        contents = places.setdefault(key, PlaceContents(*key))
        contents.skills.append(facts.name)
        contents.tokens += item.tokens
    return [places[key] for key in sorted(places)]


def _add_faults(report: ToolView, view: View) -> None:
    """What it drops, hides, cuts or gets twice."""
    limits = view.tool.limits
    for unread in view.unread:
        if not sample_folder(paths.parent(unread.path)):
            report.remark("lost", f"{unread.cause}, as {unread.reason}", unread.path)
    for item in view.items:
        if item.index and item.applies_in(report.package):
            report.remark("changed", "behind an index: not listed, and no slash command", item.name)
        if item.cut_at is not None and item.applies_in(report.package):
            limit = f"{getattr(limits, item.form_kind):,} {limits.unit}"
            of_what = f" of {item.place}" if item.form_kind == "block" else ""
            report.remark("lost", f"cut past {limit}{of_what}", item.name)
    for group in view.copies(report.package):
        if len(group) > 1:
            report.remark("twice", f"in {' and '.join(sorted(map(_way_in, group)))}", group[0].name)


def _way_in(item: Item) -> str:
    return f"the import of {item.imported_by}" if item.imported_by else _facts(item).place


def listing_budget(tool: Tool, listing: Listing) -> Budget:
    return Budget("skill listing", listing.characters, tool.limits.listing or None, "characters")


def _add_listing(report: ToolView, view: View) -> None:
    tool, folder = view.tool, report.package
    listing, indexed = view.listing(folder), view.indexed(folder)
    names = [item.name for item in view.items if item.is_listed and item.applies_in(folder)]
    report.listing = listing
    report.tokens["listing"] = view.listing_tokens(folder)
    if tool.lists == "descriptions" and names:
        report.budgets.append(listing_budget(tool, listing))
        if bare := listing.named - listing.described:
            report.remark(
                "lost", f"the descriptions of about {count(bare, 'skill')}, for lack of room"
            )
    elif names and not indexed:
        report.remark("lost", "every description: it gets no index to find them in")
    elif missing := [name for name in names if name not in indexed]:
        report.remark("lost", "no description, as the index lacks it", *missing)
    if unlisted := listing.skills - listing.named:
        message = f"about {count(unlisted, 'skill')} that it has no room to list, even by name"
        report.remark("lost", message)


def _add_always_on(report: ToolView, view: View, tree: NativeTree) -> None:
    report.tokens |= {"index": 0, "always": 0}
    shared: dict[str, set[str]] = {}  # the files, by place
    for item in view.always_on(report.package):
        is_index = _is_index(item)
        report.tokens["index" if is_index else "always"] += item.tokens
        if is_index:
            report.index.append(item.path)
        if item.form_kind == "block" and view.tool.limits.block:
            shared.setdefault(item.place, set()).add(item.real)
    for place, files in sorted(shared.items()):
        size = sum(len(tree.files.read_bytes(real)) for real in files)
        report.budgets.append(Budget(place, size, view.tool.limits.block, "bytes"))
