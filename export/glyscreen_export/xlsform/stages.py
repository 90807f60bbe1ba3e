"""A program run again on other inputs, without the work that their constants make needless.

A form refuses a question whose skip logic depends on its own answer, even through a value that the answer cannot
change. So whatever steers a question is computed from a stage: a copy in which later answers are unknown.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from glyscreen.model.program.evaluate import OPERATIONS
from glyscreen.model.program.graph import TRUTH_OPERATIONS, Node, Program
from glyscreen.model.program.trace import Operand, Tracer, Value


class FoldingTracer(Tracer):
    """Stages in one tracer share what they have in common."""

    def __init__(self, inputs: Iterable[str]) -> None:
        self._nodes: dict[int, Node] = {}
        self._recorded: dict[tuple[str, tuple[int, ...], Any], Value] = {}
        super().__init__(inputs)

    def replay(self, program: Program, inputs: Mapping[str, Operand]) -> dict[str, Value]:
        self._networks |= program.networks
        values: list[Value] = []
        for operation, operands, detail in program.nodes:
            if operation == "input":
                values.append(self.value(inputs[detail]))
            else:
                values.append(self._folded(operation, tuple([values[operand].index for operand in operands]), detail))
        return {name: values[index] for name, index in program.outputs.items()}

    def constant(self, value: Value) -> float | None:
        """None unless the value is the same whatever the inputs."""
        return self._constant(value.index)

    def assume(self, condition: Value) -> None:
        """From now on, take this condition to hold wherever it is worked out."""
        self._recorded[self._nodes[condition.index]] = self.value(1)

    def record(self, operation: str, *operands: Operand, detail: Any = None) -> Value:
        return self._folded(operation, tuple(self.value(operand).index for operand in operands), detail)

    def _folded(self, operation: str, operands: tuple[int, ...], detail: Any) -> Value:
        if (value := self._recorded.get((operation, operands, detail))) is not None:
            return value
        if operation not in OPERATIONS or (value := self._simplified(operation, operands)) is None:
            value = super().record(operation, *(Value(self, operand) for operand in operands), detail=detail)
            self._nodes[value.index] = Node(operation, operands, detail)
        self._recorded[operation, operands, detail] = value
        return value

    def _constant(self, index: int) -> float | None:
        node = self._nodes[index]
        return float(node.detail) if node.operation == "constant" else None

    def _simplified(self, operation: str, operands: tuple[int, ...]) -> Value | None:
        constants = [self._constant(operand) for operand in operands]
        if None not in constants:
            with np.errstate(all="ignore"):
                return self.value(float(OPERATIONS[operation](*constants)))
        if operation == "select":
            kept = self._only_branch(*operands)
            return None if kept is None else Value(self, kept)
        if operation in TRUTH_OPERATIONS and constants.count(None) == 1:
            return self._test_of_two_values(operation, operands[constants.index(None)], constants)
        last = self._nodes[operands[-1]]
        if operation == "and" and last.operation == "not" and self._implies(operands[0], last.operands[0]):
            return self.value(0)
        return Value(self, last.operands[0]) if operation == last.operation == "not" else None

    def _implies(self, condition: int, other: int) -> bool:
        operation, operands, _ = self._nodes[condition]
        if condition == other or operation not in ("and", "or"):
            return condition == other
        return (any if operation == "and" else all)(self._implies(operand, other) for operand in operands)

    def _only_branch(self, condition: int, then: int, otherwise: int) -> int | None:
        if (holds := self._constant(condition)) is not None:
            return then if holds else otherwise
        test = self._nodes[condition]
        unless_equal = test.operation == "not" and self._nodes[test.operands[0]] == Node("equal", (then, otherwise))
        return then if then == otherwise or unless_equal else None

    def _test_of_two_values(self, operation: str, tested: int, constants: list[float | None]) -> Value | None:
        """A test of what can only be one of two numbers is a constant, or the condition that chooses between them."""
        node = self._nodes[tested]
        if node.operation == "select":
            condition, ends = node.operands[0], [self._constant(branch) for branch in node.operands[1:]]
        elif node.operation in TRUTH_OPERATIONS and operation != "not":
            condition, ends = tested, [1, 0]
        else:
            return None
        if None in ends:
            return None
        then, otherwise = (OPERATIONS[operation](*(end if it is None else it for it in constants)) for end in ends)
        if then == otherwise:
            return self.value(float(then))
        return Value(self, condition) if then else ~Value(self, condition)
