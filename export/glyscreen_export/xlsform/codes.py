"""The participant codes of `glyscreen.history.codes`, made and checked inside the form."""

from glyscreen.history.codes import CODE_DIGITS, DAMM_TABLE, GROUP_DIGITS

# Keypads in Hindi and Arabic type their own digits.
_OTHER_DIGITS = "".join(chr(zero + digit) for zero in (0x0966, 0x0660, 0x06F0) for digit in range(10))


def _damm(digits: str, count: int) -> str:
    state = "0"
    for place in range(count):
        digit = f"number(substr({digits}, {place}, {place + 1}))"
        state = f"number(substr(substr('{DAMM_TABLE}', 10 * {state} + {digit}), 0, 1))"
    return state


def random_digits() -> str:
    """A code without its check digit. `once` keeps it through edits and saved drafts."""
    digits = ["1 + int(random() * 9)", *["int(random() * 10)"] * (CODE_DIGITS - 2)]
    return f"once(concat({', '.join(digits)}))"


def with_check_digit(digits: str) -> str:
    return f"concat({digits}, {_damm(digits, CODE_DIGITS - 1)})"


def typed_digits(text: str) -> str:
    return f"translate({text}, '{_OTHER_DIGITS} -', '{'0123456789' * (len(_OTHER_DIGITS) // 10)}')"


def is_valid(digits: str) -> str:
    return f"if(regex({digits}, '^[0-9]{{{CODE_DIGITS}}}$'), {_damm(digits, CODE_DIGITS)} = 0, false())"


def grouped(digits: str) -> str:
    groups = (f"substr({digits}, {start}, {start + GROUP_DIGITS})" for start in range(0, CODE_DIGITS, GROUP_DIGITS))
    return "concat({})".format(", '-', ".join(groups))
