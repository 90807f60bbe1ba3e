"""What a model says of each answer that it takes, and how answers are coded inside its program."""

from dataclasses import dataclass
from typing import Literal

# Not NaN: LiteRT's default delegate computes wrong risks from NaN, and ODK's engine turns it into zero.
UNKNOWN = -1.0
UNREADABLE = -2.0

Kind = Literal["number", "glucose", "yes_no", "choice", "real"]


@dataclass(frozen=True)
class Field:
    """One answer.

    `number` and `glucose` are valid from `low` to `high`; a meter's LO and HI are the ends of a glucose range.
    `yes_no` is 1 or 0, and `choice` is an index into `choices`. `real`, for research models, may be negative,
    so its program also takes `<name>.known` as a mask.
    """

    name: str
    kind: Kind
    low: float = 0
    high: float = 1
    unit: str = ""
    choices: tuple[str, ...] = ()


YES_NO = Field("", "yes_no")  # for reading a yes or no that is no model's answer, such as consent
