"""Keys: skillc's values in a tool's settings, which people edit too."""

from skillc.backends import settings
from skillc.backends.tools import Setting
from skillc.engine.apply.plan import Planning
from skillc.engine.apply.shared_file import SharedFile
from skillc.engine.project.record import RecordedKey
from skillc.fs.decoding import decode_as_is


def plan_keys(
    planning: Planning, path: str, tool: str, setting: Setting, wanted: list[str]
) -> None:
    file = SharedFile(planning, path, is_wanted=bool(wanted))
    text, key, default = decode_as_is(file.data, path), setting.key, setting.default
    recorded = {entry.value: entry for entry in planning.records.entries_in(path)}
    made_file = not file.status or any(entry.made_file for entry in recorded.values())
    for value in [value for value in reversed(recorded) if value not in wanted]:
        how = recorded.pop(value).how
        if recorded and how != settings.ITEM:  # what came with it goes with the last of them
            heir = next(iter(recorded))
            recorded[heir], how = recorded[heir]._replace(how=how), settings.ITEM
        text = settings.without_entry(text, path, key, value, default, how)
    for value in wanted:
        if value not in (settings.listed(text, path, key) or ()):
            text, how = settings.with_entry(text, path, key, value, default)
            recorded[value] = RecordedKey(tool, how, made_file, value)
        elif value not in recorded:  # it came through git, and the record did not
            how = str(key.count(".") + 1)
            without = settings.without_entry(text, path, key, value, default, how)
            recorded[value] = RecordedKey(tool, how, settings.is_blank(without), value)
        planning.plan.lines.append(recorded[value].line(path))
    if text.encode() != file.data:
        is_left_empty = made_file and settings.is_blank(text)
        file.change(None if is_left_empty else text.encode(), f"`{key}` differs")
