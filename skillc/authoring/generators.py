"""The configuration of other generators, such as rulesync and ruler."""

import tomllib

from skillc import paths
from skillc.backends import settings
from skillc.diagnostics import SkillcError
from skillc.frontends.native_dialects import imports
from skillc.fs.files import Files


def generator_tools(files: Files, scope: str, place: str) -> list[str]:
    """The tools that the generator with this source folder was writing for."""
    generator = imports().generators.get(place.partition("/")[0])
    if not generator:
        return []
    kind, real = files.probe(paths.join(scope, generator.file))
    if kind != "file" or paths.is_outside(real):
        return []
    try:
        text = files.read_text(real)
        if generator.file.endswith(".toml"):  # `value_at` would load tomlkit, which is slow
            listed = tomllib.loads(text).get(generator.key)
        else:
            listed = settings.value_at(text, generator.file, generator.key)
    except (SkillcError, ValueError):  # its outputs still show which tools are in use
        return []
    names = [str(name).lower() for name in listed] if isinstance(listed, list | dict) else []
    return [imports().tool_names.get(name, name) for name in names]
