"""Parsing the command line."""

import argparse
import os
from collections.abc import Iterable
from importlib import import_module
from typing import NoReturn

from skillc import __version__
from skillc.cli.arguments import add_json
from skillc.cli.commands import COMMANDS, GROUPS

_EXAMPLES = """\
examples:
  skillc check                    in any repository: what is wrong with its rules?
  skillc init && skillc build     give its rules and skills to each tool
  skillc diff                     what does each tool get now that it did not?
  skillc build --check            in CI: fail if the committed output is stale

`skillc COMMAND --help` shows a command's options.
Exit status: 0 fine; 1 errors, failed tests or drift; 2 wrong usage."""


class _Parser(argparse.ArgumentParser):
    """Wrong usage is a diagnostic like any other, and so has a JSON form."""

    def error(self, message: str) -> NoReturn:
        self.refuse(message)

    def refuse(self, message: str, word: str = "", known: Iterable[str] = ()) -> NoReturn:
        from skillc.diagnostics import UsageError, error, suggest

        advice = suggest(word, known, f"see `{self.prog} --help`")
        raise UsageError(error("usage", message, None, advice))


def parse(argv: list[str]) -> argparse.Namespace:
    completing = "_ARGCOMPLETE" in os.environ
    words = os.environ.get("COMP_LINE", "").split()[1:] if completing else argv
    # The command is found first, so that only its module is imported. `-C`'s folder is none.
    rest = [word for before, word in zip(["", *words], words, strict=False) if before != "-C"]
    chosen = next((word for word in rest if not word.startswith("-")), None)
    parser, command = _parsers(chosen)
    if completing:
        _complete(parser, command, chosen or "")
    if chosen is None and not {"-h", "--help", "--version"} & set(argv):
        parser.exit(2, parser.format_help())
    for word in rest:
        if any("\ud800" <= character <= "\udfff" for character in word):
            parser.error(f"the argument {word!a} is not UTF-8")
    if chosen and chosen not in COMMANDS:
        if chosen == "help":
            return parse([*rest[rest.index(chosen) + 1 :], "--help"])
        parser.refuse(f"`{chosen}` is not a command", chosen, [*COMMANDS, "--version"])
    args, unknown = parser.parse_known_args(argv)
    if unknown:
        word = unknown[0].partition("=")[0]
        options = [option for action in command._actions for option in action.option_strings]
        if word in options:
            command.refuse(f"`{word}` goes after `{chosen}`")
        command.refuse(f"`{command.prog}` does not take `{unknown[0]}`", word, options)
    return args


def _complete(parser: _Parser, command: _Parser, chosen: str) -> None:
    import argcomplete

    from skillc.cli.completers import completer_for

    for action in command._actions:
        if completer := completer_for(chosen, action):
            action.completer = completer  # type: ignore[attr-defined]
    argcomplete.autocomplete(parser)


def _parsers(chosen: str | None) -> tuple[_Parser, _Parser]:
    """The parser of `skillc` itself, and that of the chosen command."""
    parser = _Parser(
        prog="skillc",
        usage="skillc [-C DIR] COMMAND [OPTIONS]",
        description=f"Compile one source of agent skills for every coding tool.\n\n{_overview()}",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"skillc {__version__}")
    _add_directory(parser, ".")
    commands = parser.add_subparsers(dest="command", help=argparse.SUPPRESS, prog="skillc")
    names = [chosen] if chosen and chosen in COMMANDS else list(COMMANDS)
    for name in names:
        module_name, summary = COMMANDS[name]
        command = commands.add_parser(
            name,
            description=summary[0].upper() + summary[1:] + ".",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        if name == chosen:
            module = import_module(f"skillc.cli.{module_name}")
            module.configure(command)
            command.set_defaults(handler=module.run)
            if command.get_default("json") is None:
                add_json(command)
            _add_directory(command, argparse.SUPPRESS)
            command.epilog = "examples:\n" + "\n".join(f"  {line}" for line in module.EXAMPLES)
    return parser, command


def _add_directory(parser: argparse.ArgumentParser, default: str) -> None:
    about = "work as if started in DIR"
    parser.add_argument("-C", dest="directory", metavar="DIR", default=default, help=about)


def _overview() -> str:
    lines = []
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:<12}{about}" for name, (_, about) in group.items())]
    return "\n".join(lines[1:])
