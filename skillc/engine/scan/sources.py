"""One source file, read into skills with their fragments, files and links."""

from collections.abc import Iterator

from msgspec import Struct, msgpack
from msgspec.structs import replace

from skillc import lazy, limits, paths
from skillc.backends.body import is_structured
from skillc.backends.keys import KeyTranslator, ModelLimit
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, has_errors, over_limit
from skillc.engine.scan.exclusions import Exclusions
from skillc.engine.scan.named_files import with_named_files
from skillc.equipment import Equipment
from skillc.frontends import fragments
from skillc.frontends.conditions import conditions_in
from skillc.frontends.skills import NOT_CARRIED, broken, placeholder
from skillc.frontends.sources import Parsed, parse_source
from skillc.frontends.spans import bodies, locator, prose
from skillc.fs.decoding import decode
from skillc.fs.files import Files, changed_meanwhile
from skillc.fs.merge_markers import unresolved_merge
from skillc.ir import (
    Asset,
    Condition,
    Origin,
    OuterLink,
    Outline,
    Passage,
    Skill,
    SomeOutline,
    Texts,
)
from skillc.markdown import LINK_SIGNS, Link, relative_links
from skillc.resolve.links import own_link_targets
from skillc.resolve.variables import near_misses
from skillc.text import digest

_NAMING_KEYS = ("name", "spelling", "requires", "conflicts", "after", "flow")
_READ_FIRST = r"[\w ]*\b(?:according|refer(?:ring)?|conform(?:s|ing)?|adher(?:es?|ing)|similar) to"
_TO_WRITE = rf"\b(?:save|write)\b(?!{_READ_FIRST}[ *`(]*\[)[\w ]{{0,40}} (?:to|as)"
# The words before a link to a sample, or to a file that the agent is to write.
_EXAMPLE = lazy.pattern(
    rf"(?i)(?:\bexamples?:|\be\.g\.,?|\bfor example,?|{_TO_WRITE})[ *`(]*\[[^\]]*\]\($"
)


class Source(Struct, omit_defaults=True, gc=False):
    origin: Origin
    name: str = ""  # of its folder or file, as the author reaches it
    manifest: str = ""
    boundary: str = ""
    linked: bool = False
    skills: list[Outline] = []
    equipment: list[Equipment] = []
    borrowed: list[str] = []  # files that it takes from outside its own folder
    diagnostics: list[Diagnostic] = []
    # The whole skills, by digest, if this run has read them. Encoded, they take half the memory.
    wholes: dict[str, bytes] = {}
    dialect: str = ""  # of a rule or command in place
    obstacle: Diagnostic | None = None  # why only its own tool can have it
    limit: ModelLimit | None = None

    @property
    def item_count(self) -> int:
        return len(self.skills) + len(self.equipment)

    def for_targets(self, targets: Texts) -> "Source":
        """With the `targets` of its entry in `sources`, for the skills that name none."""
        if not targets:
            return self
        skills = [replace(skill, targets=skill.targets or targets) for skill in self.skills]
        equipment = []
        for item in self.equipment:
            common = replace(item.common, targets=item.common.targets or targets)
            equipment.append(replace(item, common=common))
        return replace(self, skills=skills, equipment=equipment)


class Unparsed(Struct, gc=False):
    source: Source
    assets: tuple[Asset, ...]
    diagnostics: list[Diagnostic]  # of its folder


class SourceReader:
    def __init__(self, files: Files, exclusions: Exclusions) -> None:
        self.files, self.exclusions = files, exclusions
        self.locate = locator(files.read_text)

    def parse(self, unparsed: Unparsed) -> Parsed:
        source, origin = unparsed.source, unparsed.source.origin
        if origin.path == origin.folder:  # its main file was refused, or left out
            return Parsed([placeholder(origin)] if has_errors(unparsed.diagnostics) else [], [])
        if origin.in_place:
            from skillc.frontends.in_place import parse_in_place

            return parse_in_place(origin, self._read, source.name, source.dialect)
        parsed = parse_source(origin, self._read, source.name, source.manifest)
        if source.boundary and origin.folder and parsed.diagnostics:
            return _described(parsed)
        return parsed

    def complete(self, unparsed: Unparsed, parsed: Parsed) -> Source:
        source, assets, found = unparsed.source, unparsed.assets, unparsed.diagnostics
        origin = source.origin
        outlines, wholes = [], {}
        borrowed = [origin.path] if source.linked else []
        failed = has_errors(found)
        found = [*found, *parsed.diagnostics]
        for skill in parsed.skills:
            skill = self._completed(broken(skill) if failed else skill, assets, source, found)
            whole = msgpack.encode(skill)
            outlines.append(outline := _with_digest(skill.outline(), digest(whole)))
            wholes[outline.origin.digest] = whole
            if source.dialect and skill.extra:
                source = replace(source, limit=KeyTranslator(skill).limit())
            borrowed += [passage.span.path for passage in skill.fragments]
        equipment = []
        for item in parsed.equipment:
            common = self._completed(item.common, (), source, found)
            equipment.append(replace(item, common=common))
            borrowed += [passage.span.path for passage in common.fragments]
        source = replace(source, equipment=equipment)
        borrowed += [
            asset.source
            for asset in assets
            if asset.source != paths.join(origin.folder or "", asset.path)
        ]
        if obstacle := next((one for one in found if one.code == NOT_CARRIED), None):
            found.remove(obstacle)
            source = replace(source, obstacle=obstacle)
        return replace(source, skills=outlines, borrowed=borrowed, diagnostics=found, wholes=wholes)

    def whole(self, outline: Outline, source: Source) -> Skill:
        """The skill with its text, read again unless this run has read it."""
        found = outline.origin.digest
        if found not in source.wholes:
            assets = next((skill.assets for skill in source.skills if skill.assets), ())
            again = Unparsed(source, assets, [])
            source.wholes |= self.complete(again, self.parse(again)).wholes
        if found not in source.wholes:
            raise changed_meanwhile(source.origin.path)
        skill = _with_digest(msgpack.decode(source.wholes[found], type=Skill), found)
        if source.boundary:  # the project may have renamed it, or the skills that it names
            return replace(skill, **{key: getattr(outline, key) for key in _NAMING_KEYS})
        return skill

    def _read(self, path: str) -> str:
        data = self.files.read_bytes(path)
        if problems := unresolved_merge(self.files, path, data):
            raise SkillcError(*problems)
        return decode(data, path)

    def _completed(
        self, skill: Skill, assets: tuple[Asset, ...], source: Source, found: list[Diagnostic]
    ) -> Skill:
        if assets and skill.origin.folder is not None:
            skill = replace(skill, assets=assets)
        try:
            if skill.include:
                included = fragments.gather(skill, lambda *at: self._fragment(source.boundary, *at))
                skill = replace(skill, fragments=included)
            if conditions := conditions_in(skill, self.locate):
                skill = _with_conditions(skill, conditions)
            skill = with_named_files(skill, self.exclusions, source.boundary)
            links = tuple(self._outer_links(skill, source.boundary))
            if links := links + self._links_of_assets(skill, source.boundary, links):
                skill = replace(skill, links=links)
        except SkillcError as problem:
            found += problem.diagnostics
            skill = broken(skill)
        if self.files.private:
            skill = self._as_private_as_its_texts(skill, source)
        if skill.variables:
            found += near_misses(skill, self.locate)
        return skill

    def _as_private_as_its_texts(self, skill: Skill, source: Source) -> Skill:
        origin, private = skill.origin, source.origin.private
        for path in (origin.path, origin.companion, *(one.span.path for one in skill.fragments)):
            private |= self.files.private.get(path, 0)
        return replace(skill, origin=replace(origin, private=private))

    def _fragment(self, boundary: str, path: str, span: Span) -> tuple[str, str]:
        kind, real, reason = self.exclusions.resolve(path, boundary, span)
        if reason is not None or kind != "file":
            message = f"{path} cannot be included: {reason or 'there is no such file'}"
            advice = "" if reason else "the path starts from the folder of the file that names it"
            raise SkillcError(error("bad-include", message, span, advice))
        return real, self._read(real)

    def _is_ignored(self, real: str) -> bool:
        """No clone has such a file, so a link to it must come out the same as a broken one."""
        rules = self.exclusions.rules_in(paths.parent(real))
        is_root = not real or real in self.exclusions.roots
        return not is_root and bool(rules.repository and rules.repository.is_ignored(real))

    def _outer_links(self, skill: Skill, boundary: str) -> Iterator[OuterLink]:
        found: dict[str, tuple[Link, Passage]] = {}
        for passage, folder in _texts(skill):
            text, span = passage.text, passage.span
            if len(text) > 2 * limits.LINKS and sum(map(text.count, LINK_SIGNS)) > limits.LINKS:
                raise over_limit(f"this text has more than {limits.LINKS:,} links", span)
            for link in relative_links(text):
                found.setdefault(paths.normal(folder, link.path), (link, passage))
        own = own_link_targets(skill) if found else {}
        outer = [path for path in found if path not in own]
        if len(outer) > limits.OUTER_LINKS:
            message = f"`{skill.name}` links to more than {limits.OUTER_LINKS:,} other files"
            raise over_limit(message, skill.origin.span())
        for path in outer:
            link, passage = found[path]
            outer_link = self._outer_link(path, boundary, *self._as_typed(link, passage))
            before = passage.text[max(0, link.start - 200) : link.start]
            yield replace(outer_link, is_example=bool(_EXAMPLE.search(before)))

    def _as_typed(self, link: Link, passage: Passage) -> tuple[str, Span]:
        """A link such as `mdc:a.md` was read as `../../a.md`, which stands nowhere in the file."""
        place, typed = self.locate(passage, link.start, link.end), link.path
        if place != passage.span:
            return typed, place
        while typed.startswith("../"):
            typed = typed.removeprefix("../")
        return typed, self.locate(passage, link.start + len(link.path) - len(typed), link.end)

    def _outer_link(self, path: str, boundary: str, written: str, place: Span) -> OuterLink:
        kind, real = self.files.probe(path) if paths.is_within(path, boundary) else ("", "")
        exists = bool(kind) and paths.is_within(real, boundary)
        is_ignored = exists and self._is_ignored(real)
        target = real if exists and not is_ignored else None
        from_root = paths.normal("", written)
        may_be_from_root = not kind and paths.is_within(from_root, boundary)
        is_from_root = may_be_from_root and bool(self.files.probe(from_root).kind)
        return OuterLink(path, target, written, place, is_ignored, is_from_root)

    def _links_of_assets(
        self, skill: Skill, boundary: str, known: tuple[OuterLink, ...]
    ) -> tuple[OuterLink, ...]:
        """Only those that lead somewhere: an asset may be a template, or written for its copy."""
        folder, found = skill.origin.folder, []
        if folder is None or skill.origin.in_place:  # its copies must equal the original
            return ()
        seen = {link.path for link in known}
        for asset in skill.assets:
            for written in asset.links:
                path = paths.normal(folder, written)
                if path in seen or paths.is_within(path, folder):
                    continue
                if len(seen) < limits.OUTER_LINKS:
                    seen.add(path)
                    found.append(self._outer_link(path, boundary, written, Span(asset.source)))
        return tuple(link for link in found if link.real is not None)


def _described(parsed: Parsed) -> Parsed:
    """A project cannot mend a library's skill that lacks only a description. Its opening serves."""
    errors = [one for one in parsed.diagnostics if one.severity == "error"]
    if [one.code for one in errors] != ["missing-description"] or len(parsed.skills) != 1:
        return parsed
    [skill], [missing] = parsed.skills, errors
    if not skill.instructions:
        return parsed
    from skillc.frontends.native_summary import summary
    from skillc.frontends.native_text import in_words

    description = summary(in_words(skill), skill.name)
    skill = replace(skill, description=description, origin=replace(skill.origin, broken=False))
    message = f"`{skill.name}` has no description, so its opening is used"
    found = [one for one in parsed.diagnostics if one is not missing]
    found.append(replace(missing, severity="note", message=message, help=""))
    return parsed._replace(skills=[skill], diagnostics=found)


def _with_conditions(skill: Skill, conditions: tuple[Condition, ...]) -> Skill:
    if skill.origin.in_place:
        from skillc.frontends.in_place import needs_compiling

        raise needs_compiling(skill.origin, "no tool acts on `skillc:if`", conditions[0].span)
    return replace(skill, conditions=conditions)


def _with_digest(skill: SomeOutline, found: str) -> SomeOutline:
    return replace(skill, origin=replace(skill.origin, digest=found))


def _texts(skill: Skill) -> list[tuple[Passage, str]]:
    """Each text that may hold links, with the folder that they start from."""
    origin, folder = skill.origin, paths.parent(skill.origin.path)
    own, *included = bodies(skill)
    texts = [(own, folder), *((part, paths.parent(part.span.path)) for part in included)]
    if is_structured(skill):
        sections = replace(skill, instructions="", description="", examples=())
        texts += [(part, folder) for part in prose(sections, origin, "")]
    for locale, translation in skill.i18n.items():
        texts += [(part, folder) for part in prose(translation, origin, "", f"i18n.{locale}.")]
    return texts
