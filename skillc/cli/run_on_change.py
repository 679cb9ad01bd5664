"""`skillc run` for changed files: those that a hook names, or those that git does."""

from argparse import Namespace
from typing import Any

from skillc import paths
from skillc.cli import executing
from skillc.cli.commands import FAILED, OK
from skillc.cli.executing import Call
from skillc.cli.terminal import print_json_report, say
from skillc.diagnostics import quoted
from skillc.running.audit import Mode
from skillc.running.file_inputs import in_project, inputs_for
from skillc.running.values import as_text
from skillc.text import count


def run_for_files(args: Namespace, mode: Mode) -> int:
    root = executing.settled_root(args)
    call = executing.named_call(args, root, mode)._replace(hooks=(args.hook,) if args.hook else ())
    calls = [call]
    if args.file:
        found = (in_project(root, args.directory, typed) for typed in args.file)
        calls = _with_files(call, root, list(dict.fromkeys(filter(None, found))))
    return _perform_all(args, root, calls, mode, changes_fail=False)


def run_changed(args: Namespace, mode: Mode) -> int:
    from skillc.cli.inspecting import current_scope
    from skillc.engine.compile import runnables_of
    from skillc.running.git_changes import changed_paths
    from skillc.running.on_change import due_skills

    root = executing.settled_root(args)
    changed = changed_paths(root, args.changed)
    here = current_scope(args)
    changed = [path for path in changed if paths.is_within(path, here.folder)]
    calls = []
    for due in due_skills(here.compilation, changed):
        call = Call(runnables_of(due.scope, due.name), due.name, {}, tuple(due.hooks))
        calls += _with_files(call, root, sorted(due.files))
    return _perform_all(args, root, calls, mode, changes_fail=True)


def _with_files(call: Call, root: str, changed: list[str]) -> list[Call]:
    if not changed:
        return []
    skill, folder = call.runnables.skills[call.name], call.runnables.folder
    each = inputs_for(skill, root, folder, changed)
    return [call._replace(inputs=call.inputs | inputs) for inputs in each]


def _perform_all(
    args: Namespace, root: str, calls: list[Call], mode: Mode, changes_fail: bool
) -> int:
    """A failure does not stop the others, so that one attempt shows all there is to mend."""
    reports: list[dict[str, Any]] = []
    changed: set[str] = set()
    for call in calls:
        if not args.json:
            say(_title(call))
        outcome, report = executing.perform(args, root, call, mode)
        facts = {"hooks": call.hooks, "package": call.runnables.folder, "inputs": call.inputs}
        reports.append(report | facts)
        changed.update(change.path for change in outcome.changes)
        if outcome.ok and not args.json:
            executing.print_changes(outcome, mode)
            if outcome.outputs:
                say(f"result: {as_text(outcome.outputs)}")
    failed = sum(not report["ok"] for report in reports)
    ok = not failed and not (changes_fail and changed)
    if args.json:
        diagnostics = [one for report in reports for one in report["diagnostics"]]
        print_json_report(ok, diagnostics, runs=reports)
    else:
        say(_summary(len(calls), failed, len(changed), mode))
        if changes_fail and changed:
            first = "Run it without `--dry-run`, then review" if args.dry_run else "Review"
            say(f"{first} the changes and stage them.")
    return OK if ok else FAILED


def _title(call: Call) -> str:
    title = f"Running `{call.name}`"
    if call.runnables.folder:
        title += f" in {call.runnables.folder}"
    if isinstance(files := call.inputs.get("files"), list):
        title += f" on {count(len(files), 'file')}"
    elif "file" in call.inputs:
        title += f" on {call.inputs['file']}"
    if call.hooks:
        title += f", for the {'hooks' if len(call.hooks) > 1 else 'hook'} {quoted(call.hooks)}"
    return title


def _summary(runs: int, failed: int, changed: int, mode: Mode) -> str:
    if not runs:
        return "No skill is due for these changes."
    verb = "would change" if mode == "dry-run" else "changed"
    summary = f"{count(runs, 'run')}; {count(changed, 'file')} {verb}."
    if failed:
        summary += f" {failed} failed, and the changes of a failed run are dropped."
    return summary
