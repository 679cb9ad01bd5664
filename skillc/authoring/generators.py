"""The configuration of other generators, such as rulesync and ruler."""

import tomllib
from contextlib import suppress

from skillc import paths
from skillc.backends import settings
from skillc.diagnostics import SkillcError
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files


def generator_tools(files: Files, scope: str, place: str) -> list[str]:
    """The tools that the generator with this source folder was writing for."""
    generator = imports().generators.get(place.partition("/")[0])
    kind, real = files.probe(paths.join(scope, generator.file)) if generator else ("", "")
    listed = None
    if generator and kind == "file" and not paths.is_outside(real):
        with suppress(SkillcError, ValueError):  # its outputs still show which tools are in use
            text = files.read_text(real)
            is_toml = generator.file.endswith(".toml")
            found = tomllib.loads(text) if is_toml else {}
            listed = (
                found.get(generator.key)
                if is_toml
                else settings.value_at(text, ".json", generator.key)
            )
    names = [str(name).lower() for name in listed] if isinstance(listed, list | dict) else []
    return [imports().tool_names.get(name, name) for name in names]
