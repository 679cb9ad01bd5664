"""A model that keeps a subagent's requests apart from the main agent's, and hosts the stand-ins."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from skillc.clients.dialects import Json, Reply, offered_tools
from skillc.clients.equipment.stand_ins import PREFIX, StandIns
from skillc.clients.matching import PromptText
from skillc.clients.mock_model import MockModel, strings_in
from skillc.clients.recipes import ModelAction

PROMPT = "Say ok, skillc-main-agent."
_PATIENCE = 20  # seconds, for a subagent that starts in the background


class Briefing(NamedTuple):
    """A subagent's first request."""

    sent: PromptText
    tools: list[str]


class DelegatingModel(MockModel):
    def __init__(self, stand_ins: StandIns, finish: ModelAction) -> None:
        self.actions: list[ModelAction] = []
        super().__init__(self.actions, has_tools=True)
        self._stand_ins, self._finish = stand_ins, finish
        self.main_tools: set[str] = set()
        self.briefings: dict[str, Briefing | None] = {}  # by task; None until it comes
        self.awaited: dict[int, threading.Event] = {}  # by step: set when its subagent starts
        self._started: dict[str, threading.Event] = {}

    def expect(self, task: str, is_in_background: bool) -> None:
        """The last action so far hands out this task."""
        self.briefings[task] = None
        self._started[task] = threading.Event()
        if is_in_background:
            self.awaited[len(self.actions)] = self._started[task]

    def answer(self, path: str, body: Json, headers: Mapping[str, str]) -> Reply | None:
        step = len(self.requests)
        if path.startswith(PREFIX):
            return self._stand_ins.answer(path, body, headers, step)
        if step in self.awaited and _is_main(body):
            self.awaited[step].wait(_PATIENCE)
        return super().answer(path, body, headers)

    def _next_action(self, body: Json) -> ModelAction:
        if _is_main(body):
            self.main_tools.update(offered_tools(body))
            return super()._next_action(body)
        sent = PromptText(strings_in(body))
        for task, briefing in self.briefings.items():
            # A request for a title has the task too, and no tools.
            if task in sent.text and not (briefing and briefing.tools):
                self.briefings[task] = Briefing(sent, offered_tools(body))
                self._started[task].set()
        return self._finish if body.get("tools") else ModelAction(say="ok")


def _is_main(body: Json) -> bool:
    return any(PROMPT in string for string in strings_in(body))
