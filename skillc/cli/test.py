"""`skillc test`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import asdict

from skillc.checks.contains import TEST_FAILURES
from skillc.cli import results
from skillc.cli.arguments import add_json, comma_list, positive
from skillc.cli.commands import FAILED, OK
from skillc.cli.findings import print_briefly
from skillc.cli.inspecting import compiled, scope_here, skill_name
from skillc.cli.terminal import Progress, print_json_report
from skillc.cli.tiers import Chosen, Tiers
from skillc.diagnostics import SkillcError, UsageError, as_json, error, has_errors, warning

EXAMPLES = [
    "skillc test                            each skill's tests, offline",
    "skillc test --clients claude,codex     what the real tools send to their model",
    "skillc test --live --endpoint http://localhost:11434/v1 --model qwen3",
    "skillc test --against main             did the edit help? also with --live",
    "skillc test --live --without           does the skill help, and at what cost?",
    "skillc test --run --junit results.xml",
]
_MOST_JOBS = 64
# An option that means nothing without another.
_NEEDS = {
    "clients_dir": "clients",
    "install": "clients_dir",
    "no_sandbox": "run",
    "yes": "run",
    **dict.fromkeys(("without", "grader"), "live"),
    **dict.fromkeys(("endpoint", "model", "baseline", "save_baseline", "max_tokens"), "live"),
}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("skills", nargs="*", metavar="SKILL", help="test only these")
    add("--all", action="store_true", help="show every row of a long table")
    add("--against", type=_ref, metavar="REF", help="compare each test with that commit")
    add("--junit", metavar="FILE", help="also write JUnit XML")
    about = "seconds for a tool's turn or a model's reply (120)"
    add("--timeout", type=positive, default=120, metavar="S", help=about)
    add_json(parser)

    add = parser.add_argument_group("in real tools, with no account").add_argument
    about = "start these tools against a mock model; by default, every target"
    add("--clients", nargs="?", type=comma_list, const=[], metavar="A,B", help=about)
    add("--clients-dir", metavar="DIR", help="take the tools from here, and not from PATH")
    versions = ("pinned", "latest")
    add("--install", nargs="?", choices=versions, const="pinned", help="first install them there")
    add("--max-turns", type=positive, default=40, metavar="N", help="most turns for each tool (40)")

    add = parser.add_argument_group("on a model, with the key in SKILLC_API_KEY").add_argument
    add("--live", action="store_true", help="have a model choose skills, and answer with them")
    add("--endpoint", metavar="URL", help="an OpenAI-compatible server; or set SKILLC_ENDPOINT")
    add("--model", metavar="NAME", help="the model to ask; or set SKILLC_MODEL")
    add("--without", action="store_true", help="compare answers with and without the skill")
    add("--grader", metavar="NAME", help="the model that grades rubrics; by default, --model")
    add("--jobs", type=_jobs, default=4, metavar="N", help="requests at a time (4)")
    add("--runs", type=positive, default=3, metavar="N", help="runs of each test (3)")
    about = "retries of a failed request (2)"
    add("--retries", type=int, choices=range(10), default=2, metavar="N", help=about)
    add("--max-tokens", type=positive, metavar="N", help="the longest answer, in tokens")
    add("--baseline", metavar="FILE", help="the pass rates to hold to (skillc-baseline.json)")
    add("--save-baseline", action="store_true", help="keep this run's rates there")
    add(
        "--tolerance",
        type=_share,
        default=0.0,
        metavar="X",
        help="how far a rate may fall, 0 to 1 (0)",
    )

    add = parser.add_argument_group("by running the skills' own code").add_argument
    add("--run", action="store_true", help="run the tests that have `input` and `output`")
    add("--no-sandbox", action="store_true", help="run them outside the sandbox")
    add("--yes", action="store_true", help="approve risky skills without asking")


def _ref(text: str) -> str:
    if not text:
        raise ArgumentTypeError("expected a branch, tag or commit")
    return text


def _jobs(text: str) -> int:
    if (value := positive(text)) > _MOST_JOBS:
        raise ArgumentTypeError(f"expected at most {_MOST_JOBS}, not `{text}`")
    return value


def _share(text: str) -> float:
    if not 0 <= (value := float(text)) <= 1:
        raise ArgumentTypeError(f"expected a number from 0 to 1, not `{text}`")
    return value


def run(args: Namespace) -> int:
    _check_options(args)
    with Progress() as progress, ExitStack() as stack:
        tiers = Tiers(args, _chosen(args), progress)
        earlier = tiers.earlier(stack) if args.against else None
        run_live = tiers.prepare_live(earlier) if args.live else None
        tiers.offline()
        if earlier:
            tiers.against(earlier)
        if args.clients is not None:
            tiers.clients()
        if args.run:
            tiers.contracts()
        if run_live:
            run_live()
    tiers.check_compared()
    if not has_errors(tiers.diagnostics) and all(one.status == "not run" for one in tiers.results):
        message = "the smoke checks passed, but no skill has `tests` that run offline"
        tiers.diagnostics.append(warning("nothing-ran", message))
    return _report(tiers, args)


def _check_options(args: Namespace) -> None:
    for option, needed in _NEEDS.items():
        if getattr(args, option) and getattr(args, needed) in (None, False):
            message = f"`--{option}` needs `--{needed}`".replace("_", "-")
            raise UsageError(error("usage", message))


def _chosen(args: Namespace) -> Chosen:
    """Each scope to test, with the names of its skills. The root includes the packages."""
    compilation = compiled(args)
    errors = compilation.errors
    if any(one.code not in TEST_FAILURES for one in errors):
        raise SkillcError(*errors)
    here = scope_here(compilation, args)
    scopes = [here] if here.parent else compilation.scopes
    for reference in args.skills:
        if not any(scope.all_names.find(reference) for scope in scopes):
            skill_name(here, reference)  # raises, with advice
    return [(scope, set(scope.all_names.found(args.skills or scope.selected))) for scope in scopes]


def _report(tiers: Tiers, args: Namespace) -> int:
    found = tiers.results + [one.as_result() for one in tiers.comparisons]
    findings = [as_json(one) for one in tiers.diagnostics]
    problems = [one.message for one in tiers.diagnostics if one.severity == "error"]
    ok = not problems and all(one.status != "fail" for one in found)
    if args.junit:
        path = Path(args.directory, args.junit)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(results.as_junit(found, problems))
    if args.json:
        cells = [asdict(one) | {"seconds": round(one.seconds, 3)} for one in found]
        if args.against or args.without:
            tiers.facts |= {"comparisons": tiers.comparisons, "tokens": tiers.costs}
        print_json_report(ok, findings, totals=results.totals(found), **tiers.facts, results=cells)
    else:
        if tiers.results:
            results.print_results(tiers.results, args.all)
        if tiers.comparisons:
            from skillc.cli.comparisons import print_comparisons

            print_comparisons(tiers.comparisons, tiers.costs, args.against, args.all)
        print_briefly(findings, tiers.compilation.files.root)
    return OK if ok else FAILED
