"""skillc compiles one source of agent skills into the native files of every coding tool.

`build(root)` writes them, and `load(root)` gives the skills to an agent of your own.
"""

__version__ = "0.1.0"
__all__ = ["BuildResult", "Diagnostic", "Hit", "Library", "Skill", "SkillcError", "build", "load"]

# Every command starts by importing this module, so each name is imported when it is first used.
_HOMES = {
    **dict.fromkeys(("build", "load", "Library", "Skill"), "api"),
    **dict.fromkeys(("Diagnostic", "SkillcError"), "diagnostics"),
    "BuildResult": "engine.request",
    "Hit": "routing.cards",
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillc.api import Library, Skill, build, load
    from skillc.diagnostics import Diagnostic, SkillcError
    from skillc.engine.request import BuildResult
    from skillc.routing.cards import Hit
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'skillc' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module(f"skillc.{_HOMES[name]}"), name)

    def __dir__():
        return sorted({*globals(), *__all__})
