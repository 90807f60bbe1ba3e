"""The program as it stands part-way through a visit.

A form refuses a question whose skip logic depends on its own answer, even through a value that the answer cannot
change. So whatever steers a question is computed from a copy of the program in which later answers are unknown.
"""

from collections.abc import Container

import numpy as np

from glyscreen.decision.coding import UNKNOWN
from glyscreen.model.program.evaluate import OPERATIONS
from glyscreen.model.program.graph import Program
from glyscreen.model.program.trace import Operand, Tracer, Value


def replay(program: Program, tracer: Tracer, given: Container[str]) -> dict[str, Operand]:
    """The outputs when only the `given` fields can be known. Stages in one tracer share what they have in common."""
    values: list[Operand] = []
    for operation, operands, detail in program.nodes:
        arguments = [values[operand] for operand in operands]
        if operation == "input":
            value = tracer.inputs[detail] if detail in given else UNKNOWN
        elif operation == "constant":
            value = detail
        elif operation == "network":
            network = program.networks[detail]
            features = dict(zip(network.features, map(tracer.value, arguments), strict=True))
            (value,) = tracer.network(detail, network, features)
        elif operation == "logit":
            value = arguments[0]
        elif (settled := _settled(operation, arguments)) is not None:
            value = settled
        else:
            value = tracer.record(operation, *arguments, detail=detail)
        values.append(value)
    return {name: values[index] for name, index in program.outputs.items()}


def _settled(operation: str, arguments: list[Operand]) -> "Operand | None":
    """The result, if the constants among the arguments decide it."""
    traced = [argument for argument in arguments if isinstance(argument, Value)]
    if operation in OPERATIONS and not traced:
        with np.errstate(all="ignore"):
            return float(OPERATIONS[operation](*arguments))
    if operation == "select" and not isinstance(arguments[0], Value):
        return arguments[1] if arguments[0] else arguments[2]
    if operation in ("and", "or") and len(traced) == 1:
        (constant,) = (argument for argument in arguments if not isinstance(argument, Value))
        return constant if bool(constant) == (operation == "or") else traced[0]
    return None
