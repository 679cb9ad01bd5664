"""Whether a new pin runs only what the project has consented to."""

from collections.abc import Iterator

from skillc.consent import NEEDS_CONSENT, changes_between
from skillc.diagnostics import Diagnostic, UsageError, error, suggest
from skillc.engine.scan.libraries import is_fetched
from skillc.ir import Texts
from skillc.libraries.editing import LibraryEditor
from skillc.lockfile import LOCK_FILE, Pin


def unconsented(editor: LibraryEditor, pin: Pin, consents: Texts) -> Iterator[Diagnostic]:
    """`consents` are typed on the command line. Naming an item for the first time is one too."""
    old = editor.locked.get(pin.key)
    for key, now in pin.skills.items():
        was = old.skills.get(key) if old else None
        before = was.runs if was else ()
        if not now.runs or key in consents or before == now.runs:
            continue
        # Deleting the lock, or a part of it, must not make a changed command a new one.
        is_new = key not in old.asked if old else not is_fetched(editor.files, pin)
        if is_new and not before:
            continue
        message = f"what `{key}` of {pin.git} runs has changed"
        if not before:
            message = f"{LOCK_FILE} has no consent to what `{key}` of {pin.git} runs"
        advice = f"to allow it on every teammate's machine, run `skillc update --consent {key}`"
        if old and old.ref != pin.ref:
            advice = f"to allow it, name `{key}` to `skillc add` or `skillc update --consent`"
        yield error(NEEDS_CONSENT, message, None, advice, changes_between(before, now.runs))


def check_known(consents: Texts, pins: list[Pin]) -> None:
    known = [key for pin in pins for key, one in pin.skills.items() if one.runs]
    for key in consents:
        if key not in known:
            message = f"`{key}` is not among the items of these libraries that run code"
            advice = suggest(key, known, "name it to `skillc add` first")
            raise UsageError(error("usage", message, None, advice))
