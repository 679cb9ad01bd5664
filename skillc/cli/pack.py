"""`skillc pack`."""

import os
from argparse import ArgumentParser, Namespace

from msgspec import to_builtins

from skillc.cli.arguments import comma_list
from skillc.cli.build import changed_files
from skillc.cli.commands import OK
from skillc.cli.findings import print_briefly
from skillc.cli.inspecting import current_scope, skill_name
from skillc.cli.terminal import print_json_report, print_table, printable
from skillc.config import PackOptions
from skillc.declare import declared
from skillc.diagnostics import SkillcError, as_json_in_order, error
from skillc.packing.contents import NOT_IN_FORMAT, PACKED_SCRIPTS
from skillc.packing.formats import format_names, formats_for
from skillc.packing.pack import DEFAULT_FOLDER, DEFAULT_NAME, Package, PackRequest, pack
from skillc.text import count

EXAMPLES = [
    "skillc pack                         every skill, in the default formats",
    "skillc pack --format claude,gemini --name team-skills --version 1.2.0",
    "skillc pack review-diff -f skill    one skill to upload, and what it requires",
]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "skills",
        nargs="*",
        metavar="SKILL",
        help="the skills to pack; by default, all that are built",
    )
    usual = ", ".join(form.name for form in formats_for([], DEFAULT_NAME))
    about = f"any of {', '.join(format_names())}; by default, {usual}"
    add("-f", "--format", type=comma_list, action="extend", default=[], metavar="A,B", help=about)
    add("-o", "--output", metavar="DIR", help=f"where to write; by default, {DEFAULT_FOLDER}/")
    for key in declared(PackOptions):
        add(f"--{key.name}", metavar="TEXT", help=f"in place of `pack.{key.name}` in skillc.yaml")
    add("--dry-run", action="store_true", help="write nothing, and list what would change")
    add("--force", action="store_true", help="replace files that a person wrote, keeping copies")


def _held(package: Package) -> str:
    counts = [count(len(package.skills), "skill")]
    for kind, word in (("agent:", "subagent"), ("mcp:", "server"), ("hook:", "hook")):
        if keys := [key for key in package.others if key.startswith(kind)]:
            counts.append(count(len(keys), word))
    return ", ".join(counts)


def run(args: Namespace) -> int:
    scope = current_scope(args)
    skills = [skill_name(scope, reference) for reference in args.skills]
    if unbuilt := [name for name in skills if name not in scope.entries]:
        message = f"`{unbuilt[0]}` is not built, so it cannot be packed"
        raise SkillcError(error("disabled-skill", message, None, "see `enable` and `disable`"))
    given = {key.name: getattr(args, key.name) for key in declared(PackOptions)}
    options = {key: text for key, text in given.items() if text}
    folder = os.path.abspath(os.path.join(args.directory, args.output)) if args.output else ""
    request = PackRequest(skills, args.format, folder, options, args.force, not args.dry_run)
    packed = pack(scope, request)
    # What a build keeps out of a skill is missing from its packages too.
    left_out = [one for one in scope.compilation.diagnostics if one.code == "left-out"]
    findings = as_json_in_order([*left_out, *packed.diagnostics])
    if args.json:
        facts = {**to_builtins(packed), "applied": not args.dry_run, "diagnostics": findings}
        print_json_report(**facts)
        return OK
    root = scope.compilation.files.root
    never_grouped = (NOT_IN_FORMAT, PACKED_SCRIPTS)
    print_briefly([one for one in findings if one["code"] not in never_grouped], root)
    for finding in findings:
        if finding["code"] in never_grouped:
            print_briefly([finding], root)
    print_table([(f"{p.path}/", _held(p), p.title) for p in packed.packages])
    for path in packed.backups:
        print(f"kept a copy in {printable(path)}")
    if args.dry_run:
        for path in packed.written:
            print(f"write {printable(path)}")
        for path in packed.removed:
            print(f"remove {printable(path)}")
    print(changed_files(len(packed.written), len(packed.removed), request.writes) or "up to date")
    return OK
