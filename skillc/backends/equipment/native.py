"""A subagent, server or hook as a tool finds it in its own files, and where it looks."""

from skillc.equipment import Equipment
from skillc.ir import EquipmentKind, Record, Texts

SWITCHED_OFF = "it is switched off"  # the one flaw that a person means


class NativeHome(Record, frozen=True):
    """A settings file or a folder that a tool reads. Of one name, the earlier home's wins."""

    path: str  # from the project; for the user, it starts with `~` or `$home`
    endings: Texts = ()  # of the files in a folder; none for a single file
    is_written: bool = False  # skillc writes the tool's items here


class NativeItem(Record, frozen=True):
    kind: EquipmentKind
    name: str
    path: str
    facts: dict[str, str] = {}  # what the tool acts on, in a few words each; never a secret
    keys: Texts = ()  # where it stands in a settings file
    portable: Equipment | None = None  # as a source, unless only this tool can have it
    obstacle: str = ""  # why there is no `portable`
    digest: str = ""  # of all that a hook does, where its facts and its name may not tell
    flaw: str = ""  # why the tool drops it
