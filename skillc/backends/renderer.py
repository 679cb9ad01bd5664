"""One skill, as the files and shared sections of every place that it goes to."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillc import paths
from skillc.backends import settings
from skillc.backends.as_typed import mapping_value, text_value, with_typed_entries
from skillc.backends.body import Body, RenderContext
from skillc.backends.defuse import defused, escaped
from skillc.backends.filters import Words, code
from skillc.backends.heading import heading, in_words
from skillc.backends.keys import ALLOWED, KeyTranslator, styles_at
from skillc.backends.sites import Limit, Place
from skillc.backends.templates import SKILL_TEMPLATE, Templates
from skillc.diagnostics import Diagnostic, note
from skillc.frontends.activation_keys import MANUAL_KEY
from skillc.frontends.spellings import WORDS
from skillc.ir import Asset, Skill
from skillc.markdown import imported_paths
from skillc.scalars import FLAGS

_TOOLS_FILES = "agents"
_LONGEST_COPIED = 4000  # characters


class Text(Struct, frozen=True):
    """A file that holds a skill's text, or its section of a shared one."""

    place: Place
    path: str
    content: str
    body: str  # what the tool must find in it
    links: dict[str, str]  # those that skillc made or moved, and the path that each should reach


class Rendering(Struct, frozen=True):
    texts: list[Text]
    folders: list[str]  # each gets the files below
    assets: list[Asset]
    generated: dict[str, str]
    listed: str  # the description that a model chooses by
    diagnostics: list[Diagnostic]
    relinked: dict[str, str] = {}  # the assets whose links moved, by the path of each copy


class SkillRenderer:
    """Renders one skill, which is already in its locale and has its variables."""

    def __init__(
        self,
        skill: Skill,
        context: RenderContext,
        templates: Templates,
        say: Words,
        read_text: Callable[[str], str],
        root: str = "",
    ) -> None:
        self.skill, self.site, self.templates, self.say = skill, context.site, templates, say
        self.heading = heading(skill, self.site.on_request, say, context.relations.programs)
        self.diagnostics = self.heading.diagnostics
        self.preface = [defused(text) or escaped(text) for text in self.heading.overflow]
        self.body = Body(skill, context, templates, say, root)
        self._read_text = read_text
        self._keys = KeyTranslator(skill)
        self.values: dict[str, Any] = {
            "name": skill.name,
            "activation": skill.activation,
            "compatibility": self.heading.compatibility,
            "metadata": {}
            if "metadata" in skill.extra
            else skill.declared_metadata() | skill.metadata,
        }

    def render(self) -> Rendering:
        texts = self._texts()
        folders = [place for place in self.site.folders() if not place.pointer]
        if (
            not folders
            and not self.site.is_for_original
            and self.site.files_place() == self.site.store
        ):
            folders = [self.site.store]
        generated = self.body.references | self._manual_files()
        assets = [asset for asset in self.skill.assets if asset.path not in generated]
        if self.body.leaves_files:  # but for those that a tool reads itself
            assets = [asset for asset in assets if paths.parent(asset.path) == _TOOLS_FILES]
        homes = [f"{place.path}/{self.skill.name}" for place in folders]
        listed, relinked = self.heading.listed, self._relinked(assets, folders)
        return Rendering(texts, homes, assets, generated, listed, self.diagnostics, relinked)

    def _relinked(self, assets: list[Asset], folders: list[Place]) -> dict[str, str]:
        copies: dict[str, str] = {}
        if not self.body.context.targets or self.site.is_for_original:
            return copies
        for asset in (asset for asset in assets if asset.links):
            text = self._read_text(asset.source)
            for place in folders:
                if (moved := self.body.relinked_asset(asset, text, place)) != text:
                    copies[f"{place.path}/{self.skill.name}/{asset.path}"] = moved
        return copies

    def _texts(self) -> list[Text]:
        if self.skill.examples and any(self._cut_by(self._text(p)) for p in self._limited()):
            self.body.moved_sections.add("examples")
        texts: list[Text] = []
        for place in self.site.places:
            twin = texts[-1] if texts and not self.body.differs_by_folder else None
            if twin and self._is_twin(twin.place, place):
                links = {
                    link: paths.normal(f"{place.path}/{self.skill.name}", link)
                    for link in twin.links
                }
                texts.append(
                    replace(twin, place=place, path=place.file(self.skill.name), links=links)
                )
            else:
                texts.append(self._fitted(place))
        return self._with_pointers(texts)

    def _is_twin(self, one: Place, other: Place) -> bool:
        moved = replace(one, path=other.path, local=other.local, spellings=other.spellings)
        moved = replace(moved, readers=other.readers)
        is_alike = one.form.is_folder and moved == other
        return is_alike and self._keys.entries_at(one) == self._keys.entries_at(other)

    def _limited(self) -> list[Place]:
        return [place for place in self.site.places if place.limits and not place.form.is_shared]

    def _text(self, place: Place, first_line: str = "") -> Text:
        if place.pointer or self._is_long_command():
            return self._rendered(place, self._pointer_to_original(place), {})
        preface = [first_line, *self.preface] if first_line else [*self.preface]
        if self.body.has_files_elsewhere(place):
            preface.append(self.body.files_notice(place))
        body = self.body.compose(place, preface)
        if not body and not place.form.is_folder:  # here no tool shows the description
            body = escaped(self.heading.description)
        return self._rendered(place, body, self.body.made_links)

    def _is_long_command(self) -> bool:
        """Of a source in place. Whoever starts it can read it there, unless a tool fills it in."""
        skill = self.skill
        is_command = (
            self.site.is_for_original
            and skill.activation == "manual"
            and skill.origin.folder is None
        )
        text = skill.instructions
        is_long = is_command and len(text) > _LONGEST_COPIED
        return is_long and escaped(text) == text and "arguments" not in skill.extra

    def _pointer_to_original(self, place: Place) -> str:
        path = self.skill.origin.path
        line = "@" + paths.relative(path, paths.parent(place.file(self.skill.name)))
        if (
            place.pointer == "import"
            and path.endswith(".md")
            and imported_paths(line) == [line[1:]]
        ):
            return line
        return self.say["follow"].format(self.body.shown(path))

    def _rendered(self, place: Place, body: str, links: dict[str, str]) -> Text:
        by_model = place.form.is_folder
        description = self.heading.listed if by_model else self.heading.description
        if place.pointer and not by_model and self.skill.activation == "always":
            description = self.skill.name  # the original's would be sent again with every request
        values = self._key_values(place) | self.values  # a package may set `extra` there
        values |= {"description": description, "body": body}
        if place.form.globs and self.skill.activation == "files":
            globs, exclusions = place.globs(self.skill.globs)
            values["skill"] = replace(values["skill"], globs=globs)
            values["body"] = "\n\n".join([*in_words(exclusions, self.say, code), body])
        content = self.templates.render(place.form.template, values)
        typed = self.skill.typed
        if (
            typed
            and body
            and place.form.template == SKILL_TEMPLATE
            and not self.templates.is_custom
        ):
            content = with_typed_entries(content, self._entry_values(values), typed)
        return Text(place, place.file(self.skill.name), content, body, links)

    def _key_values(self, place: Place) -> dict[str, Any]:
        skill, entries = self.skill, self._keys.entries_at(place)
        extra = {key: entry.yaml for key, entry in entries.items()} | self.site.manual_keys
        if skill.allowed_tools and not extra.pop(ALLOWED, ""):
            skill = replace(skill, allowed_tools="")
        if skill.activation == "manual" and FLAGS.get(extra.get(MANUAL_KEY, "").strip(), True):
            extra.pop(MANUAL_KEY, None)  # only an explicit `false` keeps it listed
        if place.is_unlisted:
            extra[MANUAL_KEY] = " true"
        styles = () if place.form.is_folder else styles_at(place)
        native_keys = [key for style in styles for key in style.keys]
        return {"skill": skill, "extra": extra, "native_keys": native_keys}

    def _entry_values(self, values: dict[str, Any]) -> dict[str, str]:
        texts = {key: values[key] for key in ("name", "description", "compatibility")}
        texts |= {"license": self.skill.license, "allowed-tools": self.skill.allowed_tools}
        found = {key: text_value(text) for key, text in texts.items() if key in self.skill.typed}
        found["metadata"] = mapping_value(values["metadata"])
        extra: dict[str, str] = values["extra"]
        return found | extra

    def _cut_by(self, text: Text) -> Limit | None:
        over = (limit for limit in text.place.limits if limit.cuts(text.content))
        return min(over, key=lambda limit: limit.amount, default=None)

    def _fitted(self, place: Place) -> Text:
        """A text that a tool would cut starts by saying where all of it is."""
        text = self._text(place)
        if place.form.is_shared or not (limit := self._cut_by(text)):
            return text
        name = self.skill.name
        message = f"{limit.tool} cuts `{name}`, so its first line says where the whole text is"
        advice = f"move parts to `references/`, to come under {limit.amount:,} {limit.unit}"
        found = note("over-limit", message, self.skill.origin.span(), advice)
        if found not in self.diagnostics:
            self.diagnostics.append(found)
        whole = self.site.folders()[0] if place.form.is_folder else place
        return self._text(place, self.say["whole_text"].format(self.body.shown(whole.file(name))))

    def _with_pointers(self, texts: list[Text]) -> list[Text]:
        """Where a tool would run part of the text, the model is sent to read it as a file."""
        unsafe = [t for t in texts if self.body.speller.is_unsafe(t.body, t.place)]
        if not unsafe:
            return texts
        in_words = self._copies_in_words()
        if self.site.is_for_original and not in_words:
            return [
                self._text(replace(t.place, pointer="words")) if t in unsafe else t for t in texts
            ]
        whole = in_words[0] if in_words else self.site.files_place()
        pointer = self.say["follow"].format(self.body.shown(whole.file(self.skill.name)))
        safe = [self._rendered(t.place, pointer, {}) if t in unsafe else t for t in texts]
        is_missing = whole == self.site.store and all(t.place.path != whole.path for t in texts)
        return [*safe, self._text(whole)] if is_missing else safe

    def _copies_in_words(self) -> list[Place]:
        """No tool fills in a file that the model reads, so these serve best. Empty if all do."""
        if not self.body.speller.is_needed:
            return []
        return [one for one in self.site.folders() if one.spellings == (WORDS,) and not one.pointer]

    def _manual_files(self) -> dict[str, str]:
        files = {}
        for marker in self.site.manual_files:
            own = next((asset for asset in self.skill.assets if asset.path == marker.path), None)
            text, path = (self._read_text(own.source), own.source) if own else ("", marker.path)
            if (marked := settings.with_value(text, path, marker.key, marker.value)) != text:
                files[marker.path] = marked
        return files
