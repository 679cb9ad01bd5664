"""The profile in use and the personal file: which `enable` and `disable` lists are in force."""

from msgspec.structs import replace

from skillc.backends.registry import Registry
from skillc.config import NO_PROFILE, Config, Personal
from skillc.diagnostics import Diagnostic, SkillcError, Span, error, quoted, suggest
from skillc.filenames import PERSONAL_FILE
from skillc.frontends.sources import parse_personal
from skillc.fs.files import Files
from skillc.ir import Origin
from skillc.resolve.choices import Layer, Rank, all_layers_in, layers_in


def read_personal(files: Files, found: list[Diagnostic]) -> Personal:
    """Empty if there is none."""
    kind, real = files.probe(PERSONAL_FILE)
    if not kind:
        return Personal(origin=Origin(PERSONAL_FILE))
    if files.repositories.tracks(PERSONAL_FILE):
        message = f"git tracks {PERSONAL_FILE}, so one person's choices would be everyone's"
        advice = f"run `git rm --cached {PERSONAL_FILE}`"
        raise SkillcError(error("tracked-personal-file", message, Span(PERSONAL_FILE), advice))
    if kind != "file" or real != PERSONAL_FILE:
        message, advice = f"{PERSONAL_FILE} is no plain file", "put the file itself there"
        raise SkillcError(error("bad-config", message, Span(PERSONAL_FILE), advice))
    return parse_personal(files.read_text(real), PERSONAL_FILE, found)


def unknown_profile(name: str, config: Config, span: Span | None = None) -> SkillcError:
    advice = "declare it under `profiles` in skillc.yaml"
    if config.profiles:
        advice = suggest(name, config.profiles, f"choose from {quoted(config.profiles)}")
    if span and span.path == PERSONAL_FILE:  # it outlives a switch to a branch without that profile
        advice += f", or run `skillc use {NO_PROFILE} --local`"
    return SkillcError(error("unknown-profile", f"there is no profile `{name}`", span, advice))


def profile_in_use(config: Config, personal: Personal | None) -> str:
    """Empty for none."""
    if NO_PROFILE in config.profiles:
        span = config.origin.span(f"profiles.{NO_PROFILE}")
        message = f"`{NO_PROFILE}` means no profile, and cannot name one"
        raise SkillcError(error("bad-config", message, span, "rename it"))
    chooser = personal if personal and personal.profile else config
    if chooser.profile in ("", NO_PROFILE):
        return ""
    if chooser.profile not in config.profiles:
        raise unknown_profile(chooser.profile, config, chooser.origin.span("profile"))
    return chooser.profile


def layers_in_force(
    configs: dict[str, Config], profile: str, personal: Personal | None, registry: Registry
) -> list[Layer]:
    """`configs` are by folder."""
    layers = [one for folder, config in configs.items() for one in all_layers_in(config, folder)]
    if personal:
        layers += layers_in(personal, Rank.PERSONAL, "", personal.origin)
    in_force = []
    for layer in layers:
        if layer.tool:
            [tool] = registry.tools([(layer.tool, layer.origin.span(".".join(layer.keys)))])
            layer = replace(layer, tool=tool.name)
        if layer.rank != Rank.PROFILE or layer.keys[1] == profile:
            in_force.append(layer)
    return in_force
