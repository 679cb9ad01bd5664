"""`skillc add`."""

from argparse import ArgumentParser, Namespace

from skillc.authoring.start import project_at
from skillc.cli.arguments import comma_list
from skillc.cli.library_report import report
from skillc.config import LibrarySource
from skillc.diagnostics import UsageError, error
from skillc.libraries.addresses import as_configured
from skillc.libraries.operations import add

EXAMPLES = [
    "skillc add acme/skills review-diff tdd   two skills, and what they require",
    "skillc add ../team-skills                every skill of a repository on this machine",
    "skillc add acme/skills mcp:tracker       a server or hook comes only by its name",
    "skillc add git@example.com:ai/skills.git --ref v2 --path skills",
    "skillc add https://github.com/acme/skills/tree/main/data   as a browser shows it",
    "skillc add acme/skills charts --as acme-charts             under another name",
    "skillc add acme/skills charts --ref v1 --as charts-v1      beside another version",
]


def configure(parser: ArgumentParser) -> None:
    option = parser.add_argument
    option(
        "url",
        metavar="URL",
        help="a git URL, a browser's address, a folder, or GitHub's `owner/repo`",
    )
    about = "names, globs or `tag:NAME`; by default, all that run no code"
    # With `*`, argparse would refuse the skills in `add URL --ref v2 SKILL`.
    skills = option("skills", nargs="+", type=comma_list, default=[], metavar="SKILL", help=about)
    skills.required = False
    parser.usage = (
        "skillc add URL [SKILL ...] [--ref REF] [--path DIR] [--as OLD=NEW] [--json] [-C DIR]"
    )
    option("--ref", default="", help="a branch, tag or commit; by default, the main branch")
    option("--path", default="", metavar="DIR", help="the folder in it that holds the skills")
    about = "a new name for a skill, by its name or folder; with one SKILL, `NEW` will do"
    option("--as", dest="renames", action="append", default=[], metavar="OLD=NEW", help=about)


def _renames(typed: list[str], skills: tuple[str, ...]) -> dict[str, str]:
    renames = {}
    for pair in (pair for text in typed for pair in comma_list(text)):
        old, _, new = pair.rpartition("=")
        if not old and len(skills) != 1:
            message = f"`--as {pair}` does not say which skill it renames"
            raise UsageError(error("usage", message, None, f"write `--as OLD={new}`"))
        renames[old or skills[0]] = new
    return renames


def run(args: Namespace) -> int:
    root, _ = project_at(args.directory)  # a first library starts a project
    url = as_configured(args.url, args.directory, root)
    skills = tuple(name for names in args.skills for name in names)
    wanted = LibrarySource(url, args.ref, args.path, skills, _renames(args.renames, skills))
    return report(add(root, wanted), root, args.json)
