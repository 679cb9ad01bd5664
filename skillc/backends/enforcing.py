"""Which tools can hold a model to the limit that a command in place sets, and where."""

from skillc.backends.keys import ModelLimit
from skillc.backends.placement import Placer
from skillc.frontends.key_styles import key_styles
from skillc.ir import Activation, Record, Texts


class Enforcing(Record, frozen=True):
    tools: Texts  # each has a place for a copy
    barred: Texts  # places where some tool would run a copy without the limit


def enforcing(limit: ModelLimit, placer: Placer, activation: Activation) -> Enforcing:
    tools, barred = [], set()
    for name, reads in placer.reads.items():
        options, _ = reads.options(activation)
        unsafe = {path for path, form in options.items() if not _holds(limit, placer, path, form)}
        barred |= unsafe
        if options.keys() - unsafe:
            tools.append(name)
    return Enforcing(tuple(tools), tuple(sorted(barred)))


def _holds(limit: ModelLimit, placer: Placer, path: str, form: str) -> bool:
    able: set[str] = set()
    for name in limit.styles:
        style = key_styles().styles[name]
        if form in style.forms:
            able.update(style.tools)
    for tool in placer.tools:
        if path in (*placer.read_paths[tool.name], *tool.loading.also) and tool.name not in able:
            return False
    return True
