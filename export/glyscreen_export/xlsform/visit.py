"""What opens a visit: consent, who and where, and the participant code."""

from glyscreen.history.records import VISITS
from glyscreen_export.xlsform import codes
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate, disclaimer, note, options, page, say, select, styled
from glyscreen_export.xlsform.xpath import TRUE, all_of, answered, chose, first_match, only_if, ref

TYPED_CODE, TYPED_DIGITS, RANDOM_DIGITS, NEW_DIGITS = (
    PREFIX + name for name in ("card", "card_digits", "random_digits", "new_digits")
)

CONSENTED = all_of(chose("consent", "yes"), answered("visit"))
SCREENING = all_of(chose("consent", "yes"), chose("visit", "screening"))
FOLLOW_UP = all_of(chose("consent", "yes"), chose("visit", "follow_up"))


def opening_page() -> list[Row]:
    consented = chose("consent", "yes")
    rows = [
        Row("select_one", "visit", say("record.visit"), disclaimer, required=TRUE, choices=options(*VISITS)),
        select("consent", "record.consent", options("yes", "no"), TRUE),
        note(say("form.no_consent"), chose("consent", "no")),
        Row("text", "worker", say("record.worker")),
        Row("text", "village", say("record.village"), relevant=consented),
        Row("text", "household", say("record.household"), say("form.no_names"), relevant=consented),
    ]
    return [Row("start", "recorded_at"), Row("deviceid", "device"), *page("visit", rows, say("section.visit"))]


def code_question(required: str) -> Row:
    return Row(
        "text",
        TYPED_CODE,
        say("form.type_code"),
        relevant=FOLLOW_UP,
        required=required,
        constraint=codes.is_valid(codes.typed_digits(".")),
        constraint_message=say("check.code"),
        appearance="numbers",
    )


def code_note() -> Row:
    code = styled("{}: **{}**", say("record.participant_code"), lambda _: ref("participant_code"))
    return note(styled("{}\n\n{}", code, say("form.give_code")), SCREENING)


def code_calculations() -> list[Row]:
    made, typed = ref(NEW_DIGITS), ref(TYPED_DIGITS)
    code = first_match([(SCREENING, codes.grouped(made)), (codes.is_valid(typed), codes.grouped(typed))])
    return [
        calculate(RANDOM_DIGITS, codes.random_digits()),
        calculate(NEW_DIGITS, codes.with_check_digit(ref(RANDOM_DIGITS))),
        calculate(TYPED_DIGITS, only_if(FOLLOW_UP, codes.typed_digits(ref(TYPED_CODE)))),
        calculate("participant_code", code),
    ]
