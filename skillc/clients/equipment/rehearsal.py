"""One turn's script while it is being written, and what came of it."""

import json
import re
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from skillc import paths
from skillc.backends.registry import is_safe_place
from skillc.clients.equipment.model import DelegatingModel
from skillc.clients.equipment.stand_ins import VARIABLE, StandIn, StandIns
from skillc.clients.judging import Verdict
from skillc.clients.matching import PromptText
from skillc.clients.mock_model import strings_in
from skillc.clients.recipes import EquipmentRecipe, ModelAction, filled
from skillc.text import one_line, shorten


class Check(NamedTuple):
    key: str
    test: str
    verdict: Verdict | Callable[[], Verdict]  # known already, or to be asked for after the turn
    step: int = 0  # the one whose outcome it needs


class Rehearsal:
    def __init__(self, recipe: EquipmentRecipe, scratch: Path, url: str, folder: str) -> None:
        self.recipe, self.folder = recipe, folder
        self.project = scratch / "project"
        self.stand_ins = StandIns(scratch, url, list({self.project, self.project / folder}))
        self.model = DelegatingModel(self.stand_ins, recipe.finish)
        self.edited: list[str] = []  # the files that the model is to write

    def act(self, actions: Iterable[ModelAction], **values: str) -> int:
        """Gives the number of the last step. The request of that number has its outcome."""
        self.model.actions += filled(list(actions), values)
        return len(self.model.actions)

    def outcome(self, step: int) -> PromptText:
        before, after = map(PromptText, self.model.requests[step - 1 : step + 1])
        return after.since(before)

    def quoted_outcome(self, step: int) -> str:
        arguments = self.model.actions[step - 1].arguments
        own = {*strings_in(arguments), json.dumps(arguments)}
        own.add(json.dumps(arguments, separators=(",", ":")))
        # Roles, names and ids have no space.
        said = [one for one in self.outcome(step).strings if " " in one and one not in own]
        return f"`{shorten(one_line(' '.join(said)), 240)}`"

    def server_name(self, name: str) -> str:
        """As it stands in the names of its tools."""
        return re.sub(self.recipe.not_in_names, "_", name) if self.recipe.not_in_names else name

    def add_program(self, stand_in: StandIn) -> str:
        """Gives the reason, if nothing can stand in for it."""
        program = stand_in.words[0]
        if VARIABLE.search(program) or not is_safe_place(paths.normal("", program)):
            return f"`{program}` is neither on PATH nor in the project, so it has no stand-in"
        self.stand_ins.programs.append(stand_in)
        return ""

    def never_started(self, stand_in: StandIn) -> str:
        name = paths.base(stand_in.words[0])
        for start in self.stand_ins.strays:
            if paths.base(start.words[0]) == name and len(start.words) == len(stand_in.words):
                where = paths.relative(start.folder, str(self.project))
                line = shorten(one_line(shlex.join([name, *start.words[1:]])), 200)
                return f"the tool starts `{line}` in `{where}`, and not what the source says"
        return f"the tool does not start `{name}`"
