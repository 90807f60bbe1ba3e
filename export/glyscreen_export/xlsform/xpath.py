"""Expressions that mean the same in JavaRosa (Collect), Web Forms and Enketo."""

from collections.abc import Iterable

TRUE, FALSE = "true()", "false()"
OPERATIONS = {
    "add": "({0} + {1})",
    "subtract": "({0} - {1})",
    "multiply": "({0} * {1})",
    "divide": "({0} div {1})",
    "minimum": "min({0}, {1})",
    "maximum": "(0 - min(0 - {0}, 0 - {1}))",  # JavaRosa's own max() is never negative
    "log": "log({0})",
    "sigmoid": "(1 div (1 + exp(0 - {0})))",
    "select": "if({0}, {1}, {2})",
    "at_least": "({0} >= {1})",
    "below": "({0} < {1})",
    "equal": "({0} = {1})",
    "and": "({0} and {1})",
    "or": "({0} or {1})",
    "not": "not({0})",
}


def ref(name: str) -> str:
    return f"${{{name}}}"


def chose(name: str, value: str) -> str:
    return f"{ref(name)} = '{value}'"


def ticked(name: str, value: str) -> str:
    return f"selected({ref(name)}, '{value}')"


def answered(name: str) -> str:
    return f"string({ref(name)}) != ''"


def all_of(*conditions: str) -> str:
    return _joined("and", conditions, neutral=TRUE, decisive=FALSE)


def any_of(*conditions: str) -> str:
    return _joined("or", conditions, neutral=FALSE, decisive=TRUE)


def _joined(operator: str, conditions: Iterable[str], neutral: str, decisive: str) -> str:
    kept = [condition for condition in dict.fromkeys(conditions) if condition != neutral] or [neutral]
    if decisive in kept:
        return decisive
    return kept[0] if len(kept) == 1 else f"({f' {operator} '.join(kept)})"


def negated(condition: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(condition, f"not({condition})")


def first_match(cases: Iterable[tuple[str, str]], otherwise: str = "''") -> str:
    """The value of the first (condition, value) whose condition holds."""
    for condition, value in reversed(list(cases)):
        otherwise = f"if({condition}, {value}, {otherwise})"
    return otherwise


def only_if(condition: str, value: str) -> str:
    return first_match([(condition, value)])


def between(text: str, start: str, end: str) -> str:
    """Of a text that has `start`, or is empty. In Web Forms, substring-after keeps all but the start's first letter."""
    return (
        f"substring-before(substr({text}, string-length(substring-before({text}, '{start}')) + {len(start)}), '{end}')"
    )


def decimals(value: str, places: int) -> str:
    """A number that is not negative, as text. Left to itself, JavaRosa writes 0.0005 as 5.0E-4."""
    scale = 10**places
    scaled = f"int({value} * {scale} + 0.5)"
    return f"concat(int({scaled} div {scale}), '.', substr(string({scale} + {scaled} mod {scale}), 1))"
