"""One person's history as lines for a terminal."""

from collections.abc import Iterator

from glyscreen.decision.fields import FIELD
from glyscreen.decision.nesting import worth_saying
from glyscreen.history.needs import REFERRALS
from glyscreen.history.order import newest_versions
from glyscreen.history.person import History
from glyscreen.history.records import VISITS, Record, findings, is_extra
from glyscreen.languages import Language
from glyscreen.wording import describe_need

_SHOWN = ("worker", "village", "household", *FIELD, "sent_to_clinic", "clinic_outcome", "seen_action", "referred_to")


def printable(text: str) -> str:
    """So that control characters in a cell cannot act on the screen."""
    return text if text.isprintable() else repr(text)[1:-1]


def _line(record: Record, label: str) -> str:
    when = record.get("recorded_at", "no date")[: len("2027-01-31T09:00")].replace("T", " ")
    corrected = " ".join(
        filter(None, ("corrected", record.get("corrected_at", "")[: len("2027-01-31")], record.get("corrected_by")))
    )
    cells = [f"{name} {record[name]}" for name in (*_SHOWN, *filter(is_extra, record)) if name in record]
    cells += [corrected] if "replaces" in record else []
    return printable(f"{label} {when} {record['visit']} [{record['record_id']}]: {', '.join(cells)}")


def contact_lines(contact: Record, say: Language) -> Iterator[str]:
    return (printable(f"{say(f'programme.{column}')}: {text}") for column, text in contact.items())


def visit_lines(history: History) -> Iterator[str]:
    """The visits that count, numbered, and then those that were withdrawn."""
    visits = history.visits
    yield from (_line(visit, f"{number}.") for number, visit in enumerate(visits, 1))
    if len({visit.get("replaces") or visit["record_id"] for visit in visits}) < len(visits):
        yield "Two of these are corrections of one visit. Both count until you correct either."
    by_id = {record["record_id"]: record for record in history.records}
    for withdrawal in (record for record in history.records if record["visit"] == "withdrawn"):
        if not any(newest["visit"] in VISITS for newest in newest_versions(history.records, withdrawal["record_id"])):
            yield from (
                _line(by_id[name], "Withdrawn:") for name in withdrawal.get("replaces", "").split() if name in by_id
            )


def need_lines(history: History, say: Language) -> Iterator[str]:
    needs = history.needs
    for number, need in enumerate(needs):
        yield describe_need(need, say, is_next=not number)
        yield from (f"  - {say(f'reason.{code}')}" for code in worth_saying(need.reasons))
    if (
        needs
        and needs[0].name in REFERRALS
        and any(findings(each.get("clinic_outcome", "")) for each in history.visits)
    ):
        yield "No finding is known to come after this referral. If one did, record it again with: register outcome"
