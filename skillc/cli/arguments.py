"""The options that several commands share."""

import argparse
import os


def started_in(args: argparse.Namespace, root: str) -> str:
    """The folder that the command works in, relative to the project's root."""
    return os.path.relpath(os.path.realpath(args.directory), root).replace(os.sep, "/")


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="report as JSON")


def add_targets(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument(
        "-t", "--targets", type=comma_list, action="extend", default=[], metavar="A,B", help=about
    )


def add_variables(parser: argparse.ArgumentParser) -> None:
    about = "set a variable; SKILL.NAME=VALUE sets it for one skill"
    parser.add_argument(
        "--var", type=assignment, action="append", default=[], metavar="NAME=VALUE", help=about
    )


def comma_list(text: str) -> list[str]:
    if not (items := [item.strip() for item in text.split(",") if item.strip()]):
        raise argparse.ArgumentTypeError("expected names, separated by commas")
    return items


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, not `{text}`")
    return name, value


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"expected a whole number above zero, not `{text}`")
    return int(text)
