"""Keys: skillc's values in a tool's settings, which people edit too."""

from msgspec import Struct

from skillc.backends import settings
from skillc.backends.tools import Setting
from skillc.engine.project.record import RecordedKey


class WantedKeys(Struct, frozen=True):
    tool: str
    setting: Setting
    values: list[str]

    @property
    def depth(self) -> int:
        return self.setting.key.count(".") + 1


def with_keys(
    text: str, path: str, wanted: WantedKeys, on_record: list[RecordedKey], made_file: bool
) -> tuple[str, list[RecordedKey]]:
    """The text with just these values of skillc's, and what is to be on record."""
    key, default = wanted.setting.key, wanted.setting.default
    recorded = {one.value: one for one in on_record}
    for value in [value for value in reversed(recorded) if value not in wanted.values]:
        how = recorded.pop(value).how
        if recorded and how != settings.ITEM:  # what came with it goes with the last of them
            heir = next(iter(recorded))
            recorded[heir], how = recorded[heir]._replace(how=how), settings.ITEM
        text = settings.without_entry(text, path, key, value, default, how)
    for value in wanted.values:
        if value not in (settings.listed(text, path, key) or ()):
            text, how = settings.with_entry(text, path, key, value, default)
            recorded[value] = RecordedKey(wanted.tool, how, made_file, value)
        elif value not in recorded:  # it came through git, and the record did not
            how = str(wanted.depth)
            without = settings.without_entry(text, path, key, value, default, how)
            recorded[value] = RecordedKey(wanted.tool, how, settings.is_blank(without), value)
    return text, [recorded[value] for value in dict.fromkeys(wanted.values)]
