"""The model, the interview's flow and the history's step, joined into the one program that a form runs.

A form stores nothing, so every visit starts from the first state, and a follow-up lacks the earlier records.
"""

from collections.abc import Mapping

from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import FIELD
from glyscreen.history.clock import UNDATED
from glyscreen.history.fold import SHOWN
from glyscreen.history.order import Standing
from glyscreen.history.records import FINDINGS
from glyscreen.history.state import Visit, first_state, input_names
from glyscreen.history.step import step_program
from glyscreen.interview.flow import GUIDE_INPUTS, flow_program
from glyscreen.interview.questions import GLUCOSE_UNITS, IN_METER_UNIT, REPLIES, reading_field
from glyscreen.model.program.graph import Program
from glyscreen.model.program.trace import Operand, Value, named, select
from glyscreen_export.xlsform.stages import FoldingTracer

MEAL = "eaten"
FOUND = tuple(f"found.{finding}" for finding in FINDINGS)
INPUTS = (*FIELD, *FOUND, *(f"reply.{name}" for name in REPLIES), "follow_up", "draw")
DRAW_STEPS = 10**6  # a whole number survives a saved draft; a small fraction does not


def filled_by(question: str) -> tuple[str, ...]:
    """Those of INPUTS that take a question's answer."""
    if question in IN_METER_UNIT:
        fields = (reading_field(question, unit, is_fasting) for is_fasting in (True, False) for unit in GLUCOSE_UNITS)
        return tuple(dict.fromkeys(fields))
    if question == MEAL:
        return ("hours_since_meal",)
    if question in REPLIES:
        return (f"reply.{question}",)
    return FOUND if question == "clinic_outcome" else (question,)


class JoinedProgram:
    def __init__(self, decision: Program) -> None:
        self.tracer = FoldingTracer(INPUTS)
        self._decision, step = decision, step_program()
        self._carry = step.only(step.outputs_under("answer"))
        self._shown = step.only(name for name in step.outputs if name.partition(".")[0] in SHOWN)

    def stage(self, later_questions: tuple[str, ...] = ()) -> dict[str, Value]:
        """The model's outputs and the flow's, while these questions are still unanswered."""
        unknown = {name: UNKNOWN for question in later_questions for name in filled_by(question)}
        given = _step_inputs(self.tracer.inputs | unknown, self.tracer.inputs["follow_up"] >= 1)
        carried = self.tracer.replay(self._carry, given)
        decided = self.tracer.replay(self._decision, {name: carried[f"answer.{name}"] for name in FIELD})
        guides = {name: decided.get(name, 0) for name in GUIDE_INPUTS}
        return decided | self.tracer.replay(flow_program(), given | guides)

    def whole(self) -> dict[str, Value]:
        """The last stage. As in a history, a screening shows the model's own result, and a follow-up the step's."""
        own, is_follow_up = self.stage(), self.tracer.inputs["follow_up"] >= 1
        reasons = {name.replace("reason.", "decided."): own[name] for name in self._decision.outputs_under("reason")}
        given = _step_inputs(self.tracer.inputs, self.tracer.value(1)) | reasons
        # No result is shown without an answer. Knowing that, the step shares most of its work with the model.
        visit = Visit({name: self.tracer.value(value) for name, value in given.items()})
        self.tracer.assume(visit.is_measured)
        stepped = self.tracer.replay(self._shown, given)
        shown = {
            name: select(is_follow_up, value, own.get(name, 0))
            for name, value in stepped.items()
            if not name.startswith("problem.")  # the model's own say which answer to mend
        }
        return shown | {name: value for name, value in own.items() if name not in shown}


def _step_inputs(inputs: Mapping[str, Operand], is_follow_up: Value) -> dict[str, Operand]:
    """Nothing has been shown yet. With no earlier record, no result depends on the date."""
    return {
        **dict.fromkeys(input_names(), 0),
        **inputs,
        **named("state", first_state()),
        **named("answer", {name: inputs[name] for name in FIELD}),
        **named("standing", Standing()._asdict() | {"unseen": is_follow_up}),
        "screening": ~is_follow_up,
        "sent_to_clinic": inputs["reply.sent_to_clinic"],
        "seen_action": UNKNOWN,
        "day": UNDATED,
        "draw": inputs["draw"] / DRAW_STEPS,
    }
