"""Write a program as ordinary Python: operators on a `Value` record nodes instead of computing.

Use `&`, `|` and `~` for and, or and not. Both sides of a `select` are always computed, so keep each finite.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from glyscreen.model.program.graph import Node, Program
from glyscreen.model.program.network import Network

Operand: TypeAlias = "Value | float"


class Tracer:
    def __init__(self, inputs: Iterable[str]) -> None:
        self._indices: dict[Node, int] = {}
        self._networks: dict[str, Network] = {}
        self.inputs = {name: self.record("input", detail=name) for name in inputs}

    def record(self, operation: str, *operands: Operand, detail: Any = None) -> "Value":
        """Add a node, or reuse the one that already computes the same thing."""
        node = Node(operation, tuple(self.value(operand).index for operand in operands), detail)
        return Value(self, self._indices.setdefault(node, len(self._indices)))

    def value(self, operand: Operand) -> "Value":
        return operand if isinstance(operand, Value) else self.record("constant", detail=float(operand))

    def setting(self, name: str) -> "Value":
        return self.record("setting", detail=name)

    def network(self, name: str, network: Network, features: Mapping[str, "Value"]) -> list["Value"]:
        """Apply a network to the features that it names, and return its logits."""
        self._networks[name] = network
        applied = self.record("network", *(features[feature] for feature in network.features), detail=name)
        return [self.record("logit", applied, detail=unit) for unit in range(len(network.layers[-1].bias))]

    def program(self, outputs: Mapping[str, Operand]) -> Program:
        indices = {name: self.value(output).index for name, output in outputs.items()}
        return Program(tuple(self.inputs), tuple(self._indices), indices, self._networks).only(outputs)


def _operator(operation: str, swapped: bool = False) -> Callable[["Value", Operand], "Value"]:
    def apply(self: "Value", other: Operand) -> "Value":
        return self.tracer.record(operation, *((other, self) if swapped else (self, other)))

    return apply


class Value:
    """A number or a truth value that the program will compute. Comparisons with NaN are false in every target."""

    def __init__(self, tracer: Tracer, index: int) -> None:
        self.tracer = tracer
        self.index = index

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("multiply")
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", swapped=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", swapped=True)
    __ge__, __le__ = _operator("at_least"), _operator("at_least", swapped=True)
    __lt__, __gt__ = _operator("below"), _operator("below", swapped=True)
    __and__, __or__ = _operator("and"), _operator("or")
    equals = _operator("equal")

    def __neg__(self) -> "Value":
        return self * -1

    def __invert__(self) -> "Value":
        return self.tracer.record("not", self)

    def __bool__(self) -> bool:
        raise TypeError("a traced value is not known yet: use select(), &, | and ~")


def select(condition: Value, then: Operand, otherwise: Operand) -> Value:
    """Choose between two numbers."""
    return condition.tracer.record("select", condition, then, otherwise)


def first_of(choices: Sequence[tuple[Value, Operand]], otherwise: Operand) -> Value:
    """The number beside the first condition that holds."""
    first, *others = choices
    return select(*first, first_of(others, otherwise) if others else otherwise)


def named(group: str, values: Mapping[str, Operand]) -> dict[str, Operand]:
    """As the outputs `<group>.<name>`."""
    return {f"{group}.{name}": value for name, value in values.items()}


def minimum(value: Value, other: Operand) -> Value:
    return value.tracer.record("minimum", value, other)


def maximum(value: Value, other: Operand) -> Value:
    return value.tracer.record("maximum", value, other)


def clip(value: Value, low: Operand, high: Operand) -> Value:
    return minimum(maximum(value, low), high)


def log(value: Value) -> Value:
    return value.tracer.record("log", value)


def sigmoid(value: Value) -> Value:
    return value.tracer.record("sigmoid", value)


def any_of(conditions: Iterable[Value]) -> Value:
    return _balanced(operator.or_, list(conditions))


def all_of(conditions: Iterable[Value]) -> Value:
    return _balanced(operator.and_, list(conditions))


def total(values: Iterable[Value]) -> Value:
    return _balanced(operator.add, list(values))


def _balanced(combine: Callable[[Value, Value], Value], values: Sequence[Value]) -> Value:
    """A shallow tree lets the TFLite back end do a whole level in one vector operation."""
    if len(values) == 1:
        return values[0]
    half = len(values) // 2
    return combine(_balanced(combine, values[:half]), _balanced(combine, values[half:]))
