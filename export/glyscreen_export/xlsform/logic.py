"""The joined program as a form's calculations, and the expressions by which the form's pages read it."""

from collections.abc import Iterator
from dataclasses import replace

from glyscreen.decision.fields import FIELD
from glyscreen.errors import ModelError
from glyscreen.interview.questions import QUESTIONS, SECTIONS
from glyscreen.model import Model
from glyscreen.model.program.graph import Node, Program
from glyscreen.model.program.network import Network
from glyscreen.model.program.trace import Value
from glyscreen.result import Action
from glyscreen_export.printer import Dialect, Listing, Step, number
from glyscreen_export.xlsform.joined import JoinedProgram, filled_by
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate
from glyscreen_export.xlsform.xpath import FALSE, OPERATIONS, TRUE, ref

URGENT = "urgent"
# A stored value is text to Enketo, and any text is true, so truth is stored as 1 or 0 and always read as a number.
DIALECT = Dialect(
    OPERATIONS, input=f"${{{{{PREFIX}in_{{index}}}}}}", variable=f"number(${{{{{PREFIX}{{index}}}}}})", network=""
)
ACTIVATIONS = {
    "linear": "{0}",
    "relu": OPERATIONS["maximum"].format("0", "{0}"),
    "sigmoid": OPERATIONS["sigmoid"],
}
WEIGHT_DECIMALS = 9  # finer than the float32 in which weights are stored
UNUSED = ("guide.healthy", "guide.low", "guide.high", "guide.ask", "guide.flagged")


class Logic:
    """`logic[output]` is an output's expression once every question is answered."""

    def __init__(self, model: Model, remembers: bool) -> None:
        self._model = model
        self._program = _with_conditions(model)
        joined = JoinedProgram(self._program, remembers)
        self._tracer = joined.tracer
        self._stages = [joined.stage(QUESTIONS[count:]) for count in range(len(QUESTIONS) + 1)]
        self._whole = joined.whole()
        self.questions = [name for name in QUESTIONS if self._can_hold(self._before(name)[f"ask.{name}"])]
        """Those that this model can ask, in order."""
        filled = (name for question in self.questions for name in filled_by(question))
        self.fields = [name for name in filled if name in model.inputs]

        unused = (*UNUSED, *(f"problem.{name}" for name in FIELD if name not in self.fields))
        wanted = [value for name, value in self._whole.items() if not name.startswith(unused)]
        wanted += [stage[URGENT] for stage in self._stages]
        for section in SECTIONS.values():
            for name in section:
                wanted += [self._before(start)[f"ask.{name}"] for start in (section[0], name)]
        self._listing = self._print({str(value.index): value for value in wanted})

    def __getitem__(self, output: str) -> str:
        return self._expression(self._whole[output])

    def before(self, question: str, output: str) -> str:
        """An output that steers the interview, from the answers that come before this question."""
        return self._expression(self._before(question)[output])

    def after(self, question: str, output: str) -> str:
        return self._expression(self._after(question)[output])

    def codes(self, group: str) -> list[str]:
        """Those that a result can have."""
        possible = (name for name, value in self._whole.items() if self._can_hold(value))
        return [name.removeprefix(f"{group}.") for name in possible if name.startswith(f"{group}.")]

    def can_hold_after(self, question: str, output: str) -> bool:
        return self._can_hold(self._after(question)[output])

    def urgent_reasons(self) -> list[str]:
        program = self._program
        alternatives = [program.outputs[URGENT]]
        for index in alternatives:
            if program.nodes[index].operation == "or":
                alternatives.extend(program.nodes[index].operands)
        return [code for code in self.codes("reason") if program.outputs.get(f"reason.{code}") in alternatives]

    def input(self, name: str) -> str:
        """The calculation that must hold this input of the joined program."""
        return f"{PREFIX}in_{list(self._tracer.inputs).index(name)}"

    def misfit(self, name: str) -> str:
        """The program's own check of an answer against earlier ones, for a constraint.

        It is written out in full on `.`, because JavaRosa tests an answer before any calculation has seen it.
        """
        listing = self._print({name: self._after(name)[f"problem.{name}"]})
        expression = listing.outputs[name]
        for step in reversed(listing.steps):
            expression = expression.replace(step.variable, step.expression)
        return expression.replace(ref(self.input(name)), "number(.)")

    def calculations(self) -> Iterator[Row]:
        for step in self._listing.steps:
            if step.network:
                yield from _network(step, self._program.networks[step.network], self[f"applies.{step.network}"])
            else:
                yield calculate(_name(step), f"number({step.expression})" if step.is_truth else step.expression)

    def _before(self, question: str) -> dict[str, Value]:
        return self._stages[QUESTIONS.index(question)]

    def _after(self, question: str) -> dict[str, Value]:
        return self._stages[QUESTIONS.index(question) + 1]

    def _can_hold(self, value: Value) -> bool:
        return self._tracer.constant(value) != 0

    def _expression(self, value: Value) -> str:
        if (constant := self._tracer.constant(value)) is None:
            return self._listing.outputs[str(value.index)]
        return TRUE if constant else FALSE

    def _print(self, outputs: dict[str, Value]) -> Listing:
        return Listing(self._tracer.program(outputs), self._model.settings, DIALECT)


def _name(step: Step) -> str:
    return step.variable.removeprefix("number(${").removesuffix("})")


def _with_conditions(model: Model) -> Program:
    """Add as outputs the conditions under which the action is urgent and each network's risk applies.

    Read from the action itself, urgency would seem to depend on every answer and on all the networks.
    """
    program = model.program
    chosen = {URGENT: "action"} | {f"applies.{name}": name for name in program.networks}
    selects = {name: program.nodes[program.outputs[output]] for name, output in chosen.items()}
    urgent = Node("constant", detail=list(Action).index(Action.URGENT))
    if (
        any(node.operation != "select" for node in selects.values())
        or program.nodes[selects[URGENT].operands[1]] != urgent
    ):
        raise ModelError(f"{model.name} decides in a way that this glyscreen cannot put in a form. Upgrade glyscreen.")
    return replace(program, outputs={**program.outputs, **{name: node.operands[0] for name, node in selects.items()}})


def _network(step: Step, network: Network, applies: str) -> Iterator[Row]:
    """One calculation for each feature and unit. None does any work unless the network's risk applies."""
    name = _name(step)
    expressions = list(step.features)
    for depth, layer in enumerate(network.layers):
        inputs = [f"{name}_{depth}_{unit}" for unit in range(len(expressions))]
        for unit, expression in zip(inputs, expressions, strict=True):
            yield calculate(unit, f"if({applies}, {expression}, 0)")
        expressions = []
        for weights, bias in zip(layer.real_weights, layer.bias, strict=True):
            terms = [f"{_weight(weight)} * {ref(unit)}" for weight, unit in zip(weights, inputs, strict=True) if weight]
            expressions.append(ACTIVATIONS[layer.activation].format(f"({' + '.join([_weight(bias), *terms])})"))
    yield calculate(name, f"if({applies}, {expressions[0]}, 0)")


def _weight(value: float) -> str:
    return number(round(float(value), WEIGHT_DECIMALS))
