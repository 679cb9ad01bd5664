"""The tools that a repository shows signs of."""

from skillc.backends.registry import Registry
from skillc.frontends.native_dialects import imports
from skillc.fs.disk import Disk
from skillc.fs.files import Files
from skillc.importing.manifest import generator_tools
from skillc.view.places import known_places


def tools_in_use(root: str) -> list[str]:
    return tools_shown_by(Disk(root))


def tools_shown_by(files: Files) -> list[str]:
    registry = Registry({})
    signs = [(place.tool, path) for path, place in known_places(registry).items()]
    signs += [(tool, path) for tool, group in imports().signs.items() for path in group]
    names = {tool for tool, path in signs if tool and files.probe(path).kind}
    names |= {
        name for folder in imports().generators for name in generator_tools(files, "", folder)
    }
    return sorted({tool.name for tool in map(registry.find, names) if tool})
