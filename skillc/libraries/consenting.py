"""Whether a new pin runs only what the project has consented to."""

from collections.abc import Iterator

from skillc.consent import NEEDS_CONSENT, as_key, changes_between, is_item_key, named_in
from skillc.diagnostics import Diagnostic, UsageError, error, suggest
from skillc.engine.scan.libraries import is_fetched
from skillc.ir import Texts
from skillc.libraries.editing import LibraryEditor
from skillc.lockfile import LOCK_FILE, Pin


def unconsented(editor: LibraryEditor, pin: Pin, consents: Texts) -> Iterator[Diagnostic]:
    """`consents` are typed on the command line. Naming an item for the first time is one too."""
    old = editor.locked.get(pin.key)
    consented = named_in(consents)
    # Deleting the lock, or a part of it, must not make a changed command a new one.
    newly_named = named_in(pin.asked)
    if old:
        newly_named -= named_in(old.asked)
    elif is_fetched(editor.files, pin):
        newly_named = set()
    for key, now in pin.skills.items():
        was = old.skills.get(key) if old else None
        before = was.runs if was else ()
        if not now.runs or key in consented or before == now.runs:
            continue
        if key in newly_named and not before:
            continue
        message = f"what `{key}` of {pin.git} runs has changed"
        if not before:
            message = f"{LOCK_FILE} has no consent to what `{key}` of {pin.git} runs"
        advice = f"to allow it on every teammate's machine, run `skillc update --consent {key}`"
        if old and old.ref != pin.ref:
            advice = f"to allow it, name `{key}` to `skillc add` or `skillc update --consent`"
        if was and not before and not is_item_key(key):
            advice += f"; to do without it, `skillc remove {key}`"
        yield error(NEEDS_CONSENT, message, None, advice, changes_between(before, now.runs))


def check_known(consents: Texts, pins: list[Pin]) -> None:
    known = [key for pin in pins for key, one in pin.skills.items() if one.runs]
    for key in consents:
        if as_key(key) not in known:
            message = f"`{key}` is not among the items of these libraries that run code"
            advice = suggest(key, known, "name it to `skillc add` first")
            raise UsageError(error("usage", message, None, advice))
