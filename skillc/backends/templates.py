"""Jinja, for skillc's templates and a project's. A skill's text is only ever a value in them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from skillc import resources
from skillc.backends.filters import FILTERS, Words, bullets
from skillc.backends.registry import PROJECT_FOLDER
from skillc.diagnostics import SkillcError, Span, error
from skillc.frontends.locales import offered_locales, words_in
from skillc.resolve.specialize import best_locale

if TYPE_CHECKING:
    from jinja2 import Environment, Template

    from skillc.backends.sandbox import BoundedSandbox

SKILL_TEMPLATE = "skill.md.j2"
E = TypeVar("E", bound="Environment")
_OPTIONS: dict[str, Any] = {
    "trim_blocks": True,
    "lstrip_blocks": True,
    "keep_trailing_newline": True,
    "auto_reload": False,
}


def _shipped(name: str) -> str | None:
    known = name in resources.listing("targets/templates")
    return resources.read(f"targets/templates/{name}") if known else None


def _environment(kind: type[E], custom: dict[str, str]) -> E:
    from jinja2 import FunctionLoader, StrictUndefined

    loader = FunctionLoader(lambda name: custom.get(name, _shipped(name)))
    environment = kind(loader=loader, undefined=StrictUndefined, **_OPTIONS)
    environment.filters.update(FILTERS)
    environment.globals = {"bullets": bullets}
    return environment


@cache
def _shipped_environment() -> Environment:
    from jinja2 import Environment

    from skillc.backends.compiled_templates import CompiledTemplates

    environment = _environment(Environment, {})
    environment.bytecode_cache = CompiledTemplates()
    return environment


def warm_up() -> None:
    """Load what every new skill is rendered with."""
    for name in (SKILL_TEMPLATE, "index.markdown.j2"):
        _shipped_environment().get_template(name)


@cache
def words(locale: str) -> Words:
    """What skillc itself says in a locale, or else in English."""
    return words_in(best_locale(locale, offered_locales()) or "en")


class Templates:
    def __init__(self, custom: dict[str, str]) -> None:
        """`custom` is the text of each file in the project's own folder, by its path there."""
        own = (path for path in custom if path.startswith("templates/"))
        self._custom = {path.removeprefix("templates/"): custom[path] for path in own}
        self.is_custom = bool(self._custom)
        self._sandbox: BoundedSandbox | None = None
        self._loaded: dict[str, Template] = {}

    def _template(self, name: str) -> Template:
        if self._sandbox:
            self._sandbox.steps = 0
        if name not in self._loaded:
            if self._custom and not self._sandbox:
                from skillc.backends.sandbox import BoundedSandbox

                self._sandbox = _environment(BoundedSandbox, self._custom)
            self._loaded[name] = (self._sandbox or _shipped_environment()).get_template(name)
        return self._loaded[name]

    def render(self, name: str, values: dict[str, Any]) -> str:
        if name in self._loaded and not self._custom:
            return self._loaded[name].render(values)
        with self._reporting(name):
            return self._template(name).render(values)

    def blocks(self, name: str, values: dict[str, Any]) -> dict[str, str]:
        """Each block of a template by itself, in order."""
        with self._reporting(name):
            template = self._template(name)
            context, join = template.new_context(values), template.environment.concat
            return {block: join(run(context)).strip() for block, run in template.blocks.items()}

    @contextmanager
    def _reporting(self, name: str) -> Iterator[None]:
        try:
            yield
        except SkillcError:
            raise
        except Exception as problem:  # a project's template can fail in any way
            if not self._custom and _shipped(name) is not None:
                raise
            span = Span(f"{PROJECT_FOLDER}/templates/{name}", getattr(problem, "lineno", 0))
            message = f"the template `{name}` failed: {type(problem).__name__}: {problem}"
            raise SkillcError(error("bad-template", message, span)) from None
