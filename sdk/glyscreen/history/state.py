"""The step's two inputs: the state that a person's earlier records left, and the next record. Both are numbers."""

from collections.abc import Mapping
from functools import cache

from glyscreen.decision import rules
from glyscreen.decision.blood import Blood
from glyscreen.decision.coding import UNKNOWN
from glyscreen.decision.fields import BLOOD, FIELD, GLUCOSE_TESTS, HABITS, HISTORY, SAFETY
from glyscreen.decision.person import BODY, Person
from glyscreen.history.clock import UNDATED
from glyscreen.history.needs import NEEDS
from glyscreen.history.order import Standing
from glyscreen.history.records import FINDINGS
from glyscreen.model.program.trace import Tracer, Value, any_of
from glyscreen.result import Action

State = dict[str, Value]

CLOSED = -1  # a day in the state is this, UNDATED or a number of days since 1970
LASTING = ("age", "sex", *BODY, *HISTORY, *HABITS, "diagnosed_diabetes")
# Days for which a yes carries. A pregnancy's ten months take in a late birth.
CARRIED_DAYS = {"pregnant": 304, "symptoms": 30, "weight_loss": 30}
# The answers that make a record invalid, in groups. A usable value for any of a group stands in for the others.
CORRECTABLE = {
    "no_age_or_sex": (("age",), ("sex",)),
    "unusable_blood_result": tuple(
        tuple(name for name in BLOOD if name.startswith(tests)) for tests in (GLUCOSE_TESTS, "hba1c")
    ),
    "unusable_pressure": (("sbp",), ("dbp",)),
    "unusable_safety_answer": tuple((name,) for name in SAFETY),
}
# The reasons that only a history can give, under the action that each calls for.
OWN_REASONS = {
    "urgent": ("still_low", "earlier_urgent"),
    "refer": ("pressure_still_raised", "earlier_referral"),
    "test": ("audit_selected",),
    "advise": ("history_unseen", "rescreen_due"),
}
NOT_SEEN, SEEN_TODAY, SEEN_EARLIER = range(3)
ACTION_CODES = {action.value: code for code, action in enumerate(Action)}


@cache
def decision_reasons() -> dict[str, tuple[str, ...]]:
    """One visit's reasons, by action."""
    person = Person(Tracer(FIELD).inputs)
    by_action = rules.reasons_by_action(person, Blood(person), rules.Flags(*[person.adult] * 4))
    return {action: tuple(group) for action, group in by_action.items()}


@cache
def reasons(*actions: str) -> tuple[str, ...]:
    """The reasons that call for these actions, or for any, the most serious first."""
    decided = decision_reasons()
    return tuple(code for action in actions or decided for code in (*decided[action], *OWN_REASONS.get(action, ())))


@cache
def reasons_of_needs() -> dict[str, tuple[str, ...]]:
    return {
        "clinic_today": reasons("urgent", "refer"),
        "clinic": reasons("refer"),
        "correct": tuple(CORRECTABLE),
        "test": reasons("test"),
        "pressure_recheck": ("raised_pressure",),
        "glucose_recheck": ("intermediate_result", "low_glucose", "future_risk"),
        "rescreen": (),
    }


@cache
def first_state() -> dict[str, float]:
    """The state of someone with no records. False stands for a flag."""
    return {
        **{f"due.{need}": CLOSED for need in NEEDS},
        **{f"why.{code}": False for codes in reasons_of_needs().values() for code in codes},
        **{f"unusable.{name}": False for groups in CORRECTABLE.values() for group in groups for name in group},
        **{f"known.{name}": UNKNOWN for name in LASTING},
        **{f"until.{name}": CLOSED for name in CARRIED_DAYS},
        "age_day": UNDATED,  # when the known age was given
        "low_day": CLOSED,  # when a diagnosed person was last low
        "started": False,
        "screened": False,  # with a usable age and sex
        "attended": False,  # a clinic has given a finding
        "confirmed": False,  # and that was diabetes
    }


def input_names() -> list[str]:
    """`decided.<reason>` is the model's decision on the carried answers. `today` is the day of a due list."""
    return [
        *(f"state.{name}" for name in first_state()),
        *(f"answer.{name}" for name in FIELD),
        *("day", "screening", "audit_selected", "sent_to_clinic", "seen_action", "seen_test_due", "today"),
        *(f"found.{finding}" for finding in FINDINGS),
        *(f"seen.{code}" for code in reasons()),
        *(f"standing.{name}" for name in Standing._fields),
        *(f"decided.{code}" for codes in decision_reasons().values() for code in codes),
    ]


def _under(group: str, inputs: Mapping[str, Value]) -> dict[str, Value]:
    return {name.removeprefix(f"{group}."): value for name, value in inputs.items() if name.startswith(f"{group}.")}


def traced_state(inputs: Mapping[str, Value]) -> State:
    start = first_state()
    return {name: value >= 1 if start[name] is False else value for name, value in _under("state", inputs).items()}


class Visit:
    """One record, as the step reads it."""

    def __init__(self, inputs: Mapping[str, Value]) -> None:
        self.answers = _under("answer", inputs)
        self.given = {name: ~answer.equals(UNKNOWN) for name, answer in self.answers.items()}
        self.day = inputs["day"]
        self.dated = self.day > UNDATED
        self.screening, self.audit_selected, self.sent_to_clinic, self.seen_test_due = (
            inputs[name] >= 1 for name in ("screening", "audit_selected", "sent_to_clinic", "seen_test_due")
        )
        # Every follow-up is asked for danger signs, so a no to them alone leaves a finding with nothing to decide on.
        told = self.given | {"danger_signs": self.given["danger_signs"] & ~self.answers["danger_signs"].equals(0)}
        self.is_measured = self.screening | any_of(told.values())
        self.later, self.closes, self.same_visit, self.unseen, self.stale = (
            inputs[f"standing.{name}"] >= 1 for name in Standing._fields
        )
        self.found = {finding: value >= 1 for finding, value in _under("found", inputs).items()}
        self.decided = {code: value >= 1 for code, value in _under("decided", inputs).items()}
        self.seen_action = inputs["seen_action"]
        """An index into Action, or UNKNOWN."""
        self.seen = _under("seen", inputs)
        """For each reason: NOT_SEEN, SEEN_TODAY or SEEN_EARLIER."""
