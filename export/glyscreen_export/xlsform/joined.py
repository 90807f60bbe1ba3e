"""The model, the interview's flow and the history's step, joined into the one program that a form runs.

Unless the form remembers people, every visit starts from the first state, and a follow-up lacks the earlier records.
"""

from collections.abc import Mapping

from glyscreen.central.entity import listing_program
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
# `returning` says that the person has a code already, and `seen` that the state comes from all their records.
HISTORY_INPUTS = ("returning", "seen", "day", *(f"state.{name}" for name in first_state()))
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
    def __init__(self, decision: Program, remembers: bool) -> None:
        self.tracer = FoldingTracer([*INPUTS, *HISTORY_INPUTS])
        self._decision, self._remembers, step = decision, remembers, step_program()
        self._carry = step.only(step.outputs_under("answer"))
        groups = (*SHOWN, "state") if remembers else SHOWN
        self._step = step.only(name for name in step.outputs if name.partition(".")[0] in groups)
        self._inputs: dict[str, Operand] = dict(self.tracer.inputs)
        if not remembers:  # with no earlier record, no result depends on the date
            self._inputs |= named("state", first_state()) | {"seen": 0, "day": UNDATED}
            self._inputs["returning"] = self._inputs["follow_up"]

    def stage(self, later_questions: tuple[str, ...] = ()) -> dict[str, Value]:
        """The model's outputs and the flow's, while these questions are still unanswered."""
        given = self._step_inputs({name: UNKNOWN for question in later_questions for name in filled_by(question)})
        carried = self.tracer.replay(self._carry, given)
        decided = self.tracer.replay(self._decision, {name: carried[f"answer.{name}"] for name in FIELD})
        guides = {name: decided.get(name, 0) for name in GUIDE_INPUTS}
        return decided | self.tracer.replay(flow_program(), given | guides)

    def whole(self) -> dict[str, Value]:
        """The last stage. As in a history, a first screening shows the model's own result, and any other the step's.

        A form that remembers also gets the next `state.*`, and `list.*` for its due list.
        """
        own, is_returning = self.stage(), self.tracer.value(self._inputs["returning"]) >= 1
        reasons = {name.replace("reason.", "decided."): own[name] for name in self._decision.outputs_under("reason")}
        if self._remembers:
            given = self._step_inputs({}) | reasons | {"audit_selected": own["audit_selected"]}
        else:
            given = self._step_inputs({"follow_up": 1, "returning": 1}) | reasons
            # No result is shown without an answer. Knowing that, the step shares most of its work with the model.
            self.tracer.assume(Visit({name: self.tracer.value(value) for name, value in given.items()}).is_measured)
        stepped = self.tracer.replay(self._step, given)
        shown = {
            name: value if name.startswith("state.") else select(is_returning, value, own.get(name, 0))
            for name, value in stepped.items()
            if not name.startswith("problem.")  # the model's own say which answer to mend
        }
        if self._remembers:
            shown |= {f"list.{name}": it for name, it in self.tracer.replay(listing_program(), stepped).items()}
        return shown | {name: value for name, value in own.items() if name not in shown}

    def _step_inputs(self, fixed: Mapping[str, Operand]) -> dict[str, Operand]:
        """Nothing has been shown yet, and the visit follows every record that the phone holds."""
        inputs = {name: self.tracer.value(value) for name, value in {**self._inputs, **fixed}.items()}
        unseen = (inputs["returning"] >= 1) & ~(inputs["seen"] >= 1)
        return {
            **dict.fromkeys(input_names(), 0),
            **inputs,
            **named("answer", {name: inputs[name] for name in FIELD}),
            **named("standing", Standing()._asdict() | {"unseen": unseen}),
            "screening": ~(inputs["follow_up"] >= 1),
            "sent_to_clinic": inputs["reply.sent_to_clinic"],
            "seen_action": UNKNOWN,
            "draw": inputs["draw"] / DRAW_STEPS,
        }
