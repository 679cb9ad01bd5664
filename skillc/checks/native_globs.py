"""Globs in a tool's own rule that seldom mean there what their author takes them to."""

from collections.abc import Iterator

from skillc.backends.tools import Tool
from skillc.diagnostics import Diagnostic, Span, note, quoted, warning
from skillc.frontends.native_dialects import NativePlace, dialect
from skillc.glob_meaning import is_misread, wildcards_at_root
from skillc.ir import Outline


def check_root_only(skill: Outline, place: NativePlace, tool: Tool | None) -> Iterator[Diagnostic]:
    if skill.activation != "files" or not tool or not place.dialect:
        return
    if dialect(place.dialect).globs_at_root and (globs := wildcards_at_root(skill.globs)):
        message = f"in {tool.title} {quoted(globs)} matches no file in a subfolder"
        message += f", so `{skill.name}` is for the top folder alone in every tool"
        advice = f"for files at any depth, write `**/{globs[0]}`"
        yield note("root-only-glob", message, Span(skill.origin.path), advice)


def check_negation(skill: Outline, tool: Tool | None) -> Iterator[Diagnostic]:
    if skill.activation == "files" and tool and is_misread(skill.globs, tool.glob_traits):
        glob, path = next(one for one in skill.globs if one.startswith("!")), skill.origin.path
        message = f"{tool.title} takes `{glob}` for every other file"
        message += f", so it loads `{skill.name}` for nearly all files"
        advice = f"`skillc import {path}` gives it the other globs, and the exclusion in words"
        yield warning("misread-negation", message, Span(path), advice)
