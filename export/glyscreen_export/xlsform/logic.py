"""The model's program as a form's calculations, and the expressions by which the form's pages read it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glyscreen.errors import ModelError
from glyscreen.interview.questions import ASK
from glyscreen.model import Model
from glyscreen.model.program.graph import Node, Program
from glyscreen.model.program.network import Network
from glyscreen.model.program.trace import Operand, Tracer, Value
from glyscreen.result import Action
from glyscreen_export.printer import Dialect, Listing, Step, number
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate
from glyscreen_export.xlsform.stages import replay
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
UNUSED_GUIDES = ("guide.healthy", "guide.low", "guide.high")


class Logic:
    """`logic[output]` is an output's expression. `order` has every field that the form can fill, as they are asked."""

    def __init__(self, model: Model, order: Sequence[str]) -> None:
        self._model, self._order = model, list(order)
        self._program = program = _with_conditions(model)
        self._tracer = Tracer(program.inputs)
        self._stages = [replay(program, self._tracer, order[:count]) for count in range(len(order) + 1)]
        whole = replay(program, self._tracer, program.inputs)
        wanted = {name: value for name, value in whole.items() if not name.startswith(UNUSED_GUIDES)}
        wanted = {name: value for name, value in wanted.items() if name.removeprefix("problem.") in (name, *order)}
        self._values = {_key(value): value for value in wanted.values()}
        for stage in self._stages:
            self._values |= {_key(stage[name]): stage[name] for name in (URGENT, *program.outputs_under(ASK))}
        self._whole = whole
        self._listing = self._print(self._values)

    def __getitem__(self, output: str) -> str:
        return self._expression(self._whole[output])

    def before(self, name: str, output: str) -> str:
        """`URGENT` or a question's condition, from the answers that come before the field `name`."""
        return self._expression(self._stages[self._order.index(name)][output])

    def after(self, name: str, output: str) -> str:
        return self._expression(self._stages[self._order.index(name) + 1][output])

    def codes(self, group: str) -> list[str]:
        return [name.removeprefix(f"{group}.") for name in self._program.outputs_under(group)]

    def can_hold_after(self, name: str, output: str) -> bool:
        value = self._stages[self._order.index(name) + 1][output]
        return isinstance(value, Value) or bool(value)

    def urgent_reasons(self) -> list[str]:
        program = self._program
        alternatives = [program.outputs[URGENT]]
        for index in alternatives:
            if program.nodes[index].operation == "or":
                alternatives.extend(program.nodes[index].operands)
        return [code for code in self.codes("reason") if program.outputs[f"reason.{code}"] in alternatives]

    def input(self, name: str) -> str:
        """The calculation that must hold this field's answer in the program's coding."""
        return f"{PREFIX}in_{self._program.inputs.index(name)}"

    def misfit(self, name: str) -> str:
        """The program's own check of an answer against earlier ones, for a constraint.

        It is written out in full on `.`, because JavaRosa tests an answer before any calculation has seen it.
        """
        listing = self._print({name: self._stages[self._order.index(name) + 1][f"problem.{name}"]})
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

    def _expression(self, value: Operand) -> str:
        if isinstance(value, Value):
            return self._listing.outputs[_key(value)]
        return TRUE if value else FALSE

    def _print(self, outputs: dict[str, Operand]) -> Listing:
        return Listing(self._tracer.program(outputs), self._model.settings, DIALECT)


def _key(value: Operand) -> str:
    return str(value.index) if isinstance(value, Value) else "constant"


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
