"""What opens a visit: consent, who and where, and the participant code."""

from collections.abc import Iterable
from dataclasses import dataclass

from glyscreen.history.records import VISITS
from glyscreen.programme import Programme
from glyscreen_export.xlsform import codes
from glyscreen_export.xlsform.programme_rows import remembered
from glyscreen_export.xlsform.rows import (
    PREFIX,
    Row,
    calculate,
    disclaimer,
    note,
    options,
    page,
    say,
    select,
    styled,
    value_of,
)
from glyscreen_export.xlsform.xpath import TRUE, all_of, answered, chose, first_match, negated, only_if, ref

TYPED_CODE, TYPED_DIGITS, RANDOM_DIGITS, NEW_DIGITS = (
    PREFIX + name for name in ("card", "card_digits", "random_digits", "new_digits")
)

CONSENTED = all_of(chose("consent", "yes"), answered("visit"))
SCREENING = all_of(chose("consent", "yes"), chose("visit", "screening"))
FOLLOW_UP = all_of(chose("consent", "yes"), chose("visit", "follow_up"))


def opening_page(programme: Programme, due_list: Iterable[Row]) -> list[Row]:
    consented = chose("consent", "yes")
    rows = [
        Row("select_one", "visit", say("record.visit"), disclaimer, required=TRUE, choices=options(*VISITS)),
        *due_list,
        select("consent", "record.consent", options("yes", "no"), TRUE),
        note(say("form.no_consent"), chose("consent", "no")),
        remembered(programme, "worker"),
        remembered(programme, "village", consented),
        Row("text", "household", say("record.household"), say("form.no_names"), relevant=consented),
    ]
    return [Row("start", "recorded_at"), Row("deviceid", "device"), *page("visit", rows, say("section.visit"))]


@dataclass(frozen=True)
class Card:
    """`exists` says that the person has a code already. `picked` gives its digits if it was chosen from a list."""

    exists: str = chose("visit", "follow_up")
    picked: str = ""

    @property
    def is_returning(self) -> str:
        return all_of(CONSENTED, self.exists)

    @property
    def is_new(self) -> str:
        return all_of(SCREENING, negated(self.exists))

    def question(self, required: str) -> Row:
        return Row(
            "text",
            TYPED_CODE,
            say("form.type_code"),
            relevant=all_of(self.is_returning, f"{self.picked} = ''" if self.picked else TRUE),
            required=required,
            constraint=codes.is_valid(codes.typed_digits(".")),
            constraint_message=say("check.code"),
            appearance="numbers",
        )

    def note(self) -> Row:
        code = styled("{}: **{}**", say("record.participant_code"), value_of("participant_code"))
        return note(styled("{}\n\n{}", code, say("form.give_code")), self.is_new)

    def calculations(self) -> list[Row]:
        made, given, typed = ref(NEW_DIGITS), ref(TYPED_DIGITS), codes.typed_digits(ref(TYPED_CODE))
        code = first_match([(self.is_new, codes.grouped(made)), (codes.is_valid(given), codes.grouped(given))])
        return [
            calculate(RANDOM_DIGITS, codes.random_digits()),
            calculate(NEW_DIGITS, codes.with_check_digit(ref(RANDOM_DIGITS))),
            calculate(
                TYPED_DIGITS, only_if(self.is_returning, f"coalesce({self.picked}, {typed})" if self.picked else typed)
            ),
            calculate("participant_code", code),
        ]
