"""`skillc use`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.sets import ProfileInfo, profiles, use
from skillc.cli.choosing import add_options, report
from skillc.cli.commands import OK
from skillc.cli.inspecting import some
from skillc.cli.terminal import print_json_report, print_table
from skillc.engine.root import find_root
from skillc.text import one_line

EXAMPLES = [
    "skillc use                   list the profiles",
    "skillc use backend --local   switch, only for you",
    "skillc use none              back to no profile",
]


def configure(parser: ArgumentParser) -> None:
    about = "a name under `profiles` in skillc.yaml, or `none`"
    parser.add_argument("profile", nargs="?", metavar="PROFILE", help=about)
    add_options(parser)


def run(args: Namespace) -> int:
    root = find_root(args.directory)
    if args.profile is not None:
        return report(use(root, args.profile, local=args.local, dry_run=args.dry_run), root, args)
    found = profiles(root)
    if args.json:
        print_json_report(True, [], profiles=found)
    elif found:
        print_table([_row(one) for one in found], ["PROFILE", "IN USE", "HOLDS"])
    else:
        print("no profiles; declare them in skillc.yaml, as `profiles: {NAME: {enable: [...]}}`")
    return OK


def _row(profile: ProfileInfo) -> list[str]:
    holds = "all"
    if profile.enable is not None:
        holds = some(profile.enable) or "nothing"
    if profile.disable:
        holds += f", without {some(profile.disable)}"
    return [profile.name, _users(profile), one_line(profile.description) or holds]


def _users(profile: ProfileInfo) -> str:
    if profile.in_use:
        return "yes" if profile.shared else "by you"
    return "by others" if profile.shared else ""
