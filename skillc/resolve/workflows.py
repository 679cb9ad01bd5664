"""A workflow's wiring, checked against the contracts of its steps."""

from collections.abc import Iterator
from typing import Any

from skillc.contracts import REFERENCE, WORKFLOW_INPUTS, value_problem, wiring_problem
from skillc.diagnostics import Diagnostic, SkillcError, error, quoted, suggest, warning
from skillc.frontends.spans import KEY_MARK
from skillc.ir import Field, FlowStep, Outline
from skillc.resolve.model import Names, Report


def wire(
    workflow: Outline, names: Names, skipped: list[str], report: Report
) -> tuple[FlowStep, ...]:
    """Resolves the steps. A missing required input takes the latest output of the same name."""
    wiring = _Wiring(workflow, names)
    steps = []
    for number, step in enumerate(workflow.flow):
        name = names.find_skill(step.skill)
        if name is None or name in skipped:
            continue
        skill, inputs = names.skills[name], dict[str, Any]()
        for mark, diagnostic in wiring.connect(skill, step.inputs, inputs):
            if not skill.origin.broken:
                report(workflow.name, f"steps.{number}.{mark}", diagnostic)
        steps.append(FlowStep(name, inputs))
        wiring.offer(skill)
    return tuple(steps)


class _Wiring:
    def __init__(self, workflow: Outline, names: Names) -> None:
        self.names = names
        self.workflow = workflow
        self.offered = {WORKFLOW_INPUTS: {field.name: field for field in workflow.inputs}}

    def offer(self, skill: Outline) -> None:
        self.offered.pop(skill.name, None)
        self.offered[skill.name] = {field.name: field for field in skill.outputs}

    def connect(
        self, skill: Outline, given: dict[str, Any], wired: dict[str, Any]
    ) -> Iterator[tuple[str, Diagnostic]]:
        fields = {field.name: field for field in skill.inputs}
        implied = {}
        for field in skill.inputs:
            if field.required and field.default is None and field.name not in given:
                sources = [step for step, outputs in self.offered.items() if field.name in outputs]
                if sources:
                    implied[field.name] = f"{{{{ {sources[-1]}.{field.name} }}}}"
                    continue
                message = f"nothing gives `{skill.name}` its required input `{field.name}`"
                advice = "set it under `with`, or declare it among the workflow's `inputs`"
                yield "skill", error("missing-input", message, None, advice)
        for name, value in (given | implied).items():
            if name not in fields:
                known = f"its inputs are {quoted(fields)}" if fields else "it has no `inputs`"
                message = f"`{skill.name}` has no input `{name}`"
                advice = suggest(name, fields, known)
                yield f"with.{name}{KEY_MARK}", error("unknown-input", message, None, advice)
                continue
            try:
                wired[name] = self._value(value, fields[name], f"`{name}` of `{skill.name}`")
            except SkillcError as problem:
                yield f"with.{name}", problem.diagnostics[0]
        for step in filter(self.names.skills.__contains__, self.offered):
            if skill.name in self.names.found(self.names.skills[step].after):
                message = f"`{step}` is to come after `{skill.name}`, but runs before it here"
                yield "skill", warning("step-order", message, None, "swap the two steps")

    def _value(self, value: Any, field: Field, subject: str) -> Any:
        if "{{" not in str(value):
            problem = value_problem(value, field)
        elif isinstance(value, str):
            whole = REFERENCE.fullmatch(value.strip())
            given = self._source(*whole.groups())[1] if whole else Field(type="string")
            problem = wiring_problem(given, field)
            value = REFERENCE.sub(lambda found: self._spelled(*found.groups()), value)
        elif isinstance(value, list):
            problem = wiring_problem(Field(type="array"), field)
            value = [self._value(item, field.items or Field(), subject) for item in value]
        else:
            problem = wiring_problem(Field(type="object"), field)
            parts = {part.name: part for part in field.properties}
            value = {k: self._value(value[k], parts.get(k, Field()), subject) for k in value}
        if problem:
            message = f"the input {subject} does not fit: {problem}"
            raise SkillcError(error("type-mismatch", message, None, "change it, or the contract"))
        return value

    def _spelled(self, reference: str, output: str) -> str:
        return f"{{{{ {self._source(reference, output)[0]}.{output} }}}}"

    def _source(self, reference: str, output: str) -> tuple[str, Field]:
        step = reference if reference == WORKFLOW_INPUTS else self.names.find(reference)
        if step is None or step not in self.offered:
            message = f"`{reference}` is not an earlier step of `{self.workflow.name}`"
            advice = suggest(reference, self.offered, "a step can use only what comes before it")
            raise SkillcError(error("unknown-output", message, None, advice))
        outputs = self.offered[step]
        if output not in outputs:
            known = f"there are {quoted(outputs)}" if outputs else "declare it"
            message = f"`{step}` has no output `{output}`"
            if step == WORKFLOW_INPUTS:
                message = f"`{self.workflow.name}` has no input `{output}`"
            advice = suggest(output, outputs, known)
            raise SkillcError(error("unknown-output", message, None, advice))
        return step, outputs[output]
