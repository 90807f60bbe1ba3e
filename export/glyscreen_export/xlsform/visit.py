"""The pages that open a visit: consent, who and where, the participant code, and a follow-up's own questions."""

from glyscreen.history.records import CLINIC_OUTCOMES, VISITS
from glyscreen_export.xlsform import codes
from glyscreen_export.xlsform.rows import PREFIX, Row, calculate, disclaimer, note, options, page, say, select, styled
from glyscreen_export.xlsform.xpath import TRUE, all_of, answered, any_of, chose, first_match, negated, only_if, ref

TYPED_CODE, TYPED_DIGITS, RANDOM_DIGITS, NEW_DIGITS = (
    PREFIX + name for name in ("card", "card_digits", "random_digits", "new_digits")
)
SENT_TO_CLINIC, TESTED_BEFORE, TEST_NOW = (PREFIX + name for name in ("sent", "strip_before", "strip_now"))

CONSENTED = all_of(chose("consent", "yes"), answered("visit"))
SCREENING = all_of(chose("consent", "yes"), chose("visit", "screening"))
FOLLOW_UP = all_of(chose("consent", "yes"), chose("visit", "follow_up"))
# A follow-up is a new submission, so one that takes a reading asks every question again.
RETESTING = all_of(FOLLOW_UP, chose(TEST_NOW, "yes"))
INTERVIEWING = any_of(SCREENING, RETESTING)
FOLLOW_UP_ANSWERED = any_of(negated(FOLLOW_UP), all_of(*map(answered, (SENT_TO_CLINIC, TESTED_BEFORE, TEST_NOW))))
NEVER_SENT_TO_CLINIC = chose(SENT_TO_CLINIC, "no")
NO_EARLIER_READING = chose(TESTED_BEFORE, "no")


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
    return [Row("start", "recorded_at"), Row("deviceid", "device"), *page(rows, say("section.visit"))]


def follow_up_page(required: str) -> list[Row]:
    rows = [
        Row(
            "text",
            TYPED_CODE,
            say("form.type_code"),
            required=required,
            constraint=codes.is_valid(codes.typed_digits(".")),
            constraint_message=say("check.code"),
            appearance="numbers",
        ),
        select(TESTED_BEFORE, "form.tested_before", options("yes", "no", "unknown"), required),
        select(SENT_TO_CLINIC, "record.sent_to_clinic", options("yes", "no", "unknown"), required),
        Row(
            "select_one",
            "clinic_outcome",
            say("record.clinic_outcome"),
            relevant=all_of(answered(SENT_TO_CLINIC), negated(chose(SENT_TO_CLINIC, "no"))),
            choices=options(*CLINIC_OUTCOMES),
        ),
        select(TEST_NOW, "glucose.test_now", options("yes", "no"), required),
        note(say("form.follow_up_answers"), RETESTING),
    ]
    return page(rows, say("choice.follow_up"), FOLLOW_UP)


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
